"""The numbers, letters and bullets that open a clause."""

import re
from dataclasses import dataclass

CHINESE_NUMBER = "[零〇一二两三四五六七八九十百]{1,6}"
ATTACHMENT_KINDS = "Schedule|Exhibit|Annexure|Annex|Appendix|Attachment"
ATTACHMENT_ID = r"(?:\d{1,3}(?:\.\d{1,3})*[A-Z]?|[IVX]{1,5}|[A-Z])(?:-\d{1,2})?(?![A-Za-z0-9])"

# Styles that do not nest as list items do.
ARTICLE, CHAPTER, NUMBER, DECIMAL, BULLET = "article", "chapter", "1.", "1.1", "•"
EMPTY_BOX, TICKED_BOX = "☐", "☒"

_ITEM = r"[a-z]{1,2}|[A-Z]{1,2}|[ivx]{3,6}|[IVX]{3,6}|\d{1,2}"
_MARKER = re.compile(
    rf"""(?P<word>ARTICLE|Article|SECTION|Section|CLAUSE|Clause|§)\ ?
            (?P<named>\d{{1,3}}(?:\.\d{{1,3}}){{0,4}}|[IVXL]{{1,7}})
            (?:[.:](?!\d)|\ ?[-–—](?!\d)|(?=\ [A-Z“"\[]|$))(?!\ ?[a-z])
      | 第\ ?(?P<chinese>{CHINESE_NUMBER}|\d{{1,3}})\ ?(?P<unit>[条條章])(?![第的之所规約约中至、，。])[:：]?
      | (?P<decimal>[1-9]\d?(?:\.\d{{1,3}}){{1,5}})(?:\.(?!\d)|(?=\s|$|[A-Z][a-z]|[“"(]|(?![万亿元倍米个])[一-鿿]))
      | (?P<number>[1-9]\d{{0,2}})(?:\ ?[.．](?!\d)|、|(?=\ [A-Z][A-Za-z]))
      | [(（]\ ?(?P<bracketed>{_ITEM}|{CHINESE_NUMBER})\ ?[)）](?![,.;)])
      | (?P<half>{_ITEM})[)）](?=\s|$|[一-鿿])
      | (?P<dotted>[a-zA-Z]|[ivx]{{2,6}}|[IVX]{{2,6}})\.(?=\s|$)
      | (?P<listed>{CHINESE_NUMBER})、
      | [•●▪■◦○·‣➢☐☒☑□❑] | [-–*](?=\ )""",
    re.X,
)
_ATTACHMENT = re.compile(
    rf"(?P<kind>(?i:{ATTACHMENT_KINDS})) (?:No\. ?)?[\"“]?(?P<id>{ATTACHMENT_ID})[\"”]?"
    rf"|(?P<chinese>附[件录表錄]) ?(?P<number>{CHINESE_NUMBER}|\d{{1,2}})"
)
_CITING = re.compile(
    r"(?i)(?:\b(?:sub-?)?(?:section|clause|paragraph|article|schedule|exhibit|annex|appendix|item|rule|part)s?"
    r"|§|\bnos?\.|\bversion)$"
)
_NUMBER_WORD = re.compile(
    r"(?i)(?:\b(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)|teen"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty)$"
)
_ROMAN = re.compile("(?=.)(xl|l?x{0,3})(ix|iv|v?i{0,3})")
_ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_ROMAN_DIGITS = {"i": 1, "v": 5, "x": 10, "l": 50}
_CHINESE_DIGITS = {digit: value for value, digit in enumerate("零一二三四五六七八九")} | {"〇": 0, "两": 2}


@dataclass(frozen=True, slots=True)
class Marker:
    style: str  # the first of its series, such as "(a)" or "I.", or one of the styles above
    value: tuple[int, ...]
    name: str  # as it appears in a label
    end: int


def roman_value(text: str) -> int:
    """The value of a Roman numeral, or 0."""
    if not _ROMAN.fullmatch(text.lower()):
        return 0
    digits = [_ROMAN_DIGITS[letter] for letter in text.lower()]
    return sum(-digit if digit < after else digit for digit, after in zip(digits, [*digits[1:], 0], strict=True))


def numeral_value(text: str) -> int:
    """The value of an Arabic, Chinese or Roman numeral, or 0."""
    if text.isdecimal():
        return int(text[:9])
    if not re.fullmatch(CHINESE_NUMBER, text):
        return roman_value(text)
    total = digit = 0
    for character in text:
        if character in _CHINESE_DIGITS:
            digit = _CHINESE_DIGITS[character]
        else:
            total, digit = total + (digit or 1) * (10 if character == "十" else 100), 0
    return total + digit


def spell_number(number: int, series: str) -> str:
    """A number in the series that starts with "1", "01", "a", "A", "i", "I" or "一"."""
    if series in ("a", "A") and 0 < number < 200:
        return chr(ord(series) + (number - 1) % 26) * ((number + 25) // 26)
    tens, units = divmod(number, 10)
    if series in ("i", "I") and 0 < number < 90:
        roman = _ROMAN_UNITS[tens].translate(str.maketrans("iv", "xl")) + _ROMAN_UNITS[units]
        return roman if series == "i" else roman.upper()
    if series == "一" and 0 < number < 100:
        digits = ["", *"一二三四五六七八九"]
        return digits[tens] * (tens > 1) + "十" * (tens > 0) + digits[units]
    return str(number).zfill(2 if series == "01" else 1)


def bullet(glyph: str) -> str:
    """A list's bullet, which may be a tick box."""
    return glyph if glyph in (EMPTY_BOX, TICKED_BOX, "☑") else "•"


def read_marker(text: str, start: int = 0) -> list[Marker]:
    """Each way to read the marker at `start`: "(i)" is both a letter and a Roman one."""
    match = _MARKER.match(text, start)
    if not match:
        return []
    end = match.end()
    if number := match["named"] or match["decimal"] or match["number"]:
        value = tuple(numeral_value(part) for part in number.split("."))
        if len(value) == 2 and value[1] == 0:  # "3.0" is clause 3
            value = value[:1]
        is_article = (match["word"] or "").lower() == "article"
        return [Marker(DECIMAL if len(value) > 1 else ARTICLE if is_article else NUMBER, value, number, end)]
    if number := match["chinese"]:
        style = CHAPTER if match["unit"] == "章" else ARTICLE
        return [Marker(style, (numeral_value(number),), f"第{number}{match['unit']}", end)]
    for group, shape in (("bracketed", "({})"), ("half", "{})"), ("dotted", "{}."), ("listed", "{}、")):
        if name := match[group]:
            return [Marker(shape.format(first), (value,), name, end) for first, value in _series(name)]
    return [Marker(BULLET, (1,), "", end)]


def _series(name: str) -> list[tuple[str, int]]:
    if not (name.isascii() and name.isalpha()):
        return [("1" if name.isdecimal() else "一", numeral_value(name))]
    letter, roman = "ai" if name.islower() else "AI"
    found = [(roman, value)] if (value := roman_value(name)) else []
    if len(set(name)) == 1 and len(name) < 3:  # after (z) comes (aa)
        found.append((letter, ord(name[0]) - ord(letter) + 1 + 26 * (len(name) - 1)))
    return sorted(found, key=lambda series: series[1])


def is_bare_marker(text: str) -> bool:
    markers = read_marker(text)
    return bool(markers) and markers[0].end == len(text)


def read_attachment(text: str) -> tuple[str, str] | None:
    """The name and the remaining words of a line that opens like "SCHEDULE 2 – Prices"."""
    match = _ATTACHMENT.match(text)
    if not match:
        return None
    name = f"{match['kind'].title()} {match['id']}" if match["kind"] else match["chinese"] + match["number"]
    return name, text[match.end() :].lstrip(" \t.:：、-–—")


def is_in_sentence(before: str, markers: list[Marker]) -> bool:
    """Whether the words before a marker claim it, as in "Section 4" and "thirty (30)"."""
    ending = before[-20:]
    return bool(_CITING.search(ending) or (markers and markers[0].style == "(1)" and _NUMBER_WORD.search(ending)))


def continues_inline_list(before: str, markers: list[Marker]) -> bool:
    """Whether the item before this one stands inside the sentence `before`, as (i) does in "if (i) x, or"."""
    for marker in markers:
        if marker.style.endswith(")") and marker.value > (1,):
            series = marker.style.strip("()")
            at = before.rfind(f" {marker.style.replace(series, spell_number(marker.value[0] - 1, series))} ")
            if at >= 0 and not is_in_sentence(before[:at], markers):
                return True
    return False
