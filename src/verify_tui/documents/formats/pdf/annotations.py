"""What was added to a page after it was printed: form fields, strike-outs, typed text and comments."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from pypdf import PageObject
from pypdf.generic import DictionaryObject

from ...limits import MAX_DEPTH
from ...markers import EMPTY_BOX, TICKED_BOX
from .geometry import Box

_NOT_SHOWN = 2 | 32  # the flags Hidden and NoView
_PUSH_BUTTON = 1 << 16


@dataclass(frozen=True, slots=True)
class Annotation:
    kind: Literal["field", "typed", "text box", "inserted", "strike", "pen", "cover", "stamp", "comment"]
    box: Box
    text: str = ""
    name: str = ""  # of a field


def entry(dictionary: Any, key: str) -> Any:
    return dictionary[key] if isinstance(dictionary, DictionaryObject) and key in dictionary else None


def annotations_of(page: PageObject) -> Iterator[Annotation]:
    for reference in page.annotations or ():
        annotation = reference.get_object()
        kind, corners = entry(annotation, "/Subtype"), entry(annotation, "/Rect")
        if not corners or kind in ("/Link", "/Popup") or int(entry(annotation, "/F") or 0) & _NOT_SHOWN:
            continue
        box, text = _box(corners), _text(entry(annotation, "/Contents"))
        if kind == "/Widget":
            if shown := _field_value(annotation):
                yield Annotation(
                    "field", box, shown, _text(_inherited(annotation, "/TU") or _inherited(annotation, "/T"))
                )
        elif kind == "/FreeText" and not (entry(annotation, "/IT") == "/FreeTextCallout" or entry(annotation, "/CL")):
            is_typed = str(entry(annotation, "/IT")).lower() == "/freetexttypewriter"
            yield Annotation("typed" if is_typed else "text box", box, text)
        elif kind == "/Caret":
            yield Annotation("inserted", box, text)
        elif kind == "/Stamp":
            yield Annotation("stamp", box, text or str(entry(annotation, "/Name") or "stamp"))
        else:
            yield from _drawn_over(annotation, kind, box)
            yield Annotation("comment", box, text)


def _drawn_over(annotation: Any, kind: str, box: Box) -> Iterator[Annotation]:
    if kind == "/StrikeOut":
        points = entry(annotation, "/QuadPoints") or []
        boxes = [_box(points[at : at + 8]) for at in range(0, len(points) - 7, 8)]
        yield from (Annotation("strike", one) for one in boxes or [box])
    elif kind in ("/Ink", "/Line", "/PolyLine") and not _only_points_out(annotation):
        strokes = entry(annotation, "/InkList") or [entry(annotation, "/L") or entry(annotation, "/Vertices")]
        yield from (Annotation("pen", _box(stroke.get_object()) if stroke else box) for stroke in strokes)
    elif kind == "/Square" and entry(annotation, "/IC") and float(entry(annotation, "/CA") or 1) == 1:
        yield Annotation("cover", box)


def _only_points_out(stroke: Any) -> bool:
    """Whether it is a highlighter's or an arrow."""
    is_broad = float(entry(entry(stroke, "/BS"), "/W") or 1) > 6 or entry(stroke, "/IT") == "/InkHighlight"
    return is_broad or any(end != "/None" for end in entry(stroke, "/LE") or ())


def _box(numbers: Any) -> Box:
    values = [float(number.get_object()) for number in numbers]
    return Box.around(list(zip(values[::2], values[1::2], strict=False)))


def _text(value: Any) -> str:
    return " ".join(value.split()) if isinstance(value, str) else ""


def _inherited(field: Any, key: str) -> Any:
    for _ in range(MAX_DEPTH):
        if field is None or entry(field, key) is not None:
            break
        field = entry(field, "/Parent")
    return entry(field, key)


def _field_value(widget: Any) -> str:
    value = _inherited(widget, "/V")
    if _inherited(widget, "/FT") == "/Btn":
        if int(_inherited(widget, "/Ff") or 0) & _PUSH_BUTTON:
            return ""
        # The buttons of one group share a value, which names the appearance of the chosen one.
        looks = entry(entry(widget, "/AP"), "/N")
        state = entry(widget, "/AS") or (value if not isinstance(looks, DictionaryObject) or value in looks else None)
        return TICKED_BOX if state and state not in ("/Off", "Off") else EMPTY_BOX
    # A choice is stored as one value and shown as another.
    options = (option.get_object() for option in _inherited(widget, "/Opt") or ())
    shown = {str(pair[0]): pair[1] for pair in options if isinstance(pair, list) and len(pair) == 2}
    return ", ".join(_text(shown.get(str(one), one)) for one in (value if isinstance(value, list) else [value]))
