"""Ligatures such as "fi" and "ti", which many PDFs draw with a glyph that they give no letters for."""

import re
from functools import cache
from itertools import product
from math import prod
from typing import Any

from .lines import Cell, Line
from .symbols import UNREADABLE

# With how likely a font is to have each.
LIGATURES = dict.fromkeys(("fi", "ff", "fl", "ffi", "ffl"), 1.0) | dict.fromkeys(("ti", "tt", "ft", "tf", "tti"), 0.3)
LIGATURES |= dict.fromkeys(("Th", "fj", "fb", "st", "ct"), 0.0001)
COMMONEST = ("fi", "ff", "fl", "ti", "tt", "ft")
OWN_WORD = 100_000  # uses that a word counts for if the document has it whole elsewhere
MOST_IN_A_WORD = 3
MOST_WORDS = 3_000  # with more, the font is unreadable throughout

# Word's PDFs give Calibri's ligatures the codes of rare Latin letters.
_GLYPH = re.compile(f"[{UNREADABLE}\ue000-\uf8ffƟƩƫ]|(?<=[a-z])[Ōƞ]")
_WORD = re.compile(f"[A-Za-z{UNREADABLE}\ue000-\uf8ffƟƩƫŌƞ]+")


def mend_ligatures(lines: list[Line]) -> None:
    """Give each such glyph the letters that make a known word. The rest stay unreadable, and lower confidence."""
    broken = [line for line in lines if not line.text.isascii() and _GLYPH.search(line.text)]
    if not broken:
        return
    own = {word.lower() for line in lines for word in _WORD.findall(line.text)}
    words = {word for line in broken for word in _WORD.findall(line.text) if _GLYPH.search(word)}
    spellings = {word: _spelling(word, own) for word in sorted(words)[:MOST_WORDS]}

    def mended(text: str) -> str:
        return _WORD.sub(lambda word: spellings.get(word[0], word[0]), text)

    for line in broken:
        line.text = mended(line.text)
        line.cells = tuple(Cell(mended(cell.text), cell.left, cell.right, cell.is_heading) for cell in line.cells)


def _spelling(word: str, own: set[str]) -> str:
    first, *rest = _GLYPH.split(word)
    if len(rest) > MOST_IN_A_WORD or len(word) == len(rest):
        return word
    odds = {}
    for choice in product(LIGATURES if len(rest) < MOST_IN_A_WORD else COMMONEST, repeat=len(rest)):
        spelling = first + "".join(letters + part for letters, part in zip(choice, rest, strict=True))
        uses = _dictionary()[spelling.lower()] + OWN_WORD * (spelling.lower() in own)
        odds[spelling] = uses * prod(map(LIGATURES.__getitem__, choice))
    best = max(odds, key=odds.__getitem__)
    return best if odds[best] else word


@cache
def _dictionary() -> Any:
    from spellchecker import SpellChecker

    return SpellChecker(language="en")
