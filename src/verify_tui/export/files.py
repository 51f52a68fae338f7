"""What can be exported, and choosing a format by a file's ending."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from verify_tui.schema import InputError, Outcome, Overview
from verify_tui.workspace.history import checksum_of

from . import html, markdown, sheets
from .blocks import Memo
from .changes import changes_memo
from .issues import review_memo
from .marked import marked_up
from .masking import masked_precedents
from .memo import run_memo
from .overview import overview_memo, overview_sheet
from .postmortem import is_of_an_incident, postmortem
from .saved import SavedReview, SavedRun, saved_review, saved_run, sendable
from .target import check_replaceable, write_export

if TYPE_CHECKING:
    from verify_tui.workspace import Workspace
    from verify_tui.workspace.review import Review
    from verify_tui.workspace.terms import Terms

RUN_ENDINGS = (".docx", ".md", ".html", ".json")
GRID_ENDINGS = (".xlsx", ".csv", *RUN_ENDINGS)
TERMS_ENDINGS = (".ics", *GRID_ENDINGS)


def check_target(path: Path, grid: bool, in_use: Iterable[str | Path] = ()) -> None:
    """Raise InputError unless a memo, or a grid, can be written there."""
    check_ending(path, GRID_ENDINGS if grid else RUN_ENDINGS, in_use)


def check_ending(path: Path, endings: Sequence[str], in_use: Iterable[str | Path] = ()) -> None:
    ending = path.suffix.lower()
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


def export_review(workspace: "Workspace", review: "Review", path: Path, chains: bool = False) -> None:
    """Write a review as far as it has got, with the rulings made since it ran. `chains` gives a memo an appendix."""
    check_target(path, True, _in_use(workspace, (file for row in review.rows for file in row.paths)))
    _write(path, replace(saved_review(workspace, review, workspace.settings.mask_secrets), with_chains=chains))


def export_comments(workspace: "Workspace", review: "Review", folder: Path) -> list[str]:
    """Write each Word file's issues into a copy of it in the folder. Returns a sentence on each contract."""
    from .comments import commented

    saved, told = saved_review(workspace, review, workspace.settings.mask_secrets), []
    files = [
        (path, document, row)
        for own, row in zip(review.rows, saved.rows, strict=True)
        for path, document in zip(own.paths, own.documents, strict=False)
    ]
    for path, document, row in files:
        is_a_namesake = sum(other.stem == path.stem for other, _, _ in files) > 1
        target = folder / f"{path.stem}{f' {document.sha256[:8]}' * is_a_namesake} (comments).docx"
        if path.suffix.lower() != ".docx" or checksum_of(path) != document.sha256:
            told.append(f"{path.name} gets no comments: it is not a Word file, or has changed since it was reviewed.")
            continue
        check_replaceable(target, _in_use(workspace, (file for file, _, _ in files)))
        data, count = commented(path, document, row, workspace.settings.who)
        write_export(target, data, ".docx")
        told.append(f"Wrote {target}, with {count} comment{'s' * (count != 1)}.")
    return told


def export_terms(workspace: "Workspace", terms: "Terms", path: Path) -> None:
    """Write the sheets of terms as far as they have got."""
    from . import term_sheets

    check_ending(path, TERMS_ENDINGS, _in_use(workspace, (file for row in terms.rows for file in row.paths)))
    ending, saved = path.suffix.lower(), term_sheets.saved_terms(workspace, terms)
    if ending in (".xlsx", ".csv"):
        tables = term_sheets.tables(saved)
        data = sheets.as_workbook(tables) if ending == ".xlsx" else sheets.as_csv(tables[-1])
    elif ending in (".ics", ".json"):
        data = term_sheets.calendar(saved) if ending == ".ics" else _as_json(saved.as_json())
    else:
        data = _as_document(term_sheets.summary(saved), ending)
    write_export(path, data, ending)


def export_overview(workspace: "Workspace", overview: Overview, diagnosis: Outcome | None, path: Path) -> None:
    sources, mask = diagnosis.sources if diagnosis else [], workspace.settings.mask_secrets
    check_target(path, True, _in_use(workspace, (source.path for source in sources)))
    ending, overview = path.suffix.lower(), sendable(overview, sources, mask)
    run = saved_run(workspace, diagnosis, mask, []) if diagnosis else None
    if ending in (".xlsx", ".csv"):
        sheet = overview_sheet(overview)
        data = sheets.as_workbook([sheet]) if ending == ".xlsx" else sheets.as_csv(sheet)
    elif ending == ".json":
        data = _as_json(overview.model_dump() | {"diagnosis": run and run.as_json()})
    else:
        data = _as_document(overview_memo(overview, run.outcome if run else None), ending)
    write_export(path, data, ending)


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
        return _as_json(saved.as_json())
    if isinstance(saved, SavedReview) and ending not in RUN_ENDINGS:
        return sheets.render_csv(saved) if ending == ".csv" else sheets.render_xlsx(saved)
    if isinstance(saved, SavedReview):
        return _as_document(review_memo(saved), ending)
    if is_of_an_incident(saved):
        return _as_document(postmortem(saved), ending)
    if getattr(saved.outcome, "changes", None):
        return _as_document(changes_memo(saved), ending)
    return _as_document(marked_up(saved) if saved.texts and saved.outcome.ok else run_memo(saved), ending)


def _as_json(value: object) -> bytes:
    return (json.dumps(value, ensure_ascii=False, indent=2) + "\n").encode(errors="backslashreplace")


def _as_document(memo: Memo, ending: str) -> bytes:
    if ending == ".docx":
        from . import word

        return word.render(memo)
    return markdown.render(memo) if ending == ".md" else html.render(memo)


def _in_use(workspace: "Workspace", sources: Iterable[str | Path]) -> list[str | Path]:
    return [workspace.database.path, *workspace.projects.sources(workspace.project), *sources]
