"""Reading what one document says about its dates, term and renewal."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property

from ..text.clauses import Clause
from ..text.sentences import sentences
from ..values.quantities import Quantity, find_quantities
from . import term_wording as words
from .edits import find_edits

_HEAD = 1_500  # characters in which a bare "Dated ..." is the contract's own date
_FRONT_MATTER = 30_000  # a cover page and a table of contents may come before the first sentence
_LONGEST_SENTENCE = 1_500


@dataclass(frozen=True)
class Fact:
    quantity: Quantity
    clause: Clause
    home: str = field(default="", compare=False)  # the label of the agreement's clause, if an amendment edited it


@dataclass
class Stated:
    """What one document says. The fields are those of `Term`."""

    made: Fact | None = None
    start: Fact | None = None
    length: Fact | None = None
    end: Fact | None = None
    renewal: Fact | None = None
    notice: Fact | None = None
    automatic: bool = False
    perpetual: Clause | None = None
    extensions: tuple[Fact, ...] = ()
    renewals: int | None = None


@dataclass(frozen=True)
class _Sentence:
    text: str
    clause: Clause

    @cached_property
    def quantities(self) -> list[Quantity]:
        found = [
            Quantity("date", None, text=m[0], start=m.start(), end=m.end())
            for m in words.BLANK_DATE.finditer(self.text)
        ]
        for quantity in [*_anniversaries(self.text), *find_quantities(self.text), *_recurrences(self.text)]:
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


def _recurrences(text: str) -> Iterator[Quantity]:
    for match in words.RECURS.finditer(text):
        yield Quantity(
            "period", Decimal(1), "month" if "month" in match[0].lower() else "year", (), match[0], *match.span()
        )


def _sentences(clauses: Sequence[Clause], hint: str | re.Pattern[str]) -> Iterator[_Sentence]:
    for clause in clauses:
        for text in sentences(clause.body) if re.search(hint, clause.quote) else ():
            if re.search(hint, text):
                # A superscript often comes out of a PDF as "20t h".
                text = re.sub(r"(?<=\d)(t h|s t|n d|r d)\b", lambda match: match[0][::2], text[:_LONGEST_SENTENCE])
                yield _Sentence(re.sub(r" -{3,}(?= )", "", text), clause)


def read_stated(clauses: Sequence[Clause], amending: bool = False) -> Stated:
    """Of an amendment, only what it says about the agreement: its own dates are not the agreement's."""
    stated = Stated() if amending else read_dates(clauses)
    for sentence in _sentences(clauses, words.HINT):
        if not words.HAS_VALUE.search(sentence.text) or re.search(r"(?i)whereas|鉴于", sentence.text):
            continue
        if amending:
            if re.search(r"(?i)\bthis (?:\w+ )?(?:amendment|addendum) (?:shall|will|is)", sentence.text):
                continue
            sentence = _without_old_words(sentence)
            if words.EXTENDS.search(sentence.text) and not words.AUTOMATIC.search(
                re.sub("(?i)be extended", "", sentence.text)
            ):
                stated.end = sentence.find(words.EXTENDED_TO) or stated.end
                if not stated.end and (extension := sentence.find(words.EXTENDED)):
                    stated.extensions += (extension,)
                continue
        if not stated.end and (not stated.length or stated.length.clause is sentence.clause):
            _read_term(sentence, clauses, stated)
        _read_renewal(sentence, stated)
    if not (stated.end or stated.length or stated.perpetual):
        stated.end = _defined("(?:Expiration|Expiry|End|Termination) Date", clauses)
    return stated


def _without_old_words(sentence: _Sentence) -> _Sentence:
    text = sentence.text
    for edit in find_edits(text):
        for old, _ in edit.swaps:
            text = text.replace(old, "", 1)
    return replace(sentence, text=text)


def read_dates(clauses: Sequence[Clause]) -> Stated:
    """The day that a document was made and the day that it takes effect."""
    made = headed = effective = None
    for sentence in _sentences(
        [one for one in clauses if one.passage.start < _FRONT_MATTER], r"(?:19|20)\d\d|__|\d/\d\d"
    ):
        if sentence.clause.passage.start < _HEAD:
            headed = headed or _own(sentence, words.HEADED)
        if words.ITSELF.search(sentence.text):
            made, effective = made or _own(sentence, words.MADE), effective or _own(sentence, words.EFFECTIVE)
        effective = effective or ("生效" in sentence.text and sentence.find(words.EFFECTIVE_ZH)) or None
        if made:
            break
    signed = (
        sentence.find(words.SIGNED) for sentence in _sentences(clauses, "IN WITNESS|In [Ww]itness|签[订署约]|订立")
    )
    made = made or next(filter(None, signed), None) or headed
    start = _defined("Effective Date", clauses, made) or effective or _defined("Commencement Date", clauses, made)
    return Stated(made=made, start=start)


def _own(sentence: _Sentence, forms: list[re.Pattern[str]]) -> Fact | None:
    """The first date in one of these forms that is not the date of another contract."""
    for form in forms:
        for match in form.finditer(sentence.skeleton):
            before = sentence.skeleton[: match.start()]
            is_main_verb = re.search(r"(?i)\b(?:is|are|be)(?: hereby| made| and| entered| into)* $", before)
            if not words.RECITAL.search(before) and not words.ANOTHER_CONTRACT.search(
                match[0] if is_main_verb else before + match[0]
            ):
                return sentence.fact(match)
    return None


def _defined(name: str, clauses: Sequence[Clause], made: Fact | None = None) -> Fact | None:
    """The date that a defined term stands for."""
    forms = words.forms(
        rf"{words.DATE},? ?\((?:[^()\"“]{{0,40}}[\"“] ?|the )?{name}[,.]? ?[\"”]?\)",
        rf"(?:^|[\"“]|\bthe |\d\.? ){name}[\"”]?(?: of this \w+)?:?(?: (?:shall|will))?"
        rf"(?: (?:means?|be|is))?:? {words.ON}?{words.DATE}",
    )
    own = (
        rf"(?i){name}[\"”]? (?:shall )?(?:means?|is|be) {words.OWN_DATE}|date (?:hereof|first [a-z ]{{5,16}}) \("
        rf"(?:the )?[\"“]{name}"
    )
    for sentence in _sentences(clauses, rf"(?i){name}(?:[,.]? ?[\"”):]| (?:of this \w+ )?(?:shall|will|means|is)\b)"):
        if fact := sentence.find(forms) or (made if re.search(own, sentence.skeleton) else None):
            return fact
    return None


def _read_term(sentence: _Sentence, clauses: Sequence[Clause], stated: Stated) -> None:
    if not re.search(rf"(?i){words.SUBJECT}|期", sentence.text):
        return
    text = sentence.skeleton
    subject = next(
        (match for match in words.TERM.finditer(text) if not words.NOT_THE_TERM.search(text[: match.start()])), None
    )
    if not subject or re.search(r"(?i)\bif\b|in the event", text[: subject.start()]):
        return
    start = subject.end("between") if subject["between"] is not None else subject.start()
    stop = words.BREAKS_OFF.search(text, start)
    end = stop.start() if stop else len(text)
    length, stated.end = sentence.find(words.LENGTH, start, end), sentence.find(words.END, start, end)
    if length or stated.end:
        stated.length, stated.perpetual = stated.length or length, None
        match = next((match for form in words.FROM if (match := form.search(text, start, end))), None)
        if match and match["value"]:
            stated.start = sentence.fact(match)
        elif match and (phrase := match.groupdict().get("name") or match["event"]):
            known = stated.start if phrase.lower() == "effective date" else None
            unknown = Fact(Quantity("date", None, text=re.sub(r"<\w+>", "…", phrase)), sentence.clause)
            stated.start = known or _defined(re.escape(phrase), clauses, stated.made) or unknown
        elif match and re.search("(?i)its date|hereof|of this|first|above", match["own"]):
            stated.start = stated.made or stated.start
    elif not stated.length and words.PERPETUAL.search(text, start, end):
        stated.perpetual = stated.perpetual or sentence.clause


def _read_renewal(sentence: _Sentence, stated: Stated) -> None:
    text = sentence.text
    follows = stated.renewal and stated.renewal.clause is sentence.clause
    if (
        not (words.RENEWS.search(text) or follows)
        or words.NOT_AUTOMATIC.search(text)
        or words.OTHER_RENEWAL.search(text)
    ):
        return
    automatic = bool(words.AUTOMATIC.search(text)) and not re.search(words.BY_AGREEMENT, text)
    if not stated.renewal and (automatic or re.search(words.OPTION, text)) and re.search(words.OF_THE_CONTRACT, text):
        recurring = (Fact(quantity, sentence.clause) for quantity in _recurrences(text))
        renewal = next(recurring, None) or sentence.find(words.RENEWAL)
        if renewal and not (stated.length and renewal.quantity is stated.length.quantity):
            stated.renewal, stated.automatic, stated.renewals = renewal, automatic, _times(sentence)
            follows = True
        stated.automatic = stated.automatic or (automatic and "renew" in text.lower())
    stops = words.NO_RENEWAL.search(text) or (
        stated.automatic and (follows or automatic) and re.search("(?i)unless|除非", text)
    )
    if not stated.notice and re.search(r"(?i)noti[cf]|通知|提出", text):
        if stops:
            stated.notice = sentence.find(words.NOTICE_BEFORE_END + words.NOTICE)
        elif follows or "续" in text:
            stated.notice = sentence.find(words.NOTICE_BEFORE_END)


def _times(sentence: _Sentence) -> int | None:
    """How often it can renew, if there is a limit."""
    if limit := words.RENEWS_TIMES.search(sentence.skeleton):
        count = words.COUNTS.get(limit["count"].lower()) or int(limit["count"])
        if count > 1 or not re.search(r"(?i)successive|\beach\b|thereafter for", sentence.text):
            return count
    return None if words.RENEWS_AGAIN.search(sentence.text) else 1
