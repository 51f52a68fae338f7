"""X-Ray, Datadog and Elastic APM, in each wrapping that their tools give, and files that are none of ours."""

import json
from pathlib import Path

import pytest

from verify_tui.schema import InputError
from verify_tui.telemetry import read_telemetry, summary

TRACE = "1-0a1b2c3d-0123456789abcdef01234567"
CALL = {"id": "b" * 16, "name": "DynamoDB", "start_time": 1.7000000001e9, "end_time": 1700000000.2, "namespace": "aws"}
FAULT = {"fault": True, "cause": {"exceptions": [{"type": "Throttled", "message": "slow down"}]}}
SEGMENT = {"id": "a" * 16, "trace_id": TRACE, "name": "shop", "start_time": 1700000000, "end_time": 1700000000.25}
NESTED = SEGMENT | {"cause": {}, "subsegments": [CALL | FAULT]}
APART = CALL | FAULT | {"type": "subsegment", "trace_id": TRACE, "parent_id": "a" * 16}

WEB = {"service": "shop", "resource": "GET /", "type": "web"}
SQL = {"service": "shop", "resource": "DynamoDB", "type": "db", "error": 1, "meta": {"error.message": "slow down"}}
BIG = 18_000_000_000_000_000_001  # too big for a float
TRANSACTION = {
    "processor": {"event": "transaction"},
    "trace": {"id": "c" * 32},
    "service": {"name": "shop"},
    "timestamp": {"us": 1700000000000000},
    "event": {"outcome": "success"},
    "transaction": {"id": "a" * 16, "name": "GET /", "duration": {"us": 250000}},
}
SPAN = TRANSACTION | {
    "processor": {"event": "span", "name": "transaction"},
    "parent": {"id": "a" * 16},
    "timestamp": {"us": 1700000000100000},
    "event": {"outcome": "failure"},
    "transaction": {"id": "a" * 16},
    "span": {"id": "b" * 16, "name": "DynamoDB", "type": "db", "duration": {"us": 100000}},
}


def as_kibana_fields(document, prefix=""):
    return {
        name: value
        for key, inner in document.items()
        for name, value in (
            as_kibana_fields(inner, f"{prefix}{key}.").items() if isinstance(inner, dict) else [(prefix + key, [inner])]
        )
    }


def found(span, parent, start, nanoseconds, status, name, kind):
    attributes = {"trace_id": str(BIG), "span_id": span, "parent_id": parent, "service": "shop", "status": status}
    attributes |= {"start_timestamp": f"2023-11-14T22:13:20.{start}Z", "custom": {"duration": nanoseconds}}
    return {"id": "event", "type": "spans", "attributes": attributes | {"resource_name": name, "type": kind}}


def read(value):
    return read_telemetry(Path("export.json"), (value if isinstance(value, str) else json.dumps(value)).encode())


NS = 1700000000 * 10**9
WRAPPINGS = {
    "x-ray cli": {"Traces": [{"Id": TRACE, "Segments": [{"Id": "a", "Document": json.dumps(NESTED)}]}]},
    "x-ray console": {"Id": TRACE, "Segments": [{"Id": "a", "Document": NESTED}]},
    "x-ray subsegment sent apart": [APART, SEGMENT],
    "datadog search": {
        "data": [
            found("1", "0", "000", 250_000_000, "ok", "GET /", "web"),
            found("2", "1", "100", 100_000_000, "error", "DynamoDB", "db"),
        ]
    },
    "datadog api": {
        "data": {
            "type": "trace",
            "attributes": {
                "spans": [
                    WEB | {"traceID": BIG, "spanID": 1, "parentID": 0, "startTime": NS, "endTime": NS + 25 * 10**7},
                    SQL | {"traceID": BIG, "spanID": 2, "parentID": 1, "startTime": NS + 10**8, "duration": 10**8},
                ]
            },
        }
    },
    "datadog ui": {
        "trace": {
            "root_id": "1",
            "spans": {
                "1": WEB | {"trace_id": "7", "span_id": "1", "parent_id": "0", "start": 1700000000.0, "duration": 0.25},
                "2": SQL | {"trace_id": "7", "span_id": "2", "parent_id": "1", "start": 1700000000.1, "duration": 0.1},
            },
        }
    },
    "elastic search": {"hits": {"total": {"value": 2}, "hits": [{"_source": TRANSACTION}, {"_source": SPAN}]}},
    "kibana": {"rawResponse": {"hits": {"hits": [{"fields": as_kibana_fields(one)} for one in (TRANSACTION, SPAN)]}}},
    "kibana csv": (
        "processor.event,trace.id,parent.id,service.name,timestamp.us,event.outcome,span.type,span.id,span.name,"
        "span.duration.us,transaction.id,transaction.name,transaction.duration.us\n"
        'transaction,c1,-,shop,"1,700,000,000,000,000",success,-,-,-,-,a1,GET /,"250,000"\n'
        'span,c1,a1,shop,"1,700,000,000,100,000",failure,db,b1,DynamoDB,"100,000",a1,-,-\n'
    ),
    "kibana console": json.dumps(
        {"_shards": {}, "hits": {"hits": [{"_source": one | {"note": "?"}} for one in (TRANSACTION, SPAN)]}}, indent=1
    ).replace('"?"', '"""a "b"\nc"""'),
    "x-ray daemon": "\n".join(map(json.dumps, [{"format": "json", "version": 1}, NESTED])),
    "datadog tracer": {
        "traces": [
            [
                WEB | {"trace_id": "7", "span_id": "1", "start": str(NS), "duration": "250000000"},
                SQL | {"trace_id": "7", "span_id": "2", "parent_id": "1", "start": NS + 10**8, "duration": 10**8},
            ]
        ]
    },
}


@pytest.mark.parametrize("name", WRAPPINGS)
def test_each_wrapping_gives_the_same_trace(name):
    root, call = sorted(read(WRAPPINGS[name]).spans, key=lambda span: span.start_ns)
    assert (root.parent_id, root.kind, root.start_ns, root.duration_ns, root.error) == (
        *(None, "server", NS, 250_000_000, False),
    )
    assert (call.trace_id, call.parent_id, call.service, call.name) == (root.trace_id, root.span_id, "shop", "DynamoDB")
    assert (call.kind, call.start_ns, call.duration_ns, call.error) == ("client", NS + 10**8, 10**8, True)


@pytest.mark.parametrize(
    ("value", "said"),
    [
        (WRAPPINGS["x-ray console"] | {"LimitExceeded": True}, "LimitExceeded"),
        (WRAPPINGS["x-ray cli"] | {"UnprocessedTraceIds": [TRACE]}, "UnprocessedTraceIds"),
        (WRAPPINGS["datadog search"], "retained"),
        ({"hits": {"total": {"value": 9}, "hits": [{"_source": SPAN}]}}, "1 of 9"),
        ([SPAN | {"span": SPAN["span"] | {"composite": {"count": 7}}}], "folded"),
    ],
)
def test_what_an_export_lacks_is_named(value, said):
    assert [gap for gap in read(value).left_out if said in gap.text and "spans" in gap.hides]


def test_what_is_unfinished_or_unknown_is_no_success():
    assert set(read([SEGMENT | {"in_progress": True}]).spans[0].unknown) == {"status", "duration"}
    assert read([SPAN | {"event": {"outcome": "unknown"}}]).spans[0].unknown == ("status",)


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("xray-image_processing_error", (1, 17, 5)),
        ("xray-event_processing_console", (1, 16, 0)),
        ("datadog-spans_search", (21, 25, 0)),
        ("elastic-hotrod_spans", (1, 14, 3)),
        ("elastic-hotrod_transaction", (1, 1, 0)),
        ("elastic-span_hits", (2, 5, 0)),
    ],
)
def test_real_exports(shared_data, name, counts):
    read = summary(read_telemetry(shared_data / "traces" / "vendors" / f"{name}.json"))
    assert (read["traces"], read["spans"], read["error_spans"]) == counts


@pytest.mark.parametrize(
    ("value", "said"),
    [
        ({"TraceSummaries": [{"Id": TRACE}]}, "batch-get-traces"),
        ({"traceEvents": [{"ph": "X", "ts": 1}]}, "Chrome"),
        ({"log": {"version": "1.2", "entries": [{"time": 1}]}}, "HAR"),
        ({"data": {"trace": {"spans": [{"segmentId": "a", "spanId": 0}]}}}, "SkyWalking"),
        ({"contexts": {"trace": {}}, "spans": [{"trace_id": "a1", "span_id": "b1"}]}, "Sentry"),
        ({"apples": 3, "pears": []}, "JSON with the keys apples, pears"),
        ([{"spanGuid": "a"}], "another tool's traces"),
    ],
)
def test_another_kind_of_file_says_what_it_seems_to_be(value, said):
    with pytest.raises(InputError, match=said) as refusal:
        read(value)
    assert "holds no" not in str(refusal.value)
