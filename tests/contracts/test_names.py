import pytest
from deals import SALE, deal

from verify_tui.contracts.source.contract import Contract
from verify_tui.contracts.source.names import reworded, strangers
from verify_tui.documents import document_from_text


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("Norvale Holdings Ltd must indemnify the Customer", ["Norvale Holdings Ltd"]),
        ("Must Norvale Logistics pay?", ["Norvale Logistics"]),
        ("Norvale Services GmbH must pay", ["Norvale Services GmbH"]),
        ("Globex Services Ltd must pay", ["Globex Services Ltd"]),
        ("The goods go to Initech", ["Initech"]),
        ("Norvale Services Limited must pay Quarrick", []),
        ("Norvale Ltd must pay", []),
        ("The Norvale Agreement is governed by Texas law", []),
    ],
)
def test_a_similar_company_is_a_stranger_and_keeps_its_name(claim, expected):
    made = deal("one_group_company.txt")
    assert strangers(claim, made.contracts) == expected
    assert all(name in made.worded_for(claim, made.contracts[0]) for name in expected)


def test_two_companies_of_one_group_are_both_known():
    assert strangers("Norvale Holdings must pay Norvale Services Ltd", deal("two_group_companies.txt").contracts) == []


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("Can I cancel my order?", "Can Buyer cancel Buyer's order?"),
        ("Do I have to pay if I cancel?", "Does Buyer have to pay if Buyer cancels?"),
        ("Am I liable under Schedule I?", "Is Buyer liable under Schedule I?"),
        ("I'm liable if I only supply samples", "Buyer is liable if Buyer only supplies samples"),
        ("I don't owe what I paid", "Buyer doesn't owe what Buyer paid"),
        ("They owe me a refund", "Seller owes Buyer a refund"),
        ("Tell me what we must pay", "Tell me what Buyer must pay"),
    ],
)
def test_we_and_i_are_our_party(claim, expected):
    parties = deal(SALE).contracts[0].parties
    assert reworded(claim, "", parties, parties[1]) == expected
    assert reworded(claim, "", parties, None) == claim


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("The Veltrane agreement is governed by English law", ["supply_texas.txt"]),
        ("In supply.txt, payment is due in 30 days", ["supply.txt", "amendment.txt"]),
        ("The master services agreement has a cap", ["master.txt"]),
        ("The MSA has a cap", ["master.txt"]),
        ("The Supplier must supply services under Texas law", None),
    ],
)
def test_the_contract_that_a_claim_names(claim, expected):
    names = ["supply.txt", "supply_texas.txt", "amendment.txt", "master.txt"]
    assert [contract.document.name for contract in deal(*names).named_in(claim)] == (expected or names)


def test_a_party_is_never_reworded_as_a_name_that_its_sister_shares():
    text = 'Between Norvale Holdings Ltd ("Norvale Holdings") and Norvale Services Ltd ("Norvale Services").'
    parties = Contract(document_from_text(text, "a.txt")).parties
    assert reworded("Norvale Holdings pays", "Norvale Services shall pay.", parties, None) == "Norvale Holdings pays"
