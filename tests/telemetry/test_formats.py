import gzip
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verify_tui.schema import InputError, StoreError
from verify_tui.telemetry import dump_logs, is_telemetry, joined, load_logs, read_telemetry, summary
from verify_tui.telemetry.times import instant_ns

SAMPLE = Path(__file__).parents[2] / "sample_traces" / "checkout.json"
TRACE, SPAN = "4bf92f3577b34da6a3ce929d0e0e4736", "00f067aa0ba902b7"
NOON = 1704110400 * 10**9
TABLE = (
    "Trace ID,Span ID,Parent Span ID,Service,Name,Start Time,Duration (ms),Status\n"
    "a,1,,café,GET,2024-01-01T12:00:00Z,2.5,ERROR\n"
)
CONTRACT = "Service Agreement\n\n1. Outages are reported as below.\n2024-01-01 12:00:00 ERROR down\n2. Fees are due.\n"


def read(content, name="-"):
    return read_telemetry(Path(name), content if isinstance(content, bytes) else content.encode())


def test_gzip_is_read_by_content():
    packed = gzip.compress(SAMPLE.read_bytes())
    assert is_telemetry(Path("x"), packed[:2000])
    assert summary(read(packed)) == summary(read_telemetry(SAMPLE))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (gzip.compress(SAMPLE.read_bytes())[:-20], "cut off"),
        (gzip.compress(b" " * 2**20) * 70, "expands"),
        (TABLE[:-12].encode(), "cells.*line 2"),
        (b'{"resourceMetrics": [{"scopeMetrics": []}]}', "metrics"),
        (b"# HELP up Whether it is.\n# TYPE up gauge\nup 1\n", "metrics"),
        (b"\n\x20\n\x0cservice.name\x12", "protobuf"),
        (CONTRACT.encode(), "not an export"),
    ],
    ids=range(7),
)
def test_what_cannot_be_read_is_named(content, cause):
    with pytest.raises(InputError, match=f"^in.*{cause}"):
        read(content, "in")


@pytest.mark.parametrize(
    "content",
    [
        TABLE,
        TABLE.replace(",", ";"),
        "Export\r\n\r\n" + TABLE.replace("\n", "\r\n") + ",,,,,,,\r\n",
        TABLE.encode("utf-16"),
    ],
)
def test_span_tables(content):
    (span,) = read(content).spans
    assert (span.service, span.start_ns, span.duration_ns, span.error) == ("café", NOON, 2_500_000, True)


@pytest.mark.parametrize(
    "line",
    [
        f"2024-01-01 12:00:00,000 ERROR [pay,{TRACE},{SPAN}] boom\n\tat a.B.c(B.java:1)",
        f"pay-1  | 2024-01-01T13:00:00+01:00 [error] boom trace_id={TRACE} span_id={SPAN}",
        f'time="2024-01-01T12:00:00Z" level=error service=pay msg=boom traceID={TRACE} spanID={SPAN}',
        json.dumps({"time": NOON // 10**6, "level": 50, "msg": "boom", "app": "pay", "traceId": TRACE, "spanId": SPAN}),
        f"timestamp,level,service,message,trace_id,span_id\n1704110400,Error,pay,boom,{TRACE},{SPAN}",
    ],
)
def test_logs_join_their_span(line):
    assert is_telemetry(Path("x.txt"), line.encode())
    (log,) = read(line).logs
    assert (log.time_ns, log.service, log.level, log.span_ref) == (NOON, "pay", "error", f"trace:{TRACE}:{SPAN}")
    assert "boom" in log.body
    assert load_logs(dump_logs([log])) == [log]
    with pytest.raises(StoreError):
        load_logs(b"[{}]")


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.html", "-"])
@pytest.mark.parametrize("text", [CONTRACT, "Schedule\n| Date | Content |\n| 2024-01-01 | Kick-off |\n"])
def test_a_contract_is_not_a_log(name, text):
    assert not is_telemetry(Path(name), text.encode())


def test_zipkin_halves_and_fragments_in_one_file_or_two():
    def record(service, kind, **rest):
        return {"traceId": "a", "id": "1", "kind": kind, "localEndpoint": {"serviceName": service}} | rest

    client = [record("web", "CLIENT", timestamp=10, duration=9), record("web", None, tags={"error": ""})]
    server = [record("api", "SERVER", timestamp=11, duration=5, shared=True)]
    server.append(record("api", None, id="2", parentId="1", timestamp=12, duration=1))
    for files in ([client + server], [server, client]):
        spans = {span.span_id.lstrip("0"): span for span in joined([read(json.dumps(each)) for each in files])}
        found = {key: (span.service, (span.parent_id or "").lstrip("0"), span.error) for key, span in spans.items()}
        assert found == {"1": ("web", "", True), "1-1": ("api", "1", False), "2": ("api", "1-1", False)}


def test_protobuf_reads_like_its_json(shared_data):
    def facts(name):
        spans = read_telemetry(shared_data / "traces" / name).spans
        return [(s.ref, s.parent_id, s.kind, s.start_ns, s.end_ns, s.status, dict(s.attributes)) for s in spans]

    assert facts("otlp-proto/otlp2parquet-traces.pb") == facts("otlp-jsonl/otlp2parquet-traces.jsonl")


@settings(derandomize=True, max_examples=100)
@given(st.integers(10**9, 4 * 10**9))
def test_a_count_since_1970_is_read_in_any_unit(seconds):
    assert {instant_ns(seconds * 10**power) for power in (0, 3, 6, 9)} == {seconds * 10**9}


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.sampled_from([TABLE, '[{"traceId":"a","id":"1","tags":{}}]', '{"msg":"a","ts":1}\n']), st.data())
def test_a_damaged_file_is_read_or_named(text, data):
    at = data.draw(st.integers(0, len(text)))
    try:
        telemetry = read(text[:at].encode() + data.draw(st.binary(max_size=3)) + text[at + 1 :].encode())
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert summary(telemetry)["spans"] + len(telemetry.logs) > 0


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1252", "café"),
        ("cp1252", "Zahlung für Müller – ungültig"),
        ("gbk", "支付失败，余额不足"),
        ("utf-8-sig", "支付失败"),
        ("utf-16", "café"),
        ("utf-8", "café"),
    ],
)
def test_tables_and_logs_read_alike_in_any_encoding(encoding, words):
    assert read(TABLE.replace("café", words).encode(encoding)).records[0].service == words
    assert read(f"2024-01-01 12:00:00 ERROR {words}\r\n".encode(encoding), "app.log").logs[0].body.endswith(words)


def test_colour_codes_and_stacks_do_not_hide_the_encoding():
    line = (
        "2024-01-01 12:00:00 \x1b[31mERROR\x1b[0m [a-1] 失败 {'x':[1,2]} \x00\x07 ▓▓▒░ ¯\\_(ツ)_/¯ ✓\n\tat a.b$1(<>)\n"
    )
    assert [log.level for log in read(line * 50, "app.log").logs] == ["error"] * 50


@pytest.mark.parametrize(
    "wrap",
    [
        lambda line: json.dumps({"log": line + "\n", "stream": "stdout", "time": "2024-01-01T12:00:00Z"}),
        lambda line: f"2024-01-01T12:00:00Z stdout F {line}",
        lambda line: 'Timestamp,Log\n2024-01-01T12:00:00Z,"{}"'.format(json.dumps({"log": line}).replace('"', '""')),
    ],
)
def test_a_container_line_in_json_has_its_own_level(wrap):
    line = json.dumps({"message": "no ERROR yet", "severity": "warning"})
    assert [log.level for log in read(wrap(line), "app.log").logs] == ["warn"]
