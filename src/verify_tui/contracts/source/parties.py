"""Who the parties are, and every name that each goes by."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ..values.places import find_places
from . import party_wording as words

_OPENING = 6_000
_FRONT_MATTER = 30_000  # a cover page and a table of contents may come before the parties
_PREAMBLE = 2_500
PRONOUNS = ("we", "us", "our", "you", "your")


@dataclass(frozen=True)
class Party:
    name: str
    labels: tuple[str, ...] = ()  # the terms that the contract defines for it
    start: int = 0

    @property
    def label(self) -> str:
        return self.labels[0] if self.labels else self.name

    @property
    def is_named(self) -> bool:
        """False where a form leaves the name blank, and the label stands in for it."""
        return self.name not in self.labels or not words.LIKE_A_ROLE.search(self.name) or _is_company(self.name)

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


def find_parties(text: str) -> list[Party]:
    """A party whose name is left blank goes by its label."""
    parties = list(_chinese(text[:1_500]))
    if len(parties) < 2:
        lists = [
            _listed(text, match.end())
            for match in words.INTRODUCES.finditer(text, 0, _FRONT_MATTER)
            if _is_preamble(text, match)
        ][:6]
        # A cover page lists the parties too, but without their labels.
        parties = max(
            lists, key=lambda found: (min(sum(bool(one.labels) for one in found), 2), len(found) > 1), default=parties
        )
    for party in _scattered(text[:_OPENING]) if sum(bool(party.labels) for party in parties) < 2 else ():
        known = next((one for one in parties if is_named(one.name, party.name) or is_named(party.name, one.name)), None)
        if known and not known.labels and (" and " not in party.name or " and " in known.name):
            parties[parties.index(known)] = party
        elif not known and len(parties) < 2 and not any(set(party.labels) & set(one.labels) for one in parties):
            parties.append(party)
    return _unshared(parties)


def party_key(name: str) -> str:
    """The same for "ACME CORP." and "Acme Corporation", and different for "Acme Holdings" and "Acme GmbH"."""
    short = {"corporation": "corp", "incorporated": "inc", "limited": "ltd", "company": "co", "the": "", "and": ""}
    return "".join(short.get(word, word) for word in re.findall(r"\w+", name.lower()))


def _chinese(opening: str) -> Iterator[Party]:
    seen = set()
    line = (
        r"(?m)(?:^|(?<=\s))([^\s：:]{0,24}([甲乙丙]方)[^\n：:]{0,16})[：:][ \u3000]*([^\s，,；;。：:]{0,40})"
        r"(?![^\s，,；;。])"
    )
    for match in re.finditer(line, opening):
        roles = [role for role in re.findall(r"[\u4e00-\u9fff]{2,3}[方人]", match[1]) if match[2] not in role]
        name = re.sub(r"[（(][^）)]*[）)]?$", "", match[3]).strip("_＿")
        if match[2] not in seen and not re.search("代表|地址|电话|联系|应|的", match[1]):
            seen.add(match[2])
            yield Party(name or match[2], (match[2], *roles), match.start())


def _is_preamble(text: str, introduction: re.Match[str]) -> bool:
    before = text[max(introduction.start() - 300, 0) : introduction.start()]
    is_cited = re.search(r"(?i)whereas[^\n]*$|(?:\bthat certain|\bmeans)[^\n]*$|(?:entire|signed) agreement $", before)
    is_early = introduction.start() < _OPENING // 2
    return not is_cited and bool(is_early or re.search(r"(?i)\b(?:made|entered into|dated|by and)\b[^.]*$", before))


def _listed(text: str, start: int) -> list[Party]:
    """The list that follows "between": NAME, a description ("Label"), and so on."""
    window = words.RECITALS.split(text[start : start + _PREAMBLE], maxsplit=1)[0]
    # Definitions are hidden behind # and other brackets behind ~, so that no joint is found inside one.
    masked = words.DEFINES.sub(lambda m: m[0] if len(m[0]) < 4 else ("#" if _terms(m[0]) else "~") * len(m[0]), window)
    first_name = re.match(rf"{words.MARKER}(?:{words.NAME})?", window)
    stop = words.FULL_STOP.search(masked, first_name.end() if first_name else 0)
    window = window[: stop.start() + stop[0].startswith(".")] if stop else window
    cuts = _cuts(window, masked[: len(window)])
    entries = (_entry(window[begin:end], start + begin) for begin, end in zip(cuts, [*cuts[1:], None], strict=True))
    parties: list[Party] = []
    for party in filter(None, entries):
        is_new = not any(party_key(party.name) in map(party_key, (one.name, *one.labels)) for one in parties)
        if is_new and (len(parties) < 2 or party.labels or _is_company(party.name)):
            parties.append(party)
    return parties


def _cuts(window: str, masked: str) -> list[int]:
    """Where each party's entry begins."""
    cuts, inside_names = [0], []
    closed = False  # the entry after "and" is usually the last
    for joint in words.JOINT.finditer(masked):
        entry, is_and = masked[cuts[-1] : joint.start()], joint[0].lower() == "and"
        if not re.search(r"[^\W\d]{2}|[_….#\[]", entry):
            continue
        is_bare_name = re.fullmatch(rf"{words.MARKER}(?:the )?{words.NAME} ", entry) and not _is_company(entry.strip())
        if is_and and is_bare_name and re.match(rf" {words.NAME}", window[joint.end() :]):
            inside_names.append(joint.end())  # "Research and Engineering Company", unless there is no other "and"
        elif _begins_entry(entry, joint[0].lower(), window[joint.end() :], masked[joint.end() :], closed):
            cuts.append(joint.end())
            closed = closed or is_and
    return cuts if closed or not inside_names else sorted([*cuts, inside_names[-1]])


def _begins_entry(entry: str, joint: str, rest: str, masked: str, closed: bool) -> bool:
    """Whether another party follows the joint, and not more of this one's description or address."""
    match = re.match(rf"(?P<marker>{words.MARKER})(?:{words.CAPTION})?(?:the )?(?P<name>{words.NAME})?", rest)
    assert match is not None
    name, after = match["name"] or "", masked[match.end() :]
    if words.BYSTANDER.search(name) or _is_place(re.sub(r" (?:corporation|company|limited)$", "", name)):
        return False
    is_company = _is_company(name) and not re.match(r" ?(?:Act|Law|Ordinance)", after)
    is_party = is_company or (match["caption"] or "").startswith("Party ")
    is_party = is_party or bool(name and re.match(r" ?,? ?(?:an? |having|residing|#)", after))
    if joint == "and":
        is_set_off = entry.rstrip(" ")[-1:] in ",;\n" or "#" in entry or match["marker"].strip()
        is_unnamed = words.UNNAMED.match(masked, match.end("marker")) or re.match(
            r" ?, (?:an?|having|with its) ", masked
        )
        return bool(is_party or (name and is_set_off) or (is_unnamed and not re.fullmatch(r"\W*", masked)))
    if "#" in entry:
        return is_company and "#" in after if closed else is_company or (is_party and entry.rstrip(" ,;").endswith("#"))
    first = _leading_name(entry)
    is_repeated = is_named(first, name) or is_named(name, first) or entry.rstrip().endswith((" of", " to", " at"))
    return is_company and _is_company(first) and not is_repeated and (not closed or joint == "\n")


def _leading_name(entry: str) -> str:
    lead = r"(?:the |[a-z]+ [a-z]+, (?=[A-Z]+ [A-Z]))?[\"“]?"  # "professional golfer, TOM WATSON"
    match = re.match(
        rf"{words.MARKER}(?:{words.CAPTION})?{lead}(?P<name>{words.NAME}(?: (?:and|AND) {words.NAME})?)", entry
    )
    return _trimmed(match["name"]) if match else ""


def _entry(entry: str, start: int) -> Party | None:
    name = _leading_name(entry)
    labels = _labels(entry[entry.find(name) + len(name) :], name)
    if caption := re.match(rf"{words.MARKER}(Party [A-D1-4]|{words.ROLE})(?: Name)?:", entry):
        labels = tuple(dict.fromkeys([*labels, caption[1]]))
    if (words.NOT_A_PARTY.search(name) and not _is_company(name)) or re.search(r"(?i)\bname\b|^X+$", name):
        name = ""
    if not labels and re.match(r"(?i)\W*you\b", entry):
        labels = ("you",)
    if not (labels or _is_company(name) or re.fullmatch(r"[A-Z][\w.-]*(?: [A-Z][\w.-]*){1,4}|[A-Z]{2,}", name)):
        return None
    return Party(name or labels[0], labels, start + max(entry.find(name), 0))


def _terms(definition: str) -> list[str]:
    unquoted = words.UNQUOTED.fullmatch(definition)
    return words.QUOTED.findall(definition) or ([unquoted[1]] if unquoted and not _is_place(unquoted[1]) else [])


def _labels(text: str, name: str) -> tuple[str, ...]:
    """The terms that the first definition after a name gives to that party alone."""
    for definition in words.DEFINES.finditer(text):
        # A description that runs on to another company's may have run past the end of this party's entry.
        if re.search(rf"\n{words.NAME}, an? ", text[: definition.start()].strip()):
            break
        labels: list[str] = []
        lead = text[max(definition.start() - 25, 0) : definition.start()].rpartition(")")[2]
        for term in (" ".join(term.split()) for term in _terms(definition[0])):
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
    is_initials = label.isupper() and len(label) < 7 and not _is_place(label)
    return bool(name and tokens) and (
        is_initials or tokens[0].lower()[:5] in key or key.startswith(tokens[0].lower()[:3])
    )


def _scattered(opening: str) -> Iterator[Party]:
    """Parties that no list introduces, as in a letter, a form or terms of service."""
    for form in words.ANYWHERE:
        for match in re.finditer(form, opening):
            name, parts = _trimmed(match["name"]), match.groupdict()
            first, _, second = name.partition(" and ")
            if second and (
                _is_company(first) or "(" in opening[match.start() - 2 : match.start()] or len(first.split()) < 2
            ):
                name = second
            if "bracket" in parts:
                labels = _labels(parts["bracket"], name)
            else:
                labels = tuple(re.sub("^We$", "we", one) for one in (parts["label"], parts.get("role")) if one)
            is_described = re.match(r", an? [\w ]{0,30}(?:corporation|company)", parts.get("description", ""))
            is_party = (
                _is_company(name)
                or is_described
                or any(re.fullmatch(f"(?i:{words.ROLE})|Company|we", label) for label in labels)
            )
            is_other = words.NOT_A_PARTY.search(name) or words.BYSTANDER.search(name) or re.match(r"[\d.]+ ", name)
            if name and labels and is_party and not is_other and not _is_place(name):
                yield Party(name, labels, match.start("name"))


def _unshared(parties: list[Party]) -> list[Party]:
    """Drops each label that two parties claim, or that is plainly the name of another."""
    claims = Counter(label.lower() for party in parties for label in party.labels)

    def is_own(label: str, party: Party) -> bool:
        sides = {side for side in ("disclos", "rec[ei]") for own in party.labels if re.match(side, own.lower())}
        if claims[label.lower()] > 1 or (len(sides) > 1 and re.match("disclos|rec[ei]", label.lower())):
            return False
        return is_named(label, party.name) or not any(
            label.lower() in map(str.lower, other.short_names) for other in parties
        )

    return [replace(party, labels=tuple(label for label in party.labels if is_own(label, party))) for party in parties]


def _is_company(name: str) -> bool:
    return (
        bool(re.search(rf"\w\W{{0,2}} {words.SUFFIX}$", name))
        and not re.fullmatch(r"(?i)(?:the|an?) \w+", name)
        and not _is_place(name.rpartition(" ")[0])
    )


def _is_place(name: str) -> bool:
    return any(place.end - place.start >= len(name.rstrip(".")) for place in find_places(name))


def _trimmed(name: str) -> str:
    small = words.NOT_A_NAME.match(name)
    name = name[small.end() :] if small else name
    return name if re.search(r"(?i)\b(?:Inc|Corp|Ltd|Co|Pte|Pty|Ltda|\w)\.$", name) else name.rstrip(".")


def our_party(parties: Sequence[Party], our_names: Sequence[str]) -> Party | None:
    """The one party that goes by any of our names."""

    def goes_by(party: Party, name: str) -> bool:
        bare = re.sub(rf"(?i)^the |(?:,? {words.SUFFIX})+$", "", name.strip())
        return is_named(bare, party.name) or any(
            re.fullmatch(name_pattern(bare), own, re.IGNORECASE) for own in party.labels
        )

    found = [party for party in parties if any(goes_by(party, name) for name in our_names)]
    return found[0] if len(found) == 1 else None
