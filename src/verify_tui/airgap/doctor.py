"""What is installed, intact and missing. A failed check stops the app from working; a warning does not."""

import os
import platform
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path
from typing import Literal

from verify_tui.documents.ocr import is_installed
from verify_tui.inference import CUTTER, FOR_CONTRACTS, FOR_TRACES, SECOND_READER, STARTERS, Library, Models, catalogue
from verify_tui.paths import models_folder
from verify_tui.schema import ModelError, VerifyError
from verify_tui.settings import Settings, load_settings, settings_path
from verify_tui.store.database import require_sqlite
from verify_tui.workspace import Workspace

from .install import this_machine
from .trials import TRIALS
from .wheels import APP, LLAMA, record_hash

State = Literal["ok", "absent", "warning", "failed"]  # only an optional part is "absent"


@dataclass(frozen=True)
class Check:
    name: str
    state: State
    detail: str


def examine(db: str | None = None) -> Iterator[Check]:
    where = "{system} on {architecture} {libc}".format(**this_machine()).strip()
    yield Check("python", "ok", f"{platform.python_version()} at {sys.executable}, {where}")
    yield _tried("sqlite", lambda: ("ok", require_sqlite()))
    yield _tried("app", partial(_files_of, APP))
    yield _tried("llama.cpp files", partial(_files_of, LLAMA))
    yield _tried("llama.cpp", lambda: ("ok", _probe("llama")))
    yield (settings_check := _tried("settings", _settings))
    settings = load_settings() if settings_check.state == "ok" else Settings()
    yield from _models(settings)
    if is_installed():
        yield _tried("ocr", lambda: ("ok", _probe("ocr")), failure="warning")
    else:
        yield Check("ocr", "absent", "scanned pages stay unread without the ocr extra")
    if settings_check.state == "ok":
        yield _tried("database", partial(_database, db))
    else:
        yield Check("database", "warning", "not checked, since the settings say where it is")


def _tried(name: str, trial: Callable[[], tuple[State, str]], failure: State = "failed") -> Check:
    try:
        return Check(name, *trial())
    except (VerifyError, OSError, PackageNotFoundError) as error:
        return Check(name, failure, str(error))


def _files_of(name: str) -> tuple[State, str]:
    installed = distribution(name)
    hashed = [(Path(file.locate()), file.hash) for file in installed.files or [] if file.hash]
    for path, recorded in hashed:
        if not path.is_file() or record_hash(path.read_bytes(), recorded.mode) != recorded.value:
            return "warning", f"{path} has changed since it was installed. Install {name} again."
    return "ok", f"{name} {installed.version}; {len(hashed)} installed files match their checksums"


def _probe(name: str) -> str:
    command = [sys.executable, "-P", "-m", "verify_tui.airgap.probes", name]
    environment = os.environ | {"ORT_DISABLE_TELEMETRY": "1", "PYTHONUTF8": "1"}
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", env=environment)
    if done.returncode == 1 and done.stderr.strip():
        raise VerifyError(done.stderr.strip().splitlines()[-1])
    if done.returncode:
        raise VerifyError(f"It crashed (exit status {done.returncode}). It may have been built for another CPU.")
    return done.stdout.strip()


def _settings() -> tuple[State, str]:
    load_settings()
    return "ok", f"{settings_path()} " + ("is valid" if settings_path().is_file() else "is not there; defaults apply")


def _models(settings: Settings) -> Iterator[Check]:
    models = Models(Library(models_folder()), threading.Event(), settings.threads)
    # Someone who checks only contracts, or only traces, has fetched only those models.
    jobs = (FOR_CONTRACTS, FOR_TRACES, (CUTTER,))
    begun = [name for job in jobs if any(models.library.state(one) != "missing" for one in job) for name in job]
    needed = [*(begun if set(begun) - {CUTTER} else STARTERS), *filter(None, [settings.reasoner])]
    try:
        for name in dict.fromkeys([*catalogue(), *needed]):
            if name not in needed and models.library.state(name) == "missing":
                yield Check(name, "absent", _absence(models.library, name))
            else:
                yield _tried(name, partial(_model, models, name), "failed" if name in needed else "warning")
    finally:
        models.process.stop()


def _absence(library: Library, name: str) -> str:
    if name in STARTERS:
        return f"not every job needs it. `verify-tui models pull {name}` fetches {library.download_size([name])}"
    if name != SECOND_READER:
        return f"an optional {catalogue()[name].role}"
    return f"optional; runs go on without it. `verify-tui models pull {name}` fetches {library.download_size([name])}"


def _model(models: Models, name: str) -> tuple[State, str]:
    library, role, found = models.library, "reasoner", []
    if name in catalogue():
        if (state := library.state(name, thorough=True)) != "installed":
            remedy = f"`verify-tui models pull {name}`, or with no network `verify-tui models import FOLDER`"
            raise ModelError(f"{library.path(name)} is {state}. Run {remedy}.")
        role = catalogue()[name].role
        found.append(f"matches its checksum {str(library.record(name)['sha256'])[:12]}")
    path = library.reasoner(name)
    if role in TRIALS:
        if not TRIALS[role](models, path):
            raise ModelError(f"{path} loads, but answered a test question wrongly.")
        found.append("answered a test question")
    return "ok", f"{path} {' and '.join(found)}"


def _database(db: str | None) -> tuple[State, str]:
    with Workspace(db) as workspace:
        database, path = workspace.database, workspace.database.path
        if (found := database.value("PRAGMA integrity_check(1)")) != "ok":
            return "failed", f"{path} is damaged ({found}). Restore a backup, or give another with --db."
        with database.transaction():  # fails if it is read-only or held by another program
            database.rows(f"PRAGMA user_version = {database.value('PRAGMA user_version')}")
    if os.name == "nt":  # access there is set by the folder's list, which the mode does not show
        return "ok", f"{path} is intact and writable"
    if path.stat().st_mode & 0o077:
        return "warning", f"{path} is intact, but other users have access to it. Run: chmod 600 '{path}'"
    return "ok", f"{path} is intact, writable, and private to its owner"
