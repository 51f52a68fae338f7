from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verify_tui.contracts.source.parties import find_parties, our_party, party_key
from verify_tui.documents import read_document

SAMPLES = Path(__file__).parents[2] / "sample_contracts"


def read(text):
    return [(party.name, *party.labels) for party in find_parties(text)]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (
            "hk_supply_agreement.pdf",
            [("Harbour Lantern Trading Limited", "Buyer"), ("Shenzhen Brightforge Electronics Co., Ltd.", "Supplier")],
        ),
        (
            "mutual_nda.pdf",
            [("Alderwick Analytics Limited", "Alderwick"), ("Corrieburn Robotics Limited", "Corrieburn")],
        ),
        (
            "saas_agreement.pdf",
            [("Cloudmere Systems, Inc.", "Provider"), ("Tallgrass Freight Partners LLC", "Customer")],
        ),
        ("lease_zh.txt", [("上海澄湾置业有限公司", "甲方", "出租方"), ("上海青岚数据科技有限公司", "乙方", "承租方")]),
    ],
)
def test_samples(name, expected):
    path = SAMPLES / name
    assert read(read_document(path, path.read_bytes()).text) == expected


@pytest.mark.parametrize(
    ("parties", "expected"),
    [
        (
            'Acme, Inc., a Delaware corporation, and Jane Q. Roe ("Consultant").',
            [("Acme, Inc.",), ("Jane Q. Roe", "Consultant")],
        ),
        ('Acme Ltd, of Leeds, and ________ ("Recipient").', [("Acme Ltd",), ("Recipient", "Recipient")]),
        ("Acme Ltd and Birch GmbH.", [("Acme Ltd",), ("Birch GmbH",)]),
        ('Jane Roe and Birch Ltd ("Client").', [("Jane Roe",), ("Birch Ltd", "Client")]),
        (
            'Oak Research and Design Company ("Oak") and Birch LLC ("Buyer").',
            [("Oak Research and Design Company", "Oak"), ("Birch LLC", "Buyer")],
        ),
        (
            'Acme Ltd, registered in England and Wales ("Seller"), Birch LLC ("Buyer") and Cedar AG ("Guarantor").',
            [("Acme Ltd", "Seller"), ("Birch LLC", "Buyer"), ("Cedar AG", "Guarantor")],
        ),
        (
            'Acme Ltd ("Disclosing Party") and Birch LLC ("Receiving Party").',
            [("Acme Ltd", "Disclosing Party"), ("Birch LLC", "Receiving Party")],
        ),
        (
            'Acme Ltd and Birch LLC (each a "Disclosing Party" and a "Receiving Party").',
            [("Acme Ltd",), ("Birch LLC",)],
        ),
        (
            'Acme Ltd ("Acme") and Birch LLC ("Birch" and, together with Acme, the "Partners").',
            [("Acme Ltd", "Acme"), ("Birch LLC", "Birch")],
        ),
        ('Acme Ltd ("we" or "us") and the person who signs below ("you").', [("Acme Ltd", "we", "us"), ("you", "you")]),
        (
            "\nParty A: Acme Co., Ltd.\nParty B: Birch Limited\n",
            [("Acme Co., Ltd.", "Party A"), ("Birch Limited", "Party B")],
        ),
        (
            "Acme Ltd (hereinafter referred to as Party A) and Birch LLC, hereinafter called Party B.",
            [("Acme Ltd", "Party A"), ("Birch LLC", "Party B")],
        ),
    ],
)
def test_each_label_goes_to_its_own_party(parties, expected):
    assert read(f"This Agreement is made between {parties}") == expected


def test_a_letter_has_no_list():
    assert read('Dear Sir,\nAcme, Inc., a Delaware corporation (the "Company"), will send you papers.') == [
        ("Acme, Inc.", "Company")
    ]


def test_our_party_is_the_only_one_with_our_name():
    parties = find_parties('This Agreement is between Acme East Ltd ("Buyer") and Acme West Ltd ("Seller").')
    assert our_party(parties, ["acme west limited"]).label == "Seller"
    assert our_party(parties, ["Acme"]) is None


def test_spellings_of_one_company_share_a_key():
    assert party_key("ACME CORP.") == party_key("Acme Corporation") != party_key("Acme GmbH")


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.lists(
        st.sampled_from(["between", "and", "Acme", "Ltd", '("Buyer")', "(", '"', ",", "\n", "__", "甲方：", "a"]),
        max_size=14,
    )
)
def test_no_label_is_given_twice(words):
    labels = [label for party in find_parties(" ".join(words)) for label in party.labels]
    assert len(labels) == len(set(labels))


LETTER = """3 May 2026
Birch Partners LLC
1 High Street
Ladies and Gentlemen:
You have asked for papers about Acme, Inc. (the "Company") so as to weigh up a deal between you and the Company.
"""
SIGNED = """
The parties have signed this Agreement by their officers.
ACME, INC. BIRCH PARTNERS LLC
By Cedar Agents Ltd, as agent
By: /s/ Jane Roe By: /s/ John Doe
Title: President Title: Director of Oak Holdings Inc.
"""


def names(text):
    return {party.name.lower() for party in find_parties(text) if party.is_named}


@pytest.mark.parametrize(
    "text",
    [
        LETTER,
        LETTER + SIGNED,
        f"NON-DISCLOSURE AGREEMENT\n1. Each party shall keep the other's papers secret.{SIGNED}",
        f'This Agreement is between Acme, Inc. ("Acme") and the undersigned ("Recipient").{SIGNED}',
        "KEY TERMS\nProvider\tAcme, Inc.\nCustomer Name\tBirch Partners LLC\nFee\t$5",
        "The parties to this Agreement are Acme, Inc. (hereinafter Acme) and Birch Partners LLC (hereinafter Birch).",
        "This Agreement is between Acme, Inc. Suite 4, Leeds and Birch Partners LLC P.O. Box 7, York.",
        "This Agreement is by and between Acme, Inc. and Birch Partners LLC.\n1. In talks between the Parties, each "
        'Party (a "Recipient") shall be discreet.',
    ],
)
def test_parties_wherever_they_are_named(text):
    assert names(text) == {"acme, inc.", "birch partners llc"}


def test_the_one_who_signs_takes_the_blank_label():
    text = f'This Agreement is between Acme, Inc. ("Acme") and the undersigned ("Recipient").{SIGNED}'
    assert read(text)[1] == ("BIRCH PARTNERS LLC", "Recipient")


@pytest.mark.parametrize(
    "text",
    [
        'Ms. Jane Roe\n4 Mill Lane\nDear Ms. Roe:\nAcme, Inc. (the "Company") offers you a post.',
        'Acme, Inc. (the "Company") will show its plans.\nEMPLOYEE\n/s/ Jane Roe\nJane Roe',
    ],
)
def test_a_person_is_a_party(text):
    assert names(text) == {"acme, inc.", "jane roe"}


def test_a_blank_form_names_nobody_else():
    form = 'This Agreement is between Acme, Inc. ("Acme") and ____ ("Vendor").\nAcme, Inc.\nBy: ____\n'
    assert names(form + "PARTICIPANT COMPANY\nBy: ____\nCompany: Postal Address") == {"acme, inc."}


@pytest.mark.parametrize(
    "text",
    [
        'This Agreement is between Acme, Inc. dba Blue Oak, a company of Ohio ("Seller"), and ____ ("Guest").',
        "This Agreement is between:\n(1) …… (the discloser) of ……\n(2) Acme, Inc. of 4 Mill Lane",
        "VISITOR AGREEMENT\nWelcome to the works of Acme, Inc. where all that you see is secret.",
    ],
)
def test_a_form_names_one_party(text):
    assert names(text) == {"acme, inc."}
