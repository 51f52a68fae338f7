"""A sentence with its dates and periods picked out, as the patterns in `term_wording` expect it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property

from ..text.clauses import Clause
from ..text.sentences import sentences
from ..values.quantities import Quantity, find_quantities
from . import term_wording as words

_LONGEST_SENTENCE = 1_500


@dataclass(frozen=True)
class Fact:
    quantity: Quantity
    clause: Clause
    home: str = field(default="", compare=False)  # the label of the agreement's clause, if an amendment edited it


@dataclass(frozen=True)
class Sentence:
    text: str
    clause: Clause

    @cached_property
    def quantities(self) -> list[Quantity]:
        found = [
            Quantity("date", None, text=m[0], start=m.start(), end=m.end())
            for m in words.BLANK_DATE.finditer(self.text)
        ]
        for quantity in [*_anniversaries(self.text), *find_quantities(self.text), *recurrences(self.text)]:
            if quantity.kind == "period" and self.text.startswith(" anniversary", quantity.end):
                quantity = replace(quantity, text=f"{quantity.text} anniversary")
            free = all(quantity.end <= other.start or other.end <= quantity.start for other in found)
            if free and quantity.kind in ("date", "period"):
                found.append(quantity)
        return sorted(found, key=lambda quantity: quantity.start)

    @cached_property
    def skeleton(self) -> str:
        text = self.text
        for index, quantity in reversed(list(enumerate(self.quantities))):
            text = f"{text[: quantity.start]}<{quantity.kind[0].upper()}{index}>{text[quantity.end :]}"
        return text

    def fact(self, match: re.Match[str]) -> Fact:
        return Fact(self.quantities[int(match["value"])], self.clause)

    def find(self, forms: list[re.Pattern[str]], start: int = 0, end: int = 100_000) -> Fact | None:
        match = next((match for form in forms if (match := form.search(self.skeleton, start, end))), None)
        return self.fact(match) if match else None


def _anniversaries(text: str) -> Iterator[Quantity]:
    for match in words.ANNIVERSARY.finditer(text):
        years = words.ORDINALS.index(match["word"].lower()) + 1 if match["word"] else match["figure"]
        yield Quantity("period", Decimal(years) if years else None, "year", (), match[0], *match.span())


def recurrences(text: str) -> Iterator[Quantity]:
    for match in words.RECURS.finditer(text):
        yield Quantity(
            "period", Decimal(1), "month" if "month" in match[0].lower() else "year", (), match[0], *match.span()
        )


def sentences_with(clauses: Sequence[Clause], hint: str | re.Pattern[str]) -> Iterator[Sentence]:
    for clause in clauses:
        for text in sentences(clause.body) if re.search(hint, clause.quote) else ():
            if re.search(hint, text):
                # A superscript often comes out of a PDF as "20t h".
                text = re.sub(r"(?<=\d)(t h|s t|n d|r d)\b", lambda match: match[0][::2], text[:_LONGEST_SENTENCE])
                yield Sentence(re.sub(r" -{3,}(?= )", "", text), clause)
