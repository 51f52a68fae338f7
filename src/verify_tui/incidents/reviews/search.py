"""Trace search."""

import re
from itertools import chain, islice

from verify_tui.schema import Span
from verify_tui.telemetry.ids import written_id

from ..data import Export
from ..rules import parse_spanset
from ..rules.log_entries import as_entry
from ..rules.meanings import APPLIED, WORDS

_SELECTOR = re.compile(rf"[( ]*(?:(?:logs ?)?\{{|(?:{'|'.join([*WORDS, *APPLIED])})(?:\(| +[&|<>!~-]))")


def search(export: Export, selector: str, limit: int | None) -> list[Span]:
    """The first spans and log lines that a TraceQL selector picks, or that hold every one of some words.

    A log line comes as a `LogEntry`, after the spans. A selector that does not parse raises InputError.
    """
    if _SELECTOR.match(selector) or selector == "requests":
        wanted = parse_spanset(selector)
        index = export.index_for(wanted)
        return [index.spans[row] for row in index.select(wanted)[:limit]]
    words = selector.casefold().split()

    def fits(span: Span) -> bool:
        text = f"{span.service} {span.name} {span.status_message}".casefold()
        return all(word in text or _starts_an_id(word.removeprefix("0x"), span) for word in words)

    entries = (as_entry(log, row) for row, log in enumerate(export.logs))
    return list(islice(filter(fits, chain(export.spans, entries)), limit))


def _starts_an_id(word: str, span: Span) -> bool:
    """Only the start, and four digits at least, or "add" would be found in ids at random."""
    ids = (span.trace_id, written_id(span.trace_id), span.trace_id.lstrip("0"), span.span_id, span.span_id.lstrip("0"))
    return len(word) > 3 and any(each.startswith(word.removeprefix("1-").replace("-", "")) for each in ids)
