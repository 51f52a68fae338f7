"""One contract, with all that code reads from it. Each part is worked out when it is first needed."""

import re
from collections import Counter
from functools import cached_property

from verify_tui.documents import Outline
from verify_tui.inference import readable
from verify_tui.schema import Document, Passage

from ..text.clauses import Clause
from ..text.words import Features, SearchIndex
from ..values.law import Role, Stated, stated_in
from .parties import Party, find_parties
from .parts import Part, find_parts
from .recitals import find_recitals

_ENGLISH = frozenset(["the", "of", "and", "to", "or", "shall", "any", "will", "you", "is", "this"])
_ROLE_HINTS: dict[Role, str] = {
    "law": r"\blaws?\b|legislation|governed|法律|民法典|合同法",
    "seat": "arbitra|仲裁",
    "courts": "court|venue|法院",
    "incorporation": "corporat|organi[sz]ed|company|partnership|LLC|trust",
}
_ACTS = re.compile(
    r"\b(?!The |THE )((?:[A-Z][a-z]+ |[A-Z]+ )?[A-Z][\w-]+) (?:(?:shall|will|may|must)(?: not)? (?!be\b|not\b|mean"
    r"|include"
    r"|apply|survive|remain|continue|have\b|constitute|become|commence|expire|terminate|accrue|bear\b)|agrees\b)"
)
_NO_ACTOR = re.compile(
    r"(?i)\b(?:it|he|she|they|this|that|such|which|part(?:y|ies)|agreement|section|lease|notices?|nothing)$"
)
_OFTEN = 3


class Contract:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.outline = Outline(document)
        self.clauses = [Clause(document, passage) for passage in document.passages]
        self._positions = {passage.start: index for index, passage in enumerate(document.passages)}
        self._stated: dict[Role, list[tuple[Stated, Clause]]] = {}

    def position(self, passage: Passage) -> int:
        return self._positions[passage.start]

    def clause_of(self, passage: Passage) -> Clause:
        return self.clauses[self.position(passage)]

    def clauses_between(self, start: int, end: int) -> list[Clause]:
        first, last = (self.position(self.document.passage_at(offset)) for offset in (start, end - 1))
        return self.clauses[first : last + 1]

    @cached_property
    def index(self) -> SearchIndex:
        return SearchIndex([clause.words for clause in self.clauses])

    @cached_property
    def features(self) -> Features:
        return Features([clause.words for clause in self.clauses])

    @cached_property
    def parties(self) -> list[Party]:
        return find_parties(self.document.text)

    @cached_property
    def actors(self) -> list[Party]:
        """The parties, and any role that the text often binds although no preamble defines it."""
        counts = Counter(_ACTS.findall(self.document.text))
        roles = [name for name, count in counts.items() if count >= _OFTEN and not _NO_ACTOR.search(name)]
        known = {name.casefold() for party in self.parties for name in party.names}
        others = {
            name.casefold(): Party(name, (name,), is_blank=True) for name in roles if name.casefold() not in known
        }
        return [*self.parties, *others.values()]

    @cached_property
    def title(self) -> str:
        """Empty if it has none, since a file's name proves nothing."""
        return "" if self.outline.title == self.document.name else self.outline.title

    @cached_property
    def parts(self) -> list[Part]:
        return find_parts(self.clauses, self.title)

    @cached_property
    def body(self) -> Part:
        return next(part for part in self.parts if part.kind == "body")

    @cached_property
    def part_of(self) -> dict[Clause, Part]:
        return {clause: part for part in self.parts for clause in part.clauses}

    @cached_property
    def recitals(self) -> frozenset[Clause]:
        return find_recitals(self.clauses)

    @cached_property
    def foreign_clauses(self) -> list[Clause]:
        """Those that the models cannot read: another script, or a long stretch with no English in it."""
        return [
            clause
            for clause in self.clauses
            if not readable(clause.body) or (len(clause.words) > 60 and _ENGLISH.isdisjoint(clause.words))
        ]

    @cached_property
    def foreign_share(self) -> float:
        return sum(len(clause.words) for clause in self.foreign_clauses) / max(
            sum(len(c.words) for c in self.clauses), 1
        )

    @cached_property
    def steering_clauses(self) -> list[Clause]:
        return [clause for clause in self.clauses if len(clause.body.split()) < len(clause.quote.split())]

    def stated(self, role: Role) -> list[tuple[Stated, Clause]]:
        """Everywhere that the contract names a place in this role."""
        if role not in self._stated:
            likely = (clause for clause in self.clauses if re.search(_ROLE_HINTS[role], clause.quote, re.IGNORECASE))
            self._stated[role] = [
                (stated, clause)
                for clause in likely
                for stated in stated_in(clause.text)
                if stated.role == role and stated.start >= len(clause.context)
            ]
        return self._stated[role]
