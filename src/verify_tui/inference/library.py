"""The model folder: each model is NAME.gguf, with its checksums in NAME.json."""

import hashlib
import json
import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Literal

from verify_tui.paths import expanded, shipped
from verify_tui.schema import InputError, ModelError, ModelsMissing

from .catalogue import FOR_CONTRACTS, FOR_TRACES, STARTERS, Entry, catalogue

# Told what is happening, how much of it is done and the total. It may raise Cancelled.
PullProgress = Callable[[str, int, int], None]
State = Literal["installed", "missing", "outdated", "damaged"]


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@cache
def _recipe(name: str) -> str:
    """Changes whenever the same pull would give another model."""
    entry = catalogue()[name]
    return entry.revision + (f"+{sha256_of(shipped(entry.adapter))[:16]}" if entry.adapter else "")


class Library:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def path(self, name: str) -> Path:
        return self.folder / f"{name}.gguf"

    def record(self, name: str) -> dict[str, str | int]:
        """What was noted when the model was installed; empty if it never was."""
        try:
            return dict(json.loads(self.path(name).with_suffix(".json").read_bytes()))
        except (OSError, ValueError, TypeError):
            return {}

    def state(self, name: str, thorough: bool = False) -> State:
        """`thorough` reads the whole file to compare its checksum."""
        record, path = self.record(self._entry(name).name), self.path(name)
        if not record or not path.is_file():
            return "missing"
        if path.stat().st_size != record.get("bytes") or (thorough and sha256_of(path) != record.get("sha256")):
            return "damaged"
        if published := catalogue()[name].published_sha256:
            return "installed" if record.get("sha256") == published else "outdated"
        return "installed" if record.get("recipe") == _recipe(name) else "outdated"

    def has(self, name: str) -> bool:
        """Whether the model can be used. One that is outdated or damaged cannot."""
        return self.state(name) == "installed"

    def lacking(self, names: Sequence[str] = STARTERS) -> list[str]:
        """Those that still have to be pulled."""
        return [name for name in names if not self.has(name)]

    @staticmethod
    def download_size(names: list[str]) -> str:
        megabytes = sum({catalogue()[name].repo: catalogue()[name].megabytes for name in names}.values())
        return f"{megabytes / 1000:.1f} GB" if megabytes > 950 else f"{megabytes} MB"

    def require(self, name: str) -> Path:
        if (state := self.state(name)) != "installed":
            error = ModelsMissing(f"The {name} model is {state}. {self._remedy(name)}")
            error.names = tuple(self.lacking(next((own for own in (FOR_CONTRACTS, FOR_TRACES) if name in own), ())))
            raise error
        return self.path(name)

    def _remedy(self, name: str) -> str:
        if name not in STARTERS:
            return f"Run: verify-tui models pull {name}"
        if name in FOR_TRACES:
            names = self.lacking(FOR_TRACES)
            size = self.download_size(names)
            return f"Sentences about traces need {size}. Run: verify-tui models pull {' '.join(names)}"
        if all(self.state(starter) == "missing" for starter in STARTERS):
            return "Run: verify-tui models pull"
        size = self.download_size(self.lacking())
        return f"To fetch only what this version needs ({size}), run: verify-tui models pull --starters"

    def reasoner(self, choice: str) -> Path:
        """A reasoner given as a catalogue name or as a file."""
        if choice in catalogue():
            return self.require(choice)
        if not expanded(choice).is_file():
            raise InputError(f"{choice}: no such reasoner. Give a GGUF file or a name from `verify-tui models list`.")
        return expanded(choice)

    def checksums(self, names: Sequence[str], reasoner: str = "") -> dict[str, str]:
        """Of those of these models that are installed, and of this reasoner, by name."""
        found = {name: str(self.record(name).get("sha256")) for name in names if self.has(name)}
        if reasoner in catalogue():
            return found | {reasoner: str(self.record(reasoner).get("sha256"))}
        return found | ({Path(reasoner).name: self._checksum_of(self.reasoner(reasoner))} if reasoner else {})

    def _checksum_of(self, file: Path) -> str:
        """Remembered by size and time, as hashing a large model takes seconds."""
        status = file.stat()
        note = self.folder / f"reasoner-{status.st_size}-{status.st_mtime_ns}.sha256"
        with suppress(OSError):
            if len(known := note.read_text(encoding="ascii")) == 64:
                return known
        checksum = sha256_of(file)
        with suppress(OSError):  # the model folder may be read-only
            note.write_text(checksum, encoding="ascii")
        return checksum

    def pull(self, name: str, progress: PullProgress, portable: bool = False, then: Sequence[str] = ()) -> None:
        """Fetch and convert one model. `portable` avoids a weight format that only this CPU runs fast. What was
        downloaded is handed on to a model on the same base, if one is among those to be pulled `then`."""
        from filelock import FileLock, Timeout

        from .fetch import fetch_as_gguf

        entry = self._entry(name)
        scratch = self.folder / f"{name}.partial"
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with FileLock(self.folder / f"{name}.lock", timeout=0):  # or another could write to a file once verified
                scratch.mkdir(exist_ok=True)
                built = fetch_as_gguf(entry, scratch, progress, portable)
                progress(f"Recording the checksum of {name}", 0, 0)
                size = built.stat().st_size
                self.install(name, built, {"sha256": sha256_of(built), "bytes": size, "repo": entry.repo})
                for other in (one for one in then if self._entry(one).repo == entry.repo):
                    with suppress(OSError):  # it has a download of its own, or another has taken this one
                        scratch.rename(self.folder / f"{other}.partial")
                shutil.rmtree(scratch, ignore_errors=True)
        except Timeout:
            raise ModelError(f"Another verify-tui is fetching the {name} model. Wait for it to finish.") from None
        except OSError as error:
            raise ModelError(f"Cannot write the {name} model to {self.folder}: {error.strerror or error}") from error

    def import_from(self, folder: Path) -> list[str]:
        """Copy the models from another machine's model folder, and return their names."""
        other = Library(folder)
        names = [name for name in catalogue() if other.state(name) != "missing"]
        if not names:
            raise InputError(f"{folder}: no models here. Copy each NAME.gguf together with its NAME.json.")
        for name in names:
            if (state := other.state(name)) != "installed":
                raise InputError(f"{other.path(name)} is {state}. Pull it again with this version of verify-tui.")
            try:
                self.folder.mkdir(parents=True, exist_ok=True)
                copy = shutil.copyfile(other.path(name), self.folder / f"{name}.copying")
                if sha256_of(copy) != other.record(name).get("sha256"):  # the copy, since that is what will be used
                    copy.unlink()
                    raise InputError(f"{other.path(name)} is damaged. Copy it again, or pull it again.")
                self.install(name, copy, other.record(name))
            except OSError as error:
                raise ModelError(f"Cannot write the {name} model to {self.folder}: {error.strerror}") from error
        return names

    def install(self, name: str, built: Path, record: dict[str, str | int]) -> None:
        # The record goes first and comes back last, so a kill at any point leaves "missing" and never a mismatch.
        record_path = self.path(name).with_suffix(".json")
        record_path.unlink(missing_ok=True)
        built.replace(self.path(name))
        record_path.write_text(json.dumps({**record, "recipe": _recipe(name)}, indent=1), encoding="utf-8")

    @staticmethod
    def _entry(name: str) -> Entry:
        if name not in catalogue():
            raise InputError(f"No model is called {name!r}. The catalogue has: {', '.join(catalogue())}.")
        return catalogue()[name]
