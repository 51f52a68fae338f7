"""Removing a file or a folder from a project, by name and by content."""

import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from verify_tui.schema import Document, InputError
from verify_tui.store import Content, Removal, Removed

from .history import checksum_of

if TYPE_CHECKING:
    from .workspace import Workspace


def remove_source(workspace: "Workspace", place: Path) -> Removed:
    removal, content = Removal(workspace.database, workspace.project), Content()
    needs_reading = removal.has_imported_texts()  # reading is slow, and otherwise a checksum leads to the text
    for file in _files_at(place):
        if checksum := checksum_of(file):
            content.checksums.add(checksum)
        if needs_reading and (file == place or file.name.lower().endswith(workspace.sources.suffixes())):
            with suppress(InputError):
                if isinstance(source := workspace.sources.open(file), Document):
                    content.text_ids.add(source.text_id)
    return removal.delete_source(place, content)


def _files_at(place: Path) -> list[Path]:
    """Hidden ones too, but no pipe or device, which might never end."""
    found = [Path(folder, name) for folder, _, names in os.walk(place) for name in names] or [place]
    return [file for file in found if os.path.isfile(file)]  # noqa: PTH113 - a file that is out of reach must not raise
