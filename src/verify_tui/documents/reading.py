"""From a file's bytes to a Document."""

import hashlib
from pathlib import Path
from typing import TYPE_CHECKING

from verify_tui.schema.errors import InputError, PasswordNeeded
from verify_tui.schema.sources import Document

from .limits import Locked, Unreadable
from .lines import clean

if TYPE_CHECKING:
    from .extract import Extract

READER_VERSION = 2  # raise it whenever the same bytes would give another text or other passages
SUFFIXES = frozenset(
    {".pdf", ".docx", ".odt", ".rtf", ".eml", ".mht", ".mhtml", ".html", ".htm", ".xhtml", ".md", ".markdown", ".txt"}
)


def read_document(path: Path, data: bytes, password: str | None = None) -> Document:
    """Read a contract. `path` only names it: the content decides the format wherever it can."""
    from .enclosures import read_whole

    try:
        return _document(read_whole(data, path.suffix.lower(), password), str(path), data)
    except Unreadable as cause:
        raise _error(path.name, cause) from cause


def document_from_text(text: str, name: str) -> Document:
    from .formats.plain import read_plain

    try:
        return _document(read_plain(text), name, text.encode(errors="replace"))
    except Unreadable as cause:
        raise _error(name, cause) from cause


def _error(name: str, cause: Unreadable) -> InputError:
    kind = PasswordNeeded if isinstance(cause, Locked) else InputError
    return kind(clean(f"Cannot read {name}: {cause}."))


def _document(extract: "Extract", path: str, data: bytes) -> Document:
    from .ligatures import mend_ligatures
    from .options import without_unticked
    from .paragraphs import join_lines
    from .passages import segment
    from .tables import add_headings

    extract.require_within_limits()
    mend_ligatures(extract.lines)
    add_headings(extract.lines)
    flow = without_unticked(join_lines(extract.lines, extract.pages), extract)
    if not flow.text and not extract.unread_pages:
        raise Unreadable(" ".join(["it has no text.", *extract.all_notes, *extract.all_left_out]).removesuffix("."))
    text, passages = segment(flow)
    return Document(
        path,
        hashlib.sha256(data).hexdigest(),
        text,
        passages,
        flow.page_starts,
        sorted(set(extract.unread_pages)),
        extract.ocr_pages,
        extract.all_notes,
        extract.all_left_out,
    )
