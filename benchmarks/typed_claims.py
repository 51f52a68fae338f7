"""Verdicts on typed claims about real contracts.

    python benchmarks/typed_claims.py DATA [tuning|held_out] [--errors]

The claims are model-labelled. held_out.jsonl was written before any tuning; docs/measurements.md has its blind score.
"""

import sys
from collections import defaultdict
from pathlib import Path

from common import ROOT, lines_of, print_table, scratch_workspace, share

from verify_tui.contracts.text.words import keywords
from verify_tui.contracts.values.comparison import same
from verify_tui.contracts.values.places import find_places
from verify_tui.contracts.values.quantities import find_quantities
from verify_tui.presentation import verdict_of


def is_right(row, outcome):
    if verdict_of(outcome) != row["verdict"]:
        return False
    if "answer" not in row:
        return True
    wanted, given = find_quantities(row["answer"]), find_quantities(outcome.answer or "")
    if wanted and given:
        return any(same(wanted[0], quantity) for quantity in given)
    ours, theirs = (
        keywords(text) | {m.place for m in find_places(text)} for text in (outcome.answer or "", row["answer"])
    )
    return bool(ours & theirs)


def main(data, name="held_out", *flags):
    by_kind, by_level, opposite = defaultdict(list), defaultdict(list), []
    with scratch_workspace() as workspace:
        for row in lines_of(ROOT / "benchmarks" / "claims" / f"{name}.jsonl"):
            workspace.party = [row["party"]] if "party" in row else []
            outcome = workspace.check(row["claim"], [Path(data) / row["file"]]).result()
            right, level = is_right(row, outcome), getattr(outcome, "confidence", "refused")
            by_kind[row["kind"]].append(right)
            by_level[level].append(right)
            opposite.append({verdict_of(outcome), row["verdict"]} == {"pass", "fail"})
            if not right and "--errors" in flags:
                print(f"\n{row['file']} [{row['verdict']}] {row['claim']} {row.get('answer', '')}")
                print(f"  {verdict_of(outcome)} {level}: {getattr(outcome, 'conclusion', None) or outcome.reason}")
                for piece in getattr(outcome, "evidence", [])[:2]:
                    print(f"  > {piece.content[:420]!r}")
    everything = [mark for marks in by_kind.values() for mark in marks]
    print_table(
        ("Kind", "Right"), [("all", share(everything)), *((kind, share(marks)) for kind, marks in by_kind.items())]
    )
    levels = [(level, f"{len(marks) / len(everything):.1%}", share(marks)) for level, marks in sorted(by_level.items())]
    print_table(("Confidence", "Of all results", "Right"), levels)
    print(f"\nOpposite verdicts: {share(opposite)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
