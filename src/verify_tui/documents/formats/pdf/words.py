"""The words that a page draws, each with its place and its type."""

import math
import re
from array import array
from ctypes import CFUNCTYPE, c_double, c_int, c_uint, c_void_p, cast, create_string_buffer
from dataclasses import dataclass, replace
from itertools import groupby, repeat
from typing import Any

import pypdfium2.raw as pdfium

from ...marks import Mark
from ...symbols import UNREADABLE, in_font
from .drawing import colour_of
from .geometry import Box, upright

SLANT = 0.2  # of a quarter turn; text at more of an angle is a watermark

# Called once for each character, so they take and return plain numbers, which is several times quicker.
_code = CFUNCTYPE(c_uint, c_void_p, c_int)(cast(pdfium.FPDFText_GetUnicode, c_void_p).value or 0)
_owner = CFUNCTYPE(c_void_p, c_void_p, c_int)(cast(pdfium.FPDFText_GetTextObject, c_void_p).value or 0)
_WORD = re.compile(r"\S+")
_CONTROL = re.compile("[\x00\x01\x03-\x08\x0e-\x1f\ufffe\uffff]")
_UNPAINTED = (pdfium.FPDF_TEXTRENDERMODE_INVISIBLE, pdfium.FPDF_TEXTRENDERMODE_CLIP)


@dataclass(slots=True)
class Type:
    """How one of the page's text objects is set."""

    address: int
    size: float
    turn: int  # in quarters
    is_slanted: bool
    lightness: float
    is_painted: bool
    font: str


@dataclass(slots=True)
class Word:
    """In upright coordinates."""

    text: str
    index: int  # of its first character on the page
    left: float
    right: float
    y: float  # its baseline
    type: Type
    space: str  # before it: "" for none, " " for a space that is drawn, "?" for one that PDFium inferred
    mark: Mark = Mark.NONE

    @property
    def box(self) -> Box:
        return Box(self.left, self.y - 0.7 * self.type.size, self.right, self.y)

    @property
    def middle(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, self.y - 0.3 * self.type.size


class PageText:
    def __init__(self, page: Any) -> None:
        self._page = page.get_textpage()
        self._raw = self._page.raw
        self._box, self._x, self._y = pdfium.FS_RECTF(), c_double(), c_double()
        self._fonts: dict[int | None, str] = {}

    def words(self) -> list[Word]:
        address, count = cast(self._raw, c_void_p).value, self._page.count_chars()
        text = array("I", map(_code, repeat(address), range(count))).tobytes().decode("utf-32-le", errors="replace")
        # PDFium gives a hyphen at the end of a line as 2. A soft hyphen that is drawn is a hyphen too.
        text = _CONTROL.sub(UNREADABLE, text).replace("\x02", "-").replace("\xad", "-")
        words: list[Word] = []
        types: dict[int, Type] = {}
        start = 0
        for owner, group in groupby(map(_owner, repeat(address), range(count))):
            end = start + len(list(group))
            if owner and not text[start:end].isspace():
                own = types.get(owner) or types.setdefault(owner, self._type(owner, start))
                shown = self._shown(text[start:end], start, own)
                words += [self._word(match[0], start + match.start(), own, text) for match in _WORD.finditer(shown)]
            start = end
        return words

    def letters(self, word: Word) -> list[Word]:
        """Each character as a word of its own."""
        return [
            replace(word, text=letter, index=index, left=left, right=right, space=word.space * (index == word.index))
            for index, letter in enumerate(word.text, word.index)
            for left, right in [self._sides(index, word.type.turn)]
        ]

    def _shown(self, text: str, start: int, own: Type) -> str:
        """A font without a character map gives its codes in place of letters."""
        if (mapped := in_font(text, own.font)) != text or not pdfium.FPDFText_HasUnicodeMapError(self._raw, start):
            return mapped
        failures = (pdfium.FPDFText_HasUnicodeMapError(self._raw, index) for index in range(start, start + len(text)))
        return "".join(
            UNREADABLE if failed and letter != " " else letter for letter, failed in zip(text, failures, strict=True)
        )

    def _word(self, text: str, index: int, own: Type, page_text: str) -> Word:
        pdfium.FPDFText_GetCharOrigin(self._raw, index, self._x, self._y)
        left, y = upright(self._x.value, self._y.value, own.turn)
        space = ""
        if index and page_text[index - 1].isspace():
            space = "?" if pdfium.FPDFText_IsGenerated(self._raw, index - 1) else " "
        return Word(text, index, left, max(self._sides(index + len(text) - 1, own.turn)[1], left), y, own, space)

    def _sides(self, index: int, turn: int) -> tuple[float, float]:
        pdfium.FPDFText_GetLooseCharBox(self._raw, index, box := self._box)
        if not turn:
            return box.left, box.right
        turned = Box(box.left, box.bottom, box.right, box.top).turned(turn)
        return turned.left, turned.right

    def _type(self, address: int, index: int) -> Type:
        item, matrix = cast(address, pdfium.FPDF_PAGEOBJECT), pdfium.FS_MATRIX()
        pdfium.FPDFText_GetMatrix(self._raw, index, matrix)
        stated = pdfium.FPDFText_GetFontSize(self._raw, index)
        turns = math.atan2(matrix.b, matrix.a) / (math.pi / 2) + 2 * (stated < 0)
        size = abs(stated) * math.hypot(matrix.c, matrix.d)
        if not 3 < size < 100:  # a font of the file's own making may have any scale
            pdfium.FPDFText_GetLooseCharBox(self._raw, index, box := self._box)
            size = min(max(abs(box.top - box.bottom), abs(box.right - box.left)), 100)
        mode = pdfium.FPDFTextObj_GetTextRenderMode(item)
        is_outline = mode == pdfium.FPDF_TEXTRENDERMODE_STROKE
        shade, opacity = colour_of(
            item, pdfium.FPDFPageObj_GetStrokeColor if is_outline else pdfium.FPDFPageObj_GetFillColor
        )
        is_slanted, is_painted = abs(turns - round(turns)) > SLANT, mode not in _UNPAINTED and opacity > 0.05
        return Type(address, size or 0.1, round(turns) % 4, is_slanted, shade, is_painted, self._font(item))

    def _font(self, item: Any) -> str:
        font = pdfium.FPDFTextObj_GetFont(item)
        if (address := cast(font, c_void_p).value) not in self._fonts:
            pdfium.FPDFFont_GetBaseFontName(font, name := create_string_buffer(200), 200)
            self._fonts[address] = name.value.decode("latin-1")
        return self._fonts[address]
