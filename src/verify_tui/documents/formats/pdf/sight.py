"""What a reader can see on a page, settled by drawing it."""

from collections import defaultdict
from ctypes import cast
from functools import cached_property
from statistics import median
from typing import Any

import pypdfium2.raw as pdfium

from ...marks import FAINTEST, SMALLEST_TYPE, Mark
from .drawing import Drawing
from .geometry import Box
from .words import Word

LONG_SIDE = 1_200  # pixels
MOST_DRAWINGS = 8  # of one page
SCAN_COVER = 0.5  # the share of a page that a picture fills if its unpainted text is a scanner's reading of it


class Sight:
    def __init__(self, page: Any) -> None:
        page.set_rotation(0)
        self._page, self.edges = page, Box(*page.get_bbox())
        self._scale = LONG_SIDE / max(self.edges.width, self.edges.height, 1)

    def mark_hidden(self, words: list[Word], drawing: Drawing) -> bool:
        """Mark the words that do not show. Returns whether some are a scanner's reading of a picture."""
        scans = [box for box in drawing.pictures if box.area > SCAN_COVER * self.edges.area]
        doubtful: dict[tuple[str, str], list[tuple[Word, Box]]] = defaultdict(list)
        patches = drawing.patches[:300]
        for word in words:
            own = word.type
            box = _on_page(word)
            order, layer = drawing.texts.get(own.address, (0, ""))
            if own.size < SMALLEST_TYPE or not self.edges.meets(box):
                word.mark |= Mark.HIDDEN
            elif not own.is_painted:
                doubtful["unpainted", ""].append((word, box))
            elif reason := "pale" * (own.lightness > 1 - 2 * FAINTEST) or "layer" * bool(layer):
                doubtful[reason, layer].append((word, box))
            elif patches:
                near = [patch for patch in patches if patch.box.holds(*box.middle)]
                if any(patch.order > order for patch in near):
                    doubtful["covered", ""].append((word, box))
                elif near and near[-1].lightness is not None and abs(near[-1].lightness - own.lightness) < 2 * FAINTEST:
                    doubtful["blended", ""].append((word, box))
        groups = list(doubtful.items())
        groups[MOST_DRAWINGS:] = [(("layer", ""), [one for _, group in groups[MOST_DRAWINGS:] for one in group])]
        unseen = [
            one
            for (reason, _), group in groups
            if group
            for one in (group if reason == "unpainted" else self._unseen(group))
        ]
        # Where most of a scanned page's text does not show, it is what a scanner read there.
        if scans and len(unseen) > len(words) / 2:
            return True
        for word, _ in unseen:
            word.mark |= Mark.HIDDEN
        return False

    def has_ink(self, box: Box) -> bool:
        """Whether something is drawn in the middle of a tick box."""
        margin = box.width * 0.25
        inside = self._cut(
            self._whole, Box(box.left + margin, box.top + margin, box.right - margin, box.bottom - margin)
        )
        return bool(inside.size and (inside < 150).mean() > 0.08)

    def shows(self, rule: Box) -> bool:
        """Whether a line is there all along, and not clipped or painted over."""
        band, around = (
            self._cut(
                self._whole, Box(rule.left - margin, rule.top - margin, rule.right + margin, rule.bottom + margin)
            )
            for margin in (0.5, 3)
        )
        if not band.size:
            return False
        stands_out = abs(band - median(around.flat)) > 255 * FAINTEST
        return bool(stands_out.any(axis=int(rule.height > rule.width)).mean() > 0.85)

    def _unseen(self, group: list[tuple[Word, Box]]) -> list[tuple[Word, Box]]:
        """Those words without which the page looks the same."""
        whole = self._whole
        items = [cast(address, pdfium.FPDF_PAGEOBJECT) for address in {word.type.address for word, _ in group}]
        for item in items:
            pdfium.FPDFPageObj_SetIsActive(item, False)
        change = abs(whole - self._drawn())
        for item in items:
            pdfium.FPDFPageObj_SetIsActive(item, True)
        return [(word, box) for word, box in group if self._cut(change, box).max(initial=0) < 255 * FAINTEST]

    @cached_property
    def _whole(self) -> Any:
        return self._drawn()

    def _drawn(self) -> Any:
        return self._page.render(scale=self._scale, grayscale=True, draw_annots=False).to_numpy().astype("int16")

    def _cut(self, pixels: Any, box: Box) -> Any:
        left, right = (max(round((x - self.edges.left) * self._scale), 0) for x in (box.left, box.right))
        top, bottom = (max(round((self.edges.bottom - y) * self._scale), 0) for y in (box.bottom, box.top))
        return pixels[top : bottom + 1, left : right + 1]


def _on_page(word: Word) -> Box:
    """Its box in the PDF's own coordinates. Each of the four turns undoes itself."""
    top = word.y - 0.7 * word.type.size
    right = max(word.right, word.left + 0.1)
    if not word.type.turn:
        return Box(word.left, -word.y, right, -top)
    return Box(word.left, top, right, word.y).turned(word.type.turn)
