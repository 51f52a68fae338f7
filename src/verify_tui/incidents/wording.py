"""Spans, times and numbers in words."""

from collections.abc import Sequence
from datetime import UTC, datetime
from fractions import Fraction

from verify_tui.schema import LogRecord, Span

from .rules import tree as t
from .rules.log_entries import LogEntry
from .rules.meanings import HTTP_STATUS_KEYS

MAX_NAMES = 12
MAX_TEXT = 200
MAX_LOG_TEXT = 400


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def duration(ns: int | Fraction) -> str:
    unit = next((unit for unit in ("s", "ms", "us") if abs(int(ns)) >= t.NS_PER[unit]), "ns")
    return f"{trimmed(Fraction(ns, t.NS_PER[unit]))} {unit.replace('u', 'µ')}"


def clock(ns: int | Fraction) -> str:
    return f"{datetime.fromtimestamp(min(max(int(ns), 0), 2**63) // 10**9, UTC):%Y-%m-%d %H:%M:%S} UTC"


def instant(ns: int) -> str:
    """In ISO 8601, as a rule takes it."""
    return clock(ns).replace(" ", "T", 1).replace(" UTC", f".{ns % 10**9:09}".rstrip("0").rstrip(".") + "Z")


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


def trimmed(number: Fraction) -> str:
    return f"{float(number):.3f}".rstrip("0").rstrip(".")
