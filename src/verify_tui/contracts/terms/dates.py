"""Every date and deadline in a contract: those that it states, those that follow from them, and those that float."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from functools import cached_property

from verify_tui.chain import Plan

from ..case import Case
from ..plans import steps
from ..source.names import mentions
from ..source.term import as_quantity, day_of, shifted
from ..text.clauses import Clause
from ..values.dates import ORDINALS, spell
from ..values.derivation import Derivation
from ..values.quantities import Quantity, find_quantities
from ..witnesses import CODE
from ..witnesses.excerpts import Focus, focus_at, sentences_of

_NOTICE = r"(?:[’']s?)?(?: (?:prior|advance|written|clear))*(?: notice)?(?: in writing| to (?:the )?[A-Z]\w+)*"
_RELATIVE = re.compile(
    rf"\)?{_NOTICE},? (?:(?P<before>before|prior to|preceding|in advance of|ahead of)|after|following|from|of) "
)
_FURTHER = re.compile(r"[’']?s?,? (?:(?:and|but|nor|or) )(?:not? )?(?:\w+ than|at least|at most) ")
_THE_END = re.compile(
    r"(?i)(?:the )?(?:(?:scheduled )?(?:end|expiry|expiration|last day) of (?:the|this) (?:initial |original |lease )?"
    r"(?:term|lease|agreement)|expir(?:y|ation) date)\b(?! or\b)"
)
_THE_START = re.compile(r"(?i)(?:the )?(?:(?:effective|commencement|start) date|date (?:hereof|of this \w+))\b")
_ANNIVERSARY = re.compile(
    rf"(?i)(?<![\w-])({'|'.join(ORDINALS)}|(\d\d?)(?:st|nd|rd|th))(?: \(\w+\))?(?: year)? anniversary"
)
_NAMED_DAY = re.compile(r"(?:the |a |each )?((?:[A-Z]\w+ ){1,3}Date)\b")
_BREAKS = re.compile(
    r"(?i)\bbreak\b|\b(?:may|right to|option to|entitled to) (?:\w+ ){0,6}?(?:terminate|end|cancel|determine)\b"
)
_OPTION = re.compile(r"(?i)\boption\b|\b(?:may|right to|elect\w* to) (?:\w+ ){0,4}?(?:renew|extend|purchase)\b")
_OPENS = re.compile(r"(?i)\b(?:not?|nor) (?:be )?(?P<how>more|earlier|sooner) than $|\bat most $")
_IS_DUE = re.compile(
    r"(?i)\b(?:within|(?:no|not|nor) (?:later|less|fewer|more) than|at least|by|due|on or before) (?:\w+ )?$"
)
_SALUTATION = re.compile(r"(?i)dear\b|(?:ladies and )?gentlemen|sirs?\b")
_TITLE_WORDS = 9
_OF_ANOTHER_TEXT = re.compile(r"(?i)\b(?:(?:dated|made|entered into|signed)(?: as of| on)?|act of|of the \w+ of) $")


@dataclass(frozen=True)
class Dated:
    title: str
    passage: Focus
    day: date | None = None  # None where it runs from an event
    words: str = ""  # how the contract puts it
    derivation: Derivation | None = None

    @property
    def answer(self) -> str:
        return spell(self.day) if self.day else self.words


@dataclass(frozen=True)
class _Anchor:
    day: date
    sources: tuple[Clause, ...]
    assumptions: tuple[str, ...] = ()


@dataclass
class Diary:
    case: Case

    def dates(self) -> list[Dated]:
        """Those with a day come first, in order."""
        case, term = self.case, self.case.term
        read = [fact for fact in (term.made, term.start, term.effective, term.end) if fact]
        found = list(self._of_the_term())
        read += [notice.period for notice in term.notices] + [term.notice] if term.notice and found else []
        taken = {(fact.clause, str(fact.quantity)) for fact in read}
        for clause in filter(case.is_term, case.clauses):
            for sentence in sentences_of(clause) if _figures(clause.body) else ():
                text = " ".join(sentence.split())
                own = [one for one in _figures(text) if (clause, str(one)) not in taken]
                found += [one for quantity in own for one in self._at(quantity, text, focus_at(clause, sentence))]
        once = {(one.title, one.passage.clause, one.answer): one for one in found}
        return sorted(once.values(), key=lambda one: one.day or date.max)

    def _of_the_term(self) -> Iterator[Dated]:
        case, term = self.case, self.case.term
        if (start := term.effective or term.start) and (day := day_of(start.quantity)):
            yield Dated("The contract starts", focus_at(start.clause, start.quantity.text), day, start.quantity.text)
        deadline = term.next_deadline(case.as_of, case.ours(case.groups[0][0]))
        for worked in filter(None, (term.end_date(), deadline)):
            figure = term.notice if worked is deadline else term.end or term.length
            passage = focus_at(figure.clause, figure.quantity.text) if figure else focus_at(worked.sources[0], "")
            yield Dated(worked.what, passage, day_of(worked.result), worked.working, worked)

    def _at(self, quantity: Quantity, text: str, passage: Focus) -> Iterator[Dated]:
        before, title = text[: quantity.start], self._title(text, passage.clause, quantity.start)
        passage = (
            own if (own := focus_at(passage.clause, text[quantity.start :])).sentence == passage.sentence else passage
        )
        if quantity.kind == "date":
            if (day := day_of(quantity)) and not _OF_ANOTHER_TEXT.search(before) and title:
                yield Dated(title, passage, day, quantity.text)
            return
        title = title or passage.clause.name.capitalize()
        if quantity.kind == "count" and (other := _other_bound(quantity, text)):  # "12 nor less than 6 months"
            quantity = replace(quantity, kind=other.kind, unit=other.unit)
        if quantity.kind != "period" or not quantity.value:
            return
        relation = _relation(quantity, text)
        anchor = self._anchor(text[relation.end() :]) if relation else self._break_day(quantity, text)
        sign = 1 if relation and not relation["before"] else -1
        if anchor and (day := shifted(anchor.day, quantity, sign)):
            what = title if "anniversary" in quantity.text else f"{title}: {_edge(before, sign)}"
            working = f"{spell(anchor.day)} {'+' if sign > 0 else '−'} {quantity}"
            assumed = [*anchor.assumptions, *["No public holiday falls in that time."] * ("business" in quantity.unit)]
            sources = tuple(dict.fromkeys([passage.clause, *anchor.sources]))
            yield Dated(
                what, passage, day, working, Derivation(what, as_quantity(day), working, sources, tuple(assumed))
            )
        elif (due := _IS_DUE.search(before)) or (relation and "notice" in relation[0]):
            words = re.split(r"[,;.(](?!\d)", text[quantity.end :])[0].split()
            words[10:] = ["…"] * (len(words) > 10)
            start = due.start() if due else quantity.start
            title = title.replace("'s break", "'s right to terminate").replace("Break", "Termination")  # it has no day
            yield Dated(
                title,
                passage,
                None,
                " ".join([text[start : quantity.end], *words]).replace(" ’", "’").replace(" '", "'"),
            )

    def _title(self, text: str, clause: Clause, at: int) -> str:
        said = f"{clause.context} {text}"
        if named := re.match(r"[^.(]{0,30}\((?:the |each an? )?[“\"]([^”\"]+)[”\"]\)", text[at:]) or re.match(
            r"[“\"]([^”\"]+ Date)", text
        ):
            return named[1]
        kind = "Break" if _BREAKS.search(said) else "Option" if _OPTION.search(said) else ""
        holders = mentions(text, self.case.contract_of(clause).parties) if kind else []
        is_mutual = re.search(r"(?i)either party", said)
        if kind:
            return f"{holders[0][2].label}'s {kind.lower()}" if holders and not is_mutual else kind
        heading = clause.passage.heading.rpartition(" / ")[2]
        if (heading and clause.passage.label) or (heading and not _SALUTATION.match(heading) and text[:at].strip()):
            return "" if "/s/" in text.lower() else heading.capitalize() if heading.isupper() else heading
        # With no heading, the words before it say what it is for. A date by itself is only that of a letter.
        words = text[:at].split()
        return f"“{'… ' * (len(words) > _TITLE_WORDS)}{' '.join(words[-_TITLE_WORDS:])} …”" if words else ""

    def _anchor(self, text: str, depth: int = 0) -> _Anchor | None:
        """The day that these words open with."""
        term, first = self.case.term, next(iter(_figures(text)), None)
        if first and first.start <= len("the ") and (day := day_of(first)):
            return _Anchor(day, ())
        if first and first.start <= len("the ") and "anniversary" in first.text and not depth:
            origin = self._anchor(re.sub("^ of ", "", text[first.end :]), 1)
            return replace(origin, day=day) if origin and (day := shifted(origin.day, first, 1)) else None
        if (named := _NAMED_DAY.match(text)) and named[1] in self._named_days:
            return self._named_days[named[1]]
        if _THE_END.match(text) and (end := term.end_date()) and (day := day_of(end.result)):
            return _Anchor(day, end.sources, (*end.assumptions, f"The term ends on {spell(day)}, unextended."))
        # A contract may start on one day and its term on another.
        start = term.effective if "ffective" in text[:20] else term.made if "date " in text[:10] else term.start
        if _THE_START.match(text) and start and (day := day_of(start.quantity)):
            return _Anchor(day, (start.clause,), (f"It counts from {spell(day)}.",))
        return None

    @cached_property
    def _named_days(self) -> dict[str, _Anchor]:
        found = {}
        for contract in self.case.contracts:
            for name, passage in contract.outline.definitions.items():
                clause = contract.clause_of(passage)
                for one in _figures(clause.body) if name.endswith("Date") and clause not in self.case.changes else ():
                    is_its = re.search(
                        rf"{re.escape(name)}[”\"]?(?: means| is| shall mean|:)? $", clause.body[: one.start]
                    )
                    is_its = is_its or re.match(rf" \((?:the )?[“\"]{re.escape(name)}", clause.body[one.end :])
                    if is_its and (day := day_of(one)) and not re.match(r",? (?:or|and)\b", clause.body[one.end :]):
                        found[name] = _Anchor(day, (clause,))
        return found

    def _break_day(self, period: Quantity, text: str) -> _Anchor | None:
        """In "may terminate on the Break Date by giving six months' notice", the notice counts back from that day."""
        if not (_BREAKS.search(text) and re.match(rf"{_NOTICE}(?<=notice)", text[period.end :])):
            return None
        days = [
            self._anchor(text[on.end() :])
            for on in re.finditer(r"\b(?:on|with effect from|as of|effective) (?!or )", text)
        ]
        return next(filter(None, days), None)


def _figures(text: str) -> list[Quantity]:
    """With each anniversary as so many years."""
    anniversaries = [
        Quantity(
            "period", Decimal(found[2] or ORDINALS.index(found[1].lower()) + 1), "year", (), found[0], *found.span()
        )
        for found in _ANNIVERSARY.finditer(text)
    ]
    others = [one for one in find_quantities(text) if not any(a.start <= one.start < a.end for a in anniversaries)]
    return sorted([*anniversaries, *others], key=lambda one: one.start)


def _relation(period: Quantity, text: str) -> re.Match[str] | None:
    """In "not more than 12 nor less than 6 months before", both periods count from the same day."""
    return _RELATIVE.match(text, (_other_bound(period, text) or period).end)


def _other_bound(figure: Quantity, text: str) -> Quantity | None:
    further = _FURTHER.match(text, figure.end)
    return next((one for one in _figures(text) if further and one.start == further.end()), None)


def _edge(before: str, sign: int) -> str:
    if (opens := _OPENS.search(before)) and (sign < 0 or opens["how"] in ("earlier", "sooner")):
        return "first day"
    is_a_minimum = re.search(r"(?i)(?:at least|(?:less|fewer) than) $", before)
    is_last = (sign < 0 and not re.search(r"(?i)\bwithin $", before)) or (sign > 0 and _IS_DUE.search(before))
    return (
        "first day"
        if (is_a_minimum and sign > 0) or (sign < 0 and not is_last)
        else "last day"
        if is_last
        else "day reached"
    )


def plan(case: Case, dated: Dated, assumptions: list[str]) -> Plan:
    passage = dated.passage
    earlier = [(yield steps.quotation(case, passage, proposed_by=CODE))]
    if dated.derivation:
        earlier += yield from steps.calculation(case, [dated.derivation], [], [], earlier)
    answer = dated.answer if dated.derivation else dated.words
    evidence = [passage.evidence("pass"), *steps.sums_of(earlier, "pass")]
    text = f"{dated.title}: {dated.answer} ({case.name_of(passage.clause)})"
    yield steps.conclusion(
        case, "supported", text, earlier, answer=answer, asks="value", evidence=evidence, assumptions=assumptions
    )
