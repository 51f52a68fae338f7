"""Whether a crash has come back since a time or a version."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from typing import Any

from verify_tui.chain import Job, Plan, PlannedDrafter
from verify_tui.schema import Aspect, Finding, LogRecord, Span, Telemetry

from ...data import Export
from ...data.releases import Release
from ...rules.meanings import has_failed
from ...verify.facts import Fact, Found, Inference
from ...verify.grounds import TraceGrounds
from ...wording import counted, listed, printable
from ..diagnosis.plan import refusal

ENOUGH = 3  # crashes that the old rate must predict for their absence to mean much: a 5% chance of none
_TOKEN = re.compile(r"[^\W_]+(?:[_-][^\W_]+)*")
_VALUE = re.compile(r"(?!.*(?:exception|error)$).*[0-9].*|[a-f]{8,}|[mnµu]?s")
# A number is a code, and part of the signature, where the words beside it say so.
_CODE = re.compile(
    r"(?:\bhttp(?:/[0-9.]+)?|status|code|errno|error|returned|responded(?: with)?|response|got|态 +码)\W{1,4}"
    r"([1-5][0-9][0-9])\b(?![.,][0-9]| ?(?:[mnµu]?s|bytes|rows|items)\b)"
    r"|(?:code|errno|exit status|signal)\W{1,4}([0-9]{1,5})\b"
    r"|\b([45][0-9][0-9])\W{1,3}(?:bad|unauthorized|forbidden|not found|conflict|too many|internal|service|gateway"
    r"|client error|server error)"
)
_HAN = re.compile(r"([\u3400-\u9fff])")
_KEYS = (
    *("exception.type", "error.type", "error.kind", "err.type", "exception.message", "error", "error.message"),
    *("error.object", "error.msg", "err", "err.message", "message", "exception", "@x", "exc_info"),
)
_STACK_KEYS = (
    "exception.stacktrace",
    "error.stack",
    "stack",
    "error.stack_trace",
    "stack_trace",
    "stacktrace",
    "err.stack",
)
_READS: tuple[Aspect, ...] = ("spans", "logs", "events", "attributes")
_WIDEST_ZONE_NS = 14 * 3600 * 10**9
Item = Span | LogRecord


@lru_cache(maxsize=4096)
def words_of(text: str) -> tuple[str, ...]:
    """The words and status codes of a message, without the ids and values that change from one crash to the next."""
    text = _HAN.sub(r" \1 ", text.casefold())
    codes = {match.start(match.lastindex or 0) for match in _CODE.finditer(text)}
    return tuple(m[0] for m in _TOKEN.finditer(text) if m.start() in codes or not _VALUE.fullmatch(m[0]))


def texts_of(item: Item) -> Iterator[str]:
    places: list[Mapping[str, Any]] = [item.attributes]
    if isinstance(item, LogRecord):
        yield item.body
    else:
        if item.status_message or has_failed(item):
            yield f"{item.service} {item.name} {item.status_message}"
        yield from (event.name for event in item.events if " " in event.name)  # some formats have only the text
        places += [event.attributes for event in item.events]
    for place in filter(None, places):
        if said := [str(place[key]) for key in (*_KEYS, *_STACK_KEYS) if key in place]:
            yield " ".join(said)


def _operation(item: Item) -> tuple[str, str]:
    return item.service, "" if isinstance(item, LogRecord) else item.name


def _request(item: Item) -> str:
    return item.trace_id or item.ref


@dataclass(frozen=True, kw_only=True)
class Matches(Fact[Export]):
    """The requests that show a signature, on one side of a deploy."""

    words: tuple[str, ...]
    release: Release = field(repr=False)
    side: bool

    def sentence(self) -> str:
        when = "Since" if self.side else "Before"
        return f"{when} {self.release.label}, the signature shows in {counted(self.figures[0], 'request')}."

    def recount(self, second: Export) -> Found:
        size = len(self.words)

        def shows(item: Item) -> bool:
            texts = map(words_of, texts_of(item))
            return any(words[at : at + size] == self.words for words in texts for at in range(len(words) - size + 1))

        items: list[Item] = [*second.spans, *second.logs]
        found = [item for item in items if self.release.side(item) is self.side and shows(item)]
        return Found((len(set(map(_request, found))),), found)


@dataclass(frozen=True, kw_only=True)
class Traffic(Fact[Export]):
    """The requests that could have crashed. A log line of no trace counts as one."""

    operations: tuple[tuple[str, str], ...]  # where it crashed before, if it did; no name stands for a whole service
    release: Release = field(repr=False)

    def sentence(self) -> str:
        places = [f"“{name}” in {service}" if name else service for service, name in self.operations]
        before, since = self.figures
        where = f"through {listed(places)}" if places else "in the export"
        return f"Traffic {where}: {counted(since, 'request')} since {self.release.label}, and {before:,} before."

    def recount(self, second: Export) -> Found:
        sides: dict[bool | None, list[Item]] = {False: [], True: [], None: []}
        wanted = set(self.operations)
        for items in (second.spans, second.logs):
            for item in items:
                if not wanted or _operation(item) in wanted or (item.service, "") in wanted:
                    sides[self.release.side(item)].append(item)
        return Found(tuple(len(set(map(_request, sides[side]))) for side in (False, True)), sides[True])


@dataclass(frozen=True, kw_only=True)
class Recurrence(Inference):
    since: Matches
    traffic: Traffic

    def sentence(self) -> str:
        if self.finding == "not_addressed":
            return (
                f"There has been no traffic that could show it since {self.since.release.label}, so nothing is known."
            )
        if self.finding == "contradicted":
            return f"It has recurred. {self.since.sentence()}"
        return f"It has not recurred. {self.traffic.sentence()}"

    def follows(self, bases: Sequence[object]) -> bool:
        crashes, requests = self.since.figures[0], self.traffic.figures[1]
        allowed = {"contradicted": crashes > 0, "supported": not crashes and requests > 0}
        holds = allowed.get(self.finding or "", not crashes and not requests)
        return holds and self.since.side and self.since in bases and self.traffic in bases


def has_recurred(
    signature: str, sources: Sequence[Telemetry], since: datetime | None = None, version: str | None = None
) -> Job:
    """The claim is that the signature, a stretch of an error's text, shows in no span or log line since then."""
    export = Export(sources)
    release = Release.of(export, since, version)
    claim = f"“{printable(signature.strip())}” has not recurred since {release.label}"
    if not words_of(signature):
        return refusal(claim, export, "The signature has no words, only ids or numbers. Supply the error's message.")
    grounds = TraceGrounds(
        [export], export, [f"{counted(len(export.logs), 'log line')} were searched as well."], _READS
    )
    return Job(claim, [PlannedDrafter(claim, _plan(words_of(signature), release, export, grounds))], grounds)


def _plan(words: tuple[str, ...], release: Release, export: Export, grounds: TraceGrounds) -> Plan:
    items: list[Item] = [*export.spans, *export.logs]
    phrase, longest = f" {' '.join(words)} ", max(words, key=len)
    hits: dict[bool | None, list[Item]] = {False: [], True: [], None: []}
    near: list[Item] = []
    for item in items:
        texts = [words_of(text) for text in texts_of(item) if longest in text.casefold()]
        if any(phrase in f" {' '.join(text)} " for text in texts):
            hits[release.side(item)].append(item)
        elif texts and set(words) <= {word for text in texts for word in text} and release.side(item):
            near.append(item)

    how = "Searched the errors of spans and every log line for these words in order, whatever the ids and numbers."
    before, since = (
        Matches(figures=(len(set(map(_request, hits[side]))),), words=words, release=release, side=side)
        for side in (False, True)
    )
    steps = [(yield grounds.measure(before, how, hits[False][:1]))]

    operations = {_operation(item) for item in hits[False]}
    exposed = [i for i in items if not operations or not operations.isdisjoint([_operation(i), (i.service, "")])]
    earlier, later = ([item for item in exposed if release.side(item) is side] for side in (False, True))
    figures = len(set(map(_request, earlier))), len(set(map(_request, later)))
    traffic = Traffic(figures=figures, operations=tuple(sorted(operations)), release=release)
    finding: Finding = "contradicted" if hits[True] else "supported" if later else "not_addressed"
    clean = finding == "supported"
    why = "A crash can be absent only from requests that were made."
    steps.append((yield grounds.measure(traffic, why, later[:2] * clean, "pass" if clean else "neutral")))
    steps.append(
        (yield grounds.measure(since, how, hits[True][:3], "fail" if hits[True] else "pass" if clean else "neutral"))
    )

    assumptions, doubts = [], []
    if clean and not hits[False]:
        assumptions.append("This crash would show in the export in these words, although it shows nowhere in it.")
    elif clean and before.figures[0] * figures[1] < ENOUGH * figures[0]:
        assumptions.append(f"So little traffic ({counted(figures[1], 'request')}) would have brought the crash out.")
    times = (hit.time_ns if isinstance(hit, LogRecord) else hit.start_ns for hit in hits[not clean])
    close = release.since_ns is not None and any(abs(time - release.since_ns) < _WIDEST_ZONE_NS for time in times)
    if close and export.gaps.hiding(["zone"]):
        assumptions.append("The times that name no zone are in UTC.")
    if clean and hits[None]:
        doubts.append("The signature also shows where the time or the version is not recorded.")
    if clean and near:
        doubts.append(
            f"Since then {printable(near[0].service)} has had a message with all of these words, in another order."
        )
    only_logged = hits[False] and all(isinstance(item, LogRecord) for item in hits[False])
    if clean and only_logged and not any(isinstance(item, LogRecord) for item in later):
        doubts.append("It shows only in logs, and the export has no log line of that service since then.")
    said = Recurrence(
        finding=finding, since=since, traffic=traffic, assumptions=tuple(assumptions), doubts=tuple(doubts)
    )
    yield grounds.infer(said, "Code decided this from the spans and logs. No model was used.", steps)
