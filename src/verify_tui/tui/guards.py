"""Textual's widgets, made safe against pastes, stray bytes, doubled keys and tiny windows."""

import codecs
import re
import sys
from functools import partial
from typing import TypeVar

from textual import events
from textual.await_complete import AwaitComplete
from textual.command import CommandPalette
from textual.screen import Screen
from textual.widgets import Input, OptionList

_T = TypeVar("_T")
_HAN = r"[\u4e00-\u9fff]"


class LineInput(Input):
    """Pasted lines are joined into one."""

    def _on_paste(self, event: events.Paste) -> None:
        event.prevent_default()  # Input would keep only the first line
        event.stop()
        self.replace(event.text, *self.selection)

    def replace(self, text: str, start: int, end: int) -> None:
        if (lines := text.splitlines()) != [text]:
            text = " ".join(line if self.password else line.strip() for line in lines if line.strip())
            # Chinese wraps within a word.
            text = text if self.password else re.sub(f"(?<={_HAN}) (?={_HAN})", "", text)
        super().replace(text.replace("\t", " "), start, end)


class ClosesOnce(Screen[_T]):
    # List it after any other kind of screen, as Textual takes styles from the first base.

    def dismiss(self, result: _T | None = None) -> AwaitComplete:
        # A second key can be queued before the first has closed the screen. It would close the one beneath.
        return super().dismiss(result) if self.is_active else AwaitComplete()


class Palette(CommandPalette, ClosesOnce[None]):
    pass


def accept_any_bytes() -> None:
    """A terminal that is not set to UTF-8 would crash Textual's reader of keys. Its bytes show as U+FFFD instead."""
    if driver := sys.modules.get("textual.drivers.linux_driver"):  # macOS uses it too
        vars(driver)["getincrementaldecoder"] = lambda name: partial(codecs.getincrementaldecoder(name), "replace")


def pages_a_list_with_no_room(action: str, target: object) -> bool:
    """Textual has then laid out no lines, and fails when it looks for the next page."""
    if "page_" not in action:
        return False
    lists = target.query(OptionList) if isinstance(target, CommandPalette) else [target]
    return any(isinstance(one, OptionList) and not one.scrollable_content_region for one in lists)
