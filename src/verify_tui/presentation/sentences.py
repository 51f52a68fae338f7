"""How a sentence of an audited text ended, as a mark and in words."""

from verify_tui.schema import Part, Status

_ENDINGS: dict[Status | None, tuple[str, str]] = {
    "supported": ("✓", "Supported"),
    "contradicted": ("✗", "Contradicted"),
    "not_in_source": ("∅", "Not in the source"),
    "not_checkable": ("?", "Not checkable"),
    "opinion": ("–", "An opinion"),
    "no_claim": ("·", "No claim"),
    None: ("…", "Not checked yet"),
}


def sentence_mark(part: Part) -> str:
    return "↳" if part.rests_on and part.verdict != "fail" else _ENDINGS[part.status][0]


def sentence_title(part: Part) -> str:
    """A ruling comes with the result, so that a rejected one is never read as standing."""
    confidence = f", {part.confidence} confidence" if part.verdict and part.status != "not_checkable" else ""
    ruled = f" ({part.review_state} on review)" if part.review_state != "pending" else ""
    is_tested = part.kind == "condition" and part.verdict in ("pass", "fail")
    return f"{'A condition' if is_tested else _ENDINGS[part.status][1]}{confidence}{ruled}"


def is_a_problem(part: Part) -> bool:
    return part.verdict in ("fail", "uncertain") or bool(part.rests_on)
