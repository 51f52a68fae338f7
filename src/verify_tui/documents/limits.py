"""How large a document may be. Each limit is above a 500-page contract; docs/documents.md lists them."""

MAX_PAGES = 5_000
MAX_TEXT_CHARACTERS = 10_000_000
MAX_LINES = 200_000
MAX_INLINE_NUMBERS = 100_000  # places inside paragraphs where a clause may start
MAX_MARKUP_BYTES = 50_000_000  # of an HTML or text file, or of the XML in a DOCX once unpacked
MAX_MARKDOWN_CHARACTERS = 3_000_000
MAX_MARKDOWN_BRACKETS = 100_000
MAX_MARKDOWN_DEPTH = 40
MAX_TAGS = 1_500_000
MAX_DEPTH = 200  # of nested elements
MAX_PDF_STREAM_BYTES = 8_000_000  # of one page's drawing instructions once unpacked
MAX_PDF_EXPANSION = 20  # beyond that, those of all pages against the size of the file
MAX_OCR_PAGES = 200  # further scanned pages stay unread
MAX_ENCLOSURES = 200  # attachments, at any depth
MAX_ENCLOSED_BYTES = 300_000_000
MAX_COLUMNS = 200  # that one table cell may span
MAX_STYLE_MATCHES = 200_000_000  # complex CSS selectors times tags


class Unreadable(Exception):
    """Why a file cannot be read. `read_document` adds the file's name."""


class Locked(Unreadable):
    """The right password would open it."""


def require_at_most(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise Unreadable(f"it has more than {limit:,} {what}")
