"""The names, numbers and times in a sentence, linked to the export and replaced by placeholders."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from itertools import product
from typing import NamedTuple

from verify_tui.chain import CannotDraft

from ..data.export import find_trace
from ..data.times import CLOCK, read_clock
from ..rules import tree as t
from ..wording import printable
from .attributes import Attributes
from .chinese import HAN, glossed, with_figures
from .lexicon import COMMON, count_of
from .names import Vocabulary, stem, words_of
from .query import PLACEHOLDER
from .sentence import spelt
from .technologies import SYSTEMS

_UNITS = {
    "ns": "ns|nanos?|nanoseconds?",
    "us": "[uµμ]s|micros?|microseconds?",
    "ms": "ms|msecs?|millis?|milliseconds?",
    "s": "s|secs?|seconds?",
    "m": "m|mins?|minutes?",
    "h": "h|hrs?|hours?",
}
_UNIT = "|".join(_UNITS.values())
_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_WORDS = {word: value for value, word in enumerate(f"{_SMALL} seventeen eighteen nineteen".split())}
_WORDS |= {
    word: 10 * at
    for at, word in enumerate(["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"], 2)
}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1000, "k": 1000, "million": 10**6}
_PARTS = {"half a dozen": "6", "half a": "0.5", "half an": "0.5", "a quarter of a": "0.25", "a": "1", "an": "1"}
_SCALE, _ONE = "|".join(_SCALES), "|".join(_WORDS)
_NUMBER = (
    rf"(?:\d{{1,3}}(?:,\d{{3}}){{1,4}}|\d{{1,15}})(?:\.\d{{1,9}})?(?: ?(?:{_SCALE}|(?-i:M))\b)?|\.\d{{1,9}}"
    rf"|half a dozen|(?:{_ONE}|a(?= (?:{_SCALE})))(?:(?:[ -]|(?<=hundred) and )(?:{_ONE}|{_SCALE}))*\b"
)
_COMPARING = "under over than within about took takes most least below above for in"  # "a second" is a time after these
_COMPARED = f"(?:{'|'.join(f'(?<={word} )' for word in _COMPARING.split())})"
_FIGURES = {
    "tail": r"p ?(?P<rank>\d{2,3}(?:\.\d{1,3})?)|(?P<place>\d\d(?:\.\d{1,3})?)(?:th|st|nd|rd)?[ -](?:percentile|pctl?)",
    "percent": rf"(?P<number>{_NUMBER})(?: ?%| ?per ?cent| pct|(?=(?: and | to |-)(?:{_NUMBER}) ?%))",
    "dur": rf"(?:{_COMPARED}(?<!for )(?<!in )(?<!most )|(?![2-5]\d\ds\b))(?!\d[\d.]*(?-i:M)\b)"
    rf"(?P<number>{_NUMBER}|half an?|a quarter of a|{_COMPARED}an?)(?: full| whole)?"
    rf"(?:[ -]?(?P<unit>{_UNIT})|(?=(?: and | to |-)(?:{_NUMBER}) ?(?P<shared>{_UNIT})\b))",
    "num": rf"(?<!n\+)(?<!n \+ )(?!(?:one|zero)\b(?! (?:{_SCALE})))(?P<number>{_NUMBER})"
    r"(?:(?=(?:s|x|'s|[kmg]i?b)\b)|(?!\w))",
}
_FRACTIONS = {"third": 3, "quarter": 4, "fifth": 5, "sixth": 6, "tenth": 10}
_SHARE = re.compile(
    rf"(?i)\b(?P<count>a|{_ONE})(?:[ -](?P<part>{'|'.join(_FRACTIONS)})s?(?= of (?!an? )|\W*$)| in (?P<of>{_ONE}"
    rf"|[1-9]\d?)\b(?! ?(?:{_UNIT})\b)(?<!zero))"
)
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_ON_A_DAY = re.compile(
    rf"(?i)\bon (?:the (?:morning|afternoon|evening|night) of )?(?:\w+day,? )?(?P<day>\d{{4}}-\d\d-\d\d(?![ T]\d)"
    rf"|(?:\d\d?(?:st|nd|rd|th)? {_MONTH}|{_MONTH} \d\d?(?:st|nd|rd|th)?)(?:,? \d{{4}})?)\b,?"
)
_QUOTED = re.compile(r'"([^"]+)"|`([^`]+)`|(?<!\w)\'([^\']+)\'(?!\w)')
_TRACE = re.compile(r"(?i)(?<![\w./-])(?:0x)?[0-9a-f]{4,32}(?![\w/-])")
_TOKEN = re.compile(r"[/{\w](?:[\w./:{}<>*#@+-]|(?<=[\w}])\?(?=\w))*(?<![.:+-])")
_IDENTIFIER = re.compile(r"[_/.:#@]|[a-z][A-Z]|[A-Za-z]-?\d|\d[A-Za-z]")
_NO_NAME = re.compile(
    rf"(?i)(?!\d+\.\d+\.\d)[\d.,:-]+(?:{_UNIT}|x|k|[kmg]i?b|th|st|nd|rd|[ap]m|z)?|(?:non-?)?[1-5](?:xx|\d\d)s?|p\d+(?:\.\d+)?|n\+1s?"
    r"|e\.g|i\.e|e2e"
    r"|w/o?|and/or|\w+/(?:s|sec|min|[1-5]\w\w)|top-?\d+|utc|gmt|\d[\d-]+T[\d:.+z-]+|\d\w*-\w+"
)
_DETERMINER = re.compile(r"(?i)\b(?:the|an?|all|any|each|every|no|many|\w+est) $")
_COUNTED = ("requests", "spans", "traces", "calls", "rows", "bytes", "tokens", "messages", "records", "events")
_TIMES = re.compile("timeout|delay|duration|second|minute")
_LONGEST_NAME = 5  # words
_UNMASKED = 0.2  # the odds that a common word is just that word, when a service has it for a name


@dataclass(frozen=True)
class Slot:
    kind: str
    text: str  # as typed
    number: Decimal = Decimal()  # times in nanoseconds
    step: Decimal = Decimal(1)  # what its last digit is worth
    meant: str = ""  # the text to look up, where that differs


class Linked(NamedTuple):
    sentence: str  # as the translator reads it
    slots: dict[str, Slot]
    odds: float


_Found = tuple[int, int, Slot, bool]  # where it stands, and whether it may be an ordinary word after all


def link(claim: str, vocabulary: Vocabulary, attributes: Attributes) -> list[Linked]:
    """Each way to mask the sentence, likeliest first."""
    text = unicodedata.normalize("NFKC", claim).translate(str.maketrans("“”‘’–", "\"\"''-"))
    text = re.sub(r"(?i)\bsub-(?=\d)", "under ", re.sub(r"(?i)\bsub-?(?=(?:milli)?second)", "under 1 ", text))
    text = _without_its_day(_with_shares(_with_millions(text, attributes)), vocabulary)
    text = _in_english(text, vocabulary) if HAN.search(_QUOTED.sub("", text)) else text
    found: list[_Found] = []
    for finder in (_quotations, _clocks, _trace_ids, _names, _figures):
        free = "".join("\0" if any(a <= at < b for a, b, *_ in found) else char for at, char in enumerate(text))
        for start, end, slot, is_optional in finder(free, vocabulary, attributes):
            if not any(start < b and a < end for a, b, *_ in found):
                found.append((start, end, slot, is_optional))
    found.sort(key=lambda one: one[0])
    optional = list(dict.fromkeys(slot for _, _, slot, is_optional in found if is_optional))[:2]
    choices = product((True, False), repeat=len(optional))
    left_out = ([slot for slot, kept in zip(optional, own, strict=True) if not kept] for own in choices)
    return [_masked(text, [one for one in found if one[2] not in own], _UNMASKED ** len(own)) for own in left_out]


def _with_millions(text: str, attributes: Attributes) -> str:
    """Before something that is counted, "1.2m" is no time."""

    def million(found: re.Match[str]) -> str:
        things = found["things"].lower()
        is_counted = things in _COUNTED or (attributes.named(things) and not _TIMES.search(things))
        return "M" if is_counted else "m"

    return re.sub(r"(?<=\d)m(?= (?:(?:input|output|total) )?(?P<things>[A-Za-z]{3,}s)\b)", million, text)


def _with_shares(text: str) -> str:
    """ "Two thirds of" and "one in five" as percentages, which are rough unless they are a limit."""

    def percent(found: re.Match[str]) -> str:
        whole = (
            _FRACTIONS.get((found["part"] or "").lower()) or _WORDS.get((found["of"] or "").lower()) or int(found["of"])
        )
        share = 100 * _WORDS.get(found["count"].lower(), 1) / whole
        is_qualified = re.search(
            r"(?i)\b(?:about|around|roughly|approximately|over|under|than|least|most|to) $", text[: found.start()]
        )
        return found[0] if share > 100 else f"{'' if is_qualified else 'about '}{share:.6g}%{' of' * bool(found['of'])}"

    text = re.sub(
        r"(?i)\b(?:nearly|almost|close to) (?=\d|(?:a|one|two|three) (?:quarter|third|fifth))", "about ", text
    )
    return _SHARE.sub(percent, text)


def _without_its_day(text: str, vocabulary: Vocabulary) -> str:
    """A date says nothing more where all of the export is from that day."""
    found = _ON_A_DAY.search(text)
    days = {datetime.fromtimestamp(ns // 10**9, UTC).date() for ns in vocabulary.export.period} if found else ()
    if not found or len(days) != 1:
        return text
    [day] = days
    said = {
        word.lower()[:3] if word.isalpha() else word.lstrip("0")
        for word in re.findall(r"[A-Za-z]{3,}|\d+", found["day"])
    }
    own = {f"{day:%b}".lower() if found["day"][:4] != str(day.year) else str(day.month), str(day.day)}
    return text.replace(found[0], "") if said - {str(day.year)} == own else text


def _masked(text: str, found: list[_Found], odds: float) -> Linked:
    names: dict[Slot, str] = {}
    parts, at, after_key = [], 0, False
    for start, end, slot, _ in found:
        between = text[at:start]
        is_value = (
            after_key and slot.kind == "name" and re.fullmatch(r" ?(?:!?=+|:|is|was|is not|of|equals)? ?", between)
        )
        kind = "text" if is_value else slot.kind
        names.setdefault(slot, f"{kind}{1 + sum(name[:-1] == kind for name in names.values())}")
        parts += [between, f" {names[slot]} "]
        at, after_key = end, kind == "key"
    if any(not PLACEHOLDER.fullmatch(name) for name in names.values()):
        raise CannotDraft("The claim has more than nine names or figures of one kind. Supply one part at a time.")
    return Linked(spelt("".join([*parts, text[at:]])), {name: slot for slot, name in names.items()}, odds)


def _in_english(text: str, vocabulary: Vocabulary) -> str:
    for name in sorted({*vocabulary.services, *vocabulary.operations, *vocabulary.taught}, key=len, reverse=True):
        text = text.replace(name, f'"{name}"') if HAN.search(name) and f'"{name}' not in text else text
    parts = re.split(r'("[^"]*")', text.translate(str.maketrans("「」", '""')))
    parts[::2] = [glossed(with_figures(part), vocabulary.find) for part in parts[::2]]
    if unknown := HAN.search(" ".join(parts[::2])):
        raise CannotDraft(f"“{unknown[0]}” was not understood. Supply the claim in other words, or in English.")
    return " ".join(parts)


def _quotations(text: str, vocabulary: Vocabulary, attributes: Attributes) -> Iterator[_Found]:
    for found in _QUOTED.finditer(text):
        words = found[found.lastindex or 0]
        kind = "key" if words in attributes.fields else "name" if _is_named(words.casefold(), vocabulary) else "text"
        yield *found.span(), Slot(kind, words), False
    for found in re.finditer(PLACEHOLDER.pattern, text, re.IGNORECASE):  # the user's own "key1" is no placeholder
        yield *found.span(), Slot("name", text[slice(*found.span())]), False


def _clocks(text: str, vocabulary: Vocabulary, attributes: Attributes) -> Iterator[_Found]:
    clocks = list(re.finditer(rf"(?<![\w.:])(?:{CLOCK})(?![\w:])", text, re.IGNORECASE))
    for found in clocks:
        # In "between 2:03 and 2:05 pm CET", what the last says of the time goes for both.
        day, (half, zone) = clocks[0]["day"], clocks[-1].group("half", "zone")
        whole = f"{day} " * bool(day and not found["day"]) + found[0].removesuffix(found["zone"] or "")
        is_in_turn = int(found["hour"]) % 12 <= int(clocks[-1]["hour"]) % 12  # not "from 11:58 to 12:05 pm"
        whole += f" {half}m" * bool(half and not found["half"] and int(found["hour"]) <= 12 and is_in_turn) + (
            found["zone"] or zone or ""
        )
        ns, step = read_clock(whole, vocabulary.export.period)
        yield *found.span(), Slot("clock", found[0].strip(), Decimal(ns), Decimal(step)), False


def _trace_ids(text: str, vocabulary: Vocabulary, attributes: Attributes) -> Iterator[_Found]:
    export = vocabulary.export
    for found in _TRACE.finditer(text):
        is_introduced = re.search(
            r"(?i)\b(?:traces?|request)(?: id)?:? $|\b[0-9a-f]{4,} (?:and|or) $", text[: found.start()]
        )
        looks_so = re.search(r"\d", found[0]) and (re.search("(?i)[a-f]", found[0]) or len(found[0]) > 7)
        if looks_so and (is_introduced or len(found[0]) > 5):
            known = export.traces | {log.trace_id for log in export.logs if log.trace_id}
            if is_introduced or any(trace.lstrip("0").startswith(found[0].lower().lstrip("0")) for trace in known):
                yield *found.span(), Slot("ref", found[0], meant=find_trace(found[0], known, export.label)), False


def _is_named(typed: str, vocabulary: Vocabulary) -> bool:
    """Whether it is a name and no guess at one. The translator copies the rest where they serve as names."""
    return any(name.kind != "operation" or not name.assumptions for name in vocabulary.find(typed))


def _names(text: str, vocabulary: Vocabulary, attributes: Attributes) -> Iterator[_Found]:
    tokens = list(_TOKEN.finditer(text))
    for length in range(_LONGEST_NAME, 0, -1):
        for first, last in zip(tokens, tokens[length - 1 :], strict=False):
            words = text[first.start() : last.end()]
            if len(words.split()) != length or re.search(r"[\0,;']", words) or _NO_NAME.fullmatch(words):
                continue
            if kind := _kind(words, text[: first.start()], vocabulary, attributes):
                yield first.start(), last.end(), Slot(kind.rstrip("?"), words), kind.endswith("?")


def _kind(words: str, before: str, vocabulary: Vocabulary, attributes: Attributes) -> str:
    """With a question mark if the words may be ordinary ones here."""
    typed, is_identifier = words.casefold(), " " not in words and _IDENTIFIER.search(words)
    could_be_key = is_identifier and "/" not in words
    keys = map(str.casefold, attributes.fields) if could_be_key else ()
    if any(typed in (key, key.rpartition(".")[2], f"span.{key}") for key in keys):
        return "key"
    if typed in t.KEYWORDS["level"]:
        return ""
    if re.fullmatch(r"v?\d+(?:\.\d+){2,}", typed):  # a version or an address
        return "text"
    is_common = all(count_of(word) >= COMMON for word in words_of(words)) and not is_identifier
    if is_common and typed not in vocabulary.taught:
        names = [name for name in vocabulary.find(typed) if not name.assumptions or name.kind == "service"]
        is_capitalised = words[1:] != typed[1:] or (before and words != typed)
        if any(name.kind == "service" and not name.assumptions for name in names):
            return "name" if is_capitalised or " " in words or "-" in words else "name?"
        if names and (is_capitalised or (words in vocabulary.operations and not words.isalpha())):
            return "name"
        is_a_noun = _DETERMINER.search(before) and count_of(typed) < 10 * COMMON
        is_a_kind = stem(typed) + "s" == typed and attributes.valued(typed)  # "ups" is no plural of "up"
        return "name?" if is_a_kind or (is_a_noun and typed.removesuffix("s") in vocabulary.operations) else ""
    if _is_named(typed, vocabulary) or re.fullmatch(SYSTEMS, typed):
        return "name"
    if could_be_key and attributes.named(typed) and not attributes.holding(typed):
        return "key"
    if is_identifier or (words.isupper() and " " not in words and len(words) > 2 and not count_of(typed)):
        is_value = not vocabulary.find(typed) and "/" not in words and vocabulary.mention_of(typed)
        return "text" if is_value or words.endswith(("Exception", "Error")) else "name"
    return ""


def _figures(text: str, vocabulary: Vocabulary, attributes: Attributes) -> Iterator[_Found]:
    for kind, pattern in _FIGURES.items():
        for found in re.finditer(
            rf"(?<![\w.])(?:{pattern})" + r"(?!\w)" * (kind != "num"),
            text.replace("İ", "?").replace("ı", "?"),
            re.IGNORECASE,
        ):
            if kind == "tail":
                rank = found["rank"] or found["place"]
                slot = Slot(kind, found[0], Decimal(rank) / (10 if len(rank) == 3 and rank != "100" else 1))
            else:
                slot = _number(kind, found)
            if kind == "num" and re.search(r"(?:^|[ =(])-$", text[: found.start()]):
                yield found.start() - 1, found.end(), Slot(kind, f"-{slot.text}", -slot.number, slot.step), False
            else:
                yield *found.span(), slot, False


def _number(kind: str, found: re.Match[str]) -> Slot:
    written = found["number"].lower().replace(",", "")
    thousands, number, step = Decimal(), Decimal(), Decimal(1)
    for word in re.findall(r"[\d.]+|[a-z]+", _PARTS.get(written, written)):
        if scale := _SCALES.get("million" if word == "m" else word):
            number, step = (number or Decimal(1)) * scale, step * scale
            thousands, number = (thousands + number, Decimal()) if scale >= 1000 else (thousands, number)
        elif word not in ("a", "and"):
            number += Decimal(_WORDS.get(word, word))
            step = Decimal(10) ** -len(word.partition(".")[2])
    number += thousands
    if kind != "dur":
        return Slot(kind, found[0] + "%" * (kind == "percent" and not re.search("[%a-z]$", found[0])), number, step)
    typed = found["unit"] or found["shared"]
    unit = t.NS_PER[next(name for name, spellings in _UNITS.items() if re.fullmatch(spellings, typed, re.IGNORECASE))]
    return Slot(kind, printable(found[0] + f" {typed}" * (not found["unit"])), number * unit, step * unit)
