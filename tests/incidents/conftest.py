import threading
from functools import cache
from pathlib import Path

import pytest
from installed import pulled

from verify_tui.chain import run_chains
from verify_tui.incidents.data import Export
from verify_tui.incidents.reviews.claim import check_claim
from verify_tui.incidents.verify.grounds import TraceGrounds
from verify_tui.inference import FOR_TRACES, Models
from verify_tui.schema import Question
from verify_tui.telemetry import read_telemetry

SAMPLE = Path(__file__).parents[2] / "sample_traces" / "checkout.json"


@pytest.fixture(scope="session")
def models():
    """The real translator and comparer."""
    own = Models(pulled(*FOR_TRACES), threading.Event())
    yield own
    own.process.stop()


@pytest.fixture(scope="session")
def grounds_over(models):
    return lambda sources, traces=(): TraceGrounds.for_sentences(Export(sources, traces), models)


@pytest.fixture(scope="session")
def grounds_of(grounds_over):
    return cache(lambda *paths: grounds_over([read_telemetry(path) for path in paths or [SAMPLE]]))


@pytest.fixture(scope="session")
def run():
    def run(claim, grounds, drafters=None):
        question = Question(id="test", claim=claim, sources=[source.id for source in grounds.exports[0].sources])
        events = run_chains(question, drafters or check_claim(claim, grounds).drafters, grounds)
        while True:
            try:
                next(events)
            except StopIteration as stop:
                return stop.value

    return run
