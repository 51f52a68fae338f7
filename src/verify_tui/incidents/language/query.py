"""The query language that the translator writes: its parser, and the same grammar in llama.cpp's form."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache
from typing import Any

from lark import Lark, LarkError, Token, Tree
from lark.lexer import Lexer

Query = Tree[Token]
PLACEHOLDER = re.compile(r"\b(name|key|text|num|dur|percent|tail|clock|ref)([1-9])\b")
_WORD = re.compile(r"\* (.+?) \*|\S+")
_LONGEST_COPY = 5  # words


class _Words(Lexer):
    """A word is one token, so the grammar needs no patterns."""

    def __init__(self, settings: Any) -> None:
        self.kinds = {word: one.name for one in settings.terminals for word in _spellings(one.pattern)}

    def lex(self, text: str) -> Iterator[Token]:  # type: ignore[override]
        for word in _WORD.finditer(text):
            slot = PLACEHOLDER.fullmatch(word[0])
            kind = "COPIED" if word[1] else slot[1].upper() if slot else self.kinds.get(word[0], "UNKNOWN")
            yield Token(kind, word[1] or word[0])


def _spellings(pattern: Any) -> list[str]:
    return re.findall(r"\w+", pattern.value)


@cache
def _parser() -> Lark:
    return Lark.open("query.lark", rel_to=__file__, parser="lalr", lexer=_Words, maybe_placeholders=False)


def parse_query(text: str) -> Query | None:
    try:
        return _parser().parse(text)
    except LarkError:
        return None


def parts_of(node: Query, *kinds: str) -> list[Query]:
    """Its children of these kinds, or of any kind."""
    return [child for child in node.children if isinstance(child, Tree) and (not kinds or child.data in kinds)]


def flags_of(node: Query) -> set[str]:
    return {str(flag.children[0]) for flag in parts_of(node, "flag")}


def tokens_of(node: Query) -> list[Token]:
    return [child for child in node.children if isinstance(child, Token)]


@cache
def _fixed_rules() -> str:
    def named(symbol: Any) -> str:
        return f"{'t' if symbol.is_term else 'r'}{symbol.name.lower().replace('_', '-')}"

    first, again = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
    for rule in _parser().rules:  # llama.cpp takes no left recursion, which is how Lark writes a repeat
        is_repeat = rule.expansion[0] == rule.origin
        (again if is_repeat else first)[named(rule.origin)].append(" ".join(map(named, rule.expansion[is_repeat:])))
    lines = [
        f"{name} ::= ({' | '.join(options)})" + f" ({' | '.join(again[name])})*" * bool(again[name])
        for name, options in first.items()
    ]
    lines += [_choice(one.name, _spellings(one.pattern)) for one in _parser().terminals]
    return "\n".join(["root ::= rstart", *lines])


def _choice(terminal: str, words: Collection[str]) -> str:
    options = " | ".join(json.dumps(f" {word}", ensure_ascii=False) for word in words)
    return f"t{terminal.lower().replace('_', '-')} ::= " + (options or '"\\U0010FFFF"')  # which no token spells


def grammar_for(sentence: str) -> str:
    """GBNF for the queries that use only this sentence's placeholders and words."""
    slots = {kind: set[str]() for kind in ("name", "key", "text", "num", "dur", "percent", "tail", "clock", "ref")}
    for slot in PLACEHOLDER.finditer(sentence):
        slots[slot[1]].add(slot[0])
    runs = [run.split() for run in re.split(rf"{PLACEHOLDER.pattern}|(?<!\S)[^\w\s]\S*", sentence)[::3]]
    copies = {
        f"* {' '.join(words[start : start + length])} *"
        for words in runs
        for start in range(len(words))
        for length in range(1, _LONGEST_COPY + 1)
    }
    own = [_choice(kind, sorted(words)) for kind, words in (*slots.items(), ("copied", copies))]
    return "\n".join([_fixed_rules(), *own])
