"""Trace and span ids, which exports write as hex of either case and any length, or as base64."""

import base64

TRACE_DIGITS = 32
SPAN_DIGITS = 16
UNKNOWN_SERVICE = "unknown_service"  # what OpenTelemetry calls a process that gave no name


def hex_id(text: str, digits: int) -> str:
    # Hex also decodes as base64, but the base64 of 8 or 16 bytes always ends in padding.
    if text.endswith("="):
        try:
            text = base64.urlsafe_b64decode(text).hex()
        except ValueError:
            return text  # still serves to tell one span from another
    return text.lower().zfill(digits)


def parent_id(text: str | None) -> str | None:
    """Roots have no parent id, an empty one, or one of zeros."""
    if not text:
        return None
    parent = hex_id(text, SPAN_DIGITS)
    return parent if parent.strip("0") else None
