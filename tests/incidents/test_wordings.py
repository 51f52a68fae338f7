"""Plainly worded claims against real exports, through the whole chain."""

from pathlib import Path

import pytest

VERDICTS = {"P": "pass", "F": "fail", "U": "uncertain", "R": "refused"}


def cases():
    for line in Path(__file__).with_name("wordings.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            file = line.strip("[]")
        elif line[:1] in VERDICTS and line[1] == " ":
            yield file, line[2:], VERDICTS[line[0]], None
        elif line and not line.startswith("#"):
            question, answer = line.split(" = ")
            yield file, question, "pass", answer


@pytest.mark.parametrize(("file", "claim", "verdict", "answer"), list(cases()))
def test_wording(request, grounds_of, run, file, claim, verdict, answer):
    names = [] if file == "sample" else file.split()
    grounds = grounds_of(*(request.getfixturevalue("shared_data") / "traces" / name for name in names))
    outcome = run(claim, grounds)
    assert ((outcome.verdict, outcome.answer) if outcome.ok else ("refused", None)) == (verdict, answer)
    assert all(step.verification.passed for step in outcome.reasoning_steps)
