"""The parts of one file: its body, and the schedules, riders, forms and other instruments bound in with it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from verify_tui.documents.markers import read_attachment
from verify_tui.documents.wording import is_title

from ..text.clauses import Clause

# An "instrument" has clauses of its own to refer to, and a "form" is a blank for later use.
PartKind = Literal["body", "attachment", "amendment", "instrument", "form"]

ORDERS = (
    r"(?:(?:service|sales|purchase|work|task|change) )?order(?: form)?s?|statements? of works?|SOWs?"
    r"|call[- ]off(?: contract)?s?|work statements?"
)
_SPECIAL = (
    r"(?:special|particular|supplementa\w+|additional|key|commercial) (?:terms(?: and conditions)?|conditions"
    r"|provisions|stipulations)|cover (?:page|sheet)|(?:contract |lease )?particulars|rider|side letter"
    r"|agreed (?:changes|amendments|variations)|特别(?:约定|条款)|专用条款"
)
STANDARD = r"(?:standard|general) (?:terms(?: (?:and|&) conditions)?|conditions|provisions)|terms (?:and|&) conditions"
_NUMBER = r"(?: (?:no\.? ?|#)?(?:\d{1,3}|[A-Z]))?"
_ADDED = re.compile(
    rf"(?i)(?:part \w+\W+)?(?P<name>(?:{_SPECIAL}|order form|statement of work|addendum|schedule|annex|appendix)"
    rf"{_NUMBER})(?: (?:to|of) .*| ?[-–—:(].*)?"
)
_GENERAL = re.compile(rf"(?i)(?:part \w+\W+|\w+ )?(?P<name>{STANDARD})(?: of .*)?")
_AMENDMENT = re.compile(
    r"(?i)(?:amendment|addendum) (?:no\b|to\b|\d)|\w amendment|amending|deed of (?:variation|amendment)"
    r"|variation agreement|[补補]充(?:协议|合同)|变更协议"
)
_INSTRUMENT = re.compile(r"(?i)(?:agreement|contract|lease|\w addendum|contractual clauses|协议|合同)$")
_PREAMBLE = re.compile(r"\b(?:This|THIS) [^.]{0,120}\b(?i:is (?:made|entered into|dated|between))\b")
_BLANK_FORM = re.compile(r"(?i)\bform of\b|\btemplate\b|\bspecimen\b")
_NOT_IN_FORCE = re.compile(r"(?i)\bform of\b|restate|\bappl(?:y|ies) only\b")


@dataclass(eq=False)
class Part:
    kind: PartKind
    label: str = ""  # "Schedule 1"
    title: str = ""  # "Special Conditions"
    clauses: list[Clause] = field(default_factory=list)

    @property
    def name(self) -> str:
        title = self.title.title() if self.title.isupper() else self.title
        is_numbered = re.search(r" (?:\d+|[A-Z])$", title)
        return self.label or (title if is_numbered else f"the {title or 'Agreement'}")


def find_parts(clauses: Sequence[Clause], title: str) -> list[Part]:
    """In the order of the file. The one of kind "body" holds the general terms, and need not come first."""
    parts = [Part("body", title=title)]
    attachment = ""
    for index, clause in enumerate(clauses):
        named = read_attachment(clause.passage.label)
        here = parts[-1]
        if clause.passage.heading == "Contents" or not here.clauses:
            pass
        elif named and named[0] != attachment:
            parts.append(_attachment(named[0], clause))
        elif opened := _opened(clause, here, _starts_afresh(clauses[index : index + 8], here)):
            opened.label = named[0] if named else ""
            parts.append(opened)
        elif here.kind != "body" and not here.label and _resumes(clause, parts):
            parts.append(parts[-2])
        attachment = named[0] if named else ""
        parts[-1].clauses.append(clause)
    return _with_one_body(list(dict.fromkeys(parts)))


def headings_of(clause: Clause) -> list[str]:
    """The lines of title that a clause opens with."""
    lines = clause.quote.split("\n")
    titles = ((is_title(line) and not line.endswith(".")) or _is_attachment_line(line) for line in lines)
    return lines[: next((index for index, is_one in enumerate(titles) if not is_one), len(lines))]


def _is_attachment_line(line: str) -> bool:
    return bool(read_attachment(line)) and len(line) < 60 and not line.endswith((".", ":"))


def _attachment(label: str, first: Clause) -> Part:
    lines = [named[1] if (named := read_attachment(line)) else line for line in headings_of(first)]
    title = next(filter(None, lines), "")
    return Part("form" if _BLANK_FORM.search(" ".join(lines)) else _kind(title) or "attachment", label, title)


def _kind(title: str) -> PartKind | None:
    if _AMENDMENT.search(title):
        return "amendment"
    return "attachment" if _ADDED.fullmatch(title) else "instrument" if _INSTRUMENT.search(title) else None


def _starts_afresh(following: Sequence[Clause], here: Part) -> bool:
    """Whether a preamble or a new clause 1 comes next, as after a title and not after a heading or a running head."""
    first = next(filter(None, map(_number, following)), 0)
    is_renumbered = first == 1 and not any(
        one.passage.label == following[0].passage.label != "" for one in here.clauses[-1:]
    )
    return is_renumbered or any(_PREAMBLE.search(clause.body) for clause in following[:2])


def _opened(clause: Clause, here: Part, starts_afresh: bool) -> Part | None:
    """The part that a line of this clause is the title of."""
    text, start = clause.document.text, clause.passage.start
    for match in re.finditer(r"(?m)^.{2,100}$", clause.quote):
        line, at = match[0].rstrip(":"), start + match.start()
        is_a_sentence = line.endswith(".") or "\t" in line or re.match(r"(?i)[\W\d]|section|article|clause", line)
        is_running_head = line.lower() == here.title.lower() and line.lower() in here.clauses[0].quote.lower().split(
            "\n"
        )
        if is_a_sentence or is_running_head or not is_title(line):
            continue
        if (general := _GENERAL.fullmatch(line)) and starts_afresh and not here.label:
            return Part("body", title=general["name"])
        kind = _kind(line)
        if kind == "amendment":
            return Part("form" if _NOT_IN_FORCE.search(text, max(at - 60, 0), at + len(line) + 200) else kind, "", line)
        # The title of what it amends may follow an amendment's own, and "AGREEMENT" may only end the recitals.
        is_cited = _AMENDMENT.search(text, max(at - 30, 0), at)
        if kind == "instrument" and starts_afresh and " " in line and not is_cited:
            return Part(kind, title=line)
        if kind == "attachment" and here.kind != "form" and (added := _ADDED.fullmatch(line)):
            return Part(kind, title=added["name"])
    return None


def _resumes(clause: Clause, parts: list[Part]) -> bool:
    """Whether the numbering of the body runs on, so that "Additional Terms" was only a heading in it."""
    numbers = [[_number(one) for one in part.clauses if _number(one)] for part in parts[-2:]]
    if len(numbers) < 2 or parts[-2].kind != "body":
        return False
    if not numbers[0]:  # the numbered terms begin after a cover page
        return parts[-1].kind == "attachment" and not numbers[1] and _number(clause) == 1
    has_own_numbers = any(number < numbers[0][-1] for number in numbers[1])
    return not has_own_numbers and _number(clause) == numbers[0][-1] + 1


def _number(clause: Clause) -> int:
    number = re.match(r"\d{1,3}", clause.passage.label)
    return int(number[0]) if number else 0


def _with_one_body(parts: list[Part]) -> list[Part]:
    """A file may open with its order form, its cover page or an amendment."""
    first, *rest = parts
    lines = headings_of(first.clauses[0]) if first.clauses else []
    cover = next(filter(None, map(_ADDED.fullmatch, lines)), None)
    general = next((part for part in rest if part.kind == "body"), None)
    agreement = general or next((part for part in rest if part.kind == "instrument" and not part.label), None)
    if agreement and any(_AMENDMENT.search(line) for line in lines):
        first.kind, agreement.kind = "amendment", "body"
    elif agreement and cover:
        first.kind, first.title, agreement.kind = "attachment", cover["name"], "body"
    elif agreement and not any(_number(clause) for clause in first.clauses):  # only a title page or a preamble
        agreement.kind, agreement.clauses = "body", first.clauses + agreement.clauses
        agreement.title = agreement.title if general else first.title or agreement.title
        parts = rest
    for extra in [part for part in parts if part.kind == "body"][1:]:
        extra.kind = "instrument"
    return parts
