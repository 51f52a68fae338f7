"""Every file under the paths that a run is given. Nothing is passed over without an entry that says so."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from verify_tui.paths import expanded
from verify_tui.schema import InputError

PathLike = str | os.PathLike[str]
STDIN = "-"
_MAX_DEPTH = 100


@dataclass(frozen=True)
class Entry:
    path: Path
    label: str  # its place in the folder that was given
    named: bool = False  # given by its own name, so it must be readable
    problem: str = ""  # why it cannot be opened
    hidden: bool = False
    exports_only: bool = False  # its folder was not given, but is being searched for exports


def absolute(path: PathLike) -> Path:
    """The path that a source is saved under. A name that is not valid text could not be saved or printed."""
    whole = Path(os.path.abspath(expanded(path)))  # noqa: PTH100 - resolve() would rename a linked file
    if not _is_text(str(whole)):
        raise InputError(f"{whole.name!a}: its name is not valid text. Rename it.")
    return whole


def real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # unlike resolve(), it does not raise on a loop of links


def walk(paths: Iterable[PathLike | Entry], allows: Callable[[Path], bool] = lambda path: True) -> list[Entry]:
    """Each file once, in order. Links are followed, if they lead where `allows` accepts."""
    entries: dict[Path, Entry] = {}
    for given in paths:
        if isinstance(given, Entry):
            found = [given]
        elif str(given) == STDIN:
            found = [Entry(Path(STDIN), STDIN, named=True)]
        elif (path := absolute(given)).is_dir():
            found = list(_inside(path, path, allows, {real(path)}))
        else:
            found = [Entry(path, path.name, named=True)]
        for entry in found:
            place = entry.path if entry.named or entry.problem or entry.hidden else real(entry.path)
            if place not in entries or entry.named:
                entries[place] = entry
    return list(entries.values())


def _inside(folder: Path, top: Path, allows: Callable[[Path], bool], seen: set[Path]) -> Iterator[Entry]:
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        label = _label(folder, top) if folder != top else top.name
        yield Entry(folder, f"{label}/", problem=f"the folder cannot be opened ({error.strerror})")
        return
    for path in paths:
        label = _label(path, top)
        if path.name.startswith((".", "~$")):  # Word leaves a lock file beside an open document
            yield Entry(path, label, hidden=True)
        elif problem := _problem(path, top, allows):
            yield Entry(path, label, problem=problem)
        elif not path.is_dir():
            yield Entry(path, label)
        elif (place := real(path)) not in seen and not real(top).is_relative_to(place):
            seen.add(place)
            yield from _inside(path, top, allows, seen)


def _problem(path: Path, top: Path, allows: Callable[[Path], bool]) -> str:
    try:
        if not _is_text(path.name):
            return "its name is not valid text"
        if not allows(path):
            return "it is a link that leads outside what may be read"
        if len(path.parts) - len(top.parts) > _MAX_DEPTH:
            return f"it lies more than {_MAX_DEPTH} folders deep"
        if not path.exists():
            return "it is a link that leads nowhere"
        return "" if path.is_file() or path.is_dir() else "it is a pipe, socket or device"
    except OSError as error:
        return f"it cannot be opened ({error.strerror})"


def _label(path: Path, top: Path) -> str:
    return path.relative_to(top).as_posix().encode(errors="replace").decode()


def _is_text(name: str) -> bool:
    return not any("\ud800" <= character <= "\udfff" for character in name)
