from datetime import date

import pytest
from deals import HEAD, clause, deal


@pytest.mark.parametrize(
    ("name", "written", "meant"),
    [
        ("days_defined.txt", "30 days", "30 Business Days"),
        ("days_defined_as_calendar.txt", "30 days", "30 calendar days"),
        ("amounts_in_thousands.txt", "$250", "$250,000"),
        ("day_first_date.txt", "03.04.2027", "3 April 2027"),
        ("words_prevail.txt", "USD 500,000", "exceed USD 50,000."),
        ("words_differ.txt", "£500,000", "fifty thousand pounds (£500,000)"),
    ],
)
def test_the_drafting_cases(name, written, meant):
    made = deal(name)
    assert meant in made.text_of([clause(made, written)])


@pytest.mark.parametrize(
    ("rule", "written", "meant"),
    [
        ("References to days are to working days.", "ten (10) days", "ten (10) Business Days"),
        ("A “day” means any day other than a Saturday or Sunday.", "five days", "five Business Days"),
        ("All periods stated in days are counted in business days.", "9 calendar days", None),
        ("“Business Day” means a day other than a Saturday or Sunday.", "9 days", None),
        ("In this clause, “days” means Business Days.", "9 days", None),
        ("All sums in this Agreement are expressed in millions of euros.", "€2.5", "€2,500,000"),
        ("Amounts are stated in thousands.", "$3 million", None),
        ("The fees are payable in dollars to thousands of growers.", "$3", None),
        ("Dates use the format MM/DD/YYYY.", "03/04/2027", "4 March 2027"),
        ("In dates, the day comes before the month.", "03/04/27", "3 April 2027"),
        ("Figures prevail over words.", "sixty (30) days", "30 days"),
        ("Where words and numerals conflict, the words shall control.", "nine hundred dollars ($90)", "$900"),
        ("Words prevail over figures.", "thirty (30) days", None),
    ],
)
def test_a_convention_is_applied_and_cited(rule, written, meant):
    made = deal(f"{HEAD}1. {rule}\n\n2. The limit is {written} in all.")
    limit = clause(made, "The limit")
    assert made.text_of([limit]).endswith(f"The limit is {meant or written} in all.")
    assert made.conventions([limit]) == ([clause(made, rule)] if meant else [])


def test_a_note_on_units_is_for_its_own_table():
    made = deal(
        f"{HEAD}1. Fees. Amounts are in thousands of pounds.\n\nItem\tFee\nOats\t12\nRye\t7\n\n2. A stamp costs £2."
    )
    assert "£12,000" in made.text_of([clause(made, "Oats")])
    assert made.text_of([clause(made, "stamp")]).endswith("£2.")


def test_units_in_the_heading_of_a_column():
    made = deal(f"{HEAD}1. Fees are as follows.\n\nItem\tFee (£'000)\tSacks\nOats\t12\t40\nRye\t7\t9")
    assert "Fee: £12,000 Sacks: 40" in made.text_of([clause(made, "Oats")])


def test_the_term_is_read_in_the_stated_order_of_dates():
    assert deal("day_first_date.txt").term.end_date().result.dates == ((date(2027, 4, 3),) * 2,)
