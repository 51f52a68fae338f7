"""Telling which agreement an amendment belongs to, and what it changes there."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from verify_tui.schema import Passage

from .clauses import Clause
from .contract import Contract
from .facts.edits import Edit, EditKind, find_edits
from .facts.parties import is_named
from .facts.quantities import Quantity, find_quantities
from .facts.term import day_of, find_term

_OPENING = 4_000
_KIND = r"amendment|addendum|amending agreement|deed of variation|variation agreement|supplemental agreement"
_TITLE = re.compile(
    rf"(?i)\b(?:{_KIND})\b|(?:modification|extension) (?:agreement|no\b|to\b|of\b)|[补補]充(?:协议|協議|合同)|变更协议"
)
_CALLS_ITSELF = re.compile(rf"(?i)\bthis (?:(?:first|second|third|fourth|fifth|\d+\w\w) )?[\"“]?(?:{_KIND})\b")
_CITED = re.compile(
    r"(?P<title>(?:(?:[A-Z][\w&/'’-]*,?|and|of|&) ){0,8}(?:Agreement|AGREEMENT|Contract|CONTRACT|Lease|LEASE))\b"
    r"|《(?P<chinese>[^》]{2,40})》"
)
_NOT_IN_A_TITLE = frozenset(
    "the this that a an and of to certain original existing whereas agreement contract no".split()
)
_DATED = re.compile(r"(?i)(?:dated|made|effective|entered into|executed|signed|date)(?: [a-z]+){0,4}[ ,]+$")
_TAKES_EFFECT = re.compile(
    rf"(?i)(?:\b(?:this|the) (?:\w+ )?(?:{_KIND}|changes|amendments)\b(?:(?!agreement\b|\. ).){{0,90}}?"
    r"(?:takes? effect|effective|into (?:force|effect))(?: (?:as|of|on|from|and|the))* |本(?:补充)?协议自)$"
)


@dataclass(frozen=True)
class Change:
    old: Clause
    new: Clause
    kind: EditKind
    text: str  # how the old clause reads now if code can tell, and otherwise the amending clause


@dataclass(frozen=True)
class _Identity:
    """What a contract says that it is, and what it says that it amends."""

    parties: frozenset[str]
    title: frozenset[str]
    days: frozenset[date]


def is_amendment(contract: Contract) -> bool:
    """An agreement that is "amended and restated" stands by itself, and is not one."""
    title, opening = contract.outline.title, contract.document.text[:600]
    if re.search(r"(?i)amendment and restatement", title):
        return False
    if title == contract.document.name:  # it has no title, and a file's name proves nothing
        title = opening.partition("\n")[0][:100]
    return bool(_TITLE.search(title) or _CALLS_ITSELF.search(opening))


def amends(amendment: Contract, agreement: Contract) -> bool:
    return is_amendment(amendment) and not is_amendment(agreement) and _fit(amendment, agreement) > 0


def group(contracts: Sequence[Contract]) -> list[list[Contract]]:
    """Each agreement followed by its amendments, oldest first. An amendment that cannot be placed stands alone."""
    groups = {contract: [contract] for contract in contracts}
    amendments = dict.fromkeys(contract for contract in contracts if is_amendment(contract))
    by_parties: dict[frozenset[str], list[Contract]] = defaultdict(list)
    for contract in contracts if amendments else ():
        if contract not in amendments:
            by_parties[_party_keys(contract)].append(contract)
    for amendment in sorted(amendments, key=lambda one: _date_made(one) or effective_date(one) or date.max):
        fits = {agreement: _fit(amendment, agreement) for agreement in by_parties[_party_keys(amendment)]}
        best = [agreement for agreement, fit in fits.items() if fit and fit == max(fits.values())]
        if len(best) == 1:
            groups[best[0]] += groups.pop(amendment)
    return list(groups.values())


def effective_date(amendment: Contract) -> date | None:
    """The day that it says it takes effect, or else the day it was made."""
    for clause in amendment.clauses:
        if re.search(r"(?i)effect|force|生效", clause.body):
            for quantity in find_quantities(clause.body):
                if quantity.kind == "date" and _TAKES_EFFECT.search(clause.body[: quantity.start][-200:]):
                    return day_of(quantity)
    return _date_made(amendment)


def changes(amendment: Contract, agreement: Contract) -> list[Change]:
    return [
        change
        for clause in amendment.clauses
        for edit in find_edits(clause.body)
        for change in _changes(edit, clause, agreement)
    ]


def _changes(edit: Edit, new: Clause, agreement: Contract) -> Iterator[Change]:
    for label in edit.labels:
        for passage in agreement.outline.clause(label):
            old = agreement.clause_of(passage)
            text = edit.applied_to(old.body)
            yield Change(old, new, edit.kind, new.body if text is None else text)


def _date_made(contract: Contract) -> date | None:
    made = find_term(contract.clauses).made
    return day_of(made.quantity) if made else None


def _party_keys(contract: Contract) -> frozenset[str]:
    return frozenset(re.sub(r"\W", "", party.name.lower()) for party in contract.parties)


def _fit(amendment: Contract, agreement: Contract) -> int:
    same = len(agreement.parties) > 1 and _party_keys(amendment) == _party_keys(agreement)
    opening = amendment.document.text[:_OPENING]
    days = {day_of(quantity) for quantity in find_quantities(opening)} - {None}
    return int(same and is_named(agreement.outline.title, opening) and _date_made(agreement) in days)
