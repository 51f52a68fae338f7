"""A question in the app: its answer, its deciding words and its witnesses."""

from types import SimpleNamespace

import pytest
from asking import DECIDING, LONG_STEP, QUESTION, script_question
from driving import drive, press, screen_text, settle
from scripted import SUPPLY

from verify_tui.tui import VerifyApp
from verify_tui.tui.grid import Grid


@pytest.fixture
def app(workspace, monkeypatch):
    script_question(workspace, monkeypatch)
    return VerifyApp(workspace, [SUPPLY])


def underlined(widget):
    strips = widget.render_lines(widget.outer_size.region)
    return " ".join(part.text for strip in strips for part in strip if part.style and part.style.underline)


def test_a_question(snap_compare, app, monkeypatch):
    monkeypatch.setattr("verify_tui.workspace.run.secrets.token_hex", lambda size: "0123456789ab")
    monkeypatch.setattr("verify_tui.presentation.usage_line", lambda usage: "0.1 s")

    async def before(pilot):
        await settle(pilot)
        await press(pilot, f"={QUESTION}", "enter", "ctrl+n", "right")
        text = screen_text(app)
        assert "→ No  ●●○" in text and "No · Can we" in text and "Proposed by the checker" in text
        app.clear_notifications()
        await settle(pilot)

    assert snap_compare(app, terminal_size=(170, 36), run_before=before)


def test_a_small_window_shows_the_deciding_words_and_all_of_a_long_step(app):
    async def scenario(pilot):
        view = app.main.run_view
        await press(pilot, f"={QUESTION}", "enter")
        assert underlined(view.evidence.document) == DECIDING
        view.steps.focus()
        seen = ""
        for key in ("home", "down"):
            await press(pilot, key)
            assert view.steps.current.step == 1
            seen += " ".join(strip.text for strip in view.steps.render_lines(view.steps.outer_size.region))
        assert all(word in seen for word in LONG_STEP.split())
        await press(pilot, "down")
        assert view.steps.current.step == 2

    drive(app, scenario, (80, 24))


def test_a_typed_column_answers_and_a_playbook_check_keeps_its_mark(app):
    asked = app.workspace.check(QUESTION, [SUPPLY]).result()
    row = SimpleNamespace(cells={"asked": asked, "check": asked.but(passing=["supported"])})

    async def scenario(pilot):
        await app.screen.mount(grid := Grid())
        cells = ["".join(part.text for part in grid._cell(row, column, False)).strip() for column in row.cells]
        assert cells == ["→●●○ No", "✗●●○ no"]

    drive(app, scenario)
