"""Recognising a file's format."""

import re

from .limits import MAX_MARKUP_BYTES, Unreadable, require_at_most
from .lines import Extract

ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "gb18030", "big5hkscs", "cp932"]

_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old .doc file or a Word file with a password; save it as DOCX without one, or as PDF",
    b"{\\rtf": "an RTF file; save it as DOCX or PDF",
    b"\x89PNG": "a picture; save it as PDF",
    b"\xff\xd8\xff": "a picture; save it as PDF",
    b"GIF8": "a picture; save it as PDF",
    b"II*\x00": "a picture; save it as PDF",
    b"MM\x00*": "a picture; save it as PDF",
    b"\x1f\x8b": "a compressed file; unpack it first",
}
_HTML = re.compile(r"(?i)<(?:!doctype html|html|body)[\s>]|\A\s*<(?:p|div|h1|table|meta|head)[\s>]")


def extract(data: bytes, suffix: str, password: str | None) -> Extract:
    if not data.strip():
        raise Unreadable("the file is empty")
    # A PDF may have stray bytes before its header, but a text that mentions the header is no PDF.
    if data.startswith(b"%PDF-") or (suffix == ".pdf" and b"%PDF-" in data[:1024]):
        from .pdf import read_pdf

        return read_pdf(data, password)
    if data.startswith(b"PK\x03\x04"):
        from .docx import read_docx

        return read_docx(data)
    for signature, description in _OTHER_FORMATS.items():
        if data.startswith(signature):
            raise Unreadable(f"it is {description}")
    if suffix in (".pdf", ".docx"):  # often the error page of a failed download
        raise Unreadable(f"it is named {suffix} but is not a {suffix[1:].upper()} file")
    return _extract_text(_decode(data), suffix)


def _decode(data: bytes) -> str:
    from charset_normalizer import from_bytes

    require_at_most(len(data), MAX_MARKUP_BYTES, "bytes")
    match = from_bytes(data, cp_isolation=ENCODINGS).best()
    if match is None:
        raise Unreadable("it is not text in a known encoding; save it as UTF-8")
    return str(match)


def _extract_text(text: str, suffix: str) -> Extract:
    if suffix in (".md", ".markdown"):
        from .markdown import read_markdown

        return read_markdown(text)
    if _HTML.search(text[:2_000]) or (suffix in (".html", ".htm", ".xhtml") and re.search("</|<(?i:p|br)>", text)):
        from .html import read_html

        return read_html(text)
    from .plain import read_plain

    return read_plain(text)
