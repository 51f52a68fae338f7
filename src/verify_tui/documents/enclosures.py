"""Reading a file together with the files inside it, whose pages follow its own."""

from collections import deque
from pathlib import PurePath

from .extract import Enclosure, Extract
from .formats import read_format
from .limits import MAX_ENCLOSED_BYTES, MAX_ENCLOSURES, Unreadable, require_at_most
from .lines import Kind, Line, clean


def read_whole(data: bytes, suffix: str, password: str | None) -> Extract:
    whole = read_format(data, suffix, password)
    waiting = deque(whole.enclosures)
    seen: set[bytes] = set()
    size = 0
    while waiting:
        enclosure = waiting.popleft()
        if enclosure.data in seen:  # a thread of emails carries one file many times
            continue
        seen.add(enclosure.data)
        size += len(enclosure.data)
        require_at_most(len(seen), MAX_ENCLOSURES, "attachments")
        require_at_most(size, MAX_ENCLOSED_BYTES, "bytes of attachments")
        try:
            part = read_format(enclosure.data, PurePath(enclosure.name).suffix.lower(), password)
        except Unreadable as cause:
            whole.left_out.append(f"Its attachment {_name(enclosure)} was not read: {cause}.")
            continue
        _append(whole, part, _name(enclosure))
        whole.require_within_limits()
        waiting.extendleft(reversed(part.enclosures))
    return whole


def _name(enclosure: Enclosure) -> str:
    return clean(enclosure.name)[:80] or "without a name"


def _append(whole: Extract, part: Extract, name: str) -> None:
    before = whole.pages
    for line in part.lines:
        line.page += before
    whole.lines += [Line(name, before + 1, Kind.ENCLOSURE), *part.lines]
    whole.pages += part.pages
    whole.unread_pages += [before + page for page in part.unread_pages]
    whole.ocr_pages += [before + page for page in part.ocr_pages]
    whole.picture_pages += [before + page for page in part.picture_pages]
    part.picture_pages = []
    whole.notes.append(f"Its attachment {name} was read, from page {before + 1}.")
    whole.notes += [f"In {name}: {note}" for note in part.all_notes]
    whole.left_out += [f"In {name}: {gap}" for gap in part.all_left_out]
