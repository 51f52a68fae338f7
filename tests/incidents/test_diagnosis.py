import json
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from incidents.reviews import export, failed_checks, line, outcome, request, requests, span

from verify_tui.chain import with_marks
from verify_tui.incidents.reviews.diagnosis import diagnose
from verify_tui.incidents.reviews.diagnosis.signals import Signal
from verify_tui.incidents.rules.paths import critical_path
from verify_tui.telemetry import read_telemetry
from verify_tui.telemetry.log_rows import completed

SAMPLE = Path(__file__).parents[2] / "sample_traces" / "checkout.json"
DEPLOY = datetime(2027, 1, 15, 8, 0, 20, tzinfo=UTC)


@pytest.fixture(scope="module")
def answers(shared_data):
    return json.loads((shared_data / "traces" / "answers.json").read_text())


@pytest.fixture(scope="module")
def read(shared_data):
    @cache
    def read(name):
        path = shared_data / "traces" / name
        return [read_telemetry(file) for file in (sorted(path.iterdir()) if path.is_dir() else [path])]

    return read


def test_known_root_causes_come_first(answers, read):
    for case in answers["root_cause"]:
        report = outcome(diagnose(read(case["file"])))
        assert (report.verdict, report.suspects[0].service) == ("fail", case["service"])
        assert report.suspects[0].ref.endswith(case["span_id"])


def test_serial_runs_are_named_with_their_count_and_parent(answers, read):
    for case in answers["n_plus_one"] + answers["other_serial_runs"]:
        suspects = outcome(diagnose(read(case["file"]))).suspects
        runs = [s.reason for s in suspects if s.signal == "n_plus_one" and s.ref.endswith(case["parent_span_id"])]
        assert len(runs) == case.get("n_plus_one", True)
        assert all(f"{case['calls']} “{case['child_name']}”" in run and case["parent_span_id"] in run for run in runs)


def test_injected_faults_are_found_and_the_baseline_passes(answers, read):
    for case in answers["injected_faults"]:
        report = outcome(diagnose(read(case["case"]), baseline=read(case["baseline"])))
        assert (report.verdict, report.suspects[0].service) == ("fail", case["service"])
    healthy = outcome(diagnose(read("trainticket/baseline")))
    assert healthy.verdict == "pass"
    assert any("27 error lines" in caveat for caveat in healthy.caveats)


def test_an_error_in_a_consumer_is_a_failure(read):
    assert outcome(diagnose(read("zipkin/messaging-kafka.json"))).verdict == "fail"


def test_a_healthy_export_passes_and_says_what_it_rests_on():
    report = outcome(diagnose(export(*requests(range(4)))))
    assert (report.verdict, report.confidence, report.suspects) == ("pass", "high", [])
    assert "4 traces over 3.015 s" in report.limitations[0]


def test_a_retried_error_is_recovered():
    report = outcome(diagnose([read_telemetry(SAMPLE)]))
    assert report.verdict == "pass"
    assert {(s.service, s.signal, s.fault) for s in report.suspects} == {
        ("payment", "recovered_error", False),
        ("payment", "retry", False),
    }
    assert with_marks(report, []).suspects == report.suspects


def test_an_earlier_error_that_was_absorbed_is_not_the_cause():
    root = span(None, "web", "GET /", 0, 100, True)
    cart = span(root, "cart", "Get", 1, 20)
    cache_miss, charge = span(cart, "cache", "GET", 2, 5, True), span(root, "pay", "Charge", 30, 90, True)
    assert outcome(diagnose(export(root, cart, cache_miss, charge))).suspects[0].ref == charge.ref


def test_a_slow_callee_is_blamed_and_not_its_caller():
    for fault, signal in (({"work": 200}, "slower"), ({"gap": 200}, "gap")):
        report = outcome(diagnose(export(*requests(range(8), **fault)), baseline=export(*requests(range(8)))))
        assert (report.verdict, [(s.service, s.signal) for s in report.suspects]) == ("fail", [("pay", signal)])


def test_one_stall_among_many_requests_is_not_a_fault():
    job = diagnose(export(*requests(range(20)), *request(30, gap=300)), baseline=export(*requests(range(20))))
    assert outcome(job).verdict == "pass"


def test_delay_on_all_of_a_callers_links_is_its_own():
    def fan_out(second, gap):
        root = span(None, "web", "GET /", second * 1000, second * 1000 + 900)
        for at, callee in enumerate(("ads", "cart", "pay")):
            start = second * 1000 + at * 300
            call = span(root, "web", callee, start, start + 5 + gap, kind="client")
            yield from (call, span(call, callee, "Get", start, start + 5))
        yield root

    slow, usual = (export(*(each for second in range(8) for each in fan_out(second, gap))) for gap in (200, 1))
    assert {suspect.service for suspect in outcome(diagnose(slow, baseline=usual)).suspects} == {"web"}


def logged(second, early=False):
    root, call, charge = request(second)
    lines = (
        [line(root, "error", "NullPointerException in order")]
        if early
        else [line(charge, "info", f"charged card {second}")]
    )
    return [root, call, charge, replace(line(charge, "info", "charging"), time_ns=charge.start_ns), *lines]


def test_a_silent_early_return_outranks_the_error_that_it_causes():
    now, usual = (export(*(each for second in range(8) for each in logged(second, early))) for early in (True, False))
    first, second = outcome(diagnose(now, baseline=usual)).suspects
    assert (first.service, second.service) == ("pay", "web")
    assert "lacks the log message “charged card” in 8 of 8 calls" in first.reason


def test_a_call_that_goes_missing_with_every_log_line_is_found():
    def half(whole):
        for second in range(8):
            yield from (spans := request(second))
            if whole:
                yield replace(line(spans[2], "info", "charging"), time_ns=spans[2].start_ns)
                yield span(spans[2], "pay", "SELECT", second * 1000 + 3, second * 1000 + 4, kind="client")

    [suspect] = outcome(diagnose(export(*half(False)), baseline=export(*half(True)))).suspects
    assert (suspect.service, suspect.fault) == ("pay", True)


def test_a_cited_log_line_brings_its_trace_as_context():
    spans = request(0)
    job = diagnose(export(*spans, *request(1), error := line(spans[2], "error", "boom")))
    assert (job.grounds.context([error.ref]), job.grounds.context_logs([error.ref])) == (spans, [error])


def test_json_lines_are_told_apart_by_their_message():
    def half(level, ending):
        for second in range(8):
            yield from (spans := request(second))
            fields = {f"http.request.header.{name}": second for name in "abcde"}
            yield completed(line(spans[2], "", json.dumps(fields | {"message": f"Charge {ending}", "severity": level})))

    suspects = outcome(diagnose(export(*half("error", "refused")), baseline=export(*half("info", "done")))).suspects
    assert {(s.service, s.signal) for s in suspects if s.fault} == {("pay", "log"), ("pay", "structure")}


def test_a_callee_that_left_no_mark_is_named_second():
    def half(broken):
        for second in range(8):
            yield from (spans := request(second))
            yield line(spans[0], *(("error", "ValueError in total") if broken else ("info", "sold")))

    report = outcome(diagnose(export(*half(True)), baseline=export(*half(False))))
    assert (report.confidence, [s.service for s in report.suspects[:2]]) == ("medium", ["web", "pay"])


def test_logs_that_were_not_exported_are_not_missing():
    usual = export(*(each for second in range(8) for each in logged(second)))
    assert outcome(diagnose(export(*requests(range(8))), baseline=usual)).verdict == "pass"


@pytest.mark.parametrize("release", [{"deployed_at": DEPLOY}, {"version": "v2.0"}])
def test_the_fault_is_dated_against_a_deploy(release):
    after = requests(range(30, 33), error="boom", version="2.0")

    def conclusion(*before):
        return outcome(diagnose(export(*before, *after), **release)).conclusion

    assert "began with or after" in conclusion(*requests(range(3)))
    assert "The fault is older than" in conclusion(*requests(range(3), error="boom"))
    assert "is unknown" in conclusion()


def test_a_flow_keeps_its_own_traces(grounds_over, run):
    sources = export(*requests(range(2), error="boom"), span(None, "search", "Find", 0, 5))
    assert [
        run(f"did {flow} behave as expected?", grounds_over(sources)).verdict for flow in ("search", "pay", "refund")
    ] == ["pass", "fail", "uncertain"]


def test_a_wrong_figure_citation_or_finding_fails_its_step():
    spans = requests(range(2), error="boom")

    def miscount(draft):
        if not isinstance(draft.assertion, Signal):
            return draft
        wrong = replace(draft.assertion, figures=tuple(figure + 1 for figure in draft.assertion.figures))
        return draft.but(assertion=wrong, claim=wrong.sentence())

    report = outcome(diagnose(export(*spans)), miscount)
    assert (report.verdict, report.suspects) == ("uncertain", [])
    assert "calculation" in failed_checks(report)

    job = diagnose(export(*spans))
    caller = job.grounds.exports[0].cite(spans[0])
    assert failed_checks(
        outcome(job, lambda d: d.but(evidence=[caller]) if isinstance(d.assertion, Signal) else d)
    ) == {"fact"}

    def acquit(draft):
        wrong = replace(draft.assertion, finding="supported") if draft.finding else draft.assertion
        return draft.but(assertion=wrong, claim=wrong.sentence(), finding=draft.finding and "supported")

    assert "logic" in failed_checks(outcome(diagnose(export(*spans)), acquit))


@st.composite
def forests(draw):
    spans = []
    for _ in range(draw(st.integers(1, 14))):
        start = draw(st.integers(0, 400))
        names = draw(st.sampled_from("abc")), draw(st.sampled_from(["GET", "x"]))
        times = start, start + draw(st.sampled_from([0, 3, 40, 900, 3000]))
        kind = draw(st.sampled_from(["server", "client", "consumer", "unspecified"]))
        attributes = {"http.status_code": draw(st.sampled_from([200, 200, 403, 504]))}
        parent = draw(st.sampled_from([*spans[::-1], None]))
        spans.append(span(parent, *names, *times, draw(st.booleans()), kind, attributes=attributes))
    return spans


@settings(derandomize=True, max_examples=200, deadline=None)
@given(forests(), forests(), st.booleans())
def test_the_verifier_agrees_on_any_tree(spans, usual, compared):
    report = outcome(diagnose(export(*spans), baseline=export(*usual) if compared else (), deployed_at=DEPLOY))
    assert (report.verdict == "fail") == any(suspect.fault for suspect in report.suspects)


def test_the_critical_path_skips_work_that_nothing_waited_for():
    root = span(None, "web", "GET /", 0, 100)
    first, beside, last = (span(root, "db", "q", *times) for times in ((0, 40), (45, 70), (41, 95)))
    queued = span(root, "mail", "send", 96, 300, kind="consumer")
    assert critical_path([queued, last, beside, first, root]) == {root.span_id, first.span_id, last.span_id}


def test_deep_and_looping_traces_need_no_recursion():
    chain = [span(None, "a", "x", 0, 9000, True)]
    for depth in range(3000):
        chain.append(span(chain[-1], "ab"[depth % 2], "x", depth, 8999 - depth, True))
    assert len(critical_path(chain)) == 3001
    assert outcome(diagnose(export(*chain))).suspects[0].ref == chain[-1].ref
    loop = [replace(chain[0], parent_id=chain[1].span_id), chain[1]]
    assert len(critical_path(loop)) == 2
    assert outcome(diagnose(export(*loop))).verdict == "uncertain"
