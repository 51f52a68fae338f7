"""The rest of the contract: the clauses without which one clause would be misread."""

import re
from dataclasses import dataclass
from typing import Literal

from ..text.clauses import Clause
from ..text.words import keywords
from ..values.places import find_places
from .contract import Contract

Relation = Literal[
    "makes an exception to it", "is what it is subject to", "defines a term in it", "continues it", "leads into it"
]

_OVERRIDES = re.compile(
    r"(?i)notwithstanding|(?:not|never) (?:apply|be applicable|limit|exclude|extend|restrict|prevent|prohibit|cover)|"
    r"\bnothing (?:in|contained|herein)|\bexcept(?:ions?|ed)?\b|\bexcluded\b|\bdespite\b|不适用|除外|不受"
)
_POINTS_BACK = re.compile(
    r"(?i)\bforegoing|\b(?:above|preceding|aforesaid)\b|\bhowever\b|\bsuch (?:limit|restrict|obligat|cap|exclusion)|"
    r"\b(?:this|these|that|those|the) (?:limit|restrict|obligat|cap\b|exclusion|warrant|prohibit)|"
    r"\bthis (?:section|clause|article)|前款|上述"
)
_OVER_EVERYTHING = re.compile(r"(?i)\bnothing in this|\bto the contrary")
# A saving of liability cites no clause and may stand anywhere, yet it overrides every cap and exclusion.
_SAVES_LIABILITY = re.compile(
    r"(?i)\b(?:nothing|no (?:provision|term|part)) (?:contained )?(?:herein|(?:in|of) (?:this|these) (?!section|clause"
    r"|article|paragraph))[^.;]{0,70}?\b(?:limit|exclude|restrict)\w*[^.;]{0,60}?\b(?:liabilit|remed(?:y|ies) for)"
)
_LIMITS_LIABILITY = re.compile(
    r"(?i)\bliability\b[^.;]{0,200}\b(?:capped|limited to|exceed|excluded)"
    r"|\b(?:not|no event|neither)\b[^.;]{0,80}\bliable\b"
)
_SUBJECT_TO = (
    r"(?i)(?:subject to|except (?:as|for|under|to the extent|in|pursuant)|save (?:as|for)|other than|unless)[^.;]{0,60}"
)
_CARRIES_ON = re.compile(r"(?:That|Such|Those|These|However|But|Provided|The foregoing|This (?![A-Z]))")
_AN_AREA = re.compile(r"(?i)territor|area|region|market|countr|location")
_NEIGHBOURS = 3


@dataclass(frozen=True)
class Qualifier:
    clause: Clause
    relation: Relation

    @property
    def overrides(self) -> bool:
        return self.relation in ("makes an exception to it", "is what it is subject to")


def qualifiers_of(contract: Contract, clause: Clause, claim: str) -> list[Qualifier]:
    """Those that can change the meaning most come first."""
    found: dict[Clause, Relation] = {}
    outline, position = contract.outline, contract.position(clause.passage)

    def add(other: Clause, relation: Relation) -> None:
        if other is not clause:
            found.setdefault(other, relation)

    following = contract.clauses[position + 1 : position + 1 + _NEIGHBOURS]
    for other in following:
        opening = other.body[:260]
        is_about_it = _POINTS_BACK.search(opening) or (
            _OVER_EVERYTHING.search(opening) and _shares_a_subject(contract, other, f"{clause.body} {claim}")
        )
        if _same_section(clause, other) and _OVERRIDES.search(opening) and is_about_it:
            add(other, "makes an exception to it")
    for other in contract.clauses if _LIMITS_LIABILITY.search(clause.body) else ():
        if _SAVES_LIABILITY.search(other.body):
            add(other, "makes an exception to it")
    number = re.match(r"\d+|第.{1,4}条", clause.passage.label)
    for other in contract.clauses if number else []:
        if number and number[0] in other.quote and _OVERRIDES.search(other.quote):
            for reference in outline.references(other.passage):
                if clause.passage in reference.passages and _excepts(other.body, reference.wording):
                    add(other, "makes an exception to it")
    for reference in outline.references(clause.passage):
        if re.search(_SUBJECT_TO + re.escape(reference.wording), clause.body) and len(reference.passages) <= 3:
            for passage in reference.passages:
                add(contract.clause_of(passage), "is what it is subject to")
    for other in contract.clauses[position + 1 : position + 9]:
        lead_in = other.passage.lead_in
        if lead_in and clause.passage.start <= lead_in[0] < clause.passage.end:
            add(other, "continues it")
    for other in contract.clauses[max(position - 1, 0) : position]:
        if other.passage.label == clause.passage.label != "" and _CARRIES_ON.match(clause.body):
            add(other, "leads into it")
    asked, asks_where = keywords(claim), bool(find_places(claim))
    for term in outline.terms(clause.passage):
        definition = contract.clause_of(outline.definitions[term])
        is_party = any(term in party.labels for party in contract.parties)
        is_where = asks_where and find_places(definition.body) and _AN_AREA.search(term)
        if not is_party and keywords(term) and (is_where or (asked - set(clause.words)) & set(definition.words)):
            add(definition, "defines a term in it")
    return [Qualifier(other, relation) for other, relation in found.items()]


def _shares_a_subject(contract: Contract, clause: Clause, text: str) -> bool:
    names = [label for party in contract.parties for label in party.labels]
    everywhere = keywords(" ".join(["agreement party parties either other", *names]))
    return any(map(str.isalpha, (keywords(clause.body[:260]) & keywords(text)) - everywhere))


def _same_section(first: Clause, second: Clause) -> bool:
    sections = [re.split(r"[.(]", clause.passage.label)[0] for clause in (first, second)]
    return sections[0] == sections[1] or second.body.lower().lstrip("0123456789. ").startswith(
        ("notwith", "the forego")
    )


def _excepts(text: str, wording: str) -> bool:
    """Whether the text overrides the clause that it cites. "Except as in 9.1" gives way to it instead."""
    cited = re.escape(wording)
    return bool(
        re.search(rf"(?i)(?:notwithstanding|despite|nothing in)[^.;]{{0,70}}{cited}", text)
        or re.search(
            rf"(?i){cited}[^;]{{0,90}}?\b(?:not|never) (?:apply|be applicable|limit|exclude|extend|cover|restrict)",
            text,
        )
        or re.search(rf"不适用{cited}|{cited}.{{0,10}}不适用|不受{cited}", text)
    )
