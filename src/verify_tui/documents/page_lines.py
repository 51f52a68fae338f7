"""A page's rows of text as lines: where paragraphs are spaced apart, and what is a table's row or a footnote."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median

from .aligned import Table, aligned_tables
from .layout import Piece, Row, reading_order
from .lines import Cell, Kind, Line, clean
from .markers import is_bare_marker, read_marker
from .marks import FOOTNOTE_MARK, NOT_TERMS, Mark, Marks, footnote, is_footnote
from .tables import joined_cells, row_line

MAX_CELL_LINES = 6  # of a wrapped cell that is joined to the cell beside it
WIDE_GAP = 2  # ems
SMALL = 0.92  # of the size of a page's main type

_NOTE = re.compile(rf"\(?({FOOTNOTE_MARK})[.)]?(?: |(?=[A-Z]))")


def page_lines(rows: list[Row], page: int, marks: Marks, tables: Sequence[Table] = ()) -> list[Line]:
    """`tables` are those that were found by their ruled lines, whose text is not among the rows."""
    sizes: Counter[int] = Counter()
    for piece in (piece for row in rows for piece in row):
        sizes[round(piece.size * 2)] += len(piece.text)
    # Long footnotes may outweigh the text above them.
    usual = max((size for size, count in sizes.items() if count >= sizes.total() / 4), default=0) / 2
    rows, aligned = aligned_tables(rows, marks)
    rows = reading_order(rows)
    builder = _Builder(rows, marks, usual)
    waiting = sorted([*tables, *aligned], key=lambda table: -table[0])
    for index, row in enumerate(rows):
        while waiting and waiting[-1][0] < row[0].y:
            builder.add_table(waiting.pop()[1])
        builder.add(row, rows[max(index - 1, 0) : index] + rows[index + 1 : index + 2])
    lines = builder.lines + [line for _, table in reversed(waiting) for line in table]
    for line in lines:
        line.page = page
    return _with_footnotes_placed(lines, builder.citing, marks.cited)


class _Builder:
    def __init__(self, rows: list[Row], marks: Marks, usual_size: float) -> None:
        self.marks, self.usual_size, self.leading = marks, usual_size, _leading(rows)
        # Where one row shows a column clearly, a narrower gap is enough in the others.
        self.stops = {round(b.x) for row in rows for a, b in pairwise(row) if b.x - a.right > WIDE_GAP * b.size}
        self.lines: list[Line] = []
        self.heights: list[float] = []  # of each line
        self.sides: list[tuple[float, float]] = []
        self.citing: dict[str, int] = {}  # the line that cites each footnote
        self.above: Row = []  # the last cell so far

    def add_table(self, lines: list[Line]) -> None:
        self.lines += lines
        self.heights += [-1e9] * len(lines)
        self.sides += [(0, 0)] * len(lines)
        self.above = []

    def add(self, row: Row, neighbours: list[Row]) -> None:
        parts, cited = _cells(row, self._lines_beside(row, neighbours), self.stops), len(self.marks.cited)
        if cells := self._read(parts):
            self._place(cells, next((piece for piece in row if Mark.RAISED not in piece.mark), row[0]), row)
            self.citing |= dict.fromkeys(self.marks.cited[cited:], len(self.lines) - 1)
        if cells or self.above:  # a line that is struck out leaves no space behind
            self.above = parts[-1]

    def _lines_beside(self, row: Row, neighbours: list[Row]) -> list[Row]:
        """Those that are as near above or below as the lines of one paragraph are."""
        return [one for one in neighbours if row[0].size / 2 < abs(one[0].y - row[0].y) < self.leading * 1.25]

    def _read(self, parts: list[Row]) -> list[Cell]:
        texts = (clean(self.marks.words((piece.text, piece.mark) for piece in part)) for part in parts)
        cells = [Cell(text, part[0].x, part[-1].right) for text, part in zip(texts, parts, strict=True) if text]
        is_hanging = len(cells) == 2 and cells[0].text.isdecimal() and cells[1].text[0].isalpha()
        if is_hanging or (len(cells) > 1 and cells[0].text.endswith(":") and is_footnote(f"{cells[0].text} ")):
            cells[:2] = [replace(cells[1], text=f"{cells[0].text} {cells[1].text}")]
        return joined_cells(cells)

    def _place(self, cells: list[Cell], first: Piece, row: Row) -> None:
        lines, above, text = self.lines, self.above, cells[0].text
        step = first.y - max(piece.y for piece in above) if above else 0
        shift = first.x - above[0].x if above else 0
        spaced = step > self.leading * 1.25 or bool(lines and not above)
        last = lines[-1] if lines and above else None
        goes_on = last is not None and last.kind is Kind.ROW and not spaced and not read_marker(text)
        recent = self.heights[-MAX_CELL_LINES:][::-1]
        level = [back for back, y in enumerate(recent, 1) if abs(y - first.y) < first.size / 2]
        if (
            level and step < first.size / 2 and shift > 4 * first.size and not row[0].starts_column
        ):  # the next cell, after one that wrapped
            start = len(lines) - level[0]
            label = Cell(" ".join(line.text for line in lines[start:]), *self.sides[start])
            before = lines[start].cells if level[0] == 1 and lines[start].cells else [label]
            lines[start:] = [replace(row_line([*before, *cells]), spaced=True)]
            del self.heights[start + 1 :], self.sides[start + 1 :]
        elif last and goes_on and (wrapped := _wrapped(last.cells, cells, first.size, shift)):
            lines[-1] = replace(row_line(wrapped), spaced=last.spaced, after_break=last.after_break)
        else:
            if last and goes_on and len(cells) == 1 and text[0].islower():  # it was a sentence with a gap in it
                last.text, last.kind, last.cells = " ".join(cell.text for cell in last.cells), Kind.LOOSE, ()
            is_row = len(cells) > 1 and (len(cells) > 2 or (len(text) < 50 and not text[0].islower()))
            line = row_line(cells) if is_row else Line(" ".join(cell.text for cell in cells))
            line.spaced, line.after_break = spaced, step < -8 * first.size or row[0].starts_column
            line.is_small = max(piece.size for piece in row) < SMALL * self.usual_size
            lines.append(line)
            self.heights.append(first.y)
            self.sides.append((cells[0].left, cells[-1].right))


def _wrapped(row: Sequence[Cell], below: list[Cell], size: float, shift: float) -> list[Cell] | None:
    """The row with these cells added, if they are its cells' second lines and no row of their own."""
    is_last_cell = abs(shift) < size and below[0].left > row[0].right
    columns = [
        next((at for at, one in enumerate(row) if one.left < cell.right and cell.left < one.right), -1)
        for cell in below
    ]
    if is_last_cell and len(below) > 1:  # the cell that wrapped, then the cells beside it
        return [*row[:-1], replace(row[-1], text=f"{row[-1].text} {below[0].text}"), *below[1:]]
    runs_on = len(below) < len(row) and all(cell.text[0].islower() or cell.text[0] == "(" for cell in below)
    is_across = any(one.left < cell.right for at, cell in zip(columns, below, strict=True) for one in row[at + 1 :])
    if -1 in columns or is_across or not (is_last_cell or (runs_on and len(row) > 2)):
        return None
    joined = list(row)
    for at, cell in zip(columns, below, strict=True):
        joined[at] = replace(joined[at], text=f"{joined[at].text} {cell.text}")
    return joined


def _leading(rows: list[Row]) -> float:
    """The distance between two lines of one paragraph."""
    steps = sorted(step for above, row in pairwise(rows) if (step := row[0].y - above[0].y) > row[0].size * 0.8)
    if not steps:
        return 0
    if len(steps) < 12:  # too few lines to tell double spacing from space between paragraphs
        return min(steps[len(steps) // 4], median(row[0].size for row in rows) * 1.5)
    return steps[len(steps) // 4]


def _cells(row: Row, beside: list[Row], stops: set[int]) -> list[Row]:
    cells = [[row[0]]]
    is_prose = False
    for left, piece in pairwise(row):
        gap = (piece.x - left.right) / piece.size
        is_wide = gap > WIDE_GAP or (gap > 0.9 and round(piece.x) in stops and not is_bare_marker(left.text.strip()))
        if is_wide and not (left.mark | piece.mark) & NOT_TERMS:
            # A gap in justified text, or a blank, has words above or below it. One between columns goes on.
            crossed = [_covered(line, left.right, piece.x) > 0.4 for line in beside]
            is_prose = (is_prose or any(crossed)) and piece.text[0].islower()
            if not is_prose and (not any(crossed) or (not all(crossed) and gap > WIDE_GAP)):
                cells.append([])
        cells[-1].append(piece)
    return cells


def _covered(row: Row, left: float, right: float) -> float:
    """The share of a stretch that has text in it, in a row that has text on both sides of its middle."""
    if not row[0].x < left < right - row[0].size < row[-1].right:
        return 0
    return sum(max(min(piece.right, right) - max(piece.x, left), 0) for piece in row) / (right - left)


def _with_footnotes_placed(lines: list[Line], citing: dict[str, int], cited: list[str]) -> list[Line]:
    """Move each footnote from the foot of the page to the line that cites it."""
    notes: dict[int, list[Line]] = {}
    kept: list[tuple[int, Line]] = []
    note: Line | None = None
    for index, line in enumerate(lines):
        text = line.text.replace("\t", " ")
        opening = _NOTE.match(text)
        if opening and line.is_small and opening[1] in cited[-50:] and citing.get(opening[1], -1) < index:
            text = footnote(opening[1], text[opening.end() :])
        if is_footnote(text):
            at = citing.get(text.split()[1].rstrip(":"), index)
            note = Line(text, line.page, Kind.FOOTNOTE if at < index else Kind.ASIDE, is_small=line.is_small)
            notes.setdefault(min(at, index), []).append(note)
        elif note and not line.spaced and line.is_small == note.is_small and not line.cells:
            note.text += f" {text}"
        else:
            note = None
            kept.append((index, line))
    moved = [(index, line) for index, found in notes.items() for line in found]
    return [line for _, line in sorted(kept + moved, key=lambda pair: pair[0])]
