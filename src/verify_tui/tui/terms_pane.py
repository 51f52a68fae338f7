"""A contract's first screen: its key terms, dates and provisions, filling in as they are read."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from rich.segment import Segment
from textual import events
from textual.binding import Binding, BindingType
from textual.message import Message

from verify_tui.presentation import one_line
from verify_tui.schema import Cancelled, Evidence, Outcome, Report

from .base import app_of
from .history import SavedRunScreen
from .pickers import RejectDialog, Rejection
from .rows import Rows
from .run_view import ask_where
from .text import wrapped

if TYPE_CHECKING:
    from verify_tui.workspace.terms import Line, Terms

_MOST_LINES = 3  # for one term; the evidence pane has all of it


class TermsPane(Rows):
    """The key terms, every date, and each party's duties, rights and prohibitions. The dots show the confidence, and ✎
    marks your own correction. Enter opens a line's chain, and r corrects it."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "Chain"),
        Binding("r", "correct", "Correct"),
        Binding("e", "export", "Export"),
    ]

    @dataclass
    class Shown(Message):
        evidence: Evidence

    def __init__(self) -> None:
        super().__init__(classes="pane")
        self.border_title, self.display = "Terms", False
        self.terms: Terms | None = None
        self._rows: list[tuple[Line | None, str, bool]] = []  # each with its text, and whether it is its line's first
        self._is_stale = False

    @property
    def line(self) -> "Line | None":
        return self._rows[self.cursor][0] if self._rows else None

    def on_mount(self) -> None:
        self.set_interval(0.2, lambda: self.on_resize() if self._is_stale else None)

    def load(self, paths: list[Path]) -> None:
        self.terms = app_of(self).workspace.terms(paths) if paths else None
        self.on_resize()

    def read_on(self) -> None:
        """A claim or a review takes over at once, and this goes on from where it was."""
        if terms := self.terms:
            self.border_subtitle = "reading…"
            app_of(self).stream(lambda: terms, self._on_news, self._on_end, gives_way=True)

    def _on_news(self, event: object) -> None:
        self._is_stale = True

    def _on_end(self, error: Exception | None) -> None:
        self.border_subtitle = one_line(str(error), 60) if error and not isinstance(error, Cancelled) else ""
        self.on_resize()

    def on_resize(self) -> None:
        sheets, self._rows, self._is_stale = self.terms.sheets_so_far() if self.terms else [], [], False
        for sheet in sheets:
            if len(sheets) > 1 or sheet.row.error:
                self._rows.append((None, one_line(sheet.row.error.reason if sheet.row.error else sheet.row.name), True))
            for heading, lines in sheet.sections().items():
                self._rows.append((None, one_line(heading), False))
                for line in lines:
                    text = one_line(line.text, _MOST_LINES * max(self.width - 14, 10))
                    self._rows += [(line, text[a:b], not a) for a, b in wrapped(text, self.width - 6)]
        self.resize_to(len(self._rows))

    def action_move(self, rows: int) -> None:
        """From line to line, past headings."""
        starts = [at for at, (line, _, is_first) in enumerate(self._rows) if line and is_first]
        here = max((at for at in starts if at <= self.cursor), default=-1)
        onward = [at for at in starts if at > here] if rows > 0 else [at for at in starts if at < here]
        if onward:
            target = min(onward, key=lambda at: abs(at - self.cursor - rows))
            self.go_to(0 if target == starts[0] else target + _MOST_LINES)  # so that all of it is in view
            self.go_to(target)

    def on_focus(self) -> None:
        self.moved() if self.line else self.action_move(1)

    def on_click(self, event: events.Click) -> None:
        if event.chain > 1:
            self.action_open()

    def moved(self) -> None:
        if self.line and self.line.source:
            self.post_message(self.Shown(self.line.source))

    def draw(self, row: int) -> list[Segment]:
        line, text, is_first = self._rows[row]
        if not line:
            return [Segment(f" {text}", self.look("quote" if is_first else "bar"))]
        is_here = self.has_focus and line is self.line
        base = self.look("cursor" if is_here else "")
        mark = f"{'›' if is_here else ' '}{line.mark} " if is_first else "     "
        return [Segment(mark, base + self.ink(line.confidence or "bar")), Segment(text, base)]

    def action_open(self) -> None:
        line, terms, app = self.line, self.terms, app_of(self)

        def show(outcome: Outcome) -> None:
            app.push_screen(SavedRunScreen(outcome.id), lambda _: self._catch_up(line))

        if line and terms:
            app.background(lambda: terms.open(line), show)

    def action_correct(self) -> None:
        line, terms, app = self.line, self.terms, app_of(self)

        def correct(rejection: Rejection | None) -> None:
            if rejection and line and terms:
                ruling = rejection._asdict()
                app.background(
                    lambda: app.workspace.history.rule(terms.open(line).id, "rejected", **ruling),
                    lambda _: self._catch_up(line),
                )

        if line and isinstance(line.outcome, Report):
            app.push_screen(RejectDialog(line.outcome, None), correct)

    def _catch_up(self, line: "Line | None") -> None:
        """The dates are counted again, as they may rest on what was corrected."""
        if line and (terms := self.terms):
            app_of(self).background(lambda: terms.reread(line), lambda _: self.read_on())

    def action_export(self) -> None:
        from verify_tui.export import export_terms

        endings = ".docx, .html or .md for a summary; .xlsx or .csv for every line; .ics for a calendar"
        if terms := self.terms:
            ask_where(self, "terms.docx", endings, lambda path: export_terms(app_of(self).workspace, terms, path))
