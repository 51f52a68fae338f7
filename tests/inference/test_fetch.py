"""Fetching, from a hub of our own on loopback."""

import hashlib
import json
import random
import shutil
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from verify_tui.inference import Library, catalogue
from verify_tui.inference.fetch import fetch_as_gguf
from verify_tui.schema import InputError, ModelError

NAME = "qwen3-4b"
MODEL = random.Random(0).randbytes(1_000_000)


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        hub = self.server
        hub.requests.append(self.headers)
        if "/resolve/" in self.path:  # as the real one sends large files elsewhere
            self.answer(302, b"", Location="/storage")
        elif hub.ranges and (wanted := self.headers["Range"]):
            rest = hub.body[int(wanted.removeprefix("bytes=").rstrip("-")) :]
            self.answer(206 if rest else 416, rest)
        else:
            self.answer(200, hub.body)

    def answer(self, status, body, **headers):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body[: self.server.drops_after])


@pytest.fixture
def hub(monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    server.requests, server.body, server.ranges, server.drops_after = [], MODEL, True, None
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    files = {"model.gguf": hashlib.sha256(MODEL).hexdigest()}
    monkeypatch.setitem(catalogue(), NAME, replace(catalogue()[NAME], files=files, megabytes=1))
    yield server
    server.shutdown()
    server.server_close()


def pull(folder, progress=lambda *news: None):
    Library(folder).pull(NAME, progress)
    return Library(folder).reasoner(NAME).read_bytes()


def test_no_credential_and_nothing_about_the_machine_is_sent(hub, tmp_path, monkeypatch):
    (tmp_path / "token").write_text("hf_stored")
    (tmp_path / ".netrc").write_text("machine 127.0.0.1 login me password in-netrc")
    (tmp_path / ".netrc").chmod(0o600)
    for name, value in {"HF_TOKEN": "hf_made_up", "HF_HOME": tmp_path, "HOME": tmp_path}.items():
        monkeypatch.setenv(name, str(value))
    assert pull(tmp_path / "models") == MODEL
    sent = {name.lower() for headers in hub.requests for name in headers}
    assert sent == {"host", "accept", "accept-encoding", "connection", "user-agent"}
    assert [headers["User-Agent"] for headers in hub.requests] == ["verify-tui"] * 2


@pytest.mark.parametrize("ranges", [True, False])
def test_a_pull_that_was_interrupted_resumes(hub, tmp_path, ranges):
    def interrupt(what, done, total):
        if done > 300_000:
            raise KeyboardInterrupt

    hub.ranges = ranges
    with pytest.raises(KeyboardInterrupt):
        pull(tmp_path, interrupt)
    assert Library(tmp_path).state(NAME) == "missing"
    assert pull(tmp_path) == MODEL
    assert int(hub.requests[-1]["Range"].removeprefix("bytes=").rstrip("-")) > 300_000


def test_a_connection_that_keeps_dropping_is_taken_up_again(hub, tmp_path):
    hub.drops_after = 150_000
    assert pull(tmp_path) == MODEL


@pytest.mark.parametrize("left", [b"another file", MODEL + b"!"], ids=["shorter", "longer"])
def test_a_wrong_start_is_thrown_away(hub, tmp_path, left):
    (tmp_path / f"{NAME}.partial").mkdir()
    (tmp_path / f"{NAME}.partial" / "model.gguf").write_bytes(left)
    assert pull(tmp_path) == MODEL


@pytest.mark.parametrize("body", [b"GGUF", MODEL[:-1] + b"!", MODEL * 3], ids=["short", "changed", "long"])
def test_other_bytes_are_not_installed(hub, tmp_path, body):
    hub.body = body
    with pytest.raises(ModelError, match="checksum"):
        pull(tmp_path)
    assert Library(tmp_path).state(NAME) == "missing" and not list(tmp_path.rglob("*.gguf"))


def test_two_pulls_do_not_share_a_file(hub, tmp_path):
    def pull_too(*news):
        with pytest.raises(ModelError, match="Another verify-tui is fetching"):
            pull(tmp_path)

    assert pull(tmp_path, pull_too) == MODEL


def test_only_the_published_bytes_are_imported_under_its_name(hub, tmp_path):
    def imported(body):
        (tmp_path / f"{NAME}.gguf").write_bytes(body)
        record = {"sha256": hashlib.sha256(body).hexdigest(), "bytes": len(body), "recipe": "main"}  # as 0.1 wrote it
        (tmp_path / f"{NAME}.json").write_text(json.dumps(record))
        return Library(tmp_path / "here").import_from(tmp_path)

    with pytest.raises(InputError, match="outdated"):
        imported(b"GGUF")
    assert imported(MODEL) == [NAME]


def test_every_file_in_the_catalogue_is_pinned():
    assert {len(entry.revision) for entry in catalogue().values()} == {40}
    assert {len(checksum) for entry in catalogue().values() for checksum in entry.files.values()} == {64}


def test_two_models_on_one_base_are_downloaded_once(hub, tmp_path, monkeypatch):
    monkeypatch.setitem(catalogue(), "twin", replace(catalogue()[NAME], name="twin"))

    def fetch_and_keep(*given):  # a conversion leaves what it was made from
        return shutil.copyfile(fetch_as_gguf(*given), given[1] / "converted.gguf")

    monkeypatch.setattr("verify_tui.inference.fetch.fetch_as_gguf", fetch_and_keep)
    library = Library(tmp_path)
    library.pull(NAME, lambda *news: None, then=["twin"])
    asked = len(hub.requests)
    library.pull("twin", lambda *news: None)
    assert len(hub.requests) == asked and library.has("twin") and not list(tmp_path.glob("*.partial"))
    assert library.download_size([NAME, "twin"]) == "1 MB"
