"""A rule as text. Parsing that text gives the same rule."""

import json
import re
from dataclasses import replace
from datetime import UTC, datetime
from decimal import Decimal

from . import tree as t


def show(node: t.Rule | t.Spanset) -> str:
    match node:
        case t.Selector(condition, logs):
            return "logs " * logs + ("{}" if condition == t.TRUE else f"{{ {_condition(condition)} }}")
        case t.Join(left, op, right):
            return f"{_operand(left)} {op} {_operand(right)}"
        case t.Named(word, _, of):
            return f"{word}({show(of)})" if of else word
        case t.Exists(spans):
            return f"exists {show(spans)}"
        case t.Never(spans):
            return f"never {show(spans)}"
        case t.All(scope, spans):
            return f"all {_operand(scope)} {_operand(spans)}"
        case t.Count(among=among) if among:
            return f"{show(replace(node, among=None))} of {_operand(among)}"
        case t.Count(spans, group, without):
            return f"count {'' if group == 'spans' else _field(group) + ' '}{'without ' * without}{_operand(spans)}"
        case t.Share(scope, spans):
            return f"share {_operand(scope)} {_operand(spans)}"
        case t.Timing(function, spans, fields):
            values = "" if fields == ("duration",) else f"of {' + '.join(map(_field, fields))} "
            return f"{function} {values}{_operand(spans)}"
        case t.Rate(spans, period):
            return f"rate {_operand(spans)}" + (f" in {_value(period)}" if period else "")
        case t.Portion(spans, other) | t.Common(spans, other):
            return f"{type(node).__name__.lower()} {_operand(spans)} {_operand(other)}"
        case t.Wait(function, first, spans):
            return f"{function} wait {_operand(first)} {_operand(spans)}"
        case t.Bound(measure, limits):
            return show(measure) + _limits(limits)
        case t.By(group, measure, limits):
            return f"by {_field(group)} {show(measure)}{_limits(limits)}"
        case t.Top(group, measure, take, lowest, expected):
            ranked = f"{'bottom' if lowest else 'top'} {f'{take} ' * (take > 1)}{_field(group)} {show(measure)}"
            return ranked + (f" {_operand(expected)}" if expected else "")
        case t.Denial(rule):
            return f"not {show(rule)}"
        case t.Before(first, second, first_edge, second_edge, never, across):
            return (
                f"{'never ' * never}before {'across ' * across}{_edge(first_edge, first)} {_edge(second_edge, second)}"
            )
        case t.Pick(which, spans, expected):
            return f"{which} {_operand(spans)}" + (f" {_operand(expected)}" if expected else "")
        case t.Listing(group, spans):
            return f"list {_field(group)} {_operand(spans)}"
        case t.Each(scope, rule):
            return f"each trace {'' if scope == t.EVERY_SPAN else _operand(scope) + ' '}{show(rule)}"


def _limits(limits: t.Limits) -> str:
    def shown(limit: t.Value | t.Scaled) -> str:
        if not isinstance(limit, t.Scaled):
            return _value(limit)
        return f"{_value(limit.factor)} * " * (limit.factor != 1) + show(limit.measure)

    return "".join(f" {op} {shown(limit)}" for op, limit in limits)


def _operand(spans: t.Spanset) -> str:
    return f"({show(spans)})" if isinstance(spans, t.Join) else show(spans)


def _edge(edge: str, spans: t.Spanset) -> str:
    return _operand(spans) if edge == "start" else f"{edge} {_operand(spans)}"


def _condition(condition: t.Condition) -> str:
    match condition:
        case t.Compare(field, op, value):
            return f"{_field(field)} {op} {value if field in t.KEYWORDS else _value(value)}"
        case t.Not(part):
            return f"!({_condition(part)})"
        case t.And(parts) | t.Or(parts):
            texts = [f"({_condition(p)})" if isinstance(p, t.And | t.Or) else _condition(p) for p in parts]
            return (" && " if isinstance(condition, t.And) else " || ").join(texts) or "true"


def _field(field: str) -> str:
    scope, dot, key = field.partition(".")
    field = "service" if field == t.SERVICE else field
    return field if not dot or re.fullmatch(r"[\w.]+", key) else f"{scope}.{_value(key)}"


def _value(value: t.Value) -> str:
    if isinstance(value, t.Duration):
        unit = next((unit for unit in ("s", "ms", "us") if value.ns >= t.NS_PER[unit]), "ns")
        return f"{Decimal(value.ns) / t.NS_PER[unit]:f}{unit}"
    if isinstance(value, t.Instant):
        moment = datetime.fromtimestamp(value.ns // 10**9, UTC)
        return f"{moment:%Y-%m-%dT%H:%M:%S}{f'.{value.ns % 10**9:09}'.rstrip('0').rstrip('.')}Z"
    if isinstance(value, float):
        return f"{Decimal(repr(value)):f}"
    return "nil" if value is None else json.dumps(value, ensure_ascii=False)
