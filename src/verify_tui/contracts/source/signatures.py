"""Where a contract is signed, and by whom."""

import re
from collections.abc import Iterator

from . import party_wording as words
from .party import Party, is_company, is_named, trimmed

_MARK = re.compile(
    r"[/\\] ?[sS] ?[/\\]|\b(?:By|BY|Per|Signed|SIGNED|Signature|SIGNATURE) ?(?::|_{2})|^"
    r"(?:Authori[sz]ed )?(?i:signature)\b(?! [a-z])"
    r"|\b(?:SIGNED|Signed|EXECUTED|Executed) (?:as a deed )?(?i:by|for)\b|^(?i:for and on behalf of)",
    re.MULTILINE,
)
_PROSE = re.compile(r"(?:\b[a-z]+,? ){5}[a-z]+\b")
_GAP = 700  # between two marks of one block
_BEFORE, _AFTER = 300, 400
_OPENING = 2_000
_FOR_ONESELF = re.compile(r"(?i)employee|executive\b(?! [OVD])|consultant|recipient|individual|holder|print name")
_WORD = (
    rf"(?!{words.SUFFIX}\W)(?!(?:By|BY|Name|Title|Date|AND|FOR|OF)\b)"
    rf"(?:[A-ZÀ-Þ\d][\w&'’.!+-]*|[a-z]{{1,4}}[A-Z][\w.-]*)"
)
_COMPANY = re.compile(
    rf"(?<![\w.'’-]){_WORD}(?: (?:{_WORD}|&|of|OF|de|\([A-Z][\w ]+\))){{0,6}}"
    rf"(?:,?\s(?=[A-Z]){words.SUFFIX})+(?! Name|:? ?Address)"
)
# An agent, a general partner or a signer's employer is not the one bound.
_SIGNS_FOR_ANOTHER = re.compile(
    r"(?i)(?:(?<!to )(?<!agreed )(?<!signed )(?<!accepted )(?<!executed )\bby:?\s|\b(?:title|its|cc"
    r"|copy to|c/o)\b[^\n]*|(?:president|officer|director|counsel)(?:,| of) )$"
)
_PERSON = re.compile(r"/ ?[sS] ?/ ?((?:[A-Z][A-Za-z'’-]*\.? ){1,3}?[A-Z][A-Za-z'’-]+)(?=\s*(?:\n|\t|$|/|_|-{2}))")


def above_signatures(text: str, limit: int) -> str:
    """The opening, which in a short document stops above the names of those who sign."""
    mark = _MARK.search(text, 0, limit)
    return re.sub(r"(?:\n[^\n]{0,60}(?<![a-z]{4}\.)){1,3}\Z", "", text[: mark.start()]) if mark else text[:limit]


def signature_block(text: str) -> tuple[int, int] | None:
    """The first place where people sign. Later ones belong to attachments."""
    marks = list(_MARK.finditer(text))
    if not marks:
        return None
    last = marks[0]
    for mark in marks[1:]:
        if mark.start() - last.end() > _GAP:
            break
        last = mark
    start = max(marks[0].start() - _BEFORE, 0)
    return start, min(last.end() + _AFTER, len(text))


def companies_in(text: str, start: int, end: int) -> Iterator[Party]:
    for match in _COMPANY.finditer(text, start, end):
        name = re.sub(
            r"(?i)^(?:(?:accepted|agreed|signed|on|behalf|exhibit [\w.]+|\d{4}\.?|of"
            r"|reseller) )+|^An? .*|.* \d[A-Z]{2} ",
            "",
            trimmed(" ".join(match[0].split())),
        )
        is_role = re.fullmatch(rf"(?i)(?:{words.ROLE}|(?:the |name of |your |parent |other |print )?company) \S+", name)
        if is_company(name) and not (is_role or words.NOT_A_PARTY.search(name) or re.search(r"(?i)\bname\b", name)):
            yield Party(name, (), match.start())


def signatories(text: str) -> Iterator[Party]:
    """The companies that sign, and then the people who sign for themselves."""
    block = signature_block(text)
    if not block:
        return
    for company in companies_in(text, *block):
        line = text[text.rfind("\n", 0, company.start) + 1 : company.start]
        before = text[max(company.start - 60, 0) : company.start]
        is_in_prose = _PROSE.search(line[-60:].rpartition(". ")[2].rpartition(":")[2]) and "behalf of" not in line[-15:]
        is_caption = company.name.lower().endswith(" company") and not is_named(company.name, text[: block[0]])
        if not (is_in_prose or is_caption or _SIGNS_FOR_ANOTHER.search(before) or before.endswith(("[", "<", "/"))):
            yield company
    for person in _PERSON.finditer(text, *block):
        before, after = text[max(person.start() - 30, 0) : person.start()], text[person.end() :][:110]
        has_office = re.search(
            r"(?i)title|\bits\b|president|officer|director|manager|secretary|\bC[EFO]O\b|partner",
            re.split(r"/ ?[sS] ?/|By:", after)[0],
        )
        is_expected = is_named(person[1].split()[-1], text[:_OPENING]) or _FOR_ONESELF.search(
            text, max(person.start() - 80, 0), person.end() + 80
        )
        if is_expected and not has_office and not re.search(r"(?i)\b(?:by|per|officer|witness|attest)\W*$", before):
            yield Party(person[1], (), person.start(1))
