"""One run: its steps, its evidence and its verdict, and the analyst's rulings on them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Horizontal, Vertical
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Button

from verify_tui.paths import expanded
from verify_tui.presentation import one_line, rule_line
from verify_tui.schema import (
    Document,
    Drafted,
    Event,
    Evidence,
    Finished,
    LogRecord,
    Outcome,
    Outlined,
    Progress,
    Report,
    ReviewState,
    Settled,
    Span,
    Started,
    Step,
    Verified,
)
from verify_tui.store import TRANSITIONS
from verify_tui.workspace import Run

from .base import app_of
from .changes_pane import ChangesPane
from .dialogs import Choice, Prompt
from .evidence import EvidencePane
from .overview_pane import OperationsPane
from .pickers import RejectDialog, Rejection
from .steps import StepTree, detail_of, quote_of
from .text_pane import TextPane
from .verdict import VerdictPanel

if TYPE_CHECKING:
    from verify_tui.incidents.reviews.layout import TraceBook

_STATES: dict[str, ReviewState] = {
    "adopt": "adopted",
    "reject": "rejected",
    "doubt": "doubtful",
    "overturn": "overturned",
}

_Saved = tuple[Outcome, list[Document], "TraceBook | None", list[str]]


class RunView(Vertical):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("n", "attention", "Next issue"),
        Binding("v", "mark(True)", "Verify"),
        Binding("x", "mark(False)", "Refute"),
        Binding("a", "adopt", "Adopt"),
        Binding("r", "reject", "Reject"),
        Binding("g", "rerun", "Run again"),
        Binding("d", "doubt", "Mark the verdict doubtful", show=False),
        Binding("o", "overturn", "Overturn the adopted verdict", show=False),
        Binding("u", "enqueue", "Send it to the review queue", show=False),
        Binding("e", "export", "Export a memo", show=False),
        Binding("slash", "search", "Search", show=False),
    ]

    @dataclass
    class Changed(Message):
        """A run has ended, or its report or state has changed."""

        outcome: Outcome

    def __init__(self, *beside: Widget) -> None:
        super().__init__()
        self.text = TextPane()
        self.changes = ChangesPane()
        self.operations = OperationsPane()
        self.steps = StepTree()
        self.evidence = EvidencePane()
        self.verdict = VerdictPanel()
        self.outcome: Outcome | None = None
        self._beside = beside
        self._notices: list[str] = []
        self._all_steps: list[Step] = []  # of an audited text, the tree has only one sentence's

    def compose(self) -> ComposeResult:
        with Container(id="work"):
            yield self.text
            yield self.changes
            yield self.operations
            yield Horizontal(*self._beside, self.steps, self.evidence, id="panes")
        yield self.verdict

    @property
    def is_empty(self) -> bool:
        return not (self.steps.steps or self.text.display)

    def clear(self, message: str) -> None:
        self.outcome, self._notices, self._all_steps = None, [], []
        self._load_texts([])
        self.changes.show([])
        self.operations.show([])
        self.steps.show([])
        self.verdict.say(message)
        self.refresh_bindings()

    def _load_texts(self, documents: list[Document]) -> None:
        self.text.load(documents)
        self.set_class(bool(documents), "-audit")

    def start(self, run: Callable[[], Run], gives_way: bool = False) -> None:
        self.clear("Starting…")
        app_of(self).stream(run, self._on_event, self._on_end, gives_way)

    def show_again(self, outcome: Outcome) -> None:
        self.clear("")
        self._show(outcome, with_evidence=True)

    def cancel(self) -> None:
        app_of(self).stop()
        self.steps.show(self.steps.steps)
        self.verdict.say("Cancelled. The steps so far are saved.")

    def _on_event(self, event: Event) -> None:
        match event:
            case Progress(message=message):
                self.verdict.say(f"{message}… Esc cancels.")
            case Started(question=question) if question.texts:
                self._load_texts(app_of(self).workspace.history.audited(question))
            case Started(question=question) if question.mode == "compare" and question.sources[0].text_id:
                self.evidence.load(app_of(self).workspace.history.documents(question), None)
            case Outlined() | Drafted() | Verified() | Settled() if self.text.display:
                self._on_audit_event(event)
            case Drafted():
                self.steps.show(self.steps.steps, event)
                self.verdict.say(f"Verifying step {event.number}… Esc cancels.")
            case Verified(step=step):
                self.steps.show([*self.steps.steps, step])
                self.verdict.say(f"Drafting step {step.number + 1}… Esc cancels.")
                if step.number == 1 and step.evidence:
                    self.evidence.show(quote_of(step) or step.evidence[0])
            case Finished(outcome=outcome):
                self._show(outcome, with_evidence=True)

    def _on_audit_event(self, event: Event) -> None:
        """The tree follows the sentence in hand, until the analyst selects one."""
        parts, draft = self.text.parts, event if isinstance(event, Drafted) else None
        match event:
            case Outlined():
                self.text.show(event.parts)
                self.text.focus()
            case Verified(step=step):
                self._all_steps.append(step)
            case Settled(number=number, part=part):
                self.text.show([*parts[: number - 1], part, *parts[number:]])
                if number == self.text.number:
                    self._show_sentence()
        if not self.text.number:
            done = max((number for part in self.text.parts for number in part.steps), default=0)
            self.steps.show(self._all_steps[done:], draft)
            settled = sum(bool(part.status) for part in self.text.parts)
            self.verdict.say(f"{settled} of {len(self.text.parts)} sentences checked… Esc cancels.")
        self.refresh_bindings()

    @on(TextPane.Selected)
    def _show_sentence(self) -> None:
        part, outcome = self.text.part, self.outcome
        steps = [self._all_steps[number - 1] for number in part.steps] if part else []
        if [step.number for step in steps] != [step.number for step in self.steps.steps]:
            self.steps.show([])
            cited = [piece for step in steps for piece in step.evidence if piece.type in ("doc", "trace", "log")]
            against = "fail" if part and (part.verdict == "fail") != (part.kind == "condition") else "pass"
            if piece := min(cited, key=lambda piece: piece.supports != against, default=None):
                self.evidence.show(piece)
        self.steps.show(steps)
        trail = app_of(self).workspace.history.trail(outcome.id) if outcome else []
        if part:
            own = [one for one in trail if getattr(one, "sentence", None) == self.text.number]
            self.verdict.show_sentence(self.text.number, part, own, can_rule=isinstance(outcome, Report))
        elif outcome:
            self.verdict.show(outcome, trail, self._notices)
            self.steps.border_subtitle = "↓ or n selects a sentence"
        self.refresh_bindings()

    def _on_end(self, error: Exception | None) -> None:
        self.refresh_bindings()
        if error:
            self.steps.show(self.steps.steps)
            self.verdict.say("The run stopped.")
            app_of(self).show_error(error)

    def reopen(self, run_id: str, then: Callable[[Outcome], object] = lambda outcome: None) -> None:
        """Show a saved run, from the text and spans that were saved with it."""
        history = app_of(self).workspace.history

        def load() -> _Saved:
            outcome = history.load(run_id)
            spans, logs = history.telemetry(outcome)
            traces = book_of("saved spans", spans, logs) if spans or logs else None
            return outcome, history.documents(outcome), traces, history.changed_sources(outcome)

        def show(loaded: _Saved) -> None:
            outcome, documents, traces, self._notices = loaded
            self.steps.show([])
            self._load_texts([one for one in documents if one.text_id in outcome.texts and outcome.ok])
            self.evidence.load([one for one in documents if one.text_id not in outcome.texts], traces)
            self._show(outcome, with_evidence=True)
            next((pane for pane in (self.text, self.changes) if pane.display), self.steps).focus()
            then(outcome)

        app_of(self).background(load, show)

    def _show(self, outcome: Outcome, with_evidence: bool = False) -> None:
        self.outcome, self._all_steps = outcome, list(outcome.reasoning_steps)
        self.post_message(self.Changed(outcome))
        if self.text.display and isinstance(outcome, Report):
            self.text.show(outcome.parts)
            self._show_sentence()
            return
        self.verdict.show(outcome, app_of(self).workspace.history.trail(outcome.id), self._notices)
        self.operations.show(getattr(outcome, "operations", ()))
        self.changes.show(getattr(outcome, "changes", ()))
        if self.changes.display:
            self._show_change()
            self.changes.focus()
            return
        self.steps.show(outcome.reasoning_steps)
        quotes = [piece for piece in getattr(outcome, "evidence", []) if piece.type in ("doc", "trace", "log")]
        if with_evidence and quotes:
            self.evidence.show(quotes[0])
            self.steps.rest_on(quotes[0].ref)
        self.refresh_bindings()

    @on(ChangesPane.Selected)
    def _show_change(self) -> None:
        steps = [self._all_steps[number - 1] for number in self.changes.change.steps] if self.changes.change else []
        self.steps.show([])
        self.steps.show(steps)
        for piece in steps[0].evidence[:1] if steps else ():
            self.evidence.show(piece)
        self.refresh_bindings()

    @on(StepTree.Shown)
    def _follow(self, message: StepTree.Shown) -> None:
        item = message.node.item
        shown = quote_of(item) if isinstance(item, Step) else item
        if isinstance(shown, Evidence):
            self.evidence.show(shown)
        else:
            self.evidence.show_text(*detail_of(message.node))
        self.refresh_bindings()

    @on(Button.Pressed)
    async def _pressed(self, event: Button.Pressed) -> None:
        await self.run_action(event.button.name or "")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        report = self.outcome if isinstance(self.outcome, Report) else None
        if action in _STATES:
            return bool(report and _STATES[action] in TRANSITIONS[(self.text.part or report).review_state])
        if action == "search":
            return self.evidence.display
        if action == "enqueue":
            return bool(report and report.review_state == "pending")
        if action == "mark":
            return bool(report and self._assumption())
        if self.text.display and action in ("rerun", "attention"):
            return action == "attention"
        if action == "rerun":
            steps = report.reasoning_steps if report else []
            is_translated = any(map(rule_line, steps))  # there, a verified assumption picks a reading
            return any(step.stale or (is_translated and step.verification.verified_assumptions) for step in steps)
        return bool(self.steps.steps) if action == "attention" else bool(self.outcome) if action == "export" else True

    def _assumption(self) -> tuple[int, str] | None:
        """The one that is selected, or the first open one of the selected step."""
        node = self.steps.current
        if node and isinstance(node.item, Step) and node.item.open_assumptions:
            return node.step, node.item.open_assumptions[0]
        return (node.step, node.item) if node and isinstance(node.item, str) else None

    def action_attention(self) -> None:
        if self.text.display:
            if not self.text.next_problem():
                self.notify("No sentence is waiting for a look.")
        elif not self.steps.next_needing_attention():
            self.notify("Every step is reliable, and no assumption is open.")
            self.steps.focus()

    def action_search(self) -> None:
        self.evidence.action_search()

    def _ask(self, prompt: Prompt, change: Callable[[str], Report]) -> None:
        def answered(text: str | None) -> None:
            if text is not None:
                app_of(self).background(lambda: change(text), self._show)

        self.app.push_screen(prompt, answered)

    def action_mark(self, verified: bool) -> None:
        found, outcome, history = self._assumption(), self.outcome, app_of(self).workspace.history
        if found and outcome:
            prompt = Prompt(
                "Verified" if verified else "Refuted", f"{found[1]}\n\nAdd a note on how you know:", optional=True
            )
            self._ask(prompt, lambda note: history.mark(outcome.id, *found, verified, note))

    def _ruling(self, state: ReviewState) -> Callable[..., Report]:
        """On the run that is shown now, whatever is shown by the time a dialog closes."""
        assert self.outcome
        return partial(app_of(self).workspace.history.rule, self.outcome.id, state, sentence=self.text.number or None)

    def action_adopt(self) -> None:
        app_of(self).background(self._ruling("adopted"), self._show)

    def action_doubt(self) -> None:
        self._ask(Prompt("Mark as doubtful", "What is in doubt?", optional=True), self._ruling("doubtful"))

    def action_overturn(self) -> None:
        self._ask(Prompt("Overturn", "Why? It will no longer serve as a precedent."), self._ruling("overturned"))

    def action_reject(self) -> None:
        reject = self._ruling("rejected")

        def rejected(rejection: Rejection | None) -> None:
            if rejection:
                app_of(self).background(lambda: reject(**rejection._asdict()), self._show)

        if isinstance(self.outcome, Report):
            self.app.push_screen(RejectDialog(self.outcome, self.evidence.document.picked), rejected)

    def action_enqueue(self) -> None:
        if outcome := self.outcome:
            history = app_of(self).workspace.history
            app_of(self).background(lambda: history.enqueue(outcome.id), lambda _: self.notify("It is in the queue."))

    def action_rerun(self) -> None:
        if outcome := self.outcome:
            self.start(lambda: app_of(self).workspace.rerun(outcome.id))

    def action_export(self) -> None:
        from verify_tui.export import export_run

        if outcome := self.outcome:
            ask_where(
                self,
                f"{'postmortem' if getattr(outcome, 'impact', None) else 'memo'}-{outcome.id}.docx",
                ".docx, .md, .html or .json",
                lambda path: export_run(app_of(self).workspace, outcome.id, path),
            )


def book_of(name: str, spans: Sequence[Span], logs: Sequence[LogRecord]) -> "TraceBook":
    from verify_tui.incidents.reviews.layout import TraceBook  # a contract's reader does not pay for importing it

    return TraceBook(name, spans, logs)


def ask_where(owner: Widget, name: str, endings: str, write: Callable[[Path], object]) -> None:
    from verify_tui.export import check_replaceable

    def save(path: Path | None) -> None:
        if path:
            app_of(owner).background(
                lambda: write(path), lambda _: owner.notify(one_line(f"Wrote {path}"), markup=False)
            )

    def confirm(path: Path) -> None:
        if path.exists():
            choices = [("Keep it", None), ("Replace it", path)]
            owner.app.push_screen(Choice[Path | None](f"{path.name} exists", choices), save)
        else:
            save(path)

    def answered(typed: str | None) -> None:
        if typed:
            path = expanded(typed).absolute()
            app_of(owner).background(lambda: check_replaceable(path), lambda _: confirm(path))

    owner.app.push_screen(
        Prompt("Export", f"The file to write. Its ending picks the format: {endings}.", name), answered
    )
