from dataclasses import replace
from datetime import UTC, datetime

import pytest
from incidents.reviews import export, failed_checks, line, outcome, request, requests, span

from verify_tui.incidents.reviews.recurrence import compare, has_recurred
from verify_tui.telemetry import read_telemetry

FIXED = datetime(2027, 1, 15, 8, 0, 20, tzinfo=UTC)
SIGNATURE = "Order A-17 of user 9f8e7d6c timed out after 2000 ms"
CRASHES = requests(range(3), error="order B-2041 of user 0a1b2c3d timed out after 31ms")


@pytest.mark.parametrize("release", [{"since": FIXED}, {"version": "1.9"}])
@pytest.mark.parametrize(
    ("later", "verdict"),
    [
        (requests(range(30, 36), version="1.9"), "pass"),
        (requests(range(30, 36), error="card declined", version="1.9"), "pass"),
        (
            request(30, version="1.9") + request(40, error="order 5 of user 6 timed out after 1 s", version="1.10"),
            "fail",
        ),
        (request(30, error="timed out after 3 s: order 1 of user 2", version="1.9"), "uncertain"),
        ([span(None, "search", "Find", 30_000, 30_001, resource={"service.version": "1.9"})], "uncertain"),
        ([], "uncertain"),
    ],
)
def test_recurrence(release, later, verdict):
    assert outcome(has_recurred(SIGNATURE, export(*CRASHES, *later), **release)).verdict == verdict


def test_a_signature_in_logs():
    old, new = request(0), request(30)
    crash = line(old[2], "error", "java.lang.NullPointerException at Card.java:41")

    def verdict(*lines):
        return outcome(
            has_recurred("NullPointerException at Card.java:7", export(*old, *new, crash, *lines), FIXED)
        ).verdict

    assert verdict(line(new[2], "error", crash.body)) == "fail"
    assert verdict(line(new[2], "info", "charged")) == "pass"
    assert verdict() == verdict(line(new[2], "info", "charged"), replace(crash, time_ns=0)) == "uncertain"


def test_thin_evidence_lowers_a_pass():
    def confidence(signature, seconds):
        return outcome(has_recurred(signature, export(*CRASHES, *requests(seconds)), FIXED)).confidence

    assert confidence(SIGNATURE, range(30, 36)) == "high"
    assert confidence(SIGNATURE, [30]) == confidence("never seen", range(30, 36)) == "medium"
    assert "no words" in outcome(has_recurred("503", export(*CRASHES))).reason


def test_a_hidden_recurrence_fails_the_calculation():
    def hide(draft):
        wrong = replace(draft.assertion, figures=(0,)) if draft.claim.startswith("Since") else draft.assertion
        return draft.but(assertion=wrong, claim=wrong.sentence())

    assert "calculation" in failed_checks(outcome(has_recurred(SIGNATURE, export(*CRASHES)), hide))


@pytest.mark.parametrize(
    ("before", "after", "verdict"),
    [
        (CRASHES, requests(range(8)), "pass"),
        (CRASHES, requests(range(8)) + request(9, error="boom"), "fail"),
        (CRASHES, requests(range(8), work=400), "fail"),
        (CRASHES, [span(None, "search", "Find", 0, 1)], "uncertain"),
        (requests(range(8), work=200), requests(range(8)), "pass"),
        (requests(range(8)), requests(range(8)), "uncertain"),
    ],
)
def test_compare(before, after, verdict):
    assert outcome(compare(export(*before), export(*after))).verdict == verdict


def test_compare_on_real_exports(shared_data):
    def read(pattern):
        return [read_telemetry(path) for path in sorted((shared_data / "traces").glob(pattern))]

    serial, concurrent = read("otlp-json/hotrod-serial.json"), read("otlp-json/hotrod-concurrent.json")
    assert [outcome(compare(serial, after)).verdict for after in (concurrent, serial)] == ["pass", "fail"]
    faulty, healthy = read("trainticket/return-contacts/*"), read("trainticket/baseline/*")
    assert outcome(compare(faulty, healthy)).verdict == "pass"
    assert outcome(compare(healthy, faulty)).suspects[0].service == "ts-contacts-service"


@pytest.mark.parametrize("form", ["upstream sent HTTP {}", "call failed, status={}", "exited with code {}"])
def test_a_status_code_is_part_of_a_signature(form):
    def verdict(code):
        spans = [*requests(range(3), error=form.format(500)), *requests(range(30, 36), error=form.format(code))]
        return outcome(has_recurred(form.format(500), export(*spans), FIXED)).verdict

    assert (verdict(500), verdict(404)) == ("fail", "pass")
