"""Values that are given a secret's name: in an environment, YAML, JSON, XML, SQL, a header, a URL or a command."""

import re
from collections.abc import Iterator
from functools import cache

from .names import Hint, hint_of, looks_random

Stretch = tuple[int, int]

_QUOTE = r"""(?:\\{0,7}["']|&quot;|%22)"""  # in JSON within JSON, quotes are escaped
_GAP = r"(?:\s|\\{1,4}[nt]){0,40}+"
# An escape is a word of its own, so that it does not become the start of the next name.
_NAME = r"\\u00\w\w|(?:(?i:api|access|secret|private|license) (?=[Kk]ey\b))?[A-Za-z0-9_.-]++|密码|口令|密钥|令牌"
# What stands between a name and its value. The first that fits is taken.
_LINK = rf"""(?ix)
    (?P<pair> {_QUOTE}?,?{_GAP} (?:{_QUOTE}type{_QUOTE}:{_GAP}{_QUOTE}\w{{1,20}}{_QUOTE},{_GAP})?
        (?<!\w){_QUOTE}?value{_QUOTE}?{_GAP}[:=]{_GAP} (?:\{{{_GAP}{_QUOTE}string_?Value{_QUOTE}:{_GAP})? )
  | (?P<tag> (?:{_QUOTE}|(?:\ [\w:]{{1,30}}={_QUOTE}[^<>"']{{0,200}}{_QUOTE}){{0,4}})
        (?:>|&gt;|\\u003e) {_GAP} (?:<value>)? (?:<!\[CDATA\[)? )
  | (?P<equals> (?:{_QUOTE}\]?|\])? [ \t]{{0,40}}+ (?:=>|:=|[=!]~|[!=]?=|<>|%3D|\\u003d)
        [ \t]{{0,9}}+(?!\w{{1,40}}=\S) )
  | (?P<tight> = )
  | (?P<field> {_QUOTE}\]? {_GAP} (?::|%3A) {_GAP} )
  | (?P<colon> [ \t]{{0,9}}+ [:：](?!//|:) [ \t]{{0,40}}+ )
  | (?P<comma> {_QUOTE},\ ?(?={_QUOTE}) )
  | (?P<space> \((?={_QUOTE}) | (?:\ (?:is|was|like|to))?[ \t]{{1,9}}+ )
"""
_OPENING = r"""(?:[bur](?=["']))?(\\{0,7}["']|&quot;|%22|[“`])"""
# A comma, semicolon or ampersand ends a value only if a space or another name follows. Passwords hold them too.
_BARE = (
    r"""(?:(?!%26|\\u0026|</|\\+["'nr]|[,;&](?:\s|$|["'\\]|[\w.%\[\]-]{1,60}[=:]|amp;)"""
    r"""|[)\]}'.”]{1,9}(?:[\s,;"]|$))[^\s"，。；])++"""
)
_LINE = r"""(?:(?!\\+["nr]|'(?:[\s,)\]}]|$))[^\r\n"”]|(?<==)"[^"\r\n]{0,999}")++"""
_SCHEME = r"(?i)(?:bearer|basic|digest|token|negotiate|ntlm|api-?key|oauth|splunk|aws4-[\w-]{1,20}) \S"
_NO_SECRET = r"(?i)null|none|nil|true|false|undefined|\[masked\]?|[*_?.…\[\]{}()<>|–—-]*|\$\d{1,3}"
_SENTENCE = (
    r"(?i)\(\w{1,4}\) |(?:means|has the|the|an?|each|any|all|no|not|must|shall|is|see|invalid|missing|required)"
    r"(?: [a-z“]|\.?$)"
)
_IN_A_QUERY = {"key": Hint.SURE, "sig": Hint.SURE, "code": Hint.FAINT}
_KEPT_SECRET = r"(?i)\b(?:keep|kept|remain|hold|trade|strictly|and|or|is|are|be|as) $"


@cache
def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source)


def named_values(text: str) -> Iterator[Stretch]:
    done = 0
    for name in _pattern(_NAME).finditer(text):
        in_query = text[name.start() - 1 : name.start()] in ("?", "&")
        hint = (in_query and _IN_A_QUERY.get(name[0].lower())) or hint_of(name[0][-200:])
        if name.start() < done or hint is Hint.NONE:
            continue
        if (link := _pattern(_LINK).match(text, name.end())) and (value := _value(text, name, link, hint)):
            done = value[1]
            yield value


def _value(text: str, name: re.Match[str], link: re.Match[str], hint: Hint) -> Stretch | None:
    kind, start, before = link.lastgroup, link.end(), text[max(name.start() - 40, 0) : name.start()]
    is_flag = name[0].startswith("-") and before[-1:] in ("", " ", '"', "'")
    if kind == "comma" and not (is_flag or before.rstrip("\\\"'").endswith("(")):  # it is only a list of names
        return None
    if kind == "space" and name[0].endswith("."):  # a sentence has ended
        return None
    if kind == "tag":
        return _element(text, start, before) if hint is not Hint.FAINT else None
    if opening := _pattern(_OPENING).match(text, start):
        is_prose = hint is Hint.WORD and not is_flag and (kind == "space" or (kind == "colon" and name[0].istitle()))
        if hint is Hint.FAINT or is_prose or (kind == "space" and opening[1] == "“" and name[0].istitle()):
            word = _pattern(r"[\w+/=.-]{0,200}").match(text, opening.end())
            if not (word and looks_random(word[0], 16 if hint is Hint.FAINT else 6)):
                return None
        return _quoted(text, opening)
    if not (word := _pattern(f"{_BARE[:-2]}{{1,200}}+").match(text, start)):
        return None
    if kind != "space" and hint is not Hint.FAINT and (enclosed := _enclosed(text, name[0], start, kind, before)):
        return enclosed
    opens_a_group = word[0][0] in "{[" and (kind != "equals" or "=" in word[0] or ":" in word[0])
    if opens_a_group or _pattern(_NO_SECRET).fullmatch(word[0]):
        return None
    if not _is_secret(text, name[0], word, "flag" if is_flag and kind == "space" else kind, hint, before):
        return None
    begins_line = kind == "colon" and name.start() and not before.rpartition("\n")[2].strip(" -") and "\n" in before
    if before.rstrip().endswith(";") and (setting := _pattern(r'[^;="\n]{1,200}(?=;)').match(text, start)):
        return setting.span()  # in a connection string, a value may hold spaces
    whole = _pattern(_LINE if begins_line and not name[0].istitle() else _BARE).match(text, start)
    return (whole or word).span()


def _is_secret(text: str, name: str, word: re.Match[str], kind: str | None, hint: Hint, before: str) -> bool:
    """Whether a value without quotes is a secret, and not the next word of a sentence or a count."""
    value = word[0]
    if hint is Hint.FAINT:
        return kind != "space" and looks_random(value, 16)
    if kind == "flag":
        return not value.startswith("-")
    if kind == "space":
        return looks_random(value, 6 if _pattern("(?i)passw").search(name) else 16) and "=" not in value.rstrip("=")
    if _pattern(r"\d{1,4}|\d{1,3}(?:[,.]\d{1,3})+").fullmatch(value):
        return not _pattern("(?i)token|session|^pass$|auth$|signature$").search(name)
    if kind != "colon" or looks_random(value, 8 if name.istitle() and hint is Hint.WORD else 6):
        return True
    if _pattern(_SENTENCE).match(text, word.start()) or not value.isascii():
        return False
    more_words = _pattern(r",? [A-Za-z(]{1,30}(?![\w=:])|,$|\.").match(text, word.end())
    is_heading = name[0].isupper() and name.replace(" ", "").isalpha()  # as a clause has
    if hint is Hint.SURE:
        return not (is_heading and value[0].isupper() and value[1:2].islower() and more_words)
    if is_heading:
        return not (more_words or value.istitle() or name.lower() == "signature")
    return not more_words or (name in ("token", "secret", "credentials") and not _pattern(_KEPT_SECRET).search(before))


def _quoted(text: str, opening: re.Match[str]) -> Stretch:
    """To the closing quote or, in text that was cut short, to the end of the line."""
    closing = re.escape("”" if opening[1] == "“" else opening[1])
    doubled = "''|" if opening[1] == "'" else ""
    escaped = r"\\+." if "\\" in opening[1] else r"\\."
    inside = _pattern(rf"(?:{doubled}(?!{closing})(?:{escaped}|.))*+").match(text, opening.end())
    assert inside
    return inside.span()


def _element(text: str, start: int, before: str) -> Stretch | None:
    """The text of an XML element. Without a closing tag, <password> may be a blank in a usage message."""
    if not _pattern(r"""(?:<|&lt;|\\u003c)(?:\w+:)?$|(?:name|key)=\\*["']$""").search(before):
        return None
    closed = r"(?:(?!&lt;|\\u003c|\]\]>)[^<…]){1,5000}+(?=(?:<|&lt;|\\u003c)\\?/|\]\]>|…)"
    found = _pattern(rf"{closed}|(?<=>)[^\s<]++").match(text, start)
    return found.span() if found else None


def _enclosed(text: str, name: str, start: int, kind: str | None, before: str) -> Stretch | None:
    """Values that run on past a space: a header's, a list of strings, a YAML block and an ODBC value in braces."""
    ahead = text[start : start + 200]
    is_authorization = name.lower().endswith("authorization")
    has_cookies = name.lower().endswith(("cookie", "cookies")) and _pattern(r"[\w.%-]+=").match(ahead)
    is_prose = name.isalpha() and _pattern(r"Bearer of |(?!Bearer)\w+ [a-z]+ [a-z]+ ").match(ahead)
    if _pattern(_SCHEME).match(ahead) and not is_prose:
        source = _LINE if is_authorization else rf"\S++ {_BARE}"
    elif has_cookies or (is_authorization and looks_random([*ahead.split(" "), ""][1], 12)):
        source = _LINE
    elif _pattern(rf"\[{_GAP}{_QUOTE}|\[(?!masked)\w[^\]]{{5}}").match(ahead) and (kind != "colon" or name.islower()):
        source = r"\[[^\]]*+\]?"
    elif kind == "colon" and _pattern(r"[|>][+-]?\n").match(ahead):
        indent = len(before.rpartition("\n")[2])
        source = rf"[|>][+-]?(?:\n {{{indent + 1},}}+.*+)*+"
    elif kind == "equals":
        source = r"""\{[^}\n"':]{1,200}\}"""
    else:
        return None
    found = _pattern(source).match(text, start)
    return found.span() if found else None
