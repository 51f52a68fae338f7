"""Which alerts are worth a run. A pure function of the history, so that a restart changes nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from ...data.times import to_ns
from ...wording import clock, counted, printable
from .payloads import Alert, Silence, aware


@dataclass(frozen=True)
class Handled:
    fingerprint: str
    starts_at: datetime
    handled_at: datetime
    skipped: str | None = None  # why, or None if it was run


@dataclass(frozen=True)
class Limits:
    max_runs: int = 10
    window: timedelta = timedelta(minutes=10)
    repeat_after: timedelta = timedelta(minutes=30)  # an alert that flaps is run again no sooner


def triage(
    alert: Alert,
    now: datetime,
    history: Sequence[Handled],
    silences: Sequence[Silence] = (),
    limits: Limits | None = None,
) -> str | None:
    """Why to skip the alert, or None to run it: resolved, suppressed, silenced, repeat or capped, and the detail."""
    now, limits = aware(now), limits or Limits()
    if alert.resolved:
        return "resolved: the alert is no longer firing"
    if alert.suppressed:
        return f"suppressed: Alertmanager lists it as {alert.suppressed}"
    for silence in silences:
        if silence.covers(alert, now):
            comment = f" ({printable(silence.comment)})" if silence.comment else ""
            return f"silenced: until {clock(to_ns(silence.ends_at))}{comment}"
    # A skipped alert was never verified, so it is no repeat when it comes again, and it uses up no run.
    runs = [row for row in history if row.skipped is None]
    for row in runs:
        same_firing = aware(row.starts_at) == aware(alert.starts_at)
        if row.fingerprint == alert.fingerprint and (same_firing or now - aware(row.handled_at) < limits.repeat_after):
            return f"repeat: this fingerprint was verified at {clock(to_ns(row.handled_at))}"
    if sum(now - aware(row.handled_at) < limits.window for row in runs) >= limits.max_runs:
        return (
            f"capped: the limit is {counted(limits.max_runs, 'run')} in {limits.window.total_seconds() / 60:g} minutes"
        )
    return None
