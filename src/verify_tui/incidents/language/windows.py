"""The time, or the trace, that a clause is confined to."""

from ..rules import tree as t
from ..wording import clock, printable
from .query import Query, tokens_of
from .terms import Terms

_EDGE = 10  # the start and the end of an export are each one part in so many


def during(terms: Terms, scope: Query) -> t.Condition:
    word, *slots = tokens_of(scope)
    if not slots:
        begin, end = terms.vocabulary.export.period
        cut = begin + (end - begin) // _EDGE if word == "initially" else end - (end - begin) // _EDGE
        terms.assumptions.append(
            f"That is the tenth of the export {'up to' if word == 'initially' else 'from'} {clock(cut)}."
        )
        return t.Compare("start", "<=" if word == "initially" else ">=", t.Instant(cut))
    first, last = terms.slots[slots[0]], terms.slots[slots[-1]]
    start, end = int(first.number), int(last.number + last.step)
    if word == "in":
        return t.Compare("trace:id", "=", first.meant)
    if word == "recent":
        return t.Compare("start", ">=", t.Instant(max(terms.vocabulary.export.period[1] - start, 0)))
    if word == "after":
        is_later = terms.instead(f"the time after all of {printable(first.text)}")
        return t.Compare("start", ">=", t.Instant(end if is_later else start))
    if word == "before":
        return t.Compare("start", "<", t.Instant(start))
    if word == "during" and not terms.instead(f"all of {printable(last.text)} too"):
        end = int(last.number)
    return t.all_of(t.Compare("start", ">=", t.Instant(start)), t.Compare("start", "<", t.Instant(end)))


def bounds_of(terms: Terms, window: t.Condition) -> tuple[int, int]:
    """The part of the export's time that is in a window."""
    start, end = terms.vocabulary.export.period
    for test in t.nodes(window):
        if isinstance(test, t.Compare) and isinstance(test.value, t.Instant):
            start, end = (max(start, test.value.ns), end) if ">" in test.op else (start, min(end, test.value.ns))
    return start, end


def length_of(terms: Terms, window: t.Condition) -> t.Duration | None:
    start, end = bounds_of(terms, window)
    return t.Duration(max(end - start, 1)) if window != t.TRUE else None
