"""Opening files and folders, whatever is in them."""

import hashlib
import re
import stat
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from verify_tui import telemetry
from verify_tui.schema import Document, InputError, PasswordNeeded, Source, Telemetry
from verify_tui.store import Texts

from .gathering import Gathered
from .walk import STDIN, Entry, PathLike, absolute, walk

if TYPE_CHECKING:
    from verify_tui.contracts.source.contract import Contract

__all__ = ["PathLike", "Sources", "absolute", "describe", "is_a_chain"]

MAX_DOCUMENT_BYTES = 300_000_000
_KEPT_OPEN = 8


class Sources:
    def __init__(self, texts: Texts) -> None:
        self._texts = texts
        self.ask_password: Callable[[Path], str | None] = lambda path: None
        self._open: dict[tuple[Path, int, int], Source] = {}
        self._contracts: dict[int, Contract] = {}
        self._read_here: set[tuple[str, str]] = set()  # the checksum and text id of each document

    def open(self, path: PathLike) -> Source:
        """A document or a trace export, recognised by its content. "-" is standard input."""
        if str(path) == STDIN:
            return self._from_bytes(Path("stdin"), sys.stdin.buffer.read())
        file = absolute(path)
        try:
            status = file.stat()
            if stat.S_ISDIR(status.st_mode):
                raise InputError(f"{file.name} is a folder. Give one file.")
            if not stat.S_ISREG(status.st_mode):  # a pipe can be read only once, and a device may never end
                with file.open("rb") as stream:
                    return self._from_bytes(file, stream.read(MAX_DOCUMENT_BYTES + 1))
            key = (file, status.st_mtime_ns, status.st_size)
            if key not in self._open:
                self._open[key] = self._from_file(file)
                _trim(self._open)
        except OSError as error:
            raise InputError(f"{path}: {error.strerror or error}.") from None
        return self._open[key]

    def gather(self, paths: Iterable[PathLike | Entry | Source], documents: bool = True) -> Gathered:
        """Open what can be opened, and account for the rest. Without `documents`, a folder's are only named."""
        given = list(paths)
        gathered = Gathered([source for source in given if isinstance(source, Document | Telemetry)])
        files = [path for path in given if not isinstance(path, Document | Telemetry)]
        for entry in walk(files):
            gathered.add(entry, self.open, documents)
        if files:
            place = files[0].path.parent if isinstance(files[0], Entry) else files[0]
            gathered.require(gathered.sources, place, "contract or " * documents + "trace export")
        return gathered

    def open_telemetry(self, paths: Iterable[PathLike | Entry | Source]) -> list[Telemetry]:
        """Trace exports only. In a folder, other files are accounted for; named outright, they are an error."""
        gathered = self.gather(paths, documents=False)
        if others := gathered.documents:
            raise InputError(telemetry.not_recognised(others[0].name, others[0].text.encode()))
        return gathered.exports

    @staticmethod
    def suffixes() -> tuple[str, ...]:
        """The endings that a file picker offers."""
        from verify_tui import documents

        return (*documents.SUFFIXES, *telemetry.SUFFIXES)

    def from_text(self, text: str, name: str) -> Document:
        from verify_tui.documents import document_from_text

        return document_from_text(text, name)

    def contract(self, document: Document) -> "Contract":
        """What code has worked out about a document is kept for the next claim on it."""
        from verify_tui.contracts.source.contract import Contract

        if id(document) not in self._contracts:
            self._contracts[id(document)] = Contract(document)
            _trim(self._contracts)
        return self._contracts[id(document)]

    def _from_file(self, file: Path) -> Source:
        if _is_export(file):
            return telemetry.read_telemetry(file)
        with file.open("rb") as stream:
            return self._document(file, stream.read(MAX_DOCUMENT_BYTES + 1))

    def _from_bytes(self, name: Path, data: bytes) -> Source:
        is_export = telemetry.is_telemetry(name, data[: telemetry.HEAD])
        return telemetry.read_telemetry(name, data) if is_export else self._document(name, data)

    def _document(self, path: Path, data: bytes) -> Document:
        from verify_tui.documents import READER_VERSION, read_document

        if len(data) > MAX_DOCUMENT_BYTES:
            raise InputError(f"{path.name} is larger than {MAX_DOCUMENT_BYTES // 10**6} MB, the limit for a document.")
        if path.suffix.lower() in (".json", ".jsonl", ".ndjson", ".pb", ".gz", ".zst") and not data.startswith(
            (b"%PDF", b"PK")
        ):
            telemetry.read_telemetry(path, data)  # not a contract, so let that reader name what is wrong with it
        if known := self._texts.already_read(str(path), hashlib.sha256(data).hexdigest(), READER_VERSION):
            return known
        password = None
        while True:
            try:
                document = read_document(path, data, password)
                self._read_here.add((document.sha256, document.text_id))
                return document
            except PasswordNeeded:
                if not (password := self.ask_password(path)):
                    raise

    def keep(self, document: Document) -> None:
        """Save a document's text, once a run is about to cite it."""
        from verify_tui.documents import READER_VERSION

        # The text of a saved run may be an older reader's, and must not pass for what the file reads as now.
        is_current = Path(document.path).is_absolute() and (document.sha256, document.text_id) in self._read_here
        # Installing OCR changes what a scan yields, so a file with unread pages is read afresh each time.
        self._texts.save(document, READER_VERSION if is_current and not document.unread_pages else None)


def describe(source: Source) -> dict[str, Any]:
    """What was read, and what was not."""
    if isinstance(source, Telemetry):
        return telemetry.summary(source)
    passages = [
        {"ref": source.ref(p.start, p.end), "page": p.page, "label": p.label, "text": source.text[p.start : p.end]}
        for p in source.passages
    ]
    pages = {"pages": len(source.page_starts), "unread_pages": source.unread_pages, "ocr_pages": source.ocr_pages}
    return {"kind": "document", **pages, "notes": [*source.notes, *source.left_out], "passages": passages}


def is_a_chain(file: Path) -> bool:
    """Whether what is to be audited is a list of steps in JSON, and not a text."""
    if file.suffix.lower() == ".json":
        return True
    if not file.is_file():  # a pipe can be read only once
        return file.exists() and not file.is_dir() and str(file) != STDIN
    with file.open("rb") as stream:
        return bool(re.match(rb'(?:\xef\xbb\xbf)?\s*(?:\[\s*(?:\{|\]\s*$)|\{\s*")', stream.read(200)))


def _is_export(file: Path) -> bool:
    with file.open("rb") as stream:
        return telemetry.is_telemetry(file, stream.read(telemetry.HEAD))


def _trim(recent: dict[Any, Any]) -> None:
    while len(recent) > _KEPT_OPEN:
        del recent[next(iter(recent))]
