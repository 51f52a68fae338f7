"""Numbers, lengths and colours as markup writes them."""

import re

from ..marks import FAINTEST, SMALLEST_TYPE, Mark, lightness

_POINTS = {"pt": 1, "px": 0.75, "": 0.75, "in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4, "pc": 12, "em": 12, "rem": 12}
_LENGTH = re.compile(r"\s*(-?(?:\d{1,9}\.?\d{0,20}|\.\d{1,20}))\s*([a-z%]*)")


def integer(text: str | None, default: int) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 10 else default


def points(text: str | None, whole: float = 468) -> float | None:
    """A CSS length. A percentage is of `whole`, which is the width of a page's text unless given."""
    match = _LENGTH.match(text or "")
    unit = match and (whole / 100 if match[2] == "%" else _POINTS.get(match[2]))
    return float(match[1]) * unit if match and unit else None


def hex_lightness(colour: str | None) -> float | None:
    match = re.fullmatch("#?([0-9A-Fa-f]{6})", colour or "")
    return lightness(*bytes.fromhex(match[1])) if match else None


def unseen(size: float | None, ink: float | None, paper: float | None) -> Mark:
    """The mark for text that is too small or too faint to see. None is whatever is automatic or not known."""
    is_faint = ink is not None and paper is not None and abs(ink - paper) < FAINTEST
    return Mark.HIDDEN if is_faint or (size is not None and size < SMALLEST_TYPE) else Mark.NONE
