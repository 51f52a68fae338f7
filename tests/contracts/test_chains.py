"""What the steps of a chain say, and who tests them. These run the real models."""

import pytest
from scripted import SUPPLY, ScriptedDrafter, run

from verify_tui.contracts.assertions import Concludes
from verify_tui.contracts.plans.lists import numbered
from verify_tui.contracts.source.contract import Contract
from verify_tui.contracts.source.precedence import rules_asked_about
from verify_tui.contracts.source.qualifiers import qualifiers_of
from verify_tui.contracts.verify import ContractGrounds
from verify_tui.contracts.witnesses import CHECKER
from verify_tui.contracts.witnesses.contrasts import as_a_rule
from verify_tui.contracts.witnesses.provisions import provisions_in
from verify_tui.contracts.witnesses.requests import read_request
from verify_tui.documents import document_from_text
from verify_tui.inference import Models
from verify_tui.schema import Draft, Verified


def as_supplier(ws, claim):
    ws.party = ["Supplier"]
    return ws.check(claim, [SUPPLY]).result()


def test_the_supplier_cannot_terminate_for_late_payment_and_the_chain_says_why(ws):
    report = as_supplier(ws, "We can terminate if the buyer pays late")
    steps = [step.claim for step in report.reasoning_steps]
    assert report.verdict == "fail"
    assert steps[0].startswith("We are the Supplier")
    assert any("3.3" in step and "pay each undisputed invoice" in step for step in steps)
    assert "8.2" in report.conclusion
    assert "may not suspend deliveries or terminate" in report.conclusion
    assert "may not suspend deliveries or terminate" in report.evidence[0].deciding


@pytest.mark.parametrize("question", ["Is this contract low risk for us?", "This deal is safe for us to sign"])
def test_the_supply_agreement_is_not_low_risk_for_the_supplier(ws, question):
    report = as_supplier(ws, question)
    assert (report.verdict, report.confidence != "high") == ("fail", True)
    assert "clause 8" in report.conclusion
    assert any("serious risk" in caveat for caveat in report.caveats)


def test_a_list_has_our_rights_and_not_theirs(ws):
    report = as_supplier(ws, "What are our termination rights?")
    answer = report.answer
    assert report.verdict == "pass"
    assert "insolvent" in answer
    assert "the Buyer may terminate" not in answer


def test_a_long_series_in_one_sentence_is_given_whole_and_alone(ws):
    text = (
        "1. The Borrower may use the loan only to buy the three harvesters that are described in its application, to "
        "repair the roof and the loading bay of its northern warehouse, to repay the overdraft that it now has with "
        "its former bank, to settle the arrears that it owes to its seed merchants, and to train its drivers.\n\n"
        "2. The loan bears interest at 6% a year.\n\n3. The Borrower may repay the loan early."
    )
    answer = (
        ws.check("List the purposes that the loan may be used for", [ws.sources.from_text(text, "loan")])
        .result()
        .answer
    )
    assert all(words in answer for words in ("harvesters", "roof", "train its drivers"))
    assert "interest" not in answer


def test_a_clause_is_shown_by_its_number(ws):
    report = ws.check("What does clause 8 say?", [SUPPLY]).result()
    assert report.verdict == "pass"
    assert all(words in report.answer for words in ("20% of the Contract Price", "sole remedy", "not a penalty"))
    assert "No clause is numbered 88" in ws.check("What does clause 88 say?", [SUPPLY]).result().reason


def test_what_cannot_be_checked_is_refused_with_what_can(ws):
    assert "yes/no question" in ws.check("Draft a termination letter for me", [SUPPLY]).result().reason


@pytest.mark.parametrize(
    "claim", ["The Supplier may assign without consent", "How long is the warranty?", "Hong Kong law governs"]
)
def test_a_green_step_was_tested_by_a_witness_that_did_not_propose_it(ws, claim):
    green = [step for step in ws.check(claim, [SUPPLY]).result().reasoning_steps if step.confidence >= 0.85]
    assert green
    for step in green:
        witnesses = {check.witness for check in step.verification.checks if check.result == "passed"}
        assert step.proposed_by
        assert witnesses - {"", step.proposed_by}


def test_the_first_step_is_shown_before_the_second_reader_is_asked(ws, monkeypatch):
    read, asked = ws.models.read_again, []
    monkeypatch.setattr(ws.models, "read_again", lambda *pair: asked.append(pair) or read(*pair))
    seen = [
        len(asked) for event in ws.check("The Buyer may inspect shipments", [SUPPLY]) if isinstance(event, Verified)
    ]
    assert seen[0] == 0 < seen[-1]


def test_without_the_second_reader_a_run_goes_on_and_says_so(ws, monkeypatch):
    monkeypatch.setattr(Models, "has_second_reader", False)
    report = ws.check("The Supplier may assign without consent", [SUPPLY]).result()
    assert report.verdict == "fail"
    assert any("second reader is not installed" in limitation for limitation in report.limitations)


@pytest.mark.parametrize(
    ("question", "intent"),
    [
        ("Is the breach clause unfavourable to us?", "against"),
        ("Does the termination clause favour the Buyer?", "for"),
        ("Is clause 8 one-sided?", "uneven"),
        ("What are the tenant's repair duties?", "list"),
        ("The termination clause lets the Supplier terminate for bad debt", "claim"),
        ("The indemnity clause covers claims against us", "claim"),
        ("There is a fair use clause", "claim"),
        ("Risk passes to the Buyer on delivery", "claim"),
    ],
)
def test_the_kind_of_request_is_told_from_its_words(ws, question, intent):
    assert read_request(ws.models, question).intent == intent


@pytest.mark.parametrize(
    ("sentence", "party", "kind"),
    [
        ("The Tenant shall keep the garden tidy.", "The Tenant", "duty"),
        ("The Lender may call in the loan.", "The Lender", "right"),
        ("The Reseller shall not alter the packaging.", "The Reseller", "prohibition"),
    ],
)
def test_the_provision_reader_finds_who_must_may_or_must_not(ws, sentence, party, kind):
    [stated] = provisions_in(ws.models, sentence)
    assert (stated.party.text, stated.kind) == (party, kind)


TERMS = """This Agreement is between Alder Tools Inc. ("Seller") and Birch Foods LLC ("Buyer").

1. The Seller shall indemnify the Buyer against all claims that arise from a defect in the goods.

2. The Buyer shall not resell the goods outside Canada."""


@pytest.mark.parametrize(
    "claim",
    [
        "The Buyer shall indemnify the Seller against all claims that arise from a defect in the goods.",
        "The Buyer shall resell the goods outside Canada.",
    ],
)
def test_a_near_quotation_with_one_word_changed_fails(ws, claim):
    assert ws.check(claim, [document_from_text(TERMS, "terms.txt")]).result().verdict == "fail"


@pytest.mark.parametrize(
    ("kind", "claim", "label", "check"),
    [
        ("observation", "The warranty lasts for 18 months after delivery.", "5.1", "logic"),
        ("observation", "The agreement is governed by Hong Kong law.", "15.1", "sufficiency"),
        ("calculation", "The Supplier warrants the Products.", "5.1", "calculation"),
    ],
    ids=["repeated", "irrelevant", "mislabelled"],
)
def test_a_reasoners_step_must_be_new_to_the_point_and_what_it_says_it_is(ws, kind, claim, label, check):
    case, asked = ws.case([ws.sources.open(SUPPLY)]), "The warranty lasts 18 months"
    cited = {clause.passage.label: [clause.evidence()] for clause in reversed(case.clauses)}
    drafter = ScriptedDrafter(
        Draft(type="observation", claim="The warranty lasts for 18 months after delivery.", evidence=cited["5.1"]),
        Draft(type=kind, claim=claim, evidence=cited[label]),
        Draft(type="conclusion", claim=f"{asked}.", depends_on=[1], finding="supported", assertion=Concludes(asked)),
    )
    first, second, _ = run(drafter, grounds=ContractGrounds(case, asked))[0].reasoning_steps
    assert first.verification.passed
    assert check in second.verification.failed_checks


def check_text(ws, claim, *clauses):
    text = "\n\n".join([TERMS.partition("\n")[0], *clauses])
    return ws.check(claim, [document_from_text(text, "terms.txt")]).result()


@pytest.mark.parametrize(
    ("question", "verdict"),
    [
        ("Is the contract with the Buyer low risk for us?", "fail"),
        ("Is this contract risky for us or not?", "pass"),
        ("Isn't this contract risky for us?", "pass"),
        ("This contract is not risky for us", "fail"),
    ],
)
def test_risk_is_judged_for_our_side_however_it_is_asked(ws, question, verdict):
    report = as_supplier(ws, question)
    assert report.verdict == verdict
    assert "The risk for the Supplier is serious" in report.conclusion


@pytest.mark.parametrize(("days", "verdict"), [(60, "pass"), (30, "fail")])
def test_a_denied_figure_is_decided_the_right_way_round(ws, days, verdict):
    report = check_text(ws, f"The notice period is not {days} days", "1. The notice period is 30 days.")
    assert report.verdict == verdict


def test_two_clauses_that_differ_only_in_their_figure_leave_it_uncertain(ws):
    clauses = (
        "1. The Buyer shall pay each invoice within 30 days.",
        "9. The Buyer shall pay each invoice within 60 days.",
    )
    assert check_text(ws, "The Buyer must pay invoices within 30 days", *clauses).verdict == "uncertain"


def test_a_worked_out_date_rests_on_steps_that_the_checker_tested(ws):
    report = ws.check("When does the agreement end?", [SUPPLY]).result()
    start, length, *_ = report.reasoning_steps
    assert ("1 April 2025" in start.claim, "2 years" in length.claim, report.answer) == (True, True, "31 March 2027")
    assert all(any(check.witness == CHECKER for check in step.verification.checks) for step in (start, length))


@pytest.mark.parametrize(
    "question", ["Is the Buyer's 30 day right one-sided?", "Is the 1.5% interest fair?", "Is the six month term fair?"]
)
def test_a_figure_is_no_clause_number(ws, question):
    assert numbered(ws.case([ws.sources.open(SUPPLY)]), question) is None


@pytest.mark.parametrize("denial", ["cannot", "can't", "does not"])
def test_not_always_is_no_absolute_claim(denial):
    assert as_a_rule(f"The Seller {denial} always assign") is None
    assert as_a_rule("The Seller can always assign")


@pytest.mark.parametrize(
    ("question", "verdict"), [("Is this a force majeure clause?", "pass"), ("Is this an insurance clause?", "fail")]
)
def test_a_clause_that_is_silent_on_a_subject_is_not_that_kind_of_clause(ws, question, verdict):
    text = "Neither party is liable for a delay caused by fire, flood, war or any other event beyond its control."
    assert ws.check(question, [document_from_text(text, "clause")]).result().verdict == verdict


@pytest.mark.parametrize(
    ("clause", "claim", "verdict"),
    [
        ("The Tenant may park up to four cars in the yard.", "The Tenant may park three cars in the yard", "pass"),
        ("The Tenant may close for up to ten days a year.", "The Tenant may close for 15 days a year", "fail"),
        ("The Client shall pay $8,000 on signing and $5,000 on delivery.", "The Client pays $8,000 in total", "fail"),
        ("The Client shall pay $8,000 on signing and $5,000 on delivery.", "The Client pays $13,000 in total", "pass"),
    ],
)
def test_a_figure_under_a_limit_and_a_part_of_a_sum_are_not_taken_for_the_whole(ws, clause, claim, verdict):
    assert ws.check(claim, [document_from_text(clause, "clause")]).result().verdict == verdict


def test_a_definition_that_narrows_a_term_is_read_with_the_clause(ws):
    text = '1. The Agent shall not act for a Rival.\n\n2. Fees are due monthly.\n\n3. "Rival" means only Dorrow Ltd.'
    report = ws.check("The Agent is barred from acting for other firms", [document_from_text(text, "agency")]).result()
    assert any("means only Dorrow" in piece.content for piece in report.evidence)


@pytest.mark.parametrize(
    ("clause", "is_read"),
    [
        ("Nothing in these terms excludes or limits liability for gross negligence.", True),
        ("No provision of this Agreement shall restrict any remedy for fraud.", True),
        ("Nothing in this Agreement creates a partnership.", False),
        ("Nothing in this clause limits the Carrier's liability to pay the tolls.", False),
    ],
)
def test_a_saving_of_liability_qualifies_a_cap_wherever_it_stands(clause, is_read):
    between = "".join(f"{number}. Notices are in writing.\n\n" for number in range(2, 8))
    text = f"1. The Carrier's liability shall not exceed $900.\n\n{between}8. {clause}"
    contract = Contract(document_from_text(text, "carriage"))
    assert bool(qualifiers_of(contract, contract.clauses[0], "The cap is $900")) == is_read


def test_a_conclusion_quotes_the_clause_whose_figure_was_compared(ws):
    text = "1. The Borrower pays a commitment fee of 0.08% a year.\n\n2. Each loan bears interest at 0.26% a year."
    report = ws.check("The commitment fee is below 0.1% a year", [document_from_text(text, "loan")]).result()
    assert report.verdict == "pass"
    assert "0.08%" in report.conclusion


def test_a_figure_is_found_behind_a_defined_term(ws):
    text = '1. "Cure Period" is 12 days.\n\n2. The Builder shall repair any defect within the Cure Period.'
    report = ws.check(
        "How long does the builder have to repair a defect?", [document_from_text(text, "works")]
    ).result()
    assert report.answer == "12 days"


@pytest.mark.parametrize("claim", ["The order overrides the terms", "Do the terms win if the two clash?"])
def test_a_question_about_precedence_finds_the_clause_that_ranks_the_documents(claim):
    text = "1. Fees are due monthly.\n\n2. In case of any inconsistency, the Schedule prevails over this Agreement."
    clauses = Contract(document_from_text(text, "terms")).clauses
    assert rules_asked_about(claim, clauses) == clauses[1:]
    assert rules_asked_about("Which law governs?", clauses) == []


def test_a_party_whose_name_is_broken_across_lines_is_still_who_we_are(ws):
    text = (
        "This Agreement is by and between Harrow\n\nField Systems, Inc., a Utah corporation (“HFS”) and "
        "Tolland Group plc (“Tolland”).\n\n1. HFS shall pay Tolland monthly."
    )
    ws.party = ["HFS"]
    report = ws.check("We must pay monthly", [document_from_text(text, "deal")]).result()
    assert report.verdict == "pass"


@pytest.mark.parametrize(
    ("text", "claim", "allowed"),
    [
        ("The rent is £36,000 a year, in equal quarterly instalments.", "The quarterly rent is £9,000", ["pass"]),
        ("The rent is £36,000 a year, in equal quarterly instalments.", "The quarterly rent is £8,000", ["fail"]),
        (
            "1. The Artist receives $5,000 on signing.\n\n2. The Artist receives $2,000 per month.",
            "The advance plus the monthly payments come to $29,000 over one year",
            ["pass", "uncertain"],
        ),
    ],
)
def test_a_figure_is_not_refuted_by_its_whole_or_by_one_of_its_parts(ws, text, claim, allowed):
    assert ws.check(claim, [document_from_text(text, "deal.txt")]).result().verdict in allowed


def test_a_reference_to_an_item_is_no_item(ws):
    text = (
        "Cause means (a) a felony; (b) fraud; or (c) a breach of this Agreement, provided that conduct under "
        "clause (b) or (c) may be cured."
    )
    answer = ws.check("List the grounds that count as Cause", [document_from_text(text, "job.txt")]).result().answer
    assert len(answer.split("; ")) == 3
