"""What the training sentences show of each word: how common it is, and what it must leave in a query."""

import json
import re
from functools import cache
from typing import NamedTuple

from verify_tui.paths import shipped

from .names import stem
from .query import PLACEHOLDER

COMMON = 12  # a word in so many sentences is part of the language, whatever an export calls its spans


class Leftovers(NamedTuple):
    unused: list[str]  # words whose usual mark is not in the query
    foreign: list[str]  # words of sentences that spans cannot decide
    unknown: list[str]  # words in no training sentence


@cache
def _entries() -> dict[str, tuple[int, list[str]]]:
    """By stem. Built by models/training/build_translations.py."""
    return dict(json.loads(shipped("lexicon.json").read_bytes()))


def count_of(word: str) -> int:
    return _entries().get(stem(word), (0, []))[0]


def words_in(sentence: str) -> list[str]:
    return re.findall(r"[a-z][\w']*", PLACEHOLDER.sub("", sentence))


def leftovers(sentence: str, query: str) -> Leftovers:
    """The words of a sentence that a query does not account for."""
    copied = " ".join(re.findall(r"\* (.+?) \*", query)).split()
    written = set(re.sub(r"\* .+? \*", "", query).split())
    written |= {"failed"} if written & {"says", "code"} else set()  # "failed with a 502" needs no more
    found = Leftovers([], [], [])
    for word in dict.fromkeys(word for word in words_in(sentence) if word not in copied):
        count, marks = _entries().get(stem(word), (0, []))
        if marks == ["unsupported"]:
            found.foreign.append(word)
        elif marks and written.isdisjoint(marks):
            found.unused.append(word)
        elif not count:
            found.unknown.append(word)
    return found
