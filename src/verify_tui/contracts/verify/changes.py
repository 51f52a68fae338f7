"""The steps of a comparison: that the words differ so, and that the meaning does."""

from verify_tui.chain import BELOW_HIGH, failed, passed
from verify_tui.inference import Models
from verify_tui.inference.calibration import Clues, likelihood, log_odds
from verify_tui.schema import Check, Draft

from ..assertions import Differs, Favours, Matters
from ..case import Case
from ..witnesses import CHECKER, TEXT_SEARCH

_SURELY_ALIKE = 0.9
_LEAST = 0.45
_PLAINLY = 1  # in log odds


def _letters(text: str) -> str:
    return "".join(text.split())


def check_difference(draft: Draft, said: Differs) -> Check:
    method, quotes = "looked for each wording in its own draft", [_letters(piece.content) for piece in draft.evidence]
    for words in filter(None, (said.before, said.after)):
        if _letters(words) not in quotes:
            return failed("fact", method, f"“{words[:80]}” is not there.").but(witness=TEXT_SEARCH)
    return passed("fact", method, "Each stands there.").but(witness=TEXT_SEARCH)


def reading_clues(models: Models, before: str, after: str) -> Clues:
    """Two sentences mean the same if each follows from the other."""
    readings = models.read([(before, after), (after, before)])
    return {"unlike": -log_odds(min(one.supported for one in readings if one))} if all(readings) else {}


def check_weight(case: Case, said: Matters) -> Check:
    if said.odds is None:
        return passed("fact", "none", "It rests on the kind of change alone.", BELOW_HIGH)
    method, clues = "read each wording against the other", reading_clues(case.models, said.before, said.after)
    material = likelihood("material", {"words": said.odds, **clues})
    probability, agrees = material if said.is_material else 1 - material, bool(clues)
    if probability < 0.5:
        detail = f"Taken together, the readings say that the meaning {'stays' if said.is_material else 'changes'}."
        return failed("fact", method, detail).but(witness=CHECKER)
    if agrees and (clues["unlike"] > -log_odds(_SURELY_ALIKE)) == said.is_material:
        detail = "One does not follow from the other." if said.is_material else "Each follows from the other."
        reading = case.computed("reading", f"The checker: {detail}", "fail" if said.is_material else "pass")
        return passed("fact", method, detail, probability).but(witness=CHECKER, found=[reading])
    return passed("fact", method, "The checker does not confirm it, so it rests on its proposer.", probability)


def effect_clues(models: Models, said: Favours) -> Clues:
    """A duty that has grown implies the old one, and the old one does not imply it."""
    readings = models.read([(said.before, said.after), (said.after, said.before)]) if said.burden else []
    shrunk, grown = [log_odds(one.supported) for one in readings if one] if readings and all(readings) else (0, 0)
    sign = 1 if said.is_better else -1
    return {name: sign * odds for name, odds in {**said.clues, "checker": said.burden * (shrunk - grown)}.items()}


def check_effect(case: Case, said: Favours) -> Check:
    method, clues = "weighed its words, and read which wording asks for more", effect_clues(case.models, said)
    if (probability := likelihood("effect", clues)) < _LEAST:
        return failed("fact", method, "Taken together, the readings point the other way.").but(witness=CHECKER)
    if clues["checker"] > _PLAINLY:
        return passed("fact", method, "That points the same way.", probability).but(witness=CHECKER)
    return passed("fact", method, "Nothing confirms it, so it rests on its proposer.", probability)
