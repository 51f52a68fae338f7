"""Whether someone who restates a contract has its clause number, its figure or its words right."""

import re
from collections.abc import Sequence

from verify_tui.chain import CannotDraft, Plan
from verify_tui.schema import Draft, Step

from ..assertions import Calculates, Cites, Misstates, NotQuoted, Quotes
from ..case import Case
from ..coverage import absence_credibility
from ..source.numbered import under
from ..text.clauses import Clause
from ..text.quotes import find_quote
from ..text.words import keywords
from ..values.comparison import same
from ..values.quantities import Quantity, find_quantities
from ..witnesses import CHECKER, CODE
from ..witnesses.excerpts import excerpt, focus, focus_at
from ..witnesses.judge import equal_in, judge
from ..witnesses.requests import is_a_case
from ..witnesses.retrieval import retrieve
from ..witnesses.workings import rivals_of
from . import steps

_MOST_READ = 2  # passages of the cited clause
_SAYS_SO = 0.5
_PER = re.compile(
    r"(?i)(?: ?\(\w+\))? (?:per|an?) (pound|kilo\w*|ton\w*|gram|lit[er]+|gallon|hour|day|week|month|quarter|year)"
)
_STANDS_FOR_A_NOUN = re.compile(r"(?i)\b(?:any|each|every|no|the|this|that|which|an?other|an?)(?: \w+)? $")
_SUPPOSES = re.compile(r"(?i)\b(?:if|when|suppose|say|example)\b")
_GAP = re.compile(r"\.\.\.|…|\[[^\]]*\]")
_TURNS = re.compile(r"(?i)\b(?:not?|never|neither|nor|unless|except)\b")
_DAYS = {"day": 1, "week": 7, "month": 30, "year": 360}


def clause(case: Case, number: str, claims: Sequence[str], deciding: Sequence[Clause]) -> Plan:
    """`deciding` are the passages that were found to bear the claims out."""
    whole, _, item = number.partition("(")
    cited = under(number, case.contracts)
    if not cited and any(f"({item.partition(')')[0]})" in one.quote for one in under(whole, case.contracts)):
        cited = under(whole, case.contracts)  # the item stands within a paragraph
    right = next((one for one in deciding if one in cited), None) or _bearing_out(case, claims, cited)
    if not right and not all(one.passage.label for one in deciding):
        raise CannotDraft(f"It cites clause {number}, and the passage that says this has no number that could be read.")
    passage = focus(case.models, claims[0], right or deciding[0])
    shown = yield steps.quotation(case, passage, proposed_by=CODE)
    name = case.name_of(passage.clause)
    lacks = f"clause {number} does not say so" if cited else f"there is no clause {number}"
    yield steps.conclusion(
        case,
        "supported" if right else "contradicted",
        f"Clause {number} is rightly cited." if right else f"The clause number is wrong: {lacks}. It is {name}.",
        [shown],
        evidence=[
            passage.evidence("pass" if right else "fail"),
            *(one.evidence(note="the clause that is cited") for one in cited[:1] if not right),
        ],
        proposed_by=CODE,
        assertion=Cites(number, tuple(claims), passage, tuple(_likeliest(case, claims, cited)), bool(right)),
    )


def _likeliest(case: Case, claims: Sequence[str], cited: Sequence[Clause]) -> list[Clause]:
    scores = case.models.rank(" ".join(claims), [one.text for one in cited[:40]])
    return [one for _, one in sorted(zip(scores, cited, strict=False), key=lambda pair: -pair[0])][:_MOST_READ]


def _bearing_out(case: Case, claims: Sequence[str], cited: Sequence[Clause]) -> Clause | None:
    """A contract may say a thing twice."""
    for one in _likeliest(case, claims, cited):
        judged = (judge(case, claim, [focus(case.models, claim, one)]) for claim in claims)
        if any(own and own.reading.supported > _SAYS_SO for own in judged):
            return one
    return None


def strange_figures(claim: str, steps: Sequence[Step]) -> list[Quantity]:
    """Those of a claim that stand neither in what bore it out nor in what code worked out from that."""
    shown = " ; ".join(piece.content for step in steps for piece in step.evidence if piece.type == "doc")
    worked = [
        one.result for step in steps if isinstance(step.assertion, Calculates) for one in step.assertion.derivations
    ]
    return [
        one
        for one in find_quantities(claim)
        if (one.kind != "count" or one.unit)
        and one.known
        and not equal_in(shown, one)
        and not re.match(r"an? ", one.text)
        and not (one.text == "one" and _STANDS_FOR_A_NOUN.search(claim, 0, one.start))
        if not any(same(one, other) or _is_rounded(one, other) for other in (*worked, *find_quantities(shown)))
    ]


def at_another_rate(claim: str, steps: Sequence[Step]) -> str:
    """What is wrong, if the source gives the claim's price only for another unit of weight, size or time."""
    shown = " ; ".join(piece.content for step in steps for piece in step.evidence if piece.supports == "pass")
    for one in (one for one in find_quantities(claim) if one.kind == "amount"):
        own = _PER.match(claim, one.end)
        theirs = [_PER.match(shown, other.end) for other in find_quantities(shown) if same(one, other)]
        if own and theirs and all(other and other[1][:4].lower() != own[1][:4].lower() for other in theirs):
            return f"The source gives {one} for another unit than “{own[1]}”."
    return ""


def _is_rounded(claimed: Quantity, stated: Quantity) -> bool:
    """ "A month's notice", for 30 days."""
    days = [one.value * _DAYS[one.unit] for one in (claimed, stated) if one.value and one.unit in _DAYS]
    return len(days) == 2 and claimed.unit != stated.unit and max(days) * 100 <= min(days) * 104


def figure(case: Case, claim: str, claimed: Quantity, deciding: Sequence[Clause]) -> Plan:
    """ "At least $3 million" is true of "at least $5 million", but as a restatement it is wrong."""
    home = max(deciding, key=lambda one: len(keywords(claim) & keywords(one.text)))
    passage = focus(case.models, claim, home)
    text = excerpt(case, claim, [passage])
    corrected = {
        one: claim[: claimed.start] + one.text + claim[claimed.end :] for one in rivals_of(claimed, claim, text)
    }
    readings = case.models.read(
        [(text, case.worded_for(one, case.contract_of(home), text)) for one in corrected.values()]
    )
    fits = {one: reading.supported for one, reading in zip(corrected, readings, strict=True) if reading}
    if max(fits.values(), default=0) < _SAYS_SO or (
        _SUPPOSES.search(claim[: claimed.start]) and is_a_case(case.models, claim, claimed)
    ):
        raise CannotDraft(f"{case.name_of(home).capitalize()} does not give the figure {claimed}.")
    actual = max(fits, key=fits.__getitem__)
    passage = focus_at(home, actual.text)
    shown = yield steps.quotation(case, passage, proposed_by=CODE)
    yield steps.conclusion(
        case,
        "contradicted",
        f"The figure is {actual}, not {claimed}. {shown.claim}",
        [shown],
        evidence=[passage.evidence("fail")],
        proposed_by=CHECKER,
        assertion=Misstates(corrected[actual], passage),
    )


def quotation(case: Case, words: str) -> Plan:
    pieces = [piece for piece in _GAP.split(words) if piece.strip()]
    for contract in case.contracts if not _TURNS.search(" ".join(_GAP.findall(words))) else ():
        if span := _quoted_at(contract.document.text, pieces):
            clauses, said = contract.clauses_between(*span), contract.document.text[slice(*span)]
            shown = yield steps.quotation(case, focus_at(clauses[0], said), proposed_by=CODE)
            evidence = [one.evidence("pass") for one in clauses]
            exact = Quotes((said,))
            yield steps.conclusion(
                case, "supported", "The quotation is exact.", [shown], evidence=evidence, assertion=exact
            )
            return
    if len(words.split()) < 3:  # "poison pill" may be the writer's name for something
        raise CannotDraft(f"“{words}” stands in quotation marks, and the source does not have those words.")
    nearest = focus(case.models, words, next(iter(retrieve(case, words)), case.clauses[0]))
    shown = yield steps.quotation(case, nearest, "is the nearest, and says")
    search = case.computed("search", f"Code searched all the text for “{words}”.", "fail", absence_credibility(case))
    text = f"The source does not have the words “{words}”. {shown.claim}"
    conclusion: Draft = steps.conclusion(
        case, "contradicted", text, [shown], evidence=[nearest.evidence("fail"), search]
    )
    yield conclusion.but(proposed_by=CODE, assertion=NotQuoted(tuple(pieces)))


def _quoted_at(text: str, pieces: Sequence[str]) -> tuple[int, int] | None:
    """The pieces in their order within one paragraph, with no word left out between them that turns the sense."""
    for paragraph in re.finditer(r"[^\n]+", text) if pieces[1:] else [re.match(r"(?s).*", text)]:
        assert paragraph
        spans: list[tuple[int, int]] = []
        for piece in pieces:
            at = spans[-1][1] if spans else paragraph.start()
            found = find_quote(text[at : paragraph.end()], piece)
            if not found or (spans and _TURNS.search(text, at, at + found[0])):
                break
            spans.append((at + found[0], at + found[1]))
        if spans and len(spans) == len(pieces):
            return spans[0][0], spans[-1][1]
    return None
