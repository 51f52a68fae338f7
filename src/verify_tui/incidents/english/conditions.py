"""What a claim can say of a span: that it failed, how long it took, what it returned."""

import re
from dataclasses import dataclass, replace

from verify_tui.telemetry.conventions import GRPC_FAULTS, GRPC_STATUS

from ..rules import tree as t
from ..wording import HTTP_STATUS_KEYS, duration
from .text import SPACE, Limits, amount, splits, time_limits


def _http(*limits: tuple[str, int | None]) -> t.Condition:
    return t.any_of(*(t.all_of(*(t.Compare(f"span.{k}", op, to) for op, to in limits)) for k in HTTP_STATUS_KEYS))


MESSAGE_FIELDS = (
    *("statusMessage", "event.exception.message", "event.exception.type", "event.error", "span.error.type"),
    *("span.error", "span.error.message", "span.grpc.error_message", "event.exception.stacktrace"),
)
EVENT_FIELDS = ("event:name", "event.event", "event.message")
WELL_KNOWN_ERROR = re.compile(
    r"out of memory|oom|connection (?:refused|reset)|(?:permission|access) denied|null pointer|deadlock|panic"
    r"|disk full|rate limit(?:ed)?|not found|forbidden|unauthori[sz]ed|unavailable"
    r"|insufficient funds|(?:card )?declined|invalid \w+|\w+ not found|cancell?ed|broken pipe"
    r"|\w+(?:exception|error)"
)
_GRPC_CODES = {"cancelled": 1, "invalid argument": 3, "deadline exceeded": 4, "not found": 5, "permission denied": 7}
_GRPC_CODES |= {"resource exhausted": 8, "unimplemented": 12, "internal": 13, "unavailable": 14, "unauthenticated": 16}


def containing(pattern: str, fields: tuple[str, ...] = MESSAGE_FIELDS) -> t.Condition:
    return t.any_of(*(t.Compare(field, "=~", f"(?i).*({pattern}).*") for field in fields))


ERROR = t.Compare("status", "=", "error")
ROOT = t.Compare("nestedSetParent", "<", 0)
HAS_HTTP_STATUS = _http(("!=", None))
EXCEPTION = t.Compare("event:name", "=", "exception")
# A span can fail and still have no error status.
_GRPC_FAULT = t.Compare(f"span.{GRPC_STATUS}", "=~", "|".join(map(str, GRPC_FAULTS)))
_ERROR_TAGS = t.any_of(t.Compare("span.error", "=", True), t.Compare("span.error.type", "!=", None))
ERROR_SIGNS = t.any_of(ERROR, EXCEPTION, _ERROR_TAGS, _http((">=", 500)), _GRPC_FAULT)
_TIMEOUT = t.any_of(
    containing("time[d _]*out|deadline.?exceeded"),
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
    text: str = ""  # the message that it looks for


FAILED = Predicate(ERROR, "with an error status", anywhere=True)
HAVE = (
    r"(?:ha(?:s|ve|d|ving)|with|contain(?:s|ed)?|includ(?:es?|ed)|show(?:s|ed|ing)?|report(?:s|ed|ing)?|record(?:s|ed)?"
    r"|return(?:s|ed|ing)?|thr(?:ows?|ew|own|owing)|rais(?:es?|ed|ing)|produc(?:es?|ed|ing)|gets?|got|hits?|sees?|saw"
    r"|encounter(?:s|ed)?|experienc(?:es?|ed|ing)|receiv(?:es?|ed)|emit(?:s|ted)?|gives?|gave|carr(?:y|ies|ied)"
    r"|(?:end(?:s|ed)?|result(?:s|ed)?|respond(?:s|ed)?|fail(?:s|ed)?|error(?:s|ed)?(?: out)?"
    r"|finish(?:es|ed)?|complete[sd]?|repl(?:y|ies|ied))"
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
    r"|(?:go(?:es)?|went) through|a success"
)
_TOOK = (
    r"(?:t(?:akes?|ook|aken|aking)|last(?:s|ed|ing)?|needs?|needed|spen(?:ds?|t)|stay(?:s|ed)?|r[ua]ns? for"
    rf"|(?:{_RAN}|done|served|handled|answer(?:s|ed)?|c[ao]mes? back|load(?:s|ed)?)(?: in)?|in"
    r"|(?:ha(?:s|ve|d)|with) (?:an? )?(?:duration|latency|response time)(?: of)?)"
)
_NAMED_CODES = {
    "bad request": 400,
    "unauthorized": 401,
    "forbidden": 403,
    "not found": 404,
    "too many requests": 429,
    "internal server": 500,
    "bad gateway": 502,
    "service unavailable": 503,
    "gateway timeout": 504,
}
_REASONS = "|".join(["ok", "created", *_NAMED_CODES])
_STATUS = r"(?:http |response )*(?:status(?: codes?)?|codes?)"
CODE = rf"(?:(?:an? |any )?(?:http )?(?:response |status |error )*(?:code )?(?:of )?(?:http )?([1-5](?:[0-9][0-9]|xx))s?(?: (?:{_REASONS}))?(?: errors?| responses?| status(?: codes?)?| codes?)?)"  # noqa: E501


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
    if named := re.fullmatch(
        rf"({'|'.join(_NAMED_CODES)}) (?:errors?|responses?|status)|(bad gateway|gateway timeout)s?", bare
    ):
        bare = str(_NAMED_CODES[named[1] or named[2]])
    if limits := _status_limits(bare):
        label = "with HTTP status " + " or ".join(f"{op} {code}" for op, code in limits)
        test = t.any_of(*(_http(limit) for limit in limits))
        return Predicate(test, label, event=any(op[0] != "<" for op, _ in limits), domain=HAS_HTTP_STATUS)
    if (several := re.fullmatch(r"(.*\b[1-5](?:\d\d|xx)s?)(?: or |/)((?:an? )?[1-5](?:\d\d|xx).*)", bare)) and (
        (first := thing(several[1])) and (second := thing(several[2]))
    ):
        return replace(first, test=t.any_of(first.test, second.test), label=f"{first.label} or {second.label}")
    if code := re.fullmatch(CODE, bare):
        low = int(code[1].replace("xx", "00"))
        test = _http((">=", low), ("<", low + 100)) if "x" in code[1] else _http(("=", low))
        return Predicate(test, f"with HTTP status {code[1]}", event=low >= 300, domain=HAS_HTTP_STATUS)
    if said := re.fullmatch(r'(?:the )?(?:(?:error|message|error message|status message) )?"([^"]+)"(?: error)?', bare):
        words = said[1].replace(SPACE, " ")
        test = containing(re.escape(words).replace("\\ ", " "))
        test = t.any_of(test, _http(("=", _NAMED_CODES[words]))) if words in _NAMED_CODES else test
        if grpc := _GRPC_CODES.get(words.replace("_", " ")):
            test = t.any_of(test, t.Compare("span.rpc.grpc.status_code", "=", grpc))
        return Predicate(test, f"with the message “{words}”", anywhere=True, text=words)
    return None


def _status_limits(text: str) -> list[tuple[str, int]]:
    """Alternatives: "non-2xx responses" are those below 200 or from 300."""
    noun = rf"(?: (?:{_STATUS}|responses?))"
    if re.fullmatch(r"http errors?(?: (?:responses?|status(?: codes?)?|codes?))?", text):
        return [(">=", 400)]
    other = re.fullmatch(
        rf"non-? ?(2xx|[1-5]\d\d){noun}?|(?:anything|{_STATUS}) (?:other than|but) (2xx|[1-5]\d\d)", text
    )
    if other:
        code = other[1] or other[2]
        return [("<", 200), (">=", 300)] if code == "2xx" else [("!=", int(code))]
    match = re.fullmatch(rf"{_STATUS} (?:of )?(.+)", text)
    limit = match and amount(re.sub(r"or (?:above|higher|greater)$", "or more", match[1]))
    if limit and len(limit.limits) == 1 and limit.limits[0][0] != "=" and limit.limits[0][1] in range(100, 600):
        return [(op, code) for op, code in limit.limits if isinstance(code, int)]
    return []


def timed(text: str) -> Predicate | None:
    text = re.sub(r"^(?:exceed(?:s|ed|ing)?|(?:go(?:es)?|went) (?:over|above))\b", "over", text)
    text = re.sub(r" (?:long|to (?:complete|finish|run|respond))$", "", text)
    at_most = re.search(r"\bin [0-9]", text)  # "finishes in 200 ms" may be a ceiling
    text = re.sub(rf"^{_TOOK} ", "", text)
    limits, loose = time_limits(text), time_limits(text, loosely=True)
    loose = loose[-1:] if loose and at_most else loose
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
    if re.fullmatch(r"healthy|fine|(?:error|failure)[- ]free|free (?:of|from) (?:errors|failures)", text):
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
    if re.fullmatch(
        r"(?:an? )?(?:http )?[1-5](?:\d\d|xx)s?(?: ok)?(?: or (?:an? )?[1-5](?:\d\d|xx)s?)*", text
    ):  # "every response was 200"
        return thing(text)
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
