"""What was not read, or cannot be, shows in the result."""

from pathlib import Path

import gguf
import pytest

from verify_tui.contracts.source.cells import is_another_row
from verify_tui.contracts.source.contract import Contract
from verify_tui.documents import read_document
from verify_tui.inference import unspellable
from verify_tui.inference.spelling import spelt_out

TERMS = "1. Payment. The Customer shall pay each invoice within 30 days, at the prices in Schedule 2."
TERMS += "\n\n2. The law of Ohio governs this Agreement."
PLANS = "<table><tr><th>Service<th>Set-up fee<th>Monthly fee"
PLANS += "<tr><td>Hosting<td>$900<td>$200<tr><td>Backup<td>$700<td>$50</table>"


def check(workspace, folder, claim, **files):
    for name, text in files.items():
        (folder / name.replace("_dot_", ".")).write_text(text, encoding="utf-8")
    return workspace.check(claim, [folder / name.replace("_dot_", ".") for name in files]).result()


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("uptime ≤ 99%", "uptime at most 99%"),
        ("uptime <99%", "uptime less than 99%"),
        ("5~10 days", "5 to 10 days"),
        ("Support: ×", "Support: no"),
        ("1½%", "1 1/2%"),
        ("₹500 to Muñoz of <Company>", "indian rupee 500 to Munoz of (Company)"),
        ("☒ Société, €5", "Société, €5"),
    ],
)
def test_a_character_without_a_token_is_spelt_out(text, shown):
    assert " ".join(spelt_out(text).split()) == shown


def test_every_character_is_a_token_or_spelt_out_or_named(real_models):
    tokens = set(gguf.GGUFReader(real_models.path("checker")).fields["tokenizer.ggml.tokens"].contents())
    for character in filter(str.isprintable, map(chr, range(33, 0x3100))):
        assert unspellable(character) or set(spelt_out(character)) - {" "} <= tokens, character


def test_an_unreadable_character_lowers_confidence(with_models, tmp_path):
    claim = "The Customer must pay each invoice within 30 days"
    plain = TERMS.replace(", at the prices in Schedule 2", "")
    assert check(with_models, tmp_path, claim, a_dot_txt=plain).chain_confidence > 0.8
    report = check(with_models, tmp_path, claim, b_dot_txt=plain.replace("each invoice", "each \ufffd invoice"))
    assert (report.verdict, report.chain_confidence) == ("pass", 0.8)
    assert "cannot read “\ufffd”" in report.limitations[0]


def test_a_gap_holds_an_answer_below_high_and_unsettles_an_absence(with_models, tmp_path):
    page = f"<html><pre>{TERMS}</pre><iframe src=more.html></iframe>"
    answer = check(with_models, tmp_path, "Which law governs?", a_dot_html=page)
    assert (answer.verdict, answer.confidence) == ("pass", "medium")
    assert answer.limitations[0] == "a.html: Something that it embeds was not read."
    assert check(with_models, tmp_path, "There is no non-compete clause", a_dot_html=page).verdict == "uncertain"


def test_a_schedule_in_a_file_of_its_own_is_not_missing(with_models, tmp_path):
    claim, missing = "Which law governs?", "a.txt refers to Schedule 2, which it does not contain."
    assert missing in check(with_models, tmp_path, claim, a_dot_txt=TERMS).limitations
    both = check(with_models, tmp_path, claim, a_dot_txt=TERMS, b_dot_txt="SCHEDULE 2\n\nEach unit costs $5.")
    assert missing not in both.limitations


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("The monthly fee for backup is $50", "pass"),
        ("The monthly fee for backup is $700", "fail"),
        ("The monthly fee for backup is $200", "fail"),
        ("The set-up fee for hosting is $900", "pass"),
    ],
)
def test_only_the_named_cell_of_a_table_counts(with_models, tmp_path, claim, verdict):
    assert check(with_models, tmp_path, claim, a_dot_html=PLANS).verdict == verdict


@pytest.mark.parametrize(
    ("claim", "is_aside"), [("Backup costs $50", True), ("Nothing other than backup costs $50", False)]
)
def test_a_claim_about_the_whole_table_keeps_every_row(claim, is_aside):
    contract = Contract(read_document(Path("a.html"), PLANS.encode()))
    assert is_another_row(claim, contract.clauses[1], contract) == is_aside
