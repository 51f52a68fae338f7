from pathlib import Path

import pytest
from incidents.reviews import failed_checks, outcome

from verify_tui.documents import read_document
from verify_tui.incidents.reviews.runbooks import against_docs
from verify_tui.telemetry import read_telemetry

SAMPLES = Path(__file__).parents[2] / "sample_traces"


@pytest.fixture
def job(grounds_over):
    sources = [read_telemetry(SAMPLES / "checkout.json")]
    return lambda text: against_docs([read_document(Path("runbook.md"), text.encode())], grounds_over(sources))


def test_the_sample_runbook(job):
    report = outcome(job((SAMPLES / "runbook.md").read_text()))
    assert (report.verdict, report.confidence) == ("fail", "high")
    assert [part.finding[0] for part in report.parts] == list("ssscc" + "ss")
    against = [piece for piece in report.evidence if piece.supports == "fail"]
    assert "Checkout triggers a refund." in [piece.content for piece in against if piece.type == "doc"]
    assert any("Refund" in piece.content for piece in against if piece.type == "trace")
    untested = [note for note in report.limitations if note.startswith("Not tested")]
    assert len(untested) == 2 and "friendly" in untested[0] and "Support tickets" in untested[1]


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("Roll back if payment has errors.", "fail"),
        ("Roll back the release when auth has errors.", "pass"),
        ("If `payment` times out, then roll back.", "fail"),
        ("Roll back if auth has errors or payment has errors.", "fail"),
        ("Roll back if auth has errors and payment has errors.", "pass"),
        ("## Rollback criteria\n\n1. Auth has errors.\n2. Payment has errors.", "fail"),
        ("The following must never happen:\n\n- checkout calls payment", "fail"),
        ("`never { status = error }`", "fail"),
        ("Payment must not fail.", "fail"),
        ("Auth has no errors. Roll back if payment burns through its budget.", "uncertain"),
        (
            "Auth has no errors.\n\nRoll back if all of these hold:\n\n- payment failed\n- checkout calls payment",
            "uncertain",
        ),
        ("Auth must not have errors. Checkout should call payment.", "pass"),
        ("Auth has no errors.\n\n## Symptoms\n\n- Auth times out.", "pass"),
        ("Auth has no errors. Do not roll back if payment has errors.", "pass"),
        ("Auth has no errors.\n\nRoll back if all of these hold:\n\n- payment has errors\n- auth has errors", "pass"),
    ],
)
def test_wordings(job, text, verdict):
    assert outcome(job(text)).verdict == verdict


def test_a_pass_with_untested_statements_is_not_high(job):
    report = outcome(job("Auth has no errors. Roll back if customers complain."))
    assert (report.verdict, report.confidence) == ("pass", "medium")


def test_a_document_with_nothing_to_test_is_refused(job):
    assert "must be kind" in outcome(job("Everyone must be kind.")).reason


def test_a_met_condition_cannot_be_concluded_to_pass(job):
    report = outcome(job("Roll back if payment has errors."), lambda d: d.but(finding=d.finding and "supported"))
    assert (report.verdict, failed_checks(report)) == ("uncertain", {"logic"})
