"""The tools for claims and audits, and the list of them all."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, Field

from verify_tui import telemetry
from verify_tui.schema import InputError, Outcome, Source
from verify_tui.workspace import Workspace

from . import contract_tools, trace_tools
from .arguments import OverFiles, Tool, listed
from .call import Call
from .fitting import Json, page_of

MAX_SUPPLIED_CHARACTERS = 5_000_000
SUPPLIED = "evidence supplied by the caller"
SUPPLIED_TEXT = "the caller's text"


class Supplied(BaseModel):
    """Its other fields, such as a type or a credibility, are the caller's opinion and are not used."""

    content: str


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
    "verify_run_session": trace_tools.RunSession,
    "verify_assert_rules": trace_tools.AssertRules,
    "verify_diff_with_docs": trace_tools.DiffWithDocs,
    "verify_get_run": GetRun,
    "trace_search": trace_tools.Search,
    "trace_overview": trace_tools.Overview,
    "trace_get": trace_tools.GetTrace,
    "crash_recurrence": trace_tools.Recurrence,
}
