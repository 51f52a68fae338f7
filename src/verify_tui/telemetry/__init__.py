"""Exports to spans and logs."""

from .lookalikes import not_recognised, seeming
from .reading import joined, read_telemetry
from .recognition import HEAD, SUFFIXES, is_telemetry, might_be_telemetry
from .secrets import mask_secrets
from .storage import dump_logs, dump_spans, load_logs, load_spans
from .summary import summary
from .tree import by_trace, waterfall

__all__ = [
    "HEAD",
    "SUFFIXES",
    "by_trace",
    "dump_logs",
    "dump_spans",
    "is_telemetry",
    "joined",
    "load_logs",
    "load_spans",
    "mask_secrets",
    "might_be_telemetry",
    "not_recognised",
    "read_telemetry",
    "seeming",
    "summary",
    "waterfall",
]
