"""What trace exports are read into. There can be millions of spans, so nothing is computed until it is asked for."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter
from pathlib import PurePath
from typing import Any, Literal, Protocol

from .reports import SourceId

# What a gap can hide. "zone" is for times that were read, and that may be hours off.
Aspect = Literal[
    "spans", "logs", "events", "exceptions", "attributes", "links", "status", "duration", "level", "time", "zone"
]
_MAX_SHARING = 100  # spans with one id that a record is compared with
RECORDS: tuple[Aspect, ...] = ("spans", "logs")


@dataclass(frozen=True)
class LeftOut:
    """Something that was given and not read, or that an export says it lacks."""

    text: str  # a sentence that names the file
    hides: tuple[Aspect, ...] = ()  # nothing, if it cannot change a verdict


@dataclass(frozen=True, slots=True)
class SpanEvent:
    name: str
    time_ns: int
    attributes: dict[str, Any]


class Span(Protocol):
    """One timed operation. A reader's own record can be a span, and decode each field only when it is read."""

    @property
    def trace_id(self) -> str:
        """Lower-case hex, 32 digits."""

    @property
    def span_id(self) -> str:
        """Lower-case hex, 16 digits. A Zipkin receiver that shares its sender's id has a suffix such as -1."""

    @property
    def parent_id(self) -> str | None: ...
    @property
    def service(self) -> str: ...
    @property
    def name(self) -> str: ...
    @property
    def kind(self) -> str:
        """server, client, producer, consumer, internal or unspecified."""

    @property
    def start_ns(self) -> int: ...
    @property
    def end_ns(self) -> int: ...
    @property
    def duration_ns(self) -> int: ...
    @property
    def status(self) -> str:
        """error, ok or unset."""

    @property
    def error(self) -> bool: ...
    @property
    def status_message(self) -> str: ...
    @property
    def attributes(self) -> Mapping[str, Any]: ...
    @property
    def resource(self) -> Mapping[str, Any]:
        """The attributes of the process that recorded it."""

    @property
    def events(self) -> Sequence[SpanEvent]: ...
    @property
    def links(self) -> Sequence[tuple[str, str]]:
        """The trace id and span id of each span, other than its parent, that it follows from."""

    @property
    def unknown(self) -> tuple[Aspect, ...]:
        """What its record lacks, or says in words that are not understood."""

    @property
    def ref(self) -> str: ...


@dataclass(slots=True)
class PlainSpan:
    """A span that holds its values."""

    trace_id: str
    span_id: str
    parent_id: str | None
    service: str
    name: str
    kind: str
    start_ns: int
    end_ns: int
    error: bool
    status_message: str = ""
    attributes: dict[str, Any] = field(default_factory=dict)
    events: list[SpanEvent] = field(default_factory=list)
    resource: dict[str, Any] = field(default_factory=dict)
    ok: bool = False  # marked as a success, which few spans are
    links: Sequence[tuple[str, str]] = ()
    unknown: tuple[Aspect, ...] = ()

    @property
    def ref(self) -> str:
        return f"trace:{self.trace_id}:{self.span_id}"

    @property
    def duration_ns(self) -> int:
        return self.end_ns - self.start_ns

    @property
    def status(self) -> str:
        return "error" if self.error else "ok" if self.ok else "unset"


@dataclass(slots=True)
class LogRecord:
    time_ns: int  # 0 when it was not recorded
    service: str
    level: str  # trace, debug, info, warn, error, fatal, or "" when it was not recorded
    body: str
    attributes: dict[str, Any] = field(default_factory=dict)
    trace_id: str | None = None
    span_id: str | None = None
    number: int = 0  # its place in its file, which tells identical lines apart

    @property
    def ref(self) -> str:
        text = f"{self.number} {self.time_ns} {self.service} {self.body}".encode(errors="replace")
        return f"log:{self.trace_id or '-'}:{self.span_id or '-'}:{hashlib.blake2s(text, digest_size=6).hexdigest()}"

    @property
    def span_ref(self) -> str | None:
        """The ref of the span that wrote it."""
        return f"trace:{self.trace_id}:{self.span_id}" if self.trace_id and self.span_id else None

    @property
    def error(self) -> bool:
        return self.level in ("error", "fatal")


def distinct_spans(records: Iterable[Span]) -> list[Span]:
    """Each span once: its first record, unless a later one says more. Two spans may still share an id."""
    spans = list(records)
    if len(set(map(attrgetter("span_id"), spans))) == len(spans):
        return spans
    kept: list[Span] = []
    places: dict[tuple[str, str, str], list[int]] = {}
    for span in spans:
        alike = places.setdefault((span.ref, span.service, span.name.casefold()), [])
        same = next((at for at in alike[-_MAX_SHARING:] if _is_repeat(kept[at], span)), None)
        if same is None:
            alike.append(len(kept))
            kept.append(span)
        elif _telling(span) > _telling(kept[same]):
            kept[same] = span
    return kept


def _is_repeat(first: Span, second: Span) -> bool:
    """Formats differ in precision, and in whether they keep the kind."""
    kinds = {first.kind, second.kind} - {"unspecified", "internal"}
    starts = first.start_ns, second.start_ns
    rounded = (unit for unit in (1, 10**3, 10**6) if (starts[0] % unit == 0) != (starts[1] % unit == 0))
    return len(kinds) < 2 and abs(starts[0] - starts[1]) < max(rounded, default=1)


def _telling(span: Span) -> tuple[bool, int, int]:
    return span.error, -len(span.unknown), len(span.events)


@dataclass(eq=False)
class Telemetry:
    path: str
    format: str
    records: Sequence[Span] = field(repr=False)  # as the file has them, repeats included
    sha256: str = ""  # of the file
    logs: Sequence[LogRecord] = field(default=(), repr=False)
    notes: list[str] = field(default_factory=list)  # what a report should say about how it was read
    left_out: list[LeftOut] = field(default_factory=list)
    has_status: bool = True  # False for a format that cannot say whether a span failed
    window: tuple[str, ...] = ()  # as in SourceId

    @cached_property
    def spans(self) -> list[Span]:
        return distinct_spans(self.records)

    @property
    def name(self) -> str:
        return PurePath(self.path).name

    @property
    def id(self) -> SourceId:
        return SourceId(path=self.path, sha256=self.sha256, window=self.window)
