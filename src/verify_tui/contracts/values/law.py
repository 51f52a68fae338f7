"""Governing law, seat of arbitration, courts and place of incorporation: four different things."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from ..text.sentences import sentences
from .places import Mention, Place, find_places, meant_by

Role = Literal["law", "seat", "courts", "incorporation"]
ROLE_NAMES: dict[Role, str] = {
    "law": "governing law",
    "seat": "seat of arbitration",
    "courts": "place of the courts",
    "incorporation": "place of incorporation",
}

_OF = (
    r"(?:the )?(?:(?:federal )?(?:state|commonwealth|province|republic|kingdom|territory|city|canton|district|emirate)"
    r" of (?:the )?)?$"
)
_LAWS_OF = (
    rf"\b(?:laws?|(?:regulations|legislation)(?= of))\)?(?: \([^()]{{0,160}}\)|"
    rf",? (?:and|but|excluding|other than|without|exclusive)[^.;]{{0,110}}?)? "
    rf"(?:of|in|(?:in force|in effect|applicable|prevailing) in) {_OF}"
)
_FORMED = (
    r"\b(?:incorporat|organi[sz]|exist|form|regist|establish|charter|constitut)(?:ed|ing|ered)(?: and \w+(?: \w+)?)?"
)
_ENTITY = r" (?:[a-z-]+ ){0,3}?(?:corporation|company|partnership|LLC|trust|entity|corp\b)"
_GOVERNS = (
    r"govern|constru|interpret|\bappl(?:y|ies|icable law|ication of the law)|subject to|enforced|determined|"
    r"decided|controll?|made under|适用|管辖|依照|根据|解释"
)
_NOT_CHOICE = (
    r"\b(?:compl(?:y|iance|ies)|violat\w+|export|tax(?:es)?|copyright|bankruptcy|securities|holidays?|"
    r"permitted by|required by)\b"
)
_INSTITUTION = (
    r" (?:International |Court of |Commercial |Chamber |"
    r"Arbitration (?:Association|Cent|Commission|Rules|Act|Ordinance|Institute))|国际|仲裁委"
)
_SEATED = (
    rf"(?:\b(?:seat|place|venue|situs|location|site)\b[^.;]{{0,50}}\b(?:be|is|in)|\b(?:held|place|conducted|seated|located|sit|"
    rf"occur|arbitrat\w+|heard|settled|resolved|administered)\b[^.;]{{0,140}}\b(?:in|at)) {_OF}|仲裁地点?[为是在]$"
)
_COURTS_IN = (
    rf"\b(?:courts?|venue|jurisdiction|forum)\b[^.;]{{0,110}}\b(?:of|in|for|within|be)"
    rf" (?:[A-Z][\w-]+(?: [A-Z]\w+){{0,2}}, )?{_OF}"
)
_EXCLUDED = (
    r"(?:\b(?:excluding|exclud\w+|not includ\w+|other than|except|(?<!or )not|nor|rather than|"
    r"instead of)\b[^.;(),]{0,45}|"
    r"\b(?:not|never) (?:be )?(?:governed|construed|subject)\b[^.;]{0,110}|\b[Nn]othing (?:in|herein)\b[^.;]*|"
    r"不(?:包括|含|适用)[^。）]{0,20})$"
)
_THE_LAWS_OF = rf"(?:(?:the|any) )?(?:(?:\w+ )?laws? of {_OF[:-1]})?$"
_RULED_OUT_BEFORE = (
    r"(?:\b(?:(?:not|never|in no (?:event|case)[^.;]{0,40}) (?:be )?(?:governed|construed|interpreted|subject)"
    r"(?: (?:by|or|and|in|accordance|with|under|to|construed|interpreted))+|"
    r"(?:exclude|disclaim|waive|reject|opt out of)s?(?: the application of)?|to the exclusion of|"
    rf"(?:(?<!or )not|neither|nor|rather than|instead of)(?: by| under)?) {_THE_LAWS_OF}|不适用$)"
)
_DOES_NOT_APPLY = (
    r"(?:(?:shall|will|does|do|must|is|are) (?:not|never|in no (?:event|case|way))"
    r"(?: be| to)? (?:appl|govern|control|used)"
    r"|(?:do|does|wo)n[’']t (?:appl|govern)|(?:shall have|will have|has|have) no (?:application|effect|bearing)"
    r"|(?:is|are|shall be|will be)(?: hereby| expressly| specifically)* (?:excluded|disclaimed|inapplicable))\w*"
)
# The law must be the subject: in "governed by Ohio law, and the CISG shall not apply" it is not.
_RULED_OUT_AFTER = (
    rf"(?: (?:state |substantive )?laws?)?(?: \([^()]*\))?"
    rf"(?:,? (?:and|or|nor|including) (?:(?!govern|appl|control|shall|will)[^.;]){{0,90}}?)?,? {_DOES_NOT_APPLY}"
)
_OBJECT = rf"\b(?:by|with|under|to|is|be|are) {_THE_LAWS_OF}"
_IN_PART = r"[^.;]{0,60}?\b(?:appl\w+ to|govern) (?!(?:this|the) (?:\w+ )?(?:agreement|contract|lease|deed)|these|it\b)"
_HEARINGS = r"\b(?:hearings?|meetings?|sessions?|depositions?|deliberat\w+|meet|hear witnesses)\b"
_ADJECTIVE = r"(?i:\w+(?:ish|ese|ian|ean)|French|German|Dutch|Greek|Swiss|Thai|Czech|American|Mexican|Israeli)"
_JOINED = (
    r",? (?:and|or|and/or) (?:of )?(?:the )?(?:(?:federal )?laws of (?:the )?)?(?:(?:State|Province|Commonwealth)"
    r" of )?|, ?"
)
_HINT = re.compile(
    r"(?i)\blaws?\b|legislation|governed|arbitrat|court|venue|corporat|organi[sz]ed|company|partnership|LLC|trust|法律|法院|仲裁"
)


@dataclass(frozen=True)
class Stated:
    role: Role
    place: Place
    start: int  # of the place's name in the text
    strong: bool = True  # for a governing law: it is said to govern the agreement as a whole


def excluded_in(text: str) -> list[Stated]:
    """The laws that a text says do not govern. `strong` unless that is said of only some matter."""
    found: list[Stated] = []
    for sentence in sentences(text) if _HINT.search(text) else []:
        last: Mention | None = None
        for mention in find_places(sentence):
            before, after = sentence[: mention.start][-260:], sentence[mention.end :]
            is_listed = last and re.fullmatch(_JOINED, sentence[last.end : mention.start], re.IGNORECASE)
            is_out = _names_law(before, after) and _is_ruled_out(before, after)
            last = (
                mention
                if is_out or (is_listed and not re.match(r"(?i)(?: laws?)? (?:shall |will )?(?:govern|appl)", after))
                else None
            )
            if last:
                whole = not re.match(_IN_PART, after, re.IGNORECASE)
                found.append(Stated("law", meant_by(mention.place, text), text.index(sentence) + mention.start, whole))
    return found


def _names_law(before: str, after: str) -> bool:
    named = (
        r"(?: (?:state|substantive|internal|and federal))? laws?\b|(?:特别行政区"
        r"|州)?的?(?:现行|有关|相关)?法律|民法典|合同法"
    )
    return bool(re.search(_LAWS_OF, before, re.IGNORECASE) or re.match(named, after, re.IGNORECASE))


def _is_ruled_out(before: str, after: str) -> bool:
    if re.search(r"(?i)(?:conflicts?|choice)[ -]of[ -]laws?(?: \w+)? of [^.;]{0,25}$", before):
        return False
    is_subject = not re.search(_OBJECT, before, re.IGNORECASE) and not re.search(
        r"(?i)(?:governed|construed)[^.;]*(?<!,)(?<!;) (?:of|and) $", before
    )
    return bool(
        re.search(_RULED_OUT_BEFORE, before, re.IGNORECASE)
        or (is_subject and re.match(_RULED_OUT_AFTER, after, re.IGNORECASE))
        or re.match("法律不适用", after)
    )


def _is_for_hearings(before: str) -> bool:
    """A tribunal may sit anywhere without moving the seat."""
    hearings = list(re.finditer(_HEARINGS, before, re.IGNORECASE))
    if not hearings:
        return False
    since = max((m.end for m in find_places(before) if m.end <= hearings[-1].start()), default=0)
    return not re.search(r"(?i)\bseat(?:ed)?\b(?![^,;]*,)|\bplace of (?:the )?arbitration(?! hearing)", before[since:])


@lru_cache(maxsize=4096)
def stated_in(text: str) -> tuple[Stated, ...]:
    """What a text says about each role."""
    found: list[Stated] = []
    for sentence in sentences(text) if _HINT.search(text) else []:
        offset = text.index(sentence)
        strong = bool(
            re.search(
                r"(?i)\b(?:agreement|contract|amendment|terms|hereof|deed|addendum|lease|NDA)\b|合同|协议", sentence
            )
            and re.search(r"(?i)govern(?!ment)|constru|interpret|适用|管辖", sentence)
        ) or bool(re.search(r"(?i)(?:governing|applicable|choice of) law", text[: offset + 40]))
        found += [Stated(role, meant_by(m.place, text), offset + m.start, strong) for role, m in _roles(sentence, text)]
    return tuple(found)


def _roles(sentence: str, context: str) -> Iterator[tuple[Role, Mention]]:
    last: tuple[Role, Mention] | None = None
    for mention in find_places(sentence):
        before, after = sentence[: mention.start][-260:], sentence[mention.end :]
        role = _role(before, sentence[mention.start : mention.end], after, sentence, context)
        is_a_name = not re.fullmatch(_ADJECTIVE, sentence[mention.start : mention.end])
        if (
            not role
            and last
            and is_a_name
            and re.fullmatch(_JOINED, sentence[last[1].end : mention.start], re.IGNORECASE)
        ):
            role = last[0]  # "Toronto, Ontario"; "Ontario and the laws of Canada"
        if role == "law" and _is_ruled_out(before, after):
            role = None
        last = (role, mention) if role else None
        if last:
            yield last


def _role(before: str, name: str, after: str, sentence: str, context: str) -> Role | None:
    def behind(pattern: str) -> bool:
        return bool(re.search(pattern, before, re.IGNORECASE))

    def ahead(pattern: str) -> bool:
        return bool(re.match(pattern, after, re.IGNORECASE))

    if ahead(_INSTITUTION) or ahead(r" (?:language|dollars?|time|text|version)\b"):
        return None
    if behind(rf"{_FORMED},? (?:in|(?:\w+ ){{0,4}}(?:under|with|of|to) the (?:\w+ )?laws? of) {_OF}"):
        return "incorporation"
    if (behind(r"\ban? $") and ahead(_ENTITY)) or (behind(rf"{_FORMED} under $") and ahead(" law")):
        return "incorporation"
    if ahead("[^，。]{0,8}法律[^，。]{0,6}(?:成立|注册|设立)"):
        return "incorporation"
    if _names_law(before, after) or ahead(
        r"[^.;]{0,140}\blaws (?:thereof|of (?:that|such|said|the same) (?:state|country|jurisdiction))"
    ):
        plain_before = re.sub(
            r"(?i)\([^()]*\)|,? (?:but )?(?:excluding|without|other than|not including)[^.;]*(?:conflict|choice)[^.;]*",
            "",
            re.split(_DOES_NOT_APPLY, before, flags=re.IGNORECASE)[-1],
        )
        chosen = re.search(_GOVERNS, sentence, re.IGNORECASE) or re.search(r"(?i)(?:governing|choice of) law", context)
        excluded = re.search(_EXCLUDED, plain_before, re.IGNORECASE) or behind(
            r"(?:conflicts?|choice)[ -]of[ -]laws? (?:rules|principles|provisions) of [^.;]{0,25}$"
        )
        unrelated = re.search(_NOT_CHOICE, before[-110:], re.IGNORECASE) and not behind(r"governed by[^.;]{0,90}$")
        return "law" if chosen and not excluded and not unrelated else None
    if re.fullmatch(_ADJECTIVE, name) and not ahead(r"(?: \w+)? courts?\b"):  # "conducted in English"
        return None
    if behind(_EXCLUDED) or not (
        before[-1:].isascii() or behind("仲裁地点?[为是在]$") or ahead("[^，。]{0,12}(?:法院|仲裁)")
    ):
        return None
    in_court = behind(_COURTS_IN) or ahead(r"(?: (?:state|federal|or|and))* courts?\b|[^，。]{0,12}法院")
    last_court, last_tribunal = (before.lower().rfind(word) for word in ("court", "arbitra"))
    if (behind(_SEATED) and last_tribunal >= last_court and re.search("(?i)arbitra|仲裁", sentence)) or ahead(
        "(?:进行)?仲裁"
    ):
        return None if _is_for_hearings(before) else "seat"
    return "courts" if in_court and re.search(r"(?i)court|venue|法院", sentence) else None


def narrowest(places: list[Place]) -> list[Place]:
    """Each place once, without those that only contain another: "Ontario" for Ontario, Canada."""
    distinct = list(dict.fromkeys(places))
    return [place for place in distinct if not any(other != place and other.lies_in(place) for other in distinct)]
