"""Service levels: what a contract promises, measured on traces, and the credit that follows."""

from .plan import check_level, has_levels

__all__ = ["check_level", "has_levels"]
