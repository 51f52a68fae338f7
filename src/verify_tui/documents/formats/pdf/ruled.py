"""Tables that are drawn with lines, which show exactly where each cell is, however it wraps or is merged."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable

from ...aligned import Table
from ...layout import Piece, Row, rows_of
from ...lines import Line
from ...tables import MAX_ROW, GridCell, grid_lines
from .drawing import THICKEST_RULE
from .geometry import Box

SNAP = 3.5  # points within which two lines are one
MAX_RULES = 3_000

Rule = tuple[float, float, float]  # where it stands, and its two ends


class Ruling:
    """The lines of one page, upright."""

    def __init__(self, rules: list[Box]) -> None:
        rules = rules if len(rules) <= MAX_RULES else []
        self._level = _joined(
            (box.middle[1], box.left, box.right) for box in rules if box.height <= THICKEST_RULE < box.width
        )
        self._upright = _joined(
            (box.middle[0], box.top, box.bottom) for box in rules if box.width <= THICKEST_RULE < box.height
        )

    def __bool__(self) -> bool:
        return len(self._level) > 1 and len(self._upright) > 2

    def cell_at(self, x: float, y: float) -> Box | None:
        (left, right), (top, bottom) = _around(self._upright, x, y), _around(self._level, y, x, self._spans(x, y))
        if left is None or right is None:
            return None
        # A row that goes on over a page break is open at one end.
        return Box(left[0], top[0] if top else left[1], right[0], bottom[0] if bottom else left[2])

    def _spans(self, x: float, y: float) -> float:
        """How long a line must be to part two rows here. An underline is shorter."""
        left, right = _around(self._upright, x, y)
        return right[0] - left[0] - 2 * SNAP if left and right else 0


def _joined(rules: Iterable[Rule]) -> list[Rule]:
    """Each line once, with the pieces that it was drawn in put together."""
    groups: list[list[Rule]] = []
    for rule in sorted(rules):
        if not groups or rule[0] - groups[-1][0][0] > SNAP:
            groups.append([])
        groups[-1].append(rule)
    joined: list[Rule] = []
    for group in groups:
        place = group[0][0]
        for _, start, end in sorted(group, key=lambda rule: rule[1]):
            if joined and joined[-1][0] == place and start <= joined[-1][2] + SNAP:
                joined[-1] = place, joined[-1][1], max(end, joined[-1][2])
            else:
                joined.append((place, start, end))
    return joined


def _around(rules: list[Rule], place: float, along: float, least: float = 0) -> tuple[Rule | None, Rule | None]:
    """The nearest line on each side of a point."""
    at = bisect_left(rules, (place,))

    def nearest(indexes: range) -> Rule | None:
        return next((rules[i] for i in indexes if rules[i][1] <= along <= rules[i][2] >= rules[i][1] + least), None)

    return nearest(range(at - 1, -1, -1)), nearest(range(at, len(rules)))


def ruled_tables(
    rows: list[Row], ruling: Ruling, read: Callable[[list[Row]], list[Line]]
) -> tuple[list[Row], list[Table]]:
    """The rows that stand outside tables, and the tables. `read` gives the lines of one cell."""
    cells: dict[Box, list[Piece]] = defaultdict(list)
    for piece in (piece for row in rows for piece in row):
        if cell := ruling.cell_at((piece.x + piece.right) / 2, piece.y - 0.3 * piece.size):
            cells[cell].append(piece)
    groups: list[list[Box]] = []
    bottom = 0.0
    for cell in sorted(cells, key=lambda cell: (cell.top, cell.left)):
        if sum(len(piece.text) for piece in cells[cell]) > 2 * MAX_ROW or _is_frame(cell, cells):
            continue
        if not groups or cell.top > bottom + 2 * SNAP:
            groups.append([])
            bottom = cell.bottom
        groups[-1].append(cell)
        bottom = max(bottom, cell.bottom)
    groups = [
        group for group in groups if len({cell.left for cell in group}) > 1 and len({cell.top for cell in group}) > 1
    ]
    inside = {id(piece) for group in groups for cell in group for piece in cells[cell]}
    tables = [(group[0].top, _lines({cell: read(rows_of(cells[cell])) for cell in group})) for group in groups]
    outside = ([piece for piece in row if id(piece) not in inside] for row in rows)
    return [row for row in outside if row], tables


def _is_frame(cell: Box, cells: dict[Box, list[Piece]]) -> bool:
    """Whether it is a frame around a page or around other cells."""
    return cell.height > 200 and any(other != cell and cell.holds(*other.middle) for other in cells)


def _lines(cells: dict[Box, list[Line]]) -> list[Line]:
    columns = sorted({side for cell in cells for side in (cell.left, cell.right)})
    tops = sorted({cell.top for cell in cells})
    grid: list[list[GridCell]] = []
    for top in tops:
        row: list[GridCell] = []
        done = 0
        for cell in sorted(cell for cell in cells if cell.top <= top < cell.bottom - SNAP):
            start, end = columns.index(cell.left), columns.index(cell.right)
            row += [GridCell([], start - done)] * (start > done)
            row.append(GridCell(cells[cell], end - start, goes_on=cell.top < top))
            done = end
        grid.append(row)
    return grid_lines(grid)
