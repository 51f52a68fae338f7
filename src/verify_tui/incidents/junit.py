"""Outcomes as JUnit XML, which CI servers display."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePath

from verify_tui.schema import Outcome, Refusal

# An uncertain rule has not passed, so it must not show as green or as merely skipped.
_TAGS = {"pass": "", "fail": "failure", "uncertain": "error", "refused": "error"}
_NOT_XML = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]"


def junit_xml(outcomes: Sequence[Outcome]) -> str:
    """A test case is named by the outcome's `check`, or else by its claim."""
    from xml.etree.ElementTree import Element, SubElement, indent, tostring

    verdicts = ["refused" if isinstance(outcome, Refusal) else outcome.verdict for outcome in outcomes]
    tags = Counter(_TAGS[verdict] for verdict in verdicts)
    totals = {
        "name": "verify-tui",
        "tests": str(len(outcomes)),
        "failures": str(tags["failure"]),
        "errors": str(tags["error"]),
        "time": f"{sum(outcome.usage.seconds for outcome in outcomes):.3f}",
    }
    root = Element("testsuites", totals)
    suite = SubElement(root, "testsuite", totals, skipped="0")
    for outcome, verdict in zip(outcomes, verdicts, strict=True):
        files = ", ".join(PurePath(source.path).name for source in outcome.sources) or "verify-tui"
        seconds = f"{outcome.usage.seconds:.3f}"
        case = SubElement(suite, "testcase", name=outcome.check or outcome.claim, classname=files, time=seconds)
        lines = _details(outcome)
        problem = {"message": lines[0], "type": verdict} if _TAGS[verdict] else {}
        SubElement(case, _TAGS[verdict] or "system-out", problem).text = "\n".join(lines)
    indent(root)
    body = re.sub(_NOT_XML, " ", tostring(root, encoding="unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{body}\n'


def _details(outcome: Outcome) -> list[str]:
    if isinstance(outcome, Refusal):
        return [outcome.reason]
    checks = (check for step in outcome.reasoning_steps for check in step.verification.checks)
    doubts = [check.detail for check in checks if check.result == "unchecked"]
    cited = [piece for piece in outcome.evidence if piece.supports != "neutral" and piece.type in ("trace", "log")]
    return [
        " ".join([outcome.conclusion, *doubts]),
        *(f"{piece.ref} {piece.content}" for piece in cited),
        *outcome.caveats,
        *outcome.limitations,
    ]
