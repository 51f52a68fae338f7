"""The changes between two drafts, with the changed words side by side."""

from collections.abc import Sequence
from itertools import pairwise, zip_longest
from typing import ClassVar

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual.binding import Binding, BindingType
from textual.message import Message

from verify_tui import presentation as say
from verify_tui.schema import Change

from .rows import Rows
from .text import wrapped

_INKS = {"worse": "low", "better": "high", None: "medium"}


class ChangesPane(Rows):
    """The earlier draft is on the left, and the later on the right. ▼ likely worse for us, ▲ likely better, ◆ material,
    · not material. Those that are not material are folded away, and i unfolds them. The steps are those of the
    selected change."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "step(-1)", "The change before", show=False),
        Binding("down", "step(1)", "The next change", show=False),
        Binding("i", "unfold", "Immaterial"),
    ]

    class Selected(Message):
        pass

    def __init__(self) -> None:
        super().__init__(classes="pane")
        self.border_title, self.display = "Changes", False
        self._changes: Sequence[Change] = ()
        self._is_unfolded = False
        self._rows: list[tuple[Change, list[Segment]]] = []

    @property
    def change(self) -> Change | None:
        return self._rows[self.cursor][0] if self._rows else None

    def show(self, changes: Sequence[Change]) -> None:
        self._changes, self.display = changes, bool(changes)
        self._is_unfolded = not any(change.material for change in changes)
        self.on_resize()

    def action_unfold(self) -> None:
        self._is_unfolded = not self._is_unfolded
        self.on_resize()
        self.moved()

    def on_resize(self) -> None:
        shown = [change for change in self._changes if change.material or self._is_unfolded]
        folded = len(self._changes) - len(shown)
        self.border_subtitle = f"{folded} not material, folded away (i)" if folded else ""
        self._rows = [(change, row) for change in shown for row in self._rows_of(change)]
        self.resize_to(len(self._rows))

    def _rows_of(self, change: Change) -> list[list[Segment]]:
        width = max(self.width - 5, 8) // 2
        told = say.one_line(f"{say.change_mark(change)} {say.change_title(change)}. {change.summary}")
        ink = self.ink(_INKS[change.effect] if change.material else "muted") + Style(bold=True)
        looks = self.ink("low") + Style(strike=True), self.ink("high") + Style(bold=True, underline=True)
        sides = [_lines(marked, width, look) for marked, look in zip(say.changed_words(change), looks, strict=True)]
        blank = [Segment(" " * width)]
        return [
            *([Segment(told[start:end], ink)] for start, end in wrapped(told, self.width - 2)),
            *([*old, Segment(" │ ", self.ink("muted")), *new] for old, new in zip_longest(*sides, fillvalue=blank)),
        ]

    def action_step(self, direction: int) -> None:
        starts = [at for at, (change, _) in enumerate(self._rows) if not at or change is not self._rows[at - 1][0]]
        here = sum(start <= self.cursor for start in starts) - 1
        if 0 <= here + direction < len(starts):
            self.go_to(starts[here + direction], lead=0)

    def moved(self) -> None:
        self.post_message(self.Selected())

    def draw(self, row: int) -> list[Segment]:
        change, segments = self._rows[row]
        bar = Segment("▌" if change is self.change else " ", self.look("bar"))
        return [bar, *(Segment(one.text, self.look() + (one.style or Style())) for one in segments)]


def _lines(marked: list[tuple[str, bool]], width: int, look: Style) -> list[list[Segment]]:
    text = "".join(words for words, _ in marked)
    is_changed = [own for words, own in marked for _ in words]
    lines = []
    for start, end in wrapped(text, width):
        cuts = [start, *(at for at in range(start + 1, end) if is_changed[at] != is_changed[at - 1]), end]
        line = [Segment(say.printable(text[a:b]), look if is_changed[a] else None) for a, b in pairwise(cuts)]
        lines.append([*line, Segment(" " * (width - cell_len(text[start:end])))])
    return lines
