"""The old and the new words of an order: replace "30" with "75"."""

import re

_OLD, _NEW = (rf"[\"“](?P<{name}>[^\"“”]{{1,400}})[\"”]" for name in ("old", "new"))
_VALUE = (
    r"(?:[a-z-]+ \(\d+\)|\d+) (?:business )?(?:day|week|month|year)s?|[A-Z]{0,3}[$£€] ?\d(?:[\d,.]*\d)?(?! [mb]illion)"
    r"|\d+(?:\.\d+)?%"
)
_GAP = r"(?:[^\"“”.]|\.(?=\d)){0,70}"
_BECOMES = (
    r"(?:(?:replaced|substituted) (?:by|with)|(?:changed|amended|increased|reduced|extended|shortened) to|read as)"
)
_SWAPS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        rf"\bsubstitut\w+ {_GAP}{_NEW} (?:for|in place of) {_GAP}{_OLD}",
        rf"\b(?:replac(?:e|ing)|chang(?:e|ing)|from) {_GAP}{_OLD}{_GAP}\b(?:with|by|to) {_GAP}{_NEW}",
        rf"\b(?:delet(?:e|ing)|strik(?:e|ing)) {_GAP}{_OLD}{_GAP}\b(?:replac|insert|substitut){_GAP}{_NEW}",
        rf"(?:^|(?:words?|phrase|references?(?: [\w .]{{0,40}})? to|number"
        r"|figure|date|amount|period(?: of)?|term|[,:]) )"
        rf"(?<!of the term ){_OLD}{_GAP}\b(?:replaced|changed|amended to"
        rf"|becomes|read|(?:construed|treated) as) {_GAP}{_NEW}",
        rf"{_OLD}{_GAP}\bdeleted and {_GAP}{_NEW}{_GAP}\b(?:inserted|substituted)",
        rf"\bfor (?:the \w+ )?{_OLD},? (?:there (?:is|shall be) )?(?:substituted?|read) {_GAP}{_NEW}",
        rf"{_NEW} (?:is|are|shall be) substituted for {_GAP}{_OLD}",
        rf"\breplac(?:e|ing) (?P<old>{_VALUE}) (?:with|by) (?P<new>{_VALUE})",
        rf"(?:\bof|\bto|,) (?P<old>{_VALUE}) (?:{_GAP} )?(?:is|are|be) {_BECOMES} (?P<new>{_VALUE})",
        rf"\bfrom (?P<old>{_VALUE}) to (?P<new>{_VALUE})",
        rf"{_OLD}，?(?:修改|变更|调整|改)为[：:]?{_NEW}",
    )
]


def find_swaps(order: str) -> tuple[tuple[str, str], ...]:
    found = {match.start("old"): (match["old"], match["new"]) for form in _SWAPS for match in form.finditer(order)}
    return tuple((old.rstrip(",."), new.rstrip(",.")) for old, new in found.values())
