import pytest
from hypothesis import given
from hypothesis import strategies as st
from scripted import ScriptedDrafter, conclusion, observation, piece, run

from verify_tui.chain import with_marks
from verify_tui.chain.confidence import LEVELS
from verify_tui.presentation import lowerings
from verify_tui.schema import AssumptionMark, Draft

THREE = (piece("a"), piece("b"), piece("c"))


def report_of(*evidence, about=None, ending=None, **rest):
    return run(ScriptedDrafter(observation(*evidence, **rest), conclusion(1, **ending or {})), **about or {})[0]


def mark(verified, step=1, assumption="it holds"):
    return AssumptionMark(step=step, assumption=assumption, verified=verified, who="analyst", when="now")


def test_two_pieces_of_evidence_cap_the_badge_at_medium_with_the_reason():
    report = report_of(piece("a"), piece("b"), piece("c", "neutral"))
    assert (report.claimed_confidence, report.reliability, report.confidence) == ("high", "high", "medium")
    assert lowerings(report) == ["Claimed high, lowered to medium: two pieces of evidence."]
    assert report.model_dump()["downgrades"][0]["from"] == "high"


def test_a_quote_inside_another_is_a_repeat():
    assert report_of(piece("a long quote"), piece("long quote"), piece("other")).confidence == "medium"


def test_evidence_on_both_sides_forces_low_and_uncertain_but_keeps_the_finding():
    report = report_of(*THREE, piece("d", "fail"))
    assert (report.confidence, report.verdict, report.finding) == ("low", "uncertain", "supported")


@pytest.mark.parametrize(("side", "finding"), [("fail", "supported"), ("pass", "contradicted")])
def test_a_conclusion_against_all_of_its_evidence_is_uncertain(side, finding):
    assert report_of(piece("a", side), ending={"finding": finding}).verdict == "uncertain"


@pytest.mark.parametrize(
    ("probability", "reliability", "verdict", "warned"),
    [
        (0.85, "high", "pass", False),
        (0.84, "medium", "pass", False),
        (0.65, "medium", "pass", True),
        (0.5, "low", "pass", True),
        (0.49, "low", "uncertain", True),
    ],
)
def test_the_weakest_step_sets_reliability(probability, reliability, verdict, warned):
    report = report_of(*THREE, assertion=probability)
    assert (report.reliability, report.verdict, bool(report.warnings)) == (reliability, verdict, warned)


@pytest.mark.parametrize(("belief", "level"), [(0.8, "high"), (0.79, "medium"), (0.5, "medium"), (0.49, "low")])
def test_the_drafters_belief_can_lower_the_badge_but_sets_no_step(belief, level):
    report = report_of(*THREE, ending={"belief": belief})
    assert (report.claimed_confidence, report.confidence, report.chain_confidence) == (level, level, 1.0)


@pytest.mark.parametrize(
    ("finding", "passing", "verdict"),
    [
        ("not_addressed", None, "uncertain"),
        ("not_addressed", ["not_addressed"], "pass"),
        ("not_addressed", ["supported"], "fail"),
        ("supported", ["contradicted"], "fail"),
        ("undecided", ["supported"], "uncertain"),
    ],
)
def test_a_playbook_says_which_findings_pass(finding, passing, verdict):
    assert report_of(*THREE, about={"passing": passing}, ending={"finding": finding}).verdict == verdict


def test_verifying_an_assumption_lifts_its_cap_and_caveat():
    report = report_of(*THREE, assumptions=["it holds"])
    assert (report.chain_confidence, report.confidence, report.caveats) == (0.8, "medium", ["Step 1 assumes: it holds"])
    lifted = with_marks(report, [mark(True)])
    assert (lifted.chain_confidence, lifted.confidence, lifted.caveats, lifted.downgrades) == (1.0, "high", [], [])


def test_refuting_an_assumption_makes_its_dependants_stale_and_the_last_mark_holds():
    report = report_of(*THREE, assumptions=["it holds"])
    refuted = with_marks(report, [mark(True), mark(False)])
    assert refuted.verdict == "uncertain"
    assert [step.stale for step in refuted.reasoning_steps] == [True, True]
    assert with_marks(report, [mark(False), mark(True)]).verdict == "pass"


def test_verifying_never_turns_a_failed_check_into_a_pass():
    report = with_marks(report_of(*THREE, assumptions=["it holds"], assertion="wrong"), [mark(True)])
    assert (report.verdict, report.chain_confidence) == ("uncertain", 0.3)


@st.composite
def chains(draw):
    drafts = []
    for number in range(1, draw(st.integers(2, 10))):
        evidence = draw(
            st.lists(
                st.builds(piece, st.sampled_from("abcde"), st.sampled_from(["pass", "pass", "fail", "neutral"])),
                min_size=1,
                max_size=3,
            )
        )
        drafts.append(
            Draft(
                type="inference",
                claim="a step",
                evidence=evidence,
                depends_on=sorted(draw(st.sets(st.integers(1, number - 1)))) if number > 1 else [],
                assumptions=draw(st.sampled_from([[], [], ["it holds"]])),
                assertion=draw(st.just("wrong") | st.floats(0.01, 1) | st.just(1.0)),
            )
        )
    return [
        *drafts,
        conclusion(*sorted(draw(st.sets(st.integers(1, len(drafts)), min_size=1))), belief=draw(st.floats(0, 1))),
    ]


@given(chains())
def test_the_confidence_rules_hold_for_any_chain(script):
    report, _ = run(ScriptedDrafter(*script))
    steps = {step.number: step for step in report.reasoning_steps}
    for step in steps.values():
        assert all(step.confidence <= steps[number].confidence for number in step.depends_on)
        assert step.confidence <= (0.8 if step.assumptions else 1) and (
            step.verification.passed or step.confidence <= 0.3
        )
    assert report.chain_confidence == min(step.confidence for step in steps.values())
    assert len(report.warnings) == sum(step.confidence < 0.7 for step in steps.values())
    assert LEVELS.index(report.confidence) <= min(map(LEVELS.index, (report.claimed_confidence, report.reliability)))
    assert bool(report.downgrades) == (report.confidence != report.claimed_confidence)
    assert report.verdict == "uncertain" or (
        report.chain_confidence >= 0.5 and all(e.supports != "fail" for e in report.evidence)
    )
    assert report.confidence != "high" or sum(e.supports != "neutral" for e in report.evidence) >= 3


@given(chains())
def test_verifying_everything_never_lowers_a_step_and_no_marks_change_nothing(script):
    report, _ = run(ScriptedDrafter(*script))
    assert with_marks(report, []) == report
    lifted = with_marks(report, [mark(True, step.number) for step in report.reasoning_steps])
    assert all(
        new.confidence >= old.confidence
        for new, old in zip(lifted.reasoning_steps, report.reasoning_steps, strict=True)
    )
    assert lifted.caveats == []
