from datetime import date, timedelta
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verify_tui.contracts.source.contract import Contract
from verify_tui.contracts.source.parties import find_parties
from verify_tui.contracts.source.term import day_of, find_term
from verify_tui.documents import document_from_text, read_document

SAMPLES = Path(__file__).parents[2] / "sample_contracts"
OPENING = "SUPPLY AGREEMENT\n\nThis Agreement is made on 15 March 2025 between Acme Ltd and Birch LLC.\n\n"
RENEWING = (
    "1. This Agreement begins on 1 April 2025 and continues for two years.\n\n"
    "2. This Agreement renews automatically for successive one-year terms unless a party gives notice at least "
    "sixty (60) days before the end of the term.\n\n3. Fees are due monthly."
)


def sample(*names):
    documents = [read_document(SAMPLES / name, (SAMPLES / name).read_bytes()) for name in names]
    return find_term([clause for document in documents for clause in Contract(document).clauses])


def term(text, *orders):
    texts = [OPENING + text, *(f"AMENDMENT\n\nThis Amendment is made on 1 June 2026.\n\n{order}" for order in orders)]
    return find_term([clause for one in texts for clause in Contract(document_from_text(one, "a.txt")).clauses])


def day(derivation):
    return derivation and day_of(derivation.result)


@pytest.mark.parametrize(
    ("names", "end", "deadline"),
    [
        (["hk_supply_agreement.pdf"], date(2027, 3, 31), date(2026, 12, 31)),
        (["saas_agreement.pdf"], date(2027, 12, 31), date(2027, 11, 1)),
        (["saas_agreement.pdf", "saas_amendment_1.pdf"], date(2027, 12, 31), date(2027, 10, 2)),
        (["mutual_nda.pdf"], date(2027, 2, 2), None),
        (["lease_zh.txt"], date(2028, 6, 30), date(2028, 4, 1)),
    ],
)
def test_samples(names, end, deadline):
    found = sample(*names)
    assert (day(found.end_date()), day(found.next_deadline(date(2026, 1, 1)))) == (end, deadline)


@pytest.mark.parametrize(
    ("text", "end"),
    [
        (
            "This Agreement starts on 1 April 2025 and continues until the third anniversary of that date.",
            date(2028, 4, 1),
        ),
        ("This Agreement shall expire on December 31, 2028.", date(2028, 12, 31)),
        (
            '"Launch Date" means 1 May 2025.\n\nThis Agreement continues for one year from the Launch Date.',
            date(2026, 4, 30),
        ),
        ("This Agreement continues for one year from the Launch Date.", None),
        ("This Agreement continues for one year from the first delivery.", None),
        ("This Agreement continues for one year from 01/02/2026.", None),
        ("This Agreement continues until the later of 1 May 2030 and the last delivery.", None),
        ("During the term of this Agreement and for two years thereafter, Acme shall be insured.", None),
        ("The obligations under this Agreement shall continue for five years after termination.", None),
    ],
)
def test_end_date(text, end):
    assert day(term(text).end_date()) == end


def test_starting_on_the_day_it_was_made_is_an_assumption():
    end = term("The term of this Agreement is two years.").end_date()
    assert day(end) == date(2027, 3, 14)
    assert "15 March 2025" in end.assumptions[0]


def test_a_redacted_length_is_found_and_not_known():
    found = term("This Agreement shall continue for [***] years.")
    assert not found.length.quantity.known
    assert found.end_date() is None


def test_perpetual():
    assert term("This Agreement shall continue in force until terminated.").perpetual
    assert not term(RENEWING).perpetual


def test_renewals_roll_forward_only_as_often_as_allowed():
    assert day(term(RENEWING).next_deadline(date(2027, 1, 30))) == date(2027, 1, 30)
    assert day(term(RENEWING).next_deadline(date(2027, 1, 31))) == date(2028, 1, 31)
    once = term(RENEWING.replace("successive one-year terms", "one additional one-year term"))
    assert day(once.next_deadline(date(2026, 1, 1))) == date(2027, 1, 30)
    assert once.next_deadline(date(2027, 1, 31)) is None
    assert sample("lease_zh.txt").next_deadline(date(2028, 4, 2)) is None


def test_business_days_assume_a_calendar():
    deadline = term(RENEWING.replace("sixty (60) days", "ten Business Days")).next_deadline(date(2026, 1, 1))
    assert day(deadline) == date(2027, 3, 17)
    assert "holiday" in deadline.assumptions[0]


@pytest.mark.parametrize(
    ("orders", "end", "deadline"),
    [
        (["Section 2 is amended by replacing “sixty (60) days” with “30 days”."], date(2027, 3, 31), date(2027, 3, 1)),
        (
            [
                "In Section 2, replace “sixty (60) days” with “30 days”.",
                "In Section 2, replace “30 days” with “10 days”.",
            ],
            date(2027, 3, 31),
            date(2027, 3, 21),
        ),
        (["Section 2 of the Agreement is deleted."], date(2027, 3, 31), None),
        (["Section 3 of the Agreement is deleted."], date(2027, 3, 31), date(2027, 1, 30)),
        (["The term of the Agreement is extended until 31 December 2027."], date(2027, 12, 31), date(2027, 11, 1)),
        (["The term of the Agreement is extended by six months."], date(2027, 9, 30), date(2027, 8, 1)),
        (
            ["Section 1 is replaced with the following: “This Agreement continues for four years.”"],
            date(2029, 3, 31),
            date(2029, 1, 30),
        ),
    ],
)
def test_later_amendments_win(orders, end, deadline):
    found = term(RENEWING, *orders)
    assert day_of(found.made.quantity) == date(2025, 3, 15)
    assert (day(found.end_date()), day(found.next_deadline(date(2026, 7, 1)))) == (end, deadline)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.dates(date(2026, 6, 1), date(2200, 1, 1)))
def test_the_deadline_is_the_next_one(as_of):
    deadline = day(term(RENEWING).next_deadline(as_of))
    assert 0 <= (deadline - as_of).days <= 366
    assert deadline + timedelta(days=60) == date(deadline.year, 3, 31)


@pytest.mark.parametrize(
    ("ends", "end"),
    [
        ("ends on the earlier of 31 December 2029 and 18 months after its start", date(2026, 9, 30)),
        ("ends on the later of 31 December 2029 and 18 months after its start", date(2029, 12, 31)),
        ("expires on the first to occur of (a) the third anniversary of that date or (b) 1 May 2027", date(2027, 5, 1)),
        ("continues for two years or until 30 June 2026, whichever is later", date(2027, 3, 31)),
        ("continues until 30 June 2030 or, if earlier, one year from 1 May 2026", date(2027, 4, 30)),
        ("ends on the later of 1 May 2027 and six months after the last delivery", None),
    ],
)
def test_the_earlier_or_later_of_a_date_and_a_period(ends, end):
    assert day(term(f"This Agreement starts on 1 April 2025 and {ends}.").end_date()) == end


def test_an_event_that_may_end_it_sooner_is_an_assumption():
    end = term("This Agreement ends on the earlier of 1 May 2027 and 30 days after the last delivery.").end_date()
    assert day(end) == date(2027, 5, 1)
    assert "the last delivery" in end.assumptions[0]


@pytest.mark.parametrize(
    "unless",
    [
        "Acme gives Birch notice at least 30 days before the end of the term or Birch does so at least 90 days before",
        "ended by notice of 30 days in the case of Acme and 90 days in the case of Birch",
        "either party gives 30 days' notice (or, for Birch, 90 days)",
        "Acme gives 30 days' notice to Birch. Birch may prevent a renewal by giving 90 days' notice",
        "a party gives 30 days' notice.\n\n3. Despite clause 2, Birch must give 90 days' notice of non-renewal",
    ],
)
def test_each_party_has_its_own_deadline(unless):
    found = term(f"{RENEWING.partition('unless')[0]}unless {unless}.")
    acme, birch = find_parties(OPENING)
    deadlines = [found.next_deadline(date(2026, 1, 1), party) for party in (acme, birch, None)]
    assert list(map(day, deadlines)) == [date(2027, 3, 1), date(2026, 12, 31), date(2026, 12, 31)]
    assert not deadlines[0].assumptions
    assert deadlines[2].assumptions[0].startswith("The notice is given by Birch")


@pytest.mark.parametrize(
    ("later", "days"),
    [
        ("Notwithstanding clause 2, notice of non-renewal must be given at least 180 days before the term ends.", 180),
        ("Despite Section 2, the notice period is 120 days.", 120),
        ("Notice not to renew must be 90 days instead of 60 days.", 90),
        ("Notwithstanding clause 2, either party may terminate for breach on 10 days' notice.", 60),
        ("Notwithstanding clause 3, the notice period is 10 days.", 60),
    ],
)
def test_a_later_clause_may_override_the_notice_period(later, days):
    found = term(f"{RENEWING}\n\nSCHEDULE 1\n\n1. {later}")
    assert found.notice.quantity.value == days
    assert day(found.next_deadline(date(2026, 1, 1))) == date(2027, 3, 31) - timedelta(days)


SIGNATURES = (
    "\n\n1. Each party shall be discreet.\n\nBy: /s/ A. Roe\nDate: 2 May 2026\nBy: /s/ B. Doe\nDate: 4 May 2026"
)


@pytest.mark.parametrize(
    ("text", "expected", "assumed"),
    [
        (OPENING + "1. This Agreement shall commence on 1 April 2025.", date(2025, 4, 1), ""),
        (OPENING + '1. "Effective Date" means 12:01 a.m. Eastern Time on April 2, 2025.', date(2025, 4, 2), ""),
        ("KEY TERMS\n\nStart Date\t3 April 2025" + SIGNATURES, date(2025, 4, 3), ""),
        (OPENING + SIGNATURES, date(2025, 3, 15), "the day it was made"),
        ("Exhibit 4\n\n9 June 2025 Birch LLC\n\nDear Sirs,\n\nPlease keep this secret.", date(2025, 6, 9), "letter"),
        ("NDA\n\nEmployee: Jane Roe\n\nDate: 7 July 2025" + SIGNATURES, date(2025, 7, 7), "head"),
        ("This Agreement is between Acme Ltd and Birch LLC." + SIGNATURES, date(2026, 5, 4), "last signature"),
        ("This Agreement is made on the ___ day of May, 2025 between Acme Ltd and Birch LLC.", None, ""),
        (OPENING + '1. "Effective Date" means the date on which the merger closes.', None, ""),
        ("WHEREAS the parties made a loan agreement dated 1 May 2020, they agree to be discreet.", None, ""),
    ],
)
def test_the_effective_date(text, expected, assumed):
    found = find_term(Contract(document_from_text(text, "a.txt")).clauses)
    assert (found.effective and day_of(found.effective.quantity)) == expected
    assert assumed in found.effective_assumption
    assert bool(assumed) == bool(found.effective_assumption)
