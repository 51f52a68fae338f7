"""The careful way through JSON that the strict decoder refused: what fits is read, and the rest is named.

Every struct forbids unknown fields. A file that follows its format pays nothing, and no key is passed over unseen.
"""

import json
import re
from collections.abc import Iterator
from functools import cache
from types import UnionType
from typing import Any, get_args, get_origin

import msgspec
from msgspec import Raw, Struct, ValidationError

from verify_tui.schema import RECORDS, Aspect

from .columns import plain
from .omissions import Omissions, quoted

# What is lost with a field. With any other, whole records may be. A lost time shows on its own span.
_LOSSES: dict[str, tuple[Aspect, ...]] = {
    "status code statuscode": ("status",),
    "attributes tags key value message description": ("attributes", "status"),
    "events logs annotations fields": ("events",),
    "links": ("links",),
    "severitynumber severitytext": ("level",),
    "starttimeunixnano endtimeunixnano timeunixnano starttime endtime timestamp duration": (),
    "observedtimeunixnano flags tracestate scope schemaurl type debug limit offset metrics": (),
}
_HIDES = {name: hides for names, hides in _LOSSES.items() for name in names.split()}
_HOLDS_RECORDS = re.compile(rb'(?i)"(?:span_?id|log_?records|severity_?(?:number|text))"\s*:')
_OF_STATUS = re.compile(r"status|error|fail|fault|outcome|success|exception")
# Jaeger's UI saves its own view of the tree with each span.
_DERIVED = ("span", "childspans", "childspanids", "childspancount", "subsidiarilyreferencedby", "rootspans", "spanmap")
_BETWEEN = re.compile(r"[\s,\[\]]*")


class Strict(Struct, gc=False, forbid_unknown_fields=True):
    """A struct with a field called `extra` is given its unknown keys there."""


@cache
def decoder(kind: Any) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(kind, strict=False)  # OTLP quotes its 64-bit integers


def salvaged(raw: bytes | Raw, kind: Any, omissions: Omissions) -> Any:
    """Raises ValidationError if nothing of it can be read."""
    try:
        return decoder(kind).decode(raw)
    except ValidationError:
        shapes, is_list = _shapes(kind), bytes(memoryview(raw)[:1]) == b"["
        if is_list and list in shapes:
            items = (_item(each, shapes[list], omissions) for each in decoder(list[Raw]).decode(raw))
            return [item for item in items if item is not None]
        if not is_list and dict in shapes:
            pairs = decoder(dict[str, Raw]).decode(raw).items()
            return {key: item for key, each in pairs if (item := _item(each, shapes[dict], omissions)) is not None}
        if not is_list and Struct in shapes:
            return _struct(decoder(dict[str, Raw]).decode(raw), shapes[Struct], omissions)
        raise


def _item(raw: Raw, kind: Any, omissions: Omissions) -> Any:
    try:
        return salvaged(raw, kind, omissions)
    except ValidationError as error:
        omissions.add("a record that is not valid was not read", RECORDS, str(error))
        return None


def _struct(given: dict[str, Raw], kind: type[Struct], omissions: Omissions) -> Struct:
    fields, values, extra = _fields(kind), {}, {}
    for key, raw in given.items():
        if field := fields.get(plain(key)):
            try:
                values[field.name] = salvaged(raw, field.type, omissions)
            except ValidationError:
                cause = f"a value of {quoted(key)} is not valid, and was not read"
                omissions.add(cause, _HIDES.get(plain(key), RECORDS), quoted(bytes(raw).decode(errors="replace")))
        elif plain(key) not in _DERIVED:
            holds_records = _HOLDS_RECORDS.search(memoryview(raw))
            if "extra" in kind.__struct_fields__ and not holds_records and not _near(key, kind):
                extra[key] = decoder(Any).decode(raw)
            else:
                hides = RECORDS if holds_records else _hidden_by(key, kind)
                omissions.add("a key that its format does not have was not read", hides, quoted(key))
    if lacking := [field.encode_name for field in fields.values() if field.required and field.name not in values]:
        raise ValidationError(f"it has no valid {lacking[0]}")
    return kind(**values, **({"extra": extra} if extra else {}))


@cache
def _near(key: str, kind: type[Struct]) -> str | None:
    from difflib import get_close_matches

    return next(iter(get_close_matches(plain(key), _fields(kind), n=1, cutoff=0.75)), None)


def _hidden_by(key: str, kind: type[Struct]) -> tuple[Aspect, ...]:
    if near := _near(key, kind):
        return _HIDES.get(near, RECORDS)
    if "value" in _fields(kind) or "code" in _fields(kind):  # a tag or a status has no room for anything else
        return _HIDES["value"]
    return _HIDES.get(plain(key)) or (("status",) if _OF_STATUS.search(key.lower()) else ())


@cache
def _fields(kind: type[Struct]) -> dict[str, msgspec.structs.FieldInfo]:
    """By plain name, so that any case and any underscores will do. A name that begins with a space is our own."""
    return {plain(field.encode_name): field for field in msgspec.structs.fields(kind) if field.encode_name[0] != " "}


@cache
def _shapes(kind: Any) -> dict[type, Any]:
    """The structs that a type may hold: directly, in a list or in a dict."""
    shapes = {}
    for option in get_args(kind) if get_origin(kind) is UnionType else [kind]:
        inner = get_args(option)[-1] if get_origin(option) in (list, dict) else option
        if isinstance(inner, type) and issubclass(inner, Struct):
            shapes[get_origin(option) or Struct] = inner
    return shapes


def values_in(utf8: bytes | bytearray, omissions: Omissions) -> list[Raw]:
    """Each JSON value of a file. Where there are several, one that is broken is named and the rest are read."""
    try:
        return list(decoder(Raw).decode_lines(utf8))
    except msgspec.DecodeError:
        if found := [Raw(value.encode()) for value in _whole_values(utf8.decode(), omissions)]:
            return found
        raise


def _whole_values(text: str, omissions: Omissions) -> Iterator[str]:
    """A value begins where a line opens a bracket, no further in than the first record."""
    listed = re.match(r"\s*\[[ \t\r]*\n([ \t]*)\{", text)
    opening = re.compile(rf"(?m)^{listed[1]}(?=\{{)" if listed else r"(?m)^(?=\{|\[\s*\{)")
    parser, at, line = json.JSONDecoder(), 0, 1
    for start in [*(found.end() for found in opening.finditer(text)), len(text)]:
        if start < at:
            continue
        blank = _BETWEEN.match(text, at, start)
        if blank and blank.end() < start:
            place = f"line {line + text.count(chr(10), at, blank.end())}"
            omissions.add("text that is cut off or is not valid JSON was not read", RECORDS, place)
        line, at = line + text.count("\n", at, start), start
        try:
            end = parser.raw_decode(text, start)[1]
            decoder(Raw).decode(text[start:end])  # which is stricter
        except ValueError:
            continue
        yield text[start:end]
        line, at = line + text.count("\n", start, end), end
    if listed and not text.rstrip().endswith("]"):
        omissions.add("it is cut off before its end", RECORDS)
