"""The app: its screens, its command palette, and what applies everywhere."""

import threading
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, ClassVar

from textual.app import SystemCommand
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Input

from verify_tui.schema import Document, Telemetry
from verify_tui.workspace import Workspace

from .base import WorkspaceApp
from .dialogs import Choice, Dialog, PasteDialog, Prompt, TextDialog
from .help import help_for
from .history import DashboardScreen, HistoryScreen
from .main_screen import MainScreen
from .model_setup import ModelSetup
from .pickers import FilePicker
from .run_view import RunView

_ONE_QUESTION = "one question, with no playbook…"


class VerifyApp(WorkspaceApp):
    TITLE = "verify-tui"
    CSS_PATH = "app.tcss"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (150, "-wide")]  # noqa: RUF012 - Textual's own type
    VERTICAL_BREAKPOINTS = [(0, "-short"), (34, "-tall")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f1,question_mark", "help", "Help", key_display="F1"),
        Binding("f2", "fill", "Full"),
        Binding("ctrl+p", "command_palette", "Commands", priority=True),
        Binding("ctrl+q", "quit", "Quit", priority=True),
    ]

    def __init__(
        self, workspace: Workspace, files: Sequence[Path] = (), playbook: str | None = None, chain: str | None = None
    ) -> None:
        super().__init__(workspace)
        self._files, self._playbook, self._chain = list(files), playbook, chain
        self.main = MainScreen()
        if files and not playbook:
            self.main.expect_files()
        self.setup = ModelSetup(self, self.main.update_bar)
        workspace.sources.ask_password = self._ask_password

    def get_default_screen(self) -> Screen[None]:
        return self.main

    def on_mount(self) -> None:
        self.theme = "textual-light" if self.workspace.settings.theme == "light" else "textual-dark"
        self.call_after_refresh(self.begin)

    def begin(self) -> None:
        if self._playbook:
            self.main.paths = self._files
            self._start_review(self._playbook)
        else:
            chain = self._chain
            self.main.open_files(self._files, (lambda: self.audit(Path(chain))) if chain else None)

    def on_unmount(self) -> None:
        self.workspace.cancel()

    def prepare_models(self) -> None:
        if self.setup.ready():
            self.background(self.workspace.warm_up)

    def _ask_password(self, path: Path) -> str | None:
        """Called on a worker's thread, which waits for the answer."""
        answers: list[str | None] = []
        answered = threading.Event()
        prompt = Prompt("Password", f"{path.name} needs a password, or the last one was wrong.", secret=True)
        self.on_screen(self.push_screen, prompt, lambda text: (answers.append(text), answered.set()))  # type: ignore[func-returns-value]
        while self.is_running and not answered.wait(0.2):
            pass
        return answers[0] if answers else None

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        """Only what can be done right now."""
        if screen is self.main:
            yield from self._main_commands()
        for owner in (*screen.query(RunView), screen):
            for binding in vars(type(owner)).get("BINDINGS", []):
                action = binding.action.partition("(")[0]
                if (
                    binding.description
                    and "." not in action
                    and binding.key != "escape"
                    and owner.check_action(action, ())
                ):
                    run = lambda owner=owner, action=binding.action: owner.call_later(owner.run_action, action)  # noqa: E731
                    yield SystemCommand(binding.description, f"Key: {self.get_key_display(binding)}", run)
        yield SystemCommand("Fill the screen with this pane", "Key: F2", self.action_fill)
        yield SystemCommand("Light or dark", "Switch the theme", self.action_toggle_dark)
        yield SystemCommand("Help", "About the focused pane, and its keys", self.action_help)
        yield SystemCommand("Quit", "Everything is already saved", self.action_quit)

    def _main_commands(self) -> Iterable[SystemCommand]:
        main = self.main
        if self.is_busy:
            yield SystemCommand("Cancel the run", "Key: Esc", main.run_view.cancel)
        yield SystemCommand("Open a file", "A contract, a trace export or a folder", self.action_open_file)
        yield SystemCommand("Add a file", "Such as an amendment or a schedule", lambda: self.action_open_file(add=True))
        yield SystemCommand("Review against a playbook", "The grid of contracts by checks", self.action_review)
        yield SystemCommand("History", "Search the saved runs", self.action_history)
        yield SystemCommand(
            "Review queue", "What awaits a ruling, least certain first", lambda: self.action_history(True)
        )
        yield SystemCommand("Dashboard", "Adoption, calibration and usage", lambda: self.push_screen(DashboardScreen()))
        yield SystemCommand("Switch project", "Or start a new one", self.action_choose_project)
        yield SystemCommand("Our names", "Who “we” are in this project", self._ask_our_names)
        if main.sources:
            yield SystemCommand("Keep these files in the project", "They open with it from now on", self._keep_files)
            yield SystemCommand(
                "Audit a file",
                "A summary, a postmortem, a runbook, or a chain of steps in JSON",
                lambda: self._pick("The text or chain to audit", self.workspace.sources.suffixes(), self.audit),
            )
            yield SystemCommand("Audit pasted text", "Check each sentence of it", self.ask_for_a_text)
        if [type(source) for source in main.sources] == [Document]:
            yield SystemCommand(
                "Compare with an earlier draft",
                "Or with our template",
                lambda: self._pick("The earlier draft", self.workspace.sources.suffixes(), self.compare_with),
            )
        if any(isinstance(source, Telemetry) for source in main.sources):
            yield from self._trace_commands()
        if self.setup.pulling:
            yield SystemCommand("Stop fetching the models", "", lambda: setattr(self.setup, "pulling", False))
        elif self.workspace.library.lacking():
            yield SystemCommand("Fetch the starter models", "Needed for claims in words", self.setup.pull_all)

    def _trace_commands(self) -> Iterable[SystemCommand]:
        main, traces, endings = self.main, self.workspace.traces, self.workspace.sources.suffixes()
        exports = main.exports

        def with_file(
            title: str, name: str, run: Callable[[Path], Any], is_an_audit: bool = False
        ) -> Callable[[], None]:
            return lambda: self._pick(
                title,
                endings,
                lambda path: main.start_named(f"({name} {path.name})", lambda: run(path), is_an_audit),
            )

        yield SystemCommand(
            "Diagnose",
            "The health check, with the likely cause",
            lambda: main.start_named("(diagnosis)", lambda: traces.diagnose(exports)),
        )
        yield SystemCommand("Diagnose against a baseline", "An export from when all was well", self.action_baseline)
        yield SystemCommand(
            "Compare with an earlier export",
            "Did the fix work? With each operation before and after",
            with_file("The export from before", "comparison with", lambda path: traces.compare([path], exports)),
        )
        yield SystemCommand(
            "Test a runbook",
            "Each behaviour that it states",
            with_file("The runbook", "test of", lambda path: traces.against_docs([path], exports), is_an_audit=True),
        )
        if main.run_view.outcome and (rule := traces.rule_of(main.run_view.outcome)):
            yield SystemCommand("Edit the rule", "Put this claim's rule in the claim box", lambda: main.edit(rule))
            yield SystemCommand(
                "Save the rule", "Add it to a file for `verify-tui assert`", lambda: self._save_rule(rule)
            )

    def action_baseline(self) -> None:
        def diagnose(path: Path) -> None:
            exports, traces = self.main.exports, self.workspace.traces
            self.main.start_named(f"(diagnosis against {path.name})", lambda: traces.diagnose(exports, baseline=[path]))
            self.main.run_view.steps.focus()

        self._pick("The baseline: a file or a folder", self.workspace.sources.suffixes(), diagnose)

    def action_fill(self) -> None:
        """Let the focused pane fill the screen, or put it back."""
        screen = self.screen
        around = screen.focused.ancestors_with_self if screen.focused else []
        pane = next((node for node in around if isinstance(node, Widget) and node.has_class("pane")), None)
        if screen.maximized:
            screen.minimize()
        elif pane and not isinstance(pane, Input):
            screen.maximized = pane

    def _save_rule(self, rule: str) -> None:
        def save(path: str | None) -> None:
            if path:
                self.background(
                    lambda: self.workspace.traces.save_rule(rule, Path(path)), lambda _: self.notify("Saved.")
                )

        self.push_screen(Prompt("Save the rule", f"{rule}\n\nThe file to add it to:", "trace.rules"), save)

    def _pick(self, title: str, endings: tuple[str, ...], then: Callable[[Path], object]) -> None:
        start = self.main.paths[0].absolute().parent if self.main.paths else Path.cwd()

        def picked(path: Path | None) -> None:
            if path:
                then(path)

        self.push_screen(FilePicker(title, start, endings), picked)

    def audit(self, text: Path) -> None:
        self.main.start_named(f"(audit of {text.name})", lambda: self.workspace.audit(text, self.main.paths), True)

    def compare_with(self, earlier: Path) -> None:
        later = self.main.sources[0].path
        self.main.start_named(f"(changes since {earlier.name})", lambda: self.workspace.compare(earlier, later))

    def ask_for_a_text(self, pasted: str = "") -> None:
        def audit(text: str | None) -> None:
            if text:
                self.main.start_named(
                    "(audit of pasted text)", lambda: self.workspace.audit_text(text, self.main.paths), True
                )

        self.push_screen(PasteDialog(pasted), audit)

    def action_open_file(self, add: bool = False) -> None:
        def opened(path: Path) -> None:
            self.stop()
            self.main.open_files([*(self.main.paths if add else ()), path])

        self._pick("Open a contract, a trace export or a folder", self.workspace.sources.suffixes(), opened)

    def action_history(self, queue: bool = False) -> None:
        self.push_screen(HistoryScreen(queue))

    def action_help(self) -> None:
        if not isinstance(self.screen, Dialog):
            self.push_screen(TextDialog("Help", help_for(self.screen)))

    def action_review(self) -> None:
        def asked(question: str | None) -> None:
            if question:
                self._start_review(None, question)

        def chosen(name: str | None) -> None:
            if name == _ONE_QUESTION:
                self.push_screen(Prompt("Ask every contract", "A claim or a question:"), asked)
            elif name:
                self._start_review(name)
            elif name is not None:
                self._pick("The playbook", (".yaml", ".yml"), lambda path: self._start_review(str(path)))

        if not self.main.paths:
            self.notify("Open a contract or a folder first.", severity="warning")
            return
        playbooks = [("nda: 17 checks", "nda"), ("commercial: 41 checks", "commercial"), ("a playbook file…", "")]
        playbooks.append((_ONE_QUESTION, _ONE_QUESTION))
        self.push_screen(Choice("Review the open files against", playbooks), chosen)

    def _start_review(self, playbook: str | None, question: str = "") -> None:
        def begin() -> Any:
            review = self.workspace.review(playbook, self.main.paths)
            if question:
                review.add_question(question)
            return review

        def show(review: Any) -> None:
            from .review_screen import ReviewScreen

            self.push_screen(
                ReviewScreen(review), lambda _: None if self.main.sources else self.main.open_files(self.main.paths)
            )

        if self.setup.ready(lambda: self._start_review(playbook, question)):
            self.background(begin, show)

    def action_choose_project(self) -> None:
        def switch(name: str | None) -> None:
            if name == "":
                self.push_screen(Prompt("New project", "Its name:"), switch)
            elif name:
                self.stop()
                self.workspace.project = name
                self.background(lambda: self.workspace.projects.create(name), lambda _: self._entered_project())

        names = dict.fromkeys([self.workspace.project, *self.workspace.projects.names()])
        self.push_screen(Choice("Project", [*((name, name) for name in names), ("a new project…", "")]), switch)

    def _entered_project(self) -> None:
        has_own = self.workspace.projects.sources(self.workspace.project)
        self.main.open_files([] if has_own else self.main.paths)
        self.main.on_screen_resume()

    def _ask_our_names(self) -> None:
        def save(text: str | None) -> None:
            if text is not None:
                names, workspace = [name.strip() for name in text.split(";") if name.strip()], self.workspace
                workspace.party = []
                self.background(
                    lambda: workspace.projects.set_our_names(workspace.project, names), lambda _: self.main.update_bar()
                )

        prompt = Prompt(
            "Our names",
            "Company names or roles, separated by semicolons:",
            "; ".join(self.workspace.our_names),
            optional=True,
        )
        self.push_screen(prompt, save)

    def _keep_files(self) -> None:
        self.background(lambda: self.workspace.add_sources(self.main.paths), lambda _: self.notify("Kept."))
