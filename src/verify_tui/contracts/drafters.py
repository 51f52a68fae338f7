"""The drafters for a typed claim or a playbook's check."""

from pathlib import Path

from verify_tui.chain import CannotDraft, Drafter, Plan, PlannedDrafter

from .case import Case
from .inquiries import inquire, inquire_check, split_claim
from .playbooks import PlaybookCheck
from .reasoner import ReasonerDrafter


def for_claim(case: Case, claim: str, reasoner: Path | None = None) -> list[Drafter]:
    """One for each part of the claim."""
    if reasoner and case.clauses:
        return [ReasonerDrafter(case, part, reasoner) for part in split_claim(claim)]
    return [PlannedDrafter(part, _plan(case, part)) for part in split_claim(claim)]


def for_check(case: Case, check: PlaybookCheck) -> list[Drafter]:
    return [PlannedDrafter(check.text, _plan(case, check))]


def _plan(case: Case, question: str | PlaybookCheck) -> Plan:
    if not case.clauses:
        raise CannotDraft(
            "No text could be read: the pages are scans. Supply a copy with text, or install verify-tui[ocr]."
        )
    inquiry = inquire(case, question) if isinstance(question, str) else inquire_check(case, question)
    yield from inquiry.plan()
