"""A contract's sentences with its defined terms written out, and the figures in them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise
from typing import Literal

from verify_tui.contracts.case import Case
from verify_tui.contracts.text.clauses import Clause
from verify_tui.contracts.values.numbers import plain
from verify_tui.contracts.values.quantities import Quantity, find_quantities
from verify_tui.contracts.witnesses.excerpts import Focus, focus_at, sentences_of

Operator = Literal["<", "<=", ">", ">="]
_NAME = r"[A-Z][\w-]*(?: (?:of |and )?[A-Z][\w-]*){0,4}"
_DEFINES = (
    re.compile(
        rf"[“\"]({_NAME})[”\"],? (?:means|shall mean|is|are|refers to|shall be|will be)\b:? ((?:[^“\";]|; (?=[a-z]))+)"
    ),
    re.compile(rf"^({_NAME})\t(?:\w+: )?([^\t]+)$"),
    re.compile(rf"^(?:The )?({_NAME})(?: means| is(?= the\b| \W?\d)|:) (.+)"),
)
_NAMED_AFTER = re.compile(rf"\((?:the |an? )?[“\"]({_NAME})[”\"]\)")
_TIME = re.compile(
    r"(?i)(?<![\w.,])(\d{1,9}(?:,\d{3}){0,3}(?:[.,]\d{1,6})?|one|two|three|four|five|ten|half a)\)?[ -]?(ms|msecs?"
    r"|milliseconds?|s|secs?"
    r"|seconds?)\b\)?"
)
_WORDS = {"one": "1", "two": "2", "three": "3", "four": "4", "five": "5", "ten": "10", "half a": "0.5"}
_POINTS = re.compile(
    r"(?i)(?:(\d+(?:\.\d+)?|one|two|three|four|five|ten|half a)\)? )?(?:full |whole |complete )?percentage points?"
)
_LESS = r"(?:less|lower|fewer|shorter|faster|below|under|beneath|short of)"
_MORE = r"(?:more|greater|higher|longer|slower|above|over|exceed\w*|in excess of|beyond)"
_NOT = r"(?:\bnot?|\bnever|n[’']t|\bcannot|in no event) (?:[a-z]+ ){0,2}?"
_BEFORE: list[tuple[str, Operator]] = [
    (
        rf"≥|>=|at least|at or (?:above|over)|equal to or {_MORE}|{_MORE} than or equal to|{_NOT}{_LESS}"
        rf"|minimum(?: of)?",
        ">=",
    ),
    (
        rf"≤|<=|at most|at or (?:below|under)|equal to or {_LESS}|{_LESS} than or equal to|{_NOT}{_MORE}"
        rf"|up to(?: and including)?|within|maximum(?: of)?",
        "<=",
    ),
    (rf"<|\b{_LESS}", "<"),
    (rf">|\b{_MORE}", ">"),
]
_AFTER: list[tuple[str, Operator]] = [
    (rf"(?:or|and) (?:{_MORE}|better|up\b)(?! than| \d)|\+", ">="),
    (rf"(?:or|and) {_LESS}(?! than| \d)", "<="),
]


@dataclass(frozen=True)
class Figure:
    kind: Literal["time", "percentage", "amount"]
    value: Decimal  # a time is in milliseconds
    start: int = 0
    end: int = 0
    unit: str = ""
    operator: Operator | None = None  # where it is a limit

    def __str__(self) -> str:
        if self.kind == "amount":
            return str(Quantity("amount", self.value, self.unit))
        return plain(self.value) + (" ms" if self.kind == "time" else "%")

    def admits(self, value: Decimal) -> bool:
        return {"<": value < self.value, "<=": value <= self.value, ">": value > self.value}.get(
            self.operator or "", value >= self.value
        )


@dataclass(frozen=True)
class Line:
    """A sentence, list item or table row."""

    passage: Focus
    text: str  # a term that stands for a figure is replaced by it
    lead_in: str
    meanings: str  # of its other defined terms
    definitions: tuple[Focus, ...]  # that were used

    @property
    def heading(self) -> str:
        return self.passage.clause.passage.heading

    @property
    def figures(self) -> list[Figure]:
        return figures_in(self.text)


def figures_in(text: str) -> list[Figure]:
    found = [
        Figure("time", _number(match[1]) * (1 if match[2][0] in "mM" else 1000), *match.span())
        for match in _TIME.finditer(text)
    ]
    found += [Figure("percentage", _number(match[1] or "1"), *match.span()) for match in _POINTS.finditer(text)]
    for one in find_quantities(
        re.sub(r"(?<=\d)(%?) ?(?:[-–]|to) ?(?=\d)", lambda m: "%".ljust(len(m[0])) if m[1] else m[0], text)
    ):
        is_free = not any(other.start < one.end and one.start < other.end for other in found)
        if is_free and one.value is not None and one.kind in ("percentage", "amount"):
            found.append(
                Figure("amount" if one.kind == "amount" else "percentage", one.value, one.start, one.end, one.unit)
            )
    return list(_with_operators(text, sorted(found, key=lambda figure: figure.start)))


def _number(written: str) -> Decimal:
    return Decimal(re.sub(r",(?=\d\d?$)", ".", _WORDS.get(written.lower(), written)).replace(",", ""))


def _with_operators(text: str, figures: list[Figure]) -> Iterator[Figure]:
    operators: list[Operator | None] = []
    for figure in figures:
        before, after = text[: figure.start][-80:], text[figure.end :]
        stated = [op for words, op in _AFTER if re.match(rf"(?i) ?(?:{words})", after)]
        stated += [
            op
            for words, op in _BEFORE
            if re.search(rf"(?i)(?:{words})(?: than)?(?: (?:an?|the))? ?(?:[a-z-]+ ){{0,3}}?\(?$", before)
        ]
        operators.append(next(iter(stated), None))
    for at, (low, high) in enumerate(pairwise(figures)):
        joint = re.fullmatch(
            r" ?(?:[-–—]|to|through|(and)) ?(?:< ?|(?:just )?(?:less than|under|below) )?", text[low.end : high.start]
        )
        if joint and low.kind == high.kind and (not joint[1] or "etween" in text[: low.start][-12:]):
            is_rising = low.value < high.value
            operators[at] = operators[at] or (">=" if is_rising else "<=")
            operators[at + 1] = operators[at + 1] or ("<=" if is_rising else ">=")
    for figure, operator in zip(figures, operators, strict=True):
        yield Figure(figure.kind, figure.value, figure.start, figure.end, figure.unit, operator)


def lines_of(case: Case) -> list[Line]:
    """Of all that is in force. A recital may define a term too."""
    stated = [(clause, one) for clause in case.clauses if clause not in case.changes for one in _sentences(clause)]
    terms: dict[str, tuple[str, Focus]] = {}
    for clause, sentence in stated:
        for name, meaning in (match.groups() for form in _DEFINES for match in form.finditer(sentence)):
            terms.setdefault(name, (meaning.strip(" ,."), focus_at(clause, sentence)))
        for named in _NAMED_AFTER.finditer(sentence):
            if not figures_in(meaning := re.split(r"[,;] |\) ", sentence[: named.start()])[-1][-60:]):
                terms.setdefault(named[1], (meaning.strip(), focus_at(clause, sentence)))
    return [
        _written_out(focus_at(clause, sentence), sentence, terms) for clause, sentence in stated if case.is_term(clause)
    ]


def _sentences(clause: Clause) -> list[str]:
    """A row that has both a target and its credit is two: the promise, and what is given if it is missed."""
    if "\t" not in clause.quote:
        return sentences_of(clause)
    cells = clause.quote.split("\n")[-1].split("\t")
    credits = [cell for cell in cells if re.match(r"(?i)[^:]*\b(?:credit|rebate|penalty)[^:]*: ", cell)]
    if not credits or not any(
        re.match(r"(?i)(?:target|objective|commitment|service level|SL[AO])\b", one) for one in cells[1:]
    ):
        return ["\t".join(cells)]
    return ["\t".join(one for one in cells if one not in credits), "\t".join([cells[0], *credits])]


def _written_out(passage: Focus, sentence: str, terms: dict[str, tuple[str, Focus]]) -> Line:
    document, lead_in = passage.clause.document, passage.clause.passage.lead_in
    opening = document.text[slice(*lead_in)] if lead_in else ""
    text, meanings, used = sentence, "", []
    for _ in range(2):  # a definition may use another
        for name in sorted(terms, key=len, reverse=True):
            meaning, source = terms[name]
            form = rf"(?<![\w“\"])(?:[Tt]he )?{re.escape(name)}(?:e?s)?\b(?![”\"])"
            if (
                source in used
                or source.sentence == passage.sentence
                or not re.search(form, f"{opening} {text} {meanings}")
            ):
                continue
            own = figures_in(meaning)
            if len(own) == 1 and own[0].start < 12 and own[0].kind != "amount" and "minus" not in meaning:
                text, meanings = (re.sub(form, str(own[0]), one) for one in (text, meanings))
            elif len(own) == 1 and own[0].start < 12 and re.search(r"(?i)\b(?:cap|ceiling|maximum)\b", name):
                text = re.sub(form, str(own[0]), text)
            else:
                meanings += f" {name}: {meaning}."
            used.append(source)
    return Line(passage, text, opening, meanings.strip(), tuple(used))


def name_given_in(text: str) -> str:
    match = _NAMED_AFTER.search(text)
    return match[1] if match else ""
