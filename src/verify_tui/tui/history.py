"""Saved runs: the history, the review queue, the dashboard, and a screen for one run."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style
from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.message import Message
from textual.widgets import Footer, Input, Select, Static

from verify_tui.charts import draw_dashboard
from verify_tui.presentation import LEVEL_MARKS, VERDICT_MARKS, one_line, result_of
from verify_tui.schema import Outcome
from verify_tui.store import TRANSITIONS, RunSummary

from .base import app_of
from .guards import ClosesOnce, LineInput
from .rows import Rows
from .run_view import RunView
from .text import plain

_LISTED = 1_000


class RunList(Rows):
    """Saved runs. Enter or a double click opens one."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "choose", "Open")]

    @dataclass
    class Chosen(Message):
        run_id: str

    runs: Sequence[RunSummary] = ()

    def show(self, runs: Sequence[RunSummary]) -> None:
        self.runs = runs
        self.resize_to(len(runs))
        self.border_subtitle = (
            "" if not runs else f"the first {_LISTED:,}" if len(runs) == _LISTED else f"{len(runs):,}"
        )

    def action_choose(self) -> None:
        if self.runs:
            self.post_message(self.Chosen(self.runs[self.cursor].id))

    def on_click(self, event: events.Click) -> None:
        if event.chain > 1:
            self.action_choose()

    def draw(self, row: int) -> list[Segment]:
        run, here = self.runs[row], self.has_focus and row == self.cursor
        base = self.look("cursor" if here else "")
        result = result_of(run.ending)
        marks = f"{'›' if here else ' '}{result.mark} {LEVEL_MARKS.get(run.confidence or '', '   ')} "
        facts = (
            f" {set_cell_size(one_line(run.source), 20)} {run.review_state or run.verdict:<10}"
            if self.width > 60
            else ""
        )
        facts += f" {run.created[:16].replace('T', ' ')}" if self.width > 110 else ""
        room = self.width - len(marks) - (len(facts) and 32 + 17 * (self.width > 110))
        answer = f"{one_line(result.word, max(room // 3, 13))} · " if result.answer else ""
        claim = set_cell_size(one_line(run.claim), max(room - cell_len(answer), 0))
        return [
            Segment(marks, base + self.ink(run.confidence or "muted")),
            Segment(answer, base + Style(bold=True)),
            Segment(claim, base),
            Segment(facts, base + self.ink("muted")),
        ]


class RecentRuns(RunList):
    """This project's latest runs. Enter reopens one."""

    def __init__(self) -> None:
        super().__init__(classes="pane")
        self.border_title = "History"

    def reload(self) -> None:
        app_of(self).background(lambda: app_of(self).workspace.history.find(200), self.show)


class HistoryScreen(ClosesOnce[None]):
    """Type to search claims, conclusions and file names. The review queue is the same list, holding only pending
    runs, with the least certain and most severe first."""

    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss", "Back"),
        Binding("down", "list", "To the list", show=False),
    ]

    def __init__(self, queue: bool = False) -> None:
        super().__init__()
        self._order = "urgent" if queue else "newest"
        self._words = LineInput(placeholder="Search claims and files", compact=True)
        self._verdict = Select([(name, name) for name in VERDICT_MARKS], prompt="any verdict", compact=True)
        self._state = Select(
            [(name, name) for name in TRANSITIONS],
            prompt="any state",
            value="pending" if queue else Select.NULL,
            compact=True,
        )
        self._scope = Select([("this project", False), ("all projects", True)], allow_blank=False, compact=True)
        self._list = RunList(classes="pane")
        self._list.border_title = "Review queue" if queue else "History"
        self._asked: dict[str, Any] = {}

    def compose(self) -> ComposeResult:
        yield Horizontal(self._words, self._verdict, self._state, self._scope, id="filters")
        yield from (self._list, Footer(compact=True, show_command_palette=False))

    @on(events.ScreenResume)
    @on(Input.Changed)
    @on(Select.Changed)
    def _search(self) -> None:
        asked = self._asked = {
            "words": self._words.value,
            "verdict": self._verdict.selection,
            "state": self._state.selection,
            "all_projects": bool(self._scope.selection),
            "order": self._order,
        }
        history = app_of(self).workspace.history

        def show(runs: Sequence[RunSummary]) -> None:
            if asked is self._asked:  # an older search may finish later
                self._list.show(runs)

        app_of(self).background(lambda: history.find(_LISTED, **asked), show)

    @on(Input.Submitted)
    def action_list(self) -> None:
        self._list.focus()

    @on(RunList.Chosen)
    def _open(self, event: RunList.Chosen) -> None:
        self.app.push_screen(SavedRunScreen(event.run_id))


class SavedRunScreen(ClosesOnce[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss", "Back")]

    def __init__(self, run_id: str) -> None:
        super().__init__()
        self._run_id = run_id
        self._claim = Static(classes="pane", id="saved-claim")
        self.run_view = RunView()

    def compose(self) -> ComposeResult:
        yield from (self._claim, self.run_view, Footer(compact=True, show_command_palette=False))

    def on_mount(self) -> None:
        def shown(outcome: Outcome) -> None:
            self._claim.border_title = plain(outcome.check or "Claim")
            self._claim.update(plain(outcome.claim))

        self.run_view.reopen(self._run_id, shown)


class DashboardScreen(ClosesOnce[None]):
    """How often this project's verdicts are adopted. If high confidence is not adopted more than medium, the badge
    cannot be relied on for these contracts."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss", "Back"),
        Binding("p", "switch", "This project / all"),
    ]
    _all_projects = False

    def compose(self) -> ComposeResult:
        yield VerticalScroll(Static(id="charts"), classes="pane")
        yield Footer(compact=True, show_command_palette=False)

    def on_mount(self) -> None:
        workspace = app_of(self).workspace
        self.query_one(".pane").border_title = plain(
            f"Dashboard: {'all projects' if self._all_projects else workspace.project}"
        )
        charts = self.query_one("#charts", Static)
        app_of(self).background(lambda: draw_dashboard(workspace.history.dashboard(self._all_projects)), charts.update)

    def action_switch(self) -> None:
        self._all_projects = not self._all_projects
        self.on_mount()
