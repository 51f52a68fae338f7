"""Trace rules: TraceQL selectors inside a few quantifiers. See docs/traces.md."""

from .evaluate import Figures, Result, evaluate
from .parser import parse_rule, parse_spanset
from .printer import show
from .select import SpanIndex

__all__ = ["Figures", "Result", "SpanIndex", "evaluate", "parse_rule", "parse_spanset", "show"]
