"""The tools for trace exports."""

import json
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from pydantic import Field

from verify_tui.export.masking import masked, masked_attributes
from verify_tui.presentation import span_fields
from verify_tui.schema import InputError, LogRecord
from verify_tui.workspace import Run
from verify_tui.workspace.workspace import Files

from .arguments import Arguments, OverFiles, Strings
from .call import Call
from .fitting import Json, fitted_list, fitted_spans

if TYPE_CHECKING:
    from verify_tui.incidents.reviews.code_refs import CodeScope

MAX_SPANS = 1_000
_OFFSET = "The `next_offset` of the last result, to go on from there."


class Code(Arguments):
    root: str = Field(default="", description="The source folder. By default, the first root.")
    include: Strings = Field(default=[], description="Globs of the only files to cite.")
    exclude: Strings = Field(default=[], description="Globs of files to leave out.")

    def scope(self, call: Call) -> "CodeScope":
        if not (self.root or call.access.roots):
            raise InputError("code_scope needs a source folder. Start the server with --root DIR.")
        folder = call.access.path(self.root) if self.root else call.access.roots[0]
        return call.workspace.traces.code_scope(folder, self.include, self.exclude)


class OverTraces(OverFiles):
    trace_id: str = Field(default="", description="Only this trace. With no id, every trace is checked.")
    trace_ids: Strings = Field(default=[], description="Only these traces, as one session.")
    since: str = Field(default="", description="Only traces that start at or after this: 14:05 (UTC) or an ISO time.")
    until: str = Field(default="", description="Only traces that start before this.")

    def exports(self, call: Call) -> Files:
        files = call.access.exports(self.files)
        return call.workspace.traces.between(files, self.since, self.until) if self.since or self.until else files

    @property
    def ids(self) -> list[str]:
        return [*filter(None, [self.trace_id]), *self.trace_ids]


class CitingCode(OverTraces):
    code_scope: Code | None = Field(default=None, description="Also cite the source lines that spans point to.")

    def code(self, call: Call) -> "CodeScope | None":
        return self.code_scope.scope(call) if self.code_scope else None

    def against(self, doc_refs: list[str], exports: Files, call: Call) -> Run:
        docs = call.access.files(doc_refs)
        return call.workspace.traces.against_docs(docs, exports, self.ids, self.code(call))


class RunSession(CitingCode):
    """Check an expectation against recorded traces. With none, run the health check, which names the likely cause
    of whatever is wrong."""

    expectation: str = Field(default="", description="What should have happened, in plain words.")
    doc_refs: Strings = Field(default=[], description="Runbooks or specs that the traces are also tested against.")
    baseline: Strings = Field(default=[], description="For the health check: exports from when all was well.")

    def answer(self, call: Call) -> Json:
        traces, exports = call.workspace.traces, self.exports(call)
        if self.expectation.strip() and self.baseline:
            raise InputError("A baseline is for the health check. Leave out `expectation`, or `baseline`.")
        if self.expectation.strip():
            run = traces.expect(self.expectation, exports, self.ids, self.code(call))
        else:
            baseline = call.access.exports(self.baseline) if self.baseline else ()
            run = traces.diagnose(exports, self.ids, baseline, code=self.code(call))
        return call.result([run, self.against(self.doc_refs, exports, call)] if self.doc_refs else [run])


class AssertRules(OverTraces):
    """Test deterministic rules against traces, such as: never { status = error }"""

    rules: Strings = Field(min_length=1, description="The rules. Each gets its own report.")

    def answer(self, call: Call) -> Json:
        return call.result(call.workspace.traces.assert_rules("\n".join(self.rules), self.exports(call), self.ids))


class DiffWithDocs(CitingCode):
    """Test each sentence of a runbook or spec, with its rollback conditions and thresholds, against the traces."""

    doc_refs: Strings = Field(min_length=1, description="The paths of the runbooks or specs.")

    def answer(self, call: Call) -> Json:
        return call.result([self.against(self.doc_refs, self.exports(call), call)])


class Search(OverFiles):
    """List the spans and log lines that match, with the trace ids that the other tools take. It gives no verdict."""

    query: str = Field(description="A selector such as { duration > 1s }, or plain words.")
    limit: int = Field(default=50, ge=1, le=MAX_SPANS)
    offset: int = Field(default=0, ge=0, description=_OFFSET)

    def answer(self, call: Call) -> Json:
        traces = call.workspace.traces
        exports = traces.open(call.access.exports(self.files))
        found = traces.search(self.query, exports, self.offset + self.limit + 1)[self.offset :]
        return _page(call, list(map(span_fields, found[: self.limit])), self.offset, len(found) > self.limit, exports)


class Recurrence(OverFiles):
    """Check that a crash has not come back since a time or a version. Passes if it has not."""

    signature: str = Field(description="Words from the crash's error message, exception type or stack.")
    since: datetime | None = Field(default=None, description="When the fix went out. UTC, unless it has a zone.")
    version: str | None = Field(default=None, description="The service version that has the fix.")

    def answer(self, call: Call) -> Json:
        since = self.since and self.since.replace(tzinfo=self.since.tzinfo or UTC)
        exports = call.access.exports(self.files)
        return call.result([call.workspace.traces.recurrence(self.signature, exports, since, self.version)])


class Overview(OverFiles):
    """What is in an export: requests, errors and p50, p95 and p99 by service, operation, call and time. Each row's
    `selector` finds its spans with trace_search, and fits into a rule for verify_assert_rules. It gives no verdict."""

    offset: int = Field(default=0, ge=0, description=_OFFSET)

    def answer(self, call: Call) -> Json:
        found = call.workspace.traces.overview(call.access.exports(self.files)).model_dump()
        found = masked(found) if call.masks else found
        tables = {"total": [found["total"]]} | {name: found[name] for name in _TABLES}
        rows = [
            {"table": table} | {name: value for name, value in row.items() if value != "" and name != "claims"}
            for table, own in tables.items()
            for row in own
        ]
        about = {name: found[name] for name in ("traces", "spans", "logs", "start", "end")}
        return about | fitted_list("rows", rows, self.offset, found["limitations"])


class GetTrace(OverFiles):
    """One trace as a waterfall: its spans with their depth, start and self time, and its log lines under them."""

    trace_id: str = Field(description="Its id, or enough of the start.")
    offset: int = Field(default=0, ge=0, description=_OFFSET)

    def answer(self, call: Call) -> Json:
        from verify_tui.incidents.rules.log_entries import as_entry

        exports = call.workspace.traces.open(call.access.exports(self.files))
        trace = call.workspace.traces.trace(self.trace_id, exports)
        rows = [
            span_fields(as_entry(item, 0)) | {"depth": depth}
            if isinstance(item, LogRecord)
            else span_fields(item)
            | {"depth": depth, "self_ms": trace.own_ns[item.span_id] / 1e6, "critical": item.span_id in trace.critical}
            for depth, item in trace.rows[self.offset : self.offset + MAX_SPANS]
        ]
        more = len(trace.rows) > self.offset + MAX_SPANS
        return {"duration_ms": trace.length_ns / 1e6} | _page(call, rows, self.offset, more, exports)


_TABLES = ("services", "operations", "calls", "timeline")


def _page(call: Call, spans: list[Json], offset: int, more: bool, exports: Any) -> Json:
    # An attribute can hold bytes or NaN, which JSON cannot.
    spans, notes = (
        json.loads(json.dumps(spans, default=str), parse_constant=str),
        call.workspace.traces.left_out(exports),
    )
    return fitted_spans(
        masked_attributes(spans) if call.masks else spans, offset, more, masked(notes) if call.masks else notes
    )
