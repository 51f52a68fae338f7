"""A claim in one spelling, and the quantities in it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from ..rules import tree as t

SPACE = "␣"  # stands for a space inside quotes, so that a quoted name stays one word
_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_NUMBERS = {word: str(n) for n, word in enumerate([*_SMALL.split(), "seventeen", "eighteen", "nineteen"])}
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_NUMBERS |= {word: str(n * 10) for n, word in enumerate(_TENS, 2)}
_NUMBERS |= {f"{ten}-{unit}": f"{_NUMBERS[ten][0]}{_NUMBERS[unit]}" for ten in _TENS for unit in _SMALL.split()[1:10]}
_WORDS = _NUMBERS | {"once": "1 times", "twice": "2 times", "thrice": "3 times", "cannot": "can not"}
_UNITS = {
    "ns": "ns|nanos|nanoseconds?",
    "us": "us|µs|μs|micros|microseconds?",
    "ms": "ms|msecs?|millis|milliseconds?",
    "s": "s|secs?|seconds?",
    "m": "m|mins?|minutes?",
    "h": "h|hrs?|hours?",
}
NUMBER = r"[0-9]{1,15}(?:\.[0-9]{1,9})?"
TIME = rf"{NUMBER}(?:{'|'.join(_UNITS)})"
_REWRITES = (
    (r"\bwon't\b", "will not"),
    (r"n't\b", " not"),
    (r"\b(there|what|it)'s\b", r"\1 is"),
    (r"'s\b|(?<=s)'(?= )", " 's"),
    (r"(?<=[0-9]),(?=[0-9]{3}(?![0-9]))", ""),
    (r"(?<!\S)\.(?=[0-9])", "0."),
    (r"(?<!\S)([0-9.]+) ?([a-z]*)\+(?!\S)", r"at least \1\2"),
    (r"(?<!\S)~(?=[0-9])", "about "),
    (r"(?<!\S)\(([^()]*)\)(?!\S)", r"( \1 )"),
    (r"([,;]|[<>]=?|[≤≥])", r" \1 "),
    (r"\bhalf a dozen\b", "6"),
    (r"\ba dozen\b", "12"),
    (r"\b(did|does|do|is|was|were|are|has|have|should)nt\b", r"\1 not"),
    (r"\bno[ -]one\b", "nobody"),
    (r"\b(each|every) (single )?one of\b", "each of"),
)
_AFTER_NUMBERS = (
    (r"\b([2-9])0 ([1-9])\b(?![.%])", r"\1\2"),
    (r"\b(?:a|1) hundred\b", "100"),
    (r"\b([2-9]) hundred\b", r"\g<1>00"),
    (r"\bhalf an? (second|minute|millisecond)\b", r"0.5 \1"),
    (r"\b(?:a )?quarter (?:of )?a second\b", "0.25 second"),
    (r"\ban? (?:full )?(\w*second|minute|hour)\b(?= ?$| (?:and|but|or|on|in|to|end|each|total|overall|[,;)]))",
     r"1 \1"),
    *((rf"(?<!\S)({NUMBER}) ?(?:{names})(?!\S)", rf"\1{unit}") for unit, names in _UNITS.items()),
    (r" ?(%|\bpercent\b|\bper cent\b)", "%"),
    (r"\bnot (ever|even 1 times|1 times)\b", "never"),
    (r"\bhow often\b", "how many times"),
)  # fmt: skip
_BOUNDS = (
    ("<=", r"at most|up to|within|(?:no|not) (?:more|longer|slower|greater|higher) than|a max(?:imum)? of|<=|≤"),
    (">=", r"at least|(?:no|not) (?:less|fewer|shorter|faster) than|a min(?:imum)? of|>=|≥"),
    ("<", r"under|below|(?:less|fewer|shorter|faster|quicker|lower|less time) than|<"),
    (">", r"over|above|beyond|(?:more|longer|slower|greater|higher|more time) than|in excess of|>"),
    ("=", r"exactly|precisely|just|only|a total of|="),
    ("~", r"about|around|roughly|approximately|~"),
)
BOUND = "|".join(words for _, words in _BOUNDS)
_AFTERWARDS = {"or more": ">=", "or longer": ">=", "or less": "<=", "or fewer": "<=", "at most": "<=", "at least": ">="}
COUNT = (
    rf"how many|multiple|several|between [0-9]{{1,15}} and [0-9]{{1,15}}|(?:exactly |only |just )?a single"
    rf"|(?:(?:{BOUND}) )?[0-9]{{1,15}}(?: or (?:more|less|fewer))?"
)
Limits = tuple[tuple[str, int | float | t.Duration], ...]


@dataclass(frozen=True)
class Amount:
    """How many, or what percentage. No limits at all is the question "how many"."""

    limits: Limits
    percent: bool = False
    rounded: bool = False  # a percentage that was simply stated

    def rule(self, measure: t.Measure) -> t.Rule:
        return t.Bound(measure, self.limits) if self.limits else measure


def normalise(claim: str) -> str:
    text = claim.casefold().translate(str.maketrans("“”`‘’", '"""\'\'')).strip().rstrip(".?! ")
    text = re.sub(r"(?<!\S)'([^']+)'(?![\w])", r'"\1"', text)
    quotes = re.findall(r'"[^"]*"', text)
    text = re.sub(r"[.?!](?=\s)", ";", re.sub(r'"[^"]*"', '""', text))
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    text = " ".join(_WORDS.get(word, word) for word in text.split())
    for pattern, replacement in _AFTER_NUMBERS:
        text = re.sub(pattern, replacement, text)
    return re.sub('""', lambda _: re.sub(r"\s", SPACE, quotes.pop(0)) if quotes else '""', text)


def splits(text: str) -> Iterator[tuple[str, str]]:
    """Each way to cut a text in two between words, shortest first part first."""
    for space in re.finditer(" ", text):
        yield text[: space.start()], text[space.end() :]


def bound(words: str | None) -> str:
    return next(op for op, pattern in _BOUNDS if re.fullmatch(pattern, words)) if words else "="


def amount(text: str) -> Amount | None:
    if text == "how many":
        return Amount(())
    if text in ("multiple", "several"):
        return Amount(((">", 1),))
    if between := re.fullmatch(r"between ([0-9]{1,15}) and ([0-9]{1,15})", text):
        return Amount(((">=", int(between[1])), ("<=", int(between[2]))))
    match = re.fullmatch(rf"(?:({BOUND}) )?({NUMBER})(%)?(?: (or \w+))?", text.replace("a single", "1"))
    if not match or (match[4] and (match[1] or match[4] not in _AFTERWARDS)):
        return None
    op = _AFTERWARDS[match[4]] if match[4] else bound(match[1])
    number = float(match[2]) if "." in match[2] else int(match[2])
    if match[3] and op == "=":  # a percentage is always rounded
        half = 0.5 / 10 ** len(match[2].partition(".")[2]) if 0 < number < 100 else 0
        return Amount(((">=", round(number - half, 10)), ("<=", round(number + half, 10))), True, rounded=not match[1])
    return None if op == "~" else Amount(((op, number),), bool(match[3]))


def time_limits(text: str, loosely: bool = False) -> Limits | None:
    """A time that is simply stated is taken as rounded, and `loosely` allows for rougher rounding."""
    if between := re.fullmatch(rf"(?:between|from) ({NUMBER})(\w*) (?:and|to) ({TIME})", text):
        low = between[1] + (between[2] or between[3].lstrip("0123456789."))
        return ((">=", _time(low)[0]), ("<=", _time(between[3])[0])) if re.fullmatch(TIME, low) else None
    match = re.fullmatch(rf"(?:({BOUND}) )?({TIME})(?: ({'|'.join(_AFTERWARDS)}))?", text)
    if not match or (match[1] and match[3]):
        return None
    op = _AFTERWARDS[match[3]] if match[3] else bound(match[1])
    time, last_digit = _time(match[2])
    if op not in ("=", "~"):
        return ((op, time),)
    if op == "~":
        slack = time.ns // (4 if loosely else 10)
    elif loosely:
        slack = max(min(last_digit, time.ns // 2), 0 if match[1] == "exactly" else time.ns // 20)
    else:
        slack = min(last_digit // 2, time.ns // 20)
    return ((">=", t.Duration(time.ns - slack)), ("<=", t.Duration(time.ns + slack)))


def _time(text: str) -> tuple[t.Duration, int]:
    """The time, and what its last digit is worth."""
    unit = text.lstrip("0123456789.")
    number = text.removesuffix(unit)
    return t.Duration(round(Decimal(number) * t.NS_PER[unit])), t.NS_PER[unit] // 10 ** len(number.partition(".")[2])
