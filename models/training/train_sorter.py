"""Fit the word models that sort sentences. See models/README.md."""

import numpy as np
from build_cuts import HERE, documents, lines_of
from scipy.sparse import lil_matrix
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, cross_val_predict

from verify_tui.paths import shipped
from verify_tui.prose.sorting import FEATURES, LABELS, features

NO_FACT = ("opinion", "action", "frame", "none")


def fitted(sentences, labels):
    """The weights, and each example's label as guessed without it."""
    matrix = lil_matrix((len(sentences), FEATURES))
    for at, sentence in enumerate(sentences):
        matrix[at, features(sentence)] = 1
    model = LogisticRegression(C=3, fit_intercept=False, max_iter=300)
    guessed = cross_val_predict(model, matrix.tocsr(), labels, cv=KFold(4, shuffle=True, random_state=0))
    return model.fit(matrix.tocsr(), labels).coef_.T.astype(np.float16), guessed


kinds = [line.split("\t") for line in lines_of(HERE / "examples" / "sentence_kinds.tsv.xz")]
claims = [row for row in kinds if row[0] in LABELS]
labels = np.array([LABELS.index(label) for label, _ in claims])
by_label, guessed = fitted([sentence for _, sentence in claims], labels)
print(f"Held out, {np.mean(np.minimum(guessed, 2) == np.minimum(labels, 2)):.1%} of claims go to the right source.")

rows = [row for row in kinds if not row[1].endswith("?")] + [(row[4], row[3]) for row in documents()]
facts = np.array([label not in NO_FACT for label, _ in rows])
by_fact, guessed = fitted([sentence for _, sentence in rows], facts)
print(f"{np.mean(guessed == facts):.1%} of sentences are rightly taken for a fact or not.")
np.savez_compressed(shipped("sorter.npz"), labels=by_label, facts=by_fact[:, 0])
