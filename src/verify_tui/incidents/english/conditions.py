"""What a claim can say of a span: that it failed, how long it took, what it returned."""

import re
from dataclasses import dataclass, replace

from ..rules import tree as t
from ..wording import HTTP_STATUS_KEYS, duration
from .text import SPACE, Limits, splits, time_limits


def _http(*limits: tuple[str, int | None]) -> t.Condition:
    return t.any_of(*(t.all_of(*(t.Compare(f"span.{k}", op, to) for op, to in limits)) for k in HTTP_STATUS_KEYS))


def _says(pattern: str) -> t.Condition:
    places = ("statusMessage", "event.exception.message", "event.exception.type", "event.error", "span.error.type")
    return t.any_of(*(t.Compare(place, "=~", f"(?i).*({pattern}).*") for place in places))


ERROR = t.Compare("status", "=", "error")
ROOT = t.Compare("nestedSetParent", "<", 0)
HAS_HTTP_STATUS = _http(("!=", None))
EXCEPTION = t.Compare("event:name", "=", "exception")
# A span can fail and still have no error status.
ERROR_SIGNS = t.any_of(ERROR, EXCEPTION, t.Compare("span.error", "=", True), _http((">=", 500)))
_TIMEOUT = t.any_of(
    _says("time[d _]*out|deadline.?exceeded"),
    _http(("=", 504)),
    _http(("=", 408)),
    t.Compare("span.rpc.grpc.status_code", "=", 4),
)


@dataclass(frozen=True)
class Predicate:
    test: t.Condition
    label: str  # follows a noun: "with an error status"
    # Said of a service with no "any" or "every", an event is claimed of some of its spans, and a state of all.
    event: bool = True
    anywhere: bool = False  # it counts on any span of a service, and not only on the one that took the request
    denied: bool = False  # "has no errors"
    outcome: bool = False  # "failed" or "succeeded", which a recovered error need not decide
    limits: Limits = ()  # of a duration
    loose: t.Condition | None = None  # the same, taken more loosely
    domain: t.Condition = t.TRUE  # the spans that record what it asks about


FAILED = Predicate(ERROR, "with an error status", anywhere=True)
HAVE = (
    r"(?:ha(?:s|ve|d|ving)|with|contain(?:s|ed)?|includ(?:es?|ed)|show(?:s|ed|ing)?|report(?:s|ed|ing)?|record(?:s|ed)?"
    r"|return(?:s|ed|ing)?|thr(?:ows?|ew|own|owing)|rais(?:es?|ed|ing)|produc(?:es?|ed|ing)|gets?|got|hits?|sees?|saw"
    r"|encounter(?:s|ed)?|experienc(?:es?|ed|ing)|receiv(?:es?|ed)|emit(?:s|ted)?|gives?|gave|carr(?:y|ies|ied)"
    r"|(?:end(?:s|ed)?|result(?:s|ed)?|respond(?:s|ed)?|fail(?:s|ed)?|finish(?:es|ed)?|complete[sd]?|repl(?:y|ies|ied))"
    r" (?:in|with)|answer(?:s|ed)?(?: with)?|c[ao]mes? back with)"
)
_RAN = r"(?:r[ua]ns?|(?:complete|execute)[sd]?|finish(?:es|ed)?|(?:end|return|respond|work)(?:s|ed)?)"
ERRORS = r"errors?|failures?|(?:error|fail)(?:ed|ing)? spans?|error status(?: code)?|status(?: code)? (?:of |= )?error"
_FAIL = (
    r"fail(?:s|ed|ing)?|error(?:s|ed|ing)?(?: out)?|in (?:an )?error(?: state)?|unsuccessful|(?:go(?:es)?|went) wrong"
    r"|(?:marked|flagged) (?:as |with )?(?:an? )?(?:errors?|failed)|an? (?:error|failure)"
)
_SUCCEED = (
    rf"succe(?:eds?|eded|eding|ssful)|(?:{_RAN} |went |processed |handled )(?:successfully|fine|ok|cleanly)|ok|okay"
    r"|healthy|fine|(?:go(?:es)?|went) through|a success"
)
_TOOK = (
    r"(?:t(?:akes?|ook|aken|aking)|last(?:s|ed|ing)?|needs?|needed|spen(?:ds?|t)|stay(?:s|ed)?|r[ua]ns? for"
    rf"|(?:{_RAN}|done|served|handled|answer(?:s|ed)?|c[ao]mes? back|load(?:s|ed)?)(?: in)?|in"
    r"|(?:ha(?:s|ve|d)|with) (?:an? )?(?:duration|latency|response time)(?: of)?)"
)
CODE = r"(?:(?:an? |any )?(?:http )?(?:response |status |error )*(?:code )?(?:of )?(?:http )?([1-5](?:[0-9][0-9]|xx))s?(?: ok| forbidden| not found| unauthorized)?(?: errors?| responses?| status(?: codes?)?| codes?)?)"  # noqa: E501


def predicate(text: str) -> Predicate | None:
    return _simple(text) or _joined(text)


def thing(text: str) -> Predicate | None:
    """What a span can have: "errors", "a timeout", "5xx responses"."""
    bare = re.sub(r"^(?:an?|any|some|at least 1|1 or more) ", "", text)
    if re.fullmatch(ERRORS, bare):
        return FAILED
    if re.fullmatch(r"(?:timeouts?|time outs?)(?: errors?)?", bare):
        return Predicate(_TIMEOUT, "that timed out", anywhere=True)
    if re.fullmatch(r"exceptions?(?: events?)?", bare):
        return Predicate(EXCEPTION, "with an exception", anywhere=True)
    if code := re.fullmatch(CODE, bare):
        low = int(code[1].replace("xx", "00"))
        test = _http((">=", low), ("<", low + 100)) if "x" in code[1] else _http(("=", low))
        return Predicate(test, f"with HTTP status {code[1]}", event=low >= 300, domain=HAS_HTTP_STATUS)
    if said := re.fullmatch(r'(?:the )?(?:(?:error|message|error message|status message) )?"([^"]+)"(?: error)?', bare):
        words = said[1].replace(SPACE, " ")
        return Predicate(_says(re.escape(words).replace("\\ ", " ")), f"with the message “{words}”", anywhere=True)
    return None


def timed(text: str) -> Predicate | None:
    text = re.sub(r"^(?:exceed(?:s|ed|ing)?|(?:go(?:es)?|went) (?:over|above))\b", "over", text)
    text = re.sub(r" (?:long|to (?:complete|finish|run|respond))$", "", text)
    text = re.sub(rf"^{_TOOK} ", "", text)
    limits, loose = time_limits(text), time_limits(text, loosely=True)
    if not limits or not loose:
        return None
    words = {"<": "under", "<=": "at most", ">": "over", ">=": "at least"}
    label = " and ".join(f"{words[op]} {duration(to.ns)}" for op, to in limits if isinstance(to, t.Duration))
    tests = [t.all_of(*(t.Compare("duration", op, to) for op, to in each)) for each in (limits, loose)]
    # A ceiling or a range is a state. A floor, or a time simply stated, is something that happened.
    event = limits[-1][0] in (">", ">=") or loose != limits
    return Predicate(tests[0], f"that took {label}", event, limits=limits, loose=tests[1] if loose != limits else None)


def _simple(text: str) -> Predicate | None:
    if re.fullmatch(_FAIL, text):
        return replace(FAILED, outcome=text.startswith(("fail", "unsucc")))
    if re.fullmatch(_SUCCEED, text):
        return Predicate(t.negate(ERROR), "with no error status", event=False, anywhere=True, outcome=True)
    if re.fullmatch(r"(?:error|failure)[- ]free|free (?:of|from) (?:errors|failures)", text):
        return replace(FAILED, denied=True)
    if re.fullmatch(r"tim(?:es?|ed|ing) out", text):
        return thing("timeout")
    if status := re.fullmatch(rf"{HAVE} (?:an? )?(?:status (?:of |= )?(ok|unset)|(ok|unset) status)", text):
        value = status[1] or status[2]
        test = t.Compare("status", "=", value)
        return Predicate(test, f"with status {value}", False, loose=t.negate(ERROR) if value == "ok" else None)
    if re.fullmatch(r"(?:the|a) root(?: span| service)?(?: of the trace)?|the entry point", text):
        return Predicate(ROOT, "that are roots")
    if without := re.fullmatch(
        rf"(?:(?:{_RAN}|succeed(?:s|ed)?) )?(?:without|with no) (.+)|{HAVE} (?:no|0) (.+)", text
    ):
        found = thing(without[1] or without[2])
        return found and replace(found, denied=True, event=True)
    if (having := re.fullmatch(rf"({HAVE}) (.+)", text)) and (found := thing(having[2])):
        # A service returns a code on its own request, but may get one on any call that it makes.
        return replace(found, anywhere=True) if re.match(r"ha|g[eo]t|s[ae]|rec|hit|enc|con", having[1]) else found
    return timed(text)


def _joined(text: str) -> Predicate | None:
    for left, right in splits(text):
        word, _, rest = right.partition(" ")
        if word in ("or", "nor", "and") and (first := _simple(left)):
            second = predicate(rest) or (thing(rest) if re.match(HAVE, left) else None)
            if not second or second.denied or (first.denied and word == "and"):
                continue
            test = (t.all_of if word == "and" else t.any_of)(first.test, second.test)
            label = f"{first.label} {word} {second.label}"
            anywhere = first.anywhere and second.anywhere
            return Predicate(test, label, first.event or second.event, anywhere, first.denied)
    return None
