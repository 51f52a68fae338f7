"""Trace exports to spans."""

from .reading import SUFFIXES, is_telemetry, read_telemetry, summary
from .storage import dump_spans, load_spans
from .tree import by_trace, waterfall

__all__ = ["SUFFIXES", "by_trace", "dump_spans", "is_telemetry", "load_spans", "read_telemetry", "summary", "waterfall"]
