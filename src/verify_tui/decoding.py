"""Bytes to text, for every file that does not state its own encoding."""

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
ENCODINGS += ["cp1252", "gb18030", "big5hkscs", "cp932"]


def as_text(data: bytes | bytearray) -> str | None:
    """None if it is not text in one of the encodings. Valid UTF-8 is always UTF-8."""
    import chardet

    found = chardet.detect(data, max_bytes=len(data) or 1, include_encodings=ENCODINGS, no_match_encoding=None)
    return data.decode(found["encoding"], errors="replace") if found["encoding"] else None
