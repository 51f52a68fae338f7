"""Characters that the checker has no token for. It would read past them without a sign, so "≤ 5" would be " 5"."""

import re
import unicodedata
from functools import cache

# Besides most of ASCII, these are in its vocabulary.
_KNOWN = "£«­®°»ÉÎÜßàáâäçèéêîóôöùûüăşţșțавдеиклмнорсту–—‘’“”„•′€"
_UNKNOWN = re.compile(f"<=|>=|[^\\s -;=-\\[\\]_a-z|{_KNOWN}]")
_BRACKETED = re.compile(r"<+([A-Za-z][^<>\d]{0,80}\d?)>+(?! ?\d)")  # a placeholder, and no comparison
_RANGE, _LONE_CROSS = re.compile(r"(?<=[\d%]) ?[~～] ?(?=\d)"), re.compile("(: )[×✕✖](?! ?[\\d(])")
_SIGNS = {"<": "less than", "≤": "at most", "≥": "at least", "≠": "not equal to", "±": "plus or minus", "×": "times"}
_SIGNS |= {"÷": "divided by", "^": "to the power", "√": "root", "‰": "per thousand", "¢": "cents", "¥": "yen or yuan"}
_SIGNS |= {"<=": "at most", "≦": "at most", "⩽": "at most", ">=": "at least", "≧": "at least", "⩾": "at least"}
_SIGNS |= {
    "≈": "about",
    "~": "about",
    "¶": "paragraph",
    "✓": "yes",
    "✔": "yes",
    "✗": "no",
    "✕": "times",
    "✖": "times",
    "✘": "no",
    "❌": "no",
}
_LETTERS = dict(zip("{}\\`−⁄∕øØłŁđĐıμ", "()/'-//oOlLdDiu", strict=True))
_LETTERS |= {"æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE", "þ": "th", "Þ": "Th", "ð": "d"}


def spelt_out(text: str) -> str:
    text = _BRACKETED.sub(r"(\1)", text) if "<" in text else text
    text = _LONE_CROSS.sub(r"\1no", _RANGE.sub(" to ", text))
    return _UNKNOWN.sub(lambda match: _spelling(match[0]) or match[0], text)


def unspellable(text: str) -> str:
    """The characters that mean something, and that the checker cannot be told in any way."""
    return "".join(dict.fromkeys(sign for sign in _UNKNOWN.findall(text) if _spelling(sign) is None))


@cache
def _spelling(sign: str) -> str | None:
    if sign in _SIGNS or sign in _LETTERS:
        return _LETTERS.get(sign) or f" {_SIGNS[sign]} "
    category = unicodedata.category(sign)
    plain = "".join(part for part in unicodedata.normalize("NFKD", sign) if not unicodedata.combining(part))
    if plain != sign and not unspellable(plain):
        return " " * (category == "No") + spelt_out(plain) or " "  # 1½ is not 11/2
    if category == "Sc":
        return f" {unicodedata.name(sign, 'currency').removesuffix(' SIGN').lower()} "
    if category[0] == "P":
        return {"Pd": "-", "Ps": "(", "Pe": ")", "Pi": '"', "Pf": '"'}.get(category, " ")
    # Bullets, arrows and ticked boxes only set text off. An unreadable glyph could be anything.
    return " " if category in ("So", "Sk") and sign != "\ufffd" else None
