"""From what was measured to the credit: pick the tier, add up, apply the cap."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from verify_tui.chain import CannotDraft

from .asked import Sum
from .commitments import Commitment
from .credits import Credits, Fee, Tier
from .wording import Figure


@dataclass(frozen=True)
class Earned:
    commitment: Commitment
    measured: Decimal
    tier: Tier
    times: int = 1  # for a credit that is given by the step

    @property
    def credit(self) -> Figure:
        return replace(self.tier.credit, value=self.tier.credit.value * self.times, operator=None)


def earned_by(commitment: Commitment, measured: Decimal, tiers: Sequence[Tier]) -> Earned:
    """Of a commitment that was missed. Where tiers nest, as "below 99%" and "below 95%" do, the deepest applies."""
    fitting = [tier for tier in tiers if applies(tier, commitment, measured)]
    conditions = {frozenset((one.operator, one.value) for one in tier.limits) for tier in fitting}
    is_nested = len(conditions) == len(fitting) and len({tier.credit.kind for tier in fitting}) == 1
    if not is_nested or (len(fitting) > 1 and any(tier.step for tier in fitting)):
        name = commitment.line.passage.clause.name
        raise CannotDraft(
            f"The commitment in {name} was missed, and code could not tell which credit is given for that."
        )
    tier = max(fitting, key=lambda tier: tier.credit.value)
    steps = abs(measured - (*tier.limits, commitment.limit)[0].value) / tier.step.value if tier.step else 1
    return Earned(commitment, measured, tier, math.ceil(steps) if tier.counts_a_part else math.floor(steps))


def applies(tier: Tier, commitment: Commitment, measured: Decimal) -> bool:
    own = commitment.limit
    margin = abs(measured - own.value)
    if tier.by_margin:
        return all(one.admits(margin if one.kind == own.kind else 100 * margin / own.value) for one in tier.limits)
    return all(one.admits(measured) for one in tier.limits if one.kind == own.kind)


def the_fee(credits: Credits) -> Fee | None:
    """None if the contract gives none, or several."""
    return credits.fees[0] if len({fee.amount.value / fee.months for fee in credits.fees}) == 1 else None


def reckoned(earned: Sequence[Earned], credits: Credits, is_whole: bool) -> tuple[Sum, list[str]]:
    """With its working, one equation a line. The cap is on the whole, and not on one commitment's credit."""
    fee, working = the_fee(credits), list[str]()
    tiers, caps = tuple(one.credit for one in earned), [replace(cap, operator=None) for _, cap in credits.caps]
    working += [f"{one.times} × {one.tier.credit} = {one.credit}" for one in earned if one.tier.step]
    monthly = fee and _cents(replace(fee.amount, value=fee.amount.value / fee.months, operator=None))
    if not monthly and len({one.kind for one in (*tiers, *caps)}) > 1:
        raise CannotDraft("The credit turns on the monthly fee, and no single figure for that was found.")

    def in_money(figure: Figure) -> Figure:
        if not (fee and monthly) or figure.kind == "amount":
            return figure
        result = _cents(replace(monthly, value=monthly.value * figure.value / 100))
        working.extend([f"{fee.amount} ÷ 12 = {monthly}"] * (fee.months > 1) + [f"{figure} × {monthly} = {result}"])
        return result

    parts = list(map(in_money, tiers))
    total = replace(parts[0], value=sum((one.value for one in parts), Decimal(0)))
    working += [f"{' + '.join(map(str, parts))} = {total}"] * (len(parts) > 1)
    cap = min(map(in_money, caps), key=lambda one: one.value, default=None)
    is_capped = bool(cap and total.value >= cap.value)
    total = cap if cap and is_capped and (is_whole or len(parts) == 1) else total
    share = total.value if total.kind == "percentage" else 100 * total.value / monthly.value if monthly else None
    return Sum(share, total if total.kind == "amount" else None, is_capped, tiers), list(dict.fromkeys(working))


def _cents(amount: Figure) -> Figure:
    return replace(amount, value=Decimal(f"{amount.value.quantize(Decimal('0.01'), 'ROUND_HALF_UP').normalize():f}"))
