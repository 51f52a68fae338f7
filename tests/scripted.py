"""Stand-ins for tests of the engine and the screens. Nothing in the product uses them."""

from pathlib import Path

from verify_tui.chain import failed, passed, run_chains, skipped
from verify_tui.schema import Draft, Evidence, Question, SourceId

ROOT = Path(__file__).parents[1]
SUPPLY = ROOT / "sample_contracts" / "hk_supply_agreement.pdf"
SAAS = ROOT / "sample_contracts" / "saas_agreement.pdf"
AMENDMENT = ROOT / "sample_contracts" / "saas_amendment_1.pdf"
NDA = ROOT / "sample_contracts" / "mutual_nda.pdf"
LEASE = ROOT / "sample_contracts" / "lease_zh.txt"
CHECKOUT = ROOT / "sample_traces" / "checkout.json"


class ScriptedDrafter:
    """Each entry of the script is a step: one draft, or a list of attempts at it."""

    def __init__(self, *script, claim="the claim"):
        self.claim = claim
        self._script = [entry if isinstance(entry, list) else [entry] for entry in script]
        self.feedback = []

    def draft(self, steps):
        self._attempts = iter(self._script[len(steps)] if len(steps) < len(self._script) else [])
        return next(self._attempts, None)

    def redraft(self, steps, failure):
        self.feedback.append(failure)
        return next(self._attempts, None)


class PlainGrounds:
    """Every ref but "nowhere" holds its own name. A draft's assertion is its probability, or "wrong"."""

    def content_at(self, ref):
        return None if ref == "nowhere" else ref

    def check_fact(self, draft, earlier):
        if draft.assertion == "wrong":
            return failed("fact", "scripted", "It is wrong.")
        return passed("fact", "scripted", "It is right.", draft.assertion or 1.0)

    def check_logic(self, draft, earlier):
        return skipped("logic", "")

    def check_calculation(self, draft, earlier):
        return skipped("calculation", "")

    def check_sufficiency(self, draft, earlier):
        return skipped("sufficiency", "")

    def limitations(self):
        return ["A scripted run."]


def piece(ref, supports="pass", **rest):
    return Evidence(**{"type": "doc", "ref": ref, "content": ref, "supports": supports, **rest})


def observation(*evidence, assertion=None, **rest):
    return Draft(type="observation", claim="seen", evidence=list(evidence or [piece("a")]), assertion=assertion, **rest)


def conclusion(*depends_on, finding="supported", belief=0.9, **rest):
    return Draft(type="conclusion", claim="so", depends_on=list(depends_on), finding=finding, belief=belief, **rest)


def run(*drafters, grounds=None, **about):
    """The outcome, and the events before it."""
    question = Question(id="run", claim="the claim", sources=[SourceId(path="a.pdf", sha256="0")], **about)
    chains, events = run_chains(question, drafters, grounds or PlainGrounds()), []
    while True:
        try:
            events.append(next(chains))
        except StopIteration as end:
            return end.value, events
