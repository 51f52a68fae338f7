"""The connection: private to its owner, shared safely between processes, with errors that name their cause."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from verify_tui.paths import expanded
from verify_tui.schema import InputError, StoreError
from verify_tui.writing import replacing

VERSION = 3  # the number of migrations
OLDEST_SQLITE = (3, 24, 0)  # for ON CONFLICT. RHEL 9 has 3.34, so use nothing from 3.35 on, such as RETURNING.
REMOVED = "This run's source or project was removed while it ran, so nothing more of it is saved."
_BUSY_SECONDS = 30
_CAUSES = {
    "SQLITE_FULL": "the disk is full. Free some space; nothing that was saved is lost",
    "SQLITE_IOERR": "it cannot be read or written. The disk may be full; nothing that was saved is lost",
    "SQLITE_READONLY": "it or its folder is read-only. Give another with --db",
    "SQLITE_CANTOPEN": "it cannot be opened. Check that its folder is writable, or give another with --db",
    "SQLITE_NOTADB": "it is not a database. Give another with --db",
    "SQLITE_CORRUPT": "it is damaged. Restore a backup, or give another with --db",
    "SQLITE_BUSY": f"another program has held it for {_BUSY_SECONDS} seconds",
}


def require_sqlite() -> str:
    """Says which SQLite this Python has and which is needed, and raises that if it is too old."""
    versions = f"SQLite is {sqlite3.sqlite_version}, and {'.'.join(map(str, OLDEST_SQLITE[:2]))} or later is needed"
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise StoreError(f"{versions}. Use a Python that has a newer one.")
    return versions


class Database:
    def __init__(self, path: Path) -> None:
        require_sqlite()
        self.path = path
        self._local = threading.local()  # a connection for each thread, so that reading never waits for writing
        self._connections: list[sqlite3.Connection] = []
        try:
            path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            if not path.exists():  # SQLite gives its journal files the same mode
                os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
        except OSError as error:
            raise StoreError(
                f"The database {path} cannot be created: {error.strerror}. Give another with --db."
            ) from None
        self._migrate()

    def rows(self, sql: str, *parameters: Any) -> list[sqlite3.Row]:
        with self._explained():
            return self._connection.execute(sql, parameters).fetchall()

    def change(self, sql: str, *parameters: Any) -> int:
        """Returns how many rows were changed."""
        with self._explained():
            return self._connection.execute(sql, parameters).rowcount

    def value(self, sql: str, *parameters: Any) -> Any:
        return next((row[0] for row in self.rows(sql, *parameters)), None)

    def insert(self, table: str, on_conflict: str = "ABORT", **values: Any) -> None:
        marks = ", ".join("?" * len(values))
        self.rows(f"INSERT OR {on_conflict} INTO {table} ({', '.join(values)}) VALUES ({marks})", *values.values())

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing. It takes the write lock at once, so that what it reads cannot change under it."""
        if self._connection.in_transaction:
            yield
            return
        with self._explained(), self._connection as connection:
            connection.execute("BEGIN IMMEDIATE")
            yield

    def scrub(self) -> None:
        """Leave no trace of deleted rows in the file or its journal."""
        try:
            self.rows("VACUUM")
        except StoreError as error:
            raise StoreError(f"It is deleted, but not yet wiped. Run this again later. {error}") from error
        if self.value("PRAGMA wal_checkpoint(TRUNCATE)"):
            raise StoreError(
                "It is deleted, but not yet wiped: another program is reading the database. Run this again."
            )

    def backup(self, target: Path) -> None:
        if (file := expanded(target)).exists() and (not file.is_file() or file.stat().st_size):
            raise InputError(f"{target} exists, and a backup replaces nothing. Name a new file.")
        with (
            replacing(target, private=True) as partial,
            self._explained(target),
            closing(sqlite3.connect(partial)) as copy,
        ):
            self._connection.backup(copy)

    def close(self) -> None:
        for connection in self._connections:
            connection.close()

    @property
    def _connection(self) -> sqlite3.Connection:
        if not hasattr(self._local, "connection"):
            with self._explained():
                connection = sqlite3.connect(self.path, _BUSY_SECONDS, isolation_level=None, check_same_thread=False)
                self._connections.append(connection)
                connection.row_factory = sqlite3.Row
                connection.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")
            self._local.connection = connection
        found: sqlite3.Connection = self._local.connection
        return found

    @contextmanager
    def _explained(self, path: Path | None = None) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            whole_name = getattr(error, "sqlite_errorname", "")
            if whole_name == "SQLITE_CONSTRAINT_FOREIGNKEY":  # another program has deleted what the row belongs to
                raise StoreError(REMOVED) from error
            name = "_".join(whole_name.split("_")[:2])
            if name not in _CAUSES:
                raise
            raise StoreError(f"The database {path or self.path} cannot be used: {_CAUSES[name]}.") from error
        except UnicodeEncodeError as error:
            raise InputError(f"{error.object[:80]!a} is not valid UTF-8 text.") from None

    def _migrate(self) -> None:
        version, tables = self.rows(
            "SELECT user_version, (SELECT count(*) FROM sqlite_master) FROM pragma_user_version"
        )[0]
        if tables and not self.value("SELECT 1 FROM sqlite_master WHERE name = 'run_sources'"):
            raise StoreError(f"{self.path} is another program's database. Give another with --db.")
        if version > VERSION:
            raise StoreError(f"{self.path} was written by a newer verify-tui. Upgrade, or give another with --db.")
        if version == VERSION:
            return
        # Imported only when there is something to migrate: it would add a third to the time that `history` takes.
        import sqlite_utils

        from .migrations import migrations

        self._use_journal()
        with self.transaction():
            self._connection.row_factory = None
            migrations.apply(sqlite_utils.Database(self._connection, execute_plugins=False))
            self._connection.row_factory = sqlite3.Row
            self.rows(f"PRAGMA user_version = {VERSION}")

    def _use_journal(self) -> None:
        """SQLite does not wait for its lock here, so two programs that create the file together must take turns."""
        for tries_left in reversed(range(50)):
            try:
                self.rows("PRAGMA journal_mode = WAL")
                return
            except StoreError as error:
                if not tries_left or "BUSY" not in getattr(error.__cause__, "sqlite_errorname", ""):
                    raise
                time.sleep(0.1)
