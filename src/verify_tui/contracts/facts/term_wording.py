"""The ways in which contracts word their dates, term and renewal.

Each sentence is first reduced to a skeleton, with <D0> for a date and <P1> for a period, which the patterns then match.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property, lru_cache

from ..clauses import Clause
from ..sentences import sentences
from .dates import NO_YEAR
from .quantities import Quantity, find_quantities

_OPENING = 5_000  # characters from the first mention of the parties in which a contract dates itself
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()
_MONTH = r"(?:January|February|March|April|May|June|July|August|September|October|November|December)"
_BLANK = r"(?:\[[^\]]{0,25}\]|_{2,}|\*{2,})"
_BLANK_DATE = re.compile(
    rf"(?:(?:{_BLANK} ?(?:th )?)?day of )?(?:{_BLANK}|{_MONTH}(?= ?(?:{_BLANK}|,)))(?: ?{_BLANK})?,? ?(?:19|20)(?:\d\d|\d? ?{_BLANK})"
    rf"|{_BLANK} ?(?:th )?day of (?:{_MONTH}|{_BLANK})(?:,? \d{{4}})?|_+ ?年 ?_+ ?月 ?_+ ?日",
    re.IGNORECASE,
)
_ANNIVERSARY = re.compile(
    rf"(?i)\b(?:(?P<word>{'|'.join(_ORDINALS)})|(?P<figure>\d\d?) ?(?:st|nd|rd|th)|{_BLANK}|(?<=\bthe ))"
    r"(?: ?\((?P<echo>\d\d?) ?\w\w\))? ?(?:year |annual )?anniversary(?: date)?"
)
_D, _P = r"(?:the |this )?<D(?P<value>\d+)>", r"<P(?P<value>\d+)>"
_ANY_D, _ANY_P = r"(?:the |this )?<D\d+>", r"<P\d+>"
_ON = r"(?:(?:as of|as at|as from|on|from|upon|at|with effect from|on and from|as|of)[ :]+)"
_CONTRACT = r"(?:agreement|contract|lease|amendment|addendum|licen[sc]e|nda|deed)"
_SUBJECT = (
    rf"(?:\bthis (?:[\w-]+ ){{0,4}}?{_CONTRACT}|\bthe (?:agreement|contract|lease)|"
    r"(?:\bthe|\bits|\ban?|^) ?[\"“]?(?:(?:initial|original|primary|contract|agreement|lease) )?[\"“]?(?:term|duration)|"
    r"\b(?:initial|contract) period)\b[\"”]?"
)
_RUNS = r"\b(?:continu|remain|be\b|is\b|run|last|expir|end|terminat|commenc|begin|start|extend|ha(?:ve|s)\b|mean|becom|take|come)"


def _forms(*forms: str) -> list[re.Pattern[str]]:
    return [re.compile(form, re.IGNORECASE) for form in forms]


_MADE = _forms(
    rf"\b(?:made|entered|dated|executed|signed|concluded)\b(?:,? (?:and|into|in|to|effective|is|entered|made|delivered|for reference))*[ ,:]+{_ON}*{_D}",
    rf"(?:^|\b(?:agreement|contract) )date ?: ?{_D}|^(?:as of )?<D(?P<alone>\d+)>$",
    rf"\b(?:made|entered into)\b[^<]{{0,400}}\b(?:as of|on|this) {_D}",
    rf"(?:签订|签署|签约|订立)(?:日期|时间)[：:] ?{_D}|本(?:补充)?(?:合同|协议)[^<。]{{0,20}}于<D(?P<alone>\d+)>[^。]{{0,12}}(?:签订|签署|订立)",
)
_SIGNED = _forms(rf"\b(?:executed|signed)\b[^<]{{0,150}}\b(?:as of|on|this) {_D}")
_EFFECTIVE = _forms(
    rf"\b(?:effective|takes? effect|into (?:force|effect))(?: date)?[ ,:]+{_ON}*{_D}", rf"本(?:合同|协议)自{_D}起?生效"
)
_ANOTHER_CONTRACT = re.compile(
    rf"(?i)whereas|\b(?:that certain|entered into an?|parties to|pursuant to|amends|under the|(?:a|an|the) (?:[\w-]+ ){{1,5}}{_CONTRACT},? (?=dated))"
)
_TERM = re.compile(
    rf"{_SUBJECT}(?P<between>[^.;]{{0,110}}?){_RUNS}|(?:租赁|合同|协议|服务|合作)(?:的)?(?:有效)?期限?|有效期|租期",
    re.IGNORECASE,
)
_NOT_THE_TERM = re.compile(
    r"(?i)\b(?:during|under|of|after|following|upon|within|throughout|in|to|for|by|with|if|event|that|from|terminate|beyond|until)\s*$"
)
_BREAKS_OFF = re.compile(
    r"(?i)\b(?:renew|thereafter (?!for <P\d+> ?(?:\(|[.,]|$))|provided\b|surviv|(?:be|automatically) extend|extended|option|"
    r"may\b|if\b|in the event|successive|additional|after which|following which)|续"
)
_LENGTH = _forms(
    rf"\b(?:for|of|be|is|until|through|on|upon|expires?|terminates?|ends?|ending|expiring|continue|means?)[ :]+"
    rf"(?:(?:an?|the) (?:(?:initial|original|fixed|minimum|full) )?(?:(?:period|term) (?:of )?)?|the (?:date|day) (?:that|which) is )?{_P}"
    r"(?!['’]?s?['’]? (?:\w+ ){0,3}(?:notice|prior|before|in advance))",
    rf"(?:期限?|有效期|租期)[为是：:共]+{_P}",
)
_END = _forms(
    rf"\b(?:until|through|thru|till|(?:expir|end|terminat|conclud)\w*(?: automatically)?(?: on| at| as of)?|(?<=> )to)"
    rf"(?: and including)?(?: (?:midnight|the close of business|[\d:]+ ?[ap]\.?m\.?)[^<]{{0,30}})?,? {_D}",
    rf"[至到] ?{_D}",
)
_NAMED_DAY = r"(?:the )?[\"“]?(?P<name>(?-i:(?:[A-Z][\w-]+ ){1,4}Date)|effective date|commencement date)"
_OWN_DATE = (
    r"(?P<own>its (?:date|execution|sign\w+)|(?:the )?(?:date|day)(?: and year)? (?:hereof|of this|first|(?:set forth|written) above|above)"
    r"|(?:the )?(?:date of )?(?:its )?(?:execution|signing|signature))"
)
_FROM = _forms(
    rf"(?:{_ANY_P}(?: period| term)?(?: \([^()]*\))?,? (?:from(?: and after)?|after|following|of))"
    rf" (?:{_D}|{_NAMED_DAY}|{_OWN_DATE}|(?P<event>[^,.;(]{{3,60}}))",
    rf"\b(?:(?:commenc|begin|start)\w*|effective(?! date)|takes? effect|(?:force|effect|run|be|is|period|valid)(?= from| on| as of)) {_ON}*"
    rf"(?:{_D}|{_NAMED_DAY}|{_OWN_DATE}|(?:(?<=on )|(?<=as of )|(?<=from )|(?=when ))(?P<event>[^,.;(]{{3,60}}))",
    rf"[自从](?:{_D}|(?P<event>[^，。]{{2,20}}?)起)",
)
_PERPETUAL = re.compile(
    r"(?i)\b(?:in perpetuity|perpetual(?:ly)?\b(?!,| licen)|indefinite|(?<!unless and )until (?:it is |otherwise )?terminated)|长期有效|无固定期限"
)
_RENEWS = re.compile(
    r"(?i)\brenew|\bexten(?:d|sion)|\bthereafter\b|\bsuccessive|year[- ]to[- ]year|month[- ]to[- ]month|续[租约签期展]|[顺自]动?延"
)
_AUTOMATIC = re.compile(
    r"(?i)automatic\w* (?:\w+ ){0,2}(?:renew|exten|continu)|(?:renew|extend|continu)\w* (?:\w+ ){0,3}automatic|auto-?renew|"
    r"\b(?:shall|will) (?:thereafter |then )?(?:be (?:deemed )?)?(?:renew|extended)|\brenews\b|自动(?:续|顺延|延)|"
    r"continu\w+ [^.;]{0,60}(?:successive|year[- ]to[- ]year|month[- ]to[- ]month)"
)
_NOT_AUTOMATIC = re.compile(
    r"(?i)\b(?:not|no|never) (?:be )?(?:automatic|renew\w* automatic)|(?:shall|will|does) not (?:be )?renew\w*\.|不自动"
)
_MORE = r"(?:additional|successive|further|consecutive|subsequent|renewal|another|extension|like|new|separate)"
_RENEWAL = _forms(
    rf"\b(?:renew|exten[ds]|continu)[^;]{{0,140}}?\b(?:for|by|in|on) (?:(?:an?|one|two|three|four|five|up to|or more|\(\d\)|\d|the|{_MORE}),? ){{0,6}}"
    rf"(?:(?:terms?|periods?)(?:\(s\))? (?:of |equal to )(?:up to )?)?{_P}(?!['’]?s?['’]? (?:\w+ ){{0,2}}(?:notice|prior|before))",
    rf"\b{_MORE} (?:(?:terms?|periods?) of )?{_P}",
    rf"\brenewal (?:term|period)s?[\"”]? (?:shall be|will be|is|of) (?:for )?{_P}",
    rf"(?:续[租约签期展]|顺延|延长|延续)(?:期限?)?为?{_P}",
)
_RECURS = re.compile(
    r"(?i)year[- ]to[- ]year|month[- ]to[- ]month|(?:successive|additional) annual|(?<=renew )annually|(?<=renewed )annually|(?<=on an )annual(?= basis)"
)
_NOTICE = _forms(
    rf"{_P}['’]?s?['’]?(?: (?:prior|advance|written|notice|in writing|or more|of))*,? (?:prior to|before|in advance of|preceding|to) "
    r"[^.;<]{0,45}?\b(?:end|expir|terminat|renewal|anniversary|then|term|conclusion|commencement)",
    rf"{_P}['’]?s?['’]?(?: (?:prior|advance|written))* (?:notice|notification)|\bnotice (?:period )?of (?:at least |not less than )?<P(?P<alone>\d+)>",
    rf"(?:[届期]满|到期)(?:日|之日)?前(?:至少)?{_P}|提前<P(?P<alone>\d+)>",
)
_NO_RENEWAL = re.compile(r"(?i)non-?renewal|not (?:to |be |wish to |intend to )?(?:renew|extend)|不再?续")
_EXTENDED = _forms(rf"\bextended (?:for|by) (?:(?:an?|{_MORE}|period|term|of) )*{_P}", rf"延长{_P}")
_EXTENDED_TO = _forms(
    rf"\bextend[^.;]{{0,120}}?\b(?:to|until|through|(?:end|expir)\w+(?: on)?)(?: and including)? {_D}",
    rf"延[长期]?至{_D}",
)
_HINT = re.compile(
    r"(?i)\bterm\b|renew|expir|continu|remain|duration|exten[ds]|in (?:full )?(?:force|effect)|commenc|期|续"
)


@dataclass(frozen=True)
class Fact:
    quantity: Quantity
    clause: Clause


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


@dataclass(frozen=True)
class _Sentence:
    text: str
    clause: Clause

    @cached_property
    def quantities(self) -> list[Quantity]:
        found = [
            Quantity("date", None, text=m[0], start=m.start(), end=m.end()) for m in _BLANK_DATE.finditer(self.text)
        ]
        for quantity in [*_anniversaries(self.text), *find_quantities(self.text)]:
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
        return Fact(self.quantities[int(match["value"] or match["alone"])], self.clause)

    def find(self, forms: list[re.Pattern[str]], start: int = 0, end: int = 100_000) -> Fact | None:
        match = next((match for form in forms if (match := form.search(self.skeleton, start, end))), None)
        return self.fact(match) if match else None


def _anniversaries(text: str) -> Iterator[Quantity]:
    for match in _ANNIVERSARY.finditer(text):
        years = _ORDINALS.index(match["word"].lower()) + 1 if match["word"] else match["figure"] or match["echo"]
        value = Decimal(years) if years else None
        if years or not match[0].lower().startswith("anniversary"):
            yield Quantity("period", value, "year", text=match[0], start=match.start(), end=match.end())


def _sentences(clauses: Sequence[Clause], hint: str | re.Pattern[str] = "") -> Iterator[_Sentence]:
    for clause in clauses:
        if re.search(hint, clause.quote):
            yield from (_Sentence(text[:1_500], clause) for text in sentences(clause.body) if re.search(hint, text))


def read_stated(clauses: Sequence[Clause], amending: bool = False) -> Stated:
    """Of an amendment, only what it says about the agreement: its own dates are not the agreement's."""
    stated = Stated() if amending else read_dates(clauses)
    for sentence in _sentences(clauses, _HINT):
        if amending and re.search(
            r"(?i)\bthis (?:\w+ )?(?:amendment|addendum) (?:shall|will|is)|whereas", sentence.text
        ):
            continue
        if (
            amending
            and re.search(r"(?i)\b(?:is|be|hereby) extend|agree to extend|延[长期]", sentence.text)
            and not _AUTOMATIC.search(sentence.text)
        ):
            stated.end = sentence.find(_EXTENDED_TO) or stated.end
            if not stated.end and (extension := sentence.find(_EXTENDED)):
                stated.extensions += (extension,)
            continue
        if not (stated.length or stated.end):
            _read_term(sentence, clauses, stated)
        _read_renewal(sentence, stated)
    return stated


def read_dates(clauses: Sequence[Clause]) -> Stated:
    """The day that a document was made and the day that it takes effect."""
    stated = Stated()
    opening = [clause for clause in clauses if clause.passage.start < _OPENING]
    for sentence in _sentences(opening, r"\d|_"):
        other = _ANOTHER_CONTRACT.search(sentence.skeleton)
        end = other.start() if other else len(sentence.skeleton)
        stated.made = stated.made or sentence.find(_MADE, end=end)
        stated.start = stated.start or sentence.find(_EFFECTIVE, end=end)
    for sentence in _sentences(clauses, "(?i)in witness|签[订署约]"):
        stated.made = stated.made or sentence.find(_MADE[-1:] + _SIGNED)
    stated.start = _defined("Effective Date", clauses, stated.made) or stated.start
    return stated


def _defined(name: str, clauses: Sequence[Clause], made: Fact | None) -> Fact | None:
    """The date that a defined term stands for."""
    forms = _forms(
        rf"{_D},? ?\((?:[^()\"“]{{0,40}})[\"“]?{name}[,.]?[\"”]?\)",
        rf"(?:^|[\"“]|\bthe |\d ){name}[\"”]?(?: of this \w+)?:?(?: (?:shall|will))?(?: (?:means?|be|is))? {_ON}?{_D}",
    )
    own = re.compile(
        rf"(?i){name}[\"”]? (?:shall )?(?:means?|is|be) {_OWN_DATE}|date (?:hereof|first \w+ \w+) \((?:the )?[\"“]{name}"
    )
    for sentence in _sentences(clauses, rf"(?i){name}(?:[,.]?[\"”):]| (?:of this \w+ )?(?:shall|will|means|is)\b)"):
        if fact := sentence.find(forms) or (made if own.search(sentence.skeleton) else None):
            return fact
    return None


def _read_term(sentence: _Sentence, clauses: Sequence[Clause], stated: Stated) -> None:
    if not _TERM.search(sentence.text):
        return
    text = sentence.skeleton
    subject = next((m for m in _TERM.finditer(text) if not _NOT_THE_TERM.search(text[: m.start()])), None)
    if not subject:
        return
    start = subject.end("between") if subject["between"] is not None else subject.start()
    stop = _BREAKS_OFF.search(text, start)
    end = stop.start() if stop else len(text)
    stated.length, stated.end = sentence.find(_LENGTH, start, end), sentence.find(_END, start, end)
    if stated.length or stated.end:
        stated.perpetual = None
        match = next((match for form in _FROM if (match := form.search(text, start, end))), None)
        if match and match["value"]:
            stated.start = sentence.fact(match)
        elif match and (words := match.groupdict().get("name") or match["event"]):
            unknown = Fact(Quantity("date", None, text=words), sentence.clause)
            stated.start = _defined(re.escape(words), clauses, stated.made) or unknown
    elif _PERPETUAL.search(text, start, end):
        stated.perpetual = stated.perpetual or sentence.clause


def _read_renewal(sentence: _Sentence, stated: Stated) -> None:
    if not _RENEWS.search(sentence.text) or _NOT_AUTOMATIC.search(sentence.text):
        return
    if not stated.renewal and re.search(r"(?i)renew|automatic|续", sentence.text):
        stated.renewal = sentence.find(_RENEWAL)
        stated.automatic = stated.automatic or bool(_AUTOMATIC.search(sentence.text))
    if not stated.notice and (
        _NO_RENEWAL.search(sentence.text)
        or "续" in sentence.text
        or (stated.renewal and stated.renewal.clause is sentence.clause)
    ):
        stated.notice = sentence.find(_NOTICE)
