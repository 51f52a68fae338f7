from datetime import date
from pathlib import Path

import pytest

from verify_tui.contracts.source.amendments import effective_date, group, is_amendment
from verify_tui.contracts.source.changes import changes_in
from verify_tui.contracts.source.contract import Contract
from verify_tui.contracts.source.edits import find_edits
from verify_tui.documents import document_from_text, read_document

SAMPLES = Path(__file__).parents[2] / "sample_contracts"
PARTIES = 'Acme Ltd ("Buyer") and Birch LLC ("Supplier")'


def amends(amendment, agreement):
    return len(group([agreement, amendment])) == 1 and is_amendment(amendment)


def changes(amendment, agreement):
    found = changes_in(list(dict.fromkeys([agreement, amendment])))
    return [change for change in found if change.new.document is amendment.document]


def contract(text):
    return Contract(document_from_text(text, "a.txt"))


def sample(name):
    return Contract(read_document(SAMPLES / name, (SAMPLES / name).read_bytes()))


def agreement(title="Supply Agreement", day="1 May 2024", parties=PARTIES):
    return contract(
        f"{title.upper()}\n\nThis {title} is made on {day} between {parties}.\n\n"
        "1. Buyer shall pay $500 within 30 days.\n\n2. Supplier shall deliver weekly.\n\n3. Notices are in writing."
    )


def amendment(orders="", cites="Supply Agreement dated 1 May 2024", day="3 June 2025", parties=PARTIES):
    return contract(
        f"AMENDMENT\n\nThis Amendment is made on {day} between {parties}. It amends the {cites}.\n\n{orders}"
    )


def test_samples():
    names = ["saas_amendment_1.pdf", "mutual_nda.pdf", "saas_agreement.pdf", "hk_supply_agreement.pdf", "lease_zh.txt"]
    first, nda, saas, supply, lease = contracts = [sample(name) for name in names]
    assert group(contracts) == [[nda], [saas, first], [supply], [lease]]
    assert effective_date(first) == date(2026, 1, 1)
    fee, notice = changes(first, saas)
    assert (fee.old.name, fee.kind, notice.old.name, notice.kind) == ("clause 6.1", "replaced", "clause 14.2", "edited")
    assert fee.text.startswith("Customer shall pay Provider a subscription fee of $144,000")
    assert notice.text == notice.old.body.replace("sixty (60)", "ninety (90)")


def test_parties_title_and_date_must_all_agree():
    assert amends(amendment(), agreement())
    assert amends(amendment(parties='BIRCH, L.L.C. ("Birch") and ACME LIMITED ("Acme")'), agreement())
    assert not amends(amendment(), agreement(title="Master Supply Agreement"))
    assert not amends(amendment(), agreement(day="2 May 2024"))
    assert not amends(amendment(), agreement(parties=PARTIES.replace("Birch", "Cedar")))
    assert not amends(amendment(cites="Supply Agreement"), agreement(day="1 May 2026"))
    assert not amends(agreement(), agreement())
    assert not amends(amendment(), amendment())


def test_a_restated_agreement_is_not_an_amendment():
    assert not is_amendment(agreement(title="Amended and Restated Supply Agreement"))


def test_amendments_follow_their_agreement_oldest_first():
    later, earlier, own, other = amendment(day="1 July 2025"), amendment(), agreement(), agreement(day="1 May 2023")
    assert group([later, other, earlier, own]) == [[other], [own, earlier, later]]


def test_an_amendment_that_fits_two_agreements_or_none_stands_alone():
    undated, first, second = amendment(cites="Supply Agreement"), agreement(), agreement(day="1 May 2023")
    assert group([undated, first]) == [[first, undated]]
    assert group([undated, first, second]) == [[undated], [first], [second]]
    assert group([undated]) == [[undated]]


@pytest.mark.parametrize(
    ("orders", "expected"),
    [
        ("Section 2 of the Agreement is hereby deleted in its entirety.", [("2", "deleted", "")]),
        ("Sections 2 and 3 are deleted.", [("2", "deleted", ""), ("3", "deleted", "")]),
        (
            "Section 2 is amended to read as follows: “Supplier shall deliver daily.”",
            [("2", "replaced", "Supplier shall deliver daily.")],
        ),
        (
            "Section 2 is replaced with the following:\n\n“Supplier shall deliver daily.”\n\nAll other terms stand.",
            [("2", "replaced", "Supplier shall deliver daily.")],
        ),
        (
            'Section 1 is amended by substituting "$700" for "$500".',
            [("1", "edited", "1. Buyer shall pay $700 within 30 days.")],
        ),
        (
            "The period in Section 1 is changed from 30 days to 45 days.",
            [("1", "edited", "1. Buyer shall pay $500 within 45 days.")],
        ),
        ('Section 1 is amended by replacing "$50" with "$70".', [("1", "edited", None)]),
        ("The last sentence of Section 1 is deleted.", [("1", "edited", None)]),
        ("Section 3 is amended by adding the following: “Email counts.”", [("3", "added to", None)]),
        ("Section 3 is not amended.", []),
        ("Section 2 of this Amendment is deleted if Buyer objects.", []),
        ("Section 9 is deleted.", []),
    ],
)
def test_changes(orders, expected):
    found = [(change.old.passage.label, change.kind, change.text) for change in changes(amendment(orders), agreement())]
    assert found == [(label, kind, orders if text is None else text) for label, kind, text in expected]


@pytest.mark.parametrize(
    ("order", "expected"),
    [
        ("Section 1 remains in force and Section 2 is deleted.", "2 deleted"),
        ("Section 1 governs and Section 2 is deleted.", "2 deleted"),
        ("Notwithstanding Section 3, Section 5 is deleted.", "5 deleted"),
        ("Section 1 and Section 2 are deleted.", "1 deleted, 2 deleted"),
        ("Section 1 is deleted and Section 2 is replaced with: “None.”", "1 deleted, 2 replaced"),
        ("Section 4 (Fees) of the Supply Agreement shall be deleted.", "4 deleted"),
        ("The Agreement is amended by deleting Section 5.", "5 deleted"),
        ("Section 5 is amended by deleting it in its entirety.", "5 deleted"),
        ("Paragraph 2 of Section 7 is deleted.", "7 edited"),
        ("In Section 7, paragraph 2 is deleted.", "7 edited"),
        ("Delete paragraph 2 of Section 7.", "7 edited"),
        ("Subsection (b) of Section 3 is deleted.", "3 edited"),
        ("Section 5 is hereby amended by deleting subsection (c).", "5 edited"),
        ("Section 5 is amended by replacing subsection (c) with: “None.”", "5 edited"),
        ("Section 5 is deleted except for subsection (c).", "5 edited"),
        ("第一条继续有效，第二条删除。", "第二条 deleted"),
        ("删除原合同第二条。", "第二条 deleted"),
        ("第二条最后一句删除。", "第二条 edited"),
    ],
)
def test_only_the_whole_subject_of_the_verb_is_deleted_or_replaced(order, expected):
    assert ", ".join(f"{label} {edit.kind}" for edit in find_edits(order) for label in edit.labels) == expected


def test_every_order_of_a_long_list_is_read():
    assert [edit.kind for edit in find_edits("Section 2 is deleted. " * 5000)] == ["deleted"] * 5000


def test_chinese():
    lease = sample("lease_zh.txt")
    text = (
        "补充协议\n\n甲方：上海澄湾置业有限公司\n乙方：上海青岚数据科技有限公司\n\n"
        "甲乙双方于2025年6月18日签订了《办公用房租赁合同》，现补充约定如下：\n\n"
        "一、原合同第二条中的“九十日”修改为“六十日”。\n\n二、本补充协议自2026年3月1日起生效。\n\n签订日期：2026年2月10日"
    )
    supplement = contract(text)
    assert amends(supplement, lease)
    assert not amends(contract(text.replace("6月18日", "6月19日")), lease)
    assert not amends(contract(text.replace("办公用房", "车位")), lease)
    assert effective_date(supplement) == date(2026, 3, 1)
    (change,) = changes(supplement, lease)
    assert "届满前六十日" in change.text


@pytest.mark.parametrize("order", [1, -1])
def test_an_amendment_bound_into_the_same_file(order):
    lease = "YARD LEASE\n\n1. The Landlord lets the yard.\n\n2. The annual rent is £22,000."
    deed = "Amendment to Yard Lease\n\n1. Clause 2 is deleted and replaced by the following: "
    deed += "The annual rent is £26,500.\n\n2. It is final."
    contract = Contract(document_from_text("\n\n".join([lease, deed][::order]), "bundle.txt"))
    [change] = changes(contract, contract)
    assert "£22,000" in change.old.quote
    assert "£26,500" in change.text


@pytest.mark.parametrize(
    ("bound", "count"),
    [
        ("AMENDMENT NO. 1\n\nTO\n\nSERVICES AGREEMENT\n\n1. Section 2 of the Agreement is deleted.", 1),
        ("AMENDMENT NO. 1\n\n1. Delete the wording in Section 2 that deals with penalties.", 0),
        ("DATA PROCESSING ADDENDUM\n\n1. Clause 2 is deleted.", 0),
        ("AMENDMENT NO. 1\n\n1. Clause 2 of the Standard Contractual Clauses is deleted.", 0),
        ("FORM OF RENEWAL\n\nFirst Amendment to Services Agreement\n\n1. Section 2 of the Agreement is deleted.", 0),
    ],
)
def test_only_an_amendment_of_this_agreement_changes_it(bound, count):
    terms = "SERVICES AGREEMENT\n\n1. The Supplier shall host the site.\n\n2. Liability is capped at $900.\n\n"
    contract = Contract(document_from_text(terms + bound, "bundle.txt"))
    assert sum(change.applied for change in changes(contract, contract)) == count
