"""Rewording a claim so that it calls each party what the text does."""

import calendar
import re
from collections.abc import Sequence

from ..values.places import find_places
from ..values.quantities import find_quantities
from .contract import Contract
from .parties import Party, is_named, name_pattern, party_key
from .party_wording import SUFFIX

_CALENDAR = {*calendar.day_name, *calendar.month_name}
_WE = re.compile(r"\b(?:(?P<our>[Oo]urs?)(?P<firm> (?:company|side|firm))?|[Ww]e|us)\b(?! law)")
_THEY = re.compile(
    r"(?i)\b(?:the|our) (?:counterparty|other (?:side|party))\b|^they\b|(?<=^can )they\b|(?<=^does )they\b"
)
_ME = re.compile(
    r"(?P<kept>\b(?i:schedule|part|article|exhibit|annex|appendix|phase|section|clause|class|tier|title|type) I\b"
    r"|^(?i:(?:please )?(?:tell|show|give|let) me)\b)|(?<![\w(.])(?:I[’']m|I am|[Aa]m I|I|[Mm]y|myself|me)\b(?!\)|\.\w)"
)
_PLURAL = {"i": "we", "i'm": "we are", "i am": "we are", "am i": "are we", "my": "our"}
_IN_FULL = {"re": "are", "ve": "have", "ll": "will"}
_SINGULAR = {"are": "is", "have": "has", "do": "does", "were": "was"}
_AUXILIARY = r"(?:can|could|may|might|must|shall|should|will|would|did|do|does|are|is|have|has|had|were|was)"
_ADVERBS = (
    r"(?:(?:also|only|never|always|still|now|then|just|first|already|ever|later|(?!\w*(?:pply|mply|rely)\b)\w+ly) )*"
)
_UNCHANGED = re.compile(
    r"can(?:not)?|could|may|might|must|shall|should|will|would|ought|had|did|was|is|and|or|not|as|to|in|\w+n[’']t"
    r"|\w+[^e]ed|agreed|paid|sold|sent|made|gave|took|got|left|lost|broke|told|bought|built|kept|held|met|spent|wrote"
    r"|said|went|knew|found|chose|began|became|withdrew|withheld"
)
# Words that tell one company of a group from another.
_OF_A_GROUP = (
    r"(?i:holdings?|group|international|global|services|solutions|systems|technolog(?:y|ies)|capital|finance|trading"
    r"|partners|ventures|industries|enterprises|investments|properties|logistics|europe|americas?|asia|uk|usa)"
)
_NOT_A_NAME = r"(?:Agreement|Contract|Lease|Order|Deal|Terms|Amendment|Licen[cs]e|NDA|MSA|SOW|DPA|Business|I)\b"
_MORE_OF_A_NAME = re.compile(rf"(?: (?!{_NOT_A_NAME})[A-Z][\w&-]*)+(?:,? {SUFFIX})?|(?: {_OF_A_GROUP})*,? {SUFFIX}")
_COMPANY = re.compile(rf"\b(?!The |An? |Our )(?:[A-Z][\w&-]+ ){{1,4}}(?=[A-Z])(?!Company|Co\b){SUFFIX}")


def speaks_of_us(claim: str) -> bool:
    return bool(_WE.search(claim))


def mentions(claim: str, parties: Sequence[Party]) -> list[tuple[int, int, Party]]:
    """Where a claim names a party. A short name that two parties share names neither."""
    owners: dict[str, set[Party]] = {}
    for party in parties:
        for name in party.names:
            owners.setdefault(name.lower(), set()).add(party)
    for party in parties:
        owners |= {label.lower(): {party} for label in party.labels}
    found: list[tuple[int, int, Party]] = []
    for name in sorted(owners, key=len, reverse=True):
        for match in re.finditer(name_pattern(name), claim, re.IGNORECASE) if len(owners[name]) == 1 else ():
            # "A Nevada company" does not name the Company, nor "about" a firm called About.
            common_word = (
                match[0].islower() and not re.search(r"(?i)\bthe $", claim[: match.start()]) and " " not in name
            )
            party = next(iter(owners[name]))
            is_free = not any(start < match.end() and match.start() < end for start, end, _ in found)
            if is_free and not common_word and not _other_company(match, party):
                found.append((match.start(), match.end(), party))
    return sorted(found, key=lambda mention: mention[0])


def _other_company(match: re.Match[str], party: Party) -> str:
    """The longer name that these words begin, if it is not the party's: "Norvale Holdings" for Norvale Services."""
    claim = match.string
    more = _MORE_OF_A_NAME.match(claim, match.end())
    if not more or not party.is_named or not is_named(match[0], party.name) or claim.isupper() or claim.istitle():
        return ""
    name = claim[match.start() : more.end()]
    bare, own = (party_key(re.sub(rf"(?:,? {SUFFIX})+$", "", one)) for one in (name, party.name))
    forms = [re.search(rf"{SUFFIX}$", one) for one in (name, party.name)]
    is_same_form = len({party_key(form[0]) for form in forms if form} - {"co"}) < 2
    return "" if bare in own and is_same_form else name


def strangers(claim: str, contracts: Sequence[Contract]) -> list[str]:
    """Names in the claim that the source never uses."""
    texts = [contract.document.text for contract in contracts]
    parties = [party for contract in contracts for party in contract.parties]
    known = [(start, end) for contract in contracts for start, end, _ in mentions(claim, contract.parties)]

    def is_used(name: str) -> bool:
        return any(is_named(name, text) for text in texts)

    sisters = [
        name
        for party in parties
        for short in (party.name, *party.short_names)
        for match in re.finditer(name_pattern(short), claim, re.IGNORECASE)
        if not any(start <= match.start() < end for start, end in known)
        and (name := _other_company(match, party))
        # "Norvale Products" may only be the Products of Norvale.
        and (re.search(rf" (?:{SUFFIX}|{_OF_A_GROUP})$", name) or not is_used(name.split()[-1]))
        and not is_used(name)
    ]
    if any(re.search(r"\b[Ww]e (?:may|will|do|are)\b", text) for text in texts):
        return _longest(sisters)  # terms that say "we" need not name their service
    companies = [
        name
        for match in _COMPANY.finditer(claim)
        if not any(start < match.end() and match.start() < end for start, end in known)
        and not is_used((name := re.sub(rf"(?i)^{_AUXILIARY} ", "", match[0])).split()[0])
    ]
    spans = [(p.start, p.end) for p in find_places(claim)] + [(q.start, q.end) for q in find_quantities(claim)]
    for start, end in spans:
        claim = claim[:start] + "x" * (end - start) + claim[end:]
    names = re.findall(r"(?<=[a-z,] )(?<!the )(?<!The )[A-Z][a-z]{2,}\w*(?: [A-Z][a-z]\w*)*", claim)
    names = [name for name in names if name.removesuffix("s") not in _CALENDAR]
    return _longest([*sisters, *companies, *(name for name in names if not any(map(is_used, name.split())))])


def _longest(names: list[str]) -> list[str]:
    distinct = list(dict.fromkeys(name.rstrip(".") for name in names))
    return [name for name in distinct if not any(name != other and name in other for other in distinct)]


def reworded(claim: str, text: str, parties: Sequence[Party], ours: Party | None) -> str:
    def name_of(party: Party) -> str:
        """Never a short name that a sister company has too."""
        shared = {name.lower() for other in parties if other != party for name in other.names}
        return next((name for name in party.names if name.lower() not in shared and is_named(name, text)), party.label)

    for start, end, party in reversed(mentions(claim, parties)):
        if not is_named(claim[start:end], text):
            claim = claim[:start] + name_of(party) + claim[end:]
    if ours is None:
        return claim
    claim = _ME.sub(_as_plural, claim)
    if not speaks_of_us(claim):
        return claim
    others = [party for party in parties if party != ours]
    if len(others) == 1:
        claim = _agreeing(claim, "they") if re.match(r"(?i)(?:can |do )?they\b", claim) else claim
        claim = _THEY.sub(lambda _: name_of(others[0]), claim)
    claim = re.sub(r"\bourselves\b", "itself", claim)
    claim = _agreeing(re.sub(r"\b([Ww]e)[’'](re|ve|ll)\b", _in_full, claim), "we")
    return _WE.sub(lambda match: _owning(name_of(ours)) if match["our"] and not match["firm"] else name_of(ours), claim)


def _as_plural(word: re.Match[str]) -> str:
    if word["kept"]:
        return word[0]
    plural = _PLURAL.get(word[0].lower().replace("’", "'"), "us")
    return plural if word.start() else plural.capitalize()


def _in_full(short: re.Match[str]) -> str:
    return f"{short[1]} {_IN_FULL[short[2]]}"


def _agreeing(claim: str, pronoun: str) -> str:
    """With the verbs of a plural pronoun in the singular, for the name that is to take its place."""

    def agreed(match: re.Match[str]) -> str:
        if match["asks"]:  # "Do we pay?"
            return f"{_singular(match['asks'])} {match['subject']}{match['verb']}"
        return match["subject"] + _singular(match["verb"])

    asks = rf"(?:(?P<asks>{_AUXILIARY}(?:n[’']t)?|can[’']t|won[’']t) )?"
    return re.sub(rf"(?i)\b{asks}(?P<subject>{pronoun} {_ADVERBS})(?P<verb>[a-z]+(?:[’']t)?)", agreed, claim)


def _singular(verb: str) -> str:
    stem = re.sub(r"n[’']t$", "", verb)
    if irregular := _SINGULAR.get(stem.lower()):
        return (irregular.title() if verb[0].isupper() else irregular) + verb[len(stem) :]
    if _UNCHANGED.fullmatch(verb.lower()):
        return verb
    if re.search(r"[^aeiou]y$", verb):
        return f"{verb[:-1]}ies"
    return verb + ("es" if re.search(r"(?:[sxzo]|[cs]h)$", verb) else "s")


def _owning(name: str) -> str:
    return name if name.endswith(("'s", "’s")) else f"{name}'s"
