"""Small deals for the tests of what is in force."""

from pathlib import Path

from verify_tui.contracts.source.contract import Contract
from verify_tui.contracts.source.deal import Deal
from verify_tui.documents import document_from_text

DRAFTING = Path(__file__).parent / "cases" / "drafting"
PARTIES = 'Ostrava Mills Ltd (the "Seller") and Penwick Stores LLC (the "Buyer")'
HEAD = f"SALES AGREEMENT\n\nThis Sales Agreement is made on 4 May 2024 between {PARTIES}.\n\n"
SALE = (
    f"{HEAD}1. Delivery. The Seller shall deliver weekly.\n\n2. Price. The Buyer shall pay $800 within 20 days.\n\n"
    "3. Law. This Agreement is governed by the laws of Ohio.\n\n"
)


def deal(*sources):
    """Each source is a text, or the name of a drafting case."""
    documents = [
        document_from_text((DRAFTING / one).read_text(encoding="utf-8"), one)
        if one.endswith(".txt")
        else document_from_text(one, f"{number}.txt")
        for number, one in enumerate(sources)
    ]
    return Deal([Contract(document) for document in documents])


def clause(made, words):
    return next(one for one in made.clauses if words in one.body)


def in_force(made):
    return " ".join(made.text_of([one]) for one in filter(made.is_term, made.clauses))


def laws(made):
    return [stated.place.name for stated, _ in made.stated(made.groups[0], "law")]
