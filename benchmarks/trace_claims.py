"""Verdicts and answers on plain sentences about trace exports.

    python benchmarks/trace_claims.py DATA SET... [--errors]

A SET is the name of a file in claims/. All are model-labelled; docs/traces.md says which were scored blind.
"""

import re
import sys
from collections import defaultdict
from functools import cache
from pathlib import Path

from common import ROOT, lines_of, print_table, scratch_workspace, share

from verify_tui.presentation import verdict_of

_FIGURE = re.compile(r"(?<![\w.:])(\d[\d,]*(?:\.\d+)?) ?(%|[µumn]?s\b|min\b)?(?![\w:])")
_SECONDS = {"min": 60, "s": 1, "ms": 1e-3, "µs": 1e-6, "us": 1e-6, "ns": 1e-9}


def figures_in(text):
    return [
        (float(number.replace(",", "")) * _SECONDS.get(unit, 1), "time" if unit in _SECONDS else unit)
        for number, unit in _FIGURE.findall(text)
    ]


def has(answer, wanted):
    """A figure may be rounded or 3% off, unless it is a small count. A name may be spelt with other punctuation."""
    if _FIGURE.fullmatch(wanted):
        [(value, unit)] = figures_in(wanted)
        slack = 0.03 * value * bool(unit or value != int(value) or value > 999)
        return any(
            own == unit and (abs(given - value) <= slack or (not unit and value > 9 and round(given) == value))
            for given, own in figures_in(answer)
        )
    return re.sub(r"[^\w:]", "", wanted.casefold()) in re.sub(r"[^\w:]", "", answer.casefold())


def path_of(file, data):
    """The exports of invented systems lie beside this script, and the real ones in DATA."""
    return (ROOT / "benchmarks" if file.startswith("exports/") else Path(data)) / file


def outcomes(workspace, data, *names):
    opened = cache(lambda *files: workspace.traces.open([path_of(file, data) for file in files]))
    for name in names:
        for row in lines_of(ROOT / "benchmarks" / "claims" / f"{name}.jsonl"):
            yield row, workspace.check(row["claim"], opened(*row.get("files") or [row["file"]])).result()


def result_of(row, outcome):
    given = verdict_of(outcome)
    if given not in ("pass", "fail"):
        return "right" if row["verdict"] not in ("pass", "fail") else given
    answer = outcome.answer or ""
    is_whole = all(any(has(answer, one) for one in wanted.split("|")) for wanted in row.get("has", ()))
    return "right" if given == row["verdict"] and is_whole else "wrong"


def main(data, *arguments):
    results, by_kind, by_level = [], defaultdict(list), defaultdict(list)
    with scratch_workspace() as workspace:
        for row, outcome in outcomes(workspace, data, *(name for name in arguments if name[0] != "-")):
            results.append(result := result_of(row, outcome))
            by_kind[row.get("kind", "claim")].append(result == "right")
            if verdict_of(outcome) in ("pass", "fail"):
                by_level[outcome.confidence].append(result == "right")
            if "--errors" in arguments and result != "right":
                print(f"{result}: {row['claim']} [{row['verdict']}] {row.get('has', '')}")
                print(f"    {(getattr(outcome, 'conclusion', None) or outcome.reason)[:300]}")
    kinds = ("right", "wrong", "uncertain", "refused")
    print_table(("Result", "Share"), [(kind, share(result == kind for result in results)) for kind in kinds])
    print_table(("Kind", "Right"), [(kind, share(marks)) for kind, marks in by_kind.items()])
    levels = [(level, f"{len(marks) / len(results):.1%}", share(marks)) for level, marks in sorted(by_level.items())]
    print_table(("Confidence of a pass or a fail", "Of all results", "Right"), levels)


if __name__ == "__main__":
    main(*sys.argv[1:])
