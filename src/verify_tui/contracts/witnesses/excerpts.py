"""The words of a clause that decide a claim, and as much around them as a reader can take."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from heapq import nlargest
from itertools import pairwise

from verify_tui.inference import Models, Reading, readable
from verify_tui.schema import MAX_DECIDING, Evidence, Finding, Side

from ..source.deal import Deal
from ..text.clauses import Clause
from ..text.sentences import sentences, without_steering
from ..text.words import keywords
from .chinese import translations

_GIST = 240  # characters: what can be checked at a glance
_SCRAP = 30  # "However," says nothing by itself
_LEAD_SHARE = 800
_OTHER_SHARE = 420
_MOST_RANKED = 10
_JOINTS = re.compile(r"(?<=[;:]) |(?<=,) (?!\d|Inc|Ltd|LLC)| (?=\((?:[a-z]|[ivx]+|\d)\) |provided |unless |except )")
_QUALIFIES = re.compile(r"(?i)\b(?:however|notwithstanding|except|unless|provided|foregoing|not apply|but)\b")
_NUMBER = re.compile(r"^(?i:(?:section|clause|article) (?!\S+ (?-i:[a-z])))?(?:\d+(?:\.\d+)*\.?|\(?\w{1,4}\))\s+")


@dataclass(frozen=True)
class Focus:
    """A clause, and the words in it that matter. Each of the three lies inside the one before it."""

    clause: Clause
    sentence: str
    deciding: str
    gist: str
    by_itself: bool = False  # a reader is given this sentence without the rest of its clause

    def evidence(self, supports: Side = "neutral", note: str = "") -> Evidence:
        return self.clause.evidence(supports, note).but(deciding=self.deciding)

    @property
    def quoted(self) -> str:
        """The gist in quotation marks, with dots where it is cut from a longer sentence."""
        before, _, after = self.sentence.partition(self.gist)
        words = " ".join(self.gist.replace("\t", "; ").split()).rstrip(" ,;:.")
        return f"“{'… ' * bool(before.strip())}{words}{' …' * bool(after.strip(' .'))}”"


@lru_cache(maxsize=2_000)
def sentences_of(clause: Clause) -> list[str]:
    """Without the clause's number, and without a run-in heading unless that is all there is."""
    found = [_NUMBER.sub("", one) for one in sentences(without_steering(clause.quote))]
    found = [one for one in found if one in clause.quote]
    whole = [one for one in found if len(one.split()) > 4 or not one.isascii() or re.search(r"\d{2}|\t", one)]
    return whole or sorted(found, key=len)[-1:] or [clause.quote[:MAX_DECIDING]]


def focus(models: Models, claim: str, clause: Clause) -> Focus:
    """The ranker picks the sentence, and then the part of a long one."""
    return focus_on(models, claim, clause, _best(models, claim, sentences_of(clause)))


def refocus(models: Models, claim: str, passage: Focus, findings: Sequence[Finding]) -> Focus:
    """Where the ranker finds several of a clause's sentences alike, the checker picks one that gives these findings."""
    scores = _scored(models, claim, sentences_of(passage.clause))
    close = [text for text in nlargest(3, scores, key=scores.__getitem__) if scores[text] > max(scores.values()) / 30]
    if len(close) < 2:
        return passage
    readings = dict(zip(close, models.read([(" ".join(text.split())[:900], claim) for text in close]), strict=True))
    best = max(
        close, key=lambda text: scores[text] ** 0.5 * sum(map((readings[text] or Reading(0, 0, 1)).of, findings))
    )
    return passage if best == passage.sentence else focus_on(models, claim, passage.clause, best)


def focus_on(models: Models, claim: str, clause: Clause, sentence: str) -> Focus:
    spans = _parts(sentence)
    parts = [sentence[start:end] for start, end in spans]
    return _around(clause, sentence, spans, parts.index(_best(models, claim, parts)))


def focus_at(clause: Clause, words: str) -> Focus:
    """Around these words, which code or a model found in the clause."""
    sought = " ".join(words.split()).lower()[:60]
    own = sentences_of(clause)
    sentence = next((one for one in own if sought in " ".join(one.split()).lower()), own[0])
    at, spans = max(sentence.lower().find(sought), 0), _parts(sentence)
    return _around(clause, sentence, spans, next(index for index, (_, end) in enumerate(spans) if at < end))


def _scored(models: Models, claim: str, texts: Sequence[str]) -> dict[str, float]:
    words = keywords(claim) | translations(claim)
    likely = sorted(texts, key=lambda text: -len(words & keywords(text)))[:_MOST_RANKED]
    if len(likely) == 1 or not readable(claim + likely[0]):
        return {likely[0]: 1.0}
    return dict(zip(likely, models.rank(claim, [" ".join(text.split()) for text in likely]), strict=True))


def _best(models: Models, claim: str, texts: Sequence[str]) -> str:
    scores = _scored(models, claim, texts)
    return max(scores, key=scores.__getitem__)


def _parts(sentence: str) -> list[tuple[int, int]]:
    """Stretches of at most a gist's length, cut at the sentence's own joints where it has them."""
    spans: list[tuple[int, int]] = []
    cuts = [0, *(joint.end() for joint in _JOINTS.finditer(sentence)), len(sentence)]
    for start, end in pairwise(cuts):
        if spans and (end - spans[-1][0] <= _GIST or start - spans[-1][0] < _SCRAP):
            start = spans.pop()[0]
        while end - start > _GIST:
            cut = sentence.rfind(" ", start + _GIST // 2, start + _GIST) + 1 or start + _GIST
            spans.append((start, cut))
            start = cut
        spans.append((start, end))
    return spans


def _around(clause: Clause, sentence: str, spans: Sequence[tuple[int, int]], best: int) -> Focus:
    first, last = spans[best]
    room = MAX_DECIDING - (last - first)
    start = max(min(first - room // 2, len(sentence) - MAX_DECIDING), 0)
    end = min(start + MAX_DECIDING, len(sentence))
    # Never cut inside a word.
    start = min(sentence.find(" ", start) + 1, first) if start else 0
    end = max(sentence.rfind(" ", 0, end), last) if end < len(sentence) else end
    return Focus(clause, sentence, sentence[start:end].strip(), sentence[first:last].strip())


def excerpt(deal: Deal, claim: str, passages: Sequence[Focus]) -> str:
    """What a reader is given: short clauses whole, and long ones cut down around their deciding words."""
    text = deal.text_of([one.clause for one in passages], claim)
    for rank, one in enumerate(passages):
        share = _OTHER_SHARE if rank else _LEAD_SHARE
        if one.by_itself and len(one.sentence) <= share:
            text = text.replace(one.clause.body, " ".join(one.sentence.split()))
        elif len(one.clause.body) > share:
            text = text.replace(one.clause.body, _shortened(one, share))
    return text


def _shortened(passage: Focus, share: int) -> str:
    own = sentences(without_steering(passage.clause.quote))
    at = next((index for index, one in enumerate(own) if passage.sentence in one), 0)
    if len(own[at]) > share + 200:  # its opening says who must or may, and its provisos what is carved out
        before, _, after = own[at].partition(passage.deciding)
        proviso = _QUALIFIES.search(after)
        parts = [before[:260], passage.deciding, after[proviso.start() if proviso else 0 :][:200]]
        return " ".join(" ".join([*(own[:1] if at and len(own[0]) < 80 else ()), *parts]).split())
    kept = {at}
    order = sorted(
        range(len(own)),
        key=lambda index: (
            abs(index - at - 0.1) - 3 * bool(index > at and _QUALIFIES.search(own[index])) - 9 * (len(own[index]) < 60)
        ),
    )
    for index in order:
        if sum(len(own[one]) for one in kept | {index}) <= share:
            kept.add(index)
    return " ".join(" ".join(own[index] for index in sorted(kept)).split())
