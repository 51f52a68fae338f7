"""What a change does, in a sentence."""

import re
from collections.abc import Sequence

from verify_tui.presentation import one_line, swaps_between

from ..case import Case
from ..coverage import listed
from ..plans.wording import called, sentence
from ..source.contract import Contract
from ..source.parties import Party
from ..values.quantities import Quantity
from ..witnesses.edits import figures_changed, rise_of
from ..witnesses.provisions import MODALS, Provision, provisions_in
from .aligning import Pair, Unit, text_of

_QUOTED = 110
_MOST_TOLD = 3
_PERIODS = {
    "cure period": r"\b(?:cure|remed[iy])",
    "notice period": r"\bnoti[cf]",
    "time to pay": r"\bpa(?:y|id)|invoice",
}
_FIGURES = {"period": "period", "amount": "amount", "percentage": "rate", "date": "date", "count": "number"}
_DEFINES = re.compile(r"[“\"]([A-Z][^”\"]{1,50})[”\"]")


def described(case: Case, pair: Pair, parties: Sequence[Party], ours: Party | None) -> str:
    before, after = text_of(pair.before), text_of(pair.after)

    def told(stated: Provision | None) -> str:
        bound = stated.parties(parties) if stated else set()
        if not (stated and bound):
            return ""
        who = "each party" if len(bound) > 1 else "we" if ours in bound else called(*bound)
        modal = MODALS[stated.kind].replace("has", "have") if who == "we" else MODALS[stated.kind]
        return f"{who} {modal} {_quoted(stated.action.text)}"

    if pair.kind == "moved":
        return f"{_quoted(after)} moves from {pair.before[0].clause.name} to {pair.after[0].clause.name}, unchanged."
    old, new = (provisions_in(case.models, text) if text else [] for text in (before, after))
    if pair.kind != "changed":
        said = told(next(iter(new or old), None)) or _quoted(after or before)
        return f"New: {said}." if after else f"Removed: {said}."
    swaps, figures = swaps_between(before, after), [(a, b) for a, b in figures_changed(before, after) if a and b]
    lines = [_figure(a, b, before, _at(old, a.start), parties, ours) for a, b in figures]
    for swap in swaps:
        gone, come = before[slice(*swap.old)], after[slice(*swap.new)]
        if any(
            one.start <= swap.old[1] and swap.old[0] <= one.end and len(gone) < len(one.text) + 12 > len(come)
            for one, _ in figures
        ):
            continue
        was, now = _at(old, swap.old[1]), _at(new, swap.new[1])
        is_of_its_frame = (
            was
            and now
            and swap.old[0] < was.action.start
            and (was.kind, was.parties(parties)) != (now.kind, now.parties(parties))
        )
        if is_of_its_frame and told(was) and told(now):
            lines.append(f"now {told(now)}, where before {told(was).partition(' “')[0]}")
        elif gone and come:
            lines.append(f"{_quoted(gone)} becomes {_quoted(come)}")
        else:
            lines.append(f"{_quoted(gone or come)} is {'removed' if gone else 'added'}")
    lines = list(dict.fromkeys(lines))
    more = f", with {len(lines) - _MOST_TOLD} more changes to its words" * (len(lines) > _MOST_TOLD)
    return sentence("; ".join(lines[:_MOST_TOLD]) + more)


def _quoted(words: str) -> str:
    return f"“{one_line(words.strip(' ,;.') or words, _QUOTED)}”"


def _at(stated: Sequence[Provision], at: int) -> Provision | None:
    earlier = [one for one in stated if min(one.action.start, one.party.start if one.party else at) <= at]
    return earlier[-1] if earlier else next(iter(stated), None)


def _figure(
    old: Quantity, new: Quantity, text: str, stated: Provision | None, parties: Sequence[Party], ours: Party | None
) -> str:
    near = [text[old.end : old.end + 22], text[max(old.start - 60, 0) : old.start]]
    names = (name for words in near for name, form in _PERIODS.items() if re.search(form, words, re.IGNORECASE))
    is_to_cure = re.search(_PERIODS["cure period"], near[1])
    what = ("cure period" if is_to_cure else next(names, "period")) if old.kind == "period" else _FIGURES[old.kind]
    # A cure period is that of the party in breach, who is seldom the one that acts in the sentence.
    bound = stated.parties(parties) if stated and what in ("notice period", "time to pay") else set()
    is_its_own = len(bound) == 1 and stated and (what == "notice period" or stated.kind == "duty")
    whose = ("our" if ours in bound else f"{called(*bound)}'s") if is_its_own else "the"
    verb = "moves" if old.kind == "date" else {1: "rises", -1: "falls", 0: "changes"}[rise_of(old, new)]
    return f"{whose} {what} {verb} from {old} to {new}"


def reach_of(units: Sequence[Unit], contract: Contract) -> str:
    """Where a changed definition is used."""
    outline, told = contract.outline, []
    for unit in units:
        named = _DEFINES.findall(unit.clause.body if len(_DEFINES.findall(unit.clause.body)) == 1 else unit.text)
        for term in (term for term in named if outline.definitions.get(term) == unit.clause.passage):
            is_a_party = any(term in party.labels for party in contract.parties)
            names = dict.fromkeys(
                c.name for c in contract.clauses if term in c.body and term in outline.terms(c.passage)
            )
            told += [f"“{term}” is used in {listed(list(names), most=len(names))}."] if names and not is_a_party else []
    return " ".join(dict.fromkeys(told))
