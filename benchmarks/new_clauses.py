"""How often a user's own `clause:` check fires, with no rulings: python benchmarks/new_clauses.py DATA

The checks are in other words than the built-in ones, so no word model knows them. The labels are CUAD's.
"""

import json
import lzma
import sys
import tempfile
from pathlib import Path

from common import print_table, scratch_workspace, share

CONTRACTS = 12  # the shortest of the dev split
CHECKS = {
    "audit-rights": "One side may inspect the other's books.",
    "insurance": "A party has to take out insurance cover.",
    "no-solicit-of-employees": "A party may not poach the other's staff.",
    "anti-assignment": "Transferring the contract needs the other side's consent.",
}


def main(data):
    with lzma.open(data / "commercial" / "dev.jsonl.xz", "rt", encoding="utf-8") as file:
        records = sorted(map(json.loads, file), key=lambda record: len(record["text"]))[:CONTRACTS]
    fired = {True: [], False: []}
    with scratch_workspace() as workspace, tempfile.TemporaryDirectory() as folder:
        checks = [{"id": f"our-{name}", "clause": text} for name, text in CHECKS.items()]
        (playbook := Path(folder) / "ours.yaml").write_text(json.dumps({"name": "ours", "checks": checks}))
        for record in records:
            outcomes = workspace.review(playbook, [data / "commercial" / record["file"]]).outcomes()
            for outcome in outcomes:
                is_there = bool(record["labels"][outcome.check.removeprefix("our-")]["evidence"])
                fired[is_there].append(getattr(outcome, "finding", "") == "supported")
    print_table(("The clause is", "The check fires"), [("there", share(fired[True])), ("absent", share(fired[False]))])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
