import json
from datetime import date

import pytest

from verify_tui.export.saved import SavedReview, SavedRow, SavedRun
from verify_tui.schema import (
    AssumptionMark,
    Attempt,
    Check,
    Correction,
    Downgrade,
    Draft,
    Evidence,
    Refusal,
    Report,
    Ruling,
    SourceId,
    Step,
    Verification,
)
from verify_tui.workspace import Workspace

SOURCE = SourceId(path="租约_[draft].pdf", sha256="ab" * 32, text_id="1" * 16)
QUOTE = "1. 租金每月港币 HK$48,000。\n# <script>alert(1)</script> *not bold* | [a](b) &amp;\x1b[31m\x00\n\n- ____ =1+1"


@pytest.fixture
def awkward():
    when = "2026-03-02T10:00:00+00:00"
    """One report with everything that a format could get wrong."""
    quote = Evidence(
        type="doc", ref="doc:1:0-9", content=QUOTE, supports="fail", location="租约_[draft].pdf, page 2, clause 4.1"
    ).but(deciding="每月港币 HK$48,000。\n# <script>")
    total = Evidence(type="calculation", ref="sum:1", content="48,000 * 12 = 576,000", supports="fail")
    wrong = Check(name="calculation", method="m", result="failed", detail="It is wrong.", expected="12", actual="21")
    wrong = wrong.but(witness="code")
    read = Check(name="fact", method="m", result="passed", detail="It agrees.", witness="the second reader")
    passed = Verification(passed=True, checks=[read], failed_checks=[], verified_assumptions=["Rent is in HKD."])
    failed = Verification(passed=False, checks=[wrong], failed_checks=["calculation"])
    first = Step(
        number=1,
        type="calculation",
        claim="A year costs HK$576,000.",
        reasoning="Twelve months of clause 4.1.",
        proposed_by="the checker",
        evidence=[quote, total],
        assumptions=["Rent is in HKD.", "No <b>rent-free</b> period applies."],
        verification=passed,
        confidence=0.8,
        own_confidence=0.95,
        attempts=[Attempt(draft=Draft(type="calculation", claim="A year has 21 months."), verification=failed)],
    )
    last = first.but(number=2, type="conclusion", depends_on=[1], reasoning="", assumptions=[], attempts=[])
    report = Report(
        id="12e345678901",
        created="2026-03-01T09:30:00+00:00",
        claim="=SUM(A1) rent is under $500,000 & <i>fixed</i>",
        check="rent",
        severity="high",
        guidance="Escalate.",
        party=["Tenant"],
        sources=[SOURCE],
        models={"checker": "cd" * 32},
        verdict="fail",
        finding="contradicted",
        answer="<r>HK$576,000</r>",
        conclusion="@rent is HK$576,000 a year (每年).",
        confidence="medium",
        claimed_confidence="high",
        reliability="medium",
        chain_confidence=0.8,
        downgrades=[Downgrade(from_="high", to="medium", reason="two pieces of evidence")],
        evidence=[quote, total],
        reasoning_steps=[first, last],
        limitations=["Page 3 could not be read."],
        warnings=[],
        caveats=[],
        review_state="rejected",
        correction=Correction(
            verdict="pass",
            finding="supported",
            answer="<r>HK$476,000</r>",
            place="租约_[draft].pdf, page 4, clause 9",
            reason="-See the <script> rider.",
            who="analyst",
            when=when,
        ),
    )
    trail = [
        AssumptionMark(step=1, assumption="Rent is in HKD.", verified=True, who="analyst", when=when),
        Ruling(state="rejected", reason="-See the rider.", finding="supported", ref="r", who="analyst", when=when),
    ]
    return SavedRun(report, trail, places={"r": "租约_[draft].pdf, page 4, clause 9"})


@pytest.fixture
def awkward_review(awkward):
    refusal = Refusal(id="2" * 12, claim="Is there a cap?", check="cap", sources=[SOURCE], reason="No page was read.")
    rows = [
        SavedRow(
            SOURCE.path, [SOURCE], {"cap": SavedRun(refusal), "rent": awkward}, date(2026, 9, 30), ["unread pages"]
        ),
        SavedRow("=cmd.pdf", [], {}, error="Cannot read =cmd.pdf: it is empty."),
    ]
    checks = {"cap": refusal.claim, "rent": awkward.outcome.claim, "question-1": "Who repairs?"}
    return SavedReview("lease", checks, rows, date(2026, 3, 1), ["Tenant"])


@pytest.fixture
def workspace(tmp_path):
    with Workspace(db=tmp_path / "history.json") as opened:
        yield opened


@pytest.fixture
def leaky_run(workspace, tmp_path):
    """A saved run whose evidence holds a password."""
    span = {"traceId": "a" * 32, "spanId": "b" * 16, "name": "login", "startTimeUnixNano": "1700000000000000000"}
    span |= {"endTimeUnixNano": "1700000001000000000", "status": {"code": 2, "message": "bad password=hunter2"}}
    resource = {"attributes": [{"key": "service.name", "value": {"stringValue": "auth"}}]}
    export = tmp_path / "client-x" / "spans.json"
    export.parent.mkdir()
    export.write_text(json.dumps({"resourceSpans": [{"resource": resource, "scopeSpans": [{"spans": [span]}]}]}))
    return next(workspace.traces.assert_rules("never { status = error }", [export])).result()
