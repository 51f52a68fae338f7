"""Reading scanned pages, with the `ocr` extra. RapidOCR's wheel holds its models, so nothing is fetched."""

import os
import socket
import threading
from functools import cache
from importlib.util import find_spec
from statistics import fmean
from typing import Any

from .layout import Piece, Row, rows_of

LONG_SIDE = 1_800  # pixels, whatever size the page claims to be
MIN_SCORE = 0.85  # a page recognised with less mean confidence stays unread

PDFIUM_LOCK = threading.Lock()  # PDFium is not thread-safe


def is_installed() -> bool:
    return all(find_spec(name) for name in ("rapidocr", "onnxruntime"))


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
    with PDFIUM_LOCK, pypdfium2.PdfDocument(data, password=password) as pdf:
        for number in numbers:
            page = pdf[number - 1]
            result = _engine()(page.render(scale=LONG_SIDE / max(page.get_size())).to_numpy())
            if result.txts and fmean(result.scores) >= MIN_SCORE:
                pages[number] = rows_of(list(map(_piece, result.txts, result.boxes)))
    return pages


def _piece(text: str, box: Any) -> Piece:
    height = float(box[3][1] - box[0][1])
    return Piece(f"{text} ", float(box[0][0]), float(box[0][1]) + height / 2, height * 0.8 or 1, float(box[1][0]))
