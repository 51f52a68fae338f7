"""Setting marks on a page's words from what is drawn or written over them."""

import re
from bisect import bisect_left

from ...marks import Mark
from .annotations import Annotation
from .drawing import THICKEST_RULE
from .geometry import Box
from .words import PageText, Word

# How far above the baseline a line strikes a word, in ems. Lower is an underline, and higher a border.
LOWEST_STRIKE, HIGHEST_STRIKE = 0.12, 0.55
LONGEST_TAB = 45  # points of a strike that may have no words under them
PEN_WOBBLE = 9  # points by which a stroke along one line of text may rise and fall

_BALLOON = re.compile(r"Comment(?:ed)? \[\w+\]:|Deleted:|Formatted:|Moved (?:up|down) \[\d+\]:|批注 ?\[")


def with_strikes(words: list[Word], strikes: list[Box], text: PageText) -> list[Word]:
    """A word that is struck in part, like the "30" in "3060", is cut in two."""
    level = sorted((box.middle[1], box.left, box.right) for box in strikes if box.width > max(box.height, 2))
    if not level:
        return words
    marked: list[Word] = []
    for word in words:
        size = word.type.size
        low, high = (bisect_left(level, (word.y - height * size,)) for height in (HIGHEST_STRIKE, LOWEST_STRIKE))
        across = [(left, right) for _, left, right in level[low:high] if left < word.right and word.left < right]
        is_whole = any(left <= word.left + 1 and word.right - 1 <= right for left, right in across)
        for part in text.letters(word) if across and not is_whole else [word]:
            if any(left <= part.middle[0] <= right for left, right in across):
                part.mark |= Mark.STRUCK
            marked.append(part)
    return marked


def sorted_rules(words: list[Word], rules: list[Box]) -> tuple[list[Box], bool]:
    """The lines that could be strikes, and whether any other runs through words and far beyond them."""
    heights = sorted((word.y, word.type.size, word.left, word.right) for word in words)
    strikes, is_doubtful = [], False
    for rule in (rule for rule in rules if rule.width > rule.height):
        y = rule.middle[1]
        near = heights[bisect_left(heights, (y,)) : bisect_left(heights, (y + 20,))]
        crossed = sum(
            max(min(right, rule.right) - max(left, rule.left), 0)
            for baseline, size, left, right in near
            if LOWEST_STRIKE < (baseline - y) / size <= HIGHEST_STRIKE
        )
        if crossed and rule.width - crossed < max(crossed, LONGEST_TAB):
            strikes.append(rule)
        else:
            is_doubtful |= crossed > 0
    return strikes, is_doubtful


def strikes_among(annotations: list[Annotation]) -> list[Box]:
    """Lines that stand for strike-out annotations, and for pen strokes along a line."""
    found = [
        one.box for one in annotations if one.kind == "pen" and one.box.height < min(PEN_WOBBLE, one.box.width / 2)
    ]
    for box in (one.box for one in annotations if one.kind == "strike"):
        # It may cover one line or several, so it is hatched.
        inner = range(3, min(round(box.height), 900) - 2, 2)
        heights = [box.middle[1], *(box.top + step for step in inner)]
        found += [Box(box.left, y, max(box.right, box.left + THICKEST_RULE), y) for y in heights]
    return found


def mark_within(words: list[Word], boxes: list[Box], mark: Mark, least: int = 1) -> bool:
    """Mark the words in each box that has so many. Returns whether any has."""
    groups = [inside for box in boxes if len(inside := [word for word in words if box.holds(*word.middle)]) >= least]
    for word in (word for inside in groups for word in inside):
        word.mark |= mark
    return bool(groups)


def mark_balloons(words: list[Word], page_middle: float) -> None:
    """Word prints comments and deleted text in a margin on the right."""
    starts = [
        word.left
        for index, word in enumerate(words)
        if word.text.startswith(("Comment", "Deleted:", "Formatted:", "Moved", "批注"))
        and word.left > page_middle
        and _BALLOON.match(" ".join(one.text for one in words[index : index + 3]))
    ]
    margin = min(starts, default=0) - 2
    if starts and not any(word.left < margin < word.right for word in words):
        for word in words:
            word.mark |= Mark.COMMENT if word.left > margin else Mark.NONE
