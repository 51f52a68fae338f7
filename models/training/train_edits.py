"""Fit the word models of edits, and the confidence of the steps that they propose. See models/README.md."""

import sys
from pathlib import Path

import numpy as np
from edited import edits
from fitting import fit_likelihood
from scipy.sparse import lil_matrix, vstack
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

from verify_tui.contracts.assertions import Favours
from verify_tui.contracts.verify.changes import effect_clues, reading_clues
from verify_tui.contracts.witnesses.edits import (
    FEATURES,
    burden_of,
    effect_features,
    hashed,
    weight_features,
)
from verify_tui.paths import shipped
from verify_tui.workspace import Workspace

READ = 5  # the checker reads one edit in so many


def sides_in(row):
    """As seen by the party that it favours. A row may name only one of the two."""

    def side_of(words):
        is_ours, is_theirs = (bool(row[name]) and row[name].lower() in words.lower() for name in ("favours", "harms"))
        is_another = words[:1].isupper() and len(words.split()) < 3 and "part" not in words.lower()
        return is_ours - is_theirs or is_another * (bool(row["harms"]) - bool(row["favours"]))

    return side_of


def fitted(rows, features, labels, is_mirrored):
    """The weights, and each row's log odds as fitted without its contract."""
    matrix = lil_matrix((len(rows), FEATURES))
    for at, own in enumerate(map(hashed, features)):
        matrix[at, list(own)] = list(own.values())
    matrix, labels, unseen = matrix.tocsr(), np.array(labels), np.zeros(len(rows))

    def weights(seen):
        x, y = matrix[seen], labels[seen]
        x, y = (vstack([x, -x]), np.concatenate([y, ~y])) if is_mirrored else (x, y)
        return LogisticRegression(C=0.2 if is_mirrored else 1, fit_intercept=False, max_iter=500).fit(x, y).coef_[0]

    for seen, held in GroupKFold(8).split(matrix, groups=[row["source"] + row["contract"] for row in rows]):
        unseen[held] = matrix[held] @ weights(seen)
    return weights(np.arange(len(rows))).astype(np.float16), unseen


def step_on(models, row, odds, is_right):
    """The clues to a step that says whom an edit favours, rightly or not."""
    before, after = row["before"], row["after"]
    clues = {"words": odds}
    return effect_clues(
        models, Favours(before, after, is_right, clues, burden_of(models, before, after, sides_in(row)))
    ), is_right


def main(data, scratch):
    with Workspace(scratch / "edits.db") as workspace:
        models, rows = workspace.models, list(edits(data))
        changed = [row for row in rows if row["before"]]
        labels = [row["weight"] == "M" for row in changed]
        material, odds = fitted(changed, [weight_features(r["before"], r["after"]) for r in changed], labels, False)
        print(f"Material or not, by words alone: {np.mean((odds > 0) == labels):.1%} of {len(changed)}")
        examples = [
            ({"words": odds[at], **reading_clues(models, row["before"], row["after"])}, labels[at])
            for at, row in list(enumerate(changed))[::READ]
        ]
        fit_likelihood("material", examples)
        sided = [row for row in rows if row["favours"] or row["harms"]]
        features = [effect_features(models, row["before"], row["after"], sides_in(row)) for row in sided]
        better, odds = fitted(sided, features, [True] * len(sided), True)
        for name, is_edited in (("edited", True), ("added", False)):
            own = np.array([one for one, row in zip(odds, sided, strict=True) if bool(row["before"]) == is_edited])
            print(f"Whom an {name} sentence favours: {np.mean(own > 0):.1%} right, {np.mean(own < 0):.1%} wrong")
        unseen = list(zip(sided, odds, strict=True))[::READ]
        examples = [step_on(models, row, one, at % 2 == 0) for at, (row, one) in enumerate(unseen)]
        fit_likelihood("effect", examples)
    np.savez_compressed(shipped("edits.npz"), material=material, better=better)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
