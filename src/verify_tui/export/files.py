"""Choosing a format by a file's ending, and writing the file whole or not at all."""

import json
import os
import secrets
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from verify_tui.paths import expanded
from verify_tui.schema import InputError

from . import html, markdown, sheets
from .memo import review_memo, run_memo
from .saved import SavedReview, SavedRun, saved_review, saved_run

if TYPE_CHECKING:
    from verify_tui.workspace import Workspace
    from verify_tui.workspace.review import Review

RUN_ENDINGS = (".docx", ".md", ".html", ".json")
GRID_ENDINGS = (".xlsx", ".csv", *RUN_ENDINGS)


def check_target(path: Path, grid: bool, in_use: Iterable[str | Path] = ()) -> None:
    """Raise InputError unless an export can be written there without replacing a file that is in use."""
    path, ending = expanded(path), path.suffix.lower()
    endings = GRID_ENDINGS if grid else RUN_ENDINGS
    if ending not in endings:
        why = f"{ending} is for the grid of a review" if ending in GRID_ENDINGS else "the ending picks the format"
        raise InputError(f"{path}: {why}. End the name in {', '.join(endings[:-1])} or {endings[-1]}.")
    try:
        if not path.parent.is_dir():
            raise InputError(f"{path}: there is no folder {path.parent}.")
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is a folder or a device. Name a file.")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None
    for other in in_use:
        with suppress(OSError):  # one of them does not exist
            if path.samefile(other):
                raise InputError(f"{path} is a source or the database, and is never overwritten. Name another file.")


def export_run(workspace: "Workspace", run_id: str, path: Path, mask: bool | None = None) -> None:
    """Write one run. If `mask` is None, the `mask_secrets` setting decides."""
    outcome = workspace.history.load(run_id)
    check_target(path, False, _in_use(workspace, (source.path for source in outcome.sources)))
    mask = workspace.settings.mask_secrets if mask is None else mask
    run = saved_run(workspace, outcome, mask, workspace.history.changed_sources(outcome))
    _write(path, render(run, path.suffix.lower()))


def export_review(workspace: "Workspace", review: "Review", path: Path) -> None:
    """Write a review as far as it has got, with the rulings made since it ran."""
    check_target(path, True, _in_use(workspace, (file for row in review.rows for file in row.paths)))
    _write(path, render(saved_review(workspace, review, workspace.settings.mask_secrets), path.suffix.lower()))


def render(saved: SavedRun | SavedReview, ending: str) -> bytes:
    if ending == ".json":
        return (json.dumps(saved.as_json(), ensure_ascii=False, indent=2) + "\n").encode(errors="backslashreplace")
    if isinstance(saved, SavedReview) and ending not in RUN_ENDINGS:
        return sheets.render_csv(saved) if ending == ".csv" else sheets.render_xlsx(saved)
    memo = run_memo(saved) if isinstance(saved, SavedRun) else review_memo(saved)
    if ending == ".docx":
        from . import word

        return word.render(memo)
    return markdown.render(memo) if ending == ".md" else html.render(memo)


def _in_use(workspace: "Workspace", sources: Iterable[str | Path]) -> list[str | Path]:
    return [workspace.database.path, *workspace.projects.sources(workspace.project), *sources]


def _write(path: Path, data: bytes) -> None:
    target = Path(os.path.realpath(expanded(path)))  # a link goes on pointing at the export
    partial = target.with_name(f".verify-tui-{secrets.token_hex(4)}.part")
    try:
        with partial.open("xb") as file:
            with suppress(FileNotFoundError):  # a private file stays private
                partial.chmod(target.stat().st_mode)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None
    finally:
        with suppress(OSError):
            partial.unlink()
