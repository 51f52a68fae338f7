"""A gap holds a verdict back exactly when it could change it. Also links, conventions and patterns."""

import time
from dataclasses import replace

import pytest

from verify_tui.incidents.rules import patterns
from verify_tui.schema import InputError, LeftOut, LogRecord, PlainSpan, SpanEvent, Telemetry

MS = 10**6


def span(number, service, parent=None, start=10, end=20, trace="a", kind="server", error=False, **rest):
    return PlainSpan(
        trace, f"{number}", parent and f"{parent}", service, "work", kind, start * MS, end * MS, error, **rest
    )


WEB, PAY = span(1, "web", None, 1, 100), span(2, "payment", 1)


@pytest.fixture
def verdict(run, grounds_over):
    def verdict(claim, spans, logs=(), hides=None):
        left_out = [LeftOut("more.zip was not read.", hides)] if hides is not None else []
        report = run(claim, grounds_over([Telemetry("made.json", "otlp-json", spans, logs=logs, left_out=left_out)]))
        assert all(step.verification.passed for step in report.reasoning_steps)
        return report.verdict if report.ok else "refused"

    return verdict


@pytest.mark.parametrize(
    ("rule", "hides", "expected"),
    [
        ("never { status = error }", (), "pass"),
        ("never { status = error }", ("logs",), "pass"),
        ("never { status = error }", ("events",), "pass"),
        ("never { status = error }", ("spans",), "uncertain"),
        ("never { duration > 50ms }", ("spans",), "fail"),
        ("exists { status = error }", ("spans",), "uncertain"),
        ("avg {} < 20ms", ("spans",), "uncertain"),
        ("max {} < 20ms", ("spans",), "fail"),
        ("payment always calls web", ("spans",), "uncertain"),
        ("how many spans failed?", ("spans",), "uncertain"),
    ],
)
def test_what_was_left_out(verdict, rule, hides, expected):
    assert verdict(rule, [WEB, PAY], hides=hides) == expected


@pytest.mark.parametrize(
    ("claim", "aspect", "expected"),
    [
        ("payment has no errors", "status", "uncertain"),
        ("web has no errors", "status", "pass"),
        ('all { service = "payment" } { status = ok }', "status", "uncertain"),
        ("all { status = ok }", "status", "fail"),
        ("payment took under 1s", "duration", "uncertain"),
        ("web took under 1s", "duration", "pass"),
        ("every span took under 50ms", "duration", "fail"),
        ("never { duration < 15ms }", "duration", "uncertain"),
        ("payment has no errors", "duration", "pass"),
        ("payment threw no exceptions", "events", "uncertain"),
        ("web threw no exceptions", "events", "pass"),
        ("never { span.card != nil }", "attributes", "uncertain"),
        ("never { span.amount > 9 }", "attributes", "pass"),
    ],
)
def test_what_one_span_does_not_say(verdict, claim, aspect, expected):
    assert verdict(claim, [WEB, replace(PAY, unknown=(aspect,), attributes={"amount": 5})]) == expected


def test_a_log_record_with_no_level(verdict):
    logs = [LogRecord(5, "web", "info", "started"), LogRecord(6, "cron", "", "tick")]
    assert verdict("never logs { level >= error }", [], logs) == "uncertain"
    assert verdict("web logged no errors", [], logs) == "pass"
    assert verdict('never logs { body =~ ".*lost.*" }', [], logs) == "pass"


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("web never triggers refund", "fail"),
        ("web triggers email", "pass"),
        ("payment always triggers email", "pass"),
        ("refund never triggers web", "pass"),
        ('never { service = "web" } ~> { service = "email" }', "fail"),
        ('never { service = "web" } >> { service = "email" }', "uncertain"),
        ('never { service = "email" } >> { service = "web" }', "pass"),
    ],
)
def test_links_are_followed_across_traces(verdict, claim, expected):
    refund = span(3, "refund", trace="b", kind="consumer", links=[("a", "2")])
    assert verdict(claim, [WEB, PAY, refund, span(4, "email", trace="c", links=[("b", "3")])]) == expected


def test_a_link_to_nowhere_leaves_the_cause_unknown(verdict):
    spans = [WEB, PAY, span(3, "queue", trace="b", links=[("z", "9")]), span(4, "refund", 3, trace="b")]
    assert verdict("web never triggers refund", spans) == "uncertain"
    assert verdict("queue never triggers payment", spans) == "pass"


@pytest.mark.parametrize(
    ("attributes", "claim", "expected"),
    [
        ({"http.response.status_code": 503}, "never { span.http.status_code >= 500 }", "fail"),
        ({"db.statement": "DROP x"}, 'never { span.db.query.text =~ "DROP.*" }', "fail"),
        ({"rpc.grpc.status_code": 4}, 'never { .rpc.response.status_code = "DEADLINE_EXCEEDED" }', "fail"),
        ({"rpc.status_code": "UNAVAILABLE"}, "web has no errors", "fail"),
        ({"db.system.name": "aws.dynamodb"}, "web never calls dynamodb", "fail"),
        ({"db.system.name": "ibm.db2"}, "web calls db2", "pass"),
        ({"db.system": "mssql"}, "web never calls sql server", "fail"),
        ({"rpc.method": "shop.Ledger/Book"}, "web calls ledger", "pass"),
        ({"url.full": "https://hooks.slack.com/a"}, "web never calls slack", "fail"),
        ({"net.peer.name": "ledger.prod.svc.cluster.local"}, "web calls ledger", "pass"),
        ({"server.address": "status.payment.com", "url.full": "https://a.b/stripe"}, "web calls stripe", "uncertain"),
        ({"error.stack": "at a.b"}, "web threw no exceptions", "fail"),
        ({"exception": "none"}, "web threw no exceptions", "pass"),
        ({"error": "IllegalStateException: shut"}, "web threw no exceptions", "uncertain"),
        ({"code": "Not Found"}, "never { span.code >= 400 }", "uncertain"),
        ({"tier": "gold"}, 'all { span.teir = "gold" }', "uncertain"),
        ({"tier": "gold"}, 'never { span.teir = "x" || span.tier = "gold" }', "fail"),
        ({"roles": '["admin","user"]'}, 'never { span.roles = "admin" }', "fail"),
        ({"db.operation.name": "DELETE"}, "we never run a DELETE", "fail"),
        ({"tier": "gold"}, "never { span.password != nil }", "pass"),
        ({"roles": ["admin", "user"]}, 'exists { span.roles !~ "adm.*" }', "fail"),
    ],
)
def test_attributes(verdict, attributes, claim, expected):
    assert verdict(claim, [WEB, PAY, span(3, "web", 1, kind="client", attributes=attributes)]) == expected


def test_near_names_are_given(run, grounds_over):
    grounds = grounds_over([Telemetry("made.json", "", [replace(WEB, resource={"k8s.pod.name": "a"})])])
    assert "resource.k8s.pod.name" in run('never { span.k8s.pod.name = "b" }', grounds).reasoning_steps[-1].reasoning


def test_an_exception_in_a_log_of_no_span(verdict):
    logs = [LogRecord(5, "payment", "error", "", {"exception.type": "KeyError"})]
    assert verdict("payment threw no exceptions", [WEB, PAY], logs) == "uncertain"
    assert verdict("web threw no exceptions", [WEB, PAY], logs) == "pass"
    assert verdict("payment threw no exceptions", [WEB, PAY], [replace(logs[0], trace_id="a")]) == "fail"
    caught = replace(PAY, events=[SpanEvent("error", 0, {"error.kind": "KeyError"})])
    assert verdict('never { event.exception.type = "KeyError" }', [WEB, caught]) == "fail"


@pytest.mark.parametrize("kind", ["client", "server"])
def test_a_clock_that_runs_ahead_leaves_the_order_unknown(verdict, kind):
    spans = [replace(WEB, kind=kind), span(2, "auth", 1, 5010, 5020), span(3, "cart", 1, 30, 60)]
    assert verdict("auth runs before cart", spans) == "uncertain"


@pytest.mark.parametrize(
    "claim",
    ["支付没有错误，" * 128, "支付和" * 299 + "支付失败", "支付没有错误，" * 14, "支付和" * 28 + "支付失败"],
    ids=range(4),
)
def test_a_long_compound_claim_is_answered_or_refused(verdict, claim):
    assert verdict(claim, [WEB, PAY]) == "refused" or len(claim) < 200


def test_a_pattern_takes_linear_time():
    started = time.process_time()
    assert not patterns.matcher(".*token.*insert.*declined.*")("token insert " * 16_000)
    assert time.process_time() - started < 1


@pytest.mark.parametrize(
    ("pattern", "text"),
    [
        (r"user \w+", "user José"),
        (r"[\w ]+\Z", "支付 失败"),
        (r"(?!GET).*", "POST"),
        (r".*\b失败\b.*", "支付 失败"),
        ("a{,2}.", "a\ud800"),
    ],
    ids=range(5),
)
def test_patterns_mean_what_they_do_in_python(pattern, text):
    assert patterns.matcher(pattern)(text)


def test_a_pattern_that_must_backtrack_has_a_time_limit(monkeypatch):
    monkeypatch.setattr(patterns, "MAX_SECONDS", 0.05)
    with pytest.raises(InputError, match="lookarounds"):
        patterns.matcher(r"(?=t)(.*)token(.*)insert(.*)\1\d")("token insert " * 16_000)
