"""A database from each version must open whole in every later one."""

import json
import lzma
from pathlib import Path

import pytest

from verify_tui.presentation import result_of
from verify_tui.schema import Report
from verify_tui.store.database import VERSION
from verify_tui.workspace import Workspace


def unpacked(tmp_path, version):
    packed = Path(__file__).parent / "fixtures" / f"version-{version}.db.xz"
    (tmp_path / "old.db").write_bytes(lzma.decompress(packed.read_bytes()))
    return tmp_path / "old.db"


def holds(now, saved):
    """Whether everything that was saved is still there, whatever fields have been added."""
    if isinstance(saved, dict):
        return all(holds(now[key], value) for key, value in saved.items())
    if isinstance(saved, list):
        return len(now) == len(saved) and all(map(holds, now, saved))
    return now == saved


def test_runs_from_before_witnesses_lose_nothing_and_keep_their_verdicts(tmp_path):
    with Workspace(unpacked(tmp_path, 1), project="supply") as workspace:
        for run in workspace.history.find():
            saved = workspace.database.value("SELECT original FROM reports WHERE run_id = ?", run.id)
            assert '"deciding"' not in saved and '"asks"' not in saved
            outcome = workspace.history.load(run.id, original=True)
            assert result_of(run.ending) == result_of(outcome)
            outcome = outcome.but(review_state="pending", correction=None) if isinstance(outcome, Report) else outcome
            assert holds(outcome.model_dump(mode="json"), json.loads(saved))
            assert result_of(outcome).word == run.verdict


def test_a_saved_question_keeps_its_answer_and_witnesses(tmp_path):
    with Workspace(unpacked(tmp_path, 2), project="questions") as workspace:
        [run] = workspace.history.find()
        step = workspace.history.load(run.id).reasoning_steps[0]
        assert (result_of(run.ending).word, step.proposed_by) == ("No", "the checker") and step.evidence[0].deciding


def test_a_saved_correction_still_leads(tmp_path):
    with Workspace(unpacked(tmp_path, 3), project="drafts") as workspace:
        [run] = workspace.history.find()
        report = workspace.history.load(run.id)
        assert (result_of(run.ending).word, result_of(report).word, report.answer) == ("45 days", "45 days", "30 days")


@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_it_opens_whole(tmp_path, version):
    with Workspace(unpacked(tmp_path, version), project="supply") as workspace:
        history = workspace.history
        refusal, trace, balance, law = (history.load(run.id) for run in history.find())
        assert (refusal.ok, trace.verdict, balance.verdict, law.verdict) == (False, "fail", "pass", "fail")
        [document] = history.documents(law)
        assert document.text[slice(*document.locate(law.evidence[0].ref))] == law.evidence[0].content
        assert trace.evidence[0].ref in {span.ref for span in history.telemetry(trace)[0]}
        assert [entry.who for entry in history.trail(balance.id)] == ["analyst", "analyst"]
        assert len(balance.caveats) == len(history.load(balance.id, original=True).caveats) - 1
        assert [precedent.finding for precedent in history.rulings.precedents()] == ["contradicted", "contradicted"]
        assert workspace.our_names == ["Supplier"]
        assert history.rule(trace.id, "adopted").review_state == "adopted"
