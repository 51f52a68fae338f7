"""How a run of a Word document looks, through its own properties and its styles (ECMA-376 part 1, 17.7)."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from ..marks import Mark
from .values import hex_lightness, integer, unseen

MAX_STYLE_CHAIN = 20
RAISED_BY = 4  # half points

Properties = dict[str, dict[str, str]]


def value(element: Element | None, path: str) -> str | None:
    found = None if element is None else element.find(path)
    return None if found is None else found.get("val", "")


def is_on(element: Element | None, path: str) -> bool:
    return _is_true(value(element, path))


def _is_true(setting: str | None) -> bool:
    return setting not in (None, "0", "false", "off")


def shading(element: Element | None, beneath: float | None) -> float | None:
    """The lightness of a background, or None if it cannot be known."""
    if element is None:
        return beneath
    if element.get("val") not in (None, "clear", "nil"):
        return hex_lightness(element.get("color")) if element.get("val") == "solid" else None
    return beneath if (fill := hex_lightness(element.get("fill"))) is None else fill


class Styles:
    def __init__(self, root: Element) -> None:
        self.by_id = {style.get("styleId"): style for style in root.iter("style")}
        self._runs: dict[str | None, Properties] = {}

    def named(self, name: str | None) -> Iterator[Element]:
        """A style, and those that it is based on."""
        for _ in range(MAX_STYLE_CHAIN):
            if name is None or (style := self.by_id.get(name)) is None:
                return
            yield style
            name = value(style, "basedOn")

    def chain(self, paragraph: Element) -> list[Element]:
        return [paragraph, *self.named(value(paragraph, "pPr/pStyle"))]

    def look(self, own: Element | None, paragraph_style: str | None, paper: float | None) -> tuple[Mark, str]:
        """The marks and the font of a run with these properties of its own."""
        outer = self._of_style(paragraph_style)
        if own is None and not outer:
            return Mark.NONE, ""
        direct = {} if own is None else {child.tag: child.attrib for child in own}
        inner = self._of_style(direct.get("rStyle", {}).get("val"))
        every = outer | inner | direct

        def setting(name: str, among: Properties = every) -> str | None:
            return among[name].get("val", "") if name in among else None

        def toggled(name: str) -> bool:
            """Set in both styles, it cancels out."""
            if name in direct:
                return _is_true(setting(name))
            return _is_true(setting(name, outer)) != _is_true(setting(name, inner))

        mark = Mark.STRUCK if toggled("strike") or _is_true(setting("dstrike")) else Mark.NONE
        if toggled("vanish"):
            mark |= Mark.HIDDEN
        if setting("vertAlign") == "superscript" or integer(setting("position"), 0) >= RAISED_BY:
            mark |= Mark.RAISED
        if "shd" in every:
            paper = shading(Element("shd", every["shd"]), paper)
        if (highlight := setting("highlight")) not in (None, "none"):
            paper = {"black": 0.0, "white": 1.0}.get(highlight or "")
        mark |= unseen(integer(setting("sz"), 20) / 2, hex_lightness(setting("color")), paper)
        return mark, every.get("rFonts", {}).get("ascii", "")

    def _of_style(self, name: str | None) -> Properties:
        if name not in self._runs:
            chain = reversed(list(self.named(name)))
            self._runs[name] = {child.tag: child.attrib for style in chain for child in style.iterfind("rPr/*")}
        return self._runs[name]
