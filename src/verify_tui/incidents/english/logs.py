"""Claims about log records: "payment logged no errors", "no log line mentions a timeout"."""

import re
from dataclasses import replace

from ..rules import tree as t
from ..translation import Reading, Translation
from .conditions import EVENT_FIELDS
from .manner import AUXILIARY
from .phrases import Phrases
from .text import COUNT, SPACE, Amount, amount

_LEVELS = {
    "error|failure": ("error", "fatal"),
    "warning|warn": ("warn",),
    "fatal|critical|fatal error": ("fatal",),
    "debug": ("debug",),
    "info": ("info",),
}
_TOPICS = {"exception": "exception|traceback", "timeout": "time[d _]*out|deadline.?exceeded"}
_LOGS = r"(?:logs?(?: (?:lines?|messages?|records?|entr(?:y|ies)))?|lines?|messages?)"
_SAYS = r"(?:contain|mention|includ|say|show|report|match|record)(?:e?s|e?d|e|ing)?|said|ha(?:s|ve|d)|with|about"
_WRITES = r"log(?:s|ged|ging)?|wr(?:ites?|ote|itten)|emit(?:s|ted)?|print(?:s|ed)?|produce[sd]?|ha(?:s|ve|d)"
_NOT = rf"(?:(?:{AUXILIARY}) )*(?:(?P<no>not|never) )?(?:ever )?(?:(?:be|been) )?"
_PLACE = r"(?:the )?(?:(?P<who>.+?)(?: 's)? )??logs?(?: (?:of|from|for) (?P<whose>.+?))?"
_BY = r"(?: (?:in|by|from|for) (?P<who>.+))?"
_FORMS = (
    rf"{_PLACE} {_NOT}(?:{_SAYS}) (?P<what>.+)",
    rf"(?P<what>.+?) {_NOT}(?:(?:appear(?:s|ed)?|found|seen|present|shows? up|mentioned) )?in {_PLACE}",
    rf"(?P<what>.+?) {_NOT}(?:logged|written|emitted|found|present|exists?){_BY}",
    rf"(?P<who>.+?) {_NOT}(?:{_WRITES}) (?P<what>.+)",
    rf"(?P<what>.+?){_BY}",
)
_QUANTITY = re.compile(rf"(?:(?P<none>no|0|not a single)|(?P<some>an?|any|some|at least 1)|(?P<count>{COUNT})) (.+)")


def about_logs(text: str, phrases: Phrases) -> Translation | None:
    if not re.search(r"\b(?:logs?|logged|logging|warnings?)\b", re.sub(r'"[^"]*"', "", text)):
        return None
    text = re.sub(rf"^there (?:(?:{AUXILIARY}) )*| (?:is|are|was|were) there\b", "", text)
    text = re.sub(rf"^how many (.+?) (?:did|does|do) (.+) ({_WRITES})$", r"\2 \3 how many \1", text)
    for form in _FORMS:
        if (match := re.fullmatch(form, text)) and (found := _read(match.groupdict(), phrases)):
            return found
    return None


def _read(words: dict[str, str | None], phrases: Phrases) -> Translation | None:
    what, who = words["what"] or "", words.get("who") or words.get("whose")
    quantity = _QUANTITY.fullmatch(what)
    tests = _records(quantity[4] if quantity else what)
    writer = phrases.subject(who) if who else None
    if writer and writer.kind == "operation":  # logs belong to services, and one may go by the same word
        writer = phrases.subject(f"{who} service")
    if tests is None or (words.get("who") and words.get("whose")):
        return None
    if who and not (writer and not writer.filtered and writer.quantifier in (None, "some", "none")):
        return None
    if writer and not (writer.kind in ("service", "unknown") or writer.whole == t.EVERY_SPAN):
        return None
    own = writer.name.condition if writer and writer.name else t.TRUE
    # A name that is in no span may be an operation's, but a record has no such field.
    if writer and writer.name and writer.kind == "unknown":
        own = t.Compare(t.SERVICE, "=", writer.name.label)
    scope = t.Selector(own, logs=True)
    denials = bool(words.get("no")) + bool(quantity and quantity["none"]) + bool(writer and writer.quantifier == "none")
    how_many = amount(quantity["count"]) if quantity and quantity["count"] else None
    if denials + bool(quantity and quantity["count"]) > 1 or (quantity and quantity["count"] and not how_many):
        return None
    if how_many and writer and not writer.name:
        return None  # "a service logged 3 errors" is not about their total

    def rule(test: t.Condition) -> t.Rule:
        records = t.narrow(scope, test)
        if isinstance(how_many, Amount):
            return how_many.rule(t.Count(records))
        return t.Never(records) if denials else t.Exists(records)

    rivals = tuple(Reading(rule(test), "records of a higher level too", ()) for test in tests[1:])
    about = f"such log records{f' of {writer.name.label}' if writer and writer.name else ''}"
    found = Translation(rule(tests[0]), about, scope, rivals, writer.assumptions if writer else ())
    return found if phrases.vocabulary.logs else _in_events(found, tests[0], phrases)


def _in_events(found: Translation, test: t.Condition, phrases: Phrases) -> Translation:
    """Jaeger and OpenTracing call a span's events its logs."""
    events = t.Selector(t.Compare("event:name", "!=", None))
    if not isinstance(test, t.Compare) or test.field != "body" or not phrases.vocabulary.has(events):
        return found
    fields = (*EVENT_FIELDS, "event.error", "event.exception.message")
    found = t.substitute(found, {test: t.any_of(*(replace(test, field=field) for field in fields))})
    spans = {part: replace(part, logs=False) for part in t.nodes(found) if isinstance(part, t.Selector)}
    meant = "The export has no log records, so “logs” means the events of its spans."
    return replace(
        t.substitute(found, spans), about="spans with such an event", assumptions=(*found.assumptions, meant)
    )


def _records(text: str) -> list[t.Condition] | None:
    """The test for "error logs", "warnings or errors" or "lines that mention "x"", and then any wider one."""
    if match := re.fullmatch(rf"(.+?) (?:that |which )?(?:{_SAYS}) (?:an? |any |the (?:word|text) )?(.+)", text):
        kinds, topic = _records(match[1]), _topic(match[2], bare=True)
        return [t.all_of(kind, topic) for kind in kinds] if kinds and topic else None
    if re.fullmatch(rf"{_LOGS}|anything", text):
        return [t.TRUE]
    text = re.sub(rf"^{_LOGS} (?:at|of) (?:the )?(?:level )?|(?:[- ]level)?(?: {_LOGS})?$", "", text)
    if topic := _topic(text, bare=False):
        return [topic]
    levels: list[str] = []
    for word in text.split(" or "):
        if not (found := [named for pattern, named in _LEVELS.items() if re.fullmatch(rf"(?:{pattern})s?", word)]):
            return None
        levels += found[0]
    readings = [levels, *([["warn", "error", "fatal"]] if levels == ["warn"] else [])]
    return [t.any_of(*(t.Compare("level", "=", level) for level in each)) for each in readings]


def _topic(text: str, bare: bool) -> t.Condition | None:
    """With `bare`, one word needs no quotes."""
    if pattern := _TOPICS.get(text.removesuffix("s")):
        return t.Compare("body", "=~", f"(?i).*({pattern}).*")
    if bare and (levels := re.fullmatch("(error|warning)s?", text) and _records(text)):
        return levels[0]
    said = re.fullmatch(r'(?:the (?:message|text|word|phrase) )?"([^"]+)"|(\w+(?:exception|error))', text)
    words = (said[1] or said[2]) if said else text if bare and re.fullmatch(r"\w+", text) else None
    return t.Compare("body", "=~", f"(?i).*{re.escape(words).replace(SPACE, ' ')}.*") if words else None
