"""The cutter rewrites a sentence as claims that stand alone. Code then checks that nothing was lost or made up."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

from verify_tui.contracts.text.words import keywords
from verify_tui.inference import Models
from verify_tui.paths import shipped

from .prompts import SAME, Masks, cutting_prompt
from .references import QUOTED
from .sorting import states_a_fact

Kind = Literal["claim", "opinion", "no_claim", "outside"]  # spans and logs cannot show what is outside
_KINDS: dict[str, Kind] = {"opinion": "opinion", "none": "no_claim", "outside": "outside"}
_SURE = 0.9  # that a sentence is no claim. Under this it is checked all the same
_MOST_CLAIMS = 6
_FEW_WORDS = 4
_BLAMES = re.compile(
    r"(?i)\b(?:caused|cause (?:was|is)|(?:is|are|was|were) (?:the (?:reason|cause|culprit)|to blame|at fault|due to))\b"
)
_COUNTS = re.compile(r"(?i)\b(?:had|has|have|were|was|saw|got) (?:\w+ )?\d[\d,]* [a-z]+s\b")
_ADVISES = re.compile(r"(?i)\b(?:should|must|need|will|would|if|whether)\b")
_EXCEPTS = re.compile(r"(?i)\b(?:unless|except|other than|apart from)\b")
_BORNE_OUT = 0.5
_LIMITS = re.compile("(?i)unless|except|only|until|provided")
_DENIES = re.compile(r"(?i)\b(?:not?|never|none|neither|nor|nothing|nobody|without|cannot)\b|n[’']t\b")
_FIGURE = re.compile(r"\d+(?:[.,:]\d+)*")
_OBLIGES = re.compile(r"(?i)\b(?:must|shall|ha(?:s|ve) to|required|needs? to)\b")


@dataclass(frozen=True)
class Cut:
    kind: Kind
    claims: tuple[str, ...]
    # Where the claims leave words out, the whole sentence must be borne out too. A false claim still sinks it.
    left_out: tuple[str, ...] = ()


def cut(models: Models, sentence: str, heading: str, before: Sequence[str]) -> Cut:
    masks = Masks()
    written, certainty = models.cut(cutting_prompt(sentence, heading, before, masks)) or (SAME, 1.0)
    asserts = _BLAMES.search(sentence) or (written == "none" and (_COUNTS.search(sentence) or QUOTED.search(sentence)))
    if written in _KINDS and asserts and not _ADVISES.search(sentence):
        return Cut("claim", (sentence,))  # a cause, a count or a quotation is what must least go unchecked
    factual = states_a_fact(sentence)  # a second witness, since a claim that is dismissed goes unchecked
    if written in ("opinion", "none") and factual > _SURE and len(sentence.split()) > _FEW_WORDS:
        return Cut("claim", (sentence,))
    if kind := _KINDS.get(written):
        return Cut(kind, (sentence,) * (certainty < _SURE or (kind != "outside" and factual > 0.5)))
    restored = masks.restore(written) if written != SAME else None
    claims = list(dict.fromkeys(filter(None, map(str.strip, (restored or "").split("|")))))
    context = " ".join([heading, *before[-2:]])
    kept = [claim for claim in claims[:_MOST_CLAIMS] if _is_from(claim, sentence, context)]
    kept = _borne_out(models, kept, sentence, heading, before)
    left_out = _lost(sentence, " ".join(kept))
    # A claim that stands without the sentence's "not" or "unless" may say its opposite.
    if (
        not kept
        or _parts_an_exception(sentence, kept)
        or any(_DENIES.search(word) or _LIMITS.fullmatch(word) for word in left_out)
    ):
        return Cut("claim", (sentence,))
    return Cut("claim", tuple(kept), tuple(left_out))


def _parts_an_exception(sentence: str, claims: Sequence[str]) -> bool:
    """Whether a claim has words from after an "unless" or "except", and takes them for a statement."""
    rule, *after = _EXCEPTS.split(sentence.split("; ")[0], maxsplit=1)
    own = keywords(re.split(r", (?:and|but) ", after[0])[0]) - keywords(rule) if after else set()
    return any(len(own & keywords(claim)) > 1 and not _EXCEPTS.search(claim) for claim in claims)


def _borne_out(models: Models, claims: list[str], sentence: str, heading: str, before: Sequence[str]) -> list[str]:
    """The checker is a second witness, where it is installed."""
    if not claims or not models.library.has("checker"):
        return claims
    text = " ".join([f"{heading}." * bool(heading), *before[-1:], sentence]).strip()
    readings = models.read([(text, claim) for claim in claims])
    return [claim for claim, own in zip(claims, readings, strict=True) if not own or own.supported > _BORNE_OUT]


@cache
def _free_words() -> dict[str, set[str]]:
    return {name: set(words) for name, words in json.loads(shipped("cutter.json").read_bytes()).items()}


def _is_from(claim: str, sentence: str, context: str) -> bool:
    known = f"{context} {sentence}"
    is_denial_known = not _DENIES.search(claim) or _DENIES.search(sentence)
    is_duty_known = not _OBLIGES.search(claim) or _OBLIGES.search(known)
    has_own_figures = set(_FIGURE.findall(claim)) <= set(_FIGURE.findall(known))
    has_own_words = keywords(claim) <= keywords(known) | _free_words()["added"]
    is_of_it = keywords(claim) & keywords(sentence) or not keywords(sentence)
    return bool(
        is_of_it and is_denial_known and is_duty_known and has_own_figures and has_own_words and len(claim.split()) > 1
    )


def _lost(sentence: str, claims: str) -> list[str]:
    label, colon, rest = sentence.partition(": ")
    said = (
        rest
        if colon and len(label.split()) <= 4 and not _FIGURE.search(label) and not _DENIES.search(label)
        else sentence
    )
    kept = keywords(claims) | _free_words()["dropped"]
    words = [word for word in re.findall(r"[^\W\d_]{2,}", _DENIES.sub("", said)) if not keywords(word) <= kept]
    denials = [found[0] for found in _DENIES.finditer(said)][len(_DENIES.findall(claims)) :]
    figures = [figure for figure in _FIGURE.findall(said) if figure not in _FIGURE.findall(claims)]
    return list(dict.fromkeys([*figures, *denials, *words]))
