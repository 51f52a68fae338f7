"""How large a document may be. Each limit is far above a 500-page contract; docs/documents.md lists them."""

MAX_PAGES = 5_000
MAX_TEXT_CHARACTERS = 10_000_000
MAX_LINES = 200_000
MAX_MARKUP_BYTES = 50_000_000  # of an HTML or text file, or of the XML in a DOCX once unpacked
MAX_MARKUP_TAGS = 2_000_000
MAX_DEPTH = 250  # of nested elements
MAX_PAGE_DRAWING_BYTES = 5_000_000  # of one PDF page's drawing instructions once unpacked
MAX_PDF_EXPANSION = 30  # drawing instructions of all pages, against the size of the file


class Unreadable(Exception):
    """Why a file cannot be read. `read_document` adds the file's name."""


class Locked(Unreadable):
    """The right password would open it."""


def require_at_most(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise Unreadable(f"it has more than {limit:,} {what}")
