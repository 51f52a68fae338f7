"""Statistics and superlatives: "the p95 of payment is under 1 s", "which span was slowest?"."""

import re
from dataclasses import replace

from ..rules import tree as t
from ..translation import Reading, Translation
from . import conditions
from . import subjects as s
from .phrases import Phrases
from .quantify import timing, translation
from .subjects import Subject
from .text import amount, splits

METRIC = r"(?:latency|latencies|durations?|response times?|time)"
_FUNCTIONS = {"average": "avg", "avg": "avg", "mean": "avg", "median": "p50", "total": "sum"}
_FUNCTIONS |= {"max": "max", "maximum": "max", "longest": "max", "slowest": "max"}
_FUNCTIONS |= {"min": "min", "minimum": "min", "shortest": "min", "fastest": "min"}
_FUNCTION = rf"(?P<f>{'|'.join(_FUNCTIONS)}|p[1-9][0-9]?(?:\.[0-9])?|[1-9][0-9]?(?:\.[0-9])?th percentile)"
_STATISTICS = (
    rf"(?:the )?{_FUNCTION}(?: {METRIC})? (?:of|for|in|across|spent in) (?P<of>.+)",
    rf"(?:the )?{_FUNCTION} (?P<of>.+?)(?: {METRIC})?",
    rf"(?P<of>.+?)(?: 's| has an?| had an?)? {_FUNCTION}(?: {METRIC})?",
    rf"(?:the )?{_FUNCTION}(?: {METRIC})?(?P<of>)",
)
_IS = r"(?:is|was|are|were)"
_SLOWEST = r"(?:the )?(?:(slowest|longest(?:[- ]running)?)|fastest|quickest|shortest)"
_TOOK_LONGEST = r"(?:t(?:akes?|ook)|last(?:s|ed)?|r[ua]ns?) (?:the )?(?:longest(?: time)?|most time)"
_MOST = r"(?:ha(?:s|ve|d)|produced|reported|recorded) (?:the )?most (.+)|(?:fail(?:s|ed)?) (?:the )?most(?: often)?"
_LEAVES = t.Join(t.EVERY_SPAN, "!<", t.EVERY_SPAN)


def statistic(text: str, phrases: Phrases) -> Translation | None:
    if asked := re.fullmatch(rf"what {_IS} (?:the {METRIC} (?:of|for) (.+)|(.+?)(?: 's)? {METRIC})", text):
        text = f"how long is {asked[1] or asked[2]}"
    if asked := re.fullmatch(rf"what {_IS} (.+)", text):
        return _statistic(asked[1], None, phrases) or _rate(asked[1], "how many", phrases)
    if asked := re.fullmatch(
        rf"how long (?:did|does|do|{_IS}) (.+?)(?: take| last| run)?( on average| in total)?", text
    ):
        subject = phrases.subject(asked[1])
        if not subject or subject.quantifier or subject.kind == "services":
            return _statistic(asked[1], None, phrases) if not asked[2] else None
        if asked[2]:
            return timing("avg" if "average" in asked[2] else "sum", subject, None)
        return translation(t.Listing("durations", subject.units), subject, subject.label, subject.units)
    for left, right in splits(text):
        right = re.sub(rf"^(?:{_IS}|of|stays|stayed|should be|must be) ", "", right)
        if found := _rate(left, right, phrases):
            return found
        if (said := conditions.timed(right)) and (found := _statistic(left, said, phrases)):
            return found
    return None


def _statistic(text: str, said: conditions.Predicate | None, phrases: Phrases) -> Translation | None:
    for pattern in _STATISTICS:
        match = re.fullmatch(pattern, text)
        subject = match and (phrases.subject(match["of"]) if match["of"] else s.REQUESTS)
        if match and subject and subject.quantifier in (None, "all", "some") and subject.kind != "services":
            if said is None and match["f"] in ("slowest", "fastest", "longest", "shortest"):
                return None  # it asks for the span
            function = _FUNCTIONS.get(match["f"]) or "p" + match["f"].removeprefix("p").removesuffix("th percentile")
            return timing(function, subject, said)
    return None


def _rate(left: str, right: str, phrases: Phrases) -> Translation | None:
    rate = r"(?:error|failure) rate"
    match = re.fullmatch(
        rf"(?:the )?(?:overall )?{rate}(?: (?:of|for|in) (.+))?|(.+?)(?: 's| has an?| had an?)? {rate}", left
    )
    limits = match and amount(re.sub(r"^exceed(?:s|ed)?\b", "over", right))
    if not match or not limits or (limits.limits and not limits.percent):
        return None
    subject = phrases.subject(match[1] or match[2]) if match[1] or match[2] else s.SPANS
    if not subject or subject.quantifier or subject.kind in ("traces", "services"):
        return None

    def rule(spans: t.Spanset) -> t.Rule:
        return limits.rule(t.Share(spans, t.Selector(conditions.ERROR)))

    other = (s.REQUESTS.units, "whole requests") if subject == s.SPANS else (subject.whole, "every span of it")
    rivals = [Reading(rule(spans), meaning, (True, False) if limits.limits else ()) for spans, meaning in [other]]
    return translation(rule(subject.units), subject, f"{subject.label} with an error status", subject.units, *rivals)


def superlative(text: str, phrases: Phrases) -> Translation | None:
    text = re.sub(_TOOK_LONGEST, "is slowest", text)
    text = re.sub(
        r"(?:is|was) (?:the )?first (?:(?:span|service) )?to fail|fail(?:s|ed)? first", "is first to fail", text
    )
    if match := re.fullmatch(rf"(?:(?:which|what) (?:(.+) )?|(.+?) )(?:{_IS} first to fail|{_MOST})", text):
        among = phrases.subject(match[3]) if match[3] else s.SPANS.having(conditions.FAILED)
        asked = phrases.subject(match[1]) if match[1] else s.SPANS
        if not among or among.quantifier or among.kind != "spans" or asked not in (s.SPANS, s.SERVICES):
            return None
        return _pick("earliest" if text.endswith("first to fail") else "commonest", among, match[2], phrases)
    if match := re.fullmatch(rf"the first (?:error|failure|span to fail) (?:{_IS}|occurred|happened|came) (.+)", text):
        return _pick("earliest", s.SPANS.having(conditions.FAILED), match[1], phrases)
    forms = (
        rf"(?:which|what) (?:(?P<among>.+) )?{_IS} {_SLOWEST}(?: 1)?",
        rf"(?:which|what) {_IS} {_SLOWEST} (?P<among>.+)",
        rf"{_SLOWEST} (?P<among>.+?) (?:{_IS}(?P<no> not)?|belong(?:s|ed)? to|c[ao]mes?(?= from)) (?P<expected>.+)",
        rf"(?P<expected>.+?) (?:{_IS}|has|had)(?P<no> not)? {_SLOWEST}(?: (?P<among>.+))?",
        r"(?P<expected>.+?) the(?<= the) (?:slowest|longest|fastest|quickest|shortest)(?: (?P<among>.+))?",
    )
    for form in forms:
        if not (match := re.fullmatch(form, text)):
            continue
        words = match.groupdict()
        among = phrases.subject(words["among"]) if words["among"] else s.SPANS
        which = "slowest" if re.search(r"\b(slowest|longest)\b", text) else "fastest"
        if (
            among
            and not among.quantifier
            and (found := _pick(which, among, words.get("expected"), phrases, bool(words.get("no"))))
        ):
            return found
    return None


def _pick(which: str, among: Subject, words: str | None, phrases: Phrases, negated: bool = False) -> Translation | None:
    spans = among.whole if which in ("earliest", "commonest") else among.units
    if words is None:
        return translation(t.Pick(which, spans), among, among.label, spans)
    expected = phrases.plain(re.sub(r"^(?:in|from) ", "", words)) or phrases.subject(words)
    if not expected or expected.quantifier not in (None, "some") or not isinstance(expected.whole, t.Selector):
        return None
    if expected.kind in ("unknown", "traces", "services") or (which == "commonest" and expected.kind != "service"):
        return None
    condition = expected.whole.condition
    rule = t.Pick(which, spans, t.Selector(t.negate(condition) if negated else condition))
    rivals = [Reading(replace(rule, spans=units), meaning) for units, meaning in among.other_units]
    if which == "slowest" and spans == t.EVERY_SPAN:
        # The root holds everything else, so people often mean the slowest of the spans that do the work.
        unsettles = (not negated,) if among != s.SPANS or expected.kind == "service" else ()
        rivals.append(Reading(replace(rule, spans=_LEAVES), "spans that call nothing further", unsettles))
        rivals = [replace(reading, unsettles=unsettles) for reading in rivals]
    return translation(rule, among.noting(expected), among.label, spans, *rivals)
