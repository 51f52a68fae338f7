"""Watching a folder for Alertmanager payloads, and verifying each alert against the traces."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from verify_tui.incidents.reviews.alerts import (
    Alert,
    Handled,
    Limits,
    read_payload,
    read_silences,
    triage,
    verify_alert,
)
from verify_tui.incidents.wording import counted, printable
from verify_tui.schema import InputError, Outcome
from verify_tui.store.alerts import AlertLog, AlertRow

if TYPE_CHECKING:
    from .workspace import Files, Workspace

_SETTLING_SECONDS = 2  # a file that is younger and unreadable may still be being written


@dataclass(frozen=True)
class Entry:
    name: str
    skipped: str | None
    outcome: Outcome | None = None

    @property
    def unverified(self) -> bool:
        """An alert may be firing that nothing was said about, so the round is no pass."""
        return (self.skipped or "").startswith(("truncated:", "capped:", "unreadable:"))


class AlertWatch:
    def __init__(
        self,
        workspace: "Workspace",
        folder: Path,
        files: "Files",
        silences: Path | None = None,
        max_runs: int = 10,
        minutes: int = 10,
    ) -> None:
        self._workspace = workspace
        self._folder = folder
        self._files = files
        self._silences = silences
        self._limits = Limits(max_runs, timedelta(minutes=minutes))
        self._log = AlertLog(workspace.database, workspace.project)
        self._rows = self._log.rows()
        self._seen = {row.payload for row in self._rows}
        self._finished: set[str] = set()

    def log(self) -> Iterator[Entry]:
        for row in self._rows:
            saved = row.run_id and self._workspace.history.find(1, words=row.run_id)
            outcome = self._workspace.history.load(row.run_id) if saved and row.run_id else None
            yield Entry(
                f"{row.handled_at} {row.name}", row.skipped or (None if outcome else "its run was deleted"), outcome
            )

    def poll(self, last: bool = False) -> Iterator[Entry]:
        """Handle the payloads that are new, oldest first. The `last` round also names those not yet whole."""
        for status, path in self._payload_files():
            name = printable(path.name)
            file = f"{os.fsencode(path.absolute()).decode(errors='replace')}:{status.st_mtime_ns}:{status.st_size}"
            if file in self._finished or file in self._seen:
                continue
            try:
                payload = read_payload(path.read_bytes(), name)
            except (InputError, OSError) as error:
                why = f"unreadable: {error.strerror if isinstance(error, OSError) else error}"
                if abs(time.time() - status.st_mtime) > _SETTLING_SECONDS:
                    yield self._record(file, name, None, why)
                elif last:
                    yield Entry(name, why)
                continue
            for number, alert in enumerate(payload.alerts):
                if f"{file}:{number}" not in self._seen:
                    yield self._handle(f"{file}:{number}", alert)
            if payload.truncated and f"{file}:truncated" not in self._seen:
                lost = counted(payload.truncated, "more alert")
                why = f"truncated: the sender left out {lost}, which cannot be verified. Raise its max_alerts"
                yield self._record(f"{file}:truncated", name, None, why)
            self._finished.add(file)

    def _payload_files(self) -> list[tuple[os.stat_result, Path]]:
        silences, found = self._silences and self._silences.resolve(), []
        for path in self._folder.iterdir():
            with suppress(FileNotFoundError):  # whatever drops them may clear them away too
                if path.suffix.lower() == ".json" and path.is_file() and path.resolve() != silences:
                    found.append((path.stat(), path))
        return sorted(found, key=lambda entry: (entry[0].st_mtime_ns, entry[1]))

    def _handle(self, payload: str, alert: Alert) -> Entry:
        history = [
            Handled(row.fingerprint, datetime.fromisoformat(row.starts_at), datetime.fromisoformat(row.handled_at))
            for row in self._rows
            if row.starts_at and not row.skipped
        ]
        silences = read_silences(self._silences.read_bytes(), self._silences.name) if self._silences else []
        name = alert.labels.get("alertname", alert.fingerprint)
        if skipped := triage(alert, datetime.now(UTC), history, silences, self._limits):
            return self._record(payload, name, alert, skipped)
        traces = self._workspace.traces
        exports = traces.open(self._files)  # afresh, as a collector may still be adding to them
        return self._record(
            payload, name, alert, None, traces.run(verify_alert(alert, exports), exports, "alert").result()
        )

    def _record(
        self, payload: str, name: str, alert: Alert | None, skipped: str | None, outcome: Outcome | None = None
    ) -> Entry:
        fingerprint, starts_at = (alert.fingerprint, alert.starts_at.isoformat()) if alert else ("", None)
        now = datetime.now(UTC).isoformat(timespec="seconds")
        row = AlertRow(payload, name, fingerprint, starts_at, now, skipped, outcome.id if outcome else None)
        self._log.add(row)
        self._rows.append(row)
        self._seen.add(payload)
        return Entry(name, skipped, outcome)
