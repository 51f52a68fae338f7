"""Small dialogs: a text to read, a line to type, one of a few choices."""

from collections.abc import Sequence
from typing import ClassVar, Generic, TypeVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input, OptionList, Static, TextArea

from verify_tui.presentation import printable

from .guards import ClosesOnce, LineInput
from .text import plain

_T = TypeVar("_T")


class Dialog(ModalScreen[_T | None], ClosesOnce[_T | None], Generic[_T]):
    """Escape closes it with None."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss", "Close")]
    HINT = "Enter confirms, Esc cancels"

    def __init__(self, title: str, text: str = "") -> None:
        super().__init__(classes="dialog")
        self._title = title
        self.text = printable(text)

    def compose(self) -> ComposeResult:
        with Vertical(classes="box") as box:
            box.border_title, box.border_subtitle = plain(self._title), self.HINT
            yield from self.body()

    def body(self) -> ComposeResult:
        if self.text:
            yield Static(Content(self.text), classes="intro")


class TextDialog(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("c", "copy", "Copy"), Binding("enter", "dismiss", show=False)]
    HINT = "c copies, Esc closes"

    def body(self) -> ComposeResult:
        with VerticalScroll():
            yield Static(Content(self.text))

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(self.text)
        self.notify("Copied.")


class Prompt(Dialog[str]):
    def __init__(
        self, title: str, text: str = "", value: str = "", optional: bool = False, secret: bool = False
    ) -> None:
        super().__init__(title, text)
        self._input = LineInput(value, password=secret)
        self._optional = optional

    def body(self) -> ComposeResult:
        yield from super().body()
        yield self._input

    @on(Input.Submitted)
    def _submit(self, event: Input.Submitted) -> None:
        event.stop()
        if event.value.strip() or self._optional:
            self.dismiss(event.value if self._input.password else event.value.strip())


class PasteDialog(Dialog[str]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+s", "submit", "Audit")]
    HINT = "Ctrl+S audits it, Esc cancels"

    def __init__(self, pasted: str = "") -> None:
        super().__init__("Audit a text", "Paste a summary, a postmortem or a runbook. Each sentence is checked.")
        self._area = TextArea(printable(pasted.replace("\r\n", "\n").replace("\r", "\n")))

    def body(self) -> ComposeResult:
        yield from super().body()
        yield self._area

    def action_submit(self) -> None:
        if self._area.text.strip():
            self.dismiss(self._area.text)


class Choice(Dialog[_T]):
    def __init__(self, title: str, choices: Sequence[tuple[str, _T]], text: str = "") -> None:
        super().__init__(title, text)
        self._choices = choices

    def body(self) -> ComposeResult:
        yield from super().body()
        yield OptionList(*(plain(label) for label, _ in self._choices))

    @on(OptionList.OptionSelected)
    def _choose(self, event: OptionList.OptionSelected) -> None:
        event.stop()
        self.dismiss(self._choices[event.option_index][1])
