"""The lines, fills and pictures of a page, in the PDF's own coordinates."""

import math
from ctypes import c_float, c_int, c_uint, c_ulong, c_void_p, cast, create_string_buffer
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import pypdfium2.raw as pdfium
from pypdfium2 import PdfMatrix

from ...marks import lightness
from .geometry import Box, Point

THICKEST_RULE = 3.0  # points
MAX_SEGMENTS = 2_000  # of one path; with more it is artwork
MAX_SHAPES = 5_000  # on one page
SMALLEST_BOX, LARGEST_BOX = 6.5, 18.0  # the side of a tick box


@dataclass(frozen=True, slots=True)
class Patch:
    """A filled area or a picture."""

    box: Box
    order: int  # of drawing
    lightness: float | None  # None for a picture


@dataclass
class Drawing:
    rules: list[Box] = field(default_factory=list)  # thin, and level or upright
    slashes: list[Box] = field(default_factory=list)  # around long slanting lines
    squares: list[tuple[Box, bool]] = field(default_factory=list)  # which may be tick boxes, and if each is round
    patches: list[Patch] = field(default_factory=list)
    curves: int = 0
    # By the address of each text object: its place in the order of drawing, and the layer that it may be in.
    texts: dict[int | None, tuple[int, str]] = field(default_factory=dict)

    @property
    def pictures(self) -> list[Box]:
        return [patch.box for patch in self.patches if patch.lightness is None]


def drawing_of(page: Any, has_layers: bool) -> Drawing:
    drawing = Drawing()

    def visit(parent: Any, count: int, child: Any, matrix: PdfMatrix, outer_layer: str) -> None:
        for index in range(count):
            item = child(parent, index)
            kind, order = pdfium.FPDFPageObj_GetType(item), len(drawing.texts) + len(drawing.patches)
            layer = outer_layer + _layer(item) if has_layers else ""
            if kind == pdfium.FPDF_PAGEOBJ_TEXT:
                drawing.texts[cast(item, c_void_p).value] = order, layer
            elif kind == pdfium.FPDF_PAGEOBJ_FORM:  # which may be in a layer as a whole
                inner = pdfium.FPDFFormObj_CountObjects(item), pdfium.FPDFFormObj_GetObject
                visit(item, *inner, _matrix(item).multiply(matrix), f"{layer}/{index}" * has_layers)
            elif kind == pdfium.FPDF_PAGEOBJ_PATH:
                _add_path(drawing, item, _matrix(item).multiply(matrix), order)
            elif kind == pdfium.FPDF_PAGEOBJ_IMAGE:
                box = Box(*_matrix(item).multiply(matrix).on_rect(0, 0, 1, 1))
                is_rule = min(box.width, box.height) < THICKEST_RULE
                drawing.rules.append(box) if is_rule else drawing.patches.append(Patch(box, order, None))

    visit(page.raw, pdfium.FPDFPage_CountObjects(page.raw), pdfium.FPDFPage_GetObject, PdfMatrix(), "")
    return drawing


def colour_of(item: Any, getter: Any) -> tuple[float, float]:
    """Its lightness and its opacity."""
    channels = [c_uint() for _ in range(4)]
    if not getter(item, *channels):
        return 0.0, 1.0
    red, green, blue, alpha = (channel.value for channel in channels)
    return lightness(red, green, blue), alpha / 255


def _matrix(item: Any) -> PdfMatrix:
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFPageObj_GetMatrix(item, matrix)
    return PdfMatrix.from_raw(matrix)


def _layer(item: Any) -> str:
    names = []
    buffer, length = create_string_buffer(256), c_ulong()
    wide = cast(buffer, pdfium.FPDF_WIDESTRING)
    for index in range(pdfium.FPDFPageObj_CountMarks(item)):
        mark = pdfium.FPDFPageObj_GetMark(item, index)
        if pdfium.FPDFPageObjMark_GetName(mark, wide, 256, length) and buffer.raw[:6] == "OC\0".encode("utf-16-le"):
            pdfium.FPDFPageObjMark_GetParamStringValue(mark, b"Name", wide, 256, length)
            names.append(buffer.raw[: length.value].hex())
    return "/".join(names)


def _add_path(drawing: Drawing, path: Any, matrix: PdfMatrix, order: int) -> None:
    count = pdfium.FPDFPath_CountSegments(path)
    if count > MAX_SEGMENTS or len(drawing.rules) + len(drawing.patches) > MAX_SHAPES:
        drawing.curves += count
        return
    fill, stroke = c_int(), c_int()
    pdfium.FPDFPath_GetDrawMode(path, fill, stroke)
    shade, opacity = colour_of(path, pdfium.FPDFPageObj_GetFillColor)
    pen_shade, pen_opacity = colour_of(path, pdfium.FPDFPageObj_GetStrokeColor)
    pdfium.FPDFPageObj_GetStrokeWidth(path, width := c_float())
    is_highlight = width.value * math.hypot(matrix.a, matrix.b) > 2 * THICKEST_RULE
    is_stroked = stroke.value and pen_opacity > 0.3 and pen_shade < 0.97 and not is_highlight
    subpaths = _subpaths(path, count, matrix)
    for points, curves in subpaths:
        drawing.curves += curves
        box = Box.around(points)
        is_square = SMALLEST_BOX <= box.width <= LARGEST_BOX and abs(box.width - box.height) < 1.5
        is_letter = curves and len(subpaths) > 1 and not is_stroked  # such as the "O" of a logo
        is_inked = is_stroked or shade < 0.75  # a pale square is a shaded cell of a table
        if is_square and is_inked and len(points) > 3 and not is_letter and _is_box_shaped(points, box, curves):
            drawing.squares.append((box, curves >= 4 and not _has_sides(points)))
        elif min(box.width, box.height) <= THICKEST_RULE:
            drawing.rules += [box] * bool(is_stroked or (fill.value and opacity > 0.3 and shade < 0.97))
        elif is_stroked and not curves:
            for side in map(Box.around, pairwise(points)):
                if min(side.width, side.height) <= THICKEST_RULE:
                    drawing.rules.append(side)
                elif len(points) <= 5 and side.width > 100:
                    drawing.slashes.append(side)
        if fill.value and min(box.width, box.height) > THICKEST_RULE and len(points) < 40:
            drawing.patches.append(Patch(box, order, shade))


def _has_sides(points: list[Point]) -> bool:
    """Whether a rounded shape is a square, by the length of its straight parts."""
    box = Box.around(points)
    return max(abs(a[0] - b[0]) for a, b in pairwise(points)) > 0.56 * box.width


def _is_box_shaped(points: list[Point], box: Box, curves: int) -> bool:
    """A square, a rounded one or a circle: every point is at an edge of its box."""
    near = box.width * (0.15 if curves else 0.08)
    corners = {(x > box.middle[0], y > box.middle[1]) for x, y in points}
    at_edge = all(min(x - box.left, box.right - x, y - box.top, box.bottom - y) < near for x, y in points)
    return at_edge and len(corners) == 4 and len(points) < 120


def _subpaths(path: Any, count: int, matrix: PdfMatrix) -> list[tuple[list[Point], int]]:
    """The points of each, and how many curves it has."""
    found: list[tuple[list[Point], list[int]]] = []
    x, y = c_float(), c_float()
    for index in range(count):
        segment = pdfium.FPDFPath_GetPathSegment(path, index)
        kind = pdfium.FPDFPathSegment_GetType(segment)
        pdfium.FPDFPathSegment_GetPoint(segment, x, y)
        if kind == pdfium.FPDF_SEGMENT_MOVETO or not found:
            found.append(([], []))
        found[-1][0].append(matrix.on_point(x.value, y.value))
        found[-1][1].append(kind)
    return [(points, kinds.count(pdfium.FPDF_SEGMENT_BEZIERTO) // 3) for points, kinds in found if len(points) > 1]
