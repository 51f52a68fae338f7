"""Read an export of spans or logs, whatever its format."""

import codecs
import hashlib
import re
import threading
from collections.abc import Sequence
from pathlib import Path

import msgspec

from verify_tui.decoding import as_text
from verify_tui.schema import RECORDS, InputError, LeftOut, NoRecords, Span, Telemetry

from .lookalikes import known_as, not_recognised
from .omissions import Omissions
from .packing import Bytes, unwrapped
from .recognition import HEAD, Format, format_of

MAX_BYTES = 2 * 1024**3
_CHUNK = 1024**2
# Colour codes, and the hole that rotating a log in place leaves. Either makes a text look like binary data.
_NOISE = re.compile(rb"\x1b\[[0-9;?]{0,20}[A-Za-z]|\x00{16,}")
_OF_A_KNOWN_DOCUMENT = re.compile(
    rb'(?i)"(?:operation_?name|resource_?(?:spans|logs|metrics)|batches|processes|data|PARTIAL)"'
)


def read_telemetry(path: Path, data: bytes | None = None) -> Telemetry:
    """With `data`, as from standard input, the path only names it."""
    try:
        if (path.stat().st_size if data is None else len(data)) > MAX_BYTES:
            raise InputError(f"{path.name} is larger than {MAX_BYTES // 1024**3} GB. Export a shorter time range.")
        # Read, not mapped: spans point into these bytes, and a mapped file that is rewritten would crash the process.
        data = path.read_bytes() if data is None else data
    except OSError as error:
        raise InputError(f"{path.name} cannot be read: {error.strerror or error}.") from None
    digest = hashlib.sha256()
    hashing = threading.Thread(target=digest.update, args=(data,))  # it needs no GIL, so it costs no time
    hashing.start()
    omissions = Omissions(path.name)
    try:
        unpacked = unwrapped(data, omissions)
        telemetry = _read(path, unpacked, omissions)
    finally:
        hashing.join()
    telemetry.left_out = [_narrowed(gap, telemetry) for gap in omissions.left_out()]
    if not telemetry.records and not telemetry.logs:
        lost = " ".join([gap.text for gap in telemetry.left_out if "spans" in gap.hides][:3])
        is_foreign = format_of(path, bytes(unpacked[:HEAD])) is None or known_as(unpacked)
        if is_foreign and unpacked[:64].strip(b"[]{} \r\n\t"):
            raise InputError(f"{not_recognised(path.name, unpacked)} {lost}".strip())
        if lost:
            raise InputError(f"{path.name} could not be read. {lost}")
        raise NoRecords(f"{path.name} holds no spans or logs. Supply an export with at least one.")
    telemetry.path, telemetry.sha256 = str(path), digest.hexdigest()
    return telemetry


def _narrowed(gap: LeftOut, telemetry: Telemetry) -> LeftOut:
    """What is lost from a file of logs is logs. Only the collector writes both signals to one file."""
    if gap.hides != RECORDS or "otlp" in telemetry.format or bool(telemetry.records) == bool(telemetry.logs):
        return gap
    return LeftOut(gap.text, ("spans",) if telemetry.records else ("logs",))


def _read(path: Path, data: Bytes, omissions: Omissions) -> Telemetry:
    name = path.name
    if not data or data.isspace():
        if omissions.left_out():
            raise InputError(f"{name} is cut off or damaged. Export it again.")
        raise NoRecords(f"{name} is empty.")
    match found := format_of(path, bytes(data[:HEAD])):
        case "metrics":
            raise NoRecords.of_metrics(name)
        case "protobuf":
            from .formats.otlp_proto import read_proto

            return read_proto(data, omissions)
        case "table":
            from .formats.tables import read_table

            return read_table(_text(data, name), omissions)
        case "text":
            from .formats.text_log import read_text_log

            return read_text_log(_text(data, name), omissions)
        case "documents" if not _OF_A_KNOWN_DOCUMENT.search(data, 0, HEAD) and _is_utf8(data):
            raise InputError(not_recognised(name, data))  # many tools have a list of "spans"
        case None if not data[:HEAD].lstrip().startswith((b"{", b"[")):
            raise InputError(not_recognised(name, data))
    try:
        return _read_json(found, data if _is_utf8(data) else _text(data, name).encode(), omissions)
    except msgspec.DecodeError as error:
        cause = "is cut off before its end" if "truncated" in str(error) else f"is not valid JSON ({error})"
        raise InputError(f"{name} {cause}. Export it again.") from None
    except RecursionError:
        raise InputError(f"{name} is nested far deeper than any trace export.") from None


def _read_json(found: Format | None, utf8: Bytes, omissions: Omissions) -> Telemetry:
    if found == "frames":
        from .formats.grafana import read_frames

        return read_frames(utf8, omissions)
    if found == "records":
        from .formats.json_records import read_records
        from .formats.text_log import is_json_among_text, read_text_log

        return read_text_log(utf8.decode(), omissions) if is_json_among_text(utf8) else read_records(utf8, omissions)
    from .formats.json_documents import read_documents

    return read_documents(utf8, omissions)


def _text(data: Bytes, name: str) -> str:
    if (text := as_text(_NOISE.sub(b"", data))) is None:
        raise InputError(f"{name} is not text in a known encoding. Save it as UTF-8.")
    return text


def _is_utf8(data: Bytes) -> bool:
    """Whether the JSON decoder can take the bytes as they are. In chunks, so that no copy is made of a large file."""
    if data.startswith(codecs.BOM_UTF8) or b"\0" in data[:4]:
        return False
    try:
        chunks = (bytes(data[at : at + _CHUNK]) for at in range(0, len(data), _CHUNK))
        return data.isascii() or all(codecs.iterdecode(chunks, "utf-8"))
    except UnicodeError:
        return False


def joined(sources: Sequence[Telemetry]) -> Sequence[Span]:
    """The records of several files as one set, which may still hold repeats. A trace can be split across them."""
    having = [source for source in sources if source.records]
    if len(having) == 1:
        return having[0].records
    halves = [span for source in having if "zipkin" in source.format for span in source.records]
    others = [span for source in having if "zipkin" not in source.format for span in source.records]
    if not halves:
        return others
    from .formats.zipkin import assembled

    return assembled(halves) + others
