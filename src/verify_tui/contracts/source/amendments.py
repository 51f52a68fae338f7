"""Telling which agreement an amendment, a side letter or an order belongs to."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from functools import cache

from ..values.quantities import find_quantities
from .citations import AMENDMENT, Identity, cited_by, day, fit, identity_of, opening_of
from .contract import Contract
from .parties import is_named, party_key
from .parts import ORDERS
from .term import day_of
from .term_reading import read_dates

_TITLE = re.compile(
    rf"(?i)\b(?:{AMENDMENT})\b|(?:modification|extension) (?:agreement|no\b|to\b|of\b)"
    r"|[补補]充(?:协议|協議|合同)|变更协议"
)
_CALLS_ITSELF = re.compile(rf"(?i)\bthis (?:(?:first|second|third|fourth|fifth|\d+\w\w) )?[\"“]?(?:{AMENDMENT})\b")
_TAKES_EFFECT = re.compile(
    rf"(?i)(?:\b(?:this|the) (?:\w+ )?(?:{AMENDMENT}|changes|amendments)\b(?:(?!agreement,? (?:dated|effective)"
    r"|\. [A-Z]).){0,120}?"
    r"(?:takes? effect|effective|into (?:force|effect))(?: (?:as|of|on|from|and|the|date|is))* |本(?:补充)?协议自"
    r"|amendment effective date[\"”]?(?::| means| is) )$"
)
_ORDER = re.compile(
    rf"(?im)^(?:[\w&]+ ){{0,3}}?(?P<name>{ORDERS})(?: (?:no\b|number|for|to|under|\d).*| ?[-–—:#(].*)?$"
)
_CALLS_ITSELF_ORDER = re.compile(rf"\b(?:This|THIS) (?P<name>(?i:{ORDERS}))\b")
_SUPPLEMENT = re.compile(
    r"(?im)^(?:side (?:letter|agreement)|letter of (?:variation|amendment)|rider|supplement|special conditions"
    r"|schedule|annex|appendix)\b.{0,80}$|\bthis side (?:letter|agreement)\b"
)
_LETTER_OR_DEED = re.compile(r"(?im)^(?:dear |re:|subject:)|\b(?:letter|deed|memorandum|notice|waiver|variation)\b")
_REFERS = re.compile(
    r"(?im)(?:\brefer(?:s|ence is made)? to|\bfurther to|\bwith reference to|^re:|^subject:|\bamends?|\bvar(?:y|ies)"
    r"|\bsupplement(?:s|al to)|\brelates to|\b(?:clause|section) [\d.]+ of|\bare parties to)"
    r" (?:[\w&'’-]+ ){0,8}?(?:agreement|contract|lease|terms)\b"
)


def is_amendment(contract: Contract) -> bool:
    """An agreement that is "amended and restated" stands by itself, and is not one."""
    title, opening = contract.title, contract.document.text[:600]
    if re.search(r"(?i)amendment and restatement", title):
        return False
    title = title or opening.partition("\n")[0][:100]
    return bool(_TITLE.search(title) or _CALLS_ITSELF.search(opening))


def order_name(contract: Contract) -> str:
    """ "Order Form", "Statement of Work" or the like, if that is what it is."""
    text = contract.document.text[:600]
    heads = _ORDER.search("\n".join(text.split("\n")[:3]))
    named = heads or (None if re.search("(?i)agreement", contract.title) else _CALLS_ITSELF_ORDER.search(text))
    return named["name"] if named and not is_amendment(contract) else ""


def group(contracts: Sequence[Contract]) -> list[list[Contract]]:
    """Each agreement followed by what was made under it, oldest first. What cannot be placed stands alone."""
    groups = {contract: [contract] for contract in contracts}
    if len(groups) < 2:
        return list(groups.values())
    agreements = [contract for contract in groups if not is_amendment(contract)]
    dependents = sorted(filter(_is_dependent, groups), key=_age)
    identity, parties = cache(identity_of), cache(_parties)
    for dependent in dependents:
        cited, opening = cited_by(dependent), party_key(opening_of(dependent))
        fits: dict[Contract, int] = {}
        for one in agreements:
            if one is dependent or one not in groups or (order_name(dependent) and order_name(one)):
                continue
            # A party that has changed its name gives the old one too, or did so in an earlier amendment.
            is_between_them = len(parties(one)) > 1 and (
                all(name in opening for name in parties(one)) or parties(dependent) in map(parties, groups[one])
            )
            if is_between_them:
                fits[one] = _fit(dependent, cited, one, identity(one))
            elif len(parties(one)) > 1 and parties(dependent) < parties(one):  # a letter may name neither party
                fits[one] = 2 * (fit(cited, identity(one)) == 2)
            elif len(parties(one)) < 2 and len(groups) == 2 and all(name in opening for name in parties(one)):
                # Standard terms name no customer, so in a folder they could be anyone's.
                fits[one] = int(not is_amendment(dependent) and is_named(one.title, opening_of(dependent)))
        closest = max(fits.values(), default=0)
        best = [agreement for agreement, closeness in fits.items() if closeness and closeness == closest]
        if len(best) == 1:
            groups[best[0]] += groups.pop(dependent)
    return list(groups.values())


def effective_date(amendment: Contract) -> date | None:
    """The day that it says it takes effect, or else the day it was made."""
    for clause in amendment.clauses:
        for quantity in find_quantities(clause.body) if re.search(r"(?i)effect|force|生效", clause.body) else ():
            is_defined = re.match(r"(?i) \([^()]{0,20}amendment (?:effective )?date", clause.body[quantity.end :])
            if quantity.kind == "date" and (is_defined or _TAKES_EFFECT.search(clause.body[: quantity.start][-250:])):
                return day_of(quantity)
    return day(read_dates(amendment.clauses).made)


def _is_dependent(contract: Contract) -> bool:
    head = contract.document.text[:300]
    if is_amendment(contract) or order_name(contract) or _SUPPLEMENT.search(head):
        return True
    return bool((not contract.title or _LETTER_OR_DEED.search(head)) and _REFERS.search(contract.document.text[:1_500]))


def _fit(dependent: Contract, cited: Identity, agreement: Contract, identity: Identity) -> int:
    """For two documents between the same parties. An order or a letter may say no more than "the Agreement"."""
    if not is_amendment(dependent):
        if " " in agreement.title and is_named(agreement.title, opening_of(dependent)):
            cited = replace(cited, titles=identity.titles)
        elif not cited.titles and not cited.days:
            return int(
                bool(re.search(r"\b(?:[Tt]he|[Oo]ur) (?:[Aa]greement|[Cc]ontract|M[A-Z]A)\b", opening_of(dependent)))
            )
    return fit(cited, identity)


def _age(amendment: Contract) -> tuple[date, list[int]]:
    made = day(read_dates(amendment.clauses).made) or effective_date(amendment) or date.max
    return made, [int(number) for number in re.findall(r"\d{1,4}", amendment.outline.title)]


def _parties(contract: Contract) -> frozenset[str]:
    return frozenset(party_key(party.name) for party in contract.parties if party.is_named)
