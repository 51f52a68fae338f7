"""The evidence pane: a quote in its document, a span in its waterfall, or the detail of a check."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.widgets import ContentSwitcher, Input, Static

from verify_tui.presentation import duration, evidence_title, message_of, one_line, printable, quoted
from verify_tui.schema import Document, Evidence, Span
from verify_tui.telemetry.ids import short_id

from .base import app_of
from .dialogs import Choice
from .document_view import DocumentView
from .guards import LineInput
from .text import highlighted, plain, wrapped
from .trace_list import TracesScreen
from .waterfall import Waterfall

if TYPE_CHECKING:
    from verify_tui.incidents.reviews.layout import TraceBook

_LISTED_HITS = 500


class EvidencePane(Vertical):
    """Shows the evidence for whatever is selected in the steps, and lets you read and search the whole source.
    In a trace export, search lists the spans and log lines that hold some words or meet a
    selector such as { duration > 1s }."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("slash", "search", "Search"),
        Binding("s", "sources", "Sources"),
        Binding("escape", "close_search", "Close search", show=False),
    ]

    def __init__(self) -> None:
        super().__init__(classes="pane")
        self.documents: Sequence[Document] = ()
        self.traces: TraceBook | None = None
        self.document = DocumentView()
        self.waterfall = Waterfall(id="waterfall")
        self._detail = Static()
        self._switcher = ContentSwitcher(initial="detail")
        self._search = LineInput(placeholder="Search", compact=True, id="search")
        self._last_source = ("detail", "Evidence")
        self.border_title = "Evidence"

    def compose(self) -> ComposeResult:
        with self._switcher:
            yield from (VerticalScroll(self._detail, id="detail"), self.document, self.waterfall)
        yield self._search

    def load(self, documents: Sequence[Document], traces: "TraceBook | None") -> None:
        self.documents, self.traces = documents, traces
        if documents:
            self._show_document(documents[0])
        elif traces:
            self._show_trace(traces)
        else:
            self.show_text("Evidence", "Press Ctrl+O to open a contract or a trace export.")

    def show(self, evidence: Evidence) -> None:
        for document in self.documents:
            if (span := document.locate(evidence.ref)) and document.text[slice(*span)] == evidence.content:
                return self._show_document(document, span, evidence.deciding)
        if self.traces and evidence.type in ("trace", "log"):
            return self._show_trace(self.traces, evidence.ref)
        return self._show_alone(evidence)

    def _show_alone(self, evidence: Evidence) -> None:
        """Evidence that has no place in an open source."""
        quote = quoted(evidence)
        self._switch("detail", evidence_title(evidence))
        self._detail.update(highlighted(quote))
        above = len(list(wrapped(quote.before, self.content_size.width - 3))) if quote.deciding else 0
        # Only once the text is laid out beside its scrollbar can the pane scroll that far.
        self.call_after_refresh(self.query_one("#detail").scroll_to, y=max(above - 2, 0), animate=False)

    def show_text(self, title: str, text: str) -> None:
        self._switch("detail", title)
        self._detail.update(Content(printable(text)))

    def _switch(self, view: str, title: str) -> None:
        had_focus = self._switcher.has_focus_within
        self._switcher.current = view
        self._last_source = self._last_source if view == "detail" else (view, title)
        self.border_title, self.border_subtitle = plain(title), ""
        if had_focus:
            self._focus_view()

    def _focus_view(self) -> None:
        if view := self._switcher.visible_content:
            view.focus()

    def _show_document(self, document: Document, quote: tuple[int, int] | None = None, deciding: str = "") -> None:
        self._switch("document", document.name)
        self.document.show(document, quote, deciding)

    def _show_trace(self, traces: "TraceBook", ref: str = "") -> None:
        self._switch("waterfall", traces.name)
        self.waterfall.open(traces, ref)

    @on(DocumentView.Moved)
    @on(Waterfall.Moved)
    def _say_where(self, message: DocumentView.Moved | Waterfall.Moved) -> None:
        view = self._switcher.visible_content
        if isinstance(view, DocumentView | Waterfall):
            self.border_subtitle = plain(view.place)
        if view is self.waterfall and isinstance(message, Waterfall.Moved):
            self.border_title, self._last_source = plain(message.title), ("waterfall", message.title)

    def action_search(self) -> None:
        if self._switcher.current == "detail":
            self._switch(*self._last_source)
        self._search.display = True
        self._search.focus()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self._search.display if action == "close_search" else bool(self.documents or self.traces)

    def action_close_search(self) -> None:
        self._focus_view()
        self._search.display = False

    @on(Input.Submitted)
    def _find(self, event: Input.Submitted) -> None:
        event.stop()
        words, traces = event.value.strip(), self.traces
        if words and self._switcher.current == "document":
            self.border_title = plain(
                f"{self.document.document and self.document.document.name}: {self.document.find(words)}"
            )
        elif words and traces:
            search = app_of(self).workspace.traces.search_spans
            app_of(self).background(lambda: search(words, traces.spans, _LISTED_HITS + 1, traces.logs), self._list_hits)

    def _list_hits(self, found: list[Span]) -> None:
        def told(hit: Span) -> str:
            log = getattr(hit, "record", None)
            what = f"log: {message_of(log)}" if log else f"{duration(hit.duration_ns)} {'✗ ' * hit.error}{hit.name}"
            return one_line(f"{short_id(hit.trace_id) or '-'} {hit.service} {what}", 140)

        def chosen(ref: str | None) -> None:
            if ref and self.traces:
                self._show_trace(self.traces, ref)
                self.action_close_search()

        if not found:
            self.notify("No span or log line matches.", timeout=2)
            return
        title = f"The first {_LISTED_HITS} matches" if found[_LISTED_HITS:] else f"Matches: {len(found)}"
        self.app.push_screen(Choice(title, [(told(hit), hit.ref) for hit in found[:_LISTED_HITS]]), chosen)

    def action_sources(self) -> None:
        """Choose the document or the trace to read."""

        def chosen(source: "Document | TraceBook | None") -> None:
            if isinstance(source, Document):
                self._show_document(source)
            elif source:
                self.app.push_screen(TracesScreen(source))

        if self.documents:
            sources: list[Document | TraceBook] = [*self.documents, *filter(None, [self.traces])]
            self.app.push_screen(Choice("Read a source", [(source.name, source) for source in sources]), chosen)
        else:
            chosen(self.traces)
