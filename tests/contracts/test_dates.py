from datetime import date

import pytest
from deals import PARTIES

from verify_tui.contracts.case import Case
from verify_tui.contracts.source.contract import Contract
from verify_tui.contracts.terms.dates import Diary
from verify_tui.documents import document_from_text

OPENING = (
    f"SALES AGREEMENT\n\nThis Agreement is made between {PARTIES}.\n\n1. “Break Date” means 30 June 2028.\n\n"
    "2. Term. This Agreement starts on 1 January 2026 (the “Commencement Date”) and continues for five years.\n\n3. "
)
WINDOW = [("Buyer's option: first day", "31 December 2029"), ("Buyer's option: last day", "30 June 2030")]


def dates_in(text):
    case = Case([Contract(document_from_text(OPENING + text, "a"))], None, as_of=date(2026, 2, 1))
    return [(one.title, one.answer) for one in Diary(case).dates() if one.passage.clause.passage.label == "3"]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        (
            "The Buyer may terminate on the Break Date by giving at least six months' written notice.",
            [("Buyer's break: last day", "30 December 2027")],
        ),
        (
            "The Buyer may renew by notice given not more than 12 nor less than 6 months before the end of the Term.",
            WINDOW,
        ),
        (
            "The Buyer may renew by notice not more than 12 months nor less than 6 months before the end of the Term.",
            WINDOW,
        ),
        (
            "Either party may terminate on the third anniversary of the Commencement Date.",
            [("Break", "1 January 2029")],
        ),
        (
            "Plan. The Seller shall send a plan within 10 business days after the Commencement Date.",
            [("Plan: last day", "15 January 2026")],
        ),
        ("Audit. The Seller shall finish the audit by 3 May 2027.", [("Audit", "3 May 2027")]),
        ("Price. The Buyer shall pay within 30 days of invoice.", [("Price", "within 30 days of invoice")]),
        ("The letter dated 3 May 2020 no longer applies.", []),
    ],
)
def test_dates_and_deadlines(text, found):
    assert dates_in(text) == found
