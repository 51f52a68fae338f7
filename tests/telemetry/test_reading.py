import base64
import hashlib
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verify_tui.schema import InputError, PlainSpan, StoreError
from verify_tui.telemetry import dump_spans, is_telemetry, load_spans, read_telemetry, reading, summary, waterfall
from verify_tui.telemetry.ids import hex_id

SAMPLE = Path(__file__).parents[2] / "sample_traces" / "checkout.json"


def export(*spans):
    resource = {"attributes": [{"key": "service.name", "value": {"stringValue": "café"}}]}
    spans = [{"traceId": "a1", "spanId": "b1", "name": "op"} | span for span in spans]
    return json.dumps({"resourceSpans": [{"resource": resource, "scopeSpans": [{"spans": spans}]}]}, ensure_ascii=False)


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "export.json"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_telemetry(path)

    return read


def test_real_exports_match_their_true_counts(shared_data):
    counts = json.loads((shared_data / "traces" / "counts.json").read_text())["files"]
    assert len(counts) >= 30
    for name, true in counts.items():
        path = shared_data / "traces" / name
        assert is_telemetry(Path("unnamed"), path.read_bytes()[:65536]), name
        telemetry = read_telemetry(path)
        found = summary(telemetry)
        expected = {
            "traces": true["traces"],
            "spans": true["distinct_span_ids"],
            "error_spans": true["error_spans"] or 0,
            "services": true["services"],
            "missing_parents": true["missing_parent"],
            "logs": true.get("log_records", 0),
            "logs_with_trace_id": true.get("logs_with_trace_id", 0),
            "log_services": true.get("log_services", []),
        }
        assert {key: found[key] for key in expected} == expected, name
        assert len(telemetry.records) == true["spans"], name
        assert telemetry.has_status or true["error_spans"] is None, name
        if true["longest"]:
            span = max(telemetry.spans, key=lambda span: span.duration_ns)
            assert {"name": span.name, "duration_ns": span.duration_ns, "span_id": span.span_id[:16]} == true["longest"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_every_encoding_of_json_reads_alike(read, encoding):
    data = ("\r\n" + export({})).encode(encoding)
    assert is_telemetry(Path("x.txt"), data)
    telemetry = read(data)
    assert telemetry.spans[0].service == "café"
    assert telemetry.sha256 == hashlib.sha256(data).hexdigest()


@pytest.mark.parametrize("wrap", ["{0}\n\n{1}\n", "{0}{1}", "[{0},{1}]", '{{"result":{0}}}\n{{"trace":{1}}}'])
def test_several_documents_and_wrappers(read, wrap):
    assert len(read(wrap.format(export({}), export({"spanId": "b2"}))).spans) == 2


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (export({})[:-9], "cut off"),
        (b"%PDF-1.7", "not an export"),
        ('{"resourceSpans": []}', "no spans"),
        ('{"data": null, "errors": [{"code": 404}]}', "no spans"),
        (export({"spanId": ""}), "spanId"),
        pytest.param('{"x":' + "[" * 100_000, "nested", id="deep"),
    ],
)
def test_a_bad_file_gets_one_line_with_its_name_and_the_cause(read, content, cause):
    with pytest.raises(InputError, match=rf"^export\.json .*{cause}.*$"):
        read(content)


def test_missing_and_oversized_files(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="cannot be read"):
        read_telemetry(tmp_path / "gone.json")
    monkeypatch.setattr(reading, "MAX_BYTES", 10)
    with pytest.raises(InputError, match="larger than"):
        read_telemetry(SAMPLE)


@pytest.mark.parametrize("head", [b"", b"%PDF-1.7", b'The key "resourceSpans": is OTLP', b'{"name": "left-pad"}'])
def test_other_files_are_not_telemetry(head):
    assert not is_telemetry(Path("trace.json"), head)


def test_times_are_exact_and_values_unwrapped(read):
    values = {
        "n": {"intValue": "200"},
        "list": {"arrayValue": {"values": [{"boolValue": False}, {"intValue": 3}]}},
        "map": {"kvlistValue": {"values": [{"key": "k", "value": {"doubleValue": 0.5}}]}},
        "none": {},
    }
    attributes = [{"key": key, "value": value} for key, value in values.items()]
    times = {"startTimeUnixNano": "1754500000000000001", "endTimeUnixNano": 1754500000000000004}
    (span,) = read(export(times | {"attributes": attributes, "events": None, "parentSpanId": "0" * 16})).spans
    assert (span.start_ns, span.duration_ns, span.parent_id, span.events) == (1754500000000000001, 3, None, [])
    assert span.attributes == {"n": 200, "list": [False, 3], "map": {"k": 0.5}, "none": None}


def test_a_repeated_span_counts_once_and_keeps_its_error(read):
    telemetry = read(export({}, {"spanId": "00000000000000B1", "status": {"code": "STATUS_CODE_ERROR"}}, {}))
    assert [span.error for span in telemetry.spans] == [True]


def test_jaeger_parents_errors_and_logs(read):
    def span(number, references, **rest):
        references = [{"refType": kind, "traceID": trace, "spanID": to} for kind, trace, to in references]
        common = {"traceID": "f", "startTime": 5, "duration": 2, "processID": "p1"}
        return {"spanID": number, "references": references, **common, **rest}

    spans = [
        span("1", [("FOLLOWS_FROM", "e", "9")], logs=[{"timestamp": 6, "fields": [{"key": "event", "value": "hit"}]}]),
        span("2", [("FOLLOWS_FROM", "f", "1")], tags=[{"key": "error", "value": "true"}]),
        span("3", [("FOLLOWS_FROM", "f", "1"), ("CHILD_OF", "f", "2")], tags=[{"key": "error", "value": False}]),
    ]
    found = read(json.dumps({"spans": spans, "processes": {"p1": {"serviceName": "api"}}})).spans
    assert [(span.parent_id, span.error) for span in found] == [(None, False), (f"{1:016}", True), (f"{2:016}", False)]
    assert (found[0].service, found[0].duration_ns, found[0].events[0].name) == ("api", 2000, "hit")


@settings(derandomize=True, max_examples=100)
@given(st.binary(min_size=8, max_size=8))
def test_every_spelling_of_an_id_is_the_same_id(raw):
    spellings = [raw.hex().upper(), raw.hex().lstrip("0"), base64.b64encode(raw).decode()]
    assert {hex_id(text, 16) for text in spellings} == {raw.hex()}


def test_saved_spans_come_back_whole():
    spans = read_telemetry(SAMPLE).spans
    names = ("ref", "parent_id", "service", "name", "kind", "start_ns", "end_ns", "status", "status_message")
    for old, new in zip(spans, load_spans(dump_spans(spans)), strict=True):
        for name in (*names, "attributes", "resource", "events"):
            assert getattr(old, name) == getattr(new, name)
    with pytest.raises(StoreError):
        load_spans(b"[{}]")


def family(parents):
    return [
        PlainSpan("t", str(at), None if parent is None else str(parent), "s", "op", "internal", at, at + 1, False)
        for at, parent in enumerate(parents)
    ]


def test_waterfall_order_with_an_orphan():
    rows = waterfall(reversed(family([None, 0, 0, 1, 99])))
    assert [(depth, span.span_id) for depth, span in rows] == [(0, "0"), (1, "1"), (2, "3"), (1, "2"), (0, "4")]


def test_waterfall_of_a_very_deep_trace():
    assert waterfall(family([None, *range(20_000)]))[-1][0] == 20_000


@settings(derandomize=True, max_examples=100)
@given(st.lists(st.none() | st.integers(0, 12), max_size=10))
def test_waterfall_shows_each_span_once_even_in_a_loop(parents):
    assert sorted(int(span.span_id) for _, span in waterfall(family(parents))) == list(range(len(parents)))
