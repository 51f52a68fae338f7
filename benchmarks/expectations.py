"""Verdicts on plainly worded expectations about real trace exports.

    python benchmarks/expectations.py DATA [FILE.jsonl] [--errors]

The expectations are model-labelled. The default file was written apart from the grammar, and is only ever scored.
"""

import argparse
from pathlib import Path

from common import ROOT, lines_of, print_table, scratch_workspace, share

from verify_tui.presentation import verdict_of

HELD_OUT = ROOT / "benchmarks" / "claims" / "expectations_held_out.jsonl"


def kind_of(outcome, wanted):
    given = verdict_of(outcome)
    if given == wanted:
        return "right"
    if not outcome.ok:
        return "refused"
    if {given, wanted} == {"pass", "fail"}:
        return "opposite"
    return "decided without grounds" if given in ("pass", "fail") else "uncertain"


def main(data, file, errors):
    kinds = []
    with scratch_workspace() as workspace:
        for number, row in enumerate(lines_of(file), 1):
            outcome = workspace.check(row["claim"], [data / row["file"]]).result()
            kinds.append(kind_of(outcome, row["verdict"]))
            if errors and kinds[-1] != "right":
                print(f"{number} {kinds[-1]} {Path(row['file']).name} [{row['verdict']}] {row['claim']}")
                print(f"    {(getattr(outcome, 'conclusion', None) or outcome.reason)[:200]}")
    names = ("right", "opposite", "uncertain", "refused", "decided without grounds")
    print_table(("Result", "Share"), [(name, share(kind == name for kind in kinds)) for name in names])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("file", type=Path, nargs="?", default=HELD_OUT)
    parser.add_argument("--errors", action="store_true", help="list the expectations that were not right")
    main(**vars(parser.parse_args()))
