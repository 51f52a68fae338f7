"""What kind of thing was asked, as the provision reader sees it."""

import re
from dataclasses import dataclass, replace

from verify_tui.inference import Models

from ..values.quantities import Quantity
from .provisions import stretches

_SURE = 0.7  # under this, it is taken for a plain claim or question
_JUDGEMENTS = ("safe", "risky", "against", "for", "uneven", "even")
_NOT = re.compile(r"(?i)(?: or)? not\b|n['’]t\b")
_ONLY_ASKS = re.compile(r"(?i)how (?:much|many|long|soon|often)\b|(?:what|who|when)(?:['’]?s| is| are)\b")
_NO_SUCH = re.compile(r"(?i)there (?:is|are) no ((?:[\w-]+ ){0,2}[\w-]+)\.?")
_ASKS_FOR_VALUE = re.compile(
    r"(?i)^(?:(?:by|on|in|for|within|at|until|from|to|under) )?(?:what|which|who|whose|whom|how|where|when)\b.*\?$"
    r"|多少|多久|多长|几[年天个]|何时|什么时候|哪[天一]"
)


@dataclass(frozen=True)
class Request:
    intent: str  # one of inference.prompts.HEADS["intent"]
    topic: str = ""
    is_denied: bool = False  # "this is not risky"; a question such as "isn't it risky?" denies nothing


def read_request(models: Models, claim: str) -> Request:
    tagged = models.tag(claim)
    if tagged and tagged.intent in _JUDGEMENTS and _NOT.search(claim):
        affirmed = read_request(models, _NOT.sub("", claim))
        if affirmed.intent in _JUDGEMENTS:
            return replace(affirmed, is_denied=not claim.rstrip().endswith("?"))
    if tagged is None or tagged.certainty < _SURE or (tagged.intent == "claim" and _ONLY_ASKS.match(claim)):
        if thing := denied_thing(claim):
            return Request("absent", thing)
        return Request("value" if _ASKS_FOR_VALUE.search(claim) or _ONLY_ASKS.match(claim) else "claim")
    topics = stretches(claim, tagged.words, lambda word: word.role * (word.role == "topic"))
    return Request(tagged.intent, claim[topics[0].start : topics[-1].end] if topics else "")


def denied_thing(claim: str) -> str:
    """ "Automatic renewal", of "there is no automatic renewal"."""
    return found[1] if (found := _NO_SUCH.fullmatch(claim)) else ""


def is_a_case(models: Models, claim: str, figure: Quantity) -> bool:
    """Whether a figure is the asker's own ("someone buys 60%"), and so not meant as the contract's."""
    tagged = models.tag(claim)
    return any(word.figure for word in (tagged.words if tagged else ()) if figure.start <= word.start < figure.end)
