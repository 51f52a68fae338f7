"""A quote, cut around its deciding words. The pieces are plain text, and each face marks the middle one its own way."""

from typing import NamedTuple

from verify_tui.schema import Evidence

from .text import one_line, printable


class Quoted(NamedTuple):
    before: str
    deciding: str = ""
    after: str = ""


def quoted(evidence: Evidence) -> Quoted:
    """All of it, with its line breaks."""
    return _around(printable(evidence.content), printable(evidence.deciding).strip())


def excerpt(evidence: Evidence, width: int = 0) -> Quoted:
    """On one line. To fit `width`, only the text around the deciding words is cut, so they may overrun it."""
    before, deciding, after = _around(one_line(evidence.content), one_line(evidence.deciding))
    if not deciding:
        return Quoted(one_line(before, width))
    if width:
        room = max(width - len(deciding), 2)
        lead = max(room // 2, room - len(after))
        if len(before) > lead:
            kept = before[len(before) - lead + 1 :]
            before = "…" + kept[kept.find(" ") + 1 :]
        if len(before) + len(after) > room:
            kept = after[: room - len(before) - 1]
            after = (kept.rpartition(" ")[0] if " " in kept else kept) + "…"
    return Quoted(before, deciding, after)


def _around(text: str, words: str) -> Quoted:
    return Quoted(*text.partition(words)) if words else Quoted(text)
