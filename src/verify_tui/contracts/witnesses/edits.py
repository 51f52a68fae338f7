"""Word models of an edit to a sentence: whether it is material, and whom it favours."""

import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from verify_tui.inference import Models
from verify_tui.paths import shipped
from verify_tui.presentation import Swap, swaps_between

from ..text.words import keywords, stems
from ..values.comparison import Bound, compare, same
from ..values.quantities import Quantity, find_quantities
from .provisions import Provision, provisions_in

FEATURES = 1 << 16
Features = Counter[str]
Sides = Callable[[str], int]  # of some words: 1 if they name our party, -1 if another, and 0 if both or neither
_PLAINER = {"will": "shall", "must": "shall", "can": "may"}
_NEGATION = re.compile(r"(?i)\b(?:not?|never|neither|nor|non|without)\b")


def hashed(features: Features) -> dict[int, float]:
    found: Counter[int] = Counter()
    for name, value in features.items():
        found[zlib.crc32(name.encode()) % FEATURES] += value
    return dict(found)


@cache
def _weights(name: str) -> NDArray[np.float32]:
    with np.load(shipped("edits.npz")) as file:
        return np.asarray(file[name], np.float32)


def odds_of(name: str, features: Features) -> float:
    """The log odds that it is "material", or "better" for us."""
    return sum(float(_weights(name)[at]) * value for at, value in hashed(features).items())


def figures_changed(before: str, after: str) -> list[tuple[Quantity | None, Quantity | None]]:
    """Each figure that is gone, with the one of its kind that came."""
    old, new = list(find_quantities(before)), list(find_quantities(after))
    for one in list(old):
        if twin := next((other for other in new if same(one, other) or str(one) == str(other)), None):
            old.remove(one)
            new.remove(twin)
    pairs: list[tuple[Quantity | None, Quantity | None]] = []
    for one in old:
        twin = next((other for other in new if other.kind == one.kind), None)
        pairs.append((one, twin))
        new = [other for other in new if other is not twin]
    return pairs + [(None, one) for one in new]


def rise_of(old: Quantity | None, new: Quantity | None) -> int:
    """1, -1, or 0 if they cannot be compared."""
    if not (old and new):
        return 0
    return bool(compare(new, Bound(">", old, 0, 0)).holds) - bool(compare(new, Bound("<", old, 0, 0)).holds)


def _words(text: str) -> list[str]:
    return [_PLAINER.get(word, word) for word in stems(text) if not word.isdigit()]


def _grams(text: str) -> set[str]:
    words = _words(text)
    return {*words, *map(" ".join, pairwise(words[:6])), *(f"^{word}" for word in words[:1])}


def weight_features(before: str, after: str) -> Features:
    """The same whichever way round the two are given."""
    old, new = Counter(_words(before)), Counter(_words(after))
    gone, come = old - new, new - old
    fewer, more = sorted(len(keywords(" ".join(own))) for own in (gone, come))
    shape = "one way" if not fewer else "both ways"
    found = {"bias", f"content {min(fewer, 3)} {min(more, 5)}", f"words {min(gone.total() + come.total(), 8)}"}
    found |= {name for word in (*gone, *come) for name in (word, f"{shape} {word}")}
    found |= {" > ".join(sorted((one, other))) for one in list(gone)[:3] for other in list(come)[:3]}
    found |= {"figure"} if figures_changed(before, after) else set()
    found |= {"negation"} if len(_NEGATION.findall(before)) != len(_NEGATION.findall(after)) else set()
    names = [re.findall(r"(?<=[a-z,] )[A-Z]\w+", text) for text in (before, after)]
    found |= {"names"} if names[0] != names[1] else set()
    return Counter(found)


def effect_features(models: Models, before: str, after: str, side_of: Sides) -> Features:
    """Each changes its sign when the drafts change places, and when the parties do."""
    found: Features = Counter()
    stated = [provisions_in(models, text) if text else [] for text in (before, after)]
    swaps = swaps_between(before, after) if before and after else []
    for sign, text, own in zip((-1, 1), (before, after), stated, strict=True):
        for kind, side in {(one.kind, side_of(one.party.text)) for one in own if one.party}:
            found[f"{'stance' if swaps else 'whole'} {kind}"] += sign * side
        if not swaps and text:
            role, side = _role(text, 0, own, side_of)
            found.update({f"whole {name}": sign * side for word in set(_words(text)) for name in (f"{role} {word}",)})
    for swap in swaps:
        role, side = _role(before, swap.old[0], stated[0], side_of)
        for name, sign in _said(swap, before, after, stated[0], side_of, side):
            found.update(dict.fromkeys((name, f"{role} {name}"), sign * side))
    for old, new in figures_changed(before, after) if swaps else ():
        if old and (rise := rise_of(old, new)):
            role, side = _role(before, old.start, stated[0], side_of)
            near = [
                "",
                *(f"<{w}" for w in _words(before[: old.start])[-4:]),
                *(f">{w}" for w in _words(before[old.end :])[:5]),
            ]
            found.update({f"rise {own} {old.kind} {word}": rise * side for word in near for own in (role, "")})
    return found


def burden_of(models: Models, before: str, after: str, side_of: Sides) -> int:
    """1 if the first words that change are in a duty of ours or a right of theirs, and -1 for the reverse."""
    swaps = swaps_between(before, after) if before and after else []
    role, side = _role(before, swaps[0].old[0], provisions_in(models, before), side_of) if swaps else ("", 0)
    return side * {"duty": 1, "prohibition": 1, "no_right": 1, "right": -1, "no_duty": -1}.get(role, 0)


def _said(
    swap: Swap, before: str, after: str, stated: Sequence[Provision], side_of: Sides, side: int
) -> Iterator[tuple[str, int]]:
    frames = (frame for one in stated for frame in one.frames if frame.start <= swap.old[0] <= frame.end)
    zone = next((frame.label for frame in frames), "main")
    old, new = before[slice(*swap.old)], after[slice(*swap.new)]
    for sign, own, other in ((-1, old, new), (1, new, old)):
        for gram in _grams(own) - _grams(other):
            yield from ((gram, sign), (f"{zone} {gram}", sign))
        if own:
            yield f"{zone} names {side_of(own) * side}", sign
        if own and not other:
            yield f"{zone} only after {' '.join(_words(before[: swap.old[0]])[-1:])}", sign
            yield f"{zone} only {min(len(own.split()), 4)}", sign


def _role(text: str, at: int, stated: Sequence[Provision], side_of: Sides) -> tuple[str, int]:
    """What kind of provision stands at this place, and whose. Failing that, who is named first."""
    own = [one for one in stated if one.party]
    earlier = [one for one in own if one.party and one.party.start <= at]
    if nearest := earlier[-1] if earlier else next(iter(own), None):
        assert nearest.party
        if (side := side_of(nearest.party.text)) or nearest.is_mutual:
            return nearest.kind, side
    words = text.split()
    return "named", next(filter(None, (side_of(" ".join(words[at : at + 3])) for at in range(len(words)))), 0)
