"""The same drafter with the verifier off and on: python benchmarks/verifier_effect.py DATA [REASONER] [CLAIMS]

With it off, every check passes, so the drafter's first attempt at each step stands.
"""

import sys
from collections import Counter
from pathlib import Path

from common import ROOT, lines_of, print_table, scratch_workspace

from verify_tui.chain import skipped
from verify_tui.contracts.plans import Ask, drafters_for
from verify_tui.contracts.verify import ContractGrounds
from verify_tui.presentation import verdict_of


class Trusting(ContractGrounds):
    def check_fact(self, draft, earlier):
        return skipped("fact", "off")

    def check_logic(self, draft, earlier):
        return skipped("logic", "off")

    def check_calculation(self, draft, earlier):
        return skipped("calculation", "off")

    def check_sufficiency(self, draft, earlier):
        return skipped("sufficiency", "off")


def main(data, reasoner="", count=None):
    rows = [row for row in lines_of(ROOT / "benchmarks" / "claims" / "held_out.jsonl") if "answer" not in row]
    rows = rows[:: len(rows) // int(count)][: int(count)] if count else rows
    tallies = {Trusting: Counter(), ContractGrounds: Counter()}
    with scratch_workspace(reasoner=reasoner) as workspace:
        model = workspace.library.reasoner(reasoner) if reasoner else None
        for row in rows:
            for grounds, tally in tallies.items():
                case = workspace.case(
                    [workspace.sources.open(Path(data) / row["file"])], [row["party"]] if "party" in row else []
                )
                job = workspace.contract_job(
                    row["claim"], case, drafters_for(case, Ask(row["claim"]), model), grounds(case, row["claim"])
                )
                outcome = workspace.start(lambda job=job: job).result()
                verdict = verdict_of(outcome)
                kind = "right" if verdict == row["verdict"] else "wrong" if verdict in ("pass", "fail") else verdict
                tally.update(
                    [kind, *(["wrong at high confidence"] if kind == "wrong" and outcome.confidence == "high" else [])]
                )
    kinds = ("right", "wrong", "wrong at high confidence", "uncertain", "refused")
    print_table(
        ("Verifier", *kinds),
        [(name, *(tally[kind] for kind in kinds)) for name, tally in zip(("off", "on"), tallies.values(), strict=True)],
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
