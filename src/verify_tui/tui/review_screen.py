"""A review: the grid filling in, and ruling on many results at once."""

from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Footer, Static

from verify_tui import presentation as say
from verify_tui.contracts.playbooks import PlaybookCheck
from verify_tui.paths import expanded
from verify_tui.schema import Outcome, Progress, Report
from verify_tui.workspace.review import Cell, Review, Row

from .base import app_of
from .dialogs import Choice, Prompt, TextDialog
from .grid import DEADLINE, ORDERS, Grid
from .guards import ClosesOnce
from .history import SavedRunScreen
from .pickers import CheckPicker, RejectDialog, Rejection
from .run_view import ask_where
from .text import LEVEL_STYLES, MUTED, highlighted, plain, style_of

_BAR = 12


class ReviewScreen(ClosesOnce[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "back", "Back"),
        Binding("a", "adopt", "Adopt"),
        Binding("r", "correct", "Correct"),
        Binding("f", "filter", "Filter"),
        Binding("s", "sort", "Sort"),
        Binding("q", "ask", "Ask"),
        Binding("c", "checks", "Pick the checks", show=False),
        Binding("e", "export", "Export", show=False),
        Binding("E", "export(True)", "Export a memo with every chain", show=False),
        Binding("w", "comments", "Write the issues as Word comments", show=False),
        Binding("asterisk", "select_all", "Select all that the filter shows", show=False),
        Binding("g", "regroup", "Regroup this contract", show=False),
        Binding("l", "learn", "Run again with what your rulings have taught", show=False),
    ]

    def __init__(self, review: Review) -> None:
        super().__init__()
        self.review = review
        self.grid = Grid()
        self._all_checks = list(review.playbook.checks)
        self._progress = Static(id="bar")
        self._detail = Static(classes="pane", id="cell")
        self._message = ""
        self._stale = True

    def compose(self) -> ComposeResult:
        yield from (self._progress, self.grid, self._detail, Footer(compact=True, show_command_palette=False))

    def on_mount(self) -> None:
        self.set_interval(0.2, self._catch_up)  # results can arrive far faster than a grid is worth redrawing
        self._work()

    def _work(self) -> None:
        self._message, self._stale = "Starting", True
        app_of(self).stream(lambda: self.review, self._on_event, self._on_end)

    def _on_event(self, event: Progress | Cell) -> None:
        self._message, self._stale = event.message if isinstance(event, Progress) else "", True

    def _on_end(self, error: Exception | None) -> None:
        self._message = "Stopped" if error else ""
        self._redraw()
        if self.review.notes:
            self.notify(say.one_line(" ".join(self.review.notes[:3])), markup=False)
        if error:
            app_of(self).show_error(error)

    def _catch_up(self) -> None:
        if self._stale:
            self._redraw()

    def _redraw(self) -> None:
        review, view, self._stale = self.review, self.grid.view, False
        self.grid.show(review.rows, [check.id for check in review.playbook.checks])
        done, total = review.done, review.total
        filled = _BAR * done // max(total, 1)
        seconds = review.seconds_left if done < total else None
        left = (
            ""
            if seconds is None
            else f", about {seconds / 60:.0f} min left"
            if seconds > 90
            else f", about {seconds:.0f} s left"
        )
        progress = self._message or f"{'█' * filled}{'░' * (_BAR - filled)} {done:,} of {total:,}{left}"
        self._progress.update(
            Content.assemble((f" {say.one_line(review.playbook.name)} ", "bold reverse"), " ", plain(progress))
        )
        arranged = [
            *(f"{name}: {value}" for name, value in view.filters.items()),
            *([f"sorted by {view.sort[0]}"] if view.sort else []),
        ]
        self.grid.border_title = plain(", ".join([f"{len(self.grid.rows):,} contracts", *arranged]))

    @on(Grid.Moved)
    def _describe(self) -> None:
        row, outcome = self.grid.row, self.grid.outcome
        check = next((check for check in self.review.playbook.checks if check.id == self.grid.column), None)
        self.grid.border_subtitle = f"{len(self.grid.selected):,} selected" if self.grid.selected else ""
        self._detail.border_title = plain(f"{row.name}: {self.grid.column}" if row else "")
        lines = [
            plain(check.text if check else "The next last day for giving notice, with renewals rolled forward.", "bold")
        ]
        if isinstance(outcome, Report):
            badge = (say.badge(outcome), style_of(outcome))
            lines.append(Content.assemble(badge, " ", plain(say.conclusion_after_result(outcome))))
        elif refusal := outcome or (row and row.error):
            lines.append(plain(refusal.reason))
        lines += [plain(f"! {flag}", LEVEL_STYLES["low"]) for flag in (row.flags if row else [])]
        if isinstance(outcome, Report) and outcome.evidence[0].type == "doc" and not say.is_disputed(outcome):
            piece = outcome.evidence[0]
            quote = say.excerpt(piece, max(self._detail.content_size.width - 2, 20) if piece.deciding else 0)
            lines.append(Content.assemble(("“", MUTED), highlighted(quote, MUTED), ("”", MUTED)))
        self._detail.update(Content("\n").join(lines))

    @on(Grid.Chosen)
    def _open(self) -> None:
        if outcome := self.grid.outcome:
            load = app_of(self).workspace.history.load
            self.app.push_screen(
                SavedRunScreen(outcome.id), lambda _: app_of(self).background(lambda: [load(outcome.id)], self._replace)
            )

    def _replace(self, outcomes: Sequence[Outcome]) -> None:
        by_id = {outcome.id: outcome for outcome in outcomes}
        for row in self.review.rows:
            row.cells |= {name: by_id[old.id] for name, old in list(row.cells.items()) if old.id in by_id}
        self._redraw()

    def action_select_all(self) -> None:
        self.grid.select_all()

    def action_adopt(self) -> None:
        chosen = list(self.grid.selected) or [outcome.id for outcome in [self.grid.outcome] if outcome]

        def adopted(reports: Sequence[Report]) -> None:
            self.grid.selected = set()
            self._replace(reports)
            self.notify(f"Adopted {len(reports):,}.", timeout=2)

        app_of(self).background(lambda: app_of(self).workspace.history.adopt_all(chosen), adopted)

    def action_correct(self) -> None:
        outcome, history = self.grid.outcome, app_of(self).workspace.history

        def correct(rejection: Rejection | None) -> None:
            if rejection and outcome:
                app_of(self).background(
                    lambda: [history.rule(outcome.id, "rejected", **rejection._asdict())], self._replace
                )

        if isinstance(outcome, Report):
            self.app.push_screen(RejectDialog(outcome, None), correct)

    def action_filter(self) -> None:
        def chosen(choice: tuple[str, str] | None) -> None:
            if choice:
                self.grid.view.filters = self.grid.view.filters | dict([choice]) if choice[0] else {}
                self.grid.selected = set()  # what is out of sight must not be adopted
                self._redraw()

        choices = [(f"{name}: {value}", (name, value)) for name, values in ORDERS.items() for value in values]
        self.app.push_screen(Choice("Show only (filters add up)", [("everything", ("", "")), *choices]), chosen)

    def action_sort(self) -> None:
        def chosen(name: str | None) -> None:
            if name is not None:
                self.grid.view.sort = (DEADLINE if name == DEADLINE else self.grid.column, name) if name else None
                self._redraw()

        choices = [(f"{self.grid.column}: {name}", name) for name in ORDERS if self.grid.column != DEADLINE]
        self.app.push_screen(Choice("Sort by", [*choices, (DEADLINE, DEADLINE), ("file name", "")]), chosen)

    def action_ask(self) -> None:
        def asked(question: str | None) -> None:
            if question:
                app_of(self).background(lambda: self.review.add_question(question), added)

        def added(check: PlaybookCheck) -> None:
            self._all_checks.append(check)
            self._redraw()
            self.grid.action_step(len(self.grid.columns) - 2 - self.grid.columns.index(self.grid.column))
            self._work()

        self.app.push_screen(Prompt("Add a column", "A claim or a question, to ask of every contract:"), asked)

    def action_checks(self) -> None:
        def chosen(ids: list[str] | None) -> None:
            if ids:
                self.review.playbook = self.review.playbook.but(checks=[c for c in self._all_checks if c.id in ids])
                self._work()

        checks = [(check.id, check.text) for check in self._all_checks]
        self.app.push_screen(CheckPicker(checks, self.grid.columns), chosen)

    def action_learn(self) -> None:
        self.review.start_over()
        self._work()

    def action_regroup(self) -> None:
        row, workspace = self.grid.row, app_of(self).workspace

        def chosen(move: tuple[Path, Path | None] | None) -> None:
            if move:
                app_of(self).background(lambda: workspace.regroup(*move), lambda _: self.action_learn())

        if row and not row.error:
            self.app.push_screen(Choice("Regroup", _moves(row, self.review.rows)), chosen)

    def action_export(self, chains: bool = False) -> None:
        from verify_tui.export import export_review

        endings = ".xlsx or .csv for the grid; .docx, .md, .html or .json for a memo"
        ask_where(
            self,
            f"{self.review.playbook.name}-review.{'docx' if chains else 'xlsx'}",
            endings,
            lambda path: export_review(app_of(self).workspace, self.review, path, chains),
        )

    def action_comments(self) -> None:
        from verify_tui.export import export_comments

        def write(folder: str | None) -> None:
            if folder:
                app_of(self).background(
                    lambda: export_comments(app_of(self).workspace, self.review, expanded(folder)),
                    lambda told: self.app.push_screen(TextDialog("Word comments", "\n".join(told))),
                )

        self.app.push_screen(Prompt("Word comments", "The folder for the copies:", "."), write)

    def action_back(self) -> None:
        app_of(self).stop()
        self.dismiss()


def _moves(row: Row, rows: Sequence[Row]) -> list[tuple[str, tuple[Path, Path | None]]]:
    apart: list[tuple[str, tuple[Path, Path | None]]] = [
        (f"Give {path.name} a row of its own", (path, None)) for path in row.paths[1:]
    ]
    others = [other.paths[0] for other in rows if other is not row and not other.error]
    return apart + [(f"{row.paths[-1].name} amends {other.name}", (row.paths[-1], other)) for other in others]
