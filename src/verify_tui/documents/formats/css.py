"""The few style properties that decide whether and where a page's text shows."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import tinycss2
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError
from tinycss2.color4 import parse_color

from ..limits import MAX_STYLE_MATCHES, require_at_most
from ..marks import Mark, lightness
from .values import points, unseen

FAR_OFF = -700  # points to the left of the page, or above it

Style = dict[str, str]

_HEEDED = re.compile(
    r"display|visibility|opacity|color|background(?:-color|-image)?|font(?:-size|-family)?|text-(?:decoration|indent).*"
    r"|vertical-align|position|top|left|bottom|(?:max-)?(?:width|height)|overflow|clip|list-style(?:-type)?|mso-hide"
    r"|(?:page-)?break-(?:before|after)|animation(?:-name)?|transition"
)
_SIMPLE = re.compile(r"([a-zA-Z][\w-]*)?([.#][\w-]+)?")
# What these names nearly always mean, for a page whose style sheet is in another file.
_USUAL = (
    ".del,.deleted,.deletion,.strike,.struck,.strikethrough{text-decoration:line-through}.hidden,.d-none{display:none}"
)


@dataclass(frozen=True, slots=True)
class Look:
    """What an element hands down to those inside it."""

    mark: Mark = Mark.NONE  # which nothing inside can undo
    is_invisible: bool = False
    size: float = 12
    ink: float | None = None
    paper: float | None = 1.0
    font: str = ""

    @property
    def marks(self) -> Mark:
        return self.mark | (Mark.HIDDEN if self.is_invisible else unseen(self.size, self.ink, self.paper))

    def within(self, style: Style) -> "Look":
        if not style:
            return self
        mark, get = self.mark, style.get
        if "line-through" in get("text-decoration", "") + get("text-decoration-line", ""):
            mark |= Mark.STRUCK
        is_shifted_up = get("position") == "relative" and (points(get("top")) or 0) < -1
        if get("vertical-align") == "super" or is_shifted_up or (points(get("vertical-align"), self.size) or 0) > 1:
            mark |= Mark.RAISED
        is_far_off = any((points(get(side)) or 0) < FAR_OFF for side in ("left", "top", "text-indent"))
        sides = (points(get(side)) for side in ("height", "max-height", "width", "max-width"))
        is_shut = get("overflow") == "hidden" and any(side is not None and side <= 1 for side in sides)
        is_animated = any(name.startswith(("animation", "transition")) for name in style)
        if get("display") == "none" or (points(get("opacity")) == 0 and not is_animated) or is_far_off or is_shut:
            mark |= Mark.HIDDEN
        shorthand = re.search(r"([\d.]+(?:p[tx]|r?em|%))\S* +(.*)", get("font", ""))
        size = points(get("font-size") or (shorthand and shorthand[1]), self.size)
        colour = _colour(get("color", ""))
        is_invisible = get("visibility") in ("hidden", "collapse") if "visibility" in style else self.is_invisible
        return Look(
            mark,
            is_invisible or (colour is not None and colour.alpha == 0 and "background-image" not in style),
            size if size is not None else 12 if "font-size" in style and self.size < 2 else self.size,
            _lightness(colour) if "color" in style else self.ink,
            self._paper(style),
            get("font-family") or (shorthand[2] if shorthand else self.font),
        )

    def _paper(self, style: Style) -> float | None:
        """Whatever is not understood is unknown, and so hides nothing."""
        background = style.get("background", "none")
        if style.get("background-image", "none") != "none" or style.get("position") == "absolute":
            return None
        if background in ("none", "transparent", "inherit"):
            return self.paper
        colour = _colour(background)
        return _lightness(colour) if colour is not None and colour.alpha == 1 else None


@lru_cache(maxsize=1024)
def _colour(text: str) -> Any:
    colour = parse_color("#" * bool(re.fullmatch("[0-9a-f]{6}", text)) + text) if text else None
    return None if isinstance(colour, str) else colour  # "currentColor"


def _lightness(colour: Any) -> float | None:
    if colour is None or colour.space not in ("srgb", "hsl", "hwb"):
        return None
    return lightness(*(255 * (channel or 0) for channel in colour.to("srgb").coordinates))


class StyleSheet:
    def __init__(self, tree: LexborHTMLParser, tags: int) -> None:
        self.is_elsewhere = tree.css_first("link[rel~=stylesheet i]") is not None
        sheets = (node.text() for node in tree.css("style") if _is_for_screens(node.attributes.get("media") or ""))
        text = _USUAL * self.is_elsewhere + "\n".join(sheets)
        # Most selectors name a tag, a class or both, and are looked up. Only the rest need a search of the page.
        self._rules: dict[str | int, list[tuple[tuple[int, ...], Style]]] = defaultdict(list)
        searches = 0
        for order, (selector, style) in enumerate(_rules(tinycss2.parse_stylesheet(text, True, True))):
            weight = (
                selector.count("#"),
                len(re.findall(r"[.\[:]", selector)),
                len(re.findall(r"(?:^|[ >+~])\w", selector)),
            )
            keys: list[str | int]
            if simple := _SIMPLE.fullmatch(selector):
                keys = [(simple[1] or "").lower() + (simple[2] or "")]
            else:
                searches += 1
                require_at_most(searches * tags, MAX_STYLE_MATCHES, "pairs of a tag and a style rule")
                keys = [*_matches(tree, selector)]
            for key in keys:
                self._rules[key].append(((*weight, order), style))

    def style_of(self, node: LexborNode, tag: str, attributes: dict[str, str]) -> Style:
        styles = []
        if self._rules:
            names = ["", *(f".{name}" for name in attributes.get("class", "").split()), f"#{attributes.get('id', '')}"]
            keys: list[str | int] = [node.mem_id, *names, *(tag + name for name in names)]
            matched = sorted((rule for key in keys for rule in self._rules.get(key, ())), key=lambda rule: rule[0])
            styles = [style for _, style in matched]
        if own := attributes.get("style"):
            styles.append(_inline(own))
        every = {name: value for style in styles for name, value in style.items()}
        return every | {name[1:]: value for name, value in every.items() if name[0] == "!"}


def _matches(tree: LexborHTMLParser, selector: str) -> list[int]:
    try:
        return [] if "::" in selector else [node.mem_id for node in tree.css(selector)]
    except SelectolaxError:  # a browser passes over a selector that it does not know
        return []


def _is_for_screens(query: str) -> bool:
    """A wide one."""
    wide = r"(?:only )?(?:screen|all)?(?: and )?(?:\(min-width: ?(?:\d{1,3}|1[0-2]\d\d)\w*\))?"
    return any(re.fullmatch(wide, one.strip()) for one in query.lower().split(","))


def _rules(rules: list[Any]) -> Iterator[tuple[str, Style]]:
    for rule in rules:
        if rule.type == "qualified-rule" and (style := _declarations(rule.content)):
            for selector in re.split(r",(?![^(]*\))", tinycss2.serialize(rule.prelude)):
                yield selector.strip(), style
        elif getattr(rule, "lower_at_keyword", "") == "media" and _is_for_screens(tinycss2.serialize(rule.prelude)):
            yield from _rules(tinycss2.parse_rule_list(rule.content or [], True, True))


@lru_cache(maxsize=4096)
def _inline(text: str) -> Style:
    return _declarations(text)


def _declarations(content: Any) -> Style:
    """An important one has "!" before its name."""
    return {
        "!" * one.important + one.lower_name.replace("background-color", "background"): tinycss2.serialize(one.value)
        .strip()
        .lower()
        for one in tinycss2.parse_blocks_contents(content, True, True)
        if one.type == "declaration" and _HEEDED.fullmatch(one.lower_name)
    }
