"""What the reader of every format hands on: lines of clean characters."""

import re
import unicodedata
from dataclasses import dataclass, field
from enum import Enum, auto

DELETIONS_NOTE = "Text that is struck through or marked as deleted was left out."
HIDDEN_NOTE = "Hidden text was left out."

CELL_BREAK = "\t"
CJK = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uff60"

_ESCAPES = re.compile(r"(?:\x1b\[|\x9b)[0-?]{0,40}[ -/]{0,4}[@-~]|\x1b[\]P_^][^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\)")
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u061c\u200b-\u200f\u202a-\u202e\u2060-\u206f"
    "\ud800-\udfff\ufeff\ufff9-\ufffc\ufffe\uffff\U000e0000-\U000e007f]"
)
# Ligatures, and the radicals that PDF fonts give in place of the Chinese characters they look like.
_GLYPH_FORMS = re.compile("[\ufb00-\ufb06\u2f00-\u2fd5]")
# Word draws bullets and boxes from symbol fonts, which have private code points.
_SYMBOLS = str.maketrans("\uf0b7\uf0a7\uf0d8\uf076\uf0a8\uf06f\uf0fe\uf0fd\uf0fc\uf020", "••••☐☐☑☒✓ ")


class Kind(Enum):
    LOOSE = auto()  # a printed line: its paragraph may go on in the next
    PARAGRAPH = auto()
    HEADING = auto()
    ROW = auto()
    CONTENTS = auto()  # an entry in a table of contents


@dataclass(slots=True)
class Line:
    text: str
    page: int = 1
    kind: Kind = Kind.LOOSE
    spaced: bool = False  # has blank space above it
    after_break: bool = False  # is the first under a page break, where space says nothing


@dataclass
class Extract:
    lines: list[Line]
    pages: int = 1
    unread_pages: list[int] = field(default_factory=list)
    ocr_pages: list[int] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def visible(text: str) -> str:
    """Without terminal escapes, control characters and other marks that do not print."""
    return _INVISIBLE.sub("", _ESCAPES.sub("", text))


def clean(text: str) -> str:
    """One line of visible characters with single spaces."""
    if not (text.isascii() and text.isprintable()):
        text = _GLYPH_FORMS.sub(lambda match: unicodedata.normalize("NFKC", match[0]), visible(text))
        text = unicodedata.normalize("NFC", text).translate(_SYMBOLS)
    return " ".join(text.split())
