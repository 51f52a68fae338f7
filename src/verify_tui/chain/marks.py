"""Recomputing a report once an analyst has verified or refuted an assumption."""

from collections.abc import Sequence

from verify_tui.schema import AssumptionMark, Change, Part, Report, Step

from .confidence import settle
from .report import build_report
from .sentences import text_report


def with_standing(changes: Sequence[Change], report: Report) -> list[Change]:
    """Each change has one chain, and takes its confidence and its steps."""
    whole = Part(claim="", confidence=report.confidence, steps=[step.number for step in report.reasoning_steps])
    parts = zip(changes, report.parts or [whole], strict=False)
    return [change.but(confidence=part.confidence, steps=part.steps) for change, part in parts]


def with_marks(report: Report, marks: Sequence[AssumptionMark]) -> Report:
    """The report as it stands after these marks. The last mark on an assumption is the one that holds."""
    verdicts = {(mark.step, mark.assumption): mark.verified for mark in marks}
    steps: list[Step] = []
    for step in report.reasoning_steps:
        verification = step.verification.but(
            verified_assumptions=[text for text in step.assumptions if verdicts.get((step.number, text)) is True],
            refuted_assumptions=[text for text in step.assumptions if verdicts.get((step.number, text)) is False],
        )
        steps.append(settle(step.but(verification=verification), steps))
    again = (
        text_report(report, steps, report.limitations, report.parts)
        if report.texts
        else build_report(report, steps, report.limitations, [part.claim for part in report.parts])
    )
    again = again.but(conclusion=report.conclusion) if report.changes else again
    return again.but(
        usage=report.usage,
        review_state=report.review_state,
        suspects=report.suspects,
        correction=report.correction,
        changes=with_standing(report.changes, again),
    )
