"""The types that every layer shares. Imports nothing else of ours."""

from .errors import Cancelled, InputError, ModelError, ModelsMissing, PasswordNeeded, StoreError, VerifyError
from .events import Drafted, Event, Finished, Progress, Started, Verified
from .reports import Downgrade, Level, Outcome, Part, Question, Refusal, Report, ReviewState, SourceId, Usage, Verdict
from .rulings import AssumptionMark, Precedent, Ruling
from .sources import Document, Passage, Source
from .steps import Attempt, Check, CheckName, Draft, Evidence, Finding, Side, Step, StepType, Verification
from .telemetry import LogRecord, PlainSpan, Span, SpanEvent, Telemetry, distinct_spans

__all__ = [
    "AssumptionMark",
    "Attempt",
    "Cancelled",
    "Check",
    "CheckName",
    "Document",
    "Downgrade",
    "Draft",
    "Drafted",
    "Event",
    "Evidence",
    "Finding",
    "Finished",
    "InputError",
    "Level",
    "LogRecord",
    "ModelError",
    "ModelsMissing",
    "Outcome",
    "Part",
    "Passage",
    "PasswordNeeded",
    "PlainSpan",
    "Precedent",
    "Progress",
    "Question",
    "Refusal",
    "Report",
    "ReviewState",
    "Ruling",
    "Side",
    "Source",
    "SourceId",
    "Span",
    "SpanEvent",
    "Started",
    "Step",
    "StepType",
    "StoreError",
    "Telemetry",
    "Usage",
    "Verdict",
    "Verification",
    "Verified",
    "VerifyError",
    "distinct_spans",
]
