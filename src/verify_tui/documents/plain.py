"""Plain text, whether wrapped at a fixed width or with a paragraph on each line."""

import re

from .furniture import find_sheets, without_furniture
from .limits import MAX_LINES, MAX_TEXT_CHARACTERS, require_at_most
from .lines import Extract, Line, clean
from .paragraphs import WIDEST_LINE

BLANK_LINES_AT_PAGE_END = 5

_LINE_END = re.compile("\r\n|[\n\r\x0b\x85\u2028\u2029]")
_PAGE_TAG = re.compile(r"(?im)^[ \t]{0,200}<PAGE>[ \t\d]*")  # in filings with the SEC, like the tags below
_FILING_TAG = re.compile(r"</?(?:TABLE|CAPTION|S|C|FN|TEXT|DOCUMENT)>")
_WIDE_SPACE = re.compile(r"\s{3,}")


def read_plain(text: str) -> Extract:
    require_at_most(len(text), MAX_TEXT_CHARACTERS, "characters")
    pages = _PAGE_TAG.sub("\f", _FILING_TAG.sub("", text)).strip().split("\f")
    lines = []
    for number, page in enumerate(pages, 1):
        lines += printed_lines(page, number)
        require_at_most(len(lines), MAX_LINES, "lines")
    return Extract(without_furniture(find_sheets(lines)), len(pages))


def printed_lines(text: str, page: int) -> list[Line]:
    lines: list[Line] = []
    blank = 0
    for raw in _LINE_END.split(text):
        # Where line breaks were lost, a run of spaces is what is left of the space between paragraphs.
        parts = _WIDE_SPACE.split(raw) if len(raw) > WIDEST_LINE else [raw]
        for index, part in enumerate(parts):
            if words := clean(part):
                after_break = blank >= BLANK_LINES_AT_PAGE_END if lines else page > 1
                lines.append(Line(words, page, spaced=blank + index > 0, after_break=after_break))
                require_at_most(len(lines), MAX_LINES, "lines")
                blank = 0
            elif len(parts) == 1:
                blank += 1
    return lines
