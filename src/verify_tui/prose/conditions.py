"""What a runbook says must not happen: "roll back if …", and the items of a list of such criteria."""

import re
from typing import Literal

from .layout import Written

# One met condition fails the text. Of "all" conditions, only the whole list does. An unclear one cannot be tested.
Role = Literal["condition", "all", "unclear", "advice", "supposed"]


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


_UNDO = (
    r"(?:roll(?:ed|ing)?(?: it| this| the \w+)?[ -]?back|revert(?:ed)?|abort(?:ed)?"
    r"|(?:halt|stop) the (?:rollout|deploy\w*))"
)
_TAIL = r"(?: (?:the \w+|it|this|immediately|at once|to \S+))*"
_ORDER = rf"(?:(?:we|you|the \w+|on-call) )?(?:(?:must|should|will) )?(?:be |immediately |trigger an? )?{_UNDO}{_TAIL}"
_CONDITIONS = (
    _words(rf"{_ORDER}(?: (?:if|when|whenever|as soon as)| (?:conditions?|criteria|triggers?):) (?P<claim>.+)"),
    _words(rf"(?:if|when|whenever) (?P<claim>.+?),? (?:then )?{_ORDER}"),
    _words(r"如果(?P<claim>.+?)[，,]?(?:则|就|请)?(?:立即)?回滚"),
)
_CONDITION_LIST = _words(
    rf"{_UNDO}.*\b(?:if|when|conditions?|criteria|triggers?)\b|\b(?:if|when|conditions?|criteria)\b.*{_UNDO}"
    r"|\b(?:never|not) (?:happen|occur)|none of (?:these|the following)|回滚条件"
)
_NO_UNDO = _words(rf"\b(?:not|never|no need to|don[’']t) {_UNDO}")
_TO_DO = _words(r"^(?:action items?|actions$|follow[ -]?ups?|next steps|to[ -]?dos?|recommendations)\b")
_SUPPOSED = _words(r"symptom|troubleshoot|known (?:issue|problem)|\bexamples?\b|\bsigns?\b")
_PAST = _words(r"\b(?:was|were|had|did|took|threw|saw|got|began|went|ran|fell|rose|\w{3,}ed)\b")
_WAS_UNDONE = _words(r"(?<!be )(?<!be immediately )\b(?:rolled|reverted|aborted)\b")
_DEMAND = _words(r"\b(?:must|should|shall|will|may (?:not|never)|(?:is|are) (?:expected|required) to|needs? to)\b")
_LONGEST = 1000


def is_about_undoing(text: str) -> bool:
    return bool(re.search(_UNDO, text, re.IGNORECASE))


def role_of(written: Written) -> tuple[Role, str] | None:
    """With the condition itself. None for a sentence that is to be taken as it stands."""
    claim = re.sub(r"(?:[.;,。]|[;,] (?:or|and))$", "", " ".join(written.text.replace("`", "").split()))
    if len(claim) > _LONGEST or claim.endswith((":", "：")):
        return None
    if _NO_UNDO.search(claim + written.lead_in) or (_TO_DO.match(written.heading) and written.is_item):
        return ("advice", claim) if not _PAST.search(claim) or _NO_UNDO.search(written.lead_in) else None
    for pattern in _CONDITIONS:
        if (match := pattern.fullmatch(claim)) and not _WAS_UNDONE.search(claim):
            return "condition", match["claim"]
    if is_about_undoing(claim) and re.search(r"(?i)\b(?:if|unless|whenever)\b", claim):
        return "unclear", claim
    for context in (written.lead_in[:_LONGEST], written.heading[:_LONGEST]):
        # "Latency must stay under 1 s" in such a list says what is healthy, and not when to act.
        if _CONDITION_LIST.search(context) and not _DEMAND.search(claim):
            if re.search(r"(?i)\b(?:two|three|unless|except)\b", context):
                return "unclear", claim
            is_joint = re.search(r"(?i)\b(?:all|both)\b", context) or written.text.endswith(" and")
            is_joint = is_joint and not re.search(r"(?i)\b(?:any|either|one of)\b", context)
            return "all" if is_joint else "condition", claim
    if (
        _SUPPOSED.search(written.heading)
        and not _PAST.search(claim)
        and not _DEMAND.search(claim)
        and not re.search(r"\d", claim)
    ):
        return "supposed", claim
    return None


def alternatives(condition: str) -> list[str]:
    """Either of two whole statements meets it. "Auth or cart fails" is one."""
    parts = re.split(r",? or (?!more|less|fewer|higher|lower|above|below|longer|worse)(?:if |when )?", condition)
    return parts if all(len(part.split()) > 2 for part in parts) else [condition]
