"""The checker reads a text against a claim. Code compares two figures, once the models say that they are one thing."""

import re
from collections.abc import Sequence
from dataclasses import replace

from verify_tui.inference import Models, Reading, readable

from ..case import Case
from ..values.comparison import Bound, Comparison, bound_at, compare, find_bounds, same
from ..values.derivation import Derivation
from ..values.law import ROLE_NAMES, excluded_in, stated_in
from ..values.places import find_places
from ..values.quantities import Quantity, find_quantities
from ..values.sums import PLUS, TOTALS, open_ended
from .chinese import judge_by_code
from .excerpts import Focus, excerpt
from .judgement import Judgement
from .requests import is_a_case
from .workings import rivals_of

_EQUATED = 0.5  # how well the claim must fit with the text's figure in place of its own
_UP_TO = re.compile(r"(?i)\b(?:within(?: the (?:last|first|next))?|up to|for) $")
_ALLOWED = re.compile(r"(?i)\b(?:may|can|allowed to|entitled to)\b")
_MUST = re.compile(r"(?i)\b(?:must|shall|ha(?:ve|s) to|required to)\b")
_IN_ADVANCE = re.compile(r"(?i)[’']? (?:before|ahead|prior|in advance|notice)")
_CONDITION = re.compile(
    r"(?i)\b(?:if|when|once|unless|whenever|where)\b[^,]*$|\b(?:orders?|anything|amounts?|expenses) $"
)
_MEASURES = re.compile(
    r"(?i)\b(?:is|are|was|be|lasts?|runs?(?: for)?|costs?|totals?|takes?|comes to|amounts to|has|have|gets?|"
    r"pays?|of):? $|: $|^$"
)
_COMES_TO = re.compile(
    r"(?<!to )(?<!would )\b(?:come|amount|add|work)(?P<singular>s)? (?:up |out )?(?:to|at)(?= \S*\d)"
)
_RATE = re.compile(r"(?:[^.;$%\d]{0,40}? per (?:one )?(?:net |calendar )?| an? |/)([A-Za-z]+)")
_RANGE = re.compile(r"(?i)\b(?:from \S*\d\S*(?: \S+)? (?:to|until)|between \S*\d\S*(?: \S+)? and) \S*\d")
_ADDS = re.compile(r"(?i)\b(?:margin|spread|premium|extra|add\w*|more|higher|above|over|plus|on top|not|up)\b")
_DENIES_IT = re.compile(r"(?i)( not|n[’']t) (?:last |cost |come to |run for |amount to )?$")
_OTHER_PLACES = re.compile(r"(?i)\b(?:outside|elsewhere|anywhere|abroad|world-?wide|other (?:countr|state|territor))")
_NEGATION = re.compile(r"(?i)\b(?:not|no|never|rather than|instead of)\b|n[’']t\b")


def judge(case: Case, claim: str, passages: Sequence[Focus], given: Sequence[str] = ()) -> Judgement | None:
    """None if neither the checker nor code can read them. `given` is what earlier steps established."""
    clauses = [one.clause for one in passages]
    text = " ".join([excerpt(case, claim, passages), *given])
    claim = case.worded_for(claim, case.contract_of(clauses[0]), text)
    missing = {quantity.kind for quantity in find_quantities(claim) if not equal_in(text, quantity)}
    # A figure that stands in the text may be only a part of the total that the claim takes it for.
    is_a_part = re.search(TOTALS, claim) and not re.search(rf"{TOTALS}|aggregate|exceed|maximum|limit", text)
    derivations = case.derive(claim, clauses, missing | ({"amount"} if is_a_part else set()))
    if readable(text) and readable(claim):
        return _judge(case.models, claim, text, derivations)
    return judge_by_code(claim, text, derivations)


def _judge(models: Models, claim: str, text: str, derivations: Sequence[Derivation]) -> Judgement | None:
    for bound in find_bounds(claim):
        if bound.operator == "=" and (denial := _DENIES_IT.search(claim[: bound.start])):
            affirmed = _judge(models, _with(claim, *denial.span(1), ""), text, derivations)
            return affirmed and affirmed.turned()
    if wrong := wrong_place(claim, text):
        return Judgement(Reading(0, 1, 0), gap=wrong)
    if margin := _only_a_margin(claim, text):
        gap = f"The text's {margin} is added to another rate, and is not the rate itself."
        return Judgement(Reading(0, 1, 0), gap=gap)
    if limit := _turned_limit(claim, text):
        return Judgement(Reading(0, 1, 0), gap=f"The text's limit is {limit}, which is the other way round.")
    cases = [
        str(bound.quantity)
        for bound in find_bounds(claim)
        if is_a_case(models, claim, bound.quantity)
        or (bound.operator == "=" and claim.endswith("?") and _CONDITION.search(claim[: bound.start]))
        or _tries_a_limit(claim, bound, text)
    ]
    text = worked_out(text, derivations, claim)
    claim = _COMES_TO.sub(lambda verb: "is" if verb["singular"] else "are", claim)
    claim, settled, still_open = in_the_texts_words(claim, text)
    [reading] = models.read([(text, claim)])
    if reading is None:
        return None
    judgement = Judgement(reading, comparisons=tuple(settled))
    if own := [bound for bound in still_open if str(bound.quantity) in cases]:
        judgement = _as_a_case(models, claim, text, own, judgement)
    elif still_open:
        judgement = _by_substitution(models, claim, text, still_open, judgement)
    is_refuted = any(one.holds is False and one.actual.kind == "amount" for one in judgement.comparisons)
    if is_refuted and re.search(PLUS, claim, re.IGNORECASE) and not any(" + " in one.working for one in derivations):
        gap = "The claim adds up several amounts, and code could not find each of them."
        return replace(Judgement(reading).unsettled(gap), is_incomparable=True)
    used = {str(comparison.actual) for comparison in judgement.comparisons}
    # A sum also counts where the claim gives one of its parts as the total.
    parts = [str(one.actual) for one in settled if re.search(TOTALS, claim)]
    kept = [d for d in derivations if str(d.result) in used or any(part in d.working.split(" + ") for part in parts)]
    judgement = replace(judgement, derivations=tuple(kept))
    named = [mention.place for mention in find_places(text)]
    for mention in () if _NEGATION.search(claim) or _OTHER_PLACES.search(text) else find_places(claim):
        if named and not any(place.lies_in(mention.place) for place in named):
            return judgement.unsupported(f"The text does not mention {mention.place}.")
    return judgement


def _tries_a_limit(claim: str, bound: Bound, text: str) -> bool:
    """ "May take two days" asks whether two fall under the text's "up to three", and does not misquote it."""
    is_plain = _ALLOWED.search(claim[: bound.start]) and not _limit_at(claim, bound.quantity)
    rivals = rivals_of(bound.quantity, claim, text)[:1] if is_plain else []
    return any(_limit_at(text, rival) for rival in rivals)


def worked_out(text: str, derivations: Sequence[Derivation], claim: str) -> str:
    """The text with its sums done. If one in the text gives the claim's only figure, the others would only mislead."""
    claimed = find_quantities(claim)
    inside = [one for one in derivations if one.stands_for and one.stands_for in text] if len(claimed) == 1 else []
    equal = [one for one in derivations if len(claimed) == 1 and same(one.result, claimed[0])]
    for derivation in inside:
        if derivation in equal or (not equal and len(inside) == 1 and derivation.result.kind == claimed[0].kind):
            return text.replace(derivation.stands_for, str(derivation.result), 1)
    for derivation in derivations:
        text = derivation.written_into(text)
    return text


def wrong_place(claim: str, text: str) -> str:
    """What the text says instead, if the claim names another law or seat than it does."""
    for claimed in () if _NEGATION.search(claim) else stated_in(claim):
        actual = [stated.place for stated in stated_in(text) if stated.role == claimed.role]
        wanted = claimed.place.jurisdiction
        if any(one.role == claimed.role and one.place.jurisdiction == wanted for one in excluded_in(text)):
            return f"The text rules out {claimed.place}."
        if actual and not any(place.lies_in(wanted) or wanted.lies_in(place) for place in actual):
            return f"The {ROLE_NAMES[claimed.role]} is {actual[0]}, not {claimed.place}."
    return ""


def _only_a_margin(claim: str, text: str) -> Quantity | None:
    """The text's margin over a base rate, if the claim gives that as the whole rate."""
    for bound in find_bounds(claim) if not _ADDS.search(claim) else ():
        own, equal = bound.quantity, equal_in(text, bound.quantity)
        is_whole = bound.operator == "=" and not open_ended(claim, own) and _MEASURES.search(claim[: own.start])
        if equal and is_whole and {open_ended(text, q) for q in find_quantities(text) if same(q, own)} == {"margin"}:
            return equal
    return None


def _turned_limit(claim: str, text: str) -> Bound | None:
    """The text's cap, if the claim makes a duty of it as a minimum, or the reverse."""
    for bound in find_bounds(claim) if not _NEGATION.search(claim) else ():
        stated = [bound_at(text, one) for one in find_quantities(text) if same(one, bound.quantity)]
        is_a_duty = _MUST.search(claim[: bound.start]) and not _CONDITION.search(claim[: bound.start])
        is_plain = not any(_CONDITION.search(text[max(one.start - 120, 0) : one.start]) for one in stated)
        if stated and is_a_duty and is_plain and all({one.operator, bound.operator} == {"<=", ">="} for one in stated):
            return stated[0]
    return None


def equal_in(text: str, quantity: Quantity) -> Quantity | None:
    """The text's own wording of this value. A bare number matches whatever the text measures with it."""
    return next(
        (
            stated
            for stated in find_quantities(text)
            if same(stated, quantity)
            or ("count" in (stated.kind, quantity.kind) and stated.value == quantity.value and stated.value is not None)
        ),
        None,
    )


def in_the_texts_words(claim: str, text: str) -> tuple[str, list[Comparison], list[Bound]]:
    """Reword each value that the text has too ("a year" as "twelve (12) months"), and list those left to compare."""
    settled: list[Comparison] = []
    unsettled: set[str] = set()
    for bound in reversed(find_bounds(claim)):
        equal = equal_in(text, bound.quantity)
        strict = bound.operator in "<>" and not _CONDITION.search(claim[: bound.start])
        if equal is None or (strict and bound_at(text, equal).operator != bound.operator):
            unsettled.add(bound.quantity.text)
        elif equal.kind == bound.quantity.kind:
            settled.append(compare(equal, replace(bound, operator="=")))
            claim = _with(claim, bound.quantity.start, bound.quantity.end, equal.text)
    return claim, settled, [bound for bound in find_bounds(claim) if bound.quantity.text in unsettled]


def _with(claim: str, start: int, end: int, words: str) -> str:
    return claim[:start] + words + claim[end:]


def _read_each(models: Models, text: str, claims: list[str]) -> list[Reading]:
    """A claim that the checker cannot read counts as not addressed."""
    return [reading or Reading(0, 0, 1) for reading in models.read([(text, claim) for claim in claims])]


def _by_substitution(models: Models, claim: str, text: str, bounds: list[Bound], as_written: Judgement) -> Judgement:
    """Put the text's values into the claim to learn which one it is about, then compare the two by code."""
    comparisons: list[Comparison] = []
    fitted = as_written.reading
    for bound in reversed(bounds):
        # A figure that the claim gives rightly for one thing is no rival of its figure for another.
        taken = [one.actual for one in as_written.comparisons if one.holds]
        rivals = [one for one in rivals_of(bound.quantity, claim, text) if not any(same(one, own) for own in taken)]
        if not rivals:
            # "One", "half" and "a month" are often said of a text that has no figure, and a bare number may be a name.
            own = bound.quantity
            if (own.kind == "count" and ((own.value or 0) <= 2 or own.text in text)) or own.text[0] in "aA":
                continue
            return as_written.unsettled(f"The text gives no {bound.quantity.kind} to compare with {bound.quantity}.")
        # "Is at least 60 days" becomes "is 30 days"; "give at least 60 days' notice" keeps its words.
        measures = bound.operator in "<>" or _MEASURES.search(claim[: bound.start])
        conditional = bool(_CONDITION.search(claim[: bound.start]))
        place = bound if measures and not conditional else bound.quantity
        variants = [_with(claim, place.start, place.end, rival.text) for rival in rivals]
        readings = _read_each(models, text, variants)
        best = max(range(len(rivals)), key=lambda index: readings[index].supported)
        if rate := _another_rate(claim, bound.quantity, text, rivals[best]):
            gap = f"The text gives {rivals[best]} per {rate}, and the claim's figure is not per {rate}."
            return replace(as_written.unsettled(gap), is_incomparable=True)
        if _ends_a_range(text, rivals[best]) and not _ends_a_range(claim, bound.quantity):
            continue  # 10 is no misquotation of "from 7 to 12"
        claim, fitted = variants[best], readings[best]
        comparison = compare(rivals[best], replace(bound, operator="=") if conditional else bound)
        if _leaves_it_open(text, rivals[best], comparison):
            return as_written.unsettled(f"The text's {rivals[best]} is only one part of the figure.")
        if comparison.holds and not measures and bound.operator in ("<=", ">="):
            comparison = _as_restatement(comparison, text)
        comparisons.append(comparison)
    return _compared(as_written, fitted, comparisons, bool(_NEGATION.search(claim))) if comparisons else as_written


def _ends_a_range(text: str, figure: Quantity) -> bool:
    return any(match.start() <= figure.start < match.end() for match in _RANGE.finditer(text))


def _leaves_it_open(text: str, stated: Quantity, comparison: Comparison) -> bool:
    """The greater of $100 and the fees is surely over $50, and may or may not be under $150."""
    is_upper = comparison.bound.operator in ("<", "<=")
    match open_ended(text, stated):
        case "floor" | "margin":
            return comparison.bound.operator == "=" or is_upper == comparison.holds
        case "ceiling":
            return comparison.bound.operator == "=" or is_upper != comparison.holds
    return False


def _as_a_case(models: Models, claim: str, text: str, bounds: list[Bound], as_written: Judgement) -> Judgement:
    """A figure inside the text's limit fares as the limit itself would. Which limit applies is left to the analyst."""
    for own in (bound.quantity for bound in bounds):
        limits = [limit for rival in rivals_of(own, claim, text) if (limit := _limit_at(text, rival))]
        if limits:
            # "Someone buys more than 50%" is read as the text has it; "within 21 days" needs only its figure.
            variants = [_with(claim, own.start, own.end, text[limit.start : limit.end]) for limit in limits]
            readings = _read_each(models, text, variants)
            limit, reading = min(zip(limits, readings, strict=True), key=lambda pair: pair[1].not_addressed)
            comparison = compare(own, limit)
            if not comparison.holds:  # past the limit, what held within it does not, and the reverse
                yes, no, unknown = reading
                reading = Reading(no / 2, yes, unknown + no / 2)
            assumption = f"The limit that applies to {own} is {limit}."
            return replace(as_written, reading=reading, tested=comparison, assumptions=(assumption,))
    return as_written


def _another_rate(claim: str, claimed: Quantity, text: str, stated: Quantity) -> str | None:
    """What the text's value is per, if the claim's is per something else or is a total."""
    own, theirs = (_RATE.match(words, quantity.end) for words, quantity in ((claim, claimed), (text, stated)))
    if not theirs or claimed.kind not in ("amount", "percentage"):
        return None
    units = [{"annum": "year"}.get(rate[1].lower(), rate[1].lower()) for rate in (own, theirs) if rate]
    multiplies = re.search(TOTALS, claim) or any(q.kind == "count" and q.unit for q in find_quantities(claim))
    return units[-1] if (units[0] != units[-1] if own else multiplies) else None


def _as_restatement(comparison: Comparison, text: str) -> Comparison:
    """ "Must give at least 30 days" is true of "at least 60 days", yet it is usually meant as the threshold itself."""
    if bound_at(text, comparison.actual).operator != comparison.bound.operator:
        return comparison
    meaning = f"The claim asks whether the contract's {comparison.actual} is {comparison.bound}, not for those words."
    return replace(comparison, assumption=meaning)


def _limit_at(text: str, stated: Quantity) -> Bound | None:
    """The limit that the text sets with this value, if it sets one."""
    bound = bound_at(text, stated)
    if bound.operator != "=":
        return bound
    if _IN_ADVANCE.match(text, stated.end):  # "up to 18 hours before" is met by more than that
        return replace(bound, operator=">=")
    return replace(bound, operator="<=") if _UP_TO.search(text[: stated.start]) else None


def _compared(as_written: Judgement, fitted: Reading, comparisons: list[Comparison], is_negated: bool) -> Judgement:
    """`fitted` is the reading of the claim with the text's own values in it."""
    if fitted.supported < _EQUATED:  # none of the text's values is the one that the claim is about
        return as_written if fitted.finding == "not_addressed" or is_negated else replace(as_written, reading=fitted)
    if any(comparison.holds is False for comparison in comparisons):
        left, rest = 1 - fitted.supported, as_written.unsupported("").reading
        reading = Reading(0.0, fitted.supported + left * rest.contradicted, left * rest.not_addressed)
    elif unknown := next((comparison for comparison in comparisons if comparison.holds is None), None):
        blank = "is blank, redacted or given two ways"
        why = f"cannot be compared with {unknown.bound.quantity}" if unknown.actual.known else blank
        return Judgement(Reading(0, 0, 1), gap=f'The value "{unknown.actual.text}" {why}.')
    else:
        reading = fitted
    assumptions = tuple(comparison.assumption for comparison in comparisons if comparison.assumption)
    return Judgement(reading, (*comparisons, *as_written.comparisons), assumptions=assumptions)
