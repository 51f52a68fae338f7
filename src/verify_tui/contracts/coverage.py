"""What a run could not read, and how far that weakens a finding that something is absent."""

from collections.abc import Sequence

from . import amendments
from .case import Case

_NAMED = 6


def listed(items: Sequence[object]) -> str:
    shown = [str(item) for item in items[:_NAMED]] + ([f"{len(items) - _NAMED} more"] if len(items) > _NAMED else [])
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


def absence_credibility(case: Case) -> float:
    """The most that "the contract does not say" can be worth."""
    limits = [0.45 if case.unread_files else 1.0]
    for contract in case.contracts:
        document = contract.document
        if document.unread_pages or contract.foreign_share > 0.1:
            limits.append(0.45)
        if document.ocr_pages or contract.steering_clauses:
            limits.append(0.8)
    if any(amendments.is_amendment(group[0]) for group in case.groups):
        limits.append(0.8)
    return min(limits)


def search_credibility(case: Case) -> float:
    """The most that "nothing else says otherwise" can be worth: an unread page may hold the exception."""
    return 0.8 if case.unread_files or any(contract.document.unread_pages for contract in case.contracts) else 1.0


def limitations(case: Case) -> list[str]:
    found = [*case.unread_files, *case.notes]
    for contract in case.contracts:
        document, name = contract.document, contract.document.name
        found += [f"{name}: {note}" for note in document.notes]
        if pages := document.unread_pages:
            found.append(f"{name}: no text could be read on page {listed(pages)}.")
        if pages := document.ocr_pages:
            found.append(f"{name}: page {listed(pages)} was read by OCR, which can misread words and figures.")
        if missing := contract.outline.missing_attachments:
            found.append(f"{name} refers to {listed(missing)}, which it does not contain.")
        if foreign := contract.foreign_clauses:
            found.append(f"{name}: {len(foreign)} passages are not in English. Code read them, and no model did.")
        if steering := contract.steering_clauses:
            found.append(
                f"{name}: text addressed to an AI tool was set aside, in {listed([c.name for c in steering])}."
            )
        if case.our_names and not case.ours(contract):
            found.append(f"{name} has none of our names ({listed(case.our_names)}).")
    for agreement, *later in case.groups:
        if amendments.is_amendment(agreement):
            found.append(f"{agreement.document.name} amends an agreement that was not supplied.")
        for amendment in later:
            found.append(f"{agreement.document.name} was read as amended by {amendment.document.name}.")
    names = listed([contract.document.name for contract in case.contracts])
    return [*found, f"Only the {len(case.clauses):,} passages of {names} were considered, and no statute or case law."]
