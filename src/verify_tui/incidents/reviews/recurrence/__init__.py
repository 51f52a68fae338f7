"""Did the fix work?"""

from .comparison import compare
from .signatures import has_recurred

__all__ = ["compare", "has_recurred"]
