"""Plain-text logs. A record opens with a time or a level, and owns the lines after it, such as a stack."""

import re
from pathlib import PurePath

from verify_tui.schema import LogRecord, Telemetry

from . import flat_logs
from .times import ISO, instant_ns

_COLOUR = re.compile(r"\x1b\[[0-9;]{0,20}m")
_LINE_END = re.compile(r"\r\n?|\n")
_LEVEL = r"(?:TRACE|DEBUG|INFO|WARN(?:ING)?|ERROR|SEVERE|FATAL|CRITICAL)"
_CLOCK = r"\d\d:\d\d:\d\d"
_OPENING = re.compile(
    r"(?:(?P<container>[\w.-]{1,80}?)(?:[-_]\d+)? {1,40}\| )?"  # as `docker compose logs` writes it
    rf"(?:(?:level=\w+ |\[?{_LEVEL}\]?:? {{1,5}})?(?:\[|(?:time|ts|timestamp|t)=\"?)?"
    rf"(?:(?P<iso>{ISO})|(?:[A-Z][a-z]{{2}} +\d\d? |[IWEF]\d{{4}} |\d\d[-/.]\w{{2,3}}[-/.]\d{{4}} )?{_CLOCK})"
    rf"|{_LEVEL}:[\w.]+:|\[{_LEVEL}\] |level=\w+ |\S{{1,60}} \S \S{{1,60}} \[\d\d/\w{{3}}/\d{{4}}:{_CLOCK})"
)
_STACK = re.compile(r"\s|Traceback|Caused by|During handling|[\w.$]+(?:Error|Exception)\b|goroutine |\{")
_SERVICE = re.compile(r"\b(?:service(?:[._]?name)?|app)=\"?([\w.-]{1,80})|\[([\w.-]{1,80}),[0-9a-f]*,[0-9a-f]*[,\]]")
_MAX_BANNER = 20  # lines before the first record


def is_text_log(head: str, named_so: bool) -> bool:
    """Prose may quote a few log lines, but is not mostly made of them."""
    lines = [line for line in _lines(head) if line.strip()]
    opening = [at for at, line in enumerate(lines) if _OPENING.match(line)]
    if not opening or (opening[0] > _MAX_BANNER and not named_so):
        return False
    prose = sum(not _OPENING.match(line) and not _STACK.match(line) for line in lines)
    prose += sum(line[0].isspace() and len(line.split()) > 7 for line in lines)  # an indented paragraph is no stack
    logs = (_record(lines[at], 0, "") for at in opening)
    return named_so or (len(opening) > prose and any(log.level or log.trace_id for log in logs))


def read_text_log(name: str, text: str) -> Telemetry:
    blocks: list[list[str]] = []
    for line in _lines(text):
        after_json = not blocks or blocks[-1][0].startswith('{"')
        if _OPENING.match(line) or line.startswith('{"') or (line.strip() and after_json):
            blocks.append([line])
        elif line.strip():
            blocks[-1].append(line)
    stem = PurePath(name).name.partition(".")[0]
    logs = [_record("\n".join(block), number, stem) for number, block in enumerate(blocks, 1)]
    notes = []
    if any(log.service == stem for log in logs):
        notes.append(f"{name}: lines that name no service are taken to be from {stem}.")
    return Telemetry(name, "log-text", [], logs=logs, notes=notes)


def _lines(text: str) -> list[str]:
    return _LINE_END.split(_COLOUR.sub("", text))


def _record(text: str, number: int, default_service: str) -> LogRecord:
    if log := flat_logs.log_in_line(text, number):
        return log
    opening, named = _OPENING.match(text), _SERVICE.search(text)
    service = (named and (named[1] or named[2])) or (opening and opening["container"]) or default_service
    time = instant_ns(opening["iso"]) if opening else None
    return flat_logs.completed(LogRecord(time or 0, service, "", text.rstrip(), number=number))
