"""Spans named by what their attributes hold: "HMSET", "command-messages", "db.system is mysql"."""

import re

from ..rules import tree as t
from .names import Name, Vocabulary

_FIELD = re.compile(r"[\w.]+")


def key_of(words: str, vocabulary: Vocabulary) -> str | None:
    """The one attribute whose key ends in these words."""
    ending = re.compile(r"(?:^|[._])" + r"[._]?".join(map(re.escape, words.split())) + "$", re.IGNORECASE)
    keys = [key for key in vocabulary.attribute_keys if ending.search(key)]
    return keys[0] if len(keys) == 1 and _FIELD.fullmatch(keys[0]) else None


def with_attribute(key: str, value: str) -> Name:
    return Name(f"{key}={value}", "remote", t.Compare(f"span.{key}", "=~", f"(?i){re.escape(value)}"))


def holding(word: str, vocabulary: Vocabulary) -> Name | None:
    """An identifier may stand anywhere in a value. An ordinary word must be the value, or open a statement."""
    if len(word) < 3 or not re.fullmatch(r"[\w./=:-]+", word):
        return None
    escaped = re.escape(word)
    anywhere = rf"(?is)(.*[^\w.-])?{escaped}([^\w.-].*)?"
    tests = []
    for key in filter(_FIELD.fullmatch, vocabulary.attribute_keys):
        statement = re.search(r"statement|query", key)
        pattern = anywhere if not word.isalpha() else rf"(?is){escaped}( .*)?" if statement else f"(?i){escaped}"
        if vocabulary.has(t.Selector(test := t.Compare(f"span.{key}", "=~", pattern))):
            tests.append(test)
    meant = f"“{word}” means the spans that have it in an attribute."
    return Name(word, "remote", t.any_of(*tests), assumptions=(meant,)) if tests else None
