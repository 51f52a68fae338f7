"""One run from start to finish. Whatever it yields has already been saved."""

import secrets
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from verify_tui.chain import Drafter, Grounds, run_chains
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


@dataclass
class Work:
    """A run that is ready to start."""

    question: Question
    drafters: Sequence[Drafter]
    grounds: Grounds
    finish: Callable[[Report], Report] = lambda report: report
    usage: Callable[[], Usage] = Usage  # the models' running totals
    context: Callable[[Outcome], tuple[bytes | None, bytes | None]] = lambda outcome: (None, None)
    documents: Sequence[Document] = ()  # whose text is saved with the run
    started: float = field(default_factory=time.perf_counter)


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


def perform(work: Work, cancelled: threading.Event) -> Iterator[Event]:
    """Run the chains, saving nothing."""
    before = work.usage()
    chains = run_chains(work.question, work.drafters, work.grounds)
    while True:
        if cancelled.is_set():
            raise Cancelled
        try:
            yield next(chains)
        except StopIteration as end:
            outcome: Outcome = work.finish(end.value) if end.value.ok else end.value
            break
    used = {name: round(total - getattr(before, name), 3) for name, total in work.usage()}
    usage = Usage.model_validate(used | {"seconds": round(time.perf_counter() - work.started, 3)})
    yield Finished(outcome=outcome.but(usage=usage))


def record(work: Work, workspace: "Workspace") -> Iterator[Event]:
    """Run the chains, saving each step before it is yielded."""
    runs = workspace.runs
    with workspace.database.transaction():  # a removal in another program drops any text that no run cites
        for document in work.documents:
            workspace.sources.keep(document)
        runs.start(work.question)
    yield Started(question=work.question)
    for event in perform(work, workspace.cancelled):
        if isinstance(event, Verified):
            runs.add_step(work.question.id, event.step)
        elif isinstance(event, Finished):
            runs.finish(event.outcome, *work.context(event.outcome))
        yield event
