"""Build the examples that the checker and the ranker are tuned on.

    python models/training/build_examples.py DATA SCRATCH      # after train_precedents.py

Writes SCRATCH/checker.jsonl.xz and SCRATCH/ranker.jsonl.xz. models/README.md describes each kind of example.
"""

import csv
import json
import lzma
import pickle
import random
import re
import sys
from collections import defaultdict
from pathlib import Path

from labelled import FOLDERS, Labelled, records

from verify_tui.contracts.playbooks import load_playbook
from verify_tui.contracts.playbooks.precedents.learning import FOLDS
from verify_tui.contracts.playbooks.precedents.word_model import SURE, shortlist
from verify_tui.contracts.source.names import mentions
from verify_tui.contracts.source.parties import find_parties
from verify_tui.contracts.text.clauses import joined
from verify_tui.contracts.text.sentences import sentences
from verify_tui.contracts.text.words import SearchIndex, keywords, stems
from verify_tui.contracts.values.comparison import find_bounds, same
from verify_tui.contracts.values.quantities import find_quantities
from verify_tui.contracts.witnesses.contrasts import negated
from verify_tui.inference.prompts import NO_ANSWER, answer_prompt, checker_prompt

EXAMPLES = Path(__file__).parent / "examples"
TARGETS = {"S": "yes", "C": "no", "N": "maybe", "supported": "yes", "contradicted": "no", "not_addressed": "maybe"}
ROLES = [
    "Company",
    "Distributor",
    "Supplier",
    "Buyer",
    "Seller",
    "Licensor",
    "Licensee",
    "Customer",
    "Contractor",
    "Consultant",
    "Reseller",
    "Manufacturer",
    "Sponsor",
    "Agent",
    "Franchisor",
    "Franchisee",
    "Vendor",
    "Client",
    "Provider",
    "Purchaser",
    "Developer",
    "Recipient",
    "Discloser",
    "Owner",
]
HELD_OUT_EVERY = 11  # of the contracts with claims on the whole, these are kept for calibration
rng = random.Random(0)


def swapped(claim, parties):
    """The claim with the two sides exchanged, if it names one."""
    named = mentions(claim, parties[:2]) if len(parties) > 1 else []
    for start, end, party in reversed(named):
        claim = claim[:start] + parties[party == parties[0]].label + claim[end:]
    return claim if named else None


def read(text, claim, target, group="general", **more):
    return {"kind": "read", "prompt": checker_prompt(text, claim), "target": target, "group": group, **more}


def answer(text, question, target, group="general", **more):
    return {"kind": "answer", "prompt": answer_prompt(text, question), "target": target, "group": group, **more}


def contrasts(text, claim):
    """A supported claim, altered by code so that it no longer is."""
    for bound in find_bounds(claim)[:1]:
        stated = [q for q in find_quantities(text) if q.kind == bound.quantity.kind and q.known]
        exact = next((q for q in stated if same(q, bound.quantity)), None)
        others = [q for q in stated if not same(q, bound.quantity)]
        if exact and bound.quantity.kind != "count":
            # At run time, code puts the source's own wording of a value into the claim.
            before, after = claim[: bound.quantity.start], claim[bound.quantity.end :]
            yield before + exact.text + after, "yes"
            if others and bound.operator == "=":
                yield before + rng.choice(others).text + after, "no|maybe"
    roles = [role for role in ROLES if re.search(rf"\b{role}\b(?! [A-Z])", text)]
    if len(roles) == 2 and not re.search(r"(?i)\b(?:either|each|neither|both|mutual|parties)", text + claim):
        swap = dict(zip(roles, reversed(roles), strict=True))
        swapped = re.sub(rf"\b({'|'.join(roles)})\b(?! [A-Z])", lambda match: swap[match[1]], claim)
        if swapped != claim and not re.search(r"(?i)\b(?:not|no|never|cannot|only|and)\b|n't", claim):
            yield swapped, "no|maybe"


def echoes(contract):
    """A clause's own sentences, as they are and turned round. Shared words alone must not earn a yes."""
    parties = find_parties(contract.clauses[0].document.text)
    pairs = [(c, s) for c in contract.clauses if len(c.text) < 700 for s in sentences(c.body) if 50 < len(s) < 260]
    for clause, sentence in rng.sample(pairs, min(len(pairs), 7)):
        sentence = re.sub(r"^\W*(?:[\d.]+|\(?\w\))\W*", "", sentence)
        mutual = re.search(r"(?i)\b(?:either|each|neither|both|mutual|parties|between| and )", sentence)
        wrong = [negated(sentence), None if mutual or " shall " not in sentence else swapped(sentence, parties)]
        if "not " in sentence and not wrong[0]:
            wrong[0] = None if re.search("not limited|or not|not only", sentence) else sentence.replace("not ", "", 1)
        if wrong := [claim for claim in wrong if claim]:
            yield read(clause.text, rng.choice(wrong), "no", group="contrast")
            if rng.random() < 0.7:
                yield read(clause.text, sentence, "yes", group="contrast")


def whole_contract_examples(contract, rows, checker, ranker):
    """Claims written on a whole contract, read as the app reads them: by passage, and with its other candidates."""
    clauses = contract.clauses
    index = SearchIndex([clause.words for clause in clauses])
    for row in rows:
        claim, label = row["claim"], row["label"]
        more = {"group": "whole"} | ({"valid": True} if int(row["contract"]) % HELD_OUT_EVERY == 0 else {})
        spans = [tuple(map(int, span.split("-"))) for span in row["passages"].split()]
        own = [
            clause
            for start, end in spans
            for clause in clauses
            if clause.passage.start <= (start + end) // 2 < clause.passage.end
        ]
        scores = index.scores(dict.fromkeys(keywords(claim), 1.0))
        rivals = [clauses[i] for i in sorted(range(len(clauses)), key=lambda i: -scores[i]) if clauses[i] not in own]
        if len(rivals) < 8 or (label != "N" and not own):
            continue
        if label == "N":
            checker += [
                read(rivals[0].text, claim, "maybe", **more),
                read(joined(rng.sample(rivals[:4], 2)), claim, "maybe", **more),
            ]
            continue
        negatives = rng.sample(rivals[:8], 3) + rng.sample(rivals, 4)
        ranker.append(
            {"claim": claim, "positives": [c.text for c in own], "negatives": [c.text for c in negatives], **more}
        )
        if label == "A":
            start, end = map(int, row["answer"].split("-"))
            checker.append(answer(own[0].text, claim, own[0].text[start:end], **more))
            checker.append(read(own[0].text, f"{claim} {own[0].text[start:end]}", "yes", **more))
            if others := [
                q.text for q in find_quantities(own[0].text) if (q.end < start or q.start > end) and q.kind != "count"
            ]:
                checker.append(read(own[0].text, f"{claim} {rng.choice(others)}", "no|maybe", **more))
            continue
        checker.append(read(joined(own), claim, TARGETS[label], **more))
        if rng.random() < 0.5:
            checker.append(read(joined([*own, rng.choice(rivals[:4])]), claim, TARGETS[label], **more))
        if rng.random() < 0.3:  # another passage may agree with the label, but it does not say the opposite
            checker.append(read(rng.choice(rivals[:3]).text, claim, f"{TARGETS[label]}|maybe", **more))
        if label == "S" and (opposite := negated(claim)) and rng.random() < 0.5:
            checker.append(read(joined(own), opposite, "no", **more))


def claim_examples(contract, rows, checker, ranker, held):
    clauses = contract.clauses
    index = SearchIndex([clause.words for clause in clauses])
    for row in rows:
        text = " ".join(contract.record["text"][int(row["start"]) : int(row["end"])].split())
        claim, label = row["claim"], row["label"]
        more = {"valid": True} if held else {}
        own = contract.holding(text)
        scores = index.scores(dict.fromkeys(keywords(claim), 1.0))
        best = max((scores[i] for i in own), default=0)
        # A passage that matches far better than the labelled one may well bear on the claim too.
        rivals = sorted((i for i in range(len(clauses)) if i not in own), key=lambda i: -scores[i])
        rivals = [clauses[i].text for i in rivals if scores[i] <= best * 1.15 + 2][:25]
        if label == "A":
            start, _, end = row["answer"].partition("-")
            checker.append(answer(text, claim, text[int(start) : int(end)] if end else NO_ANSWER, **more))
            if rivals and rng.random() < 0.5:
                checker.append(answer(rng.choice(rivals[:8]), claim, NO_ANSWER, **more))
        else:
            padded = rivals and len(text) < 900 and label != "N" and rng.random() < 0.2
            shown = " ".join(rng.sample([text, rng.choice(rivals[:10])], 2)) if padded else text
            checker.append(read(shown, claim, TARGETS[label], **more))
            if rivals and rng.random() < 0.45:
                checker.append(read(rng.choice(rivals[:6]), claim, "maybe", **more))
            if label == "S" and not held and (opposite := negated(claim)) and rng.random() < 0.3:
                checker.append(read(text, opposite, "no", group="contrast"))
            if label == "S" and not held:
                checker.extend(read(text, *contrast) for contrast in contrasts(text, claim))
        if own and len(rivals) >= 8 and (label in "SC" or row["answer"]):
            positives = [clauses[i].text for i in sorted(own, key=lambda i: -scores[i])[:3]]
            negatives = rng.sample(rivals[:8], 3) + rng.sample(rivals[3:], 3) + [rng.choice(clauses).text]
            ranker.append({"claim": claim, "positives": positives, "negatives": negatives, **more})


def text_of(name):
    return lzma.decompress((EXAMPLES / f"{name}.txt.xz").read_bytes()).decode()


def blocks_of(name):
    """Each is a text, and then its labelled claims."""
    return [block.strip().split("\n") for block in re.split(r"(?m)^> ", text_of(name))[1:]]


def exception_blocks():
    """Each as its lines by their letter: a Rule, Exceptions, the same Topic, another rule's eXception, and claims.

    The exception turns a claim marked U from true to false, and one marked V from false to true.
    """
    for block in text_of("exceptions").strip().split("\n\n"):
        lines = defaultdict(list)
        for letter, line in (line.split("|", 1) for line in block.strip().split("\n")):
            lines[letter].append(line)
        yield lines


def written_examples(name, checker, ranker):
    blocks = blocks_of(name)
    index = SearchIndex([stems(block[0]) for block in blocks])
    for number, (text, *lines) in enumerate(blocks):
        more = {"valid": True} if number % 25 == 0 else {}
        for label, claim in (line.split("|", 1) for line in lines if line[:2] in ("S|", "C|", "N|")):
            checker.append(read(text, claim, TARGETS[label], **more))
            if name == "terms" and label != "N":
                scores = index.scores(dict.fromkeys(keywords(claim), 1.0))
                # The nearest excerpts are other services' terms on the same subject, so they are passed over.
                order = sorted((i for i in range(len(blocks)) if i != number), key=lambda i: -scores[i])
                negatives = [blocks[i][0] for i in rng.sample(order[15:120], 6)]
                ranker.append({"claim": claim, "positives": [text], "negatives": negatives, **more})
                if rng.random() < 0.25:
                    checker.append(read(negatives[0], claim, "maybe", **more))


def playbook_examples(name, contracts, unseen, hypotheses):
    for check in load_playbook(name).checks:
        for number, (contract, (scores, reading, label)) in enumerate(zip(contracts, unseen[check.id], strict=True)):
            clauses = contract.clauses
            more = {"group": name, "fold": number % FOLDS}
            sure = max(reading) > SURE
            chosen = shortlist(scores, [len(clause.text) for clause in clauses], sure)
            target = TARGETS[label.finding] if set(chosen) & set(label.evidence) else "maybe"
            # Clauses that are plainly absent would swamp the rest, so most of those are only scored.
            skipped = name == "commercial" and sure and target == "maybe" and rng.random() < 0.7
            text = joined([clauses[i] for i in chosen])
            yield read(text, check.text, target, **more, id=f"{check.id}/{number}", score_only=skipped)
            labelled = sorted(label.evidence, key=lambda i: -scores[i])[:3]
            if name == "nda":
                wide = shortlist(scores, [len(clause.text) for clause in clauses], False)
                text = joined([clauses[i] for i in labelled or wide])
                yield read(
                    text, rng.choice([check.text, hypotheses[check.id]["hypothesis"]]), TARGETS[label.finding], **more
                )
            elif check.value:
                yield from value_examples(check, contract, clauses[chosen[0]].text, more)
            elif missed := [i for i in labelled if i not in chosen]:
                yield read(clauses[rng.choice(missed)].text, check.text, "yes", **more)


def value_examples(check, contract, text, more):
    label = contract.record["labels"][check.id]
    spans = [" ".join(quote.split()) for quote in label["evidence"]]
    if check.value == "period":
        stated = find_quantities(label["answer"])
        spans = [q.text for q in find_quantities(text) if len(stated) == 1 and same(q, stated[0])]
    elif check.value not in ("date", "title"):
        return
    if span := next((span for span in spans if len(span) < 90 and span in text), None):
        yield answer(text, check.text, span, **more)
    elif not label["evidence"]:
        yield answer(text, check.text, NO_ANSWER, **more)


def rows_of(name):
    with lzma.open(EXAMPLES / f"{name}.tsv.xz", "rt", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def public_contracts(data, one_in):
    """A share of the public training contracts, each with its set's name, its claims and its whole-contract claims."""
    rows, whole = rows_by_contract("claims"), rows_by_contract("whole_contracts")
    for name in FOLDERS:
        for number, record in enumerate(records(data, name, "train")):
            if number % one_in == 1 and number % 25 and (contract := Labelled(record)).clauses:
                yield name, contract, rows[name, number], whole[name, number]


def rows_by_contract(name):
    rows = defaultdict(list)
    for row in rows_of(name):
        rows[row["set"], int(row["contract"])].append(row)
    return rows


def write(scratch, name, examples):
    with lzma.open(scratch / f"{name}.jsonl.xz", "wt", encoding="utf-8", preset=3) as file:
        file.writelines(json.dumps(example) + "\n" for example in examples)
    print(f"{name}: {len(examples):,} examples")


def main(data, scratch):
    checker, ranker = [], []
    rows, whole = rows_by_contract("claims"), rows_by_contract("whole_contracts")
    hypotheses = json.loads((data / "ndas" / "checks.json").read_bytes())
    for name in FOLDERS:
        contracts, unseen = pickle.loads((scratch / f"{name}-unseen.pickle").read_bytes())
        for number, contract in enumerate(contracts):
            if rows[name, number]:
                claim_examples(contract, rows[name, number], checker, ranker, held=number % 25 == 0)
            if whole[name, number]:
                whole_contract_examples(contract, whole[name, number], checker, ranker)
            if contract.clauses and (name == "commercial" or number % 3 == 0):
                checker.extend(echoes(contract))
        checker.extend(playbook_examples(name, contracts, unseen, hypotheses))
    for name in ("terms", "steps"):
        written_examples(name, checker, ranker)
    write(scratch, "checker", checker)
    write(scratch, "ranker", ranker)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
