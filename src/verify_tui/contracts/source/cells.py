"""Which row and which cell of a table a claim is about. A figure elsewhere in the table is no evidence for it."""

import re
from itertools import takewhile

from ..text.clauses import Clause
from ..text.words import keywords, stems
from ..values.quantities import find_quantities
from .contract import Contract

# Such a claim is about more than the row or the column that it names.
_RANGES_OVER = re.compile(
    r"(?i)\b(?:every|all|any|no|none|other|except|besides|only|both|same"
    r"|(?:high|low|larg|small|cheap|dear|long|short)est|most(?! \W?\d)|total|together|combined"
    r"|than(?! \W{0,3}\d))\b"
)
_MOST_ROWS = 300  # each way


def _terms(text: str) -> set[str]:
    """With the single letters and numbers that tell "Tier A" and "Year 2" from their neighbours."""
    text = re.sub(r"(?i)\b(?:annual(?:ly)?|annum|yearly)\b", "year", text)
    return {
        *keywords(text),
        *(word.lower() for word in re.findall(r"(?<=[a-z] )(?:[A-Z]|\d{1,4})(?![\w,.%]\w|[\w%])", text)),
    }


def _named(claim: str, labels: list[str]) -> list[bool]:
    """For each label, whether the claim names it as well as it does any. All true if it names none."""
    terms = [_terms(label) for label in labels]
    if _RANGES_OVER.search(claim):
        return [True] * len(labels)
    shared = set.intersection(*terms)
    said = _terms(claim) | set(stems(claim))
    found = [(own - shared) & said for own in terms]
    # "Standard support" does not name "Premium support", though they share a word that "Hosting" lacks.
    return [not any(own < other for other in found) for own in found]


def _cells(clause: Clause) -> list[str]:
    return clause.quote.rpartition("\n")[2].split("\t")


def _is_row(clause: Clause) -> bool:
    """Of a table with column headings."""
    cells = _cells(clause)
    return len(cells) > 1 and all(": " in cell for cell in cells[1:])


def is_another_row(claim: str, clause: Clause, contract: Contract) -> bool:
    """Whether the claim names a different row of the table that this clause is a row of."""
    if not _is_row(clause):
        return False
    at = contract.position(clause.passage)
    sides = contract.clauses[at : at + _MOST_ROWS], contract.clauses[max(at - _MOST_ROWS, 0) : at][::-1]
    labels = [_cells(row)[0] for side in sides for row in takewhile(_is_row, side)]
    is_tier = any(quantity.kind != "count" for quantity in find_quantities(labels[0]))  # a range is not named in words
    return not (is_tier or _named(claim, labels)[0])


def narrowed(claim: str, clause: Clause) -> str:
    """The clause's body, without the cells that could be mistaken for the one that the claim names."""
    if not _is_row(clause):
        return clause.body
    cells = [cell.partition(": ") for cell in _cells(clause)[1:]]
    named = _named(claim, [heading for heading, _, _ in cells])
    kinds: list[set[str]] = [
        {quantity.kind for quantity in find_quantities(value)} or {"words"} for _, _, value in cells
    ]
    asked = set().union(*(own for own, is_named in zip(kinds, named, strict=True) if is_named))
    kept = [
        "".join(cell) for cell, own, is_named in zip(cells, kinds, named, strict=True) if is_named or not own & asked
    ]
    label = _cells(clause)[0]
    return clause.body.replace(" ".join(_cells(clause)), f"{label}, {'; '.join(kept)}.")
