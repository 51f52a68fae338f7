"""One run from start to finish. Whatever it yields has already been saved."""

import secrets
import time
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from verify_tui.chain import Job, run_chains, run_sentences
from verify_tui.schema import (
    Cancelled,
    Document,
    Event,
    Finished,
    InputError,
    Outcome,
    Question,
    Report,
    Source,
    Started,
    Telemetry,
    Usage,
    Verified,
)

if TYPE_CHECKING:
    from .workspace import Workspace

MAX_CLAIM_CHARACTERS = 1_000


class Run:
    """Iterate over it for events as they happen, or call `result()`. Nothing starts until you do one of those."""

    def __init__(self, events: Iterator[Event]) -> None:
        self._events = events
        self._outcome: Outcome | None = None

    def __iter__(self) -> Iterator[Event]:
        for event in self._events:
            if isinstance(event, Finished):
                self._outcome = event.outcome
            yield event

    def result(self) -> Outcome:
        for _ in self:
            pass
        if self._outcome is None:
            raise Cancelled
        return self._outcome


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def new_question(claim: str, sources: Sequence[Source], project: str, **rest: Any) -> Question:
    for name in rest.get("party", ()):
        _require_text(name, f"Our name {name!a}")
    ids = [source.id for source in sources]
    return Question(id=secrets.token_hex(6), claim=claim, sources=ids, project=project, created=now(), **rest)


def cleaned(claim: str, limit: int = MAX_CLAIM_CHARACTERS) -> str:
    """A claim on one line, without control characters."""
    _require_text(claim, "The claim")  # dropping the stray bytes would change it
    claim = " ".join("".join(character if character.isprintable() else " " for character in claim).split())
    if not any(character.isalnum() for character in claim):
        raise InputError("The claim is empty. State one thing to check.")
    if len(claim) > limit:
        raise InputError(f"A claim may have at most {limit:,} characters. Check one part at a time.")
    return claim


def _require_text(text: str, what: str) -> None:
    if any("\ud800" <= character <= "\udfff" for character in text):
        raise InputError(f"{what} is not valid UTF-8 text. Give it again.")


def question_of(job: Job, project: str) -> Question:
    return new_question(job.claim, job.sources, project, **job.about)


def perform(
    job: Job, question: Question, workspace: "Workspace", since: tuple[float, Usage] | None = None
) -> Iterator[Event]:
    """Run the chains, saving nothing. `since` holds the time and the models' usage before the job was prepared."""
    started, before = since or (time.perf_counter(), workspace.usage)
    chains = (
        run_sentences(question, job.sentences, job.grounds.limitations)
        if question.texts
        else run_chains(question, job.drafters, job.grounds)
    )
    while True:
        if workspace.cancelled.is_set():
            raise Cancelled
        try:
            yield next(chains)
        except StopIteration as end:
            outcome: Outcome = job.finish(end.value) if end.value.ok else end.value
            break
    used = {name: round(total - getattr(before, name), 3) for name, total in workspace.usage}
    usage = Usage.model_validate(used | {"seconds": round(time.perf_counter() - started, 3)})
    yield Finished(outcome=outcome.but(usage=usage))


def record(job: Job, workspace: "Workspace", since: tuple[float, Usage]) -> Iterator[Event]:
    """Run the chains, saving each step before it is yielded."""
    runs, question = workspace.runs, question_of(job, workspace.project)
    with workspace.database.transaction():  # a removal in another program drops any text that no run cites
        for document in (source for source in job.sources if isinstance(source, Document)):
            workspace.sources.keep(document)
        runs.start(question)
    yield Started(question=question)
    for event in perform(job, question, workspace, since):
        if isinstance(event, Verified):
            runs.add_step(question.id, event.step)
        elif isinstance(event, Finished):
            runs.finish(event.outcome, *_context(job, event.outcome))
        yield event


def _context(job: Job, outcome: Outcome) -> tuple[bytes | None, bytes | None]:
    """The cited spans and logs, with enough of their traces to draw a waterfall."""
    if not any(isinstance(source, Telemetry) for source in job.sources):
        return None, None
    from verify_tui.telemetry import dump_logs, dump_spans

    refs = [piece.ref for step in outcome.reasoning_steps for piece in step.evidence]
    refs += [suspect.ref for suspect in outcome.suspects] if isinstance(outcome, Report) else []
    grounds: Any = job.grounds
    return dump_spans(grounds.context(refs)), dump_logs(grounds.context_logs(refs))
