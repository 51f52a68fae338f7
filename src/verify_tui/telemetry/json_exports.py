"""One pass over a JSON export, whichever format its documents turn out to have."""

from collections.abc import Iterator

import msgspec

from verify_tui.schema import InputError, Telemetry

from . import jaeger, otlp


class _Document(jaeger.Trace, gc=False, rename="camel"):
    """A Jaeger trace can stand alone, so a document has its fields too."""

    resource_spans: list[otlp.ResourceSpans] | None = None
    batches: list[otlp.ResourceSpans] | None = None  # Tempo's name for the same list
    resource_logs: list[otlp.ResourceLogs] | None = None
    resource_metrics: msgspec.Raw = msgspec.Raw()
    data: list[jaeger.Trace] | jaeger.Trace | None = None
    result: "_Document | None" = None  # Jaeger's v3 API wraps OTLP in this
    trace: "_Document | None" = None  # and Tempo's v2 API in this


# Not strict, because OTLP quotes its 64-bit integers.
_DECODER = msgspec.json.Decoder(_Document | list[_Document], strict=False)


def read_json(path: str, name: str, data: bytes, utf8: bytes | bytearray) -> Telemetry:
    try:
        documents = list(_documents(utf8))
    except msgspec.ValidationError as error:
        raise InputError(f"{name} is not a valid OTLP or Jaeger export: {error}.") from None
    except msgspec.DecodeError as error:
        cause = "is cut off before its end" if "truncated" in str(error) else f"is not valid JSON ({error})"
        raise InputError(f"{name} {cause}. Export it again.") from None
    except RecursionError:
        raise InputError(f"{name} is nested far deeper than any trace export.") from None

    records = otlp.spans_of(block for doc in documents for block in doc.resource_spans or doc.batches or ())
    formats = ["tempo-json" if any(doc.batches for doc in documents) else "otlp-json"] if records else []
    if from_jaeger := list(jaeger.spans_of(trace for doc in documents for trace in _jaeger_traces(doc))):
        records += from_jaeger
        formats.append("jaeger-json")
    logs = sum(block.count() for doc in documents for block in doc.resource_logs or ())
    if not records and not logs:
        raise InputError(f"{name} holds no spans. Supply an OTLP JSON or Jaeger JSON export with at least one trace.")
    notes = [f"{name}: {logs:,} log records were counted but not searched."] if logs else []
    if any(doc.resource_metrics for doc in documents):
        notes.append(f"{name}: its metrics were not read.")
    return Telemetry(path, "+".join(formats) or "otlp-json", records, data, [], notes)


def _documents(utf8: bytes | bytearray) -> Iterator[_Document]:
    # decode_lines takes any run of JSON values, so it serves one document, JSON Lines and concatenated documents.
    for value in _DECODER.decode_lines(utf8):
        for document in value if isinstance(value, list) else [value]:
            yield document.result or document.trace or document


def _jaeger_traces(document: _Document) -> list[jaeger.Trace]:
    return document.data if isinstance(document.data, list) else [document.data or document]
