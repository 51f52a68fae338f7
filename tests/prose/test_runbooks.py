"""Runbooks and postmortems, through the real models."""

from pathlib import Path

import pytest

SAMPLES = Path(__file__).parents[2] / "sample_traces"
CHECKOUT = SAMPLES / "checkout.json"


@pytest.fixture
def audited(with_models, tmp_path):
    def audited(text):
        (tmp_path / "runbook.md").write_text(text)
        return with_models.traces.against_docs([tmp_path / "runbook.md"], [CHECKOUT]).result()

    return audited


def by_words(report, words):
    [part] = [part for part in report.parts if words in part.claim]
    return part


def test_the_sample_runbook(audited):
    report = audited((SAMPLES / "runbook.md").read_text())
    assert (report.verdict, report.mode) == ("fail", "docs")
    assert [part.claim for part in report.parts if part.verdict == "fail"] == [
        "Charge is called at most once per trace.",
        "Checkout triggers a refund.",
    ]
    assert by_words(report, "Support tickets").status == "not_checkable"
    assert by_words(report, "status page").verdict is None
    assert any("Refund" in piece.content for piece in report.evidence if piece.supports == "fail")
    assert "pass" not in {piece.supports for piece in report.evidence}


def test_a_false_root_cause_fails_a_postmortem_and_no_sentence_is_skipped(audited):
    report = audited((SAMPLES / "postmortem.md").read_text())
    cause = by_words(report, "caused by the database")
    assert (report.verdict, cause.status) == ("fail", "contradicted")
    assert "payment" in cause.conclusion
    assert by_words(report, "nothing to fix").rests_on == [report.parts.index(cause) + 1]
    assert by_words(report, "deploy").verdict == "uncertain"
    assert by_words(report, "idempotency").status == "opinion"
    assert [part.verdict for part in report.parts[:3]] == ["pass"] * 3


def test_conditions(audited):
    all_of = "Auth has no errors.\n\nRoll back if all of these hold:\n\n- payment has errors\n- "
    verdicts = {
        "Roll back if payment has errors.": "fail",
        "Roll back the release when auth has errors.": "pass",
        "If `payment` times out, then roll back.": "fail",
        "Roll back if auth has errors or payment has errors.": "fail",
        "Roll back if auth has errors and payment has errors.": "pass",
        "## Rollback criteria\n\n1. Auth has errors.\n2. Payment has errors.": "fail",
        "The following must never happen:\n\n- checkout calls payment": "fail",
        "`never { status = error }`": "fail",
        "Payment must not fail.": "fail",
        "Auth has no errors. Roll back if customers complain.": "uncertain",
        "Auth must not have errors. Checkout should call payment.": "pass",
        "Auth has no errors.\n\n## Symptoms\n\n- Auth times out.": "pass",
        "Auth has no errors.\n\n## Symptoms\n\n- Auth timed out.": "fail",
        "Auth has no errors. Do not roll back if payment has errors.": "pass",
        f"{all_of}checkout calls payment": "fail",
        f"{all_of}auth has errors": "pass",
    }
    assert {text: audited(text).verdict for text in verdicts} == verdicts


def test_threshold_tables(audited):
    report = audited(
        "# Limits\n\n| Service | Max p95 | Owner |\n|---|---|---|\n| payment | 500 ms | payments |\n"
        "| auth | 500 ms | identity |\n\n## Rollback\n\n| Signal | Roll back at |\n|---|---|\n"
        "| payment error rate | > 5% |\n| auth error rate | > 5% |\n"
    )
    assert [part.verdict for part in report.parts] == ["fail", "pass", "fail", "pass"]


def test_a_text_that_claims_nothing_is_refused(audited):
    assert "makes no claim" in audited("# Notes\n\n## Action items\n\n- Add an alert on queue depth.").reason
