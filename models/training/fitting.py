"""Logistic fits of the witnesses' weights, saved in models/shipped/calibration.json."""

import json

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from verify_tui.contracts.playbooks.precedents.learning import FINDINGS
from verify_tui.inference.calibration import with_biases
from verify_tui.paths import shipped

FOLDS = 10
# The share of results at high confidence that must be right. Other kinds are not made more cautious.
RIGHT_WHEN_HIGH = {"finding": 0.98, "clause": 0.975, "project": 0.95, "statement": 0.985, "answer": 0.98}
RIGHT_WHEN_HIGH |= {"translation": 0.985, "cause": 0.99}
# With few examples a weight can take a sign that makes no sense, so each is held to its own.
AGAINST = {
    "of another kind",
    "rival",
    "several",
    "sweeping",
    "best unread",
    "read against it",
    "may limit it",
    "unused words",
    "foreign words",
    "unknown words",
}


def fit(kind, examples, counts=None, undisputed=True):
    """One weight for each signal, shared by the three findings. `examples` holds (signals, finding)."""
    names = list(with_biases(examples[0][0]))
    signals = np.array([[with_biases(given)[name] for name in names] for given, _ in examples], float)
    _save(kind, names, signals, np.array([FINDINGS.index(finding) for _, finding in examples]), counts, undisputed)


def fit_likelihood(kind, examples, counts=None):
    """`examples` holds (clues, whether the step was right). `counts` says how much each one counts."""
    names = [*dict.fromkeys(name for clues, _ in examples for name in clues), "bias"]
    signals = np.array([[(0, {**clues, "bias": 1}.get(name, 0)) for name in names] for clues, _ in examples], float)
    _save(kind, names, signals, np.array([int(right) for _, right in examples]), counts)


def _weights(names, signals, right, counts):
    def loss(weights):
        shrunk = weights.copy()
        if names[-1] == "bias":  # the average step's odds are shrunk, or a clue that seldom varies would act as a bias
            shrunk[-1] = weights @ signals[:, :, 1].mean(0)
        return -counts @ _log_odds(weights, signals)[np.arange(len(right)), right] + 0.25 * shrunk @ shrunk

    bounds = [(None, None) if "bias" in name else (None, 0) if name in AGAINST else (0, None) for name in names]
    return minimize(loss, np.zeros(len(names)), bounds=bounds).x


def _log_odds(weights, signals):
    return log_softmax(np.einsum("s,esf->ef", weights, signals), axis=1)


def _save(kind, names, signals, right, counts, undisputed=True):
    """The line for high confidence is drawn on cross-validated probabilities. A disputed step is never high."""
    counts = np.array(counts or [1] * len(right))
    folds, unseen = np.arange(len(right)) % FOLDS, np.zeros(signals.shape[::2])
    for seen in (folds != fold for fold in range(FOLDS)):
        unseen[~seen] = np.exp(_log_odds(_weights(names, signals[seen], right[seen], counts[seen]), signals[~seen]))
    is_binary = unseen.shape[1] == 2
    correct, best = (right == 1, unseen[:, 1]) if is_binary else (unseen.argmax(1) == right, unseen.max(1))
    best = best * undisputed
    own = dict(zip(names, _weights(names, signals, right, counts).round(3).tolist(), strict=True))
    if wanted := RIGHT_WHEN_HIGH.get(kind.partition(",")[0]):
        lines = (
            line
            for line in np.arange(0.85, 0.995, 0.005)
            if (best >= line).any() and np.average(correct, weights=counts * (best >= line)) >= wanted
        )
        own["high from"] = round(float(next(lines, 0.995)), 3)
    is_high = best >= own.get("high from", 0.85)
    print(
        f"{kind}: {correct.sum()} of {len(right)} right; {correct[is_high].sum()} of the {is_high.sum()} that are high"
    )
    path = shipped("calibration.json")
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {kind: own}, indent=1) + "\n")
