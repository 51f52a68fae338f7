"""Putting the pieces of text on a page into reading order."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median

from .lines import clean
from .markers import EMPTY_BOX, TICKED_BOX, is_bare_marker
from .marks import Mark
from .wording import CHINESE

MIN_COLUMN_LINES = 5
MIN_SHORT_COLUMN_LINES = 2  # beside a full column, as on a last page
MAX_ROWS = 2_000  # a page with more is a drawing, and is left in the file's order
_PRINTED_BOX = re.compile(r"[☐□❑]|\[ *\]")
_PUNCTUATION = tuple(".,;:)%")
_NARROW, _WIDE = re.compile(r"[ fijlrtI.,:;()']"), re.compile("[A-Zmw%]")
_BLANK = re.compile(r"_{3,}|\.{5,}")


@dataclass(slots=True)
class Piece:
    """Words in one type, with no wide gap between them. `y` is their baseline and grows down the page."""

    text: str
    x: float
    y: float
    size: float
    right: float
    mark: Mark = Mark.NONE
    starts_column: bool = False

    @classmethod
    def estimated(cls, text: str, x: float, y: float, size: float) -> "Piece":
        """For text whose width is not given."""
        return cls(text, x, y, size, x + size * _width(text.rstrip()))

    def x_at(self, offset: int) -> float:
        return self.x + (self.right - self.x) * _width(self.text[:offset]) / (_width(self.text.rstrip()) or 1)


def _width(text: str) -> float:
    """In ems, in a usual typeface."""
    narrow, wide = (len(pattern.findall(text)) for pattern in (_NARROW, _WIDE))
    return 0.48 * len(text) - 0.22 * narrow + 0.17 * wide + 0.52 * len(CHINESE.findall(text))


Row = list[Piece]  # what is drawn in one go along a baseline


def rows_of(pieces: list[Piece]) -> list[Row]:
    """Pieces that come in no useful order, put side by side where they are level."""
    rows: list[Row] = []
    for piece in sorted(pieces, key=lambda piece: piece.y):
        if not rows or piece.y - rows[-1][0].y > piece.size / 2:
            rows.append([])
        rows[-1].append(piece)
    return [sorted(row, key=lambda piece: piece.x) for row in rows]


def reading_order(rows: list[Row]) -> list[Row]:
    if len(rows) > MAX_ROWS:
        return rows
    rows = _with_numbers_attached(rows)
    return _by_columns(rows) or _top_down(rows)


def _level(one: Piece, other: Piece) -> bool:
    return abs(one.y - other.y) < 0.6 * max(one.size, other.size)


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


def fill_in(rows: list[Row], name: str, value: Piece) -> None:
    """Put a field's value or a tick box where it appears: in its blank, or beside its label."""
    is_box = value.text in (EMPTY_BOX, TICKED_BOX)
    reach = max(value.size, 10) * 0.8
    beside = [row for row in rows if abs(row[0].y - value.y) < reach] if len(rows) < MAX_ROWS else []
    if not beside:
        value.text = f"{name}: {value.text}" if name else value.text
        rows.insert(next((index for index, row in enumerate(rows) if row[0].y > value.y), len(rows)), [value])
        return
    row = min(
        beside, key=lambda row: max(row[0].x - value.right, value.x - row[-1].right, 0) + 4 * abs(row[0].y - value.y)
    )
    # A field may lie over the box or the blank that is printed for it.
    places = [
        (max(piece.x_at(match.start()) - value.right, value.x - piece.x_at(match.end())), piece, match)
        for piece in row
        for match in (_PRINTED_BOX if is_box else _BLANK).finditer(piece.text)
    ]
    gap, piece, match = min(places, key=lambda place: place[0], default=(1e9, None, None))
    if piece and match and gap < value.size * (0.5 if is_box else 4):
        piece.text = f"{piece.text[: match.start()]} {_spaced(value.text, piece.text[match.end() :])}"
        piece.mark |= value.mark
    elif is_box or not any(piece.text.strip() == value.text for piece in row):  # some programs also print the value
        value.text, value.y = f" {value.text} ", row[0].y
        at = sum(piece.x <= value.x for piece in row)
        if at and (host := row[at - 1]).right > value.x + host.size / 2:  # between two of its words
            spaces = re.finditer("  +" if is_box and "  " in host.text.strip() else " ", host.text.rstrip())
            gaps = [match.end() for match in spaces] or [len(host.text)]
            cut = min(gaps, key=lambda offset: abs(host.x_at(offset) - value.x))
            row[at - 1 : at] = (
                replace(host, text=host.text[:cut], right=value.x),
                replace(host, text=host.text[cut:], x=value.x),
            )
        if at < len(row) and row[at].text.lstrip().startswith(_PUNCTUATION):
            value.text = value.text.rstrip()
        row.insert(at, value)


def _spaced(value: str, rest: str) -> str:
    return value + " " * (not rest.startswith(_PUNCTUATION)) + rest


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
        by_height = sorted(drawn, key=_height)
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
        if right:
            right[0][0].starts_column = True
        ordered.extend(left + (_by_columns(right, depth + 1) or right))
        left.clear()
        right.clear()

    bottom = 0.0
    for row in sorted(rows, key=_height):
        cut = sum(piece.x < gutter for piece in row)
        is_apart = row[0].y - bottom > 4 * row[0].size  # a header or a footer
        is_across = cut > 0 and row[cut - 1].right > gutter + row[cut - 1].size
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
    for x in sorted(x for x, count in starts.most_common(4) if count >= MIN_SHORT_COLUMN_LINES):
        # Clause numbers may hang to the left of where most lines start.
        gutter = min([x, *(row[0].x for row in rows if x - 3 * row[0].size < row[0].x < x)]) - 2
        lefts = [part for row in rows if (part := [piece for piece in row if piece.x < gutter])]
        rights = [part for row in rows if (part := [piece for piece in row if piece.x >= gutter])]
        narrow = [part for part in lefts if part[-1].right < gutter + part[-1].size]
        # Where each word is drawn apart, some start at one place by chance. In a column, most lines do.
        aligned = sum(count for _, count in Counter(round(part[0].x) for part in rights).most_common(2))
        gaps = [(b.x - a.right) / b.size for row in rows for a, b in pairwise(row) if a.x < gutter <= b.x]
        is_clear = len(narrow) > 0.6 * max(len(lefts), len(rights)) and median(gaps or [1]) > 0.7
        # A short column starts level with the top of the other, which a table's cell or a margin note need not.
        at_top = (
            rights
            and narrow
            and any(_level(min(rights, key=_height)[0], part[0]) for part in sorted(narrow, key=_height)[:2])
        )
        least = MIN_SHORT_COLUMN_LINES if at_top else MIN_COLUMN_LINES
        if (
            is_clear
            and aligned > len(rights) * 0.6
            and _is_running(narrow, MIN_COLUMN_LINES)
            and _is_running(rights, least)
        ):
            return gutter
    return None


def _height(row: Row) -> float:
    return row[0].y


def _is_running(rows: list[Row], least: int) -> bool:
    """Whether these are wrapped lines of prose: long, and often starting in mid-sentence."""
    texts = ["".join(piece.text for piece in row).strip() for row in rows]
    running = sum(text[:1].islower() or (len(text) > 14 and bool(CHINESE.match(text))) for text in texts)
    lengths = [len(text) + len(CHINESE.findall(text)) for text in texts]
    return len(texts) >= least and running > len(texts) * 0.25 and median(lengths) > 24
