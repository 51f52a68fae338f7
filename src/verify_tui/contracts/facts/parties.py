"""Who the parties are, and every name that each goes by."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from .places import find_places

_OPENING = 6_000
_SUFFIX = (
    r"(?i:Inc|Incorporated|Corp|Corporation|L\.?L\.?C|L\.?L\.?P|L\.?P|Ltd|Limited|PLC|GmbH|AG|S\.?A\.?S?|S\.?p\.?A|"
    r"B\.?V|N\.?[VA]|Pty|Pte|Co|Company|A/S|AB|K\.?K|S\.?r\.?l|Ltda)\b\.?"
)
_WORD = r"(?:[A-Z\d][\w&'’!/-]*(?:\.\w+)*\.?|[a-z]{1,3}[A-Z][\w.]*|[a-z]+\.com)"
_NAME = rf"{_WORD}(?:(?: (?:of|de|the|for|&|\([A-Z][\w ]{{1,20}}\)))* {_WORD}|,? {_SUFFIX}){{0,9}}"
_BRACKET = re.compile(
    r"\((?P<inside>[^()]{1,200})\)|(?:hereinafter|hereafter|referred to as) [^\"“.;()]{0,40}[\"“][^\"”]{1,40}[\"”]"
)
_NOT_A_PARTY = re.compile(
    r"(?i)agreement|contract\b|amendment|addendum|date\b|^part(?:y|ies)$|terms?$|purpose|information|products?$|services$|"
    r"\bact$|territory|schedule|exhibit|\bplan$|nda|^(?:we|us|our|you|your)$|project|software|transaction|\bsite$"
)
_NOT_A_NAME = re.compile(
    r"(?i)(?:this|the|and|between|among|by|whereas|each|it|in|on|of|to|dated?|effective|now|recitals?|background|"
    r"parties|party|suite|witnesseth|january|february|march|april|may|june|july|august|september|october|november|december|\d+\.?|[a-z]\.?)\b"
)
_COMMON = frozenset(
    "the american national international global first general united new group holdings bank company services systems "
    "technologies technology data software energy capital health medical you mount".split()
)


@dataclass(frozen=True)
class Party:
    name: str
    labels: tuple[str, ...] = ()  # the terms that the contract defines for it
    start: int = 0

    @property
    def label(self) -> str:
        return self.labels[0] if self.labels else self.name

    @cached_property
    def short_names(self) -> list[str]:
        """ "Acme Widget Holdings, Inc." is also "Acme Widget Holdings", "Acme Widget" and "Acme"."""
        if not self.name.isascii() and " " not in self.name:
            return [re.sub(r"(?:股份)?有限(?:责任)?公司$", "", self.name)]
        words = re.sub(rf"(?:,? {_SUFFIX})+$", "", self.name).split()
        runs = [words[:end] for end in range(len(words), 0, -1)]
        if len(words) > 1 and find_places(words[0]):  # "Shenzhen Brightforge" is "Brightforge"
            runs += [words[1:end] for end in range(len(words), 1, -1)]
        if 1 < len(words) < 4 and len(words) == len(self.name.split()):  # a person's surname
            runs.append(words[-1:])
        names = [" ".join(run) for run in runs if run[-1].lower() not in ("of", "the", "&", "de", "for")]
        places = {name for name in names for place in find_places(name) if place.end - place.start == len(name)}
        return [name for name in names if len(name) > 2 and name.lower() not in _COMMON and name not in places]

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


def find_parties(text: str) -> list[Party]:
    opening = text[:_OPENING]
    parties = list(_chinese(opening))
    # A cover page or a table of contents may come first, so each likely start is tried in turn.
    starts = [
        match.end() for match in re.finditer(r"(?i)\b(?:between|among(?:st)?|\bparties\n)\b", text[: 4 * _OPENING])
    ]
    for start in [*starts[:4], 0]:
        if len(parties) < 2:
            parties = max(parties, list(_labelled(text, start)), key=len)
    if len(parties) < 2:
        for match in re.finditer(_NAME, opening):
            name = _trimmed(match[0])
            known = any(is_named(short, name) for party in parties for short in party.short_names)
            if (
                re.search(rf"\w,? {_SUFFIX}$", name)
                and not known
                and not _NOT_A_PARTY.search(name)
                and len(parties) < 2
            ):
                parties.append(Party(name, start=match.start()))
    return parties


def _chinese(opening: str) -> Iterator[Party]:
    for match in re.finditer(
        r"(?m)^([^\n：:]{0,24}([甲乙丙]方)[^\n：:]{0,12})[：:]\s*([^\s，,（(]{2,40})", opening[:1_500]
    ):
        roles = [role for role in re.findall(r"[\u4e00-\u9fff]{2,3}[方人]", match[1]) if match[2] not in role]
        if "盖章" not in match[1]:
            yield Party(match[3], (match[2], *roles), match.start())


def _labelled(text: str, start: int) -> Iterator[Party]:
    """Parties written as NAME, a description ("Label"), from here to the recitals."""
    window = text[start : start + 2_500]
    window = re.split(r"(?i)\b(?:whereas|recitals|witnesseth|now,? therefore)\b|\nbackground", window, maxsplit=1)[0]
    position = 0
    for bracket in _BRACKET.finditer(window):
        labels = re.findall(r"[\"“‘']+([A-Za-z\d][^\"“”]{0,45}?)[,.]?[\"”’']+(?![a-z])", bracket[0])
        inside = re.sub(r"^(?:hereinafter |the |referred to as |called )+", "", bracket["inside"] or "")
        labels = labels or (
            [inside] if re.fullmatch(r"[A-Z][A-Za-z]{2,20}", inside) and not find_places(inside) else []
        )
        collective = re.search(r"(?i)together|collectively|each\b|individually", bracket[0])
        own = [
            label
            for label in labels
            if not _NOT_A_PARTY.search(label) and not (collective and collective.start() < bracket[0].find(label))
        ]
        if not labels:
            continue
        segment = window[position : bracket.start()]
        joint = (
            re.search(r"\b(?:and|AND|And)\b:?[ \n-]+(?:\(?\w\)[ .]*|\d\. )?(?=[A-Z\d]|[a-z]+[A-Z])|\n", segment)
            if position
            else None
        )
        if position and not joint and not re.match(r"\W*(?:\(?\w\) )?[A-Z]", segment):
            position = bracket.end()
            continue
        names = (_trimmed(match[0]) for match in re.finditer(_NAME, segment[joint.end() if joint else 0 :]))
        name = next((name for name in names if name and not re.search(r"(?i)agreement|contract\b", name)), "")
        if own and name:
            yield Party(name, tuple(own), start + position + segment.find(name))
        if own or position:
            position = bracket.end()
        if (
            position
            and re.match(r"\.\s", window[position:])
            and not re.match(r"\.\s+(?:and|AND|\(?\d)", window[position:])
        ):
            return


def _trimmed(name: str) -> str:
    while small := _NOT_A_NAME.match(name):
        if name[small.end() : small.end() + 1] not in (" ", ""):
            break
        name = name[small.end() :].strip()
    return name if re.search(rf"{_SUFFIX}$", name) else name.rstrip(".")


def our_party(parties: Sequence[Party], our_names: Sequence[str]) -> Party | None:
    """The one party that goes by any of our names."""

    def goes_by(party: Party, name: str) -> bool:
        bare = re.sub(rf"(?i)^the |(?:,? {_SUFFIX})+$", "", name.strip())
        return is_named(bare, party.name) or any(
            re.fullmatch(name_pattern(bare), own, re.IGNORECASE) for own in party.labels
        )

    found = [party for party in parties if any(goes_by(party, name) for name in our_names)]
    return found[0] if len(found) == 1 else None
