"""Parties that no "between" introduces: in a letter, a form, a table of key terms or a signature block."""

import re
from collections.abc import Iterator
from dataclasses import replace

from . import party_wording as words
from .party import Party, is_company, is_named, is_place, labels_after, party_key, trimmed
from .signatures import above_signatures, companies_in, signatories

_HEAD = 2_000


def scattered(opening: str) -> Iterator[Party]:
    """Parties that no list introduces, as in a letter, a form or terms of service."""
    for form in words.ANYWHERE:
        for match in re.finditer(form, opening):
            name, parts = trimmed(match["name"]), match.groupdict()
            first, _, second = name.partition(" and ")
            if (
                second
                and ("bracket" in parts or is_company(first))
                and (is_company(first) or "(" in opening[match.start() - 2 : match.start()] or len(first.split()) < 2)
            ):
                name = second if "bracket" in parts else first
            if "bracket" in parts:
                labels = labels_after(parts["bracket"], name)
            else:
                labels = tuple(re.sub("^We$", "we", one) for one in (parts["label"], parts.get("role")) if one)
            is_described = re.match(r", an? [\w ]{0,30}(?:corporation|company)", parts.get("description", ""))
            is_party = (
                is_company(name)
                or (words.INSTITUTION.search(name) and any(map(words.LIKE_A_ROLE.search, labels)))
                or is_described
                or any(re.fullmatch(f"(?i:{words.ROLE})|Company|we", label) for label in labels)
            )
            is_other = (
                words.NOT_A_PARTY.search(name) or words.BYSTANDER.search(name) or re.search(r"^[\d.]+ |['’]s$", name)
            )
            is_caption = words.PLACEHOLDER.fullmatch(name) and "bracket" not in parts
            if name and labels and is_party and not (is_other or is_caption) and not is_place(name):
                yield Party(name, labels, match.start("name"))


def completed(parties: list[Party], text: str) -> list[Party]:
    """With those who sign, whom a letter is addressed to, or whom the opening describes, until two have names."""
    parties, opening = list(parties), above_signatures(text, _HEAD)
    for source in (signatories, _addressee, _described, _first_company):
        if sum(party.is_named for party in parties) >= (1 if source is _first_company else 2):
            break
        for found in source(text):
            at = opening.lower().find(found.name.lower())
            if at >= 0 and re.search(words.ALIAS, opening[:at][-30:]):
                continue
            if not found.is_named or any(_is_same(found, party) for party in parties if party.is_named):
                continue
            blanks = [party for party in parties if not party.is_named]
            # One whom the opening already names is not the one that it leaves blank, except in a letter.
            fills = len(blanks) == 1 and (blanks[0].label == "you" or not is_named(found.name, opening))
            if fills and len(parties) > 1:
                parties[parties.index(blanks[0])] = replace(found, labels=blanks[0].labels)
            elif source is signatories or sum(party.is_named for party in parties) < 2:
                parties.append(found)
    return parties


def _is_same(found: Party, party: Party) -> bool:
    """A signature block often shortens or misspells a name, or gives a subsidiary's."""
    first, second = (party_key(re.sub(rf"(?:,? {words.SUFFIX})+$", "", one.name)) for one in (found, party))
    if not is_company(found.name) and not is_company(party.name):
        return found.name.lower().split()[-1] == party.name.lower().split()[-1] or first in second
    return first in second or second in first or (first[:7] == second[:7] and len(first) == len(second))


def _addressee(text: str) -> Iterator[Party]:
    greeting = words.GREETING.search(text, 0, _HEAD)
    if not greeting:
        return
    head = text[: greeting.start()]
    dear = re.match(r"(?:Dear|DEAR) (?:(?:Mr|Mrs|Ms|Dr)\.? )?(\w{3,})", text[greeting.start() :])
    companies = [one for one in companies_in(head, 0, len(head)) if not re.search(r"(?i)c/o $", head[: one.start])]
    yield from reversed(companies)  # the sender's letterhead comes first
    for person in re.finditer(words.PERSON_LINE, head) if dear else ():
        if dear and re.search(rf"\b{dear[1]}", person[1]):
            yield Party(person[1], (), person.start(1))
            break


def _first_company(text: str) -> Iterator[Party]:
    """A form that names one company, and no other party, is that company's."""
    found = [one for one in companies_in(text, 0, _HEAD // 2) if not one.name.lower().endswith(" company")]
    if found and not re.search(r"(?i)for example|e\.g\.|©|copyright", text[: found[0].start][-100:]):
        yield found[0]


def _described(text: str) -> Iterator[Party]:
    """ "Acme, a Delaware corporation" in the first paragraphs, before any recital brings in others."""
    opening = words.RECITALS.split(text[:_HEAD], maxsplit=1)[0]
    for match in re.finditer(rf"(?<![\w.])(?P<name>{words.NAME}),? {words.AN_ENTITY}", opening):
        name = trimmed(match["name"])
        if name and not (is_place(name) or words.NOT_A_PARTY.search(name) or re.match(r"\d+ |An? ", name)):
            yield Party(name, (), match.start())
