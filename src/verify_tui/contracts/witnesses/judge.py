"""Does this text support this claim? The checker reads the words; code compares the numbers and the places."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from verify_tui.inference import Models, Reading

from ..text.words import stems
from ..values.comparison import Bound, Comparison, bound_at, compare, find_bounds, same
from ..values.derivation import Derivation
from ..values.law import ROLE_NAMES, stated_in
from ..values.places import find_places
from ..values.quantities import Quantity, find_quantities
from ..values.sums import TOTALS
from .scenarios import is_scenario, limit_at

BY_CODE = 0.99
_MAX_VARIANTS = 4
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
_NEGATION = re.compile(r"(?i)\b(?:not|no|never|rather than|instead of)\b|n[’']t\b")


@dataclass(frozen=True)
class Judgement:
    reading: Reading
    method: str = "the checker's reading"
    comparisons: tuple[Comparison, ...] = ()
    derivations: tuple[Derivation, ...] = ()
    gap: str = ""  # what keeps the text from supporting the claim
    assumptions: tuple[str, ...] = ()
    uncompared: bool = False

    @property
    def addressed(self) -> float:
        return 1 - self.reading.not_addressed

    def unsettled(self, gap: str) -> "Judgement":
        """The claim turns on a value that code cannot compare, so the checker's "no" may only be bad arithmetic."""
        no = self.reading.contradicted / 4
        return replace(self, reading=Reading(0.0, no, 1 - no), gap=gap, uncompared=True)

    def unsupported(self, gap: str) -> "Judgement":
        """Whatever the checker thought, the text cannot support the claim."""
        yes, no, unknown = self.reading
        return replace(self, reading=Reading(0.0, no, unknown + yes), gap=self.gap or gap)


def judge(models: Models, claim: str, text: str, derivations: Sequence[Derivation] = ()) -> Judgement | None:
    """None if the checker cannot read them."""
    if wrong := wrong_place(claim, text):
        return Judgement(Reading(0.0, BY_CODE, 1 - BY_CODE), "compared the places by code", gap=wrong)
    text = _worked_out(text, derivations, claim)
    claim = _COMES_TO.sub(lambda verb: "is" if verb["singular"] else "are", claim)
    claim, settled, still_open = _in_the_texts_words(claim, text)
    [reading] = models.read([(text, claim)])
    if reading is None:
        return None
    judgement = Judgement(reading, comparisons=tuple(settled))
    if still_open and is_scenario(claim):
        judgement = _as_a_case(models, claim, text, still_open, judgement)
    elif still_open:
        judgement = _by_substitution(models, claim, text, still_open, judgement)
    used = {str(comparison.actual) for comparison in judgement.comparisons}
    judgement = replace(judgement, derivations=tuple(d for d in derivations if str(d.result) in used))
    named = [mention.place for mention in find_places(text)]
    for mention in () if _NEGATION.search(claim) else find_places(claim):
        if named and not any(place.lies_in(mention.place) for place in named):
            return judgement.unsupported(f"The text does not mention {mention.place}.")
    return judgement


def _worked_out(text: str, derivations: Sequence[Derivation], claim: str) -> str:
    """The text with its sums done. If one in the text is the claim's only figure, the others would only mislead."""
    claimed = find_quantities(claim)
    for derivation in derivations if len(claimed) == 1 else ():
        if derivation.stands_for and derivation.stands_for in text and same(derivation.result, claimed[0]):
            return text.replace(derivation.stands_for, str(derivation.result), 1)
    for derivation in derivations:
        text = derivation.written_into(text)
    return text


def wrong_place(claim: str, text: str) -> str:
    """What the text says instead, if the claim names another law or seat than it does."""
    for claimed in () if _NEGATION.search(claim) else stated_in(claim):
        actual = [stated.place for stated in stated_in(text) if stated.role == claimed.role]
        wanted = claimed.place.jurisdiction
        if actual and not any(place.lies_in(wanted) or wanted.lies_in(place) for place in actual):
            return f"The {ROLE_NAMES[claimed.role]} is {actual[0]}, not {claimed.place}."
    return ""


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


def _in_the_texts_words(claim: str, text: str) -> tuple[str, list[Comparison], list[Bound]]:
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
        rivals = _rivals(text, bound.quantity, claim)
        if not rivals:
            # "One", "half" and "a month" are often said of a text that has no figure.
            loose = (bound.quantity.kind == "count" and (bound.quantity.value or 0) <= 2) or bound.quantity.text[
                0
            ] in "aA"
            if loose:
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
            return as_written.unsettled(f"The text gives {rivals[best]} per {rate}, and the claim's figure is not.")
        claim, fitted = variants[best], readings[best]
        comparison = compare(rivals[best], replace(bound, operator="=") if conditional else bound)
        if comparison.holds and not measures and bound.operator in ("<=", ">="):
            comparison = _as_restatement(comparison, text)
        comparisons.append(comparison)
    return _compared(as_written, fitted, comparisons) if comparisons else as_written


def _as_a_case(models: Models, claim: str, text: str, bounds: list[Bound], as_written: Judgement) -> Judgement:
    """A value inside the text's limit fares as the limit itself would. Which limit applies is left to the analyst."""
    for own in (bound.quantity for bound in bounds):
        limits = [limit for rival in _rivals(text, own, claim) if (limit := limit_at(text, rival))]
        if limits:
            variants = [_with(claim, own.start, own.end, limit.quantity.text) for limit in limits]
            readings = _read_each(models, text, variants)
            limit, reading = min(zip(limits, readings, strict=True), key=lambda pair: pair[1].not_addressed)
            if not compare(own, limit).holds:
                reading = Reading(
                    0.0, reading.supported + reading.contradicted / 2, reading.not_addressed + reading.contradicted / 2
                )
            return replace(as_written, reading=reading, assumptions=(f"The limit that applies to {own} is {limit}.",))
    return replace(
        as_written,
        assumptions=(f"The figure {bounds[0].quantity} was weighed rightly: code found no limit to test it by.",),
    )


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


def _rivals(text: str, quantity: Quantity, claim: str) -> list[Quantity]:
    """The text's values of the same kind, those among the claim's words first."""
    words = set(stems(claim))
    alike = [q for q in find_quantities(text) if q.kind == quantity.kind and (q.kind != "count" or q.unit)]
    alike.sort(key=lambda q: -len(words.intersection(stems(text[max(q.start - 80, 0) : q.end + 60]))))
    return list({str(q): q for q in reversed(alike)}.values())[::-1][:_MAX_VARIANTS]


def _compared(as_written: Judgement, fitted: Reading, comparisons: list[Comparison]) -> Judgement:
    """`fitted` is the reading of the claim with the text's own values in it."""
    method = "the checker found the value, and code compared it"
    rest = as_written.unsupported("").reading
    if any(comparison.holds is False for comparison in comparisons):
        left = 1 - fitted.supported
        reading = Reading(0.0, fitted.supported + left * rest.contradicted, left * rest.not_addressed)
    elif unknown := next((comparison for comparison in comparisons if comparison.holds is None), None):
        blank = (
            "is blank, redacted or given two ways"
            if not unknown.actual.known
            else f"cannot be compared with {unknown.bound.quantity}"
        )
        return Judgement(Reading(0.0, 0.0, 1.0), method, gap=f'The value "{unknown.actual.text}" {blank}.')
    else:
        reading = fitted
    if fitted.supported < 0.3 and reading.finding != "supported":  # none of the values is the one the claim is about
        return replace(as_written, reading=reading)
    assumptions = tuple(comparison.assumption for comparison in comparisons if comparison.assumption)
    return Judgement(reading, method, (*comparisons, *as_written.comparisons), assumptions=assumptions)
