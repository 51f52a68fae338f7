"""Someone's clause number, figure or quotation, tested by other means than the plan's."""

import re

from verify_tui.chain import BELOW_HIGH, failed, passed
from verify_tui.schema import Check

from ..assertions import Cites, Misstates, NotQuoted
from ..case import Case
from ..witnesses import SECOND_READER, TEXT_SEARCH
from ..witnesses.excerpts import excerpt, focus

_REACH = 2_500  # characters from a clause's number to a passage within it


def check_citation(case: Case, said: Cites) -> Check:
    document, passage = said.passage.clause.document, said.passage.clause.passage
    number = re.escape(said.number.partition("(")[0])
    marks = re.finditer(rf"(?im)(?:^(?:section |article |clause )?|[.:] ){number}(?![\d%]|\.\d|,\d)", document.text)
    before = [mark.start() for mark in marks if mark.start() < passage.end]
    method = "looked for the number in the text before the passage"
    if said.is_right:
        is_seen = before or passage.label.startswith(said.number)
        detail = "It stands there." if is_seen else "It was not seen there."
        return passed("fact", method, detail, 1.0 if is_seen else BELOW_HIGH).but(witness=TEXT_SEARCH * bool(is_seen))
    if any(start >= passage.start or (not said.cited and passage.start - start < _REACH) for start in before):
        return failed("fact", method, f"The passage may stand under {said.number} after all.").but(witness=TEXT_SEARCH)
    if not said.cited:
        return passed("fact", method, "No such number stands before it.").but(witness=TEXT_SEARCH)
    readings = [
        case.models.read_again(text := excerpt(case, claim, passages), case.worded_for(claim, case.contracts[0], text))
        for claim in said.claims
        for passages in [[focus(case.models, claim, one) for one in said.cited]]
    ]
    says_so = max((reading.supported for reading in readings if reading), default=None)
    method = "read the cited clause against the claim"
    if says_so is None:
        return passed("fact", "none", "No second reader tested it.", BELOW_HIGH)
    if says_so > 0.5:
        return failed("fact", method, "The cited clause may say so too.").but(witness=SECOND_READER)
    return passed("fact", method, "It does not say so.", min(1 - says_so, 0.99)).but(witness=SECOND_READER)


def check_misstated(case: Case, said: Misstates) -> Check:
    text, method = excerpt(case, said.corrected, [said.passage]), "read the claim with the source's own figure in it"
    reading = case.models.read_again(text, case.worded_for(said.corrected, case.contract_of(said.passage.clause), text))
    if not reading:
        return passed("fact", "none", "No second reader tested it.", BELOW_HIGH)
    if reading.supported < 0.5:
        return failed("fact", method, "That figure may be for something else.").but(witness=SECOND_READER)
    return passed("fact", method, "It then holds.", min(reading.supported, BELOW_HIGH)).but(witness=SECOND_READER)


def check_not_quoted(case: Case, said: NotQuoted) -> Check:
    def letters(text: str) -> str:
        return "".join(filter(str.isalnum, text.casefold()))

    method = "searched the source's letters and digits alone"
    for text in (letters(contract.document.text) for contract in case.contracts):
        if all(letters(piece) in text for piece in said.pieces):
            return failed("fact", method, "The words are there, with other punctuation.").but(witness=TEXT_SEARCH)
    return passed("fact", method, "The words are not there.").but(witness=TEXT_SEARCH)
