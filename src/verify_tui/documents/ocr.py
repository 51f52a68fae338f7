"""Reading scanned pages, with the `ocr` extra. RapidOCR's wheel holds its models, so nothing is fetched."""

import os
import socket
import threading
from functools import cache
from importlib.util import find_spec
from statistics import fmean
from typing import Any

from .pdf_layout import Piece, Row

LONG_SIDE = 1_800  # pixels, whatever size the page claims to be
MIN_SCORE = 0.85  # a page recognised with less mean confidence stays unread

_ONE_AT_A_TIME = threading.Lock()  # PDFium is not thread-safe


def is_installed() -> bool:
    return all(find_spec(name) for name in ("rapidocr", "onnxruntime", "pypdfium2"))


@cache
def _engine() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # ONNX Runtime would report usage to Microsoft
    socket.has_ipv6 = False  # or urllib3, which RapidOCR imports, opens a socket to find out
    from rapidocr import RapidOCR

    return RapidOCR(params={"Global.log_level": "critical", "Global.text_score": 0.0})


def recognise(data: bytes, password: str | None, numbers: list[int]) -> dict[int, list[Row]]:
    """The rows of text on each of these pages that could be recognised."""
    import pypdfium2

    pages = {}
    with _ONE_AT_A_TIME, pypdfium2.PdfDocument(data, password=password) as pdf:
        for number in numbers:
            page = pdf[number - 1]
            result = _engine()(page.render(scale=LONG_SIDE / max(page.get_size())).to_numpy())
            if result.txts and fmean(result.scores) >= MIN_SCORE:
                pages[number] = _rows(result.txts, result.boxes)
    return pages


def _rows(texts: list[str], boxes: Any) -> list[Row]:
    pieces = [
        Piece(f"{text} ", float(box[0][0]), float(box[0][1] + box[3][1]) / 2, float(box[3][1] - box[0][1]) * 0.8 or 1)
        for text, box in zip(texts, boxes, strict=True)
    ]
    rows: list[Row] = []
    for piece in sorted(pieces, key=lambda piece: piece.y):
        if not rows or piece.y - rows[-1][0].y > piece.size / 2:
            rows.append([])
        rows[-1].append(piece)
    return [sorted(row, key=lambda piece: piece.x) for row in rows]
