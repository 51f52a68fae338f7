import pytest
from documents.making import from_text, passage_with, sample, words

from verify_tui.documents import Outline


@pytest.fixture(scope="module")
def supply():
    return Outline(sample("hk_supply_agreement.pdf"))


def cited(outline, phrase):
    return {one.label: bool(one.passages) for one in outline.references(passage_with(outline.document, phrase))}


def test_title_and_missing_schedule(supply):
    assert supply.title == "SUPPLY AGREEMENT"
    assert supply.missing_attachments == ["Schedule 2"]


def test_definitions_and_their_use(supply):
    assert supply.definitions["Unit Price"].label == "3.1"
    assert words(supply.document, supply.definitions["Business Day"]).startswith("“Business Day” means")
    assert supply.terms(supply.clause("3.3")[0]) == ["Buyer", "Business Day", "Supplier"]


def test_a_clause_comes_with_its_sub_clauses(supply):
    assert [one.label for one in supply.clause("5")] == ["5.1", "5.1(a)", "5.1(b)", "5.1(c)", "5.2"]
    assert {one.label for one in supply.clause("1")} == {"1.1", "1.2"}
    assert supply.clause("Clause 9.2") == supply.clause("9.2") != []
    assert supply.clause("16") == []


def test_a_range_names_each_clause(supply):
    assert cited(supply, "continue in force") == dict.fromkeys(["5", "6", "7", "8", "9", "15"], True)


@pytest.mark.parametrize(
    ("wording", "expected"),
    [
        ("Section 1.1", {"1.1": True}),
        ("Article I", {"I": True}),
        ("Sections 1.1(a) and (b)", {"1.1(a)": True, "1.1(b)": True}),
        ("clause 1.1 of this Agreement", {"1.1": True}),
        ("clause 1.1, 30 days after notice", {"1.1": True}),
        ("Section 7.4", {"7.4": False}),
        ("Exhibits A and B", {"Exhibit A": False, "Exhibit B": False}),
        ("Section 1 of the Securities Act", {}),
        ("Section 1.1 of the Credit Agreement", {}),
        ("Exhibit A to the Merger Agreement", {}),
        ("15 U.S.C. § 1", {}),
        ("《民法典》第一条", {}),
    ],
)
def test_references(wording, expected):
    text = f"1.1 The Buyer shall:\n\n(a) pay; and\n\n(b) collect.\n\n1.2 Payment is subject to {wording}."
    assert cited(Outline(from_text(text)), "Payment") == expected


def test_an_exhibit_has_its_own_numbers():
    outline = Outline(sample("saas_agreement.pdf"))
    assert outline.missing_attachments == []
    assert [one.heading for one in outline.clause("2.1")] == ["ACCESS TO THE SERVICE / License Grant"]
    [reference] = outline.references(passage_with(outline.document, "complies with Section 3.5"))
    assert [one.label for one in reference.passages] == ["3.5"]


def test_an_amendment_cites_another_agreement():
    outline = Outline(sample("saas_amendment_1.pdf"))
    assert outline.title == "AMENDMENT NO. 1 TO MASTER SUBSCRIPTION AGREEMENT"
    assert cited(outline, "Section 6.1") == {}


@pytest.mark.parametrize(
    ("ending", "missing"),
    [
        ("EXHIBIT A\n\nThe price of each unit is $5.", ["Exhibit B"]),
        ("EXHIBIT A\n\n[Intentionally omitted]", ["Exhibit A", "Exhibit B"]),
        ("Exhibit A – Prices\n\nExhibit B – Sites\n\nThe parties have signed below.", ["Exhibit A", "Exhibit B"]),
    ],
)
def test_a_named_attachment_is_not_always_there(ending, missing):
    text = f"Exhibit 10.1\n\n1. The prices are in Exhibit A and the sites are in Exhibit B.\n\n{ending}"
    assert Outline(from_text(text)).missing_attachments == missing


@pytest.mark.parametrize(
    "schedule",
    [
        "Signed by both parties SCHEDULE 1 Prices The fee is $500 a month.",
        "THE FIRST SCHEDULE\n\nThe fee is $500 a month.",
        "Schedule One: Prices\n\nThe fee is $500 a month.",
        "Schedule 1 - Fee of $500",
    ],
)
def test_a_schedule_that_is_there_is_not_missing(schedule):
    text = f"1. The Buyer shall pay the prices in Schedule 1 at the sites in Schedule 2.\n\n{schedule}"
    assert Outline(from_text(text)).missing_attachments == ["Schedule 2"]
