import json
import os

from scripted import CHECKOUT

from verify_tui.workspace import Workspace
from verify_tui.workspace.alerts import AlertWatch


def drop(folder, name, fingerprint):
    alert = {
        "status": "firing",
        "fingerprint": fingerprint,
        "startsAt": "2026-01-01T00:00:00Z",
        "labels": {"alertname": name, "service": "payment"},
    }
    (folder / f"{name}.json").write_text(json.dumps({"version": "4", "alerts": [alert]}))


def test_repeats_and_the_cap_hold_across_restarts_and_are_recorded(tmp_path):
    def poll():
        with Workspace() as workspace:
            return [
                (entry.name, (entry.skipped or "ran").partition(":")[0])
                for entry in AlertWatch(workspace, tmp_path, [CHECKOUT], max_runs=2).poll()
            ]

    drop(tmp_path, "a", "one")
    assert poll() == [("a", "ran")]
    for name, fingerprint in (("b", "one"), ("c", "two"), ("d", "three")):
        drop(tmp_path, name, fingerprint)
    (tmp_path / "e.json").write_text("{")
    os.utime(tmp_path / "e.json", (0, 0))
    assert poll() == [("e.json", "unreadable"), ("b", "repeat"), ("c", "ran"), ("d", "capped")]
    assert poll() == []
    with Workspace() as workspace:
        assert len(list(AlertWatch(workspace, tmp_path, [CHECKOUT]).log())) == 5
