"""A project, its database and its models: where runs begin."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from verify_tui.chain import Job, without_assuming
from verify_tui.paths import home, models_folder
from verify_tui.schema import Document, Event, InputError, Progress, Source, Telemetry, Usage
from verify_tui.settings import load_settings
from verify_tui.store import Database, Projects, Removed, Runs, Texts

from .gathering import Gathered
from .history import History
from .removal import remove_source
from .run import Run, cleaned, record
from .sources import PathLike, Sources, absolute, describe, is_a_chain
from .walk import Entry

if TYPE_CHECKING:  # each side is imported when it is first used, so that no command pays for the other
    from verify_tui.contracts.case import Case
    from verify_tui.inference import Library, Models

    from .review import Review
    from .terms import Terms
    from .traces import Traces

Moment = str | datetime | None  # such as 14:05, which is in UTC on the export's own day
Files = Sequence[PathLike | Entry | Source]


class Workspace:
    """One run at a time; `cancel` and everything that only reads may be called from another thread."""

    def __init__(
        self,
        db: PathLike | None = None,
        project: str | None = None,
        party: Sequence[str] = (),
        reasoner: PathLike | None = None,
        as_of: date | None = None,
    ) -> None:
        self.settings = load_settings()
        self.database = Database(absolute(db or self.settings.database or home() / "verify-tui.db"))
        self.project = project or self.settings.project
        self.party = [party] if isinstance(party, str) else list(party)
        self.reasoner = str(reasoner or self.settings.reasoner)
        self.as_of = as_of
        self.projects = Projects(self.database)
        self.runs = Runs(self.database)
        self.sources = Sources(Texts(self.database))
        self.history = History(self)
        self.cancelled = threading.Event()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()

    def close(self) -> None:
        self.cancel()
        if "models" in vars(self):
            self.models.process.stop()
        self.database.close()

    def cancel(self, at_once: bool = True) -> None:
        """Stop the run or review in progress. It raises Cancelled, and its steps so far stay saved.

        Unless `at_once`, a model finishes the call in hand, and so need not be loaded again.
        """
        self.cancelled.set()
        if at_once and "models" in vars(self):
            self.models.process.interrupt()

    @cached_property
    def library(self) -> "Library":
        from verify_tui.inference import Library

        return Library(models_folder())

    @cached_property
    def models(self) -> "Models":
        from verify_tui.inference import Models

        return Models(self.library, self.cancelled, self.settings.threads)

    @cached_property
    def traces(self) -> "Traces":
        from .traces import Traces

        return Traces(self)

    @property
    def usage(self) -> Usage:
        """The models' running totals."""
        return self.models.usage if "models" in vars(self) else Usage()

    @property
    def our_names(self) -> list[str]:
        """Who "we" are: the names given for this workspace, or else those saved with the project."""
        return self.party or self.projects.our_names(self.project)

    def warm_up(self) -> None:
        """Load the models and the contract code ahead of the first claim."""
        self.models.preload()
        import_module("verify_tui.contracts.plans")

    def add_sources(self, paths: Sequence[PathLike]) -> None:
        """Make these files or folders the project's sources, which a claim with no file is checked against."""
        if missing := next((path for path in paths if not absolute(path).exists()), None):
            raise InputError(f"{missing}: no such file or folder.")
        self.projects.add_sources(self.project, [str(absolute(path)) for path in paths])

    def delete_source(self, path: PathLike) -> Removed:
        """Leave no trace in this project of a file, a folder's files, or copies of them. The files are not touched."""
        return remove_source(self, absolute(path))

    def regroup(self, path: PathLike, agreement: PathLike | None) -> None:
        """From now on, review a file as an amendment of this agreement, or with None as a contract of its own."""
        self.projects.regroup(self.project, str(absolute(path)), str(absolute(agreement or path)))

    def inspect(self, path: PathLike) -> dict[str, Any]:
        return describe(self.sources.open(path))

    def suggestions(self, source: Source) -> list[str]:
        if isinstance(source, Telemetry):
            from verify_tui.incidents.language.suggestions import suggestions
            from verify_tui.incidents.rules import SpanIndex

            return suggestions(SpanIndex(source.records), source.logs)
        from verify_tui.contracts.suggestions import suggest as suggest_for_contract

        return suggest_for_contract(self.sources.contract(source))

    def check(
        self, claim: str, files: Files = (), trace_ids: Sequence[str] = (), since: Moment = None, until: Moment = None
    ) -> Run:
        """Check one claim or question. With no files, against the project's sources."""
        return self.start(lambda: self._check(cleaned(claim), files, trace_ids, (), since, until))

    def rerun(self, run_id: str, files: Files = ()) -> Run:
        """Run a claim again without the assumptions that were refuted, on these files or on the text it saved."""

        def prepare() -> Job:
            earlier = self.history.load(run_id)
            if earlier.mode not in ("check", "review"):
                raise InputError(f"Run {earlier.id} came from `{earlier.mode}`. Run that command again.")
            sources = files or self.history.documents(earlier) or [source.path for source in earlier.sources]
            window = next((source.window for source in earlier.sources if source.window and not files), ())
            job = self._check(earlier.claim, sources, earlier.trace_ids, earlier.party, *window)
            kept = {name: getattr(earlier, name) for name in ("check", "passing", "severity", "guidance", "position")}
            refuted = {text for step in earlier.reasoning_steps for text in step.verification.refuted_assumptions}
            return replace(job, grounds=without_assuming(job.grounds, refuted), about={**job.about, **kept})

        return self.start(prepare)

    def audit(self, steps: PathLike | Document, files: Files = ()) -> Run:
        """Check someone's text sentence by sentence, or verify a chain that something else wrote, given as JSON."""

        def prepare() -> Job:
            if isinstance(steps, Document) or not is_a_chain(Path(steps)):
                from verify_tui.inference import CUTTER

                from .prose import audit_job

                self.models.preload([CUTTER])
                return audit_job(self, self.sources.gather([steps]), self._open(files, ""))

            from verify_tui.contracts.plans.replay import ReplayDrafter, read_chain
            from verify_tui.contracts.verify import ContractGrounds

            written = read_chain(Path(steps))
            gathered = self._open(files)
            claim = f"The chain in {Path(steps).name} is sound."
            if not gathered.has_contracts:
                return self.traces.audit(claim, ReplayDrafter(None, written), gathered.exports)
            case = self.case_of(gathered)
            return self.contract_job(claim, case, [ReplayDrafter(case, written)], ContractGrounds(case), mode="audit")

        return self.start(prepare)

    def audit_text(self, text: str, files: Files = (), name: str = "the pasted text") -> Run:
        """The same, for a text that is in no file."""
        from .prose import pasted

        return self.audit(pasted(text, name), files)

    def review(
        self, playbook: PathLike | None, paths: Sequence[PathLike | Entry] = (), checks: Sequence[str] = ()
    ) -> "Review":
        """Every check of a playbook, or only these, on every contract. With no playbook, add questions to it."""
        from verify_tui.contracts.playbooks import Playbook, load_playbook

        from .review import Review

        chosen = (
            load_playbook(str(playbook)).only(checks)
            if playbook
            else Playbook.model_construct(name="questions", checks=[])
        )
        return Review(self, chosen, paths or self.project_sources())

    def terms(self, paths: Sequence[PathLike | Entry] = ()) -> "Terms":
        """The key terms, dates and provisions of every contract."""
        from .terms import Terms

        return Terms(self, paths or self.project_sources())

    def compare(self, before: PathLike, after: PathLike) -> Run:
        """What changed between two drafts of a contract, or between two exports."""

        def prepare() -> Job:
            earlier, later = self._open([before]), self._open([after])
            if not (earlier.has_contracts or later.has_contracts):
                return self.traces.comparison(earlier.exports, later.exports)
            from .drafts import comparison

            return comparison(self, earlier, later)

        return self.start(prepare)

    def start(self, prepare: Callable[[], Job]) -> Run:
        def events() -> Iterator[Event]:
            self.cancelled.clear()
            since = time.perf_counter(), self.usage
            yield Progress(message="Reading the sources")
            yield from record(prepare(), self, since)

        return Run(events())

    def case(self, documents: Sequence[Document], party: Sequence[str] = ()) -> "Case":
        from verify_tui.contracts.case import Case
        from verify_tui.contracts.playbooks.precedents import Precedents
        from verify_tui.inference import FOR_CONTRACTS

        for name in FOR_CONTRACTS:
            self.library.require(name)
        for document in documents:
            self.sources.keep(document)
        contracts = [self.sources.contract(document) for document in documents]
        precedents = Precedents(self.history.rulings)
        return Case(
            contracts, self.models, precedents, our_names=party or self.our_names, as_of=self.as_of or date.today()
        )

    def contract_job(self, claim: str, case: "Case", drafters: Any, grounds: Any, **about: Any) -> Job:
        from verify_tui.inference import FOR_CONTRACTS, SECOND_READER

        documents = [contract.document for contract in case.contracts]
        reasoner = self.reasoner if about.get("mode", "check") == "check" else ""
        about |= {
            "party": list(case.our_names),
            "models": self.library.checksums([*FOR_CONTRACTS, SECOND_READER], reasoner),
        }
        return Job(claim, drafters, grounds, sources=documents, about=about)

    def _check(
        self,
        claim: str,
        files: Files,
        trace_ids: Sequence[str],
        party: Sequence[str] = (),
        since: Moment = None,
        until: Moment = None,
    ) -> Job:
        gathered = self._open(files, claim)
        exports, is_narrowed = gathered.exports, trace_ids or since or until
        needs = "trace"
        if gathered.has_contracts:
            from .prose import bench_for, on_both

            narrowed = self.traces.between(exports, since, until) if exports and (since or until) else None
            both = replace(gathered, sources=[*gathered.documents, *narrowed]) if narrowed else gathered
            bench = bench_for(self, both, trace_ids, party)
            if (needs := bench.needs(claim)) not in ("term", "trace"):
                return on_both(self, bench.on_levels(claim, needs), bench)
        if exports and (is_narrowed or needs == "trace"):
            return self.traces.claim(claim, self.traces.between(exports, since, until), trace_ids)
        if is_narrowed:
            raise InputError("--trace, --since and --until pick traces from an export, and no export was given.")
        from verify_tui.contracts.plans import Ask, drafters_for
        from verify_tui.contracts.verify import ContractGrounds

        case = self.case_of(gathered, party)
        reasoner = self.library.reasoner(self.reasoner) if self.reasoner else None
        return self.contract_job(claim, case, drafters_for(case, Ask(claim), reasoner), ContractGrounds(case, claim))

    def case_of(self, gathered: Gathered, party: Sequence[str] = (), uses_exports: bool = False) -> "Case":
        case = self.case(gathered.documents, party)
        case.unread_files = gathered.unread_contracts
        case.notes += gathered.beside_contracts(uses_exports)
        return case

    def _open(self, files: Files, claim: str = "{") -> Gathered:
        files = [files] if isinstance(files, str | Path) else files or self.project_sources()
        names = [str(file).lower() for file in files if isinstance(file, str | Path)]
        if any(name.endswith((".pdf", ".docx")) for name in names):
            self.models.preload()  # they load while the file is read
        elif "{" not in claim and any(
            name.endswith((".json", ".jsonl", ".csv", ".pb", ".gz", ".log")) for name in names
        ):
            self.traces.warm_up()
        return self.sources.gather(files)

    def project_sources(self) -> list[str]:
        if sources := self.projects.sources(self.project):
            return sources
        raise InputError(f"No file was given, and the project {self.project} has no sources. Name a file.")
