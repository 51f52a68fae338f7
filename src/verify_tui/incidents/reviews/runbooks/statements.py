"""The behaviours and rollback conditions that a document states."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from verify_tui.schema import Document, Evidence

from ...wording import printable

# A behaviour must hold and a condition must not. A remark is tested if it can be, and an unclear one never is.
Role = Literal["behaviour", "condition", "remark", "unclear"]
MAX_SENTENCE = 1000


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


_SENTENCE = re.compile(r"\S(?:[^\n.!?。]|[.!?](?!\s+[A-Z“\"]|\s*(?:\n|$)))*[.!?。]?")
_BULLET = re.compile(r"(?:[•*◦▪–-]|\(?(?:[0-9]+(?:\.[0-9]+)*|[a-z])[.)])\s+(?:\[[ xX]\]\s+)?")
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
_NO_UNDO = _words(rf"\b(?:not|never|no need to|don't) {_UNDO}")
_NOT_ANY = _words(rf"\b(?:all|both|two|three|unless|except)\b|{_NO_UNDO.pattern}")
_BEHAVIOUR_LIST = _words(r"expect|behaviou?r|invariant|\bSL[OA]s?\b|requirement|guarantee|healthy|must|should|预期")
_OTHER_LIST = _words(
    rf"symptom|troubleshoot|known (?:issue|problem)|incident|history|post-?mortem|example|background|{_UNDO}"
    r"|\b(?:if|when|alerts?|escalat\w+|failures?|signs?|causes?)\b"
)
_DEMAND = _words(
    r"\b(?:must|should|shall|never|always|may not|at (?:most|least)|(?:is|are) (?:expected|required))\b|必须|不得|应"
)
_ADVICE = _words(
    r"(?:please |then )?(?:check|verify|confirm|see|run|open|look|ask|page|call|contact|tell|find|search|restart)\b"
)
_PERMISSION = _words(r"\b(?:may|might|can|could|sometimes|used to)\b(?! (?:not|never))")
_MODAL = r"(?:must|should|shall|will|may(?= not| never)|(?:is|are) (?:expected|required) to|ha(?:s|ve) to|needs? to)"


@dataclass(frozen=True)
class Statement:
    document: Document
    start: int
    end: int
    role: Role
    claim: str  # its words, less a bullet and any "roll back if"

    @property
    def text(self) -> str:
        return self.document.text[self.start : self.end]

    @property
    def location(self) -> str:
        heading = self.document.passage_at(self.start).heading
        return printable(
            f"{self.document.name}, page {self.document.page_at(self.start)}" + f", {heading}" * bool(heading)
        )

    @property
    def forbids_rollback(self) -> bool:
        return bool(_NO_UNDO.search(self.claim))

    def cite(self) -> Evidence:
        ref = self.document.ref(self.start, self.end)
        return Evidence(type="doc", ref=ref, content=self.text, location=self.location)


def statements(document: Document) -> Iterator[Statement]:
    heading, lead_in = None, ""
    for passage in document.passages:
        if passage.heading != heading:
            heading, lead_in = passage.heading, ""
        listed = bool(_BULLET.match(document.text, passage.start, passage.end))
        lead_in = lead_in if listed else ""
        for match in _SENTENCE.finditer(document.text, passage.start, passage.end):
            bullet = _BULLET.match(document.text, match.start(), passage.end)
            start = bullet.end() if bullet else match.start()
            text = document.text[start : match.end()].rstrip()
            if text.endswith((":", "：")):
                lead_in = text
            elif text and text != heading and (read := _read(text, lead_in, heading)):
                is_title = not start and text[-1].isalnum() and match.end() < len(document.text.rstrip())
                yield Statement(document, start, start + len(text), "remark" if is_title else read[0], read[1])


def _read(text: str, lead_in: str, heading: str) -> tuple[Role, str] | None:
    claim = re.sub(r"(?:[.;,。]|[;,] (?:or|and))$", "", text.replace("`", ""))
    if len(claim) > MAX_SENTENCE:
        return "unclear", claim
    for pattern in _CONDITIONS:
        if match := pattern.fullmatch(claim):
            return "condition", match["claim"]
    if re.search(_UNDO, claim, re.IGNORECASE):
        return ("unclear", claim) if re.search(r"(?i)\b(?:if|when|unless)\b", claim) else None
    if claim.endswith("?") or _ADVICE.match(claim) or _PERMISSION.search(claim):
        return None
    demand = bool(_DEMAND.search(claim))
    for context in (lead_in[:MAX_SENTENCE], heading[:MAX_SENTENCE]):
        if _CONDITION_LIST.search(context):
            # "Latency must stay under 1 s" in such a list says what is healthy, and not when to act.
            if re.search(rf"\b{_MODAL}\b", claim):
                return "behaviour", claim
            return "unclear" if _NOT_ANY.search(context) or text.endswith(" and") else "condition", claim
        if _OTHER_LIST.search(context):
            return ("unclear", claim) if demand or re.search(_UNDO, context, re.IGNORECASE) else None
        if _BEHAVIOUR_LIST.search(context):
            return "behaviour", claim
    return "behaviour" if demand else "remark", claim
