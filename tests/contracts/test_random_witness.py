"""A witness that proposes at random must not get its wrong conclusions past the others."""

import random

import pytest
from scripted import NDA, SUPPLY, run

from verify_tui.chain import skipped
from verify_tui.contracts.plans import Ask, drafters_for
from verify_tui.contracts.playbooks import load_playbook
from verify_tui.contracts.verify import ContractGrounds
from verify_tui.contracts.witnesses.precedents import WordReading
from verify_tui.inference import Reading
from verify_tui.inference.models import Tagged
from verify_tui.inference.prompts import HEADS

CLAIMS = {
    "The Supplier may assign the agreement without the Buyer's consent": "contradicted",
    "The Buyer must pay liquidated damages if it breaches the agreement": "contradicted",
    "The Supplier may suspend deliveries if the Buyer breaches the agreement": "contradicted",
    "The Supplier may change a component whenever it likes": "contradicted",
    "The agreement never renews automatically": "contradicted",
    "The Buyer has no right to inspect shipments": "contradicted",
    "The Buyer is free to source similar goods from other vendors": "supported",
    "The Buyer may terminate if a shipment is late": "supported",
    "Either party may terminate if the other becomes insolvent": "supported",
    "The Buyer must pay in US dollars": "supported",
    "The Supplier must place its source code in escrow": "not_addressed",
    "The Buyer may hire the Supplier's engineers": "not_addressed",
}


class Unverified(ContractGrounds):
    """What the plan would conclude if nothing tested its steps."""

    def check_fact(self, draft, earlier):
        return skipped("fact", "off")

    def check_sufficiency(self, draft, earlier):
        return skipped("sufficiency", "off")


def any_reading(*about):
    """Sure of itself, and the same each time that it is asked the same thing."""
    shares = [0.94, 0.04, 0.02]
    random.Random(repr(about)).shuffle(shares)
    return Reading(*shares)


def random_checker(models, patch, seed):
    patch.setattr(models, "read", lambda pairs: [any_reading(seed, pair) for pair in pairs])


def random_ranker(models, patch, seed):
    patch.setattr(
        models, "rank", lambda claim, texts: [random.Random(f"{seed}{claim}{t}").random() ** 4 for t in texts]
    )


def random_provision_reader(models, patch, seed):
    tag = models.tag

    def mislabelled(text):
        kinds = HEADS["role"][2:7]
        swap = dict(zip(kinds, random.Random(f"{seed}{text}").sample(kinds, len(kinds)), strict=True))
        words = [word._replace(role=swap.get(word.role, word.role)) for word in tag(text).words]
        return Tagged(words, "claim", 1.0)

    patch.setattr(models, "tag", mislabelled)


def random_precedents(models, patch, seed):
    from verify_tui.contracts.plans import taught

    read = taught.read_by_words

    def misread(case, model):
        own = read(case, model)
        return WordReading(own.scores, any_reading(seed, own.reading), own.examples)

    patch.setattr(taught, "read_by_words", misread)


def outcome(workspace, file, ask, grounds):
    case = workspace.case([workspace.sources.open(file)])
    return run(*drafters_for(case, ask), grounds=grounds(case, ask.text))[0]


def is_wrong(report, finding):
    return report.ok and report.verdict != "uncertain" and report.finding != finding


def typed_claims(workspace):
    return [(SUPPLY, Ask(claim), finding) for claim, finding in CLAIMS.items()]


def sure_checks(workspace):
    asks = [Ask(check.text, check) for check in load_playbook("nda").checks]
    reports = [outcome(workspace, NDA, ask, ContractGrounds) for ask in asks]
    return [(NDA, ask, one.finding) for ask, one in zip(asks, reports, strict=True) if one.confidence == "high"]


@pytest.mark.parametrize(
    ("witness", "cases", "seeds"), [(random_checker, typed_claims, 3), (random_precedents, sure_checks, 9)]
)
def test_nine_in_ten_wrong_conclusions_of_a_random_witness_are_stopped(with_models, witness, cases, seeds):
    asked, tested = cases(with_models), []
    for seed in range(seeds):
        with pytest.MonkeyPatch.context() as patch:
            witness(with_models.models, patch, seed)
            tested += [
                (outcome(with_models, file, ask, ContractGrounds), finding)
                for file, ask, finding in asked
                if is_wrong(outcome(with_models, file, ask, Unverified), finding)
            ]
    let_through = [report for report, finding in tested if is_wrong(report, finding)]
    assert len(tested) >= 10
    assert len(let_through) <= len(tested) / 10, [report.conclusion for report in let_through]
    assert all(report.confidence != "high" for report in let_through)


@pytest.mark.parametrize("witness", [random_ranker, random_provision_reader])
def test_a_random_witness_that_proposes_no_finding_leads_to_no_wrong_one(with_models, monkeypatch, witness):
    witness(with_models.models, monkeypatch, 0)
    reports = [
        (outcome(with_models, file, ask, ContractGrounds), right) for file, ask, right in typed_claims(with_models)
    ]
    assert [report.conclusion for report, right in reports if is_wrong(report, right)] == []
