"""Who the parties are, and every name that each goes by."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from . import party_wording as words
from .party import (
    PRONOUNS,
    Party,
    defined_terms,
    is_company,
    is_named,
    is_place,
    labels_after,
    name_pattern,
    party_key,
    trimmed,
)
from .unlisted_parties import completed, scattered

__all__ = ["PRONOUNS", "Party", "find_parties", "is_named", "name_pattern", "our_party", "party_key"]

_OPENING = 6_000
_FRONT_MATTER = 30_000  # a cover page and a table of contents may come before the parties
_PREAMBLE = 2_500


def find_parties(text: str) -> list[Party]:
    """A party whose name is left blank goes by its label."""
    return list(_parties(text))


@lru_cache(maxsize=8)
def _parties(text: str) -> tuple[Party, ...]:
    parties = list(_chinese(text[:1_500]))
    if len(parties) < 2:
        lists = [
            _listed(text, match.end())
            for match in words.INTRODUCES.finditer(text, 0, _FRONT_MATTER)
            if _is_preamble(text, match)
        ][:6]
        # A cover page lists the parties too, but without their labels.
        parties = max(lists, key=_fullness, default=parties)
    for party in scattered(text[:_OPENING]) if sum(bool(party.labels) for party in parties) < 2 else ():
        known = next((one for one in parties if is_named(one.name, party.name) or is_named(party.name, one.name)), None)
        if (
            known
            and not known.labels
            and not (is_company(known.name) and len(known.name) > len(party.name) and not is_company(party.name))
            and (" and " not in party.name or " and " in known.name)
        ):
            parties[parties.index(known)] = party
        elif not known and len(parties) < 2 and not any(set(party.labels) & set(one.labels) for one in parties):
            parties.append(party)
    return tuple(_unshared(completed(parties, text)))


def _fullness(found: list[Party]) -> tuple[bool, int, bool]:
    labelled = min(sum(bool(one.labels) for one in found), 2)
    return labelled > 1 or any(one.is_named for one in found), labelled, len(found) > 1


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
    if re.search(r"(?i)for example|e\.g\.|drafting note", before[-120:]):
        return False
    is_early = introduction.start() < _OPENING // 2
    return not is_cited and bool(is_early or re.search(r"(?i)\b(?:made|entered into|dated|by and)\b[^.]*$", before))


def _listed(text: str, start: int) -> list[Party]:
    """The list that follows "between": NAME, a description ("Label"), and so on."""
    window = words.RECITALS.split(text[start : start + _PREAMBLE], maxsplit=1)[0]
    # Definitions are hidden behind # and other brackets behind ~, so that no joint is found inside one.
    masked = words.DEFINES.sub(
        lambda m: m[0] if len(m[0]) < 4 else ("#" if defined_terms(m[0]) else "~") * len(m[0]), window
    )
    first_name = re.match(rf"{words.MARKER}(?:{words.NAME})?", window)
    stop = words.FULL_STOP.search(masked, first_name.end() if first_name else 0)
    window = window[: stop.start() + stop[0].startswith(".")] if stop else window
    cuts = _cuts(window, masked[: len(window)])
    entries = (_entry(window[begin:end], start + begin) for begin, end in zip(cuts, [*cuts[1:], None], strict=True))
    parties: list[Party] = []
    for party in filter(None, entries):
        is_new = not any(party_key(party.name) in map(party_key, (one.name, *one.labels)) for one in parties)
        if is_new and (len(parties) < 2 or party.labels or is_company(party.name)):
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
        is_bare_name = re.fullmatch(rf"{words.MARKER}(?:the )?{words.NAME} ", entry) and not is_company(entry.strip())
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
    if words.BYSTANDER.search(name) or is_place(re.sub(r" (?:corporation|company|limited)$", "", name)):
        return False
    names_company = is_company(trimmed(name)) and not re.match(r" ?(?:Act|Law|Ordinance)", after)
    is_party = names_company or (match["caption"] or "").startswith("Party ")
    is_party = is_party or bool(name and re.match(r" ?,? ?(?:an? |having|residing|#)", after))
    if joint == "\n" and names_company and re.search(r"[2-9B]", match["marker"]):
        return True
    if joint == "and":
        is_set_off = entry.rstrip(" ")[-1:] in ",;\n" or "#" in entry or match["marker"].strip()
        is_unnamed = words.UNNAMED.match(masked, match.end("marker")) or re.match(
            r" ?, (?:an?|having|with its) ", masked
        )
        is_set_off = is_set_off or (is_company(entry.strip()) and " " in name)
        return bool(is_party or (name and is_set_off) or (is_unnamed and not re.fullmatch(r"\W*", masked)))
    if "#" in entry:
        return (
            names_company and "#" in after
            if closed
            else names_company or (is_party and entry.rstrip(" ,;").endswith("#"))
        )
    first = _leading_name(entry)
    is_in_series = bool(re.search(rf", {words.AN_ENTITY}$", entry) and re.match(rf", {words.AN_ENTITY}", after))
    is_repeated = is_named(first, name) or is_named(name, first) or entry.rstrip().endswith((" of", " to", " at"))
    return names_company and is_company(first) and not is_repeated and (not closed or joint == "\n" or is_in_series)


def _leading_name(entry: str) -> str:
    lead = (
        r"(?:the |its (?:[a-z-]+ ){0,2}(?:subsidiary|affiliate|parent),? "
        r"|[a-z]+ [a-z]+, (?=[A-Z]+ [A-Z]))?[\"“]?"  # "professional golfer, TOM WATSON"
    )
    match = re.match(
        rf"{words.MARKER}(?:{words.CAPTION})?{lead}(?P<name>{words.NAME}(?: (?:and|AND) {words.NAME})?)", entry
    )
    return trimmed(match["name"]) if match else ""


def _entry(entry: str, start: int) -> Party | None:
    name = _leading_name(entry)
    labels = labels_after(entry[entry.find(name) + len(name) :], name)
    if caption := re.match(rf"{words.MARKER}(Party [A-D1-4]|{words.ROLE})(?: Name)?:", entry):
        labels = tuple(dict.fromkeys([*labels, caption[1]]))
    if (words.NOT_A_PARTY.search(name) and not is_company(name)) or re.search(r"(?i)\bname\b|^X+$", name):
        name = ""
    if not labels and re.match(r"(?i)\W*you\b", entry):
        labels = ("you",)
    is_described = name and re.match(rf",? {words.AN_ENTITY}", entry[entry.find(name) + len(name) :])
    if not (
        labels
        or is_described
        or is_company(name)
        or re.fullmatch(r"[A-Z][\w.-]*(?: [A-Z][\w.-]*){1,4}|[A-Z]{2,}", name)
    ):
        return None
    is_blank = not name and bool(re.match(rf"{words.MARKER}(?:{words.UNNAMED.pattern}|\()", entry))
    return Party(name or labels[0], labels, start + max(entry.find(name), 0), is_blank)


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


def our_party(parties: Sequence[Party], our_names: Sequence[str]) -> Party | None:
    """The one party that goes by any of our names."""

    def goes_by(party: Party, name: str) -> bool:
        bare = re.sub(rf"(?i)^the |(?:,? {words.SUFFIX})+$", "", name.strip())
        return is_named(bare, party.name) or any(
            re.fullmatch(name_pattern(bare), own, re.IGNORECASE) for own in party.labels
        )

    found = [party for party in parties if any(goes_by(party, name) for name in our_names)]
    return found[0] if len(found) == 1 else None
