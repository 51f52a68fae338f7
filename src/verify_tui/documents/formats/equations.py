"""Word's equations and MathML, written on one line."""

import re
from collections.abc import Sequence
from xml.etree.ElementTree import Element

_FORMS = {"f": "{}/{}", "mfrac": "{}/{}", "sSup": "{}^{}", "msup": "{}^{}", "sSub": "{}_{}", "msub": "{}_{}"}
_FORMS |= {"sSubSup": "{}_{}^{}", "msubsup": "{}_{}^{}"}
_UNSHOWN = ("del", "moveFrom", "annotation", "annotation-xml")


def on_one_line(tag: str, parts: Sequence[str]) -> str:
    """A construct, given its parts in order. A fraction stands apart, so that 1 and ½ do not become 11/2."""
    if (form := _FORMS.get(tag)) and form.count("{}") == len(parts):
        terms = (part if re.fullmatch(r"[\w.,]+|\(.*\)", part) else f"({part})" for part in map(str.strip, parts))
        return " " * ("/" in form) + form.format(*terms)
    if tag in ("rad", "msqrt"):
        return f"√({''.join(parts)})"
    if tag in ("d", "mfenced"):
        return f"({', '.join(parts)})"
    return "" if tag in _UNSHOWN else ("Σ " if tag == "nary" else "") + "".join(parts)


def equation(element: Element) -> str:
    parts = [equation(child) for child in element if not child.tag.endswith("Pr")]
    return on_one_line(element.tag, parts) if len(element) else on_one_line(element.tag, [element.text or ""])
