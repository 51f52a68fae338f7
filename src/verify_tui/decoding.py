"""Bytes to text, for every file that does not state its own encoding."""

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
ENCODINGS += ["cp1252", "gb18030", "big5hkscs", "cp932"]


def as_text(data: bytes | bytearray, encodings: list[str] | None = ENCODINGS) -> str | None:
    """None if it is not text in one of the encodings, or with None in any. Valid UTF-8 is always UTF-8."""
    import chardet

    found = chardet.detect(data, max_bytes=len(data) or 1, include_encodings=encodings, no_match_encoding=None)
    try:
        return data.decode(found["encoding"] or "utf-8")  # it takes text with many control codes for binary
    except UnicodeError:
        return None
