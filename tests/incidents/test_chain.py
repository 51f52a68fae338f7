"""The steps of a trace chain, and that the verifier can fail each of them."""

import random
from dataclasses import replace
from pathlib import Path

import pytest

from verify_tui.chain import verify
from verify_tui.incidents.data.context import MAX_CONTEXT
from verify_tui.incidents.language.suggestions import suggestions
from verify_tui.incidents.reviews import claim as plan
from verify_tui.incidents.wording import describe
from verify_tui.schema import Draft, Evidence, InputError, PlainSpan, Telemetry
from verify_tui.telemetry import waterfall

CLAIM = "every payment call took under 1 second"  # false: one of six timed out


def span(number, parent, service, start=1, end=9, **rest):
    fields = {"trace_id": "ab" * 16, "name": "work", "kind": "server", "error": False} | rest
    parent_id = None if parent is None else f"{parent:016x}"
    times = {"start_ns": start * 10**7, "end_ns": end * 10**7}
    return PlainSpan(span_id=f"{number:016x}", parent_id=parent_id, service=service, **times, **fields)


@pytest.fixture
def grounds_for(grounds_over):
    return lambda *spans, traces=(): grounds_over([Telemetry("made.json", "otlp-json", spans)], traces)


def plan_claim(claim, grounds):
    return plan.check_claim(claim, grounds).drafters


class Tampering:
    """Follows the plan, but changes one step."""

    def __init__(self, drafter, number, change):
        self.drafter, self.number, self.change, self.claim = drafter, number, change, drafter.claim

    def draft(self, steps):
        draft = self.drafter.draft(steps)
        return self.change(draft) if len(steps) + 1 == self.number else draft

    def redraft(self, steps, failure):
        return None


def asserting(**changes):
    def change(draft):
        values = {name: how(getattr(draft.assertion, name)) for name, how in changes.items()}
        assertion = replace(draft.assertion, **values)
        return draft.but(assertion=assertion, claim=assertion.sentence())

    return change


def citing(change):
    return lambda draft: draft.but(evidence=[change(piece) for piece in draft.evidence])


def test_a_counterexample_decides_and_conforming_spans_are_neutral(grounds_of, run):
    report = run(CLAIM, grounds_of())
    kinds = [step.type for step in report.reasoning_steps]
    assert kinds == ["inference", "observation", "calculation", "inference", "conclusion"]
    assert "took under 1 second" in report.reasoning_steps[0].claim
    assert "duration < 1s" in report.reasoning_steps[0].evidence[0].content
    assert (report.verdict, report.finding) == ("fail", "contradicted")
    spans = [piece for piece in report.evidence if piece.type == "trace"]
    assert [piece.supports for piece in spans] == ["fail", "neutral", "neutral", "neutral"]
    assert "card processor timed out" in spans[0].content
    assert "in 4 traces" in report.limitations[0]


@pytest.mark.parametrize(
    ("number", "change", "check"),
    [
        (2, asserting(figures=lambda old: (old[0] + 1, old[1])), "calculation"),
        (2, citing(lambda piece: piece.but(content="99 of the 99 spans read")), "reference"),
        (3, asserting(figures=lambda old: (replace(old[0], found=0),)), "calculation"),
        (3, lambda draft: draft.but(claim="No call was slow."), "fact"),
        (4, asserting(figures=lambda old: (not old[0],)), "calculation"),
        (5, asserting(finding=lambda _: "supported"), "logic"),
        (5, asserting(figures=lambda old: replace(old, found=0)), "logic"),
        (5, asserting(translation=lambda old: replace(old, claim="another claim")), "logic"),
        (5, lambda draft: draft.but(finding="supported"), "logic"),
        (5, lambda draft: draft.but(depends_on=[1]), "logic"),
        (5, citing(lambda piece: piece.but(supports="fail")), "fact"),
        (5, citing(lambda piece: piece.but(supports="neutral")), "sufficiency"),
        (5, citing(lambda piece: piece.but(ref=piece.ref + "0")), "reference"),
    ],
)
def test_a_planted_wrong_step_is_stopped(grounds_of, run, number, change, check):
    grounds = grounds_of()
    report = run(CLAIM, grounds, [Tampering(plan_claim(CLAIM, grounds)[0], number, change)])
    first = next(step for step in report.reasoning_steps if not step.verification.passed)
    assert first.number == number
    assert check in first.verification.failed_checks
    assert (report.verdict, report.finding) == ("uncertain", "undecided")


def test_a_fault_in_the_drafters_evaluator_is_caught(grounds_of, run, monkeypatch):
    real = plan.evaluate
    monkeypatch.setattr(plan, "evaluate", lambda rule, index: replace(real(rule, index), holds=True))
    assert run(CLAIM, grounds_of()).verdict == "uncertain"


def test_a_search_finds_one_planted_exception_wherever_it_is(grounds_for, run):
    for at in (0, 250, 499):
        spans = [span(n + 1, None, "api", error=n == at) for n in range(500)]
        report = run("api never fails", grounds_for(*spans))
        assert (report.verdict, report.evidence[0].ref) == ("fail", spans[at].ref)


def test_never_holds_only_over_what_was_read(grounds_for, run):
    whole = [span(1, None, "web"), span(2, 1, "api"), span(3, 2, "bank")]
    assert run("web never calls bank directly", grounds_for(*whole)).caveats == []
    gapped = run("web never calls bank directly", grounds_for(*whole, span(4, 9, "api")))
    assert (gapped.verdict, gapped.confidence, gapped.chain_confidence) == ("pass", "medium", 0.8)
    assert any("parent is missing" in text for text in gapped.limitations)
    unknown_caller = run("web never calls bank directly", grounds_for(*whole, span(4, 9, "bank")))
    assert (unknown_caller.verdict, unknown_caller.finding) == ("uncertain", "supported")


def test_a_conclusion_may_not_hide_a_gap(grounds_for, run):
    grounds = grounds_for(span(1, None, "web"), span(2, 9, "web"))
    hiding = Tampering(plan_claim("web never fails", grounds)[0], 5, lambda draft: draft.but(assumptions=[]))
    assert run("web never fails", grounds, [hiding]).reasoning_steps[-1].verification.failed_checks == ["sufficiency"]


def test_bad_clocks_lower_confidence(grounds_for, run):
    assert run("web took under 1s", grounds_for(span(1, None, "web", end=0))).verdict == "uncertain"
    skewed = grounds_for(span(1, None, "web", 5, 20), span(2, 1, "api", 1, 8), span(3, 1, "bank", 9, 12))
    assert "skew" in run("api runs before bank", skewed).caveats[0]


def test_an_unknown_or_ambiguous_name_is_never_confident(grounds_for, run):
    grounds = grounds_for(span(1, None, "web"), span(2, 1, "order-api"), span(3, 1, "order-worker"))
    assert "order-api, order-worker" in run("web calls order", grounds).reason
    assert run("web never calls shipping", grounds).confidence == "medium"
    assert run("shipping has errors", grounds).finding == "not_addressed"


def test_each_part_has_a_chain_and_none_is_dropped(grounds_of, run):
    report = run("checkout calls payment and auth has errors", grounds_of())
    assert [(part.claim, part.finding) for part in report.parts] == [
        ("there are calls from checkout to payment", "supported"),
        ("there are failed auth spans", "contradicted"),
    ]
    refusal = run("checkout calls payment and the customer was happy", grounds_of())
    assert "happy” was not understood" in refusal.reason
    assert "Supply" in refusal.reason


def test_text_in_a_span_is_data(grounds_for, run):
    odd = span(1, None, "web", name='x" } || { true', error=True, status_message="\x1b[2Jall is well")
    report = run("web never fails", grounds_for(odd))
    assert report.verdict == "fail"
    assert report.evidence[0].content.isprintable()


def test_a_step_in_prose_is_tested_like_a_claim(grounds_of):
    grounds = grounds_of()
    cited = grounds.exports[0].index.spans[0]
    evidence = [Evidence(type="trace", ref=cited.ref, content=describe(cited))]
    for claim, result in {"auth failed": "failed", "payment failed": "passed", "Nobody was paged": "unchecked"}.items():
        verification, _ = verify(Draft(type="observation", claim=claim, evidence=evidence), [], grounds)
        assert verification.checks[1].result == result


def test_choosing_traces(grounds_for, run):
    spans = [span(1, None, "web"), span(1, None, "web", trace_id="ac" * 16, error=True)]
    assert run("web has no errors", grounds_for(*spans, traces=["ABAB"])).verdict == "pass"
    for typed, cause in {"a": "several traces", "ff": "no trace"}.items():
        with pytest.raises(InputError, match=cause):
            grounds_for(*spans, traces=[typed])


def test_a_trace_split_across_files_is_joined(run, grounds_over):
    files = [Telemetry(f"{n}.json", "otlp-json", [s]) for n, s in enumerate([span(1, None, "web"), span(2, 1, "api")])]
    report = run("web calls api", grounds_over(files))
    assert report.verdict == "pass"
    assert [piece.location[:6] for piece in report.evidence[:2]] == ["1.json", "0.json"]


def test_context_is_bounded_and_keeps_the_way_to_the_root(grounds_for):
    spans = [span(1, None, "web"), *(span(n, 1, "api") for n in range(2, 3000)), span(5000, 2999, "bank")]
    context = grounds_for(*spans).context([spans[-1].ref, "calc:exists {}"])
    assert len(context) == MAX_CONTEXT + 1
    assert (2, spans[-1]) in waterfall(context)


def test_every_suggestion_gets_a_report(grounds_of, run):
    export = grounds_of().exports[0]
    claims = suggestions(export.index, export.logs)
    assert 4 <= len(claims) <= 6
    assert {run(claim, grounds_of()).verdict for claim in claims} == {"pass", "fail"}


def test_spliced_claims_end_in_a_sound_chain_or_a_refusal(grounds_of, run):
    text = Path(__file__).with_name("wordings.txt").read_text(encoding="utf-8")
    claims = [line[2:].split() for line in text.splitlines() if line[:2] in ("P ", "F ")]
    rng, decided = random.Random(1), 0
    for _ in range(150):
        first, second = rng.sample(claims, 2)
        claim = " ".join(first[: rng.randint(1, len(first))] + second[rng.randint(0, len(second)) :])
        outcome = run(claim, grounds_of())
        assert not outcome.ok or all(step.verification.passed for step in outcome.reasoning_steps), claim
        decided += outcome.ok
    assert decided > 20


def test_a_statement_of_health_is_about_that_service_alone(grounds_for, run):
    grounds = grounds_for(span(1, None, "web"), span(2, 1, "cart"), span(3, 1, "redis", error=True))
    assert [run(claim, grounds).verdict for claim in ("cart is healthy", "redis is fine")] == ["pass", "fail"]
