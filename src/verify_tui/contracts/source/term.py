"""When a contract starts, ends and renews, and the last day for giving notice."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import groupby

from dateutil.relativedelta import relativedelta

from ..text.clauses import Clause
from ..values.dates import NO_YEAR, spell
from ..values.derivation import Derivation
from ..values.quantities import Quantity, find_quantities
from .edits import Edit, find_edits
from .notices import Notice, longest, superseded
from .parties import Party, our_party
from .term_reading import EitherEnd, Stated, read_stated
from .term_sentences import Fact

__all__ = ["Fact", "Term", "as_quantity", "day_of", "find_term", "shifted"]

MAX_YEARS = 999  # a longer period is a misreading, and would overflow the calendar
_DAY = timedelta(days=1)
_MONTHS = {"year": 12, "month": 1}
_DAYS = {"week": 7, "day": 1}
_NO_HOLIDAYS = "Business days are Monday to Friday, and no public holiday falls in the notice period."


@dataclass(frozen=True)
class Term:
    made: Fact | None = None
    start: Fact | None = None  # not `known` if the term runs from an event, such as "the Launch Date"
    length: Fact | None = None
    end: Fact | None = None  # a stated end date
    renewal: Fact | None = None
    notice: Fact | None = None  # stops an automatic renewal, or else takes up an option to renew
    automatic: bool = False
    perpetual: Clause | None = None
    extensions: tuple[Fact, ...] = ()  # periods that amendments add to the term
    renewals: int | None = None  # how often it can renew, if there is a limit
    either_end: EitherEnd | None = None  # in place of `length` and `end`
    notices: tuple[Notice, ...] = ()  # who must give how much; `notice` is the longest
    effective: Fact | None = None  # always a known day
    effective_assumption: str = ""  # empty where the contract itself says that it takes effect then

    def end_date(self) -> Derivation | None:
        """The last day of the term, before any renewal."""
        end = self._first_end()
        for extension in self.extensions:
            last, step = end and day_of(end.result), _step(extension.quantity)
            if not (end and last and step):
                return None
            working, sources = f"{end.working} + {extension.quantity}", _once(*end.sources, extension.clause)
            end = replace(end, result=as_quantity(last + _DAY + step - _DAY), working=working, sources=sources)
        return end

    def notice_for(self, party: Party | None) -> Fact | None:
        """The period that this party must give: its own, or else the one for either party."""
        if not party:
            return None
        own = [one for one in self.notices if one.giver and our_party([one.giver], [party.name])]
        return next((one.period for one in (*own, *self.notices) if one in own or not one.giver), None)

    def next_deadline(self, as_of: date, party: Party | None = None) -> Derivation | None:
        """The next last day for `party` to give notice, on or after `as_of`. Without one, the earliest of anyone's."""
        own = self.notice_for(party)
        if own or not self.notices:
            return self._deadline(as_of, own or self.notice)
        found = [(deadline, notice) for notice in self.notices if (deadline := self._deadline(as_of, notice.period))]
        if not found:
            return None
        deadline, notice = min(found, key=lambda pair: pair[0].result.dates)
        others = [f"{other.who} must give {other.period.quantity}" for other in self.notices if other is not notice]
        if not others and not party:
            return deadline
        whose = f"The notice is given by {notice.who}{''.join(f'; {other}' for other in others)}."
        return replace(deadline, assumptions=(*deadline.assumptions, whose))

    def _deadline(self, as_of: date, notice: Fact | None) -> Derivation | None:
        end = self.end_date()
        first = end and day_of(end.result)
        if not (end and first and notice):
            return None
        step = _step(self.renewal.quantity) if self.renewal and self.automatic else None
        last, renewals = first, 0
        while (deadline := shifted(last, notice.quantity, -1)) and deadline < as_of:
            renewals += 1
            if not step or renewals == self.renewals or last.year > date.max.year - 2 * MAX_YEARS:
                return None
            last = first + _DAY + step * renewals - _DAY  # from the first end, so that short months do not add up
        if not deadline:
            return None
        working, sources, assumptions = spell(last), [*end.sources, notice.clause], [*end.assumptions]
        if renewals and self.renewal:
            working += f" ({spell(first)} + {renewals} × {self.renewal.quantity})"
            sources.append(self.renewal.clause)
            assumptions.append("No notice was given by an earlier deadline, so the contract has renewed.")
        if notice.quantity.unit == "business day":
            assumptions.append(_NO_HOLIDAYS)
        return Derivation(
            f"The last day for notice {'of non-renewal' if self.automatic else 'to renew'}",
            as_quantity(deadline),
            f"{working} − {notice.quantity}",
            _once(*sources),
            tuple(assumptions),
        )

    def _first_end(self) -> Derivation | None:
        what = "The end of the initial term" if self.renewal or self.automatic else "The end of the term"
        if self.either_end:
            return self._either_end(self.either_end, what)
        if self.end and (last := day_of(self.end.quantity)):
            return Derivation(what, as_quantity(last), self.end.quantity.text, (self.end.clause,))
        start = self.start or self.made
        if not (start and self.length and (first := day_of(start.quantity)) and (step := _step(self.length.quantity))):
            return None
        # A term "until the third anniversary" ends on that day, and one of three years on the day before.
        last = first + step - (timedelta() if "anniversary" in self.length.quantity.text.lower() else _DAY)
        assumptions = () if self.start else (f"The term began on {spell(first)}, the day the contract was made.",)
        working = f"{spell(first)} + {self.length.quantity}"
        return Derivation(what, as_quantity(last), working, _once(self.length.clause, start.clause), assumptions)

    def _either_end(self, either: EitherEnd, what: str) -> Derivation | None:
        day = day_of(either.day.quantity)
        counted = Term(self.made, either.runs_from or self.start, either.period).end_date()
        last = counted and day_of(counted.result)
        if not day or (either.takes_later and not last):
            return None
        if not (counted and last):
            origin = either.runs_from.quantity.text if either.runs_from else "its start"
            assumption = f"The term does not end sooner, {either.period.quantity} after {origin}."
            return Derivation(what, as_quantity(day), either.day.quantity.text, (either.day.clause,), (assumption,))
        which, chosen = ("later", max(day, last)) if either.takes_later else ("earlier", min(day, last))
        working = f"the {which} of {spell(day)} and {counted.working}"
        return replace(counted, what=what, result=as_quantity(chosen), working=working)


def find_term(clauses: Sequence[Clause]) -> Term:
    """`clauses` may be an agreement's followed by those of its amendments, oldest first."""
    documents = [list(own) for _, own in groupby(clauses, key=lambda clause: id(clause.document))]
    if not documents:
        return Term()
    term = Term(**vars(read_stated(documents[0])))
    for amendment in documents[1:]:
        term = _restated(_edited(term, amendment), read_stated(amendment, amending=True))
    return term


def day_of(quantity: Quantity) -> date | None:
    """The one day that it can mean."""
    days = {day for reading in quantity.dates for day in reading}
    return min(days) if len(days) == 1 and min(days).year != NO_YEAR else None


def _edited(term: Term, amendment: list[Clause]) -> Term:
    """Follows orders that name a clause and need not say what it is about: "14.2 is deleted"."""
    facts = {name: getattr(term, name) for name in ("start", "length", "end", "renewal", "notice")}
    notices, either_end = term.notices, term.either_end
    for clause in amendment:
        for edit in find_edits(clause.body):
            if either_end and edit.kind != "added to" and edit.names(either_end.day.clause.passage.label):
                either_end = None
            notices = tuple(
                replace(notice, period=period)
                for notice in notices
                if (period := _after(edit, notice.period, clause) if _names(edit, notice.period) else notice.period)
            )
            for name, fact in facts.items():
                if fact and _names(edit, fact):
                    facts[name] = _after(edit, fact, clause) if name != "start" or edit.swaps else fact
    ended = term.renewal and not facts["renewal"]
    facts["notice"] = longest(notices) or facts["notice"]
    return replace(term, **facts, automatic=term.automatic and not ended, notices=notices, either_end=either_end)


def _names(edit: Edit, fact: Fact) -> bool:
    return edit.names(fact.home or fact.clause.passage.label)


def _after(edit: Edit, fact: Fact, clause: Clause) -> Fact | None:
    """None if the edit removes the fact, or may change it in a way that code cannot follow."""
    for old, new in edit.swaps:
        for before in find_quantities(old):
            if str(before) in (str(fact.quantity), str(fact.quantity.value)):
                after = [quantity for quantity in find_quantities(new) if quantity.kind == fact.quantity.kind]
                return Fact(after[0], clause, fact.home or fact.clause.passage.label) if len(after) == 1 else None
    if edit.swaps or edit.kind == "added to" or (edit.kind == "edited" and re.search("(?i)exten|延", clause.body)):
        return fact
    has_value = any(quantity.kind == fact.quantity.kind for quantity in find_quantities(clause.body))
    return fact if edit.kind == "edited" and not has_value else None


def _restated(term: Term, new: Stated) -> Term:
    if new.length or new.end or new.perpetual or new.either_end:
        term = replace(term, length=new.length, end=new.end, perpetual=new.perpetual, extensions=())
        term = replace(term, start=new.start or term.start, either_end=new.either_end)
    notices = superseded(term.notices, new.notices) if new.notices or not new.notice else ()
    return replace(
        term,
        notices=notices,
        renewal=new.renewal or term.renewal,
        notice=longest(notices) or new.notice or term.notice,
        automatic=new.automatic or (term.automatic and not new.renewal),
        renewals=new.renewals if new.renewal else term.renewals,
        extensions=term.extensions + new.extensions,
    )


def _step(period: Quantity) -> relativedelta | None:
    for name, sizes, in_a_year in (("months", _MONTHS, 12), ("days", _DAYS, 365)):
        count = (period.value or 0) * sizes.get(period.unit, 0)
        if 0 < count <= MAX_YEARS * in_a_year and count == int(count):
            return relativedelta(months=int(count)) if name == "months" else relativedelta(days=int(count))
    return None


def shifted(day: date, period: Quantity, sign: int) -> date | None:
    """So long after the day, or with a sign of -1 before it."""
    if period.unit != "business day":
        step = _step(period)
        return day + step * sign if step else None
    if not period.value or period.value > MAX_YEARS:
        return None
    over_the_weekend = {0: 3, 6: 2} if sign < 0 else {4: 3, 5: 2}
    for _ in range(int(period.value)):
        day += timedelta(days=over_the_weekend.get(day.weekday(), 1)) * sign
    return day


def as_quantity(day: date) -> Quantity:
    return Quantity("date", None, dates=((day, day),), text=spell(day))


def _once(*clauses: Clause) -> tuple[Clause, ...]:
    return tuple(dict.fromkeys(clauses))
