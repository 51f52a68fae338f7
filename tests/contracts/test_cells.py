from pathlib import Path

import pytest

from verify_tui.contracts.source.cells import is_another_row, narrowed, row_for
from verify_tui.contracts.source.contract import Contract
from verify_tui.contracts.source.row_totals import total_of_rows
from verify_tui.documents import document_from_text

RENT = (Path(__file__).parents[1] / "cases/drafting/rent_table.txt").read_text(encoding="utf-8")
OPENING = "LEASE\n\n1. This Lease starts on 1 March 2026 and continues for five years.\n\n2. The fees are:\n\n"
MONTHS = "Months\tMonthly Rent\tAnnual Rent\n1-12\t$1,000\t$12,000\n13-24\t$1,100\t$13,200\n25-60\t$1,200\t$14,400"
YEARS = "Lease Year\tAnnual Rent\tMonthly Rent\n1\t$12,000\t$1,000\n2\t$13,200\t$1,100\n3\t$14,400\t$1,200"
COLUMNS = "From\tTo\tRent\n01/03/2026\t28/02/2027\t£900.00\n01/03/2027\t29/02/2028\t£950.00"
STEPS = "Effective Date\tHourly Rate\n1 May 2026\t$80.00\n1 May 2027\t$85.00\n1 May 2028\t$95.00"
TIERS = "Uptime\tService Credit\n99.9% or higher\t0%\nAt least 99% but less than 99.9%\t10%\nBelow 99%\t25%"
PIPES = "Tier | Uptime | Credit\n--- | --- | ---\nOne | 98.00% - 99.49% | 5% of fees\nTwo | < 98.00% | 30% of fees"
VOLUMES = "Units ordered\tUnit price\n1 - 999\t$4.00\n1,000 - 4,999\t$3.50\n5,000+\t$3.00"
LIST = "Year 1: $7,000\nYear 2: $8,000\nYear 3: $9,000"


def contract_of(table):
    return Contract(document_from_text(table if table is RENT else OPENING + table, "a.txt"))


@pytest.mark.parametrize(
    ("table", "claim", "has", "lacks"),
    [
        (RENT, "What is the monthly rent in October 2028?", "$8,650", "103,800"),
        (RENT, "Annual base rent for the year starting July 1, 2027 is $99,600", "$99,600", "8,300"),
        (RENT, "The monthly rent for the year starting July 1, 2027 is $9", "$8,300", "99,600"),
        (MONTHS, "What is the monthly rent in month 14?", "$1,100", "13,200"),
        (MONTHS, "What is the annual rent in the third year?", "$14,400", "1,200"),
        (MONTHS, "What is the monthly rent in June 2027?", "$1,100", "13,200"),
        (YEARS, "The monthly rent in year two is $1,000", "$1,100", "13,200"),
        (COLUMNS, "What rent is due in April 2027?", "£950", "£900"),
        (STEPS, "What is the hourly rate on 3 January 2028?", "$85", "$95"),
        (TIERS, "What credit do we get for availability of 98.7%?", "25%", "10%"),
        (TIERS, "If uptime is 99% the credit is 25%", "10%", "25%"),
        (TIERS, "We get a 10% credit at 99.9% uptime", "is 0%", "10%"),
        (PIPES, "What is the credit if uptime is 97%?", "30%", "5%"),
        (VOLUMES, "What is the price if we order 5,000 units?", "$3.00", "$3.50"),
        (LIST, "What is the fee for the second year?", "$8,000", "$9,000"),
    ],
)
def test_the_row_and_column_asked_for(table, claim, has, lacks):
    contract = contract_of(table)
    [(row, _)] = row_for(claim, contract)
    assert has in narrowed(claim, row)
    assert lacks not in narrowed(claim, row)
    assert [one for one in contract.clauses if ": " in one.quote and "\t" in one.quote and one is not row] == [
        one for one in contract.clauses if is_another_row(claim, one, contract)
    ]


@pytest.mark.parametrize(
    ("table", "claim"),
    [
        (RENT, "What is the rent in October 2031?"),
        (RENT, "The Tenant may leave in October 2028"),
        (RENT, "The rent rises after July 2027"),
        (TIERS, "The service credit is 25%"),
        (TIERS, "The credit can be 40%"),
        (PIPES, "What is the credit if uptime is 99.7%?"),
        (STEPS.replace("1 May ", "1/5/"), "What is the hourly rate in March 2027?"),
    ],
)
def test_no_row(table, claim):
    assert row_for(claim, contract_of(table)) == []


def test_the_sentence_says_why():
    contract = contract_of(RENT)
    [(_, sentence)] = row_for("What is the monthly rent in October 2028?", contract)
    assert sentence == "October 2028 falls within July 1, 2028 to June 30, 2029."
    assert [sentence[:12] for _, sentence in row_for("What is the rent in 2028?", contract)] == ["Part of 2028"] * 2


VESTING = "Vesting date\tShares vesting\n2 June 2026\t3,000\n2 June 2027\t4,000\n2 June 2028\t6,000"
LOAN = "Due\tInstalment\tBalance\n30 June 2026\t$100\t$900\n31 December 2026\t$200\t$700\n30 June 2027\t$700\t$0"


@pytest.mark.parametrize(
    ("table", "claim", "total"),
    [
        (YEARS, "What is the total rent for the first two years?", 25_200),
        (YEARS, "Rent for years 2 to 3 comes to $5 in total", 27_600),
        (MONTHS, "What is the total rent over the first 18 months?", 18_600),
        (MONTHS, "How much rent do we pay altogether in the first four years?", 54_000),
        (LIST, "What are the total fees for the first three years?", 24_000),
        (VESTING, "How many shares will have vested by the end of 2027?", 7_000),
        (LOAN, "How much of the instalments will we have paid by 31 December 2026?", 300),
        (YEARS, "What is the total rent for the first five years?", None),  # the table stops at three
        (YEARS, "What is the rent for the first two years?", None),
        (LIST, "What are the total fees for the first 18 months?", None),
        (VESTING, "How many shares will have remained unvested by the end of 2027?", None),
        (STEPS, "What is the total hourly rate by the end of 2027?", None),
        (COLUMNS, "What is the total insurance for the first two years?", None),
    ],
)
def test_a_column_is_added_up_only_where_its_rows_cover_the_time(table, claim, total):
    found = total_of_rows(claim, contract_of(table).clauses)
    assert (found and found.result.value) == total


def test_an_order_form_with_no_number_is_no_part_of_the_last_clause():
    form = (
        "3. Ohio law governs.\n\nORDER FORM\nInitial term: 36 months\nRegion: Ohio\n\nA. Invoices are due in 45 days."
    )
    assert "3" not in contract_of(form).clauses[-1].name
