"""The one masker, for all text that is meant to be sent on.

A secret is known by the name it is given (`named`) or by its shape (`shapes`). Every pattern either consumes what it
scans or scans a bounded stretch, so the time is linear in the length of the text.
"""

from .named import named_values
from .names import names_a_secret
from .shapes import shaped_values

__all__ = ["MASK", "blank_secrets", "mask_secrets", "names_a_secret"]

MASK = "[masked]"


def mask_secrets(text: str) -> str:
    return _replaced(text, keep_length=False)


def blank_secrets(text: str) -> str:
    """With a star for each character, so that offsets into the text still hold."""
    return _replaced(text, keep_length=True)


def _replaced(text: str, keep_length: bool) -> str:
    pieces, done = [], 0
    for start, end in sorted([*named_values(text), *shaped_values(text)]):
        if end <= max(start, done) or text[start:end] in (MASK, MASK[:-1]):
            continue
        if keep_length:
            pieces += [text[done:start], "*" * (end - max(start, done))]
        elif start > done or not pieces:
            pieces += [text[done:start], MASK]
        done = end
    return "".join(pieces) + text[done:]
