import shutil

import pytest
from scripted import CHECKOUT, SUPPLY

from verify_tui.schema import InputError
from verify_tui.workspace import Workspace

pytestmark = pytest.mark.usefixtures("real_models")

BALANCE = "Is the breach clause unfavourable to the Supplier?"


@pytest.fixture
def run_id(workspace):
    return workspace.check("checkout never triggers a refund", [CHECKOUT]).result().id


def test_rulings_follow_the_allowed_transitions_and_leave_a_trail(workspace, run_id):
    history = workspace.history
    with pytest.raises(InputError, match="is pending, so it can only become"):
        history.rule(run_id, "overturned", "too soon")
    with pytest.raises(InputError, match="Give a reason"):
        history.rule(run_id, "rejected", " ")
    for state, reason in (("doubtful", ""), ("adopted", ""), ("overturned", "a test order"), ("rejected", "expected")):
        assert history.rule(run_id[:6], state, reason).review_state == state
    assert [ruling.state for ruling in history.trail(run_id)] == ["doubtful", "adopted", "overturned", "rejected"]
    assert history.load(run_id).review_state == "rejected"


def test_a_ruling_on_a_trace_claim_is_named_next_time_until_it_is_overturned(workspace, run_id):
    def named():
        report = workspace.check("Checkout never triggers a refund.", [CHECKOUT]).result()
        return [piece.ref for piece in report.evidence if piece.ref.startswith("precedent")]

    workspace.history.rule(run_id, "adopted")
    assert named() == [f"precedent:{run_id}"]
    workspace.history.rule(run_id, "overturned", "wrong export")
    assert named() == []


def test_the_queue_puts_doubt_first_and_the_dashboard_counts_rulings(workspace, run_id):
    passed = workspace.check("checkout calls payment", [CHECKOUT]).result()
    assert not workspace.history.queue()
    for one in (passed.id, run_id):
        workspace.history.enqueue(one)
    assert [run.id for run in workspace.history.queue()] == [run_id, passed.id]
    workspace.history.rule(run_id, "rejected", "Expected.")
    workspace.history.adopt_all([run_id, passed.id])
    board = workspace.history.dashboard()
    assert (board.overall.rate, board.by_verdict["pass"].rate, board.by_verdict["fail"].rate) == (0.5, 1, 0)
    assert (board.rejection_reasons, workspace.history.queue()) == ([("Expected.", 1)], [])


def test_projects_do_not_see_each_other(workspace, run_id):
    with Workspace(project="other") as other:
        assert (other.history.find(), len(other.history.find(all_projects=True))) == ([], 1)


def test_a_trace_run_reopens_with_its_spans_after_the_export_is_gone(workspace, tmp_path):
    export = shutil.copy(CHECKOUT, tmp_path)
    report = workspace.check("checkout never triggers a refund", [export]).result()
    (tmp_path / CHECKOUT.name).write_text("{}")
    spans, _ = workspace.history.telemetry(report)
    assert {piece.ref for piece in report.evidence if piece.type == "trace"} <= {span.ref for span in spans}
    assert "has changed" in workspace.history.changed_sources(report)[0]


def test_a_contract_run_reopens_whole_after_its_file_has_moved(with_models, tmp_path):
    report = with_models.check("PRC law governs", [shutil.copy(SUPPLY, tmp_path)]).result()
    (tmp_path / SUPPLY.name).unlink()
    with Workspace() as later:
        saved = later.history.load(report.id)
        [document] = later.history.documents(saved)
        assert saved.model_dump() == report.model_dump()
        assert document.text[slice(*document.locate(saved.evidence[0].ref))] == saved.evidence[0].content
        assert "has moved" in later.history.changed_sources(saved)[0]
        assert later.rerun(saved.id).result().verdict == "fail"


def test_marking_assumptions_recomputes_the_report_and_keeps_the_original(with_models):
    history = with_models.history
    report = with_models.check(BALANCE, [SUPPLY]).result()
    step = next(step for step in report.reasoning_steps if step.assumptions)
    for number in range(1, len(step.assumptions) + 1):
        marked = history.mark(report.id, step.number, number, True, "asked counsel")
    assert (report.confidence, marked.confidence, marked.caveats) == ("medium", "high", [])
    assert history.mark(report.id, step.number, 1, False).verdict == history.find()[0].verdict == "uncertain"
    assert history.load(report.id, original=True).model_dump() == report.model_dump()
    again = with_models.rerun(report.id).result()
    assert again.reasoning_steps[step.number - 1].verification.failed_checks == ["sufficiency"]
    with pytest.raises(InputError, match="no assumption 9"):
        history.mark(report.id, step.number, 9, True)


@pytest.mark.parametrize("how", ["project", "source"])
def test_deleting_really_removes_the_text(with_models, how):
    report = with_models.check("PRC law governs", [SUPPLY]).result()
    with_models.history.rule(report.id, "adopted")

    def stored():
        return b"".join(file.read_bytes() for file in with_models.database.path.parent.glob("verify-tui.db*"))

    [packed] = with_models.database.rows("SELECT document FROM texts")[0]
    assert b"Special Administrative Region" in stored() and packed[100:140] in stored()
    with_models.projects.delete("default") if how == "project" else with_models.delete_source(SUPPLY)
    assert b"Special Administrative Region" not in stored() and packed[100:140] not in stored()
    assert with_models.history.find() == with_models.history.rulings.precedents() == []


def test_a_rerun_does_not_pass_an_older_readers_text_off_as_current(with_models, tmp_path, monkeypatch):
    (contract := tmp_path / "law.txt").write_text("This Agreement is governed by the laws of England.")
    earlier = with_models.check("English law governs", [contract]).result()
    monkeypatch.setattr("verify_tui.documents.READER_VERSION", 1_000)
    with Workspace() as upgraded:
        upgraded.rerun(earlier.id).result()
        assert upgraded.database.value("SELECT max(reader) FROM files") < 1_000
        upgraded.check("English law governs", [contract]).result()
        assert upgraded.database.value("SELECT max(reader) FROM files") == 1_000


@pytest.mark.parametrize(("claim", "party"), [("caf\udce9 may terminate", "Buyer"), ("We may terminate", "caf\udce9")])
def test_stray_bytes_in_a_claim_or_a_name_are_refused(with_models, claim, party):
    with_models.party = [party]
    with pytest.raises(InputError, match="not valid UTF-8"):
        with_models.check(claim, [SUPPLY]).result()


def test_a_rerun_keeps_to_the_traces_that_were_picked(workspace):
    claim, spans = "checkout never triggers a refund", workspace.sources.open(CHECKOUT).spans
    refunded = {span.trace_id for span in spans if "refund" in span.service}
    healthy = next(span.trace_id for span in spans if span.trace_id not in refunded)
    first = workspace.check(claim, [CHECKOUT], [healthy]).result()
    assert workspace.check(claim, [CHECKOUT]).result().verdict == "fail"
    assert workspace.rerun(first.id).result().verdict == first.verdict != "fail"
