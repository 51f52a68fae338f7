"""From contracts to what is sent on: terms, corrections, positions, memos and comments."""

import csv
import io
import json
from datetime import date

import docx
import pytest
from click.testing import CliRunner
from deals import HEAD
from driving import drive, press, screen_text
from icalendar import Calendar

from verify_tui.cli import cli
from verify_tui.contracts.playbooks.acceptance import meets
from verify_tui.export import export_comments, export_review, export_run, export_terms
from verify_tui.schema import InputError
from verify_tui.tui import VerifyApp

CLAUSES = [
    "1. Term. This Agreement starts on 1 January 2026 and continues for two years. It renews automatically for one "
    "year at a time unless the Seller gives 30 days' notice, or the Buyer gives 90 days' notice, before the end of "
    "the term.",
    "2. Payment. The Buyer shall pay each invoice within 60 days.",
    "3. Use. The Buyer shall not:",
    "(a) resell the goods; or",
    "(b) remove any label.",
    "4. Audit. The Seller may inspect the Buyer's stock.",
    "5. Law. This Agreement is governed by the laws of Texas.",
]
PLAYBOOK = """
checks:
  - id: payment
    title: Time to pay
    statement: What is the payment term?
    limit: at most 45 days
    severity: low
    guidance: We would walk away at 50.
  - id: law
    statement: Which law governs this contract?
    accept: England or New York
    severity: high
    fallback: This Agreement is governed by New York law.
  - id: repairs
    statement: The landlord repairs the roof.
    applies_to: [lease]
"""


@pytest.fixture
def contract(tmp_path):
    document = docx.Document()
    for text in (*HEAD.strip().split("\n\n"), *CLAUSES):
        document.add_paragraph(text)
    document.save(path := tmp_path / "sale.docx")
    return path


@pytest.fixture
def seller(with_models):
    with_models.party, with_models.as_of = ["Seller"], date(2026, 6, 1)
    return with_models


@pytest.fixture
def review(seller, contract, tmp_path):
    (tmp_path / "ours.yaml").write_text(PLAYBOOK)
    review = seller.review(tmp_path / "ours.yaml", [contract])
    review.outcomes()
    return review


def days_in(workspace, terms, path):
    export_terms(workspace, terms, path)
    events = Calendar.from_ical(path.read_bytes()).walk("VEVENT")
    return {str(event["summary"]).partition(":")[0]: event["dtstart"].dt for event in events}


def test_terms_list_each_party_and_a_correction_moves_the_calendar(seller, contract, tmp_path):
    terms = seller.terms([contract])
    [sheet] = terms.sheets()
    listed = [(one["parties"], one["kind"], one["content"]) for one in sheet.as_json()["provisions"]]
    assert (["Buyer"], "duty", "The Buyer shall pay each invoice within 60 days.") in listed
    assert (["Buyer"], "prohibition", "The Buyer shall not: remove any label.") in listed
    assert (["Seller"], "right", "The Seller may inspect the Buyer's stock.") in listed
    notice = "The last day for notice of non-renewal"
    assert days_in(seller, terms, tmp_path / "a.ics")[notice] == date(2027, 12, 1)  # ours, and not the Buyer's
    assert seller.history.find() == []

    seller.history.rule(terms.open("end").id, "rejected", "A side letter extends it.", answer="30 June 2028")
    duty = next(line for line in sheet.lines if line.section == "duty")
    seller.history.rule(terms.open(duty.id).id, "rejected", "It is waived.")
    again = seller.terms([contract])
    values = {line.id: line.value for line in again.sheets()[0].lines}
    assert (values["end"], values[duty.id]) == ("30 June 2028", "Rejected")
    assert days_in(seller, again, tmp_path / "a.ics")[notice] == date(2028, 5, 31)


def test_the_command_writes_every_export(real_models, contract, tmp_path):
    targets = [tmp_path / f"terms{ending}" for ending in (".docx", ".xlsx", ".csv", ".json", ".ics", ".md")]
    done = CliRunner().invoke(cli, ["terms", str(contract), "--json", *(f"--export={path}" for path in targets)])
    assert {line["id"]: line["value"] for line in json.loads(done.stdout)["key_terms"]}["law"] == "Texas"
    assert all(path.stat().st_size for path in targets)
    assert "| <b>Governing law</b> | Texas | clause 5 |" in targets[-1].read_text(encoding="utf-8")
    assert str(tmp_path) not in targets[3].read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("answer", "limit", "accepted", "is_met"),
    [
        ("England and Wales", "", ["England", "New York"], True),
        ("the State of New York", "", ["England", "New York"], True),
        ("New Jersey", "", ["England", "New York"], False),
        ("Texas and New York", "", ["New York"], None),
        ("thirty (30) days", "", ["30 days", "45 days"], True),
        ("60 days", "", ["30 days", "at most 45 days"], False),
        ("one month", "at most 45 days", [], True),
        ("on receipt", "at most 45 days", [], None),
    ],
)
def test_an_answer_against_a_position(answer, limit, accepted, is_met):
    assert meets(answer, limit, accepted) is is_met


def test_a_memo_lists_the_worst_first_and_has_chains_only_on_request(seller, review, tmp_path):
    [row] = review.rows
    assert ({name: one.verdict for name, one in row.cells.items()}, row.skipped) == (
        {"payment": "fail", "law": "fail"},
        {"repairs"},
    )
    export_review(seller, review, memo := tmp_path / "memo.md")
    text = memo.read_text(encoding="utf-8")
    assert text.index("England or New York | This Agreement is governed by New York law.") < text.index("Time to pay")
    assert "2 deviations" in text and "Step 1" not in text
    export_review(seller, review, memo, chains=True)
    assert "Step 1" in memo.read_text(encoding="utf-8")


def test_a_correction_becomes_the_answer_everywhere(seller, review, tmp_path):
    run = review.rows[0].cells["payment"].id
    with pytest.raises(InputError, match="right finding"):
        seller.history.rule(run, "rejected", "See the order.", answer="on receipt")
    report = seller.history.rule(run, "rejected", "See the order.", ref="2", answer="30 days")
    assert (report.verdict, report.answer, report.correction.verdict) == ("fail", "60 days", "pass")
    assert next(one for one in seller.history.find() if one.id == run).ending.answer == "30 days"
    export_review(seller, review, tmp_path / "grid.csv")
    line = next(csv.DictReader(io.StringIO((tmp_path / "grid.csv").read_text(encoding="utf-8-sig"))))
    assert (line["Verdict"], line["Answer"], line["Confidence"]) == ("pass", "30 days", "corrected")
    assert "The model had found: Fail" in line["Rulings"]
    export_review(seller, review, tmp_path / "memo.md")
    assert "1 deviation, 1 acceptable" in (tmp_path / "memo.md").read_text(encoding="utf-8")


def test_a_rejected_result_never_heads_its_memo(seller, contract, tmp_path):
    report = seller.check("Texas law governs this agreement.", [contract]).result()
    assert seller.history.queue() == []
    assert [one.id for one in seller.history.enqueue(report.id) and seller.history.queue()] == [report.id]
    seller.history.rule(report.id, "rejected", "It is the wrong file.")
    export_run(seller, report.id, tmp_path / "memo.html")
    assert '<p class="banner none">⊗ Rejected on review</p>' in (tmp_path / "memo.html").read_text(encoding="utf-8")


def test_comments_go_into_a_copy_and_leave_out_our_guidance(seller, review, contract, tmp_path):
    original = contract.read_bytes()
    export_comments(seller, review, tmp_path)
    copy = docx.Document(tmp_path / "sale (comments).docx")
    anchored = [one.text for one in copy.paragraphs if one._p.xpath("./w:commentRangeStart")]
    said = " ".join(comment.text for comment in copy.comments)
    assert anchored == [CLAUSES[1], CLAUSES[-1]] and contract.read_bytes() == original
    assert "governed by New York law" in said and "walk away" not in said


def test_a_question_needs_no_playbook_and_an_order_shares_its_row(seller, contract, tmp_path):
    order = "ORDER FORM\n\nThis Order Form is made between Ostrava Mills Ltd and Penwick Stores LLC under the Sales "
    (tmp_path / "order.txt").write_text(f"{order}Agreement.\n\n1. The Buyer orders 500 bolts.")
    review = seller.review(None, [contract, tmp_path / "order.txt"])
    review.add_question("Which of these renew automatically?")
    assert [one.verdict for one in review.outcomes()] == ["pass"] and review.rows[0].name == "sale.docx +1"
    assert review.outcomes()[0].asks == "yes_no" and seller.history.queue() == []


def test_the_app_opens_on_the_terms_and_takes_a_correction(seller, contract, tmp_path):
    earlier = tmp_path / "earlier.txt"
    earlier.write_text(HEAD + "\n\n".join(CLAUSES).replace("60 days", "20 days").replace("inspect", "examine"))

    async def scenario(pilot):
        assert "Governing law: Texas (clause 5)" in screen_text(pilot.app)
        await press(pilot, "ctrl+t", "down", "down", "r", "=Extended.", "tab", "tab", "=30 June 2028", "enter")
        assert "✎  Term ends: 30 June 2028" in screen_text(pilot.app)
        await press(pilot, "enter")
        assert "The model had found: 31 December 2027" in screen_text(pilot.app)
        await press(pilot, "escape")
        pilot.app.compare_with(earlier)
        await press(pilot, "down")
        assert "rises from 20 days to 60 days" in screen_text(pilot.app) and "examine" not in screen_text(pilot.app)
        await press(pilot, "i")
        assert "“examine” becomes “inspect”" in screen_text(pilot.app)

    drive(VerifyApp(seller, [contract]), scenario)
