"""Plain text, whether wrapped at a fixed width or with a paragraph on each line."""

import re
from itertools import groupby

from ..extract import Extract
from ..furniture import find_sheets, without_furniture
from ..limits import MAX_LINES, MAX_TEXT_CHARACTERS, require_at_most
from ..lines import Cell, Line, clean
from ..marks import Mark, Marks, is_footnote
from ..paragraphs import WIDEST_LINE
from ..tables import heading_rows, joined_cells, row_line

BLANK_LINES_AT_PAGE_END = 5
LONGEST_CELL = 60

_LINE_END = re.compile("\r\n|[\n\r\x0b\x85\u2028\u2029]")
_PAGE_TAG = re.compile(r"(?im)^[ \t]{0,200}<PAGE>[ \t\d]*")  # in filings with the SEC, like the tags below
_FILING_TAG = re.compile(r"</?(?:TABLE|CAPTION|S|C|FN|TEXT|DOCUMENT)>")
_WIDE_SPACE = re.compile(r"\s{3,}")
_CELL = re.compile(r"[^\s|│]+(?: [^\s|│]+)*")
_RULE = re.compile(r"[-=_+|:─━┼┬┴├┤┌┐└┘ ]+")


def read_plain(text: str) -> Extract:
    require_at_most(len(text), MAX_TEXT_CHARACTERS, "characters")
    pages = _PAGE_TAG.sub("\f", _FILING_TAG.sub("", text)).strip().split("\f")
    extract = Extract(pages=len(pages))
    lines = []
    for number, page in enumerate(pages, 1):
        lines += printed_lines(page, number, extract.marks)
        require_at_most(len(lines), MAX_LINES, "lines")
    extract.lines = without_furniture(find_sheets(lines), extract)
    return extract


def printed_lines(text: str, page: int, marks: Marks) -> list[Line]:
    lines: list[Line] = []
    blank = 0
    for raw in _LINE_END.split(text):
        raw = marks.words([(raw, Mark.NONE)])
        # Where line breaks were lost, a run of spaces is what is left of the space between paragraphs.
        parts = _WIDE_SPACE.split(raw) if len(raw) > WIDEST_LINE else [raw]
        for index, part in enumerate(parts):
            if words := clean(part):
                after_break = blank >= BLANK_LINES_AT_PAGE_END if lines else page > 1
                spaced = blank + index > 0 or is_footnote(words)
                lines.append(Line(words, page, spaced=spaced, after_break=after_break, cells=_cells(part)))
                require_at_most(len(lines), MAX_LINES, "lines")
                blank = 0
            elif len(parts) == 1:
                blank += 1
    return _with_tables(lines)


def _cells(raw: str) -> tuple[Cell, ...]:
    """What the line's cells would be, if it stands in a table set with tabs, bars or spaces."""
    if not ("  " in raw or "\t" in raw or "|" in raw or "│" in raw) or len(raw) > WIDEST_LINE:
        return ()
    if mark := next((mark for mark in "|│\t" if mark in raw.strip()), None):
        found = [Cell(clean(text), column, column + 1) for column, text in enumerate(raw.split(mark))]
    else:
        found = [Cell(clean(match[0]), *match.span()) for match in _CELL.finditer(raw)]
    cells = joined_cells([cell for cell in found if cell.text])
    return tuple(cells) if len(cells) > 1 and all(len(cell.text) <= LONGEST_CELL for cell in cells) else ()


def _with_tables(lines: list[Line]) -> list[Line]:
    """Justified text has runs of spaces too, so only rows of figures under a row of headings are a table."""
    kept: list[Line] = []
    for _, group in groupby(lines, key=lambda line: bool(line.cells or _RULE.fullmatch(line.text))):
        block = list(group)
        rows = [line for line in block if not _RULE.fullmatch(line.text)]
        is_regular = len(rows) > 1 and all(1 < len(line.cells) <= len(rows[0].cells) + 1 for line in rows)
        has_figures = sum(bool(re.search(r"\d", line.cells[-1].text)) for line in rows if line.cells) >= len(rows) / 2
        if is_regular and (has_figures or len(block) > len(rows)) and heading_rows([line.cells for line in rows]):
            for line in rows:
                row = row_line(line.cells)
                line.text, line.kind, line.starts_table = row.text, row.kind, line is rows[0]
            kept += rows
        else:
            for line in block:
                line.cells = ()
            kept += block
    return kept
