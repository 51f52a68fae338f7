"""Symbol fonts, whose codes are those of letters but whose glyphs are boxes, bullets and signs."""

import re
from functools import cache

UNREADABLE = "\ufffd"
_PRIVATE = 0xF000  # Word moves a symbol font's codes up by this much

# By the start of a font's name. What a font of ornaments does not list is a bullet.
_ORNAMENTS = {
    "wingdings2": {"☐": "\x2a\x30\x35\x99\xa3", "☒": "\x51\x52\x53\x54\x55\x56\x9c\x9d\x9e", "✓": "\x50", "✗": "\x4f"},
    "wingdings3": {},
    "wingdings": {"☐": "\x6f\x70\xa8", "❑": "\x71\x72", "☒": "\x78\xfd\xfe\xa4", "✓": "\xfc", "✗": "\xfb"},
    "webdings": {"☐": "\x63", "✓": "\x61", "✗": "\x72"},
    "zapfdingbats": {"❑": "\x6f\x70\x71\x72", "✓": "\x33\x34", "✗": "\x35\x36\x37\x38"},
}
# Adobe's Symbol encoding, where it differs from Latin-1. Its letters are Greek.
_SYMBOL = dict(zip("\x2d\x7f\xa0\xa2\xa3\xa4\xa5\xae\xb2\xb3\xb4\xb7\xb8\xb9\xbb\xbe", "-☐€′≤⁄∞→″≥×•÷≠≈—", strict=True))
_SYMBOL |= dict(zip("\xa8\xd2\xd3\xd4\xd6\xe2\xe3\xe4\xe5abdmpsDSW", "•®©™√®©™∑αβδμπσΔΣΩ", strict=True))

# Where a file has lost the font's name, these are nearly always Wingdings or Symbol.
UNKNOWN_FONT = str.maketrans("\uf0b7\uf0a7\uf0d8\uf076\uf0a8\uf06f\uf0fe\uf0fd\uf078\uf0fc\uf0b3\uf020", "••••☐☐☒☒☒✓≥ ")


def in_font(text: str, font: str) -> str:
    """The characters that this text shows in this font."""
    table = _table(font) if font else None
    return text.translate(table) if table else text


def field_symbol(instruction: str) -> str:
    """What one of Word's fields shows, if it is a SYMBOL field. Such a field stores no result."""
    match = re.match(r'\s*SYMBOL\s+(\d{1,5})\b(?:.*?\\f\s*"([^"]*)")?', instruction)
    return in_font(chr(int(match[1])), match[2] or "") if match else ""


@cache
def _table(font: str) -> dict[int, str] | None:
    name = re.sub(r"^[a-z]{6}\+|[\W_]", "", font.partition(",")[0].lower())  # without the tag of a subset
    if name in ("symbol", "symbolmt"):
        shown = {code: _SYMBOL.get(chr(code), chr(code)) for code in range(0x20, 0x100)}
    elif family := next((family for family in _ORNAMENTS if name.startswith(family)), None):
        shown = dict.fromkeys(range(0x21, 0x100), "•") | {0x20: " ", 0xA0: " "}
        shown |= {ord(code): glyph for glyph, codes in _ORNAMENTS[family].items() for code in codes}
    else:
        return None
    private = {_PRIVATE + code: glyph for code, glyph in shown.items()}
    return shown | private | {0xA0: " "}
