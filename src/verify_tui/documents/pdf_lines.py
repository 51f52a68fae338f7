"""A page's rows of text as lines: where paragraphs are spaced apart, and which rows belong to a table."""

from itertools import pairwise
from statistics import median

from .lines import CELL_BREAK, Kind, Line, clean
from .markers import is_bare_marker, read_marker
from .pdf_layout import Piece, Row, reading_order

MAX_CELL_LINES = 6  # of a wrapped cell that is joined to the cell beside it


def page_lines(rows: list[Row], fields: list[tuple[str, Piece]], page: int) -> list[Line]:
    rows = reading_order(rows, fields)
    leading = _leading(rows)
    # Where one row shows a column clearly, a narrower gap is enough in the others.
    stops = {round(cell[0].x) for row in rows for cell in _cells(row, set())[1:]}
    lines: list[Line] = []
    heights: list[float] = []  # of each line
    above: Row = []  # the last cell so far
    for row in rows:
        cells = _cells(row, stops)
        if not (texts := _texts(cells)):
            continue
        first = row[0]
        step, shift = (first.y - above[-1].y, first.x - above[0].x) if above else (0, 0)
        spaced = step > leading * 1.25
        goes_on = bool(lines) and lines[-1].kind is Kind.ROW and not spaced and not read_marker(texts[0])
        level = [back for back, y in enumerate(heights[-MAX_CELL_LINES:][::-1], 1) if abs(y - first.y) < first.size / 2]
        if level and step < first.size / 2 and shift > 4 * first.size:  # the next cell, after one that wrapped
            start = len(lines) - level[0]
            label = " ".join(line.text for line in lines[start:])
            lines[start:] = [Line(CELL_BREAK.join([label, *texts]), page, Kind.ROW, spaced=True)]
            del heights[start + 1 :]
        elif goes_on and abs(shift) < first.size:  # the last cell wraps
            lines[-1].text += " " + CELL_BREAK.join(texts)
        else:
            if goes_on and len(texts) == 1 and texts[0][0].islower():  # it was a sentence with a gap in it
                lines[-1].text, lines[-1].kind = lines[-1].text.replace(CELL_BREAK, " "), Kind.LOOSE
            is_row = len(texts) > 1 and not texts[0][0].islower() and (len(texts) > 2 or len(texts[0]) < 50)
            text, kind = (CELL_BREAK.join(texts), Kind.ROW) if is_row else (" ".join(texts), Kind.LOOSE)
            lines.append(Line(text, page, kind, spaced, after_break=step < -8 * first.size))
            heights.append(first.y)
        above = cells[-1]
    return lines


def _leading(rows: list[Row]) -> float:
    """The distance between two lines of one paragraph."""
    steps = sorted(step for above, row in pairwise(rows) if (step := row[0].y - above[0].y) > row[0].size * 0.8)
    if not steps:
        return 0
    if len(steps) < 12:  # too few lines to tell double spacing from space between paragraphs
        return min(steps[len(steps) // 4], median(row[0].size for row in rows) * 1.5)
    return steps[len(steps) // 4]


def _cells(row: Row, stops: set[int]) -> list[Row]:
    cells = [[row[0]]]
    for left, piece in pairwise(row):
        gap = piece.x - left.right
        # The allowance grows with the text, as the error of the estimate does.
        is_wide = gap > 2 * piece.size + (left.right - left.x) * 0.45
        if is_wide or (round(piece.x) in stops and gap > piece.size and " " in (left.text[-1], piece.text[0])):
            cells.append([])
        cells[-1].append(piece)
    return cells


def _texts(cells: list[Row]) -> list[str]:
    texts = [text for cell in cells if (text := clean("".join(piece.text for piece in cell)))]
    if len(texts) > 1 and (is_bare_marker(texts[0]) or texts[0].isdecimal()):  # a number hangs in the margin
        texts[:2] = [f"{texts[0]} {texts[1]}"]
    return texts
