"""The contracts of other kinds (DATA/other), and the rows that were written on them."""

import json
import lzma
from functools import cache

from labelled import Labelled

from verify_tui.contracts.text.sentences import sentences
from verify_tui.contracts.text.words import SearchIndex, keywords, stems
from verify_tui.contracts.witnesses.excerpts import sentences_of

HELD_OUT = {13, 33, 48, 57}  # lines that are scored and not trained on
_NEAR = 600  # characters


def contracts_in(data):
    with lzma.open(data / "other" / "contracts.jsonl.xz", "rt", encoding="utf-8") as file:
        return [Labelled({"text": json.loads(line)["text"], "name": "other"}) for line in file]


def excerpts(contract, spans):
    return [" ".join(contract.record["text"][slice(*map(int, span.split("-")))].split()) for span in spans.split()]


def nearest(texts, index, claim):
    scores = index.scores(dict.fromkeys(keywords(claim), 1.0))
    return [texts[at] for at in sorted(range(len(texts)), key=lambda at: -scores[at])]


def nearest_elsewhere(contract, spans, claim):
    """Short sentences far from the labelled ones that share the claim's words, as the app's search would bring."""
    source = contract.record["text"]
    own = [int(at) for span in spans.split() for at in span.split("-")]
    near = " ".join(source[max(min(own) - _NEAR, 0) : max(own) + _NEAR].split())
    return [one for one in nearest(*_short_sentences(source), claim)[:12] if one not in near]


@cache
def _short_sentences(source):
    found = [one for one in sentences(" ".join(source.split())) if 50 < len(one) < 260]
    return found, SearchIndex([stems(one) for one in found])


def clauses_holding(contract, spans):
    return [
        contract.clauses[at]
        for at in dict.fromkeys(i for part in excerpts(contract, spans) for i in contract.holding(part))
    ]


def plain_sentences(clause):
    return [" ".join(one.split()) for one in sentences_of(clause)]
