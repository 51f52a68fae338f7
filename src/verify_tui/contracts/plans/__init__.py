"""The drafters. Each kind of question has a plan, which does its work a step at a time and shows each step."""

from .route import Ask, drafters_for

__all__ = ["Ask", "drafters_for"]
