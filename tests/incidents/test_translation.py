"""Linking, the witnesses that test the translator, and what an analyst can teach."""

import lzma
from pathlib import Path

import pytest
from incidents.outage import incident
from incidents.reviews import export, span

from verify_tui.chain import CannotDraft
from verify_tui.incidents.language.attributes import Attributes
from verify_tui.incidents.language.compiler import compiled
from verify_tui.incidents.language.linking import link
from verify_tui.incidents.language.query import PLACEHOLDER, parse_query, parts_of
from verify_tui.incidents.rules import evaluate, parse_rule, show
from verify_tui.incidents.verify.recount import Recount
from verify_tui.schema import InputError

ROOT = Path(__file__).parents[2]
SAMPLE = ROOT / "sample_traces" / "checkout.json"


def linked(claim, grounds):
    vocabulary = grounds.reader.vocabulary
    return link(claim, vocabulary, Attributes(vocabulary))[0]


@pytest.mark.parametrize(
    ("claim", "sentence", "numbers"),
    [
        ("PaymentService took under half a second.", "name1 took under dur1", [5 * 10**8]),
        (
            "p99.9 of Charge is between 1 and 2.5 s",
            "tail1 of name1 is between dur1 and dur2",
            [99.9, 10**9, 25 * 10**8],
        ),
        ("twenty-five 503s, or 1,200 5xx?", "num1 num2 s , or num3 5xx", [25, 503, 1200]),
        ("is rpc.method “Charge” in 99.5% of an N+1", "is key1 name1 in percent1 of an n+1", [99.5]),
        ("errors after 10:30 am CET", "errors after clock1", [1_773_480_600 * 10**9]),
        ("between 9:30 and 9:31 am UTC", "between clock1 and clock2", [1_773_480_600 * 10**9, 1_773_480_660 * 10**9]),
        ("after 11:30+02:00", "after clock1", [1_773_480_600 * 10**9]),
        ("before 23:00", "before clock1", [1_773_529_200 * 10**9]),
        ("two thousand five hundred and ten ms, 5M rows", "dur1 , num1 rows", [2510 * 10**6, 5 * 10**6]),
        ("1.2m tokens in 5m", "num1 tokens in dur1", [1_200_000, 300 * 10**9]),
        ("no 500s, under 300s", "no num1 s , under dur1", [500, 300 * 10**9]),
        ("http.status_code is never -1", "key1 is never num1", [-1]),
        ("from 11:58 to 12:05 pm", "from clock1 to clock2", [1_773_489_480 * 10**9, 1_773_489_900 * 10**9]),
        ("name1 failed", "name1 failed", []),
        ("支付在三百毫秒内完成", "name1 at dur1 within finishes", [3 * 10**8]),
    ],
)
def test_linking(grounds_of, claim, sentence, numbers):
    found = linked(claim, grounds_of())
    assert found.sentence.replace("text1", "name1") == sentence
    assert [float(slot.number) for slot in found.slots.values() if slot.number] == numbers


def test_every_training_query_gives_a_rule_on_which_both_evaluators_agree(grounds_over):
    grounds = grounds_over(incident())
    export, vocabulary = grounds.exports[0], grounds.reader.vocabulary
    said = "orders gateway mailer http.route llm.prompt_tokens “a” “b” 5 6 1s 2s 9% p95 14:02 14:06"
    said += f" trace {min(export.traces)}"
    slots, attributes = (
        linked(said.replace(" ", ", ").replace("trace,", "trace"), grounds).slots,
        Attributes(vocabulary),
    )
    files = sorted((ROOT / "models" / "training" / "examples").glob("trace_*.tsv.xz"))
    queries = {
        line.split("\t")[1] for file in files for line in lzma.decompress(file.read_bytes()).decode().splitlines()
    }
    usable = sorted(one for one in queries if all(slot[0] in slots for slot in PLACEHOLDER.finditer(one)))[::12]
    ruled = 0
    for clause in (clause for query in usable for clause in parts_of(parse_query(query))):
        try:
            rule = compiled(clause, "", slots, vocabulary, attributes).rule
        except CannotDraft:
            continue
        index, ruled = export.index_for(rule), ruled + 1
        result, tally = evaluate(parse_rule(show(rule)), index), Recount(index.spans, index.with_logs).tally(rule)
        assert (result.holds, result.figures) == (tally.holds, tally.figures), show(rule)
    assert ruled > len(usable) / 2


@pytest.mark.parametrize(
    ("claim", "query", "result"),
    [
        ("mailer latency rose 5% at 14:04", "rose percent1 more time name1 at clock1", "fail"),
        ("errors fell 100% at 14:05", "fell percent1 more count failed at clock1", "pass"),
        ("errors fell at 15:00", "fell count failed at clock1", "uncertain"),
        ("mailer has the fewest errors", "bottom service count failed is name1", "pass"),
        ("mailer time by http.route", "by key1 avg name1", "/orders: 4 ms"),
        ("orders never returned 500", "no name1 code num1", "uncertain"),
        ("each request calls mailer at least once", "each count name1 is least 1", "fail"),
        ("ordrs did not cause the errors", "not cause failed is * ordrs *", "uncertain"),
        ('no log mentions "lace"', "no logs says text1", "pass"),
        ("over 100 requests per hour", "rate requests is over num1", "pass"),
        ("over 1 request a second in the last 1 minute", "rate requests is over num1 recent dur1", "fail"),
        ("total duration of the requests", "sum of * duration * requests", "6.98 s"),
        ("how many messages waited over 2 s", "count consume waited over dur1", "0"),
        ("how many messages waited over 1.9 s", "count consume waited over dur1", "10"),
        ("mailer picks up messages within 1 s", "all name1 consume are waited most dur1", "fail"),
        ("when did the backlog begin", "first consume delayed", "2026-03-14 14:00:02"),
        ("what did the slowest request return", "list code requests slowest", "200"),
        ("orders recovered by the end", "no name1 failed finally", "pass"),
        ("requests failed from the start", "some requests failed initially", "fail"),
        ("latency was higher from 14:05 to 14:07", "rose time requests during clock1 clock2", "pass"),
        ("how many requests ran over 3 queries", "by trace count db is over num1", "10 in all"),
        ("which endpoint has an n+1", "list * endpoint * looped", "GET /search"),
        ("POST calls mailer", "some name1 calls name2", "pass"),
        ("only acme customers saw failures", "all requests failed are * acme customers *", "pass"),
        ("how many queries ran for acme", "count db * acme *", "3"),
        ("what is the error rate", "share spans are failed", "15%"),
        ("in how many requests did a query run", "count db", "20"),
        ("mailer returned 200", "some name1 code num1", "uncertain"),
        ("requests are slow because of gc", "bottleneck requests is says * gc *", "uncertain"),
        ("every search trace has at least 8 spans", "each count spans with * search * is least num1", "pass"),
        ("0% of requests took over 1 s", "share requests are took over dur1 is percent1", "fail"),
        ("requests take between 10 and 40 ms", "time requests is between dur1 dur2", "uncertain"),
        ("over 100 requests/min", "rate requests is over num1", "fail"),
        ("over 1 requests/min", "rate requests is over num1", "pass"),
        ("total tokens rose at 14:01", "rose sum of * tokens * spans at clock1", "fail"),
        ("tokens are never over 0.1kb", "no * tokens * over num1", "fail"),
        ("tokens are never over 1 kb", "no * tokens * over num1", "pass"),
        ("which service finishes last", "latest service spans", "gateway"),
        ("which gateway route has an n+1", "list operation name1 looped", "GET /search"),
        ("how many Place calls did orders serve", "count name2 calls name1", "10"),
        ("what token counts were used", "list * token counts * spans", "120"),
        ("the tests caused the errors", "cause failed is * tests *", "uncertain"),
        ("which step takes longest in search", "top operation sum spans inside * search *", "query"),
        ("what comes after Place", "earliest service spans following name1", "mailer"),
    ],
)
def test_a_query_keeps_its_meaning(grounds_over, run, models, monkeypatch, claim, query, result):
    proposing(monkeypatch, models, (query, 0.99))
    monkeypatch.setattr(models, "compare", lambda sentence, wording: 0.99)
    report = run(claim, grounds_over(incident()))
    assert (report.answer or report.verdict).startswith(result)


@pytest.mark.parametrize("codes", [(504, 200), (200, 500)])
def test_each_call_in_a_chain_has_its_own_status_code(grounds_over, run, models, monkeypatch, codes):
    outer = span(None, "proxy", "POST", 0, 9, False, "server")
    inner = span(outer, "shop", "POST", 1, 8, False, "server")
    outer.attributes, inner.attributes = ({"http.status_code": code} for code in codes)
    proposing(monkeypatch, models, ("all http are code num1", 0.99))
    assert run("every HTTP response was a 200", grounds_over(export(outer, inner))).verdict == "fail"


def proposing(monkeypatch, models, *queries):
    monkeypatch.setattr(models, "translate", lambda sentence, grammar: list(queries))


@pytest.mark.parametrize(
    ("claim", "query"),
    [
        ("payment never times out", "some name1 timeout"),
        ("payment never times out", "no name1 failed"),
        ("checkout calls payment", "some name2 calls name1"),
        ("payment was retried", "some name1"),
        ("every payment call took under 1 s", "all name1 are took over dur1"),
    ],
)
def test_a_wrong_translation_is_never_high_however_sure_the_translator_is(
    grounds_of, run, models, monkeypatch, claim, query
):
    proposing(monkeypatch, models, (query, 0.99))
    outcome = run(claim, grounds_of())
    assert not outcome.ok or outcome.confidence != "high"


def test_a_translation_that_fails_is_replaced_by_the_next(grounds_of, run, models, monkeypatch):
    proposing(monkeypatch, models, ("some name1", 0.1), ("no name1 timeout", 0.09))
    first = run("payment never times out", grounds_of()).reasoning_steps[0]
    assert ("no timed-out payment" in first.claim, len(first.attempts)) == (True, 1)


def test_a_translation_is_tested_by_others_and_is_never_certain(grounds_of, run):
    first = run("payment has errors", grounds_of()).reasoning_steps[0]
    assert (first.proposed_by, first.verification.checks[1].witness) == ("translator", "code and comparer")
    assert 0.85 < first.confidence < 1


def test_a_refusal_names_the_word_and_offers_claims_that_work(grounds_of, run):
    reason = run("payment ran out of cpu", grounds_of()).reason
    assert "“cpu” was not understood" in reason
    offered = reason.partition("such as “")[2].removesuffix("”.").split("” or “")
    assert len(offered) == 3 and all(run(claim, grounds_of()).ok for claim in offered)


@pytest.mark.parametrize(("verified", "verdict"), [(True, "pass"), (False, "fail")])
def test_the_analyst_picks_between_two_likely_readings(with_models, monkeypatch, verified, verdict):
    proposing(monkeypatch, with_models.models, ("some name1 failed", 0.5), ("all name1 are failed", 0.45))
    report = with_models.check("payment calls fail", [SAMPLE]).result()
    last = report.reasoning_steps[-1]
    assert report.verdict == "uncertain"
    assert "(1) there are failed payment spans, and not (2) all payment spans are failed" in last.assumptions[0]
    with_models.history.mark(report.id, last.number, last.assumptions[0], verified, "")
    again = with_models.rerun(report.id).result()
    assert (again.verdict, again.reasoning_steps[0].proposed_by) == (verdict, "analyst")


def test_a_ruling_teaches_a_name_to_its_own_project(with_models):
    report = with_models.check("tillpoint has errors", [SAMPLE]).result()
    assert report.finding == "not_addressed"
    with_models.history.mark(report.id, 1, report.reasoning_steps[0].assumptions[0], False, "payment")
    assert with_models.check("tillpoint timed out", [SAMPLE]).result().verdict == "pass"
    with_models.project = "another"
    assert with_models.check("tillpoint timed out", [SAMPLE]).result().verdict == "uncertain"


def test_a_window_keeps_whole_traces_and_is_kept_for_a_rerun(with_models):
    report = with_models.check("no span failed", [SAMPLE], since="09:31").result()
    assert (report.verdict, "Only the time from" in report.limitations[-1]) == ("pass", True)
    assert with_models.rerun(report.id).result().verdict == "pass"
    assert with_models.check("no span failed", [SAMPLE], until="2026-03-14T10:31+01:00").result().verdict == "fail"
    for since, cause in {"11:00": "Nothing starts", "soon": "not one clear time", "9:30 CST": "not one clear"}.items():
        with pytest.raises(InputError, match=cause):
            with_models.check("no span failed", [SAMPLE], since=since).result()


def test_rules_and_diagnosis_load_no_model(workspace):
    assert [run.result().verdict for run in workspace.traces.assert_rules("never failed", [SAMPLE])] == ["fail"]
    assert workspace.traces.diagnose([SAMPLE]).result().ok and workspace.traces.search("failed & {}", [SAMPLE])
    assert workspace.traces.search("http get /cart/{id}", [SAMPLE]) == []
    assert "models" not in vars(workspace)
    assert workspace.check("share requests failed_requests < 1", [SAMPLE]).result().verdict == "pass"
