"""What a reader returns: the lines that it read, and an account of all that it did not."""

from dataclasses import dataclass, field

from .limits import MAX_LINES, MAX_TEXT_CHARACTERS, require_at_most
from .lines import Line, clean
from .marks import Marks

SCAN_AREA = 20 * 72**2  # in square points: so large a picture may be a scanned page
PICTURE_WIDTH, PICTURE_HEIGHT = 250, 30  # in points: a smaller picture is a logo or a signature
_NAMED = 8


@dataclass(frozen=True, slots=True)
class Enclosure:
    """A file inside a file, such as an email's attachment."""

    name: str
    data: bytes


@dataclass
class Extract:
    lines: list[Line] = field(default_factory=list)
    pages: int = 1
    marks: Marks = field(default_factory=Marks)
    unread_pages: list[int] = field(default_factory=list)
    ocr_pages: list[int] = field(default_factory=list)
    picture_pages: list[int] = field(default_factory=list)  # read, but for a picture that could hold terms
    enclosures: list[Enclosure] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # how it was read
    left_out: list[str] = field(default_factory=list)  # what was not, and could change a verdict

    def add_picture(self, page: int, width: float, height: float) -> bool:
        """Account for a picture of this size in points. Returns whether it could hold terms."""
        if width * height > SCAN_AREA:
            self.unread_pages.append(page)
        elif width >= PICTURE_WIDTH and height >= PICTURE_HEIGHT:
            self.picture_pages.append(page)
        else:
            return False
        self.pages = max(self.pages, page)
        return True

    def require_within_limits(self) -> None:
        require_at_most(len(self.lines), MAX_LINES, "lines")
        require_at_most(sum(len(line.text) for line in self.lines), MAX_TEXT_CHARACTERS, "characters")

    @property
    def all_notes(self) -> list[str]:
        return list(dict.fromkeys(map(clean, [*self.marks.notes, *self.notes])))

    @property
    def all_left_out(self) -> list[str]:
        found = list(self.left_out)
        if pages := sorted(set(self.picture_pages) - set(self.unread_pages)):
            shown = ", ".join(map(str, pages[:_NAMED])) + f" and {len(pages) - _NAMED} more" * (len(pages) > _NAMED)
            found.append(f"A picture on page {shown} was not read.")
        if self.marks.is_mostly_hidden:
            found.append("Much of its text is hidden, and may be terms that show only on a click.")
        return list(dict.fromkeys(map(clean, found)))
