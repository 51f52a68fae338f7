"""Trace search."""

import re
from itertools import islice

from verify_tui.schema import Span

from ..data import Export
from ..rules import parse_spanset
from ..rules import tree as t
from ..rules.meanings import APPLIED, WORDS


def search(export: Export, selector: str, limit: int) -> list[Span]:
    """The first spans that a TraceQL selector picks, or whose service, name and ids hold every one of some words.

    A selector of logs gives the spans that wrote them. A selector that does not parse raises InputError.
    """
    spans = export.index.spans
    if re.match(rf"[( ]*(?:(?:logs ?)?\{{|(?:{'|'.join([*WORDS, *APPLIED])})(?:\(| +[&|<>!~-]))", selector):
        wanted = parse_spanset(selector)
        wanted = t.Join(wanted, "<", t.EVERY_SPAN) if t.yields_logs(wanted) else wanted
        return [spans[row] for row in export.index_for(wanted).select(wanted) if row < len(spans)][:limit]
    words = selector.casefold().split()

    def fits(span: Span) -> bool:
        names = f"{span.service} {span.name}".casefold()
        return all(word in names or _starts_an_id(word.removeprefix("0x"), span) for word in words)

    return list(islice(filter(fits, spans), limit))


def _starts_an_id(word: str, span: Span) -> bool:
    """Only the start, and four digits at least, or "add" would be found in ids at random."""
    ids = (span.trace_id, span.trace_id.lstrip("0"), span.span_id, span.span_id.lstrip("0"))
    return len(word) > 3 and any(each.startswith(word) for each in ids)
