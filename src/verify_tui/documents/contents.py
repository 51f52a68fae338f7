"""Finding a table of contents, whose entries look like clauses."""

import re
from itertools import groupby

from .lines import Kind
from .markers import read_attachment, read_marker
from .paragraphs import Flow
from .wording import LEADER, is_prose

MAX_ENTRIES = 1_000

_HEADING = re.compile(r"(?:TABLE OF CONTENTS|Table [Oo]f [Cc]ontents)\b|^(?:CONTENTS|Contents|INDEX|Index|目 ?[录錄])$")
_PAGE = re.compile(r"[\s.…](\d{1,3})$")

_ENTRY_INSIDE = re.compile(r"[A-Za-z.] \d{1,3} (?:ARTICLE|Article|Section|SECTION|\d{1,2}\.)")


def mark_contents(flow: Flow) -> None:
    texts = [flow.text[paragraph.start : paragraph.end] for paragraph in flow.paragraphs]
    entries = {index for index, text in enumerate(texts) if _is_entry(text)}
    index = 0
    while index < len(texts):
        if _HEADING.search(texts[index][:200]):
            end, searched = _end_of_contents(texts, index)
            entries.update(range(index, end))
            index = max(searched - 1, index)
        index += 1
    # Without a heading: numbered titles in a row, with page numbers that never fall.
    for is_listed, group in groupby(enumerate(texts), key=lambda pair: _page_of(pair[1]) > 0 and len(pair[1]) < 120):
        run = list(group)
        pages = [_page_of(text) for _, text in run]
        is_early = flow.paragraphs[run[0][0]].start < 3_000
        if is_listed and is_early and len(run) > 3 and pages == sorted(pages) and pages[0] < 6:
            entries.update(index for index, _ in run)
    for index in entries:
        flow.paragraphs[index].kind = Kind.CONTENTS


def _is_entry(text: str) -> bool:
    is_run_together = len(_ENTRY_INSIDE.findall(text)) > 3 + len(text) // 150 and not is_prose(text)
    return is_run_together or (bool(LEADER.search(text[-12:])) and not is_prose(text))


def _page_of(text: str) -> int:
    match = _PAGE.search(text[-5:])
    markers = read_marker(text) if match else []
    return int(match[1]) if match and markers and markers[0].end < len(text) - 4 else 0


def _end_of_contents(texts: list[str], heading: int) -> tuple[int, int]:
    """Where the entries under this heading end, and how far that was looked for."""
    first = None
    listed, paged = [], []
    index = heading
    for index in range(heading + 1, min(heading + MAX_ENTRIES, len(texts))):
        text = texts[index]
        markers = read_marker(text)
        if (is_prose(text) and not _is_entry(text)) or (markers and (markers[0].style, markers[0].value) == first):
            break
        if markers:
            first = first or (markers[0].style, markers[0].value)
        if markers or read_attachment(text):
            listed.append(index)
        if _PAGE.search(text[-5:]) or text.isdecimal():
            paged.append(index)
    found = max(listed, paged, key=len) if len(paged) > 2 or len(listed) > 4 else []
    if not found:
        return heading, index
    return max([found[-1], *(entry for entry in listed if read_attachment(texts[entry]))]) + 1, index
