"""Who must give how much notice to stop or take up a renewal, after any clause that overrides the term clause."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..text.clauses import Clause
from . import term_wording as words
from .parties import Party, find_parties, name_pattern, party_key
from .term_sentences import Fact, Sentence, sentences_with

_OVERRIDES = re.compile(
    r"(?i)\b(?:notwithstanding|despite|regardless of|irrespective of|instead of|in (?:place|lieu) of|overrid\w+|prevail"
    r"|by way of (?:exception|derogation)|however|supersed\w+)"
)
_STOPS_RENEWAL = re.compile(r"(?i)\b(?:prevent|stop|avoid|opt out of|decline|cancel)\w* (?:\w+ ){0,3}renew")
_JOINT = re.compile(
    r"(?i)\b(?:or(?! more| any| the (?:then|expir|end|relevant))|and|but|while|whereas|except|provided)\b|[;(]"
)
_RECEIVES = r"(?i)\b(?:to|notif(?:y|ies)|informs?|gives?|provides?|sends?|serves?|upon|on) (?:the )?$"
_NOT_NOTICE = (
    r"(?i)(?:(?:nor|not?|and|but) (?:more|earlier|sooner) than|within|instead of|rather than|in (?:place"
    r"|lieu) of|successive|further|additional|renew\w* for)(?: the| an?)? $"
)
_DAYS = {"day": 1, "business day": 1.4, "week": 7, "month": 30.4, "year": 365}


@dataclass(frozen=True)
class Notice:
    period: Fact
    giver: Party | None = None  # None for either party

    @property
    def who(self) -> str:
        return self.giver.label if self.giver else "any other party"


def longest(notices: Sequence[Notice]) -> Fact | None:
    periods = (notice.period for notice in notices)
    return max(
        periods, key=lambda fact: float(fact.quantity.value or 0) * _DAYS.get(fact.quantity.unit, 0), default=None
    )


def superseded(old: Sequence[Notice], new: Sequence[Notice]) -> tuple[Notice, ...]:
    """A new period for either party replaces them all, and one for a named party only that party's."""
    givers = [notice.giver and party_key(notice.giver.name) for notice in new]
    kept = (notice for notice in old if not notice.giver or party_key(notice.giver.name) not in givers)
    return tuple(new) if None in givers else (*kept, *new)


def read_notices(clauses: Sequence[Clause], first: Fact | None, others: Sequence[Fact | None]) -> tuple[Notice, ...]:
    """`first` is the period that the term clause gives, and `others` are periods known to be something else."""
    homes = [fact.clause for fact in (first, *others) if fact]
    taken = [fact.quantity for fact in others if fact]
    notices: tuple[Notice, ...] = ()
    overriding: list[list[Notice]] = []
    for sentence in sentences_with(clauses, r"(?i)noti[cf]"):
        is_first = first and first.clause is sentence.clause and first.quantity in sentence.quantities
        if not (is_first or _is_about_renewal(sentence, homes)):
            continue
        periods = [
            match
            for match in re.finditer(words.PERIOD, sentence.skeleton)
            if _is_notice(match) and sentence.fact(match).quantity not in taken
        ]
        main = first if is_first else sentence.find(words.NOTICE_BEFORE_END + words.NOTICE + words.NOTICE_PERIOD)
        found = list(_by_giver(sentence, periods, find_parties(sentence.clause.document.text)))
        if len({notice.giver for notice in found}) < len(found):  # the other periods are not another party's
            found = [notice for notice in found if notice.period == main]
        if not main or not any(notice.period == main for notice in found):
            found = [Notice(main)] if main and is_first else []
        if _OVERRIDES.search(f"{sentence.clause.context} {sentence.text}") and not is_first:
            overriding.append(found)
        else:
            known = [notice.giver for notice in notices]
            new = tuple(notice for notice in found if is_first or (notice.giver and notice.giver not in known))
            notices = (*new, *notices) if is_first else (*notices, *new)
    for found in overriding:
        notices = superseded(notices, found)
    return notices


def _is_about_renewal(sentence: Sentence, homes: Sequence[Clause]) -> bool:
    text = sentence.text
    if words.OTHER_RENEWAL.search(text):
        return False
    if words.NO_RENEWAL.search(text) or _STOPS_RENEWAL.search(text):
        return True
    cited = re.findall(r"(?i)\b(?:clause|section|article|paragraph) (\d+(?:\.\d+)*)", text)
    is_linked = any(home is sentence.clause or home.passage.label in cited for home in homes)
    is_restated = re.search("(?i)notice period|period of notice", text) and not re.search("(?i)terminat|breach", text)
    return bool(is_linked and (is_restated or sentence.find(words.NOTICE_BEFORE_END)))


def _is_notice(period: re.Match[str]) -> bool:
    is_a_term = re.match(r"(?i) (?:\w+ )?(?:terms?|periods?|renewals?)\b", period.string[period.end() :])
    return not (is_a_term and "notice" not in is_a_term[0]) and not re.search(
        _NOT_NOTICE, period.string[: period.start()]
    )


def _by_giver(sentence: Sentence, periods: list[re.Match[str]], parties: list[Party]) -> Iterator[Notice]:
    """Each period goes with the one party that its own part of the sentence names as giving notice."""
    text = sentence.skeleton
    unless = re.search(r"(?i)\bunless\b", text[: periods[0].start()]) if periods else None
    cuts = [unless.end() if unless else 0]
    for first, second in itertools.pairwise(periods):
        joints = _JOINT.finditer(text, first.end(), second.start())
        cuts.append(max((joint.start() for joint in joints), default=second.start()))
    for period, start, end in zip(periods, cuts, [*cuts[1:], len(text)], strict=False):
        part = text[start:end]
        givers = [party for party in parties if _gives(party, part)]
        is_shared = re.search(r"(?i)\b(?:either|any|each|a|one) (?:of the )?part(?:y|ies)\b", part)
        yield Notice(sentence.fact(period), givers[0] if len(givers) == 1 and not is_shared else None)


def _gives(party: Party, text: str) -> bool:
    for match in re.finditer("|".join(map(name_pattern, party.names)), text, re.IGNORECASE):
        is_given = re.match(r"(?i) (?:receives|is (?:given|notified)|has received)", text[match.end() :])
        if not (is_given or re.search(_RECEIVES, text[: match.start()])):
            return True
    return False
