"""Pastes, doubled keys and tiny windows."""

import json
import sys

import pexpect
import pytest
from driving import drive, press, screen_text, settle
from scripted import CHECKOUT
from textual import events

from verify_tui.tui import VerifyApp
from verify_tui.workspace import Workspace

pytestmark = pytest.mark.usefixtures("real_models")

RUN = ("=checkout never triggers a refund", "enter", "ctrl+n")


async def burst(pilot, *keys):
    """All in one read from the terminal, with no redraw between them."""
    for key in keys:
        pilot.app.post_message(events.Key(key, None))
    await settle(pilot)


async def paste(pilot, text):
    pilot.app.post_message(events.Paste(text))
    await settle(pilot)


def test_a_paste_keeps_all_its_lines(workspace):
    async def scenario(pilot):
        await paste(pilot, "\ncheckout\r\n  never triggers\ra refund\n")
        await press(pilot, "enter", "ctrl+n", "r")
        await paste(pilot, "the order was cancelled,\n可以退\n款")
        await press(pilot, "enter")

    drive(VerifyApp(workspace, [CHECKOUT]), scenario)
    run, _diagnosis = workspace.history.find()
    assert (run.claim, run.verdict) == ("checkout never triggers a refund", "fail")
    assert workspace.history.trail(run.id)[0].reason == "the order was cancelled, 可以退款"


def test_enter_after_an_audit_runs_nothing(workspace, tmp_path):
    (tmp_path / "chain.json").write_text(json.dumps([{"type": "conclusion", "claim": "checkout calls payment"}]))

    async def scenario(pilot):
        await press(pilot, "enter")
        assert "(audit of chain.json)" in screen_text(pilot.app)

    drive(VerifyApp(workspace, [CHECKOUT], chain=str(tmp_path / "chain.json")), scenario)
    assert [workspace.history.load(run.id).mode for run in workspace.history.find()] == ["audit"]


@pytest.mark.parametrize(
    ("opening", "key", "rulings"),
    [
        (("r", "=wrong"), "enter", 1),
        (("d",), "enter", 1),
        (("r",), "escape", 0),
        (("f1",), "enter", 0),
        (("ctrl+r",), "escape", 0),
        (("ctrl+p",), "escape", 0),
    ],
)
def test_a_doubled_key_closes_one_screen_once(workspace, opening, key, rulings):
    async def scenario(pilot):
        await press(pilot, *RUN, *opening)
        await burst(pilot, key, key, key)
        assert pilot.app.screen is pilot.app.main

    drive(VerifyApp(workspace, [CHECKOUT]), scenario)
    assert len(workspace.history.trail(workspace.history.find()[0].id)) == rulings


def test_a_tiny_window_takes_every_key(workspace):
    async def scenario(pilot):
        for opening in (("down",), ("escape", *RUN), ("tab", "s"), ("escape", "ctrl+p")):
            await press(pilot, *opening)
            await burst(pilot, "pagedown", "pageup", "end", "home")
        assert pilot.app.main.run_view.outcome.verdict == "fail"

    drive(VerifyApp(workspace, [CHECKOUT]), scenario, (20, 5))


def test_ruling_on_a_run_that_another_program_has_deleted_is_explained(workspace):
    async def scenario(pilot):
        await press(pilot, *RUN)
        with Workspace() as other_window:
            other_window.delete_source(CHECKOUT)
        await press(pilot, "a")
        assert "No run has an id" in screen_text(pilot.app)

    drive(VerifyApp(workspace, [CHECKOUT]), scenario)


def test_a_byte_that_is_not_utf8_is_shown_as_unknown():
    app = pexpect.spawn(sys.executable, ["-c", "from verify_tui.cli import main; main()", str(CHECKOUT)], timeout=60)
    app.expect_exact("Suggested claims")
    app.send(b"caf\xe9 x")
    app.expect_exact("\ufffd".encode())
    app.sendcontrol("q")
    assert b"Traceback" not in app.read()
