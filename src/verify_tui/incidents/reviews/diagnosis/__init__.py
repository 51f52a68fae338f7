"""The health check: did any request fail, and where did it go wrong?"""

from .plan import diagnose

__all__ = ["diagnose"]
