"""An email, or a web page saved as one file. Its attachments are read after it."""

import re
from email import message_from_bytes, policy
from email.errors import CloseBoundaryNotFoundDefect
from email.message import EmailMessage, MIMEPart
from mimetypes import guess_extension

from ..extract import Enclosure, Extract
from ..limits import MAX_ENCLOSURES, Unreadable, require_at_most
from ..lines import Kind, Line, clean
from .html import read_html
from .plain import read_plain
from .text import decoded

LARGEST_LOGO = 30_000  # bytes; a larger picture in a message may be a screenshot of terms

_HEADERS = ("Subject", "From", "To", "Cc", "Date")
_QUOTING = re.compile(r"(?m)^(?:> ?)+")
_NOT_TERMS = ("pkcs7-signature", "x-pkcs7-signature", "pgp-signature", "css", "vcard", "x-vcard", "javascript")


def read_mail(data: bytes) -> Extract:
    require_at_most(len(re.findall(rb"(?im)^content-type:", data)), 5 * MAX_ENCLOSURES, "parts")
    try:
        message = message_from_bytes(data, EmailMessage, policy=policy.default)
        return _read(message)
    except (RecursionError, ValueError, LookupError, AttributeError) as error:  # the parser's, on odd headers
        raise Unreadable("the email is damaged") from error


def _read(message: EmailMessage) -> Extract:
    if any(isinstance(flaw, CloseBoundaryNotFoundDefect) for part in message.walk() for flaw in part.defects):
        raise Unreadable("the email is cut off")
    body = message.get_body(("html", "plain"))  # only HTML can show what is struck out
    extract = Extract()
    if body is not None:
        text = decoded(_content(body), body.get_content_charset())
        is_html = body.get_content_subtype() == "html"
        extract = read_html(text) if is_html else read_plain(_QUOTING.sub("", text))
    raw = {name.title(): value for name, value in message.raw_items()}  # an odd address would stop their parser
    headers = [
        clean(f"{name}: {policy.default.header_fetch_parse('Subject', raw[name])}") for name in _HEADERS if name in raw
    ]
    extract.lines[:0] = [Line(header, 1, Kind.PARAGRAPH) for header in headers]
    _enclose(message, body, extract)
    return extract


def _enclose(part: MIMEPart, body: MIMEPart | None, extract: Extract) -> None:
    kind, subtype = part.get_content_maintype(), part.get_content_subtype()
    if kind == "multipart":
        for inner in part.iter_parts():
            is_other_wording = subtype == "alternative" and inner.get_content_type() in ("text/plain", "text/html")
            if not is_other_wording:
                _enclose(inner, body, extract)
        return
    if part is body or subtype in _NOT_TERMS or not (data := _content(part)).strip():
        return
    name = part.get_filename() or f"part{guess_extension(part.get_content_type()) or ''}"
    if kind == "image" and not part.is_attachment() and len(data) <= LARGEST_LOGO:
        extract.notes.append("Small pictures in the message, such as logos, were not read.")
    elif kind == "text" and (charset := part.get_content_charset()) and subtype in ("plain", "markdown"):
        extract.enclosures.append(Enclosure(name, decoded(data, charset).encode()))
    else:
        extract.enclosures.append(Enclosure(name, data))


def _content(part: MIMEPart) -> bytes:
    if part.get_content_maintype() == "message":
        return b"".join(bytes(inner) for inner in part.iter_parts() or ()) or bytes(part.get_content())
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""
