"""Questions that code answers from a contract's preamble and term: its title, parties, dates and notice deadline."""

import re
from collections.abc import Callable
from dataclasses import replace

from ..case import Case
from ..source.term import Fact
from ..values.comparison import same
from ..values.derivation import Derivation
from ..values.quantities import find_quantities
from ..witnesses.excerpts import focus_at
from .value import Value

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


def _stated(fact: Fact | None, statement: str, *assumptions: str) -> Value | None:
    if not fact:
        return None
    words, passages = fact.quantity.text, (focus_at(fact.clause, fact.quantity.text),)
    value = Value(words, passages, fact.quantity, assumptions=tuple(filter(None, assumptions)))
    return replace(value, statement=statement.format(value))


def _derived(case: Case, derivation: Derivation | None) -> Value | None:
    if not derivation:
        return None
    figures = [quantity.text for quantity in find_quantities(derivation.working)]
    passages = tuple(
        focus_at(clause, next((q.text for q in find_quantities(clause.body) if str(q) in figures), ""))
        for clause in derivation.sources
    )
    term, notice = case.term, case.term.notice_for(case.ours(case.groups[0][0])) or case.term.notice
    facts = [
        (term.start, "The term starts on {}."),
        (term.length, "The initial term lasts {}."),
        (term.end, "The term ends on {}."),
        (term.renewal, "The agreement renews for {}."),
        (notice, "It takes notice of {} to stop the renewal." if term.automatic else "It takes notice of {} to renew."),
    ]
    used = [_stated(fact, says) for fact, says in facts if fact and str(fact.quantity) in derivation.working]
    premises = tuple(one for one in used if one and one.clauses[0] in derivation.sources)
    return Value(str(derivation.result), passages, derivation.result, derivation, premises=premises)


def _title(case: Case) -> Value | None:
    contract = case.groups[0][0]
    title, statement = contract.outline.title, f"This document is called {contract.outline.title}."
    holders = (clause for clause in contract.clauses[:40] if title in clause.body)
    return next((Value(title, (focus_at(clause, title),), statement=statement) for clause in holders), None)


def _parties(case: Case) -> Value | None:
    contract = case.groups[0][0]
    clauses = {
        contract.clause_of(contract.document.passage_at(one.start)): one.name for one in reversed(contract.parties)
    }
    passages = tuple(focus_at(*entry) for entry in reversed(clauses.items()))
    names = [party.name for party in contract.parties if party.is_named] or [one.label for one in contract.parties]
    return (
        Value("; ".join(names), passages, statement=f"The parties are {' and '.join(names)}.")
        if len(contract.parties) > 1
        else None
    )


def _start(case: Case) -> Value | None:
    term = case.term
    says = "The agreement is dated {}." if term.effective_assumption else "The agreement takes effect on {}."
    return _stated(term.effective or term.start, says, term.effective_assumption)


def _end(case: Case) -> Value | None:
    derived = case.term.end_date()
    is_as_written = case.term.end and (not derived or same(derived.result, case.term.end.quantity))
    return _stated(case.term.end, "The term ends on {}.") if is_as_written else _derived(case, derived)


def _deadline(case: Case) -> Value | None:
    return _derived(case, case.term.next_deadline(case.as_of, case.ours(case.groups[0][0])))


def _notice(case: Case) -> Value | None:
    period = case.term.notice_for(case.ours(case.groups[0][0])) or case.term.notice
    return _stated(period, "It takes notice of {} to stop the renewal.")


_QUESTIONS: list[tuple[str, Callable[[Case], Value | None]]] = [
    (rf"what(?: is|'s) the (?:title|name) of {_THIS}", _title),
    (rf"who are the parties(?: to {_THIS})?|who signed {_THIS}", _parties),
    (
        rf"(?:on what date|when) was {_THIS} (?:made|signed|dated)|what(?: is|'s) the (?:agreement|contract) date",
        lambda case: _stated(case.term.made, "The agreement is dated {}."),
    ),
    (
        rf"(?:on what date|when) (?:does|did) {_THIS} (?:take effect|start|begin|commence)|what(?: is|'s)"
        r" the (?:effective|start|commencement) date",
        _start,
    ),
    (
        rf"(?:on what date|when) (?:does|will|did) (?:the initial term of )?{_THIS} (?:end|expire|run out)|"
        r"what(?: is|'s) the (?:end|expiry|expiration) date",
        _end,
    ),
    (
        rf"(?:for )?how long does {_THIS} (?:renew|extend)(?: or extend| for)?|(?:what|how long)"
        r" is (?:the|each) renewal (?:term|period)",
        lambda case: _stated(case.term.renewal, "The agreement renews for {}."),
    ),
    (
        rf"(?=.*\b(?:when|date|day|deadline)\b)(?=.*\b(?:notice|notify|cancel|opt)\b)(?:(?:{_DEADLINE_WORDS})\b\W*)+|"
        r"(?=.*(?:最晚|最迟|截止))(?=.*续[租约签期]).*通知.*",
        _deadline,
    ),
    (
        rf"how much notice is needed to (?:stop|prevent) (?:{_THIS} renewing|(?:a |the )?renewal)",
        _notice,
    ),
]


def term_finder(question: str) -> Callable[[Case], Value | None] | None:
    plain = question.strip(" ?.？").replace("’", "'")
    return next((finder for pattern, finder in _QUESTIONS if re.fullmatch(pattern, plain, re.IGNORECASE)), None)


def depends_on_today(question: str) -> bool:
    return term_finder(question) is _deadline


def answer_to(case: Case, question: str) -> Value | None:
    """None unless the question is one of these and code finds the answer."""
    finder = term_finder(question) if len(case.groups) == 1 else None
    value = finder(case) if finder else None
    if finder is _deadline and not value and case.term.notice:
        case.note(f"No deadline for notice falls on or after {case.as_of:%d %B %Y}, or it cannot be worked out.")
    return value
