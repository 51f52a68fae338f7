"""Chinese, word for word in English. The translator is trained on such glosses, in the Chinese order."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

HAN = re.compile(r"[\u3400-\u9fff]+")
_DIGITS = {char: value for value, char in enumerate("零一二三四五六七八九")} | {"两": 2}
_POWERS = {"十": 10, "百": 100, "千": 1000}
_NUMERAL = "[零一二两三四五六七八九十百千]+"
_UNITS = {"毫秒": "ms", "微秒": "us", "秒钟": "s", "秒": "s", "分钟": "min", "小时": "h"}
_MARKS = str.maketrans("「」、。，；？！：（）％", '"",;,;?!:()%')


@cache
def _glossary() -> tuple[dict[str, str], dict[str, str]]:
    """Ordinary words, and what services are commonly called."""
    words, names = (
        {word: english.strip() for english, _, own in entries for word in own.split()}
        for part in Path(__file__).with_name("glossary.txt").read_text(encoding="utf-8").split("# names")
        for entries in [[line.partition("=") for line in part.splitlines()]]
    )
    return words, names


def with_figures(claim: str) -> str:
    """Its numbers, units and marks as an English sentence has them."""
    text = claim.translate(_MARKS).replace("半秒", "0.5 秒")
    text = re.sub(rf"百分之({_NUMERAL}|[0-9.]+)", lambda m: f" {_number(m[1])}% ", text)
    counted = (
        rf"(?<![每任哪第后同])({_NUMERAL})(?=次(?![都也性])|毫秒|微秒|秒|分钟|小时|倍)|(?!一)({_NUMERAL})(?=[个条])"
    )
    text = re.sub(counted, lambda m: f" {_number(m[0])} ", text)
    return re.sub(rf"(?<=\d) *({'|'.join(_UNITS)})", lambda m: f"{_UNITS[m[1]]} ", text)


def glossed(text: str, is_known: Callable[[str], object] = bool) -> str:
    """Of a service's usual English names, the first that is known is taken. Unknown characters stay."""
    words, names = _glossary()

    def english(found: re.Match[str]) -> str:
        options = [one.strip() for one in names.get(found[0], "").split(",")]
        return f" {next(filter(is_known, options), options[0]) if options[0] else words[found[0]]} "

    longest_first = sorted({*words, *names}, key=len, reverse=True)
    return " ".join(re.sub("|".join(map(re.escape, longest_first)), english, text.translate(_MARKS)).split())


def _number(text: str) -> str:
    if text[0] not in _DIGITS | _POWERS:
        return text
    total = digit = 0
    for char in text:
        if char in _POWERS:
            total, digit = total + (digit or 1) * _POWERS[char], 0
        else:
            digit = _DIGITS[char]
    if len(text) > 2 and text[-2] in _POWERS and digit:  # 二百五 is 250
        digit *= _POWERS[text[-2]] // 10
    return str(total + digit)
