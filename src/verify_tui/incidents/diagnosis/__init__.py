"""The health check: did any request fail, and where did it go wrong?"""

from .paths import critical_path
from .plan import diagnose

__all__ = ["critical_path", "diagnose"]
