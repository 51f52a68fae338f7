"""Plainly worded claims, through the real translator and the whole chain."""

from pathlib import Path

import pytest
from incidents.outage import incident

VERDICTS = {"P": "pass", "F": "fail", "U": "uncertain", "R": "refused"}


def cases():
    for line in Path(__file__).with_name("wordings.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            export = line.strip("[]")
        elif line[:1] in VERDICTS and line[1] == " ":
            yield export, line[2:], VERDICTS[line[0]], ""
        elif line and not line.startswith("#"):
            question, _, answer = line.partition(" = ")
            yield export, question, "pass", answer


@pytest.fixture(scope="module")
def exports(grounds_of, grounds_over):
    return {"sample": grounds_of(), "incident": grounds_over(incident())}


@pytest.mark.parametrize(("export", "claim", "verdict", "answer"), list(cases()))
def test_wording(exports, run, export, claim, verdict, answer):
    outcome = run(claim, exports[export])
    assert (outcome.verdict if outcome.ok else "refused") == verdict
    if outcome.ok:
        assert all(step.verification.passed for step in outcome.reasoning_steps)
        assert (
            outcome.answer == answer
            if answer[:1].isdigit() and " to " not in answer
            else answer in (outcome.answer or "")
        )
