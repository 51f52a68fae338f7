"""Statements, answers and lists, each read against its passage by a model that did not propose it."""

import re
from statistics import mean

from verify_tui.chain import BELOW_HIGH, failed, passed
from verify_tui.inference import Reading, readable
from verify_tui.inference.calibration import Clues, likelihood, log_odds
from verify_tui.schema import Check

from ..assertions import Answers, Item, Lists, Says
from ..case import Case
from ..values.quantities import find_quantities
from ..witnesses import CHECKER, SECOND_READER
from ..witnesses.excerpts import excerpt
from ..witnesses.judge import worked_out
from ..witnesses.workings import with_workings

_LEAST = 0.3  # an answer or an item that is less likely than this fails
_DOUBTFUL = 0.5
_LISTS = re.compile(r"\((?:b|ii)\) ")
_SURELY_NOT = 0.05


def statement_clues(case: Case, said: Says) -> Clues:
    [reading] = case.models.read([(excerpt(case, said.statement, said.passages), said.statement)])
    return {**said.clues, **({"checker": log_odds(reading.supported)} if reading else {})}


def check_statement(case: Case, said: Says) -> Check:
    clues = statement_clues(case, said)
    probability = likelihood(said.kind, clues)
    if clues.get("several") or not clues.get("of the whole", True):  # too rare among labelled contracts to be fitted
        probability = min(probability, BELOW_HIGH)
    if "checker" not in clues:
        return passed("fact", "none", "No model can read the passage, so nothing tested this.", probability)
    method = "read the statement against the passage"
    if probability < said.least:
        return failed("fact", method, f"The passage may not say this ({probability:.2f}).").but(witness=CHECKER)
    if clues["checker"] < 0:
        return passed("fact", method, "The checker does not confirm it, so it rests on its proposer.", probability)
    source = case.name_of(said.passages[0].clause)
    confirms = case.computed("reading", f"The checker, reading {source} by itself, agrees: {said.statement}")
    return passed("fact", method, "The passage says so.", probability).but(witness=CHECKER, found=[confirms])


def _second_reading(case: Case, said: Answers) -> Reading | None:
    proposed = f"{said.question} {said.answer}"
    text = worked_out(excerpt(case, said.question, [said.passage]), said.worked, proposed)
    proposed = f"{case.worded_for(said.question, case.contract_of(said.passage.clause), text)} {said.answer}"
    return case.models.read_again(with_workings(text, proposed), proposed)


def answer_clues(case: Case, said: Answers) -> Clues:
    second = _second_reading(case, said)
    return {**said.clues, **({"second reader": log_odds(second.supported)} if second else {})}


def check_answer(case: Case, said: Answers) -> Check:
    if "exact" in said.clues:
        return passed("fact", "none", "No model can read the passage.", likelihood("Chinese", said.clues))
    clues = answer_clues(case, said)
    if "second reader" not in clues:
        case.note_one_reader()
        return passed("fact", "none", "No second reader tested it.", likelihood("answer, one reader", clues))
    method, probability = "read the question and its answer against the passage", likelihood("answer", clues)
    if clues.get("of another kind"):  # "20 months" may be how much severance is, but someone should look
        probability = min(probability, BELOW_HIGH)
    if _LISTS.search(said.passage.sentence) and not find_quantities(said.answer):  # it may be one item of several
        probability = min(probability, BELOW_HIGH)
    if probability < _LEAST:
        return failed("fact", method, f"The passage may not give this answer ({probability:.2f}).").but(
            witness=SECOND_READER
        )
    if clues["second reader"] < 0:
        return passed("fact", method, "The second reader does not confirm it.", probability)
    source = case.name_of(said.passage.clause)
    confirms = case.computed("reading", f"The second reader, given {source}, accepts this answer.", "pass")
    return passed("fact", method, "The passage gives it.", probability).but(witness=SECOND_READER, found=[confirms])


def item_clues(case: Case, said: Lists) -> list[Clues]:
    found: list[Clues] = []
    for item, passage, relevance, _ in said.items:
        text = f"{passage.clause.context} {' '.join(passage.deciding.split())}".strip()
        question = case.worded_for(said.question, case.contract_of(passage.clause), text)
        [reading] = case.models.read([(text, f"{question} {item}")])
        found.append({"relevance": log_odds(relevance), "checker": log_odds(reading.supported if reading else 0.5)})
    return found


def _odds_of(item: Item, clues: Clues) -> float:
    """The checker doubts many long items, so one that is the provision asked for falls only to its sure denial."""
    if item.certainty and clues["checker"] > log_odds(_SURELY_NOT):
        return likelihood("provision", {"certainty": log_odds(item.certainty), "checker": clues["checker"]})
    return likelihood("item", clues)


def check_items(case: Case, said: Lists) -> Check:
    method = "read each item against the question and its passage"
    odds = [_odds_of(item, clues) for item, clues in zip(said.items, item_clues(case, said), strict=True)]
    # The members of one enumeration stand or fall together.
    homes = [item.passage.clause.passage.lead_in or item.passage.sentence for item in said.items]
    odds = [mean(odd for odd, other in zip(odds, homes, strict=True) if other == home) for home in homes]
    least = _DOUBTFUL if max(odds) > _DOUBTFUL else _LEAST  # or one stray would sink a sound list
    stray = [item.passage for item, odd in zip(said.items, odds, strict=True) if odd < least]
    if stray:
        detail = f"{stray[0].quoted} may not answer the question."
        found = [passage.evidence(note="left out of the list") for passage in stray]
        return failed("fact", method, detail).but(witness=CHECKER, found=found)
    is_read = all(readable(item.text) for item in said.items)
    return passed("fact", method, "Each item answers it.", min(odds)).but(witness=CHECKER if is_read else "")
