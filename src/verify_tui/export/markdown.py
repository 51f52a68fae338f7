"""A memo as CommonMark, with GitHub's tables."""

import re

from verify_tui.presentation import one_line, printable

from .blocks import Banner, Block, Bullets, Heading, Memo, Paragraph, Quote, Table

# Only what could be syntax is escaped, so that the file also reads well as plain text.
_INLINE = re.compile(r"[\\`*\[\]<|~$#]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")
_LINE_START = re.compile(r"^(?:(?=[-+=>:])|\d+(?=[.)](?: |$)))")


def render(memo: Memo) -> bytes:
    return ("\n\n".join(map(_block, memo.blocks)) + "\n").encode()


def _block(block: Block) -> str:
    match block:
        case Heading(level, text):
            return f"{'#' * level} {_text(text)}"
        case Paragraph(text, label):
            return f"**{_text(label)}:** {_text(text)}" if label else _text(text)
        case Banner(text):
            return f"**{_text(text)}**"
        case Quote(source, text):
            # Two spaces at the end of a line keep its break.
            lines = "  \n".join(f"> {_text(line)}" for line in printable(text).split("\n"))
            return f"*{_text(source)}*\n\n{lines}"
        case Bullets(items):
            return "\n".join(f"- {_text(item)}" for item in items)
        case Table(columns, rows):
            cells = [map(_text, columns), ["---"] * len(columns), *([_text(c.text) for c in row] for row in rows)]
            return "\n".join(f"| {' | '.join(row)} |" for row in cells)


def _text(text: str) -> str:
    return _LINE_START.sub(r"\g<0>\\", _INLINE.sub(r"\\\g<0>", one_line(text)))
