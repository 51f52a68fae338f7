"""The front matter that tells the story of a contract and binds nobody."""

import re
from collections.abc import Sequence

from ..text.clauses import Clause
from ..text.sentences import sentences

_NAME = r"(?:recitals?|background|preamble|whereas clauses|w ?i ?t ?n ?e ?s ?s ?e ?t ?h|preliminary statements?|鉴于)"
_HEADING = re.compile(
    rf"(?im)^(?P<number>(?:(?:article|section) )?(?:\d|[IA])[.:]? )?(?:the )?(?:{_NAME}|whereas|introduction(?=\n\(?A))"
    r"(?: (?:and|&) (?:purpose|recitals|background))?(?: that)? ?(?:[:.：]|$)"
)
_WHEREAS = re.compile(r"(?im)^(?:\(?\w{1,3}[.)] )?(?:and )?(?:whereas\b(?! clause)|鉴于)")
_OPERATIVE = re.compile(
    r"(?im)\bnow,? therefore\b|\bit is (?:hereby |now )?agreed\b|\bagrees? (?:as follows|that|to the following)"
    r"|\bnow this (?:deed|agreement)|^(?:agreed terms|operative \w+|agreements?|terms(?: and conditions)?):?$|达成如下"
)
_BINDS = re.compile(r"\b(?:shall|must|may not|hereby|agrees? to|undertakes?)\b")
_ADOPTED = re.compile(
    rf"(?i)\b{_NAME}\b(?! (?:ip|intellectual|check|tech|material|right))[^.;]{{0,120}}"
    r"\b(?:incorporated|(?:forms?|are|is|made|constitutes?|deemed)(?: an?)?(?: \w+)? part of|binding|operative)"
    rf"|\b(?:agreement|contract|deed|lease) (?:includes|incorporates)\b[^.;]{{0,40}}\b(?:recitals|preamble)"
)
_DISOWNED = re.compile(r"(?i)\b(?:not|no|non|neither|nothing|only)\b")
_FRONT_MATTER = 30_000
_LONGEST_STORY = 20  # passages


def find_recitals(clauses: Sequence[Clause]) -> frozenset[Clause]:
    """Empty if the contract makes its recitals part of its terms."""
    found: list[Clause] = []
    section: list[Clause] = []
    number = ""
    for clause in clauses:
        if clause.passage.heading == "Contents":
            continue
        label = clause.passage.label
        heading = _HEADING.search(clause.quote) if clause.passage.start < _FRONT_MATTER else None
        if heading:
            section, number = [clause], _top(label) if heading["number"] else ""
        elif section and len(section) < _LONGEST_STORY and _goes_on(clause, section[-1], number):
            section.append(clause)
        else:
            section = []
        if _OPERATIVE.search(clause.quote):
            section = []
        # A duty is a term under any heading, but a "whereas" only foretells one.
        elif _WHEREAS.search(clause.quote) or (section and not _BINDS.search(clause.body)):
            found.append(clause)
    return frozenset() if found and _are_adopted(clauses) else frozenset(found)


def _top(label: str) -> str:
    return re.split(r"[.(]", label)[0]


def _goes_on(clause: Clause, above: Clause, number: str) -> bool:
    label = clause.passage.label
    if number:
        return _top(label) == number
    is_a_clause = re.match(r"(?i)\d|article|section|第", label)
    is_numbered_story = is_a_clause and re.fullmatch(rf"(?i){_NAME}", clause.passage.heading) and above.passage.label
    if is_a_clause:
        return bool(is_numbered_story) and above.passage.label[0].isdecimal() and _top(label) != "1"
    return clause.passage.heading == above.passage.heading


def _are_adopted(clauses: Sequence[Clause]) -> bool:
    likely = (clause for clause in clauses if _ADOPTED.search(clause.body))
    return any(_ADOPTED.search(one) and not _DISOWNED.search(one) for c in likely for one in sentences(c.body))
