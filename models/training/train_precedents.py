"""Train the word model of every built-in check.

    python models/training/train_precedents.py DATA SCRATCH

Writes models/shipped/precedents.npz. SCRATCH gets each contract's scores from models that did not see it, which
build_examples.py and calibrate.py go on from.
"""

import pickle
import sys
from pathlib import Path

import numpy as np
from labelled import FOLDERS, Labelled, finding_of, records

from verify_tui.contracts.playbooks import load_playbook
from verify_tui.contracts.playbooks.precedents.learning import Corpus, Label, fit
from verify_tui.contracts.text.words import Features
from verify_tui.paths import shipped


def main(data, scratch):
    arrays = {}
    for name in FOLDERS:
        contracts = [Labelled(record) for record in records(data, name, "train")]
        corpus = Corpus([Features([clause.words for clause in contract.clauses]) for contract in contracts])
        unseen = {}
        for check in load_playbook(name).checks:
            labels = [Label(finding_of(c.record["labels"][check.id]), c.evidence(check.id)) for c in contracts]
            model, scores = fit(corpus, labels)
            arrays |= {f"{check.key}/{part}": array for part, array in model.to_arrays().items()}
            readings = [model.judged(contract) for contract in scores]
            unseen[check.id] = [
                (s[0], reading, label) for s, reading, label in zip(scores, readings, labels, strict=True)
            ]
            right = np.mean([reading.finding == label.finding for _, reading, label in unseen[check.id]])
            print(f"{check.id}: {right:.1%} right, cross-validated", flush=True)
        (scratch / f"{name}-unseen.pickle").write_bytes(pickle.dumps((contracts, unseen)))
    np.savez(shipped("precedents.npz"), **arrays)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
