"""Finding tick boxes in a text. Many look like something else: "[ ]" is also a blank, and "○" a bullet."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from .paragraphs import Flow

_TICK = "[xX✓✔√]"
# Each family's empty and ticked forms. The first needs no sibling to be a box.
_FAMILIES = {
    "drawn": ("[☐□◻⬜▢🔲]", r"[☒☑⊠✅🗹🗷]|[☐□](?:[X✓✔√]|x\b)(?![A-Za-z])|\b[X✓✔√][☐□]"),
    "shaded": ("[❑❏❒]", "[■√✓✔]"),
    "round": ("[○◯]", "[◉⦿🔘]"),
    "bracket": (r"\[ ?_{0,3} ?\]", rf"\[ ?{_TICK} ?\]"),
    "curved": (r"\( \)", r"\( ?[X✓✔√] ?\)|\( x \)"),
    "ruled": (r"(?<!_)_{2,6}(?= [^\W_])", rf"(?<!_)_+ ?{_TICK} ?_+"),
}
_BOX = re.compile("|".join(f"(?P<{name}_on>{on})|(?P<{name}_off>{off})" for name, (off, on) in _FAMILIES.items()))
_OPENING = re.compile(r"(?:[^\s\w]{0,2}\w{1,3}[.)] |[•–-] )?")  # what may stand before a box that opens a paragraph


class Box(NamedTuple):
    start: int
    end: int
    is_ticked: bool
    opens: bool  # its paragraph
    family: str


def boxes_by_paragraph(flow: Flow) -> dict[int, list[Box]]:
    if not _BOX.search(flow.text):
        return {}
    found = [_candidates(flow.text, paragraph.start, paragraph.end) for paragraph in flow.paragraphs]
    has_bracket = any(box.family == "bracket" and not box.is_ticked and box.opens for own in found for box in own)
    boxes: dict[int, list[Box]] = {}
    for indexes in _lists(found):
        listed = _kinds([found[index][0] for index in indexes if found[index][0].opens])
        for index in indexes:
            inline = _kinds(found[index])
            kept = [
                box
                for box in found[index]
                if _is_box(box, inline | listed if box.opens else inline)
                or (
                    box.family == "bracket" and box.opens and has_bracket and flow.text[box.end : box.end + 2].istitle()
                )
            ]
            boxes |= {index: kept} if kept else {}
    return boxes


def _candidates(text: str, start: int, end: int) -> list[Box]:
    return [
        Box(*match.span(), state == "on", bool(_OPENING.fullmatch(text, start, match.start())), family)
        for match in _BOX.finditer(text, start, end)
        for family, _, state in [(match.lastgroup or "").partition("_")]
        if text[match.start() - 1 : match.start()] not in ("$", "£", "€")
    ]


def _lists(found: list[list[Box]]) -> Iterator[list[int]]:
    """The paragraphs in a row that open with what may be a box. Any other that has one is a list by itself."""
    for opens, group in groupby(range(len(found)), key=lambda index: bool(found[index]) and found[index][0].opens):
        indexes = [index for index in group if found[index]]
        yield from [indexes] if opens else ([index] for index in indexes)


def _kinds(boxes: list[Box]) -> set[tuple[str, bool]]:
    return {(box.family, box.is_ticked) for box in boxes}


def _is_box(box: Box, siblings: set[tuple[str, bool]]) -> bool:
    if box.family == "drawn" or (box.family == "round" and box.is_ticked):
        return True
    if box.family == "shaded" and box.is_ticked:  # a solid square or a bare tick, unless it is a bullet
        return not siblings.isdisjoint({("drawn", False), ("shaded", False)}) and ("drawn", True) not in siblings
    is_beside_drawn = box.family in ("shaded", "bracket") and ("drawn", not box.is_ticked) in siblings
    return is_beside_drawn or (box.family, not box.is_ticked) in siblings
