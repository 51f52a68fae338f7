"""The characters of a file that is text."""

from webencodings import lookup

from verify_tui.decoding import as_text

from ..limits import MAX_MARKUP_BYTES, Unreadable, require_at_most


def decoded(data: bytes, stated: str | None = None) -> str:
    """`stated` is the character set that an email gives for this part."""
    require_at_most(len(data), MAX_MARKUP_BYTES, "bytes")
    encoding = lookup(stated) if stated and stated != "us-ascii" else None
    text = data.decode(encoding.codec_info.name, errors="replace") if encoding else as_text(data)
    if text is None:
        raise Unreadable("it is not text in a known encoding; save it as UTF-8")
    return text
