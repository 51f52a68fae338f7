from functools import cache
from pathlib import Path

import pytest

from verify_tui.chain import run_chains
from verify_tui.incidents import TraceGrounds, plan_claim
from verify_tui.schema import Question
from verify_tui.telemetry import read_telemetry

SAMPLE = Path(__file__).parents[2] / "sample_traces" / "checkout.json"


@pytest.fixture(scope="session")
def grounds_of():
    return cache(lambda *paths: TraceGrounds([read_telemetry(path) for path in paths or [SAMPLE]]))


@pytest.fixture(scope="session")
def run():
    def run(claim, grounds, drafters=None):
        question = Question(id="test", claim=claim, sources=[source.id for source in grounds.sources])
        events = run_chains(question, drafters or plan_claim(claim, grounds), grounds)
        while True:
            try:
                next(events)
            except StopIteration as stop:
                return stop.value

    return run
