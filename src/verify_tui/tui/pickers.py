"""Dialogs that pick something: a file, the checks of a playbook, or what is wrong with a verdict."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import ClassVar, NamedTuple

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import DirectoryTree, Input, Label, Select, SelectionList
from textual.widgets.directory_tree import DirEntry
from textual.widgets.tree import TreeNode

from verify_tui.paths import expanded
from verify_tui.presentation import one_line, spoken
from verify_tui.schema import Finding, Report

from .dialogs import Dialog
from .guards import LineInput
from .text import plain


class _Files(DirectoryTree):
    ICON_FILE, ICON_NODE, ICON_NODE_EXPANDED = "  ", "▸ ", "▾ "

    def __init__(self, path: Path, suffixes: tuple[str, ...]) -> None:
        super().__init__(path)
        self._suffixes = suffixes

    def filter_paths(self, paths: Iterable[Path]) -> Iterable[Path]:
        return [
            p for p in paths if not p.name.startswith(".") and (p.name.lower().endswith(self._suffixes) or p.is_dir())
        ]

    def process_label(self, label: str | Text) -> Text:
        return Text(one_line(str(label)))


class FilePicker(Dialog[Path]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("backspace", "parent", "Up"),
        Binding("down", "app.focus_next", show=False),
    ]
    HINT = "Enter opens, ↓ to the list, Backspace goes up, Esc cancels"

    def __init__(self, title: str, start: Path, suffixes: tuple[str, ...]) -> None:
        super().__init__(title)
        self._tree = _Files(start, suffixes)
        self._input = LineInput(placeholder="Type the path of a file or a folder, or pick one below")

    def body(self) -> ComposeResult:
        yield self._input
        yield self._tree

    def action_parent(self) -> None:
        self._tree.path = Path(self._tree.path).parent

    @on(DirectoryTree.NodeHighlighted)
    def _follow(self, event: DirectoryTree.NodeHighlighted[DirEntry]) -> None:
        node: TreeNode[DirEntry] = event.node
        if node.data and self._tree.has_focus:  # so that a whole folder can be picked from the box
            self._input.value = one_line(str(node.data.path))

    @on(DirectoryTree.FileSelected)
    def _picked(self, event: DirectoryTree.FileSelected) -> None:
        self.dismiss(event.path)

    @on(Input.Submitted)
    def _typed(self, event: Input.Submitted) -> None:
        event.stop()
        path = Path(self._tree.path) / expanded(event.value.strip().strip("'\""))
        if event.value.strip() and os.path.exists(path):  # noqa: PTH110 - a name that is too long must not raise
            self.dismiss(path)
        else:
            self.notify("There is no such file or folder.", severity="warning")


class CheckPicker(Dialog[list[str]]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "confirm", priority=True),
        Binding("a", "toggle_all"),
    ]
    HINT = "Space ticks, a ticks all or none, Enter confirms"

    def __init__(self, checks: Sequence[tuple[str, str]], chosen: Sequence[str]) -> None:
        super().__init__("Checks to run")
        self._list = SelectionList[str](
            *((Text(one_line(f"{name}: {text}")), name, name in chosen) for name, text in checks)
        )

    def body(self) -> ComposeResult:
        yield self._list

    def action_toggle_all(self) -> None:
        self._list.deselect_all() if self._list.selected else self._list.select_all()

    def action_confirm(self) -> None:
        if self._list.selected:
            self.dismiss(self._list.selected)


class Rejection(NamedTuple):
    reason: str
    finding: Finding | None
    ref: str | None
    answer: str | None


class RejectDialog(Dialog[Rejection]):
    HINT = "Enter rejects, Tab moves on, Esc cancels"

    def __init__(self, report: Report, pointed_at: tuple[str, str] | None) -> None:
        """`pointed_at` is the name and ref of the clause that was picked in the evidence pane."""
        super().__init__("Reject this verdict")
        self._pointed_at = pointed_at
        findings: tuple[Finding, ...] = ("supported", "contradicted", "not_addressed")
        self._reason = LineInput(placeholder="Why is it wrong?", compact=True)
        self._finding = Select([(spoken(one), one) for one in findings], prompt="not given", compact=True)
        self._clause = LineInput(
            pointed_at[0] if pointed_at else "", placeholder="Its number, such as 9.2", compact=True
        )
        self._answer = LineInput(placeholder="Such as 45 days", compact=True)
        self._takes_a_value = report.asks == "value" or report.mode == "terms"
        self._has_documents = any(source.text_id for source in report.sources)

    def body(self) -> ComposeResult:
        yield from (
            Label("Reason"),
            self._reason,
            Label("The right finding, which later runs learn from"),
            self._finding,
        )
        if self._takes_a_value:
            yield from (Label("The right answer, which then stands in its place"), self._answer)
        if self._has_documents:
            yield from (Label(plain("The right clause (or pick it first in the evidence pane)")), self._clause)

    @on(Select.Changed)
    def _move_on(self) -> None:
        if self._finding.selection:
            self.call_after_refresh(
                (self._answer if self._takes_a_value else self._clause if self._has_documents else self._reason).focus
            )

    @on(Input.Submitted)
    def _submit(self, event: Input.Submitted) -> None:
        event.stop()
        if not self._reason.value.strip():
            self._reason.focus()
            return
        clause = self._clause.value.strip()
        picked = self._pointed_at[1] if self._pointed_at and clause == self._pointed_at[0] else clause
        self.dismiss(Rejection(self._reason.value, self._finding.selection, picked or None, self._answer.value or None))
