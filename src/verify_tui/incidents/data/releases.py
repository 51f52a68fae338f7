"""Which spans and log lines come after a deploy."""

import re
from dataclasses import dataclass
from datetime import datetime

from verify_tui.schema import LogRecord, Span

from ..wording import clock, printable
from .export import Export
from .times import to_ns

_VERSION_KEYS = ("service.version", "app.version", "version", "container.image.tag")


def version_of(span: Span) -> str:
    found = (place.get(key) for key in _VERSION_KEYS for place in (span.resource, span.attributes))
    return next((_plain(str(value)) for value in found if value), "")


def _plain(version: str) -> str:
    return re.sub(r"^v(?=[0-9])", "", version.strip().lower())


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, version.split("."))) if re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,9})+", version) else ()


@dataclass(frozen=True)
class Release:
    """A deploy, by its time, its version or both. A whole request is before or after it, whatever it touched."""

    label: str
    since_ns: int | None
    traces: frozenset[str] | None  # those that ran the version or a later one; None if no version was given
    version_since_ns: int | None = None

    @classmethod
    def of(cls, export: Export, since: datetime | None, version: str | None) -> "Release":
        since_ns = None if since is None else to_ns(since)
        words = [f"version {printable(version)}"] if version else []
        label = " at ".join(words + ([] if since_ns is None else [clock(since_ns)])) or "the start of the export"
        if not version:
            return cls(label, since_ns, None)
        wanted, versions = _plain(version), [version_of(span) for span in export.spans]
        released = {span.service for span, own in zip(export.spans, versions, strict=True) if own == wanted}
        later = {own for own in set(versions) if own == wanted or _numbers(own) > _numbers(wanted) > ()}
        running = [s for s, own in zip(export.spans, versions, strict=True) if own in later and s.service in released]
        first = min((span.start_ns for span in running), default=None)
        return cls(label, since_ns, frozenset(span.trace_id for span in running), first)

    def side(self, item: Span | LogRecord) -> bool | None:
        """True if it came after the deploy, False if before, and None if the data cannot tell."""
        time = item.time_ns if isinstance(item, LogRecord) else item.start_ns
        if self.since_ns is not None and (not time or time < self.since_ns):
            return False if time else None
        if self.traces is None or item.trace_id in self.traces:
            return True
        if self.version_since_ns is None or not time:
            return None
        # A line of no trace may be from the old version or the new, once both run.
        return False if item.trace_id or time < self.version_since_ns else None
