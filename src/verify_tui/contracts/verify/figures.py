"""Calculations, done again from their written working and the cited text."""

import re

from verify_tui.chain import failed, passed
from verify_tui.schema import Check, Draft

from ..assertions import Calculates
from ..case import Case
from ..values.arithmetic import equations, explain, matches
from ..values.comparison import compare
from ..values.derivation import Derivation
from ..values.quantities import find_quantities
from ..witnesses import RECOUNT
from ..witnesses.judge import equal_in

_METHOD = "read the values again from the cited text, and redid the arithmetic"


def recount(case: Case, draft: Draft, said: Calculates) -> Check:
    text = " ; ".join([case.text_of(case.cited(draft.evidence)), *(str(d.result) for d in said.derivations)])
    for derivation in said.derivations:
        if fault := _fault(derivation, text):
            return fault.but(witness=RECOUNT)
    for comparison in said.comparisons:
        # Where the figure is the asker's own, it is the limit that the source must state.
        stated = (comparison.actual, comparison.bound.quantity)
        if not any(equal_in(text, one) or one.text in text for one in stated):
            detail = f"{comparison.actual} is not in the cited text."
            return failed("calculation", _METHOD, detail, actual=str(comparison.actual)).but(witness=RECOUNT)
        if (again := compare(comparison.actual, comparison.bound)).holds != comparison.holds:
            return failed("calculation", _METHOD, "It is wrong.", str(again), str(comparison)).but(witness=RECOUNT)
    return passed("calculation", _METHOD, "The values stand in the source, and the result is right.").but(
        witness=RECOUNT
    )


def _fault(derivation: Derivation, text: str) -> Check | None:
    working, result = derivation.working, derivation.result
    for value, stated in equations(f"{working} = {result}"):
        if not matches(value, stated):
            return failed("calculation", _METHOD, f"{working} is not {stated}.", str(value), str(stated))
    operands = find_quantities(re.sub(r" \([^()]*\)", "", working) if result.kind == "date" else working)
    for operand in operands:
        if operand.kind in ("amount", "percentage") and not equal_in(text, operand):
            return failed("calculation", _METHOD, f"{operand} is not in the cited text.", actual=str(operand))
    is_shifted = result.kind == "date" and 0 < sum(operand.kind == "period" for operand in operands) <= 2
    if is_shifted and not equal_in(working, result) and not explain(result, operands):
        return failed("calculation", _METHOD, f"{working} is not {result}.", actual=str(result))
    return None
