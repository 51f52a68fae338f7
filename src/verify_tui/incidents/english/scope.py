"""Which traces a claim is about: one or several that it names, a session, or all."""

import re
from dataclasses import replace

from verify_tui.chain import CannotDraft
from verify_tui.schema import InputError

from ..data import find_trace
from ..rules import tree as t
from ..translation import Reading, Translation
from .names import Vocabulary, one_of

_ID = r"[\"'`]?(?:0x)?(?=[a-f]*[0-9]|[a-f]{8})[0-9a-f]{4,32}\b[\"'`]?"
_NAMED = re.compile(
    rf"(?P<frame>\b(?:in|for|within|on|across|over|during) )?(?:the )?\b(?:traces?|request)(?: with)?(?: ids?)?[ :=#]+"
    rf"(?P<ids>{_ID}(?:(?:, and |, | and ){_ID})*)(?![.]\d| ?(?:ms|s|times|spans)\b)[,:]?",
    re.IGNORECASE,
)
_SESSION = re.compile(
    r"(?:\b(?:in|across|over|during|within|throughout) (?:this|the|that)(?: whole| entire)?"
    r"|\bas (?:a|one)) session\b,?",
    re.IGNORECASE,
)


def take_scope(claim: str, vocabulary: Vocabulary) -> tuple[str, list[str], bool]:
    """The rest of the claim, the traces that it names, and whether they are one session."""
    claim, session = _SESSION.subn("", claim)
    traces = []
    if len(named := list(_NAMED.finditer(claim))) > 1:
        raise CannotDraft("The claim names traces in two places. Supply one claim for each.")
    for match in named:
        known = vocabulary.index.distinct("trace:id") | {log.trace_id for log in vocabulary.logs if log.trace_id}
        ids = [typed.strip("\"'`") for typed in re.findall(_ID, match["ids"], re.IGNORECASE)]
        try:
            traces = [find_trace(typed, known, "The export") for typed in ids]
        except InputError as error:
            raise CannotDraft(str(error)) from None
        before, after = claim[: match.start()], claim[match.end() :]
        if match["frame"] and before.strip() and re.search(r"\b(and|but)\b", claim.replace(match[0], "")):
            raise CannotDraft("The trace may belong to one part of the claim or to all. Supply it at the start.")
        claim = before + ("" if match["frame"] else "the trace" if len(ids) == 1 else "every trace") + after
    return claim.strip(" ,"), traces, bool(session) or len(traces) > 1 or (vocabulary.session and not traces)


def scoped(found: Translation, traces: list[str], session: bool) -> Translation:
    if session and isinstance(rule := found.rule, t.Before):
        rivals = [
            replace(reading, rule=replace(reading.rule, across=True))
            for reading in found.rivals
            if isinstance(reading.rule, t.Before)
        ]
        alone = Reading(rule, "the order within each trace, and not across the session")
        found = replace(found, rule=replace(rule, across=True), rivals=(*rivals, alone))
    if not traces:
        return found
    parts = list(t.nodes(found))
    if any(isinstance(part, t.Count) and part.without for part in parts):
        raise CannotDraft("That claim cannot name its trace. Supply the trace with --trace.")
    inside = one_of("trace:id", traces)
    return t.substitute(found, {part: t.narrow(part, inside) for part in parts if isinstance(part, t.Selector)})
