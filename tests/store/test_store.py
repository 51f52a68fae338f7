import os
import re
import sqlite3
import stat
import subprocess
import sys

import pytest
from scripted import CHECKOUT, ROOT

from verify_tui.schema import InputError, StoreError, Verified
from verify_tui.store import Database, RunFilter
from verify_tui.store.database import VERSION
from verify_tui.store.migrations import migrations
from verify_tui.workspace import Workspace

pytestmark = pytest.mark.usefixtures("real_models")

CLAIM = "checkout never triggers a refund"


def test_the_version_counts_the_migrations(tmp_path):
    import sqlite_utils

    Database(tmp_path / "new.db").close()
    database = sqlite_utils.Database(tmp_path / "new.db")
    assert (len(migrations.applied(database)), migrations.pending(database)) == (VERSION, [])


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_the_database_and_its_journal_are_private(workspace):
    workspace.check(CLAIM, [CHECKOUT]).result()
    files = list(workspace.database.path.parent.iterdir())
    assert len(files) == 3
    assert {stat.S_IMODE(file.stat().st_mode) for file in files} == {0o600}


def test_each_step_is_saved_before_it_is_shown(workspace):
    with Workspace() as other:
        for event in workspace.check(CLAIM, [CHECKOUT]):
            if isinstance(event, Verified):
                [run] = other.history.find()
                saved = other.history.load(run.id)
                assert (run.verdict, saved.ok) == ("unfinished", False)
                assert saved.reasoning_steps[-1].model_dump() == event.step.model_dump()
        assert other.history.find()[0].verdict == "fail"


def test_rulings_cannot_be_edited_even_by_sql(workspace):
    workspace.history.rule(workspace.check(CLAIM, [CHECKOUT]).result().id, "adopted")
    with pytest.raises(sqlite3.IntegrityError, match="never edited"):
        workspace.database.rows("UPDATE rulings SET state = 'rejected'")


def test_search_words_are_only_words(workspace):
    workspace.check(CLAIM, [CHECKOUT]).result()
    found = {
        words: len(workspace.runs.find(RunFilter(words=words), 10))
        for words in ("REFUND checkout", "%", "' OR 1=1 --", "refund*")
    }
    assert found == {"REFUND checkout": 1, "%": 0, "' OR 1=1 --": 0, "refund*": 0}


@pytest.mark.parametrize(
    ("sql", "message"),
    [("PRAGMA user_version = 99", "newer verify-tui"), ("DROP TABLE run_sources", "another program's database")],
)
def test_a_database_that_is_not_ours_to_change_is_left_as_it_is(tmp_path, sql, message):
    Database(tmp_path / "runs.db").close()
    connection = sqlite3.connect(tmp_path / "runs.db")
    connection.execute(sql)
    connection.close()
    before = (tmp_path / "runs.db").read_bytes()
    with pytest.raises(StoreError, match=message):
        Database(tmp_path / "runs.db")
    assert (tmp_path / "runs.db").read_bytes() == before


def test_a_file_that_is_no_database_or_no_folder_is_named(tmp_path):
    (tmp_path / "notes.db").write_text("These are somebody's notes. " * 50)
    with pytest.raises(StoreError, match="not a database"):
        Database(tmp_path / "notes.db")
    with pytest.raises(StoreError, match="cannot be created"):
        Database(tmp_path / "notes.db" / "runs.db")


@pytest.mark.parametrize(
    ("pragma", "message"), [("max_page_count = 1", "disk is full"), ("query_only = ON", "read-only")]
)
def test_a_full_or_read_only_disk_is_named_and_loses_nothing(workspace, pragma, message):
    first = workspace.check(CLAIM, [CHECKOUT]).result()
    workspace.database.rows(f"PRAGMA {pragma}")
    with pytest.raises(StoreError, match=message):
        for _ in range(20):
            workspace.check(CLAIM, [CHECKOUT]).result()
    assert workspace.history.load(first.id).verdict == "fail"
    assert workspace.database.value("PRAGMA integrity_check") == "ok"


def test_a_backup_opens_whole_and_replaces_nothing(workspace, tmp_path):
    report = workspace.check(CLAIM, [CHECKOUT]).result()
    workspace.database.backup(tmp_path / "copy.db")
    with Workspace(tmp_path / "copy.db") as copy:
        assert copy.history.load(report.id).model_dump() == report.model_dump()
    with pytest.raises(InputError, match="exists"):
        workspace.database.backup(tmp_path / "copy.db")


def test_several_programs_create_and_fill_one_database_at_once(tmp_path):
    script = "import sys; from verify_tui.workspace import Workspace as W; w = W(sys.argv[1])\n"
    script += "for _ in range(5): w.history.rule(w.check('payment has errors', [sys.argv[2]]).result().id, 'adopted')"
    programs = [subprocess.Popen([sys.executable, "-c", script, tmp_path / "one.db", CHECKOUT]) for _ in range(4)]
    assert [program.wait() for program in programs] == [0] * 4
    with Workspace(tmp_path / "one.db") as workspace:
        assert len(workspace.history.find(state="adopted")) == 20


def test_an_sqlite_that_is_too_old_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 22, 0))
    with pytest.raises(StoreError, match=r"3\.24 or later is needed"):
        Database(tmp_path / "new.db")


def test_no_statement_needs_more_than_the_sqlite_of_rhel_9():
    newer = re.compile(r'" *[A-Z][^"\n]*(?:RETURNING|ON CONFLICT DO|DROP COLUMN|->>|RIGHT JOIN|\) STRICT)')
    assert [file.name for file in (ROOT / "src").rglob("*.py") if newer.search(file.read_text("utf-8"))] == []
