"""Word models: whether a sentence states a fact, and whether it is about the contract, traces or a service level."""

import re
import zlib
from collections.abc import Mapping
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from verify_tui.contracts.text.words import stems
from verify_tui.inference import readable
from verify_tui.paths import shipped

ABOUT_MEETING = ("met", "missed")
LEVELS = (*ABOUT_MEETING, "credit", "owed", "unowed", "equals", "differs", "tier", "capped")
LABELS = ("term", "trace", *LEVELS)
FEATURES = 1 << 15
_DID = re.compile(r"(?i)(?<!be )(?<!is )(?<!are )\b(?:met|missed|achieved|breached|fell short|failed to)\b")
_A_TARGET = re.compile(r"(?i)\b(?:KPI|SL[AO]|target|commitment|guarantee|objective|service level)")
_SUPPOSES = re.compile(r"(?i)\b(?:if|when\w*|where|unless|once|after|each|every|for an?|shall|must|will|may|can)\b")
_SHAPES = {
    "amount": r"(?:[A-Z]{0,3}[$€£¥]|\b[A-Z]{3} ?)\d[\d,.]*|\d[\d,.]* ?(?:dollars|euros|pounds)",
    "percent": r"\d[\d.]* ?(?:%|per ?cent)",
    "identifier": r"\S*[/_]\S*",
    "number": r"\d[\d,.]*",
    "not": r"n[’']t\b",
}


def features(claim: str) -> list[int]:
    for shape, form in _SHAPES.items():
        claim = re.sub(form, f" {shape} ", claim)
    words = ["^", *stems(claim), "?" if claim.rstrip().endswith("?") else "."]
    ends = [f"{words[1]} {word}" for word in words[2:]]  # "did … meet", "what … owed"
    named = {*words, *map(" ".join, pairwise(words)), *(f"~{one}" for one in ends)}
    return sorted({zlib.crc32(one.encode()) % FEATURES for one in named})


@cache
def _weights(name: str) -> NDArray[np.float32]:
    with np.load(shipped("sorter.npz")) as file:
        return np.asarray(file[name], np.float32)


def states_a_fact(sentence: str) -> float:
    """The probability that it is neither an opinion, nor advice, nor a mere lead-in."""
    return float(1 / (1 + np.exp(-_weights("facts")[features(sentence[:2000])].sum())))


def sort(claim: str) -> Mapping[str, float]:
    """The probability of each label. Empty for a claim that is not in English."""
    if not readable(claim):
        return {}
    logits = _weights("labels")[features(claim[:2000])].sum(0)
    odds = np.exp(logits - logits.max())
    return dict(zip(LABELS, (odds / odds.sum()).tolist(), strict=True))


def is_of_performance(claim: str) -> bool:
    """Whether it says that a target was met or missed, which the contract's promise alone can never show."""
    return bool(_DID.search(claim) and _A_TARGET.search(claim)) and not _SUPPOSES.search(claim)


def level_asked(odds: Mapping[str, float], least: float) -> str:
    """What is asked about a service level, if that is at least so likely to be what it is about."""
    return max(LEVELS, key=odds.__getitem__) if odds and sum(map(odds.__getitem__, LEVELS)) >= least else ""
