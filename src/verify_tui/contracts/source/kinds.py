"""What kind of contract one is, by its title and by what it calls its parties."""

from collections.abc import Sequence

from ..text.words import keywords
from .contract import Contract

# For each kind, the words of its titles, and the roles that only its parties have.
_KINDS = {
    "lease": ("lease sublease tenancy rental", "landlord tenant lessor lessee"),
    "nda": ("nda confidentiality disclosure nondisclosure secrecy", "discloser recipient disclosing receiving"),
    "employment": ("employment severance executive", "employee employer executive"),
    "loan": ("loan credit facility promissory", "lender borrower"),
    "software": ("software saas subscription cloud hosting", "subscriber"),
    "licence": ("licence license licensing", "licensor licensee"),
    "supply": ("supply purchase sale manufacturing", "supplier buyer seller purchaser manufacturer"),
    "services": ("services consulting consultancy outsourcing maintenance contractor", "consultant contractor"),
    "distribution": ("distribution distributor reseller agency franchise", "distributor reseller franchisee"),
    "data": ("processing dpa privacy", "controller processor"),
}


def is_of_another_kind(contract: Contract, kinds: Sequence[str]) -> bool:
    """False where it cannot be told, since a check that is skipped can find nothing."""
    title = keywords(contract.title)
    roles = keywords(" ".join(label for party in contract.parties for label in party.labels))
    own = {kind for kind, (words, names) in _KINDS.items() if title & keywords(words) or roles & keywords(names)}
    words = title | roles | keywords(" ".join(f"{kind} {_KINDS[kind][0]}" for kind in own))
    return bool(own) and not any(keywords(kind) & words for kind in kinds)
