"""What the reader of every format hands on: lines of clean characters."""

import re
import unicodedata
from dataclasses import dataclass
from enum import Enum, auto

from .symbols import UNKNOWN_FONT

CELL_BREAK = "\t"
BLANK = "____"  # a place to be filled in
CJK = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uff60"

_ESCAPES = re.compile(r"(?:\x1b\[|\x9b)[0-?]{0,40}[ -/]{0,4}[@-~]|\x1b[\]P_^][^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\)")
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u061c\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufe0e\ufe0f"
    "\ud800-\udfff\ufeff\ufff9-\ufffc\ufffe\uffff\U000e0000-\U000e007f]"
)
# Ligatures, and the radicals that PDF fonts give in place of the Chinese characters they look like.
_GLYPH_FORMS = re.compile("[\ufb00-\ufb06\u2f00-\u2fd5]")


class Kind(Enum):
    LOOSE = auto()  # a printed line: its paragraph may go on in the next
    PARAGRAPH = auto()
    HEADING = auto()
    ROW = auto()
    CONTENTS = auto()  # an entry in a table of contents
    ENCLOSURE = auto()  # the name of an attached file, whose lines follow
    FOOTNOTE = auto()  # stands after the line that cites it
    ASIDE = auto()  # other text outside the flow, such as terms in a footer


APART = (Kind.FOOTNOTE, Kind.ASIDE)


@dataclass(frozen=True, slots=True)
class Cell:
    """A table cell. Its sides are column numbers, or distances on a page."""

    text: str
    left: float
    right: float
    is_heading: bool = False


@dataclass(slots=True)
class Line:
    text: str
    page: int = 1
    kind: Kind = Kind.LOOSE
    spaced: bool = False  # has blank space above it
    after_break: bool = False  # is the first under a page break, where space says nothing
    is_small: bool = False  # is in smaller type than the rest of its page
    cells: tuple[Cell, ...] = ()  # of a table's row
    starts_table: bool = False


def visible(text: str) -> str:
    """Without terminal escapes, control characters and other marks that do not print."""
    return _INVISIBLE.sub("", _ESCAPES.sub("", text))


def clean(text: str) -> str:
    """One line of visible characters with single spaces."""
    if not (text.isascii() and text.isprintable()):
        text = _GLYPH_FORMS.sub(lambda match: unicodedata.normalize("NFKC", match[0]), visible(text))
        text = unicodedata.normalize("NFC", text).translate(UNKNOWN_FONT)
    return " ".join(text.split())
