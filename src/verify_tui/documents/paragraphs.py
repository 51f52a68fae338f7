"""Joining printed lines into paragraphs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from .lines import APART, Kind, Line
from .markers import (
    BULLET,
    DECIMAL,
    NUMBER,
    Marker,
    continues_inline_list,
    is_bare_marker,
    is_in_sentence,
    read_attachment,
    read_marker,
)
from .marks import is_footnote
from .wording import (
    CHINESE,
    LEADER,
    SMALL_WORDS,
    is_abbreviation,
    is_closed,
    is_phrase,
    is_prose,
    is_title,
    last_mark,
    opening_title,
)

WIDEST_LINE = 220  # a longer line was not wrapped
NARROWEST_LINE = 30
NEARBY = 12  # how many lines each way show the width of a column

_OPENER = re.compile(
    r"WHEREAS|NOW,? THEREFORE|IN WITNESS|[\"“‘][^\"”]{1,60}[\"”’],? (?:shall )?(?:means?|has the|have the|includes?)\b"
)
_FIELD = re.compile(r"[A-Z][\w ./'’-]{1,30}: |[^\W\d_]{1,8}(?:（[^）]{1,8}）)?：")
_TYPED_BOX = re.compile(r"(?:\[ ?[xX]? ?\]|\([ X]\)|_+[xX]_+|_{2,6}) [A-Z]")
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
    parts: list[str] = []
    paragraphs: list[Paragraph] = []
    page_starts = [0]
    length = 0
    for line, glue in _in_order(lines):
        if glue is None:
            parts[-1], length, glue = parts[-1][:-1], length - 1, ""
        elif glue == "\n":
            glue *= bool(parts)
            paragraphs.append(Paragraph(length + len(glue), 0, line.kind))
        page_starts += [length + len(glue)] * (line.page - len(page_starts))
        parts += (glue, line.text)
        length = paragraphs[-1].end = length + len(glue) + len(line.text)
    page_starts += [length] * (pages - len(page_starts))
    return Flow("".join(parts), paragraphs, page_starts)


def _in_order(lines: list[Line]) -> Iterator[tuple[Line, str | None]]:
    """Each line with what joins it to the last. A footnote or a footer waits for the end of its paragraph."""
    for line in lines:
        if line.kind is Kind.PARAGRAPH and is_footnote(line.text):
            line.kind = Kind.ASIDE
    flowing = [line for line in lines if line.kind not in APART]
    joiner = _Joiner(flowing)
    waiting: list[Line] = []
    index = 0
    recent = ""  # the end of the paragraph so far
    for line in lines:
        if line.kind in APART:
            waiting.append(line)
            continue
        if index and joiner.continues(index, recent):
            glue = joiner.glue(flowing[index - 1].text, line.text)
            recent = ((recent[:-1] if glue is None else recent + glue) + line.text)[-700:]
        else:
            yield from ((apart, "\n") for apart in waiting)
            glue, recent, waiting = "\n", line.text[-700:], []
        yield line, glue
        index += 1
    yield from ((apart, "\n") for apart in waiting)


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
        kinds = {above.kind, line.kind}
        if kinds & {Kind.ROW, Kind.CONTENTS, Kind.ENCLOSURE} or LEADER.search(above.text[-12:]):
            return False
        if _TYPED_BOX.match(line.text):
            return False
        markers = read_marker(line.text)
        if is_bare_marker(recent):
            return not markers
        if kinds != {Kind.LOOSE} and (Kind.HEADING in kinds or not line.after_break):
            # Files converted from print have a paragraph for each printed line.
            return line.text[0].islower() and not markers and len(above.text) > 50 and not is_closed(above.text)
        spaced = line.spaced and not line.after_break and not self.double_spaced
        seam = _Seam(recent, above.text, line.text, spaced, self._filled(index))
        return seam.runs_into_marker(markers) if markers else seam.runs_on()

    def _filled(self, index: int) -> float:
        nearby = sorted(self.widths[max(index - NEARBY, 0) : index + NEARBY])
        width = nearby[-1 - len(nearby) // 8]
        if nearby[-1] > WIDEST_LINE or width < NARROWEST_LINE or self.lines[index].kind is not Kind.LOOSE:
            return 0.0
        text = self.lines[index].text
        first_word = 2 if CHINESE.match(text) else len(text.partition(" ")[0]) + 1
        return (self.widths[index - 1] + min(first_word, 20)) / width


@dataclass(slots=True)
class _Seam:
    """The place between two printed lines."""

    paragraph: str  # its last words so far
    above: str
    below: str
    spaced: bool
    filled: float  # how much of the column the line above would fill with the next word added

    @property
    def dangles(self) -> bool:
        return self.above.rpartition(" ")[2] in SMALL_WORDS or last_mark(self.above) in ",，、"

    def runs_into_marker(self, markers: list[Marker]) -> bool:
        """Whether what looks like a clause's number is only a sentence's next word."""
        above, style = self.above, markers[0].style
        if self.spaced:
            return False
        if is_in_sentence(above, markers) and not is_title(above):
            return True
        if style == BULLET:
            return self.below[0] in "-–" and not is_closed(above) and self.filled > 0.9
        if continues_inline_list(self.paragraph, markers):
            return True
        if is_closed(above) or self.filled < 0.7 or is_title(above) or above.endswith((", and", ", or")):
            return False
        rest = self.below[markers[0].end :].lstrip()
        if opening_title(rest) and not self.dangles:
            return False
        if style in (NUMBER, DECIMAL):
            return rest[:1].islower() or self.filled > 0.85
        return not any(one.style == other.style for one in read_marker(self.paragraph) for other in markers)

    def runs_on(self) -> bool:
        above, below, filled = self.above, self.below, self.filled
        closed = is_closed(above)
        if below[0].islower():
            return not closed or (not self.spaced and (filled > 0.8 or last_mark(above) == "."))
        if _OPENER.match(below) and (closed or above.endswith(" and") or filled < 0.8):
            return False
        if self.spaced:
            return self.dangles and len(above) > 50 and last_mark(above) != "," and not closed
        attachment = read_attachment(below)
        # A full line that ends in mid-sentence goes on, even into "Appendix 1".
        runs_in = self.dangles or (not closed and filled > 0.85 and is_prose(self.paragraph) and not below.isupper())
        is_cited = runs_in or (filled > 0.85 and below.endswith((".", ",", ";")))
        if self._is_heading() or (attachment and is_title(attachment[1] or below) and not is_cited):
            return False
        if closed:
            starts_afresh = is_title(below.rstrip(":")) or _FIELD.match(below) or CHINESE.match(above[-1])
            return filled > (0.72 if is_abbreviation(above, len(above)) else 0.92) and not starts_afresh
        if _FIELD.match(below) and (_FIELD.match(above) or filled < 0.8):
            return False
        if filled > (0.55 if above[-25:].isupper() else 0.72):
            return True
        # A short line in mid-sentence: the block is indented, or the page ended.
        in_sentence = len(self.paragraph) > 100 or is_prose(self.paragraph)
        is_heading_next = not above.isupper() and (is_title(below) or is_phrase(below))
        return len(above) > NARROWEST_LINE and (self.dangles or (in_sentence and not is_heading_next))

    def _is_heading(self) -> bool:
        markers = read_marker(self.paragraph)
        words = self.paragraph[markers[0].end :].lstrip() if markers else self.paragraph
        if ". " in words and len(words) > 50:  # a title and its first sentence
            return False
        if words.isupper() and self.below.isupper():
            return is_title(words) and self.filled < 0.7
        return (is_title(words) and (self.filled < 0.9 or words.isupper())) or (is_phrase(words) and self.filled < 0.72)
