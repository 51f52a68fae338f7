"""A diagnosis that found a fault, as the draft of a postmortem. Each figure names the step that verified it."""

from collections.abc import Iterator

from verify_tui import presentation as say
from verify_tui.schema import Report, Step

from . import wording
from .blocks import Banner, Block, Bullets, Cell, Heading, Memo, Paragraph, Table
from .memo import grounds, record
from .saved import SavedRun

_BAR = 36
_TO_FILL_IN = (
    "How the fault was detected, and what was done about it.",
    "What changed just before it: a deploy, a setting or the load.",
    "Action items, each with an owner.",
)


def is_of_an_incident(run: SavedRun) -> bool:
    report = run.outcome
    is_at_fault = isinstance(report, Report) and report.verdict == "fail" and any(one.fault for one in report.suspects)
    return is_at_fault and report.mode in ("diagnose", "alert") and not say.is_disputed(report)


def postmortem(run: SavedRun) -> Memo:
    report = run.outcome
    assert isinstance(report, Report)
    title = f"Postmortem draft: fault in {report.suspects[0].service}" + "?" * (report.confidence == "low")
    blocks = [
        Heading(1, title),
        Banner(
            f"A fault was found. Confidence in it and its cause: {report.confidence} ({run.state}).",
            wording.tone_of(report),
        ),
        *(Paragraph(notice, "Note") for notice in run.notices),
        Paragraph(_cited(report.reasoning_steps[-1]), "Summary"),
        *([Bullets(wording.rulings(run))] if run.trail else []),
        *_impact(report),
        *_timeline(report),
        *_cause(report),
        *_waterfall(run),
        Heading(2, "For its author to add"),
        Bullets(_TO_FILL_IN),
        Heading(2, "The chain"),
        *grounds(run, level=3),
        *record(report.sources, ()),
        Paragraph(f"{report.id}, {wording.when(report.created)}", "Run"),
        Paragraph(wording.HOW_TO_READ),
    ]
    return Memo(title, blocks)


def _cited(step: Step) -> str:
    return f"{step.claim} (Step {step.number}.)"


def _measuring(report: Report, *kinds: str) -> list[Step]:
    refs = tuple(f"measure:{kind}:" for kind in kinds)
    sound = (step for step in report.reasoning_steps if step.verification.passed)
    return [step for step in sound if any(piece.ref.startswith(refs) for piece in step.evidence)]


def _impact(report: Report) -> Iterator[Block]:
    yield Heading(2, "Impact")
    if impact := report.impact:
        [step], share = _measuring(report, "hit"), 100 * impact.hit / impact.requests
        yield Paragraph(
            f"The fault hit {impact.hit:,} of {impact.requests:,} requests ({share:.3g}%). (Step {step.number}.)"
        )
        rows = [(one.name, f"{one.hit:,}", f"{one.requests:,}", str(step.number)) for one in impact.endpoints]
        yield Table({"Endpoint": 61, "Hit": 13, "Requests": 16, "Step": 10}, [list(map(Cell, row)) for row in rows])
    yield from (Paragraph(_cited(step)) for step in _measuring(report, "requests"))


def _timeline(report: Report) -> Iterator[Block]:
    yield Heading(2, "Timeline")
    if impact := report.impact:
        [step] = _measuring(report, "hit")
        began = "The fault begins." if impact.saw_onset else "The fault first shows. It may be older than the export."
        ended = "The last request that it hits." if impact.saw_end else "It last shows. It may have gone on."
        times = (time[:19].replace("T", " ") for time in (impact.onset, impact.end))
        rows = [
            [Cell(time), Cell(event), Cell(str(step.number))] for time, event in zip(times, (began, ended), strict=True)
        ]
        yield Table({"Time (UTC)": 28, "Event": 62, "Step": 10}, rows)
    yield from (Paragraph(_cited(step)) for step in _measuring(report, "onset", "extent"))


def _cause(report: Report) -> Iterator[Block]:
    yield Heading(2, "Cause")
    first, steps = report.suspects[0], report.reasoning_steps
    chance = "" if first.probability is None else f", with a probability of {first.probability:.2f}"
    yield Paragraph(f"The faulty service is most likely {first.service}{chance}. (Step {steps[-2].number}.)")
    for is_first in (True, False):
        told = [
            f"{one.service}: " * (not is_first) + f"{one.reason} (Step {step.number}.)"
            for one in report.suspects
            for step in steps
            if (one.service == first.service) == is_first and one.reason.startswith(step.claim)
        ]
        yield from [Paragraph("Other suspects:")] * bool(told and not is_first)
        yield from [Bullets(told)] * bool(told)


def _waterfall(run: SavedRun) -> Iterator[Block]:
    if not run.waterfall:
        return
    trace, bars = run.waterfall
    step = next(step for step in run.outcome.reasoning_steps if any(trace in piece.ref for piece in step.evidence))
    length = max(max(bar.start_ns + bar.length_ns for bar in bars), 1)
    yield Heading(2, "A request that shows it")
    yield Paragraph(
        f"Trace {trace}, which step {step.number} cites at the marked span. It runs for {say.duration(length)} "
        "from left to right. Of a long trace, only the way to that span and the longest others are drawn."
    )
    rows = []
    for bar in bars:
        left, size = say.bar_cells(bar.start_ns, bar.length_ns, length, _BAR)
        tone = "low" if bar.failed else "medium" if bar.is_cited else ""
        name = f"{'· ' * min(bar.depth, 10)}{'▶ ' * bar.is_cited}{'✗ ' * bar.failed}{bar.name}"
        drawn = ("·" * left + "█" * size).ljust(_BAR, "·")
        rows.append([Cell(name, tone), Cell(drawn, tone, code=True), Cell(say.duration(bar.length_ns), tone)])
    yield Table({"Span": 47, "When": 41, "Took": 12}, rows)
