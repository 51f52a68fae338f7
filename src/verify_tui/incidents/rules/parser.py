"""Text to a rule, by recursive descent. An error points at its place."""

import json
import re
from collections.abc import Callable, Collection
from decimal import Decimal
from typing import NoReturn, TypeVar

from verify_tui.schema import InputError
from verify_tui.telemetry.ids import SPAN_DIGITS, TRACE_DIGITS, hex_id

from . import tree as t
from .fields import OPERATORS
from .patterns import matcher

T = TypeVar("T")
MAX_TOKENS = 20_000
MAX_NESTING = 40

_STRING = r'"(?:[^"\\]|\\.)*"'
_NUMBER = r"(-?[0-9]{1,30}(?:\.[0-9]{1,30})?)(ns|us|µs|ms|s|m|h)?"
_TOKEN = re.compile(
    rf"{_STRING}|`[^`]*`|{_NUMBER}(?![\w.])|\w*\.{_STRING}|[\w.:]+|!?(?:>>|<<|~>|<~)|![<>=~]|[<>]=|=~|&&|\|\||\S"
)
_TIMING = re.compile(r"avg|min|max|sum|p(100|[1-9][0-9]?(\.[0-9]{1,3})?)")
_LITERALS: dict[str, t.Value] = {"true": True, "false": False, "nil": None}
_ALIASES = {f"span:{name}": name for name in ("name", "status", "statusMessage", "kind", "duration")} | {
    "trace:duration": "traceDuration",
    ".service.name": t.SERVICE,
    "service": t.SERVICE,
    "service.name": t.SERVICE,
}
_ID_DIGITS = {"trace:id": TRACE_DIGITS, "span:id": SPAN_DIGITS}


class RuleError(InputError):
    def __init__(self, offset: int, problem: str) -> None:
        super().__init__(f"Column {offset + 1} of the rule: {problem}.")
        self.offset, self.problem = offset, problem


def parse_rule(text: str) -> t.Rule:
    parser = _Parser(text)
    return parser.whole(parser.rule)


def parse_spanset(text: str) -> t.Spanset:
    parser = _Parser(text)
    return parser.whole(parser.spanset)


def _tells_roots(op: str, value: t.Value) -> bool:
    """Whether it comes out the same for every positive number, which is what Tempo gives a span with a parent."""
    return "~" not in op and isinstance(value, int | float) and (value < 1 or (value == 1 and op in ("<", ">=")))


class _Parser:
    def __init__(self, text: str) -> None:
        self.tokens = [(match[0], match.start()) for match in _TOKEN.finditer(text)] + [("", len(text))]
        self.at = 0
        self.depth = 0
        self.in_logs = False

    def whole(self, part: Callable[[], T]) -> T:
        if len(self.tokens) > MAX_TOKENS:
            raise RuleError(0, f"it has more than {MAX_TOKENS:,} tokens, so split it into several")
        result = part()
        if self.peek():
            self.fail("the end of the rule")
        return result

    def peek(self, ahead: int = 0) -> str:
        return self.tokens[min(self.at + ahead, len(self.tokens) - 1)][0]

    def fail(self, expected: str) -> NoReturn:
        token, offset = self.tokens[self.at]
        found = repr(token[:40]) if token else "its end"
        raise RuleError(offset, f"expected {expected}, found {found}")

    def take(self, *options: str) -> str:
        """The next token if it is one of these, else nothing."""
        token = self.peek()
        self.at += token in options
        return token if token in options else ""

    def expect(self, options: Collection[str]) -> str:
        return self.take(*options) or self.fail(" or ".join(options))

    def deeper(self) -> None:
        self.depth += 1
        if self.depth > MAX_NESTING:
            self.fail(f"at most {MAX_NESTING} levels of nesting")

    def bracketed(self, part: Callable[[], T], closing: str) -> T:
        outer = self.depth
        self.deeper()
        result = part()
        self.expect([closing])
        self.depth = outer
        return result

    def opens_spanset(self, ahead: int = 0) -> bool:
        return self.peek(ahead) in ("{", "(", "logs")

    def rule(self) -> t.Rule:
        if self.take("each"):
            self.expect(["trace"])
            self.deeper()
            scope, rule = self.spanset() if self.opens_spanset() else t.EVERY_SPAN, self.rule()
            return self.fail("a rule that passes or fails") if t.is_question(rule) else t.Each(scope, rule)
        if self.take("exists"):
            return t.Exists(self.spanset())
        never = bool(self.take("never"))
        if self.take("before"):
            across = bool(self.take("across"))
            first_edge, first = self.take(*t.EDGES) or "start", self.spanset()
            second_edge, second = self.take(*t.EDGES) or "start", self.spanset()
            return t.Before(first, second, first_edge, second_edge, never, across)
        if never:
            return t.Never(self.spanset())
        if self.take("all"):
            spans = self.spanset()
            logs, start = t.yields_logs(spans), self.at
            if not self.opens_spanset():
                return t.All(t.EVERY_LOG if logs else t.EVERY_SPAN, spans)
            if t.yields_logs(kept := self.spanset()) != logs:
                self.at = start
                self.fail("logs on both sides, or spans on both")
            return t.All(spans, kept)
        if which := self.take(*t.PICKS):
            return t.Pick(which, self.spanset(), self.spanset() if self.opens_spanset() else None)
        if self.take("list"):
            return t.Listing(self.expect([*t.GROUPS, "spans", "durations"]), self.spanset())
        measure = self.measure() or self.fail("exists, never, all, count, before, each or a measure such as p95")
        limits: list[tuple[str, int | float | t.Duration | t.Measure]] = []
        while op := self.take(*t.ORDERINGS):
            limits.append((op, self.limit(timed=isinstance(measure, t.Timing))))
        return t.Bound(measure, tuple(limits)) if limits else measure

    def limit(self, timed: bool) -> int | float | t.Duration | t.Measure:
        start = self.at
        limit = self.measure() or self.number()
        if limit is None or timed != isinstance(limit, t.Duration | t.Timing):
            self.at = start
            self.fail("a duration such as 250ms" if timed else "a number")
        return limit

    def measure(self) -> t.Measure | None:
        if self.take("count"):
            group = self.take(*t.GROUPS, "spans") or "spans"
            without = group in ("traces", "services") and bool(self.take("without"))
            return t.Count(self.spanset(), group, without)
        if self.take("share"):
            return t.Share(self.spanset(), self.spanset())
        if _TIMING.fullmatch(self.peek()):
            return t.Timing(self.take(self.peek()), self.timed_spanset())
        return None

    def timed_spanset(self) -> t.Spanset:
        start, spans = self.at, self.spanset()
        if t.yields_logs(spans):
            self.at = start
            self.fail("spans, since a log record has no duration")
        return spans

    def spanset(self, level: int = 0) -> t.Spanset:
        """As in TraceQL, structure binds tightest, then &&, then ||."""
        levels = (("||",), ("&&",), t.JOINS[:-2])
        if level == len(levels):
            self.in_logs = bool(self.take("logs"))
            if self.expect("{" if self.in_logs else "{(") == "(":
                return self.bracketed(self.spanset, ")")
            return t.Selector(t.TRUE if self.take("}") else self.bracketed(self.condition, "}"), self.in_logs)
        outer = self.depth
        spans = self.spanset(level + 1)
        # In `count {...} > 3` the sign compares, since no selector follows it.
        while self.peek() in levels[level] and (self.peek() not in t.ORDERINGS or self.opens_spanset(1)):
            self.deeper()
            spans = t.Join(spans, self.expect(levels[level]), self.spanset(level + 1))
        self.depth = outer
        return spans

    def condition(self) -> t.Condition:
        options = []
        while True:
            parts = [self.atom()]
            while self.take("&&"):
                parts.append(self.atom())
            options.append(t.all_of(*parts))
            if not self.take("||"):
                return t.any_of(*options)

    def atom(self) -> t.Condition:
        if self.take("true"):
            return t.TRUE
        if self.take("!"):
            self.expect("(")
            return t.Not(self.bracketed(self.condition, ")"))
        if self.take("("):
            return self.bracketed(self.condition, ")")
        field = self.field()
        if field == "level" and (op := self.take("<", "<=", ">", ">=")):
            levels = t.KEYWORDS[field]
            limit = levels.index(self.keyword(field))
            kept = [t.Compare(field, "=", name) for at, name in enumerate(levels) if OPERATORS[op](at, limit)]
            return t.any_of(*kept) if kept else t.Not(t.TRUE)
        if field in t.KEYWORDS:
            return t.Compare(field, self.expect(["=", "!="]), self.keyword(field))
        if field in t.TIMES:
            op, value = self.expect(t.ORDERINGS), self.number()
            if not isinstance(value, t.Duration):
                self.at -= value is not None
                self.fail("a duration such as 250ms")
            return t.Compare(field, op, value)
        op = self.expect([*t.ORDERINGS, "=~", "!~"])
        wanted = self.pattern() if "~" in op else self.value(op)
        if field == "nestedSetParent" and not _tells_roots(op, wanted):
            self.at -= 1
            self.fail("a test for a root, such as nestedSetParent < 0, since spans are not numbered")
        if field in _ID_DIGITS and op in ("=", "!=") and isinstance(wanted, str):
            wanted = hex_id(wanted, _ID_DIGITS[field])
        return t.Compare(field, op, wanted)

    def keyword(self, field: str) -> str:
        """Quotes and capitals, as in "ERROR", leave no doubt about what is meant."""
        word = self.peek().strip('"').lower()
        return self.take(self.peek()) and word if word in t.KEYWORDS[field] else self.expect(t.KEYWORDS[field])

    def field(self) -> str:
        name = _ALIASES.get(self.peek(), self.peek())
        name = name.removeprefix("log") if self.in_logs and name.startswith("log.") else name
        scope, _, key = name.partition(".")
        if self.in_logs and name not in (*t.LOG_ONLY, "trace:id") and not (key and scope in ("", "resource")):
            self.fail("a field of logs: level, body, trace:id, log.KEY or resource.service.name")
        if name in t.LOG_ONLY and not self.in_logs:
            self.fail(f"a field of spans, or logs {{ {name} … }}")
        if name not in t.INTRINSICS and not (key and scope in ("", "span", "resource", "event")):
            self.fail("a field such as name, status, duration, span.KEY or resource.service.name")
        name = f"{scope}.{self.unquote(key)}" if key.startswith('"') else name
        self.at += 1
        return name

    def value(self, op: str) -> t.Value:
        if op in ("=", "!=") and (literal := self.take(*_LITERALS)):
            return _LITERALS[literal]
        number = self.number()
        return self.string() if number is None else number

    def number(self) -> int | float | t.Duration | None:
        match = re.fullmatch(_NUMBER, self.peek())
        if not match:
            return None
        self.at += 1
        if match[2]:
            return t.Duration(round(Decimal(match[1]) * t.NS_PER[match[2].replace("µ", "u")]))
        return float(match[1]) if "." in match[1] else int(match[1])

    def string(self) -> str:
        token = self.peek()
        if len(token) < 2 or token[0] not in '"`':
            self.fail("a number or a string in quotes")
        text = token[1:-1] if token[0] == "`" else self.unquote(token)
        self.at += 1
        return text

    def unquote(self, token: str) -> str:
        try:
            return str(json.loads(token))
        except ValueError:
            self.fail("a string whose backslashes are doubled")

    def pattern(self) -> str:
        text = self.string()
        try:
            matcher(text)
        except ValueError:
            self.at -= 1
            self.fail("a valid regular expression")
        return text
