"""Recognise a trace export by its content, and read it."""

import codecs
import json
import re
from pathlib import Path
from typing import Any

from verify_tui.schema import InputError, Telemetry

SUFFIXES = (".json", ".jsonl", ".ndjson")
MAX_BYTES = 2 * 1024**3
_CHUNK = 1024**2
# A key, with quotes that are not escaped: a document that only talks about these formats is not one.
_MARKS = re.compile(r'"(resource(Spans|Logs|Metrics)|(scope|instrumentationLibrary)Spans|batches|trace(ID|Id))"\s*:')
_OPENING = re.compile(r'\s*(\[\s*)?\{\s*"')


def is_telemetry(path: Path, head: bytes) -> bool:
    """Whether the first bytes of a file are those of a trace export. Its name plays no part."""
    text = head.decode(json.detect_encoding(head), errors="ignore")  # the head may end inside a character
    return bool(_OPENING.match(text) and _MARKS.search(text))


def read_telemetry(path: Path) -> Telemetry:
    from .json_exports import read_json

    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path.name} is larger than {MAX_BYTES // 1024**3} GB. Export a shorter time range.")
        # Read, not mapped: spans point into these bytes, and a mapped file that is rewritten would crash the process.
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path.name} cannot be read: {error.strerror or error}.") from None
    if not data or data.isspace():
        raise InputError(f"{path.name} is empty.")
    if path.suffix == ".csv":
        from .csv_exports import read_csv

        return read_csv(str(path), path.name, data, data.decode())
    return read_json(str(path), path.name, data, _as_utf8(data, path.name))


def _as_utf8(data: bytes, name: str) -> bytes | bytearray:
    """Checked here in full, because attributes are decoded only later. In chunks, to keep memory flat."""
    encoding = json.detect_encoding(data)
    if encoding == "utf-8" and data.isascii():
        return data
    recoded = bytearray()
    try:
        for text in codecs.iterdecode((data[at : at + _CHUNK] for at in range(0, len(data), _CHUNK)), encoding):
            if encoding != "utf-8":
                recoded += text.encode()
    except UnicodeError:
        raise InputError(f"{name} is not valid {encoding.upper()} text. Save it as UTF-8.") from None
    return data if encoding == "utf-8" else recoded


def summary(telemetry: Telemetry) -> dict[str, Any]:
    """What `inspect` prints."""
    spans = telemetry.spans
    return {
        "kind": "telemetry",
        "format": telemetry.format,
        "traces": len({span.trace_id for span in spans}),
        "spans": len(spans),
        "error_spans": sum(span.error for span in spans),
        "logs": len(telemetry.logs),
        "services": sorted({span.service for span in spans}),
        "notes": telemetry.notes,
    }
