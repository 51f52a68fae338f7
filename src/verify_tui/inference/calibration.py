"""Turning the witnesses' readings into one probability. The weights are fitted by models/training/calibrate.py."""

import json
import math
from collections.abc import Mapping, Sequence
from functools import cache

from verify_tui.paths import shipped

from .models import Reading

Signals = Mapping[str, Sequence[float]]  # by name, one number for each finding
Clues = Mapping[str, float]  # by name, one number for a step that is simply right or wrong


@cache
def _weights() -> dict[str, dict[str, float]]:
    return dict(json.loads(shipped("calibration.json").read_bytes()))


def logs(reading: Sequence[float]) -> list[float]:
    return [math.log(probability + 0.003) for probability in reading]


def log_odds(probability: float) -> float:
    return math.log((probability + 0.003) / (1.003 - probability))


def with_biases(signals: Signals) -> dict[str, Sequence[float]]:
    return {**signals, "bias: contradicted": (0, 1, 0), "bias: not addressed": (0, 0, 1)}


def combine(kind: str, signals: Signals) -> Reading:
    weights = _weights()[kind]
    logits = [sum(weights[name] * values[side] for name, values in with_biases(signals).items()) for side in range(3)]
    odds = [math.exp(logit - max(logits)) for logit in logits]
    cautious = _cautious(1 / sum(odds), weights)
    rest = (1 - cautious) / max(sum(odds) - 1, 1e-12)
    top = odds.index(1.0)
    return Reading(*(cautious if side == top else odd * rest for side, odd in enumerate(odds)))


def likelihood(kind: str, clues: Clues) -> float:
    """The probability that a step of this kind is right."""
    weights = _weights()[kind]
    logit = weights["bias"] + sum(weights[name] * value for name, value in clues.items())
    return _cautious(1 / (1 + math.exp(-logit)), weights)


def _cautious(probability: float, weights: Mapping[str, float]) -> float:
    """A confident wrong answer is the worst fault, so 0.85 is kept for what was as good as promised when measured."""
    line = weights.get("high from", 0.85)
    if probability >= line:
        return 0.85 + 0.15 * (probability - line) / (1 - line)
    return min(probability, 0.5 + 0.35 * max(probability - 0.5, 0) / (line - 0.5))
