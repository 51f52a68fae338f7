import pytest

from verify_tui.contracts.source.contract import Contract
from verify_tui.contracts.source.defined_values import defined_values
from verify_tui.contracts.values.quantities import find_quantities
from verify_tui.contracts.values.sums import derive_amounts, open_ended, stated_sums, sum_asked_for
from verify_tui.contracts.witnesses.workings import with_workings
from verify_tui.documents import document_from_text

SALARY = "The Company shall pay the Executive a base salary of $240,000 a year."
FEES = "The Customer shall pay fees of $5,000 per month."
BONUS = "She is eligible for an annual bonus with a target of 50% of base salary and a maximum of 100% of base salary."
RENT = "The Tenant shall pay rent of £36,000 per annum."
SERVICE = "The service charge is £500 per month."


def clauses(*texts):
    numbered = "\n\n".join(f"{number}. {text}" for number, text in enumerate(texts, 1))
    return Contract(document_from_text(numbered, "a.txt")).clauses


def derived(*texts):
    contract = clauses(*texts)
    return next(iter(derive_amounts(contract[-1], contract, "", None)), None)


@pytest.mark.parametrize(
    ("stated", "share", "expected"),
    [
        (SALARY, "The bonus target is 150% of base salary.", "$360,000"),
        (SALARY, "Severance is two (2) times the Executive's then-current Base Salary.", "$480,000"),
        (SALARY, "He receives 1.5x annual salary on a sale.", "$360,000"),
        (SALARY, "He receives twice his salary.", "$480,000"),
        (SALARY, "He receives one-half of his base salary.", "$120,000"),
        (SALARY, "He receives six months' salary in lieu.", "$120,000"),
        (SALARY, "He receives 9 months’ worth of Employee’s Base Salary.", "$180,000"),
        ("Your salary is $10,000 per month.", "The bonus is 10% of annual salary.", "$12,000"),
        ('It pays a salary ("Base Salary") at the rate of $90,000 per year.', "Add 10% of Base Salary.", "$9,000"),
        ('The Bank lends £2,000,000 (the "Commitment").', "The fee is one per cent. of the Commitment.", "GBP 20,000"),
        ('"Purchase Price" means EUR 80,000.', "The deposit is 10% of the purchase price.", "EUR 8,000"),
        (RENT, "The deposit is three months' rent.", "GBP 9,000"),
        (FEES, "Liability is capped at 200% of the fees paid in the previous 12 months.", "$120,000"),
        (FEES, "The cap is the greater of $100,000 and the fees paid in the preceding twelve months.", "$100,000"),
        (FEES, "The cap is the lower of (a) $100,000; or (b) the fees payable in the prior 6 months.", "$30,000"),
        (SALARY, "Severance is $50,000 or three months' salary, whichever is higher.", "$60,000"),
    ],
)
def test_a_share_of_a_named_amount(stated, share, expected):
    assert str(derived(stated, share).result) == expected


@pytest.mark.parametrize(
    ("stated", "share"),
    [
        ("The salary is $5,000 monthly until launch, and $9,000 monthly thereafter.", "Add two months' salary."),
        (f"{SALARY} The base salary shall increase to $260,000 in 2028.", "The bonus is 20% of base salary."),
        ("Your salary is $10,000 per month.", "The bonus is 10% of salary."),
        ("A late fee of $50 applies.", "The credit is 10% of the fees."),
        ("The fee is $90 per hour.", "The credit is 10% of the fee."),
        ("The base salary is $[***].", "The bonus is 10% of base salary."),
        ("Cover is five times base salary up to a maximum of $1,000,000.", "The bonus is 10% of base salary."),
        ("The allowance is in the amount of $350,000.", "The Tenant bears 50% of the amount."),
        ("The price is $900.", "The credit is 10% of the price of any faulty part."),
        (FEES, "The refund is 50% of the fees paid."),
        (FEES, "The cap is the greater of $100,000 and the insurance proceeds."),
        (FEES, "The cap is the greater of €100,000 and the fees paid in the last 12 months."),
    ],
)
def test_nothing_is_derived_from_a_guess(stated, share):
    assert derived(stated, share) is None


def test_fees_paid_are_assumed_to_be_the_fees_due():
    assert derived(FEES, "The cap is the greater of $100 and the fees paid in the last 12 months.").assumptions


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("Salary plus target bonus comes to $360,000", "$360,000"),
        ("What is the total of her base salary and maximum bonus?", "$480,000"),
        ("What are the rent and service charge together each year?", "GBP 42,000"),
        ("The monthly rent plus the service charge is £3,500", "GBP 3,500"),
        ("What is salary plus bonus?", None),
        ("What are the rent and service charge together?", None),
        ("What is salary plus target bonus plus car allowance?", None),
        ("What is salary plus rent?", None),
        ("What is salary plus target bonus over three years?", None),
        ("The salary and target bonus are reviewed in May", None),
    ],
)
def test_a_total_over_several_clauses(claim, expected):
    total = sum_asked_for(claim, clauses(SALARY, BONUS, RENT, SERVICE))
    assert (total and str(total.result)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It is the greater of $100,000 and the fees paid in the last twelve months.", ["floor", None]),
        ("It is the lesser of (i) 1.5% per month or (ii) the most that the law allows.", ["ceiling"]),
        ("The fee is £500 or 2% of the price, whichever is higher. Postage is £5.", ["floor", "floor", None]),
        ("The cap is $1,000 or, if lower, the fees.", ["ceiling"]),
        ("Interest runs at 4% per annum above the base rate of Barclays.", ["margin"]),
        ("The rate is Term SOFR plus a margin of 2.25%.", ["margin"]),
        ("The rate is 8% plus costs.", [None]),
        ("A rate of 5% applies to sums over $100.", [None, None]),
    ],
)
def test_a_figure_that_is_not_the_whole_answer(text, expected):
    assert [open_ended(text, quantity) for quantity in find_quantities(text)] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Overdue sums bear interest at 8% plus 2% from the due date.", ["10%"]),
        ("The rate is six percent (6%) plus an additional 1.5% per annum.", ["7.5%"]),
        ("The fee is $1,000, plus $250.", ["$1,250"]),
        ("The fee is $1,000 plus $2 per unit.", []),
        ("The royalty is 1% plus 2% of sales.", []),
        ("The fee is $1,000 plus €200.", []),
        ("The fee is $10 plus $20 plus $30.", []),
        ("The rate is LIBOR plus 2% plus 1%.", []),
    ],
)
def test_an_addition_that_the_text_spells_out(text, expected):
    assert [str(one.result) for one in stated_sums(clauses(text)[0])] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The Builder pays $4,000 for every day of delay.", ["$40,000"]),
        ("After five days, the Builder pays $4,000 per day of delay.", []),
        ("The Builder pays $4,000 a day, up to $20,000.", []),
        ("The Builder pays $4,000 per week of delay.", []),
    ],
)
def test_a_daily_rate_over_the_claims_own_period(text, expected):
    contract = clauses(text)
    found = derive_amounts(contract[0], contract, "Ten days of delay cost $30,000", None)
    assert [str(one.result) for one in found] == expected


@pytest.mark.parametrize(
    ("text", "claim", "expected"),
    [
        ("The Agent earns a commission of 4% of each sale.", "What do we owe on a $50,000 sale?", ["$2,000"]),
        ("The Agent earns a commission of 4% of each sale.", "A $50,000 sale earns $3,000", ["$2,000"]),
        ("The Agent earns 4% of each sale, up to $1,000.", "What do we owe on a $50,000 sale?", []),
        ("Late sums bear interest at 8% per annum.", "What do we owe on $50,000 paid late?", []),
        ("The Agent earns a commission of 4% of each sale.", "The commission is $3,000", []),
    ],
)
def test_a_rate_on_the_askers_own_amount(text, claim, expected):
    contract = clauses(text)
    assert [str(one.result) for one in derive_amounts(contract[0], contract, claim, None)] == expected


@pytest.mark.parametrize(
    ("claim", "working"),
    [("Is 4pm too late?", "4pm is after noon."), ("By 11:30?", "11:30 is before noon."), ("By noon?", "")],
)
def test_times_of_day_are_set_against_each_other(claim, working):
    assert with_workings("Payment is due by noon.", claim) == f"Payment is due by noon. {working}".strip()


@pytest.mark.parametrize(("words", "count"), [("on the", 1), ("on the second anniversary of the", 0)])
def test_a_defined_date_does_not_stand_for_a_day_counted_from_it(words, count):
    text = f'1. "Closing Date" means 30 September 2025.\n\n2. The premium ends {words} Closing Date.'
    contract = Contract(document_from_text(text, "a.txt"))
    assert len(list(defined_values(contract, contract.clauses[-1], ["date"]))) == count
