"""What a caller may have read: the project's sources and the folders named at start."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from verify_tui import telemetry
from verify_tui.paths import expanded
from verify_tui.schema import InputError
from verify_tui.workspace import Workspace
from verify_tui.workspace.sources import absolute, walk

_URL = re.compile(r"\s*[a-z][a-z0-9+.-]+://", re.IGNORECASE)
_HEAD = 64 * 1024


class Access:
    """Made afresh for each call, because the project's sources can change while the server runs."""

    def __init__(self, workspace: Workspace, roots: Sequence[Path]) -> None:
        self.roots = [absolute(root) for root in roots]
        self._sources = [Path(source) for source in workspace.projects.sources(workspace.project)]
        self._allowed = [_real(place) for place in (*self.roots, *self._sources)]

    def path(self, given: str) -> Path:
        """A file or folder that may be read. The error does not tell whether something outside exists."""
        if _URL.match(given):
            raise InputError(f"{given} is a URL, and none is fetched. Save it under a root, and give its path.")
        bases = [*self.roots, *(s if s.is_dir() else s.parent for s in self._sources), Path.cwd()]
        with suppress(ValueError, OSError):  # no file can have that name
            for path in (absolute(base / expanded(given)) for base in bases):
                if given.strip() and self._allows(path) and (path.is_file() or path.is_dir()):
                    return path
        places = ", ".join(map(str, (*self.roots, *self._sources))) or "none; start the server with --root DIR"
        raise InputError(f"{given!r} is not a file or folder inside the roots or the project's sources ({places}).")

    def files(self, given: Sequence[str], suffixes: tuple[str, ...]) -> list[Path]:
        """These files, and those in these folders that have one of these endings."""
        return _distinct(file for name in given for file in self._inside(self.path(name), suffixes))

    def exports(self, given: Sequence[str]) -> list[Path]:
        """The trace exports that were named or, if none was, all that may be read."""
        named = [self.path(name) for name in given]
        found = _distinct(
            file
            for place in named or (*self._sources, *self.roots)
            for file in ([place] if named and place.is_file() else self._exports_in(place))
        )
        if not found:
            where = ", ".join(given) or "the project's sources or under the roots"
            raise InputError(f"There is no trace export in {where}. Name one in `files`.")
        return found

    def everything(self, suffixes: tuple[str, ...]) -> list[Path]:
        """The project's sources, and the trace exports under the roots."""
        sources = (file for source in self._sources for file in self._inside(source, suffixes))
        return _distinct([*sources, *(file for root in self.roots for file in self._exports_in(root))])

    def _exports_in(self, place: Path) -> Iterator[Path]:
        try:
            files = self._inside(place, telemetry.SUFFIXES)
        except InputError:  # one folder may have none
            return
        for file in files:
            with file.open("rb") as stream:
                if telemetry.is_telemetry(file, stream.read(_HEAD)):
                    yield file

    def _inside(self, place: Path, suffixes: tuple[str, ...]) -> list[Path]:
        """Folders are walked here and not by the workspace, because a link in one may lead outside."""
        if files := [file for file in walk([place], suffixes) if self._allows(file)]:
            return files
        raise InputError(f"{place} holds only links that lead outside the roots and the project's sources.")

    def _allows(self, path: Path) -> bool:
        # On Windows, merely resolving \\host\share opens a connection.
        known_drives = {place.drive for place in (*self.roots, *self._sources, *self._allowed)}
        if path.drive.startswith("\\\\") and path.drive not in known_drives:
            return False
        real = _real(path)
        below = (real.relative_to(place).parts for place in self._allowed if real.is_relative_to(place))
        return any(not any(part.startswith(".") for part in parts) for parts in below)  # hidden files hold secrets


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # unlike resolve(), it does not raise on a loop of links


def _distinct(files: Iterable[Path]) -> list[Path]:
    return list({_real(file): file for file in files}.values())
