"""The term of an agreement as its schedules, its amendments and its own conventions leave it."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import fields, is_dataclass, replace
from typing import Any

from ..text.clauses import Clause
from ..values.quantities import find_quantities
from .amendments import order_name
from .changes import Change
from .contract import Contract
from .term import Fact, Term, find_term


def amended_term(group: Sequence[Contract], changes: Sequence[Change], meant: Callable[[Clause, str], str]) -> Term:
    """`meant` gives what some words of a clause mean under the contract's conventions."""
    agreement, *later = group
    orders = dict.fromkeys(one.new for one in changes if one.applied and one.new.document is agreement.document)
    # `find_term` takes each further document for an amendment, so the schedule's orders pass as one.
    schedule = copy(agreement.document)
    originals = {Clause(schedule, order.passage): order for order in orders}
    # An order has a term of its own, which leaves that of its master agreement as it is.
    amending = [one for one in later if not order_name(one) or any(c.new.document is one.document for c in changes)]
    own = [clause for clause in agreement.clauses if clause not in orders]
    term = find_term([*own, *originals, *(clause for contract in amending for clause in contract.clauses)])
    if not (term.end_date() or term.length or term.perpetual) and len(later) == 1 and not amending:
        ordered = find_term(later[0].clauses)
        term = ordered if ordered.end_date() else term

    def restored(value: Any) -> Any:
        if isinstance(value, Clause):
            return originals.get(value, value)
        if isinstance(value, Fact):
            return _as_meant(replace(value, clause=restored(value.clause)), meant)
        if isinstance(value, tuple):
            return tuple(map(restored, value))
        if is_dataclass(value) and not isinstance(value, type):
            return replace(value, **{one.name: restored(getattr(value, one.name)) for one in fields(value)})
        return value

    return restored(term)  # type: ignore[no-any-return]


def _as_meant(fact: Fact, meant: Callable[[Clause, str], str]) -> Fact:
    words = meant(fact.clause, fact.quantity.text)
    found = [quantity for quantity in find_quantities(words) if quantity.kind == fact.quantity.kind]
    return replace(fact, quantity=found[0]) if words != fact.quantity.text and len(found) == 1 else fact
