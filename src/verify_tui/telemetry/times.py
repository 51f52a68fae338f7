"""Times as exports write them, in nanoseconds since 1970."""

import re
from datetime import UTC, datetime, timedelta
from decimal import Decimal

LAST_NS = 2**63 - 1  # the year 2262
ISO = r"(\d{4})[-/](\d\d)[-/](\d\d)[T_\s](\d\d?):(\d\d)(?::(\d\d))?(?:[.,](\d{1,12}))?(?: ?(Z|UTC|[+-]\d\d:?\d\d)\b)?"
_ISO = re.compile(ISO + r"(?: UTC)?", re.IGNORECASE)
_NUMBER = re.compile(r"\d{1,20}(?:\.\d{1,12})?")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# Seconds, milliseconds, microseconds and nanoseconds do not overlap for any date from 1974 to 5000.
_SCALES = ((10**11, 10**9), (10**14, 10**6), (10**17, 10**3), (LAST_NS, 1))


def instant_ns(value: object, unit_ns: int | None = None) -> int | None:
    """An ISO 8601 time (UTC unless it says otherwise) or a count since 1970. None for anything else."""
    text = str(value).strip()
    if _NUMBER.fullmatch(text):
        number = int(text) if text.isdigit() else Decimal(text)
        scale = unit_ns or next((scale for below, scale in _SCALES if number < below), 1)
        return int(number * scale) if number * scale <= LAST_NS else None
    if not (found := _ISO.fullmatch(text)):
        return None
    year, month, day, hour, minute, second = (int(part or 0) for part in found.groups()[:6])
    fraction, zone = found[7] or "", found[8] or "Z"
    try:
        since = datetime(year, month, day, hour, minute, second, tzinfo=UTC) - _EPOCH
    except ValueError:
        return None
    if zone[0] in "+-":
        since -= timedelta(hours=int(zone[:3]), minutes=int(zone[0] + zone[-2:]))
    total = since // timedelta(seconds=1) * 10**9 + int(fraction[:9].ljust(9, "0"))
    return total if 0 <= total <= LAST_NS else None
