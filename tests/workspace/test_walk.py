"""Every file that a run is given is read or named, and one that could change the verdict holds it back."""

import gzip
import os
import shutil
from pathlib import Path

import pytest

from verify_tui.schema import InputError
from verify_tui.workspace import Workspace
from verify_tui.workspace.walk import walk

pytestmark = pytest.mark.usefixtures("real_models")

CASES = Path(__file__).parents[1] / "cases" / "telemetry"
HEALTHY, FAILING = CASES / "folder_plain" / "ok.json", CASES / "keys_right.json"
RULE = "never { status = error }"


@pytest.fixture
def opened(tmp_path):
    with Workspace(db=tmp_path / "runs.db") as workspace:
        yield workspace


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in").mkdir()
    shutil.copy(HEALTHY, tmp_path / "in")
    return tmp_path / "in"


def reports(workspace, folder):
    traces = workspace.traces
    runs = [
        *traces.assert_rules(RULE, [folder]),
        workspace.check("no span failed", [folder]),
        traces.diagnose([folder]),
        traces.recurrence("card declined", [folder]),
    ]
    return [run.result() for run in runs]


@pytest.mark.parametrize(
    ("name", "content", "verdict"),
    [
        ("more.zip", b"PK\x03\x04\0\0", "uncertain"),
        ("part2.json", FAILING.read_bytes()[:300], "uncertain"),
        ("part2.json", b"<html><h1>502 Bad Gateway</h1></html>", "uncertain"),
        ("part2.json.gz", gzip.compress(FAILING.read_bytes())[:40], "uncertain"),
        ("vendor.json", b'{"Id": "1", "Segments": [{"Id": "2"}]}', "uncertain"),
        ("console.txt", b"Span #0\n    Trace ID : 4bf92f3577b34da6a3ce929d0e0e4736\n    Status : Error\n", "uncertain"),
        ("README.md", b"Exported at 09:00:00 from staging.", "pass"),
        ("notes.txt", b"These came from staging.\nAsk the platform team for more.\n", "pass"),
        ("package.json", b'{"name": "shop"}', "pass"),
        ("graph.png", b"\x89PNG\0", "pass"),
        ("rotated.log", b"", "pass"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unread_file_is_named_by_every_kind_of_run(opened, folder, name, content, verdict):
    (folder / name).write_bytes(content)
    for report in reports(opened, folder):
        assert report.verdict == verdict
        assert name in " ".join(report.limitations)
    assert name in opened.traces.left_out(opened.traces.open([folder]))[0]


def test_a_counterexample_fails_whatever_is_unread_and_whatever_it_is_called(opened, folder):
    (folder / "more.zip").write_bytes(b"PK\x03\x04\0\0")
    shutil.copy(FAILING, folder / "part-0002")
    assert next(opened.traces.assert_rules(RULE, [folder])).result().verdict == "fail"


def test_what_was_unread_in_a_folder_does_not_stick_to_its_files(opened, folder):
    (folder / "more.zip").write_bytes(b"PK\x03\x04\0\0")
    assert opened.traces.open([folder])[0].left_out
    assert not opened.traces.open([folder / HEALTHY.name])[0].left_out


def test_a_readme_is_no_evidence_in_place_of_the_exports(opened, folder):
    (folder / "README.md").write_text("The shop is always pleasant to use.")
    assert "No rule over spans" in opened.check("The shop is always pleasant to use", [folder]).result().reason


def test_hidden_files_are_counted(opened, folder):
    (folder / ".git").mkdir()
    (folder / "~$notes.docx").touch()
    report = reports(opened, folder)[0]
    assert report.verdict == "pass"
    assert "Hidden files, hidden folders and lock files that were not read: 2." in report.limitations


@pytest.mark.skipif(os.name == "nt", reason="needs links and pipes")
def test_links_are_followed_once_and_what_cannot_be_opened_is_named(folder, tmp_path, monkeypatch):
    (tmp_path / "elsewhere").mkdir()
    shutil.copy(FAILING, tmp_path / "elsewhere")
    for name, target in {"linked": "elsewhere", "loop": "in", "lost": "nowhere", "same": "in/ok.json"}.items():
        (folder / name).symlink_to(tmp_path / target)
    os.mkfifo(folder / "pipe")
    (folder / "shut").mkdir()
    listing = Path.iterdir

    def guarded(path):
        if path.name == "shut":
            raise PermissionError(13, "Permission denied")
        return listing(path)

    monkeypatch.setattr(Path, "iterdir", guarded)
    found = {entry.label: bool(entry.problem) for entry in walk([folder])}
    assert found == {"linked/keys_right.json": False, "lost": True, "ok.json": False, "pipe": True, "shut/": True}


def test_beside_a_contract_only_what_could_be_part_of_it_is_in_doubt(opened, folder):
    (folder / "agreement.txt").write_text("1. Invoices are due within 30 days.")
    for name, content in {"signed.tif": b"II*\0", "prices.csv": b"item,price\n", "sync.py": b"pass"}.items():
        (folder / name).write_bytes(content)
    gathered = opened.sources.gather([folder])
    assert [document.name for document in gathered.documents] == ["agreement.txt"]
    assert [file.path.name for file in gathered.unread if file.contract] == ["prices.csv", "signed.tif"]
    assert [text.split()[0] for text in gathered.beside_contracts()] == ["ok.json", "sync.py"]


def test_a_folder_with_nothing_to_read_says_what_it_has(opened, folder):
    (folder / HEALTHY.name).rename(folder / "x.zip").write_bytes(b"PK\x03\x04\0\0")
    with pytest.raises(InputError, match=r"no trace export\. x\.zip"):
        opened.traces.open([folder])
