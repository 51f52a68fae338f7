"""The public data sets (ContractNLI and CUAD), cut into the app's own passages."""

import json
import lzma
import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from verify_tui.contracts.text.clauses import Clause
from verify_tui.documents import document_from_text

FOLDERS = {"nda": "ndas", "commercial": "commercial"}


def squeezed(text):
    return re.sub(r"[^a-z0-9]", "", text.lower())


def records(data, playbook, split):
    with lzma.open(data / FOLDERS[playbook] / f"{split}.jsonl.xz", "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def finding_of(label):
    return label.get("finding") or ("supported" if label["evidence"] else "not_addressed")


@dataclass
class Labelled:
    record: dict

    @cached_property
    def clauses(self):
        document = document_from_text(self.record["text"], self.record["name"])
        return [Clause(document, passage) for passage in document.passages]

    @cached_property
    def _letters(self):
        parts = [squeezed(clause.quote) for clause in self.clauses]
        return "".join(parts), list(accumulate(map(len, parts)))

    def holding(self, quote):
        """Indexes of the passages that a quote lies in. A long one is found by pieces, as page numbers break it."""
        letters, ends = self._letters
        quote = squeezed(quote)
        start = letters.find(quote)
        if start >= 0 and quote:
            margin = min(12, len(quote) // 3)
            return list(
                range(bisect_right(ends, start + margin), bisect_right(ends, start + len(quote) - margin - 1) + 1)
            )
        pieces = [quote[at : at + 50] for at in range(0, len(quote) - 49, 50)]
        return sorted({bisect_right(ends, letters.find(piece) + 25) for piece in pieces if letters.count(piece) == 1})

    def evidence(self, check):
        quotes = [part for quote in self.record["labels"][check]["evidence"] for part in quote.split("<omitted>")]
        return sorted({index for quote in quotes for index in self.holding(quote)})
