"""What an export may be wrapped in: compression, the collector's length prefixes, the headers of an HTTP response."""

import io
import re
import sys
import zlib
from collections.abc import Iterator
from importlib import import_module

from verify_tui.schema import RECORDS, InputError

from .omissions import Omissions

MAX_UNPACKED = 1024**3
MAX_EXPANSION = 250  # exports shrink 10 to 50 times
_ALWAYS_UNPACKED = 64 * 1024**2
_CHUNK = 1024**2
_PREFIX = 4  # the collector's file exporter writes each message's length before it
_MAX_LAYERS = 4
ZSTD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
_PACKERS = {
    "gzip": re.compile(rb"\x1f\x8b"),
    ZSTD: re.compile(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18"),
    "bz2": re.compile(rb"BZh[1-9]1AY"),
    "lzma": re.compile(rb"\xfd7zXZ\0"),
}
_HEADERS = re.compile(rb"(?:\xef\xbb\xbf)?\s*HTTP/[\d.]+ (\d{3})[^\n]*\n((?:[\w-]+:[^\n]*\n)*)\r?\n")
_MORE_PAGES = re.compile(rb'(?im)^content-range:|^link:.*rel="?next')
Bytes = bytes | bytearray


def unwrapped(data: Bytes, omissions: Omissions, enough: int | None = None) -> Bytes:
    """With `enough`, only about so many bytes are unpacked. What comes before any damage is kept."""
    limit = min(MAX_UNPACKED, max(_ALWAYS_UNPACKED, len(data) * MAX_EXPANSION))
    for _ in range(_MAX_LAYERS):
        if response := _HEADERS.match(data):
            if response[1] == b"206" or response[1] >= b"400" or _MORE_PAGES.search(response[2]):
                omissions.add("its HTTP headers say that it is a partial or failed response", RECORDS)
            data = data[response.end() :]
        elif _packer(data) or _has_packed_messages(data):
            unpacked = bytearray()
            for chunk in _inflated(data, omissions) if _packer(data) else _inflated_messages(data, omissions):
                unpacked += chunk
                if enough and len(unpacked) >= enough:
                    break
                if len(unpacked) > limit:
                    raise InputError(f"{omissions.name} expands to more than {limit // 1024**2:,} MB. Unpack it first.")
            data = unpacked
        else:
            break
    return data


def messages(data: Bytes, omissions: Omissions) -> Iterator[bytes]:
    """Each message of a length-prefixed file. The last may be cut short."""
    at = 0
    while at < len(data):
        end = at + _PREFIX + int.from_bytes(data[at : at + _PREFIX])
        if end > len(data):
            omissions.add("it is cut off before its end", RECORDS)
        if end > at + _PREFIX:
            yield bytes(data[at + _PREFIX : end])
        at = end


def _packer(data: Bytes, at: int = 0) -> str | None:
    return next((module for module, signature in _PACKERS.items() if signature.match(data, at)), None)


def _has_packed_messages(data: Bytes) -> bool:
    return data[:1] < b"\t" and (bool(_packer(data, _PREFIX)) or data[_PREFIX : _PREFIX + 2] == b'{"')


def _inflated(data: Bytes, omissions: Omissions) -> Iterator[bytes]:
    if not (name := _packer(data)):
        yield bytes(data)
        return
    module = import_module(name)
    own_errors = [getattr(module, error) for error in ("ZstdError", "LZMAError") if hasattr(module, error)]
    try:
        with module.open(io.BytesIO(data)) as stream:
            while chunk := stream.read1(_CHUNK):
                yield chunk
    except (OSError, EOFError, zlib.error, *own_errors):
        omissions.add("its compressed data is cut off or damaged", RECORDS)


def _inflated_messages(data: Bytes, omissions: Omissions) -> Iterator[bytes]:
    """As the collector would have written them uncompressed: JSON in lines, and protobuf after its length."""
    for message in messages(data, omissions):
        whole = bytearray()
        for chunk in _inflated(message, omissions):
            whole += chunk
            if len(whole) > max(_ALWAYS_UNPACKED, min(MAX_UNPACKED, len(data) * MAX_EXPANSION)):
                break  # the caller refuses it
        yield bytes(len(whole).to_bytes(_PREFIX) + whole if whole.startswith(b"\n") else whole + b"\n")
