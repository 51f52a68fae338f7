"""The NDA checks as a user's own new checks: with no rulings, and after 30.

    python benchmarks/new_checks.py DATA GENERAL_ADAPTER [--calibrate]

The shipped checker has seen these checks, so this uses the first-stage adapter, which has seen none of them (see
models/README.md). With --calibrate it fits the weights for project precedents instead, on the training split.
"""

import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

from common import ROOT, print_table, scratch_workspace, share
from huggingface_hub import snapshot_download

sys.path.append(str(ROOT / "models" / "training"))
from calibrate import chain, first
from fitting import fit
from labelled import Labelled, records

from verify_tui.contracts.assertions import Holds
from verify_tui.contracts.plans import Ask
from verify_tui.contracts.playbooks import PlaybookCheck
from verify_tui.contracts.verify.findings import testimony
from verify_tui.inference import FOR_CONTRACTS, Library, catalogue
from verify_tui.inference.convert import convert, fastest_format
from verify_tui.inference.library import sha256_of
from verify_tui.paths import models_folder
from verify_tui.schema import Precedent

RULINGS, SCORED, CALIBRATED = 30, 20, 10


def use_adapter(adapter, folder):
    for name in set(FOR_CONTRACTS) - {"checker"}:
        for ending in ("gguf", "json"):
            shutil.copy(models_folder() / f"{name}.{ending}", folder)
    entry, built = catalogue()["checker"], folder / "built"
    base = snapshot_download(entry.repo, revision=entry.revision, allow_patterns=list(entry.files))
    convert(Path(base), built, fastest_format(), adapter)
    Library(folder).install("checker", built, {"sha256": sha256_of(built), "bytes": built.stat().st_size})
    os.environ["VERIFY_TUI_MODELS"] = str(folder)


def rule_on(workspace, contracts, checks):
    """Each contract gets the labelled finding, and one labelled clause, as an analyst would give them."""
    for number, contract in enumerate(contracts):
        document = contract.clauses[0].document
        workspace.sources.keep(document)
        for check in checks:
            cited = [contract.clauses[index] for index in contract.evidence(check.id)[:1]]
            precedent = Precedent(
                run_id=f"{check.id}-{number}",
                key=check.key,
                claim=check.text,
                finding=contract.record["labels"][check.id]["finding"],
                adopted=True,
                source=document.name,
                text_id=document.text_id,
                spans=[(clause.passage.start, clause.passage.end) for clause in cited],
            )
            workspace.history.rulings.add_precedent(precedent)


def main(data, adapter, *flags):
    data = Path(data)
    wordings = json.loads((data / "ndas" / "checks.json").read_bytes())
    checks = [PlaybookCheck(id=name, statement=check["hypothesis"]) for name, check in wordings.items()]
    train = [Labelled(record) for record in records(data, "nda", "train")]
    with tempfile.TemporaryDirectory() as folder:
        use_adapter(Path(adapter), Path(folder))
        with scratch_workspace() as workspace:
            if "--calibrate" in flags:
                rule_on(workspace, train[-RULINGS:], checks)
                cases = [
                    (workspace.case([c.clauses[0].document]), c.record["labels"]) for c in train[100 : 100 + CALIBRATED]
                ]
                heard = [
                    (testimony(case, holds), labels[check.id]["finding"])
                    for case, labels in cases
                    for check in checks
                    if (holds := first(Holds, chain(workspace, case.afresh(), Ask(check.text, check))[0]))
                ]
                fit("project", [(one.signals, finding) for one, finding in heard if one.kind == "project"])
                return
            playbook = Path(folder) / "new.yaml"
            playbook.write_text(json.dumps({"checks": [{"id": c.id, "statement": c.text} for c in checks]}))
            dev = {Path(r["file"]).name: r["labels"] for r in records(data, "nda", "dev")[:SCORED]}
            rows = []
            for rulings in (0, RULINGS):
                rule_on(workspace, train[:rulings], checks)
                reports = workspace.review(playbook, [data / "ndas" / "files" / name for name in dev]).outcomes()
                right = [r.ok and r.finding == dev[Path(r.sources[0].path).name][r.check]["finding"] for r in reports]
                high = [
                    mark
                    for mark, report in zip(right, reports, strict=True)
                    if report.ok and report.confidence == "high"
                ]
                rows.append((rulings, share(right), share(high)))
            print_table(("Rulings", "Findings right", "Right at high confidence"), rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
