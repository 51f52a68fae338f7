"""Spans and figures in words."""

from collections.abc import Sequence
from fractions import Fraction

from verify_tui.schema import LogRecord, Span

from .rules import Figures
from .rules import tree as t
from .rules.log_entries import LogEntry

MAX_NAMES = 12
MAX_TEXT = 200
MAX_LOG_TEXT = 400
HTTP_STATUS_KEYS = ("http.response.status_code", "http.status_code")
_FUNCTIONS = {"avg": "Average", "min": "Shortest", "max": "Longest", "sum": "Total"}
_PICKS = {"slowest": "Slowest of", "fastest": "Fastest of", "earliest": "First to end of", "commonest": "Most of"}


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def duration(ns: int | Fraction) -> str:
    unit = next((unit for unit in ("s", "ms", "us") if abs(int(ns)) >= t.NS_PER[unit]), "ns")
    return f"{_trimmed(Fraction(ns, t.NS_PER[unit]))} {unit.replace('u', 'µ')}"


def listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - MAX_NAMES:,} more" if len(names) > MAX_NAMES else ""
    return ", ".join(map(printable, names[:MAX_NAMES])) + more or "none"


def printable(text: str, limit: int = MAX_TEXT) -> str:
    """One line with no control characters, since a span's text is not ours."""
    return "".join(char if char.isprintable() else " " for char in text[:limit]) + "…" * (len(text) > limit)


def describe_log(log: LogRecord) -> str:
    """What stands at a log record's ref."""
    return f"{log.level.upper() or 'Log'} in {printable(log.service)}: {printable(log.body, MAX_LOG_TEXT)}"


def selected(rule: t.Rule | t.Spanset) -> str:
    return "the selected spans or log records" if t.mentions_logs(rule) else "the selected spans"


def noun(node: object) -> str:
    """What a rule is evaluated over."""
    return "record" if t.mentions_logs(node) else "span"


def describe(span: Span) -> str:
    """What stands at a span's ref."""
    if isinstance(span, LogEntry):
        return describe_log(span.record)
    facts = ["duration unknown" if "duration" in span.unknown else duration(span.duration_ns)]
    facts += [f"HTTP {printable(str(span.attributes[key]))}" for key in HTTP_STATUS_KEYS if key in span.attributes][:1]
    facts.append("error" if span.error else "status unknown" if "status" in span.unknown else "no error status")
    message = f": {printable(span.status_message)}" if span.status_message else ""
    return f"{printable(span.name)} in {printable(span.service)}, {', '.join(facts)}{message}"


def answer(rule: t.Rule, figures: Figures) -> str:
    """The value that a rule finds."""
    match rule:
        case t.Bound(measure):
            return " against ".join(_quantity(measure, value) for value in figures.values) or "none"
        case t.Count() | t.Share() | t.Timing():
            return _quantity(rule, figures.values[0]) if figures.values else "none"
        case t.All() | t.Before() | t.Each():
            return f"{figures.found:,} of {figures.out_of:,}"
        case t.Listing("durations"):
            return " to ".join(dict.fromkeys(map(duration, figures.values))) or "none"
        case t.Pick("slowest" | "fastest") if figures.values:
            return f"{listed(figures.names)}, {duration(figures.values[0])}"
        case t.Pick() | t.Listing():
            return listed(figures.names)
    return f"{figures.found:,}"


def measured(rule: t.Rule, about: str, figures: Figures) -> str:
    return f"{_heading(rule, about)}: {answer(rule, figures)}."


def _heading(rule: t.Rule, about: str) -> str:
    match rule:
        case t.Bound(measure):
            return _heading(measure, about)
        case t.All():
            return f"Exceptions among {about}"
        case t.Before():
            return f"Traces out of order, of those with {about}"
        case t.Each():
            return "Traces that break the rule"
        case t.Share():
            return f"Share of {about}"
        case t.Timing(function):
            return f"{_FUNCTIONS.get(function, function)} duration of {about}"
        case t.Pick(which):
            return f"{_PICKS[which]} {about}"
        case t.Listing(group):
            return f"{group.title()} of {about}"
        case t.Count(_, group, without) if group != "spans":
            return f"Number of {group} {'without' if without else 'in' if group == 'callees' else 'with'} {about}"
    return f"Number of {about}"


def _quantity(measure: t.Measure, value: Fraction) -> str:
    if isinstance(measure, t.Timing):
        return duration(value)
    return f"{_trimmed(value)}%" if isinstance(measure, t.Share) else str(value)


def _trimmed(number: Fraction) -> str:
    return f"{float(number):.3f}".rstrip("0").rstrip(".")
