"""What a lawyer reads with a clause: what it is subject to, its exceptions, its definitions and its amendments."""

from dataclasses import dataclass

from ..case import Case
from ..source.qualifiers import qualifiers_of
from .excerpts import Focus, focus


@dataclass(frozen=True)
class Related:
    passage: Focus
    overrides: bool  # surely, so that a claim of "always" cannot stand


def cross_referenced(case: Case, claim: str, lead: Focus) -> list[Related]:
    found = qualifiers_of(case.contract_of(lead.clause), lead.clause, claim)
    related = [(clause, False) for clause in case.amending(lead.clause)]
    related += [(q.clause, q.overrides) for q in found if q.clause not in case.changes]
    return [Related(focus(case.models, claim, clause), overrides) for clause, overrides in related[:6]]
