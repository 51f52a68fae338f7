"""The checksum that an export carries of itself. It proves that the file is ours, and that nobody has edited it."""

import csv
import hashlib
import io
import re
import zipfile

_MARK = b"verify-tui-sha256:"
_BLANK = _MARK + b"0" * 64
_SEAL = re.compile(_MARK + rb"([0-9a-f]{64})")


def sealed(data: bytes, ending: str) -> bytes:
    """The seal goes last, where it is out of a reader's way."""
    data = _with_blank(data, ending)
    before, _, after = data.rpartition(_BLANK)
    return before + _MARK + hashlib.sha256(data).hexdigest().encode() + after


def has_seal(data: bytes) -> bool:
    return bool(_SEAL.search(data))


def is_intact(data: bytes) -> bool:
    seal = _SEAL.match(data, max(data.rfind(_MARK), 0))
    if not seal:
        return False
    return hashlib.sha256(data[: seal.start()] + _BLANK + data[seal.end() :]).hexdigest().encode() == seal[1]


def _with_blank(data: bytes, ending: str) -> bytes:
    if ending in (".docx", ".xlsx"):
        stream = io.BytesIO(data)
        with zipfile.ZipFile(stream, "a") as archive:
            archive.comment = _BLANK
        return stream.getvalue()
    if ending == ".json":
        return data.rstrip()[:-1].rstrip() + b',\n  "seal": "' + _BLANK + b'"\n}\n'
    if ending == ".ics":
        return data.replace(_MARK, b"").replace(b"VERSION:2.0\r\n", b"VERSION:2.0\r\nX-SEAL:" + _BLANK + b"\r\n", 1)
    if ending == ".csv":
        return _with_column(data)
    return data + b"\n<!-- " + _BLANK + b" -->\n"


def _with_column(data: bytes) -> bytes:
    """CSV has no comments, so the seal is the last cell of a last column."""
    csv.field_size_limit(max(csv.field_size_limit(), len(data)))
    heading, *rows = csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""))
    *rows, last = rows or [[""] * len(heading)]
    stream = io.StringIO()
    csv.writer(stream).writerows([[*heading, "Seal"], *([*row, ""] for row in rows), [*last, _BLANK.decode()]])
    return stream.getvalue().encode("utf-8-sig")
