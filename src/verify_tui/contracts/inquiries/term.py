"""Questions that code answers from a contract's preamble and term: its title, parties, dates and notice deadline."""

import re
from collections.abc import Callable
from functools import cached_property

from ..case import Case
from ..source.term import Fact
from ..values.comparison import Bound
from .value import Value, ValueInquiry

_BY_CODE = 0.88
_THIS = (
    r"(?:the|this|our) (?:contract|agreement|lease|licen[sc]e|deal|nda|(?:initial )?term)"
    r"(?: of this (?:contract|agreement))?"
)
# All that a question about the renewal deadline may say. Any other word makes it another notice.
_DEADLINE_WORDS = (
    "by|when|what|s|is|the|a|an|our|next|last|latest|day|date|deadline|on|which|must|should|do|does|we|i|it|have|has|"
    "need|needs|to|be|give|given|giving|serve|served|send|sent|notice|notify|of|for|non|not|stop|prevent|avoid|cancel|"
    "opt|out|before|from|auto|automatic|automatically|renew|renews|renewal|renewing|this|contract|agreement|lease|"
    "term|either|party|written|can|due|termination"
)


def _stated(fact: Fact | None) -> Value | None:
    return Value(fact.quantity.text, (fact.clause,), _BY_CODE, fact.quantity) if fact else None


def _title(case: Case) -> Value | None:
    contract = case.groups[0][0]
    holders = (clause for clause in contract.clauses[:40] if contract.outline.title in clause.body)
    return next((Value(contract.outline.title, (clause,), _BY_CODE) for clause in holders), None)


def _parties(case: Case) -> Value | None:
    contract = case.groups[0][0]
    clauses = dict.fromkeys(contract.clause_of(contract.document.passage_at(party.start)) for party in contract.parties)
    names = "; ".join(party.name for party in contract.parties)
    return Value(names, tuple(clauses), _BY_CODE) if len(contract.parties) > 1 else None


def _end(case: Case) -> Value | None:
    derived = case.term.end_date()
    return _stated(case.term.end) or (Value.derived(derived, _BY_CODE) if derived else None)


def _deadline(case: Case) -> Value | None:
    derived = case.term.next_deadline(case.as_of)
    return Value.derived(derived, _BY_CODE) if derived else None


_QUESTIONS: list[tuple[str, Callable[[Case], Value | None]]] = [
    (rf"what(?: is|'s) the (?:title|name) of {_THIS}", _title),
    (rf"who are the parties(?: to {_THIS})?|who signed {_THIS}", _parties),
    (
        rf"(?:on what date|when) was {_THIS} (?:made|signed|dated)|what(?: is|'s) the (?:agreement|contract) date",
        lambda case: _stated(case.term.made),
    ),
    (
        rf"(?:on what date|when) (?:does|did) {_THIS} (?:take effect|start|begin|commence)|what(?: is|'s)"
        r" the (?:effective|start|commencement) date",
        lambda case: _stated(case.term.start),
    ),
    (
        rf"(?:on what date|when) (?:does|will|did) (?:the initial term of )?{_THIS} (?:end|expire|run out)|"
        r"what(?: is|'s) the (?:end|expiry|expiration) date",
        _end,
    ),
    (
        rf"(?:for )?how long does {_THIS} (?:renew|extend)(?: or extend| for)?|(?:what|how long)"
        r" is (?:the|each) renewal (?:term|period)",
        lambda case: _stated(case.term.renewal),
    ),
    (
        rf"(?=.*\b(?:when|date|day|deadline)\b)(?=.*\b(?:notice|notify|cancel|opt)\b)(?:(?:{_DEADLINE_WORDS})\b\W*)+|"
        r"(?=.*(?:最晚|最迟|截止))(?=.*续[租约签期]).*通知.*",
        _deadline,
    ),
    (
        rf"how much notice is needed to (?:stop|prevent) (?:{_THIS} renewing|(?:a |the )?renewal)",
        lambda case: _stated(case.term.notice),
    ),
]


def term_finder(question: str) -> Callable[[Case], Value | None] | None:
    plain = question.strip(" ?.？").replace("’", "'")
    return next((finder for pattern, finder in _QUESTIONS if re.fullmatch(pattern, plain, re.IGNORECASE)), None)


def depends_on_today(question: str) -> bool:
    return term_finder(question) is _deadline


class TermInquiry(ValueInquiry):
    method = "read by code from the contract's preamble and term"

    def __init__(self, case: Case, claim: str, value: Value, limit: Bound | None = None) -> None:
        super().__init__(case, claim, limit=limit)
        self._value = value

    @cached_property
    def values(self) -> list[Value]:
        return [self._value]


def term_inquiry(case: Case, question: str, limit: Bound | None = None) -> TermInquiry | None:
    """None unless the question is one of these and code finds the answer."""
    finder = term_finder(question) if len(case.groups) == 1 else None
    value = finder and finder(case)
    if finder is _deadline and not value and case.term.notice:
        case.note(f"No deadline for notice falls on or after {case.as_of:%d %B %Y}, or it cannot be worked out.")
    return TermInquiry(case, question, value, limit) if value else None
