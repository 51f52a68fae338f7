"""The chain as a tree. Textual's own tree cannot wrap a label, and a step is a whole sentence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

from textual import on
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message
from textual.widgets import OptionList

from verify_tui import presentation as say
from verify_tui.chain import RELIABLE, level_of, needs_attention
from verify_tui.schema import Attempt, Check, Drafted, Evidence, Step, Verification

from .text import LEVEL_STYLES, MUTED, hanging, highlighted, plain

Item = Step | Drafted | Evidence | Check | Verification | Attempt | str  # a plain string is an assumption
_Leaf = tuple[Item, Content]
_AROUND_DECIDING = 40  # characters of a quote


@dataclass(frozen=True)
class Node:
    step: int
    item: Item
    first: str  # the guides before its first line, and before the others
    rest: str
    text: Content
    lines: int = 0  # the most to show


class StepTree(OptionList):
    """Each step is coloured by its confidence: green from 0.85, yellow from 0.65, red below. ✓ passed its checks,
    ✗ failed, ? could not be checked, ~ is stale. Open a step for its evidence, checks, assumptions and failed
    attempts."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "open(True)", "Open the step", show=False),
        Binding("left", "open(False)", "Close the step", show=False),
        Binding("space", "select", "Open or close", show=False),
    ]

    @dataclass
    class Shown(Message):
        node: Node

    def __init__(self) -> None:
        super().__init__(classes="pane")
        self.border_title = "Steps"
        self.steps: list[Step] = []
        self._draft: Drafted | None = None
        self._open: set[int] = set()
        self._nodes_shown: list[Node] = []
        self._line_counts: list[int] = []

    @property
    def current(self) -> Node | None:
        return self._nodes_shown[self.highlighted] if self.highlighted is not None and self._nodes_shown else None

    def show(self, steps: Sequence[Step], draft: Drafted | None = None) -> None:
        """A step opens by itself when it has a doubt of its own, or a rule to show."""
        self._open &= {step.number for step in steps}
        self._open |= {
            s.number
            for s in steps[len(self.steps) :]
            if s.own_confidence < RELIABLE or s.open_assumptions or say.rule_line(s)
        }
        self.steps, self._draft = list(steps), draft
        waiting = sum(map(needs_attention, steps))
        self.border_subtitle = f"{waiting} to look at (n)" if waiting else ""
        self._redraw()
        if draft and not self.has_focus:
            self.scroll_end(animate=False)

    def on_resize(self) -> None:
        self._redraw()

    def rest_on(self, ref: str) -> None:
        """Put the cursor on the last step that cites this first, so that moving here keeps the evidence in view."""
        citing = [
            i
            for i, node in enumerate(self._nodes_shown)
            if isinstance(node.item, Step) and (quote := quote_of(node.item)) and quote.ref == ref
        ]
        with self.prevent(OptionList.OptionHighlighted):
            self.highlighted = citing[-1] if citing else self.highlighted
        self.call_after_refresh(self.scroll_to_highlight)  # after the scrolling that followed the last draft

    def next_needing_attention(self) -> bool:
        waiting = [step for step in self.steps if needs_attention(step)]
        if not waiting:
            return False
        node = self.current if self.has_focus else None
        # Stay on a step until its assumptions are all marked.
        here = (
            node.step
            - (
                isinstance(node.item, str)
                and node.item not in self.steps[node.step - self.steps[0].number].open_assumptions
            )
            if node
            else 0
        )
        step = next((step for step in waiting if step.number > here), waiting[0])
        self._open.add(step.number)
        self._redraw()
        # Straight to its first open assumption, so that it can be marked.
        targets: list[Item] = [*step.open_assumptions[:1], step]
        self.highlighted = next(
            i for t in targets for i, node in enumerate(self._nodes_shown) if (node.step, node.item) == (step.number, t)
        )
        self.focus()
        self.post_message(self.Shown(self._nodes_shown[self.highlighted]))
        return True

    def scroll_to_highlight(self, top: bool = False) -> None:
        """A step that is taller than the pane is read from its first line."""
        super().scroll_to_highlight(top or self._is_on_a_tall_step)

    @property
    def _is_on_a_tall_step(self) -> bool:
        room = self.scrollable_content_region.height
        return self.highlighted is not None and 0 < room < self._line_counts[self.highlighted]

    def action_cursor_down(self) -> None:
        if not self._read_on(1):
            super().action_cursor_down()

    def action_cursor_up(self) -> None:
        if not self._read_on(-1):
            super().action_cursor_up()

    def _read_on(self, direction: int) -> bool:
        """Scroll within a step that is taller than the pane. Otherwise the keys would skip the rest of it."""
        room = self.scrollable_content_region.height
        if self.highlighted is None or not self._is_on_a_tall_step:
            return False
        above = self.scroll_offset.y - sum(self._line_counts[: self.highlighted])
        hidden = above if direction < 0 else self._line_counts[self.highlighted] - room - above
        if hidden > 0:
            self.scroll_to(y=self.scroll_offset.y + direction * min(hidden, room), animate=False, immediate=True)
        return hidden > 0

    def action_open(self, wanted: bool) -> None:
        if node := self.current:
            self._open = self._open | {node.step} if wanted else self._open - {node.step}
            self._redraw()

    @on(OptionList.OptionSelected)
    def _toggle(self, event: OptionList.OptionSelected) -> None:
        event.stop()
        if (node := self.current) and isinstance(node.item, Step):
            self.action_open(node.step not in self._open)

    @on(OptionList.OptionHighlighted)
    def _announce(self) -> None:
        if self.has_focus and (node := self.current):
            self.post_message(self.Shown(node))

    def on_focus(self) -> None:
        if self.highlighted is None and self._nodes_shown:
            self.highlighted = 0

    def _redraw(self) -> None:
        before, scrolled = self.current, self.scroll_y
        self._nodes_shown = list(self._tree())
        width = max(self.scrollable_content_region.width, 20)
        options = [hanging(node.first, node.rest, node.text, width, node.lines) for node in self._nodes_shown]
        self._line_counts = [option.plain.count("\n") + 1 for option in options]
        with self.prevent(OptionList.OptionHighlighted):
            self.set_options(options)
            self.scroll_y = scrolled
            same_step = [index for index, node in enumerate(self._nodes_shown) if before and node.step == before.step]
            same_item = [index for index in same_step if before and self._nodes_shown[index].item == before.item]
            self.highlighted = next(iter(same_item + same_step), None)

    def _tree(self) -> Iterator[Node]:
        for step in self.steps:
            is_open = step.number in self._open
            text = f"{say.step_mark(step)} {step.number} [{step.confidence:.2f}] {step.claim}"
            style = LEVEL_STYLES[level_of(step.confidence)] + (" bold" if step.type == "conclusion" else "")
            yield Node(step.number, step, "▾ " if is_open else "▸ ", "│   " if is_open else "    ", plain(text, style))
            yield from _branches(step.number, list(_under(step)) if is_open else [])
        if draft := self._draft:
            yield Node(
                draft.number,
                draft,
                "▾ " if draft.failed else "  ",
                "    ",
                plain(f"… {draft.number} checking: {draft.draft.claim}", "italic"),
            )
            yield from _branches(draft.number, list(_attempts(draft.failed)))


def quote_of(step: Step) -> Evidence | None:
    """What the evidence pane shows for a step."""
    cited = [piece for piece in step.evidence if piece.type in ("doc", "trace", "log")]
    return min(cited, key=lambda piece: not piece.deciding, default=None)


def _branches(step: int, leaves: list[_Leaf]) -> Iterator[Node]:
    for position, (item, text) in enumerate(leaves, 1):
        last = position == len(leaves)
        lines = 2 if isinstance(item, Evidence) and not item.deciding else 0
        yield Node(step, item, "└ " if last else "├ ", "    " if last else "│   ", text, lines)


def _under(step: Step) -> Iterator[_Leaf]:
    checks = [check for check in step.verification.checks if check.result != "skipped"]
    for check in checks:
        if check.result != "passed":
            yield check, plain(f"{say.CHECK_MARKS[check.result]} {say.check_line(check)}", LEVEL_STYLES["low"])
    for assumption in step.assumptions:
        state = say.assumption_state(step, assumption)
        box, level = {"verified": ("[✓]", "high"), "refuted": ("[✗]", "low"), "unverified": ("[ ]", "medium")}[state]
        yield assumption, plain(f"{box} assumes: {assumption}", LEVEL_STYLES[level])
    for evidence in step.evidence:
        where = evidence.location.partition(", ")[2] or evidence.type
        quote = say.excerpt(evidence, len(evidence.deciding) + _AROUND_DECIDING if evidence.deciding else 400)
        yield evidence, Content.assemble(plain(f"¶ {where}, {say.SIDES[evidence.supports]}:"), " ", highlighted(quote))
    if summary := _checks_summary(step):
        yield step.verification, plain(summary, MUTED)
    # A step that failed is its own last attempt, which has more to show only if it cited something that is not there.
    repeats_the_step = not step.verification.passed and "reference" not in step.verification.failed_checks
    yield from _attempts(step.attempts[:-1] if repeats_the_step else step.attempts)


def _checks_summary(step: Step) -> str:
    """The witnesses, and the checks that passed with none on record. Those that did not pass have their own lines."""
    unnamed = [check.name for check in step.verification.checks if check.result == "passed" and not check.witness]
    passed = f"✓ passed: {', '.join(unnamed)}" if unnamed else ""
    return ". ".join(filter(None, [passed, say.witness_line(step)]))


def _attempts(attempts: Sequence[Attempt]) -> Iterator[_Leaf]:
    for number, attempt in enumerate(attempts, 1):
        checks = " and ".join(attempt.verification.failed_checks)
        yield attempt, plain(f"↻ attempt {number} failed {checks}: {attempt.draft.claim}", MUTED)


def detail_of(node: Node) -> tuple[str, str]:
    """A title and a text for the evidence pane, for a node that has nothing in the source to show."""
    match node.item:
        case Check() as check:
            return f"The {check.name} check {check.result}", f"{say.check_line(check)}\n\nMethod: {check.method}."
        case Verification(checks=checks):
            lines = [f"{say.CHECK_MARKS[check.result]} {say.check_line(check)}" for check in checks]
            methods = ["" if check.result == "skipped" else f"\n  Method: {check.method}." for check in checks]
            return "The five checks", "\n".join(line + method for line, method in zip(lines, methods, strict=True))
        case Attempt(draft=draft, verification=verification):
            failures = [f"✗ {say.check_line(check)}" for check in verification.checks if check.result == "failed"]
            cited = [f"It cited: “{piece.content}”" for piece in draft.evidence]
            proposer = [f"Proposed by {draft.proposed_by}."] if draft.proposed_by else []
            return "A failed attempt", "\n\n".join([draft.claim, *proposer, *failures, *cited])
        case str(assumption):
            return (
                "An assumption",
                (
                    f"{assumption}\n\nThe source does not settle this. Press v if you have verified it, or x if "
                    "it is false."
                ),
            )
        case Step() as step:
            rests = [f"It depends on step {', '.join(map(str, step.depends_on))}."] if step.depends_on else []
            return f"Step {step.number}: {step.type}", "\n\n".join(
                filter(
                    None,
                    [step.claim, step.reasoning, say.witness_line(step), *rests, *(e.content for e in step.evidence)],
                )
            )
    return "Checking", "This draft is being verified."
