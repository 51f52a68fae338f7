"""The first screen: the open files, the claim box and the run."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, cast

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.screen import Screen
from textual.suggester import SuggestFromList
from textual.widgets import Footer, Input, OptionList, Static

from verify_tui.inference import CUTTER, FOR_CONTRACTS, FOR_TRACES
from verify_tui.presentation import one_line
from verify_tui.schema import Document, Outcome, Overview, Source, Telemetry
from verify_tui.workspace import Run

from .guards import LineInput
from .history import RecentRuns, SavedRunScreen
from .overview_pane import OverviewPane
from .run_view import RunView, ask_where, book_of
from .terms_pane import TermsPane
from .text import MUTED, plain
from .trace_list import TracesScreen

if TYPE_CHECKING:
    from .app import VerifyApp

_INVITATION = "State a claim or ask a question, then press Enter"
_SENTENCES_OF_A_TEXT = 3


class ClaimBox(LineInput):
    """Type a claim or a question about the open files, and press Enter. Press ↓ for suggested claims, and Tab to go
    through the steps, the evidence and the verdict. Paste a longer text to have each of its sentences checked."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("down", "screen.suggestions", "Suggestions")]

    def _on_paste(self, event: events.Paste) -> None:
        """A claim that was wrapped is still one claim."""
        if len(re.findall(r"(?m)[a-z)%][.!?](?=\s+[A-Z]|\s*$)|[。！]|^\s*[-*•#|]", event.text)) < _SENTENCES_OF_A_TEXT:
            return  # Textual goes on to the handler of the base class
        event.prevent_default()
        event.stop()
        cast("VerifyApp", self.app).ask_for_a_text(event.text)


class Suggestions(OptionList):
    """Claims worth asking about the open file. Enter runs one."""


class MainScreen(Screen[None]):
    AUTO_FOCUS = "ClaimBox"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "back", "Cancel the run, or return to the claim box", show=False),
        Binding("ctrl+n", "attention", "Next step to look at", show=False),
        Binding("ctrl+o", "app.open_file", "Open"),
        Binding("ctrl+r", "app.history", "History"),
        Binding("ctrl+g", "app.review", "Grid"),
        Binding("ctrl+t", "terms", "Terms"),
        Binding("ctrl+t", "overview", "Overview"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.sources: list[Source] = []
        self.paths: list[Path] = []
        self.claim = ClaimBox(placeholder=_INVITATION, classes="pane")
        self.claim.border_title = "Claim"
        self._suggestions = Suggestions(classes="pane")
        self._suggestions.border_title = "Suggested claims"
        self._suggested: list[str] = []
        self._recent = RecentRuns()
        self.terms = TermsPane()
        self.overview = OverviewPane()
        self._diagnosis: Outcome | None = None
        self.run_view = RunView(self._recent, self._suggestions, self.terms, self.overview)
        self._bar = Static(id="bar")
        self._status = ""
        self._opening: list[Path] | None = None
        self._waiting: Callable[[], object] | None = None  # what to do once the files are read

    @property
    def verify_app(self) -> "VerifyApp":
        return cast("VerifyApp", self.app)

    @property
    def exports(self) -> list[Telemetry]:
        return [source for source in self.sources if isinstance(source, Telemetry)]

    def compose(self) -> ComposeResult:
        yield from (self._bar, self.claim, self.run_view, Footer(compact=True, show_command_palette=False))

    def on_mount(self) -> None:
        self.run_view.evidence.load([], None)
        self.run_view.clear("No run yet.")
        self._offer_suggestions(True)
        self.update_bar()

    def on_screen_resume(self) -> None:
        self._recent.reload()

    def update_bar(self, status: str | None = None) -> None:
        workspace = self.verify_app.workspace
        self._status = self._status if status is None else status
        names = [source.name for source in self.sources]
        files = ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "") or "no file"
        facts = [
            self._status,
            files,
            f"we: {', '.join(workspace.our_names)}" if workspace.our_names else "",
            Path(workspace.reasoner).name,
        ]
        project = Content.from_markup("[@click=app.choose_project]$name ▾[/]", name=one_line(workspace.project, 20))
        self._bar.update(
            Content.assemble(
                (" verify-tui ", "bold reverse"),
                " ",
                project,
                *(Content.assemble((" │ ", MUTED), plain(fact)) for fact in facts if fact),
            )
        )

    def expect_files(self) -> None:
        """A claim that is entered before they are asked for waits for them too."""
        self._opening = []

    def open_files(self, paths: Sequence[Path], then: Callable[[], object] | None = None) -> None:
        """With no paths, the project's sources."""
        app, workspace = self.verify_app, self.verify_app.workspace
        wanted = list(paths) or [Path(path) for path in workspace.projects.sources(workspace.project)]
        self._opening, self._waiting = wanted, then or self._waiting
        self.update_bar("reading…" if wanted else "")

        def read() -> tuple[list[Source], list[str], list[str]]:
            try:
                gathered = workspace.sources.gather(wanted)
                exports = iter(gathered.exports)  # these carry what was not read into every run over them
                sources = [next(exports) if isinstance(each, Telemetry) else each for each in gathered.sources]
                unread = [file.reason for file in gathered.unread if file.contract or file.telemetry]
                return sources, unread, workspace.suggestions(sources[0]) if sources else []
            except Exception:
                app.on_screen(self._keep_what_was_open)
                raise

        app.background(read, lambda result: self._opened(wanted, *result))

    def _keep_what_was_open(self) -> None:
        self._opening = self._waiting = None
        self.update_bar("")

    def _opened(self, wanted: list[Path], sources: list[Source], unread: list[str], suggested: list[str]) -> None:
        if wanted is not self._opening:  # other files were asked for meanwhile
            return
        self.paths, self.sources, self._suggested, self._opening = wanted, sources, suggested, None
        for cause in unread[:3]:
            self.notify(one_line(cause), severity="warning", markup=False)
        self.claim.placeholder = _INVITATION
        self._suggestions.set_options(plain(claim) for claim in suggested)
        self.claim.suggester = SuggestFromList(suggested, case_sensitive=False)
        self._show_sources()
        self.run_view.clear("No run yet.")
        self._offer_suggestions(True)
        self.update_bar("")
        self.terms.load([Path(source.path) for source in sources if isinstance(source, Document)])
        self._diagnosis = None
        self.overview.show(None)
        self.refresh_bindings()
        if any(isinstance(source, Document) for source in sources):
            self.verify_app.prepare_models()
            if not (self._waiting or self.verify_app.workspace.library.lacking(FOR_CONTRACTS)):
                self._show_terms()
        elif sources:
            self.verify_app.background(self.verify_app.workspace.traces.warm_up)
            if not self._waiting:
                self.action_overview()
                self.claim.focus()
        waiting, self._waiting = self._waiting, None
        if waiting and sources:
            waiting()

    def _show_sources(self) -> None:
        exports = self.exports
        spans, logs = [span for one in exports for span in one.spans], [log for one in exports for log in one.logs]
        traces = (
            book_of(next((one for one in exports if one.records), exports[0]).name, spans, logs) if exports else None
        )
        self.run_view.evidence.load([source for source in self.sources if isinstance(source, Document)], traces)

    def _offer_suggestions(self, offered: bool) -> None:
        self._suggestions.display, self.run_view.steps.display, self.terms.display = offered, not offered, False
        self._give_room_to_the_overview(False)

    def _give_room_to_the_overview(self, is_shown: bool) -> None:
        self.overview.display = is_shown
        self.run_view.set_class(is_shown, "-overview")
        self.run_view.evidence.display = not is_shown

    def _show_terms(self) -> None:
        self.run_view.clear("")
        self.run_view.verdict.say("Tab goes to the terms. In the claim box, ↓ suggests claims.")
        self._suggestions.display, self.run_view.steps.display, self.terms.display = False, False, True
        self._give_room_to_the_overview(False)
        self.terms.read_on()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "overview":
            return bool(self.exports) and not self.terms.terms
        return action != "terms" or bool(self.terms.terms)

    def action_overview(self) -> None:
        """The diagnosis starts once the figures are there."""
        app, exports = self.verify_app, self.exports

        def show(overview: Overview) -> None:
            if exports == self.exports:
                self.overview.show(overview, getattr(self._diagnosis, "impact", None))
                if self.overview.display and not self._diagnosis and not app.is_busy:
                    self.run_view.start(lambda: app.workspace.traces.diagnose(exports), gives_way=True)

        self._suggestions.display = self.run_view.steps.display = self.run_view.operations.display = False
        self._give_room_to_the_overview(True)
        self.set_focus(self.overview)
        if not self.overview.overview:
            app.background(lambda: app.workspace.traces.overview(exports), show)
        elif self._diagnosis and self.run_view.outcome is not self._diagnosis and not app.is_busy:
            self.run_view.show_again(self._diagnosis)

    @on(OverviewPane.Opened)
    def _open_traces(self, message: OverviewPane.Opened) -> None:
        if book := self.run_view.evidence.traces:
            self.app.push_screen(TracesScreen(book, message.selector, asks=not message.selector))

    @on(OverviewPane.Claimed)
    def _verify_figure(self, message: OverviewPane.Claimed) -> None:
        self.claim.value, workspace = message.rule, self.verify_app.workspace
        self.claim.focus()
        self.start(lambda: next(workspace.traces.assert_rules(message.rule, self.exports)))

    def action_postmortem(self) -> None:
        if self._diagnosis:
            self.run_view.show_again(self._diagnosis)
            self.run_view.action_export()
        else:
            self.notify("The diagnosis has not finished.")

    def action_export_overview(self) -> None:
        from verify_tui.export import export_overview

        workspace, diagnosis = self.verify_app.workspace, self._diagnosis
        if overview := self.overview.overview:
            endings = ".xlsx or .csv for a sheet; .docx, .html, .md or .json"
            ask_where(
                self, "overview.xlsx", endings, lambda path: export_overview(workspace, overview, diagnosis, path)
            )

    def action_terms(self) -> None:
        if self.verify_app.setup.ready(self.action_terms, FOR_CONTRACTS):
            self._show_sources()
            self._show_terms()
            self.terms.focus()

    @on(TermsPane.Shown)
    def _term_shown(self, message: TermsPane.Shown) -> None:
        self.run_view.evidence.show(message.evidence)

    def start(self, run: Callable[[], Run], reads_a_sentence: bool = False, cuts: bool = False) -> None:
        """Run once the files are read and the models are there."""
        needs = [*FOR_CONTRACTS] * any(isinstance(source, Document) for source in self.sources)
        needs += FOR_TRACES * (reads_a_sentence and any(isinstance(source, Telemetry) for source in self.sources))
        needs += [CUTTER] * cuts
        if self._opening is not None:
            self._waiting = lambda: self.start(run, reads_a_sentence, cuts)
        elif not self.sources:
            self.notify("Open a contract or a trace export first.", severity="warning")
            self.verify_app.action_open_file()
        elif self.verify_app.setup.ready(lambda: self.start(run), needs):
            self._offer_suggestions(False)
            self.run_view.start(run)

    def start_named(self, name: str, run: Callable[[], Run], is_an_audit: bool = False) -> None:
        """A run that is not of a claim. Its name is only a placeholder, so Enter cannot check it as one."""
        self.claim.value, self.claim.placeholder = "", one_line(name)
        self.start(run, is_an_audit, is_an_audit)

    def check(self, claim: str) -> None:
        self.claim.value, self.claim.placeholder = claim, _INVITATION
        self.claim.focus()
        self.claim.select_all()  # typing replaces it, and no stray key can rule on the verdict
        workspace = self.verify_app.workspace
        self.start(lambda: workspace.check(claim, self.paths), reads_a_sentence="{" not in claim)

    def edit(self, claim: str) -> None:
        self.claim.value = claim
        self.claim.focus()

    @on(Input.Submitted, "ClaimBox")
    def _submitted(self, event: Input.Submitted) -> None:
        if event.value.strip():
            self.check(event.value)

    @on(OptionList.OptionSelected, "Suggestions")
    def _suggestion_chosen(self, event: OptionList.OptionSelected) -> None:
        self.check(self._suggested[event.option_index])

    @on(RecentRuns.Chosen)
    def _recent_chosen(self, event: RecentRuns.Chosen) -> None:
        self.app.push_screen(SavedRunScreen(event.run_id))

    @on(RunView.Changed)
    def _changed(self, message: RunView.Changed) -> None:
        if message.outcome.mode == "diagnose":
            self._diagnosis = message.outcome
            self.overview.show(self.overview.overview, getattr(message.outcome, "impact", None))
        self._recent.reload()

    def action_suggestions(self) -> None:
        if self._suggested and not self.verify_app.is_busy:
            self._offer_suggestions(True)
            self._suggestions.focus()
            self._suggestions.highlighted = 0

    def action_attention(self) -> None:
        self._offer_suggestions(self.run_view.is_empty)
        self.run_view.action_attention()

    def action_back(self) -> None:
        self._waiting = None
        if self.verify_app.is_busy:
            self.run_view.cancel()
        else:
            if not (self.terms.display or self.overview.display):
                self._offer_suggestions(self.run_view.is_empty)
            self.claim.focus()
