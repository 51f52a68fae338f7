"""Build the ranker's examples for its second stage: contracts of other kinds, single sentences, and exceptions.

python models/training/build_ranker.py DATA SCRATCH     # writes SCRATCH/ranker_second.jsonl.xz

A claim has positives, of which one at least bears on it, and negatives. `lesser` texts may bear on it, but less.
"""

import sys
from functools import cache
from pathlib import Path

from build_examples import (
    claim_examples,
    exception_blocks,
    public_contracts,
    rng,
    rows_of,
    whole_contract_examples,
    write,
    written_examples,
)
from other_contracts import (
    HELD_OUT,
    clauses_holding,
    contracts_in,
    excerpts,
    nearest,
    nearest_elsewhere,
    plain_sentences,
)

from verify_tui.contracts.text.words import SearchIndex
from verify_tui.inference.prompts import exception_query

LONGEST = 800  # characters of a negative; tokens are what training on a CPU pays for


def some(texts, count):
    return rng.sample(texts, min(count, len(texts)))


def example(group, claim, positives, negatives, lesser=()):
    return {"group": group, "claim": claim, "positives": positives, "negatives": negatives, "lesser": list(lesser)}


@cache
def index_of(clauses):
    return SearchIndex([clause.words for clause in clauses])


def rivals(contract, claim, own):
    """The passages that the search by words would bring, other than these."""
    ordered = nearest(contract.clauses, index_of(tuple(contract.clauses)), claim)
    return [clause for clause in ordered if clause not in own and clause.body]


def passage_examples(contract, claim, spans, deciding):
    """The passage among its rivals, and the deciding sentence among the passage's others."""
    own = clauses_holding(contract, spans)
    words = [part[:60] for part in excerpts(contract, deciding)]
    best = [clause for clause in own if any(part in clause.body for part in words)]
    others = [clause.text[:LONGEST] for clause in rivals(contract, claim, own)]
    if not best or len(others) < 12:
        return
    # The nearest often bear on the claim too, so they are only ranked lower.
    yield example("other", claim, [c.text for c in best[:2]], some(others[2:8], 2) + some(others[8:30], 1), others[:1])
    told = [one for clause in own for one in plain_sentences(clause) if len(one) < LONGEST]
    right = [one for one in told if any(part in one for part in words)]
    if right and len(told) > len(right):
        strays = some(nearest_elsewhere(contract, spans, claim)[2:], 1)
        yield example("sentence", claim, right[:2], strays, some([one for one in told if one not in right], 3))


def list_examples(contract, row):
    """Every sentence with an item bears on the question, so each is a positive by itself."""
    question, own = row["question"], clauses_holding(contract, row["spans"])
    others = rivals(contract, question, own)
    strays = [f"{c.context} {one}".strip()[:LONGEST] for c in others[:8] for one in plain_sentences(c)]
    for span in some(row["spans"].split(), 5):
        for clause in clauses_holding(contract, span)[:1]:
            [text] = excerpts(contract, span)
            yield example("list", question, [f"{clause.context} {text[:LONGEST]}".strip()], some(strays, 3))
    if own:
        yield example("list", question, [rng.choice(own).text], [c.text[:LONGEST] for c in some(others[:10], 3)])


def planted_examples(contract, row, beside):
    """Written sentences are among the negatives too, or their style alone would mark the exception."""
    claim, [rule] = row["claim"], excerpts(contract, row["rule"])
    strays = some(nearest_elsewhere(contract, row["rule"], f"{claim} {rule}"), 3)
    written = [one["exception"] for one in some([one for one in beside if one is not row], 1)]
    yield example("planted", exception_query(claim), [row["exception"]], [row["decoy"], *strays, *written])
    yield from passage_examples(contract, claim, row["rule"], row["rule"])


def other_examples(data):
    contracts = contracts_in(data)
    planted = rows_of("other_exceptions")
    for row in (*rows_of("other_a"), *rows_of("other_b"), *planted, *rows_of("other_values"), *rows_of("other_lists")):
        contract = contracts[int(row["contract"])]
        if "decoy" in row:
            found = planted_examples(contract, row, [one for one in planted if one["contract"] == row["contract"]])
        elif "answer" in row:
            found = passage_examples(
                contract, row["question"], row["sentence"], row["sentence"] if row["answer"] else ""
            )
            found = (one | {"group": f"value {one['group']}"} for one in found)
        elif "question" in row:
            found = list_examples(contract, row)
        else:
            found = list(passage_examples(contract, row["claim"], row["spans"], row["deciding"] or ""))
            if row["kind"] in ("exception", "precedence") and row["label"] == "C":  # as drafters really word them
                strays = some(nearest_elsewhere(contract, row["spans"], row["claim"]), 4)
                query = exception_query(row["claim"])
                found += [example("planted", query, one["positives"], strays) for one in found[1:]]
        yield from (one | {"valid": int(row["contract"]) in HELD_OUT} for one in found)


def written_exceptions():
    blocks = list(exception_blocks())
    for lines in blocks:
        for claim in lines["U"] + lines["V"] or lines["S"]:
            others = [rng.choice(block["E"]) for block in some(blocks, 1) if block is not lines]
            yield example("exceptions", exception_query(claim), lines["E"], lines["T"] + lines["X"] + others)


def public_examples(data):
    """What the first stage learnt, so that it is not forgotten, and the claims on whole contracts."""
    found = []
    for _, contract, rows, whole in public_contracts(data, one_in=3):
        claim_examples(contract, rows, [], found, held=False)
        whole_contract_examples(contract, whole, [], found)
    terms = []
    written_examples("terms", [], terms)
    for one in (*found, *(one | {"group": "terms"} for one in terms)):
        if not one.get("valid"):
            negatives = [text[:LONGEST] for text in one["negatives"][1:5]]
            yield example(one.get("group", "general"), one["claim"], one["positives"][:2], negatives)


def main(data, scratch):
    write(scratch, "ranker_second", [*other_examples(data), *written_exceptions(), *public_examples(data)])


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
