"""One reader for each format, imported when a file of that format is met. A file's content decides which."""

import re

from ..extract import Extract
from ..limits import Unreadable

_PICTURE = "a picture; save it as PDF"
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old .doc or .msg file, or an Office file with a password; save it as DOCX, EML or PDF",
    **dict.fromkeys((b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"II*\x00", b"MM\x00*"), _PICTURE),
    **dict.fromkeys((b"\x1f\x8b", b"7z\xbc\xaf", b"Rar!\x1a"), "a compressed file; unpack it first"),
}
_HTML = re.compile(r"(?i)<(?:!doctype html|html|body)[\s>]|\A\s*<(?:p|div|h1|table|meta|head|style)[\s>]")
_XML = re.compile(r"\s*<\?xml[^>]*>\s*(?:<[?!][^>]*>\s*)*<(?:office|w|pkg):")
_HEADERS = re.compile(rb"(?:From [^\n]*\n)?(?:[!-9;-~]+:[^\n]*\n(?:[ \t][^\n]*\n)*+){2,}+\r?\n")
# A memo opens with "From:" and "To:" too, but has none of these.
_MAIL_HEADER = re.compile(rb"(?im)^(?:MIME-Version|Content-Type|Message-ID|Received):")


def read_format(data: bytes, suffix: str, password: str | None) -> Extract:
    if not data.strip():
        raise Unreadable("the file is empty")
    # A PDF may have stray bytes before its header, but a text that mentions the header is no PDF.
    if data.startswith(b"%PDF-") or (suffix == ".pdf" and b"%PDF-" in data[:1024]):
        from .pdf import read_pdf

        return read_pdf(data, password)
    if data.startswith(b"PK\x03\x04"):
        return _read_package(data)
    start = data.removeprefix(b"\xef\xbb\xbf").lstrip()
    if start.startswith(b"{\\rtf"):
        from .rtf import read_rtf

        return read_rtf(start)
    for signature, description in _OTHER_FORMATS.items():
        if data.startswith(signature):
            raise Unreadable(f"it is {description}")
    if suffix in (".pdf", ".docx", ".odt"):  # often the error page of a failed download
        raise Unreadable(
            f"it is named {suffix} but is not {'an' if suffix == '.odt' else 'a'} {suffix[1:].upper()} file"
        )
    if (headers := _HEADERS.match(start)) and (suffix == ".eml" or _MAIL_HEADER.search(headers[0])):
        from .mail import read_mail

        return read_mail(start)
    return _read_text(data, suffix)


def _read_package(data: bytes) -> Extract:
    from .docx import read_docx
    from .odt import read_odt
    from .office import opened

    with opened(data) as package:
        is_odt = package.read("mimetype").startswith(b"application/vnd.oasis.opendocument")
        return read_odt(package) if is_odt else read_docx(package)


def _read_text(data: bytes, suffix: str) -> Extract:
    from .text import decoded

    text = decoded(data)
    if suffix in (".md", ".markdown"):
        from .markdown import read_markdown

        return read_markdown(text)
    if _XML.match(text[:2_000]):
        raise Unreadable("it is a word processor's XML; save it as DOCX or ODT")
    if _HTML.search(text[:2_000]) or (suffix in (".html", ".htm", ".xhtml") and re.search("</|<(?i:p|br)>", text)):
        from .html import read_html

        return read_html(text)
    from .plain import read_plain

    return read_plain(text)
