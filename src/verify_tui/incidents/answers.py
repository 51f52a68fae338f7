"""A rule's figures in words."""

from fractions import Fraction

from .rules import Figures
from .rules import tree as t
from .wording import clock, counted, duration, printable, trimmed

MAX_ITEMS = 30
_FUNCTIONS = {"avg": "Average", "min": "Lowest", "max": "Highest", "sum": "Total"}
_PICKS = {"slowest": "Slowest of", "fastest": "Fastest of", "earliest": "First to end of", "commonest": "Most of"}
_FIELDS = {"selfTime": "own time", "queueTime": "time in the queue"}


def answer(rule: t.Rule, figures: Figures) -> str:
    """The value that a rule finds."""
    values = figures.values
    match rule:
        case t.Denial(inner):
            return answer(inner, figures)
        case t.Bound(measure):
            return " against ".join(_quantity(measure, value) for value in values) or "none"
        case t.Each(_, inner) if values and isinstance(inner, t.Measure):
            least, mean, most = (_quantity(inner, value) for value in values)
            return least if least == most else f"{least} to {most}, and {mean} on average"
        case t.All() | t.Before() | t.Each():
            return f"{figures.found:,} of {figures.out_of:,}"
        case t.Listing("durations"):
            return " to ".join(dict.fromkeys(map(duration, values))) or "none"
        case t.Pick("slowest" | "fastest") if values:
            return f"{_items(figures.names)}, {duration(values[0])}"
        case t.By(_, measure) | t.Top(_, measure):
            is_filter = isinstance(rule, t.By) and rule.limits and len(values) > 1
            return f"{len(values):,} in all; " * bool(is_filter) + _items(
                tuple(f"{name}: {_quantity(measure, own)}" for name, own in zip(figures.names, values, strict=True))
            )
        case t.Common():
            return _items(figures.names) if figures.names else "nothing that sets them apart"
        case t.Pick() | t.Listing():
            return _items(figures.names)
        case t.Exists() | t.Never():
            return f"{figures.found:,}"
    return _quantity(rule, values[0]) if values else "none"


def measured(rule: t.Rule, about: str, figures: Figures) -> str:
    inner = rule.measure if isinstance(rule, t.Bound) else rule
    behind = f" ({figures.found:,} of {figures.out_of:,})" if isinstance(inner, t.Share) and figures.out_of else ""
    if isinstance(inner, t.Wait) or (isinstance(inner, t.Timing) and inner.fields[0] not in t.INSTANTS):
        behind = f" (over {counted(figures.found, 'span')})"
    return f"{_heading(rule, about)}: {answer(rule, figures)}{behind}."


def _items(names: tuple[str, ...]) -> str:
    more = [f"and {len(names) - MAX_ITEMS:,} more"] * (len(names) > MAX_ITEMS)
    return "; ".join([*(printable(name, 400) for name in names[:MAX_ITEMS]), *more]) or "none"


def _heading(rule: t.Rule, about: str) -> str:
    match rule:
        case t.Bound(inner) | t.Denial(inner):
            return _heading(inner, about)
        case t.All():
            return f"Exceptions among {about}"
        case t.Before():
            return f"Traces out of order, of those with {about}"
        case t.Each(_, inner):
            return f"{_heading(inner, about)} in each trace" if t.is_question(inner) else "Traces that break the rule"
        case t.Share():
            return f"Share of {about}"
        case t.Rate():
            return f"Rate of {about}"
        case t.Portion():
            return f"Share of the time spent in {about}"
        case t.Wait(function):
            return f"{_FUNCTIONS.get(function, function)} wait after {about}"
        case t.Timing("extent"):
            return f"Time from the first to the last of {about}"
        case t.Timing("min" | "max" as function, _, ("start" | "end" as edge,)):
            return f"{'First' if function == 'min' else 'Last'} {edge} of {about}"
        case t.Timing(function, _, fields):
            return f"{_FUNCTIONS.get(function, function)} {' + '.join(map(_field, fields))} of {about}"
        case t.Pick(which):
            return f"{_PICKS[which]} {about}"
        case t.By(group, measure):
            return f"{_heading(measure, about)}, by {_field(group)}"
        case t.Top(group, measure, _, lowest):
            return f"{_heading(measure, about)}, {'lowest' if lowest else 'highest'} among the {_field(group)}"
        case t.Common():
            return f"Shared by {about}"
        case t.Listing(group):
            return f"{group.title() if group.isalpha() else _field(group)} of {about}"
        case t.Count(_, group, without) if group != "spans":
            return (
                f"Number of {_field(group)} {'without' if without else 'in' if group == 'callees' else 'with'} {about}"
            )
    return f"Number of {about}"


def _field(field: str) -> str:
    return printable(field.partition(".")[2] or _FIELDS.get(field, field))


def _quantity(measure: t.Measure, value: Fraction) -> str:
    if (unit := t.unit_of(measure)) is not float:
        return duration(value) if unit is t.Duration else clock(value)
    if isinstance(measure, t.Rate):
        return f"{trimmed(value)} a second ({trimmed(60 * value)} a minute)"
    return f"{trimmed(value)}%" if isinstance(measure, t.Share | t.Portion) else trimmed(value)
