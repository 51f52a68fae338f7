"""Which sentences of one draft are which of the other, through renumbering, moves and another layout."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from heapq import nlargest
from itertools import pairwise, product
from typing import Literal

from verify_tui.documents.markers import read_marker
from verify_tui.presentation import words_in

from ..source.contract import Contract
from ..text.clauses import Clause
from ..text.sentences import sentences
from ..text.words import SearchIndex, keywords, stems

_MOST_JOINED = 4  # sentences that another layout may run together
_ALIKE, _ALIKE_IN_PLACE = 0.55, 0.35
_CANDIDATES = 4


@dataclass(frozen=True, eq=False)
class Unit:
    """A sentence, a heading or a table's row, without its clause's number."""

    clause: Clause
    start: int
    end: int
    number: str = ""

    @property
    def text(self) -> str:
        return " ".join(self.clause.document.text[self.start : self.end].split())


@dataclass(frozen=True)
class Pair:
    kind: Literal["added", "removed", "changed", "moved"]
    before: tuple[Unit, ...]
    after: tuple[Unit, ...]


@dataclass(frozen=True)
class Alignment:
    pairs: list[Pair]  # in the order of the later draft
    same: list[tuple[Unit, Unit]]  # every two that are one sentence, changed or not


def text_of(units: Sequence[Unit]) -> str:
    return " ".join(unit.text for unit in units)


def units_of(contract: Contract) -> list[Unit]:
    """They hold all of the text, also what stands between its passages."""
    text, units = contract.document.text, []
    starts = [0, *(clause.passage.start for clause in contract.clauses[1:]), len(text)]
    for clause, (at, end) in zip(contract.clauses, pairwise(starts), strict=False):
        for line in re.finditer(r"[^\n]+", text[at:end]):
            markers = read_marker(line[0])
            is_numbered = markers and (not markers[0].name or markers[0].name.strip("().") in clause.passage.label)
            skipped = markers[0].end if is_numbered and line[0][0] not in "☐☒☑□" else 0
            start = at + line.start() + skipped
            for place, sentence in enumerate(sentences(line[0][skipped:])):
                start = text.index(sentence, start)
                units.append(Unit(clause, start, start := start + len(sentence), line[0][:skipped] * (not place)))
    return units


def aligned(earlier: Contract, later: Contract) -> Alignment:
    old, new = units_of(earlier), units_of(later)
    keys = [[words_in(unit.text) for unit in own] for own in (old, new)]
    matcher = SequenceMatcher(None, keys[0], keys[1], autojunk=False)
    same: list[tuple[Unit, Unit]] = []
    gone: dict[Unit, int] = {}  # each with the place in the later draft of the gap that it stands in
    come: dict[Unit, int] = {}
    for kind, a, b, c, d in matcher.get_opcodes():
        if kind == "equal":
            same += zip(old[a:b], new[c:d], strict=True)
        else:
            left, right = _unlike(old[a:b], new[c:d], same)
            gone |= dict.fromkeys(left, c)
            come |= dict.fromkeys(right, c)
    place = {unit: at for at, unit in enumerate(new)} | {unit: at - 0.5 for unit, at in gone.items()}
    pairs = [*_moved(gone, come, old, new), *_changed(gone, come, old, new)]
    same += [one for pair in pairs for one in zip(pair.before, pair.after, strict=False)]
    pairs += [Pair("removed", (unit,), ()) for unit in gone] + [Pair("added", (), (unit,)) for unit in come]
    return Alignment(sorted(pairs, key=lambda pair: place[(pair.after or pair.before)[0]]), same)


def _unlike(old: list[Unit], new: list[Unit], same: list[tuple[Unit, Unit]]) -> tuple[list[Unit], list[Unit]]:
    """Without the runs that have the same words, cut into sentences in another way."""
    runs = {
        words_in(text_of(new[at : at + size])): new[at : at + size]
        for at, size in product(range(len(new)), range(1, _MOST_JOINED + 1))
    }
    matched: set[Unit] = set()
    for at, size in product(range(len(old)), range(1, _MOST_JOINED + 1)):
        own = old[at : at + size]
        other = runs.get(words_in(text_of(own)))
        if other and len(own) + len(other) > 2 and len(own) != len(other) and matched.isdisjoint([*own, *other]):
            matched |= {*own, *other}
            same.append((own[0], other[0]))
    return [unit for unit in old if unit not in matched], [unit for unit in new if unit not in matched]


def _moved(gone: dict[Unit, int], come: dict[Unit, int], old: list[Unit], new: list[Unit]) -> Iterator[Pair]:
    """Sentences that moved together are one change. Takes them out of `gone` and `come`."""
    waiting: defaultdict[tuple[str, ...], list[Unit]] = defaultdict(list)
    for unit in gone:
        waiting[words_in(unit.text)].append(unit)
    follows = {second: first for own in (old, new) for first, second in pairwise(own)}
    runs: list[tuple[list[Unit], list[Unit]]] = []
    for unit in list(come):
        if alike := waiting[words_in(unit.text)]:
            origin = alike.pop(0)
            if not (runs and follows.get(origin) is runs[-1][0][-1] and follows.get(unit) is runs[-1][1][-1]):
                runs.append(([], []))
            runs[-1][0].append(origin)
            runs[-1][1].append(unit)
            del gone[origin], come[unit]
    return (Pair("moved", tuple(before), tuple(after)) for before, after in runs)


def _changed(gone: dict[Unit, int], come: dict[Unit, int], old: list[Unit], new: list[Unit]) -> list[Pair]:
    """The most alike first. Takes them out of `gone` and `come`."""
    left = list(gone)
    index, scored = SearchIndex([stems(unit.text) for unit in left]), []
    by_gap: defaultdict[int, list[Unit]] = defaultdict(list)
    for unit, gap in gone.items():
        by_gap[gap].append(unit)
    for unit, gap in come.items() if left else ():
        scores = index.scores(dict.fromkeys(keywords(unit.text), 1.0))
        likely = [left[at] for at in nlargest(_CANDIDATES, range(len(left)), key=scores.__getitem__)]
        for origin in dict.fromkeys([*likely, *by_gap[gap][:_CANDIDATES]]):
            likeness = _likeness([origin], [unit])
            if likeness >= (_ALIKE_IN_PLACE if gone[origin] == gap else _ALIKE):
                scored.append((likeness + 0.1 * (gone[origin] == gap), origin, unit))
    pairs = []
    for _, origin, unit in sorted(scored, key=lambda entry: -entry[0]):
        if origin in gone and unit in come:
            del gone[origin], come[unit]
            pairs.append(([origin], [unit]))
    for before, after in pairs:
        _take_in(before, after, old, gone)
        _take_in(after, before, new, come)
    return [Pair("changed", tuple(before), tuple(after)) for before, after in pairs]


def _take_in(own: list[Unit], other: list[Unit], units: list[Unit], free: dict[Unit, int]) -> None:
    """Add a neighbour whose words the other side has too, as where two sentences were joined."""
    at = units.index(own[0])
    for wider in ([*own, *units[at + 1 : at + 2]], [*units[at - 1 : at], *own]):
        extra = [unit for unit in wider if unit not in own]
        if len(own) == 1 and extra and extra[0] in free and _likeness(wider, other) > _likeness(own, other) + 0.02:
            del free[extra[0]]
            own[:] = wider


def _likeness(before: Sequence[Unit], after: Sequence[Unit]) -> float:
    ours, theirs = ([word.casefold() for word in words_in(text_of(own))][:600] for own in (before, after))
    return SequenceMatcher(None, ours, theirs, autojunk=False).ratio()
