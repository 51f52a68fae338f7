"""The planned drafter. Each kind of claim has an inquiry: the work that it takes, and the plan that shows that work."""

from .base import Inquiry
from .playbook import inquire_check
from .route import inquire, split_claim

__all__ = ["Inquiry", "inquire", "inquire_check", "split_claim"]
