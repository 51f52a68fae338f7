"""Build the examples that tune the two readers on a CPU. They are short, as tokens are what that pays for.

python models/training/build_readers.py DATA SCRATCH     # writes SCRATCH/readers.jsonl.xz
"""

import random
import re
import sys
from pathlib import Path
from types import SimpleNamespace

from build_examples import (
    TARGETS,
    answer,
    blocks_of,
    claim_examples,
    echoes,
    exception_blocks,
    public_contracts,
    read,
    rng,
    rows_of,
    whole_contract_examples,
    write,
    written_examples,
)
from edited import READER_UNSEEN, as_redline, edits, good_for
from labelled import finding_of, records
from other_contracts import HELD_OUT, clauses_holding, contracts_in, excerpts, nearest_elsewhere

from verify_tui.contracts.playbooks import load_playbook
from verify_tui.contracts.text.sentences import sentences
from verify_tui.contracts.text.words import SearchIndex, keywords, stems
from verify_tui.contracts.witnesses.workings import with_workings
from verify_tui.inference.prompts import NO_ANSWER, checker_prompt
from verify_tui.inference.spelling import spelt_out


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


def other_examples(contracts):
    """Most are shortened, as tokens are what training on a CPU pays for. Held-out ones never are."""
    for row in (*rows_of("other_a"), *rows_of("other_b")):
        number, claim, target = int(row["contract"]), row["claim"], TARGETS[row["label"]]
        source, own = contracts[number], random.Random(claim)  # so that an example stays the same when rows are added
        parts = excerpts(source, row["spans"])
        text, held = " ".join(parts), number in HELD_OUT
        if not held and own.random() < 0.9:
            length = 650 if row["kind"] in ("sum", "table", "precedence") else 380
            text = shortened(parts, claim, excerpts(source, row["deciding"] or ""), length)
        yield read(text, claim, target, group="other", valid=held, tests=row["kind"])
        strays = [] if held or len(text) > 520 else nearest_elsewhere(source, row["spans"], claim)
        if len(strays) > 3:
            yield read(" ".join(own.sample([text, own.choice(strays[:3])], 2)), claim, target, group="among others")
            yield read(" ".join(own.sample(strays[1:6], 2)), claim, "maybe", group="missed")


def planted_examples(contracts):
    """A real rule with a written exception or decoy, in any order, and each of those alone."""
    for row in rows_of("other_exceptions"):
        contract, claim, own = contracts[int(row["contract"])], row["claim"], random.Random(row["claim"])
        [rule], exception, decoy = excerpts(contract, row["rule"]), row["exception"], row["decoy"]
        strays = nearest_elsewhere(contract, row["rule"], claim)[: own.random() < 0.3]
        more = {"valid": int(row["contract"]) in HELD_OUT}
        for parts, asked, target in (
            ([rule, exception, *strays], claim, "no"),
            ([rule, decoy, *strays], claim, "yes") if own.random() < 0.6 else ([rule, exception], row["narrow"], "yes"),
        ):
            if len(rule) < 600:
                yield read(" ".join(own.sample(parts, len(parts))), asked, target, group="planted", **more)
        yield read(exception, claim, "no", group="planted alone", **more)
        yield read(decoy, claim, "maybe|yes", group="planted alone", **more)
        yield read(own.choice([exception, *strays]), row["narrow"], "maybe|yes", group="planted alone", **more)


def value_examples(contracts):
    """The answer is written out from its passage, and a proposed one is read as the question's last words."""
    for row in rows_of("other_values"):
        contract, question, own = contracts[int(row["contract"])], row["question"], random.Random(row["question"])
        [sentence], more = excerpts(contract, row["sentence"]), {"valid": int(row["contract"]) in HELD_OUT}
        right, wrong = (" ".join(excerpts(contract, row[name])) for name in ("answer", "wrong"))
        parts = [clause.text for clause in clauses_holding(contract, row["sentence"])[:1]]
        text = shortened(parts, question, [words for words in (right, wrong) if words in "".join(parts)], 550)
        text = text if right in text and 0 < len(text) < 1_000 else sentence
        yield answer(text, question, right or NO_ANSWER, group="value", **more)
        if right:
            yield read(text, f"{question} {right}", "yes", group="proposed", **more)
        if wrong and wrong in text:
            yield read(text, f"{question} {wrong}", "no|maybe", group="proposed", **more)
        strays = nearest_elsewhere(contract, row["sentence"], question)[1:5]
        if strays := [one for one in strays if not (right and right in one) and own.random() < 0.15]:
            yield answer(strays[0], question, NO_ANSWER, group="value", **more)


def summary_examples(data, contracts):
    """A real sentence against a summary of it, at times beside another that the app's search would bring."""
    commercial = [SimpleNamespace(record=record) for record in records(data, "commercial", "train")]
    for row in rows_of("summaries"):
        contract = {"other": contracts, "commercial": commercial}[row["source"]][int(row["contract"])]
        parts, own = excerpts(contract, row["span"]), random.Random(row["claim"])
        if row["label"] != "N" and own.random() < 0.25:
            parts += nearest_elsewhere(contract, row["span"], row["claim"])[1:2]
        yield read(" ".join(own.sample(parts, len(parts))), row["claim"], TARGETS[row["label"]], group="summaries")


def edit_examples(data):
    """Each edit for one of its parties, and half of them undone, so that neither answer is the likelier."""
    for row in edits(data):
        own = random.Random(row["after"])
        sides = [(row[name], name == "favours") for name in ("favours", "harms") if row[name]]
        if sides and int(row["contract"]) % READER_UNSEEN:
            (party, is_good), is_undone = own.choice(sides), own.random() < 0.5
            text = as_redline(*[row["before"], row["after"]][:: -1 if is_undone else 1])
            yield read(
                text,
                good_for(party),
                "yes" if is_good != is_undone else "no",
                group="edits" if row["before"] else "added",
            )


def short_examples():
    for name in ("clauses", "answers", "neighbours", "sums", "precedence"):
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
    for name, contract, rows, whole in public_contracts(data, one_in=4):
        claim_examples(contract, rows, found, [], held=False)
        whole_contract_examples(contract, whole, found, [])
        found += [*echoes(contract), *evidence_examples(name, contract)]
    short = [example for example in found if len(example["prompt"]) < 650 and not example.get("valid")]
    return [example | {"group": "public value"} if example["kind"] == "answer" else example for example in short]


def as_the_app_asks(example):
    if example["kind"] == "answer":
        return example | {"prompt": spelt_out(example["prompt"]), "target": spelt_out(example["target"])}
    form = checker_prompt("(.*)", "(.*)").replace("?", r"\?")
    text, claim = re.fullmatch(form, example["prompt"], re.DOTALL).groups()
    return example | {"prompt": checker_prompt(spelt_out(with_workings(text, claim)), spelt_out(claim))}


def main(data, scratch):
    contracts = contracts_in(data)
    found = [*public_examples(data), *other_examples(contracts), *short_examples()]
    found += [
        *planted_examples(contracts),
        *value_examples(contracts),
        *summary_examples(data, contracts),
        *edit_examples(data),
    ]
    for name in ("terms", "steps"):
        written = []
        written_examples(name, written, [])
        found += [example | {"group": name} for example in written]
    write(scratch, "readers", [as_the_app_asks(example) for example in found])


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
