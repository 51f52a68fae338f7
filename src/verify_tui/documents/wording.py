"""What a stretch of words looks like: a title, the end of a sentence, running prose."""

import re

from .lines import CJK

MAX_TITLE = 110
CHINESE = re.compile(f"[{CJK}]")
DOCUMENT_KIND = re.compile(
    r"\b(?:agreement|contract|amendment|addendum|deed|lease|licen[cs]e|terms|undertaking|memorandum|covenant"
    r"|order form|statement of work|policy|guarant[ye]e?|nda)\b|合同|协议|合約|協議|合约",
    re.I,
)

LEADER = re.compile(r"(?:\.{4}|(?:\. ){3}\.|…{2})\s?\d{1,3}$")  # dots that lead to a page number

_CLOSERS = "\"'”’)]）」"
_SMALL_WORDS = (
    "a an and as at by for from in into of on or the to upon with without under between against per than that etc"
)
SMALL_WORDS = frozenset(_SMALL_WORDS.split())
_VERB = re.compile(r"\b(?:shall|will|must|may|is|are|means?|agrees?|has|have|hereby)\b|应当|不得|有权", re.I)
_WORD = re.compile(r"[^\W\d_][\w'’-]*")
_RUN_IN = re.compile(rf"(.{{2,{MAX_TITLE}}}?)(?: ?[.:](?: |$)|：| [-–—] )")
_CAPITALS_FIRST = re.compile(r"((?:[A-Z][A-Z&/,;'’-]+ |& ){1,10})(?=[A-Z][a-z]|A [a-z]|\(?[a1]\)|\d+\.\d)")
_BEFORE_SENTENCE = re.compile(
    r"((?:[A-Z][\w/&-]+ (?:(?:of|and|to|on|or) )?){1,6}?)"
    r"(?=(?:The|This|Each|Either|Neither|All|Any|If|In|Upon|Nothing) )"
)
_SENTENCE_END = re.compile(r"[.!?][\"'”’)\]]{0,2}(?=\s[\"“‘(\[]?[A-Z0-9])|[。！？][”’）」]?")
_ABBREVIATION = re.compile(
    r"(?:\b(?:nos?|inc|ltd|co|corp|mrs?|ms|dr|st|ste|art|sec|secs|para|cl|vs?|messrs|pty|pte|reg|cap|approx|fig"
    r"|jan|feb|aug|sept?|oct|nov|dec)|\.[a-z]|(?<!exhibit)(?<!schedule)(?<!annex)(?<!appendix)\s[a-z])\.$",
    re.I,
)


def last_mark(text: str) -> str:
    """The last character, looking past closing quotes and brackets."""
    return text[-6:].rstrip(_CLOSERS)[-1:] or " "


def is_closed(text: str) -> bool:
    """Whether it ends as a sentence, a lead-in or a list item does."""
    return last_mark(text) in ".!?:;。！？：；" or text.endswith(("; and", "; or", "; and/or", ":-", ":—", ": -"))


def is_abbreviation(text: str, end: int) -> bool:
    return bool(_ABBREVIATION.search(text, max(end - 10, 0), end))


def sentence_ends(text: str, start: int, end: int) -> list[int]:
    ends = _SENTENCE_END.finditer(text, start, end)
    return [match.end() for match in ends if not is_abbreviation(text, match.start() + 1)]


def is_title(text: str) -> bool:
    """Whether it is a few words in capitals or in Title Case."""
    if len(text) > MAX_TITLE or "__" in text or last_mark(text) in ",;，；。":
        return False
    if CHINESE.search(text):
        return len(text) <= 24 and not re.search("[，。；：]", text) and not _VERB.search(text)
    words = _WORD.findall(text)
    if not words or len(words) > 14 or not words[0][0].isupper() or words[-1] in SMALL_WORDS:
        return False
    return all(word[0].isupper() or word in SMALL_WORDS for word in words) and not _VERB.search(text)


def is_phrase(text: str) -> bool:
    """Whether it could be a title in sentence case, such as "Governing law"."""
    words = text.split()
    if not 0 < len(words) <= 7 or not text[0].isupper() or words[-1] in SMALL_WORDS:
        return False
    return text[-1].isalpha() and words[0] not in ("The", "Each", "Either", "If", "It") and not _VERB.search(text)


def opening_title(text: str) -> str:
    """The title that a clause's words start with, as in "Governing Law. This Agreement…"."""
    if (match := _RUN_IN.match(text)) and not is_abbreviation(text, match.end(1) + 1):
        title = match[1]
        if CHINESE.search(title) and len(title) > 10:
            return ""
        if is_title(title) or (is_phrase(title) and title.count(" ") < 4 and match[0].endswith(". ")):
            return title
    if is_title(text) or is_phrase(text):
        return text
    match = _CAPITALS_FIRST.match(text) or _BEFORE_SENTENCE.match(text)
    return match[1].rstrip(" ,;") if match and len(match[1]) > 4 and is_title(match[1].strip()) else ""


def has_verb(text: str) -> bool:
    return bool(_VERB.search(text))


def is_prose(text: str) -> bool:
    if CHINESE.search(text):
        return "。" in text or "，" in text
    return len(text) > 40 and bool(_VERB.search(text)) and sum(word.islower() for word in text[:400].split()) > 4
