"""The figures of an export, before anything is asked of it. Each comes with the rule that would verify it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from math import ceil
from typing import Any

from verify_tui.schema import PERCENTILES, OperationChange, Overview, Traffic

from ..data import Export
from ..data.gaps import is_untimed
from ..rules import show
from ..rules import tree as t
from ..rules.fields import peers
from ..rules.meanings import CALLING, FAILED, FAILED_REQUESTS, INCOMING, REQUESTS, sent
from ..wording import instant

MAX_ROWS = 200  # of one table
_STRETCHES = 40  # at most, in the timeline
_ROUND_SECONDS = (0.001, 0.01, 0.1, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 21_600, 86_400)
_ROUTE = "span.http.route"


def overview(export: Export) -> Overview:
    tables = _Tables(export)
    listed = {"services": tables.services(), "operations": tables.operations(), "calls": tables.calls()}
    cut = [
        f"Only the {MAX_ROWS} busiest of {len(rows):,} {name} are listed."
        for name, rows in listed.items()
        if rows[MAX_ROWS:]
    ]
    kept = {
        name: sorted(sorted(rows, key=lambda row: -row.requests)[:MAX_ROWS], key=_worst)
        for name, rows in listed.items()
    }
    step, timeline = tables.timeline()
    return Overview(
        sources=[source.name for source in export.sources],
        traces=len(export.traces),
        spans=len(export.spans),
        logs=len(export.logs),
        start=instant(export.period[0]) * bool(export.period[0]),
        end=instant(export.period[1]) * bool(export.period[0]),
        total=tables.traffic(export.index.select(REQUESTS), REQUESTS, FAILED_REQUESTS),
        services=kept["services"],
        operations=kept["operations"],
        calls=kept["calls"],
        timeline=timeline,
        step_seconds=step / 10**9,
        limitations=export.limitations() + cut,
    )


def operation_changes(before: Export, after: Export) -> list[OperationChange]:
    """Those that changed most come first: in their errors, and then in their p95."""
    old, new = ({(row.service, row.operation): row for row in _Tables(one).operations()} for one in (before, after))
    changes = [
        OperationChange(service=key[0], operation=key[1], before=old.get(key), after=new.get(key))
        for key in sorted(old | new)
    ]

    def size(change: OperationChange) -> list[float]:
        sides = change.before, change.after
        pairs = ([getattr(side, name, 0) or 0 for side in sides] for name in ("error_rate", "p95_ms"))
        return [abs(was - now) for was, now in pairs]

    return sorted(changes, key=size, reverse=True)[:MAX_ROWS]


def _worst(row: Traffic) -> tuple[float, float]:
    return -(row.errors or 0), -(row.p95_ms or 0)


def _where(*tests: tuple[str, str, t.Value]) -> t.Selector:
    return t.Selector(t.all_of(*(t.Compare(*test) for test in tests)))


def _of(service: str) -> t.Selector:
    return _where((t.SERVICE, "=", service))


class _Tables:
    def __init__(self, export: Export) -> None:
        self._export, self._index, self._spans = export, export.index, export.spans
        self._failed = {one.word: set(export.among_errors(one)) for one in (FAILED, FAILED_REQUESTS)}
        self._incoming = self._index.select(INCOMING)

    def traffic(self, rows: Sequence[int], spans: t.Spanset, failed: t.Named = FAILED, **about: Any) -> Traffic:
        selector, own = show(spans), [self._spans[row] for row in rows]
        errors: int | None = len(self._failed[failed.word].intersection(rows))
        if not errors and (self._export.gaps.no_status or any("status" in span.unknown for span in own)):
            errors = None
        times = sorted(span.duration_ns for span in own if not is_untimed(span))
        ranked = {name: times[ceil(int(name[1:]) * len(times) / 100) - 1] for name in PERCENTILES if times}
        claims = {"requests": f"count ({selector}) = {len(rows)}"}
        if errors is not None:
            claims["errors"] = f"count (({selector}) & {failed.word}) = {errors}"
        claims |= {
            name: f"{name} ({selector}) = {Decimal(ns).scaleb(-6).normalize():f}ms" for name, ns in ranked.items()
        }
        about |= {f"{name}_ms": ranked[name] / 10**6 if ranked else None for name in PERCENTILES}
        return Traffic(
            selector=selector,
            requests=len(rows),
            errors=errors,
            error_rate=None if errors is None or not rows else round(100 * errors / len(rows), 3),
            claims=claims,
            **about,
        )

    def services(self) -> list[Traffic]:
        groups = defaultdict(list)
        for row in self._incoming:
            groups[self._spans[row].service].append(row)
        logged = Counter(log.service for log in self._export.logs if log.error)
        found = []
        for name in sorted({*groups, *(log.service for log in self._export.logs)}):
            own = self.traffic(groups[name], t.Join(INCOMING, "&", _of(name)), service=name)
            lines = t.Selector(_where((t.SERVICE, "=", name), ("level", ">=", "error")).condition, logs=True)
            claims = own.claims | {"error_logs": f"count {show(lines)} = {logged[name]}"}
            found.append(own.but(error_logs=logged[name], claims=claims) if self._export.logs else own)
        return found

    def operations(self) -> list[Traffic]:
        """A span may be named for its method alone, so its route tells its operations apart."""
        groups: dict[tuple[str, str], dict[str | None, list[int]]] = defaultdict(lambda: defaultdict(list))
        for row in self._incoming:
            span = self._spans[row]
            route = None if "/" in span.name else span.attributes.get("http.route")
            groups[span.service, span.name][route if isinstance(route, str) else None].append(row)
        return [
            self.traffic(
                rows,
                t.Join(INCOMING, "&", _where((t.SERVICE, "=", service), ("name", "=", name), *by_route)),
                service=service,
                operation=f"{name} {route}" if route else name,
            )
            for (service, name), routes in sorted(groups.items())
            for route, rows in routes.items()
            for by_route in [[(_ROUTE, "=", route)] * (len(routes) > 1)]
        ]

    def calls(self) -> list[Traffic]:
        """Timed on the caller's side, where it recorded one."""
        groups, calling = defaultdict(list), self._index.marked(CALLING)
        for row in self._incoming:
            if (parent := self._index.parents[row]) is not None:
                groups[self._spans[parent].service, self._spans[row].service].append(
                    parent if parent in calling else row
                )
        between = (
            self.traffic(rows, sent(t.Join(_of(caller), ">", _of(callee))), caller=caller, service=callee)
            for (caller, callee), rows in sorted(groups.items())
        )
        return [*between, *self._calls_outside()]

    def _calls_outside(self) -> Iterator[Traffic]:
        """To what records no spans of its own, such as a database."""
        names: dict[tuple[str, t.Compare], str] = {}
        groups = defaultdict(list)
        for row, span in enumerate(self._spans):
            if span.kind == "client" and row not in self._index.children and (known := list(peers(span))):
                names.setdefault((span.service, known[0][1]), known[0][0])
                for test in {test for _, test in known}:
                    groups[span.service, test].append(row)
        for (caller, test), callee in names.items():
            spans = t.narrow(_where((t.SERVICE, "=", caller), ("kind", "=", "client")), test)
            yield self.traffic(groups[caller, test], t.Join(t.EVERY_SPAN, "!<", spans), caller=caller, service=callee)

    def timeline(self) -> tuple[int, list[Traffic]]:
        """The length of a stretch, and the requests that start in each."""
        timed = [row for row in self._index.select(REQUESTS) if self._spans[row].start_ns > 0]
        if not timed:
            return 0, []
        first, last = (extreme(self._spans[row].start_ns for row in timed) for extreme in (min, max))
        lengths = (round(seconds * 10**9) for seconds in _ROUND_SECONDS)
        most = min(_STRETCHES, max(len(timed), 2))
        step = next((ns for ns in lengths if last // ns - first // ns < most), (last - first) // (most - 1) + 1)
        groups = defaultdict(list)
        for row in timed:
            groups[self._spans[row].start_ns // step * step].append(row)
        return step, [
            self.traffic(
                groups[start],
                t.Join(
                    REQUESTS, "&", _where(("start", ">=", t.Instant(start)), ("start", "<", t.Instant(start + step)))
                ),
                FAILED_REQUESTS,
                start=instant(start),
            )
            for start in range(first // step * step, last + 1, step)
        ]
