"""What `inspect` prints of an export."""

from collections import Counter
from typing import Any

from verify_tui.schema import Telemetry

from .clocks import skewed_services
from .halves import recorded_id, told_apart
from .ids import UNKNOWN_SERVICE
from .omissions import LACKS
from .tree import Positions


def summary(telemetry: Telemetry) -> dict[str, Any]:
    spans, logs = told_apart(telemetry.records), telemetry.logs
    parents = Positions(spans).parents()
    orphans = sum(span.parent_id is not None and parent is None for span, parent in zip(spans, parents, strict=True))
    notes = [*telemetry.notes, *(gap.text for gap in telemetry.left_out)]
    unknown = Counter(aspect for span in spans for aspect in span.unknown)
    notes += [f"Spans with {LACKS[aspect]}: {count:,}." for aspect, count in unknown.items()]
    lacking = {LACKS["level"]: sum(not log.level for log in logs), LACKS["time"]: sum(not log.time_ns for log in logs)}
    notes += [f"Log records with {lack}: {count:,}." for lack, count in lacking.items() if count]
    if orphans:
        notes.append(f"Spans whose parent is not in this file: {orphans:,}.")
    if skewed := skewed_services(spans, parents):
        notes.append(f"Clock skew: spans of {', '.join(skewed)} lie outside their callers.")
    if not telemetry.has_status:
        notes.append("This file does not record whether a span failed.")
    return {
        "kind": "telemetry",
        "format": telemetry.format,
        "traces": len({span.trace_id for span in spans}),
        "spans": len({(span.trace_id, recorded_id(span)) for span in spans}),
        "error_spans": sum(span.error for span in spans),
        "missing_parents": orphans,
        "logs": len(logs),
        "logs_with_trace_id": sum(log.trace_id is not None for log in logs),
        "services": sorted({span.service for span in spans} - {UNKNOWN_SERVICE}),
        "log_services": sorted({log.service for log in logs} - {UNKNOWN_SERVICE}),
        "notes": notes,
    }
