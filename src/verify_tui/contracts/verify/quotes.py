"""Steps that only repeat the source's words."""

import re

from verify_tui.chain import failed, passed
from verify_tui.schema import Check, Draft

from ..assertions import IsParty, Quotes
from ..case import Case
from ..source.parties import is_named, name_pattern
from ..witnesses import TEXT_SEARCH

_METHOD = "looked for the words in the text in force"


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())


def check_words(case: Case, draft: Draft, said: Quotes) -> Check:
    clauses = [clause for clause in case.cited(draft.evidence) if clause not in case.changes]
    text = _letters(" ".join([*(clause.quote for clause in clauses), case.text_of(clauses)]))
    if missing := next((words for words in said.words if _letters(words) not in text), None):
        return failed("fact", _METHOD, f"“{missing[:80]}” is not there.").but(witness=TEXT_SEARCH)
    return passed("fact", _METHOD, "They stand there.").but(witness="" if said.says_more else TEXT_SEARCH)


def check_party(case: Case, draft: Draft, said: IsParty) -> Check:
    clauses = case.cited(draft.evidence)
    text = " ".join(clause.quote for clause in clauses)
    if not is_named(said.name, text):
        return failed("fact", _METHOD, f"{said.name} is not named there.").but(witness=TEXT_SEARCH)
    others = [party.name for party in case.contract_of(clauses[0]).parties if party.name != said.name]
    name, label = name_pattern(said.name), name_pattern(said.label)
    between = re.findall(rf"(?is){name}(.{{0,500}}?){label}", text) + re.findall(
        rf"(?is){label}(.{{0,20}}?){name}", text
    )
    if said.label == said.name or any(not any(is_named(other, words) for other in others) for words in between):
        return passed("fact", _METHOD, "The name and the role stand together.").but(witness=TEXT_SEARCH)
    return passed("fact", _METHOD, "The name stands there, but its role could not be confirmed.")
