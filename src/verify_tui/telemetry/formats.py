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
_PROSE_SUFFIXES = (".md", ".markdown", ".html", ".htm", ".xhtml", ".pdf", ".docx", ".rtf", ".odt", ".eml")
_OPENING = re.compile(r'(?:\s*\[){0,2}\s*\{\s*"')
# Keys, with quotes that are not escaped: a text that only talks about these formats is not one.
_DOCUMENT_KEYS = re.compile(
    r'"(?:resource(?:Spans|Logs|Metrics|_spans|_logs)|batches)"\s*:\s*\[|"spans"\s*:\s*\[\s*\{|"processes"\s*:\s*\{'
)
_KEY = re.compile(r'"([\w.@-]{1,80})"\s*:')
_SERVICE_KEY = b"\n\x0cservice.name\x12"

_NO_TELEMETRY = re.compile(
    r"(?i).*\.(?:md|markdown|rst|x?html?|pdf|docx?|rtf|od[tp]|pptx?|eml|msg|png|jpe?g|gif|tiff?|svg|webp|heic|ico|mp4"
    r"|mov|py[ci]?|[jt]sx?|css|go|rs|java|class|jar|rb|sh|bat|ps1|sql|toml|ini|cfg|conf|lock|rules|exe|dll|so|md5|sha\d+"
    r"|sig)|(?:readme|licen[cs]e|changelog|makefile|dockerfile|sha\d+sums)(?:\.txt)?|thumbs\.db"
    r"|(?:package(?:-lock)?|tsconfig|composer)\.json"
)
_EXPORT_NAME = re.compile(r"(?i)\.(?:log|out|err|jsonl|ndjson|pb|binpb|otlp|gz|zstd?|bz2|xz|lz4|zip|7z)(?![a-z])")
_TELLING_KEY = re.compile(
    r'(?i)(?:(?:trace|span)[_.]?id|level|severity|"errors?|message|"msg)"\s*:|(?:spans?|logs?|segments)"\s*:\s*[\[{]'
)
_ID_FIELD = re.compile(r"(?i)(?:trace|span)[ _.-]?id\W{1,12}[0-9a-f]{8}|resource_?(?:spans|logs)\W{1,4}[\[{]")
_RECORD_LIKE = re.compile(r"\d:\d\d:\d\d|\b1\d{9}|[0-9a-f]{16}|\b(?:INFO|WARN|ERROR|FATAL)|^\s+at |Exception\b|^panic:")


def is_telemetry(path: Path, head: bytes) -> bool:
    """Whether the first bytes of a file are those of an export of spans or logs."""
    if head.startswith(GZIP):
        try:
            head = zlib.decompressobj(wbits=31).decompress(head, HEAD)
        except zlib.error:
            return False
    return format_of(path, head) is not None


def might_be_telemetry(path: Path, head: bytes | None) -> bool:
    """Whether a file in no known format could still hold spans or logs. Without its head, the name decides."""
    if _NO_TELEMETRY.fullmatch(path.name) or (head is not None and not head.strip()):
        return False
    if head is None or b"\0" in head or _EXPORT_NAME.search(path.name):
        return True
    text = head[:HEAD].decode(errors="replace").lstrip("\ufeff \t\r\n")
    if text.startswith(("{", "[{", "[\n", "[\r")):
        return bool(_TELLING_KEY.search(text))
    lines = [line for line in text.splitlines() if line.strip()]
    records = sum(bool(_RECORD_LIKE.search(line)) for line in lines)
    not_json = path.suffix.lower() == ".json" and not text.startswith("[")  # often the page of a failed download
    return not_json or bool(_ID_FIELD.search(text)) or 2 * records >= len(lines)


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
