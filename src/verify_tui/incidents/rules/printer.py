"""A rule as text. Parsing that text gives the same rule."""

import json
import re
from decimal import Decimal

from . import tree as t


def show(node: t.Rule | t.Spanset) -> str:
    match node:
        case t.Selector(condition, logs):
            return "logs " * logs + ("{}" if condition == t.TRUE else f"{{ {_condition(condition)} }}")
        case t.Join(left, op, right):
            return f"{_operand(left)} {op} {_operand(right)}"
        case t.Exists(spans):
            return f"exists {show(spans)}"
        case t.Never(spans):
            return f"never {show(spans)}"
        case t.All(scope, spans):
            return f"all {_operand(scope)} {_operand(spans)}"
        case t.Count(spans, group, without):
            return f"count {'' if group == 'spans' else group + ' '}{'without ' * without}{_operand(spans)}"
        case t.Share(scope, spans):
            return f"share {_operand(scope)} {_operand(spans)}"
        case t.Timing(function, spans):
            return f"{function} {_operand(spans)}"
        case t.Bound(measure, limits):
            bounds = [f"{op} {show(to) if isinstance(to, t.Measure) else _value(to)}" for op, to in limits]
            return " ".join([show(measure), *bounds])
        case t.Before(first, second, first_edge, second_edge, never, across):
            return (
                f"{'never ' * never}before {'across ' * across}{_edge(first_edge, first)} {_edge(second_edge, second)}"
            )
        case t.Pick(which, spans, expected):
            return f"{which} {_operand(spans)}" + (f" {_operand(expected)}" if expected else "")
        case t.Listing(group, spans):
            return f"list {group} {_operand(spans)}"
        case t.Each(scope, rule):
            return f"each trace {'' if scope == t.EVERY_SPAN else _operand(scope) + ' '}{show(rule)}"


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
    return field if not dot or re.fullmatch(r"[\w.]+", key) else f"{scope}.{_value(key)}"


def _value(value: t.Value) -> str:
    if isinstance(value, t.Duration):
        unit = next((unit for unit in ("s", "ms", "us") if value.ns >= t.NS_PER[unit]), "ns")
        return f"{Decimal(value.ns) / t.NS_PER[unit]:f}{unit}"
    if isinstance(value, float):
        return f"{Decimal(repr(value)):f}"
    return "nil" if value is None else json.dumps(value, ensure_ascii=False)
