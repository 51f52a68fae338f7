"""Which kind of export some first bytes belong to."""

import json
import re
import zlib
from pathlib import Path
from typing import Literal

Format = Literal["documents", "records", "protobuf", "table", "text"]
SUFFIXES = (".json", ".jsonl", ".ndjson", ".gz", ".pb", ".binpb", ".otlp", ".csv", ".tsv", ".log")
GZIP = b"\x1f\x8b"
HEAD = 64 * 1024
_PROSE_SUFFIXES = (".md", ".markdown", ".html", ".htm", ".xhtml", ".pdf", ".docx", ".rtf")
_OPENING = re.compile(r'(?:\s*\[){0,2}\s*\{\s*"')
# Keys, with quotes that are not escaped: a text that only talks about these formats is not one.
_DOCUMENT_KEYS = re.compile(
    r'"(?:resource(?:Spans|Logs|Metrics|_spans|_logs)|batches)"\s*:\s*\[|"spans"\s*:\s*\[\s*\{|"processes"\s*:\s*\{'
)
_KEY = re.compile(r'"([\w.@-]{1,80})"\s*:')
_SERVICE_KEY = b"\n\x0cservice.name\x12"


def is_telemetry(path: Path, head: bytes) -> bool:
    """Whether the first bytes of a file are those of an export of spans or logs."""
    if head.startswith(GZIP):
        try:
            head = zlib.decompressobj(wbits=31).decompress(head, HEAD)
        except zlib.error:
            return False
    return format_of(path, head) is not None


def format_of(path: Path, head: bytes) -> Format | None:
    """The name never overrules the content. It settles only weak cases, and keeps a contract from being a log."""
    suffixes = [suffix.lower() for suffix in path.suffixes]
    framed = head[:1] == b"\n" or (head[:1] == b"\0" and head[4:5] == b"\n")
    if framed and _SERVICE_KEY in head:
        return "protobuf"
    text = head.decode(json.detect_encoding(head), errors="ignore")  # the head may end inside a character
    if _OPENING.match(text) and _DOCUMENT_KEYS.search(text):
        return "documents"

    from . import csv_exports, flat_logs, text_logs

    if _OPENING.match(text):
        keys = tuple(dict.fromkeys(_KEY.findall(text)))
        spans = {"traceId", "id"}.issubset(keys) or {"context", "span_id", "start_time"}.issubset(keys)
        return "records" if spans or flat_logs.is_log(keys) else None
    if framed and not {".pb", ".binpb", ".otlp"}.isdisjoint(suffixes):
        return "protobuf"
    if path.suffix.lower() in _PROSE_SUFFIXES or head.startswith((b"%PDF", b"PK")):
        return None
    if csv_exports.find_header(text):
        return "table"
    return "text" if text_logs.is_text_log(text, named_so=".log" in suffixes) else None
