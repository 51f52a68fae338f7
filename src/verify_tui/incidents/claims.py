"""A claim to rules, whichever way it is written. The grammars are loaded only for a sentence."""

from typing import TYPE_CHECKING

from verify_tui.chain import CannotDraft
from verify_tui.schema import InputError, Report

from .rules import parse_rule
from .rules.tree import is_question
from .translation import Translation
from .typed_rules import as_translation, is_typed

if TYPE_CHECKING:
    from .grounds import TraceGrounds


def read_claim(claim: str, grounds: "TraceGrounds") -> list[Translation]:
    """One translation for each part. Raises CannotDraft unless all of the claim has a rule."""
    if not is_typed(claim):
        from .english import translate

        return translate(claim, grounds.vocabulary)
    try:
        rule = parse_rule(claim)
    except InputError as error:
        raise CannotDraft(f"{error} Supply a rule such as: never {{ status = error }}") from None
    return [as_translation(claim.strip(), rule, grounds.index_for(rule))]


def vague_flow(claim: str, grounds: "TraceGrounds") -> str | None:
    """If the claim only asks whether all was well: the service or operation that it is about, or "" for everything."""
    if is_typed(claim):
        return None
    from .english.vague import flow_of

    return flow_of(claim, grounds.vocabulary)


def rule_of(report: Report) -> str | None:
    """What the claim was translated to, one rule a line as in a rules file. None for a question."""
    cited = (piece for step in report.reasoning_steps for piece in step.evidence)
    texts = [piece.content for piece in cited if piece.ref == f"rule:{piece.content}"]
    try:
        rules = [text for text in dict.fromkeys(texts) if not is_question(parse_rule(text))]
    except InputError:
        return None
    return "\n".join(rules) or None
