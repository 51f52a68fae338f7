"""The first step of a claim's chain, and the two witnesses that test the translator."""

from dataclasses import dataclass

from verify_tui.chain import BELOW_HIGH, failed, passed
from verify_tui.inference import Models
from verify_tui.inference.calibration import Clues, likelihood, log_odds
from verify_tui.schema import Check

from ..language.lexicon import leftovers
from ..language.query import PLACEHOLDER, parse_query
from ..language.translation import Proposed, Translation
from ..language.wording import worded
from ..rules import parse_rule, show
from ..wording import listed

TRANSLATOR, ANALYST = "translator", "analyst"
_BELIEVED = 0.5
_DENIED, _SURE = 0.04, 0.9  # a query that the comparer gives less is mostly wrong, unless the translator gives more


@dataclass(frozen=True)
class Translated:
    translation: Translation

    def sentence(self) -> str:
        own = self.translation
        if own.claim == own.wording:
            return f"One part of the claim means: {own.wording}" if own.proposed else own.wording
        return f"“{own.claim}” means: {own.wording or show(own.rule)}"


def clues_to(proposed: Proposed, models: Models) -> Clues:
    query = parse_query(proposed.query)
    left = leftovers(proposed.sentence, proposed.query)
    return {
        "translator": log_odds(proposed.probability),
        "comparer": log_odds(models.compare(proposed.sentence, worded(query)) if query else 0),
        "unused words": len(left.unused),
        "foreign words": len(left.foreign),
        "unknown words": len(left.unknown),
    }


def check_translation(translation: Translation, models: Models | None) -> Check:
    proposed = translation.proposed
    if not proposed or not models:
        method = "parsed the claim again"
        if parse_rule(translation.claim) != translation.rule:
            return failed("fact", method, "The claim is another rule.", translation.claim, show(translation.rule))
        return passed("fact", method, "The claim is this rule.")
    method = "looked for each of the claim's words in the query, and read the query's wording against the claim"
    slots = [{slot[0] for slot in PLACEHOLDER.finditer(text)} for text in (proposed.sentence, proposed.query)]
    if slots[0] != slots[1]:
        return failed("fact", method, "A name or a figure of the claim is not in the query.").but(witness="code")
    clues, left = clues_to(proposed, models), leftovers(proposed.sentence, proposed.query)
    probability, agrees = likelihood("translation", clues), clues["comparer"] > 0
    words = [*left.foreign, *left.unused, *left.unknown]
    detail = f"Not accounted for: {listed(words)}." if words else "Every word is accounted for."
    detail += f" The comparer {'finds' if agrees else 'doubts'} that the wording says the same."
    if proposed.picked:
        check = passed("fact", method, f"The analyst picked this reading. {detail}", max(probability, BELOW_HIGH))
    elif probability < _BELIEVED or (clues["comparer"] < log_odds(_DENIED) and proposed.probability < _SURE):
        check = failed("fact", method, detail)
    else:
        check = passed("fact", method, detail, min(probability, 0.99 if agrees and not words else BELOW_HIGH))
    return check.but(witness="code and comparer")
