"""Times that people type, and the part of an export between two of them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from verify_tui.schema import InputError, Telemetry
from verify_tui.telemetry.times import NO_ZONE, instant_ns

from ..wording import clock, counted, printable

CLOCK = (
    r"(?:(?P<day>\d{4}-\d\d-\d\d)(?:(?P<iso>T)| ))?"
    r"(?P<hour>[012]?\d)(?::(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:\.\d{1,9})?))?|(?= ?[ap]\.?m\b))"
    r"(?: ?(?P<half>[ap])\.?m\b\.?)?(?P<zone>Z\b"
    r"|(?: ?(?:UTC|GMT))?\+\d\d?(?::?\d\d)?| ?(?:UTC|GMT)(?:-\d\d?(?::?\d\d)?)?\b"
    rf"|(?(iso)-\d\d:?\d\d|(?!))| (?!(?:{NO_ZONE}|AT|IT|BUT)\b)(?-i:[A-Z]{{1,3}}T)\b)?"
)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_SECOND, _DAY = 10**9, 86_400 * 10**9


def to_ns(moment: datetime) -> int:
    """A time with no zone is UTC, as the times in exports are."""
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH) // timedelta(microseconds=1) * 1000


def read_clock(text: str, period: tuple[int, int]) -> tuple[int, int]:
    """The instant, and what its last digit is worth. With no day, it is on the period's day that is nearest."""
    found = re.fullmatch(CLOCK, text.strip(), re.IGNORECASE)
    if found:
        half, zone = f" {found['half'].upper()}M" if found["half"] else "", (found["zone"] or "").upper().strip()
        time = f"{found['hour']:0>2}:{found['minute'] or '00'}:{found['second'] or '00'}{half}"
        zone = re.sub(r"^(?:UTC|GMT)?([+-])(\d)(?=$|:)", r"\g<1>0\2", zone)
        ns = instant_ns(f"{found['day'] or clock(period[0])[:10]} {time} {re.sub('^(?:UTC|GMT)(?=.)|Z', '', zone)}")
    if not found or ns is None:
        raise InputError(f"“{printable(text)}” is not one clear time. Write 14:05, in UTC, or 2026-03-01T14:05+01:00.")
    if not found["day"]:
        days = [own for own in (ns, ns + _DAY, ns - _DAY) if period[0] // _DAY <= own // _DAY <= period[1] // _DAY]
        ns = min(days or [ns], key=lambda own: max(period[0] - own, own - period[1], 0))
    return ns, _SECOND // 10 ** len((found["second"] or "").partition(".")[2]) if found["second"] else 60 * _SECOND


def between(
    sources: Sequence[Telemetry], since: str | datetime | None, until: str | datetime | None
) -> list[Telemetry]:
    """The traces that start in this time, each one whole, and the log records that were written in it."""
    starts: dict[str, int] = {}
    for span in (span for source in sources for span in source.records if span.start_ns):
        starts[span.trace_id] = min(span.start_ns, starts.get(span.trace_id, span.start_ns))
    times = [*starts.values(), *(log.time_ns for source in sources for log in source.logs if log.time_ns)]
    period = min(times, default=0), max(times, default=0)
    low, high = (
        own if not given else to_ns(given) if isinstance(given, datetime) else read_clock(given, period)[0]
        for given, own in ((since, 0), (until, 2**63))
    )

    def is_kept(time: int) -> bool:
        return not time or low <= time < high  # what has no time may be inside, and is named as a gap

    words = " ".join(
        f"{word} {clock(ns)}" for word, ns, given in (("from", low, since), ("until", high, until)) if given
    )
    window = tuple(
        clock(ns).replace(" ", "T", 1).replace(" UTC", f".{ns % _SECOND:09}Z") * bool(given)
        for ns, given in ((low, since), (high, until))
    )
    narrowed = []
    for source in sources:
        spans = [span for span in source.records if is_kept(starts.get(span.trace_id, 0))]
        logs = [log for log in source.logs if is_kept(starts.get(log.trace_id or "", log.time_ns))]
        fewer = counted(len(source.records) - len(spans), "span"), counted(len(source.logs) - len(logs), "log record")
        note = f"Only the time {words} was read, which leaves out {' and '.join(fewer)} of {source.name}."
        narrowed.append(replace(source, records=spans, logs=logs, notes=[*source.notes, note], window=window))
    if not any(source.records or source.logs for source in narrowed):
        raise InputError(f"Nothing starts {words}. The export runs from {clock(period[0])} to {clock(period[1])}.")
    return narrowed
