"""What a run could not read. This is the one place that turns it into limitations and doubt."""

from collections.abc import Sequence

from verify_tui.chain import passed
from verify_tui.inference import readable, unspellable
from verify_tui.schema import Check, Draft, Finding, Side

from .case import Case
from .source import amendments

UNSETTLED = 0.45  # makes a verdict uncertain
DOUBTED = 0.8  # keeps it below high confidence
_NAMED = 6


def listed(items: Sequence[object], most: int = _NAMED) -> str:
    shown = [str(item) for item in items[:most]] + ([f"{len(items) - most} more"] if len(items) > most else [])
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


def side_of(finding: Finding, turned: bool = False) -> Side:
    """The side that evidence for this finding takes. `turned` is for a run whose claim is the opposite one."""
    return "neutral" if finding == "undecided" else "pass" if (finding == "supported") != turned else "fail"


def _gaps(case: Case) -> list[str]:
    """All that was not read and could hold a term."""
    found = list(case.unread_files)
    for document in (contract.document for contract in case.contracts):
        found += [f"{document.name}: {gap}" for gap in document.left_out]
        if pages := document.unread_pages:
            found.append(f"{document.name}: no text could be read on page {listed(pages)}.")
    return found


def absence_credibility(case: Case) -> float:
    """The most that "the contract does not say" can be worth."""
    if _gaps(case) or any(contract.foreign_share > 0.1 for contract in case.contracts):
        return UNSETTLED
    is_doubted = any(contract.document.ocr_pages or contract.steering_clauses for contract in case.contracts)
    return DOUBTED if is_doubted or any(amendments.is_amendment(group[0]) for group in case.groups) else 1.0


def doubt(case: Case, draft: Draft, claim: str) -> Check | None:
    """A sufficiency check that holds a step down, if what was not read could change it."""
    method = "looked at what was not read"
    texts = [claim, *(piece.content for piece in draft.evidence if piece.type == "doc")]
    # No model reads a text in another script, so there only a glyph that the file gives no letter for is lost.
    if signs := "".join(unspellable(text) if readable(text) else "\ufffd" * ("\ufffd" in text) for text in texts):
        detail = f"The models cannot read “{signs[:12]}”, in the claim or in a passage cited."
        case.note(detail)
        return passed("sufficiency", method, detail, DOUBTED)
    if draft.type == "conclusion" and (gaps := _gaps(case)):
        return passed("sufficiency", method, f"An exception could stand in what was not read. {gaps[0]}", DOUBTED)
    return None


def limitations(case: Case) -> list[str]:
    found = [*_gaps(case), *case.notes]
    for contract in case.contracts:
        document, name = contract.document, contract.document.name
        found += [f"{name}: {note}" for note in document.notes]
        if pages := document.ocr_pages:
            found.append(f"{name}: page {listed(pages)} was read by OCR, which can misread words and figures.")
        if missing := case.missing_attachments(contract.outline.missing_attachments):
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
            how = "together with" if amendments.order_name(amendment) else "as amended by"
            found.append(f"{agreement.document.name} was read {how} {amendment.document.name}.")
    names = listed([contract.document.name for contract in case.contracts])
    return [*found, f"Only the {len(case.clauses):,} passages of {names} were considered, and no statute or case law."]
