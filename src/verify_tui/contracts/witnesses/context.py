"""What a lawyer reads with a clause: what it is subject to, its exceptions, its definitions and its amendments."""

from dataclasses import dataclass

from ..case import Case
from ..source.qualifiers import qualifiers_of
from .exceptions import search_exceptions
from .excerpts import Focus, focus

_MOST_FOUND = 2
_SURELY = 0.9


@dataclass(frozen=True)
class Related:
    passage: Focus
    relation: str  # completes "clause 9.2 …"
    overrides: bool  # surely, so that a claim of "always" cannot stand


def cross_referenced(case: Case, claim: str, lead: Focus) -> list[Related]:
    found = qualifiers_of(case.contract_of(lead.clause), lead.clause, claim)
    related = [(clause, "amends it", False) for clause in case.amending(lead.clause)]
    related += [(q.clause, q.relation, q.overrides) for q in found if q.clause not in case.changes]
    return [Related(focus(case.models, claim, clause), how, overrides) for clause, how, overrides in related[:6]]


def read_with(case: Case, claim: str, lead: Focus) -> tuple[list[Related], int]:
    """Those that can change the meaning most come first. Also how many sentences the search for exceptions read."""
    cited = cross_referenced(case, claim, lead)
    search = search_exceptions(case, lead, claim)
    found = [
        Related(passage, "makes an exception to it", odds > _SURELY)
        for passage, odds in search.found[:_MOST_FOUND]
        if not any(one.passage.clause is passage.clause for one in cited)
    ]
    return sorted([*cited, *found], key=lambda one: not one.overrides), search.read
