"""A sentence in the one spelling that the translator is trained on."""

import re

from verify_tui.inference.spelling import spelt_out

from .query import PLACEHOLDER

_SLOT = PLACEHOLDER.pattern.replace(r"\b", "")
_WORD = re.compile(rf"n ?\+ ?1\b|{_SLOT}|\w+(?:'t\b)?|'(?:s|re|ve|d|ll|m)\b|->|[<>!]=|[^\s\"'`*]")
_SIGNS = {">": "over", "!=": "is not", "→": "->", "&": "and"}


def spelt(sentence: str) -> str:
    """Lower case, with a space around each word and sign, and no closing mark."""
    text = re.sub(r"(?<=[a-z])-(?=[a-z])", " ", sentence.casefold().replace("’", "'"))
    words = (_SIGNS.get(word[0], word[0].replace(" ", "")) for word in _WORD.finditer(text))
    return " ".join(spelt_out(" ".join(words)).split()).strip(" .?!;,")
