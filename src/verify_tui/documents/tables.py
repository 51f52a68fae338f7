"""A table row as lines, for the formats that mark their tables."""

from .lines import CELL_BREAK, Kind, Line
from .markers import is_bare_marker

MAX_ROW = 1_200  # characters; a longer row is a page laid out with a table


def row_lines(cells: list[list[Line]]) -> list[Line]:
    """One line that keeps a label with its value, unless the table only indents or frames paragraphs."""
    cells = [cell for cell in cells if cell]
    while len(cells) > 1 and len(cells[0]) == 1 and is_bare_marker(cells[0][0].text):
        number = cells.pop(0)[0]
        cells[0][0].text = f"{number.text} {cells[0][0].text}"
    lines = [line for cell in cells for line in cell]
    if len(cells) < 2:
        return lines
    texts = [" ".join(line.text for line in cell) for cell in cells]
    first = lines[0]
    if sum(map(len, texts)) <= MAX_ROW and not any(line.kind is Kind.ROW for line in lines):
        return [Line(CELL_BREAK.join(texts), first.page, Kind.ROW, after_break=first.after_break)]
    if len(cells[0]) == 1 and len(first.text) < 80:
        lines[:2] = [Line(first.text + CELL_BREAK + lines[1].text, first.page, Kind.PARAGRAPH)]
    return lines
