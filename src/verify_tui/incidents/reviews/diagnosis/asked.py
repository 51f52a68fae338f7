"""What a sentence asks of the diagnosis: whether all was well, what caused a failure, or where the time went."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from verify_tui.chain import CannotDraft, Plan
from verify_tui.schema import Asks, Finding, Report, Side, Span, Step

from ...data import Export
from ...language.translation import Translation
from ...rules import tree as t
from ...rules.meanings import query_of
from ...rules.paths import time_on_path, uncovered
from ...verify.facts import Fact, Found, Inference
from ...verify.grounds import TraceGrounds
from ...verify.rule_steps import Concluded, Selected
from ...wording import counted, duration, printable
from .causes import Examination, is_suspect
from .findings import reason
from .plan import Brief, Diagnosed, close_call, health_plan, reads
from .signals import named
from .trees import Trees, idle_ns
from .visits import Operation

_SLOWEST_SHARE = 10  # of many runs, the slowest one in so many is examined
_MOST_EXAMINED = 200
_CLOSE = 0.8
_EXPLAINING = ("error", "timeout", "recovered_error", "log")  # the kinds of signal that can be a cause


@dataclass(frozen=True, kw_only=True)
class Hotspot(Fact[Trees]):
    operation: Operation
    query: str
    spans: tuple[str, ...]  # the refs of its spans on the critical paths
    within: tuple[str, ...]  # and of the runs whose time is in question
    about: str

    @property
    def name(self) -> str:
        return named(self.operation) + f" ({printable(self.query, 120)})" * bool(self.query)

    def sentence(self) -> str:
        own, whole = map(duration, self.figures)
        runs = "the slowest" if len(self.within) == 1 else f"the {len(self.within):,} slowest"
        calls = f", in {counted(len(self.spans), 'span')}," * (len(self.spans) > len(self.within))
        return f"{self.name}{calls} takes {own} of the {whole} of {runs} of the {self.about}."

    def recount(self, second: Trees) -> Found:
        tree = second.now
        within = list(filter(None, map(tree.span, self.within)))
        own = [
            span
            for span in tree.beneath(within)
            if (span.service, span.name) == self.operation and span.ref in self.spans
        ]
        return Found(
            (sum(idle_ns(span, tree.children(span)) for span in own), sum(span.duration_ns for span in within)), own
        )


@dataclass(frozen=True, kw_only=True)
class Blamed(Inference):
    shown: Fact[Trees]  # what points at the culprit
    said: str  # the same, with what else is known of it
    culprit: str
    translation: Translation = field(repr=False)

    @property
    def rests_on_absence(self) -> bool:
        return True  # a cause may lie in what was not read

    @property
    def answer(self) -> str | None:
        assert self.translation.diagnosed
        return None if self.translation.diagnosed.expected else self.said

    def sentence(self) -> str:
        assert self.translation.diagnosed
        found = f"The {self.translation.diagnosed.asks} is most likely in {printable(self.culprit)}. {self.said}"
        if self.answer:
            return found
        verb = "support" if self.finding == "supported" else "contradict"
        return f"The traces {verb} “{self.translation.claim}”. {found}"

    def follows(self, bases: Sequence[object]) -> bool:
        return self.shown in bases


class Asked:
    """Goes on from the step that translated the sentence."""

    def __init__(self, grounds: TraceGrounds) -> None:
        self._grounds, self._export = grounds, grounds.exports[0]
        self._found = Diagnosed()

    def finish(self, report: Report) -> Report:
        return self._found.finish(report)

    def plan(self, translation: Translation, translated: Step, asks: Asks) -> Plan:
        assert translation.diagnosed and isinstance(translation.rule, t.Exists)
        index, grounds = self._export.index_for(translation), self._grounds
        rows = index.select(translation.rule.spans)
        if not rows:
            about = Translation(
                translation.rule,
                translation.about,
                translation.rule.spans,
                assumptions=translation.assumptions,
                claim=translation.claim,
            )
            none = grounds.measure(
                Selected(figures=(0, 0), translation=about), "Looked for the spans that it asks about."
            )
            steps = [translated, (yield none.but(type="observation", depends_on=[translated.number]))]
            yield grounds.infer(
                Concluded(finding="not_addressed", translation=about), "There is nothing to diagnose.", steps, asks=asks
            )
            return
        spans = [index.spans[row] for row in rows]
        is_all = translation.rule.spans == t.EVERY_SPAN or not all(span.trace_id for span in spans)
        if translation.diagnosed.asks == "bottleneck":
            spans = sorted(spans, key=lambda span: -span.duration_ns)[
                : min(len(spans) // _SLOWEST_SHARE + 1, _MOST_EXAMINED)
            ]
        export = self._export if is_all else Export(self._export.sources, {span.trace_id for span in spans})
        examination = Examination(export, Export([]))
        grounds = grounds.with_second(examination.second, reads(examination))
        if translation.diagnosed.asks == "healthy":
            yield from health_plan(examination, Brief(translation.claim), grounds, self._found, [translated])
        elif translation.diagnosed.asks == "cause":
            yield from self._cause(translation, examination, spans, grounds, [translated], asks)
        else:
            yield from self._bottleneck(translation, export, spans, grounds, [translated], asks)

    def _cause(
        self,
        translation: Translation,
        examination: Examination,
        spans: list[Span],
        grounds: TraceGrounds,
        steps: list[Step],
        asks: Asks,
    ) -> Plan:
        export = examination.export
        beneath = {span.ref for top in spans for span in _subtree(export, top.ref)} | {span.ref for span in spans}
        leads = [lead for lead in examination.leads if is_suspect(lead) and lead.signal.kind in _EXPLAINING]
        leads = [lead for lead in leads if any(sign.ref in beneath for sign in lead.signs)] or leads
        if not leads:
            raise CannotDraft(
                "Nothing in those traces shows a cause. Supply their logs, or run `diagnose` with a baseline."
            )
        lead = leads[0]
        self._found.suspects += [lead]
        named_spans = self._expected(translation)
        is_it = any(span.ref == sign.ref for span in named_spans for sign in lead.signs) or (
            t.Compare(t.SERVICE, "=", lead.service) in t.nodes(translation.diagnosed)
        )
        finding, side = _finding(translation, is_it)
        steps.append(
            (
                yield grounds.measure(lead.signal, lead.signal.method, lead.signs[:3], side).but(
                    depends_on=[steps[0].number]
                )
            )
        )
        rivals = (
            close_call([lead, *leads[1:]])
            or [
                f"The cause is not in {printable(other.service)}, which has errors of its own."
                for other in leads[1:]
                if other.service != lead.service and other.score >= _CLOSE * lead.score
            ][:1]
        )
        blamed = Blamed(
            finding=finding,
            shown=lead.signal,
            said=reason(lead),
            culprit=lead.service,
            translation=translation,
            assumptions=tuple(rivals),
            doubts=translation.misnamed,
        )
        yield grounds.infer(
            blamed,
            "Ranked by how unlikely each signal is. A caller's trouble counts against its callee.",
            steps,
            asks=asks,
        )

    def _bottleneck(
        self,
        translation: Translation,
        export: Export,
        tops: list[Span],
        grounds: TraceGrounds,
        steps: list[Step],
        asks: Asks,
    ) -> Plan:
        times: Counter[Operation] = Counter()
        waited: dict[Operation, dict[str, tuple[int, Span]]] = defaultdict(dict)
        for top in tops:
            subtree = _subtree(export, top.ref)
            on_path = time_on_path(subtree)
            for span in (span for span in subtree if span.span_id in on_path):
                times[span.service, span.name] += on_path[span.span_id]
                children = export.index.family.children(span)
                waited[span.service, span.name][span.ref] = uncovered(span, children), span
        (operation, most), *others = times.most_common(2)
        own = sorted(waited[operation].values(), key=lambda pair: -pair[0])
        hotspot = Hotspot(
            figures=(sum(time for time, _ in own), sum(top.duration_ns for top in tops)),
            operation=operation,
            query=query_of(own[0][1]),
            spans=tuple(waited[operation]),
            within=tuple(top.ref for top in tops),
            about=translation.about if translation.about != "spans" else "requests",
        )
        named_refs = {span.ref for span in self._expected(translation)}
        is_it = own[0][1].ref in named_refs
        finding, side = _finding(translation, is_it)
        how = "Walked the critical path of each, and took the operation that they waited for longest."
        steps.append(
            (yield grounds.measure(hotspot, how, [span for _, span in own[:3]], side).but(depends_on=[steps[0].number]))
        )
        assumptions = [
            f"It is not {named(other)}, which takes nearly as long." for other, time in others if time >= _CLOSE * most
        ]
        # What calls the slow operation waits just as long, so naming it is half right.
        is_above = (
            not is_it
            and named_refs.isdisjoint(hotspot.within)
            and any(own[0][1].ref == span.ref for ref in named_refs for span in _subtree(export, ref))
        )
        assumptions += ["The claim is about its own time, and not about what it waits for."] * is_above
        blamed = Blamed(
            finding=finding,
            shown=hotspot,
            said=hotspot.sentence(),
            culprit=operation[0],
            translation=translation,
            assumptions=tuple(assumptions),
            doubts=translation.misnamed,
        )
        yield grounds.infer(blamed, "Code decided this from the spans.", steps, asks=asks)

    def _expected(self, translation: Translation) -> list[Span]:
        assert translation.diagnosed
        expected = translation.diagnosed.expected
        index = self._export.index_for(expected)
        return [index.spans[row] for row in index.select(expected)] if expected else []


def _finding(translation: Translation, is_it: bool) -> tuple[Finding, Side]:
    assert translation.diagnosed
    holds = not translation.diagnosed.expected or is_it != translation.diagnosed.denied
    return ("supported", "pass") if holds else ("contradicted", "fail")


def _subtree(export: Export, ref: str) -> list[Span]:
    top = export.row_at(ref)
    rows = [] if top is None else [top]
    for row in rows:
        rows += [child for child in export.index.children.get(row, ()) if child != top]
    return [export.spans[row] for row in rows]
