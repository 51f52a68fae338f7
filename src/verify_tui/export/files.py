"""What can be exported, and choosing a format by a file's ending."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from verify_tui.schema import InputError, Outcome

from . import html, markdown, sheets
from .marked import marked_up
from .masking import masked_precedents
from .memo import review_memo, run_memo
from .saved import SavedReview, SavedRun, saved_review, saved_run, sendable
from .target import check_replaceable, write_export

if TYPE_CHECKING:
    from verify_tui.workspace import Workspace
    from verify_tui.workspace.review import Review

RUN_ENDINGS = (".docx", ".md", ".html", ".json")
GRID_ENDINGS = (".xlsx", ".csv", *RUN_ENDINGS)


def check_target(path: Path, grid: bool, in_use: Iterable[str | Path] = ()) -> None:
    """Raise InputError unless a memo, or a grid, can be written there."""
    ending = path.suffix.lower()
    endings = GRID_ENDINGS if grid else RUN_ENDINGS
    if ending not in endings:
        why = f"{ending} is for the grid of a review" if ending in GRID_ENDINGS else "the ending picks the format"
        raise InputError(f"{path}: {why}. End the name in {', '.join(endings[:-1])} or {endings[-1]}.")
    check_replaceable(path, in_use)


def export_run(workspace: "Workspace", run_id: str, path: Path, mask: bool | None = None) -> None:
    """Write one run. If `mask` is None, the `mask_secrets` setting decides."""
    outcome = workspace.history.load(run_id)
    check_target(path, False, _in_use(workspace, (source.path for source in outcome.sources)))
    mask = workspace.settings.mask_secrets if mask is None else mask
    run = saved_run(workspace, outcome, mask, workspace.history.changed_sources(outcome))
    _write(path, run)


def export_review(workspace: "Workspace", review: "Review", path: Path) -> None:
    """Write a review as far as it has got, with the rulings made since it ran."""
    check_target(path, True, _in_use(workspace, (file for row in review.rows for file in row.paths)))
    _write(path, saved_review(workspace, review, workspace.settings.mask_secrets))


def export_junit(workspace: "Workspace", outcomes: Sequence[Outcome], path: Path) -> None:
    from verify_tui.incidents.junit import junit_xml

    check_replaceable(path, _in_use(workspace, (source.path for one in outcomes for source in one.sources)))
    mask = workspace.settings.mask_secrets
    write_export(path, junit_xml([sendable(one, one.sources, mask) for one in outcomes]).encode(), ".xml")


def export_precedents(workspace: "Workspace", path: Path) -> None:
    """The file holds whole contracts, so only its owner can read it."""
    check_replaceable(path, _in_use(workspace, ()))
    exported = json.loads(workspace.history.export_precedents())
    exported = masked_precedents(exported) if workspace.settings.mask_secrets else exported
    write_export(path, json.dumps(exported, ensure_ascii=False).encode(), ".json", private=True)


def _write(path: Path, saved: SavedRun | SavedReview) -> None:
    write_export(path, render(saved, path.suffix.lower()), path.suffix.lower())


def render(saved: SavedRun | SavedReview, ending: str) -> bytes:
    if ending == ".json":
        return (json.dumps(saved.as_json(), ensure_ascii=False, indent=2) + "\n").encode(errors="backslashreplace")
    if isinstance(saved, SavedReview) and ending not in RUN_ENDINGS:
        return sheets.render_csv(saved) if ending == ".csv" else sheets.render_xlsx(saved)
    memo = (
        review_memo(saved)
        if isinstance(saved, SavedReview)
        else marked_up(saved)
        if saved.texts and saved.outcome.ok
        else run_memo(saved)
    )
    if ending == ".docx":
        from . import word

        return word.render(memo)
    return markdown.render(memo) if ending == ".md" else html.render(memo)


def _in_use(workspace: "Workspace", sources: Iterable[str | Path]) -> list[str | Path]:
    return [workspace.database.path, *workspace.projects.sources(workspace.project), *sources]
