"""Putting the pieces of text on a page into reading order."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from .lines import CELL_BREAK, Kind, Line, clean
from .markers import is_bare_marker, read_marker
from .wording import CHINESE

MIN_COLUMN_LINES = 5
MAX_ROWS = 2_000  # a page with more is a drawing, and is left in the file's order
_BLANK = re.compile(r"_{3,}|\.{5,}")


@dataclass(slots=True)
class Piece:
    """Text in one font. `y` is its baseline and grows down the page."""

    text: str
    x: float
    y: float
    size: float

    @property
    def right(self) -> float:
        """An estimate, since pypdf gives no widths."""
        text = self.text.rstrip()
        return self.x + self.size * 0.47 * (len(text) + (0 if text.isascii() else len(CHINESE.findall(text))))


Row = list[Piece]  # what is drawn in one go along a baseline


def page_lines(rows: list[Row], fields: list[tuple[str, Piece]], page: int) -> list[Line]:
    """The lines of a page. `fields` are filled form fields, each with its name."""
    if len(rows) + len(fields) <= MAX_ROWS:
        rows = _with_numbers_attached(rows)
        for name, piece in fields:
            _fill_in(rows, name, piece)
        rows = _by_columns(rows) or _top_down(rows)
    else:
        rows = rows + [[piece] for _, piece in fields]
    return _lines(rows, page)


def _lines(rows: list[Row], page: int) -> list[Line]:
    steps = sorted(step for above, row in pairwise(rows) if (step := row[0].y - above[0].y) > row[0].size * 0.8)
    leading = steps[len(steps) // 4] if steps else 0
    if len(steps) < 12 and rows:  # too few lines to tell double spacing from space between paragraphs
        leading = min(leading, median(row[0].size for row in rows) * 1.5)
    # Where one row shows a column clearly, a narrower gap is enough in the others.
    stops = {round(cell[0].x) for row in rows for cell in _cells(row, set())[1:]}
    lines: list[Line] = []
    last_cell: Row = []
    top = 0.0  # where the open table row, or the lines that may turn out to be its first cell, began
    for index, row in enumerate(rows):
        cells = _cells(row, stops)
        texts = [text for cell in cells if (text := clean("".join(piece.text for piece in cell)))]
        if len(texts) > 1 and (is_bare_marker(texts[0]) or texts[0].isdecimal()):
            texts[:2] = [f"{texts[0]} {texts[1]}"]
        if not texts:
            continue
        first = row[0]
        step = first.y - rows[index - 1][-1].y if lines else 0
        spaced = step > leading * 1.25
        in_table = bool(lines) and lines[-1].kind is Kind.ROW
        is_beside = (
            bool(lines) and -6 * first.size < step < 0.5 * first.size and first.x > last_cell[0].x + 4 * first.size
        )
        if is_beside and first.y > top - first.size:  # the next cell, after one that wrapped
            start = len(lines) - 1
            while start and len(lines) - start < 6 and not lines[start].spaced and lines[start - 1].kind is Kind.LOOSE:
                start -= 1
            label = " ".join(line.text for line in lines[start:])
            lines[start:] = [Line(CELL_BREAK.join([label, *texts]), page, Kind.ROW, spaced=True)]
        elif in_table and not spaced and abs(first.x - last_cell[0].x) < first.size and not read_marker(texts[0]):
            lines[-1].text += " " + CELL_BREAK.join(texts)  # the last cell wraps
        else:
            if in_table and not spaced and len(texts) == 1 and texts[0][0].islower() and not read_marker(texts[0]):
                lines[-1].kind = Kind.LOOSE  # it was a sentence with a gap in it
                lines[-1].text = lines[-1].text.replace(CELL_BREAK, " ")
            is_row = len(texts) > 1 and not texts[0][0].islower() and (len(texts) > 2 or len(texts[0]) < 50)
            text, kind = (CELL_BREAK.join(texts), Kind.ROW) if is_row else (" ".join(texts), Kind.LOOSE)
            lines.append(Line(text, page, kind, spaced, after_break=step < -8 * first.size))
            top = first.y if spaced or is_row or in_table or len(lines) == 1 else top
        last_cell = cells[-1]
    return lines


def _level(one: Piece, other: Piece) -> bool:
    return abs(one.y - other.y) < 0.6 * max(one.size, other.size)


def _cells(row: Row, stops: set[int]) -> list[Row]:
    cells = [[row[0]]]
    for left, piece in pairwise(row):
        gap = piece.x - left.right
        # The allowance grows with the text, as the error of the estimate does.
        is_wide = gap > 2 * piece.size + (left.right - left.x) * 0.45
        if is_wide or (round(piece.x) in stops and gap > 0 and (left.text[-1] == " " or piece.text[0] == " ")):
            cells.append([])
        cells[-1].append(piece)
    return cells


def _with_numbers_attached(rows: list[Row]) -> list[Row]:
    """Browsers draw list numbers apart from their items. Put each back before the line at its height."""
    numbers = [row for row in rows if len(row) < 4 and is_bare_marker(clean("".join(piece.text for piece in row)))]
    apart = set(map(id, numbers))
    others = [row for row in rows if id(row) not in apart]
    attached = set()
    for number in reversed(numbers):
        beside = [row for row in others if _level(row[0], number[0]) and row[0].x > number[0].x]
        if beside:
            number[-1].text += " "
            min(beside, key=lambda row: row[0].x)[:0] = number
            attached.add(id(number))
    return [row for row in rows if id(row) not in attached]


def _fill_in(rows: list[Row], name: str, value: Piece) -> None:
    """Put a field's value where it appears: in its blank, or beside its label."""
    beside = [row for row in rows if abs(row[0].y - value.y) < 0.8 * max(row[0].size, value.size)]
    if not beside:
        value.text = f"{name}: {value.text}" if name else value.text
        rows.insert(next((index for index, row in enumerate(rows) if row[0].y > value.y), len(rows)), [value])
        return
    row = min(beside, key=lambda row: (row[0].x > value.x, abs(row[0].x - value.x)))
    blanks = [
        (abs(piece.x + match.start() * piece.size * 0.47 - value.x), piece, match)
        for piece in row
        for match in _BLANK.finditer(piece.text)
    ]
    if blanks and value.text not in "☒☐":
        _, piece, match = min(blanks, key=lambda blank: blank[0])
        piece.text = f"{piece.text[: match.start()]}{value.text}{piece.text[match.end() :]}"
    elif not any(piece.text.strip() == value.text for piece in row):  # some programs also print the value
        value.text = f" {value.text} "
        row.insert(sum(piece.x <= value.x for piece in row), value)


def _top_down(rows: list[Row]) -> list[Row]:
    """Sort by height, but keep the file's order for what stands side by side, such as a table's cells."""
    blocks: list[list[Row]] = []
    for row in rows:
        step = row[0].y - blocks[-1][-1][0].y if blocks else -1e9
        if not -0.6 * row[0].size < step < 6 * row[0].size:
            blocks.append([])
        blocks[-1].append(row)
    bands: list[list[int]] = []
    bottom = 0.0
    for index in sorted(range(len(blocks)), key=lambda index: blocks[index][0][0].y):
        first, last = blocks[index][0][0], blocks[index][-1][0]
        if not bands or first.y > bottom + 0.6 * first.size:
            bands.append([])
            bottom = last.y
        bands[-1].append(index)
        bottom = max(bottom, last.y)
    ordered = []
    for band in bands:
        drawn = [row for index in sorted(band) for row in blocks[index]]
        by_height = sorted(drawn, key=lambda row: row[0].y)
        ordered += drawn if any(_level(one[0], other[0]) for one, other in pairwise(by_height)) else by_height
    return ordered


def _by_columns(rows: list[Row], depth: int = 0) -> list[Row] | None:
    """The order of a page set in columns, whichever way it was drawn. None if it has one column."""
    gutter = _gutter(rows) if depth < 3 else None
    if gutter is None:
        return None
    ordered: list[Row] = []
    left: list[Row] = []
    right: list[Row] = []

    def end_columns() -> None:
        ordered.extend(left + (_by_columns(right, depth + 1) or right))
        left.clear()
        right.clear()

    margin = min(row[0].x for row in rows)
    bottom = 0.0
    for row in sorted(rows, key=lambda row: row[0].y):
        cut = sum(piece.x < gutter for piece in row)
        is_apart = row[0].y - bottom > 4 * row[0].size  # a header or a footer
        is_across = cut > 0 and row[cut - 1].right > gutter + (gutter - margin) * 0.25
        if is_apart or is_across:
            end_columns()
        if is_across:
            ordered.append(row)
        else:
            left += [row[:cut]] if cut else []
            right += [row[cut:]] if cut < len(row) else []
        bottom = row[0].y
    end_columns()
    return ordered


def _gutter(rows: list[Row]) -> float | None:
    """Where a second column of running text starts. A table's labels are too short or too few to pass for one."""
    if len(rows) < MIN_COLUMN_LINES:
        return None
    margin = min(row[0].x for row in rows)
    starts = Counter(round(piece.x) for row in rows for piece in row if piece.x > margin + 12 * piece.size)
    for x in sorted(x for x, count in starts.most_common(4) if count >= MIN_COLUMN_LINES):
        # Clause numbers may hang to the left of where most lines start.
        gutter = min([x, *(row[0].x for row in rows if x - 3 * row[0].size < row[0].x < x)]) - 2
        lefts = [part for row in rows if (part := [piece for piece in row if piece.x < gutter])]
        rights = [part for row in rows if (part := [piece for piece in row if piece.x >= gutter])]
        narrow = [part for part in lefts if part[-1].right < gutter + (gutter - margin) * 0.25]
        aligned = sum(part[0].x < x + 4 * part[0].size for part in rights)
        if (
            len(narrow) > len(lefts) * 0.6
            and aligned > len(rights) * 0.6
            and _is_running(narrow)
            and _is_running(rights)
        ):
            return gutter if len(narrow) > len(rights) * 0.6 else None
    return None


def _is_running(rows: list[Row]) -> bool:
    """Whether these are wrapped lines of prose: long, and often starting in mid-sentence."""
    texts = ["".join(piece.text for piece in row).strip() for row in rows]
    running = sum(text[:1].islower() or (len(text) > 14 and bool(CHINESE.match(text))) for text in texts)
    lengths = [len(text) + len(CHINESE.findall(text)) for text in texts]
    return len(texts) >= MIN_COLUMN_LINES and running > len(texts) * 0.25 and median(lengths) > 24
