"""A summary of a contract, through the real models, and all that can be done with its result."""

import zipfile
from pathlib import Path

import pytest
from driving import drive, press, screen_text, settle
from textual import events

from verify_tui.export import export_run
from verify_tui.schema import InputError, Outlined, Settled
from verify_tui.tui import VerifyApp

SAMPLES = Path(__file__).parents[2] / "sample_contracts"
SUPPLY, SUMMARY = SAMPLES / "hk_supply_agreement.pdf", SAMPLES / "hk_chatbot_summary.md"
WRONG_LAW = "The agreement is governed by the laws of Singapore."
SHORT = f"{WRONG_LAW} So it is a safe deal <b>. The price is US$12.50 per unit."


def test_the_sample_summary(with_models):
    events = list(run := with_models.audit(SUMMARY, [SUPPLY]))
    report = run.result()
    assert [part.status for part in report.parts] == [
        *("no_claim", "supported", "contradicted", "opinion", "supported", "contradicted", "supported"),
        *("not_in_source", "opinion"),
    ]
    law, leaning, cited = report.parts[2], report.parts[3], report.parts[5]
    assert report.verdict == "fail" and "Hong Kong" in law.conclusion
    assert (leaning.verdict, leaning.rests_on) == (None, [3])
    assert "clause 3.3" in cited.conclusion
    assert [type(one) for one in events if isinstance(one, Outlined | Settled)] == [Outlined] + [Settled] * 9


def test_quotations_and_the_reader(with_models):
    text = (
        'The damages "are not a penalty". The damages "are a genuine estimate". You must pay each undisputed invoice.'
    )
    exact, misquoted, yours = with_models.audit_text(text, [SUPPLY]).result().parts
    assert exact.verdict != "fail" and "does not have the words" in misquoted.conclusion
    assert (misquoted.verdict, yours.verdict, yours.confidence) == ("fail", "pass", "medium")
    with_models.party = ["Supplier"]
    assert with_models.audit_text("You must pay each undisputed invoice.", [SUPPLY]).result().verdict != "pass"


def test_a_text_is_no_evidence_of_itself(with_models, tmp_path):
    (text := tmp_path / "summary.txt").write_text(WRONG_LAW)
    (tmp_path / "deal.txt").write_text("1. This Agreement is governed by the laws of Ohio.")
    assert with_models.audit(text, [tmp_path]).result().verdict == "fail"
    with pytest.raises(InputError, match="nothing to hold"):
        with_models.audit(text, [text]).result()


def test_a_sentence_is_ruled_on_by_itself_and_exported(with_models, tmp_path):
    report, history = with_models.audit_text(SHORT, [SUPPLY]).result(), with_models.history
    ruled = history.rule(report.id, "adopted", sentence=1)
    assert (ruled.review_state, [part.review_state for part in ruled.parts[:2]]) == ("pending", ["adopted", "pending"])
    assert [(one.claim, one.finding) for one in history.rulings.precedents()] == [(WRONG_LAW, "contradicted")]
    with pytest.raises(InputError, match="no sentence 9"):
        history.rule(report.id, "adopted", sentence=9)

    export_run(with_models, report.id, page := tmp_path / "marked.html")
    assert f'<span class="low">{WRONG_LAW}' in page.read_text() and "adopted on review" in page.read_text()
    assert "deal &lt;b&gt;" in page.read_text()
    export_run(with_models, report.id, tmp_path / "marked.docx")
    with zipfile.ZipFile(tmp_path / "marked.docx") as word:
        assert "Hong Kong" in word.read("word/comments.xml").decode()
        assert word.read("word/document.xml").count(b"<w:commentRangeStart") == 3

    with_models.delete_source(SUPPLY)
    assert not history.rulings.precedents()


def test_a_secret_over_two_sentences_is_masked(with_models, tmp_path):
    report = with_models.audit_text(f'{WRONG_LAW} Use password="Tr0ub. Ador3xyz" to open it.', [SUPPLY]).result()
    export_run(with_models, report.id, page := tmp_path / "marked.json")
    assert "Tr0ub" not in page.read_text() and "Ador3xyz" not in page.read_text()


@pytest.mark.parametrize("size", [(80, 24), (170, 40)])
def test_pasting_it_into_the_app(with_models, size):
    async def scenario(pilot):
        view = app.main.run_view
        app.main.claim.post_message(events.Paste(SHORT.replace(" <b>", "")))
        await settle(pilot)
        await press(pilot, "ctrl+s")
        assert "✗\xa0The agreement" in screen_text(app) and "2 to look at" in screen_text(app)
        await press(pilot, "n")
        assert "Sentence 1: Contradicted" in screen_text(app) and "Hong Kong" in view.steps.steps[-1].claim
        await press(pilot, "a", "n")
        assert "rests on sentence 1" in screen_text(app) and "[adopted]" in screen_text(app)
        assert view.outcome.review_state == "pending"

    drive(app := VerifyApp(with_models, [SUPPLY]), scenario, size)
