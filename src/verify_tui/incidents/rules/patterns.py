"""Regular expressions that a user wrote, run in time that grows only with the length of the text."""

import re
from collections.abc import Callable
from functools import lru_cache

from verify_tui.schema import InputError

MAX_SECONDS = 2  # on one value, for a pattern that needs backtracking
_PIECE = re.compile(r"\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*\]|\{,(?=\d+\})", re.DOTALL)
# RE2 takes these as ASCII only, so that a name with an accent would slip past a rule.
_CLASSES = {r"\w": r"\pL\pN_", r"\d": r"\p{Nd}", r"\s": r"\s\v\pZ"}
_RESPELT = {short: f"[{wide}]" for short, wide in _CLASSES.items()} | {r"\Z": r"\z", "{,": "{0,"}
_RESPELT |= {short.upper(): f"[^{wide}]" for short, wide in _CLASSES.items()}


@lru_cache(maxsize=1024)
def matcher(pattern: str) -> Callable[[str], bool]:
    """A test of whether the whole of a text matches. Raises ValueError if the pattern is not valid."""
    import re2

    if r"\b" in pattern and not pattern.isascii():  # RE2 sees word boundaries only beside ASCII letters
        return _backtracking(pattern)
    options = re2.Options()
    options.dot_nl, options.log_errors, options.never_capture = True, False, True
    try:
        linear = re2.compile(_PIECE.sub(_respelt, pattern).encode(errors="replace"), options)
    except re2.error:
        return _backtracking(pattern)
    return lambda text: linear.fullmatch(text.encode(errors="replace")) is not None


def _respelt(found: re.Match[str]) -> str:
    if found[0].startswith("["):
        return re.sub(r"\\.", lambda escape: _CLASSES.get(escape[0], escape[0]), found[0])
    return _RESPELT.get(found[0], found[0])


def _backtracking(pattern: str) -> Callable[[str], bool]:
    """Lookarounds and back-references are beyond any linear engine, so these get a time limit."""
    import regex

    try:
        re.compile(pattern)  # what is valid is what Python accepts
        compiled = regex.compile(pattern, regex.DOTALL)
    except (re.error, regex.error, OverflowError, RecursionError) as error:
        raise ValueError(str(error)) from None

    def matches(text: str) -> bool:
        try:
            return compiled.fullmatch(text, timeout=MAX_SECONDS) is not None
        except TimeoutError:
            raise InputError(
                f"The pattern {pattern[:80]!r} ran for over {MAX_SECONDS} s on one value."
                " Write it without lookarounds or back-references."
            ) from None

    return matches
