"""Log levels as libraries write them, in six words. One that is not understood is "", and never a healthy one."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from .columns import plain
from .times import MONTHS, STAMP, WEEKDAYS, ZONES

LEVELS = ("trace", "debug", "info", "warn", "error", "fatal")
_NAMES = (
    "trace trc trce trac verbose vrb verb finest finer silly t v",
    "debug dbg dbug debu fine config d 调试",
    "info inf information informational notice note log system success detail hint statement context i n 信息",
    "warn warning wrn warnung avertissement w 警告",
    "error err erro eror severe fail failure exception dpanic schwerwiegend fehler grave erreur e 错误 錯誤 严重",
    "fatal ftl fata critical crit crt panic pani pnc emerg emergency alert f c 致命",
)
_BY_NAME = {name: level for level, names in zip(LEVELS, _NAMES, strict=True) for name in names.split()}
# These are also what loggers and components are called, so a plainer level later in the line wins.
_ALSO_NAMES = {"trace", "alert", "config", "system", "log", "note", "context", "detail", "statement", "exception"}
_ALSO_NAMES |= {"success", "failure", "hint", "fine", "grave", "verb"}
_ONLY_IN_FIELDS = {"http": "debug"}  # npm's and winston's; in a line of text it is the protocol


def _scale(text: str) -> dict[int, str]:
    return {int(number): level for number, level in (pair.split(":") for pair in text.split())}


_SYSLOG = _scale("0:fatal 1:fatal 2:fatal 3:error 4:warn 5:info 6:info 7:debug")
_DOTNET = dict(enumerate(LEVELS))
_PINO = _scale("10:trace 20:debug 30:info 40:warn 50:error 60:fatal")  # and bunyan
_PYTHON = _scale("5:trace 10:debug 20:info 25:info 30:warn 40:error 50:fatal")
_MONOLOG = _scale("100:debug 200:info 250:info 300:warn 400:error 500:fatal 550:fatal 600:fatal")
_GOOGLE = _scale("100:debug 200:info 300:info 400:warn 500:error 600:fatal 700:fatal 800:fatal")
_JAVA = _scale("700:debug 800:info 900:warn 1000:error 5000:trace 10000:debug 20000:info 30000:warn 40000:error")
# Under that name, 1 is syslog's alert or OpenTelemetry's trace.
_SEVERITIES = {number: LEVELS[(number - 1) // 4] for number in range(8, 25)} | _SYSLOG | _GOOGLE | {1: ""}
# 3, 40 and 400 are errors to one library and not to another, so those need a sign of who wrote them.
_ANYONE = {number: level for number, level in (_PINO | _MONOLOG | _JAVA).items() if number not in (40, 400)}
_ANYONE[50000] = "fatal"
_KEYS = (
    "severitytext", "level", "levelname", "loglevel", "severity", "lvl", "l", "detectedlevel", "levelno", "levelvalue",
    "priority", "syslogseverity", "severitylevel", "s", "status",
)  # fmt: skip
_NUMBER_KEYS = ("severitynumber", "logseveritynumber")
_KEY_ENDING = re.compile(r"(?:level|levelname|severity|severitytext|severityname)$")

_PRIORITY = re.compile(r"<(\d{1,3})>")
_LETTERED = re.compile(r"([IWEF])(?:\d{4}|\d{8}) \d\d:|([DIWEF]), \[\d|([DIWE])! ")
_REDIS = re.compile(r"\d+:[MSCX] [\w ]+ [\d:.]+ ([.*#-]) ")
_CRASH = re.compile(
    r"(?P<fatal>panic: |fatal error: |thread '.*' panicked|Segmentation fault|(?:PHP )?Fatal error: )"
    r"|Traceback \(most recent|Exception in thread |Unhandled (?:[Ee]xception|[Rr]ejection)|Uncaught "
    r"|[\w.$]{1,200}(?:Error|Exception)(?::|$)"
)
_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*"?')
_TOKEN = re.compile(r"""[^\s|\[\]<>(){},;"'【】]+""")
_FIELD = re.compile(r"""(?i)(?<![\w-])(?:log[._]?)?(?:level|lvl|severity|sev)=["']?(\w+)""")
_FACILITY = re.compile(r"kern|user|mail|daemon|auth(?:priv)?|syslog|cron|local\d")
_OF_A_TIME = {*MONTHS, *WEEKDAYS, "am", "pm", "stdout", "stderr", "cst", "ist", *map(str.lower, ZONES)}
_OPENERS = ("[", "<", "(", "|", "\t", ";", "【", " -")
_CLOSERS = ("]", ">", ")", "|", "\t", ";", "】", "- ")
_REACH = 240  # a level stands near the start of a line; further on, the word is part of the message
_MAX_WORDS = 3  # before it: a host, a program, a thread


@lru_cache(maxsize=1024)
def named(word: str) -> str:
    """Also with a prefix or a grade, as in SEVERITY_NUMBER_WARN2, LOG_ERR and slog's ERROR+2."""
    name = re.sub(r"^(?:severity_number|log_?level|level|log)[_.]|\+?\d$", "", word.strip().lower())
    return _BY_NAME.get(name, "")


def of_otel(text: object, number: object) -> str:
    """OpenTelemetry's severity number runs from 1 to 24, and outranks the name."""
    value = _integer(number)
    return LEVELS[(value - 1) // 4] if value and 1 <= value <= 24 else named(str(number)) or named(str(text))


def in_fields(values: Mapping[str, Any]) -> str:
    keys, others, present = _level_keys(tuple(values))
    for key in _NUMBER_KEYS:
        if key in present and (level := of_otel("", values[present[key]])):
            return level
    said = [(key, values[present[key]]) for key in keys]
    for key, value in said:
        if key != "status" and isinstance(value, str) and (level := named(value) or _ONLY_IN_FIELDS.get(value, "")):
            return level
    for key, value in said:
        if (number := _integer(value)) is not None and (level := _numbers(key, present).get(number, "")):
            return level
    if [key for key, _ in said] == ["status"] and str(said[0][1]).lower() in (*LEVELS, "warning", "critical"):
        return named(said[0][1])  # as Datadog calls it
    if "@l" not in values and "@t" in values and ("@mt" in values or "@m" in values):
        return "info"  # Serilog's compact form leaves that level out
    if not said and "ts" in values and "caller" in values and ("v" in values or "err" in values):
        return "info" if "v" in values else "error"  # Kubernetes gives a verbosity to all but errors
    return next(filter(None, (named(value) for key in others if isinstance(value := values[key], str))), "")


@lru_cache(maxsize=256)
def _level_keys(names: tuple[str, ...]) -> tuple[list[str], list[str], dict[str, str]]:
    present = {plain(name): name for name in reversed(names)}
    others = [name for key, name in present.items() if key not in _KEYS and _KEY_ENDING.search(key)]
    return [key for key in _KEYS if key in present], others, present


def _numbers(key: str, present: Mapping[str, str]) -> Mapping[int, str]:
    """What numbers mean under this key, to judge by the record's other keys."""
    if key in ("s", "status"):
        return {}
    if key == "levelno":
        return _PYTHON
    if key == "syslogseverity" or present[key] == "PRIORITY" or "shortmessage" in present or "facility" in present:
        return _SYSLOG
    if key == "priority":
        return {}
    if key == "severity":
        return _SEVERITIES
    if key == "loglevel" and ("category" in present or "eventid" in present):
        return _DOTNET
    if not present.keys().isdisjoint(("channel", "datetime")):
        return _ANYONE | _MONOLOG
    of_node = {"msg", "time"} <= present.keys() or not present.keys().isdisjoint(("pid", "hostname", "v"))
    return _ANYONE | _PINO if of_node else _ANYONE


def _integer(value: object) -> int | None:
    return int(text) if (text := str(value).strip()).isdecimal() and len(text) < 6 else None


def in_text(text: str) -> tuple[str, bool]:
    """The level in the head of a line, and whether that is sure. A bare lower-case word may be the message's first."""
    line = text.lstrip().partition("\n")[0]
    if found := _LETTERED.match(line):
        return named(found[found.lastindex or 0]), True
    if found := _REDIS.match(line):
        return {"#": "warn", "*": "info"}.get(found[1], "debug"), True
    stamp = STAMP.match(line, line.startswith("["))
    if found := _CRASH.match(line[stamp.end() :].lstrip("] ") if stamp else line):
        return "fatal" if found["fatal"] else "error", True
    level, sure = _among_tokens(_unquoted(line[:_REACH]))
    if not sure and "=" in line and (field := _FIELD.search(_unquoted(line))):
        level, sure = named(field[1]), True
    if found := _PRIORITY.match(line):
        # A program's output is often relayed at one priority, whatever it says.
        return max(_SYSLOG[int(found[1]) % 8], level if sure and level else "trace", key=LEVELS.index), True
    return level, sure and bool(level)


def _unquoted(line: str) -> str:
    """Without its quoted phrases, which are messages."""
    return _QUOTED.sub(lambda found: '""' if " " in found[0] else found[0], line)


def _among_tokens(head: str) -> tuple[str, bool]:
    words, fallback = 0, ("", False)
    for found in _TOKEN.finditer(head):
        token = found[0]
        if token[0].isdigit() or "=" in token or token == "-":
            continue
        before, after = head[: found.start()].rstrip(" "), head[found.end() :].lstrip(" ")
        boxed = before.endswith(_OPENERS) and (not after or after.startswith(_CLOSERS))
        word = _level_word(token, boxed)
        if not word:
            words += token.rstrip(":").isalpha() and not boxed and token.lower() not in _OF_A_TIME
        elif len(word) == 1:
            # After the name of a stream, F stands for a full line.
            if word.isupper() and (boxed or not words) and not before.endswith(("stdout", "stderr")):
                return named(word), boxed or token.startswith((f"{word}/", f"{word}!"))
        elif word.lower() in _ALSO_NAMES and not word.isupper():
            framed = boxed or token.endswith(":")
            if not fallback[0] and (framed or (not words and word.lower() in ("alert", "trace"))):
                fallback = named(word), boxed or (framed and not words)
        elif word.isupper() or boxed or word != token or not word.isascii():
            return named(word), True
        elif not words and not fallback[0]:
            return named(word), False
        else:
            words += 1
        if words > _MAX_WORDS:
            break
    return fallback


def _level_word(token: str, boxed: bool) -> str:
    """The level in ERROR:, ERROR:root:text, INFO/MainProcess, app.ERROR, daemon.err or [core:error]."""
    core = token.rstrip(":!：")
    first = re.split("[:/：]", core, maxsplit=1)[0]
    if first.lower() in _BY_NAME and (first == core or first.isupper()):
        return first
    owner, _, last = core.replace(":", ".").rpartition(".")
    apart = last.isupper() or _FACILITY.fullmatch(owner) or (boxed and ":" in core)
    return last if apart and len(last) > 2 and last.lower() in _BY_NAME else ""
