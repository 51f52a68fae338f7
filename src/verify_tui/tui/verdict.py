"""The verdict panel."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.widgets import Button, Static

from verify_tui import presentation as say
from verify_tui.schema import AssumptionMark, Outcome, Part, Report, Ruling
from verify_tui.store import TRANSITIONS

from .text import LEVEL_STYLES, MUTED, plain, style_of

_BUTTONS = {"adopted": ("Adopt", "adopt"), "rejected": ("Reject", "reject"), "overturned": ("Overturn", "overturn")}


class VerdictPanel(Vertical):
    """The verdict has its own mark: ✓ pass, ✗ fail, ? uncertain, → the answer to a question. Its colour and dots show
    the confidence. Below it are any lowering with its reason, and what this run could not cover."""

    def __init__(self) -> None:
        super().__init__(classes="pane")
        self.border_title = "Verdict"
        self._badge = Static(id="badge")
        self._body = Static()

    def compose(self) -> ComposeResult:
        with Horizontal(id="headline"):
            yield self._badge
            for state, (label, action) in _BUTTONS.items():
                button = Button(label, id=state, name=action, compact=True)
                button.can_focus = button.display = False
                yield button
        yield VerticalScroll(self._body)

    def say(self, message: str) -> None:
        self._badge.update(plain(message, MUTED))
        self._body.update("")
        self._offer(())
        self.border_subtitle = ""

    def show(self, outcome: Outcome, trail: Sequence[Ruling | AssumptionMark], notices: Sequence[str]) -> None:
        self.border_subtitle = f"run {outcome.id}, {say.usage_line(outcome.usage)}"
        self.query_one(VerticalScroll).scroll_home(animate=False)
        if not isinstance(outcome, Report):
            self._badge.update(Content.styled(say.badge(outcome), "bold"))
            self._body.update(plain(outcome.reason))
            self._offer(())
            return
        badge = Content.styled(say.badge(outcome), f"bold {style_of(outcome)}")
        self._badge.update(Content.assemble(badge, (f"  {outcome.review_state}", MUTED)))
        self._offer(TRANSITIONS[outcome.review_state])
        stale = any(step.stale for step in outcome.reasoning_steps)
        lines = [
            plain(say.conclusion_after_result(outcome)),
            *(
                [plain(f"The model had found: {say.as_first_found(outcome)}", MUTED)]
                if say.is_disputed(outcome)
                else []
            ),
            *(plain(f"! {notice}", LEVEL_STYLES["low"]) for notice in notices),
            *(
                [plain("! An assumption was refuted. Press g to run again without it.", LEVEL_STYLES["low"])]
                if stale
                else []
            ),
            *([plain(say.impact_line(outcome.impact))] if outcome.impact else []),
            *(plain(f"↓ {lowering}", LEVEL_STYLES["medium"]) for lowering in say.lowerings(outcome)),
            *(plain(f"Suspect {rank}: {one.service}. {one.reason}") for rank, one in enumerate(outcome.suspects, 1)),
            *([plain(f"Guidance: {outcome.guidance}")] if outcome.guidance else []),
            *(plain(f"Limitation: {limitation}", MUTED) for limitation in outcome.limitations),
            *(plain(say.trail_line(entry), MUTED) for entry in trail),
        ]
        self._body.update(Content("\n").join(lines))

    def show_sentence(self, number: int, part: Part, trail: Sequence[Ruling | AssumptionMark], can_rule: bool) -> None:
        self.query_one(VerticalScroll).scroll_home(animate=False)
        style = f"bold {LEVEL_STYLES[part.confidence]}" if part.confidence else "bold"
        self._badge.update(
            Content.styled(f"{say.sentence_mark(part)} Sentence {number}: {say.sentence_title(part)}", style)
        )
        self._offer(TRANSITIONS[part.review_state] if can_rule else ())
        read_as = [plain(f"Read as: {claim}", MUTED) for claim in part.read_as if claim != part.claim]
        lines = [plain(part.conclusion), *read_as, *(plain(say.trail_line(entry), MUTED) for entry in trail)]
        self._body.update(Content("\n").join(lines))

    def _offer(self, states: Sequence[str]) -> None:
        for button in self.query(Button):
            button.display = button.id in states
