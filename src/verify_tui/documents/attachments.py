"""Schedules that are in a file although their headings did not open a clause, as when line breaks were lost."""

import re
from collections.abc import Iterator

from .markers import ATTACHMENT_ID, ATTACHMENT_KINDS
from .wording import SMALL_WORDS, has_verb

SHORTEST_BODY = 120  # characters, for one that has no figure and no sentence

_NUMBERS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"]
_NAME = re.compile(
    rf"\b(?:(?P<ordinal>(?i:{'|'.join(_ORDINALS)})) (?P<after>(?i:{ATTACHMENT_KINDS}))\b"
    rf"|(?P<kind>(?i:{ATTACHMENT_KINDS}))[ _]?(?:[-–] |No\. ?)?[\"“]?"
    rf"(?:(?P<word>(?i:{'|'.join(_NUMBERS)}))\b|(?P<id>{ATTACHMENT_ID})))"
)
_GOES_ON = re.compile(r"[\"”]?(?: ?\([^()]{1,40}\))?(?:[,;)]|\.(?!\w| [A-Z][a-z]+(?: |\n))| (?!to\b)[a-z])")
_NOT_THERE = re.compile(
    r"(?i)omitted|to be (?:attached|agreed|provided|inserted)|not attached|left blank|to follow|另附|略"
)


def is_placeholder(words: str) -> bool:
    """Whether an attachment, with its heading, is only that heading or a note that it was left out."""
    is_bare = "\n" not in words and len(words) < 80 and not re.search(r"[$£€¥%]", words)
    return len(words) < 200 and (is_bare or bool(_NOT_THERE.search(words)))


def attachments_in(text: str) -> Iterator[tuple[str, int, int]]:
    """The name and the extent of each. A list of their names has nothing between one name and the next."""
    headings = [match for match in _NAME.finditer(text) if _is_heading(text, match)]
    listed = 0
    for match, end in zip(headings, [*(match.start() for match in headings[1:]), len(text)], strict=False):
        body = text[match.end() : min(end, match.end() + 2 * SHORTEST_BODY)].strip()
        has_body = (
            len(body) >= SHORTEST_BODY or bool(re.search(r"\n.*\d|[$£€¥%]", body)) or (has_verb(body) and not listed)
        )
        if has_body and listed < 2 and not is_placeholder(text[match.start() : min(end, match.start() + 200)].strip()):
            yield _name(match), match.start(), end
        listed = 0 if has_body else listed + 1


def name_in(title: str) -> str | None:
    """The attachment that a file's name or first words say it is."""
    match = _NAME.search(title.replace("_", " "))
    return _name(match) if match and (not match.start() or title[match.start() - 1] == "\n") else None


def _is_heading(text: str, match: re.Match[str]) -> bool:
    before = text[max(match.start() - 20, 0) : match.start()]
    if _GOES_ON.match(text, match.end()) or before.rstrip().endswith((",", ";", "(")):
        return False
    is_cited = before.rstrip().rpartition(" ")[2].lower() in SMALL_WORDS | {"this", "see", "attached"}
    return before.upper().endswith(("\n", "\nTHE ")) or (match[0].isupper() and bool(before) and not is_cited)


def _name(match: re.Match[str]) -> str:
    if match["ordinal"]:
        return f"{match['after'].title()} {_ORDINALS.index(match['ordinal'].lower()) + 1}"
    return f"{match['kind'].title()} {match['id'] or _NUMBERS.index(match['word'].lower()) + 1}"
