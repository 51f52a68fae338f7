"""The evidence pane: a quote in its document, a span in its waterfall, or the detail of a check."""

from collections.abc import Sequence
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.widgets import ContentSwitcher, Input, Static

from verify_tui.presentation import evidence_title, printable, quoted
from verify_tui.schema import Document, Evidence, Span

from .base import app_of
from .dialogs import Choice
from .document_view import DocumentView
from .guards import LineInput
from .text import highlighted, plain, wrapped
from .waterfall import Traces, Waterfall

_LISTED_TRACES = 300


class EvidencePane(Vertical):
    """Shows the evidence for whatever is selected in the steps, and lets you read and search the whole source.
    In a trace export, search takes plain words or a selector such as { duration > 1s }."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("slash", "search", "Search"),
        Binding("s", "sources", "Sources"),
        Binding("escape", "close_search", "Close search", show=False),
    ]

    def __init__(self) -> None:
        super().__init__(classes="pane")
        self.documents: Sequence[Document] = ()
        self.traces: Traces | None = None
        self.document = DocumentView()
        self.waterfall = Waterfall()
        self._detail = Static()
        self._switcher = ContentSwitcher(initial="detail")
        self._search = LineInput(placeholder="Search; Enter finds the next", compact=True, id="search")
        self._hits: tuple[str, list[Span], int] = ("", [], 0)
        self._wanted = ""
        self._last_source = ("detail", "Evidence")
        self.border_title = "Evidence"

    def compose(self) -> ComposeResult:
        with self._switcher:
            yield from (VerticalScroll(self._detail, id="detail"), self.document, self.waterfall)
        yield self._search

    def load(self, documents: Sequence[Document], traces: Traces | None) -> None:
        self.documents, self.traces, self._hits = documents, traces, ("", [], 0)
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
        self._switcher.current, self._wanted = view, ""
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

    def _show_trace(self, traces: Traces, ref: str = "") -> None:
        self._wanted = wanted = ref or "first"

        def lay_out() -> str:
            trace_id = traces.trace_of(ref) if ref else next(iter(traces.by_id), "")
            traces.lay_out(trace_id)
            return trace_id

        def show(trace_id: str) -> None:
            if self._wanted == wanted and traces is self.traces:  # the selection may have moved on meanwhile
                self._switch("waterfall", f"{traces.name}, trace {trace_id.lstrip('0')[:8] or 'none'}")
                self.waterfall.show(traces.lay_out(trace_id), ref)

        app_of(self).background(lay_out, show)

    @on(DocumentView.Moved)
    @on(Waterfall.Moved)
    def _say_where(self) -> None:
        view = self._switcher.visible_content
        if isinstance(view, DocumentView | Waterfall):
            self.border_subtitle = plain(view.place)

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
        elif words and traces and words == self._hits[0]:
            self._go_to_hit(words, self._hits[1], self._hits[2] + 1)
        elif words and traces:
            search = app_of(self).workspace.traces.search_spans
            app_of(self).background(lambda: search(words, traces.spans), lambda found: self._go_to_hit(words, found, 0))

    def _go_to_hit(self, words: str, found: list[Span], index: int) -> None:
        self._hits = (words, found, index)
        if found and self.traces:
            self._show_trace(self.traces, found[index % len(found)].ref)
        self.notify(f"Match {index % len(found) + 1} of {len(found):,}" if found else "No span matches.", timeout=2)

    def action_sources(self) -> None:
        """Choose the document or the trace to read."""
        traces = self.traces

        def choices() -> list[tuple[str, Document | str]]:
            listed: list[tuple[str, Document | str]] = [(document.name, document) for document in self.documents]
            worst_first = sorted(
                traces.by_id.values() if traces else [],
                key=lambda spans: (not any(s.error for s in spans), -len(spans)),
            )
            for spans in worst_first[:_LISTED_TRACES]:
                root = max(spans, key=lambda span: span.duration_ns)
                figures = (
                    f"{len(spans)} spans, {sum(span.error for span in spans)} errors, {root.duration_ns / 1e6:,.0f} ms"
                )
                listed.append((f"{root.trace_id.lstrip('0')[:8]} {root.service} {root.name} ({figures})", root.ref))
            return listed

        def chosen(source: Document | str | None) -> None:
            if isinstance(source, Document):
                self._show_document(source)
            elif source and traces:
                self._show_trace(traces, source)

        app_of(self).background(choices, lambda listed: self.app.push_screen(Choice("Read a source", listed), chosen))
