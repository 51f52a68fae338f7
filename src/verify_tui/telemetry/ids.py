"""What identifies a span, in one spelling. Exports write ids as hex of any case and length, or as base64."""

import base64
from collections.abc import Mapping
from typing import Annotated

from msgspec import Meta

Id = Annotated[str, Meta(min_length=1)]
KINDS = ("unspecified", "internal", "server", "client", "producer", "consumer")  # in the order of OTLP's numbers
TRACE_DIGITS = 32
SPAN_DIGITS = 16
UNKNOWN_SERVICE = "unknown_service"  # what OpenTelemetry calls a process that gave no name
_NO_ID = frozenset({"", "-", "-1", "root", "null", "none", "nil", "nan", "n/a", "undefined"})


def hex_id(text: str, digits: int) -> str:
    # Hex also decodes as base64, but the base64 of 8 or 16 bytes always ends in padding.
    if text.endswith("="):
        try:
            text = base64.urlsafe_b64decode(text).hex()
        except ValueError:
            return text  # still serves to tell one span from another
    return text.lower().removeprefix("0x").replace("-", "").zfill(digits)


def optional_id(text: object, digits: int) -> str | None:
    """Exports write "no id" as nothing, zeros or a word."""
    if not text or str(text).strip().lower() in _NO_ID:
        return None
    found = hex_id(str(text).strip(), digits)
    return found if found.strip("0") else None


def written_id(trace_id: str) -> str:
    """Without our padding: a 64-bit id has 16 digits, or up to 20 in decimal. Its own leading zeros stay."""
    if trace_id.startswith("0" * 16):
        return trace_id[16:]
    return trace_id.lstrip("0") if trace_id.startswith("0" * 12) and trace_id.isdecimal() else trace_id


def short_id(trace_id: str) -> str:
    return written_id(trace_id)[:8]


def parent_id(text: object) -> str | None:
    return optional_id(text, SPAN_DIGITS)


def link(trace: object, span: object) -> tuple[str, str]:
    return hex_id(str(trace or ""), TRACE_DIGITS), hex_id(str(span or ""), SPAN_DIGITS)


def service_in(resource: Mapping[str, object]) -> str:
    return str(resource.get("service.name") or UNKNOWN_SERVICE)


def kind_of(text: object) -> str:
    kind = str(text).lower().removeprefix("span_kind_").removeprefix("spankind.")
    return kind if kind in KINDS else "unspecified"
