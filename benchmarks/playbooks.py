"""The built-in playbooks on the dev splits, from the original files and through the command line.

    python benchmarks/playbooks.py DATA nda|commercial [RESULTS.json]

RESULTS.json keeps the reports, and is scored again without a new review if it exists.
"""

import json
import lzma
import re
import sys
from collections import defaultdict
from pathlib import Path

from common import print_table, run_command, share

from verify_tui.contracts.playbooks import load_playbook
from verify_tui.contracts.values.comparison import same
from verify_tui.contracts.values.dates import NO_YEAR
from verify_tui.contracts.values.places import find_places
from verify_tui.contracts.values.quantities import find_quantities

FOLDERS = {"nda": "ndas", "commercial": "commercial"}
BANDS = ((0.95, 1.01), (0.85, 0.95), (0.65, 0.85), (0.5, 0.65), (0, 0.5))


def squeezed(text):
    return re.sub(r"[^a-z0-9]", "", text.lower())


def labelled_reports(data, name, results):
    """Each report with its label."""
    folder = Path(data) / FOLDERS[name]
    with lzma.open(folder / "dev.jsonl.xz", "rt", encoding="utf-8") as file:
        labels = {Path(record["file"]).name: record["labels"] for record in map(json.loads, file)}
    if results and results.exists():
        reports = json.loads(results.read_bytes())
    else:
        reports, seconds = run_command("review", "--playbook", name, *(folder / "files" / file for file in labels))
        print(f"{len(labels)} contracts in {seconds:.0f} s")
        if results:
            results.write_text(json.dumps(reports))
    by_cell = {
        (Path(source["path"]).name, report["check"]): report for report in reports for source in report["sources"]
    }
    refused = {"finding": "refused", "confidence": "low", "chain_confidence": 0, "evidence": [], "answer": None}
    return [
        (refused | {"check": check} | by_cell.get((file, check), {}), label)
        for file in labels
        for check, label in labels[file].items()
    ]


def finding_of(label):
    return label.get("finding") or ("supported" if label["evidence"] else "not_addressed")


def is_right(pair):
    return pair[0]["finding"] == finding_of(pair[1])


def quotes_a_labelled_clause(report, label):
    quote = next((piece["content"] for piece in report["evidence"] if piece["type"] == "doc"), "")
    found = squeezed(quote)
    labelled = [squeezed(part) for evidence in label["evidence"] for part in evidence.split("<omitted>")]
    return 0 < len(quote) < 1500 and any(
        one in found
        or (len(found) > 40 and found in one)
        or (len(one) > 80 and (one[:80] in found or one[-80:] in found))
        for one in labelled
        if one
    )


def f1(pairs):
    both = sum(report["finding"] == finding_of(label) == "supported" for report, label in pairs)
    either = sum((report["finding"] == "supported") + (finding_of(label) == "supported") for report, label in pairs)
    return f"{2 * both / either:.3f}" if either else "none"


def value_is_right(report, label):
    wanted, given = label["answer"], report["answer"] or ""
    if report["check"] == "governing-law":
        places = [{mention.place.jurisdiction for mention in find_places(text)} for text in (wanted, given)]
        return bool(places[0] & places[1]) if places[0] else not given
    if report["check"] == "parties":
        return all(squeezed(name.split("(")[0])[:8] in squeezed(given) for name in wanted.split(";")[:2])
    if report["check"] == "document-name":
        return bool(given) and (squeezed(wanted) in squeezed(given) or squeezed(given) in squeezed(wanted))
    values = [[q for q in find_quantities(text) if q.known and q.kind != "count"] for text in (wanted, given)]
    if (
        values[0] and values[0][0].dates and values[1] and values[1][0].dates
    ):  # CUAD counts a term's last day either way
        day = values[1][0].dates[0][0]
        return day.year != NO_YEAR and abs((values[0][0].dates[0][0] - day).days) <= 1
    return any(same(a, b) for a in values[0] for b in values[1]) if values[0] else not values[1]


def print_calibration(pairs):
    bands = [
        (
            f"{low:.2f} to {min(high, 1):.2f}",
            share(is_right(p) for p in pairs if low <= p[0]["chain_confidence"] < high),
        )
        for low, high in BANDS
    ]
    print_table(("Chain confidence", "Right"), bands)


def main(data, name, results=None):
    pairs = labelled_reports(data, name, results and Path(results))
    valued = {check.id for check in load_playbook(name).checks if check.value}
    plain = [pair for pair in pairs if pair[0]["check"] not in valued]
    high = [pair for pair in plain if pair[0]["confidence"] == "high"]
    by_check = defaultdict(list)
    for pair in pairs:
        by_check[pair[0]["check"]].append(pair)
    headline = [
        ("Findings right", share(map(is_right, plain))),
        ("At high confidence", share(report["confidence"] == "high" for report, _ in plain)),
        ("Right at high confidence", share(map(is_right, high))),
        (
            "First quote is a labelled clause",
            share(quotes_a_labelled_clause(*pair) for pair in plain if pair[1]["evidence"]),
        ),
    ]
    if name == "commercial":
        wrong = share(not is_right(pair) for pair in high if pair[0]["finding"] == "not_addressed")
        headline += [("F1 on whether the clause is there", f1(plain)), ("A high-confidence absence is wrong", wrong)]
        print_table(
            ("Value", "Right"),
            [(check, share(value_is_right(*p) for p in by_check[check])) for check in by_check if check in valued],
        )
    print_table(("Measure", "Result"), headline)
    print_calibration(plain)
    rows = [
        (
            check,
            share(map(is_right, own)),
            *(share(is_right(p) for p in own if p[0]["confidence"] == level) for level in ("high", "medium", "low")),
        )
        for check, own in by_check.items()
        if check not in valued
    ]
    print_table(("Check", "Right", "High", "Medium", "Low"), rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
