"""Word's automatic numbers, which a file holds as rules and not as text (ECMA-376 part 1, 17.9)."""

import re
from dataclasses import dataclass, replace
from xml.etree.ElementTree import Element

from ..markers import bullet, spell_number
from .docx_styles import is_on, value
from .values import integer

LEVELS = 9

_SERIES = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I", "decimalZero": "01"}
_SERIES |= dict.fromkeys(("chineseCounting", "chineseCountingThousand", "japaneseCounting", "ideographDigital"), "一")
_SERIES |= dict.fromkeys(("taiwaneseCounting", "taiwaneseCountingThousand"), "一")


@dataclass(frozen=True, slots=True)
class _Level:
    start: int
    form: str
    pattern: str  # such as "%1.%2"
    style: str | None
    is_legal: bool  # shows the levels above it in figures
    restart_after: int  # counted from 1; 0 is never


def _levels(parent: Element) -> dict[int, _Level]:
    return {
        integer(level.get("ilvl"), 0): _Level(
            integer(value(level, "start"), 0),
            value(level, ".//numFmt") or "decimal",
            (value(level, "lvlText") or "")[:100],
            value(level, "pStyle"),
            is_on(level, "isLgl"),
            integer(value(level, "lvlRestart"), LEVELS),
        )
        for level in parent.iter("lvl")
    }


class AutomaticNumbers:
    def __init__(self, root: Element) -> None:
        abstract = {one.get("abstractNumId"): one for one in root.iter("abstractNum")}
        by_style = {value(one, "styleLink"): name for name, one in abstract.items()}
        shared = {name: _levels(one) for name, one in abstract.items()}
        self.lists: dict[str | None, tuple[str | None, dict[int, _Level]]] = {}
        self.restarts: dict[str | None, set[int]] = {}
        self.counters: dict[str | None, dict[int, int]] = {}  # lists made from one definition count together
        for one in root.iter("num"):
            name = value(one, "abstractNumId")
            if link := value(abstract.get(name), "numStyleLink"):
                name = by_style.get(link, name)
            levels = {depth: level for depth, level in shared.get(name, {}).items() if depth < LEVELS} | _levels(one)
            for override in one.iter("lvlOverride"):
                depth, start = integer(override.get("ilvl"), 0), value(override, "startOverride")
                if start is not None and depth in levels:
                    levels[depth] = replace(levels[depth], start=integer(start, 1))
                    self.restarts.setdefault(one.get("numId"), set()).add(depth)
            self.lists[one.get("numId")] = name, levels

    def next(self, chain: list[Element]) -> str:
        """Count a paragraph, given with its styles, and return the number that Word shows for it."""
        list_id = next((found for one in chain if (found := value(one, "pPr/numPr/numId"))), None)
        name, levels = self.lists.get(list_id, (None, {}))
        depth = self._depth(chain, levels)
        if list_id in (None, "0") or depth not in levels:
            return ""
        level, counters = levels[depth], self.counters.setdefault(name, {})
        if depth in self.restarts.get(list_id, ()):
            self.restarts[list_id].remove(depth)
            counters.pop(depth, None)
        counters[depth] = counters.get(depth, level.start - 1) + 1
        for other, rules in levels.items():
            if other < depth:
                counters.setdefault(other, rules.start)
            elif other > depth and depth < rules.restart_after:
                counters.pop(other, None)
        if level.form == "bullet":
            return bullet(level.pattern)

        def spell(match: re.Match[str]) -> str:
            shown = int(match[1]) - 1
            form = levels[shown].form if shown in levels else "none"
            series = "1" if level.is_legal and form != "decimalZero" else _SERIES.get(form, "1")
            return "" if form == "none" else spell_number(counters.get(shown, 1), series)

        return re.sub(r"%([1-9])", spell, level.pattern)

    @staticmethod
    def _depth(chain: list[Element], levels: dict[int, _Level]) -> int:
        for one in chain:
            linked = [depth for depth, level in levels.items() if level.style and level.style == one.get("styleId")]
            if linked or value(one, "pPr/numPr/ilvl"):
                return linked[0] if linked else integer(value(one, "pPr/numPr/ilvl"), 0)
        return 0
