"""Levels and times, as the usual libraries write them."""

import json
from datetime import UTC, datetime, timedelta, timezone
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verify_tui.telemetry import is_telemetry, levels, read_telemetry
from verify_tui.telemetry.times import instant_ns

NINE = int(datetime(2026, 3, 14, 9, tzinfo=UTC).timestamp()) * 10**9
LINES = """
error E0314 09:00:01.000001       1 pay.go:42] could not reach the ledger
fatal F20260314 09:00:01.000001 77 main.cc:9] check failed
warn  W0314 09:00:01.000001       1 pay.go:42] ERROR budget is low
error 2026-03-14T09:00:01.123Z\terror\tcontroller\tINFO fetch failed\t{"level": "info"}
info  2026-03-14T09:00:01.123Z\tinfo\tcontroller\tERROR count is 0
error 1773478801.123\tdpanic\tpay\tbad state
fatal 2026/03/14 09:00:01 [emerg] 7#7: bind() failed
error [Sat Mar 14 09:00:01.123456 2026] [proxy:error] [pid 7:tid 9] AH00959: worker disabled
fatal crit: Shop.Pay[0]
info  info: Microsoft.Hosting.Lifetime[14]
error [2026-03-14T09:00:01.123456+00:00] app.ERROR: card declined [] []
error [09:00:01 ERR] Card declined
fatal 2026-03-14 09:00:01.123 +01:00 [FTL] Host terminated
error 14-Mar-2026 09:00:01.123 SEVERE [main] org.apache.catalina.Startup.load failed
error <11>1 2026-03-14T09:00:01Z web pay 7 - - card declined
info  <14>Mar 14 09:00:01 web pay[7]: started
error <14>Mar 14 09:00:01 web pay[7]: ERROR card declined
error Mar 14 09:00:01 web sshd[7]: error: kex_exchange_identification
error Sat Mar 14 09:00:01 2026 daemon.err pay[7]: card declined
error ts=2026-03-14T09:00:01Z caller=pay.go:7 msg="retry at level=info" level=error
info  time="2026-03-14T09:00:01Z" level=info msg="ERROR rate is fine"
error t=2026-03-14T09:00:01+0000 lvl=eror msg=declined
error ERRO[0007] card declined
error 9:00AM ERR card declined
error E, [2026-03-14T09:00:01.123456 #7] ERROR -- : card declined
error 03-14 09:00:01.123  1234  1234 E Pay: card declined
error E/Pay     ( 1234): card declined
error 2026-03-14T09:00:01Z E! [outputs.http] refused
error 2026/03/14 09:00:01.123 [E] [pay.go:7] card declined
warn  1:M 14 Mar 2026 09:00:01.123 # Failed opening the RDB file
info  2026-03-14 09:00:01.123 UTC [7] LOG:  checkpoint complete
fatal 2026-03-14 09:00:01.123 UTC [7] app@shop FATAL:  too many connections
info  2026-03-14T09:00:01.123456Z 0 [Note] [MY-010116] [Server] starting
error [2026-03-14 09:00:01.123][7][error][upstream] no healthy host
error [2026-03-14T09:00:01Z ERROR pay::card] declined
error [2026-03-14 09:00:01,123: ERROR/ForkPoolWorker-1] Task raised
error ERROR:pay.card:declined
fatal 2026-03-14 09:00:01,123 - pay - CRITICAL - out of memory
error 2026-03-14 09:00:01.123 | ERROR    | pay:charge:7 - declined
error 2026-03-14 09:00:01.1234|Error|Shop.Pay|declined
error 2026-03-14T09:00:01.123Z error: card declined
error 2026-03-14 09:00:01 error card declined
info  2026-03-14 09:00:01 [alert] INFO rules loaded
info  2026-03-14 09:00:01 INFO  [error-handler] started, 0 FAIL
fatal [14-Mar-2026 09:00:01 UTC] PHP Fatal error:  Allowed memory size exhausted
error npm ERR! code ELIFECYCLE
error 2026-03-14 09:00:01 错误 支付失败
error 2026-03-14T09:00:01Z stderr F E0314 09:00:01.000001 1 pay.go:42] lost
error 2026-03-14T09:00:01.000000000Z E0314 09:00:01.000001 1 pay.go:42] lost
error pay-1  | fail: Shop.Pay[0]
error 2026-03-14T09:00:01.123Z\t8f1e-4c2a\tERROR\tInvoke Error
error 2026-03-14 09:00:01 - shop - error - card declined
info  2026-03-14 09:00:01 alert INFO rules loaded
none  2026-03-14 09:00:01 AUDIT could not read the INFO file
none  2026-03-14 09:00:01 the nightly job saw no error
none  10.0.0.7 - - [14/Mar/2026:09:00:01 +0000] "GET /error HTTP/1.1" 200 5
"""


def logs(text):
    return read_telemetry(Path("app.log"), text.encode()).logs


@pytest.mark.parametrize("case", LINES.strip().splitlines())
def test_a_line_has_its_level(case):
    assert [log.level or "none" for log in logs(case[6:])] == [case[:5].strip()]


@pytest.mark.parametrize(
    ("fields", "level"),
    [
        ({"level": 40, "pid": 1, "hostname": "a"}, "warn"),
        ({"level": 50}, "error"),
        ({"level": 40}, ""),
        ({"severity": 3}, "error"),
        ({"levelno": 40}, "error"),
        ({"level": 40, "levelname": "ERROR"}, "error"),
        ({"level": 400, "channel": "app"}, "error"),
        ({"severity": 400}, "warn"),
        ({"severity": "EMERGENCY"}, "fatal"),
        ({"severity": "DEFAULT"}, ""),
        ({"level": 1000}, "error"),
        ({"level_value": 40000}, "error"),
        ({"level": 3}, ""),
        ({"level": 3, "short_message": "a"}, "error"),
        ({"PRIORITY": "3"}, "error"),
        ({"LogLevel": 4, "Category": "Shop"}, "error"),
        ({"level": "ERROR+2"}, "error"),
        ({"log": {"level": "warning"}}, "warn"),
        ({"@t": "2026-03-14T09:00:00Z", "@mt": "Started"}, "info"),
        ({"@t": "2026-03-14T09:00:00Z", "@mt": "Lost", "@l": "Fatal"}, "fatal"),
        ({"s": "E", "c": "NETWORK"}, "error"),
        ({"status": "error"}, "error"),
        ({"status": "error", "level": 30, "pid": 1}, "info"),
        ({"severityNumber": 17, "severityText": "whatever"}, "error"),
        ({"level": "AUDIT"}, ""),
    ],
    ids=str,
)
def test_a_json_record_has_its_level(fields, level):
    assert [log.level for log in logs(json.dumps({"message": "a", "time": 1773478800} | fields))] == [level]


@pytest.mark.parametrize(
    ("rest", "found"),
    [
        ("  port: 80\n}", "info"),
        ("something else was printed", "info none"),
        ("Traceback (most recent call last):\n  File 'a.py', line 1\nKeyError: 'a'", "info error"),
        ('Exception in thread "main" java.lang.Error\n\tat a.B.c(B.java:1)', "info error"),
        ("09:00:01 WARN retrying\njava.io.IOException: reset\n\tat a.B.c(B.java:1)\nCaused by: x", "info warn"),
        ("09:00:01 ERROR failed\nSELECT 1\nfatal error: all goroutines are asleep", "info error fatal"),
        ("Mar 14, 2026 9:00:01 AM com.shop.Pay charge\nSEVERE: declined", "info error"),
        ("fail: Shop.Pay[0]\n      System.Exception: declined\ninfo: Shop.Pay[0]\n      done", "info error info"),
        ('{"level": "error", "msg": "declined"}\n{"level": "info", "msg": "cut o', "info error info"),
        ("Error connecting to the ledger", "info error"),
        ("09:00:01 WARN slow\nError: refused", "info warn error"),
        ("    ERROR the child process died", "info error"),
    ],
)
def test_a_line_never_borrows_a_healthy_level(rest, found):
    assert [log.level or "none" for log in logs(f"09:00:00 INFO started\n{rest}\n")] == found.split()


def test_a_broken_line_of_json_is_named_and_the_rest_are_read():
    whole = '{"level": "info", "msg": "fine"}\n'
    read = read_telemetry(
        Path("a.json"), f'"cut"}}\n{whole}{{"level": "error", "msg": "a 9" plate"}}\n{whole}'.encode()
    )
    assert [log.level for log in read.logs] == ["", "info", "error", "info"]
    assert [(gap.hides, "line 3" in gap.text) for gap in read.left_out] == [(("logs",), True)]


@pytest.mark.parametrize("name", ["billing.log.1", "billing-2026-03-14.log", "billing20260314.log", "billing_001.log"])
def test_a_rotated_log_is_of_the_same_service(name):
    assert [log.service for log in read_telemetry(Path(name), b"whatever it says").logs] == ["billing"]


@pytest.mark.parametrize(
    "text", ["\x1b[2m09:00:00\x1b[0m \x1b[31mERR\x1b[0m lost\n", "\0" * 4096 + "09:00:00 ERROR lost\n"], ids=range(2)
)
def test_colours_and_the_hole_of_a_rotation_are_passed_over(text):
    assert [log.level for log in logs(text)] == ["error"]


def test_a_banner_is_named_and_raises_no_doubt():
    read = read_telemetry(Path("a.log"), b"  /\\\\ / ___'_ __ _ _(_)_\n :: Shop ::  (v3)\n09:00:00 INFO started\n")
    assert ([log.level for log in read.logs], [gap.hides for gap in read.left_out]) == (["info"], [()])


@pytest.mark.parametrize(
    "time",
    [
        "2026-03-14 02:00:00 PDT",
        "2026-03-14 10:00:00,000 CET",
        "2026-03-14 17:00:00 +0800 CST",
        "2026-03-14 06:00:00-03",
        "2026-03-14 02:00:00  PT",
        "2026-03-14 14:30:00 GMT+5:30",
        "2026-03-14T10:00:00+01:00[Europe/Paris]",
        "2026-03-14 05:00:00 America/New_York",
        "2026-03-14 18:00:00 (JST)",
        "14/Mar/2026:10:00:00 +0100",
        "Sat Mar 14 05:00:00 EDT 2026",
        "Sat, 14 Mar 2026 09:00:00 GMT",
        "Mar 14, 2026 9:00:00 AM",
        "03/14/2026 08:00:00 PM AEDT",
        "14.03.2026 10:00:00 MEZ",
        "1773478800",
    ],
)
def test_a_time_is_read_in_its_zone(time):
    assert instant_ns(time) == NINE
    assert [(log.time_ns, log.level) for log in logs(f"{time} ERROR declined")] == [(NINE, "error")]


@pytest.mark.parametrize(
    "time", ["2026-03-14 09:00:00 CST", "2026-03-14 09:00:00 IST", "03/04/2026 09:00:00", "Mar 14 09:00:00"]
)
def test_a_time_that_could_be_two_is_unknown(time):
    assert [(log.time_ns, log.level) for log in logs(f"{time} ERROR declined")] == [(0, "error")]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("alert.eml", "2026-03-14 09:00:00 ERROR down\n" * 9),
        ("-", "From: ops@example.com\nSubject: Outage\n\n" + "2026-03-14 09:00:00 ERROR down\n" * 9),
        ("terms.txt", "NOTICE: Fees are due.\nWARNING: Late fees apply.\n"),
    ],
    ids=range(3),
)
def test_mail_and_notices_are_not_logs(name, text):
    assert not is_telemetry(Path(name), text.encode())


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.datetimes(datetime(1990, 1, 1), datetime(2099, 1, 1)),
    st.integers(-48, 56),
    st.sampled_from(
        ["%Y-%m-%dT%H:%M:%S%z", "%d/%b/%Y:%H:%M:%S %z", "%b %d, %Y %I:%M:%S %p %z", "%d.%m.%Y %H:%M:%S %z"]
    ),
)
def test_any_time_survives_being_written(wall, quarters, layout):
    moment = wall.replace(microsecond=0, tzinfo=timezone(timedelta(minutes=15 * quarters)))
    assert instant_ns(moment.strftime(layout)) == int(moment.timestamp()) * 10**9


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.sampled_from(levels.LEVELS), st.text(st.characters(categories=["L", "N", "P", "Zs"]), max_size=30))
def test_no_message_changes_the_level_before_it(level, message):
    assert [log.level for log in logs(f"2026-03-14T09:00:00Z {level.upper()} {message}")] == [level]
