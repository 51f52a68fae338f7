"""A runbook or spec, tested against traces."""

from .plan import against_docs

__all__ = ["against_docs"]
