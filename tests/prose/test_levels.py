"""Service levels: the reading of the contract and the arithmetic by code, and then the whole chain."""

from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from verify_tui.chain import CannotDraft
from verify_tui.contracts.case import Case
from verify_tui.contracts.source.contract import Contract
from verify_tui.documents import document_from_text
from verify_tui.prose.levels import plan
from verify_tui.prose.levels.asked import agreed
from verify_tui.prose.levels.commitments import commitments_in
from verify_tui.prose.levels.credits import credits_in
from verify_tui.prose.levels.reckoning import earned_by, reckoned
from verify_tui.prose.levels.wording import lines_of

ROOT = Path(__file__).parents[2]
BOTH = [ROOT / "sample_contracts" / "checkout_service_levels.md", ROOT / "sample_traces" / "checkout.json"]
LATENCY = "1. The p95 response time shall not exceed 800 ms.\n\n2. The monthly fee is $10,000.\n\n3. "
UPTIME = "1. Availability will be at least 99.9%.\n\n2. The annual fee is $120,000.\n\n3. "


def terms(text):
    lines = lines_of(Case([Contract(document_from_text(text, "sla"))], None))
    commitments = commitments_in(lines)
    return commitments, credits_in(lines, commitments)


def credit(text, measured):
    [commitment], credits = terms(text)
    assert not credits.unread
    return reckoned([earned_by(commitment, Decimal(measured), credits.tiers[commitment])], credits, True)[0]


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("The mean latency must be no more than 0.5 seconds.", "average latency at most 500 ms"),
        ("99% of requests will be served within 300 ms.", "share answered within 300 ms at least 99%"),
        ("No more than 1% of requests shall take longer than 2 s.", "share answered within 2,000 ms at least 99%"),
        ("The error rate shall stay below 2%.", "error rate under 2%"),
        ('"Limit" means 120 ms.\n\nThe 99th percentile shall not exceed the Limit.', "p99 latency at most 120 ms"),
        ("The Provider does not guarantee 100% availability.", ""),
        ("The p95 will be under 1,5 s.", "p95 latency under 1,500 ms"),
        ("We will answer 90% of telephone calls within 60 seconds.", ""),
    ],
)
def test_a_commitment(text, read):
    assert "".join(f"{one.measure} {one.bound}" for one in terms(text)[0]) == read


@pytest.mark.parametrize(
    ("text", "measured", "owed"),
    [
        (LATENCY + "If it is missed, the credit is $750.", 900, "$750"),
        (LATENCY + "For each full 100 ms over that, the credit is 2% of the monthly fee.", 1050, "$400"),
        (LATENCY + "For each 100 ms or part of it over that, the credit is 2% of the monthly fee.", 1050, "$600"),
        (
            LATENCY + "If it is missed, the credit is 30% of the fee. Credits are capped at 20% of the fee.",
            900,
            "$2,000",
        ),
        (UPTIME + "The credit is:\n\n(a) 10% if below 99.9%;\n\n(b) 25% if below 99%.", "98.5", "$2,500"),
        (UPTIME + "The credit is:\n\n(a) 10% if below 99.9%;\n\n(b) 25% if below 99%.", "99", "$1,000"),
        (UPTIME + "The credit is 5% of the fee for each full 0.1% below 99.5%.", "99.25", "$1,000"),
        (UPTIME + "If it is missed, the credit is 10% of the fee. If you pay late, the penalty is $50.", "9", "$1,000"),
        (UPTIME + "If it is missed, the credit is $70,000. Credits shall not exceed the monthly fee.", "9", "$10,000"),
        (
            UPTIME.replace("000.", "000, invoiced monthly.") + "If it is missed, the credit is 1% of the fee.",
            "9",
            "$100",
        ),
        (
            LATENCY
            + "If it is missed, the credit is 5% of the fee; or 10% if it exceeds 1 s; or 20% if it exceeds 2 s.",
            1500,
            "$1,000",
        ),
        (LATENCY + "If it is missed, the credit is 5% of the fee, rising to 10% above 3 seconds.", 1500, "$500"),
        (LATENCY + "If it is over 1 s the credit is $50, and if it is over 2 s the credit is $90.", 1500, "$50"),
        (LATENCY + "If it is missed, we credit 5% of the fee. That becomes 8% if it is over 1 s.", 1500, "$800"),
        (UPTIME + "Credits:\n\n(a) 99.0% to 99.9%: 5% of the fee;\n\n(b) under 99.0%: 9% of the fee.", "99.5", "$500"),
    ],
)
def test_a_credit(text, measured, owed):
    assert str(credit(text, measured)) == owed


@pytest.mark.parametrize(
    "text",
    [
        "Credits will not be issued unless they exceed $1.",
        "If it is missed in three consecutive months, the credit is 50% of the fee.",
        "If it is missed, the credit is 10% of the annual fee.",
        "The credit is 5% of the fee for each 0% below that.",
    ],
)
def test_what_code_cannot_work_out_is_named(text):
    assert terms(UPTIME + text)[1].unread


def test_each_credit_goes_to_the_commitment_that_it_names():
    promises = "1. Uptime will be 99% or more.\n\n2. The p95 will be within one and a half (1.5) seconds.\n\n"
    text = f"{promises}3. Miss promise 2 and we credit $10. Miss promise 1 and we credit $20."
    commitments, credits = terms(text)
    assert [[str(tier.credit) for tier in credits.tiers[one]] for one in commitments] == [["$20"], ["$10"]]


@given(st.integers(801, 20_000), st.integers(1, 50))
def test_a_credit_by_the_step_never_passes_its_cap(measured, cap):
    text = f"{LATENCY}For each full 100 ms over, the credit is 2% of the fee. Credits cannot exceed {cap}% of the fee."
    assert credit(text, measured).amount.value == 100 * min(2 * ((measured - 800) // 100), cap)


@pytest.mark.parametrize(
    ("claim", "asks"),
    [
        ("It was met, so nothing is owed.", "met"),
        ("No credit is due.", "owed"),
        ("Are we owed anything?", "credit"),
    ],
)
def test_a_misread_request_is_refused(claim, asks):
    with pytest.raises(CannotDraft):
        agreed(claim, asks)


def test_one_chain_cites_both_sources(with_models):
    def asked(claim):
        return with_models.check(claim, BOTH).result()

    owed = asked("What credit is owed?")
    assert (owed.answer, owed.confidence) == ("$1,500", "medium")
    assert {"doc", "trace", "calculation"} <= {piece.type for piece in owed.evidence}
    assert any("whole period" in caveat for caveat in owed.caveats)
    verdicts = {
        "Did the provider meet its latency commitment?": "fail",
        "The provider met its latency commitment.": "fail",
        "Was the availability commitment met?": "pass",
        "We are owed a credit of $2,000.": "fail",
        "Credits are capped at $1,500 a month.": "pass",
        "payment has errors": "pass",
    }
    assert {claim: asked(claim).verdict for claim in verdicts} == verdicts


def test_other_traffic_that_would_settle_it_otherwise_leaves_it_open(with_models):
    def verdict(promise):
        contract = with_models.sources.from_text(f"1. The p95 latency {promise} shall not exceed 800 ms.", "sla")
        export = ROOT / "benchmarks" / "exports" / "airline.json.xz"
        return with_models.check("Was the latency commitment met?", [contract, export]).result()

    assert verdict("of GET /flights/search").verdict == "fail"
    assert verdict("of bookings").verdict == "uncertain"


def test_a_wrong_sum_fails_its_step(with_models, monkeypatch):
    def miscounted(*arguments):
        owed, working = reckoned(*arguments)
        return owed, [line.replace("= $2,000", "= $2,100") for line in working]

    monkeypatch.setattr(plan, "reckoned", miscounted)
    report = with_models.check("What credit is owed?", BOTH).result()
    assert report.verdict == "uncertain" and "calculation check" in report.warnings[0]
