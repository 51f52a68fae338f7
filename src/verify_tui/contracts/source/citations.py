"""How an agreement describes itself, how another document cites it, and whether the two agree."""

import re
from dataclasses import dataclass
from datetime import date

from ..values.quantities import find_quantities
from .contract import Contract
from .term import Fact, day_of
from .term_reading import read_dates

OPENING = 4_000
_CITATION = 250  # characters between an agreement's title and its date, with room for the parties
AMENDMENT = r"amendment|addendum|amending agreement|deed of variation|variation agreement|supplemental agreement"
_CITED = re.compile(
    r"(?P<title>(?:(?:[A-Z][\w&/'’-]*,?|and|of|to|&) ){0,12}(?i:agreement|contract|lease)\b"
    r"(?: (?:Agreement|AGREEMENT))?)"
    r"|《(?P<chinese>[^》]{2,40})》"
)
# What comes before a title, in "First Amendment to that certain Supply Agreement".
_BEFORE_A_TITLE = re.compile(rf"(?i)^.*\b(?:{AMENDMENT}|this|the|that|certain|to|whereas|our|your|re|subject)\b")
_EMPTY_WORDS = re.compile(
    r"an?|and|of|original|existing|main|principal|side|letter|agreement|contract|execution|copy|version|confidential"
)
_DATED = re.compile(
    r"(?i)\b(?:dated|made|effective|entered into|executed|signed|date|on|of)(?: [a-z]+){0,3}[ ,:]+$|于$"
)


@dataclass(frozen=True)
class Identity:
    """An agreement, as it describes itself or as an amendment cites it."""

    titles: frozenset[str]
    days: frozenset[date]
    made: date = date.max  # of an amendment that gives no date for the agreement, which cannot be later


def day(fact: Fact | None) -> date | None:
    return day_of(fact.quantity) if fact else None


def opening_of(contract: Contract) -> str:
    return " ".join(contract.document.text[:OPENING].split())


def _title_key(title: str) -> str:
    words = re.findall(r"[^\W\d_]+", _BEFORE_A_TITLE.sub("", title).lower())
    return "".join(word.removesuffix("s") for word in words if not _EMPTY_WORDS.fullmatch(word))


def _titles(text: str) -> list[tuple[str, int]]:
    return [(_title_key(match["title"] or match["chinese"]), match.end()) for match in _CITED.finditer(text)]


def identity_of(agreement: Contract) -> Identity:
    dates = read_dates(agreement.clauses)
    own = re.search(r"\b(?:This|THIS) (.{0,100})", agreement.document.text[:OPENING])
    titles = {_title_key(agreement.outline.title), *(title for title, _ in _titles(own[1] if own else "")[:1])}
    titles |= {short for short in ("master", "framework") for title in titles if title.startswith(short)}
    return Identity(frozenset(titles - {""}), frozenset(_readings(dates.made, dates.start)))


def _readings(*facts: Fact | None) -> set[date]:
    return {first for fact in facts if fact for first, last in fact.quantity.dates if first == last}


def cited_by(amendment: Contract) -> Identity:
    """The first agreement that it names, and the date that it gives for that agreement."""
    opening = opening_of(amendment)
    mentions = _titles(opening)
    title = next((title for title, _ in mentions if title), "")
    own = read_dates(amendment.clauses)
    own_days = _readings(own.made, own.start)
    ends = [end for key, end in mentions if key in (title, "")]
    # A date before the title is more likely that of the document itself, at the head of a letter.
    dates = sorted(find_quantities(opening), key=lambda quantity: quantity.start < min(ends, default=0))
    for quantity in dates:
        days = {first for first, last in quantity.dates if first == last}
        is_near = any(-60 < quantity.start - end < _CITATION for end in ends)
        is_own = days & own_days and not re.search(r"(?i)\b(?:re|subject): [\w ]+$", opening[: quantity.start][-80:])
        if days and not is_own and is_near and _DATED.search(opening[: quantity.start][-60:]):
            return Identity(frozenset({title} - {""}), frozenset(days))
    return Identity(frozenset({title} - {""}), frozenset(), min(own_days, default=date.max))


def fit(cited: Identity, agreement: Identity) -> int:
    """2 if title and date agree, 1 if one does and the other is not given, and 0 if either differs."""
    agree = [
        bool(mine & theirs)
        for mine, theirs in ((cited.titles, agreement.titles), (cited.days, agreement.days))
        if mine and theirs
    ]
    is_later = cited.made < min(agreement.days, default=date.min)
    return len(agree) if all(agree) and not is_later else 0
