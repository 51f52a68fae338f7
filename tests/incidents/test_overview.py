"""The overview, the onset and impact of a fault, and what is made of them."""

import random
from dataclasses import replace

import pytest
from incidents.reviews import MS, ZERO, export, failed_checks, line, outcome, requests, span
from scripted import CHECKOUT, ROOT

from verify_tui.export import export_overview, export_run
from verify_tui.incidents.reviews.diagnosis import diagnose
from verify_tui.incidents.reviews.diagnosis.impact import Hit
from verify_tui.incidents.reviews.diagnosis.onset import worst_stretch
from verify_tui.incidents.reviews.layout import TraceBook
from verify_tui.presentation import message_of, span_fields
from verify_tui.telemetry.ids import short_id

SLOW_MINUTE = [*requests(range(40)), *requests(range(40, 70), work=300), *requests(range(70, 100))]


@pytest.mark.parametrize("file", [CHECKOUT, ROOT / "benchmarks" / "exports" / "school.json.xz"])
def test_every_figure_is_borne_out_by_its_rule(workspace, file):
    found = workspace.traces.overview(file)
    rows = [found.total, *found.services, *found.operations, *found.calls, *found.timeline]
    rules = "\n".join(rule for row in rows if row.requests for rule in row.claims.values())
    results = [run.result() for run in workspace.traces.assert_rules(rules, file)]
    assert len(results) > 50 and [one.claim for one in results if one.verdict != "pass"] == []


def test_the_figures(workspace):
    found = workspace.traces.overview(
        export(*requests(range(18), gap=6), *requests([18, 19], error="declined", work=900))
    )
    assert (found.total.requests, found.total.errors, found.total.error_rate) == (20, 2, 10)
    assert (found.total.p50_ms, found.total.p95_ms) == (20, 905)
    assert [(row.caller, row.service, row.p50_ms) for row in found.calls] == [("web", "pay", 16)]  # as web waited
    assert [row.errors for row in found.timeline][-3:] == [0, 1, 1]


def test_errors_that_a_format_cannot_record_are_unknown(workspace):
    [source] = export(*requests(range(3)))
    total = workspace.traces.overview([replace(source, has_status=False)]).total
    assert (total.errors, total.error_rate, "errors" in total.claims) == (None, None, False)


def test_with_no_baseline_a_fault_is_found_by_its_onset():
    report = outcome(diagnose(export(*SLOW_MINUTE)))
    assert (report.verdict, report.suspects[0].service, report.confidence) == ("fail", "pay", "high")
    impact = report.impact
    assert (impact.onset, impact.end) == ("2027-01-15T08:00:40Z", "2027-01-15T08:01:09Z")
    assert (impact.hit, impact.requests, impact.saw_onset, impact.saw_end) == (30, 100, True, True)
    assert [(one.name, one.hit) for one in impact.endpoints] == [("GET /buy", 30)]


def test_errors_head_a_diagnosis_and_not_what_went_missing_with_them():
    well, broken = requests(range(30)), requests(range(30, 60), error="declined")
    logs = [line(one, "info", "charged") for one in well if one.service == "pay"]
    assert "It says: declined" in outcome(diagnose(export(*well, *broken, *logs))).conclusion


def test_spans_with_no_times_date_nothing(workspace):
    untimed = [replace(one, start_ns=0, end_ns=0, unknown=("time", "duration")) for one in requests([0], error="no")]
    report = outcome(diagnose(export(*untimed)))
    assert (report.verdict, report.impact, workspace.traces.overview(export(*untimed)).start) == ("fail", None, "")


def test_a_fault_that_was_there_from_the_start_is_not_dated():
    impact = outcome(diagnose(export(*requests(range(30), error="declined")))).impact
    assert (impact.hit, impact.saw_onset, impact.saw_end) == (30, False, False)


@pytest.mark.parametrize("seed", range(5))
def test_noise_has_no_onset(seed):
    rng = random.Random(seed)
    noisy = [one for at in range(200) for one in requests([at], work=rng.lognormvariate(3, 0.6))]
    assert outcome(diagnose(export(*noisy))).verdict == "pass"


@pytest.mark.parametrize("seed", range(20))
def test_the_worst_stretch_is_the_worst(seed):
    values = [random.Random(seed * 99 + at).randint(0, 9) for at in range(12)]

    def excess(first, end):
        return 12 * sum(values[first:end]) - (end - first) * sum(values)

    assert excess(*worst_stretch(values)) == max(excess(a, b) for a in range(12) for b in range(a + 1, 13))


def test_a_wrong_impact_fails_its_step():
    def inflated(draft):
        if not isinstance(draft.assertion, Hit):
            return draft
        wrong = replace(draft.assertion, figures=(99, *draft.assertion.figures[1:]))
        return draft.but(assertion=wrong, claim=wrong.sentence())

    report = outcome(diagnose(export(*SLOW_MINUTE)), inflated)
    assert "calculation" in failed_checks(report) and report.impact is None


def test_a_service_that_is_a_little_slower_all_day_does_not_outrank_the_fault():
    def day(catalogue, pay):
        spans = requests(range(12), work=pay)
        for at in range(400):
            root = span(None, "web", "GET /list", at * 30, at * 30 + catalogue + 1)
            spans += [root, span(root, "catalogue", "List", at * 30, at * 30 + catalogue)]
        return export(*spans)

    assert outcome(diagnose(day(6, 200), baseline=day(3, 10))).suspects[0].service == "pay"
    assert outcome(diagnose(day(6, 10), baseline=day(3, 10))).verdict == "pass"


def test_a_stray_error_does_not_outrank_the_fault():
    stray = span(None, "other", "GET /rare", 5, 9, error=True)
    assert outcome(diagnose(export(stray, *SLOW_MINUTE))).suspects[0].service == "pay"


def test_two_equal_suspects_leave_the_fault_certain_and_the_cause_doubtful():
    broken = [span(None, name, "GET /", at, at + 5, error=True) for at in range(4) for name in ("a", "b")]
    report = outcome(diagnose(export(*broken)))
    assert (report.verdict, report.confidence) != ("fail", "high") and report.verdict == "fail"
    assert report.suspects[0].probability < 0.8


def test_where_the_second_method_disagrees_both_are_shown(monkeypatch):
    monkeypatch.setattr("verify_tui.incidents.reviews.diagnosis.findings.odd_calls", lambda trees: {"web": (9, 9)})
    report = outcome(diagnose(export(*SLOW_MINUTE)))
    assert report.confidence != "high"
    assert "But it points to web" in " ".join(check.detail for check in report.reasoning_steps[-2].verification.checks)


def test_the_postmortem_and_the_overview_as_files(workspace, tmp_path):
    files = export(*SLOW_MINUTE)
    report = workspace.traces.diagnose(files).result()
    export_run(workspace, report.id, tmp_path / "draft.md")
    draft = (tmp_path / "draft.md").read_text()
    [step] = (one.number for one in report.reasoning_steps if "fault hit" in one.claim)
    assert f"hit 30 of 100 requests (30%). (Step {step}.)" in draft
    assert f"| 2027-01-15 08:00:40 | The fault begins. | {step} |" in draft and "▶ pay Charge | █" in draft
    export_overview(workspace, workspace.traces.overview(files), report, tmp_path / "overview.csv")
    assert "Services,pay,,,,100,0,0.0,10.0,300.0,300.0" in (tmp_path / "overview.csv").read_text()


def test_compare_gives_each_operation_before_and_after(workspace):
    report = workspace.traces.compare(
        export(*requests(range(9), error="declined")), export(*requests(range(9)))
    ).result()
    assert [(one.service, one.before.errors, one.after.errors) for one in report.operations] == [
        ("pay", 9, 0),
        ("web", 9, 0),
    ]


@pytest.mark.parametrize("asked", ["pool exhausted", "logs { level >= error }"])
def test_search_finds_log_lines(workspace, asked):
    spans = requests([0])
    [hit] = workspace.traces.search(asked, export(*spans, line(spans[2], "error", "The pool is exhausted")))
    assert (span_fields(hit)["type"], span_fields(hit)["span_id"]) == ("log", spans[2].span_id)


def test_a_trace_lasts_until_its_asynchronous_work_ends():
    root = span(None, "api", "POST /jobs", 0, 40)
    spans = [root, span(root, "worker", "run", 30, 2000, kind="consumer")]
    assert TraceBook("", spans, []).lines[0].length_ns == 2000 * MS and root.start_ns == ZERO
    assert "(2 s), “run” in worker spent 1.97 s" in outcome(diagnose(export(*spans))).suspects[0].reason


@pytest.mark.parametrize(
    ("full", "short"),
    [("0af7651916cd43dd8448eb211c80319c", "0af76519"), ("0" * 16 + "00e2fd98d0973be3", "00e2fd98")],
)
def test_an_id_keeps_its_own_zeros(full, short):
    assert short_id(full) == short


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("16:53:55.201 INFO  t.s.Travel#532 TraceID: 2898ab SpanID: 4461e3 [get][No route]", "[get][No route]"),
        ("2026-03-01 14:05:00,123 ERROR [pool-2] com.shop.Pay - card declined", "card declined"),
        ('{"level": "warn", "msg": "slow query"}', "slow query"),
        ("3 retries failed", "3 retries failed"),
    ],
)
def test_a_log_line_shows_its_message_first(body, message):
    assert message_of(line(requests([0])[0], "info", body)) == message
