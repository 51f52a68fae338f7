"""Tables without lines, found on a page by the gutters that run down between their columns."""

import re
from bisect import bisect_right
from itertools import pairwise

from .layout import MAX_ROWS, Piece, Row, rows_of
from .lines import Cell, Line, clean
from .marks import Marks
from .tables import GridCell, grid_lines, heading_rows, joined_cells

# In ems.
GUTTER = 0.9
ROW_STEP = 1.45  # lines further apart are not one cell's
TABLE_STEP = 4
MAX_LINES = 120

Table = tuple[float, list[Line]]  # the height at which it starts, and its rows
Span = tuple[float, float]

_FIGURE = re.compile(r"\W{0,2}(?:[A-Z]{2,3}\W{0,2})?\d[\d,.]*\W{0,2}(?: ?\w{1,8}){0,2}")


def aligned_tables(rows: list[Row], marks: Marks) -> tuple[list[Row], list[Table]]:
    """The rows that stand outside tables, and the tables. Only one with column headings is taken for a table."""
    lines = rows_of([piece for row in rows for piece in row]) if len(rows) < MAX_ROWS else []
    tables: list[Table] = []
    inside: set[int] = set()
    at = done = 0
    while at < len(lines):
        start, end = _extent(lines, at, done) if _is_seed(lines[at]) else (at, at)
        grid = _grid(lines[start:end]) if end > start + 1 else []
        if heading_rows([_cells(row, Marks()) for row in grid]):
            cells = [[GridCell([Line(text)] if (text := _text(cell, marks)) else []) for cell in row] for row in grid]
            pieces = [piece for row in grid for cell in row for piece in cell]
            tables.append((min(piece.y for piece in pieces) - 1, grid_lines(cells)))
            inside.update(map(id, pieces))
            done = end
        at = max(end, at + 1)
    outside = ([piece for piece in row if id(piece) not in inside] for row in rows)
    return [row for row in outside if row], tables


def _columns(pieces: list[Piece]) -> list[Span]:
    columns: list[Span] = []
    for piece in sorted(pieces, key=lambda piece: piece.x):
        if columns and piece.x - columns[-1][1] < GUTTER * piece.size:
            columns[-1] = columns[-1][0], max(piece.right, columns[-1][1])
        else:
            columns.append((piece.x, piece.right))
    return columns


def _is_seed(line: Row) -> bool:
    """Whether it has a figure in a cell of its own, or several cells well apart."""
    apart = [piece for left, piece in pairwise(line) if piece.x - left.right > GUTTER * piece.size]
    is_wide = sum(b.x - a.right > 2 * b.size and not b.text[0].islower() for a, b in pairwise(line)) > 1
    return is_wide or any(_FIGURE.fullmatch(piece.text.strip()) for piece in apart)


def _extent(lines: list[Row], seed: int, floor: int) -> tuple[int, int]:
    """The lines around this one that close none of its gutters."""
    pieces, ends = list(lines[seed]), []
    for step, stop in ((1, min(len(lines), seed + MAX_LINES)), (-1, max(floor, seed - MAX_LINES) - 1)):
        at = seed
        while at + step != stop:
            line, columns = lines[at + step], _columns(pieces)
            is_near = abs(line[0].y - lines[at][0].y) < TABLE_STEP * line[0].size
            if not is_near or any(
                sum(left <= a < right for a, _ in columns) > 1 for left, right in _columns(pieces + line)
            ):
                break
            pieces += line
            at += step
        ends.append(at)
    return ends[1], ends[0] + 1


def _grid(lines: list[Row]) -> list[list[Row]]:
    """The pieces of each cell of each row. A cell may wrap, and may be centred on those beside it."""
    starts = [left for left, _ in _columns([piece for line in lines for piece in line])]
    grid: list[list[Row]] = []
    for above, line in zip([lines[0], *lines], lines, strict=False):
        cells: list[Row] = [[] for _ in starts]
        for piece in line:
            cells[bisect_right(starts, piece.x) - 1].append(piece)
        if not grid or _starts_row(grid[-1], cells, (line[0].y - above[0].y) / line[0].size):
            grid.append(cells)
        else:
            grid[-1] = [old + new for old, new in zip(grid[-1], cells, strict=True)]
    full = [index for index, row in enumerate(grid) if sum(map(bool, row)) > 1]
    return grid[full[0] : full[-1] + 1] if full else []


def _starts_row(row: list[Row], cells: list[Row], step: float) -> bool:
    def is_figure(cell: Row) -> bool:
        return bool(cell and _FIGURE.fullmatch(cell[-1].text.strip()))

    if step > ROW_STEP or any(is_figure(new) and old for old, new in zip(row, cells, strict=True)):
        return True
    is_named = bool(row[0] and cells[0]) and not (cells[0][0].text[0].islower() or cells[0][0].text[0] == "(")
    return (
        is_named
        and step > 0.9
        and (any(cells[1:]) or not any(row[1:]) or row[0][-1].text.rstrip().endswith((".", ":")))
    )


def _text(cell: Row, marks: Marks) -> str:
    return clean(marks.words((piece.text, piece.mark) for piece in cell))


def _cells(row: list[Row], marks: Marks) -> list[Cell]:
    return joined_cells([Cell(text, at, at + 1) for at, cell in enumerate(row) if (text := _text(cell, marks))])
