"""Fitting a word model to ruled contracts. The built-in checks and a project's own are trained by this same code."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from verify_tui.schema import Finding

from ...text.words import FEATURES, Features
from .word_model import Floats, Head, WordModel, summarise

FINDINGS: tuple[Finding, ...] = ("supported", "contradicted", "not_addressed")
FOLDS = 4
_KEPT_WEIGHTS = 12_000
_UNIFORM = 2.0  # the log odds that a head gives when all its examples are alike


@dataclass(frozen=True)
class Label:
    finding: Finding
    evidence: Sequence[int]  # passage indexes


class Corpus:
    """The passages of many contracts in one matrix, cut down to the features that occur more than once."""

    def __init__(self, contracts: Sequence[Features]) -> None:
        sizes = np.concatenate([features.sizes for features in contracts])
        columns = np.concatenate([features.columns for features in contracts])
        scales = np.repeat(np.concatenate([features.scales for features in contracts]), sizes)
        counts = np.bincount(columns, minlength=FEATURES)
        self.columns = np.flatnonzero(counts > (len(contracts) > 5)).astype(np.int32)
        whole = sparse.csr_matrix((scales, columns, np.append(0, np.cumsum(sizes))), (len(sizes), FEATURES))
        self.matrix = whole[:, self.columns]
        self.bounds = np.cumsum([0, *(len(features.sizes) for features in contracts)])
        self.owners = np.repeat(np.arange(len(contracts)), np.diff(self.bounds))


def fit(corpus: Corpus, labels: Sequence[Label]) -> tuple[WordModel, list[Floats]]:
    """The model, and each contract's passage scores from a model that did not see that contract."""
    evidence = np.zeros(len(corpus.owners), bool)
    for start, label in zip(corpus.bounds, labels, strict=False):
        evidence[start + np.array(label.evidence, int)] = label.finding != "not_addressed"
    findings = np.array([FINDINGS.index(label.finding) for label in labels])
    sides = findings[corpus.owners]

    def heads(rows: NDArray[np.bool_]) -> list[tuple[Floats, float]]:
        bears = _fit_head(corpus.matrix, rows, evidence)
        if not (evidence & rows & (sides == 1)).any():
            nothing = np.zeros_like(bears[0])
            return [bears, (nothing, 0.0), (nothing, 0.0), (nothing, 0.0)]
        by_side = [_fit_head(corpus.matrix, rows, evidence & (sides == side)) for side in (0, 1)]
        return [bears, *by_side, _fit_head(corpus.matrix, rows & evidence, sides == 0)]

    # The judge must learn from scores as they are on unseen contracts, which are far lower than on seen ones.
    unseen = np.zeros((4, len(evidence)), np.float32)
    for fold in range(min(FOLDS, len(labels))):
        held = corpus.owners % FOLDS == fold
        unseen[:, held] = [corpus.matrix[held] @ weights + bias for weights, bias in heads(~held)]
    scores = np.split(unseen, corpus.bounds[1:-1], axis=1)
    judge = _fit_judge(np.array([summarise(contract) for contract in scores]), findings)
    final = tuple(_pruned(corpus.columns, *head) for head in heads(np.ones(len(evidence), bool)))
    return WordModel(final, judge, len(labels)), scores


def _fit_head(matrix: Any, rows: NDArray[np.bool_], target: NDArray[np.bool_]) -> tuple[Floats, float]:
    """Logistic regression on features scaled by how one-sided they are (Wang and Manning, 2012)."""
    matrix, target = matrix[rows], target[rows]
    if target.all() or not target.any():
        return np.zeros(matrix.shape[1], np.float32), _UNIFORM if target.any() else -_UNIFORM
    inside, outside = (matrix[side].getnnz(axis=0) + 1.0 for side in (target, ~target))
    scale = np.abs(np.log(inside / inside.sum() * outside.sum() / outside))
    model = LogisticRegression(C=3, solver="liblinear", dual=True, tol=0.3, intercept_scaling=3, random_state=0)
    model.fit(matrix @ sparse.diags(scale), target)
    return (model.coef_[0] * scale).astype(np.float32), float(model.intercept_[0])


def _fit_judge(summaries: Floats, findings: NDArray[np.int_]) -> Floats:
    # One imagined average contract for each finding keeps an unseen finding possible.
    mean, spread = summaries.mean(axis=0), summaries.std(axis=0) + 0.3
    rows = np.vstack([(summaries - mean) / spread, np.zeros((3, len(mean)))])
    weights = np.append(np.ones(len(findings)), [0.3] * 3)
    model = LogisticRegression(C=1.0).fit(rows, np.append(findings, [0, 1, 2]), sample_weight=weights)
    slopes = model.coef_ / spread
    return np.column_stack([slopes, model.intercept_ - slopes @ mean]).astype(np.float32)


def _pruned(columns: NDArray[np.int32], weights: Floats, bias: float) -> Head:
    kept = np.sort(np.argsort(-np.abs(weights))[: min(_KEPT_WEIGHTS, np.count_nonzero(weights))])
    return Head(columns[kept], weights[kept], bias)
