"""A sentence from someone's report, whose writer cannot be asked what was meant.

It is false only if no natural reading bears it out. A reading that gives its very figure is hardly met by chance.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..data import Export
from ..language.lexicon import leftovers
from ..language.translation import Translation
from ..rules import evaluate
from ..rules import meanings as m
from ..rules import tree as t
from ..wording import listed

_POINTS_BACK = re.compile(
    r"^(?:it|that|they|this)\b|\b(?:while|once the|those|these|them\w*|both|the incident|during it|other|same"
    r"|downstream|upstream|only slow)\b"
    r"|^(?:(?!name\d)\S+ )*?(?:its|their)\b"
)
_CLEARS = re.compile(r"\b(?:rul\w+ out|clears?|exonerat\w+|innocent|victim|symptom)\b")
_UNUSUALLY_SLOW = t.Selector(t.all_of(t.Compare("slowness", ">", 3), t.Compare("duration", ">", t.Duration(10**8))))
_GUESSED = "What it speaks of could only be guessed from a part of its words."
_LIKELY = 0.15  # of the best translation's probability
_TELLING = 2  # a count up to this is too easily met


class Charity(NamedTuple):
    doubt: str = ""  # why the sentence may not mean just this claim, which can then not make it false
    is_a_piece: bool = False  # of a sentence with several claims


def as_reported(
    readings: Sequence[Sequence[Translation]], export: Export, doubt: str, is_a_piece: bool
) -> list[list[Translation]]:
    best = readings[0][0].proposed
    others = [
        parts[0]
        for parts in readings[1:]
        if len(parts) == 1 and best and (own := parts[0].proposed) and own.probability >= _LIKELY * best.probability
    ]
    return [
        [
            _charitably(part, others, export, doubt or _lost_subject(part, is_a_piece or len(parts) > 1))
            for part in parts
        ]
        for parts in readings
    ]


def _charitably(own: Translation, others: Sequence[Translation], export: Export, doubt: str) -> Translation:
    def holds(rule: t.Rule) -> bool | None:
        return evaluate(rule, export.index_for(rule)).holds

    if not (proposed := own.proposed):
        return own
    if t.is_question(own.rule):
        return _doubted(own, "It was read as a question, and so nothing in it was tested.")
    if anaphor := _POINTS_BACK.search(proposed.sentence):
        doubt = f"It may turn on what “{anaphor[0].split()[-1]}” refers to."
    if own.diagnosed:
        return _diagnosed(own, export, doubt)
    index = export.index_for(own)
    result = evaluate(own.rule, index)
    measure = own.rule.measure if isinstance(own.rule, t.Bound) else None
    is_a_moment = isinstance(measure, t.Timing) and measure.fields[0] in t.INSTANTS
    if is_a_moment and result.holds is None and isinstance(measure, t.Timing) and not own.is_loose:
        # To say when something began is to say that it happened.
        own = replace(own, rule=t.Exists(measure.spans), scope=t.EVERY_SPAN, rivals=())
        result = evaluate(own.rule, index)
    if result.holds is not False:
        is_idle = result.holds and own.is_loose and not _names_a_figure(own.rule) and not isinstance(own.rule, t.Exists)
        return _doubted(own, _GUESSED) if is_idle else own
    opposite = t.denied(own.rule)  # it holds whenever the claim does not, and the other witnesses have ruled it out
    rivals = [(rival.meaning, rival.rule) for rival in own.rivals if not rival.stricter and not rival.unsettles]
    for meaning, rule in (*rivals, *_counted_otherwise(own.rule)):
        if t.is_question(rule) or rule == opposite or not holds(rule):
            continue
        if _names_a_figure(rule) and "4xx answers too" not in meaning:  # that one is a common mistake
            assumed = (*own.assumptions, f"The sentence is about {meaning}.")
            return replace(own, rule=rule, rivals=(), assumptions=assumed)
        return _doubted(own, f"It holds if it is about {meaning}.")
    for other in others:
        if not other.diagnosed and not t.is_question(other.rule) and other.rule != opposite and holds(other.rule):
            return _doubted(own, f"It holds if it means: {other.wording}.")
    if isinstance(own.rule, t.Each) and isinstance(bound := own.rule.rule, t.Bound) and _is_exact(bound):
        spread = evaluate(replace(own.rule, rule=bound.measure), index).figures.values
        limits = [to for _, to in bound.limits if isinstance(to, int | float)]
        if spread and limits and spread[0] < spread[2] and spread[0] <= max(limits) and min(limits) <= spread[2]:
            return _doubted(own, "It holds in some requests, and may be meant as typical.")
    if doubt:
        return _doubted(own, doubt)
    left = leftovers(proposed.sentence, proposed.query)
    if words := [*left.foreign, *left.unused, *left.unknown]:
        return _doubted(own, f"It may turn on words that the rule leaves out: {listed(words)}.")
    if own.is_loose:
        return _doubted(own, _GUESSED)
    if own.assumptions and _names_a_figure(own.rule) and not result.figures.found:
        return _doubted(own, "Nothing at all was found of what it gives a figure for, so that may have another name.")
    return own


def _lost_subject(own: Translation, is_a_piece: bool) -> str:
    is_of_all = not any(isinstance(node, t.Compare) and node.field in (t.SERVICE, "name") for node in t.nodes(own.rule))
    return "This part of the sentence may share its subject with another." * (is_a_piece and is_of_all)


def _diagnosed(own: Translation, export: Export, doubt: str) -> Translation:
    asked = own.diagnosed
    assert asked
    assert isinstance(own.rule, t.Exists)
    if asked.asks == "bottleneck":
        # An incident is in the requests that were slow for their kind, and not in the jobs that always take longest.
        unusual = t.both(own.rule.spans, _UNUSUALLY_SLOW)
        if export.index.select(t.both(unusual, m.REQUESTS)):
            own = replace(own, rule=t.Exists(unusual))
    if own.is_loose:
        doubt = _GUESSED
    if own.proposed and _CLEARS.search(own.proposed.sentence) and not asked.denied:
        doubt = "It may be meant to clear what it names."
    return _doubted(own, doubt) if doubt else own


def _doubted(own: Translation, why: str) -> Translation:
    return replace(own, misnamed=(*own.misnamed, why))


def _is_exact(rule: t.Bound) -> bool:
    return len(rule.limits) == 2 or rule.limits[0][0] == "="


def _names_a_figure(rule: t.Rule) -> bool:
    if not isinstance(rule, t.Bound):
        return False
    limits = rule.limits
    return len(limits) == 2 or any(op == "=" and isinstance(to, int | float) and to > _TELLING for op, to in limits)


def _counted_otherwise(rule: t.Rule) -> Iterator[tuple[str, t.Rule]]:
    """People count requests, calls and errors without saying which spans stand for them."""
    measure = rule.measure if isinstance(rule, t.Bound) else rule
    if isinstance(rule, t.Never):
        yield "errors other than 4xx answers", t.Never(t.Join(rule.spans, "-", m.REJECTED))
    if not isinstance(rule, t.Bound) or not isinstance(measure, t.Count | t.Share | t.Timing) or t.mentions_logs(rule):
        return
    is_a_moment = isinstance(measure, t.Timing) and measure.fields[0] in t.INSTANTS
    answers: dict[str, t.Spanset] = {"": t.EVERY_SPAN, "without 4xx answers": t.Join(t.EVERY_SPAN, "-", m.REJECTED)}
    kinds: dict[str, t.Spanset] = {
        "the calls that were received": m.INCOMING,
        "whole requests": m.REQUESTS,
        "the calls that were made": m.CALLING,
    }
    for meaning, kind in {"": t.EVERY_SPAN, **({} if is_a_moment else kinds)}.items():
        for without, kept in answers.items():
            if isinstance(measure, t.Share):
                other: t.Measure = t.Share(t.both(measure.scope, kind), t.both(measure.spans, kept))
            else:
                other = replace(measure, spans=t.both(t.both(measure.spans, kind), kept))
            if meaning or without:
                yield (
                    ", ".join(filter(None, (meaning, without))) if meaning else "all but 4xx answers",
                    t.Bound(other, rule.limits),
                )
    if isinstance(measure, t.Count) and measure.group == "spans":
        yield "the number of traces", t.Bound(replace(measure, group="traces"), rule.limits)
