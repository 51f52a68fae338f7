"""Audits of summaries and postmortems with planted errors, and questions on service levels.

    python benchmarks/audits.py DATA SET... [--errors]

A SET is the name of a file in texts/. All are model-labelled; docs/audits.md has the results.
"""

import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

from common import ROOT, lines_of, print_table, scratch_workspace, share
from trace_claims import path_of, result_of
from typed_claims import other_texts

from verify_tui.documents import read_document

ENDINGS = {"pass": "passed", "fail": "failed", "uncertain": "uncertain", None: "no verdict"}


def letters(text):
    return re.sub(r"\W|_", "", text).casefold()


def sources_of(workspace, row, data):
    if "source" in row:
        return [workspace.sources.from_text(row["source"], "contract")]
    if isinstance(row.get("contract"), int):
        return [workspace.sources.from_text(other_texts(data)[row["contract"]], "contract")]
    return [path_of(file, data) for file in row["files"]]


def parts_for(sentence, parts):
    """A labelled bullet may hold several sentences, and a table's row gains its headers when it is read."""
    wanted = letters(sentence)
    if sentence.startswith("|") or " | " in sentence:
        cells = [letters(cell) for cell in sentence.split("|")]
        return [part for part in parts if "\t" in part.claim and all(cell in letters(part.claim) for cell in cells)]
    return [
        part
        for part in parts
        if (own := letters(part.claim))
        and (own in wanted or wanted in own)
        and min(len(own), len(wanted)) > len(max(own, wanted, key=len)) / 4
    ]


def audit(workspace, row, data, show):
    workspace.party = [row["party"]] if row.get("party") else []
    report = workspace.audit_text(row["text"], sources_of(workspace, row, data)).result()
    for sentence in row["sentences"]:
        own = parts_for(sentence["text"], getattr(report, "parts", ()))
        part = min(own, key=lambda part: ["fail", "uncertain", "pass", None].index(part.verdict), default=None)
        verdict, label = part and part.verdict, sentence["label"]
        if show and verdict != {"true": "pass", "false": "fail", "invented": "uncertain"}.get(label):
            print(
                f"\n{row['name']} [{label}: {verdict} {part and part.confidence}] {sentence['text']} "
                f"{sentence.get('why', '')}"
            )
            print(f"    {part.read_as}\n    {part.conclusion[:400]}" if part else "    no part")
        yield label, verdict, part and part.confidence


def levels(workspace, row, data, show):
    sources = [read_document(Path("contract.md"), row["text"].encode()), *sources_of(workspace, row, data)]
    for question in row["questions"]:
        outcome = workspace.check(question["claim"], sources).result()
        result = result_of(question, outcome)
        if show and result != "right":
            print(f"\n{row['name']} {result}: {question['claim']} [{question['verdict']}] {question.get('has', '')}")
            print(f"    {(getattr(outcome, 'conclusion', None) or outcome.reason)[:400]}")
        yield question["kind"], result


def main(data, *arguments):
    sentences, questions, show = [], defaultdict(Counter), "--errors" in arguments
    with scratch_workspace() as workspace:
        for name in (name for name in arguments if name[0] != "-"):
            for row in lines_of(Path(name) if "/" in name else ROOT / "benchmarks" / "texts" / f"{name}.jsonl"):
                for kind, result in levels(workspace, row, data, show) if "questions" in row else ():
                    questions[kind][result] += 1
                sentences += audit(workspace, row, data, show) if "sentences" in row else ()
    if questions:
        results = ("right", "wrong", "uncertain", "refused")
        print_table(
            ("Questions", *results), [(kind, *(own[one] for one in results)) for kind, own in questions.items()]
        )
    if sentences:
        groups = [("true",), ("false",), ("invented",), ("false", "invented"), ("opinion",), ("none",)]
        rows = [
            (
                " or ".join(group),
                *(share(own == one for label, own, _ in sentences if label in group) for one in ENDINGS),
            )
            for group in groups
        ]
        print_table(("Sentences", *ENDINGS.values()), rows)
        high = [(label, own) for label, own, level in sentences if level == "high" and own in ("pass", "fail")]
        print(f"\nRight at high confidence: {share((label == 'true') == (own == 'pass') for label, own in high)}.")


if __name__ == "__main__":
    main(*sys.argv[1:])
