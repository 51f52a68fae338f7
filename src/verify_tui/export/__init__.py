"""Runs and reviews as files that can be sent on as they are. See docs/exports.md."""

from .files import (
    GRID_ENDINGS,
    RUN_ENDINGS,
    check_target,
    export_junit,
    export_precedents,
    export_review,
    export_run,
)
from .target import check_replaceable

__all__ = [
    "GRID_ENDINGS",
    "RUN_ENDINGS",
    "check_replaceable",
    "check_target",
    "export_junit",
    "export_precedents",
    "export_review",
    "export_run",
]
