"""What became of each file of a walk: it was read, or it is named with the reason and with what it could hold."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from verify_tui import telemetry
from verify_tui.schema import RECORDS, Document, InputError, LeftOut, NoRecords, Source, Telemetry

from .walk import Entry

MAX_NAMED = 20  # files of each sort that a report names one by one
# Programs, settings and what file managers leave behind. None of them is part of a deal.
_NO_CONTRACT = re.compile(
    r"(?i).*\.(?:json[l5]?|ndjson|ya?ml|toml|ini|cfg|conf|lock|rules|py[ci]?|[jt]sx?|css|go|rs|java|rb|sh|bat|ps1|sql"
    r"|db(?:-wal|-shm)?|sqlite3?|log|prom|exe|dll|so|ico|md5|sha\d+|sig)"
    r"|readme|licen[cs]e|makefile|dockerfile|sha\d+sums"
)
_README = re.compile(r"(?i)readme(?:\.\w+)?")


@dataclass(frozen=True)
class Unread:
    path: Path
    reason: str  # a sentence that names the file
    contract: bool = False  # whether it could be part of one
    telemetry: bool = False  # whether it could hold spans or logs


@dataclass
class Gathered:
    sources: list[Source] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)
    hidden: int = 0
    log_like: set[str] = field(default_factory=set)  # the paths of documents that may be logs in an unknown layout

    @property
    def documents(self) -> list[Document]:
        """A copy is a repeat."""
        return list({source.text_id: source for source in self.sources if isinstance(source, Document)}.values())

    @property
    def exports(self) -> list[Telemetry]:
        """The first also carries every other file, so that no run over them can lose sight of those."""
        return self._carrying(self.documents)

    @property
    def beside_documents(self) -> list[Telemetry]:
        """The exports, for a run that reads the documents too."""
        return self._carrying([each for each in self.documents if each.path in self.log_like])

    def _carrying(self, unused: Sequence[Document]) -> list[Telemetry]:
        exports = [source for source in self.sources if isinstance(source, Telemetry)]
        others = self.unread + [
            Unread(Path(each.path), _not_an_export(each.name), telemetry=each.path in self.log_like) for each in unused
        ]
        left_out = [LeftOut(text, RECORDS) for text in _named(file for file in others if file.telemetry)]
        left_out += map(LeftOut, [*_named(file for file in others if not file.telemetry), *self._hidden()])
        if exports and left_out:
            exports[0] = replace(exports[0], left_out=[*exports[0].left_out, *left_out])
        return exports

    @property
    def has_contracts(self) -> bool:
        """A README beside exports tells of them, and is no evidence in their place."""
        has_exports = any(isinstance(source, Telemetry) for source in self.sources)
        return any(not (has_exports and _README.fullmatch(each.name)) for each in self.documents)

    @property
    def unread_contracts(self) -> list[str]:
        return _named(file for file in self.unread if file.contract)

    def beside_contracts(self, uses_exports: bool = False) -> list[str]:
        """What a run over the documents leaves out at no risk."""
        exports = [source for source in self.sources if isinstance(source, Telemetry) and not uses_exports]
        unused = [Unread(Path(each.path), f"{each.name} is a trace export, not a contract.") for each in exports]
        return [*_named([*unused, *(file for file in self.unread if not file.contract)]), *self._hidden()]

    def require(self, found: Sequence[Source], place: object, wanted: str) -> None:
        if not found:
            likely = sorted(self.unread, key=lambda file: not (file.contract or file.telemetry))
            lack = f"There is no evidence in {place}: the folder has no {wanted}."
            raise InputError(" ".join([lack, *(file.reason for file in likely[:3])]))

    def add(self, entry: Entry, read: Callable[[Path], Source], documents: bool = True, exports: bool = True) -> None:
        """A file in a folder is read only if it is of a sort that is wanted. One that was named must be readable."""
        if entry.hidden:
            self.hidden += not entry.exports_only
            return
        path, documents = entry.path, documents and not entry.exports_only
        if entry.named:
            self.sources.append(source := read(path))
            if isinstance(source, Document) and telemetry.might_be_telemetry(path, source.text.encode()):
                self.log_like.add(source.path)
            return
        head, problem = (None, entry.problem) if entry.problem else _head(path)
        is_export = bool(head and telemetry.is_telemetry(path, head))
        records = is_export or telemetry.might_be_telemetry(path, head)
        contract = not (is_export or entry.exports_only or _NO_CONTRACT.fullmatch(path.name))
        if entry.exports_only and not records:
            return
        if head is None:
            reason = f"{entry.label} was not read: {problem}."
        elif not head.strip():
            reason, contract = f"{entry.label} is empty.", contract and _is_document(path, head)
        elif exports if is_export else documents and contract and _is_document(path, head):
            try:
                self.sources.append(read(path))
            except InputError as error:
                reason = str(error).replace(path.name, entry.label, 1)
                records = records and not isinstance(error, NoRecords)
            else:
                self.log_like |= {str(path)} if records else set()
                return
        elif is_export:
            reason = f"{entry.label} is a trace export, not a contract."
        elif documents:
            reason = f"{entry.label} was not read: it is not a kind of file that is read from a folder."
        else:
            reason = _not_an_export(entry.label) + f" It seems to be {telemetry.seeming(head)}." * records
        self.unread.append(Unread(path, reason, contract, records))

    def _hidden(self) -> list[str]:
        return [f"Hidden files, hidden folders and lock files that were not read: {self.hidden:,}."] * bool(self.hidden)


def _not_an_export(name: str) -> str:
    return f"{name} was not read as spans or logs: it is in no known format of those."


def _head(path: Path) -> tuple[bytes | None, str]:
    try:
        with path.open("rb") as stream:
            return stream.read(telemetry.HEAD), ""
    except OSError as error:
        return None, f"it cannot be opened ({error.strerror})"


def _is_document(path: Path, head: bytes) -> bool:
    """Any bytes that are text can be read as a document, so for those the name must say that they are one."""
    from verify_tui.documents import SUFFIXES

    return path.suffix.lower() in (*SUFFIXES, "") or b"\0" in head or head.startswith((b"%PDF", b"{\\rtf"))


def _named(files: Iterable[Unread]) -> list[str]:
    reasons = [file.reason for file in files]
    rest = len(reasons) - MAX_NAMED
    return reasons[:MAX_NAMED] + [f"Further files that were not read: {rest:,}."] * (rest > 0)
