"""Cutting paragraphs into clauses, each with its label, heading and lead-in."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

from .limits import MAX_INLINE_NUMBERS, require_at_most
from .lines import APART, Kind
from .markers import (
    ARTICLE,
    ATTACHMENT_KINDS,
    BULLET,
    DECIMAL,
    NUMBER,
    Marker,
    continues_inline_list,
    is_in_sentence,
    read_attachment,
    read_marker,
)
from .numbering import MAX_SKIP, Numbering
from .paragraphs import Flow, Paragraph
from .wording import (
    CHINESE,
    DOCUMENT_KIND,
    MAX_TITLE,
    SMALL_WORDS,
    is_abbreviation,
    is_closed,
    is_phrase,
    is_prose,
    is_title,
    last_mark,
    opening_title,
    sentence_ends,
)

PASSAGE_LENGTH = 900  # what a long paragraph is cut down to
MAX_LEAD_IN = 600
FRONT_MATTER = 1_500  # "Exhibit 10.2" this early is the file's own name
CONTENTS_HEADING = "Contents"

_INSIDE = re.compile(
    r"(?<= )(?=\(\w{1,5}\) |\d{1,3}\.[\d ]|\w{1,4}[.)] |ARTICLE |Article |SECTION |Section |[•●▪] |WHEREAS"
    r"|NOW,? THEREFORE|IN WITNESS|[\"“][^\"”]{1,60}[\"”] (?:shall mean|means|has the|shall have the))"
    r"|(?<=[。；：])(?=第|（|\d)"
)
_OPENS_SENTENCE = re.compile(r" ?[A-Z\"“‘(\[\u4e00-\u9fff]")
_NOT_A_CLAUSE = re.compile(
    r"(?i)(?:%|percent|per cent|million|billion|(?:business |calendar |working )?days|weeks|months|years"
    r"|(?:january|february|march|april|may|june|july|august|september|october|november|december),? \d)"
)
_ENACTING = re.compile(r"(?i)agree|follow|therefore|如下|以下")
_ANNEXED = re.compile(rf"(?i)(?:\w+ ){{0,2}}(?:order form|statement of work|addendum|rider|{ATTACHMENT_KINDS})")
_AFTER_THE_CLAUSES = re.compile(
    r"IN WITNESS|In [Ww]itness|AS WITNESS|(?i:(?:signed|executed) (?:by|for|as)|accepted and)"
)


@dataclass(slots=True)
class Clause:
    start: int
    end: int
    label: str
    heading: str
    lead_in: tuple[int, int] | None = None
    is_heading: bool = False  # has no words but its number and title
    is_scrap: bool = False  # a line of an address or a signature block, too little to quote alone
    opens_file: bool = False  # is the name of an attached file


def find_clauses(flow: Flow) -> list[Clause]:
    return _Finder(flow).run()


class _Finder:
    def __init__(self, flow: Flow) -> None:
        self.text = flow.text
        self.paragraphs = [paragraph for paragraph in flow.paragraphs if paragraph.kind not in APART]
        self.apart = [paragraph for paragraph in flow.paragraphs if paragraph.kind in APART]
        self.file_start = 0  # of the attached file that is being read
        self.numbering = Numbering()
        self.clauses: list[Clause] = []
        self.candidates = 0

    def run(self) -> list[Clause]:
        for index, paragraph in enumerate(self.paragraphs):
            if paragraph.kind is Kind.CONTENTS:
                self.clauses.append(Clause(paragraph.start, paragraph.end, "", CONTENTS_HEADING, is_scrap=True))
                continue
            if paragraph.kind is Kind.ENCLOSURE:
                self.numbering, self.file_start = Numbering(), paragraph.end + 1
                self.clauses.append(Clause(paragraph.start, paragraph.end, "", "", is_heading=True, opens_file=True))
                continue
            self._open(paragraph.start, paragraph, index)
            for cut in self._cuts(paragraph):
                self._close(cut - (self.text[cut - 1] == " "))
                self._open(cut, paragraph, index)
            self._close(paragraph.end)
        return sorted([*self.clauses, *map(self._set_apart, self.apart)], key=lambda clause: clause.start)

    def _set_apart(self, paragraph: Paragraph) -> Clause:
        """A footnote belongs to the clause that cites it. Neither it nor a footer interrupts a list."""
        at = bisect_right(self.clauses, paragraph.start, key=lambda clause: clause.start)
        if at and paragraph.kind is Kind.FOOTNOTE:
            return Clause(paragraph.start, paragraph.end, self.clauses[at - 1].label, self.clauses[at - 1].heading)
        return Clause(paragraph.start, paragraph.end, "", "")

    def _words(self, index: int) -> str:
        if not 0 <= index < len(self.paragraphs):
            return ""
        paragraph = self.paragraphs[index]
        return self.text[paragraph.start : min(paragraph.end, paragraph.start + 300)]

    def _open(self, start: int, paragraph: Paragraph, index: int) -> None:
        numbering = self.numbering
        words = self.text[start : min(paragraph.end, start + 300)]
        lead_in, is_heading = None, False
        if marker := self._marker(start, words, paragraph.kind):
            rest = words[marker.end :].lstrip(" \t-–—")
            title = "" if marker.style == BULLET or paragraph.kind is Kind.ROW else opening_title(rest)
            level = numbering.enter(marker, title, self._unfinished_sentence())
            if level.lead_in and title == rest and marker.style not in (NUMBER, DECIMAL, ARTICLE):
                level.title = ""  # a short item, not a heading
            # "The parties agree as follows:" is no part of the sentences of a main clause.
            is_main = marker.style in (NUMBER, DECIMAL, ARTICLE) and level is numbering.levels[0]
            stands_alone = title or (level.lead_in and _ENACTING.search(self.text, *level.lead_in))
            lead_in = None if is_main and stands_alone and not rest[:1].islower() else level.lead_in
        elif start == paragraph.start and (attachment := self._attachment(start, words, index)):
            numbering.start_attachment(*attachment)
            is_heading = is_title(words)
        elif start == paragraph.start and self._is_section_heading(words, paragraph.kind, index):
            is_heading = True
            above = self.clauses[-1] if self.clauses else None
            if above and above.is_heading and numbering.levels and not numbering.levels[-1].title:
                numbering.levels[-1].title = words  # "ARTICLE 4", with its title on the next line
            else:
                is_inside = bool(above and above.is_heading) or not (words.isupper() or paragraph.kind is Kind.HEADING)
                numbering.start_section(words.rstrip(".:"), ends_clause=not is_inside)
        elif _AFTER_THE_CLAUSES.match(words):
            numbering.start_section("", ends_clause=True)
        elif self.clauses and not self.clauses[-1].is_heading:
            numbering.end_list()
        is_scrap = not marker and paragraph.kind is not Kind.ROW and len(words) < 80 and not is_prose(words)
        is_scrap = is_scrap and last_mark(words) not in ".。;；"
        self.clauses.append(Clause(start, start, numbering.label, numbering.heading, lead_in, is_heading, is_scrap))

    def _close(self, end: int) -> None:
        clause = self.clauses[-1]
        clause.end = end
        clause.is_heading = clause.is_heading or self._is_only_title(clause.start, end)

    def _is_only_title(self, start: int, end: int) -> bool:
        """Whether the open clause has nothing but its number and title up to here."""
        if end - start > MAX_TITLE + 20 or not self.numbering.levels:
            return False
        markers = read_marker(words := self.text[start:end])
        return bool(markers) and words[markers[0].end :].strip(" .:：-–—") in ("", self.numbering.levels[-1].title)

    def _marker(self, start: int, words: str, kind: Kind) -> Marker | None:
        markers = read_marker(words)
        if not markers:
            return None
        marker = self.numbering.choose(markers, self.text[start + markers[0].end : start + 3_000])
        rest = words[marker.end :].lstrip()
        is_expected = self.numbering.follows(marker, MAX_SKIP) is not None
        if marker.style in (NUMBER, DECIMAL) and _NOT_A_CLAUSE.match(rest) and not opening_title(rest).isalpha():
            return None
        if words[: marker.end].isdecimal():  # "7 Notices", but not "7 Harbour Road"
            is_expected = self.numbering.follows(marker) is not None or marker.value == (1,)
            if start == 0 and (read_attachment(rest) or DOCUMENT_KIND.search(rest[:MAX_TITLE])):
                return None  # the first page's number
            is_address = re.search(r"\b(?:Street|Road|Avenue|Square|Place|Plaza|Way|Drive|Floor)\b", rest[:40])
            return marker if is_expected and not is_address and (opening_title(rest) or is_prose(rest)) else None
        if is_expected or marker.value[-1] == 1:
            return marker
        # Out of sequence, it needs more to show that it is not a figure or someone's initial.
        if kind is Kind.ROW or marker.value[0] > 99 or (marker.style in ("A.", "I.") and not is_prose(rest)):
            return marker if marker.style == ARTICLE or rest.isupper() else None
        return None if marker.style == DECIMAL and not _OPENS_SENTENCE.match(rest) else marker

    def _attachment(self, start: int, words: str, index: int) -> tuple[str, str] | None:
        found = read_attachment(words)
        if not found or (start - self.file_start < FRONT_MATTER and not self.numbering.last_in_body):
            return None
        name, rest = found
        is_chinese = bool(CHINESE.match(name))
        is_heading = (
            not rest or is_title(rest.strip("()[]")) or is_phrase(rest) or (words[:5].isupper() and not is_chinese)
        )
        if not is_heading and not (rest.lower().startswith("to ") and len(rest) < MAX_TITLE and not is_prose(rest)):
            return None
        # Names in a row, or under a lead-in, are a list of attachments and not the attachments themselves.
        paragraph = self.paragraphs[index]
        above, below = read_attachment(self._words(index - 1)), read_attachment(self._words(index + 1))
        if paragraph.end - start < 200 and (below or (above and above[0] < name and len(self._words(index - 1)) < 200)):
            return None
        lead_in = self._words(index - 1) if start and self.text[start - 2] in ":：" else ""
        if is_prose(lead_in) or re.search(f"(?i){ATTACHMENT_KINDS}|附件", lead_in):
            return None
        return name, opening_title(rest) or name

    def _is_section_heading(self, words: str, kind: Kind, index: int) -> bool:
        if kind is Kind.HEADING:
            return len(words) <= MAX_TITLE and not is_prose(words)
        if kind is Kind.ROW or re.search(r"[\d@]|[:：].", words) or not (is_title(words) or is_phrase(words)):
            return False
        if words.isupper() and _ANNEXED.fullmatch(words) and self.numbering.last_in_body:
            return True  # what follows is often a table, or labels and values
        below = self._words(index + 1)
        return len(words) > 3 - bool(CHINESE.match(words)) * 2 and (is_prose(below) or bool(read_marker(below)))

    def _unfinished_sentence(self) -> tuple[int, int] | None:
        """The last sentence so far, if it leads into a list."""
        if not self.clauses or (above := self.clauses[-1]).is_heading:
            return None
        words = self.text[max(above.start, above.end - 80) : above.end]
        is_cut = words.rpartition(" ")[2] in SMALL_WORDS
        if last_mark(words) not in ":：-–—," and (is_closed(words) or (above.is_scrap and not is_cut)):
            return None
        floor = max(above.start, above.end - MAX_LEAD_IN)
        start = max(
            [above.start, *(end for end in sentence_ends(self.text, floor, above.end) if end > above.start + 8)]
        )
        if start < floor:
            start = self.text.find(" ", floor, above.end - 1) + 1 or floor
        return start + (self.text[start] == " "), above.end

    def _cuts(self, paragraph: Paragraph) -> Iterator[int]:
        """Where further clauses start inside a paragraph, as when the file has lost its line breaks."""
        if paragraph.kind is Kind.ROW:
            return
        for match in _INSIDE.finditer(self.text, paragraph.start + 1, paragraph.end):
            self.candidates += 1
            require_at_most(self.candidates, MAX_INLINE_NUMBERS, "numbers inside paragraphs")
            if self._starts_clause(match.start(), paragraph.end):
                yield match.start()

    def _starts_clause(self, at: int, end: int) -> bool:
        text, start = self.text, self.clauses[-1].start
        before = text[max(start, at - 700) : at].rstrip()
        words = text[at : min(at + 200, end)]
        markers = read_marker(words)
        if not markers:
            is_opener = words[0] in '"“' or words.startswith(("WHEREAS", "NOW", "IN WITNESS"))
            return is_opener and is_closed(before) and not self._is_only_title(start, at)
        if is_in_sentence(before, markers):
            return False
        marker = self.numbering.choose(markers, text[at + markers[0].end : at + 3_000])
        rest = words[marker.end :].lstrip()
        is_next = self.numbering.follows(marker) is not None
        is_first = marker.value[-1] == 1 and (marker.style != DECIMAL or not self.numbering.levels)
        opens_sentence = bool(_OPENS_SENTENCE.match(rest))
        if self._is_only_title(start, at):
            return (is_next or is_first) and (opens_sentence or marker.style.endswith(")"))
        own = read_marker(before) if is_first and opens_sentence and self.numbering.levels else []
        if own and is_title(title := before[own[0].end :].strip()):  # "5. Fees (a) The…"
            self.numbering.levels[-1].title = title.rstrip(".:")
            return True
        after_stop = last_mark(before) in ".。" and not is_abbreviation(before, len(before))
        if marker.style in (NUMBER, DECIMAL, ARTICLE):
            if not opens_sentence or words[: marker.end].isdecimal():
                return is_next and marker.style == DECIMAL and is_closed(before) and rest[:1].isalpha()
            has_title = bool(opening_title(rest)) or rest[:8].isupper()
            if is_closed(before):
                is_near = self.numbering.follows(marker, MAX_SKIP) is not None
                return is_next or (is_first and marker.style != DECIMAL) or (has_title and after_stop and is_near)
            last_word = before.rpartition(" ")[2]
            is_free = last_word.lower() not in SMALL_WORDS and not last_word.endswith(",")
            return is_free and ((has_title and (is_next or is_first)) or (is_next and marker.style == DECIMAL))
        if not is_closed(before) or not (is_next or is_first) or continues_inline_list(before, markers):
            return False
        if last_mark(before) == "." and marker.style.endswith(".") and not after_stop:  # initials
            return False
        if is_next or after_stop or marker.style == BULLET:
            return True
        # A list inside a sentence stays whole unless the sentence is too long to quote.
        sentence_end = next(iter(sentence_ends(text, at, min(end, at + PASSAGE_LENGTH))), end)
        return last_mark(before) in ":：" and (sentence_end - at > PASSAGE_LENGTH * 2 // 3 or opens_sentence)
