"""What earlier rulings make of a contract: ours on the public data sets, and the analyst's in this project."""

import re
from dataclasses import dataclass

import numpy as np

from verify_tui.inference import Reading
from verify_tui.schema import Precedent

from ..case import Case
from ..playbooks.precedents import WordModel
from ..playbooks.precedents.shelf import likeness
from ..playbooks.precedents.word_model import Floats
from ..text.clauses import Clause
from ..values.quantities import find_quantities

_SAME_CLAUSE = 0.85  # the share of words that makes a clause the one already ruled on


@dataclass(frozen=True)
class WordReading:
    scores: Floats  # for each of the case's clauses, the log odds that it is the evidence
    reading: Reading
    examples: int


def read_by_words(case: Case, model: WordModel) -> WordReading:
    scores = np.concatenate([model.scores(c.features) for c in case.contracts if c.clauses], axis=1)
    scores[:, [clause in case.changes for clause in case.clauses]] -= 20
    return WordReading(scores[0], model.judged(scores), model.examples)


def ruling_on(case: Case, key: str, lead: Clause) -> Precedent | None:
    """The latest ruling on this very contract, or the latest correction on a clause worded the same."""
    # A ruling on the agreement alone says nothing of it as amended.
    texts = {contract.document.text_id for contract in case.contracts if len(case.contracts) == 1}
    ruled = reversed(case.precedents.on(key))
    return next((p for p in ruled if p.text_id in texts or (not p.adopted and _repeats(p.quote, lead.quote))), None)


def _repeats(ruled: str, text: str) -> bool:
    """Nearly the same words, and the same values and the same may, must and not."""

    def turning_points(clause: str) -> tuple[list[str], list[str]]:
        modals = re.findall(r"\b(?:not?|never|neither|may|shall|must|only|unless|except)\b", clause.lower())
        return modals, [str(quantity) for quantity in find_quantities(clause) if quantity.kind != "count"]

    return likeness(ruled, text) >= _SAME_CLAUSE and turning_points(ruled) == turning_points(text)
