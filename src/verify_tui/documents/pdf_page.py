"""What one page of a PDF draws: text with its place, filled form fields, and how much else."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pypdf import PageObject
from pypdf.generic import DictionaryObject, StreamObject

from .limits import MAX_DEPTH, MAX_PDF_EXPANSION, MAX_PDF_STREAM_BYTES, Unreadable
from .pdf_layout import Piece, Row

STAMP_LENGTH = 300  # a scanned page may carry this much real text: a stamp, a caption, a signing service's id
SCAN_COVER = 0.25  # the share of a page that pictures must fill to be taken for a scan
OUTLINE_CURVES = 500  # so many curves on a page without text are letters drawn as shapes
FORM_COST = 500  # bytes that drawing a form counts for at least, since pypdf sets up its fonts each time
FIELD_SIZE = 10

Matrix = tuple[float, float, float, float, float, float]
_IDENTITY: Matrix = (1, 0, 0, 1, 0, 0)
_GARBLED = re.compile("[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]|/[A-Za-z]{0,3}\\d{1,5}(?=/)")
_INVISIBLE_TEXT = 3  # the rendering mode of the text that a scanner lays over its picture
_HIDDEN_FLAG = 2


class Budget:
    """Drawing instructions are slow to parse, so a small file may not unpack to a great many."""

    def __init__(self, file_size: int) -> None:
        self.left = MAX_PDF_STREAM_BYTES // 2 + MAX_PDF_EXPANSION * file_size

    def spend(self, stream: StreamObject | None) -> None:
        self.left -= 0 if stream is None else max(len(stream.get_data()), FORM_COST)
        if self.left < 0:
            raise Unreadable("the PDF expands too far")


@dataclass(frozen=True, slots=True)
class _Frame:
    """A form being drawn. pypdf gives places relative to it."""

    matrix: Matrix
    resources: Any


class DrawnPage:
    def __init__(self, page: PageObject, budget: Budget) -> None:
        self._budget = budget
        self._turned: dict[int, list[Row]] = {}  # by quarter turns
        self._in_row = self._has_invisible_text = False
        self._frames = [_Frame(_IDENTITY, _entry(page, "/Resources"))]
        self._row: Row = []
        self._curves = 0
        self._picture_area = 0.0
        self._failure: Exception | None = None
        page.extract_text(
            visitor_text=self._text, visitor_operand_before=self._before, visitor_operand_after=self._after
        )
        if self._failure:
            raise self._failure
        self._cover = self._picture_area / (abs(page.mediabox.width * page.mediabox.height) or 1)
        rows = [row for turn in self._turned.values() for row in turn]
        self.fields = list(_fields(page))
        self.is_empty = not (rows or self._cover or self._curves)
        self.rows = [] if _is_garbled(rows) else rows
        self.has_ocr_layer = self._has_invisible_text and self._cover > 2 * SCAN_COVER

    def is_unread(self, text_length: int) -> bool:
        """Whether the page may say more than was read. `text_length` leaves out its headers and footers."""
        if text_length >= STAMP_LENGTH:
            return False
        is_drawn = self._cover > (SCAN_COVER if text_length else 0.02) or self._curves > OUTLINE_CURVES
        return is_drawn or not (self.rows or self.fields)

    def _before(self, operator: bytes, operands: Any, matrix: Any, _text_matrix: Any) -> None:
        if operator == b"c":
            self._curves += 1
        elif operator == b"Tr":
            self._has_invisible_text |= operands == [_INVISIBLE_TEXT]
        elif operator in (b"Do", b"INLINE IMAGE"):
            frame = self._frames[-1]
            placed = _times(matrix, frame.matrix)
            drawn = _entry(_entry(frame.resources, "/XObject"), operands[0]) if operator == b"Do" and operands else None
            if _entry(drawn, "/Subtype") == "/Form":
                self._enter_form(drawn)
                placed = _times(_entry(drawn, "/Matrix") or _IDENTITY, placed)
            else:
                self._picture_area += abs(placed[0] * placed[3] - placed[1] * placed[2])
            self._frames.append(_Frame(placed, _entry(drawn, "/Resources") or frame.resources))

    def _enter_form(self, form: Any) -> None:
        try:
            self._budget.spend(form)
        except Exception as error:  # pypdf swallows what is raised inside a form, and goes on without its text
            self._failure = error
            raise

    def _after(self, operator: bytes, _operands: Any, _matrix: Any, _text_matrix: Any) -> None:
        if operator in (b"Do", b"INLINE IMAGE"):
            self._frames.pop()

    def _text(self, text: str, matrix: Any, text_matrix: Any, _font: Any, size: float) -> None:
        if not text:
            return
        a, b, c, d, x, y = _times(_times(text_matrix, matrix), self._frames[-1].matrix)
        turns = math.atan2(b, a) / (math.pi / 2)
        if text.strip() and abs(turns - round(turns)) > 0.2:
            return  # a watermark across the page
        rows = self._turned.setdefault(round(turns) % 4, [])
        x, y = [(x, -y), (y, x), (-x, y), (-y, -x)][round(turns) % 4]
        size = abs(size) * math.hypot(c, d) or 1
        for index, part in enumerate(text.split("\n")):
            self._in_row = self._in_row and not index
            # A soft hyphen that is drawn is a hyphen.
            piece = Piece(part.replace("\xad", "-"), x, y + index * size * 1.2, size)
            if not part.strip():
                if self._in_row:
                    self._row[-1].text += part
            elif self._in_row and rows and rows[-1] is self._row and not (x and x < self._row[0].x - size):
                self._row.append(piece)
            else:
                self._row = [piece]
                self._in_row = True
                rows.append(self._row)


def _entry(dictionary: Any, key: str) -> Any:
    return dictionary[key] if isinstance(dictionary, DictionaryObject) and key in dictionary else None


def _times(one: Any, other: Any) -> Matrix:
    a, b, c, d, e, f = one
    g, h, i, j, k, m = other
    return a * g + b * i, a * h + b * j, c * g + d * i, c * h + d * j, e * g + f * i + k, e * h + f * j + m


def _is_garbled(rows: list[Row]) -> bool:
    """A font without a character map gives codes in place of letters."""
    text = "".join(piece.text for row in rows for piece in row).replace(" ", "")
    return len(_GARBLED.sub("", text)) < len(text) * 0.7


def _inherited(field: Any, key: str) -> Any:
    for _ in range(MAX_DEPTH):
        if field is None or _entry(field, key) is not None:
            break
        field = _entry(field, "/Parent")
    return _entry(field, key)


def _fields(page: PageObject) -> Iterator[tuple[str, Piece]]:
    """Each filled form field and each text typed onto the page, with its name."""
    for reference in page.annotations or ():
        annotation = reference.get_object()
        kind, box = _entry(annotation, "/Subtype"), _entry(annotation, "/Rect")
        if kind not in ("/Widget", "/FreeText") or not box or int(_entry(annotation, "/F") or 0) & _HIDDEN_FLAG:
            continue
        value = _entry(annotation, "/Contents") if kind == "/FreeText" else _inherited(annotation, "/V")
        if _inherited(annotation, "/FT") == "/Btn":
            state = _entry(annotation, "/AS") or value
            value = state and ("☐" if state == "/Off" else "☒")
        elif isinstance(value, list):
            value = ", ".join(map(str, value))
        if isinstance(value, str) and value.strip():
            left, bottom, right, top = (float(side.get_object()) for side in box)
            baseline = max(min(top, bottom) + 2, max(top, bottom) - 1.4 * FIELD_SIZE)
            name = _inherited(annotation, "/TU") or _inherited(annotation, "/T") if kind == "/Widget" else ""
            yield str(name or ""), Piece(" ".join(value.split()), min(left, right), -baseline, FIELD_SIZE)
