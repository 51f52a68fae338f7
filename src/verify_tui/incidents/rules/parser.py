"""Text to a rule, by the grammar in rule.lark. An error points at its place."""

import json
import re
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime
from decimal import Decimal
from functools import cache, reduce
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedInput, v_args
from lark.exceptions import VisitError

from verify_tui.schema import InputError
from verify_tui.telemetry.ids import SPAN_DIGITS, TRACE_DIGITS, hex_id

from . import meanings
from . import tree as t
from .fields import OPERATORS
from .patterns import matcher

MAX_TOKENS = 20_000
MAX_NESTING = 40
MAX_JOINS = 100

_LITERALS: dict[str, t.Value] = {"true": True, "false": False, "nil": None}
_ALIASES = {f"span:{name}": name for name in ("name", "status", "statusMessage", "kind", "duration")} | {
    "trace:duration": "traceDuration",
    ".service.name": t.SERVICE,
    "service": t.SERVICE,
    "service.name": t.SERVICE,
}
_ID_DIGITS = {"trace:id": TRACE_DIGITS, "span:id": SPAN_DIGITS}
_UNITS = {t.Duration: "a duration such as 250ms", t.Instant: "a time such as 2026-03-01T14:05Z", float: "a number"}
_KINDS = {"$END": "the end of the rule", "FIELD": "a field", "STRING": "a string in quotes", "NUMBER": "a number"}
_KINDS |= {"OPERATOR": "a comparison", "FUNCTION": "a measure such as p95", "WORD": "a word such as failed"}
_KINDS |= {"GROUP": "a group such as services", "DURATION": _UNITS[t.Duration]}


class RuleError(InputError):
    def __init__(self, offset: int, problem: str) -> None:
        super().__init__(f"Column {offset + 1} of the rule: {problem}.")
        self.offset, self.problem = offset, problem


def parse_rule(text: str) -> t.Rule:
    rule: t.Rule = _parse(text, "rule")
    return rule


def parse_spanset(text: str) -> t.Spanset:
    spans: t.Spanset = _parse(text, "set")
    return spans


@cache
def _grammar() -> Lark:
    return Lark.open("rule.lark", rel_to=__file__, parser="lalr", start=["rule", "set"], propagate_positions=True)


def _parse(text: str, start: str) -> Any:
    parser, brackets, joins, inside = _grammar().parse_interactive(text, start), 0, 0, False
    try:
        for count, token in enumerate(parser.iter_parse()):
            inside = token == "{" or (inside and token != "}")
            brackets += (token in ("(", "not", "each")) - (token == ")")
            joins += not inside and token.type in ("RELATION", "_AND", "_OR")
            if count > MAX_TOKENS:
                raise RuleError(0, f"it has more than {MAX_TOKENS:,} tokens, so split it into several")
            if joins > MAX_JOINS:
                raise _expected(f"at most {MAX_JOINS} operators between sets", token)
            if brackets > MAX_NESTING:
                raise _expected(f"at most {MAX_NESTING} levels of nesting", token)
        return _Build().transform(parser.feed_eof())
    except UnexpectedInput as error:
        at = len(text) if getattr(error, "token", None) == "" else error.pos_in_stream or 0
        rest = re.match(r"\w+|\S", text[at:])
        raise RuleError(
            at, f"expected {_options(parser.accepts())}, found {repr(rest[0][:40]) if rest else 'its end'}"
        ) from None
    except VisitError as error:
        raise error.orig_exc from None


def _options(terminals: Iterable[str]) -> str:
    plain = {one.name: one.pattern.value for one in _grammar().terminals if one.pattern.type == "str"}
    return " or ".join(sorted(filter(None, (_KINDS.get(name) or plain.get(name) for name in terminals))))


def _expected(what: str, token: Token) -> RuleError:
    return RuleError(token.start_pos or 0, f"expected {what}, found {token[:40]!r}")


def _figure(token: Token) -> int | float | t.Duration | t.Instant:
    if token.type == "DURATION":
        unit = token.lstrip("-.0123456789")
        return t.Duration(round(Decimal(token.removesuffix(unit)) * t.NS_PER[unit.replace("µ", "u")]))
    if token.type == "NUMBER":
        return float(token) if "." in token else int(token)
    try:
        moment = datetime.fromisoformat(re.sub(r"\.\d+", "", token))
    except ValueError:
        moment = datetime.min
    if not 1970 <= moment.year < 2262:
        raise _expected(_UNITS[t.Instant], token)
    fraction = Decimal(found[0]) if (found := re.search(r"\.\d+", token)) else 0
    return t.Instant(int((int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()) + fraction) * 10**9))


def _unquoted(text: str, token: Token) -> str:
    try:
        return text[1:-1] if text[0] == "`" else str(json.loads(text))
    except ValueError:
        raise _expected("a string whose backslashes are doubled", token) from None


def _field(token: Token, logs: bool | None = None) -> str:
    """`logs` is None where a field of either kind will do."""
    name = _ALIASES.get(token, str(token))
    name = name.removeprefix("log") if logs is not False and name.startswith("log.") else name
    scope, _, key = name.partition(".")
    if logs and name not in (*t.LOG_ONLY, "trace:id", "start") and not (key and scope in ("", "resource")):
        raise _expected("a field of logs: level, body, start, trace:id, log.KEY or resource.service.name", token)
    if name in t.LOG_ONLY and not logs:
        raise _expected(f"a field of spans, or logs {{ {name} … }}", token)
    if name not in t.INTRINSICS and not (key and scope in ("", "span", "resource", "event")):
        raise _expected("a field such as name, status, duration, span.KEY or resource.service.name", token)
    return f"{scope}.{_unquoted(key, token)}" if key.startswith('"') else name


def _keyword(field: str, op: Token, value: Token) -> t.Condition:
    word, words = value.strip('"').lower(), t.KEYWORDS[field]  # quotes and capitals leave no doubt about what is meant
    if "~" in op or (op not in ("=", "!=") and field != "level"):
        raise _expected("= or !=", op)
    if word not in words:
        raise _expected(" or ".join(words), value)
    if op in ("=", "!="):
        return t.Compare(field, str(op), word)
    kept = [t.Compare(field, "=", name) for at, name in enumerate(words) if OPERATORS[op](at, words.index(word))]
    return t.any_of(*kept) if kept else t.Not(t.TRUE)


def _value(op: Token, token: Token) -> t.Value:
    if token.type == "STRING":
        text = _unquoted(token, token)
        try:
            return text if "~" not in op or matcher(text) else None  # type: ignore[truthy-function]
        except ValueError:
            raise _expected("a valid regular expression", token) from None
    if "~" in op or (token.type == "LITERAL" and (token not in _LITERALS or op not in ("=", "!="))):
        raise _expected("a number or a string in quotes", token)
    return _LITERALS[token] if token.type == "LITERAL" else _figure(token)


def _comparison(logs: bool, name: Token, op: Token, token: Token) -> t.Condition:
    field = _field(name, logs)
    if field in t.KEYWORDS:
        return _keyword(field, op, token)
    unit = t.Duration if field in t.TIMES else t.Instant if field in t.INSTANTS else None
    if unit and token.type != unit.__name__.upper():
        raise _expected(_UNITS[unit], token)
    wanted = _value(op, token)
    # Tempo gives a span with a parent some positive number, so only what holds for all of those can be asked.
    tells_roots = isinstance(wanted, int | float) and (wanted < 1 or (wanted == 1 and op in ("<", ">=")))
    if field == "nestedSetParent" and not tells_roots:
        raise _expected("a test for a root, such as nestedSetParent < 0, since spans are not numbered", token)
    if field in _ID_DIGITS and op in ("=", "!=") and isinstance(wanted, str):
        wanted = hex_id(wanted, _ID_DIGITS[field])
    return t.Compare(field, str(op), wanted)


def _condition(node: Any, logs: bool) -> t.Condition:
    """Built from the top down, since what a field may be depends on the selector around it."""
    if node.data in ("either", "conjunction"):
        return (t.any_of if node.data == "either" else t.all_of)(*(_condition(part, logs) for part in node.children))
    if node.data == "negation":
        return t.Not(_condition(node.children[0], logs))
    return t.TRUE if node.data == "true" else _comparison(logs, *node.children)


def _limits(measure: t.Measure, limits: Iterable[Any]) -> t.Limits:
    found = []
    for op, given in (limit.children for limit in limits):
        own = _figure(given) if isinstance(given, Token) else given
        unit = t.unit_of(own.measure) if isinstance(own, t.Scaled) else float if isinstance(own, int) else type(own)
        if unit is not t.unit_of(measure):
            raise _expected(_UNITS[t.unit_of(measure)], given if isinstance(given, Token) else op)
        found.append((str(op), own))
    return tuple(found)


@v_args(inline=True)
class _Build(Transformer[Token, Any]):
    exists, never, share, common, portion = t.Exists, t.Never, t.Share, t.Common, t.Portion

    def selector(self, logs: Token | None, condition: Any) -> t.Selector:
        return t.Selector(_condition(condition, bool(logs)) if condition else t.TRUE, bool(logs))

    def join(self, left: t.Spanset, op: Token, right: t.Spanset) -> t.Join:
        return t.Join(left, str(op), right)

    def set(self, *parts: t.Spanset) -> t.Spanset:
        return reduce(lambda left, right: t.Join(left, "||", right), parts)

    def both(self, *parts: t.Spanset) -> t.Spanset:
        return reduce(lambda left, right: t.Join(left, "&&", right), parts)

    def word(self, word: Token) -> t.Named:
        return meanings.WORDS[word]

    def applied(self, word: Token, spans: t.Spanset) -> t.Named:
        return meanings.APPLIED[word](spans)

    def group(self, name: Token) -> str:
        if name.startswith("trace."):
            return "trace" + _field(name.update(value=name.removeprefix("trace")))
        return _field(name) if name.type == "ATTRIBUTE" else str(name)

    def fields(self, *names: Token) -> tuple[str, ...]:
        for name in names:
            field = _field(name)
            if not t.is_attribute(field) and field not in (
                "duration",
                "selfTime",
                "queueTime",
                *t.INSTANTS,
                *t.NUMBERS,
            ):
                raise _expected("a field that holds a number or a time", name)
        return tuple(map(_field, names))

    @v_args(meta=True, inline=True)
    def every(self, place: Any, first: t.Spanset, second: t.Spanset | None) -> t.All:
        if second and t.yields_logs(first) != t.yields_logs(second):
            raise RuleError(place.start_pos, "expected logs on both sides, or spans on both")
        return t.All(first, second) if second else t.All(t.EVERY_LOG if t.yields_logs(first) else t.EVERY_SPAN, first)

    def before(self, never: Any, across: Any, edge: Any, first: t.Spanset, other: Any, second: t.Spanset) -> t.Before:
        return t.Before(first, second, str(edge or "start"), str(other or "start"), bool(never), bool(across))

    def pick(self, which: Token, spans: t.Spanset, expected: t.Spanset | None) -> t.Pick:
        return t.Pick(str(which), spans, expected)

    def listing(self, group: str, spans: t.Spanset) -> t.Listing:
        return t.Listing(str(group), spans)

    @v_args(meta=True, inline=True)
    def each(self, place: Any, scope: t.Spanset | None, rule: t.Rule) -> t.Each:
        if t.is_question(rule) and not isinstance(rule, t.Measure):
            raise RuleError(place.end_pos, "expected a measure, or a rule that passes or fails")
        return t.Each(scope or t.EVERY_SPAN, rule)

    @v_args(meta=True, inline=True)
    def denial(self, place: Any, rule: t.Rule) -> t.Denial:
        if t.is_question(rule):
            raise RuleError(place.end_pos, "expected a rule that passes or fails")
        return t.Denial(rule)

    def by(self, group: str, measure: t.Measure, *limits: Any) -> t.By:
        return t.By(group, measure, _limits(measure, limits))

    def top(self, rank: Token, take: Token | None, group: str, measure: t.Measure, expected: Any) -> t.Top:
        if take and not (take.isdigit() and int(take)):
            raise _expected("a whole number", take)
        return t.Top(group, measure, int(take or 1), rank == "bottom", expected)

    def bound(self, measure: t.Measure, *limits: Any) -> t.Rule:
        return t.Bound(measure, _limits(measure, limits)) if limits else measure

    def scaled(self, factor: Token | None, measure: t.Measure) -> t.Scaled:
        return replace(t.Scaled(measure), factor=_figure(factor)) if factor else t.Scaled(measure)  # type: ignore[arg-type]

    def count(self, group: str | None, without: Token | None, spans: t.Spanset, among: t.Spanset | None) -> t.Count:
        if without and group in (None, "spans"):
            raise _expected("a group such as traces", without)
        return t.Count(spans, group or "spans", bool(without), among)

    @v_args(meta=True, inline=True)
    def timing(self, place: Any, function: Token, fields: tuple[str, ...] | None, spans: t.Spanset) -> t.Timing:
        if t.yields_logs(spans) and (fields or t.TIMES)[0] in t.TIMES:
            raise RuleError(place.start_pos + len(function) + 1, "expected spans, since a log record has no duration")
        return t.Timing(str(function), spans, fields or ("duration",))

    def wait(self, function: Token, first: t.Spanset, spans: t.Spanset) -> t.Wait:
        return t.Wait(str(function), first, spans)

    def extent(self, spans: t.Spanset) -> t.Timing:
        return t.Timing("extent", spans)

    def rate(self, spans: t.Spanset, period: Token | None) -> t.Rate:
        length = _figure(period) if period else None
        if period and not (isinstance(length, t.Duration) and length.ns > 0):
            raise _expected("a period longer than nothing", period)
        return t.Rate(spans, length if isinstance(length, t.Duration) else None)
