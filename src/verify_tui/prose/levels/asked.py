"""What is asked about a service level, and how the chain's results answer it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal

from verify_tui.chain import CannotDraft
from verify_tui.schema import Finding

from ..sorting import ABOUT_MEETING
from .commitments import CREDIT, RELIABILITY, SPEED, Commitment
from .wording import Figure, figures_in

_OPEN = re.compile(
    r"(?i)\b(?:what|which|how (?:much|many|big|large)|calculate|compute|work out|tell me|give me|show|figure out)\b"
)
_DENIES = re.compile(r"(?i)\b(?:not?|never|nothing|none|neither|zero)\b|n[’']t\b")
_NO_MATTER = re.compile(r"(?i)\bno(?:t)? (?:more|less|fewer|slower|longer) than|,? or not\b|\bif any\b")
_GOES_ON = re.compile(
    r"(?i)\b(?:so|because|therefore|but|although|before the cap|without the cap|uncapped"
    r"|in a row|consecutive)\b(?! far)|;"
)
_SUPPOSES = re.compile(r"(?i)\b(?:if|would|when|unless|suppose)\b")
_MEETS = re.compile(r"(?i)\b(?:me[e]?ts?|hit|keep|kept|honou?r\w*|achiev\w+|satisf\w+|compl[iy]\w*|within)\b")
_MISSES = re.compile(
    r"(?i)\b(?:miss|breach|violat|br[eo]ak|broke|fail(?:s|ed|ure)? (?:to|its|the|their|on|our)"
    r"|f[ae]ll(?:en)? (?:short|below)"
    r"|short of|slower|worse|blow|blew|default|exceed|out of|outside|under-?(?:perform|deliver)|unmet|non-?complian"
    r"|slip|bust)"
)
_DENIED = re.compile(r"(?i)\b(?:not|never|below|under|within)\b|n[’']t\b")


@dataclass(frozen=True)
class Sum:
    """A credit. The share is of one month's fee, and either it or the amount may be unknown."""

    share: Decimal | None
    amount: Figure | None
    is_capped: bool = False
    tiers: tuple[Figure, ...] = ()  # before any cap

    def __str__(self) -> str:
        if not self.is_owed:
            return "0"
        return str(self.amount or f"{Figure('percentage', self.share or Decimal(0))} of the monthly fee")

    @property
    def is_owed(self) -> bool:
        return bool(self.share or (self.amount and self.amount.value))


def agreed(claim: str, asks: str) -> str:
    """What the sorter took the claim to ask, if its form and its words agree. Else it is refused."""
    has_a_figure = any(one.kind != "time" for one in figures_in(claim))
    is_denied = bool(_DENIES.search(_NO_MATTER.sub("", claim)))
    is_missed, is_met = bool(_MISSES.search(claim)), bool(_MEETS.search(claim))
    names_a_level = is_met != is_missed and (SPEED.search(claim) or RELIABILITY.search(claim))
    is_of_a_sum = CREDIT.search(claim) or _OPEN.search(claim) or any(one.kind == "amount" for one in figures_in(claim))
    if (asks in ABOUT_MEETING and not (has_a_figure and CREDIT.search(claim))) or (
        asks in ("equals", "differs") and names_a_level and not is_of_a_sum
    ):
        if is_met != is_missed:  # a word model is weak at opposites and at "not"
            asks = "missed" if is_missed != is_denied else "met"
        agrees = not _OPEN.match(claim) and (asks == "missed") == (is_missed != is_denied)
    elif _OPEN.search(claim):
        agrees, asks = not has_a_figure, "tier" if re.search(r"(?i)tier|band|percent|%", claim) else "credit"
    elif has_a_figure:
        agrees, asks = not _SUPPOSES.search(claim), "differs" if is_denied else "equals"
    else:
        agrees = asks == "capped" or asks == ("unowed" if is_denied else "owed")
    if not agrees or _GOES_ON.search(claim):
        raise CannotDraft(
            "It is about a service level, but what it asks was not understood. Supply a question such as “Was the "
            "latency commitment met?” or “What credit is owed?”"
        )
    return asks


def is_of_another_kind(claim: str, promise: str) -> bool:
    kinds = [words for words in (SPEED, RELIABILITY) if words.search(claim)]
    return bool(kinds) and not any(words.search(promise) for words in kinds)


def answered(claim: str, asks: str, results: Mapping[Commitment, bool], owed: Sum | None) -> tuple[Finding, str | None]:
    """The finding, and the answer if it asks for a value."""
    if asks in ABOUT_MEETING:
        met, stated = results.values(), {value for one in results for value in (one.limit.value, one.detail)}
        if any(one.value not in stated for one in figures_in(claim)):
            return "undecided", None
        each = r"neither|none|any|either" if _DENIES.search(claim) else r"both|all|every|each|and"
        is_of_each = re.search(rf"(?i)\b(?:{each})\b", claim)
        return _found(all(met) if asks == "met" else not (any(met) if is_of_each else all(met))), None
    assert owed
    match asks:
        case "credit":
            return "supported", str(owed)
        case "tier":
            return "supported", "; ".join(map(str, owed.tiers)) or "none"
        case "owed" | "unowed":
            return _found(owed.is_owed == (asks == "owed")), None
        case "capped":
            return _found(owed.is_capped != bool(_DENIED.search(claim))), None
    claimed = [one for one in figures_in(re.sub(r"(?i)\b(?:max|min)imum\b", "", claim)) if one.kind != "time"]
    holds = [_is_so(one, owed, bool(re.search(r"(?i)tier|band", claim))) for one in claimed]
    if not holds or None in holds or len(set(holds)) > 1:
        return "undecided", None
    return _found(holds[0] == (asks == "equals")), None


def _is_one_currency(one: Figure, other: Figure) -> bool:
    units = {one.unit, other.unit}
    return len(units) == 1 or ("$" in units and all(unit[-1] in "$D" for unit in units))


def _found(holds: bool) -> Finding:
    return "supported" if holds else "contradicted"


def _is_so(claimed: Figure, owed: Sum, is_of_a_tier: bool) -> bool | None:
    actual = owed.share if claimed.kind == "percentage" else owed.amount.value if owed.amount else None
    if not owed.is_owed:
        actual = Decimal(0)
    elif is_of_a_tier:
        return any((one.kind, one.value) == (claimed.kind, claimed.value) for one in owed.tiers)
    if actual is None or (
        actual and owed.amount and claimed.kind == "amount" and not _is_one_currency(claimed, owed.amount)
    ):
        return None
    return claimed.admits(actual) if claimed.operator else abs(actual - claimed.value) < Decimal("0.005")
