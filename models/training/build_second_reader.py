"""Build the second reader's examples. They are short, as tokens are what training on a CPU pays for.

python models/training/build_second_reader.py DATA SCRATCH     # writes SCRATCH/second_reader.jsonl.xz
"""

import json
import lzma
import random
import re
import sys
from functools import cache
from pathlib import Path

from build_examples import (
    TARGETS,
    blocks_of,
    claim_examples,
    echoes,
    exception_blocks,
    read,
    rng,
    rows_by_contract,
    rows_of,
    whole_contract_examples,
    write,
    written_examples,
)
from labelled import FOLDERS, Labelled, finding_of, records

from verify_tui.contracts.playbooks import load_playbook
from verify_tui.contracts.text.sentences import sentences
from verify_tui.contracts.text.words import SearchIndex, keywords, stems
from verify_tui.contracts.witnesses.workings import with_workings
from verify_tui.inference.prompts import checker_prompt
from verify_tui.inference.spelling import spelt_out

OTHER_HELD_OUT = {13, 33, 48, 57}  # lines of other/contracts.jsonl.xz that are scored and not trained on


def evidence_examples(name, contract):
    """A playbook's checks against their labelled passage, or the nearest one. This needs no word model."""
    index = SearchIndex([clause.words for clause in contract.clauses])
    for check in load_playbook(name).checks:
        finding, own = finding_of(contract.record["labels"][check.id]), contract.evidence(check.id)
        if check.value:
            continue
        if len(own) == 1:
            yield read(contract.clauses[own[0]].text, check.text, TARGETS[finding], group=name)
        elif finding == "not_addressed" and rng.random() < 0.15:
            scores = list(index.scores(dict.fromkeys(keywords(check.text), 1.0)))
            yield read(contract.clauses[scores.index(max(scores))].text, check.text, "maybe", group=name)


def excerpts(text, spans):
    return [" ".join(text[slice(*map(int, span.split("-")))].split()) for span in spans.split()]


def shortened(parts, claim, deciding, length):
    """The deciding sentences, each part's nearest to the claim, and then the next nearest that fit the length."""
    found = [(number, sentence) for number, part in enumerate(parts) for sentence in sentences(part)]
    scores = SearchIndex([stems(sentence) for _, sentence in found]).scores(dict.fromkeys(keywords(claim), 1.0))
    order = sorted(range(len(found)), key=lambda i: -scores[i])
    kept = {i for i in order if any(words in found[i][1] for words in deciding)}
    if not all(any(words in found[i][1] for i in kept) for words in deciding):  # they run over a sentence's end
        return " ".join(parts)
    kept |= {next(i for i in order if found[i][0] == number) for number in range(len(parts))}
    for i in order:
        if sum(len(found[j][1]) for j in kept | {i}) <= length:
            kept.add(i)
    return " ".join(found[i][1] for i in sorted(kept))


def nearest_elsewhere(source, spans, claim):
    """Short sentences far from the labelled ones that share the claim's words, as the app's search would bring."""
    found, index = indexed(source)
    own = [int(at) for span in spans.split() for at in span.split("-")]
    near = " ".join(source[max(min(own) - 600, 0) : max(own) + 600].split())
    scores = index.scores(dict.fromkeys(keywords(claim), 1.0))
    return [found[at] for at in sorted(range(len(found)), key=lambda at: -scores[at])[:12] if found[at] not in near]


@cache
def indexed(source):
    found = [one for one in sentences(" ".join(source.split())) if 50 < len(one) < 260]
    return found, SearchIndex([stems(one) for one in found])


def other_examples(data):
    """Most are shortened, as tokens are what training on a CPU pays for. Held-out ones never are."""
    with lzma.open(data / "other" / "contracts.jsonl.xz", "rt", encoding="utf-8") as file:
        sources = [json.loads(line)["text"] for line in file]
    for row in (*rows_of("other_a"), *rows_of("other_b")):
        number, claim, target = int(row["contract"]), row["claim"], TARGETS[row["label"]]
        source, own = sources[number], random.Random(claim)  # so that an example stays the same when rows are added
        parts = excerpts(source, row["spans"])
        text, held = " ".join(parts), number in OTHER_HELD_OUT
        if not held and own.random() < 0.9:
            length = 650 if row["kind"] in ("sum", "table", "precedence") else 380
            text = shortened(parts, claim, excerpts(source, row["deciding"] or ""), length)
        yield read(text, claim, target, group="other", valid=held, tests=row["kind"])
        strays = [] if held or len(text) > 520 else nearest_elsewhere(source, row["spans"], claim)
        if len(strays) > 3:
            yield read(" ".join(own.sample([text, own.choice(strays[:3])], 2)), claim, target, group="among others")
            yield read(" ".join(own.sample(strays[1:6], 2)), claim, "maybe", group="missed")


def short_examples():
    for name in ("clauses", "answers"):
        for text, *lines in blocks_of(name):
            for label, claim in (line.split("|", 1) for line in lines):
                yield read(text, claim, TARGETS[label], group=name)
    for lines in exception_blocks():
        [rule], exception = lines["R"], lines["E"][0]
        # The app hands a reader the likeliest exceptions, in the order of the source, and most of them are none.
        for letter, target in {"U": "no", "V": "yes", "S": "yes", "C": "no", "N": "maybe"}.items():
            for claim in lines[letter]:
                parts = [rule, exception, *lines["T"][: rng.random() < 0.3]]
                text = " ".join(rng.sample(parts, len(parts)) if rng.random() < 0.4 else parts)
                yield read(text, claim, target, group="overridden" if letter in "UV" else "exceptions")
        for claim, target in (
            (claim, target) for letter, target in (("U", "yes"), ("V", "no")) for claim in lines[letter]
        ):
            yield read(" ".join([rule, *lines["T"]]), claim, target, group="not overridden")


def public_examples(data):
    """From a quarter of the public training contracts."""
    found = []
    rows, whole = rows_by_contract("claims"), rows_by_contract("whole_contracts")
    for name in FOLDERS:
        for number, contract in enumerate(map(Labelled, records(data, name, "train"))):
            if number % 4 == 1 and number % 25 and contract.clauses:
                claim_examples(contract, rows[name, number], found, [], held=False)
                whole_contract_examples(contract, whole[name, number], found, [])
                found += [*echoes(contract), *evidence_examples(name, contract)]
    return [example for example in found if len(example["prompt"]) < 650 and not example.get("valid")]


def as_the_app_asks(example):
    form = checker_prompt("(.*)", "(.*)").replace("?", r"\?")
    text, claim = re.fullmatch(form, example["prompt"], re.DOTALL).groups()
    return example | {"prompt": checker_prompt(spelt_out(with_workings(text, claim)), spelt_out(claim))}


def main(data, scratch):
    found = [*public_examples(data), *other_examples(data), *short_examples()]
    for name in ("terms", "steps"):
        written = []
        written_examples(name, written, [])
        found += [example | {"group": name} for example in written]
    write(scratch, "second_reader", [as_the_app_asks(example) for example in found if example["kind"] == "read"])


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
