"""What documents are read into. Plain dataclasses, because there can be very many passages."""

import hashlib
import re
from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePath

from .reports import SourceId
from .telemetry import Telemetry


@dataclass(frozen=True, slots=True)
class Passage:
    """A clause, list item or table row: a stretch of `Document.text`."""

    start: int
    end: int
    page: int  # where it starts, from 1
    label: str = ""  # its clause number, such as "14.1(a)"
    heading: str = ""  # of the section it stands in
    lead_in: tuple[int, int] | None = None  # the words that a list item continues


@dataclass
class Document:
    path: str
    sha256: str
    text: str
    passages: list[Passage]
    page_starts: list[int]  # one offset for each page
    unread_pages: list[int] = field(default_factory=list)
    ocr_pages: list[int] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # what a report should say about how it was read
    left_out: list[str] = field(default_factory=list)  # what was not read, and could change a verdict

    @property
    def name(self) -> str:
        return PurePath(self.path).name

    @cached_property
    def text_id(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()[:16]

    @property
    def id(self) -> SourceId:
        return SourceId(path=self.path, sha256=self.sha256, text_id=self.text_id)

    def ref(self, start: int, end: int) -> str:
        return f"doc:{self.text_id}:{start}-{end}"

    def locate(self, ref: str) -> tuple[int, int] | None:
        """The offsets that a ref names, if it points into this text."""
        match = re.fullmatch(rf"doc:{self.text_id}:([0-9]{{1,9}})-([0-9]{{1,9}})", ref)
        if match and int(match[1]) < int(match[2]) <= len(self.text):
            return int(match[1]), int(match[2])
        return None

    def page_at(self, offset: int) -> int:
        return bisect_right(self.page_starts, offset)

    def passage_at(self, offset: int) -> Passage:
        return self.passages[max(bisect_right(self.passages, offset, key=lambda passage: passage.start) - 1, 0)]


Source = Document | Telemetry
