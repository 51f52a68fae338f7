"""Contracts by checks, drawn a visible row at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import TYPE_CHECKING, ClassVar

from rich.cells import set_cell_size
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.message import Message

from verify_tui.presentation import KINDS, LEVEL_MARKS, as_corrected, is_disputed, one_line, result_of
from verify_tui.schema import Outcome, Report

from .rows import Rows

if TYPE_CHECKING:
    from verify_tui.workspace.review import Row

DEADLINE = "next notice"  # a column that is not a check; no check id has a space
_CELL = 15
_FINDINGS = {"supported": "yes", "contradicted": "no", "not_addressed": "absent", "undecided": ""}
_STATE_MARKS = {"pending": "", "adopted": "A", "rejected": "R", "doubtful": "D", "overturned": "O"}
# The order of each field when sorting: what most needs attention comes first.
ORDERS = {
    "verdict": KINDS,
    "confidence": ("low", "medium", "high"),
    "review state": ("pending", "doubtful", "overturned", "rejected", "adopted"),
}


def field_of(outcome: Outcome | None, name: str) -> str:
    if outcome is None or name == "verdict":
        return result_of(outcome).kind if outcome else ""
    return (
        "" if not isinstance(outcome, Report) else outcome.confidence if name == "confidence" else outcome.review_state
    )


@dataclass
class View:
    """How the rows are sorted and filtered."""

    filters: dict[str, str] = field(default_factory=dict)
    sort: tuple[str, str] | None = None  # a column and a field

    def admits(self, outcome: Outcome | None) -> bool:
        return all(field_of(outcome, name) == wanted for name, wanted in self.filters.items())

    def arrange(self, rows: Sequence["Row"], columns: Sequence[str]) -> list["Row"]:
        kept = [
            row for row in rows if not self.filters or any(self.admits(row.cells.get(column)) for column in columns)
        ]
        if not self.sort:
            return kept
        column, name = self.sort
        if column == DEADLINE:
            return sorted(kept, key=lambda row: row.deadline or date.max)
        return sorted(kept, key=lambda row: (*ORDERS[name], "").index(field_of(row.cells.get(column), name)))


class Grid(Rows):
    """One row for each contract, with its amendments. ✓ pass, ✗ fail, ? uncertain, ⊘ refused, → an answer; the dots
    show the confidence. ✎ your own answer. A adopted, R rejected, D doubtful, O overturned.
    ! marks a contract with a flag."""

    FIXED = 2
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "step(-1)", "Left", show=False),
        Binding("right", "step(1)", "Right", show=False),
        Binding("enter", "choose", "Chain"),
        Binding("space", "select", "Select"),
    ]

    class Moved(Message):
        pass

    class Chosen(Message):
        pass

    def __init__(self) -> None:
        super().__init__(classes="pane")
        self.view = View()
        self.rows: list[Row] = []
        self.columns: list[str] = [DEADLINE]
        self.selected: set[str] = set()  # run ids
        self._column = self._first = 0

    def show(self, rows: Sequence["Row"], checks: Sequence[str]) -> None:
        self.columns = [*checks, DEADLINE]
        self._column = min(self._column, len(checks))
        self.rows = self.view.arrange(rows, checks)
        self.resize_to(len(self.rows))
        self.moved()

    @property
    def row(self) -> "Row | None":
        return self.rows[self.cursor] if self.rows else None

    @property
    def column(self) -> str:
        return self.columns[self._column]

    @property
    def outcome(self) -> Outcome | None:
        return self.row.cells.get(self.column) if self.row else None

    @property
    def _name_width(self) -> int:
        return min(max(self.width // 4, 16), 40)

    @property
    def _shown(self) -> range:
        fitting = max((self.width - self._name_width) // _CELL, 1)
        self._first = min(max(self._first, self._column - fitting + 1), self._column)
        return range(self._first, min(self._first + fitting, len(self.columns)))

    def moved(self) -> None:
        self.post_message(self.Moved())

    def action_step(self, columns: int) -> None:
        self._column = max(min(self._column + columns, len(self.columns) - 1), 0)
        self.refresh()
        self.moved()

    def action_choose(self) -> None:
        self.post_message(self.Chosen())

    def action_select(self) -> None:
        if isinstance(self.outcome, Report):
            self.selected ^= {self.outcome.id}
        self.action_move(1)

    def select_all(self) -> None:
        """Every cell that the filter admits, or none if some are selected."""
        cells = (row.cells.get(column) for row in self.rows for column in self.columns)
        self.selected = (
            set() if self.selected else {one.id for one in cells if isinstance(one, Report) and self.view.admits(one)}
        )
        self.refresh()
        self.moved()

    def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) and offset.x >= self._name_width:
            self.action_step(min(self._first + (offset.x - self._name_width) // _CELL, self._shown[-1]) - self._column)
        if event.chain > 1:
            self.action_choose()

    def draw(self, row: int) -> list[Segment]:
        if row < 0:
            corner = f" {self._column + 1} of {len(self.columns)}" if row == -2 else " contract"
            headings = [_halves(self.columns[index])[row] for index in self._shown]
            looks = [self.look("bar" if index == self._column else "muted") for index in self._shown]
            return [Segment(corner.ljust(self._name_width), self.look("muted")), *map(Segment, headings, looks)]
        line = self.rows[row]
        name = Segment(
            set_cell_size(("!" if line.flags else " ") + one_line(line.name), self._name_width - 1) + " ",
            self.look("bar" if row == self.cursor else ""),
        )
        if line.error:
            return [name, Segment(f" ⊘ {one_line(line.error.reason)}", self.look("low"))]
        cells = (self._cell(line, self.columns[i], (row, i) == (self.cursor, self._column)) for i in self._shown)
        return [name, *(segment for cell in cells for segment in cell)]

    def _cell(self, row: "Row", column: str, here: bool) -> list[Segment]:
        outcome = row.cells.get(column)
        chosen = outcome is not None and outcome.id in self.selected
        base = self.look("cursor" if here else "quote" if chosen else "")
        lead = Segment("›" if here else "*" if chosen else " ", base)
        if not isinstance(outcome, Report) or not self.view.admits(outcome):
            text = (
                str(row.deadline or "–")
                if column == DEADLINE
                else "n/a"
                if column in row.skipped
                else "·"
                if outcome is None
                else ""
                if outcome.ok
                else "⊘"
            )
            return [lead, Segment(text.ljust(_CELL - 1), base + self.ink("muted"))]
        look = base + self.ink("bar" if is_disputed(outcome) else outcome.confidence)
        # Colour is confidence, so a failure is told by its reversed mark.
        result = result_of(outcome)
        mark = Segment(result.mark, look + Style(reverse=result.kind == "fail"))
        state = _STATE_MARKS[outcome.review_state].ljust(1)
        return [
            lead,
            mark,
            Segment((" ✎ " if is_disputed(outcome) else LEVEL_MARKS[outcome.confidence]) + state, look),
            Segment(set_cell_size(one_line(_says(outcome), _CELL - 6), _CELL - 6), base),
        ]


def _says(report: Report) -> str:
    """A question's result, or else the finding or value. "Not addressed" does not fit a cell."""
    result, report = result_of(report), as_corrected(report)
    if result.kind == "rejected":
        return "rejected"
    if result.of_a_question and report.finding != "not_addressed":
        return result.title
    return report.answer if report.answer and report.claim.endswith(("?", "？")) else _FINDINGS[report.finding]


def _halves(name: str) -> tuple[str, str]:
    """A column's heading on two lines, broken at a hyphen where one falls well."""
    room = _CELL - 1
    cut = len(name) if len(name) <= room else max(name.rfind("-", 3, room), name.rfind(" ", 3, room)) + 1 or room
    return set_cell_size(f" {name[:cut]}", _CELL), set_cell_size(f" {one_line(name[cut:], room)}", _CELL)
