"""The sentences of a text, each with what it stands under: its heading, its lead-in, its table's header."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from verify_tui.schema import Document

_BULLET = re.compile(r"(?:(?:[•*◦▪–-]|\(?(?:\d{1,2}(?:\.\d+)*|[a-z]|[ivx]{2,4})[.)])\s+)+(?:\[[ xX]\]\s+|[☐☒☑]\s*)?")
_SHORTENED = [
    "Inc",
    "Ltd",
    "Corp",
    "Co",
    "No",
    "Nos",
    "St",
    "Mr",
    "Ms",
    "Mrs",
    "Dr",
    "vs",
    "approx",
    "etc",
    "e.g",
    "i.e",
    "Sec",
    "Cl",
    "cl",
    "para",
    "Art",
    "incl",
    "min",
    "max",
]
_END = re.compile(
    "".join(rf"(?<!\b{re.escape(word)})" for word in _SHORTENED)
    + r"(?<!\b[A-Z])(?<!\.[a-z])[.!?][\"”’)\]]?(?=\s+[^\s(])|[。！？]"
)
_LABEL_WORDS = 4
_HEADING_WORDS = 9
_WRAPPED = 55  # characters: a shorter line was ended on purpose
_STATES = re.compile(
    r"(?i)\b(?:is|are|was|were|has|have|had|must|may|can|will|shall|should|never|no|not|caused|took|failed|\w+n[’']t)\b|\d"
)
_HAS_A_VERB = re.compile(
    r"(?<=\w )(?:is|are|was|were|has|have|had|must|may|can|will|shall|took|brought|broke|\w{3,}ed) \w"
)


@dataclass(frozen=True)
class Written:
    start: int
    end: int
    text: str
    heading: str = ""
    lead_in: str = ""  # the words, ending in a colon, that open its list or table
    label: str = ""  # "Fees." in "Fees. They are due monthly."
    is_item: bool = False
    columns: tuple[str, ...] = ()  # the header of its table, if it is a row
    is_heading: bool = False

    @property
    def cells(self) -> list[tuple[str, str]]:
        """Each with its header, which the readers write into most cells."""
        pairs = itertools.zip_longest(self.columns, self.text.split("\t"), fillvalue="")
        return [(head, cell.removeprefix(f"{head}: ").strip()) for head, cell in pairs if cell.strip()]


def written_in(document: Document) -> Iterator[Written]:
    """All but a table's header, and headings that state nothing."""
    heading = lead_in = ""
    columns: tuple[str, ...] = ()
    lines = list(_lines(document))
    for number, (start, end) in enumerate(lines):
        bullet = _BULLET.match(document.text, start, end)
        start = bullet.end() if bullet else start
        line = Written(start, end, document.text[start:end], heading, lead_in, is_item=bool(bullet))
        if "\t" in line.text.strip():
            if not columns and not re.search(r"\d{3}|\d%|[$€£]|\b\d+ ?[a-z]", line.text):
                columns = tuple(cell.strip() for cell in line.text.split("\t"))
            else:
                columns = columns or ("",)
                yield replace(line, columns=columns)
            continue
        columns = ()
        if number < len(lines) - 1 and _is_heading(document, line, is_first=not number):
            heading, lead_in = line.text.rstrip(":"), ""
            is_marked = document.passage_at(start).heading.strip(" .:") == heading.strip(".")
            is_followed = _BULLET.match(document.text, lines[number + 1][0])
            is_a_title = not number and ":" in heading
            if (len(heading.split()) > 2 and _HAS_A_VERB.search(heading) and not is_a_title) or (
                number and not (is_marked or is_followed)
            ):
                yield replace(line, is_heading=True)
            continue
        sentences = list(_sentences(line if bullet else replace(line, lead_in="")))
        yield from sentences
        if sentences and sentences[-1].text.endswith((":", "：")):
            lead_in = sentences[-1].text
        elif not bullet:
            lead_in = ""


def _lines(document: Document) -> Iterator[tuple[int, int]]:
    """A line that was only wrapped is joined to the next."""
    text, open_line = document.text, None
    for match in re.finditer(r"\S(?:[^\n]*\S)?", text):
        if open_line and match[0][0].islower() and not _BULLET.match(match[0]) and "\t" not in match[0]:
            last = text[slice(*open_line)]
            is_same = document.passage_at(open_line[1] - 1) is document.passage_at(match.start())
            if is_same and len(last) > _WRAPPED and last[-1] not in ".!?:" and not last.islower():
                open_line = open_line[0], match.end()
                continue
        if open_line:
            yield open_line
        open_line = match.span()
    if open_line:
        yield open_line


def _is_heading(document: Document, line: Written, is_first: bool) -> bool:
    own = document.passage_at(line.start).heading.strip(" .:")
    text = line.text.rstrip(":")
    if text[-1:] in ".!。" and text.strip(".") != own:
        return False
    if is_first and re.match(r"(?i)(?:[\w-]+ )?(?:post-?mortem|incident|INC\b|summary|runbook|review)", text):
        return len(text.split()) <= _HEADING_WORDS + 3
    is_bare = not line.is_item and not _STATES.search(text) and ":" not in line.text
    return (bool(own) and text.strip(".") in (own, _BULLET.sub("", own))) or (
        is_bare and len(text.split()) <= (_HEADING_WORDS if is_first else 2)
    )


def _sentences(line: Written) -> Iterator[Written]:
    ends = [match.end() for match in _END.finditer(line.text)]
    label = ""
    for position, (left, right) in enumerate(itertools.pairwise([0, *ends, len(line.text)])):
        left += len(line.text[left:right]) - len(line.text[left:right].lstrip())
        text = line.text[left:right]
        is_short = len(text.split()) <= _LABEL_WORDS and text.endswith(".") and not _STATES.search(text)
        if not position and is_short and ends and right < len(line.text) and (line.is_item or text.istitle()):
            label = text.rstrip(".")
        elif any(map(str.isalnum, text)):
            lead_in = line.lead_in if not position else ""
            yield replace(
                line, start=line.start + left, end=line.start + right, text=text, label=label, lead_in=lead_in
            )
            label = ""
