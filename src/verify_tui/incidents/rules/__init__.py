"""Trace rules: TraceQL selectors inside a few quantifiers. See docs/traces.md."""

from .evaluate import Figures, Result, evaluate
from .files import NamedRule, read_rules
from .parser import parse_rule, parse_spanset
from .printer import show
from .select import SpanIndex

__all__ = [
    "Figures",
    "NamedRule",
    "Result",
    "SpanIndex",
    "evaluate",
    "parse_rule",
    "parse_spanset",
    "read_rules",
    "show",
]
