"""Each reader reads what it can, and says what it left out and what that could hide."""

import bz2
import gzip
import json
import lzma
from importlib import import_module
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verify_tui.schema import InputError, NoRecords
from verify_tui.telemetry import dump_spans, is_telemetry, load_spans, packing, read_telemetry

CASES = Path(__file__).parents[1] / "cases" / "telemetry"
START = 1773478800 * 10**9
HEADER = "trace_id,span_id,service,name,start,duration_ms"
zstd = import_module(packing.ZSTD)


def read(content, name="in"):
    data = (
        content
        if isinstance(content, bytes)
        else (content if isinstance(content, str) else json.dumps(content)).encode()
    )
    assert is_telemetry(Path(name), data)
    return read_telemetry(Path(name), data)


def hidden(telemetry):
    marks = {aspect for span in telemetry.spans for aspect in span.unknown}
    return marks | {aspect for gap in telemetry.left_out for aspect in gap.hides}


def otlp(number=1, **fields):
    span = {"traceId": "a", "spanId": f"{number}", "startTimeUnixNano": START, "endTimeUnixNano": START + 5} | fields
    return {"resourceSpans": [{"scopeSpans": [{"spans": [span]}]}]}


def jaeger(**fields):
    span = {"traceID": "a", "spanID": "1", "startTime": START // 1000, "duration": 5} | fields
    return {"data": [{"spans": [span], "processes": {}}]}


def zipkin(**fields):
    return [{"traceId": "a", "id": "1", "timestamp": START // 1000, "duration": 5} | fields]


def hits(total, **rest):
    return {"hits": {"total": total, "hits": [{"_source": {"message": "a", "level": "info"}}]}} | rest


def prefixed(*messages):
    return b"".join(len(message).to_bytes(4) + message for message in messages)


@pytest.mark.parametrize(
    ("content", "hides"),
    [
        (otlp(flags=1, traceState="", droppedEventsCount=0, vendorNote="x"), ""),
        (otlp(droppedLinksCount="2"), "links"),
        (otlp(status={"code": 7}), "status"),
        (otlp(staus={"code": 2}), "status"),
        (otlp(status={"kode": 2}), "status"),
        (otlp(status="ERROR"), "status"),
        (otlp(evnts=[{"name": "exception"}]), "events"),
        (otlp(endTimeUnixNano="soon"), "duration"),
        (otlp(endTimeUnixNano=START - 1), "duration"),
        (otlp() | {"resourcSpans": otlp(2)["resourceSpans"]}, "spans logs"),
        (otlp() | {"partialSuccess": {"rejectedSpans": "3"}}, "spans logs"),
        (otlp() | {"nextPageToken": "abc"}, "spans logs"),
        ({"trace": otlp(), "status": 1}, "spans logs"),
        ({"trace": otlp(), "metrics": {"inspectedBytes": "9"}}, ""),
        ([{"result": otlp()}, {"error": {"httpCode": 500}}], "spans logs"),
        (jaeger() | {"total": 0, "limit": 0, "offset": 0, "errors": None}, ""),
        (jaeger() | {"total": 9}, "spans"),
        (jaeger(warnings=["clock skew adjustment disabled; not applying calculated delta of 1ms"]), ""),
        (jaeger(warnings=["trace has more than 1 spans, showing first 1 spans only"]), "spans"),
        (jaeger(duration=None), "duration"),
        (jaeger(tags=[{"key": "otel.dropped_events_count", "value": 3}]), "events"),
        (jaeger(tags=[{"key": "error", "vBool": True}]), "attributes status"),
        (zipkin(tag={"error": ""}), "attributes status"),
        (zipkin(timestamp=None), "time"),
        ([*zipkin(), {"traceID": "a", "name": "lost"}], "spans"),
        (hits({"value": 1, "relation": "eq"}, _shards={"total": 5, "successful": 5, "failed": 0}), ""),
        (hits({"value": 70, "relation": "eq"}), "logs"),
        (hits(1, timed_out=True), "logs"),
        ({"events": [{"message": "INFO a", "timestamp": 1773478800000}], "nextToken": "x"}, "logs"),
        (f"HTTP/2 200\r\ndate: now\r\n\r\n{json.dumps(zipkin())}", ""),
        (f"HTTP/1.1 206 Partial Content\n\n{json.dumps(zipkin())}", "spans"),
        (f'{json.dumps(otlp())}\n{{"resourceSpans": [{{"sco', "spans logs"),
        (f'ans": []}}]}}\n{json.dumps(otlp(), separators=(",", ":"))}\n', "spans logs"),
        (f'[\n  {json.dumps(zipkin()[0])},\n  {{"traceId": oops}}\n]', "spans"),
        (gzip.compress(f"{json.dumps(otlp())}\n".encode())[:-4], "spans logs"),
        (f"{HEADER},status\na,1,s,n,2026-03-14T09:00:00Z,soon,meh", "status duration exceptions"),
        ("trace_id,span_id,start,duration\na,1,1.77E+18,5", "time duration exceptions"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_what_is_left_out_says_what_it_could_hide(content, hides):
    telemetry = read(content)
    assert len(telemetry.spans) + len(telemetry.logs) == 1
    assert hidden(telemetry) - {"attributes"} == set(hides.split()) - {"attributes"}


@pytest.mark.parametrize("pack", [gzip.compress, zstd.compress, bz2.compress, lzma.compress])
def test_every_packing_reads_alike(pack):
    lines = [json.dumps(otlp(number)).encode() for number in (1, 2)]
    proto = (CASES / "proto_with_metrics.pb").read_bytes()
    assert len(read(pack(lines[0] + b"\n") + pack(lines[1])).spans) == 2
    assert len(read(prefixed(*map(pack, lines))).spans) == 2
    for data in (pack(proto), proto[101:] + proto[4:97], prefixed(pack(proto[4:97]), pack(proto[101:]))):
        assert ([span.name for span in read(data).spans], hidden(read(data))) == (["charge"], set())


def test_a_zstd_bomb_is_refused():
    for data in (bomb := zstd.compress(b" " * 2**27), prefixed(bomb)):
        with pytest.raises(InputError, match="expands"):
            read_telemetry(Path("in"), data)


@pytest.mark.parametrize(
    "content",
    [
        (CASES / "proto_with_metrics.pb").read_bytes()[101:],
        {"status": "success", "data": {"resultType": "matrix", "result": []}},
        {"frames": [{"fields": [{"name": "Time", "values": [1]}, {"name": "Value", "values": [2]}]}]},
    ],
    ids=["protobuf", "prometheus", "grafana"],
)
def test_metrics_are_refused_as_such(content):
    with pytest.raises(NoRecords, match="metrics"):
        read(content)


@pytest.mark.parametrize(
    ("columns", "cells", "status"),
    [
        ("error", "VRAI", "error"),
        ("error", "EPÄTOSI", "unknown"),
        ("error", "no error", "unset"),
        ("error", "no such host", "error"),
        ("is_error", "1.0", "error"),
        ("err", "ECONNRESET", "error"),
        ("failed", "Y", "error"),
        ("success", "False", "error"),
        ("success", "", "unknown"),
        ("status,error_message", ",card declined", "error"),
        ("status,status_code", "ok,503", "error"),
        ("status_code", "404", "unset"),
        ("outcome", "unknown", "unknown"),
        ("status,tags", ',"{""error"": true}"', "error"),
    ],
)
def test_a_table_says_whether_a_span_failed(columns, cells, status):
    (span,) = read(f"{HEADER},{columns}\na,1,s,n,2026-03-14T09:00:00Z,5,{cells}\n").spans
    assert ("unknown" if "status" in span.unknown else span.status) == status


def test_a_quote_that_is_never_closed_swallows_no_rows():
    rows = ['INFO,"a 9 inch plate', "ERROR,declined", 'INFO,a bowl of 5"', 'INFO,"two\nlines"']
    telemetry = read("time,level,message\n" + "".join(f"2026-03-14T09:00:00Z,{row}\n" for row in rows))
    assert [log.level for log in telemetry.logs] == ["info", "error", "info", "info"]
    assert [(gap.hides, "line 2" in gap.text) for gap in telemetry.left_out] == [(("logs",), True)]


def test_grafana_frames_of_spans_and_of_logs():
    spans = {
        "traceID": ["a", "b"],
        "spanID": ["1", "2"],
        "operationName": ["send", "take"],
        "serviceTags": ['[{"key": "service.name", "value": "shop"}]', []],
        "startTime": [1773478800000.5, 1773478800010],
        "duration": [2.5, None],
        "tags": [[{"key": "error", "value": True}], None],
        "logs": [[{"timestamp": 1773478800001, "name": "exception", "fields": []}], None],
        "references": [None, [{"traceID": "a", "spanID": "1"}]],
    }
    logs = {"labels": [{"app": "shop", "level": "error"}], "Time": [1773478800000], "Line": ["declined"]}
    frames = [
        {"fields": [{"name": k, "values": v} for k, v in each.items()]} for each in (spans, logs, {"source": [1]})
    ]
    telemetry = read({"results": {"A": {"frames": frames}}})
    first, second = telemetry.spans
    assert (first.service, first.start_ns, first.duration_ns, first.error) == ("shop", START + 500_000, 2_500_000, True)
    assert (first.events[0].name, second.links) == ("exception", ((first.trace_id, first.span_id),))
    assert [(log.service, log.level, log.time_ns) for log in telemetry.logs] == [("shop", "error", START)]
    assert hidden(telemetry) == {"duration"}
    assert load_spans(dump_spans(telemetry.spans)) == telemetry.spans


def test_loki_streams():
    stream = {"stream": {"app": "shop"}, "values": [[str(START), "level=error msg=declined"]]}
    (log,) = read({"status": "success", "data": {"resultType": "streams", "result": [stream]}}).logs
    assert (log.service, log.level, log.time_ns) == ("shop", "error", START)


def test_spans_saved_before_links_were_read_still_load():
    (row,) = json.loads(dump_spans(read(otlp()).spans))
    del row["links"], row["unknown"]
    assert load_spans(json.dumps([row]).encode())[0].duration_ns == 5


FAILING = [
    "\n".join(json.dumps(otlp(number, status={"code": 2})) for number in (1, 2, 3)),
    f"{HEADER},status\n" + "".join(f"a,{number},s,n,2026-03-14T09:00:00Z,5,error\n" for number in (1, 2, 3)),
    "[\n" + ",\n".join(json.dumps(zipkin(id=f"{number}", tags={"error": ""})[0]) for number in (1, 2, 3)) + "\n]",
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.sampled_from(FAILING), st.data())
def test_no_span_is_lost_to_damage_without_a_word(text, data):
    at = data.draw(st.integers(0, len(text)))
    damaged = text[:at] + data.draw(st.sampled_from(['"', ",", "\n", "{", "]", "x", ""])) + text[at + 1 :]
    try:
        telemetry = read_telemetry(Path("in"), damaged.encode())
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert len(telemetry.records) == 3 or "spans" in hidden(telemetry)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 9) | st.sampled_from(["", "a", 1.5, 1e300]),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["key", "value", "a"]), inner, max_size=2)
    ),
    max_leaves=3,
)
NAMES = ("links.json", "jaeger_follows.json", "zipkin_exception.json", "grafana_frame.json", "tempo_partial.json")


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.sampled_from(NAMES), JSON, st.randoms(use_true_random=False))
def test_any_value_anywhere_is_read_or_named(name, value, random):
    document = place = json.loads((CASES / name).read_text())
    while True:
        key = random.choice(list(place) if isinstance(place, dict) else range(len(place)))
        if not (isinstance(place[key], dict | list) and place[key]) or random.random() < 0.1:
            break
        place = place[key]
    place[key] = value
    try:
        spans = read_telemetry(Path("in"), json.dumps(document).encode()).spans
    except InputError as error:
        assert str(error).startswith("in ")
    else:
        assert len(load_spans(dump_spans(spans))) == len(spans) > 0
