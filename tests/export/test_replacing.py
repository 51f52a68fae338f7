"""What an export may replace: an empty file, or an export that nobody has edited."""

import json
import shutil
from pathlib import Path

import docx
import openpyxl
import pytest
from scripted import CHECKOUT

from verify_tui.export import GRID_ENDINGS, export_junit, export_precedents, export_run
from verify_tui.export.files import render
from verify_tui.export.target import write_export
from verify_tui.schema import InputError
from verify_tui.workspace import Workspace

UNSEALED = sorted(Path(__file__).with_name("version-0.1").glob("[!.]*"))


def assert_kept(path, workspace, run):
    before = path.read_bytes()
    with pytest.raises(InputError, match="is not replaced"):
        export_junit(workspace, [run], path)
    assert path.read_bytes() == before


def annotate(path):
    if path.suffix == ".docx":
        document = docx.Document(path)
        document.add_paragraph("Ask counsel.")
        document.save(path)
    elif path.suffix == ".xlsx":
        book = openpyxl.load_workbook(path)
        book["Grid"]["B2"] = "Ask counsel."
        book.save(path)
    else:
        path.write_bytes(path.read_bytes() + b"Ask counsel.\n")


@pytest.mark.parametrize("ending", GRID_ENDINGS)
def test_an_export_is_replaced_until_it_is_edited(ending, awkward_review, workspace, leaky_run, tmp_path):
    target = tmp_path / f"grid{ending}"
    target.touch()
    write_export(target, render(awkward_review, ending), ending)
    export_junit(workspace, [leaky_run], target)
    assert b"<testsuites" in target.read_bytes()
    write_export(target, render(awkward_review, ending), ending)
    annotate(target)
    assert_kept(target, workspace, leaky_run)


@pytest.mark.parametrize("keeps_seal", [True, False])
def test_one_changed_word_is_an_edit(workspace, leaky_run, tmp_path, keeps_seal):
    export_run(workspace, leaky_run.id, memo := tmp_path / "memo.md")
    text = memo.read_bytes().replace(b"Fail", b"Pass")
    memo.write_bytes(text if keeps_seal else text.rpartition(b"\n<!--")[0])
    assert_kept(memo, workspace, leaky_run)


@pytest.mark.parametrize("old", UNSEALED, ids=lambda path: path.name)
def test_an_export_of_the_first_version_is_replaced_unless_it_was_edited(old, workspace, leaky_run, tmp_path):
    target = Path(shutil.copy(old, tmp_path))
    export_junit(workspace, [leaky_run], target)
    assert b"<testsuites" in target.read_bytes()
    annotate(Path(shutil.copy(old, tmp_path)))
    assert_kept(target, workspace, leaky_run)


def test_a_contract_that_quotes_an_export_is_kept_also_behind_a_link(workspace, leaky_run, tmp_path):
    export_run(workspace, leaky_run.id, memo := tmp_path / "memo.md")
    old = Path(__file__).with_name("version-0.1") / "memo.md"
    (tmp_path / "link.md").symlink_to(contract := tmp_path / "nda.md")
    for quoted in (memo, old):
        contract.write_bytes(b"# NDA\n\nThe parties accept this memo.\n\n" + quoted.read_bytes())
        assert_kept(contract, workspace, leaky_run)
        assert_kept(tmp_path / "link.md", workspace, leaky_run)


def test_precedents_lose_their_secrets_and_still_import(real_models, workspace, tmp_path):
    (doc := tmp_path / "runbook.md").write_text("Use DB_PASSWORD=hunter2.\n\n- The payment service never fails.\n")
    report = workspace.traces.against_docs([doc], [CHECKOUT]).result()
    workspace.history.rule(report.id, "rejected", "see token=abc123xyz", "supported")
    export_precedents(workspace, target := tmp_path / "precedents.json")
    assert not any(secret in target.read_text("utf-8") for secret in ("hunter2", "abc123xyz"))
    assert json.loads(target.read_bytes())["format"] == 1 and not target.stat().st_mode & 0o077
    with Workspace(tmp_path / "other.db") as other:
        assert other.history.import_precedents(target) == 1
        [precedent] = other.history.rulings.precedents()
        assert "never fails" in other.history.rulings.document(precedent.text_id).text[slice(*precedent.spans[0])]
        assert other.history.import_precedents(Path(__file__).with_name("version-0.1") / "precedents.json") == 1


def test_a_rule_is_added_only_to_a_file_of_rules(workspace, tmp_path):
    for rule in ("never { status = error }", "exists { duration > 1s }"):
        workspace.traces.save_rule(rule, tmp_path / "ci.rules")
    assert len((tmp_path / "ci.rules").read_text().split("}")) == 3
    (tmp_path / "nda.md").write_text("# NDA\n\nKeep it secret.\n")
    with pytest.raises(InputError, match="not a file of rules"):
        workspace.traces.save_rule("never { status = error }", tmp_path / "nda.md")
    assert (tmp_path / "nda.md").read_text() == "# NDA\n\nKeep it secret.\n"
