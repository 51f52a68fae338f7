"""Figures that a clause gives only through a defined term, as in "within the Notice Period"."""

import re
from collections.abc import Collection, Iterator

from ..text.clauses import Clause
from ..values.derivation import Derivation
from ..values.quantities import find_quantities
from .contract import Contract

_LONGEST = 120  # a longer definition has conditions, and cannot stand for its figure
# "The second anniversary of the Closing Date" is another day than that date.
_COUNTED_FROM = re.compile(r"(?i)(?:anniversary of|(?:day|week|month|year)s? (?:of|after|before|from|following)) $")


def defined_values(contract: Contract, clause: Clause, kinds: Collection[str]) -> Iterator[Derivation]:
    for term in contract.outline.terms(clause.passage):
        definition = contract.clause_of(contract.outline.definitions[term])
        meaning = re.search(rf"{re.escape(term)}[\"”’'] ?(?:means|shall mean|is|:) ?(.+?)\.?$", definition.body)
        figures = find_quantities(meaning[1]) if meaning and len(definition.body) <= _LONGEST else ()
        used = re.search(rf"(?:\b[Tt]he )?{re.escape(term)}\b", clause.body)
        if used and _COUNTED_FROM.search(clause.body[: used.start()]):
            continue
        if meaning and used and figures and figures[0].kind in kinds and figures[0].text == meaning[1].strip():
            yield Derivation(
                f"The {term}", figures[0], f"its definition in {definition.name}", (definition,), (), used[0]
            )
