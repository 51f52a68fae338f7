"""Claims about traces: each is translated into a rule, and code evaluates it."""

from .claims import read_claim, rule_of, vague_flow
from .finding import search
from .grounds import TraceGrounds
from .junit import junit_xml
from .plan import plan_claim, plan_rule
from .rules import NamedRule, read_rules
from .suggestions import suggest

__all__ = [
    "NamedRule",
    "TraceGrounds",
    "junit_xml",
    "plan_claim",
    "plan_rule",
    "read_claim",
    "read_rules",
    "rule_of",
    "search",
    "suggest",
    "vague_flow",
]
