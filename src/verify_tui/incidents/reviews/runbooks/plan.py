"""One chain for each statement: quote it, then test it as a claim. A rollback condition that holds is a failure."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from verify_tui.chain import Drafter, Job, PlannedDrafter, failed, passed, skipped, unchecked
from verify_tui.schema import Attempt, Check, Document, Draft, Evidence, Finding, LogRecord, Side, Span, Step

from ...language.translation import Translation
from ...rules import evaluate
from ...rules.fields import service_key
from ...rules.tree import is_question
from ...verify.facts import refuse
from ...verify.grounds import ASSUMING, DOUBTFUL, TraceGrounds
from ...wording import counted, listed, printable
from ..claim import drafters_for, understood
from ..code_refs import CodeScope, with_code
from .statements import Statement, statements

MAX_STATEMENTS = 200  # that are tested in one run
MAX_LISTED = 50  # untested ones that are quoted
_OTHER_FINDING: dict[Finding | None, Finding] = {"supported": "contradicted", "contradicted": "supported"}
_OTHER_SIDE: dict[Side, Side] = {"pass": "fail", "fail": "pass", "neutral": "neutral"}


def against_docs(
    documents: Sequence[Document],
    traces: TraceGrounds,
    code: CodeScope | None = None,
    unread: Sequence[str] = (),
) -> Job:
    """`unread` names the files beside the documents that could not be read."""
    names = listed([document.name for document in documents])
    claim = f"The traces agree with {names}"
    tests: list[tuple[Statement, Drafter]] = []
    untested: list[str] = []
    unsettled = list(unread)  # what these traces could break, unseen
    all_well = True
    for statement in (each for document in documents for each in statements(document)):
        found = _drafters(statement, traces) if len(tests) < MAX_STATEMENTS else f"over {MAX_STATEMENTS} statements"
        if not isinstance(found, str):
            tests += [(statement, drafter) for drafter, _ in found]
            all_well &= all(well for _, well in found)
        elif statement.role != "remark":
            untested.append(f"Not tested ({found}): “{printable(statement.text)}” ({statement.location})")
            if not unsettled and (len(tests) >= MAX_STATEMENTS or _could_be_broken(statement, traces)):
                unsettled.append(untested[-1])
    notes = [
        f"{counted(len({id(each) for each, _ in tests}), 'statement')} of {names} could be tested.",
        *untested[:MAX_LISTED],
    ]
    notes += [f"{len(untested) - MAX_LISTED:,} more were not tested."] * (len(untested) > MAX_LISTED)
    skipped_parts = [
        f"{each.name} has {counted(len(each.unread_pages), 'unread page')}." for each in documents if each.unread_pages
    ]
    skipped_parts += [f"{each.name}: {text}" for each in documents for text in each.left_out]
    grounds = _DocGrounds(documents, traces, [*notes, *skipped_parts, *unread])
    if not tests:
        why = f"Nothing in {names} could be tested on these traces. Supply statements such as “payment has no errors”."
        return Job(claim, [PlannedDrafter(claim, refuse(" ".join([why, *untested[:3]])))], grounds)
    gap = f"What could not be tested ({counted(len(untested), 'statement')}) is in order too." if untested else ""
    doubt = " ".join([*unsettled, *skipped_parts][:3])
    drafters: list[Drafter] = [_Testing(*test) for test in tests]
    if all_well:
        drafters[0] = _Testing(*tests[0], gap, doubt)
    return with_code(Job(claim, drafters, grounds), code) if code else Job(claim, drafters, grounds)


def _could_be_broken(statement: Statement, traces: TraceGrounds) -> bool:
    """Whether an untested statement is about these traces. A list of which all must hold is unmet if one item is."""
    words = {service_key(word) for word in re.findall(r"[\w-]+", statement.claim)}
    if statement.forbids_rollback or words.isdisjoint(map(service_key, traces.reader.vocabulary.services)):
        return False
    if statement.role != "unclear":
        return True
    heading = statement.location
    items = [each for each in statements(statement.document) if each.role == "unclear" and each.location == heading]
    tested = (_drafters(replace(each, role="condition"), traces) for each in items[:MAX_LISTED])
    return len(items) < 2 or not any(isinstance(found, list) and all(well for _, well in found) for found in tested)


def _drafters(statement: Statement, traces: TraceGrounds) -> list[tuple[Drafter, bool]] | str:
    """The chains that decide a statement and whether each should pass, or why there are none."""
    if statement.role == "unclear":
        return "it is unclear whether or when this must hold"
    condition = statement.role == "condition"
    # Any one of "a or b" meets a condition, so each is a condition of its own.
    alternatives = re.split(r",? or (?:if |when )?", statement.claim) if condition else [statement.claim]
    for claims in dict.fromkeys([(statement.claim,), tuple(alternatives)]):
        readings = [understood(claim, traces, strictly=statement.role == "remark") for claim in claims]
        if all(parts and not any(part.diagnosed or is_question(part.rule) for part in parts) for parts in readings):
            tested = [_parts(parts, traces, condition) for parts in readings]
            return [part for parts in tested for part in parts] if all(tested) else "no span is in its scope"
    return "no rule says all of it"


def _parts(parts: list[Translation], traces: TraceGrounds, condition: bool) -> list[tuple[Drafter, bool]]:
    indexes = [traces.exports[0].index_for(part) for part in parts]
    holds = [evaluate(p.rule, at).holds if at.select(p.scope) else None for p, at in zip(parts, indexes, strict=True)]
    chains = drafters_for(parts[0].claim, [parts], traces)
    drafters = [(drafter, held != condition) for drafter, held in zip(chains, holds, strict=True)]
    if condition and False in holds:  # "a and b" is not met if one of them is not
        return [drafters[holds.index(False)]]
    if None in holds:
        return [drafters[holds.index(False)]] if False in holds else []
    return drafters


@dataclass(frozen=True)
class _Quoted:
    statement: Statement

    def sentence(self) -> str:
        what = "a condition that must not be met" if self.statement.role == "condition" else "a behaviour"
        return f"{printable(self.statement.document.name)} states {what}: {printable(self.statement.claim)}"


@dataclass(frozen=True)
class _Applied:
    """The conclusion of a claim's chain, as it bears on the document."""

    statement: Statement
    plain: Draft
    doubt: str = ""  # why a pass cannot be relied on

    def turned(self, draft: Draft) -> Draft:
        """Turning twice gives the first draft back."""
        if self.statement.role != "condition":
            return draft
        evidence = [piece.but(supports=_OTHER_SIDE[piece.supports]) for piece in draft.evidence]
        return draft.but(finding=_OTHER_FINDING.get(draft.finding, draft.finding), evidence=evidence)

    def sentence(self) -> str:
        held = self.plain.finding == "supported"
        if self.statement.role == "condition":
            return f"A rollback condition is {'met' if held else 'not met'}. {self.plain.claim}"
        return f"A stated behaviour {'holds' if held else 'does not hold'}. {self.plain.claim}"


class _Testing:
    def __init__(self, statement: Statement, inner: Drafter, gap: str = "", doubt: str = "") -> None:
        self._statement, self._inner, self._gap, self._doubt = statement, inner, gap, doubt
        self.claim = f"The condition “{inner.claim}” is not met" if statement.role == "condition" else inner.claim

    def draft(self, steps: Sequence[Step]) -> Draft | None:
        if steps:
            return self._adapt(self._inner.draft(steps[1:]), steps)
        quoted = _Quoted(self._statement)
        return Draft(
            type="observation",
            claim=quoted.sentence(),
            reasoning="Its own words, its heading and the line that leads into it say which it is.",
            evidence=[self._statement.cite()],
            assertion=quoted,
        )

    def redraft(self, steps: Sequence[Step], failure: Attempt) -> Draft | None:
        return self._adapt(self._inner.redraft(steps[1:], failure), steps) if steps else None

    def _adapt(self, draft: Draft | None, steps: Sequence[Step]) -> Draft | None:
        if draft is None or draft.type != "conclusion":
            return draft and draft.but(depends_on=draft.depends_on or [steps[0].number])
        applied = _Applied(self._statement, draft)
        draft = applied.turned(draft)
        side: Side = (
            "pass" if draft.finding == "supported" else "fail" if draft.finding == "contradicted" else "neutral"
        )
        if self._gap and side == "pass":
            draft = draft.but(assumptions=[*draft.assumptions, self._gap], belief=min(draft.belief or 1, ASSUMING))
        if self._doubt and side == "pass":
            draft = draft.but(reasoning=self._doubt, belief=DOUBTFUL)
            applied = replace(applied, doubt=self._doubt)
        evidence = [*draft.evidence, self._statement.cite().but(supports=side)]
        return draft.but(claim=applied.sentence(), evidence=evidence, assertion=applied)


class _DocGrounds:
    """Tests what a step says of the document, and leaves the rest to the grounds of a plain claim."""

    def __init__(self, documents: Sequence[Document], traces: TraceGrounds, notes: list[str]) -> None:
        self._documents, self._traces, self._notes = documents, traces, notes

    def context(self, refs: Iterable[str]) -> list[Span]:
        return self._traces.context(refs)

    def context_logs(self, refs: Iterable[str]) -> list[LogRecord]:
        return self._traces.context_logs(refs)

    def content_at(self, ref: str) -> str | None:
        for document in self._documents:
            if found := document.locate(ref):
                return document.text[found[0] : found[1]]
        return self._traces.content_at(ref)

    def limitations(self) -> list[str]:
        return self._traces.limitations() + self._notes

    def check_fact(self, draft: Draft, earlier: Sequence[Step]) -> Check:
        said, method = draft.assertion, "compared the step with the passage that it quotes"
        if isinstance(said, _Quoted | _Applied):
            if draft.claim != said.sentence():
                return failed(
                    "fact", method, "The step says one thing and tests another.", said.sentence(), draft.claim
                )
            if not any(said.statement.claim in piece.content.replace("`", "") for piece in _quotes(draft)):
                return failed("fact", method, "No passage that it cites has these words.")
        if isinstance(said, _Quoted):
            return passed("fact", method, "The passage has these words.")
        return self._traces.check_fact(_plain(draft), earlier[1:])

    def check_logic(self, draft: Draft, earlier: Sequence[Step]) -> Check:
        if isinstance(draft.assertion, _Quoted):
            return skipped("logic", "Nothing comes before the quotation.")
        if isinstance(draft.assertion, _Applied) and earlier[0].assertion != _Quoted(draft.assertion.statement):
            return failed("logic", "compared it with the first step", "It is about another statement.")
        return self._traces.check_logic(_plain(draft), earlier[1:])

    def check_calculation(self, draft: Draft, earlier: Sequence[Step]) -> Check:
        if isinstance(draft.assertion, _Quoted):
            return skipped("calculation", "The step has no figure of its own.")
        return self._traces.check_calculation(_plain(draft), earlier[1:])

    def check_sufficiency(self, draft: Draft, earlier: Sequence[Step]) -> Check:
        check = self._traces.check_sufficiency(_plain(draft), earlier[1:])
        doubt = draft.assertion.doubt if isinstance(draft.assertion, _Applied) else ""
        return unchecked("sufficiency", doubt) if doubt and check.result == "passed" else check


def _quotes(draft: Draft) -> list[Evidence]:
    return [piece for piece in draft.evidence if piece.type == "doc"]


def _plain(draft: Draft) -> Draft:
    """The step as the chain of a plain claim would have it."""
    if not isinstance(said := draft.assertion, _Applied):
        return draft
    evidence = [piece for piece in draft.evidence if piece.type != "doc"]
    return said.turned(draft.but(claim=said.plain.claim, assertion=said.plain.assertion, evidence=evidence))
