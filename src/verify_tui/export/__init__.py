"""Runs and reviews as files that can be sent on as they are. See docs/exports.md."""

from .files import (
    GRID_ENDINGS,
    RUN_ENDINGS,
    TERMS_ENDINGS,
    check_ending,
    check_target,
    export_comments,
    export_junit,
    export_overview,
    export_precedents,
    export_review,
    export_run,
    export_terms,
)
from .target import check_replaceable

__all__ = [
    "GRID_ENDINGS",
    "RUN_ENDINGS",
    "TERMS_ENDINGS",
    "check_ending",
    "check_replaceable",
    "check_target",
    "export_comments",
    "export_junit",
    "export_overview",
    "export_precedents",
    "export_review",
    "export_run",
    "export_terms",
]
