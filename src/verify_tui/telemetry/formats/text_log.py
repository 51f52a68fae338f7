"""Plain-text logs. A record opens with a time or a level, and owns the lines that continue it, such as a stack."""

import json
import re
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import PurePath

from verify_tui.schema import LogRecord, Telemetry

from .. import levels, log_rows
from ..ids import UNKNOWN_SERVICE
from ..omissions import Omissions
from ..times import NO_ZONE, STAMP, instant_ns, lacks_zone

_COLOUR = re.compile(r"\x1b\[[0-9;]{0,20}m")
_LINE_END = re.compile(r"\r\n?|\n")
# What `docker compose logs`, `kubectl logs --prefix` and a container runtime put before each line.
_RUNTIME = re.compile(
    r"(?:(?!\d{4}-|[A-Z]{3,8} )(?P<container>[\w.-]{1,80}?)(?:[-_]\d+)? {1,40}\| ?|\[pod/[\w.-]+/(?P<pod>[\w.-]+)\] )?"
    r"(?:(?P<time>\d{4}-\S{15,35})(?: std(?:out|err) [FP] ?|(?<=\.\d{9}Z) ))?"
)
_TIME_FIELD = re.compile(r'(?:^|\s)(?:time|ts|timestamp|t)=(?:"([^"]{8,60})"|(\S{8,60}))')
_EPOCH = re.compile(r"\[?(1\d{9}(?:\d{3}){0,3}(?:\.\d{1,9})?)\b")
_WORD = re.compile(r"(?<![^ ])[^\W\d_]{2,}(?= )")
_STACK = re.compile(
    r"\s|Traceback|Caused by|During handling|The above exception|goroutine |[\w.$]+(?:Error|Exception)(?::|$)"
    r"|[\[\]{}(),]+$"
)
_PLAINLY_LEVELLED = re.compile(r"\[?(?:TRACE|DEBUG|INFO|WARN|ERROR|SEVERE|FATAL)\b|\w{4}: [\w.]+\[\d+\]|.*\blevel=\w")
_SERVICE = re.compile(r"\b(?:service(?:[._]?name)?|app)=\"?([\w.-]{1,80})|\[([\w.-]{1,80}),[0-9a-f]*,[0-9a-f]*[,\]]")
_NOT_JSON = re.compile(rb"(?m)^(?![ \t\r]*$)(?!\{.*\}[ \t\r]*$)")
_ROTATION = re.compile(r"(?<=.)(?:[-_]?\d{4}-?\d\d-?\d\d[\dT_-]*|[-_]\d{1,3})$")  # billing-2026-03-14.log
_JSON_LEVEL = re.compile(r'"(?:level|severity)"\s*:\s*"(\w+)"')
_ART = re.compile(r"[\W_]{12,}")
_MAX_BANNER = 20  # lines before the first record
_TIME_REACH = 100


@dataclass
class _Line:
    text: str  # as the file has it
    own: str  # without the runtime's prefix
    number: int
    container: str = ""
    time: str | None = None
    level: str = ""
    sure: bool = False
    opens: bool = False
    more: list[str] = field(default_factory=list)


def is_text_log(head: str) -> bool:
    """Prose may quote a few log lines, but is not mostly made of them."""
    lines = _lines(head)
    opening = [at for at, line in enumerate(lines) if line.time or (line.level and _is_plainly_a_record(line))]
    if not opening or opening[0] > _MAX_BANNER:
        return False
    prose = sum(not (line.opens or line.time or _STACK.match(line.own)) for line in lines)
    indented = (line for last, line in pairwise(lines) if line.own[0].isspace() and not last.opens)
    prose += sum(len(line.own.split()) > 7 for line in indented)  # a paragraph is no stack
    logs = (_record(block, 0, "", Omissions("")) for block in _blocks(lines))
    return len(opening) > prose and any(log.level or log.trace_id for log in logs)


def _is_plainly_a_record(line: _Line) -> bool:
    """Unlike a clause that opens with NOTICE: or WARNING:."""
    return line.own.startswith('{"') or bool(_PLAINLY_LEVELLED.match(line.own))


def is_json_among_text(utf8: bytes | bytearray) -> bool:
    """A service that logs in JSON still prints its banner and its crashes as text."""
    first = re.match(rb"\s*(\{.*)", utf8)
    return bool(first and log_rows.log_in_line(first[1].decode(), 1, Omissions("")) and _NOT_JSON.search(utf8))


def read_text_log(text: str, omissions: Omissions) -> Telemetry:
    lines = _lines(text)
    first = next((at for at, line in enumerate(lines) if line.opens), 0)
    if first <= _MAX_BANNER and _is_banner([line.own for line in lines[:first]]):
        omissions.add("the banner before its first record was not read")
        del lines[:first]
    blocks = _blocks(lines)
    # A bare word or letter is a level only in a log whose lines mostly have one.
    if 5 * sum(bool(block.level) for block in blocks) < 3 * len(blocks):
        for block in blocks:
            block.level = block.level if block.sure else ""
    name = omissions.name
    stem = _ROTATION.sub("", PurePath(name).name.partition(".")[0])
    logs = [_record(block, number, stem, omissions) for number, block in enumerate(blocks, 1)]
    notes = [f"{name}: lines that name no service are taken to be from {stem}."]
    return Telemetry(name, "log-text", [], logs=logs, notes=notes * any(log.service == stem for log in logs))


def _is_banner(lines: list[str]) -> bool:
    drawn = [bool(_ART.search(line)) for line in lines]
    return any(drawn) and all(art or line[0].isspace() for art, line in zip(drawn, lines, strict=True))


def _lines(text: str) -> list[_Line]:
    lines = (_line(each, number) for number, each in enumerate(_LINE_END.split(_COLOUR.sub("", text)), 1))
    return [line for line in lines if line.own.strip()]


def _line(text: str, number: int) -> _Line:
    prefix = _RUNTIME.match(text)
    assert prefix is not None  # every part of it is optional
    line = _Line(text, text[prefix.end() :], number, prefix["container"] or prefix["pod"] or "")
    bare = line.own.lstrip()
    indented = len(line.own) - len(bare) > 1 or line.own.startswith("\t")
    time = _time_in(bare) if not indented or bare[:1].isdigit() else None
    if bare.startswith('{"'):
        broken = _JSON_LEVEL.search(bare)
        line.level, line.sure = log_rows.level_within(bare) or levels.named(broken[1] if broken else ""), True
    elif not indented or time or _PLAINLY_LEVELLED.match(bare):
        within = log_rows.level_within(bare) if "{" in bare else ""
        line.level, line.sure = (within, True) if within else levels.in_text(bare)
    line.opens = bool(time or (prefix["time"] and line.level) or (line.sure and (line.level or not indented)))
    line.time = prefix["time"] or time
    return line


def _time_in(line: str) -> str | None:
    """A time that heads the line, and not one that its message mentions."""
    if "=" in line and (named := _TIME_FIELD.search(line)) and instant_ns(value := named[1] or named[2]):
        return value
    if epoch := _EPOCH.match(line):
        return epoch[1]
    found = STAMP.search(line, 0, _TIME_REACH + 60) if ":" in line else None
    if not found or found.start() > _TIME_REACH or not (found["second"] or found["date"] or found["half"]):
        return None
    return found[0] if len(_WORD.findall(line, 0, found.start())) < 2 else None


def _blocks(lines: list[_Line]) -> list[_Line]:
    blocks: list[_Line] = []
    latest: dict[str, _Line] = {}  # containers' lines are interleaved
    for line in lines:
        last = latest.get(line.container)
        if last and _continues(line, last):
            last.more.append(line.text)
        elif last and _completes(line, last):
            last.more.append(line.text)
            last.level, last.sure = line.level, True
        else:
            blocks.append(line)
            latest[line.container] = line
    return blocks


def _continues(line: _Line, last: _Line) -> bool:
    """Any other line is a record of its own, so that a healthy level is never lent to it."""
    stack = bool(_STACK.match(line.own))
    if line.opens:  # an exception's own first line is part of the record that reports it
        return stack and not line.own[0].isspace() and last.level in ("warn", "error", "fatal")
    return stack or last.level in ("error", "fatal")


def _completes(line: _Line, last: _Line) -> bool:
    """java.util.logging writes the time on one line, and the level and message on the next."""
    return bool(last.time and not last.sure and not last.more and not line.time and line.sure) and bool(
        re.match(r"[^\W\d_]+: ", line.own) and re.search(r" [\w$]+(?:\.[\w$]+)+(?: [\w$<>]+)?$", last.own)
    )


def _is_json(line: str) -> bool:
    try:
        return bool(json.loads(line))
    except (ValueError, RecursionError):
        return False


def _record(block: _Line, number: int, default_service: str, omissions: Omissions) -> LogRecord:
    text = "\n".join([block.text, *block.more]).rstrip()
    if log := log_rows.log_in_line(block.own, number, omissions):
        log.body = "\n".join([log.body, *block.more])
        log.time_ns = log.time_ns or instant_ns(block.time) or 0
        if block.container and log.service == UNKNOWN_SERVICE:
            log.service = block.container
        return log
    if block.own.startswith('{"') and not _is_json(block.own):
        omissions.add("a line that is not valid JSON was read as text", ("logs",), f"line {block.number}")
    named = _SERVICE.search(text)
    service = (named and (named[1] or named[2])) or block.container or default_service
    time = instant_ns(block.time) if block.time else None
    if time and lacks_zone(block.time):
        omissions.add(NO_ZONE, ("zone",))
    return log_rows.completed(LogRecord(time or 0, service, block.level, text, number=number))
