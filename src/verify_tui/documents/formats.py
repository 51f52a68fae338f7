"""Recognising a file's format."""

from .limits import MAX_MARKUP_BYTES, Unreadable, require_at_most
from .lines import Extract


def extract(data: bytes, suffix: str, password: str | None) -> Extract:
    if not data.strip():
        raise Unreadable("the file is empty")
    if b"%PDF-" in data[:1024]:
        from .pdf import read_pdf

        return read_pdf(data, password)
    if suffix in (".pdf", ".docx"):
        raise Unreadable(f"it is named {suffix} but is not such a file")
    from charset_normalizer import from_bytes

    from .plain import read_plain

    require_at_most(len(data), MAX_MARKUP_BYTES, "bytes")
    return read_plain(str(from_bytes(data).best() or ""))
