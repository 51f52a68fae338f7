"""Numbers as people write them: 1,250.50, "one hundred and twenty", "one and one-half", 肆拾捌万."""

import math
import re
import unicodedata
from decimal import Decimal

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_UNITS = {word: value for value, word in enumerate(_SMALL.split())}
_UNITS |= {word: value for value, word in zip(range(20, 100, 10), _TENS.split(), strict=True)}
_SCALES = {"thousand": 10**3, "lakh": 10**5, "million": 10**6, "crore": 10**7, "billion": 10**9, "trillion": 10**12}
_SUFFIXES = _SCALES | {"hundred": 100, "k": 10**3, "lac": 10**5, "cr": 10**7, "tn": 10**12}
_SUFFIXES |= dict.fromkeys(["m", "mm", "mn", "mln", "mil", "mio"], 10**6) | dict.fromkeys(["b", "bn", "bln"], 10**9)
_SUFFIXES |= {"万": 10**4, "萬": 10**4, "亿": 10**8, "億": 10**8}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "tenth": 10}

_CHINESE_DIGITS = {
    character: value
    for value, characters in enumerate(
        ["零〇", "一壹", "二贰貳两兩", "三叁參", "四肆", "五伍", "六陆陸", "七柒", "八捌", "九玖"]
    )
    for character in characters
}
_CHINESE_TENS = {"十": 10, "拾": 10, "百": 100, "佰": 100, "千": 1000, "仟": 1000}

_ONE = "(?:" + "|".join(_SMALL.split()[1:10]) + ")"
_UNDER_100 = rf"(?:(?:{_TENS.replace(' ', '|')})(?:[- ]{{1,2}}{_ONE})?|{'|'.join(reversed(_SMALL.split()))})\b"
_UNDER_1000 = rf"(?:(?:{_UNDER_100}|a)[- ]hundred(?:[- ](?:and )?{_UNDER_100})?|{_UNDER_100})"
_LARGE = f"(?:{'|'.join(_SCALES)})s?"
_SCALED = rf"(?:{_UNDER_1000}|a)[- ]{_LARGE}"
_WHOLE = rf"(?:{_SCALED}(?:,? {_SCALED}){{0,2}}(?:,? (?:and )?{_UNDER_1000})?|{_UNDER_1000})"
_FRACTION = rf"(?:(?:a|{_ONE})[- ](?:half|thirds?|quarters?|fourths?|tenths?)|half)"

IN_WORDS = (
    rf"\b(?:{_WHOLE} and {_FRACTION}(?:[- ]{_LARGE})?|(?:{_FRACTION}|quarter)(?: of)?(?:[- ](?:a|one))?[- ]{_LARGE}"
    rf"|(?:{_ONE}-(?:thirds?|quarters?|tenths?)|(?:one[- ])?half)(?: of one| an?| of an?)?"
    rf"|{_WHOLE}(?: point(?: {_ONE}| zero){{1,3}}(?: {_LARGE})?)?)\b"
)
IN_FIGURES = (
    r"(?:\d{1,3}(?:, ?\d{3}){1,5}(?!\d)(?:\.\d{1,6})?|\d{1,3}(?: \d{3}){0,3} 000(?!\d)|"
    r"(?:\d\d?(?:,\d\d){1,5},\d{3}|\d{1,3}(?:['’]\d{3}){1,5})(?!\d)(?:\.\d{1,6})?|"  # Indian and Swiss groups
    r"\d{1,3}(?:\.\d{3}){2,5}(?:,\d\d)?|\d{1,3}\.\d{3},\d\d"
    r"|(?:\d{1,3}[ -])?(?:[1-9][/⁄][2-9](?![\d/])|[1-9]\d?[/⁄](?:1[026]|32|64|100)(?= ?%| per ?cent| of (?:1|one)|$))"
    r"|(?:\d{1,3} ?)?[¼-¾⅐-⅞]|\d{1,15}(?:\.\d{1,6}|,\d{1,2}(?![\d,]))?|\.\d{1,6})"
)
SCALE_WORD = rf"(?:hundred|lacs?|{_LARGE})(?![a-z])"
_CHINESE_SCALE = r"(?:[十百千佰仟]?[万萬亿億]{1,2}|[百千佰仟](?![分克米瓦]))"
SCALE = (
    rf"(?:(?:[ -]?{SCALE_WORD}){{1,2}}|(?: ?(?:[bm]l?n|tn|mm|mi[lo]|cr|[km]|(?-i:B))|b)(?![a-z])| ?{_CHINESE_SCALE})"
)
_DIGITS = "".join(_CHINESE_DIGITS)
IN_CHINESE = (
    rf"[{_DIGITS}十拾][{_DIGITS}{''.join(_CHINESE_TENS)}万萬亿億]{{0,20}}"
    rf"(?:[点點][{_DIGITS}]{{1,4}}{_CHINESE_SCALE}?)?|半"
)


def value_of(text: str) -> Decimal:
    """The value of what one of the patterns above matched, with or without a scale after it."""
    text = text.strip().lower()
    if re.match(IN_CHINESE, text):
        scaled = re.fullmatch(rf"(.+[点點][{_DIGITS}]+)(.*)", text)
        return _from_chinese(scaled[1]) * _scale(scaled[2]) if scaled else _from_chinese(text)
    if figures := re.match(IN_FIGURES, text):
        return _from_figures(figures[0]) * _scale(text[figures.end() :])
    # A scale after a fraction multiplies all of it: one and a half million.
    if scaled := re.fullmatch(rf"(.*(?:{'|'.join(_PARTS)}| point ).*?)(?: of)?(?:[- ]a)?[- ]({_LARGE})", text):
        return _from_words(re.sub(r"(half|quarters?) one$", r"\1", scaled[1])) * _scale(scaled[2])
    if half := re.fullmatch(rf"(.*?({_LARGE})) and ({_FRACTION})", text):  # a million and a half
        return _from_words(half[1]) + _from_words(half[3]) * _scale(half[2])
    return _from_words(text)


def plain(value: Decimal) -> str:
    """With thousands separators, and without an exponent or trailing zeros."""
    return f"{round(value, 6).normalize():,f}"


def _scale(text: str) -> int:
    sizes = _SUFFIXES | _CHINESE_TENS
    return math.prod(sizes.get(word.removesuffix("s"), 1) for word in re.findall("[a-z]+|.", text))


def _from_figures(text: str) -> Decimal:
    text = re.sub("[¼-¾⅐-⅞]", lambda sign: " " + unicodedata.normalize("NFKC", sign[0]), text).replace("⁄", "/").strip()
    if fraction := re.fullmatch(r"(\d+[ -]+)?(\d+)/(\d+)", text):
        return int((fraction[1] or "0").strip(" -")) + Decimal(fraction[2]) / int(fraction[3])
    if text.count(".") > 1 or re.search(r",\d{1,2}$", text):  # the continental way: 1.250.000,50
        return Decimal(text.replace(".", "").replace(",", "."))
    return Decimal(re.sub("[, '’]", "", text))


def _from_words(text: str) -> Decimal:
    whole, _, decimals = re.sub(r" (?:of one|of an?|an?)$", "", text).partition(" point ")
    total = Decimal("0." + "".join(str(_UNITS[word]) for word in decimals.split()) + "0")
    if fraction := re.search(rf"(?:^| and )(?:(a|{_ONE})[- ])?({'|'.join(_PARTS)})s?$", whole):
        total += Decimal(_UNITS.get(fraction[1], 1)) / _PARTS[fraction[2]]
        whole = whole[: fraction.start()]
    group = 0
    for word in re.findall("[a-z]+", whole):
        if word == "hundred":
            group = (group or 1) * 100
        elif word.removesuffix("s") in _SCALES:
            total, group = total + (group or 1) * _scale(word), 0
        else:
            group += _UNITS.get(word, 0)
    return total + group


def _from_chinese(text: str) -> Decimal:
    if text == "半":
        return Decimal("0.5")
    whole, *decimals = re.split("[点點]", text)
    fraction = Decimal("0." + "".join(str(_CHINESE_DIGITS[digit]) for digit in "".join(decimals)) + "0")
    if all(character in _CHINESE_DIGITS for character in whole):  # digit by digit, as years are
        return int("".join(str(_CHINESE_DIGITS[digit]) for digit in whole)) + fraction
    total = group = digit = 0
    last_unit = 1
    for character in whole:
        if character in _CHINESE_DIGITS:
            digit = _CHINESE_DIGITS[character]
            last_unit = last_unit if digit else 1
        elif character in _CHINESE_TENS:
            last_unit = _CHINESE_TENS[character]
            group, digit = group + (digit or 1) * last_unit, 0
        else:
            last_unit = _SUFFIXES[character]
            total = (total + group + digit) * last_unit if total < last_unit else total + (group + digit) * last_unit
            group = digit = 0
    # A last digit with no 零 before it takes the next unit down: 三万五 is 35,000.
    return total + group + digit * max(last_unit // 10, 1) + fraction
