"""Opening files and folders, whatever is in them."""

import hashlib
import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from verify_tui import telemetry
from verify_tui.paths import expanded
from verify_tui.schema import Document, InputError, PasswordNeeded, Source, Telemetry
from verify_tui.store import Texts

if TYPE_CHECKING:
    from verify_tui.contracts.contract import Contract

PathLike = str | os.PathLike[str]
STDIN = "-"
MAX_DOCUMENT_BYTES = 300_000_000
_HEAD = 64 * 1024
_KEPT_OPEN = 8


def absolute(path: PathLike) -> Path:
    """The path that a source is saved under. A name that is not valid text could not be saved or printed."""
    whole = Path(os.path.abspath(expanded(path)))  # noqa: PTH100 - resolve() would rename a linked file
    if any("\ud800" <= character <= "\udfff" for character in str(whole)):
        raise InputError(f"{whole.name!a}: its name is not valid text. Rename it.")
    return whole


def walk(paths: Iterable[PathLike], suffixes: tuple[str, ...]) -> Iterator[Path]:
    """Each file once. A named file is taken whatever it is called; in a folder, only those with these endings."""
    seen: set[Path] = set()
    for given in paths:
        path = Path(given) if str(given) == STDIN else absolute(given)
        found = [path]
        if path.is_dir():
            inside = (file for file in path.rglob("*") if file.name.lower().endswith(suffixes) and file.is_file())
            # Hidden files, and the lock files that Word leaves beside an open document.
            found = sorted(
                f for f in inside if not any(part.startswith((".", "~$")) for part in f.relative_to(path).parts)
            )
            if not found:
                raise InputError(f"{given}: this folder has no file ending in {', '.join(suffixes)}.")
        yield from (file for file in found if file not in seen)
        seen.update(found)


class Sources:
    def __init__(self, texts: Texts) -> None:
        self._texts = texts
        self.ask_password: Callable[[Path], str | None] = lambda path: None
        self._open: dict[tuple[Path, int, int], Source] = {}
        self._contracts: dict[int, Contract] = {}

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

    def open_all(self, paths: Iterable[PathLike | Source]) -> list[Source]:
        sources, unread = self.open_readable(paths)
        if unread:
            raise InputError(unread[0])
        return sources

    def open_readable(self, paths: Iterable[PathLike | Source]) -> tuple[list[Source], list[str]]:
        """The sources, and why each other file in a folder could not be read. A file that is named must be readable."""
        given = list(paths)
        sources = [source for source in given if isinstance(source, Document | Telemetry)]
        files = [path for path in given if not isinstance(path, Document | Telemetry)]
        named = {absolute(file) for file in files}
        unread = []
        for file in walk(files, self.suffixes() if any(path.is_dir() for path in named) else ()):
            try:
                if absolute(file) in named or file.suffix.lower() not in telemetry.SUFFIXES or _is_export(file):
                    sources.append(self.open(file))
            except InputError as error:
                if absolute(file) in named:
                    raise
                unread.append(str(error))
        if files and not sources:
            raise InputError(unread[0] if unread else f"{files[0]}: this folder has no contract or trace export.")
        return sources, unread

    def open_telemetry(self, paths: Iterable[PathLike | Source]) -> list[Telemetry]:
        """Trace exports only. In a folder, other files are passed over; named outright, they are an error."""
        found: list[Source] = []
        for path in paths:
            if isinstance(path, Document | Telemetry):
                found.append(path)
            elif Path(path).is_dir():
                exports = [file for file in walk([path], telemetry.SUFFIXES) if _is_export(file)]
                if not exports:
                    raise InputError(f"{path}: this folder has no trace export.")
                found += map(self.open, exports)
            else:
                found.append(self.open(path))
        if other := next((source for source in found if isinstance(source, Document)), None):
            raise InputError(f"{other.name} is not a trace export in a format that verify-tui reads.")
        return [source for source in found if isinstance(source, Telemetry)]

    @staticmethod
    def suffixes() -> tuple[str, ...]:
        from verify_tui import documents

        return (*documents.SUFFIXES, *telemetry.SUFFIXES)

    def from_text(self, text: str, name: str) -> Document:
        from verify_tui.documents import document_from_text

        return document_from_text(text, name)

    def contract(self, document: Document) -> "Contract":
        """What code has worked out about a document is kept for the next claim on it."""
        from verify_tui.contracts.contract import Contract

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
        is_export = telemetry.is_telemetry(name, data[:_HEAD])
        return telemetry.read_telemetry(name, data) if is_export else self._document(name, data)

    def _document(self, path: Path, data: bytes) -> Document:
        from verify_tui.documents import READER_VERSION, read_document

        if len(data) > MAX_DOCUMENT_BYTES:
            raise InputError(f"{path.name} is larger than {MAX_DOCUMENT_BYTES // 10**6} MB, the limit for a document.")
        if path.suffix.lower() in (".json", ".jsonl", ".ndjson", ".pb", ".gz") and not data.startswith(
            (b"%PDF", b"PK")
        ):
            telemetry.read_telemetry(path, data)  # not a contract, so let that reader name what is wrong with it
        if known := self._texts.already_read(str(path), hashlib.sha256(data).hexdigest(), READER_VERSION):
            return known
        password = None
        while True:
            try:
                return read_document(path, data, password)
            except PasswordNeeded:
                if not (password := self.ask_password(path)):
                    raise

    def keep(self, document: Document) -> None:
        """Save a document's text, once a run is about to cite it."""
        from verify_tui.documents import READER_VERSION

        is_a_file = Path(document.path).is_absolute()
        # Installing OCR changes what a scan yields, so a file with unread pages is read afresh each time.
        self._texts.save(document, READER_VERSION if is_a_file and not document.unread_pages else None)


def describe(source: Source) -> dict[str, Any]:
    """What was read, and what was not."""
    if isinstance(source, Telemetry):
        return telemetry.summary(source)
    passages = [
        {"ref": source.ref(p.start, p.end), "page": p.page, "label": p.label, "text": source.text[p.start : p.end]}
        for p in source.passages
    ]
    pages = {"pages": len(source.page_starts), "unread_pages": source.unread_pages, "ocr_pages": source.ocr_pages}
    return {"kind": "document", **pages, "notes": source.notes, "passages": passages}


def _is_export(file: Path) -> bool:
    with file.open("rb") as stream:
        return telemetry.is_telemetry(file, stream.read(_HEAD))


def _trim(recent: dict[Any, Any]) -> None:
    while len(recent) > _KEPT_OPEN:
        del recent[next(iter(recent))]
