"""Times as exports and logs write them, in nanoseconds since 1970. One that could be two instants is not guessed."""

import re
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from functools import lru_cache

LAST_NS = 2**63 - 1  # the year 2262
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
# Hours ahead of UTC. CST, IST, AST and the like each stand for several zones, and are not here.
ZONES = {
    name: hours
    for hours, names in {
        -10: "HST", -9: "AKST", -8: "PST AKDT", -7: "PDT MST", -6: "MDT", -5: "EST CDT COT", -4: "EDT", -3.5: "NST",
        -3: "ADT BRT ART", -2.5: "NDT", 0: "Z UT UTC GMT WET", 1: "BST CET WEST WAT MEZ", 2: "CEST EET SAST CAT MESZ",
        3: "EEST MSK EAT IDT TRT", 5: "PKT", 5.75: "NPT", 7: "WIB ICT", 8: "HKT SGT AWST MYT PHT WITA",
        9: "JST KST", 9.5: "ACST", 10: "AEST", 10.5: "ACDT", 11: "AEDT", 12: "NZST", 13: "NZDT",
    }.items()
    for name in names.split()
}  # fmt: skip
_MONTH = rf"(?i:{'|'.join(MONTHS)})[a-z]{{0,6}}"
_DATE = (
    rf"\d{{4}}[-/.](?:\d\d?|{_MONTH})[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{{4}}|\d\d?[-/ ]{_MONTH}[-/ ]\d{{4}}"
    rf"|{_MONTH} {{1,2}}\d\d?(?:,? \d{{4}})?"
)
NO_ZONE = "GET|PUT|SET|NOT|OUT|INT|EXT|NET|GIT|BOT|JIT|JWT|POST|TEST|HOST|REST|LIST|LAST|LOST|FIRST"
_REGIONS = {"PT": "America/Los_Angeles", "MT": "America/Denver", "CT": "America/Chicago", "ET": "America/New_York"}
_SPELT_OUT = r"(?:[A-Z][a-z.]+ ){1,4}Time"
_KNOWN = "|".join([*ZONES, *_REGIONS, "[pmce]dt", "[pm]st"])
_NAME = rf"(?:{_KNOWN}|{_SPELT_OUT}|(?!(?:{NO_ZONE})\b)(?:[A-Z]{{2}}|[A-Z]{{2,3}}[SD])T)\b"
_PLACE = r"(?:Africa|America|Asia|Atlantic|Australia|Europe|Indian|Pacific|Etc|US|Canada)/[\w/+-]+"
STAMP = re.compile(
    rf"(?<![\d:])(?:(?i:{'|'.join(WEEKDAYS)})[a-z]{{0,6}},? )?(?:(?P<date>{_DATE})(?:,? [@-] |,? +|[Tt_:\s]))?"
    r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d))?(?:[.,:](?P<fraction>\d{1,12}))?"
    r"(?: ?(?P<half>[APap][Mm])\b)?"
    r"(?:(?: ?(?:UTC|GMT)| (?=[+-]\d\d))?(?P<offset>[+-]\d\d?(?::?\d\d)?)(?![\w.:-]*\w))?"
    rf"(?:(?:[ \t]{{0,2}}[\[(]?(?P<zone>{_NAME}|{_PLACE})[\])]?)|(?P<zulu>z\b))?(?: (?P<year>20\d\d)\b)?"
)
_NUMBER = re.compile(r"\d{1,20}(?:\.\d{1,12})?")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# Seconds, milliseconds, microseconds and nanoseconds do not overlap for any date from 1974 to 5000.
_SCALES = ((10**11, 10**9), (10**14, 10**6), (10**17, 10**3), (LAST_NS, 1))
NO_ZONE = "its times name no zone, and were taken as UTC"


def instant_ns(value: object, unit_ns: int | None = None) -> int | None:
    """A date and time (UTC unless it says otherwise) or a count since 1970. None for anything else."""
    text = str(value).strip()
    if _NUMBER.fullmatch(text):
        number = int(text) if text.isdigit() else Decimal(text)
        scale = unit_ns or next((scale for below, scale in _SCALES if number < below), 1)
        return int(number * scale) if number * scale <= LAST_NS else None
    return _stamp_ns(found) if (found := STAMP.fullmatch(text)) else None


def lacks_zone(value: object) -> bool:
    found = STAMP.fullmatch(value.strip()) if isinstance(value, str) and not value.endswith("Z") else None
    return found is not None and not (found["offset"] or found["zone"] or found["zulu"])


def _stamp_ns(found: re.Match[str]) -> int | None:
    """None without a year, or where the day or the zone is ambiguous."""
    hour = int(found["hour"])
    if found["half"]:
        hour = hour % 12 + 12 * (found["half"].upper() == "PM")
    try:
        if not (day := _day(found["date"] or "", found["year"])):
            return None
        wall = datetime(day.year, day.month, day.day, hour, int(found["minute"]), int(found["second"] or 0))
    except ValueError:
        return None
    if (ahead := _ahead(found["offset"], found["zone"], wall)) is None:
        return None
    seconds = (wall.replace(tzinfo=UTC) - _EPOCH - ahead) // timedelta(seconds=1)
    total = seconds * 10**9 + int((found["fraction"] or "")[:9].ljust(9, "0"))
    return total if 0 <= total <= LAST_NS else None


@lru_cache(maxsize=1024)
def _day(text: str, later_year: str | None) -> date | None:
    parts = re.findall(r"\d+|[a-z]+", text.lower())
    parts += [later_year] if later_year and len(parts) == 2 else []
    if len(parts) != 3:
        return None
    first, second, third = (int(part) if part.isdigit() else MONTHS.index(part[:3]) + 1 for part in parts)
    if len(parts[0]) == 4 and parts[0].isdigit():
        return date(first, second, third)
    if parts[0].isalpha() or (second > 12 and "." not in text):
        return date(third, first, second)
    day_first = parts[1].isalpha() or "." in text or first > 12 or first == second
    return date(third, second, first) if day_first else None


def _ahead(offset: str | None, zone: str | None, wall: datetime) -> timedelta | None:
    if offset:
        digits = offset[1:].replace(":", "")
        hours, minutes = (digits[:-2], digits[-2:]) if len(digits) > 2 else (digits, "0")
        return timedelta(hours=int(offset[0] + hours), minutes=int(offset[0] + minutes))
    if not zone or zone.upper() in ZONES:
        return timedelta(hours=ZONES[(zone or "UTC").upper()])
    from zoneinfo import ZoneInfo

    zone = _REGIONS.get(zone, zone)
    try:
        return ZoneInfo(zone).utcoffset(wall) if "/" in zone else None
    except (KeyError, ValueError, OSError):
        return None
