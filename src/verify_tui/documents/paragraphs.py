"""Joining printed lines into paragraphs."""

import re
from dataclasses import dataclass
from functools import cached_property

from .lines import Kind, Line
from .markers import BULLET, DECIMAL, NUMBER, continues_inline_list, is_bare_marker, read_attachment, read_marker
from .wording import CHINESE, LEADER, SMALL_WORDS, is_closed, is_phrase, is_title, last_mark, opening_title

WIDEST_LINE = 220  # a longer line was not wrapped
NARROWEST_LINE = 30
NEARBY = 12  # how many lines each way show the width of a column

CITING = re.compile(
    r"(?i)(?:\b(?:sub-?)?(?:section|clause|paragraph|article|schedule|exhibit|annex|appendix|item|rule|part)s?"
    r"|§|\bnos?\.|\bversion)$"
)
_OPENER = re.compile(
    r"WHEREAS|NOW,? THEREFORE|IN WITNESS|[\"“‘][^\"”]{1,60}[\"”’],? (?:shall )?(?:means?|has the|have the|includes?)\b"
)
_FIELD = re.compile(r"[A-Z][\w ./'’-]{1,30}: |[^\W\d_]{1,8}(?:（[^）]{1,8}）)?：")
_PREFIXES = frozenset({"non", "self", "third", "cross", "well", "then", "royalty", "sub", "co", "e"})
_TENS = re.compile("(?:twen|thir|for|fif|six|seven|eigh|nine)ty")


@dataclass(slots=True)
class Paragraph:
    start: int
    end: int
    kind: Kind


@dataclass
class Flow:
    text: str
    paragraphs: list[Paragraph]
    page_starts: list[int]


def join_lines(lines: list[Line], pages: int) -> Flow:
    joiner = _Joiner(lines)
    parts: list[str] = []
    paragraphs: list[Paragraph] = []
    page_starts = [0]
    length = 0
    recent = ""  # the end of the paragraph so far
    for index, line in enumerate(lines):
        if index and joiner.continues(index, recent):
            glue = joiner.glue(parts[-1], line.text)
            if glue is None:
                parts[-1], recent, length = parts[-1][:-1], recent[:-1], length - 1
            glue = glue or ""
            recent = (recent + glue + line.text)[-700:]
        else:
            glue, recent = "\n" if index else "", line.text[-700:]
            paragraphs.append(Paragraph(length + len(glue), 0, line.kind))
        page_starts += [length + len(glue)] * (line.page - len(page_starts))
        parts += (glue, line.text)
        length = paragraphs[-1].end = length + len(glue) + len(line.text)
    page_starts += [length] * (pages - len(page_starts))
    return Flow("".join(parts), paragraphs, page_starts)


class _Joiner:
    def __init__(self, lines: list[Line]) -> None:
        self.lines = lines
        self.widths = [
            len(line.text) + (0 if line.text.isascii() else len(CHINESE.findall(line.text))) for line in lines
        ]
        runs_on = [line for line in lines if line.text[0].islower() and not read_marker(line.text)]
        self.double_spaced = len(runs_on) > len(lines) / 4 and sum(line.spaced for line in runs_on) > len(runs_on) * 0.8

    @cached_property
    def words(self) -> set[str]:
        """The document is its own dictionary. Words at a broken line's ends are left out of it."""
        words: set[str] = set()
        broken = False
        for line in self.lines:
            words.update(re.findall(r"[^\W\d_]+(?:-[^\W\d_]*)*", line.text.lower())[broken:])
            broken = line.text.endswith("-")
        return words

    def glue(self, above: str, below: str) -> str | None:
        """What stands between two lines of a paragraph. None takes away a hyphen that only broke a word."""
        if CHINESE.match(above[-1]) or CHINESE.match(below[0]):
            return " " if is_bare_marker(above) else ""
        if not (above.endswith("-") and above[-2:-1].isalnum()) or below.startswith(("and ", "or ")):
            return " "
        head, tail = re.search(r"([^\W\d_]|-)*(?=-$)", above[-40:].lower()), re.match(r"[^\W\d_]+", below.lower())
        if not head or not head[0] or not tail or "-" in head[0] or f"{head[0]}-{tail[0]}" in self.words:
            return ""
        if head[0] + tail[0] in self.words:
            return None
        is_compound = head[0] in _PREFIXES or _TENS.fullmatch(head[0]) or (len(head[0]) > 3 and tail[0] in self.words)
        return "" if is_compound or below[0].isupper() != above[-2].isupper() else None

    def continues(self, index: int, recent: str) -> bool:
        """Whether this line goes on with the paragraph whose last words are `recent`."""
        above, line = self.lines[index - 1], self.lines[index]
        text = line.text
        if {above.kind, line.kind} & {Kind.ROW, Kind.CONTENTS} or LEADER.search(above.text[-12:]):
            return False
        markers = read_marker(text)
        if is_bare_marker(recent):
            return not markers
        printed = above.kind is line.kind is Kind.LOOSE
        if not printed and not (line.after_break and Kind.HEADING not in (above.kind, line.kind)):
            # Files converted from print have a paragraph for each printed line.
            return text[0].islower() and not markers and len(above.text) > 50 and not is_closed(above.text)
        spaced = line.spaced and not line.after_break and not self.double_spaced
        closed = is_closed(above.text)
        last_word = above.text.rpartition(" ")[2]
        dangling = last_word in SMALL_WORDS or last_mark(above.text) in ",，、"
        filled = self._filled(index)
        if markers:
            rest = text[markers[0].end :].lstrip()
            if CITING.search(above.text[-20:]) and not is_title(above.text):
                return not spaced
            if spaced or markers[0].style == BULLET:
                return markers[0].style == BULLET and text[0] in "-–" and not spaced and not closed and filled > 0.9
            if continues_inline_list(recent, markers):
                return True
            if closed or filled < 0.7 or is_title(above.text) or above.text.endswith((", and", ", or")):
                return False
            if markers[0].style in (NUMBER, DECIMAL):
                return not (opening_title(rest) and not dangling) and (rest[:1].islower() or filled > 0.85)
            opening = read_marker(recent)
            is_sibling = any(one.style == other.style for one in opening for other in markers)
            return not is_sibling and not (opening_title(rest) and not dangling)
        if text[0].islower():
            return not closed or (not spaced and (filled > 0.8 or last_mark(above.text) == "."))
        if _OPENER.match(text) and (closed or last_word == "and" or filled < 0.8):
            return False
        if spaced:
            return dangling and len(above.text) > 50 and last_mark(above.text) != "," and not closed
        if self._is_heading(recent, filled, text):
            return False
        if (attachment := read_attachment(text)) and (not attachment[1] or is_title(attachment[1])) and not dangling:
            return False
        if closed:
            return (
                filled > 0.92
                and not is_title(text.rstrip(":"))
                and not _FIELD.match(text)
                and not CHINESE.match(above.text[-1])
            )
        if _FIELD.match(text) and (_FIELD.match(above.text) or filled < 0.8):
            return False
        if line.after_break and len(above.text) > WIDEST_LINE // 2:
            return not is_title(text)
        return (
            filled > 0.72 or (dangling and len(above.text) > NARROWEST_LINE) or (above.text.isupper() and filled > 0.55)
        )

    def _filled(self, index: int) -> float:
        """How much of the column the line above would fill with this line's first word added."""
        nearby = sorted(self.widths[max(index - NEARBY, 0) : index + NEARBY])
        width = nearby[-1 - len(nearby) // 8]
        if nearby[-1] > WIDEST_LINE or width < NARROWEST_LINE or self.lines[index].kind is not Kind.LOOSE:
            return 0.0
        text = self.lines[index].text
        first_word = 2 if CHINESE.match(text) else len(text.partition(" ")[0]) + 1
        return (self.widths[index - 1] + min(first_word, 20)) / width

    @staticmethod
    def _is_heading(paragraph: str, filled: float, below: str) -> bool:
        markers = read_marker(paragraph)
        words = paragraph[markers[0].end :].lstrip() if markers else paragraph
        if words.isupper() and below.isupper():
            return is_title(words) and filled < 0.7
        return (is_title(words) and (filled < 0.9 or words.isupper())) or (is_phrase(words) and filled < 0.72)
