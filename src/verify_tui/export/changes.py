"""The memo on two drafts: the changed words side by side."""

from verify_tui import presentation as say
from verify_tui.schema import Change, Report

from . import wording
from .blocks import Banner, Block, Bullets, Cell, Heading, Memo, Paragraph, Table, cell_of
from .memo import record
from .saved import SavedRun

_TONES = {"worse": "low", None: "medium", "better": "high"}
_HOW_TO_READ = (
    "Made with verify-tui. Every change to the words is listed, with the changed words in bold. Whether one is "
    "material, and whom it favours, is a model's judgement, and the second is often wrong."
)


def changes_memo(run: SavedRun) -> Memo:
    report = run.outcome
    assert isinstance(report, Report)
    before, after = (source.path for source in report.sources)
    material = sorted((one for one in report.changes if one.material), key=lambda one: list(_TONES).index(one.effect))
    blocks: list[Block] = [
        Heading(1, f"What changed in {after}"),
        Banner(wording.conclusion(report), "none"),
        Paragraph(before, "Compared with"),
        *([Paragraph(", ".join(report.party), "Acting for")] if report.party else []),
        *(Paragraph(notice, "Note") for notice in run.notices),
        *([Bullets(wording.rulings(run))] if run.trail else []),
    ]
    for title, changes in (
        ("Material", material),
        ("Not material", [one for one in report.changes if not one.material]),
    ):
        blocks += [
            Heading(2, title),
            Table({"Change": 30, "Before": 35, "After": 35}, list(map(_row, changes))),
        ] * bool(changes)
    blocks += [Heading(2, "Notes"), Bullets(report.limitations), *record(report.sources, ()), Paragraph(_HOW_TO_READ)]
    return Memo(f"What changed in {after}", blocks)


def _row(change: Change) -> list[Cell]:
    title = f"{say.change_mark(change)} {say.change_title(change)}"
    told = cell_of([(title, True), (f"\n{change.summary}", False)], _TONES[change.effect] if change.material else "")
    return [told, *map(cell_of, say.changed_words(change))]
