"""Verdicts on typed claims and questions.

    python benchmarks/typed_claims.py DATA SET... [--errors]

A SET is the name of a file in claims/. All are model-labelled; docs/measurements.md says which were scored blind.
"""

import json
import lzma
import sys
from collections import defaultdict
from functools import cache
from itertools import pairwise
from pathlib import Path

from common import ROOT, lines_of, print_table, scratch_workspace, share

from verify_tui.contracts.text.words import keywords, stems
from verify_tui.contracts.values.comparison import same
from verify_tui.contracts.values.places import find_places
from verify_tui.contracts.values.quantities import find_quantities
from verify_tui.presentation import verdict_of


@cache
def other_texts(data):
    with lzma.open(Path(data) / "other" / "contracts.jsonl.xz", "rt", encoding="utf-8") as file:
        return [json.loads(line)["text"] for line in file]


@cache
def commercial_texts(data):
    """The publisher's text of each file, which `deciding` points into."""
    with lzma.open(Path(data) / "commercial" / "dev.jsonl.xz", "rt", encoding="utf-8") as file:
        return {f"commercial/{record['file']}": record["text"] for record in map(json.loads, file)}


def labelled(workspace, data, *names):
    """Each row with its document. A text file holds its own pages, each followed by its questions."""
    opened, written = cache(workspace.sources.from_text), {}
    for path in (next((ROOT / "benchmarks" / "claims").glob(f"{name}.*")) for name in names):
        for row in lines_of(path) if path.suffix == ".jsonl" else ():
            if "file" in row:
                words = (
                    {"words": commercial_texts(data)[row["file"]][slice(*row["deciding"])]} if "deciding" in row else {}
                )
                yield row | words, workspace.sources.open(Path(data) / row["file"])
                continue
            if "text" in row:  # later rows on a written contract give only its name
                written[row.get("contract")] = row["text"]
            text = written.get(row.get("contract")) or other_texts(data)[row["contract"]]
            if "exception" in row:  # planted far from the rule, so that the claim no longer holds
                text = f"{text[: row['at']]} {row['exception']}{text[row['at'] :]}"
                row |= {"verdict": "fail", "kind": "planted exception"}
            words = {"words": text[slice(*row["deciding"])]} if row.get("deciding") else {}
            yield row | words, opened(text, f"contract-{row.get('contract', 'short')}")
        for line in path.read_text(encoding="utf-8").splitlines() if path.suffix == ".txt" else ():
            if line.startswith("> "):
                page = opened(line[2:].replace("\\n", "\n\n"), "terms")
            elif line[:2] in ("S|", "C|"):
                yield {"claim": line[2:], "verdict": "pass" if line[0] == "S" else "fail", "kind": path.stem}, page


def overlaps(given, wanted):
    """Whether half of the wanted words stand in the given ones, in their order."""
    ours, theirs = (set(pairwise(words)) for words in (stems(given), stems(wanted)))
    return len(ours & theirs) >= len(theirs) / 2


def has_item(given, wanted):
    return len(keywords(given) & keywords(wanted)) >= max(len(keywords(wanted)) / 2, 1)


def is_the_answer(row, answer):
    if "answer" not in row:
        return False
    if row["kind"] == "list":  # three quarters of its items, and not twice as many as it has
        wanted = row["answer"].split("; ")
        return sum(has_item(answer, one) for one in wanted) >= 0.75 * len(wanted) and answer.count("; ") < 2 * len(
            wanted
        )
    wanted, given = find_quantities(row["answer"]), find_quantities(answer)
    if wanted and given:
        return any(
            same(one, other) or (one.value and one.value == other.value) for one in wanted[:2] for other in given
        )
    ours, theirs = (keywords(text) | {m.place for m in find_places(text)} for text in (answer, row["answer"]))
    return bool(ours & theirs) and len(ours & theirs) >= min(len(ours), len(theirs)) / 2


def main(data, *arguments):
    by_kind, by_level, wrong, deciding, found = defaultdict(list), defaultdict(list), [], [], []
    with scratch_workspace() as workspace:
        for row, document in labelled(workspace, data, *(name for name in arguments if name[0] != "-")):
            workspace.party = [row["party"]] if "party" in row else []
            outcome = workspace.check(row["claim"], [document]).result()
            verdict, level = verdict_of(outcome), getattr(outcome, "confidence", "refused")
            right = verdict == row["verdict"] and ("answer" not in row or is_the_answer(row, outcome.answer or ""))
            by_kind[row["kind"]].append(right)
            wrong.append(not right and verdict in ("pass", "fail"))
            if verdict in ("pass", "fail"):
                by_level[level].append(right)
            if right and "words" in row:
                sided = [piece.deciding for piece in outcome.evidence if piece.supports != "neutral" and piece.deciding]
                deciding.append(any(overlaps(words, row["words"]) for words in sided[:1]))
            if "exception" in row:
                found.append(any(row["exception"][:60] in piece.content for piece in getattr(outcome, "evidence", ())))
            if not right and "--errors" in arguments:
                print(f"\n{document.name} [{row['verdict']}] {row['claim']} {row.get('answer', '')}")
                print(f"  {verdict} {level}: {getattr(outcome, 'conclusion', None) or outcome.reason}")
    everything = [mark for marks in by_kind.values() for mark in marks]
    print_table(("Kind", "Right"), [("all", share(everything)), *((kind, share(own)) for kind, own in by_kind.items())])
    levels = [(level, f"{len(marks) / len(everything):.1%}", share(marks)) for level, marks in sorted(by_level.items())]
    print_table(("Confidence of a pass or a fail", "Of all results", "Right"), levels)
    print(f"\nWrong, not uncertain: {share(wrong)}.")
    print(f"The first deciding words of a right result are right: {share(deciding)}.")
    print(f"A planted exception is among the evidence: {share(found)}.")


if __name__ == "__main__":
    main(*sys.argv[1:])
