"""Small files that are easy to misread, each with the results that are right, through the command line.

A line of cases/*.jsonl has the command's `args`, the outcomes that it may have (`allow`), and words that the output
must show (`has`) or must not (`lacks`), in all of it or only `in` one field. "a|b" stands for either.
"""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from verify_tui.cli import cli
from verify_tui.schema import VerifyError

FOLDER = Path(__file__).parent / "cases"
CASES = [json.loads(line) for file in sorted(FOLDER.glob("*.jsonl")) for line in file.read_bytes().splitlines()]
OUTCOMES = {0: "pass", 1: "fail", 2: "refused", 3: "uncertain", 4: "refused"}


def strings(value, field):
    if isinstance(value, dict):
        return [text for key, inner in value.items() for text in strings(inner, None if key == field else field)]
    if isinstance(value, list):
        return [text for inner in value for text in strings(inner, field)]
    return [str(value)] if field is None and value is not None else []


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['group']}-{case['kind']}")
def test_case(case, request, monkeypatch):
    if case["args"][0] in ("check", "audit", "runbook"):
        request.getfixturevalue("real_models")
    monkeypatch.chdir(FOLDER)
    done = CliRunner().invoke(cli, [*case["args"], "--json"], standalone_mode=False)
    if isinstance(done.exception, VerifyError):
        outcome, shown = "refused", str(done.exception)
    else:
        assert done.exception is None or isinstance(done.exception, SystemExit), repr(done.exception)
        outcome = OUTCOMES[done.return_value or done.exit_code]
        results = [json.loads(line) for line in done.stdout.split("\n") if line.strip()]
        shown = " ".join(strings(results, case.get("in"))) + ("" if "in" in case else done.stderr)
    assert outcome in case["allow"]
    for words in case.get("has", []):
        assert any(one in shown.casefold() for one in words.casefold().split("|")), words
    for words in case.get("lacks", []):
        assert not any(one in shown.casefold() for one in words.casefold().split("|")), words
