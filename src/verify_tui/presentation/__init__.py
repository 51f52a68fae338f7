"""How results are worded wherever they are shown. Every mark has a word beside it, so colour is never needed."""

from .lines import (
    CHECK_MARKS,
    SIDES,
    assumption_state,
    check_line,
    evidence_title,
    lowerings,
    span_fields,
    step_mark,
    step_state,
    trail_line,
    usage_line,
    witness_line,
)
from .quotes import Quoted, excerpt, quoted
from .results import (
    ANSWER_WIDTH,
    KINDS,
    LEVEL_MARKS,
    VERDICT_MARKS,
    Result,
    badge,
    conclusion_after_result,
    result_of,
    verdict_of,
)
from .text import one_line, printable, spoken

__all__ = [
    "ANSWER_WIDTH",
    "CHECK_MARKS",
    "KINDS",
    "LEVEL_MARKS",
    "SIDES",
    "VERDICT_MARKS",
    "Quoted",
    "Result",
    "assumption_state",
    "badge",
    "check_line",
    "conclusion_after_result",
    "evidence_title",
    "excerpt",
    "lowerings",
    "one_line",
    "printable",
    "quoted",
    "result_of",
    "span_fields",
    "spoken",
    "step_mark",
    "step_state",
    "trail_line",
    "usage_line",
    "verdict_of",
    "witness_line",
]
