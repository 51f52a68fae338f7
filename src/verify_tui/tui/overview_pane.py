"""An export's first screen, and the table of what changed between two exports."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from textual import events
from textual.binding import Binding, BindingType
from textual.message import Message

from verify_tui import presentation as say
from verify_tui.schema import Impact, OperationChange, Overview, Traffic

from .dialogs import Choice
from .rows import Rows

_CELL = 8
_HEADS = ("count", "errors", "rate", "p50", "p95", "p99")


def _fitted(name: str, room: int) -> str:
    """Names differ at both ends, so the middle goes."""
    name, room = say.one_line(name), max(room, 4)
    return set_cell_size(f"{name[: room // 2 - 1]}…{name[-(room // 2) :]}" if cell_len(name) > room else name, room)


class OverviewPane(Rows):
    """Requests, errors and latency over time, and by service, operation and call, with the worst first. – is unknown.
    Enter opens a row's traces, and c turns one of its figures into a verified claim."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "Traces"),
        Binding("c", "claim", "Verify a figure"),
        Binding("b", "app.baseline", "Baseline"),
        Binding("e", "screen.postmortem", "Postmortem"),
        Binding("E", "screen.export_overview", "Export these tables", show=False),
        Binding("slash", "all_traces", "Filter the traces", show=False),
        Binding("right", "table(1)", "The next table", show=False),
        Binding("left", "table(-1)", "The table before", show=False),
    ]

    @dataclass
    class Opened(Message):
        selector: str

    @dataclass
    class Claimed(Message):
        rule: str

    def __init__(self) -> None:
        super().__init__(classes="pane")
        self.border_title, self.display = "Overview", False
        self.overview: Overview | None = None
        self._impact: Impact | None = None
        self._rows: list[Traffic | str | tuple[str]] = []  # figures, a line of a chart, or a table's heading

    @property
    def row(self) -> Traffic | None:
        return row if self._rows and isinstance(row := self._rows[self.cursor], Traffic) else None

    def show(self, overview: Overview | None, impact: Impact | None = None) -> None:
        self.overview, self._impact = overview, impact
        self.border_subtitle = say.overview_extent(overview) if overview else "reading…"
        self.on_resize()

    def on_resize(self) -> None:
        kept, self._rows = self.row, []
        if self.overview:
            self._rows += say.overview_charts(self.overview, self._impact, self.width)
            for at, (heading, rows) in enumerate(say.overview_tables(self.overview).items()):
                self._rows += [(heading,), *[self.overview.total] * (not at), *rows]
        self.resize_to(len(self._rows))
        figures = [at for at, row in enumerate(self._rows) if isinstance(row, Traffic)]
        self.cursor = next((at for at in figures if self._rows[at] is kept), figures[0] if figures else 0)

    def action_move(self, rows: int) -> None:
        figures = [at for at, row in enumerate(self._rows) if isinstance(row, Traffic)]
        if onward := [at for at in figures if (at - self.cursor) * rows > 0]:
            target = min(onward, key=lambda at: abs(at - self.cursor - rows))
            self.go_to(target, lead=target if target == figures[0] else None)

    def action_table(self, direction: int) -> None:
        starts = [at + 1 for at, row in enumerate(self._rows) if isinstance(row, tuple)]
        if 0 <= (place := sum(start <= self.cursor for start in starts) - 1 + direction) < len(starts):
            self.go_to(starts[place], lead=1 if place else starts[0])

    def on_click(self, event: events.Click) -> None:
        if event.chain > 1:
            self.action_open()

    def action_open(self) -> None:
        if self.row:
            self.post_message(self.Opened(self.row.selector))

    def action_all_traces(self) -> None:
        self.post_message(self.Opened(""))

    def action_claim(self) -> None:
        def chosen(rule: str | None) -> None:
            if rule:
                self.post_message(self.Claimed(rule))

        if row := self.row:
            shown = dict(zip(say.FIGURES, say.traffic_figures(row), strict=True)) | {"error_logs": f"{row.error_logs}"}
            choices = [(f"{say.spoken(name)}: {shown[name]}", rule) for name, rule in row.claims.items()]
            self.app.push_screen(
                Choice(f"Verify a figure of {say.one_line(say.traffic_name(row), 40)}", choices), chosen
            )

    def draw(self, at: int) -> list[Segment]:
        row = self._rows[at]
        if isinstance(row, str):
            return [Segment(f" {row}", self.look() + (self.ink("low") if "▲" in row else None))]
        has_logs = bool(self.overview and self.overview.logs)
        if isinstance(row, tuple):
            name, cells, look = row[0], [*_HEADS, "err logs" * (row[0] == "Services")], self.look("bar")
        else:
            name, logs = say.traffic_name(row), "" if row.error_logs is None else f"{row.error_logs:,}"
            cells = [*say.traffic_figures(row), logs]
            look = self.look("cursor" if at == self.cursor and self.has_focus else "")
            look += self.ink("low") if row.errors or row.error_logs else None
        # Where no span has a status, two columns of dashes would only crowd out the names.
        has_errors = bool(self.overview and any(one.errors is not None for one in self.overview.services))
        kept = [
            cell for place, cell in enumerate(cells) if {1: has_errors, 2: has_errors, 6: has_logs}.get(place, True)
        ]
        figures = "".join(
            cell.rjust(_CELL + (self.width > 100 or (place == len(kept) - 1 and has_logs)))
            for place, cell in enumerate(kept)
        )
        mark = "›" if at == self.cursor and self.has_focus else " "
        return [Segment(mark + _fitted(name, min(self.width - len(figures) - 1, 90)) + figures, look)]


class OperationsPane(Rows):
    """Each operation before and after, with those that changed most first."""

    FIXED = 1

    def __init__(self) -> None:
        super().__init__(classes="pane")
        self.border_title, self.display = "Operations", False
        self._rows: list[list[str]] = []
        self._widths: list[int] = []

    def show(self, changes: Sequence[OperationChange]) -> None:
        self._rows, self.display = say.changes_table(changes), bool(changes)
        self._widths = [max(map(len, column)) + 2 for column in zip(*self._rows, strict=True)]
        self.resize_to(len(changes))

    def draw(self, row: int) -> list[Segment]:
        cells = self._rows[row + 1]
        figures = "".join(
            cells[at].rjust(self._widths[at]) for at in ((1, 2, 3, 4) if self.width >= 110 else (1, 2, 4))
        )
        look = self.look("bar" if row < 0 else "cursor" if row == self.cursor and self.has_focus else "")
        return [Segment(f" {_fitted(cells[0], min(self.width - len(figures) - 1, 90))}{figures}", look)]
