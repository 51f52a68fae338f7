"""Text for the screen. It is always built as Content, never from markup, so brackets in a contract stay brackets."""

import re
from collections.abc import Iterator

from rich.cells import cell_len, get_character_cell_size
from textual.content import Content

from verify_tui.presentation import Quoted, is_disputed, one_line
from verify_tui.schema import Report

LEVEL_STYLES = {"high": "$text-success", "medium": "$text-warning", "low": "$text-error"}
MUTED = "$foreground 65%"
DECIDING = "bold underline $foreground on $warning 35%"
_WIDE = re.compile(r"[\u1100-\u115f\u2e80-\U0001ffff\u231a-\u2bff]")


def style_of(report: Report) -> str:
    """A confidence says nothing once a person has overruled the result."""
    return "$text-primary" if is_disputed(report) else LEVEL_STYLES[report.confidence]


def plain(text: str, style: str = "") -> Content:
    return Content.styled(one_line(text), style) if style else Content(one_line(text))


def highlighted(quote: Quoted, style: str = "") -> Content:
    return Content.assemble((quote.before, style), (quote.deciding, DECIDING), (quote.after, style))


def wrapped(text: str, width: int) -> Iterator[tuple[int, int]]:
    """The start and end of each line on screen. Lines break at spaces, and anywhere in Chinese."""
    width = max(width, 4)
    narrow = re.compile(rf"[^\n]{{1,{width}}}(?= |$)|[^\n]{{1,{width}}}", re.MULTILINE)
    for paragraph in re.finditer(r"[^\n]+", text):
        start, end = paragraph.span()
        wide = bool(_WIDE.search(text, start, end))
        while start < end:
            match = narrow.match(text, start, end)
            assert match
            stop = _fitting(text, start, width) if wide else match.end()
            yield start, stop
            start = stop + (text[stop : stop + 1] == " ")


def _fitting(text: str, start: int, width: int) -> int:
    """Where a line with wide characters in it ends. A Latin word among them is kept whole."""
    used, stop = 0, start
    while stop < len(text) and text[stop] != "\n" and used + get_character_cell_size(text[stop]) <= width:
        used, stop = used + get_character_cell_size(text[stop]), stop + 1
    split_word = re.search(r"(?<=[^!-~])[!-~]+$", text[start:stop]) if "!" <= text[stop : stop + 1] <= "~" else None
    return start + split_word.start() if split_word else stop


def hanging(first: str, rest: str, text: Content, width: int, most: int = 0) -> Content:
    """A paragraph with one prefix on its first line and another on the rest, cut to `most` lines if that is given."""
    lines = [text[start:end] for start, end in wrapped(text.plain, width - cell_len(rest))] or [text]
    if most and len(lines) > most:
        lines = [*lines[: most - 1], lines[most - 1][:-1] + "…"]
    prefixes = [first] + [rest] * (len(lines) - 1)
    return Content("\n").join(
        Content.assemble((prefix, MUTED), line) for prefix, line in zip(prefixes, lines, strict=True)
    )
