import pytest
from scripted import PlainGrounds, ScriptedDrafter, conclusion, observation, piece, run

from verify_tui.chain import without_assuming
from verify_tui.schema import Draft, Drafted, Verified

THREE = (piece("a"), piece("b"), piece("c"))


def test_each_step_is_verified_before_the_next_is_drafted():
    report, events = run(ScriptedDrafter(observation(*THREE), conclusion(1)))
    assert [type(event) for event in events] == [Drafted, Verified, Drafted, Verified]
    assert (report.verdict, report.finding, report.confidence) == ("pass", "supported", "high")
    checks = [check.name for check in report.reasoning_steps[0].verification.checks]
    assert checks == ["reference", "fact", "logic", "calculation", "sufficiency"]


def test_a_failed_step_is_redrafted_with_its_failure_and_the_attempt_stays():
    drafter = ScriptedDrafter([observation(assertion="wrong"), observation(*THREE)], conclusion(1))
    report, _ = run(drafter)
    assert drafter.feedback[0].verification.failed_checks == ["fact"]
    assert (report.verdict, len(report.reasoning_steps[0].attempts)) == ("pass", 1)


def test_after_two_redrafts_the_step_stands_at_0_3_and_the_verdict_is_uncertain():
    attempts = [observation(assertion="wrong")] * 3 + [observation(*THREE)]
    report, _ = run(ScriptedDrafter(attempts, conclusion(1)))
    assert [step.confidence for step in report.reasoning_steps] == [0.3, 0.3]
    assert len(report.reasoning_steps[0].attempts) == 3
    assert (report.verdict, report.finding, report.confidence) == ("uncertain", "undecided", "low")
    assert report.warnings[0] == "Step 1 failed the fact check."


def test_an_invented_quote_appears_only_under_its_attempt():
    invented = piece("nowhere", content="words that no contract has")
    report, _ = run(ScriptedDrafter(observation(piece("a"), invented), conclusion(1)))
    step = report.reasoning_steps[0]
    assert step.verification.failed_checks == ["reference"]
    assert invented in step.attempts[0].draft.evidence
    assert invented.content not in report.but(reasoning_steps=[step.but(attempts=[])]).model_dump_json()


def test_an_altered_quote_fails_although_its_ref_exists():
    report, _ = run(ScriptedDrafter(observation(piece("a"), piece("b", content="not b")), conclusion(1)))
    assert report.reasoning_steps[0].verification.failed_checks == ["reference"]


@pytest.mark.parametrize(
    ("draft", "check"),
    [
        (conclusion(), "logic"),
        (conclusion(7), "logic"),
        (Draft(type="observation", claim="unfounded", depends_on=[1]), "sufficiency"),
    ],
)
def test_a_step_must_rest_on_something_real(draft, check):
    _, events = run(ScriptedDrafter(observation(), draft, conclusion(1)))
    assert check in events[3].step.verification.failed_checks


def test_ten_steps_without_a_conclusion_are_refused_and_kept():
    refusal, _ = run(ScriptedDrafter(*[observation()] * 10, conclusion(1)))
    assert not refusal.ok
    assert "Supply" in refusal.reason
    assert len(refusal.reasoning_steps) == 10


def test_a_conclusion_may_be_the_tenth_step():
    assert run(ScriptedDrafter(*[observation()] * 9, conclusion(9)))[0].ok


def test_a_chain_with_no_valid_evidence_is_refused():
    refusal, _ = run(ScriptedDrafter(observation(piece("nowhere")), conclusion(1)))
    assert "No step has valid evidence" in refusal.reason


def test_one_contradicted_part_fails_a_compound_claim_without_counting_as_conflict():
    first = ScriptedDrafter(observation(*THREE), conclusion(1), claim="one")
    second = ScriptedDrafter(observation(piece("d", "fail")), conclusion(3, finding="contradicted"), claim="two")
    report, _ = run(first, second)
    assert (report.verdict, report.confidence) == ("fail", "medium")
    assert [(part.claim, part.finding) for part in report.parts] == [("one", "supported"), ("two", "contradicted")]
    assert report.evidence[0].ref == "d"


def test_a_false_part_fails_a_compound_claim_even_if_another_is_doubtful():
    first = ScriptedDrafter(observation(piece("a").but(credibility=0.4)), conclusion(1), claim="one")
    second = ScriptedDrafter(observation(piece("d", "fail")), conclusion(3, finding="contradicted"), claim="two")
    report, _ = run(first, second)
    assert (report.verdict, [part.verdict for part in report.parts]) == ("fail", ["uncertain", "fail"])


def test_an_audit_has_no_step_limit_and_inherited_doubt_fails_no_step():
    later = Draft(type="inference", claim="then", depends_on=[1])
    report, _ = run(ScriptedDrafter(observation(assertion="wrong"), *[later] * 12), mode="audit")
    assert (report.verdict, len(report.reasoning_steps)) == ("fail", 13)
    assert report.conclusion.startswith("The chain breaks at step 1.")
    assert all(step.verification.passed and step.confidence == 0.3 for step in report.reasoning_steps[1:])


def test_a_rerun_redrafts_the_step_that_made_the_refuted_assumption():
    drafter = ScriptedDrafter([observation(assumptions=["no holiday"]), observation(*THREE)], conclusion(1))
    report, _ = run(drafter, grounds=without_assuming(PlainGrounds(), {"no holiday"}))
    assert report.reasoning_steps[0].attempts[0].verification.failed_checks == ["sufficiency"]
    assert (report.confidence, report.caveats) == ("high", [])
