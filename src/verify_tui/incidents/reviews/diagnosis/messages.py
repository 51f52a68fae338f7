"""Which log lines are the same message, whatever ids and values they carry."""

import json
import re
from collections.abc import Iterable
from functools import lru_cache

from verify_tui.schema import LogRecord

MAX_READ = 600  # characters of a line that decide which message it is
MAX_WORDS = 14
_IDS = re.compile(r"\b(?:trace|span)[_ ]?id\W{1,4}\w*", re.IGNORECASE)
_PLACE = re.compile(r"(?<![\w.$\[])[\w.$\[\]]+(?:#|\.(?:java|py|go|js|ts|cs|rb):)[0-9]+")
THROWN = re.compile(r"\b[A-Z]\w*(?:Exception|Error)\b")
_VALUE = re.compile(r"(?<![\w.@-])(?:[\w.@-]*[0-9@][\w.@-]*|[A-Z]{3}\b)|(?<==)[^\s,\])]+|(?<!\w)'[^']*'")
_LEVEL = re.compile(r"\b(?:TRACE|DEBUG|INFO|WARN(?:ING)?|ERROR|FATAL|SEVERE)\b")
_KINDS = {"error": "error", "fatal": "error", "warn": "warning", "warning": "warning"}
_WORD = re.compile(r"[^\W\d_]+")


def wording(text: str) -> str:
    """The first words of a message, less its values."""
    return " ".join(_WORD.findall(_VALUE.sub(" ", text[:MAX_READ]))[:MAX_WORDS])


def _said(log: LogRecord) -> tuple[str, str]:
    """A line's level and message. A container's line may be JSON itself, whose keys would pass for the message."""
    try:
        fields = json.loads(log.body) if log.body.startswith("{") else {}
    except (ValueError, RecursionError):
        fields = {}
    return log.level, " ".join(str(fields[key]) for key in ("message", "msg", "error") if key in fields) or log.body


@lru_cache(maxsize=65536)
def _keys(level: str, text: str) -> tuple[str, str]:
    """A line's wording, and the place in the code that wrote it if it says. One place may log many exceptions."""
    place = _PLACE.search(text)
    thrown = list(dict.fromkeys(THROWN.findall(text)))[:2]
    words = wording(_LEVEL.sub(" ", _PLACE.sub(" ", text)))
    label = " … ".join([words, *(name for name in thrown if name not in words)])
    return label, f"{level} {place[0]} {thrown}" if place else ""


class Messages:
    """Lines from one place in the code are one message, as are lines worded alike, since releases move code."""

    def __init__(self, logs: Iterable[LogRecord]) -> None:
        self._known: dict[str, str] = {}
        self._events: dict[int, tuple[str, str]] = {}
        for log in logs:
            level, text = _said(log)
            words, place = _keys(level, _IDS.sub(" ", text[:MAX_READ]))
            label = self._known.get(words) or self._known.get(place) or words
            self._known[words] = label
            self._events[id(log)] = _KINDS.get(level, "log"), label
            if place:
                self._known.setdefault(place, label)

    def event(self, log: LogRecord) -> tuple[str, str]:
        """The kind and name under which a line counts among the things that a service did."""
        return self._events[id(log)]
