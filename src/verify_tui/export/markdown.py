"""A memo as CommonMark, with GitHub's tables."""

import re
from collections.abc import Iterator

from verify_tui.presentation import one_line, printable

from .blocks import Banner, Block, Bullets, Cell, Heading, Marked, Memo, Paragraph, Quote, Table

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
        case Quote(source):
            # Two spaces at the end of a line keep its break.
            lines = "  \n".join(f"> {line}" for line in _quote_lines(block))
            return f"*{_text(source)}*\n\n{lines}"
        case Marked(pieces, is_heading):
            line = _text("".join(f"{piece.text} ({piece.mark})" if piece.mark else piece.text for piece in pieces))
            notes = (f"> **{piece.mark}** {_text(' '.join(piece.comment))}" for piece in pieces if piece.comment)
            return "\n\n".join([f"**{line}**" if is_heading else line, *notes])
        case Bullets(items):
            return "\n".join(f"- {_text(item)}" for item in items)
        case Table(columns, rows):
            cells = [map(_text, columns), ["---"] * len(columns), *(list(map(_cell, row)) for row in rows)]
            return "\n".join(f"| {' | '.join(row)} |" for row in cells)


def _cell(cell: Cell) -> str:
    if not cell.bold:
        return _text(cell.text)
    parts = ((_inline(re.sub(r"\s+", " ", printable(words))), is_bold) for words, is_bold in cell.stretches())
    return "".join(f"<b>{words}</b>" if is_bold else words for words, is_bold in parts)


def _quote_lines(quote: Quote) -> Iterator[str]:
    """Bold cannot cross an empty line, so each line of the deciding words has its own."""
    *above, before = printable(quote.before).split("\n")
    after, *below = printable(quote.after).split("\n")
    deciding = printable(quote.deciding).split("\n")
    yield from map(_text, above)
    for number, words in enumerate(deciding, 1):
        yield _with_bold(before if number == 1 else "", words, after if number == len(deciding) else "")
    yield from map(_text, below)


def _with_bold(before: str, words: str, after: str) -> str:
    if not (core := words.strip()):
        return _text(before + words + after)
    lead, _, trail = words.partition(core)
    before, after = (re.sub(r"\s+", " ", text) for text in ((before + lead).lstrip(), (trail + after).rstrip()))
    # Stars are not read as bold between punctuation and a letter, which is common in Chinese.
    stars = all(
        inner.isalnum() or not outer.strip() for inner, outer in ((core[0], before[-1:]), (core[-1], after[:1]))
    )
    bold = ("**{}**" if stars else "<b>{}</b>").format(_inline(one_line(core)))
    return _LINE_START.sub(r"\g<0>\\", _inline(before)) + bold + _inline(after)


def _inline(text: str) -> str:
    return _INLINE.sub(r"\\\g<0>", text)


def _text(text: str) -> str:
    return _LINE_START.sub(r"\g<0>\\", _inline(one_line(text)))
