"""Someone else's text, made safe to show."""

import re

# Terminal escapes, and the marks that reorder text on screen.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    return _CONTROL.sub("\ufffd", text.replace("\r\n", "\n"))


def one_line(text: str, width: int = 0) -> str:
    line = " ".join(printable(text).split())
    return line if not width or len(line) <= width else line[: width - 1] + "…"


def spoken(name: str) -> str:
    return name.replace("_", " ")
