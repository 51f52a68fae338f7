import json
import os

from click.testing import CliRunner
from scripted import CHECKOUT

from verify_tui.cli import cli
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


def watch_once(folder, payload):
    (folder / "payload.json").write_text(json.dumps(payload))
    done = CliRunner().invoke(cli, ["watch", str(folder), str(CHECKOUT), "--once"], standalone_mode=False)
    return done.return_value, done.stdout


def test_alerts_that_the_sender_left_out_are_named_once_and_are_no_pass(tmp_path):
    resolved = {"status": "resolved", "startsAt": "2026-01-01T00:00:00Z", "labels": {"alertname": "Slow"}}
    code, printed = watch_once(tmp_path, {"version": "4", "truncatedAlerts": 7, "alerts": [resolved]})
    assert code == 3 and "payload.json: skipped: truncated: the sender left out 7 more alerts" in printed
    with Workspace() as workspace:
        assert list(AlertWatch(workspace, tmp_path, [CHECKOUT]).poll()) == []
    assert watch_once(tmp_path, {"version": "4", "truncatedAlerts": 0, "alerts": [resolved]})[0] == 0
    assert watch_once(tmp_path, {"alerts": "cut off"})[0] == 3


def test_an_alert_that_alertmanager_suppresses_is_not_run(tmp_path):
    def listed(name, state, **causes):
        status = {"state": state, "silencedBy": [], "inhibitedBy": [], "mutedBy": []} | causes
        return {"status": status, "startsAt": "2026-01-01T00:00:00Z", "labels": {"alertname": name}}

    alerts = [listed("a", "suppressed", silencedBy=["1"]), listed("b", "suppressed", inhibitedBy=["2"])]
    silenced, inhibited, active = watch_once(tmp_path, [*alerts, listed("c", "active")])[1].splitlines()
    assert silenced == "a: skipped: suppressed: Alertmanager lists it as silenced"
    assert inhibited.endswith("as inhibited") and active.startswith("c: ? uncertain")
