"""Runs over trace exports. Only those that read a sentence load a model."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from verify_tui.chain import Drafter, Job
from verify_tui.decoding import as_text
from verify_tui.paths import expanded
from verify_tui.schema import Evidence, InputError, LogRecord, Outcome, Overview, Report, Source, Span, Telemetry
from verify_tui.schema.rulings import statement_key
from verify_tui.writing import write_whole

from .gathering import Gathered
from .run import Run, cleaned
from .sources import PathLike

if TYPE_CHECKING:
    from verify_tui.incidents.reviews.code_refs import CodeScope
    from verify_tui.incidents.reviews.layout import Trace
    from verify_tui.incidents.verify.grounds import TraceGrounds

    from .workspace import Files, Moment, Workspace

MAX_RULES_BYTES = 1_000_000


class Traces:
    def __init__(self, workspace: "Workspace") -> None:
        self._workspace = workspace

    def open(self, files: "Files") -> list[Telemetry]:
        """The exports among these, or among the project's sources."""
        workspace = self._workspace
        if files:
            return workspace.sources.open_telemetry([files] if isinstance(files, str | Path) else files)
        exports = workspace.sources.gather(workspace.project_sources()).exports
        if not exports:
            raise InputError(f"The project {workspace.project} has no trace export. Name a file.")
        return exports

    def between(self, files: "Files", since: "Moment", until: "Moment") -> list[Telemetry]:
        """The traces that start in this time. The result can be given wherever files can."""
        from verify_tui.incidents.data.times import between

        exports = [file for file in files if isinstance(file, Telemetry)]
        exports = exports if exports and len(exports) == len(files) else self.open(files)
        return between(exports, since, until) if since or until else exports

    def warm_up(self) -> None:
        """Load the models that read a sentence, in the background."""
        from verify_tui.inference import FOR_TRACES

        self._workspace.models.preload(FOR_TRACES)

    def expect(
        self, expectation: str, files: "Files" = (), trace_ids: Sequence[str] = (), code: "CodeScope | None" = None
    ) -> Run:
        """Check a plain expectation, citing the source code of what it finds if `code` is given."""
        return self._workspace.start(lambda: self.claim(cleaned(expectation), self.open(files), trace_ids, code))

    def assert_rules(
        self, rules: str, files: "Files" = (), trace_ids: Sequence[str] = (), origin: str = "The rule"
    ) -> Iterator[Run]:
        """One run for each rule in this text. All are parsed before any file is read."""
        from verify_tui.incidents.data import Export
        from verify_tui.incidents.reviews.claim import plan_rule
        from verify_tui.incidents.rules import read_rules
        from verify_tui.incidents.verify.grounds import TraceGrounds

        named = read_rules(rules, origin)
        exports = self.open(files)
        grounds = TraceGrounds([Export(exports, trace_ids)])
        for rule in named:
            drafter = plan_rule(rule, grounds)
            job = self._over(Job(drafter.claim, [drafter], grounds), exports, "assert", check=rule.name or None)
            yield self._workspace.start(lambda job=job: job)  # type: ignore[misc]

    def diagnose(
        self,
        files: "Files" = (),
        trace_ids: Sequence[str] = (),
        baseline: "Files" = (),
        deployed_at: datetime | None = None,
        version: str | None = None,
        code: "CodeScope | None" = None,
    ) -> Run:
        """The health check, with the likely cause of whatever is wrong."""

        def prepare() -> Job:
            from verify_tui.incidents.reviews.diagnosis import diagnose

            exports, before = self.open(files), self.open(baseline) if baseline else []
            job = diagnose(exports, trace_ids, before, deployed_at=deployed_at, version=version, code=code)
            return self._over(job, [*exports, *before], "diagnose")

        return self._workspace.start(prepare)

    def against_docs(
        self, docs: "Files", files: "Files" = (), trace_ids: Sequence[str] = (), code: "CodeScope | None" = None
    ) -> Run:
        """Audit a runbook or a spec against traces alone."""

        def prepare() -> Job:
            from .prose import audit_job

            texts, exports = self._workspace.sources.gather(docs), Gathered([*self.open(files)])
            return audit_job(self._workspace, texts, exports, "docs", trace_ids, code)

        return self._workspace.start(prepare)

    def recurrence(
        self, signature: str, files: "Files" = (), since: datetime | None = None, version: str | None = None
    ) -> Run:
        """Passes if the crash has not come back since then."""

        def prepare() -> Job:
            from verify_tui.incidents.reviews.recurrence import has_recurred

            exports = self.open(files)
            return self._over(has_recurred(signature, exports, since, version), exports, "recurrence")

        return self._workspace.start(prepare)

    def compare(self, before: "Files", after: "Files") -> Run:
        """Passes if what was wrong before is gone after."""
        return self._workspace.start(lambda: self.comparison(before, after))

    def comparison(self, before: "Files", after: "Files") -> Job:
        from verify_tui.incidents.reviews.recurrence import compare

        earlier, later = self.open(before), self.open(after)
        return self._over(compare(earlier, later), [*earlier, *later], "compare")

    def search(self, selector: str, files: "Files" = (), limit: int | None = 50) -> list[Span]:
        """Spans that match a TraceQL selector or plain words, and then log lines, each with its `record`."""
        from verify_tui.incidents.data import Export
        from verify_tui.incidents.reviews.search import search

        return search(Export(self.open(files)), selector, limit)

    @staticmethod
    def left_out(exports: Sequence[Telemetry]) -> list[str]:
        """What a search of these did not see. A report has it among its limitations."""
        return list(dict.fromkeys(gap.text for export in exports for gap in export.left_out))

    def search_spans(
        self, selector: str, spans: Sequence[Span], limit: int | None, logs: Sequence[LogRecord] = ()
    ) -> list[Span]:
        return self.search(selector, [Telemetry("spans", "", spans, logs=logs)], limit)

    def overview(self, files: "Files" = ()) -> Overview:
        """Requests, errors and latency by service, operation, call and time. It saves nothing."""
        from verify_tui.incidents.data import Export
        from verify_tui.incidents.reviews.overview import overview

        return overview(Export(self.open(files)))

    def trace(self, trace_id: str, files: "Files" = ()) -> "Trace":
        """One trace as a waterfall. The start of its id is enough."""
        from verify_tui.incidents.data import Export
        from verify_tui.incidents.reviews.layout import TraceBook

        export = Export(self.open(files), [trace_id])
        return TraceBook(export.label, export.spans, export.logs).lay_out(next(iter(export.traces), ""))

    @staticmethod
    def code_scope(root: PathLike, include: Sequence[str] = (), exclude: Sequence[str] = ()) -> "CodeScope":
        from verify_tui.incidents.reviews.code_refs import CodeScope

        if not Path(root).is_dir():
            raise InputError(f"{root}: no such source folder.")
        return CodeScope(Path(root), tuple(include), tuple(exclude))

    @staticmethod
    def rules_in(path: Path) -> str:
        if path.stat().st_size > MAX_RULES_BYTES:
            raise InputError(f"{path}: a file of rules may have at most {MAX_RULES_BYTES:,} bytes.")
        return as_text(path.read_bytes()) or ""

    @staticmethod
    def save_rule(rule: str, path: Path) -> None:
        """Add it to a file of rules, and to no other kind of file."""
        from verify_tui.incidents.rules import read_rules

        file, earlier = expanded(path), b""
        if file.exists():
            if not file.is_file() or file.stat().st_size > MAX_RULES_BYTES:
                raise InputError(f"{path} is not a file of rules. Name another file.")
            earlier = file.read_bytes()
        try:
            read_rules(f"{earlier.decode()}\n{rule}", file.name)
        except (InputError, UnicodeDecodeError) as error:
            raise InputError(f"{path} is not a file of rules in UTF-8, so it is left as it is. {error}") from None
        write_whole(file, earlier + f"\n{rule}\n".encode())

    @staticmethod
    def rule_of(outcome: Outcome) -> str | None:
        """The rule that a plain expectation was translated into."""
        from verify_tui.incidents.reviews.claim import rule_of

        return rule_of(outcome) if isinstance(outcome, Report) else None

    def claim(
        self, claim: str, exports: Sequence[Telemetry], trace_ids: Sequence[str], code: "CodeScope | None" = None
    ) -> Job:
        from verify_tui.incidents.reviews.claim import check_claim

        checked = check_claim(claim, self.grounds(exports, trace_ids))
        job = replace(checked, finish=lambda report: self._with_precedent(checked.finish(report)))
        if code:
            from verify_tui.incidents.reviews.code_refs import with_code

            job = with_code(job, code)
        return self._over(job, exports, "check", trace_ids=list(trace_ids), models=self._models())

    def audit(self, claim: str, drafter: Drafter, exports: Sequence[Telemetry]) -> Job:
        return self._over(Job(claim, [drafter], self.grounds(exports, ())), exports, "audit", models=self._models())

    def grounds(self, exports: Sequence[Telemetry], trace_ids: Sequence[str]) -> "TraceGrounds":
        from verify_tui.incidents.data import Export
        from verify_tui.incidents.language.lessons import Lessons
        from verify_tui.incidents.verify.grounds import TraceGrounds

        lessons = Lessons.of(*self._workspace.history.rulings.notes())
        return TraceGrounds.for_sentences(Export(exports, trace_ids), self._workspace.models, lessons)

    def _models(self) -> dict[str, str]:
        from verify_tui.inference import FOR_TRACES

        return self._workspace.library.checksums(FOR_TRACES)

    def run(self, job: Job, exports: Sequence[Telemetry], mode: str) -> Run:
        return self._workspace.start(lambda: self._over(job, exports, mode))

    def _with_precedent(self, report: Report) -> Report:
        """Code decides about traces, so an earlier ruling on the same claim is shown and changes no verdict."""
        ruled = self._workspace.history.rulings.precedents(statement_key(report.claim))
        if not ruled:
            return report
        last = ruled[-1]
        content = f"Run {last.run_id} on {last.source} was " + (
            "adopted." if last.adopted else f"rejected: {last.reason}"
        )
        named = Evidence(
            type="rule", ref=f"precedent:{last.run_id}", content=content, note="a ruling on the same claim"
        )
        return report.but(evidence=[*report.evidence, named])

    @staticmethod
    def _over(job: Job, sources: Sequence[Source], mode: str, **about: Any) -> Job:
        return replace(job, sources=sources, about={"mode": mode, **about, **job.about})
