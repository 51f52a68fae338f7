"""The replay drafter: feeds in a chain that was written elsewhere, without correction."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, TypeAdapter, ValidationError

from verify_tui.schema import MAX_DECIDING, Attempt, Draft, Evidence, InputError, Step, StepType
from verify_tui.schema.base import Record

from ..case import Case
from ..text.clauses import cite
from ..text.quotes import find_quote

MAX_BYTES = 5_000_000
MAX_STEPS = 1_000


def _lowered(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _as_citation(value: Any) -> Any:
    return {"content": value} if isinstance(value, str) else value


class Citation(Record):
    content: str = Field(max_length=20_000)
    ref: str | None = None


class WrittenStep(Record):
    type: Annotated[StepType, BeforeValidator(_lowered)]
    claim: str = Field(min_length=1, max_length=2_000)
    reasoning: str = ""
    depends_on: list[int] = Field(default_factory=list)
    evidence: list[Annotated[Citation, BeforeValidator(_as_citation)]] = Field(default_factory=list, max_length=50)
    assumptions: list[str] = Field(default_factory=list)


def read_chain(path: Path) -> list[WrittenStep]:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path}: a chain may have at most {MAX_BYTES:,} bytes.")
        steps = TypeAdapter(list[WrittenStep]).validate_python(json.loads(path.read_bytes()))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None
    except ValidationError as error:
        first = error.errors()[0]
        if not first["loc"]:
            raise InputError(f"{path}: it must hold a JSON list of steps.") from None
        field = ".".join(map(str, first["loc"][1:]))
        raise InputError(f"{path}: step {int(first['loc'][0]) + 1}: {field}: {first['msg']}.") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: it is not valid JSON ({error}).") from None
    if not 0 < len(steps) <= MAX_STEPS:
        raise InputError(f"{path}: a chain must have from 1 to {MAX_STEPS:,} steps.")
    return steps


class ReplayDrafter:
    def __init__(self, case: Case | None, steps: Sequence[WrittenStep]) -> None:
        """Without a case the sources are traces, and a citation counts only if it gives its ref."""
        self.case = case
        self.steps = steps
        self.claim = steps[-1].claim

    def draft(self, steps: Sequence[Step]) -> Draft | None:
        if len(steps) == len(self.steps):
            return None
        written = self.steps[len(steps)]
        return Draft(**{**dict(written), "evidence": [piece for c in written.evidence for piece in self._located(c)]})

    def redraft(self, steps: Sequence[Step], failure: Attempt) -> None:
        return None

    def _located(self, citation: Citation) -> list[Evidence]:
        """The source's own words if the quote is there, and otherwise the quote as given, which will fail its check."""
        if self.case is None:
            return [Evidence(type="trace", ref=citation.ref or "", content=citation.content)]
        ref = citation.ref if citation.ref and citation.ref.startswith("doc:") else ""
        place = self.case.locate(ref)
        scopes = [place] if place else [] if ref else [(c, 0, len(c.document.text)) for c in self.case.contracts]
        # An ellipsis marks words left out: each stretch must stand there, in order.
        stretches = [
            part
            for part in citation.content.replace("…", "...").replace("[...]", "...").split("...")
            if part.strip(" .")
        ]
        for contract, start, end in scopes if stretches else []:
            found = []
            for stretch in stretches:
                if span := find_quote(contract.document.text[start:end], stretch):
                    piece = cite(contract.document, start + span[0], start + span[1])
                    found.append(piece.but(deciding=piece.content[:MAX_DECIDING]))
                    start, end = start + span[1], min(end, start + span[1] + 3_000)
            if len(found) == len(stretches):
                return found
        return [Evidence(type="doc", ref=ref, content=citation.content)]
