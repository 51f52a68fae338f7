"""The figures of an export as text: times, tables and small charts."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from verify_tui.schema import Impact, LogRecord, OperationChange, Overview, Traffic

from .text import one_line

FIGURES = ("requests", "errors", "error rate", "p50", "p95", "p99")
UNKNOWN = "–"
_LEVELS = "▁▂▃▄▅▆▇█"
# What loggers put before a message: a time, a level, a process, a thread, a place in the code, and ids.
_PREAMBLE = re.compile(
    r"(?:(?:\[?\d[\d/:.,TZ+-]*\]?|\[?(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL)\]?:?|-+|:|\[[ \w.-]*\d\]|\[ *main\]"
    r"|[\w$]+(?:\.[\w$\[\]/]+)+(?:[#:]\d+)?\]?:?|(?i:(?:trace|span)_?id)[:=] ?\w*)\s+){2,12}"
)


def duration(nanoseconds: float) -> str:
    size, unit = next(((n, u) for n, u in ((10**9, "s"), (10**6, "ms")) if abs(nanoseconds) >= n), (10**3, "µs"))
    return f"{nanoseconds / size:.{0 if abs(nanoseconds) >= 100 * size else 1}f} {unit}"


def time_of_day(instant: str) -> str:
    return instant[11:-1][:12]


def message_of(log: LogRecord) -> str:
    """What a line says, without what its logger put before that."""
    body = log.body
    with suppress(ValueError, RecursionError):
        fields = json.loads(body) if body.startswith("{") else {}
        body = str(fields.get("message") or fields.get("msg") or body)
    preamble = _PREAMBLE.match(body[:400])
    return one_line(body[preamble.end() if preamble else 0 :][:400] or body)


def traffic_name(row: Traffic) -> str:
    if row.caller:
        return f"{row.caller} → {row.service}"
    return f"{row.service} {row.operation}".strip() or time_of_day(row.start) or "all requests"


def traffic_figures(row: Traffic) -> list[str]:
    """In the order of FIGURES."""
    errors = [UNKNOWN] * 2 if row.error_rate is None else [f"{row.errors:,}", f"{row.error_rate:.3g}%"]
    times = (UNKNOWN if ms is None else duration(ms * 10**6) for ms in (row.p50_ms, row.p95_ms, row.p99_ms))
    return [f"{row.requests:,}", *errors, *times]


def overview_tables(overview: Overview) -> dict[str, list[Traffic]]:
    tables = {
        "Services": overview.services,
        "Operations": overview.operations,
        "Calls": overview.calls,
        "Over time (UTC)": [row for row in overview.timeline if row.requests],
    }
    return {title: rows for title, rows in tables.items() if rows}


def overview_extent(overview: Overview) -> str:
    held = {"trace": overview.traces, "span": overview.spans, "log": overview.logs}
    counts = ", ".join(f"{count:,} {noun}{'s' * (count != 1)}" for noun, count in held.items())
    until = overview.end[11:19] if overview.start[:10] == overview.end[:10] else overview.end[:19].replace("T", " ")
    return f"{counts}; {overview.start[:19].replace('T', ' ')} to {until} UTC" if overview.start else counts


def overview_charts(overview: Overview, impact: Impact | None, room: int) -> list[str]:
    """A line each for traffic, errors and latency, and one that marks the onset, in so many cells."""
    rows = overview.timeline
    if len(rows) < 2:
        return []
    wide = min(max((room - 32) // len(rows), 1), 3)

    def chart(name: str, values: Sequence[float | None], top: str) -> str:
        most = max(value or 0 for value in values)
        bars = (_LEVELS[round(7 * value / most)] if value else " " if value is None else "·" for value in values)
        return f"{name:<9}{''.join(bar * wide for bar in bars)} {top}"

    per, errors = duration(overview.step_seconds * 10**9).replace(".0 ", " "), [row.errors for row in rows]
    p95 = [row.p95_ms for row in rows]
    lines = [
        chart("requests", [row.requests for row in rows], f"up to {max(row.requests for row in rows):,} in {per}"),
        chart("errors", errors, f"up to {max(one or 0 for one in errors):,}")
        if overview.total.errors is not None
        else "errors   not recorded",
        chart("p95", p95, f"up to {duration(max(one or 0 for one in p95) * 10**6)}"),
    ]
    if impact:
        at = sum(datetime.fromisoformat(row.start) <= datetime.fromisoformat(impact.onset) for row in rows[1:])
        lines.append(f"{' ' * (9 + at * wide)}▲ {'onset' if impact.saw_onset else 'faulty by'} {impact.onset[11:19]}")
    return lines


def impact_line(impact: Impact) -> str:
    began = f"from {impact.onset[11:19]}" + " or before" * (not impact.saw_onset)
    ended = f"to {impact.end[11:19]} UTC" + " or later" * (not impact.saw_end)
    return (
        f"It hit {impact.hit:,} of {impact.requests:,} requests, {began} {ended}, above all {impact.endpoints[0].name}."
    )


def changes_table(changes: Sequence[OperationChange]) -> list[list[str]]:
    """The first row is the heading."""

    def cells(change: OperationChange) -> list[str]:
        old, new = (traffic_figures(side) if side else ["0", *[UNKNOWN] * 5] for side in (change.before, change.after))
        return [f"{change.service} {change.operation}", *(f"{old[at]} → {new[at]}" for at in (0, 2, 3, 4))]

    return [["operation (before → after)", "requests", "error rate", "p50", "p95"], *map(cells, changes)]


def bar_cells(start: float, length: float, whole: float, cells: int) -> tuple[int, int]:
    """The cells before a bar, and in it. What is in view at all gets one."""
    if start > whole or start + length < 0:
        return 0, 0
    left = min(max(int(start * cells / whole), 0), cells - 1)
    return left, min(max(round((start + length) * cells / whole) - left, 1), cells - left)
