"""Meanings that a contract gives its own words and figures: which days it counts, in what units, in what order."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import partial
from typing import Literal

from ..text.clauses import Clause
from ..text.sentences import sentences
from ..values.dates import spell
from ..values.numbers import IN_WORDS, SCALE, plain, value_of
from ..values.quantities import find_quantities
from .contract import Contract

Rewording = Callable[[str], str]

_HINT = re.compile(r"(?i)\bdays?\b|thousands|millions|000|\bdd\b|figures|numerals|numbers|digits|[$£€] ?[mk]\)")
_DAYS_MEAN = re.compile(
    r"(?i)(?:(?:[\"“‘']|(?:^|[.,:] )(?:the (?:word|term) |an? |all )?)(?P<term>days?)(?:\(s\))?[\"”’']?"
    r"(?: or [\"“‘']?days[\"”’']?)?,? (?:(?:shall|will) )?(?:means?|refers? to|are|is|be)"
    r"|\b(?:references?|periods?|time limits?)\b[^.;]{0,50}?\b(?:to|in|of) (?:an? |a number of )?[\"“‘']?days?[\"”’']?"
    r"[^.;\d]{0,40}? (?:are|is|be|means?|refers?))"
    r"(?: (?:deemed|construed|read|counted|calculated|measured|to|be|as|in|an?|any|references?))* "
    r"(?:(?P<kind>business|working|banking|calendar) days?|(?:week)?days?,? (?:other than|except|excluding|that is not)"
    r"[^.;]{0,20}(?:saturday|weekend))"
)
_PERIOD = re.compile(rf"(?i)(?P<number>(?:\d\)?|{IN_WORDS})[ -])(?P<days>days?)\b(?! (?:a|per|each) (?:week|year))")
_MONEY = r"(?:[A-Z]{0,2}[$£€¥]|USD|GBP|EUR|CHF|HKD|RMB|CNY|JPY)"
_UNIT_MARK = (
    rf"\((?:(?:amounts |figures )?in )?(?P<currency>{_MONEY})? ?(?:in )?(?P<unit>['’]?000s?|thousands|millions"
    r"|(?<=[$£€])[mk]|(?<=[A-Z]{3} )[mk])(?: of [\w .]+)?(?:, except[^()]*)?\)"
)
_UNITS_ARE = re.compile(
    r"(?i)\b(?:amounts|figures|sums|prices|fees|values|numbers|charges|costs)\b[^.;]{0,60}?"
    r"(?:\b(?:are|is|be)(?: (?:stated|expressed|shown|given|presented|quoted))?|(?<=s)) in (?:units of )?"
    rf"(?:{_MONEY} ?)?(?P<unit>thousands|millions|['’]?000s?)\b"
)
_FIGURE = r"\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?"
_PRICED_CELL = re.compile(
    rf"(?i)(?P<head>\b(?:fee|price|amount|cost|rent|charge|total|budget|revenue|cap|value)s?: )(?P<figure>{_FIGURE})"
    r"(?![\d%]|[.,/]\d| ?(?:%|days|months|years))"
)
_MARKED_CELL = re.compile(rf"(?i) ?{_UNIT_MARK}: (?P<own>{_MONEY} ?)?(?P<figure>{_FIGURE})(?![\d%])")
_DATE_ORDER = re.compile(
    r"(?i)\b(?:(?P<day>(?:day|dd)\W{1,3}(?:then )?(?:month|mm)\W{1,3}(?:and |then )*(?:year|yy)|day[- ]first"
    r"|day (?:comes |is written )?(?:first|before the month))"
    r"|(?:month|mm)\W{1,3}(?:then )?(?:day|dd)\W{1,3}(?:and |then )*(?:year|yy)|month[- ]first"
    r"|month (?:comes |is written )?(?:first|before the day))"
)
_NUMERIC_DATE = re.compile(r"(?<![\d./])(\d\d?)([-/.])(\d\d?)\2((?:19|20|21)\d\d|(?<=/)\d\d)(?![\d/])")
_FIGURES = r"figures?|numerals?|numbers?|digits|numeric\w*"
_WHICH_PREVAIL = re.compile(
    rf"(?i)\b(?:(?P<words>words|written (?:amount|form))|{_FIGURES})(?: (?:shall|will|must|always|are to|is to))* "
    r"(?:prevails?|controls?|governs?|takes? (?:precedence|priority)|overrides?|appl(?:y|ies)|be (?:followed|used))"
)
_NAMED_UNIT = r"(?: (?:[A-Za-z.]+ ){0,2}?(?:dollars?|pounds?(?: sterling)?|euros?|yen|yuan|francs?|per ?cent))?"
_IN_FIGURES = (
    rf"(?P<figures>(?:{_MONEY} ?)?(?P<figure>(?:{_FIGURE})(?:{SCALE})?)%?(?: (?:business )?(?:day|month|year)s?)?)"
)
_PAIRS = [
    re.compile(rf"(?i)\b(?P<words>{IN_WORDS}){_NAMED_UNIT} \({_IN_FIGURES}\)"),
    re.compile(
        rf"(?i){_IN_FIGURES} \((?:in words:? |say:? )?(?P<words>{IN_WORDS})(?! of\b){_NAMED_UNIT}(?: days| only)?\)"
    ),
]


@dataclass(frozen=True)
class Convention:
    clause: Clause  # that states it
    subject: Literal["days", "units", "dates", "figures"]
    reword: Rewording
    scope: frozenset[Clause] | None = None  # None for the agreement and all that is made under it


def find_conventions(contract: Contract) -> list[Convention]:
    """Those with a narrower scope first, as they come before a general one."""
    likely = (clause for clause in contract.clauses if _HINT.search(clause.body))
    found = [
        one for clause in likely for sentence in sentences(clause.body) for one in _read(sentence, clause, contract)
    ]
    return sorted(found, key=lambda one: len(one.scope) if one.scope is not None else len(contract.clauses) + 1)


def _read(sentence: str, clause: Clause, contract: Contract) -> Iterator[Convention]:
    if days := _DAYS_MEAN.search(sentence):
        kind = "calendar" if (days["kind"] or "").lower() == "calendar" else "Business"
        # Where the contract counts both "Days" and "days", only the defined ones are meant.
        is_exact = days["term"] in ("Day", "Days") and bool(re.search(r"[\d)] Days?\b", contract.document.text))
        yield Convention(clause, "days", partial(_days, kind, is_exact), _scope(sentence, clause, contract))
    if _MARKED_CELL.search(sentence):
        yield Convention(clause, "units", _marked_cells, frozenset([clause]))
    elif "\t" not in clause.quote and (
        units := _UNITS_ARE.search(sentence) or re.search(f"(?i){_UNIT_MARK}", sentence)
    ):
        scope = _scope(sentence, clause, contract) or _figures_near(sentence, clause, contract)
        yield Convention(clause, "units", partial(_scaled, _size(units["unit"]), _currency(sentence)), scope)
    if (order := _DATE_ORDER.search(sentence)) and re.search(r"(?i)\bdates?\b", clause.text):
        yield Convention(clause, "dates", partial(_dates, bool(order["day"])), _scope(sentence, clause, contract))
    is_about_both = re.search(r"(?i)\bwords\b", sentence) and re.search(rf"(?i)\b(?:{_FIGURES})\b", sentence)
    if is_about_both and (which := _WHICH_PREVAIL.search(sentence)):
        yield Convention(clause, "figures", partial(_settled, bool(which["words"])), _scope(sentence, clause, contract))


def _scope(sentence: str, clause: Clause, contract: Contract) -> frozenset[Clause] | None:
    """The clause or the schedule that a convention says it is for."""
    named = re.search(
        r"(?i)\b(?:in|of|for|under) "
        r"(?:this (?:(?P<clause>clause|section|article|paragraph)|schedule|exhibit|annex|appendix)"
        r"|(?P<label>(?:clause|section|schedule|exhibit|annex|appendix) (?:\d+(?:\.\d+)*|(?-i:[A-Z])\b)))",
        f"{sentence} {clause.context}",
    )
    if not named:
        return None
    if named["label"]:
        return frozenset(map(contract.clause_of, contract.outline.clause(named["label"]))) or frozenset([clause])
    return _section(clause, contract) if named["clause"] else frozenset(contract.part_of[clause].clauses)


def _section(clause: Clause, contract: Contract) -> frozenset[Clause]:
    def top(one: Clause) -> str:
        return re.split(r"[.(]", one.passage.label)[0] or one.passage.heading

    return frozenset(one for one in contract.part_of[clause].clauses if top(one) == top(clause))


def _figures_near(sentence: str, clause: Clause, contract: Contract) -> frozenset[Clause]:
    """A note on units is for the figures beside it, unless it stands apart from any or speaks of the whole."""
    section, part = _section(clause, contract), contract.part_of[clause]
    has_figures = any("\t" in one.quote or re.search(rf"{_MONEY} ?[1-9]", one.body) for one in section)
    if re.search(r"(?i)\bin this (?:agreement|contract|lease)|\bherein\b", sentence):
        return frozenset(contract.clauses)
    if re.search(r"(?i)\btable\b", sentence):
        return frozenset(one for one in (section if has_figures else part.clauses) if "\t" in one.quote) or section
    if part is not contract.body:
        return frozenset(part.clauses)
    return section if has_figures or not _UNITS_ARE.search(sentence) else frozenset(contract.clauses)


def _days(kind: str, is_exact: bool, text: str) -> str:
    def counted(period: re.Match[str]) -> str:
        if is_exact and period["days"].islower():
            return period[0]
        return f"{period['number']}{kind} {period['days'].title() if kind.istitle() else period['days']}"

    return _PERIOD.sub(counted, text)


def _size(unit: str) -> int:
    return 10**6 if unit[0] in "mM" else 10**3


def _currency(sentence: str) -> str:
    if sign := re.search(_MONEY, sentence):
        return sign[0] + " " * sign[0].isalpha()
    names = {"dollar": "$", "pound": "£", "sterling": "£", "euro": "€"}
    return next((sign for name, sign in names.items() if name in sentence.lower()), "")


def _times(figure: str, size: int) -> str:
    return plain(Decimal(figure.replace(",", "")) * size)


def _scaled(size: int, currency: str, text: str) -> str:
    for amount in reversed(find_quantities(text)):
        figure = re.fullmatch(rf"(\D*)({_FIGURE})( [A-Z]{{3}})?", amount.text)
        is_exempt = re.match(r"(?i) (?:per|a) share", text[amount.end :])
        if amount.kind == "amount" and amount.value and figure and not is_exempt and "(" not in amount.text:
            text = f"{text[: amount.start]}{figure[1]}{_times(figure[2], size)}{figure[3] or ''}{text[amount.end :]}"
    return _PRICED_CELL.sub(lambda cell: f"{cell['head']}{currency}{_times(cell['figure'], size)}", text)


def _marked_cells(text: str) -> str:
    def scaled(cell: re.Match[str]) -> str:
        return f": {cell['own'] or _currency(cell[0])}{_times(cell['figure'], _size(cell['unit']))}"

    return _MARKED_CELL.sub(scaled, text)


def _dates(is_day_first: bool, text: str) -> str:
    def spelt(written: re.Match[str]) -> str:
        day, month = (int(written[group]) for group in ((1, 3) if is_day_first else (3, 1)))
        year = int(written[4])
        try:
            return spell(date(year if year > 99 else year + (2000 if year < 70 else 1900), month, day))
        except ValueError:
            return written[0]

    return _NUMERIC_DATE.sub(spelt, text)


def _settled(words_prevail: bool, text: str) -> str:
    def settled(pair: re.Match[str]) -> str:
        value = value_of(pair["words"])
        if value == value_of(pair["figure"]):
            return pair[0]
        return pair["figures"].replace(pair["figure"], plain(value)) if words_prevail else pair["figures"]

    for form in _PAIRS:
        text = form.sub(settled, text)
    return text
