"""Fit the weights that turn several readings into one probability, and write models/shipped/calibration.json.

    python models/training/calibrate.py playbooks SCRATCH HELD_OUT.json    # from train_checker.py --hold-out 0
    python models/training/calibrate.py statement DATA                     # runs the installed models

Each is fitted on contracts that neither the checker nor the word models were trained on.
"""

import json
import pickle
import sys
import tempfile
from pathlib import Path

import numpy as np
from build_examples import HELD_OUT_EVERY, rows_by_contract
from labelled import FOLDERS, records
from scipy.optimize import minimize
from scipy.special import log_softmax

from verify_tui.chain import CannotDraft
from verify_tui.contracts.inquiries import inquire, split_claim
from verify_tui.contracts.inquiries.statement import StatementInquiry
from verify_tui.contracts.playbooks import load_playbook
from verify_tui.contracts.playbooks.precedents.learning import FINDINGS
from verify_tui.contracts.witnesses.calibration import logs, with_biases
from verify_tui.paths import shipped
from verify_tui.workspace import Workspace

TUNING_CLAIMS = Path(__file__).parents[2] / "benchmarks" / "claims" / "tuning.jsonl"
RIGHT_WHEN_HIGH = {"finding": 0.98, "clause": 0.975, "statement": 0.985, "project": 0.95}


def fit(kind, examples):
    """Multinomial logistic regression with one weight for each signal. `examples` holds (signals, finding)."""
    names = list(with_biases(examples[0][0]))
    signals = np.array([[with_biases(given)[name] for name in names] for given, _ in examples], float)
    right = np.array([FINDINGS.index(finding) for _, finding in examples])

    def log_odds(weights):
        return log_softmax(np.einsum("s,esf->ef", weights, signals), axis=1)

    def loss(weights):
        return -log_odds(weights)[np.arange(len(right)), right].sum() + 0.5 * weights @ weights

    weights = minimize(loss, np.full(len(names), 0.3)).x
    probabilities = np.exp(log_odds(weights))
    correct, best = probabilities.argmax(1) == right, probabilities.max(1)
    high = next((t for t in np.arange(0.85, 0.995, 0.005) if correct[best >= t].mean() >= RIGHT_WHEN_HIGH[kind]), 0.995)
    print(
        f"{kind}: {correct.mean():.1%} of {len(right)} right; {(best >= high).mean():.1%} reach {high:.3f}, "
        "which is high"
    )
    path = shipped("calibration.json")
    own = dict(zip(names, weights.round(3).tolist(), strict=True)) | {"high from": round(float(high), 3)}
    fitted = json.loads(path.read_bytes()) | {kind: own}
    path.write_text(json.dumps(fitted, indent=1) + "\n")


def playbooks(scratch, held_out):
    readings = {row["id"]: row["reading"] for row in json.loads(held_out.read_bytes()) if row["id"]}
    for name, kind in (("nda", "finding"), ("commercial", "clause")):
        _, unseen = pickle.loads((scratch / f"{name}-unseen.pickle").read_bytes())
        examples = [
            ({"checker": logs(readings[key]), "precedents": logs(words)}, label.finding)
            for check in load_playbook(name).checks
            for number, (_, words, label) in enumerate(unseen[check.id])
            if (key := f"{check.id}/{number}") in readings
        ]
        fit(kind, examples)


def labelled_claims(workspace, data):
    """The tuning claims, and those on the training contracts that were kept out of training."""
    findings = {"pass": "supported", "fail": "contradicted", "uncertain": "not_addressed"}
    for row in map(json.loads, TUNING_CLAIMS.read_text(encoding="utf-8").splitlines()):
        yield workspace.sources.open(data / row["file"]), row.get("party"), row["claim"], findings[row["verdict"]]
    texts = {name: records(data, name, "train") for name in FOLDERS}
    for (name, number), rows in rows_by_contract("whole_contracts").items():
        if number % HELD_OUT_EVERY == 0:
            document = workspace.sources.from_text(texts[name][number]["text"], f"{name}-{number}")
            yield from (
                (document, None, row["claim"], FINDINGS["SCN".index(row["label"])])
                for row in rows
                if row["label"] != "A"
            )


def statement(data):
    examples = []
    with tempfile.TemporaryDirectory() as scratch, Workspace(Path(scratch) / "scratch.db") as workspace:
        for document, party, claim, finding in labelled_claims(workspace, data):
            try:
                inquiry = inquire(workspace.case([document], [party] if party else []), claim)
            except CannotDraft:
                continue
            if isinstance(inquiry, StatementInquiry) and len(split_claim(claim)) == 1 and inquiry.alone:
                examples.append((inquiry.signals, finding))
    fit("statement", examples)


if __name__ == "__main__":
    {"playbooks": playbooks, "statement": statement}[sys.argv[1]](*map(Path, sys.argv[2:]))
