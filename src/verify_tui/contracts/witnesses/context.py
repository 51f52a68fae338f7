"""What a lawyer reads with a clause: what it is subject to, its exceptions, its definitions and its amendments."""

import re
from dataclasses import dataclass, replace

from ..case import Case
from ..source.qualifiers import qualifiers_of
from .excerpts import Focus, focus, focus_at, sentences_of

_SHORT = 300
_NARROWS = re.compile(r"(?i)\b(?:only|exclud\w+|except|other than|(?:but|does|do|shall) not)\b(?! limited)")


@dataclass(frozen=True)
class Related:
    passage: Focus
    overrides: bool  # surely, so that a claim of "always" cannot stand


def cross_referenced(case: Case, claim: str, lead: Focus) -> list[Related]:
    found = qualifiers_of(case.contract_of(lead.clause), lead.clause, claim)
    related = [(clause, False) for clause in case.amending(lead.clause)]
    related += [(q.clause, q.overrides) for q in found if q.clause not in case.changes]
    return [Related(focus(case.models, claim, clause), overrides) for clause, overrides in related[:6]]


def narrowing_definitions(case: Case, claim: str, lead: Focus) -> list[Focus]:
    """Short definitions that take something out of a term in the deciding words, where the claim does not use it."""
    contract = case.contract_of(lead.clause)
    found = []
    for term in contract.outline.terms(lead.clause.passage):
        if term in lead.gist and term not in claim and not any(term in party.labels for party in contract.parties):
            clause = contract.clause_of(contract.outline.definitions[term])
            own = [text for text in sentences_of(clause) if re.search(rf"[\"“‘']{re.escape(term)}\W", text)]
            words = clause.body if len(clause.body) <= _SHORT else next(iter(own), "")
            if own and case.is_term(clause) and len(words) <= _SHORT and _NARROWS.search(words):
                found.append(replace(focus_at(clause, own[0]), by_itself=words != clause.body))
    return found[:2]
