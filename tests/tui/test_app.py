"""The app as a user drives it. Snapshots use runs that need no model, so they are the same on every machine."""

import asyncio
import itertools
import shutil
import threading
from pathlib import Path

import pytest
from driving import drive, press, screen_text, settle
from scripted import CHECKOUT, LEASE, ROOT, SUPPLY, ScriptedDrafter, conclusion, observation

from verify_tui.chain import Job
from verify_tui.contracts.text.clauses import cite
from verify_tui.schema import Cancelled, Draft
from verify_tui.tui import VerifyApp
from verify_tui.tui.text import wrapped
from verify_tui.tui.tour import STOPS, TourApp


@pytest.fixture
def steady(monkeypatch):
    """No id, time or duration that differs from run to run."""
    ids = itertools.count(0x0123456789AB)
    monkeypatch.setattr("verify_tui.workspace.run.secrets.token_hex", lambda size: f"{next(ids):012x}")
    monkeypatch.setattr("verify_tui.presentation.usage_line", lambda usage: "0.1 s")
    monkeypatch.setattr("textual.widgets.Input.cursor_blink", False)


@pytest.fixture
def scripted_contract(workspace, monkeypatch):
    """A chain on the supply agreement with a redraft, an assumption and a lowering."""
    from scripted import PlainGrounds

    document = workspace.sources.open(SUPPLY)
    workspace.sources.keep(document)
    law, cap = (
        next(cite(document, p.start, p.end, "fail") for p in document.passages if p.label == label)
        for label in ("15.1", "9.1")
    )

    class Grounds(PlainGrounds):
        def content_at(self, ref):
            return document.text[slice(*document.locate(ref))]

    def prepare(claim, *rest):
        drafter = ScriptedDrafter(
            observation(cap).but(claim="Liability is capped at [b]US$150,000[/b]."),
            [
                observation(law, assertion="wrong").but(claim="PRC law governs."),
                observation(law, assertion=0.97).but(claim="Hong Kong law governs."),
            ],
            Draft(
                type="inference",
                claim="The cap holds.",
                depends_on=[1, 2],
                assumptions=["No statute overrides the cap."],
            ),
            conclusion(3, finding="contradicted").but(claim="Liability is not unlimited."),
        )
        return Job(claim, [drafter], Grounds(), sources=[document])

    monkeypatch.setattr(workspace, "_check", prepare)
    monkeypatch.setattr(workspace.library, "lacking", lambda names=(): [])
    monkeypatch.setattr(workspace, "warm_up", lambda: None)
    return workspace


@pytest.mark.parametrize(
    ("size", "theme"), [((80, 24), "textual-light"), ((200, 60), "textual-dark")], ids=["small", "large"]
)
def test_a_contract_run(snap_compare, scripted_contract, steady, size, theme):
    async def before(pilot):
        pilot.app.theme = theme
        await settle(pilot)
        await press(pilot, "=Liability is unlimited", "enter", "ctrl+n")
        assert pilot.app.main.run_view.outcome.verdict == "fail"
        assert "Claimed high, lowered to medium" in screen_text(pilot.app)

    assert snap_compare(VerifyApp(scripted_contract, [SUPPLY]), terminal_size=size, run_before=before)


def test_a_trace_run_without_colour(snap_compare, workspace, steady, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")

    async def before(pilot):
        await settle(pilot)
        await press(pilot, '=never { resource.service.name = "checkout" } >> { name =~ ".*Refund" }', "enter")
        assert "✗ FAIL" in screen_text(pilot.app)
        assert pilot.app.main.run_view.evidence.waterfall.current.name.endswith("Refund")

    assert snap_compare(VerifyApp(workspace, [CHECKOUT]), terminal_size=(120, 30), run_before=before)


def test_the_analyst_verifies_adopts_and_finds_the_run_again(scripted_contract):
    async def scenario(pilot):
        view = pilot.app.main.run_view
        await press(pilot, "=Liability is unlimited", "enter", "a")
        assert view.outcome.review_state == "pending"  # a letter typed in the claim box rules on nothing
        assert "[b]US$150,000[/b]" in screen_text(pilot.app)
        await press(pilot, "ctrl+n", "v", "=checked the ordinance", "enter")
        assert view.outcome.caveats == []
        await pilot.click("#adopted")
        await settle(pilot)
        await press(pilot, "ctrl+r", "=unlimited", "enter", "enter")
        assert pilot.app.screen.run_view.outcome.review_state == "adopted"
        assert "checked the ordinance" in screen_text(pilot.app)

    drive(VerifyApp(scripted_contract, [SUPPLY]), scenario, (140, 44))


def test_refuting_offers_a_rerun_and_rejecting_points_at_the_right_clause(scripted_contract):
    async def scenario(pilot):
        await press(pilot, "=Liability is unlimited", "enter", "ctrl+n", "x", "enter")
        assert "UNCERTAIN" in screen_text(pilot.app) and "Press g" in screen_text(pilot.app)
        await press(
            pilot, "slash", "=FRAUD or fraudulent", "enter", "escape", "enter", "r", "=fraud is uncapped", "enter"
        )
        [*_, ruling] = scripted_contract.history.trail(pilot.app.main.run_view.outcome.id)
        document = scripted_contract.sources.open(SUPPLY)
        assert (ruling.state, ruling.reason) == ("rejected", "fraud is uncapped")
        assert document.text[slice(*document.locate(ruling.ref))].startswith("9.2")

    drive(VerifyApp(scripted_contract, [SUPPLY]), scenario)


def test_steps_show_while_the_run_goes_on_and_escape_cancels_it(scripted_contract, monkeypatch):
    reached, first = threading.Event(), ScriptedDrafter.draft

    def stalling(self, steps):
        if steps:
            reached.set()
            scripted_contract.cancelled.wait(30)
            raise Cancelled
        return first(self, steps)

    monkeypatch.setattr(ScriptedDrafter, "draft", stalling)

    async def scenario(pilot):
        await press(pilot, "=Liability is unlimited")
        await pilot.press("enter")
        await asyncio.to_thread(reached.wait, 30)
        await pilot.pause()
        assert "Liability is capped" in screen_text(pilot.app)
        await press(pilot, "escape")
        assert "Cancelled" in screen_text(pilot.app)
        assert len(scripted_contract.history.load(scripted_contract.history.find()[0].id).reasoning_steps) == 1

    drive(VerifyApp(scripted_contract, [SUPPLY]), scenario)


def test_first_use_offers_the_models_and_rules_work_without_them(workspace):
    async def scenario(pilot):
        assert "Fetch the starter models?" in screen_text(pilot.app)
        await press(pilot, "escape", "ctrl+o", f"={CHECKOUT}", "enter", "=never { status = error }", "enter")
        assert pilot.app.main.run_view.outcome.ok
        await press(pilot, "=did payment fail?", "enter")
        assert "Fetch the starter models?" in screen_text(pilot.app)

    drive(VerifyApp(workspace, [SUPPLY]), scenario)


@pytest.mark.usefixtures("real_models")
def test_a_claim_that_is_entered_at_once_waits_for_the_file(workspace, monkeypatch):
    begin = VerifyApp.begin
    monkeypatch.setattr(VerifyApp, "begin", lambda app: (app.main.check("no span has an error"), begin(app)))

    async def scenario(pilot):
        assert pilot.app.main.run_view.outcome.ok

    drive(VerifyApp(workspace, [CHECKOUT]), scenario)


def test_a_bad_file_is_an_error_dialog_and_the_app_goes_on(workspace, tmp_path):
    (tmp_path / "[red]bad.pdf").write_bytes(b"%PDF-1.7 cut off")

    async def scenario(pilot):
        assert "[red]bad.pdf" in screen_text(pilot.app)
        await press(pilot, "escape", "f1")
        assert "Type a claim" in screen_text(pilot.app)

    drive(VerifyApp(workspace, [tmp_path / "[red]bad.pdf"]), scenario)


@pytest.mark.usefixtures("real_models")
def test_the_palette_offers_what_can_be_done_and_a_project_can_be_switched(workspace):
    async def scenario(pilot):
        def titles():
            return {command.title for command in pilot.app.get_system_commands(pilot.app.screen)}

        assert "Diagnose" in titles() and "Edit the rule" not in titles()
        await press(pilot, "=checkout never triggers a refund", "enter")
        assert {"Adopt", "Edit the rule", "Export a memo"} <= titles()
        workspace.history.enqueue(workspace.history.find()[0].id)
        for title, expected in (
            ("Dashboard", "Calibration"),
            ("Review queue", "refund"),
            ("Switch project", "a new project"),
        ):
            next(c for c in pilot.app.get_system_commands(pilot.app.screen) if c.title == title).callback()
            await settle(pilot)
            assert expected in screen_text(pilot.app)
            await press(pilot, *(["escape"] if title != "Switch project" else ["down", "enter", "=audit 2", "enter"]))
        assert workspace.project == "audit 2"

    drive(VerifyApp(workspace, [CHECKOUT]), scenario)


def test_a_real_claim_in_the_app(with_models, shared_data):
    async def scenario(pilot):
        for claim, badge in (("The agreement is under New York law", "✗ FAIL"), ("Nevada law governs", "✓ PASS")):
            await press(pilot, f"={claim}", "enter")
            assert badge in screen_text(pilot.app) and "Nevada" in screen_text(pilot.app)

    drive(VerifyApp(with_models, [shared_data / "commercial" / "files" / "dev-00.pdf"]), scenario)


def test_the_grid_fills_filters_adopts_asks_and_opens_a_chain(with_models, tmp_path):
    for sample in (SUPPLY, LEASE):
        shutil.copy(sample, tmp_path)
    playbook = tmp_path / "law.yaml"
    playbook.write_text("checks:\n- {id: hk, statement: Hong Kong law governs, passes: [supported]}\n")

    async def scenario(pilot):
        grid = pilot.app.screen.grid
        assert [row.cells["hk"].verdict for row in grid.rows] == ["pass", "fail"]
        await press(pilot, "s", "enter")
        assert grid.rows[0].name == LEASE.name
        await press(pilot, "f", "down", "enter", "asterisk", "a")
        assert [Path(run.source).name for run in with_models.history.find(state="adopted")] == [LEASE.name]
        await press(pilot, "f", "enter", "q", "=Which law governs?", "enter")
        assert [row.cells["question-1"].answer for row in grid.rows] == ["PRC (mainland China)", "Hong Kong"]
        await press(pilot, "enter", "a", "escape")
        assert grid.outcome.review_state == "adopted"

    drive(VerifyApp(with_models, [tmp_path], playbook=str(playbook)), scenario)


def test_each_stop_of_the_tour_shows_what_it_promises(with_models):
    with_models.party = ["Supplier"]

    async def scenario(pilot):
        seen = []
        for _ in STOPS:
            await settle(pilot)
            seen.append(pilot.app.main.run_view.outcome)
            await press(pilot, "ctrl+t")
        assert seen[0].conclusion.startswith("The chain breaks at step 2")
        assert seen[1].parts[2].status == "contradicted" and seen[1].parts[3].rests_on
        assert seen[2].downgrades and seen[3].caveats and (seen[4].answer, seen[5].verdict) == ("$1,500", "fail")

    drive(TourApp(with_models), scenario)


@pytest.mark.parametrize(
    "text", [LEASE.read_text(encoding="utf-8"), (ROOT / "pyproject.toml").read_text(), "x" * 100 + " 中文 mixed words"]
)
def test_wrapping_loses_nothing_and_fits_wide_characters(text):
    from rich.cells import cell_len

    lines = [text[start:end] for start, end in wrapped(text, 21)]
    assert max(map(cell_len, lines)) <= 21
    assert "".join("".join(lines).split()) == "".join(text.split())


@pytest.mark.usefixtures("real_models")
def test_an_export_asks_before_it_replaces_a_file_and_a_failed_open_keeps_the_open_one(workspace, tmp_path):
    (tmp_path / "mine.md").write_text("precious")
    memo = tmp_path / "memo.md"
    (tmp_path / "empty.pdf").touch()

    async def scenario(pilot):
        await press(pilot, "=checkout calls payment", "enter", "ctrl+n", "e", f"={tmp_path / 'mine.md'}", "enter")
        assert "Replace it" not in screen_text(pilot.app) and (tmp_path / "mine.md").read_text() == "precious"
        await press(pilot, "escape", "e", f"={memo}", "enter", "a", "e", f"={memo}", "enter", "enter")
        assert "adopted on review" not in memo.read_text(encoding="utf-8")
        await press(pilot, "e", f"={memo}", "enter", "down", "enter")
        assert "adopted on review" in memo.read_text(encoding="utf-8")
        await press(pilot, "ctrl+o", f"={tmp_path / 'empty.pdf'}", "enter", "escape")
        assert pilot.app.main.paths == [CHECKOUT]

    drive(VerifyApp(workspace, [CHECKOUT]), scenario)
