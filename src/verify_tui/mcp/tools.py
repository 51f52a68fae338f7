"""The tools for claims, audits and traces, and the list of them all."""

import json
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from pydantic import BaseModel, BeforeValidator, Field

from verify_tui import telemetry
from verify_tui.export.masking import masked, masked_attributes
from verify_tui.presentation import span_fields
from verify_tui.schema import InputError, Outcome, Source
from verify_tui.workspace import Run, Workspace
from verify_tui.workspace.workspace import Files

from . import contract_tools
from .arguments import Arguments, OverFiles, Strings, Tool, listed
from .call import Call
from .fitting import Json, fitted_spans, page_of

if TYPE_CHECKING:
    from verify_tui.incidents.reviews.code_refs import CodeScope

MAX_SUPPLIED_CHARACTERS = 5_000_000
MAX_SPANS = 1_000
SUPPLIED = "evidence supplied by the caller"
SUPPLIED_TEXT = "the caller's text"


class Supplied(BaseModel):
    """Its other fields, such as a type or a credibility, are the caller's opinion and are not used."""

    content: str


class Code(Arguments):
    root: str = Field(default="", description="The source folder. By default, the first root.")
    include: Strings = Field(default=[], description="Globs of the only files to cite.")
    exclude: Strings = Field(default=[], description="Globs of files to leave out.")

    def scope(self, call: Call) -> "CodeScope":
        if not (self.root or call.access.roots):
            raise InputError("code_scope needs a source folder. Start the server with --root DIR.")
        folder = call.access.path(self.root) if self.root else call.access.roots[0]
        return call.workspace.traces.code_scope(folder, self.include, self.exclude)


class Verify(OverFiles):
    """Check one claim or question about contracts or traces, verifying each step against the source. Give the
    evidence as text in `evidence_context`, or name `files`."""

    query: str = Field(description="The claim or question, in plain words.")
    evidence_context: Annotated[
        list[str | Supplied], BeforeValidator(listed, json_schema_input_type=str | list[str | Supplied])
    ] = Field(default=[], description="Text to check it against. The report says that the caller supplied it.")

    def answer(self, call: Call) -> Json:
        supplied = self._supplied(call.workspace)
        files = call.access.files(self.files) if self.files or supplied else call.access.everything()
        if not (files or supplied):
            raise InputError("There is no evidence to check this against. Give `evidence_context` or `files`.")
        return call.result([call.workspace.check(self.query, [*supplied, *files])])

    def _supplied(self, workspace: Workspace) -> list[Source]:
        """Each trace export is a source, and all the other text is one more."""
        texts = [piece if isinstance(piece, str) else piece.content for piece in self.evidence_context]
        if sum(map(len, texts)) > MAX_SUPPLIED_CHARACTERS:
            raise InputError(f"evidence_context may have {MAX_SUPPLIED_CHARACTERS:,} characters. Give a file instead.")
        sources: list[Source] = []
        prose = []
        for text in filter(str.strip, texts):
            data = text.encode(errors="replace")
            if telemetry.is_telemetry(Path(SUPPLIED), data):
                sources.append(telemetry.read_telemetry(Path(SUPPLIED), data))
            else:
                prose.append(text)
        if prose:
            sources.append(workspace.sources.from_text("\n\n".join(prose), SUPPLIED))
        for source in sources:
            source.notes.append("The caller supplied this evidence. It was not compared with any original.")
        return sources


class Audit(OverFiles):
    """Check a text, such as a summary of a contract or a postmortem, sentence by sentence against contracts, trace
    exports or both. `parts` has a result for each sentence. Give `text` or `doc_ref`."""

    text: str = Field(default="", description="The text itself, plain or in Markdown.")
    doc_ref: str = Field(default="", description="The path of a file that holds it.")

    def answer(self, call: Call) -> Json:
        if bool(self.text.strip()) == bool(self.doc_ref):
            raise InputError("Give either `text` or `doc_ref`.")
        files = call.access.files(self.files) if self.files else call.access.everything()
        if not files:
            raise InputError("There is nothing to hold the text against. Give `files`.")
        if self.doc_ref:
            return call.result([call.workspace.audit(call.access.path(self.doc_ref), files)])
        return call.result([call.workspace.audit_text(self.text, files, SUPPLIED_TEXT)])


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

    def answer(self, call: Call) -> Json:
        traces, exports = call.workspace.traces, self.exports(call)
        if self.expectation.strip():
            run = traces.expect(self.expectation, exports, self.ids, self.code(call))
        else:
            run = traces.diagnose(exports, self.ids, code=self.code(call))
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
    """List the spans that match, with the trace ids that the other tools take. It gives no verdict."""

    query: str = Field(description="A selector such as { duration > 1s }, or plain words.")
    limit: int = Field(default=50, ge=1, le=MAX_SPANS)
    offset: int = Field(default=0, ge=0, description="The `next_offset` of the last result, to go on from there.")

    def answer(self, call: Call) -> Json:
        traces = call.workspace.traces
        exports = traces.open(call.access.exports(self.files))
        found = traces.search(self.query, exports, self.offset + self.limit + 1)[self.offset :]
        # An attribute can hold bytes or NaN, which JSON cannot.
        spans = json.loads(json.dumps(list(map(span_fields, found[: self.limit])), default=str), parse_constant=str)
        spans, notes = masked_attributes(spans) if call.masks else spans, traces.left_out(exports)
        return fitted_spans(spans, self.offset, len(found) > self.limit, masked(notes) if call.masks else notes)


class Recurrence(OverFiles):
    """Check that a crash has not come back since a time or a version. Passes if it has not."""

    signature: str = Field(description="Words from the crash's error message, exception type or stack.")
    since: datetime | None = Field(default=None, description="When the fix went out. UTC, unless it has a zone.")
    version: str | None = Field(default=None, description="The service version that has the fix.")

    def answer(self, call: Call) -> Json:
        since = self.since and self.since.replace(tzinfo=self.since.tzinfo or UTC)
        exports = call.access.exports(self.files)
        return call.result([call.workspace.traces.recurrence(self.signature, exports, since, self.version)])


class GetRun(Tool):
    """Read the whole of a saved run whose result was shortened, or one field of it. `text` is a stretch of its JSON.
    Call again with `next_offset` until that is null, and join the texts."""

    run_id: str = Field(description="The `id` of a result.")
    field: str = Field(default="", description="Only this field, such as evidence, limitations or reasoning_steps.")
    offset: int = Field(default=0, ge=0)

    def answer(self, call: Call) -> Json:
        report = call.report(self._outcome(call))
        if self.field and self.field not in report:
            raise InputError(f"A run has no field {self.field!r}. It has: {', '.join(report)}.")
        return {"ok": True, "id": report["id"]} | page_of(report[self.field] if self.field else report, self.offset)

    def _outcome(self, call: Call) -> Outcome:
        """The history also holds runs on files that this server may not read, and a run quotes its files."""
        with suppress(InputError):
            outcome = call.workspace.history.load(self.run_id)
            paths = [source.path for source in outcome.sources if source.path not in (SUPPLIED, SUPPLIED_TEXT)]
            if outcome.project == call.workspace.project and all(call.access.allows(Path(path)) for path in paths):
                return outcome
        raise InputError(f"This project has no run {self.run_id!r} on files inside the roots or its sources.")


TOOLS: dict[str, type[Tool]] = {
    "verify_run": Verify,
    "verify_audit": Audit,
    "verify_terms": contract_tools.Terms,
    "verify_compare": contract_tools.Compare,
    "verify_review": contract_tools.Review,
    "verify_run_session": RunSession,
    "verify_assert_rules": AssertRules,
    "verify_diff_with_docs": DiffWithDocs,
    "verify_get_run": GetRun,
    "trace_search": Search,
    "crash_recurrence": Recurrence,
}
