"""A list with a cursor that draws only the rows in view, however many it has."""

from typing import ClassVar

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip


class Rows(ScrollView, can_focus=True):
    COMPONENT_CLASSES: ClassVar[set[str]] = {
        f"rows--{name}"
        for name in ("cursor", "quote", "context", "deciding", "match", "muted", "high", "medium", "low", "bar")
    }
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)", "Up", show=False),
        Binding("down", "move(1)", "Down", show=False),
        Binding("pageup", "page(-1)", "Page up", show=False),
        Binding("pagedown", "page(1)", "Page down", show=False),
        Binding("home", "move(-1000000000)", "First", show=False),
        Binding("end", "move(1000000000)", "Last", show=False),
    ]
    FIXED = 0  # heading rows that do not scroll
    count = 0
    cursor = 0

    @property
    def width(self) -> int:
        return self.scrollable_content_region.width

    def look(self, name: str = "") -> Style:
        return self.get_component_rich_style(f"rows--{name}") if name else self.rich_style

    def ink(self, name: str) -> Style:
        """Only the colour, to lay over another look."""
        return Style(color=self.look(name).color)

    def resize_to(self, count: int) -> None:
        self.count = count
        self.cursor = max(min(self.cursor, count - 1), 0)
        self.virtual_size = Size(0, count + self.FIXED)
        self.refresh()

    def draw(self, row: int) -> list[Segment]:
        """Rows count from 0; the fixed ones are negative."""
        raise NotImplementedError

    def moved(self) -> None:
        """Called after the cursor moves."""

    def render_line(self, y: int) -> Strip:
        row = y - self.FIXED + (self.scroll_offset.y if y >= self.FIXED else 0)
        return Strip(self.draw(row) if row < self.count else []).adjust_cell_length(self.width, self.rich_style)

    def go_to(self, row: int, lead: int | None = None) -> None:
        """With `lead`, scroll so that this many rows show above it."""
        self.cursor = max(min(row, self.count - 1), 0)
        if lead is None:
            self.scroll_to_region(Region(0, self.cursor, 1, 1 + self.FIXED), animate=False, immediate=True, force=True)
        else:
            self.scroll_to(y=max(self.cursor - lead, 0), animate=False, force=True)
        self.refresh()
        self.moved()

    def action_move(self, rows: int) -> None:
        self.go_to(self.cursor + rows)

    def action_page(self, direction: int) -> None:
        self.action_move(direction * max(self.size.height - self.FIXED - 1, 1))

    def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) and offset.y >= self.FIXED:
            self.go_to(offset.y - self.FIXED + self.scroll_offset.y)

    def on_focus(self) -> None:
        self.refresh()

    def on_blur(self) -> None:
        self.refresh()
