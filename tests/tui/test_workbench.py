"""An export's first screen, its list of traces and the waterfall."""

import pytest
from driving import drive, press, screen_text
from incidents.reviews import requests
from scripted import CHECKOUT

from verify_tui.tui import VerifyApp


@pytest.mark.parametrize("size", [(80, 24), (160, 45)])
def test_from_opening_an_export_to_a_postmortem(workspace, tmp_path, size):
    async def scenario(pilot):
        assert "all requests" in screen_text(pilot.app) and "most likely in pay" in screen_text(pilot.app)
        await press(pilot, "ctrl+t", "c", "down", "enter")
        outcome = pilot.app.main.run_view.outcome
        assert (outcome.claim, outcome.verdict) == ("count ((requests) & failed_requests) = 9", "pass")
        await press(pilot, "ctrl+t", "e", f"={tmp_path / 'draft.html'}", "enter")
        assert "Postmortem draft: fault in pay" in (tmp_path / "draft.html").read_text()

    spans = [*requests(range(30)), *requests(range(30, 39), error="declined")]
    rows = [
        f"{s.trace_id},{s.span_id},{s.parent_id or ''},{s.service},{s.name},{s.start_ns},{s.end_ns},{s.status}"
        for s in spans
    ]
    (tmp_path / "spans.csv").write_text("\n".join(["trace_id,span_id,parent_id,service,name,start,end,status", *rows]))
    drive(VerifyApp(workspace, [tmp_path / "spans.csv"]), scenario, size)


def test_a_row_opens_its_traces_to_sort_and_filter(workspace):
    async def scenario(pilot):
        await press(pilot, "ctrl+t", "enter")
        listed = pilot.app.screen.list
        assert len(listed.lines) == 4 and listed.lines[0].errors
        await press(pilot, "s", "down", "down", "enter")
        assert [line.start_ns for line in listed.lines] == sorted(line.start_ns for line in listed.lines)
        await press(pilot, "slash", "=refund", "enter")
        assert len(listed.lines) == 1 and pilot.app.screen.waterfall.current.name.endswith("Refund")

    drive(VerifyApp(workspace, [CHECKOUT]), scenario)


def test_the_waterfall_fills_the_screen_folds_and_zooms(workspace):
    async def scenario(pilot):
        await press(pilot, "ctrl+t", "enter", "enter", "f2", "home")
        waterfall = pilot.app.screen.waterfall
        rows = waterfall.count
        assert waterfall.outer_size.height >= 39 and "self" in screen_text(pilot.app)
        await press(pilot, "space")
        assert waterfall.count == 1 and "▸" in screen_text(pilot.app)
        await press(pilot, "space", "down")
        axis = screen_text(pilot.app).splitlines()[1]
        await press(pilot, "z")
        assert waterfall.count == rows and screen_text(pilot.app).splitlines()[1] != axis
        await press(pilot, "z")
        assert screen_text(pilot.app).splitlines()[1] == axis

    drive(VerifyApp(workspace, [CHECKOUT]), scenario)


def test_search_lists_its_hits(workspace):
    async def scenario(pilot):
        await press(pilot, "ctrl+n", "slash", "=refund", "enter")
        assert "Matches: " in screen_text(pilot.app)
        await press(pilot, "enter")
        assert pilot.app.main.run_view.evidence.waterfall.current.name.endswith("Refund")

    drive(VerifyApp(workspace, [CHECKOUT]), scenario)
