"""One chain for each change: what the words were and are, whether that matters, and whom it favours."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from verify_tui.chain import Drafter, Plan, PlannedDrafter, with_standing
from verify_tui.documents.wording import is_title
from verify_tui.presentation import words_in
from verify_tui.schema import MAX_DECIDING, Change, Draft, Evidence, Report, Side, Step

from ..assertions import Differs, Favours, Follows, Matters
from ..case import Case
from ..coverage import absence_credibility, listed
from ..plans.wording import called
from ..source.contract import Contract
from ..source.names import mentions
from ..source.parties import Party, our_party
from ..text.clauses import cite
from ..witnesses import CODE, EDITS, PLAN
from ..witnesses.edits import (
    burden_of,
    effect_features,
    figures_changed,
    odds_of,
    weight_features,
)
from ..witnesses.provisions import provisions_in
from .aligning import Alignment, Pair, Unit, aligned, text_of
from .describing import described, reach_of

_YOU = re.compile(r"(?i)\byour?\b")
_EVERY_PARTY = re.compile(r"(?i)\b(?:n?either|each|both|no) part(?:y|ies)\b")
_OFTEN, _OPENING_WORDS = 5, 50
_LEANS = 0.1  # log odds under which nobody is said to be favoured
_REFERENCE = re.compile(r"(?i)(?:(?<=clause )|(?<=section )|(?<=article )|(?<=clauses )|(?<=sections ))\d+(?:\.\d+)*")


@dataclass
class Comparison:
    case: Case
    earlier: Contract
    later: Contract
    changes: list[Change] = field(default_factory=list)  # filled as their chains end

    @cached_property
    def alignment(self) -> Alignment:
        return aligned(self.earlier, self.later)

    @cached_property
    def ours(self) -> Party | None:
        return our_party(self.later.actors, self.case.our_names) or self.case.ours(self.later)

    @cached_property
    def _numbers(self) -> dict[str, str]:
        """What each clause of the earlier draft is numbered now."""
        labels = [tuple(unit.clause.passage.label for unit in own) for own in self.alignment.same if own[0].number]
        return {old: new for old, new in reversed(labels) if old and new}

    def drafters(self) -> list[Drafter]:
        self._note_numbers()
        pairs = self.alignment.pairs
        claims = (f"The change to {(one.after or one.before)[0].clause.name} keeps the meaning." for one in pairs)
        chains = [PlannedDrafter(claim, self._plan(pair)) for claim, pair in zip(claims, pairs, strict=True)]
        return [*chains] or [PlannedDrafter("The words are the same.", self._same())]

    def finish(self, report: Report) -> Report:
        changes = with_standing(self.changes, report)
        material = [one for one in changes if one.material]
        sides = [
            f"{n} {side} for us" for side in ("worse", "better") if (n := sum(one.effect == side for one in material))
        ]
        told = f"{len(changes):,} change{'s' * (len(changes) > 1)}, of which {len(material):,} material"
        told += f": {listed(sides)}." if sides else "."
        return report.but(changes=changes, conclusion=told) if changes else report

    def _note_numbers(self) -> None:
        moved = {old: new for old, new in self._numbers.items() if old != new}
        if moved:
            self.case.note(f"Renumbered: {listed([f'{old} is now {new}' for old, new in moved.items()], most=40)}.")
        for old, new in self.alignment.same if moved else ():
            for number in set(_REFERENCE.findall(old.text)) & set(_REFERENCE.findall(new.text)) & moved.keys():
                self.case.note(
                    f"{new.clause.name.capitalize()} still refers to {number}, which is now {moved[number]}."
                )
        if not self.ours:
            self.case.note(
                "It is not known which party we are, so no change is called better or worse. Supply --party."
            )

    def _same(self) -> Plan:
        said = f"Code set all {len(self.alignment.same):,} sentences side by side, and each has the same words."
        evidence = [self.case.computed("comparison", said, "pass", absence_credibility(self.case))]
        assertion = Matters("", "", False, None)
        step = yield Draft(type="observation", claim=said, evidence=evidence, proposed_by=CODE, assertion=assertion)
        yield _concluding("The two drafts have the same words.", False, [step.number], step.confidence)

    def _plan(self, pair: Pair) -> Plan:
        before, after, ours = text_of(pair.before), text_of(pair.after), self.ours
        summary, where = (
            described(self.case, pair, self.later.actors, ours),
            (pair.after or pair.before)[0].clause.name,
        )
        summary = f"{summary} {reach_of(pair.after, self.later) or reach_of(pair.before, self.earlier)}".strip()
        seen = yield Draft(
            type="observation",
            claim=f"In {where}: {summary}",
            evidence=_quotes(pair),
            proposed_by=CODE,
            assertion=Differs(before, after),
        )
        is_material, odds, why = self._weighed(pair)
        options = [is_material, not is_material] if odds is not None else [is_material]
        weighed = yield (
            Draft(
                type="inference",
                claim=f"That is {'' if one else 'not '}material{why}.",
                evidence=_quotes(pair, "fail" if one else "pass"),
                depends_on=[seen.number],
                proposed_by=CODE if odds is None else EDITS,
                assertion=Matters(before, after, one, odds),
            )
            for one in options
        )
        steps, is_material = [weighed], weighed.assertion.is_material
        effect = None
        if is_material and pair.kind != "moved" and (drafts := self._effects(pair, weighed)):
            steps.append((yield iter(drafts)))
            effect = "better" if steps[-1].assertion.is_better else "worse"
        change = Change(
            kind=pair.kind,
            before=before or None,
            after=after or None,
            summary=summary,
            material=is_material,
            where=where,
        )
        self.changes.append(change.but(effect=effect))
        verdict = "Material" + f", and {effect} for us" * bool(effect) if is_material else "Not material"
        numbers, belief = [step.number for step in steps], min(step.own_confidence for step in steps)
        yield _concluding(f"{verdict}. {summary}", is_material, numbers, belief)

    def _weighed(self, pair: Pair) -> tuple[bool, float | None, str]:
        """Whether it is material; the word model's log odds of that, or else code's reason."""
        before, after = text_of(pair.before), text_of(pair.after)
        if pair.kind == "moved":
            homes = [self._home(pair.before[0], self.earlier), self._home(pair.after[0], self.later)]
            return (
                homes[0] != homes[1],
                None,
                ": it now continues other words, or stands in another part" * (homes[0] != homes[1]),
            )
        if all(map(_is_a_heading, (*pair.before, *pair.after))):
            return False, None, ": it is only a heading"
        if pair.kind != "changed":
            return True, None, f": a whole sentence is {pair.kind}"
        followed = _REFERENCE.sub(lambda number: self._numbers.get(number[0], number[0]), before)
        if words_in(followed) == words_in(after):
            return False, None, ": the reference follows the renumbering"
        if _REFERENCE.findall(followed) != _REFERENCE.findall(after) != _REFERENCE.findall(before):
            return True, None, ": it refers to other clauses"
        if any(old and new for old, new in figures_changed(before, after)):
            return True, None, ": a figure changes"
        if _bound_in(before, self.later) != _bound_in(after, self.later):
            return True, None, ": it names other parties"
        odds = odds_of("material", weight_features(followed, after))
        return odds > 0, odds, ""

    @staticmethod
    def _home(unit: Unit, contract: Contract) -> tuple[object, ...]:
        lead_in = unit.clause.passage.lead_in
        continued = words_in(unit.clause.document.text[slice(*lead_in)])[-12:] if lead_in else ()
        return continued, contract.part_of[unit.clause].kind, unit.clause in contract.recitals

    @cached_property
    def _is_named_often(self) -> bool:
        """A party that a letter keeps naming is not the one that it calls "you"."""
        return bool(self.ours and len(mentions(self.later.document.text[:20_000], [self.ours])) >= _OFTEN)

    def _effects(self, pair: Pair, weighed: Step) -> list[Draft]:
        """The likelier first. There is none where the change touches both sides alike, or nobody can tell."""
        models, ours, parties = self.case.models, self.ours, self.later.actors
        before, after = text_of(pair.before), text_of(pair.after)
        if not mentions(f"{before} {after}", parties):  # then its lead-in, or the words before it, say whose it is
            opening = _opening((pair.after or pair.before)[0])
            before, after = (text and f"{opening} {text}".strip() for text in (before, after))

        def side_of(words: str) -> int:
            named = {party for _, _, party in mentions(f"the {words}", parties)}
            is_to_another = bool(_YOU.search(words)) and self._is_named_often
            return (ours in named) - bool(named - {ours} or (is_to_another and not named))

        stated = [one for text in (before, after) if text for one in provisions_in(models, text)]
        is_mutual = stated and all(one.is_mutual for one in stated) and not mentions(f"{before} {after}", parties)
        if not ours or is_mutual:
            return []
        leaning = odds_of("better", effect_features(models, before, after, side_of))
        clues, burden = {"words": leaning}, burden_of(models, before, after, side_of)
        return [
            Draft(
                type="inference",
                claim=f"It is {'better' if is_better else 'worse'} for us, {called(ours)}.",
                depends_on=[weighed.number],
                proposed_by=EDITS,
                assertion=Favours(before, after, is_better, clues, burden),
            )
            for is_better in (leaning > 0, leaning < 0)
            if abs(leaning) > _LEANS
        ]


def _opening(unit: Unit) -> str:
    text, passage = unit.clause.document.text, unit.clause.passage
    lead_in = text[slice(*passage.lead_in)] if passage.lead_in else ""
    return " ".join(f"{lead_in} {text[passage.start : unit.start]}".split()[-_OPENING_WORDS:])


def _bound_in(text: str, contract: Contract) -> tuple[set[str], bool]:
    return {party.label for _, _, party in mentions(text, contract.actors)}, bool(_EVERY_PARTY.search(text))


def _is_a_heading(unit: Unit) -> bool:
    heading, text = unit.clause.passage.heading, unit.text.strip(" .:")
    return not any(map(str.isalnum, text)) or (text.casefold() == heading.casefold() and is_title(text))


def _quotes(pair: Pair, side: Side = "neutral") -> list[Evidence]:
    pieces = [cite(own[0].clause.document, own[0].start, own[-1].end, side) for own in (pair.after, pair.before) if own]
    return [piece.but(deciding=piece.content[:MAX_DECIDING]) for piece in pieces]


def _concluding(text: str, is_material: bool, after: list[int], belief: float) -> Draft:
    finding = "contradicted" if is_material else "supported"
    draft = Draft(type="conclusion", claim=text, depends_on=after, belief=belief, proposed_by=PLAN, assertion=Follows())
    return draft.but(finding=finding)
