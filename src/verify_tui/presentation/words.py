"""Which words differ between two texts. Spacing and the shapes of quotation marks and dashes are not words."""

import re
import unicodedata
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

_WORD = re.compile(r"\d+(?:[.,]\d+)*|[\u2e80-\u9fff]|[^\W\d_\u2e80-\u9fff]+|[^\s\u00ad\u200b]")
_SHAPES = str.maketrans("“”„‘’‐‑–—−", '"""\'\'-----')
_LONGEST = 4_000  # words; difflib takes the square of this

Span = tuple[int, int]


class Swap(NamedTuple):
    """Where words stood in the earlier text, and where others stand in the later. Either may be empty."""

    old: Span
    new: Span


@lru_cache(maxsize=16_384)
def words_in(text: str) -> tuple[str, ...]:
    return tuple(unicodedata.normalize("NFKC", word).translate(_SHAPES) for word in _WORD.findall(text))


def swaps_between(before: str, after: str) -> list[Swap]:
    old, new = ([word.span() for word in _WORD.finditer(text)] for text in (before, after))
    matcher = SequenceMatcher(None, words_in(before), words_in(after), autojunk=len(old) > _LONGEST)
    runs: list[list[int]] = []
    for kind, *run in matcher.get_opcodes():
        if kind != "equal" and runs and run[0] - runs[-1][1] <= 1:  # one word in common between two is chance
            runs[-1][1::2] = run[1::2]
        elif kind != "equal":
            runs.append(run)
    return [Swap(_span(old, a, b, len(before)), _span(new, c, d, len(after))) for a, b, c, d in runs]


def _span(words: list[Span], first: int, last: int, end: int) -> Span:
    start = words[first][0] if first < len(words) else end
    return start, words[last - 1][1] if last > first else start
