"""JSON whose documents hold whole traces: OTLP, Tempo and Jaeger, in one pass."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from verify_tui.schema import RECORDS, NoRecords, Telemetry

from ..omissions import Omissions
from ..partial import note_partial
from ..salvage import decoder, salvaged, values_in
from . import jaeger, otlp_json

# Some tools write OTLP with the field names of its protobuf definition.
_SNAKE_CASE = re.compile(rb'"(?:resource|scope)_(?:spans|logs)"\s*:')
_SNAKE_KEY = re.compile(rb'"[a-z]{1,20}(?:_[a-z]{1,20}){1,4}"(?=\s*:)')
_HEAD = 64 * 1024
_ENVELOPE = ("status", "message", "errors", "total", "limit")


class _Document(jaeger.Trace, rename="camel"):
    """A Jaeger trace can stand alone, so a document has its fields too."""

    resource_spans: list[otlp_json.ResourceSpans] | None = None
    batches: list[otlp_json.ResourceSpans] | None = None  # Tempo's name for the same list
    resource_logs: list[otlp_json.ResourceLogs] | None = None
    resource_metrics: msgspec.Raw = msgspec.Raw()
    data: list[jaeger.Trace] | jaeger.Trace | None = None
    result: "_Document | None" = None  # Jaeger's v3 API wraps OTLP in this
    trace: "_Document | None" = None  # and Tempo's v2 API in this
    status: Any = None
    message: Any = None
    errors: Any = None
    total: Any = None
    limit: Any = None
    offset: Any = None
    metrics: Any = None

    @property
    def traces(self) -> list[jaeger.Trace]:
        return [*(self.data if isinstance(self.data, list) else filter(None, [self.data])), *[self] * bool(self.spans)]


def read_documents(utf8: bytes | bytearray, omissions: Omissions) -> Telemetry:
    if _SNAKE_CASE.search(utf8, 0, _HEAD):
        utf8 = _SNAKE_KEY.sub(lambda key: key[0][:2] + key[0].title().replace(b"_", b"")[2:], utf8)
    documents = list(_unwrapped(_decoded(utf8, omissions)))
    for document in documents:
        _note_envelope(document, omissions)
    blocks = (block for doc in documents for each in (doc.resource_spans, doc.batches) for block in each or ())
    records = otlp_json.spans_of(blocks)
    formats = ["tempo-json" if any(doc.batches for doc in documents) else "otlp-json"] if records else []
    if from_jaeger := list(jaeger.spans_of((trace for doc in documents for trace in doc.traces), omissions)):
        records += from_jaeger
        formats.append("jaeger-json")
    logs = otlp_json.logs_of([block for doc in documents for block in doc.resource_logs or ()], omissions)
    if any(doc.resource_metrics for doc in documents):
        if not records and not logs and not any(gap.hides for gap in omissions.left_out()):
            raise NoRecords.of_metrics(omissions.name)
        omissions.add("its metrics were not read")
    return Telemetry(omissions.name, "+".join(formats) or "otlp-json", records, logs=logs)


def _decoded(utf8: bytes | bytearray, omissions: Omissions) -> list[Any]:
    kind = _Document | list[_Document]
    try:
        # decode_lines takes any run of JSON values, so it serves one document, JSON Lines and concatenated documents.
        return decoder(kind).decode_lines(utf8)
    except msgspec.DecodeError:
        found = []
        for number, raw in enumerate(values_in(utf8, omissions), 1):
            try:
                found.append(salvaged(raw, kind, omissions))
            except msgspec.ValidationError:
                omissions.add("JSON that is no export was not read", RECORDS, f"value {number}")
        return found


def _unwrapped(values: Iterable[Any]) -> Iterator[_Document]:
    for value in values:
        if isinstance(value, list):
            yield from _unwrapped(value)
        elif value is not None:
            yield value
            yield from _unwrapped([value.result, value.trace])


def _note_envelope(document: _Document, omissions: Omissions) -> None:
    envelope = {key: getattr(document, key) for key in _ENVELOPE} | document.extra
    note_partial(envelope | {"warnings": document.warnings}, len(document.traces), omissions)
    held = (document.resource_spans, document.batches, document.resource_logs, document.data, document.spans)
    wraps = document.result or document.trace or document.resource_metrics
    if (document.extra or document.message) and not wraps and all(each is None for each in held):
        omissions.add("JSON that is no export was not read", RECORDS)
