"""Alertmanager's webhook payloads and silences."""

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, TypeVar

from verify_tui.schema import InputError

from ...rules.patterns import matcher
from ...wording import printable

T = TypeVar("T")
MAX_BYTES = 32 * 1024**2


@dataclass(frozen=True)
class Alert:
    fingerprint: str
    labels: Mapping[str, str]
    starts_at: datetime
    ends_at: datetime | None = None
    resolved: bool = False
    annotations: Mapping[str, str] = field(default_factory=dict)
    suppressed: str = ""  # why Alertmanager itself holds it back, if it does

    @property
    def name(self) -> str:
        return printable(self.labels.get("alertname", "an unnamed alert"))


@dataclass(frozen=True)
class Payload:
    alerts: list[Alert]
    truncated: int = 0  # how many more the sender left out, to keep to its `max_alerts`


@dataclass(frozen=True)
class Matcher:
    name: str
    value: str
    is_regex: bool = False
    is_equal: bool = True

    def matches(self, labels: Mapping[str, str]) -> bool:
        """As in Alertmanager, a missing label is an empty one, and a pattern must fit the whole value."""
        value = labels.get(self.name, "")
        return (matcher(self.value)(value) if self.is_regex else value == self.value) == self.is_equal


@dataclass(frozen=True)
class Silence:
    id: str
    matchers: tuple[Matcher, ...]
    starts_at: datetime
    ends_at: datetime
    comment: str = ""

    def covers(self, alert: Alert, now: datetime) -> bool:
        return self.starts_at <= aware(now) < self.ends_at and all(each.matches(alert.labels) for each in self.matchers)


def aware(moment: datetime) -> datetime:
    """A time with no zone is UTC."""
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def read_payload(data: bytes, name: str = "The payload") -> Payload:
    """A webhook payload, a list of them, or the list of alerts that the API returns. `name` is for errors."""

    def payload(document: Any) -> Payload:
        groups = document if isinstance(document, list) else [document]
        alerts = [_alert(alert, group) for group in groups for alert in group.get("alerts", [group])]
        return Payload(alerts, sum(max(int(group.get("truncatedAlerts") or 0), 0) for group in groups))

    return _read(data, name, "an Alertmanager payload", payload)


def read_silences(data: bytes, name: str = "The file") -> list[Silence]:
    """The list that /api/v2/silences or `amtool silence query -o json` gives, or one silence."""

    def silences(document: Any) -> list[Silence]:
        found = document.get("data", [document]) if isinstance(document, dict) else document
        return [_silence(each) for each in found]

    return _read(data, name, "a list of Alertmanager silences", silences)


def _read(data: bytes, name: str, what: str, convert: Callable[[Any], T]) -> T:
    if len(data) > MAX_BYTES:
        raise InputError(f"{name} is larger than {MAX_BYTES // 1024**2} MB.")
    try:
        return convert(json.loads(data))
    except KeyError as key:
        cause = f"an entry has no {key}"
    except (TypeError, AttributeError, RecursionError):
        cause = "it has another shape"
    except (ValueError, OverflowError) as error:
        cause = printable(str(error))
    raise InputError(f"{name} is not {what}: {cause}.")


def _time(text: str) -> datetime:
    return aware(datetime.fromisoformat(text)).astimezone(UTC)


def _strings(mapping: Any) -> dict[str, str]:
    return {key: str(value) for key, value in (mapping or {}).items()}


def _alert(alert: Any, payload: Any) -> Alert:
    labels = _strings(payload.get("commonLabels")) | _strings(alert["labels"])
    # Old versions send no fingerprint. It stands for the labels, so any hash of those serves.
    fingerprint = (
        alert.get("fingerprint") or hashlib.sha256(json.dumps(sorted(labels.items())).encode()).hexdigest()[:16]
    )
    ends = alert.get("endsAt") or "0001"  # the year 1 means that it has not ended
    return Alert(
        str(fingerprint),
        labels,
        _time(alert["startsAt"]),
        None if ends.startswith("0001") else _time(ends),
        alert.get("status", payload.get("status")) == "resolved",
        _strings(alert.get("annotations")),
        _suppression(alert.get("status")),
    )


def _suppression(status: Any) -> str:
    """Only the API's list of alerts has this. A webhook is never sent one that is suppressed."""
    if not isinstance(status, dict):
        return "suppressed" if status == "suppressed" else ""
    causes = [cause for cause in ("silenced", "inhibited", "muted") if status.get(f"{cause}By")]
    return " and ".join(causes) or "suppressed" if status.get("state") == "suppressed" else ""


def _silence(silence: Any) -> Silence:
    matchers = tuple(
        Matcher(str(each["name"]), str(each["value"]), bool(each.get("isRegex")), each.get("isEqual") is not False)
        for each in silence["matchers"]
    )
    if not matchers:
        raise ValueError("a silence has no matchers")
    for each in matchers:
        each.matches({})  # so that a bad pattern is reported now
    starts, ends = _time(silence["startsAt"]), _time(silence["endsAt"])
    expired = (silence.get("status") or {}).get("state") == "expired"
    return Silence(
        str(silence.get("id", "")), matchers, starts, starts if expired else ends, str(silence.get("comment", ""))
    )
