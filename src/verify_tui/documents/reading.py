"""From a file's bytes to a Document."""

import hashlib
from pathlib import Path

from verify_tui.schema.errors import InputError, PasswordNeeded
from verify_tui.schema.sources import Document

from .limits import MAX_LINES, MAX_TEXT_CHARACTERS, Locked, Unreadable, require_at_most
from .lines import Extract, clean

READER_VERSION = 1  # raise it whenever the same bytes would give another text or other passages
SUFFIXES = frozenset({".pdf", ".docx", ".html", ".htm", ".xhtml", ".md", ".markdown", ".txt"})


def read_document(path: Path, data: bytes, password: str | None = None) -> Document:
    """Read a contract. `path` only names it: the content decides the format wherever it can."""
    from .formats import extract

    try:
        return _document(extract(data, path.suffix.lower(), password), str(path), data)
    except Unreadable as cause:
        raise _error(path.name, cause) from cause


def document_from_text(text: str, name: str) -> Document:
    from .plain import read_plain

    try:
        return _document(read_plain(text), name, text.encode(errors="replace"))
    except Unreadable as cause:
        raise _error(name, cause) from cause


def _error(name: str, cause: Unreadable) -> InputError:
    kind = PasswordNeeded if isinstance(cause, Locked) else InputError
    return kind(clean(f"Cannot read {name}: {cause}."))


def _document(extract: Extract, path: str, data: bytes) -> Document:
    from .paragraphs import join_lines
    from .passages import segment

    if not extract.lines and not extract.unread_pages:
        raise Unreadable("it has no text")
    require_at_most(len(extract.lines), MAX_LINES, "lines")
    require_at_most(sum(len(line.text) for line in extract.lines), MAX_TEXT_CHARACTERS, "characters")
    flow = join_lines(extract.lines, extract.pages)
    text, passages = segment(flow)
    digest = hashlib.sha256(data).hexdigest()
    return Document(
        path, digest, text, passages, flow.page_starts, extract.unread_pages, extract.ocr_pages, extract.notes
    )
