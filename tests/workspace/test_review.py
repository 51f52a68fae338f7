import shutil

import pytest
from scripted import AMENDMENT, NDA, SAAS, SUPPLY

from verify_tui.schema import Cancelled, InputError
from verify_tui.workspace import Workspace
from verify_tui.workspace.review import Cell

LAW = ["governing-law", "renewal-term"]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in" / "deeper").mkdir(parents=True)
    for sample in (SUPPLY, SAAS):
        shutil.copy(sample, tmp_path / "in")
    shutil.copy(AMENDMENT, tmp_path / "in" / "deeper")
    (tmp_path / "in" / "broken.pdf").write_bytes(SUPPLY.read_bytes()[:300])
    (tmp_path / "in" / "~$lock.docx").write_bytes(b"x")
    return tmp_path / "in"


def cells(review):
    return [event for event in review if isinstance(event, Cell)]


def test_a_folder_is_walked_amendments_share_a_row_and_a_bad_file_stops_nothing(with_models, folder):
    with_models.projects.set_our_names("default", ["Tallgrass Freight"])
    review = with_models.review("commercial", [folder], LAW)
    assert [getattr(outcome, "answer", None) for outcome in review.outcomes()][:3] == [None, "12 months", "Hong Kong"]
    assert [(row.name, row.flags) for row in review.rows] == [
        ("broken.pdf", []),
        ("hk_supply_agreement.pdf", ["none of our names"]),
        ("saas_agreement.pdf +1", []),
    ]
    assert review.rows[0].error.bad_input


def test_the_analyst_can_regroup(with_models, folder):
    with_models.regroup(folder / "deeper" / AMENDMENT.name, None)
    review = with_models.review("commercial", [folder], LAW[:1])
    review.outcomes()
    assert {row.name: row.flags for row in review.rows}[AMENDMENT.name] == ["amends a missing agreement"]


def test_an_interrupted_review_resumes_and_only_changed_work_is_redone(with_models, tmp_path):
    contract = tmp_path / "supply.txt"
    contract.write_text(with_models.sources.open(SUPPLY).text, encoding="utf-8")
    with pytest.raises(Cancelled):
        for event in with_models.review("commercial", [contract], LAW):
            if isinstance(event, Cell):
                with_models.cancel()
    assert [cell.reused for cell in cells(with_models.review("commercial", [contract], LAW))] == [True, False]
    contract.write_text(
        contract.read_text("utf-8").replace("laws of the Hong Kong Special Administrative Region", "laws of Singapore"),
        "utf-8",
    )
    assert with_models.review("commercial", [contract], LAW).outcomes()[1].answer == "Singapore"


def test_the_nda_playbook_gives_real_chains_with_both_readings(with_models):
    reports = {report.check: report for report in with_models.review("nda", [NDA]).outcomes()}
    assert len(reports) == 17
    findings = [reports[name].finding for name in ("no-reverse-engineering", "technical-only", "no-solicitation")]
    assert findings == ["supported", "contradicted", "not_addressed"]
    report = reports["no-reverse-engineering"]
    assert "reverse" in report.evidence[0].content
    assert {"precedents", "reading"} <= {piece.ref.partition(":")[0] for piece in report.evidence}


@pytest.mark.parametrize(("party", "verdict"), [("receiving", "fail"), ("disclosing", "pass")])
def test_the_verdict_depends_on_our_side(with_models, party, verdict):
    with_models.party = [party]
    assert with_models.review("nda", [NDA], ["marking-required"]).outcomes()[0].verdict == verdict


def test_a_new_check_works_at_once_with_a_limit(with_models, tmp_path):
    (tmp_path / "ours.yaml").write_text(
        "checks:\n"
        "- {id: warranty, statement: 'How long is the warranty?', limit: at least 2 years}\n"
        "- {id: set-off, clause: A party may set off what it is owed., passes: [not_addressed]}\n"
    )
    warranty, set_off = with_models.review(tmp_path / "ours.yaml", [SUPPLY]).outcomes()
    assert (warranty.verdict, warranty.answer) == ("fail", "18 months")
    assert (set_off.verdict, set_off.finding) == ("fail", "supported")


def test_a_check_that_no_ruling_has_taught_is_never_at_high_confidence(with_models, tmp_path):
    claim = "The Buyer may source similar goods from other vendors"
    (tmp_path / "ours.yaml").write_text(
        f"checks:\n- {{id: said, statement: {claim}}}\n- {{id: there, clause: {claim}}}\n"
    )
    outcomes = with_models.review(tmp_path / "ours.yaml", [SUPPLY]).outcomes()
    assert [(report.finding, report.confidence) for report in outcomes] == [("supported", "medium")] * 2
    assert with_models.check(claim, [SUPPLY]).result().confidence == "high"


def test_rulings_teach_a_check_and_overturning_them_removes_the_effect(with_models, tmp_path):
    """The check is in the analyst's own jargon, so only the rulings can explain it."""
    (tmp_path / "ours.yaml").write_text("checks:\n- {id: jargon, statement: The Orchid rule applies.}\n")
    filler = ["Invoices are payable in thirty days.", "Notices must be in writing.", "Each party bears its own costs."]
    marker = "The Supplier shall keep spare parts in stock for {} years after delivery."

    def contract(number):
        clauses = (
            [*filler, marker.format(number + 2)] if number % 2 else [*filler, f"Delivery takes {number + 2} weeks."]
        )
        path = tmp_path / f"{number}.txt"
        path.write_text("\n\n".join(f"{at}. {text}" for at, text in enumerate(clauses, 1)))
        return path

    def unseen(workspace):
        return workspace.review(tmp_path / "ours.yaml", [contract(41)]).outcomes()[0]

    assert unseen(with_models).finding == "not_addressed"
    ruled = with_models.review(tmp_path / "ours.yaml", [contract(number) for number in range(16)]).outcomes()
    for number, report in enumerate(ruled):
        correction = ("rejected", "spare parts", "supported", "4") if number % 2 else ("adopted",)
        with_models.history.rule(report.id, *correction)
    taught = unseen(with_models)
    assert taught.finding == "supported"
    assert "spare parts" in taught.evidence[0].content
    assert any(ruled[-1].id in piece.content or "16 contracts" in piece.content for piece in taught.evidence)

    (tmp_path / "precedents.json").write_text(with_models.history.export_precedents(), encoding="utf-8")
    with Workspace(tmp_path / "elsewhere.db") as elsewhere:
        assert elsewhere.history.import_precedents(tmp_path / "precedents.json") == 16
        assert unseen(elsewhere).finding == "supported"

    for number, report in enumerate(ruled):
        with_models.history.rule(report.id, "doubtful" if number % 2 else "overturned", "a mistake")
    assert unseen(with_models).finding == "not_addressed"


def test_a_damaged_precedents_file_imports_nothing(workspace, tmp_path):
    (tmp_path / "precedents.json").write_text('{"format": 1, "texts": {}, "precedents": [{"run_id": "a"}]}')
    with pytest.raises(InputError, match="damaged"):
        workspace.history.import_precedents(tmp_path / "precedents.json")
