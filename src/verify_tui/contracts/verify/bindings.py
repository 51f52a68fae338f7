"""Code's own look at who a sentence binds, by where its modal verbs stand. It tests the provision reader."""

import re

from verify_tui.chain import failed, passed
from verify_tui.inference.calibration import Clues, likelihood
from verify_tui.schema import Check

from ..assertions import Binds
from ..witnesses import CODE

_NOT = r"(?:,[^,]{0,80},)? (?:not(?! be (?:liable|responsible|required|obligated|obliged))|never|in no event)"
_MODALS = {
    "prohibition": rf"(?:shall|will|may|must|agrees?(?: that it (?:shall|will))?){_NOT}|cannot|prohibited|no right",
    "duty": r"(?:shall|will|must)(?! not| (?:have the|be entitled|have no))|agrees? to|covenants?|undertakes?"
    r"|(?:is|are) (?:required|responsible)",
    "right": r"may(?! not)|can\b|entitled|ha(?:s|ve) the (?:\w+ )*?(?:right|option)|reserves?",
}
_EVERYONE = r"(?:n?either|each|both|any|no|the) (?:\w+ )?part(?:y|ies)"
_LEAST = 0.3


def binding_clues(said: Binds) -> Clues:
    names = "|".join([*map(re.escape, said.names), _EVERYONE])
    modal, is_negative = _MODALS[said.kind], re.search(r"(?i)\bneither\b|\bno party\b", said.sentence)
    modal = r"shall|will|may" if said.kind == "prohibition" and is_negative else modal
    follows = re.search(rf"(?i)\b(?:{names})\b(?![’']s)[^.;]{{0,90}}?\b(?:{modal})", said.sentence)
    return {**said.clues, "its modal follows": bool(follows)}


def check_binding(said: Binds) -> Check:
    method, clues = "looked for the party's name, and its modal verb after it", binding_clues(said)
    probability = likelihood("binding", clues)
    if probability < _LEAST:
        return failed("fact", method, "The sentence does not seem to say this.").but(witness=CODE)
    if not clues["its modal follows"]:
        return passed("fact", method, "The wording does not confirm it, so it rests on its proposer.", probability)
    return passed("fact", method, "They stand so.", probability).but(witness=CODE)
