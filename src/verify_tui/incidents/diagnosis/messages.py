"""Which log lines are the same message, whatever ids and values they carry."""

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
_WORD = re.compile(r"[^\W\d_]+")


def wording(text: str) -> str:
    """The first words of a message, less its values."""
    return " ".join(_WORD.findall(_VALUE.sub(" ", text[:MAX_READ]))[:MAX_WORDS])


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
        self._labels: dict[int, str] = {}
        for log in logs:
            words, place = _keys(log.level, _IDS.sub(" ", log.body[:MAX_READ]))
            label = self._known.get(words) or self._known.get(place) or words
            self._known[words] = self._labels[id(log)] = label
            if place:
                self._known.setdefault(place, label)

    def label(self, log: LogRecord) -> str:
        return self._labels[id(log)]

    def event(self, log: LogRecord) -> tuple[str, str]:
        """The kind and name under which a line counts among the things that a service did."""
        return "error" if log.error else "warning" if log.level == "warn" else "log", self.label(log)
