"""Rules as CI runs them: files, verdicts, logs, search and JUnit XML."""

from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verify_tui.incidents.junit import junit_xml
from verify_tui.incidents.reviews.claim import check_claim, plan_rule, rule_of
from verify_tui.incidents.reviews.search import search
from verify_tui.incidents.rules import SpanIndex, parse_spanset, read_rules
from verify_tui.incidents.verify.recount import Recount
from verify_tui.schema import InputError, LogRecord, PlainSpan, Telemetry

A, B = "a1" * 16, "b2" * 16


def span(number, parent, service, start=1, end=9, trace=A, error=False):
    ids = f"{number:016x}", parent and f"{parent:016x}"
    return PlainSpan(trace, *ids, service, "work", "server", start * 10**7, end * 10**7, error)


SPANS = [span(1, None, "web"), span(2, 1, "payment", 2, 4), span(3, None, "login", 20, 22, B, error=True)]
LOGS = [LogRecord(5, "payment", "error", "card\x1b declined", {}, A, f"{2:016x}"), LogRecord(6, "cron", "info", "tick")]


@pytest.fixture
def grounds_for(grounds_over):
    def grounds_for(spans=SPANS, logs=LOGS, traces=(), **rest):
        return grounds_over([Telemetry("made.json", "otlp-json", spans, logs=logs, **rest)], traces)

    return grounds_for


@pytest.fixture
def asserted(run):
    def asserted(text, grounds):
        report = run(text, grounds, [plan_rule(read_rules(text, "rule")[0], grounds)])
        assert all(step.verification.passed for step in report.reasoning_steps)
        return report

    return asserted


def test_a_rules_file():
    text = '\ufeff# heading\r\n\r\nno errors: never { status = error }  # why\r\nexists { trace:id = "#1" }\r\n'
    found = [(rule.name, rule.text, rule.line) for rule in read_rules(text, "ci.rules")]
    assert found == [("no errors", "never { status = error }", 3), ("", 'exists { trace:id = "#1" }', 4)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\nslow: all { duration < 5 }", "line 2, column 24: expected a duration.*< ▸5"),
        ('never { name = "a }', "column 16.*▸"),
        ("p95 {}", "must pass or fail"),
        ("never { level = error }", "logs { level"),
        ("p95 logs {} < 1s", "no duration"),
        ("# nothing", "no rule"),
    ],
)
def test_an_error_points_at_its_place(text, message):
    with pytest.raises(InputError, match=f"^ci.rules.*{message}"):
        read_rules(text, "ci.rules")


@pytest.mark.parametrize(
    ("rule", "whole", "incomplete"),
    [
        ("never { status = error }", "fail", "fail"),
        ("never { duration > 1s }", "pass", "uncertain"),
        ("exists { status = error }", "pass", "pass"),
        ("exists { duration > 1s }", "fail", "uncertain"),
        ("count {} <= 2", "fail", "fail"),
        ("count {} = 2", "fail", "fail"),
        ("count {} >= 9", "fail", "uncertain"),
        ('never { resource.service.name = "refund" }', "pass", "uncertain"),
        ('never { service = "paymnt" && status = error }', "uncertain", "uncertain"),
        ('never { service = "wbe" } >> { service = "payment" }', "uncertain", "uncertain"),
        ('all { name = "gone" } { duration < 1s }', "uncertain", "uncertain"),
        ("never logs { level >= warn }", "fail", "fail"),
        ("never logs { level = fatal }", "pass", "pass"),
        ('exists { service = "web" } >> logs { body =~ ".*declined" }', "pass", "pass"),
        ("count traces logs {} = 1", "pass", "pass"),
        ("each trace exists logs {}", "fail", "uncertain"),
    ],
)
def test_verdicts(grounds_for, asserted, rule, whole, incomplete):
    assert asserted(rule, grounds_for()).verdict == whole
    assert asserted(rule, grounds_for([*SPANS, span(7, 8, "web")])).verdict == incomplete


def test_what_was_not_recorded_never_passes(grounds_for, asserted):
    assert asserted("never logs { level = error }", grounds_for(logs=[])).verdict == "uncertain"
    assert asserted("never { status = error }", grounds_for([])).verdict == "uncertain"
    assert asserted("never { status = error }", grounds_for(SPANS[:2], has_status=False)).verdict == "uncertain"


def test_a_near_spelling_is_named(grounds_for, asserted):
    report = asserted('never { service = "paymnt" }', grounds_for())
    assert (report.verdict, "payment" in report.caveats[0]) == ("pass", True)


def test_log_evidence_and_its_context(grounds_for, asserted):
    grounds = grounds_for()
    piece = asserted("never logs { level = error }", grounds).evidence[0]
    assert (piece.type, piece.ref, piece.content) == ("log", LOGS[0].ref, "ERROR in payment: card  declined")
    assert grounds.context_logs([piece.ref]) == grounds.context_logs([SPANS[0].ref]) == LOGS[:1]
    assert grounds.context([piece.ref]) == SPANS[:2]


def test_skew_is_corrected_and_named(grounds_for, asserted):
    grounds = grounds_for([span(1, None, "web", 50, 60), span(2, 1, "api", 1, 5), span(3, 2, "api", 2, 3)])
    assert [(each.start_ns // 10**7, each.end_ns // 10**7) for each in grounds.exports[0].index.spans[1:]] == [
        (53, 57),
        (54, 55),
    ]
    report = asserted('before { service = "web" } { service = "api" }', grounds)
    assert (report.verdict, "skew" in report.caveats[0]) == ("pass", True)


@pytest.mark.parametrize(
    ("claim", "traces", "verdict"),
    [
        ("no span failed in trace a1a1a1", [], "pass"),
        ("trace B2B2B2B2 has no errors", [], "fail"),
        ("in trace a1a1, web calls payment and nothing failed", [], "pass"),
        ("在 trace b2b2b2 中没有错误", [], "fail"),
        ("payment runs before login", [], "uncertain"),
        ("payment runs before login", ["a1", "b2"], "pass"),
        ("in this session, login runs before payment", [], "fail"),
    ],
)
def test_scope(grounds_for, run, claim, traces, verdict):
    assert run(claim, grounds_for(traces=traces)).verdict == verdict


def test_a_saved_translation_gives_the_same_verdict(grounds_for, run, asserted):
    grounds = grounds_for()
    saved = read_rules(rule_of(run("web calls payment and payment logged no errors", grounds)), "saved")
    assert [asserted(rule.text, grounds).verdict for rule in saved] == ["pass", "fail"]
    assert rule_of(run("how many spans failed?", grounds)) is None


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("Did payment behave as expected?", "pass"),
        ("is the login flow working correctly", "fail"),
        ("is everything healthy?", "fail"),
        ("what went wrong?", "fail"),
        ("支付是否符合预期？", "pass"),
        ("一切正常吗", "fail"),
    ],
)
def test_a_question_of_health_is_diagnosed(grounds_for, run, claim, verdict):
    grounds = grounds_for(logs=[])
    job = check_claim(claim, grounds)
    assert (job.about, run(claim, grounds, job.drafters).verdict) == ({"mode": "diagnose"}, verdict)


@pytest.mark.parametrize(
    ("text", "rows"),
    [("PAY work", [1]), ("b2b2", [2]), ("", [0, 1]), ("{ status = error }", [2]), ("logs { level = error } < {}", [1])],
)
def test_search(grounds_for, text, rows):
    assert search(grounds_for().exports[0], text, 2) == [SPANS[row] for row in rows]


def test_a_search_of_logs_gives_the_lines(grounds_for):
    [line] = search(grounds_for().exports[0], "logs { level = error }", 2)
    assert (line.record.body, line.parent_id) == ("card\x1b declined", SPANS[1].span_id)


def test_junit(grounds_for, asserted, run):
    grounds = grounds_for()
    outcomes = [asserted(rule, grounds) for rule in ("exists {}", "never logs {}", 'all { name = "<" } {}')]
    root = ElementTree.fromstring(junit_xml([*outcomes, run("\x1b the cpu was throttled", grounds).but(check="named")]))
    assert [root.get(key) for key in ("tests", "failures", "errors")] == ["4", "1", "2"]
    assert [case[0].tag for case in root[0]] == ["system-out", "failure", "error", "error"]
    assert root[0][3].get("name") == "named"


@settings(derandomize=True, max_examples=200)
@given(st.lists(st.tuples(st.integers(1, 6), st.integers(0, 3), st.booleans()), max_size=6))
def test_both_evaluators_agree_on_overlaps_and_repeats(runs):
    spans = [span(n, None, "web", at, at + took, error=bad) for n, (at, took, bad) in enumerate(runs)]
    for text in ("{ status = error } overlaps {}", "{} overlaps {}", "{ status = error } repeats {}"):
        wanted = parse_spanset(text)
        assert [spans[row] for row in SpanIndex(spans).select(wanted)] == Recount(spans).matching(wanted)
