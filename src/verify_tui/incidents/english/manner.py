"""The auxiliaries and adverbs at the two ends of a verb phrase."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from .text import COUNT, Amount, amount

AUXILIARY = r"do|does|did|is|are|was|were|be|been|being|has|have|had|should|must|shall|will"
_ADVERBS = {word: word for word in ("not", "never", "always", "sometimes", "only")} | {"ever": "sometimes"}
_COMBINED = {("not", "always"): "not always", ("not", "sometimes"): "never", ("only", "sometimes"): "only"}
_DIRECTLY = {word: word for word in ("directly", "directly or indirectly", "indirectly")}
_DIRECTLY |= dict.fromkeys(("transitively", "eventually"), "directly or indirectly")
_PASSIVE = re.compile(r"(?:called|invoked|triggered|queried|hit|sent|issued|retried|used|executed|reached|made)\b")
_TAIL = re.compile(
    rf"(.+?) (?:(?P<times>{COUNT}) times?(?: (?P<more>or more|or less|or fewer|at most|at least))?"
    rf"|(?P<direct>{'|'.join(_DIRECTLY)})|(?P<sum>in total|in all|altogether|overall|total|combined)"
    r"|(?P<avg>on average)|(?P<always>every time|each time|all the time)|at all|anywhere|too|as well|either|each)"
)


@dataclass(frozen=True)
class Manner:
    """What the words around a verb add to it."""

    adverb: str = ""  # not, never, always, not always, sometimes or only
    times: Amount | None = None
    direct: str = ""  # directly, indirectly or "directly or indirectly"
    total: str = ""  # sum or avg


def manners(text: str) -> Iterator[tuple[Manner, str]]:
    """Each way to take auxiliaries and adverbs off the two ends of a verb phrase."""
    manner = Manner()
    while True:
        yield from tails(manner, text)
        word, _, text = text.partition(" ")
        if not text:
            return
        if word in _ADVERBS:
            adverb = _COMBINED.get((manner.adverb, _ADVERBS[word])) if manner.adverb else _ADVERBS[word]
            if not adverb:
                return
            manner = replace(manner, adverb=adverb)
        elif word in _DIRECTLY and not manner.direct:
            manner = replace(manner, direct=_DIRECTLY[word])
        elif word in ("all", "each") and not manner.adverb:
            manner = replace(manner, adverb="always")
        elif word in ("get", "gets", "got") and _PASSIVE.match(text):
            continue  # anywhere else it may be the GET of a span's name
        elif not re.fullmatch(rf"{AUXILIARY}|also|actually|really|still|both", word):
            return


def tails(manner: Manner, text: str) -> Iterator[tuple[Manner, str]]:
    yield manner, text
    while match := _TAIL.fullmatch(text):
        text = match[1]
        if match["times"]:
            more = (match["more"] or "").replace("at most", "or less").replace("at least", "or more")
            times = amount(f"{match['times']} {more}".strip())
            if manner.times or not times:
                return
            manner = replace(manner, times=times)
        elif match["direct"]:
            manner = replace(manner, direct=_DIRECTLY[match["direct"]])
        elif match["sum"] or match["avg"]:
            manner = replace(manner, total=match.lastgroup or "")
        elif match["always"]:
            adverb = {"": "always", "not": "not always"}.get(manner.adverb)
            if not adverb:
                return
            manner = replace(manner, adverb=adverb)
        yield manner, text
