"""Claims about what spans carry: a text, an event, an attribute, a count of tokens. And which of two is commoner."""

import re
from dataclasses import replace

from ..rules import tree as t
from ..translation import Reading, Translation
from ..wording import duration
from . import subjects as s
from .conditions import EVENT_FIELDS, MESSAGE_FIELDS, containing
from .manner import AUXILIARY
from .phrases import Phrases
from .quantify import translation
from .subjects import Subject
from .text import BOUND, COUNT, NUMBER, SPACE, amount, bound
from .values import key_of

_IS = r"(?:is|are|was|were)"
_NOT = rf"(?:(?:{AUXILIARY}) )*(?P<no>not |never )?"
_HAS = r"(?:ha(?:s|ve|d)|emit(?:s|ted)?|record(?:s|ed)?|log(?:s|ged)?|fire[sd]?|mentions?|says?|contains?)"
_THING = r'(?P<how>an? |any |no |the )?(?:(?:event|message) (?:called |named |saying )?(?P<a>"[^"]+"|\S+_\S+)|(?P<b>"[^"]+"|\S+) (?P<event>event)s?|(?P<c>"[^"]+")(?: message)?)'  # noqa: E501
_TEXTS = (
    rf"there (?:{_IS} )?{_THING}(?: (?:in|on|from) (?P<who>.+))?",
    rf"{_THING} {_NOT}(?:appears?|appeared|shows? up|showed up|present|seen|recorded|emitted|fire[sd]?|mentioned)(?: (?:in|on|by) (?P<who>.+))?",  # noqa: E501
    rf"(?P<who>.+?) {_NOT}{_HAS} {_THING}",
    rf"(?=no |any ){_THING}",
)
_TOKEN_KINDS = {"prompt": "prompt|input", "completion": "completion|output", "total": "total"}
_TOKEN_WORDS = {"input": "prompt", "output": "completion", "response": "completion", "reply": "completion"}
_TOKEN_FILLER = re.compile(
    rf"{AUXILIARY}|the|a|we|it|there|in|of|us(?:es?|ed|age)|consumed?|spent|took|generated?|came|to|count|long|tokens?"
    r"|llm|model|call|overall|went|go|stay(?:s|ed)?|ran|needed|burn(?:ed|t)|only|just|at|sent|got|back|request|for"
)


def about_details(text: str, phrases: Phrases) -> Translation | None:
    readers = (_tokens, _attribute, _text, _commoner, _share_of_time)
    return next((found for reader in readers if (found := reader(text, phrases))), None)


def _text(text: str, phrases: Phrases) -> Translation | None:
    for form in _TEXTS:
        if not (match := re.fullmatch(form, text)):
            continue
        words = match.groupdict()
        who = phrases.subject(words["who"]) if words.get("who") else s.SPANS
        said = (words["a"] or words["b"] or words["c"]).strip('"').replace(SPACE, " ")
        denials = bool(words.get("no")) + (words["how"] == "no ") + bool(who and who.quantifier == "none")
        if not who or who.quantifier not in (None, "some", "none") or denials > 1 or said in ("error", "no", "any"):
            continue
        as_event = words["event"] or re.search(r"\bevent ", text)
        fields = (*EVENT_FIELDS, *(() if as_event else ("name", *MESSAGE_FIELDS)))
        spans = t.narrow(who.whole, containing(re.escape(said).replace("\\ ", " "), fields))
        about = f"{who.label} that mention “{said}”"
        found = translation((t.Never if denials else t.Exists)(spans), who, about, who.whole)
        if not phrases.vocabulary.has(spans) and (elsewhere := phrases.vocabulary.mention_of(said)):
            return replace(found, doubts=(*found.doubts, f"The export has those words elsewhere: {elsewhere}."))
        return found
    return None


def _attribute(text: str, phrases: Phrases) -> Translation | None:
    """ "http.method is GET", "the model was gpt-4": some span has that value, under the one key that ends so."""
    match = re.fullmatch(rf"(?:the )?(\S+(?: \S+)??)(?: used)? (?:{_IS}|=|equals)(?: set to)? (not )?(\S+)", text)
    if not match or phrases.subject(match[1]):
        return None
    key = key_of(match[1], phrases.vocabulary)
    value = match[3].strip('"').replace(SPACE, " ")
    if not key:
        return None
    field, number = f"span.{key}", re.fullmatch(NUMBER, value)
    test = t.Compare(field, "=", float(value)) if number else t.Compare(field, "=~", f"(?i){re.escape(value)}")
    having = t.Selector(t.Compare(field, "!=", None))
    if not (number or re.search(r'["\d/]', match[3]) or "." in match[1] or phrases.vocabulary.has(t.Selector(test))):
        return None  # "the model is wrong" names no value
    kind = t.Never if match[2] else t.Exists
    rivals = [Reading(kind(t.Selector(containing(re.escape(value), (field,)))), "a part of the value")] * (not number)
    about, meant = f"spans whose {key} is {value}", (f"“{match[1]}” means the attribute {key}.",)
    return Translation(kind(t.Selector(test)), about, having, tuple(rivals), meant)


def _tokens(text: str, phrases: Phrases) -> Translation | None:
    """The usage of a model's call. With several calls it may be about each or their sum, and is not read."""
    match = re.fullmatch(rf"(.*?) ?(?<!\S)({COUNT})(?!\S)(.*)", text) if re.search(r"\btokens?\b", text) else None
    limits = match and amount(match[2])
    if not match or not limits or not limits.limits:
        return None
    words = [_TOKEN_WORDS.get(word, word) for word in f"{match[1]} {match[3]}".split()]
    kinds = {word for word in words if word in _TOKEN_KINDS}
    kinds = kinds - {"total"} or {"total"}
    rest = " ".join(word for word in words if word not in _TOKEN_KINDS and not _TOKEN_FILLER.fullmatch(word))
    usage = re.compile(rf"[\w.]*(?:usage\.(?:{_TOKEN_KINDS[min(kinds)]})_tokens|llm\.token_count\.{min(kinds)})")
    keys = [key for key in phrases.vocabulary.attribute_keys if usage.fullmatch(key)]
    who = phrases.plain(rest) if rest else s.SPANS
    if len(kinds) > 1 or len(keys) != 1 or not who:
        return None
    field = f"span.{keys[0]}"
    calls = t.narrow(who.whole, t.Compare(field, "!=", None))
    if len(phrases.vocabulary.index.select(calls)) != 1:
        return None
    test = t.all_of(*(t.Compare(field, op, to) for op, to in limits.limits))
    meant = (*who.assumptions, f"“tokens” means the attribute {keys[0]}.")
    return Translation(t.All(calls, t.Selector(test)), f"spans with {keys[0]}", calls, assumptions=meant)


def _commoner(text: str, phrases: Phrases) -> Translation | None:
    sides: tuple[Subject | None, Subject | None]
    if match := re.fullmatch(rf"(?:there {_IS} )?(?P<op>more|fewer) (.+) than (.+)", text):
        sides = phrases.subject(match[2]), phrases.subject(match[3])
    elif match := re.fullmatch(r"(.+) ha(?:s|d|ve) (?P<op>more|fewer) (\w+) than (.+?)(?: does| has)?", text):
        sides = phrases.subject(f"{match[1]} {match[3]}"), phrases.subject(f"{match[4]} {match[3]}")
    elif match := re.fullmatch(
        r"(.+) (?:is|was|g[eo]ts?) (?:called|hit) (?P<op>more|less)(?: often| times)? than (.+)", text
    ):
        sides = phrases.subject(match[1]), phrases.subject(match[3])
    else:
        return None
    first, second = sides
    if (
        not first
        or not second
        or any(side.quantifier or side.kind in ("traces", "services") for side in (first, second))
    ):
        return None
    rule = t.Bound(t.Count(first.units), ((">" if match["op"] == "more" else "<", t.Count(second.units)),))
    return translation(rule, first.noting(second), f"{first.label} and {second.label}", t.EVERY_SPAN)


def _share_of_time(text: str, phrases: Phrases) -> Translation | None:
    """Of one trace: "mysql accounts for over half of the time". Runs that overlap make the sum a doubtful measure."""
    share = (
        rf"(?:(?P<most>most|the (?:bulk|majority))|(?P<op>{BOUND}) (?:(?P<percent>{NUMBER})%|half))(?: of)? (?:the )?"
        r"(?:(?:total|overall|whole|request|trace)(?: 's)? )*(?:time|latency|duration|request|trace)"
    )
    match = re.fullmatch(
        rf"(?P<who>.+?) (?:account(?:s|ed)? for|(?:t(?:akes?|ook)|eats|ate|ma[kd]es?)(?: up)?|{_IS}) {share}", text
    ) or re.fullmatch(rf"{share} (?:{_IS} )?(?:spent |goes |went )?(?:in|on|to) (?P<who>.+)", text)
    who, spans = match and phrases.plain(match["who"]), phrases.vocabulary.index.spans
    op = match and (">" if match["most"] else bound(match["op"]))
    if not match or not who or not op or op in "=~" or phrases.vocabulary.many_traces or not spans:
        return None
    whole = max(span.end_ns for span in spans) - min(span.start_ns for span in spans)
    limits = ((op, t.Duration(round(whole * float(match["percent"] or 50) / 100))),)
    overlap = phrases.vocabulary.has(t.Join(who.units, "overlaps", who.units))
    rivals = [Reading(t.Bound(t.Timing("max", who.units), limits), "the longest of them alone")] * overlap
    who = replace(who, assumptions=(*who.assumptions, f"The whole is the trace, which took {duration(whole)}."))
    return translation(t.Bound(t.Timing("sum", who.units), limits), who, who.label, who.units, *rivals)
