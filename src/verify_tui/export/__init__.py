"""Runs and reviews as files that can be sent on as they are. See docs/exports.md."""

from .files import GRID_ENDINGS, RUN_ENDINGS, check_target, export_review, export_run

__all__ = ["GRID_ENDINGS", "RUN_ENDINGS", "check_target", "export_review", "export_run"]
