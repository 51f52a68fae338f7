"""From single words to rows of pieces: which stand on one line, where the spaces are, and what is raised."""

from itertools import groupby, pairwise
from statistics import median

from ...layout import Piece, Row
from ...lines import BLANK
from ...markers import is_bare_marker
from ...marks import Mark
from ...wording import CHINESE
from .geometry import Box
from .words import Word

# In ems.
SPACE, TIGHT_SPACE = (
    0.2,
    0.1,
)  # the least gap that is a space, in a line that draws its spaces and in one that does not
PIECE_GAP = 0.8
RAISED_BY = 0.15


def rows_in(words: list[Word], underlines: list[Box]) -> list[Row]:
    lines: list[list[Word]] = []
    for word in words:
        if lines and _goes_on(lines[-1][-1], word):
            lines[-1].append(word)
        else:
            lines.append([word])
    return [_pieces(line, underlines) for line in _with_raised_attached(lines)]


def _goes_on(last: Word, word: Word) -> bool:
    size = max(last.type.size, word.type.size)
    is_level = abs(word.y - last.y) < (0.3 if last.type.size == word.type.size else 0.65) * size
    return (is_level or (abs(word.y - last.y) < 0.6 * size and abs(word.left - last.right) < size / 2)) and (
        word.left > last.left - size
    )


def _with_raised_attached(lines: list[list[Word]]) -> list[list[Word]]:
    """Some programs draw a footnote's mark, or text typed in later, after the rest of the page."""
    kept: list[list[Word]] = []
    for line in lines:
        word, host = line[0], None
        if len(line) <= 3 and len(lines) < 500:
            hosts = (one for one in kept if one[0].left <= word.left <= one[-1].right + word.type.size / 2)
            host = next((one for one in hosts if -0.3 < (one[0].y - word.y) / one[0].type.size < 0.6), None)
        if host:
            host[:] = sorted(host + line, key=lambda word: word.left)
        else:
            kept.append(line)
    return kept


def _pieces(words: list[Word], underlines: list[Box]) -> Row:
    main = max(words, key=lambda word: (len(word.text) > 2, word.type.size))
    pieces: Row = []
    for word, is_spaced in zip(words, [False, *_spaces(words)], strict=True):
        size, last = word.type.size, pieces[-1] if pieces else None
        is_raised = main.y - word.y > RAISED_BY * main.type.size and size < 0.95 * main.type.size
        mark = word.mark | Mark.RAISED if is_raised else word.mark
        gap = word.left - last.right if last else 0
        if last and is_spaced:
            last.text += " "
        if last and gap > 2 * size and any(_is_blank(line, last.right, word) for line in underlines):
            pieces.append(Piece(f"{BLANK} ", last.right + size / 4, main.y, size, word.left - size / 4))
        if last and last.mark == mark and gap < PIECE_GAP * size and abs(last.size - size) < 1:
            last.text, last.right = last.text + word.text, word.right
        else:
            pieces.append(Piece(word.text, word.left, main.y, main.type.size if is_raised else size, word.right, mark))
    pieces[-1].text += " "
    return pieces


def _is_blank(line: Box, start: float, word: Word) -> bool:
    """Whether a line just fills the gap before this word, to be written on."""
    size = word.type.size
    return abs(line.top - word.y) < size / 2 and abs(line.left - start) < size and abs(line.right - word.left) < size


def _spaces(words: list[Word]) -> list[bool]:
    """Whether each word after the first has a space before it."""
    pairs = list(pairwise(words))
    gaps = [(word.left - last.right) / word.type.size for last, word in pairs]
    drawn = [gap for gap, word in zip(gaps, words[1:], strict=True) if word.space == " "]
    inferred = [gap for gap, (last, word) in zip(gaps, pairs, strict=True) if word.space == "?" and len(last.text) > 1]
    # Where a line draws its own spaces, a narrower gap inside a word is only the spacing of letters.
    draws_spaces = len(drawn) > len(inferred) and sum(gap > SPACE for gap in inferred) < 2
    narrow = 0.7 * median(drawn) if draws_spaces else -1

    def is_space(gap: float, last: Word, word: Word) -> bool:
        seam = last.text[-1] + word.text[0]
        if all(map(CHINESE.match, seam)):
            return word.space == " " or gap > PIECE_GAP
        is_tracked = len(last.text) == len(word.text) == 1
        # An "f" overhangs its place, which makes the gap after it seem narrow.
        is_inside = seam.isalnum() and (is_tracked or (gap < SPACE and seam[0] != "f" and not seam[1].isupper()))
        if word.space != " " and is_inside and gap < narrow:
            return False
        if last is words[0] and last.type is not word.type and seam[1].isupper() and is_bare_marker(last.text):
            return True
        is_inferred = word.space == "?" and (gap > 0.02 or seam[0] == "f")
        return word.space == " " or is_inferred or gap > (SPACE if draws_spaces or is_tracked else TIGHT_SPACE)

    spaces = [is_space(gap, *pair) for gap, pair in zip(gaps, pairs, strict=True)]
    # In s p a c e d   t y p e, only a gap wider than that between the letters is a space.
    for is_letters, group in groupby(range(len(words)), key=lambda at: len(words[at].text) <= 2):
        run = list(group)
        if is_letters and sum(words[at].text.isalpha() and len(words[at].text) == 1 for at in run) > max(
            4, len(run) * 0.6
        ):
            between = sorted(gaps[at] for at in run[:-1])
            usual = median(between)
            # Letters that are only drawn one by one touch each other.
            for at in run[:-1] if between[len(between) // 8] > TIGHT_SPACE and usual < PIECE_GAP else ():
                spaces[at] = gaps[at] > usual + TIGHT_SPACE * 1.5
    return spaces
