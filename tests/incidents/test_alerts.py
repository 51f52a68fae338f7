import json
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from incidents.reviews import export, outcome, requests, span

from verify_tui.incidents.reviews.alerts import Handled, Limits, read_payload, read_silences, triage, verify_alert
from verify_tui.schema import InputError

NOW = datetime(2027, 1, 15, 8, 30, tzinfo=UTC)
RAW = {
    "status": "firing",
    "labels": {"alertname": "HighErrorRate", "job": "shop/pay-service"},
    "startsAt": "2027-01-15T10:30:00.000000001+02:00",
    "endsAt": "0001-01-01T00:00:00Z",
    "fingerprint": "1a30",
}
[ALERT] = read_payload(json.dumps({"version": "4", "alerts": [RAW]}).encode()).alerts


def ago(minutes):
    return NOW - timedelta(minutes=minutes)


def silences(*matchers, **rest):
    times = {"startsAt": ago(5).isoformat(), "endsAt": ago(-5).isoformat()}
    return read_silences(json.dumps([{"matchers": matchers, **times, **rest}]).encode())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_payload_or_a_list_of_alerts(encoding):
    assert read_payload(json.dumps([RAW]).encode(encoding)).alerts == [ALERT]
    assert (ALERT.starts_at, ALERT.ends_at, ALERT.resolved) == (NOW, None, False)


@pytest.mark.parametrize(
    "data", [b"", b"{", b"3", b"{}", b"[" * 100_000, b"\xff\xfe\xfd", b'{"alerts": [{"labels": {}}]}']
)
def test_bad_files_are_named(data):
    for reader in (read_payload, read_silences):
        with pytest.raises(InputError, match=r"^a\.json is not"):
            reader(data, "a.json")


def test_repeats_the_cap_and_resolved_alerts():
    def reason(*history, alert=ALERT):
        return (triage(alert, NOW, history, [], Limits(max_runs=2)) or "run").partition(":")[0]

    other = Handled("other", ago(9), ago(9))
    assert reason(alert=replace(ALERT, resolved=True)) == "resolved"
    assert reason(Handled("1a30", NOW, ago(600))) == reason(Handled("1a30", ago(9), ago(9))) == "repeat"
    assert reason(Handled("1a30", ago(60), ago(60))) == reason(Handled("1a30", NOW, ago(1), "capped")) == "run"
    assert reason(other, other) == "capped"
    assert reason(other, replace(other, handled_at=ago(11)), replace(other, skipped="repeat")) == "run"


def test_silences():
    job = {"name": "job", "value": "shop/.*", "isRegex": True}
    assert triage(ALERT, NOW, [], silences(job, {"name": "env", "value": "prod", "isEqual": False})).startswith(
        "silenced"
    )
    assert triage(ALERT, ago(-6), [], silences(job)) is None
    for quiet in (silences(job | {"value": "shop"}), silences(job, status={"state": "expired"})):
        assert triage(ALERT, NOW, [], quiet) is None
    with pytest.raises(InputError):
        silences(job | {"value": "("})


def test_an_alert_is_verified_on_its_service_and_time():
    during, earlier = range(1790, 1798), range(8)

    def verdict(*spans, alert=ALERT):
        return outcome(verify_alert(alert, export(*spans))).verdict

    assert verdict(*requests(during, error="boom")) == "fail"
    assert (
        verdict(*requests(during), *requests(earlier, error="boom"), span(None, "ads", "x", 1.8e6, 1.8e6, True))
        == "pass"
    )
    assert verdict(*requests(earlier, error="boom")) == "uncertain"
    root = span(None, "web", "GET /", 1.8e6, 1.8e6 + 9)
    assert verdict(root, span(root, "pay", "Charge", 1.8e6, 1.8e6 + 5, True)) == "fail"
    slow = replace(ALERT, labels={"alertname": "HighLatency", "service": "pay"})
    assert verdict(*requests(during, work=300), alert=slow) == "uncertain"
    assert verdict(*requests(during, work=300), *requests(earlier), alert=slow) == "fail"
