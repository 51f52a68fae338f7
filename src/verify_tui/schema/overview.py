"""What is in an export, by service, operation and time."""

from pydantic import Field

from .base import Record

PERCENTILES = ("p50", "p95", "p99")


class Traffic(Record):
    """Figures about one set of spans. None is unknown."""

    service: str = ""
    operation: str = ""
    caller: str = ""
    start: str = ""  # of a stretch of time
    selector: str  # picks the spans, in the rule language
    requests: int
    errors: int | None
    error_rate: float | None  # in percent
    p50_ms: float | None
    p95_ms: float | None
    p99_ms: float | None
    error_logs: int | None = None  # of a service
    claims: dict[str, str] = Field(default_factory=dict)  # each figure as a rule that `check` and `assert` take


class OperationChange(Record):
    service: str
    operation: str
    before: Traffic | None
    after: Traffic | None


class Overview(Record):
    sources: list[str]
    traces: int
    spans: int
    logs: int
    start: str
    end: str
    total: Traffic
    services: list[Traffic]
    operations: list[Traffic]
    calls: list[Traffic]
    timeline: list[Traffic]
    step_seconds: float  # the length of each stretch of the timeline
    limitations: list[str]
