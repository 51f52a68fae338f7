"""An export's own marks of being partial, in the envelope that a query API puts around its records."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from verify_tui.schema import RECORDS

from .columns import plain
from .omissions import Omissions, quoted

_FLAG = re.compile(
    r"(?:is)?(?:partial|truncated|incomplete)(?:results?|response|data|trace)?|(?:has)?more(?:data|results)?"
    r"|hasnext(?:page)?|timedout|terminatedearly|limit(?:exceeded|reached)"
)
_NEXT_PAGE = re.compile(r"next(?:page)?(?:token|cursor|link|url)?|after|continuationtoken")
_LOST = re.compile(r"errors?|failed|failures|rejected\w+|dropped(?:spans?|logs?|traces?)\w*|unprocessedtraceids")
_TOTAL = re.compile(r"total(?:count|hits|results)?")
_NESTED = ("meta", "metadata", "page", "pagination", "links", "shards", "partialsuccess", "notices", "metrics")
_CUT_SHORT = re.compile(
    r"(?i)partial|incomplete|truncat|exceed|too (?:large|many|big)|more than|only|limit|dropped|missing spans"
)


def note_partial(envelope: Mapping[str, Any], held: int, omissions: Omissions) -> None:
    """`held` is the number of traces or records that the envelope holds."""
    for mark in _marks(envelope, held):
        omissions.add("the export says that it is incomplete", RECORDS, mark)


def _marks(envelope: Mapping[str, Any], held: int, nested: bool = False) -> Iterator[str]:
    for name, value in envelope.items():
        key = plain(name)
        if key in ("complete", "iscomplete") and value is False:
            yield f"{name}: false"
        if not value or str(value).lower() in ("0", "false"):
            continue
        if key in _NESTED and isinstance(value, dict | list):
            for inner in value if isinstance(value, list) else [value]:
                yield from _marks(inner, held, nested=True) if isinstance(inner, dict) else ()
        elif _NEXT_PAGE.fullmatch(key):
            yield "it has a next page"
        elif _FLAG.fullmatch(key) or _LOST.fullmatch(key):
            yield f"{name}: {quoted(value, 120)}"
        elif key == "status" and re.search(r"(?i)partial|incomplete|error|fail|running|timeout|^1$", str(value)):
            yield f"{name}: {quoted(value)}"
        elif key in ("warnings", "warning", "text", "message") and _CUT_SHORT.search(str(value)):
            yield f"{name}: {quoted(value, 120)}"
        elif _TOTAL.fullmatch(key) and not (nested and "successful" in envelope):  # which counts shards
            total = value.get("value") if isinstance(value, dict) else value
            at_least = isinstance(value, dict) and value.get("relation") == "gte"
            if isinstance(total, int) and (total > held or at_least):
                yield f"it holds {held:,} of {total:,}{' or more' * at_least}"
        elif key == "limit" and value == held and not any(_TOTAL.fullmatch(plain(k)) and envelope[k] for k in envelope):
            yield f"it holds as many as its limit, {held:,}"
