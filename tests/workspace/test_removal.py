"""`project remove`, judged by the raw bytes of the database and its journal."""

import json
import shutil

import pytest
from scripted import CHECKOUT, NDA, SUPPLY

from verify_tui.schema import InputError, StoreError, Verified
from verify_tui.workspace import Workspace
from verify_tui.workspace.review import Cell

pytestmark = pytest.mark.usefixtures("real_models")

CLAIM = "checkout never triggers a refund"


def stored(workspace):
    path = workspace.database.path
    return b"".join(file.read_bytes() for file in path.parent.glob(f"{path.name}*"))


def runbook(path, word):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"# Checkout\n\n- The payment service never returns an error.\n\nAsk {word} first.\n")
    return path


def ruled(workspace, doc):
    """A ruled run on a document, which needs no model."""
    report = workspace.traces.against_docs([doc], [CHECKOUT]).result()
    workspace.history.rule(report.id, "rejected", f"see {doc.stem}", "supported")
    return report.id


def texts(workspace):
    return [packed for (packed,) in workspace.database.rows("SELECT document FROM texts")]


def test_a_folder_goes_with_its_copies_and_nothing_else_does(workspace, tmp_path):
    first, second = runbook(tmp_path / "deals" / "osprey.md", "Ann"), runbook(tmp_path / "deals" / "heron.md", "Bo")
    copy = shutil.copy(first, tmp_path / "kestrel.md")
    workspace.add_sources([tmp_path / "deals"])
    workspace.regroup(second, first)
    gone = [ruled(workspace, doc) for doc in (first, second, copy)]
    traces = [*texts(workspace), b"osprey", b"heron", b"kestrel", *(run_id.encode() for run_id in gone)]
    kept = ruled(workspace, runbook(tmp_path / "deals-old" / "finch.md", "Cy"))
    assert all(trace in stored(workspace) for trace in traces)
    second.unlink()
    with Workspace() as other_window:
        assert other_window.delete_source(tmp_path / "deals") == (3, [])
    assert [trace for trace in traces if trace in stored(workspace)] == []
    assert [run.id for run in workspace.history.find()] == [p.run_id for p in workspace.history.rulings.precedents()]
    assert "Ask Cy" in workspace.history.documents(workspace.history.load(kept))[0].text
    assert workspace.projects.sources("default") == [] and first.exists()


@pytest.mark.parametrize("by", ["osprey.md", "renamed.md", "link/renamed.md"])
def test_a_renamed_file_goes_by_either_name(workspace, tmp_path, by):
    doc = runbook(tmp_path / "osprey.md", "Ann")
    (tmp_path / "link").symlink_to(tmp_path)
    workspace.add_sources([doc])
    ruled(workspace, doc)
    doc.rename(tmp_path / "renamed.md")
    assert workspace.delete_source(tmp_path / by).runs == 1
    assert texts(workspace) == [] and b"osprey" not in stored(workspace)


def test_another_project_keeps_its_runs_and_is_named(workspace, tmp_path):
    doc = runbook(tmp_path / "osprey.md", "Ann")
    ruled(workspace, doc)
    with Workspace(project="theirs") as theirs:
        run_id = ruled(theirs, doc)
        assert workspace.delete_source(doc) == (1, ["theirs"])
        assert "Ask Ann" in theirs.history.documents(theirs.history.load(run_id))[0].text
        with pytest.raises(InputError, match="has no source"):
            workspace.delete_source(doc)


def test_an_imported_precedent_goes_with_its_text(workspace, tmp_path):
    doc = runbook(tmp_path / "osprey.md", "Ann")
    with Workspace(tmp_path / "theirs.db") as theirs:
        ruled(theirs, doc)
        (tmp_path / "precedents.json").write_text(theirs.history.export_precedents(), encoding="utf-8")
    assert workspace.history.import_precedents(tmp_path / "precedents.json") == 1
    workspace.delete_source(doc)
    assert texts(workspace) == [] and b"osprey" not in stored(workspace)


def test_a_run_that_cited_its_ruling_stays_without_its_name_or_words(workspace, tmp_path):
    export = tmp_path / "osprey.json"
    export.write_text(json.dumps(json.loads(CHECKOUT.read_bytes())) + "\n\n")
    workspace.history.rule(workspace.check(CLAIM, [export]).result().id, "rejected", 'the "Heron" order was fine')
    later = workspace.check(CLAIM, [CHECKOUT]).result()
    assert "Heron" in later.evidence[-1].content
    workspace.delete_source(export)
    assert b"osprey" not in stored(workspace) and b"Heron" not in stored(workspace)
    assert workspace.history.load(later.id).evidence[-1].content == "A run that has since been deleted was rejected"


@pytest.mark.parametrize("steps_before", [1, 5])
def test_a_run_whose_source_is_removed_meanwhile_stops_and_leaves_nothing(workspace, steps_before):
    with Workspace() as other_window, pytest.raises(StoreError, match="was removed while it ran"):
        for event in workspace.check(CLAIM, [CHECKOUT]):
            if isinstance(event, Verified) and event.step.number == steps_before:
                other_window.delete_source(CHECKOUT)
    assert b"refund" not in stored(workspace)


def test_a_review_outlives_the_removal_of_another_source_but_not_of_its_own(with_models, monkeypatch):
    with_models.add_sources([CHECKOUT])
    open_case = with_models.case

    with Workspace() as other_window:

        def removing_meanwhile(documents):
            case = open_case(documents)
            other_window.delete_source(CHECKOUT)
            return case

        monkeypatch.setattr(with_models, "case", removing_meanwhile)
        assert with_models.review("commercial", [SUPPLY], ["governing-law"]).outcomes()[0].ok
        monkeypatch.setattr(with_models, "case", open_case)
        with pytest.raises(StoreError, match="was removed while it ran"):
            for event in with_models.review("nda", [NDA]):
                if isinstance(event, Cell):
                    other_window.delete_source(NDA)
    assert NDA.name.encode() not in stored(with_models)
