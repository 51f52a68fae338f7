"""Finding someone else's quote in the source."""

import re

_SAME_MARK = {"'": "['‘’`]", '"': '["“”„]', "-": "[-‐‑–—−]"}
_PLAIN = str.maketrans("‘’`“”„‐‑–—−", "'''\"\"\"-----")


def find_quote(text: str, quote: str) -> tuple[int, int] | None:
    """Only white space, letter case and the shape of quote marks and dashes may differ."""
    quote = "".join(quote.translate(_PLAIN).split())
    for candidate in dict.fromkeys([quote, quote.strip('"'), quote.strip('"').strip(".…")]):
        pattern = r"\s*".join(_SAME_MARK.get(character) or re.escape(character) for character in candidate)
        # "5% a month" is no quote from "1.5% a month", nor "exclusive" from "non-exclusive".
        before = (
            r"(?<![A-Za-z\d])(?<!\d[.,])(?<!non-)"
            if candidate[:1].isascii() and candidate[:1].isalnum()
            else "(?<![不未无])"
        )
        after = r"(?![A-Za-z\d]|(?<=\d)[.,]\d)" if candidate[-1:].isascii() and candidate[-1:].isalnum() else ""
        if len(candidate) > 1 and (match := re.search(before + pattern + after, text, re.IGNORECASE)):
            return match.span()
    return None


def find_loosely(text: str, words: str) -> tuple[int, int] | None:
    """For the checker's short answers, whose punctuation does not survive its vocabulary."""
    pattern = r"\W{0,3}".join(map(re.escape, re.findall(r"\w+", words)))
    match = find_quote(text, words) or (
        pattern and (found := re.search(rf"\b{pattern}\b", text, re.IGNORECASE)) and found.span()
    )
    return match or None
