"""Which kind of export some first bytes belong to."""

import json
import re
from pathlib import Path
from typing import Literal

from .omissions import Omissions
from .packing import unwrapped

Format = Literal["documents", "records", "frames", "protobuf", "table", "text", "metrics"]
SUFFIXES = (
    ".json",
    ".jsonl",
    ".ndjson",
    ".gz",
    ".zst",
    ".bz2",
    ".xz",
    ".pb",
    ".binpb",
    ".otlp",
    ".csv",
    ".tsv",
    ".log",
)
HEAD = 1024**2  # enough for one block of any compressed file
_LOOKED_AT = 64 * 1024
_PROSE_SUFFIXES = (".md", ".markdown", ".html", ".htm", ".xhtml", ".pdf", ".docx", ".rtf", ".odt", ".eml")
# Also once it has been rotated or packed: billing.log.1, billing.log-20260314.gz.
_LOG_NAME = re.compile(r"(?i)(?:.*[._]log|.*\.(?:out|err)|syslog|messages)(?:[-_.](?:[\dT_-]+|old|gz|zstd?|bz2|xz))*")
_OPENING = re.compile(r'(?:\s*\[){0,2}\s*\{\s*"')
# Keys, with quotes that are not escaped: a text that only talks about these formats is not one.
_DOCUMENT_KEYS = re.compile(
    r'"(?:resource(?:Spans|Logs|Metrics|_spans|_logs)|batches)"\s*:\s*\[|"spans"\s*:\s*\[\s*\{|"processes"\s*:\s*\{'
    r'|"data"\s*:\s*(?:\[\s*\]|null)\s*,\s*"total"|"status"\s*:\s*"PARTIAL"\s*,\s*"message"\s*:\s*"Trace'
)
_VENDOR_KEYS = re.compile(
    r'"Document"\s*:\s*"?\{|"trace_id"\s*:\s*"1-[0-9a-f]{8}-'  # X-Ray
    r'|"type"\s*:\s*"spans"|"(?:root_id|traceIDFull|resource_hash|children_ids|parentID|tracerPayloads|_sampling_priority_v1)"\s*:'
    r'|"traces"\s*:\s*\[\s*\['  # Datadog
    r'|"processor"\s*:\s*\{[^{}]*"event"|"processor\.event"\s*:'  # Elastic
)
_FRAME_KEYS = re.compile(r'"fields"\s*:\s*\[\s*\{\s*"(?:name|type|typeInfo|config|values)"')
_OTLP_OR_JAEGER = re.compile(r'"(?:resource_?[Ss]pans|resource_?[Ll]ogs|batches|operationName)"\s*[:,]')
_METRICS = re.compile(
    r'(?m)^# TYPE \w+ (?:counter|gauge|histogram|summary|untyped)\b|"resultType"\s*:\s*"(?:matrix|vector|scalar)"'
)
_STREAMS = re.compile(r'"stream"\s*:\s*\{')
_EXPORT_LINE = re.compile(r'(?m)^\{"resource(?:Spans|Logs)":\[.*\}\s*\Z')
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
    return format_of(path, bytes(unwrapped(head[:HEAD], Omissions(path.name), _LOOKED_AT))) is not None


def might_be_telemetry(path: Path, head: bytes | None) -> bool:
    """Whether a file in no known format could still hold spans or logs. Without its head, the name decides."""
    if _NO_TELEMETRY.fullmatch(path.name) or (head is not None and not head.strip()):
        return False
    if head is None or b"\0" in head or head.startswith(b"HTTP/") or _EXPORT_NAME.search(path.name):
        return True
    text = head[:_LOOKED_AT].decode(errors="replace").lstrip("\ufeff \t\r\n")
    if text.startswith(("{", "[{", "[\n", "[\r")):
        return bool(_TELLING_KEY.search(text))
    lines = [line for line in text.splitlines() if line.strip()]
    records = sum(bool(_RECORD_LIKE.search(line)) for line in lines)
    not_json = path.suffix.lower() == ".json" and not text.startswith("[")  # often the page of a failed download
    return not_json or bool(_ID_FIELD.search(text)) or 2 * records >= len(lines)


def format_of(path: Path, head: bytes) -> Format | None:
    """The name never overrules the content. It settles only weak cases, and keeps a contract from being a log."""
    head, suffixes = head[:_LOOKED_AT], [suffix.lower() for suffix in path.suffixes]
    framed = head[:1] == b"\n" or (head[:1] == b"\0" and head[4:5] == b"\n")
    if framed and _SERVICE_KEY in head:
        return "protobuf"
    head = head.lstrip(b"\0") if head.startswith(bytes(16)) else head  # a log that was rotated in place
    text = head.decode(json.detect_encoding(head), errors="ignore")  # the head may end inside a character
    if _OPENING.match(text):
        return _json_format(text) or ("text" if _LOG_NAME.fullmatch(path.name) else None)
    if framed and not {".pb", ".binpb", ".otlp"}.isdisjoint(suffixes):
        return "protobuf"
    if path.suffix.lower() in _PROSE_SUFFIXES or head.startswith((b"%PDF", b"PK", b"{\\rtf")) or _is_mail(text):
        return None
    if _METRICS.search(text):
        return "metrics"
    # A file that was cut by size begins in the middle of a line.
    if _EXPORT_LINE.search(text):
        return "documents"

    from .formats import tables, text_log

    if tables.find_header(text):
        return "table"
    named_so = _LOG_NAME.fullmatch(path.name) and text.strip() and "\0" not in text[:1024]
    return "text" if named_so or text_log.is_text_log(text) else None


def _json_format(text: str) -> Format | None:
    if _VENDOR_KEYS.search(text) and not _OTLP_OR_JAEGER.search(text):
        return "records"
    if _DOCUMENT_KEYS.search(text) and not _is_log_line(text):
        return "documents"
    if _FRAME_KEYS.search(text) and not _is_log_line(text):
        return "frames"
    if _METRICS.search(text):
        return "metrics"

    from .log_rows import is_log
    from .span_rows import SpanTable

    keys = tuple(dict.fromkeys(_KEY.findall(text)))
    spans = {"traceId", "id"}.issubset(keys) or {"context", "span_id", "start_time"}.issubset(keys)
    return "records" if spans or is_log(keys) or SpanTable(keys).holds_spans or _STREAMS.search(text) else None


def _is_log_line(text: str) -> bool:
    """A log record may list its spans or its fields, as those of Rust's tracing do."""
    first = text.lstrip().partition("\n")[0]
    return bool(re.match(r'\{[^\[]{0,300}"(?:level|severity)"\s*:', first))


def _is_mail(text: str) -> bool:
    """Its headers are full of times, and it may quote a whole log."""
    headers = re.split(r"\r?\n\r?\n", text, maxsplit=1)[0]
    return all(re.search(rf"(?im)^{name}:", headers) for name in ("from", "(?:subject|to)"))
