"""PDFs, through pypdf."""

import io
import logging
import math
import re
from collections import Counter
from typing import Any

from pypdf import PageObject, PdfReader
from pypdf.errors import LimitReachedError

from .furniture import without_furniture
from .limits import MAX_PAGES, Locked, Unreadable, require_at_most
from .lines import Extract
from .pdf_layout import Piece, Row, page_lines

STAMP_LENGTH = 300  # a scanned page may carry this much real text: a stamp, a caption, a signing service's id
SCAN_COVER = 0.25  # the share of a page that pictures must fill to be taken for a scan
OUTLINE_STROKES = 500  # so many curves on a page without text are letters drawn as shapes

Matrix = tuple[float, float, float, float, float, float]
_IDENTITY: Matrix = (1, 0, 0, 1, 0, 0)
_GARBLED = re.compile("[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]|/[A-Za-z]{0,3}\\d{1,5}(?=/)")

# pypdf logs every flaw that it works around, which would land in the middle of the screen.
logging.getLogger("pypdf").addHandler(logging.NullHandler())


def read_pdf(data: bytes, password: str | None) -> Extract:
    try:
        reader = PdfReader(io.BytesIO(data))
        if reader.is_encrypted and not reader.decrypt("") and not (password and reader.decrypt(password)):
            raise Locked("the password is wrong" if password else "it needs a password")
        require_at_most(len(reader.pages), MAX_PAGES, "pages")
        drawings = [_Drawing(page) for page in reader.pages]
    except Unreadable:
        raise
    except (LimitReachedError, RecursionError, MemoryError) as error:
        raise Unreadable("the PDF expands or nests too far") from error
    except Exception as error:  # a damaged file can raise nearly anything in pypdf
        raise Unreadable(f"the PDF is damaged or cut off ({str(error)[:80]})") from error
    sheets = [page_lines(drawing.rows(), [], number) for number, drawing in enumerate(drawings, 1)]
    lines = without_furniture(sheets)
    lengths: Counter[int] = Counter()
    for line in lines:
        lengths[line.page] += len(line.text)
    unread = [number for number, drawing in enumerate(drawings, 1) if drawing.is_unread(lengths[number])]
    return Extract(lines, len(drawings), unread)


def _times(one: Any, other: Any) -> Matrix:
    a, b, c, d, e, f = one
    g, h, i, j, k, m = other
    return a * g + b * i, a * h + b * j, c * g + d * i, c * h + d * j, e * g + f * i + k, e * h + f * j + m


class _Drawing:
    """What one page draws: text with its place, and how much else."""

    def __init__(self, page: PageObject) -> None:
        self.turned: dict[int, list[Row]] = {}  # by quarter turns
        self.in_row = False
        self.frames: list[tuple[Matrix, int]] = [(_IDENTITY, 0)]  # pypdf gives places relative to the enclosing form
        self.operations = self.curves = 0
        self.picture_area = 0.0
        page.extract_text(
            visitor_text=self._text, visitor_operand_before=self._before, visitor_operand_after=self._after
        )
        self.cover = self.picture_area / (abs(page.mediabox.width * page.mediabox.height) or 1)

    def _before(self, operator: bytes, _operands: Any, matrix: Any, _text_matrix: Any) -> None:
        self.operations += 1
        if operator == b"c":
            self.curves += 1
        elif operator in (b"Do", b"INLINE IMAGE"):
            self.frames.append((_times(matrix, self.frames[-1][0]), self.operations))

    def _after(self, operator: bytes, _operands: Any, _matrix: Any, _text_matrix: Any) -> None:
        if operator in (b"Do", b"INLINE IMAGE"):
            (a, b, c, d, _, _), operations = self.frames.pop()
            if operations == self.operations:  # it drew nothing of its own, so it is a picture
                self.picture_area += abs(a * d - b * c)

    def _text(self, text: str, matrix: Any, text_matrix: Any, _font: Any, size: float) -> None:
        if not text:
            return
        a, b, c, d, x, y = _times(_times(text_matrix, matrix), self.frames[-1][0])
        turns = math.atan2(b, a) / (math.pi / 2)
        if text.strip() and abs(turns - round(turns)) > 0.2:
            return  # a watermark across the page
        rows = self.turned.setdefault(round(turns) % 4, [])
        x, y = [(x, -y), (y, x), (-x, y), (-y, -x)][round(turns) % 4]
        size = abs(size) * math.hypot(c, d) or 1
        for index, part in enumerate(text.split("\n")):
            self.in_row = self.in_row and not index and bool(rows)
            # A soft hyphen that is drawn is a hyphen.
            piece = Piece(part.replace("\xad", "-"), x, y + index * size * 1.2, size)
            if not part.strip():
                if self.in_row:
                    rows[-1][-1].text += part
            elif self.in_row and not (x < rows[-1][0].x - size and x):
                rows[-1].append(piece)
            else:
                rows.append([piece])
                self.in_row = True

    def rows(self) -> list[Row]:
        rows = [row for turn in self.turned.values() for row in turn]
        return [] if self._is_garbled(rows) else rows

    @staticmethod
    def _is_garbled(rows: list[Row]) -> bool:
        """A font without a character map gives codes in place of letters."""
        text = "".join(piece.text for row in rows for piece in row).replace(" ", "")
        return len(_GARBLED.sub("", text)) < len(text) * 0.7

    def is_unread(self, text_length: int) -> bool:
        if text_length >= STAMP_LENGTH:
            return False
        is_drawn = self.cover > (SCAN_COVER if text_length else 0.02) or self.curves > OUTLINE_STROKES
        return is_drawn or not self.rows()
