"""A file of rules: one a line, each with an optional name, and comments after #."""

import re
from dataclasses import dataclass

from verify_tui.schema import InputError

from . import tree as t
from .parser import RuleError, parse_rule

MAX_RULES = 1000
_NAME = re.compile(r"\s*([^{}\"`#:]{1,200}?)\s*:")
_CODE = re.compile(r'(?:"(?:[^"\\]|\\.)*+"|`[^`]*+`|[^#])*+')
_AROUND = 60  # characters of a long line that an error shows on each side of its place


@dataclass(frozen=True)
class NamedRule:
    name: str  # empty if it was given none
    text: str
    rule: t.Rule
    line: int = 1


def read_rules(text: str, origin: str) -> list[NamedRule]:
    """`origin` names the text in errors. An error is one line, with a ▸ at the place."""
    rules = []
    for number, line in enumerate(re.split(r"\r\n?|\n", text.removeprefix("\ufeff")), 1):
        code = found[0].rstrip() if (found := _CODE.match(line)) else ""
        if not code:
            continue
        named = _NAME.match(code)
        start = named.end() if named else 0
        try:
            rule = parse_rule(code[start:])
            if t.is_question(rule):
                raise RuleError(len(code) - start, "expected a limit such as < 250ms, since a rule must pass or fail")
        except RuleError as error:
            at = start + error.offset
            place = f"{code[max(0, at - _AROUND) : at]}▸{code[at : at + _AROUND]}".strip()
            place = "".join(char if char.isprintable() else " " for char in place)
            raise InputError(f"{origin}, line {number}, column {at + 1}: {error.problem}: {place}") from None
        own = code[start:].strip()
        rules.append(NamedRule(named[1] if named else "", own, rule, number))
        if len(rules) > MAX_RULES:
            raise InputError(f"{origin} has more than {MAX_RULES:,} rules. Split it.")
    if not rules:
        raise InputError(f"{origin} holds no rule. Supply one such as: never {{ status = error }}")
    return rules
