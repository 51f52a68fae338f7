"""One party: its name, the terms defined for it, and what a name looks like."""

import re
from dataclasses import dataclass
from functools import cached_property

from ..values.places import find_places
from . import party_wording as words

PRONOUNS = ("we", "us", "our", "you", "your")


@dataclass(frozen=True)
class Party:
    name: str
    labels: tuple[str, ...] = ()  # the terms that the contract defines for it
    start: int = 0
    is_blank: bool = False  # no name was written, and `name` is its label

    @property
    def label(self) -> str:
        return self.labels[0] if self.labels else self.name

    @property
    def is_named(self) -> bool:
        """False where a form leaves the name blank, and the label stands in for it."""
        if self.is_blank or words.PLACEHOLDER.fullmatch(self.name) or "___" in self.name:
            return False
        if words.INSTITUTION.search(self.name):
            return True
        return self.name not in self.labels or not words.LIKE_A_ROLE.search(self.name) or is_company(self.name)

    @cached_property
    def short_names(self) -> list[str]:
        """ "Acme Widget Holdings, Inc." is also "Acme Widget Holdings", "Acme Widget" and "Acme"."""
        if not self.name.isascii() and " " not in self.name:
            return [re.sub(r"(?:股份)?有限(?:责任)?公司$", "", self.name)]
        tokens = re.sub(rf"(?:,? {words.SUFFIX})+$", "", self.name).split()
        runs = [tokens[:end] for end in range(len(tokens), 0, -1)]
        if len(tokens) > 1 and find_places(tokens[0]):  # "Shenzhen Brightforge" is "Brightforge"
            runs += [tokens[1:end] for end in range(len(tokens), 1, -1)]
        runs += [tokens[start : start + size] for size in (3, 2) for start in range(1, len(tokens) - size + 1)]
        if 1 < len(tokens) < 4 and len(tokens) == len(self.name.split()):  # a person's surname
            runs.append(tokens[-1:])
        names = [" ".join(run) for run in runs if run[-1].lower() not in ("of", "the", "&", "de", "for")]
        places = {name for name in names for place in find_places(name) if place.end - place.start == len(name)}
        return [name for name in names if len(name) > 2 and name.lower() not in words.COMMON and name not in places]

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys([*self.labels, self.name, *self.short_names]))

    def __str__(self) -> str:
        return f'{self.name} ("{self.label}")' if self.label != self.name else self.name


def name_pattern(name: str) -> str:
    """Matches a name whatever its case, spacing and punctuation."""
    return r"(?<![A-Za-z\d])" + r"[\W_]{0,3}".join(map(re.escape, re.findall(r"\w+", name))) + r"(?![A-Za-z\d])"


def is_named(name: str, text: str) -> bool:
    return bool(re.search(r"\w", name) and re.search(name_pattern(name), text, re.IGNORECASE))


def party_key(name: str) -> str:
    """The same for "ACME CORP." and "Acme Corporation", and different for "Acme Holdings" and "Acme GmbH"."""
    short = {"corporation": "corp", "incorporated": "inc", "limited": "ltd", "company": "co", "the": "", "and": ""}
    return "".join(short.get(word, word) for word in re.findall(r"\w+", name.lower()))


def is_company(name: str) -> bool:
    return (
        bool(re.search(rf"\w\W{{0,2}} {words.SUFFIX}$", name))
        and not re.fullmatch(r"(?i)(?:the|an?) \w+", name)
        and not is_place(name.rpartition(" ")[0])
    )


def is_place(name: str) -> bool:
    return any(place.end - place.start >= len(name.rstrip(".")) for place in find_places(name))


def trimmed(name: str) -> str:
    small = words.NOT_A_NAME.match(name)
    name = name[small.end() :] if small else name
    name = words.ADDRESS_AFTER.sub(r"\1", name).removesuffix(", company")
    return name if re.search(r"(?i)\b(?:Inc|Corp|Ltd|Co|Pte|Pty|Ltda|\w)\.$", name) else name.rstrip(".")


def defined_terms(definition: str) -> list[str]:
    unquoted = words.UNQUOTED.fullmatch(definition)
    return words.QUOTED.findall(definition) or ([unquoted[1]] if unquoted and not is_place(unquoted[1]) else [])


def labels_after(text: str, name: str) -> tuple[str, ...]:
    """The terms that the first definition after a name gives to that party alone."""
    for definition in words.DEFINES.finditer(text):
        # A description that runs on to another company's may have run past the end of this party's entry.
        if re.search(rf"\n{words.NAME}, an? ", text[: definition.start()].strip()):
            break
        labels: list[str] = []
        lead = text[max(definition.start() - 25, 0) : definition.start()].rpartition(")")[2]
        for term in (" ".join(term.split()) for term in defined_terms(definition[0])):
            shared = {word.lower() for word in words.SHARED.findall(lead + definition[0].partition(term)[0])}
            # "Acme and its subsidiaries (together, "Seller")" is still one party.
            is_shared = shared and (labels or shared & {"each", "both", "either"} or re.search("[a-z]s$", term))
            if not words.NOT_A_PARTY.search(term) and (
                _abbreviates(term, name) or (words.LIKE_A_ROLE.search(term) and not is_shared)
            ):
                labels.append(term.lower() if term.lower() in PRONOUNS else re.sub(r"(?i)^the ", "", term))
        if labels:
            return tuple(sorted(dict.fromkeys(labels), key=PRONOUNS.__contains__))
    return ()


def _abbreviates(label: str, name: str) -> bool:
    """Whether the label is a word of the name, or could be its initials or a ticker."""
    tokens = re.findall(r"[^\W_]+", re.sub(r"(?i)^the ", "", label))
    key = party_key(name)
    is_initials = label.isupper() and len(label) < 7 and not is_place(label)
    return bool(name and tokens) and (
        is_initials or tokens[0].lower()[:5] in key or key.startswith(tokens[0].lower()[:3])
    )
