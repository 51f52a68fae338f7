"""Fit the word model that says whether a claim is about a contract, traces or a service level. See models/README.md."""

import lzma
from pathlib import Path

import numpy as np
from scipy.sparse import lil_matrix
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, cross_val_predict

from verify_tui.paths import shipped
from verify_tui.prose.sorting import FEATURES, LABELS, features

with lzma.open(Path(__file__).parent / "examples" / "sentence_kinds.tsv.xz", "rt", encoding="utf-8") as file:
    rows = [row for line in file if (row := line.rstrip("\n").split("\t"))[0] in LABELS]
matrix, labels = lil_matrix((len(rows), FEATURES)), np.array([LABELS.index(label) for label, _ in rows])
for at, (_, sentence) in enumerate(rows):
    matrix[at, features(sentence)] = 1
model = LogisticRegression(C=3, fit_intercept=False, max_iter=300)
guessed = cross_val_predict(model, matrix.tocsr(), labels, cv=KFold(4, shuffle=True, random_state=0))
sources = np.minimum(guessed, 2) == np.minimum(labels, 2)
print(
    f"{len(rows)} examples. Held out, {sources.mean():.1%} go to the right source and "
    f"{np.mean(guessed == labels):.1%} are right."
)
np.savez_compressed(shipped("sorter.npz"), weights=model.fit(matrix.tocsr(), labels).coef_.T.astype(np.float16))
