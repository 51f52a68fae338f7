"""The ZIP of XML parts that both DOCX and ODT files are."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser

from ..limits import MAX_DEPTH, MAX_MARKUP_BYTES, MAX_TAGS, Unreadable, require_at_most


class Package:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive = archive
        self.names = {name.lower(): name for name in archive.namelist()}
        self.size = self.tags = 0

    def read(self, name: str) -> bytes:
        if name.lower() not in self.names:
            return b""
        with self.archive.open(self.names[name.lower()]) as file:
            data = file.read(MAX_MARKUP_BYTES + 1)  # the size that the archive states may be false
        self.size += len(data)
        require_at_most(self.size, MAX_MARKUP_BYTES, "bytes of XML once unpacked")
        return data

    def part(self, name: str) -> Element:
        if not (xml := self.read(name)):
            return Element("missing")
        self.tags += xml.count(b"<")
        require_at_most(self.tags, MAX_TAGS, "tags")
        parser = XMLParser(target=_Builder())
        parser.feed(xml)
        root: Element = parser.close()
        return root


@contextmanager
def opened(data: bytes) -> Iterator[Package]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            yield Package(archive)
    except (zipfile.BadZipFile, zlib.error, ParseError, EOFError, RuntimeError, ValueError, LookupError) as error:
        raise Unreadable("the file is damaged or cut off") from error


class _Builder(TreeBuilder):
    """Drops namespaces, which differ between dialects and versions, and stops at hostile XML."""

    depth = 0

    def start(self, tag: str, attributes: dict[str, str]) -> Element:
        self.depth += 1
        require_at_most(self.depth, MAX_DEPTH, "levels of nesting")
        return super().start(_local(tag), {_local(name): text for name, text in attributes.items()})

    def end(self, tag: str) -> Element:
        self.depth -= 1
        return super().end(_local(tag))

    def doctype(self, *_declaration: str) -> None:
        raise Unreadable("its XML declares entities, which no word processor does")


def _local(name: str) -> str:
    return name.rpartition("}")[2]
