"""From a claim to its translations: link its names, ask the translator, and compile what it proposes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from verify_tui.chain import CannotDraft
from verify_tui.inference import FOR_TRACES, Models
from verify_tui.schema import InputError

from ..data import Export
from ..rules import parse_rule
from ..rules import tree as t
from ..wording import listed, printable
from .attributes import Attributes
from .chinese import HAN
from .compiler import compiled
from .lessons import Lessons, choice
from .lexicon import COMMON, count_of, leftovers, words_in
from .linking import Linked, link
from .names import Vocabulary, stems
from .query import PLACEHOLDER, grammar_for, parse_query, parts_of
from .suggestions import suggestions
from .translation import EITHER_WAY, Proposed, Reading, Translation
from .typed_rules import as_translation, is_typed

MAX_WORDS = 60
_LIKELY, _AS_LIKELY = 0.1, 0.45  # another reading's probability against the best one's: worth stating; unsettling
_HOPELESS = 0.02
Parts = list[Translation]  # one for each clause of a claim


@dataclass(frozen=True)
class _Candidate:
    linked: Linked
    query: str
    probability: float


class Reader:
    def __init__(self, export: Export, models: Models, lessons: Lessons | None = None) -> None:
        self.export, self.models, self._lessons = export, models, lessons or Lessons()
        self.offers_claims = True  # with a refusal. The writer of an audited text is not there to take one up
        self.vocabulary = Vocabulary(export, self._lessons.names)

    @cached_property
    def _attributes(self) -> Attributes:
        return Attributes(self.vocabulary)

    def read(self, claim: str) -> list[Parts]:
        """Each way to read all of the claim, likeliest first. Raises CannotDraft if there is none."""
        try:
            if is_typed(claim):
                rule = parse_rule(claim)
                return [[as_translation(claim.strip(), rule, self.export.index_for(rule))]]
            candidates = self._candidates(claim)
        except InputError as error:
            example = " Supply a rule such as: never { status = error }" * is_typed(claim)
            raise CannotDraft(f"{error}{example}") from None
        best = candidates[0]
        if best.query == "unsupported" or best.probability < _HOPELESS:
            raise CannotDraft(self.refusal(claim))
        likely = [
            one for one in candidates if one.query != "unsupported" and one.probability >= _HOPELESS * best.probability
        ]
        try:
            readings = [self._compiled(claim, best), *self._sound(claim, likely[1:])]
        except CannotDraft as why:
            near = [one for one in likely[1:] if one.probability >= _LIKELY * best.probability]
            if not (readings := list(self._sound(claim, near))):
                raise CannotDraft(f"{why} {self._offer(claim, candidates)}") from None
        picked = [own for own in readings if _wording(own) == self._lessons.wordings.get(claim.casefold())]
        if picked:
            return [
                [replace(part, proposed=part.proposed and replace(part.proposed, picked=True)) for part in picked[0]]
            ]
        return [_with_rivals(claim, readings[at:]) for at in range(len(readings))]

    def _candidates(self, claim: str) -> list[_Candidate]:
        if len(claim.split()) + len("".join(HAN.findall(claim))) // 2 > MAX_WORDS:
            raise CannotDraft(f"A claim about traces may have at most {MAX_WORDS} words. Supply one part at a time.")
        for name in FOR_TRACES:
            self.models.library.require(name)
        found: list[_Candidate] = []
        maskings = link(claim, self.vocabulary, self._attributes)
        for linked in maskings:
            if any(one.probability > linked.odds and one.query != "unsupported" for one in found):
                break  # nothing that is left could come first
            for query, probability in self.models.translate(linked.sentence, grammar_for(linked.sentence)):
                used = {slot[0] for slot in PLACEHOLDER.finditer(query)}
                if query == "unsupported" or (used == linked.slots.keys() and _has_the_mood(linked.sentence, query)):
                    found.append(_Candidate(linked, query, probability * linked.odds))
        return sorted(found, key=lambda one: -one.probability) or [_Candidate(maskings[0], "unsupported", 0)]

    def _compiled(self, claim: str, candidate: _Candidate) -> Parts:
        query, linked = parse_query(candidate.query), candidate.linked
        assert query
        if re.match(r"(?:\w+ ){1,4}(?:ref|clock)\d ,", linked.sentence):  # "in trace a1, this and that"
            opening = list(query.find_data("scope"))[:1]
            for clause in parts_of(query):
                clause.children += [] if parts_of(clause, "scope") else opening
        proposed = Proposed(linked.sentence, candidate.query, candidate.probability)
        parts = [
            compiled(clause, linked.sentence, linked.slots, self.vocabulary, self._attributes)
            for clause in parts_of(query)
        ]
        return [replace(part, claim=part.wording if parts[1:] else claim, proposed=proposed) for part in parts]

    def _sound(self, claim: str, candidates: list[_Candidate]) -> Iterator[Parts]:
        for candidate in candidates:
            try:
                yield from [self._compiled(claim, candidate)] if candidate.query != "unsupported" else []
            except CannotDraft:
                continue

    def refusal(self, claim: str) -> str:
        """Names the word that was not understood, and the nearest claims that work."""
        candidates = self._candidates(claim)
        best = next((one for one in candidates if one.query != "unsupported"), candidates[0])
        left = leftovers(best.linked.sentence, best.query)
        rare = sorted(words_in(best.linked.sentence), key=count_of)[:1]
        words = left.foreign or left.unknown or left.unused or [word for word in rare if count_of(word) < 4 * COMMON]
        what = f"“{listed(words[:3])}” was not understood" if words else "It was not understood"
        return f"No rule over spans and logs says all of “{printable(claim)}”. {what}. {self._offer(claim, candidates)}"

    def _offer(self, claim: str, candidates: list[_Candidate]) -> str:
        if not self.offers_claims:
            return ""
        likely = [one for one in candidates if one.probability >= _LIKELY and not one.query.startswith("not ")]
        near = (_wording(own) for own in self._sound(claim, likely) if not any(part.assumptions for part in own))
        words = set(stems(claim))
        usual = sorted(
            suggestions(self.export.index, self.export.logs), key=lambda one: -len(words.intersection(stems(one)))
        )
        offered = islice(dict.fromkeys([*filter(self._reads_back, islice(near, 2)), *usual]), 3)
        return f"Supply a claim such as {' or '.join(f'“{one}”' for one in offered)}."

    def _reads_back(self, wording: str) -> bool:
        try:
            return any(_wording(own) == wording for own in self._sound(wording, self._candidates(wording)[:1]))
        except (CannotDraft, InputError):
            return False


def _has_the_mood(sentence: str, query: str) -> bool:
    """What opens with a question word asks for a value, and no query that only passes or fails can be meant."""
    tree = parse_query(query)
    statements = [part for clause in parts_of(tree)[:1] for part in parts_of(clause)] if tree else []
    only_decides = any(part.data in ("some", "no", "all", "only", "compare", "order", "change") for part in statements)
    only_decides |= any(part.data in ("earliest", "blame") and parts_of(part, "spans")[1:] for part in statements)
    return bool(tree) and not (only_decides and re.match(r"(?:in [\w ]+ , )?(?:what|which|who|how)\b", sentence))


def _wording(parts: Parts) -> str:
    return ", and ".join(part.wording for part in parts)


def _with_rivals(claim: str, readings: list[Parts]) -> Parts:
    """The first reading, with any other likely one to be evaluated beside it."""
    first, *others = readings
    own = first[0].proposed
    for other in others if own and len(first) == 1 else ():
        assert own and other[0].proposed
        odds = other[0].proposed.probability / own.probability
        is_alike = (
            len(other) == 1
            and not (other[0].diagnosed or first[0].diagnosed)
            and t.is_question(other[0].rule) == t.is_question(first[0].rule)
        )
        if odds >= _LIKELY and is_alike and other[0].rule != first[0].rule:
            picking = choice(claim, first[0].wording, other[0].wording)
            # A reading that gives the claim's very count is hardly met by chance, so only a rival that holds unsettles.
            is_exact = isinstance(rule := first[0].rule, t.Bound) and rule.limits[0][0] == "="
            unsettles = ((True,) if is_exact else EITHER_WAY) * (odds >= _AS_LIKELY)
            rival = Reading(other[0].rule, f"“{other[0].wording}”", unsettles, choice=picking)
            return [replace(first[0], rivals=(rival, *first[0].rivals))]
    return first
