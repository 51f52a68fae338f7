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
SEEDS = range(3)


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


def test_nine_in_ten_wrong_conclusions_of_a_random_witness_are_stopped(with_models):
    typed = [(SUPPLY, Ask(claim), finding) for claim, finding in CLAIMS.items()]
    checks = [Ask(check.text, check) for check in load_playbook("nda").checks]
    sure = [
        (ask, report)
        for ask in checks
        if (report := outcome(with_models, NDA, ask, ContractGrounds)).confidence == "high"
    ]
    taught = [(NDA, ask, report.finding) for ask, report in sure]
    trials = {random_checker: typed, random_ranker: typed, random_provision_reader: typed, random_precedents: taught}
    proposed, let_through = dict.fromkeys(trials, 0), {witness: [] for witness in trials}
    for witness, asked in trials.items():
        for seed in SEEDS:
            with pytest.MonkeyPatch.context() as patch:
                witness(with_models.models, patch, seed)
                for file, ask, finding in asked:
                    if is_wrong(outcome(with_models, file, ask, Unverified), finding):
                        proposed[witness] += 1
                        report = outcome(with_models, file, ask, ContractGrounds)
                        let_through[witness] += [report] * is_wrong(report, finding)
    print({witness.__name__: f"{len(let_through[witness])} of {proposed[witness]}" for witness in trials})
    assert sum(proposed.values()) >= 30
    for witness, reports in let_through.items():
        assert len(reports) <= proposed[witness] / 10, (witness.__name__, [report.conclusion for report in reports])
        assert all(report.confidence != "high" for report in reports)
