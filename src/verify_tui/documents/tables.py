"""Tables as lines, in which each value keeps the headings of its row and column."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from .limits import MAX_COLUMNS, MAX_TAGS, MAX_TEXT_CHARACTERS, require_at_most
from .lines import APART, CELL_BREAK, Cell, Kind, Line
from .markers import is_bare_marker, read_marker
from .wording import is_closed, is_prose

MAX_ROW = 1_200  # characters; a longer row is a page laid out with a table
MAX_HEADING = 80
MAX_HEADING_ROWS, MAX_HEADED_COLUMNS = 3, 60

_MEASURES = [
    re.compile(pattern, re.I)
    for pattern in (
        r"[$£€¥₹]|\b(?:USD|EUR|GBP|HKD|RMB|CNY|CHF)\b ?\d|\d,\d{3}\b|\d\.\d\d\b(?! ?%)|\d ?万?元",
        r"\d ?(?:%|per ?cent)",
        r"\d\)? ?(?:business |working |calendar )?(?:minutes?|hours?|days?|weeks?|months?|years?|[天日])",
        r"\d[/.-]\d+[/.-]\d|\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? \d",
    )
]
_BOXES = ("☐", "☒", "☑", "□")
_NAMES_VALUES = re.compile(
    r"(?i)fee|price|rate|amount|rent|charge|cost|credit|discount|period|term|notice|total|salary|pay|limit|cap\b|qty"
    r"|quantit|value|percent|days|time|commission|royalt|deposit|sum\b|units|number|date|share|level|target|[%$£€]"
    r"|month|annual|year|hours|volume|bonus|penalt|premium|[额价费率期量]"
)
_SIGNING = re.compile(r"/s/|_{3}|-{4}|…|\.{5}|[:：]$|^(?:By|Name|Title|Date):|^Signature$")
_OPENS_VALUE, _CLOSES_VALUE = re.compile(r"(?:US|HK|[ACS])?[$£€¥]"), re.compile(r"\)?%|\)")


@dataclass(slots=True)
class GridCell:
    """A cell of a format that marks its tables."""

    lines: list[Line]
    columns: int = 1
    rows: int = 1
    is_heading: bool = False
    goes_on: bool = False  # it is merged with the cell above


def grid_lines(rows: Sequence[Sequence[GridCell]]) -> list[Line]:
    """A merged cell stands in each row that it covers."""
    lines: list[Line] = []
    above: dict[int, tuple[GridCell, int]] = {}  # by column: the cell, and the row after its last
    size = count = 0
    for number, row in enumerate(rows):
        spanning = {column: cell for column, (cell, end) in above.items() if end > number}
        placed, column = dict(spanning), 0
        for cell in row:
            while column in spanning:
                column += spanning[column].columns
            cell.columns = max(1, min(cell.columns, MAX_COLUMNS))
            if cell.goes_on and column in above:
                spanning[column] = cell = above[column][0]
            placed[column] = cell
            column += cell.columns
        above = {at: above[at] if at in spanning else (cell, number + cell.rows) for at, cell in placed.items()}
        if any(cell.lines for column, cell in placed.items() if column not in spanning):
            lines += _row_lines(sorted(placed.items()), set(spanning))
            size += len(lines[-1].text)
        count += len(placed)
        require_at_most(size, MAX_TEXT_CHARACTERS, "characters")
        require_at_most(count, MAX_TAGS, "table cells")
    if first := next((line for line in lines if line.cells), None):
        first.starts_table = True
    return lines


def _row_lines(placed: list[tuple[int, GridCell]], repeated: set[int]) -> list[Line]:
    """One line that keeps a label with its value, unless the table only indents or frames paragraphs."""
    placed = [(column, cell) for column, cell in placed if cell.lines]
    own = [line for column, cell in placed if column not in repeated for line in cell.lines]
    apart = [line for line in own if line.kind in APART]
    cells = [
        Cell(text, column, column + cell.columns, cell.is_heading)
        for column, cell in placed
        if (text := _cell_text([line.text for line in cell.lines if line.kind not in APART]))
    ]
    is_short = sum(len(cell.text) for cell in cells) <= MAX_ROW and not any(line.kind is Kind.ROW for line in own)
    if is_short and len(cells := joined_cells(cells)) > 1:
        return [replace(row_line(cells), page=own[0].page, after_break=own[0].after_break), *apart]
    while len(own) > 1 and is_bare_marker(own[0].text):
        own[:2] = [replace(own[1], text=f"{own[0].text} {own[1].text}", after_break=own[0].after_break)]
    if len(own) == 1 and is_short:
        own[0].cells = tuple(cells)
    elif len(own) > 1 and len(placed) > 1 and placed[0][1].lines == own[:1] and len(own[0].text) < MAX_HEADING:
        own[:2] = [Line(own[0].text + CELL_BREAK + own[1].text, own[0].page, Kind.PARAGRAPH)]
    return own


def _cell_text(paragraphs: list[str]) -> str:
    """An option that has a paragraph to itself must still be seen to end there."""
    ends = (";" * (text[0] in _BOXES and not is_closed(text)) for text in paragraphs[:-1])
    return " ".join(text + end for text, end in zip(paragraphs, [*ends, ""], strict=False))


def joined_cells(cells: Sequence[Cell]) -> list[Cell]:
    """A clause's number, a tick box and a currency sign often have cells of their own."""
    joined: list[Cell] = []
    boxes_lead = bool(cells) and cells[-1].text not in _BOXES and sum(cell.text in _BOXES for cell in cells) > 1
    for cell in cells:
        last = joined[-1] if joined else None
        if last and (_OPENS_VALUE.fullmatch(last.text) or _CLOSES_VALUE.fullmatch(cell.text)):
            joined[-1] = replace(last, text=last.text + cell.text, right=cell.right)
        elif (last and boxes_lead and last.text in _BOXES and cell.text not in _BOXES) or (
            last and len(joined) == 1 and is_bare_marker(last.text) and not _is_figure(last.text, cell.text)
        ):
            joined[-1] = replace(cell, text=f"{last.text} {cell.text}")
        else:
            joined.append(cell)
    return joined


def _is_figure(text: str, beside: str) -> bool:
    """Whether "99.5" is a value of its own, and not the number of the clause beside it."""
    return text[0].isdecimal() and not re.match(r"[^\W\d]|[(“\"]", beside)


def row_line(cells: Sequence[Cell]) -> Line:
    return Line(CELL_BREAK.join(cell.text for cell in cells), kind=Kind.ROW, cells=tuple(cells))


def add_headings(lines: list[Line]) -> None:
    """Write each table's column headings into the rows beneath them."""
    for table in _tables(lines):
        start = next((index for index, line in enumerate(table) if len(line.cells) > 1), len(table))
        rows = table[start:]
        count = heading_rows([line.cells for line in rows])
        headings, group = rows[:count], ""
        for line in rows[count:] if count else ():
            if len(line.cells) == 1 and line.cells[0].left < headings[-1].cells[-1].left:
                is_label = len(line.text) < MAX_HEADING and not is_prose(line.text) and not _measure(line.text)
                group = f"{line.text.rstrip(':')}: " * is_label  # a row across the table heads those below it
            elif all(line.text != heading.text for heading in headings):  # they may be repeated on each page
                group *= not re.match(r"(?i)(?:grand )?total|[合总]计", line.text)
                line.text = group + CELL_BREAK.join(_labelled(line.cells, headings))


def _tables(lines: list[Line]) -> Iterator[list[Line]]:
    table: list[Line] = []
    for line in lines:
        if line.kind in APART:
            continue
        goes_on = line.after_break and table and len(line.cells) == len(table[-1].cells) and _has_measure(line.cells)
        if table and (not line.cells or (line.starts_table and not goes_on)):
            yield table
            table = []
        table += [line] if line.cells else []
    yield table


def heading_rows(rows: Sequence[Sequence[Cell]]) -> int:
    """How many of a table's first rows are headings."""
    body = [row for row in rows[1:] if len(row) > 1]
    if (
        not body
        or not 1 < len(rows[0]) <= MAX_HEADED_COLUMNS
        or any(len(cell.text) > MAX_HEADING or cell.text.endswith((":", "：", "_")) for cell in rows[0])
    ):
        return 0
    if not (all(cell.is_heading for cell in rows[0]) or _looks_like_headings(rows[0], body)):
        return 0
    count = 1
    while count < min(MAX_HEADING_ROWS, len(rows) - 1):
        below = rows[count]
        splits = any(sum(_overlap(cell, part) > 0 for part in below) > 1 for cell in rows[count - 1][-2:])
        if not (all(cell.is_heading for cell in below) or (splits and not re.search(r"\d|[☐☒]", below[-1].text))):
            break
        count += 1
    return count


def _looks_like_headings(first: Sequence[Cell], body: Sequence[Sequence[Cell]]) -> bool:
    """Many files do not say. A list of labels and values, such as an order form's, has none."""
    if any(is_prose(cell.text) or re.search("[☐☒]|: ", cell.text) for cell in first) or read_marker(first[0].text):
        return False
    if any(re.search(r"\d", cell.text) and _measure(cell.text) == _measure(body[0][-1].text) > 0 for cell in first):
        return False
    if any(_measure(cell.text) in (1, 4) and re.search(r"[1-9]", cell.text) for cell in first):
        return False
    if any(_SIGNING.search(cell.text) for row in (first, *body[:3]) for cell in row):
        return False
    # Labels and values in turn, as in "Customer, Acme Ltd, Supplier, Beta Inc".
    is_in_pairs = len(first) in (2, 4) and not any(re.search(r"\d", row[2].text) for row in body if len(row) == 4)
    if (
        is_in_pairs
        and len(first) == max(map(len, body))
        and not any(_NAMES_VALUES.search(cell.text) for cell in first[1::2])
    ):
        return False
    if max(map(len, body)) > 2:
        has_figures = any(re.search(r"\d|[☐☒]", cell.text) for cell in body[0][1:])
        is_regular = len(body) > 1 and len(body[0]) == len(body[1]) == len(first)
        return all(not cell.text[0].islower() for cell in first) and (has_figures or is_regular)
    kinds = {_measure(row[-1].text) or -row[-1].text.replace(",", "").isdecimal() for row in body}
    return len(body) > 1 and len(kinds) == 1 and 0 not in kinds


def _measure(text: str) -> int:
    """1 for an amount, 2 for a percentage, 3 for a period, 4 for a date, else 0."""
    return next((number for number, pattern in enumerate(_MEASURES, 1) if pattern.search(text)), 0)


def _has_measure(cells: Sequence[Cell]) -> bool:
    return any(_measure(cell.text) and re.search(r"[1-9]", cell.text) for cell in cells)


def _overlap(one: Cell, other: Cell) -> float:
    """Less than nothing by the gap between them."""
    return min(one.right, other.right) - max(one.left, other.left)


def _labelled(cells: Sequence[Cell], headings: list[Line]) -> Iterator[str]:
    *upper, lowest = (line.cells for line in headings)
    for index, cell in enumerate(cells):
        above = [one for one in lowest if _overlap(one, cell) > (one.right - one.left) * 0.6]
        # On a page, a heading may be set to the left or centred, and its figures to the right.
        if len(cells) == len(lowest) and len(above) < 2:
            above = [lowest[index]]
        above = above or [max(lowest, key=lambda one: _overlap(one, cell))]
        names_row = cell.left <= lowest[0].left or above[0] is lowest[0]
        if (
            index == 0
            and names_row
            and (
                cell.text[0].isalpha()
                or cell.text[0] in _BOXES
                or len(cell.text) > 40
                or _overlap(lowest[0], cell) <= 0
            )
        ):
            yield cell.text
            continue
        for heading in above:
            names = [one.text for row in upper for one in row if _overlap(one, heading) > 0]
            yield f"{' '.join(dict.fromkeys([*names[: len(upper)], heading.text]))}: {cell.text}"
