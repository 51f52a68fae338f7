"""Questions whose answer is the source's own words: several items, or a clause by its number."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

from verify_tui.chain import CannotDraft, Plan, Revisable
from verify_tui.inference.calibration import log_odds
from verify_tui.schema import MAX_DECIDING, Attempt, Draft

from ..assertions import Item, Lists
from ..case import Case
from ..source.numbered import number_in, under
from ..text.clauses import Clause
from ..text.words import keywords
from ..witnesses import CODE, RANKER
from ..witnesses.excerpts import focus, focus_at, focus_on, sentences_of
from ..witnesses.provisions import Provision, is_about, provisions_in
from ..witnesses.retrieval import retrieve
from . import steps, value
from .wording import names, sentence

_MOST_CLAUSES = 8
_MOST_LISTS = 3
_MOST_ITEMS = 20
_MOST_SHOWN = 9
_BEARS = 0.05
_MARKER = re.compile(r"(?<!\w)\((?:[a-z]|[ivx]{1,4}|\d{1,2})\) ")
_REFERS = re.compile(r"(?i)(?:section|clause|paragraph)s? [\d.]*(?:\(\w{1,4}\),? (?:and |or )?)*$")
_SERIES = re.compile(r"[,;]\s[^,;]{2,150}[,;]?\s(?:and|or)\s")
# How far a sentence may fall behind the likeliest, in log odds.
_BESIDE_THE_BEST = 4
_BESIDE_A_SERIES = 2.5
_SAME_KIND = {"no_right": "prohibition"}


def numbered(case: Case, claim: str) -> tuple[str, list[Clause]] | None:
    """The clause that a claim names by its number, with all that is under it."""
    if not (label := number_in(claim)):
        return None
    if clauses := under(label, case.named_in(claim)):
        return label, clauses
    raise CannotDraft(f"No clause is numbered {label}. Supply another number; `verify-tui inspect FILE` lists them.")


def show(case: Case, question: str, label: str, clauses: Sequence[Clause]) -> Plan:
    in_force = list(dict.fromkeys(case.changes[one].new if one in case.changes else one for one in clauses))
    shown = []
    for clause in in_force[:_MOST_SHOWN]:
        shown.append((yield steps.quotation(case, focus_at(clause, ""), proposed_by=CODE)))
    if len(in_force) > _MOST_SHOWN:
        case.note(f"The answer gives the first {_MOST_SHOWN} of the {len(in_force)} passages under {label}.")
    answer = " ".join(clause.body for clause in in_force[:_MOST_SHOWN])
    evidence = [focus_at(clause, "").evidence("pass") for clause in in_force[:_MOST_SHOWN]]
    text = f"{'Clause ' * (label[0].isdigit() or ' ' not in label)}{label} reads: “{answer}”"
    yield steps.conclusion(case, "supported", text, shown, answer=answer, asks="value", evidence=evidence)


def plan(case: Case, question: str) -> Plan:
    relevance = retrieve(case, question)
    worded = case.worded_for(question, case.named_in(question)[0])
    items = _enumerated(case, worded, relevance) or _scattered(case, question, worded, relevance)
    if not items:
        yield from value.plan(case, question)
        return
    earlier = yield from steps.who_we_are(case, question)

    def revise(failure: Attempt) -> Draft | None:
        stray = {piece.deciding for check in failure.verification.checks for piece in check.found}
        kept = [item for item in failure.draft.assertion.items if item.passage.deciding not in stray]
        return _listing(case, question, kept) if stray and kept else None

    step = yield Revisable(_listing(case, question, items[:_MOST_ITEMS]), revise)
    said: Lists = step.assertion
    answer = "; ".join(text for text, *_ in said.items)
    source = names(case, (one.passage.clause for one in said.items))
    whole = f"No passage beyond {source} adds to the list. The ranker read {len(relevance)} of {len(case.clauses):,}."
    yield steps.conclusion(
        case, "supported", f"{answer} ({source})", [*earlier, step], answer=answer, asks="value", assumptions=[whole]
    )


def _listing(case: Case, question: str, items: Sequence[Item]) -> Draft:
    by_clause: dict[Clause, list[str]] = {}
    for text, passage, *_ in items:
        by_clause.setdefault(passage.clause, []).append(f"“{text}”")
    passages = {one.passage.clause: one.passage for one in reversed(items)}
    return Draft(
        type="observation",
        claim=" ".join(sentence(f"{case.name_of(clause)}: {', '.join(texts)}") for clause, texts in by_clause.items()),
        reasoning=f"Each answers the question: {question}",
        evidence=[passages[clause].evidence("pass") for clause in by_clause],
        proposed_by=RANKER,
        assertion=Lists(question, tuple(items)),
    )


def _item(words: str, longest: int = 240) -> str:
    """Short, and without the semicolons that part a list's items."""
    plain = re.sub(r"[,;.:]?(?: (?:and|or|and/or))?[,;.:]?$", "", " ".join(words.lstrip("•·-–* ").split())).replace(
        "; ", ", "
    )
    return plain if len(plain) <= longest else plain[:longest].rpartition(" ")[0]


def _enumerated(case: Case, question: str, relevance: Mapping[Clause, float]) -> list[Item]:
    """The items of the list that the likeliest clause opens, holds or belongs to."""
    best, score = next(iter(relevance.items()), (None, 0.0))
    if best is None or score < _BEARS:
        return []
    for clause in [one for one in list(relevance)[:_MOST_LISTS] if relevance[one] > 0.7 * score]:
        if len(members := _members(case, question, clause, relevance)) > 1:
            passages = [focus_at(member, "") for member in members if case.is_term(member)]
            return [Item(_item(passage.sentence), passage, score) for passage in passages]
        if clause is best and (inside := _inside(case, question, best, score)):
            return inside
    return []


def _members(case: Case, question: str, clause: Clause, relevance: Mapping[Clause, float]) -> list[Clause]:
    own, clauses, score = clause.passage, case.contract_of(clause).clauses, max(relevance.values())
    under = [c for c in clauses if c.passage.lead_in and own.start <= c.passage.lead_in[0] < own.end]
    beside = [c for c in clauses if own.lead_in and c.passage.lead_in == own.lead_in]
    # One item of a list about other things must not bring it all, so its lead-in or most of it must bear too.
    mostly_bears = sum(relevance.get(one, 0) > score / 4 for one in beside) > max(len(beside) / 2, 2)
    is_asked = (mostly_bears and relevance[clause] == score) or (
        beside and case.models.rank(question, [clause.context])[0] > score / 4
    )
    return under or (beside if is_asked else [])


def _inside(case: Case, question: str, best: Clause, score: float) -> list[Item]:
    lists = {text: parts for text in sentences_of(best) if len(parts := _parts_of(text)) > 1}
    text = focus(case.models, question, best).sentence
    if lists and text not in lists:  # the best sentence may only speak of the list: "The above shall be Cause."
        [top, *scores] = case.models.rank(question, [" ".join(one.split()) for one in (text, *lists)])
        text = list(lists)[scores.index(max(scores))] if max(scores) > top / 4 else text
    return [Item(_item(part), focus_at(best, part), score) for part in lists.get(text, ())]


def _parts_of(text: str) -> list[str]:
    markers = [
        marker
        for marker in _MARKER.finditer(text)
        if not _REFERS.search(before := text[: marker.start()])
        and (marker[0][1].isalpha() or not re.search(r"(?i)[a-z] $", before))  # "ten (10) days"
    ]
    cuts = [*((marker.start(), marker.end()) for marker in markers), (len(text), 0)]
    return [text[start:end] for (_, start), (end, _) in pairwise(cuts) if text[start:end].strip(" ,;")]


def _scattered(case: Case, question: str, worded: str, relevance: Mapping[Clause, float]) -> list[Item]:
    """Sentences that bear on the question. Where it asks for one party's rights or duties, only those."""
    asked = next(iter(provisions_in(case.models, worded)), None)
    likely = [clause for clause in relevance if case.is_term(clause)][:_MOST_CLAUSES]
    own = [(clause, text) for clause in likely for text in sentences_of(clause)[:8]]
    scores = case.models.rank(worded, [f"{clause.context} {text}".strip() for clause, text in own])
    best, (_, top) = max(zip(scores, own, strict=True), key=lambda pair: pair[0], default=(0.0, (None, "")))
    # A sentence that runs through a series is mostly the whole answer.
    least = max(log_odds(best) - (_BESIDE_A_SERIES if _SERIES.search(top) else _BESIDE_THE_BEST), log_odds(_BEARS))
    kept = [
        (focus_on(case.models, worded, clause, text), score, fit or 0)
        for (clause, text), score in zip(own, scores, strict=True)
        if (fit := _fits(case, clause, text, asked)) or (fit is None and log_odds(score) > least)
    ]
    found = [
        Item(_item(one.deciding, MAX_DECIDING) if _SERIES.search(one.sentence) else _item(one.gist), one, score, fit)
        for one, score, fit in kept
    ]
    return sorted(found, key=lambda item: item.passage.clause.passage.start)


def _fits(case: Case, clause: Clause, text: str, asked: Provision | None) -> float | None:
    """How surely the sentence gives the party asked about that kind of provision on that subject. None if unclear."""
    parties = case.contract_of(clause).parties
    if not asked or not (actors := asked.parties(parties)):
        return None
    subject = keywords(asked.action.text) - keywords("rights obligations duties do")
    stated = [
        one
        for one in provisions_in(case.models, text)
        if one.parties(parties) and (not subject or is_about(subject, one.action.text))
    ]
    kind = _SAME_KIND.get(asked.kind, asked.kind)
    own = [one for one in stated if actors & one.parties(parties) and _SAME_KIND.get(one.kind, one.kind) == kind]
    return max((one.certainty for one in own), default=0) if stated else None
