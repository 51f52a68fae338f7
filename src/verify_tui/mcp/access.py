"""What a caller may have read: the project's sources and the folders named at start."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from verify_tui.paths import expanded
from verify_tui.schema import InputError
from verify_tui.workspace import Workspace
from verify_tui.workspace.walk import Entry, absolute, real, walk

_URL = re.compile(r"\s*[a-z][a-z0-9+.-]+://", re.IGNORECASE)


class Access:
    """Made afresh for each call, because the project's sources can change while the server runs."""

    def __init__(self, workspace: Workspace, roots: Sequence[Path]) -> None:
        self.roots = [absolute(root) for root in roots]
        self._sources = [Path(source) for source in workspace.projects.sources(workspace.project)]
        self._allowed = [real(place) for place in (*self.roots, *self._sources)]

    def path(self, given: str) -> Path:
        """A file or folder that may be read. The error does not tell whether something outside exists."""
        if _URL.match(given):
            raise InputError(f"{given} is a URL, and none is fetched. Save it under a root, and give its path.")
        bases = [*self.roots, *(s if s.is_dir() else s.parent for s in self._sources), Path.cwd()]
        with suppress(ValueError, OSError):  # no file can have that name
            for path in (absolute(base / expanded(given)) for base in bases):
                if given.strip() and self.allows(path) and (path.is_file() or path.is_dir()):
                    return path
        places = ", ".join(map(str, (*self.roots, *self._sources))) or "none; start the server with --root DIR"
        raise InputError(f"{given!r} is not a file or folder inside the roots or the project's sources ({places}).")

    def files(self, given: Sequence[str]) -> list[Entry]:
        """Folders are walked here and not by the workspace, because a link in one may lead outside."""
        return walk(map(self.path, given), self.allows)

    def exports(self, given: Sequence[str]) -> list[Entry]:
        """Where to look for trace exports: in what was named or, if nothing was, in all that may be read."""
        found = self.files(given) if given else [replace(entry, named=False) for entry in self.everything()]
        if not found:
            where = ", ".join(given) or "the project's sources or under the roots"
            raise InputError(f"There is no trace export in {where}. Name one in `files`.")
        return found

    def everything(self) -> list[Entry]:
        """The project's sources, and the trace exports under the roots."""
        under_roots = [replace(entry, exports_only=True) for entry in walk(self.roots, self.allows)]
        return walk([*self._sources, *under_roots], self.allows)

    def allows(self, path: Path) -> bool:
        if not path.is_absolute():  # such as a run on standard input
            return False
        # On Windows, merely resolving \\host\share opens a connection.
        known_drives = {place.drive for place in (*self.roots, *self._sources, *self._allowed)}
        if path.drive.startswith("\\\\") and path.drive not in known_drives:
            return False
        target = real(path)
        below = (target.relative_to(place).parts for place in self._allowed if target.is_relative_to(place))
        return any(not any(part.startswith(".") for part in parts) for parts in below)  # hidden files hold secrets
