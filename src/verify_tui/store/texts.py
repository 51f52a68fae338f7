"""The extracted text of each document, kept so that a run reopens whole after its file has moved or changed."""

import json
import zlib
from typing import Any

from verify_tui.schema import Document, InputError, Passage

from .database import Database

_KEPT = ("text", "page_starts", "unread_pages", "ocr_pages", "notes", "left_out")


class Texts:
    def __init__(self, database: Database) -> None:
        self._db = database

    def save(self, document: Document, reader: int | None = None) -> None:
        """With `reader`, the file need not be read again by that version of the readers."""
        if reader is not None and self._text_of(document.sha256, reader):
            return
        with self._db.transaction():
            if reader is not None or not self._db.value("SELECT 1 FROM texts WHERE id = ?", document.text_id):
                passages = [(p.start, p.end, p.page, p.label, p.heading, p.lead_in) for p in document.passages]
                fields = {name: getattr(document, name) for name in _KEPT} | {"passages": passages}
                packed = zlib.compress(json.dumps(fields).encode(), 1)
                self._db.rows(
                    "INSERT INTO texts VALUES (?1, ?2) ON CONFLICT (id) DO UPDATE SET document = ?2",
                    document.text_id,
                    packed,
                )
            if reader is not None:
                self._db.rows("DELETE FROM files WHERE text_id = ?", document.text_id)  # their pages may differ
                self._db.insert("files", "REPLACE", sha256=document.sha256, reader=reader, text_id=document.text_id)

    def load(self, text_id: str, path: str = "", sha256: str = "") -> Document:
        return self.from_fields(self.fields(text_id), path, sha256)

    def fields(self, text_id: str) -> dict[str, Any]:
        packed = self._db.value("SELECT document FROM texts WHERE id = ?", text_id)
        if packed is None:
            raise InputError("The text that this run read has been deleted.")
        return dict(json.loads(zlib.decompress(packed)))

    @staticmethod
    def from_fields(fields: dict[str, Any], path: str = "", sha256: str = "") -> Document:
        passages = [
            Passage(start, end, page, label, heading, lead_in and (lead_in[0], lead_in[1]))
            for start, end, page, label, heading, lead_in in fields["passages"]
        ]
        kept = {name: fields[name] for name in _KEPT if name in fields}  # an older text has no `left_out`
        return Document(path=path, sha256=sha256, passages=passages, **kept)

    def already_read(self, path: str, sha256: str, reader: int) -> Document | None:
        text_id = self._text_of(sha256, reader)
        return self.load(text_id, path, sha256) if text_id else None

    def _text_of(self, sha256: str, reader: int) -> str | None:
        text_id: str | None = self._db.value(
            "SELECT text_id FROM files WHERE sha256 = ? AND reader = ?", sha256, reader
        )
        return text_id

    def drop_unused(self) -> None:
        self._db.rows(
            "DELETE FROM texts WHERE id NOT IN (SELECT text_id FROM run_sources WHERE text_id NOT NULL) "
            "AND id NOT IN (SELECT text_id FROM precedents WHERE text_id NOT NULL)"
        )
