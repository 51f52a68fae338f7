"""Choosing the inquiry for a playbook's check."""

from functools import cached_property

from verify_tui.inference import Reading

from ..case import Case
from ..playbooks import PlaybookCheck
from ..playbooks.precedents import builtin_model
from ..values.comparison import parse_limit
from ..values.law_claims import LawClaim
from .base import Inquiry
from .law import LawInquiry
from .learned import UNTAUGHT, LearnedInquiry
from .route import inquire
from .statement import StatementInquiry
from .term import term_inquiry
from .value import ValueInquiry


class PresenceInquiry(StatementInquiry):
    """A kind of clause is there or it is not: a contract that rules it out has none."""

    @cached_property
    def reading(self) -> Reading | None:
        found = super().reading
        if found is None:
            return None
        present = min(max(found.supported, 1 - self.ceiling), self.ceiling)
        return Reading(present, 0.0, 1 - present)


def inquire_check(case: Case, check: PlaybookCheck) -> Inquiry:
    limit = parse_limit(check.limit) if check.limit else None
    trained = builtin_model(check.key) and not limit
    if check.value == "law":
        law = LawInquiry(case, check.text, LawClaim("law", (), ()))
        if law.stated or not trained:
            return law
    if (check.value or limit) and (by_code := term_inquiry(case, check.text, limit)):
        return by_code
    if trained:
        return LearnedInquiry(case, check)
    if check.value or limit:
        kind = limit.quantity.kind if limit else check.value
        return ValueInquiry(
            case, check.text, (kind,) if kind in ("period", "amount", "percentage", "date") else (), limit
        )
    if check.clause and case.precedents.on(case.key_of(check.text)):
        return LearnedInquiry(case, check)
    inquiry = PresenceInquiry(case, check.text) if check.clause else inquire(case, check.text)
    if isinstance(inquiry, StatementInquiry):
        inquiry.ceiling = UNTAUGHT
    return inquiry
