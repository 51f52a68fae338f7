"""What code decides with no model: Chinese, quotes and amendments."""

from datetime import date

import pytest
from scripted import run

from verify_tui.contracts.case import Case
from verify_tui.contracts.plans import Ask, drafters_for
from verify_tui.contracts.plans.term import depends_on_today
from verify_tui.contracts.source.contract import Contract
from verify_tui.contracts.text.quotes import find_quote
from verify_tui.contracts.verify import ContractGrounds
from verify_tui.contracts.witnesses.chinese import judge_by_code
from verify_tui.documents import document_from_text
from verify_tui.schema.rulings import statement_key


@pytest.mark.parametrize(
    ("question", "is_the_deadline"),
    [
        ("By when must notice be given to stop renewal?", True),
        ("What's the last day we can give notice?", True),
        ("What is the next renewal date?", False),
        ("By when must the Supplier give notice after a data leak?", False),
    ],
)
def test_only_the_renewal_notice_gets_the_renewal_deadline(question, is_the_deadline):
    assert depends_on_today(question) == is_the_deadline


@pytest.mark.parametrize(
    ("text", "claim", "finding"),
    [
        ("甲方应向乙方支付违约金10万元。", "甲方应向乙方支付违约金100,000元", "supported"),
        ("甲方应向乙方支付违约金10万元。", "乙方应向甲方支付违约金10万元", None),
        ("乙方不应支付押金3万元。", "乙方应支付押金3万元", None),
        ("违约金不低于10万元。", "违约金超过10万元", None),
        ("乙方不得转租该房屋。", "乙方可以转租该房屋", "contradicted"),
        ("乙方可以转租该房屋，但须经甲方书面同意。", "乙方可以转租该房屋", None),
    ],
)
def test_chinese_is_left_open_where_more_than_the_value_differs(text, claim, finding):
    judgement = judge_by_code(claim, text)
    assert (judgement and judgement.reading.finding) == finding


@pytest.mark.parametrize(
    ("text", "quote", "stands"),
    [
        ("The Buyer’s fee is\n$5,000.", "the buyer's fee is $5,000.", True),
        ("ACME应当付款", "应当付款", True),
        ("The fee is $5,000,000", "The fee is $5,000", False),
        ("interest of 1.5% a month", "5% a month", False),
        ("a non-exclusive licence", "exclusive licence", False),
        ("乙方不可以转租", "可以转租", False),
    ],
)
def test_a_quote_may_not_cut_a_word_or_a_number(text, quote, stands):
    assert bool(find_quote(text, quote)) == stands


def test_opposite_claims_share_no_precedents():
    assert statement_key("The fee is > $500") != statement_key("The fee is < $500")
    assert statement_key("We may assign", ["Buyer"]) != statement_key("We may assign", ["Supplier"])


PARTIES = 'between Alder Tools Inc. ("Seller") and Birch Foods LLC ("Buyer")'
AGREEMENT = f"""SUPPLY AGREEMENT

This Supply Agreement is made on 1 January 2024 {PARTIES}.

1. Price. The price is $500.

2. Governing Law. This Agreement is governed by the laws of Delaware."""


def amendment(number, change, starts="1 June 2024"):
    return f"""AMENDMENT NO. {number} TO SUPPLY AGREEMENT

This Amendment is made on {number} March 2024 {PARTIES}. It amends the Supply Agreement dated 1 January 2024.

1. {change}

2. This Amendment takes effect on {starts}."""


def replacing(law):
    return (
        f'Section 2 of the Agreement is deleted and replaced with: "This Agreement is governed by the laws of {law}."'
    )


@pytest.mark.parametrize(
    ("later", "law", "confidence"),
    [
        ([amendment(1, replacing("Texas")), amendment(2, replacing("Ohio"))], "Ohio", "high"),
        (
            [amendment(1, 'Section 2 of the Agreement is amended by replacing "Delaware" with "Texas".')],
            "Texas",
            "high",
        ),
        ([amendment(1, replacing("Texas"), starts="1 January 2030")], "Texas", "medium"),
    ],
)
def test_the_law_is_that_of_the_latest_amendment(with_models, later, law, confidence):
    contracts = [Contract(document_from_text(text, f"{at}.txt")) for at, text in enumerate([AGREEMENT, *later])]
    case = Case(contracts, with_models.models, as_of=date(2025, 1, 1))
    report, _ = run(*drafters_for(case, Ask("Which law governs?")), grounds=ContractGrounds(case))
    assert (report.verdict, report.answer, report.confidence) == ("pass", law, confidence)
