"""Claims about traces: each is translated into a rule, and code evaluates it."""

from .grounds import TraceGrounds
from .plan import plan_claim
from .suggestions import suggest

__all__ = ["TraceGrounds", "plan_claim", "suggest"]
