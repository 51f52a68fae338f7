"""Which parts a text means by "this Order Form", "the Schedules" or "these terms"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from verify_tui.documents.markers import ATTACHMENT_ID, ATTACHMENT_KINDS

from ..text.clauses import Clause
from .amendments import order_name
from .contract import Contract
from .parts import ORDERS, STANDARD, Part

# How closely some words fit each part. "The Agreement" takes in its schedules, unless they are named beside it.
Naming = dict[Part, int]
_INCLUDED, _WHOLE, _BY_KIND, _BY_NAME = 1, 2, 3, 4

_AGREEMENT = r"(?:(?:master|main|framework|principal|original) (?:\w+ )?)?(?:agreement|contract|lease)|MSA"
_BODY = (
    rf"(?:main )?body|main (?:terms|text|part)|{STANDARD}|(?:printed|pre-printed) \w+"
    r"|(?<=these )(?:terms|clauses|conditions)|(?<=the )(?:clauses|conditions)(?! (?:of|in)\b)"
    r"|(?:clauses|sections|articles) 1 ?(?:to|through|[-–]) ?\d+(?![\d.]\d| (?:of|in)\b)"
)
_KINDS = [
    r"statements? of works?|SOWs?|work statements?",
    r"(?:(?:service|sales|purchase|work|task) )?order(?: form)?s?(?! of\b)|ordering documents?",
    r"addend(?:um|a)",
    r"amendments?",
    r"riders?",
    r"(?:side )?letters?(?: agreement)?",
    r"deeds?",
    r"DPA|data (?:processing|protection) (?:agreement|addendum)",
    r"cover (?:page|sheet)|key terms",
    r"special (?:conditions|terms|provisions)",
    r"schedules?",
    r"exhibits?",
    r"annex(?:ure)?(?:e?s)?",
    r"appendi(?:x|ces)",
]
_PART_HEADING = re.compile(r"(?m)^(?:PART|Part) (\w{1,4})(?: ?[-–—:.] .{0,60})?$")
_ATTACHMENTS = r"attachments?"
_WITHIN = re.compile(r"(?i)(?: \([^()]*\))? (?:(?:set out |contained |attached )?(?:of|to|in|under)) | ?\(")
_BESIDE = re.compile(r"(?i) (?:and|or|and/or) ")


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    naming: Naming


def name_of(part: Part, group: Sequence[Contract]) -> str:
    contract = next(contract for contract in group if part in contract.parts)
    if part is not contract.body:
        return part.name
    if contract is group[0]:
        return "the Agreement"
    return Part("body", title=title).name if (title := _title(contract)) else contract.document.name


def _title(contract: Contract) -> str:
    first = contract.document.text[:200].partition("\n")[0]
    is_letter = re.search(r"(?im)^dear |\bthis letter\b", contract.document.text[:1_500])
    is_heading = len(first) < 60 and any(re.search(rf"(?i)\b(?:{kind})\b", first) for kind in [*_KINDS, ORDERS])
    return first if is_heading else order_name(contract) or ("Letter" if is_letter else contract.title)


class PartNames:
    def __init__(self, group: Sequence[Contract]) -> None:
        self._group = group
        self._titles = {
            part: _title(contract) if part is contract.body and contract is not group[0] else part.title
            for contract in group
            for part in contract.parts
        }
        titles = sorted({title for title in self._titles.values() if " " in title}, key=len, reverse=True)
        self._headed = {  # "PART A: ORDER FORM" is also called Part A
            found[1].lower(): part
            for part in self._titles
            for clause in part.clauses
            for found in _PART_HEADING.finditer(clause.quote)
        }
        self._pattern = re.compile(
            r"(?i)\b(?:(?P<article>this|these|the|an?|any|each|all|its|that|such) )?"
            r"(?:(?:applicable|relevant|attached) )?"
            rf"(?:(?P<label>(?:{ATTACHMENT_KINDS}) (?-i:{ATTACHMENT_ID}))"
            rf"|(?P<name>{'|'.join([*map(re.escape, titles), _BODY, *_KINDS, _ATTACHMENTS, _AGREEMENT])})\b)"
            r"|\bpart (?P<lettered>(?-i:[A-Z]|[IVX]{2,4}|\d\d?))\b(?! of (?:the )?(?:schedule|exhibit|annex))"
            r"|\b(?P<here>herein|(?<=terms )hereof)\b"
        )

    def find(self, text: str, clause: Clause, joined: bool = True) -> list[Mention]:
        """Those in some words of this clause. If `joined`, "the Schedules and Exhibits" is one."""
        found: list[Mention] = []
        for match in self._pattern.finditer(text):
            mention = Mention(*match.span(), self._naming(match, clause))
            last = found[-1] if found else None
            if last and _WITHIN.fullmatch(text, last.end, mention.start) and not _is_comparison(text, last):
                # "Schedule 1 to this Agreement" means the schedule, and "the conditions in Schedule 1" too.
                is_closer = match["label"] or not last.naming
                found[-1] = Mention(last.start, mention.end, mention.naming if is_closer else last.naming)
            elif last and joined and _BESIDE.fullmatch(text, last.end, mention.start) and not match["article"]:
                found[-1] = Mention(last.start, mention.end, last.naming | mention.naming)
            else:
                found.append(mention)
        return found

    def _naming(self, match: re.Match[str], clause: Clause) -> Naming:
        contract = next(one for one in self._group if one.document is clause.document)
        own, name = contract.part_of[clause], match["name"] or ""
        is_own = (match["article"] or "").lower() in ("this", "these")
        if match["label"]:
            return {part: _BY_NAME for part in self._titles if part.label.lower() == match["label"].lower()}
        if letter := match["lettered"]:
            return {self._headed[letter.lower()]: _BY_NAME} if letter.lower() in self._headed else {}
        if match["here"]:
            return {own: _WHOLE}
        titled = [part for part, title in self._titles.items() if title.lower() == name.lower()]
        if titled and all(part is not one.body for part in titled for one in self._group):
            return dict.fromkeys([own] if is_own and own in titled else titled, _BY_NAME)
        if re.fullmatch(rf"(?i){_BODY}|terms|clauses|conditions", name):
            return {own if is_own else self._group[0].body: _BY_KIND}
        if titled or re.fullmatch(rf"(?i){_AGREEMENT}", name):
            named = (one for one in self._group if one.body in titled)
            return _whole(contract if is_own else next(named, self._group[0]))
        kind = next((kind for kind in _KINDS if re.fullmatch(kind, name, re.IGNORECASE)), None)
        parts = [
            part
            for part, title in self._titles.items()
            if (re.search(rf"(?i)\b(?:{kind})\b", f"{part.label} {title}") if kind else part.label)
        ]
        if is_own:
            return {own: _BY_NAME} if own in parts and own is not contract.body else _whole(contract, _BY_NAME)
        return {part: fit for one in parts for part, fit in self._with_attachments(one).items()}

    def _with_attachments(self, part: Part) -> Naming:
        contract = next((one for one in self._group[1:] if one.body is part), None)
        return _whole(contract, _BY_KIND) if contract else {part: _BY_KIND}


def _whole(contract: Contract, fit: int = _WHOLE) -> Naming:
    return dict.fromkeys(contract.parts, _INCLUDED) | {contract.body: fit}


def _is_comparison(text: str, mention: Mention) -> bool:
    """In "(1) the Order (2) the Agreement", a bracket opens the next item."""
    return bool(re.match(r" ?\(\w{1,3}\)", text[mention.end :]))
