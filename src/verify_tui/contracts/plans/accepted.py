"""A check that lists the answers that it accepts, such as "England or New York"."""

from collections.abc import Sequence

from verify_tui.chain import Plan
from verify_tui.schema import Draft, Step

from ..assertions import Accepts
from ..playbooks.acceptance import meets


def held_against(plan: Plan, accepted: Sequence[str]) -> Plan:
    """The question's own plan, with its answer held against the list in the conclusion."""
    steps: list[Step] = []
    proposal = next(plan)
    while not (isinstance(proposal, Draft) and proposal.type == "conclusion"):
        steps.append((yield proposal))
        proposal = plan.send(steps[-1])
    yield _concluding(proposal, steps, accepted) if proposal.answer else proposal


def _concluding(draft: Draft, steps: Sequence[Step], accepted: Sequence[str]) -> Draft:
    is_met, wanted = meets(draft.answer or "", "", accepted), " or ".join(accepted)
    draft = draft.but(
        claim=f"{draft.claim} {'That is among' if is_met else 'That is not among'} the answers accepted: {wanted}.",
        assumptions=[*draft.assumptions, *[f"“{draft.answer}” does not mean {wanted}."] * (is_met is None)],
        assertion=Accepts(tuple(accepted)),
    )
    if is_met:
        return draft
    sided = {piece.ref: piece for one in (*steps, draft) for piece in one.evidence if piece.supports == "pass"}
    turned = [piece.but(supports="fail") for piece in sided.values()]
    return draft.but(finding="contradicted", evidence=[*(p for p in draft.evidence if p.ref not in sided), *turned])
