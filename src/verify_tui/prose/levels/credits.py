"""What a contract gives for a missed commitment: its tiers, its cap, and the fee that they are a share of."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import pairwise

from verify_tui.contracts.text.clauses import Clause
from verify_tui.contracts.text.words import keywords

from .commitments import CREDIT, NOT_TRAFFIC, RELIABILITY, SPEED, Commitment, gives_something, is_of_the_fee
from .wording import Figure, Line

_CAPS = re.compile(
    r"(?i)\b(?:not?|never|cannot|n[’']t)\b[^.]{0,70}\b(?:exceed|more than|greater than)|limited to|capped|\bcap\b"
    r"|at most|maximum|the most|up to|ceiling|no more than"
)
_EACH = re.compile(
    r"(?i)\b(?:for (?:each|every)|per) (?:(full|complete|whole|entire) |additional |further )*(?:[a-z-]+ ){0,3}?\(?$"
)
_IN_PART = re.compile(r"(?i)or (?:any )?(?:part|fraction|portion)|started|rounded up")
OF_LEVELS = re.compile(
    r"(?i)service[ -]levels?|\bSL[AO]s?\b|target|commitment|guarantee|warrant|(?:paragraph|section|clause) \d"
    r"|standard|promise|objective|\bmiss|service credit"
    r"|fail\w* to (?:meet|achieve)|not (?:met|meet|achieved?)|availab|uptime|latency|response time|error rate"
)
_OF_PAYING = re.compile(
    r"(?i)\b(?:late|early|overdue|prepa\w+|discount\w*|cancel\w*|terminat\w+|volume|renew\w*|deposit)\b"
)
_BEYOND_CODE = re.compile(
    r"(?i)consecutive|in a row|additional credit|further credit|\bplus\b|greater of|higher of|whichever is (?:gr|hi|mo)"
    r"|\bunless\b|doubl|minimum credit|of (?:the |that |its )?(?:total )?(?:annual|yearly|daily|weekly|quarterly"
    r"|contract)"
    r"|(?:in|per|any|each) (?:\w+ )?(?:year|quarter)\b"
)
_CAPPED_IN_WORDS = re.compile(
    r"(?i)(?:exceed|than|to|at) (?P<half>(?:one[ -])?half (?:of )?)?(?:the |one |that |a )?(?:total "
    r"|amount of (?:the )?)?"
    r"(?:month(?:ly|[’']s) (?:\w+ )?(?:fees?|charges?)|(?:fees?|charges?) (?:\w+ ){0,6}?month\b)"
)
_BILLED = re.compile(
    r"(?i)\b(?:billed|invoiced|payable|paid|charged|due) (?:in [\w ]{0,20})?(?:monthly|annually|yearly|quarterly)"
)
_BY = re.compile(r"(?i)\bby (?:no |not )?(?:more|less|at least|at most|up to|over|under|\d)")
_NO_CREDIT = re.compile(
    r"(?i)\b(?:(?:not|never) (?:subject to|eligible for)|earns? no|carr(?:y|ies) no|net of|less) "
    r"(?:any )?(?:service )?credits?"
)
_FEE = re.compile(r"(?i)\b(?:fees?|charges?|price|pays?|subscription|instal+ments?|costs?)\b")
_MONTHLY = re.compile(r"(?i)monthly|(?:per|a|each|every) (?:calendar |billing )?month\b|/ ?mo")
_YEARLY = re.compile(r"(?i)annual|(?:per|a|each) (?:contract )?(?:year|annum)\b|yearly")
_NOT_THE_FEE = re.compile(
    r"(?i)per (?!(?:calendar |billing |contract )?(?:month|year|annum))|insurance|liabilit|one-time|set-?up|onboarding"
    r"|(?<!invoiced )(?<!billed )(?<!payable )quarter|semi|\bterm\b|[ -]years?\b(?<! a year)(?<!per year)(?<!each year)"
)


@dataclass(frozen=True)
class Tier:
    line: Line
    credit: Figure
    limits: tuple[Figure, ...] = ()  # with none, it is for any miss
    by_margin: bool = False  # the limits are on how far the commitment is missed
    step: Figure | None = None  # the credit is given for each of these past its limit, or the commitment's
    counts_a_part: bool = False  # of a step


@dataclass(frozen=True)
class Fee:
    line: Line
    amount: Figure
    months: int  # that it covers


@dataclass
class Credits:
    tiers: dict[Commitment, list[Tier]] = field(default_factory=dict)
    caps: list[tuple[Line, Figure]] = field(default_factory=list)
    fees: list[Fee] = field(default_factory=list)
    unread: list[Line] = field(default_factory=list)  # they speak of credits, with figures that code could not place

    def unread_on(self, missed: Sequence[Commitment]) -> list[Line]:
        """Those that may bear on these misses. A tier for speed gives nothing for errors."""
        words = {SPEED if one.is_of_speed else RELIABILITY for one in missed}
        others = {SPEED, RELIABILITY} - words
        return [
            line
            for line in self.unread
            if any(own.search(line.text) for own in (_CAPS, *words)) or not any(own.search(line.text) for own in others)
        ]


def credits_in(lines: Sequence[Line], commitments: Sequence[Commitment]) -> Credits:
    found, last = Credits({one: [] for one in commitments}), list(commitments)
    promised = {one.line.passage for one in commitments if "\t" not in one.line.text}
    rows, giving = {one.line.text for one in commitments}, set[Clause]()
    for line in (one for one in lines if one.passage not in promised and one.text not in rows and one.text[-1] != ":"):
        own = _NO_CREDIT.sub("", line.text)
        is_of_credits = CREDIT.search(own) or (own == line.text and CREDIT.search(f"{line.heading} {line.lead_in}"))
        # "That becomes 12% if …" goes on from the sentence before it.
        goes_on = line.passage.clause in giving and any(one.operator for one in line.figures)
        if (
            not (is_of_credits or goes_on or (own == line.text and gives_something(line) and not _fees(line)))
            or NOT_TRAFFIC.search(own)
            or (_OF_PAYING.search(own) and not OF_LEVELS.search(own))
        ):
            found.fees += _fees(line)
        elif re.search(r"(?i)\bexample\b|\be\.g\.|illustrat", line.text):
            continue
        elif line.figures and _BEYOND_CODE.search(line.text):
            found.unread.append(line)
        elif caps := _caps(line):
            found.caps += caps
        elif not CREDIT.search(line.text) and (fees := _fees(line)) and not line.lead_in:
            found.fees += fees
        elif (tiers := _tiers(line)) and (meant := _meant(line, tiers, commitments, last)):
            last = meant
            giving.add(line.passage.clause)
            for commitment in meant:
                found.tiers[commitment] += tiers
        elif line.figures or (CREDIT.search(own) and _CAPS.search(own) and _FEE.search(own)):
            found.unread.append(line)
    return found


def _fees(line: Line) -> list[Fee]:
    """When it is billed does not say what it is for, unless nothing else does."""
    amounts = [one for one in line.figures if one.kind == "amount"]
    if not amounts or not _FEE.search(line.text) or _NOT_THE_FEE.search(line.text[: amounts[0].end + 25]):
        return []
    text = _BILLED.sub(lambda found: " " * len(found[0]), line.text)
    for words in (text[amounts[0].end :][:25], text[: amounts[0].start], text, line.text):
        if _YEARLY.search(words) or _MONTHLY.search(words):
            return [Fee(line, amount, 12 if _YEARLY.search(words) else 1) for amount in amounts]
    return []


def _caps(line: Line) -> list[tuple[Line, Figure]]:
    """A sentence that limits credits, and ties no figure to what was measured."""
    figures, words = line.figures, _CAPS.search(line.text)
    if not figures and CREDIT.search(line.text) and (whole := _CAPPED_IN_WORDS.search(line.text)):
        return [(line, Figure("percentage", Decimal(50 if whole["half"] else 100)))] if words else []
    is_of_credits = CREDIT.search(line.text) or re.search(r"(?i)\btotal|aggregate|\bcap\b|ceiling", line.text)
    is_plain = all(one.kind == "amount" or is_of_the_fee(line.text, one) for one in figures)
    is_a_tier = re.search(r"(?i)\bif\b|for (?:each|every)|\t", line.text) and len(figures) > 1
    follows = words and all(one.start > words.start() for one in figures)
    return [(line, one) for one in figures] if follows and is_of_credits and is_plain and not is_a_tier else []


def _tiers(line: Line) -> list[Tier]:
    """One for each credit in a sentence such as "8%, or instead 15% if …". Its conditions all follow their credits,
    or all go before them, as the sentence's end shows. A semicolon parts two tiers wherever it stands."""
    text, figures = line.text, line.figures
    given = [one for one in figures if _is_given(text, one) or _is_bare(text, one)]
    is_condition_last = given and figures[-1] not in given
    cuts = [
        joint if (joint := text.rfind(";", one.end, after.start)) > 0 else after.start if is_condition_last else one.end
        for one, after in pairwise(given)
    ]
    tiers = [_tier(replace(line, text=text[start:end])) for start, end in pairwise([0, *cuts, len(text)])]
    return [replace(tier, line=line) for tier in tiers if tier] if all(tiers) else []


def _is_given(text: str, figure: Figure) -> bool:
    return figure.kind == "amount" or is_of_the_fee(text, figure)


def _is_bare(text: str, figure: Figure) -> bool:
    """A share that is no limit, and no step."""
    return figure.kind == "percentage" and not figure.operator and not _EACH.search(text[: figure.start])


def _tier(line: Line) -> Tier | None:
    text, figures = line.text, line.figures
    steps = [one for one in figures if one.kind != "amount" and _EACH.search(text[: one.start])]
    given = [one for one in figures if _is_given(text, one)] or [one for one in figures if _is_bare(text, one)]
    if not given and re.search(r"(?i)\t[^\t]*\b(?:none|no credit|nil|n/a)\W*$", text):
        given = [Figure("percentage", Decimal(0))]
    limits = [one for one in figures if one not in given and one not in steps]
    if len(given) != 1 or len(steps) > 1 or not all(one.operator for one in limits):
        return None
    if given[0].kind == "amount" and given[0].operator in ("<", ">") and not limits:  # "none is due if under $500"
        return None
    if steps:
        is_plain = steps[0].value and len(limits) < 2 and not _CAPS.search(text[steps[0].end :])
        return (
            Tier(line, given[0], tuple(limits), step=steps[0], counts_a_part=bool(_IN_PART.search(text)))
            if is_plain
            else None
        )
    if by := _BY.search(text):
        return Tier(line, given[0], tuple(one for one in limits if one.start > by.start()), by_margin=True)
    is_of_a_level = OF_LEVELS.search(f"{line.heading} {line.lead_in} {text}") or SPEED.search(text)
    if not (limits or is_of_a_level or RELIABILITY.search(text) or "\t" in text):
        return None
    is_for_each = re.search(
        r"(?i)\b(?:per|for (?:each|every)) (?:\w+ )?(?:request|call|minute|hour|day|incident)", text
    )
    return None if is_for_each else Tier(line, given[0], tuple(limits))


def _meant(
    line: Line, tiers: list[Tier], commitments: Sequence[Commitment], last: list[Commitment]
) -> list[Commitment]:
    """The commitments that these tiers are for: those that they fit, and of those the ones that they name."""
    fitting = [one for one in commitments if all(_fits(tier, one) for tier in tiers)]
    for words in (line.text, line.lead_in, line.heading):
        if named := named_in(words, fitting):
            return named
    is_flat = not any(tier.limits or tier.step for tier in tiers)
    return fitting if is_flat or len(fitting) == 1 else [one for one in last if one in fitting and len(last) == 1]


def _fits(tier: Tier, commitment: Commitment) -> bool:
    own = commitment.limit
    if tier.by_margin:
        return all(one.kind in (own.kind, "percentage") for one in tier.limits)
    limits = [
        one
        for one in tier.limits
        if (one.kind, one.value) != ("time", commitment.detail) or commitment.metric != "within"
    ]
    is_on_its_side = own.kind == "time" or all((one.value >= 50) == (own.value >= 50) for one in limits)
    return is_on_its_side and all(one.kind == own.kind for one in filter(None, (*limits, tier.step)))


def marks_in(text: str) -> set[str]:
    """The numbers by which it refers to clauses or rows: "promise 2", "3(c)", "SL-1"."""
    words = "clause|section|paragraph|promise|standard|item|level|objective|commitment|§"
    number = r"[A-Z]?\.?\d+(?:\.\d+)*(?:\(\w\))?"
    return {
        one or other
        for one, other in re.findall(
            rf"(?i:{words})s? ?({number})(?![\d.]*%)|\b([A-Z]{{1,3}}-?\d\d?)\b(?<!P\d\d)", text
        )
    }


def named_in(text: str, commitments: Sequence[Commitment], scopes: Sequence[str] = ()) -> list[Commitment]:
    """By their names, their clause numbers, what they cover or what they measure."""
    numbers = marks_in(text)
    ranked = [
        (
            bool(one.name) and one.name.casefold() in text.casefold(),
            not one.marks.isdisjoint(numbers),
            bool((SPEED if one.is_of_speed else RELIABILITY).search(text)),
            len(keywords(text) & keywords(f"{one.name} {one.measure} {scope}")),
        )
        for one, scope in zip(commitments, scopes or [""] * len(commitments), strict=True)
    ]
    best = max(ranked, default=())
    return [one for one, rank in zip(commitments, ranked, strict=True) if rank == best and any(best)]
