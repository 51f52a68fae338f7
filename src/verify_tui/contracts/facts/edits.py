"""Reading an amendment's orders: "Section 6.1 is deleted and replaced with the following"."""

import re
from dataclasses import dataclass
from typing import Literal

from .numbers import IN_CHINESE
from .parties import name_pattern

EditKind = Literal["replaced", "deleted", "edited", "added to"]

_NUMBER = r"(?:\d{1,3}(?:\.\d{1,3}){0,4}|(?-i:[IVX]{1,6})\b)(?: ?\(\w{1,4}\)){0,3}"
_ATTACHMENT = r"(?:schedule|exhibit|annex|appendix|attachment) (?:\d{1,2}(?:\.\d+)*|(?-i:[A-Z]{1,4})(?:-\d)?)\b"
_ZH_ARTICLE = rf"第(?:{IN_CHINESE}|[\d.]+)[条條](?:第[（(]?(?:{IN_CHINESE}|\d+)[）)]?[款项項])?"
_TARGET = re.compile(
    rf"\b(?:sub-?)?(?:section|clause|article|paragraph)s? (?P<numbers>{_NUMBER}(?:(?:,|,? and) {_NUMBER})*)"
    rf"(?: (?:of|in|to) (?P<inside>{_ATTACHMENT}))?|\b(?P<whole>{_ATTACHMENT})|(?P<chinese>{_ZH_ARTICLE})"
    r"|\bdefinition of (?:the term )?[\"“](?P<term>[^\"“”]{1,50}?)[,.]?[\"”]",
    re.IGNORECASE,
)
_DONE = "amended|deleted|replaced|restated|modified|revised|changed|superseded|struck|stricken|removed|varied|added"
_ORDER = re.compile(
    rf"\b(?:is|are|be)(?: and (?:hereby )?is)?,? (?:hereby |further |each )*(?:{_DONE}|supplemented|inserted)\b"
    r"|\b(?:shall|will) (?:now |henceforth )?read\b|(?:^|(?<=[.,:] )|(?<=agree to )|(?<=hereby ))(?:delete|replace"
    r"|amend)\b"
    r"|修改|变更|调整|改为|删除|删去|增加|补充如下|不再(?:执行|适用)",
    re.IGNORECASE,
)
_NOT_AN_ORDER = re.compile(
    r"(?i)\b(?:may|not|cannot|can|only|except as|unless|if|no \w+|nothing)\b[^.,]{0,40}$|不得|不作|不予|未|不$"
)
_ELSEWHERE = re.compile(r"(?i) (?:of|to) this (?:\w+ )?(?:amendment|addendum)| (?:hereto|hereof|below|above)\b")
_OLD, _NEW = (rf"[\"“](?P<{name}>[^\"“”]{{1,400}})[\"”]" for name in ("old", "new"))
_VALUE = (
    r"(?:[a-z-]+ \(\d+\)|\d+) (?:business )?(?:day|week|month|year)s?|[A-Z]{0,3}[$£€] ?\d(?:[\d,.]*\d)?(?! [mb]illion)"
)
_GAP = r"[^\"“”.]{0,70}"
_SWAPS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        rf"\bsubstitut\w+ {_GAP}{_NEW} (?:for|in place of) {_GAP}{_OLD}",
        rf"\b(?:replac(?:e|ing)|chang(?:e|ing)|from) {_GAP}{_OLD}{_GAP}\b(?:with|by|to) {_GAP}{_NEW}",
        rf"\b(?:delet(?:e|ing)|strik(?:e|ing)) {_GAP}{_OLD}{_GAP}\b(?:replac|insert|substitut){_GAP}{_NEW}",
        rf"(?:words?|phrase|reference to|number|figure|date|amount|[,:]) {_OLD}{_GAP}\b(?:replaced"
        rf"|changed) {_GAP}{_NEW}",
        rf"\bfrom (?P<old>{_VALUE}) to (?P<new>{_VALUE})",
        rf"{_OLD}，?(?:修改|变更|调整|改)为[：:]?{_NEW}",
    )
]
_PART = re.compile(
    r"(?i)\b(?:sentences?|words?|phrase|line|reference|proviso|table|bullet|row|in part|to the extent)\b"
    r"|\b(?:first|second|third|fourth|last|final) paragraph|中的|中关于"
)
_ADDS = re.compile(
    r"(?i)\b(?:add(?:ed|ing|ition)?|insert(?:ed|ing)?|supplemented|append\w*|to include)\b|增加|补充如下"
)
_DELETES = re.compile(r"(?i)\b(?:delet\w+|struck|stricken|removed)\b|删除|删去|不再(?:执行|适用)")
_REPLACES = re.compile(
    r"(?i)replac|restated|substitut|supersede|in (?:its|their) place|in lieu|\bread\b|amended in its entirety"
    r"|(?:修改|变更|调整|改)(?:为|如下)[：:“]"
)


@dataclass(frozen=True)
class Edit:
    labels: tuple[str, ...]  # the clauses or attachments that it names
    kind: EditKind
    wording: str = ""  # the new text, if it is set out
    swaps: tuple[tuple[str, str], ...] = ()  # old words and new words
    term: str = ""  # the defined term, if it is a definition that changes

    def names(self, label: str) -> bool:
        """Whether the clause with this label is one that it names, or stands under one."""
        return any(re.match(rf"(?:\w+ )?{re.escape(own)}(?!\w)", label, re.IGNORECASE) for own in self.labels)

    def applied_to(self, old: str) -> str | None:
        """How the old text reads now, if code can tell."""
        if self.kind == "deleted":
            return ""
        if self.kind == "replaced":
            return self.wording or None
        for before, after in self.swaps:
            exact = rf"(?<![A-Za-z\d]){re.escape(before)}(?![A-Za-z\d]|[,.]\d)"
            loose = name_pattern(before) if " " in before else exact
            old, count = re.subn(exact if re.search(exact, old) else loose, after.replace("\\", r"\\"), old)
            if not count:
                return None
        return old if self.swaps else None


def find_edits(text: str) -> list[Edit]:
    """The orders in one clause. Each runs from the start of its sentence to the start of the next order's."""
    unquoted = re.sub(r"“[^“”]*(?:“[^“”]*”[^“”]*)*”|\"[^\"]*\"", lambda quote: "_" * len(quote[0]), text)
    starts: list[int] = []
    for order in _ORDER.finditer(unquoted):
        start = max(
            (stop.end() for stop in re.finditer(r"[.;] |[。；]|_ (?=[A-Z])", unquoted[: order.start()])), default=0
        )
        if start not in starts and not _NOT_AN_ORDER.search(unquoted[start : order.start()]):
            starts.append(start)
    spans = zip(starts, [*starts[1:], len(text)], strict=False)
    return [edit for start, end in spans if (edit := _edit(text[start:end].strip(), unquoted[start:end].strip()))]


def _edit(text: str, unquoted: str) -> Edit | None:
    stop = re.search(r"[:：。]|\. |_{60}|$", unquoted)
    assert stop is not None
    order = unquoted[: stop.end()]
    targets = [
        target
        for target in _TARGET.finditer(text[: len(order)])
        if order[target.start()] != "_"
        and not _ELSEWHERE.match(text, target.end())
        and not re.search(
            r"(?i)(?:\bnew|pursuant to|accordance with|subject to|under|本补充协议|本协议) ?$", text[: target.start()]
        )
    ]
    if not targets or re.search(r"(?i)\bnew (?:sub-?)?(?:section|clause|article)", order[: targets[0].start()]):
        return None
    term = next((target["term"] for target in targets if target["term"]), "")
    labels = _labels(targets[0])
    swaps = {match.start("old"): (match["old"], match["new"]) for form in _SWAPS for match in form.finditer(text)}
    if swaps:
        pairs = tuple((old.rstrip(",."), new.rstrip(",.")) for old, new in swaps.values())
        return Edit(labels, "edited", swaps=pairs, term=term)
    deletes, replaces = _DELETES.search(order), _REPLACES.search(order)
    if _ADDS.search(order) and not deletes and not re.search("(?i)replac", order):
        return Edit(labels, "added to", term=term)
    quotes_words = re.search(r"(?i)(?:delet|strik|remov)ing (?:_|the following)", order)
    if _PART.search(order) or quotes_words or not (deletes or replaces):
        return Edit(labels, "edited", term=term)
    if replaces or _ADDS.search(order) or order.endswith(":"):
        return Edit(labels, "replaced", _wording(text, order), term=term)
    return Edit(labels, "deleted", term=term)


def _labels(target: re.Match[str]) -> tuple[str, ...]:
    if target["numbers"]:
        numbers = [number.replace(" ", "") for number in re.findall(_NUMBER, target["numbers"])]
        return tuple(f"{target['inside']}, {number}" if target["inside"] else number for number in numbers)
    return () if target["term"] else (target["whole"] or target["chinese"],)


def _wording(text: str, order: str) -> str:
    opening = re.search(r"(?:[:：]|_{20,}.?)$", order)
    if not opening:
        return ""
    wording = text[opening.start() :].lstrip(":： ")
    quoted = re.fullmatch(r"“((?:[^“”]|“[^“”]*”)*)”(?! ?(?:means|shall)).*|\"(.*)\"[.;]?", wording)
    return (quoted[1] or quoted[2] or "") if quoted else wording
