"""Does `audit` catch a fault at the very step that has it, and leave sound steps alone?

    python benchmarks/planted_faults.py DATA [tuning|held_out] [--errors]

The chains and half of the faults are free prose, model-written without sight of the verifier. Code plants the rest.
The chains' quotes are stored as offsets into the labelled data's text, which is not ours to copy.
"""

import json
import lzma
import random
import re
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from common import ROOT, lines_of, print_table, scratch_workspace, share

from verify_tui.contracts.values.places import find_places
from verify_tui.contracts.values.quantities import find_quantities

_OPPOSITES = {
    " must ": " need not ",
    " may ": " may not ",
    " can ": " cannot ",
    " cannot ": " can ",
    " may not ": " may ",
    " is not ": " is ",
}


def with_quotes(step, text):
    quotes = [text[slice(*piece["at"])] if "at" in piece else piece["content"] for piece in step["evidence"]]
    edits = [piece.get("edits", []) for piece in step["evidence"]]
    for number, changes in enumerate(edits):
        for start, end, words in reversed(changes):
            quotes[number] = quotes[number][:start] + words + quotes[number][end:]
    return step | {"evidence": [{"content": quote} for quote in quotes]}


def planted_by_code(step, others):
    """Each way that code can break this step."""
    claim = step["claim"]
    for quantity in find_quantities(claim)[:1]:
        if quantity.value and quantity.kind != "count" and (digits := re.search(r"\d[\d,]*", quantity.text)):
            wrong = quantity.text.replace(digits[0], f"{int(digits[0].replace(',', '')) * 2 + 7:,}", 1)
            yield "number (code)", step | {"claim": claim.replace(quantity.text, wrong, 1)}
        if quantity.unit in ("day", "month"):
            yield (
                "unit (code)",
                step | {"claim": claim.replace(quantity.text, quantity.text.replace(quantity.unit, "week"), 1)},
            )
    for place in find_places(claim)[:1] if " law" in claim else []:
        yield "law (code)", step | {"claim": claim[: place.start] + "Singapore" + claim[place.end :]}
    if verb := next((verb for verb in sorted(_OPPOSITES, key=len, reverse=True) if verb in claim), None):
        yield "negation (code)", step | {"claim": claim.replace(verb, _OPPOSITES[verb], 1)}
    if step["evidence"]:
        words = step["evidence"][0]["content"].split()
        words.insert(len(words) // 2, "not")
        yield "altered quote (code)", step | {"evidence": [{"content": " ".join(words)}]}
        if others:
            yield "irrelevant quote (code)", step | {"evidence": random.choice(others)}


def audits(workspace, data, name):
    """Each chain with its document: whole and sound, and then cut off at each fault, with that fault's kind."""
    random.seed(0)
    with lzma.open(Path(data) / "commercial" / "dev.jsonl.xz", "rt", encoding="utf-8") as file:
        texts = {f"commercial/{record['file']}": " ".join(record["text"].split()) for record in map(json.loads, file)}
    chains = lines_of(ROOT / "benchmarks" / "chains" / f"{name}.jsonl")
    for chain in chains:
        chain["steps"] = [with_quotes(step, texts[chain["file"]]) for step in chain["steps"]]
    for chain in chains:
        steps, document = chain["steps"], workspace.sources.open(Path(data) / chain["file"])
        yield document, steps, None
        beside = (other for other in chains if other["file"] == chain["file"] and other is not chain)
        others = [step["evidence"] for other in beside for step in other["steps"] if step["evidence"]]
        by_code = [
            (number, kind, broken)
            for number, step in enumerate(steps, 1)
            for kind, broken in planted_by_code(step, others)
            if broken != step
        ]
        written = [
            (fault["step"], fault["kind"], with_quotes(fault["replacement"], texts[chain["file"]]))
            for fault in chain["faults"]
        ]
        for number, kind, broken in written + random.sample(by_code, min(len(written), len(by_code))):
            yield document, [*steps[: number - 1], broken], kind


def audit(workspace, document, steps):
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "steps.json").write_text(json.dumps(steps))
        return workspace.audit(Path(folder) / "steps.json", [document]).result().reasoning_steps


def report(what, step):
    checks = [
        f"{c.name} {c.result} {c.probability:.2f}: {c.detail}" for c in step.verification.checks if c.probability < 1
    ]
    print(f"\n{what}: [{step.type}] {step.claim}\n  {checks}\n  {[piece.content for piece in step.evidence]}")


def main(data, name="held_out", *flags):
    caught, failed, unsure = defaultdict(list), [], []
    with scratch_workspace() as workspace:
        for document, written, kind in audits(workspace, data, name):
            settled = audit(workspace, document, written)
            for step in settled[-1:] if kind else settled:
                (caught[kind] if kind else failed).append(not step.verification.passed)
                unsure += [] if kind else [any(check.result == "unchecked" for check in step.verification.checks)]
                if "--errors" in flags and step.verification.passed == bool(kind):
                    report(f"MISSED {kind}" if kind else "SOUND STEP FAILED", step)
    totals = {
        "all": [mark for marks in caught.values() for mark in marks],
        "all in free prose": [mark for kind, marks in caught.items() if "(code)" not in kind for mark in marks],
    }
    print_table(
        ("Fault", "Caught at its step"),
        [(kind, share(marks)) for kind, marks in (totals | dict(sorted(caught.items()))).items()],
    )
    print(f"\nSound steps failed: {share(failed)}. Left unchecked: {share(unsure)}.")


if __name__ == "__main__":
    main(*sys.argv[1:])
