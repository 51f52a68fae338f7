"""What a project's rulings teach: its own names for things, and which of two readings a claim has."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from verify_tui.schema import AssumptionMark

_MEANS = re.compile(r"[“\"']?([^“”\"']{1,60}?)[”\"']? means [“\"']?([^“”\"']{1,200}?)[”\"']?\.?")
_ABOUT_A_NAME = re.compile(r"(?:No service or operation is called )?“([^”]+)”")
_CHOICE = re.compile(r"“(.+)” means \(1\) (.+), and not \(2\) (.+)\.")


def choice(claim: str, first: str, second: str) -> str:
    """The assumption that picks the first wording if it is verified, and the second if it is refuted."""
    return f"“{claim}” means (1) {first}, and not (2) {second}."


@dataclass(frozen=True)
class Lessons:
    names: dict[str, str] = field(default_factory=dict)
    wordings: dict[str, str] = field(default_factory=dict)  # by claim

    @classmethod
    def of(cls, marks: Iterable[AssumptionMark], reasons: Iterable[str] = ()) -> "Lessons":
        """Oldest first, so that a later lesson replaces an earlier one."""
        lessons = cls()
        for found in filter(None, map(_MEANS.fullmatch, reasons)):
            lessons.names[found[1].casefold()] = found[2].casefold()
        for mark in marks:
            if picked := _CHOICE.fullmatch(mark.assumption):
                lessons.wordings[picked[1].casefold()] = picked[2 if mark.verified else 3]
            elif said := _MEANS.fullmatch(mark.note) or _MEANS.fullmatch(mark.assumption * mark.verified):
                lessons.names[said[1].casefold()] = said[2].casefold()
            elif not mark.verified and (name := _ABOUT_A_NAME.match(mark.assumption)):
                lessons.names[name[1].casefold()] = mark.note.casefold().strip(" .")  # it counts if the export has it
        return lessons
