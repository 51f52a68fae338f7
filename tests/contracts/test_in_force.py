"""Recitals, and the changes that schedules and side letters make."""

from datetime import date

import pytest
from deals import HEAD, PARTIES, SALE, clause, deal, in_force, laws

TERMS = "1. Delivery. The Seller shall deliver weekly."


@pytest.mark.parametrize(
    "story",
    [
        "WHEREAS the Buyer wants a sole source.",
        "BACKGROUND\n\n(A) The Seller mills flour.\n\n(B) The Buyer wants a sole source.\n\nAGREED TERMS",
        "RECITALS\n\nThe Seller mills flour.\n\nThe Buyer wants a sole source.\n\nNOW, THEREFORE, the parties agree:",
        "Recitals:\n\nA. The Seller mills flour.\n\nB. The Buyer wants a sole source.",
    ],
)
def test_a_recital_is_no_term_unless_the_contract_adopts_it(story):
    made = deal(f"{HEAD}{story}\n\n{TERMS}")
    assert made.is_recital(clause(made, "sole source"))
    assert "sole source" not in in_force(made)
    assert "weekly" in in_force(made)
    assert "is made on" in in_force(made)
    assert "sole source" in in_force(deal(f"{HEAD}{story}\n\n{TERMS}\n\n2. The recitals form part of this Agreement."))
    assert "sole source" not in in_force(deal(f"{HEAD}{story}\n\n{TERMS}\n\n2. The recitals are not binding."))


def test_a_duty_under_the_heading_background_is_a_term():
    made = deal(f"{HEAD}1. Background\n\n1.1 The Seller mills flour.\n\n1.2 The Buyer shall pay.\n\n2. Fees are fixed.")
    assert [one.passage.label for one in made.clauses if made.is_recital(one)] == ["1.1"]


def test_the_law_of_a_recital_or_of_another_agreement_is_not_ours():
    assert "England and Wales" not in laws(deal("law_recital.txt"))
    assert laws(deal(f"{SALE}4. The Escrow Agreement is governed by the laws of Texas.")) == ["Ohio"]
    assert laws(deal(f"{HEAD}1. The Sales Agreement is governed by the laws of Texas.")) == ["Texas"]


@pytest.mark.parametrize(
    "heading", ["SCHEDULE 2\n\n", "ANNEX B - Agreed Changes\n\n1. ", "SPECIAL CONDITIONS\n\n1. ", "Rider A\n\n"]
)
@pytest.mark.parametrize(
    "order",
    [
        'Clause 2 is amended by replacing "20 days" with "65 days".',
        "In clause 2, '20 days' is replaced by '65 days'.",
        'In Section 2 of the Agreement, for "20" substitute "65".',
        "The reference to 20 days in clause 2 is changed to 65 days.",
        'All references to "20 days" shall be read as references to "65 days".',
        "Clause 2 is replaced with the following: The Buyer shall pay $800 within 65 days.",
    ],
)
def test_a_part_of_the_same_file_changes_the_body(heading, order):
    text = in_force(deal(SALE + heading + order))
    assert "The Buyer shall pay $800 within 65 days" in text
    assert "20 days" not in text


@pytest.mark.parametrize("order", ["Clause 1 is deleted.", "Clause 1 shall not apply.", "Section 1 is of no effect."])
def test_a_deleted_clause_is_read_as_deleted(order):
    made = deal(f"{SALE}SCHEDULE 1\n\n1. {order} The Buyer shall collect the goods itself.")
    assert not made.is_term(clause(made, "weekly"))
    assert made.text_of([clause(made, order)]) == (
        f"This no longer applies, as it was deleted: {TERMS} The Buyer shall collect the goods itself."
    )


@pytest.mark.parametrize(
    "order",
    [
        "Clause 1 shall not apply to samples.",
        "If the mill closes, clause 1 is deleted.",
        "Clause 1 of the Haulage Rules is deleted.",
        "The Standard Contractual Clauses apply.\n\n2. Clause 1 is deleted.",
    ],
)
def test_other_orders_leave_the_clause_in_force(order):
    assert not deal(f"{SALE}SCHEDULE 1\n\n1. {order}").changes


@pytest.mark.parametrize(
    "order",
    [
        "The last sentence of clause 2 is deleted.",
        'Clause 2 is amended by adding: "Cheques are accepted."',
        "Notwithstanding clause 2, the Buyer has 65 days to pay.",
    ],
)
def test_an_order_that_code_cannot_apply_hides_nothing(order):
    made = deal(f"{SALE}SCHEDULE 1\n\n1. {order}")
    assert all(map(made.is_term, made.clauses))
    assert made.amending(clause(made, "$800")) == [clause(made, order)]


@pytest.mark.parametrize(
    "files",
    [
        ["schedule_changes_payment.txt"],
        ["side_letter.txt", "supply.txt"],
        ["supply.txt", "amendment_after_renaming.txt"],
    ],
)
def test_the_drafting_cases_on_payment(files):
    assert "within 75 days" in in_force(deal(*files))
    assert "30" not in in_force(deal(*files))


def test_a_schedule_changes_the_law():
    assert laws(deal("schedule_changes_law.txt")) == ["Scotland"]
    assert laws(deal(f"{SALE}SCHEDULE 1\n\n1. Clause 3 is deleted.")) == []


@pytest.mark.parametrize(
    "opening",
    [
        "Ostrava Mills Ltd\n\n2 June 2025\n\nDear Penwick Stores LLC\n\nWe refer to our Sales Agreement of 4 May 2024.",
        f"DEED\n\nThis deed is made on 2 June 2025 between {PARTIES}. It is supplemental to the Sales Agreement.",
        "Dear Sirs\n\nRe: Sales Agreement dated 4 May 2024",
        f"ORDER FORM 7\n\nThis Order Form is made between {PARTIES} under the Agreement.",
        f"STATEMENT OF WORK\n\nThis Statement of Work between {PARTIES} is governed by the Sales Agreement.",
    ],
)
def test_a_document_made_under_an_agreement_joins_it(opening):
    later = f'{opening}\n\n1. Clause 2 of the Agreement is amended by replacing "$800" with "$950".'
    assert "pay $950" in in_force(deal(later, SALE))
    assert len(deal(later, SALE.replace("Ostrava", "Harlow").replace("4 May", "9 May")).groups) == 2


def test_a_letter_that_only_mentions_an_agreement_stands_alone():
    letter = "Ostrava Mills Ltd\n\nDear Penwick Stores LLC\n\nWe offer you a desk. You also have a Sales Agreement."
    assert len(deal(SALE, letter).groups) == 2


def test_each_amendment_edits_what_the_last_one_left():
    def amendment(day, old, new):
        return (
            f"AMENDMENT\n\nThis Amendment is made on {day} between {PARTIES}. It amends the Sales Agreement.\n\n"
            f'1. Clause 2 is amended by replacing "{old}" with "{new}".'
        )

    text = in_force(deal(SALE, amendment("1 June 2025", "20", "40"), amendment("1 July 2025", "40", "55")))
    assert "within 55 days" in text
    assert "40" not in text


def test_the_term_follows_a_schedule_and_not_an_order():
    term = f"{SALE}4. Term. This Agreement expires on 30 June 2027.\n\n"
    made = deal(f'{term}SCHEDULE 1\n\n1. Clause 4 is amended by replacing "30 June 2027" with "31 May 2029".')
    assert made.term.end.quantity.dates[0][0] == date(2029, 5, 31)
    assert made.term.end.clause in made.clauses
    order = f"ORDER FORM\n\nThis Order Form is made between {PARTIES} under the Agreement.\n\n"
    order += "1. The term ends on 1 May 2025."
    assert deal(term, order).term.end.quantity.dates[0][0] == date(2027, 6, 30)
