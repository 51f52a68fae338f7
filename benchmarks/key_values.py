"""Parties and effective dates as code reads them, from the original files of the dev splits. No model runs.

    python benchmarks/key_values.py DATA

The NDA labels in claims/nda_values.jsonl are model-labelled. They leave out parties and dates that a form leaves blank.
"""

import json
import lzma
import re
import sys
from datetime import datetime
from pathlib import Path

from common import ROOT, lines_of, print_table, share

from verify_tui.contracts.source.contract import Contract
from verify_tui.contracts.source.party_wording import LIKE_A_ROLE, SUFFIX
from verify_tui.contracts.source.term import find_term
from verify_tui.documents import read_document

DESCRIPTION = (
    r"(?i),? (?:[df]/?[bk]/?a\b|and (?:all of )?its|on behalf|doing business|formerly|together|including|a subsid)"
)
COLLECTIVE = r"(?i)^[^(]*(?:\([^\"“]*)?[\"“](?:\w+ )?(?:parties|party(?! \w\b))"


def records(folder):
    with lzma.open(folder / "dev.jsonl.xz", "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def read(document):
    """The named parties, and the days that the effective date and the stated start can mean."""
    contract = Contract(document)
    term = find_term(contract.clauses)
    return [party.name for party in contract.parties if party.is_named], days(term.effective), days(term.start)


def days(fact):
    return {first.isoformat() for first, last in fact.quantity.dates if first == last} if fact else set()


def bare(name):
    """Without "the", the legal form, case and punctuation."""
    name = re.sub(r"\([^()]*\)|^[Tt][Hh][Ee] ", "", " ".join(name.split())).strip(" ,.")
    return re.sub(r"[\W_]", "", re.sub(rf"(?:,? ?\b{SUFFIX})+$", "", name).lower())


def commercial_labels(labels):
    """CUAD lists names and then their labels in brackets, and sometimes the parties' collective names."""
    entries = [entry for entry in labels["parties"]["answer"].split(";") if not re.search(COLLECTIVE, entry)]
    names = [name for entry in entries if bare(name := re.split(r'\((?![A-Z][\w ]+\) ?[A-Za-z])|["“]', entry)[0])]
    roles = {bare(label) for label in re.findall(r'["“]([^"”]+)["”]', labels["parties"]["answer"])}
    names = [re.split(DESCRIPTION, name)[0] for name in names if not re.match(r"\s*(?:the [a-z]|[Ee]ach|You\b)", name)]
    names = [
        name
        for name in names
        if not (bare(name) in roles and LIKE_A_ROLE.search(name.strip()) and " " not in name.strip())
    ]
    return names, day(labels["effective-date"]["answer"]), day(labels["agreement-date"]["answer"])


def day(answer):
    try:
        return datetime.strptime(answer.strip(), "%m/%d/%y").date().isoformat()
    except ValueError:
        return None


def party_scores(pairs):
    sets = [({*map(bare, wanted)}, {*map(bare, given)}) for wanted, given in pairs]
    both, wanted, given = (sum(map(len, column)) for column in zip(*((a & b, a, b) for a, b in sets), strict=True))
    each = [2 * len(a & b) / (len(a) + len(b)) if a or b else 1 for a, b in sets]
    counts = f"{both} right of {given} given and {wanted} labelled"
    return f"F1 {2 * both / (wanted + given):.1%} ({counts}); mean by contract {sum(each) / len(each):.1%}"


def date_rows(name, pairs):
    yield f"{name}, where labelled", share(wanted in given for wanted, given in pairs if wanted)
    yield f"{name}, with none as an answer", share(wanted in given if wanted else not given for wanted, given in pairs)


def rows(data, document_of):
    labels = {line["name"]: line for line in lines_of(ROOT / "benchmarks/claims/nda_values.jsonl")}
    ndas = [(labels[one["name"]], read(document_of(data / "ndas" / one["file"]))) for one in records(data / "ndas")]
    yield "NDA parties", party_scores([(label["parties"], found[0]) for label, found in ndas])
    yield from date_rows("NDA effective date", [(label["effective"], found[1]) for label, found in ndas])
    deals = [
        (commercial_labels(one["labels"]), read(document_of(data / "commercial" / one["file"])))
        for one in records(data / "commercial")
    ]
    yield "Commercial parties", party_scores([(label[0], found[0]) for label, found in deals])
    yield from date_rows("Commercial effective date", [(label[1], found[1]) for label, found in deals])
    yield from date_rows("The same, or else the date made", [(one[1] or one[2], found[1]) for one, found in deals])
    yield from date_rows("Commercial, a stated start only", [(label[1], found[2]) for label, found in deals])


if __name__ == "__main__":
    print_table(["Value", "Right"], rows(Path(sys.argv[1]), lambda path: read_document(path, path.read_bytes())))
