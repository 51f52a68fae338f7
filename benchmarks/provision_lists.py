"""The duties, rights and prohibitions that `terms` lists, by party and sentence.

    python benchmarks/provision_lists.py DATA SET [--errors]

A SET is provisions_tuning, provisions_held_out or provisions_blind.
All are model-labelled, and point into the extracted text.
"""

import csv
import re
import sys
from collections import Counter
from itertools import groupby
from typing import NamedTuple

from common import ROOT, print_table, scratch_workspace
from typed_claims import other_texts

from verify_tui.contracts.source.parties import our_party
from verify_tui.contracts.terms import provisions
from verify_tui.contracts.text.sentences import sentences
from verify_tui.contracts.verify.bindings import check_binding

PATTERN = r"(?i)\b{}\b (?:shall|will|must|agrees to)( not)?"  # the one line that the reader has to beat


class Found(NamedTuple):
    key: tuple
    is_right: bool
    plan: object


class Marked(NamedTuple):
    text: str
    wanted: set
    found: list
    by_pattern: set


def marked(workspace, data, name):
    with (ROOT / "benchmarks" / "claims" / f"{name}.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    for number, own in groupby(rows, lambda row: int(row["contract"])):
        document = workspace.sources.from_text(other_texts(data)[number], "contract")
        yield _marked(workspace.case([document]), document.text, list(own))


def _marked(case, text, rows):
    def label(name):
        party = our_party(case.contracts[0].parties, [name])
        return (party.label if party else name).casefold()

    def end_of(clause, sentence):
        return text.index(sentence, clause.passage.start) + len(sentence)

    wanted = {(int(row["span"].split("-")[1]), label(row["party"]), row["kind"]) for row in rows}
    found = [
        Found(key, key in wanted, provisions.plan(case, bound))
        for bound in provisions.provisions_of(case)
        for party in bound.parties
        for key in [(end_of(bound.passage.clause, bound.passage.sentence), party.label.casefold(), bound.kind)]
    ]
    by_pattern = {
        (end_of(clause, sentence), party.label.casefold(), "prohibition" if match[1] else "duty")
        for clause in case.clauses
        for sentence in sentences(clause.quote)
        for party in case.contracts[0].parties
        for match in re.finditer(PATTERN.format(re.escape(party.label)), sentence)
    }
    return Marked(text, wanted, found, by_pattern)


def main(data, name, errors=False):
    counts = Counter()
    with scratch_workspace() as workspace:
        for own in marked(workspace, data, name):
            listed = {one.key for one in own.found if check_binding(next(one.plan).assertion).result == "passed"}
            for who, keys in (("wanted", own.wanted), ("listed", listed), ("pattern", own.by_pattern)):
                counts.update((who, kind) for *_, kind in keys)
                counts.update((who, kind, "right") for *_, kind in keys & own.wanted)
            for key in sorted(listed ^ own.wanted) if errors else ():
                sentence = sentences(own.text[max(key[0] - 900, 0) : key[0]])[-1]
                print("missed" if key in own.wanted else "extra ", *key[1:], sentence[:260])

    def f1(who, kind):
        return f"{2 * counts[who, kind, 'right'] / (counts[who, kind] + counts['wanted', kind]):.2f}"

    rows = [(kind, counts["wanted", kind], f1("listed", kind), f1("pattern", kind)) for kind in provisions.KINDS]
    print_table(("Kind", "Labelled", "F1", "F1 of a one-line pattern"), rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
