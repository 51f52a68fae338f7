"""An export's overview as a document or as sheets."""

from verify_tui import presentation as say
from verify_tui.schema import Outcome, Overview, Traffic

from . import wording
from .blocks import Banner, Block, Bullets, Cell, Heading, Memo, Paragraph, Table
from .sheets import Sheet

_COLUMNS = ("service", "operation", "caller", "start", "requests", "errors", "error_rate", "p50_ms", "p95_ms", "p99_ms")


def overview_memo(overview: Overview, diagnosis: Outcome | None) -> Memo:
    title = f"Overview of {', '.join(overview.sources[:3])}"
    blocks: list[Block] = [Heading(1, title), Paragraph(say.overview_extent(overview))]
    if diagnosis:
        blocks.append(Banner(f"{say.badge(diagnosis)} (run {diagnosis.id})", wording.tone_of(diagnosis)))
        blocks.append(Paragraph(say.conclusion_after_result(diagnosis)))
    for heading, rows in ({"Requests": [overview.total]} | say.overview_tables(overview)).items():
        cells = [[Cell(text) for text in (say.traffic_name(row), *say.traffic_figures(row))] for row in rows]
        blocks += [Heading(2, heading), Table({"name": 34} | dict.fromkeys(say.FIGURES, 11), cells)]
    return Memo(title, [*blocks, Heading(2, "Limitations"), Bullets(overview.limitations)])


def overview_sheet(overview: Overview) -> Sheet:
    def cells(table: str, row: Traffic) -> list[Cell | float]:
        values = (table, *(getattr(row, name) for name in (*_COLUMNS, "selector")))
        return [value if isinstance(value, int | float) else Cell(value or "") for value in values]

    tables = {"Requests": [overview.total]} | say.overview_tables(overview)
    widths = [(name, 12 if at > 4 else 28) for at, name in enumerate(("table", *_COLUMNS))] + [("selector", 80)]
    return Sheet("Overview", widths, [cells(table, row) for table, rows in tables.items() for row in rows])
