"""One pass over a JSON export, whichever format its documents turn out to have."""

import re
from collections.abc import Iterator

import msgspec

from verify_tui.schema import InputError, Telemetry

from . import jaeger, otlp
from .formats import HEAD

# Some tools write OTLP with the field names of its protobuf definition.
_SNAKE_CASE = re.compile(rb'"resource_(?:spans|logs)"\s*:')
_SNAKE_KEY = re.compile(rb'"[a-z]{1,20}(?:_[a-z]{1,20}){1,4}"(?=\s*:)')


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


def read_json(name: str, utf8: bytes | bytearray, records: bool) -> Telemetry:
    try:
        if not records:
            return _read_documents(name, utf8)
        from .json_records import read_records

        return read_records(name, utf8)
    except msgspec.ValidationError as error:
        raise InputError(f"{name} is not a valid OTLP or Jaeger export: {error}.") from None
    except msgspec.DecodeError as error:
        if records and "truncated" not in str(error) and (mixed := _among_text(name, utf8)):
            return mixed
        cause = "is cut off before its end" if "truncated" in str(error) else f"is not valid JSON ({error})"
        raise InputError(f"{name} {cause}. Export it again.") from None
    except RecursionError:
        raise InputError(f"{name} is nested far deeper than any trace export.") from None


def _among_text(name: str, utf8: bytes | bytearray) -> Telemetry | None:
    """A service that logs in JSON still prints its banner and its crashes as text."""
    from .flat_logs import log_in_line
    from .text_logs import read_text_log

    text = utf8.decode()
    return read_text_log(name, text) if log_in_line(text.lstrip().partition("\n")[0], 1) else None


def _read_documents(name: str, utf8: bytes | bytearray) -> Telemetry:
    if _SNAKE_CASE.search(utf8, 0, HEAD):
        utf8 = _SNAKE_KEY.sub(lambda key: key[0][:2] + key[0].title().replace(b"_", b"")[2:], utf8)
    documents = list(_documents(utf8))
    records = otlp.spans_of(block for doc in documents for block in doc.resource_spans or doc.batches or ())
    formats = ["tempo-json" if any(doc.batches for doc in documents) else "otlp-json"] if records else []
    if from_jaeger := list(jaeger.spans_of(trace for doc in documents for trace in _jaeger_traces(doc))):
        records += from_jaeger
        formats.append("jaeger-json")
    logs = otlp.logs_of([block for doc in documents for block in doc.resource_logs or ()])
    notes = []
    if any(doc.resource_metrics for doc in documents):
        notes.append(f"{name}: its metrics were not read.")
    return Telemetry(name, "+".join(formats) or "otlp-json", records, logs=logs, notes=notes)


def _documents(utf8: bytes | bytearray) -> Iterator[_Document]:
    # decode_lines takes any run of JSON values, so it serves one document, JSON Lines and concatenated documents.
    for value in _DECODER.decode_lines(utf8):
        for document in value if isinstance(value, list) else [value]:
            yield document.result or document.trace or document


def _jaeger_traces(document: _Document) -> list[jaeger.Trace]:
    return document.data if isinstance(document.data, list) else [document.data or document]
