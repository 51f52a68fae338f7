"""Keeping a result small enough for an assistant. Clients cut or refuse a large one, wherever the verdict stands."""

import json
from collections.abc import Iterator
from typing import Any

from verify_tui.presentation import excerpt
from verify_tui.schema import Evidence

MAX_CHARACTERS = 19_500
_REST = "The fields under `shortened` are not whole. Call verify_get_run with a run's id and a field for all of it."
_SUMMARY = ("id", "ok", "check", "claim", "verdict", "asks", "answer", "confidence", "conclusion", "reason")
_BRIEF_STEP = ("number", "type", "claim", "proposed_by", "depends_on", "assumptions", "confidence")
_BRIEF_PART = ("claim", "status", "verdict", "confidence", "conclusion", "rests_on")
_CLIPS = ((40, 4_000), (20, 1_000), (10, 500), (5, 300), (3, 200), (1, 80))  # items in a list, characters in a string

Json = dict[str, Any]


def as_text(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False).encode(errors="replace").decode()  # half a surrogate is not UTF-8


def fits(value: Any) -> bool:
    return len(as_text(value)) <= MAX_CHARACTERS


def fitted_result(gravest: Json, reports: list[Json]) -> Json:
    """The gravest report, with all of them under `reports` if there are several. Detail goes before anything else."""
    whole = gravest | ({"reports": reports} if len(reports) > 1 else {})
    result = whole
    for smaller in _ever_smaller(gravest, reports):
        if fits(result):
            break
        result = smaller | {"shortened": [name for name in whole if smaller.get(name) != whole[name]], "rest": _REST}
    return result


def _ever_smaller(gravest: Json, reports: list[Json]) -> Iterator[Json]:
    brief = _with_brief_steps(gravest)
    listings: list[Json] = [{}]
    if len(reports) > 1:
        yield brief | {"reports": list(map(_with_brief_steps, reports))}
        summaries = [{name: clipped(one[name], 1, 300) for name in _SUMMARY if name in one} for one in reports]
        by_verdict: dict[str, list[str]] = {}
        for one in reports:
            by_verdict.setdefault(one.get("verdict", "refused"), []).append(one["id"])
        listings = [{"reports": summaries}, {"runs_by_verdict": by_verdict}]
    for listing in listings:
        yield brief | listing
        if gravest.get("texts"):  # every sentence's result matters more than any step
            parts = [{name: clipped(part[name], 9, 300) for name in _BRIEF_PART} for part in gravest.get("parts", ())]
            yield clipped(brief, *_CLIPS[4]) | listing | {"parts": parts}
        if gravest.get("operations"):
            yield brief | listing | {"operations": list(map(_brief_operation, gravest["operations"][:20]))}
        if gravest.get("changes"):  # as does every change
            changes = [clipped(change, 0, 400) for change in gravest["changes"]]
            yield clipped(brief, *_CLIPS[4]) | listing | {"changes": changes}
        yield from (clipped(brief, *clip) | listing for clip in _CLIPS)


def _brief_operation(change: Json) -> Json:
    figures = ("requests", "errors", "p50_ms", "p95_ms")
    return change | {
        side: change[side] and {name: change[side][name] for name in figures} for side in ("before", "after")
    }


def _with_brief_steps(report: Json) -> Json:
    """Each step keeps what it claims and any check that it did not pass."""
    steps = [
        {name: step[name] for name in _BRIEF_STEP} | {"verification": step["verification"] | {"checks": _doubts(step)}}
        for step in report["reasoning_steps"]
    ]
    return report | {"reasoning_steps": steps}


def _doubts(step: Json) -> list[Json]:
    return [check for check in step["verification"]["checks"] if check["result"] in ("failed", "unchecked")]


def clipped(value: Any, items: int, characters: int) -> Any:
    if isinstance(value, dict):
        return {key: clipped(item, items, characters) for key, item in value.items()} | _around_deciding(
            value, characters
        )
    if isinstance(value, list):
        return [clipped(item, items, characters) for item in value[:items]]
    return value[:characters] + "…" if isinstance(value, str) and len(value) > characters else value


def _around_deciding(fields: Json, characters: int) -> Json:
    """A quote that must be cut keeps its deciding words."""
    if not (
        fields.keys() == Evidence.model_fields.keys() and fields["deciding"] and len(fields["content"]) > characters
    ):
        return {}
    quote = excerpt(Evidence.model_construct(**fields), characters)
    return {"content": "".join(quote), "deciding": quote.deciding}


def fitted_spans(spans: list[Json], offset: int, more: bool, left_out: list[str]) -> Json:
    """As many as fit, and at least one."""
    about = {"ok": True, "left_out": left_out if fits(left_out * 4) else _first_of(left_out)}
    kept: list[Json] = []
    room = MAX_CHARACTERS - len(as_text(about)) - 150
    for span in spans:
        if len(as_text(span)) > MAX_CHARACTERS // 2:
            span = _small_span(span)
        if (room := room - len(as_text(span)) - 2) < 0 and kept:
            break
        kept.append(span)
    more = more or len(kept) < len(spans)
    return about | {"spans": kept, "more": more, "next_offset": offset + len(kept) if more else None}


def fitted_list(name: str, items: list[Json], offset: int, notes: list[str]) -> Json:
    """As many from the offset on as fit, and at least one."""
    about = {"ok": True, "notes": notes if fits(notes * 4) else _first_of(notes)}
    kept: list[Json] = []
    room = MAX_CHARACTERS - len(as_text(about)) - 300
    for item in (clipped(item, 10, 2_000) for item in items[offset:]):
        if (room := room - len(as_text(item)) - 2) < 0 and kept:
            break
        kept.append(item)
    return about | {name: kept, "next_offset": end if (end := offset + len(kept)) < len(items) else None}


def _first_of(lines: list[str]) -> list[str]:
    return [*clipped(lines, 10, 400), f"That is the start of {len(lines):,} notes on what was not read."]


def _small_span(span: Json) -> Json:
    shorter: Json = clipped(span, 20, 500) | {"shortened": True}
    return shorter if len(as_text(shorter)) <= MAX_CHARACTERS // 2 else shorter | {"attributes": {}}


def page_of(value: Any, offset: int) -> Json:
    """A stretch of a value's JSON text."""
    text, size = as_text(value), MAX_CHARACTERS
    while len(as_text(text[offset : offset + size])) > MAX_CHARACTERS - 300:  # its quotes are escaped once more
        size = size * 9 // 10
    end = offset + size
    return {"text": text[offset:end], "total_characters": len(text), "next_offset": end if end < len(text) else None}
