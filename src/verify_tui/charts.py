"""The dashboard, drawn with Rich for both the command line and the TUI."""

from collections.abc import Mapping

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from .presentation import KINDS, one_line, result_of
from .store import Dashboard, Tally

_BAR = 20
_ENOUGH = 5  # rulings at a level before its rate is worth comparing


def draw_dashboard(board: Dashboard) -> RenderableType:
    if not board.usage:
        return Text("No runs yet. Check a claim, then adopt or reject its verdict.")
    states = ", ".join(f"{count:,} {state}" for state, count in sorted(board.states.items()))
    reasons = _table("Commonest reasons for rejection", "Reason", "Times")
    for reason, count in board.rejection_reasons:
        reasons.add_row(Text(one_line(reason, 70)), str(count))
    usage = _table("Usage", "Project", "Runs", "Model calls", "Tokens", "Seconds", "Seconds a run")
    for row in board.usage:
        figures = (
            f"{row.runs:,}",
            f"{row.model_calls:,}",
            f"{row.tokens:,}",
            f"{row.seconds:,.0f}",
            f"{row.seconds / row.runs:.2f}",
        )
        usage.add_row(Text(one_line(row.project)), *figures)
    return Group(
        _rates("Adoption", {"overall": board.overall}),
        Text(f" {states}\n"),
        _rates("Calibration: adoption by confidence", board.by_confidence),
        Text(f" {_calibration(board.by_confidence)}\n"),
        _rates("Adoption by verdict", _by_result(board)),
        Text(),
        _rates("Adoption by check", board.by_check),
        Text(),
        Group(reasons, Text()) if board.rejection_reasons else Group(),
        usage,
    )


def _by_result(board: Dashboard) -> dict[str, Tally]:
    """Answers to questions get rows of their own, so that a "No" is not counted as a failure."""
    tallies = {kind: Tally() for kind in (*board.by_verdict, *KINDS)}
    for ending, tally in board.by_ending:
        total = tallies[result_of(ending).kind]
        total.runs += tally.runs
        total.adopted += tally.adopted
        total.ruled += tally.ruled
    return {kind: tally for kind, tally in tallies.items() if tally.runs or kind in board.by_verdict}


def _table(title: str, first: str, *figures: str) -> Table:
    table = Table(title=title, title_justify="left", title_style="bold", header_style="italic", box=None, min_width=40)
    table.add_column(first)
    for name in figures:
        table.add_column(name, justify="right")
    return table


def _rates(title: str, tallies: Mapping[str, Tally]) -> Table:
    table = _table(title, "", "", "Rate", "Adopted", "Ruled", "Runs")
    for name, tally in tallies.items():
        filled = round((tally.rate or 0) * _BAR)
        rate = "–" if tally.rate is None else f"{tally.rate:.0%}"
        table.add_row(
            Text(f"{name:<10}"),
            "█" * filled + "·" * (_BAR - filled),
            rate,
            *(f"{n:,}" for n in (tally.adopted, tally.ruled, tally.runs)),
        )
    return table


def _calibration(levels: Mapping[str, Tally]) -> str:
    high, medium = levels["high"], levels["medium"]
    if min(high.ruled, medium.ruled) < _ENOUGH:
        return f"Rule on at least {_ENOUGH} high and {_ENOUGH} medium verdicts to compare them."
    if (high.rate or 0) > (medium.rate or 0):
        return "High confidence is adopted more often than medium, as it should be."
    return "High confidence is NOT adopted more often than medium. Do not rely on the badge in this project."
