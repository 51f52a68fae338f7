"""Who must, may or must not do what, as the provision reader labels the words of a sentence."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby

from verify_tui.inference import Models, Word
from verify_tui.schema import Finding

from ..source.names import mentions
from ..source.parties import Party
from ..text.words import keywords

MODALS = {
    "duty": "must",
    "right": "may",
    "prohibition": "may not",
    "no_duty": "need not",
    "no_right": "has no right to",
}
# What a provision of the first kind says of a claim of the second kind, about the same party and act.
_IMPLIES = {("duty", "right"), ("prohibition", "no_right"), ("no_right", "prohibition"), ("prohibition", "no_duty")}
_DENIALS = ("prohibition", "no_right")
_OPPOSED = [{"duty", "no_duty"}, *({kind, denial} for kind in ("duty", "right") for denial in _DENIALS)]
_MUTUAL = re.compile(r"(?i)\b(?:n?either|each|both|any|no|a) (?:\w+ )?(?:party|parties|side)\b|\bthe parties\b")
_JOINT = re.compile(r"[;,]|\b(?:except|provided|but)\b")
_SAME_ACT = 0.6  # the share of the words for the claim's act that the provision's must have


@dataclass(frozen=True)
class Stretch:
    label: str
    start: int
    end: int
    text: str
    certainty: float


@dataclass(frozen=True)
class Provision:
    sentence: str
    action: Stretch  # its label is the provision's kind
    party: Stretch | None
    frames: tuple[Stretch, ...]  # its conditions, exceptions and times
    scope: str  # its own part of the sentence

    @property
    def kind(self) -> str:
        return self.action.label

    @property
    def certainty(self) -> float:
        return min(self.action.certainty, self.party.certainty if self.party else 1.0)

    @property
    def is_mutual(self) -> bool:
        return bool(self.party and _MUTUAL.search(self.party.text))

    def frame(self, label: str) -> str:
        return next((frame.text for frame in self.frames if frame.label == label), "")

    def parties(self, known: Sequence[Party]) -> set[Party]:
        """Those who are bound or entitled. Empty if the sentence names none of the contract's parties."""
        if self.is_mutual:
            return set(known)
        return {party for _, _, party in mentions(f"the {self.party.text}", known)} if self.party else set()


def stretches(text: str, words: Sequence[Word], label_of: Callable[[Word], str]) -> list[Stretch]:
    """Each run of words with the same label."""
    found = []
    for label, group in groupby(words, label_of):
        run = list(group)
        own = text[run[0].start : run[-1].end].rstrip(" ,;:.?")
        if label and any(map(str.isalnum, own)):
            certainty = sum(word.certainty for word in run) / len(run)
            found.append(Stretch(label, run[0].start, run[0].start + len(own), own, certainty))
    return found


def provisions_in(models: Models, sentence: str) -> list[Provision]:
    tagged = models.tag(sentence)
    words = tagged.words if tagged else []
    roles = stretches(sentence, words, lambda word: word.role)
    frames = [frame for frame in stretches(sentence, words, lambda word: word.frame) if " " in frame.text]
    parties = [one for one in roles if one.label == "party"]
    actions = [one for one in roles if one.label in MODALS]
    found = []
    for action in actions:
        # An actor comes before its act, except in a passive.
        party = next((one for one in reversed(parties) if one.start < action.start), next(iter(parties), None))
        until = min(
            (one.start for one in parties if one.start > action.start and one is not party), default=len(sentence)
        )
        since = max((one.end for one in actions if party and one.end <= party.start), default=0)
        own = [frame for frame in frames if since <= frame.start < until or frame.end <= actions[0].start]
        lead = sentence[since : party.start] if party and since else ""
        since += max((joint.end() for joint in _JOINT.finditer(lead)), default=0)
        found.append(Provision(sentence, action, party, tuple(own), sentence[since:until]))
    return found


def act_of(claimed: Provision, known: Sequence[Party]) -> set[str]:
    return keywords(claimed.action.text) - {word for party in known for name in party.names for word in keywords(name)}


def is_about(act: set[str], text: str) -> bool:
    return len(act & keywords(text)) >= max(_SAME_ACT * len(act), 1)


def compared(
    claimed: Provision, stated: Sequence[Provision], known: Sequence[Party]
) -> tuple[Finding, Provision] | None:
    """What the provisions about the same act say of the claim's party and modality, and the one that says it."""
    act, actors = act_of(claimed, known), claimed.parties(known)
    alike = [one for one in stated if one.parties(known) and is_about(act, one.action.text)]
    if not actors or not alike:
        return None
    own = [one for one in alike if actors <= one.parties(known)]
    told = keywords(claimed.sentence) - act - {word for party in known for word in keywords(party.label)}
    for one in own:
        is_its_case = not one.frame("condition") or told & keywords(one.frame("condition"))
        if is_its_case and (one.kind == claimed.kind or (one.kind, claimed.kind) in _IMPLIES):
            return "supported", one
    for one in own:
        # Where either is qualified, the claim may lie inside the exception.
        if {one.kind, claimed.kind} in _OPPOSED and not (one.frame("exception") or claimed.frame("exception")):
            return "contradicted", one
    swapped = [one for one in alike if not own and one.kind == claimed.kind]
    return ("contradicted", swapped[0]) if swapped else None
