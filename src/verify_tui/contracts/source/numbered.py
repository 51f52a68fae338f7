"""The clause that a claim names by its number."""

import re
from collections.abc import Sequence

from ..text.clauses import Clause
from .contract import Contract

_NUMBERED = re.compile(
    r"(?i)(?:\b(?:clause|section|article|paragraph|para|cl|sec)\.? ?|(?<![\w'’])s\. ?|§ ?|"
    r"(?<= )(?=\d+\.[\d.]++(?! ?(?:%|percent|per cent|times|million|years?|months?|days?))))"
    r"((?:\d+(?:\.\d+)*|(?-i:[IVX]+)\b)(?:\(\w+\))*)|((?:schedule|exhibit|annex|appendix) \w{1,4}\b)"
)


def number_in(claim: str) -> str:
    match = _NUMBERED.search(claim)
    return match[1] or match[2].title() if match else ""


def under(label: str, contracts: Sequence[Contract]) -> list[Clause]:
    """That clause and all beneath it, in the first contract that has it."""
    for contract in contracts if label else ():
        if passages := contract.outline.clause(label):
            return [contract.clause_of(passage) for passage in passages]
    return []
