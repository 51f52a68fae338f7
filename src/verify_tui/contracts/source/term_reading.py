"""Reading what one document says about its dates, term and renewal."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..text.clauses import Clause
from ..values.quantities import Quantity
from . import term_wording as words
from .edits import find_edits
from .effective import find_effective
from .notices import Notice, longest, read_notices
from .term_sentences import Fact, Sentence, recurrences, sentences_with

_HEAD = 1_500  # characters in which a bare "Dated ..." is the contract's own date
_FRONT_MATTER = 30_000  # a cover page and a table of contents may come before the first sentence


@dataclass(frozen=True)
class EitherEnd:
    """A term that ends on the earlier, or the later, of a date and the end of a period."""

    day: Fact
    period: Fact
    runs_from: Fact | None  # None for the start of the term
    takes_later: bool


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
    either_end: EitherEnd | None = None
    notices: tuple[Notice, ...] = ()
    effective: Fact | None = None
    effective_assumption: str = ""


def read_stated(clauses: Sequence[Clause], amending: bool = False) -> Stated:
    """Of an amendment, only what it says about the agreement: its own dates are not the agreement's."""
    stated = Stated() if amending else read_dates(clauses)
    takes_effect = stated.start
    for sentence in sentences_with(clauses, words.HINT):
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
        if not (stated.end or stated.either_end) and (not stated.length or stated.length.clause is sentence.clause):
            _read_term(sentence, clauses, stated)
        _read_renewal(sentence, stated)
    if not (stated.end or stated.length or stated.perpetual or stated.either_end):
        stated.end = _defined("(?:Expiration|Expiry|End|Termination) Date", clauses)
    if clauses and not amending:
        stated.effective, stated.effective_assumption = find_effective(
            clauses, (takes_effect, stated.start), stated.made
        )
    if stated.renewal or stated.notice:
        stated.notices = read_notices(clauses, stated.notice, (stated.length, stated.renewal))
        stated.notice = longest(stated.notices) or stated.notice
    return stated


def _without_old_words(sentence: Sentence) -> Sentence:
    text = sentence.text
    for edit in find_edits(text):
        for old, _ in edit.swaps:
            text = text.replace(old, "", 1)
    return replace(sentence, text=text)


def read_dates(clauses: Sequence[Clause]) -> Stated:
    """The day that a document was made and the day that it takes effect."""
    made = headed = effective = None
    for sentence in sentences_with(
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
        sentence.find(words.SIGNED) for sentence in sentences_with(clauses, "IN WITNESS|In [Ww]itness|签[订署约]|订立")
    )
    made = made or next(filter(None, signed), None) or headed
    start = _defined("Effective Date", clauses, made) or effective or _defined("Commencement Date", clauses, made)
    return Stated(made=made, start=start)


def _own(sentence: Sentence, forms: list[re.Pattern[str]]) -> Fact | None:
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
    for sentence in sentences_with(
        clauses, rf"(?i){name}(?:[,.]? ?[\"”):]| (?:of this \w+ )?(?:shall|will|means|is)\b)"
    ):
        if fact := sentence.find(forms) or (made if re.search(own, sentence.skeleton) else None):
            return fact
    return None


def _read_term(sentence: Sentence, clauses: Sequence[Clause], stated: Stated) -> None:
    if not re.search(rf"(?i){words.SUBJECT}|期", sentence.text):
        return
    text = sentence.skeleton
    subject = next(
        (match for match in words.TERM.finditer(text) if not words.NOT_THE_TERM.search(text[: match.start()])), None
    )
    if not subject or re.search(r"(?i)\bif\b|in the event", text[: subject.start()]):
        return
    start = subject.end("between") if subject["between"] is not None else subject.start()
    if either := _either_end(sentence, start, clauses, stated):
        stated.either_end, stated.length, stated.perpetual = either, None, None
        stated.start = sentence.find(words.STARTS_ON, start) or stated.start
        return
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


def _either_end(sentence: Sentence, start: int, clauses: Sequence[Clause], stated: Stated) -> EitherEnd | None:
    text = sentence.skeleton
    choice = words.EARLIER_OR_LATER.search(text, start)
    if not choice or re.search(
        r"(?i)renew|surviv|(?:commenc|begin|start|effective)\w* (?:up)?on $", text[start : choice.start()]
    ):
        return None
    arms = text[choice.end() if choice["leads"] else start :]
    arms = re.split(r"(?i)\b(?:unless|provided|renew|thereafter)", arms)[0]
    period = re.search(rf"(?i){words.PERIOD}(?!['’]?s?['’]? (?:\w+ ){{0,2}}notice)(?:{words.COUNTED_FROM})?", arms)
    days = list(re.finditer(words.DATE, words.STARTS_ON[0].sub("", arms.replace(period[0], "")))) if period else []
    if not period or len(days) != 1:
        return None
    origin = (period["origin"] or "").strip()
    runs_from = None
    if dated := re.fullmatch(words.DATE, origin):
        runs_from = sentence.fact(dated)
    elif re.fullmatch(words.OWN_DATE + ".*", origin, re.IGNORECASE) and stated.made:
        runs_from = stated.made
    elif origin and not re.fullmatch(words.ITS_START, origin):
        unknown = Fact(Quantity("date", None, text=re.sub(r"<\w+>", "…", origin)), sentence.clause)
        runs_from = _defined(re.escape(origin.removeprefix("the ")), clauses, stated.made) or unknown
    return EitherEnd(
        sentence.fact(days[0]), sentence.fact(period), runs_from, bool(re.search("(?i)la[ts]|long", choice[0]))
    )


def _read_renewal(sentence: Sentence, stated: Stated) -> None:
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
        recurring = (Fact(quantity, sentence.clause) for quantity in recurrences(text))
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


def _times(sentence: Sentence) -> int | None:
    """How often it can renew, if there is a limit."""
    if limit := words.RENEWS_TIMES.search(sentence.skeleton):
        count = words.COUNTS.get(limit["count"].lower()) or int(limit["count"])
        if count > 1 or not re.search(r"(?i)successive|\beach\b|thereafter for", sentence.text):
            return count
    return None if words.RENEWS_AGAIN.search(sentence.text) else 1
