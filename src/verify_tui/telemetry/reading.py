"""Read an export of spans or logs, whatever its format."""

import codecs
import hashlib
import io
import json
import threading
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from verify_tui.schema import InputError, Span, Telemetry, distinct_spans

from .formats import GZIP, HEAD, format_of
from .ids import UNKNOWN_SERVICE

MAX_BYTES = 2 * 1024**3
MAX_UNPACKED = 1024**3
MAX_EXPANSION = 250  # exports shrink 10 to 50 times
_ALWAYS_UNPACKED = 64 * 1024**2
_CHUNK = 1024**2
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "gb18030", "big5hkscs", "cp932"]


def read_telemetry(path: Path, data: bytes | None = None) -> Telemetry:
    """With `data`, as from standard input, the path only names it."""
    try:
        if (path.stat().st_size if data is None else len(data)) > MAX_BYTES:
            raise InputError(f"{path.name} is larger than {MAX_BYTES // 1024**3} GB. Export a shorter time range.")
        # Read, not mapped: spans point into these bytes, and a mapped file that is rewritten would crash the process.
        data = path.read_bytes() if data is None else data
    except OSError as error:
        raise InputError(f"{path.name} cannot be read: {error.strerror or error}.") from None
    digest = hashlib.sha256()
    hashing = threading.Thread(target=digest.update, args=(data,))  # it needs no GIL, so it costs no time
    hashing.start()
    try:
        telemetry = _read(path, _unpacked(data, path.name) if data.startswith(GZIP) else data)
    finally:
        hashing.join()
    if not telemetry.records and not telemetry.logs:
        raise InputError(f"{path.name} holds no spans or logs. Supply an export with at least one.")
    telemetry.path, telemetry.sha256 = str(path), digest.hexdigest()
    return telemetry


def _read(path: Path, data: bytes | bytearray) -> Telemetry:
    name, head = path.name, bytes(data[:HEAD])
    if not data or data.isspace():
        raise InputError(f"{name} is empty.")
    match format_of(path, head):
        case "protobuf":
            from .otlp_proto import read_proto

            return read_proto(name, data)
        case "table":
            from .csv_exports import read_csv

            return read_csv(name, _as_text(data, name))
        case "text":
            from .text_logs import read_text_log

            return read_text_log(name, _as_text(data, name))
        case None if not head.decode(json.detect_encoding(head), errors="ignore").lstrip().startswith(("{", "[")):
            raise InputError(
                f"{name} is not an export of spans or logs. Supply OTLP, Tempo, Jaeger or Zipkin, a CSV table with"
                " trace id, span id, start and end columns, or a log."
            )
        case found:
            from .json_exports import read_json

            return read_json(name, _as_utf8(data, name), records=found == "records")


def _unpacked(data: bytes, name: str) -> bytearray:
    import gzip

    limit = min(MAX_UNPACKED, max(_ALWAYS_UNPACKED, len(data) * MAX_EXPANSION))
    unpacked = bytearray()
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as stream:
            while chunk := stream.read(_CHUNK):
                unpacked += chunk
                if len(unpacked) > limit:
                    raise InputError(f"{name} expands to more than {limit // 1024**2:,} MB. Unpack it first.")
    except (OSError, EOFError, zlib.error):
        raise InputError(f"{name} is a gzip file that is cut off or damaged. Export it again.") from None
    return unpacked


def _as_text(data: bytes | bytearray, name: str) -> str:
    """Tables and logs are saved by Excel and Notepad in the system's own encoding. JSON is always Unicode."""
    from charset_normalizer import from_bytes

    match = from_bytes(data, cp_isolation=ENCODINGS).best()
    if match is None:
        raise InputError(f"{name} is not text in a known encoding. Save it as UTF-8.")
    return str(match)


def _as_utf8(data: bytes | bytearray, name: str) -> bytes | bytearray:
    """Checked here in full, because attributes are decoded only later. In chunks, to keep memory flat."""
    encoding = json.detect_encoding(data)
    if encoding == "utf-8" and data.isascii():
        return data
    recoded = bytearray()
    try:
        chunks = (bytes(data[at : at + _CHUNK]) for at in range(0, len(data), _CHUNK))
        for text in codecs.iterdecode(chunks, encoding):
            if encoding != "utf-8":
                recoded += text.encode()
    except UnicodeError:
        raise InputError(f"{name} is not valid {encoding.upper()} text. Save it as UTF-8.") from None
    return data if encoding == "utf-8" else recoded


def joined(sources: Sequence[Telemetry]) -> Sequence[Span]:
    """The records of several files as one set, which may still hold repeats. A trace can be split across them."""
    having = [source for source in sources if source.records]
    if len(having) == 1:
        return having[0].records
    halves = [span for source in having if "zipkin" in source.format for span in source.records]
    others = [span for source in having if "zipkin" not in source.format for span in source.records]
    if not halves:
        return others
    from .zipkin import separate_halves

    return separate_halves(halves) + others


def summary(telemetry: Telemetry) -> dict[str, Any]:
    """What `inspect` prints."""
    from .clocks import skewed_services
    from .tree import Positions
    from .zipkin import recorded_id

    spans, logs = distinct_spans(telemetry.records), telemetry.logs
    parents = Positions(spans).parents()
    orphans = sum(span.parent_id is not None and parent is None for span, parent in zip(spans, parents, strict=True))
    notes = list(telemetry.notes)
    if orphans:
        notes.append(f"Spans whose parent is not in this file: {orphans:,}.")
    if skewed := skewed_services(spans, parents):
        notes.append(f"Clock skew: spans of {', '.join(skewed)} start before their callers.")
    if not telemetry.has_status:
        notes.append("This file does not record whether a span failed.")
    shared = "zipkin" in telemetry.format
    return {
        "kind": "telemetry",
        "format": telemetry.format,
        "traces": len({span.trace_id for span in spans}),
        "spans": len({(span.trace_id, recorded_id(span)) for span in spans}) if shared else len(spans),
        "error_spans": sum(span.error for span in spans),
        "missing_parents": orphans,
        "logs": len(logs),
        "logs_with_trace_id": sum(log.trace_id is not None for log in logs),
        "services": sorted({span.service for span in spans} - {UNKNOWN_SERVICE}),
        "log_services": sorted({log.service for log in logs} - {UNKNOWN_SERVICE}),
        "notes": notes,
    }
