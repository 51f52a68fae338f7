"""Following a contract's numbering, to give each clause its full label."""

import re
from dataclasses import dataclass

from .markers import ARTICLE, BULLET, CHAPTER, DECIMAL, NUMBER, Marker

MAX_LEVELS = 8
MAX_SKIP = 3  # numbers that may be missing from a series
ATTACHMENT_JOINT = ", "  # as in "Schedule 1, 2.3"
HEADING_JOINT = " / "

_PREAMBLE = re.compile(r"(?i)recital|whereas|witnesseth|background|preamble|parties|agree|contract|合同|协议|鉴于")


@dataclass(slots=True)
class Level:
    marker: Marker
    label: str
    title: str = ""
    lead_in: tuple[int, int] | None = None


class Numbering:
    """The clauses that are open at one point of a document, outermost first."""

    def __init__(self) -> None:
        self.levels: list[Level] = []
        self.attachment = ""
        self.title = ""  # of a section that has no number
        self.last_in_body = 0
        self._attachment_is_unnumbered = True

    @property
    def label(self) -> str:
        label = self.levels[-1].label if self.levels else ""
        return ATTACHMENT_JOINT.join(part for part in (self.attachment, label) if part)

    @property
    def heading(self) -> str:
        titles = [level.title for level in self.levels if level.title]
        return HEADING_JOINT.join(titles[:1] + titles[1:][-1:]) or self.title

    def start_attachment(self, name: str, title: str) -> None:
        self.levels, self.attachment, self.title = [], name, title

    def start_section(self, title: str, ends_clause: bool) -> None:
        """A heading without a number. The next number may still go on from the last."""
        while self.levels and not self._is_clause(self.levels[-1]):
            self.levels.pop()
        if ends_clause:
            for level in self.levels:
                level.label = level.title = ""
        self.title = title

    def end_list(self) -> None:
        """Words after a list's last item belong to the clause that the list stands in."""
        if self.levels and self.levels[-1].lead_in and not self._is_clause(self.levels[-1]):
            self.levels[-1].label = self.levels[-2].label if len(self.levels) > 1 else ""
            self.levels[-1].title = ""

    def follows(self, marker: Marker, skip: int = 1) -> int | None:
        """The depth of the innermost open series that this marker goes on with."""
        for depth in reversed(range(len(self.levels))):
            last = self.levels[depth].marker
            if marker.style == last.style == BULLET:
                return depth
            styles = {marker.style, last.style}
            if DECIMAL in styles:
                if styles <= {DECIMAL, NUMBER, ARTICLE} and _is_next(last.value, marker.value, skip):
                    return depth
            elif marker.style == last.style and 0 < marker.value[0] - last.value[0] <= skip:
                return depth
        return None

    def choose(self, markers: list[Marker], ahead: str) -> Marker:
        """Settle whether "(i)" is the letter after "(h)" or a Roman one, by what comes next."""
        if len(markers) > 1 and markers[0].value == (1,):
            following = re.search(r"(?i)(?<![\w.])(ii|j|i)[.)]\s", ahead)
            if following and following[1].lower() == "ii":
                return markers[0]
        depths = [self.follows(marker) for marker in markers]
        return max(zip(markers, depths, strict=True), key=lambda pair: -1 if pair[1] is None else pair[1])[0]

    def enter(self, marker: Marker, title: str, lead_in: tuple[int, int] | None) -> Level:
        """Open a clause. `lead_in` is the unfinished sentence just before it, if there is one."""
        depth = self._depth(marker, title, lead_in)
        if depth < len(self.levels):
            replaced = self.levels[depth]
            is_sibling = replaced.marker.style == marker.style and replaced.marker.value[:-1] == marker.value[:-1]
            lead_in = replaced.lead_in if is_sibling and (marker.value[-1] > 1 or not lead_in) else lead_in
            if not is_sibling and marker.value[-1] > 1:
                lead_in = None
        del self.levels[depth:]
        parent = self.levels[-1] if self.levels else None
        if marker.style == BULLET:
            label = parent.label if parent else ""
        elif marker.style in (DECIMAL, ARTICLE, CHAPTER):
            label = marker.name
        elif parent and parent.label:
            label = f"{parent.label}({marker.name})"
        else:
            label = f"({marker.name})" if marker.style.endswith(")") else marker.name
        self.levels.append(Level(marker, label, title, lead_in))
        if depth == 0 and marker.style in (NUMBER, ARTICLE, DECIMAL):
            self._note_clause(marker.value[0])
        return self.levels[-1]

    def _note_clause(self, number: int) -> None:
        if _PREAMBLE.search(self.title):
            self.title = ""
        if not self.attachment:
            self.last_in_body = number
        elif self.last_in_body > 1 and number == self.last_in_body + 1 and self._attachment_is_unnumbered:
            self.attachment, self.last_in_body = "", number  # it was only a mention, and the body goes on
        self._attachment_is_unnumbered = not self.attachment

    def _depth(self, marker: Marker, title: str, lead_in: tuple[int, int] | None) -> int:
        levels = self.levels
        if marker.style == CHAPTER:
            return 0
        if marker.style == ARTICLE:
            return int(bool(levels) and levels[0].marker.style == CHAPTER)
        if marker.style == DECIMAL:
            parents = [
                depth + 1
                for depth, level in enumerate(levels)
                if (self._is_clause(level) or level.marker.style == "I.")
                and level.marker.value == marker.value[:-1][: len(level.marker.value)]
            ]
            return parents[-1] if parents else 0
        if marker.style == NUMBER:
            return self._number_depth(marker, title, lead_in)
        depth = self.follows(marker)
        if depth is None and marker.value != (1,):
            depth = self.follows(marker, MAX_SKIP)
        if depth is not None:
            return depth
        same = [depth for depth, level in enumerate(levels) if level.marker.style == marker.style]
        if same and not (marker.value == (1,) and lead_in and same[-1] < len(levels) - 1):
            return same[-1]
        is_section = marker.style in ("I.", "一、") and (title or marker.value > (1,))
        if is_section and (marker.value > (1,) or not any(map(self._is_clause, levels))):
            return 0
        return min(len(levels), MAX_LEVELS)

    def _number_depth(self, marker: Marker, title: str, lead_in: tuple[int, int] | None) -> int:
        """A plain "3." is a main clause, unless it is an item of a list inside one."""
        levels = self.levels
        if not levels:
            return 0
        top = levels[0]
        if marker.value == (1,):
            if not top.label or not (self._is_clause(top) or top.title or top.marker.style == "I."):
                return 0
            if lead_in or (levels[-1].title and levels[-1].marker.style != DECIMAL):
                return min(len(levels), MAX_LEVELS)
            return int(top.marker.style != NUMBER and top.marker.style != DECIMAL)
        inner = self.follows(marker, MAX_SKIP)
        if top.marker.style in (NUMBER, DECIMAL):
            is_next_clause = marker.value[0] == top.marker.value[0] + 1
            if inner is None or levels[inner].marker.style == DECIMAL:
                return 0
            is_next_item = marker.value[0] == levels[inner].marker.value[0] + 1
            return 0 if is_next_clause and (not is_next_item or bool(title) != bool(levels[inner].title)) else inner
        return inner if inner is not None and levels[inner].marker.style == NUMBER else 0

    def _is_clause(self, level: Level) -> bool:
        style = level.marker.style
        return style in (ARTICLE, CHAPTER, DECIMAL) or (style == NUMBER and level is self.levels[0])


def _is_next(last: tuple[int, ...], value: tuple[int, ...], skip: int) -> bool:
    """Whether 2.3 can be followed by this: 2.3.1, 2.4, 3 or 3.1."""
    for depth, number in enumerate(value):
        before = last[depth] if depth < len(last) else 0
        if number != before:
            return 0 < number - before <= skip and all(rest == 1 for rest in value[depth + 1 :])
    return False
