import errno
import json
import os
import shutil
import zipfile
from datetime import date
from pathlib import Path

import pytest

from verify_tui.export import GRID_ENDINGS, RUN_ENDINGS, check_target, export_junit, export_review, export_run
from verify_tui.export.masking import masked_attributes
from verify_tui.export.saved import saved_run
from verify_tui.schema import InputError, SourceId

SAMPLES = Path(__file__).parents[2] / "sample_contracts"


def text_in(path):
    if not zipfile.is_zipfile(path):
        return path.read_text(encoding="utf-8")
    with zipfile.ZipFile(path) as archive:
        return "".join(archive.read(name).decode() for name in archive.namelist() if name.endswith(".xml"))


@pytest.mark.parametrize("ending", RUN_ENDINGS)
def test_a_run_has_its_ruling_and_hash_but_no_secret_or_folder(ending, workspace, leaky_run, tmp_path):
    workspace.history.rule(leaky_run.id, "rejected", "Expected, see token=abc123xyz")
    target = tmp_path / f"memo{ending.upper()}"
    export_run(workspace, leaky_run.id[:6], target)
    text = text_in(target)
    assert all(piece in text for piece in ("spans.json", leaky_run.sources[0].sha256, "Expected, see", "b" * 16))
    assert not any(piece in text for piece in ("hunter2", "abc123xyz", "client-x"))
    export_run(workspace, leaky_run.id, target, mask=False)
    assert "hunter2" in text_in(target)


def test_junit_and_the_rule_itself_are_masked(workspace, leaky_run, tmp_path):
    rule = 'never { status = error || span.db.password = "opensesame" }'
    run = next(workspace.traces.assert_rules(rule, [leaky_run.sources[0].path])).result()
    export_junit(workspace, [run], tmp_path / "out.xml")
    export_run(workspace, run.id, tmp_path / "out.json")
    for text in map(text_in, (tmp_path / "out.xml", tmp_path / "out.json")):
        assert "password=[masked]" in text and "hunter2" not in text and "opensesame" not in text


def test_a_contract_keeps_its_prose_and_loses_its_passwords(workspace, leaky_run, tmp_path):
    contract = SourceId(path=str(tmp_path / "a.pdf"), sha256="", text_id="1")
    outcome = leaky_run.but(sources=[contract], conclusion=f"Signature: Lee, API_KEY=x1 in {contract.path}")
    assert saved_run(workspace, outcome, True, []).outcome.conclusion == "Signature: Lee, API_KEY=[masked] in a.pdf"


def test_an_attribute_is_masked_by_its_key():
    given = {"db.password": 1234, "http.request.header.cookie": ["a=b"], "url": "/?token=abc", "tokens_used": 3}
    wanted = {"db.password": "[masked]", "http.request.header.cookie": "[masked]", "url": "/?token=[masked]"}
    assert masked_attributes(given) == given | wanted
    assert masked_attributes(["app", "--password", "opensesame"]) == ["app --password [masked]"]


def test_a_changed_source_is_named(workspace, leaky_run, tmp_path):
    Path(leaky_run.sources[0].path).write_text("{}")
    export_run(workspace, leaky_run.id, tmp_path / "memo.md")
    assert "spans.json has changed since this run" in text_in(tmp_path / "memo.md")


@pytest.mark.parametrize(
    ("name", "cause"),
    [("a.pdf", "End the name in"), ("a.xlsx", "for the grid"), ("no/a.md", "no folder"), ("d.md", "is a folder")],
)
def test_a_bad_target_is_explained(name, cause, tmp_path):
    (tmp_path / "d.md").mkdir()
    with pytest.raises(InputError, match=cause):
        check_target(tmp_path / name, grid=False)


def test_sources_and_the_database_are_never_overwritten(workspace, leaky_run, tmp_path):
    source = Path(leaky_run.sources[0].path)
    os.link(source, tmp_path / "alias.json")
    for target in (source, tmp_path / "alias.json", workspace.database.path):
        before = target.read_bytes()
        with pytest.raises(InputError, match="never overwritten"):
            export_run(workspace, leaky_run.id, target)
        assert target.read_bytes() == before


def test_a_failed_write_leaves_the_earlier_file(workspace, leaky_run, tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    target = tmp_path / "memo.md"
    export_run(workspace, leaky_run.id, target, mask=False)
    earlier = target.read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        export_run(workspace, leaky_run.id, target)
    assert target.read_bytes() == earlier and not list(tmp_path.glob("*.part"))


def test_a_review_shows_later_rulings_deadlines_and_bad_files(real_models, workspace, tmp_path):
    folder = tmp_path / "client-x"
    folder.mkdir()
    shutil.copy(SAMPLES / "hk_supply_agreement.pdf", folder)
    (folder / "empty.pdf").touch()
    workspace.as_of = date(2026, 3, 1)
    review = workspace.review("commercial", [folder], ["governing-law"])
    run = review.outcomes()[1]
    workspace.history.rule(run.id, "rejected", "Read the arbitration clause.", "supported", "15.2")
    for ending in GRID_ENDINGS:
        export_review(workspace, review, tmp_path / f"grid{ending}", chains=True)
        text = text_in(tmp_path / f"grid{ending}")
        wanted = ("Read the arbitration clause.", "clause 15.1", "empty.pdf", run.models["checker"])
        assert all(piece in text for piece in wanted) and "client-x" not in text
    empty, supply = json.loads(text_in(tmp_path / "grid.json"))["contracts"]
    assert empty["error"] and supply["results"][0]["review_state"] == "rejected"
    assert supply["notice_deadline"] == review.rows[1].deadline.isoformat()
    assert "page 4, clause 15.2" in text_in(tmp_path / "grid.md")
