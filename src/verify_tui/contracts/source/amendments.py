"""Telling which agreement an amendment belongs to, and what it changes there."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache

from verify_tui.schema import Passage

from ..text.clauses import Clause
from ..values.quantities import find_quantities
from .contract import Contract
from .edits import Edit, EditKind, find_edits
from .parties import is_named, party_key
from .term import Fact, day_of
from .term_reading import read_dates

_OPENING = 4_000
_CITATION = 250  # characters between an agreement's title and its date, with room for the parties
_LONGEST_WORDING = 40  # passages
_CLOSING = re.compile(r"(?i)in witness|except as|all other|signed|[甲乙]方.{0,6}[：:]|本补充协议")
_KIND = r"amendment|addendum|amending agreement|deed of variation|variation agreement|supplemental agreement"
_TITLE = re.compile(
    rf"(?i)\b(?:{_KIND})\b|(?:modification|extension) (?:agreement|no\b|to\b|of\b)|[补補]充(?:协议|協議|合同)|变更协议"
)
# A line of its own, in capitals or Title Case. "Amendment" alone heads a clause, and not a document.
_DOCUMENT_TITLE = re.compile(
    r"(?m)^(?=.*(?i:agreement|contract|lease|\bdeed\b|(?:amendment|addendum) (?:no\b|to\b|\d)"
    r"|\w (?:amendment|addendum)))"
    r"(?:[A-Z][\w&’'.-]*)(?: (?:[A-Z\d#(][\w&’'.)-]*|to\w*|of|the|and|[-–])){1,12}$|^.{0,20}(?:协议|合同)$"
)
_AMENDS = re.compile(r"(?i)\bamendment\b|amending|variation|addendum (?:no\b|to\b|\d)|[补補]充|变更")
_STANDS_ALONE = re.compile(r"(?i)(?:agreement|contract|lease|addendum|协议|合同)$")
_NOT_IN_FORCE = re.compile(r"(?i)\bform of\b|restate|\bappl(?:y|ies) only\b")
_OF_ANOTHER = re.compile(r"\d\)? of the (?!(?:[A-Z]\w+ ){0,5}(?:Agreement|Contract|Lease)\b)[A-Z]")
_CALLS_ITSELF = re.compile(rf"(?i)\bthis (?:(?:first|second|third|fourth|fifth|\d+\w\w) )?[\"“]?(?:{_KIND})\b")
_CITED = re.compile(
    r"(?P<title>(?:(?:[A-Z][\w&/'’-]*,?|and|of|to|&) ){0,12}(?i:agreement|contract|lease)\b"
    r"(?: (?:Agreement|AGREEMENT))?)"
    r"|《(?P<chinese>[^》]{2,40})》"
)
# What comes before a title, in "First Amendment to that certain Supply Agreement".
_BEFORE_A_TITLE = re.compile(rf"(?i)^.*\b(?:{_KIND}|this|the|that|certain|to|whereas)\b")
_EMPTY_WORDS = frozenset(
    [
        "a",
        "an",
        "and",
        "of",
        "original",
        "existing",
        "agreement",
        "contract",
        "execution",
        "copy",
        "version",
        "confidential",
    ]
)
_DATED = re.compile(
    r"(?i)\b(?:dated|made|effective|entered into|executed|signed|date|on|of)(?: [a-z]+){0,3}[ ,:]+$|于$"
)
_TAKES_EFFECT = re.compile(
    rf"(?i)(?:\b(?:this|the) (?:\w+ )?(?:{_KIND}|changes|amendments)\b(?:(?!agreement,? (?:dated|effective)"
    r"|\. [A-Z]).){0,120}?"
    r"(?:takes? effect|effective|into (?:force|effect))(?: (?:as|of|on|from|and|the|date|is))* |本(?:补充)?协议自"
    r"|amendment effective date[\"”]?(?::| means| is) )$"
)


@dataclass(frozen=True)
class Change:
    old: Clause
    new: Clause
    kind: EditKind
    text: str  # how the old clause reads now if code can tell, and otherwise the amending clause


@dataclass(frozen=True)
class _Identity:
    """An agreement, as it describes itself or as an amendment cites it."""

    titles: frozenset[str]
    days: frozenset[date]
    made: date = date.max  # of an amendment that gives no date for the agreement, which cannot be later


def is_amendment(contract: Contract) -> bool:
    """An agreement that is "amended and restated" stands by itself, and is not one."""
    title, opening = contract.outline.title, contract.document.text[:600]
    if re.search(r"(?i)amendment and restatement", title):
        return False
    if title == contract.document.name:  # it has no title, and a file's name proves nothing
        title = opening.partition("\n")[0][:100]
    return bool(_TITLE.search(title) or _CALLS_ITSELF.search(opening))


def amends(amendment: Contract, agreement: Contract) -> bool:
    return len(group([agreement, amendment])) == 1 and is_amendment(amendment)


def group(contracts: Sequence[Contract]) -> list[list[Contract]]:
    """Each agreement followed by its amendments, oldest first. An amendment that cannot be placed stands alone."""
    groups = {contract: [contract] for contract in contracts}
    amendments = dict.fromkeys(contract for contract in groups if is_amendment(contract))
    agreements: dict[frozenset[str], list[Contract]] = defaultdict(list)
    for contract in groups if amendments else ():
        if contract not in amendments and (parties := _parties(contract)):
            agreements[parties].append(contract)
    identity = cache(_identity)
    for amendment in sorted(amendments, key=_age):
        cited = _cited(amendment)
        fits = {one: _fit(cited, identity(one)) for one in agreements.get(_parties(amendment), ())}
        closest = max(fits.values(), default=0)
        best = [agreement for agreement, fit in fits.items() if fit and fit == closest]
        if len(best) == 1:
            groups[best[0]] += groups.pop(amendment)
    return list(groups.values())


def effective_date(amendment: Contract) -> date | None:
    """The day that it says it takes effect, or else the day it was made."""
    for clause in amendment.clauses:
        for quantity in find_quantities(clause.body) if re.search(r"(?i)effect|force|生效", clause.body) else ():
            is_defined = re.match(r"(?i) \([^()]{0,20}amendment (?:effective )?date", clause.body[quantity.end :])
            if quantity.kind == "date" and (is_defined or _TAKES_EFFECT.search(clause.body[: quantity.start][-250:])):
                return day_of(quantity)
    return _day(read_dates(amendment.clauses).made)


def changes(amendment: Contract, agreement: Contract) -> list[Change]:
    """One for each clause of the agreement that an order touches. A new clause changes no old one, and has none.

    Given one contract twice, it finds those of any amendments that are bound into the same file.
    """
    orders = _bound_in(agreement) if amendment is agreement else amendment.clauses
    own = {clause.passage for clause in orders} if amendment is agreement else set()
    found: list[Change] = []
    current: dict[Clause, str] = {}  # two orders may edit one clause
    for index, clause in enumerate(orders):
        edits = find_edits(clause.body)
        if edits and clause.body.endswith((":", "：")):
            edits = find_edits(" ".join([clause.body, *_set_out(orders[index + 1 :], clause)]))
        for edit in edits:
            for old, kind, text in _applied(edit, agreement, current, own):
                if own and text is None:  # code cannot apply it, so both stay to be read
                    continue
                found.append(Change(old, clause, kind, clause.body if text is None else text))
                current[old] = current.get(old, old.body) if text is None else text
    return found


def _bound_in(contract: Contract) -> list[Clause]:
    """The clauses of the amendments in one scan or one email, oldest first. A blank form amends nothing."""
    sections: list[tuple[str, list[Clause]]] = []
    text = contract.document.text
    for clause in contract.clauses:
        for match in _DOCUMENT_TITLE.finditer(text, clause.passage.start, clause.passage.end):
            around = text[max(match.start() - 60, 0) : match.end() + 200]
            if _AMENDS.search(match[0]):
                sections.append(("" if _NOT_IN_FORCE.search(around) else match[0], []))
            # The title of what it amends may follow its own.
            elif _STANDS_ALONE.search(match[0]) and not _AMENDS.search(text, max(match.start() - 30, 0), match.start()):
                sections.append(("", []))
        if sections and not _OF_ANOTHER.search(clause.body):
            sections[-1][1].append(clause)
    by_age = sorted(sections, key=lambda section: [int(number) for number in re.findall(r"\d{1,4}", section[0])])
    return [clause for title, clauses in by_age if title for clause in clauses]


def _set_out(following: list[Clause], order: Clause) -> Iterator[str]:
    """The new wording, where it stands in passages of its own after the order."""
    depth = 0
    for clause in following[:_LONGEST_WORDING]:
        label = clause.passage.label
        is_inside = label.startswith(order.passage.label) if order.passage.label else not label
        is_new_text = is_inside or clause.body.startswith(("“", '"')) or (label and is_named(label, order.body[5:]))
        if not depth and (not is_new_text or find_edits(clause.body) or _CLOSING.match(clause.body)):
            return
        yield clause.body
        depth = max(depth + clause.body.count("“") - clause.body.count("”"), 0)


def _applied(
    edit: Edit, agreement: Contract, current: dict[Clause, str], own: set[Passage]
) -> Iterator[tuple[Clause, EditKind, str | None]]:
    definition = agreement.outline.definitions.get(edit.term)
    targets = [[definition] if definition else []] if edit.term else map(agreement.outline.clause, edit.labels)
    for passages in targets:
        clauses = [agreement.clause_of(passage) for passage in passages if passage not in own]
        # In a bundle, one number may belong to several instruments, and then it is not known which is meant.
        if (
            own
            and clauses
            and agreement.position(clauses[-1].passage) - agreement.position(clauses[0].passage) >= len(clauses)
        ):
            continue
        texts = {old: edit.applied_to(current.get(old, old.body)) for old in clauses}
        if edit.swaps and any(texts.values()):
            yield from ((old, edit.kind, text) for old, text in texts.items() if text)
        elif edit.term and len(re.findall(r"\bmeans?\b", clauses[0].body if clauses else "")) != 1:
            yield from ((old, "edited", None) for old in clauses)  # the passage holds more than this definition
        else:
            yield from ((old, edit.kind, text) for old, text in texts.items())


def _day(fact: Fact | None) -> date | None:
    return day_of(fact.quantity) if fact else None


def _age(amendment: Contract) -> tuple[date, list[int]]:
    made = _day(read_dates(amendment.clauses).made) or effective_date(amendment) or date.max
    return made, [int(number) for number in re.findall(r"\d{1,4}", amendment.outline.title)]


def _parties(contract: Contract) -> frozenset[str]:
    """Empty unless two are named: every contract on one company's form has that company and a "Customer"."""
    names = frozenset(party_key(party.name) for party in contract.parties if party.is_named)
    return names if len(names) > 1 else frozenset()


def _title_key(title: str) -> str:
    words = re.findall(r"[^\W\d_]+", _BEFORE_A_TITLE.sub("", title).lower())
    return "".join(word.removesuffix("s") for word in words if word not in _EMPTY_WORDS)


def _titles(text: str) -> list[tuple[str, int]]:
    return [(_title_key(match["title"] or match["chinese"]), match.end()) for match in _CITED.finditer(text)]


def _identity(agreement: Contract) -> _Identity:
    dates = read_dates(agreement.clauses)
    own = re.search(r"\b(?:This|THIS) (.{0,100})", agreement.document.text[:_OPENING])
    titles = {_title_key(agreement.outline.title), *(title for title, _ in _titles(own[1] if own else "")[:1])}
    return _Identity(frozenset(titles - {""}), frozenset(_readings(dates.made, dates.start)))


def _readings(*facts: Fact | None) -> set[date]:
    return {first for fact in facts if fact for first, last in fact.quantity.dates if first == last}


def _cited(amendment: Contract) -> _Identity:
    """The first agreement that it names, and the date that it gives for that agreement."""
    opening = " ".join(amendment.document.text[:_OPENING].split())
    mentions = _titles(opening)
    title = next((title for title, _ in mentions if title), "")
    own = read_dates(amendment.clauses)
    own_days = _readings(own.made, own.start)
    ends = [end for key, end in mentions if key in (title, "")]
    for quantity in find_quantities(opening):
        days = {first for first, last in quantity.dates if first == last}
        is_near = any(-60 < quantity.start - end < _CITATION for end in ends)
        if days and not days & own_days and is_near and _DATED.search(opening[: quantity.start][-60:]):
            return _Identity(frozenset({title} - {""}), frozenset(days))
    return _Identity(frozenset({title} - {""}), frozenset(), min(own_days, default=date.max))


def _fit(cited: _Identity, agreement: _Identity) -> int:
    """2 if title and date agree, 1 if one does and the other is not given, and 0 if either differs."""
    agree = [
        bool(mine & theirs)
        for mine, theirs in ((cited.titles, agreement.titles), (cited.days, agreement.days))
        if mine and theirs
    ]
    is_later = cited.made < min(agreement.days, default=date.min)
    return len(agree) if all(agree) and not is_later else 0
