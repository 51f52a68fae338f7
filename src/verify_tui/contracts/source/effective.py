"""The day on which a contract takes effect, from the best that it says about it."""

import re
from collections.abc import Iterator, Sequence

from ..text.clauses import Clause
from ..values.dates import NO_YEAR
from ..values.quantities import Quantity, find_quantities
from . import term_wording as wording
from .party_wording import GREETING
from .signatures import above_signatures, signature_block
from .term_sentences import Fact

_HEAD = 2_000
_SIGNING = r"sign|execut|below|above|hereof|of this|first"
_BY_EVENT = re.compile(
    r"(?i)[\"“] ?Effective Date ?[\"”] (?:shall )?(?:means?|is|be) (?:the (?:date|day) "
    r"(?:on which|that|when|of)|the \w+ Date)"
    rf"(?![^.]{{0,80}}(?:{_SIGNING}))"
)
_STARTS = re.compile(
    r"(?im)(?:\b(?:this (?:agreement|contract|lease)|the term) (?:(?:shall|will) (?:be(?:come)? )?|is |becomes )?"
    r"(?:commence|begin|start|effective|takes? effect|(?:come|enter)s? into (?:force|effect))s?"
    r"|(?:^|[\t\"“])(?:effective|start|commencement) date[\"”]?(?: (?:shall )?means?)?:?)"
    r"\s(?:(?:at )?\d\d?:\d\d [^\d\n]{0,35}? on |(?:on|as of|from|at|the day of|the) )*"
)
_ON_SIGNING = re.compile(
    r"(?i)\b(?:effective|dated|made|entered into)\b[^.]{0,40}\b(?:last|latest|later)\b[^.]{0,40}(?:sign|execut|below)"
)
_NOT_ITS_DATE = (
    r"(?i)\b(?:expir\w*|ends?|until|through|due|birth|revised|rev|version|filed|printed|commission)\b[^\n]{0,25}$"
)
_LABELLED = r"(?i)(?:^|[\n\t])\W*(?:(?:agreement|contract) )?(?:dated?|made|last updated)(?: as of| on| this| the)*\W*$"


def find_effective(
    clauses: Sequence[Clause], starts: Sequence[Fact | None], made: Fact | None
) -> tuple[Fact | None, str]:
    """The date, and what is assumed if the contract does not call it the effective date. `starts` are best first."""
    if stated := next(filter(_is_a_day, starts), None) or _said_to_start(clauses):
        return stated, ""
    text = clauses[0].document.text
    if _BY_EVENT.search(text):
        return None, ""
    signed = _last_signed(clauses)
    if signed and _ON_SIGNING.search(text, 0, _HEAD):
        return signed, f"{signed.quantity.text} is the date of the last signature."
    greeting = GREETING.search(text, 0, _HEAD)
    is_blank = made and not made.quantity.known  # then another date in its opening is not its own
    head = 0 if is_blank else len(above_signatures(text, _HEAD))
    for fact, what in (
        (_headed(clauses, greeting.start(), is_letter=True) if greeting else None, "the date of the letter"),
        (made, "the day it was made"),
        (_headed(clauses, head), "the date at its head"),
        (_in_preamble(clauses, head), "the date in its opening"),
        (signed, "the date of the last signature"),
    ):
        if fact and _is_a_day(fact):
            return fact, f"The contract took effect on {fact.quantity.text}, {what}; no other effective date was found."
    return None, ""


def _said_to_start(clauses: Sequence[Clause]) -> Fact | None:
    for lead in _STARTS.finditer(clauses[0].document.text):
        for fact, before, _ in _days(clauses, lead.end(), lead.end() + 40):
            if before.endswith(lead[0][-300:]):
                return fact
    return None


def _is_a_day(fact: Fact | None) -> bool:
    return bool(fact and fact.quantity.dates and all(a == b and a.year != NO_YEAR for a, b in fact.quantity.dates))


def _days(clauses: Sequence[Clause], start: int, end: int) -> Iterator[tuple[Fact, str, str]]:
    """Each full date in this part of the document, with the text before and after it."""
    text = clauses[0].document.text
    plain = re.sub(r"[\s_]", " ", text[start:end])  # a date may be written on a rule, or broken over lines
    blanks = [blank.span() for blank in wording.BLANK_DATE.finditer(plain)]
    for quantity in find_quantities(plain):
        at = start + quantity.start
        clause = (
            next((one for one in clauses if one.passage.start <= at < one.passage.end), None)
            if quantity.dates
            else None
        )
        before = text[max(at - 300, 0) : at]
        if not clause or any(a <= quantity.start < b for a, b in blanks) or re.search(_NOT_ITS_DATE, before):
            continue
        if _is_a_day(fact := Fact(Quantity("date", None, dates=quantity.dates, text=quantity.text), clause)):
            yield fact, before, text[start + quantity.end :][:100]


def _headed(clauses: Sequence[Clause], end: int, is_letter: bool = False) -> Fact | None:
    for fact, before, after in _days(clauses, 0, end):
        line = before.rpartition("\n")[2]
        is_alone = re.match(r"[ .]*(?:\n|$)", after) and not re.search("[a-z]{3}", line)
        if re.search(_LABELLED, before) or (
            (is_alone or is_letter) and not re.search(r"(?i)\bre:|\bdated\b", before[-120:])
        ):
            return fact
    return None


def _in_preamble(clauses: Sequence[Clause], end: int) -> Fact | None:
    """A date in the sentence that names the parties, or that the contract gives as its own anywhere."""
    for fact, before, after in _days(clauses, 0, end):
        sentence = re.split(r"(?<=[a-z]{4})\. ", before)[-1]
        is_own = re.search(r"(?i)\b(?:dated|made|entered|effective|agreed?|executed)\b[^.]{0,40}$", sentence)
        is_own = is_own or re.match(r"(?i),? (?:by and )?between\b", after)
        if (
            is_own
            and not re.search(r"(?i)for example|e\.g\.", sentence)
            and not (wording.RECITAL.search(sentence) or wording.ANOTHER_CONTRACT.search(sentence))
        ):
            return fact
    own = re.search(r"(?i)\bthis agreement (?:is|shall be) dated\b", clauses[0].document.text)
    return next((fact for fact, _, _ in _days(clauses, own.end(), own.end() + 60)), None) if own else None


def _last_signed(clauses: Sequence[Clause]) -> Fact | None:
    text = clauses[0].document.text
    block = signature_block(text) or (max(len(text) - 300, 0), len(text))
    signed = [
        fact
        for fact, before, _ in _days(clauses, *block)
        if not re.search(r"(?:\b[a-z]+,? ){4}$", before)
        or re.search(r"(?i)\b(?:execut|sign|agreed|accepted)[^.]*$", before)
    ]
    return max(signed, key=lambda fact: fact.quantity.dates[0], default=None)
