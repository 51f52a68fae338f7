"""Attributes, as OTLP JSON wraps them."""

import json
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from msgspec import DecodeError, Raw, Struct
from msgspec.json import Decoder

MAX_VALUE_DEPTH = 32  # of lists and maps inside one attribute; anything deeper reads as null


class _Scalar(Struct, gc=False, rename="camel", forbid_unknown_fields=True):
    string_value: str | None = None
    int_value: int | None = None
    bool_value: bool | None = None
    double_value: float | None = None


class _Pair(Struct, gc=False):
    key: str
    value: _Scalar


_SCALARS = Decoder(list[_Pair], strict=False)


def attributes_in(raw: Raw) -> Mapping[str, Any]:
    return _attributes(bytes(raw))


@lru_cache(maxsize=1024)  # a rule reads several attributes of one span in a row, and resources repeat
def _attributes(data: bytes) -> Mapping[str, Any]:
    try:
        scalars = _SCALARS.decode(data)  # several times faster, and nearly all attributes are such
    except (DecodeError, RecursionError):
        return pairs(decoded(data))
    found = {}
    for pair in scalars:
        wrapped = pair.value
        value: object = wrapped.string_value
        if value is None and (value := wrapped.int_value) is None and (value := wrapped.bool_value) is None:
            value = wrapped.double_value
        found[pair.key] = value
    return found


def decoded(data: bytes) -> Any:
    """The file is known to be JSON, so this fails only on nesting or a number that is beyond any real use."""
    try:
        return json.loads(data)
    except (ValueError, RecursionError):
        return None


def objects(items: Any) -> list[dict[str, Any]]:
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def pairs(items: Any, depth: int = 0) -> dict[str, Any]:
    if isinstance(items, dict):  # some converters write a plain map
        return {key: unwrapped(value, depth) for key, value in items.items()}
    return {str(pair.get("key", "")): unwrapped(pair.get("value"), depth) for pair in objects(items)}


def unwrapped(wrapped: Any, depth: int = 0) -> Any:
    """What an AnyValue holds."""
    if not isinstance(wrapped, dict):
        return wrapped
    if not wrapped or depth > MAX_VALUE_DEPTH:
        return None
    kind, value = next((pair for pair in wrapped.items() if pair[1] is not None), ("", None))
    if kind == "intValue":
        return integer(value)
    if not isinstance(value, dict | list):
        return value
    inner = value.get("values") if isinstance(value, dict) else None
    if kind == "arrayValue":
        return [unwrapped(item, depth + 1) for item in objects(inner)]
    return pairs(inner, depth + 1)


def integer(value: Any) -> int | None:
    try:
        return int(value)
    except (TypeError, ValueError, OverflowError):
        return None
