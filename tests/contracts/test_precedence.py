import pytest
from deals import PARTIES, SALE, clause, deal

ORDER = f"ORDER FORM\n\nThis Order Form is made between {PARTIES} under the Sales Agreement.\n\n"
ORDER += "1. Payment is due in 65 days."
SCHEDULE = "\n\nSCHEDULE 1\n\nSpecial Conditions\n\n1. Payment is due in 65 days."


def winner(made):
    first, second = clause(made, "$800"), clause(made, "65 days")
    found = made.prevailing(first, second)
    assert found == made.prevailing(second, first)
    assert not found or found.words in found.rule.body
    return found and made.part_of(found.winner)


@pytest.mark.parametrize(
    ("name", "expected"),
    [("order_master_prevails.txt", "the Agreement"), ("order_order_prevails.txt", "the Order Form")],
)
def test_the_drafting_cases(name, expected):
    made = deal(name, "master.txt")
    found = made.prevailing(clause(made, "30 days"), clause(made, "75 days"))
    assert (made.part_of(found.winner), found.rule.passage.label) == (expected, "4")
    assert made.prevailing(clause(made, "40 users"), clause(made, "75 days")) is None


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("This Agreement takes precedence over any Order.", "the Agreement"),
        (
            "In the event of a conflict between this Agreement and an Order Form, the Order Form controls.",
            "the Order Form",
        ),
        ("If an Order is inconsistent with these terms, the terms of this Agreement shall govern.", "the Agreement"),
        ("Where this Agreement and an Order Form differ, the latter prevails.", "the Order Form"),
        ("In case of conflict this Agreement is overridden by the Order Form.", "the Order Form"),
        ("The order of precedence is: (1) the Order Form, (2) this Agreement and (3) the Policies.", "the Order Form"),
        ("Conflicts are settled in the following order:\n\n(a) this Agreement;\n\n(b) each Order.", "the Agreement"),
        ("These apply in ascending order of priority: the Agreement, the Order Form.", "the Order Form"),
        ("This Agreement prevails over any Order, but the Order prevails as to payment.", "the Order Form"),
        ("This Agreement prevails over any Order, but the Order prevails as to packaging.", "the Agreement"),
        ("This Agreement prevails over any Order, except for clause 2.", None),
        ("Clause 3 of this Agreement prevails over any Order.", None),
        ("If the Order Form conflicts with Sections 1 to 9, the Order Form prevails.", "the Order Form"),
        (
            "If an Order is inconsistent with this Agreement, this Agreement shall be afforded precedence.",
            "the Agreement",
        ),
        ("No Order Form shall prevail over this Agreement.", "the Agreement"),
        ("An Order Form does not override this Agreement.", "the Agreement"),
        ("If this Agreement conflicts with the Rules, this Agreement controls.", None),
        ("If an Order conflicts with the Policy, the Policy controls.", None),
        ("This Agreement governs each Order.", None),
    ],
)
def test_between_files(rule, expected):
    assert winner(deal(f"{SALE}4. {rule}", ORDER)) == expected


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("The Special Conditions in Schedule 1 prevail over these clauses.", "Schedule 1"),
        (
            "If the body of this Agreement conflicts with any Schedule, the body of this Agreement controls.",
            "the Agreement",
        ),
        ("In any conflict between this Agreement and the Schedules, this Agreement shall prevail.", "the Agreement"),
        ("The Schedules to this Agreement shall prevail in the event of any inconsistency.", "Schedule 1"),
        ("Schedule 2 prevails over this Agreement.", None),
        ("This Agreement prevails over any other agreement.", None),
        ("In the event of any conflict, this Agreement shall control.", None),
    ],
)
def test_within_a_file(rule, expected):
    assert winner(deal(f"{SALE}4. {rule}{SCHEDULE}")) == expected


def test_a_cover_page_before_the_standard_terms():
    cover = "Cover Page\n\nPayment is due in 65 days.\n\n"
    cover += "In any inconsistency the Cover Page controls over the Standard Terms."
    assert winner(deal(f"{cover}\n\nStandard Terms\n\n1. The Buyer shall pay $800 in 20 days.")) == "the Cover Page"


def test_parts_that_are_ranked_by_their_letters():
    order = "SUPPLY AGREEMENT\n\nPART A: ORDER FORM\n\nPayment is due in 65 days.\n\nPART B: STANDARD TERMS\n\n"
    rule = "2. Where the parts of this agreement conflict, they rank in this order: first Part A, then Part B."
    assert winner(deal(f"{order}1. The Buyer shall pay $800 in 20 days.\n\n{rule}")) == "the Order Form"


def test_two_rules_that_disagree_settle_nothing_unless_one_gives_way():
    order = f"{ORDER}\n\n2. This Order Form prevails over the Agreement."
    assert winner(deal(f"{SALE}4. This Agreement prevails over any Order.", order)) is None
    yielding = f"{SALE}4. This Agreement prevails over any Order unless the Order expressly says otherwise."
    assert winner(deal(yielding, order)) == "the Order Form"


def test_a_clause_that_names_another_overrides_it():
    assert winner(deal(SALE, ORDER.replace("Payment", "Notwithstanding clause 2, payment"))) == "the Order Form"
