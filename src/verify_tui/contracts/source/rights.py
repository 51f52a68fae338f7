"""Who may terminate or assign, and what a change of control sets off."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from ..text.sentences import sentences
from ..values.quantities import find_quantities
from . import right_wording as words
from .parties import PRONOUNS, Party, name_pattern

Kind = Literal["termination", "assignment", "change-of-control"]
Consequence = Literal["notice", "consent", "termination", "prohibition"]
EITHER = "either party"

_ON_CONDITIONS = ", on the conditions stated"
_LONGEST_SENTENCE = 1_500


@dataclass(frozen=True)
class Right:
    """`holders` may terminate, would assign, or are owed the notice or consent that a change of control needs."""

    holders: tuple[str, ...]
    follows: tuple[Consequence, ...]
    wording: str

    def __str__(self) -> str:
        return self.wording


@dataclass(frozen=True)
class _Act:
    """A party that may or may not do something, with the words that qualify it."""

    actor: str
    allowed: bool
    before: str
    after: str

    @property
    def phrase(self) -> str:
        return f"{self.before} {self.after}"


class _Names:
    """Turns a clause's words for a party into its label, and a label into words for a sentence."""

    def __init__(self, parties: Sequence[Party], text: str) -> None:
        self.parties, self.text = parties, text
        names = sorted(
            (name for party in parties for name in party.names if re.search(r"\w", name)), key=len, reverse=True
        )
        one = rf"(?:the )?(?:{'|'.join([*map(name_pattern, names), words.UNLISTED])})"
        self.pattern = rf"\b(?:{words.ANY_PARTY}|(?:either |neither )?{one}(?: n?or {one})?)"

    def label(self, phrase: str) -> str | None:
        if re.fullmatch(words.ANY_PARTY, phrase, re.IGNORECASE):
            return EITHER
        labels = {self._one(part) for part in re.split(" n?or ", re.sub("(?i)^n?either ", "", phrase))}
        if len(labels) == 1:
            return labels.pop()
        return EITHER if len(self.parties) < 3 and labels >= {party.label for party in self.parties} else None

    def _one(self, phrase: str) -> str | None:
        name = re.sub("(?i)^the ", "", phrase)
        for own in ("labels", "names"):
            found = [
                party
                for party in self.parties
                if any(re.fullmatch(name_pattern(one), name, re.IGNORECASE) for one in getattr(party, own))
            ]
            if found:
                return found[0].label if len(found) == 1 else None
        if name.lower() in PRONOUNS:
            return {"our": "we", "us": "we", "your": "you"}.get(name.lower(), name.lower())
        # A role that the preamble did not give is taken as written, unless the parties are all known by other names.
        return (
            name if re.fullmatch(r"(?i)\w+(?:[eo]r|ee|[ae]nt)|company|party [a-d]", name) or not self.parties else None
        )

    def other(self, label: str) -> str | None:
        others = [party.label for party in self.parties if party.label != label]
        return others[0] if len(self.parties) == 2 and len(others) == 1 else None

    def said(self, label: str) -> str:
        has_article = re.search(rf"\b[Tt]he {re.escape(label)}\b(?! [A-Z])", self.text)
        return f"the {label}" if has_article and label != EITHER else label

    def whose(self, label: str | None) -> str:
        if label in (None, EITHER):
            return "the other party's"
        return {"we": "our", "you": "your"}.get(str(label), f"{self.said(str(label))}'s")

    def consenting(self, phrase: str) -> str | None:
        owner = rf"(?P<name>{self.pattern})(?:['’]s?|(?<=our)) (?:[a-z]+,? ){{0,4}}{words.CONSENT}"
        match = re.search(owner, phrase, re.IGNORECASE)
        match = match or re.search(
            rf"{words.CONSENT}(?: in writing)? (?:of|from|by) (?P<name>{self.pattern})", phrase, re.IGNORECASE
        )
        return self.label(match["name"]) if match else None


def read_right(kind: Kind, text: str, parties: Sequence[Party]) -> Right | None:
    """What a clause of this kind gives, if code can read it."""
    text = " ".join(text.split())
    names = _Names(parties, text)
    read = {"termination": _termination, "assignment": _assignment, "change-of-control": _change_of_control}[kind]
    found = [right for sentence in sentences(text) for right in read(sentence[:_LONGEST_SENTENCE], names)]
    holders = tuple(dict.fromkeys(holder for right in found for holder in right.holders))
    if not holders:
        return None
    follows = tuple(dict.fromkeys(one for right in found for one in right.follows))
    # A name such as "eBay" keeps its spelling.
    said = (re.sub(r"^(?:the|n?either|we|you|a) ", lambda word: word[0].title(), right.wording) for right in found)
    wording = " ".join(f"{sentence}." for sentence in dict.fromkeys(said))
    return Right((EITHER,) if EITHER in holders else holders, follows, wording)


def _acts(verb: str, sentence: str, names: _Names) -> list[_Act]:
    active, passive = words.VERBS[verb]
    if not re.search(f"(?i){active}|{passive}", sentence):
        return []
    forms = (
        r"(?<!\bof )(?<!\bto )(?<!\bof the )(?<!\bto the )"
        rf"(?P<actor>{names.pattern}){words.ASIDE} {words.MODAL} ?{words.OTHER_VERBS}{active}\b"
        rf"(?={words.OBJECTS[verb]})",
        rf"(?:{words.THE_CONTRACT}|hereunder|hereof)(?P<subject>[^.;]{{0,100}}?) {words.MODAL} (?:otherwise )?"
        rf"(?:be )?{words.OTHER_VERBS}{passive}\b"
        rf"(?:(?:(?!consent|approval)[^.;]){{0,130}}?\bby (?P<actor>{names.pattern})(?!['’]s)(?P<more>,? or by)?)?",
    )
    matches = sorted(
        (match for form in forms for match in re.finditer(form, sentence, re.IGNORECASE)), key=re.Match.end
    )
    acts: list[_Act] = []
    for index, match in enumerate(matches):
        start = matches[index - 1].end() if index else 0
        end = max(matches[index + 1].start(), match.end()) if index + 1 < len(matches) else None
        lead = sentence[start : match.start()]
        before = (re.split(r"[;,]|\b(?:except|provided|but)\b", lead)[-1] if index else lead) + match[0]
        denied = (
            match["no"]
            or re.search(r"(?i)^not to|\bnot to\b", match[0])
            or re.match(r"(?i)(?:neither|no) ", match["actor"] or "")
        )
        denied = (
            denied
            or re.search(r"(?i)\b(?:neither|nor|no|none of|in no event)\b[^.;,]{0,40}$", lead)
            or re.search(r"\bnor\b", match.groupdict().get("subject") or "")
        )
        is_permission = (
            match["modal"].lower() in ("may", "can") or len(match["right"] or "") > 3 or match[0].endswith("able")
        )
        actor = names.label(match["actor"]) if match["actor"] else _implied(verb, sentence, names)
        if actor and (denied or is_permission) and not match.groupdict().get("more"):
            acts.append(_Act(actor, not denied, before, sentence[match.end() : end]))
    return acts


def _implied(verb: str, sentence: str, names: _Names) -> str | None:
    """Who acts in "this Agreement may not be assigned without the consent of the other party"."""
    if verb != "assign":
        return None
    if re.search(rf"(?i){words.CONSENT} of (?:the other|both|each|all)|other party['’]s", sentence):
        return EITHER
    giver = names.consenting(sentence)
    return names.other(giver) if giver else None


def _on_notice(phrase: str) -> str:
    if not words.NOTICE.search(phrase) or words.NO_NOTICE.search(phrase):
        return ""
    periods = {
        str(quantity) if quantity.known else ""
        for quantity in find_quantities(phrase)
        if quantity.kind == "period"
        and not re.search(r"(?i)\b(?:within|after|for) $", phrase[: quantity.start])
        and (
            re.match(r"(?i)['’]?s?['’]?,?(?: (?:prior|advance|advanced|written|of))* noti", phrase[quantity.end :])
            or re.search(
                r"(?i)notice(?: to (?:\w+ ){1,3}|\s)(?:of |at least |not? less than )+$", phrase[: quantity.start]
            )
        )
    }
    period = periods.pop() if len(periods) == 1 else ""
    return f" on {period}'{'' if period.endswith('s') else 's'} notice" if period else " on notice"


def _termination(sentence: str, names: _Names, when: str = "") -> Iterator[Right]:
    for act in _acts("terminate", sentence, names):
        who, no_cause = names.said(act.actor), re.search(words.NO_CAUSE, act.phrase, re.IGNORECASE)
        if act.allowed and not re.search(r"(?i)\bmutual", act.phrase):
            notice = _on_notice(act.phrase)
            is_limited = (
                words.CONDITION.search(act.phrase)
                or words.NOT_YET.search(act.phrase)
                or re.search(r"\b(?:fee|paying)\b", act.phrase)
            )
            limit = when or (_ON_CONDITIONS if is_limited else "")
            cause = " without cause" if no_cause and not when else ""
            yield Right(
                (act.actor,),
                ("termination", "notice") if notice else ("termination",),
                f"{who} may terminate{cause}{notice}{limit}",
            )
        elif no_cause and not act.allowed and not when and act.actor != EITHER and not words.NOT_YET.search(act.phrase):
            yield Right((), (), f"{who} may not terminate without cause")
    for match in words.ZH_TERMINATES.finditer(sentence):
        actor, period = _chinese_actor(match), re.search(r"提前([^，。]{1,10})", sentence)
        periods = [quantity for quantity in find_quantities(period[1] if period else "") if quantity.kind == "period"]
        notice = _on_notice(f"{periods[0]} notice" if periods else "notice") if "通知" in sentence else ""
        limit = when or (_ON_CONDITIONS if re.search("的，|如|若|情形", names.text) else "")
        yield Right(
            (actor,), ("termination", "notice") if notice else ("termination",), f"{actor} may terminate{notice}{limit}"
        )


def _assignment(sentence: str, names: _Names) -> Iterator[Right]:
    acts = _acts("assign", sentence, names)
    for act in acts:
        who, waived = names.said(act.actor), words.WITHOUT_CONSENT.search(act.phrase)
        but = (
            ", with exceptions"
            if words.EXCEPTION.search(re.sub(r"(?i).*\b(?:except that|provided|however)\b", "", act.before) + act.after)
            and not any(one.allowed for one in acts)
            else ""
        )
        if (waived and not act.allowed) or (not waived and words.WITH_CONSENT.search(act.phrase)):
            giver = names.consenting(act.phrase)
            needs = "need" if act.actor in PRONOUNS else "needs"
            is_known = giver == EITHER or bool(re.search(r"\bthe other\b", act.phrase))
            if giver not in (None, EITHER):  # a party does not need its own consent
                is_known = act.actor not in (giver, EITHER)
            whose = f"{names.whose(giver)} " if is_known else ""
            yield Right((act.actor,), ("consent",), f"{who} {needs} {whose}consent to assign{but}")
        elif act.allowed:
            to = " or ".join(
                whom for whom, phrase in words.ASSIGNEES.items() if re.search(phrase, act.after, re.IGNORECASE)
            )
            notice = _on_notice(act.phrase)
            conditions = (
                r"(?i)\b(?:provided|so long as|if)\b" if to else rf"{words.CONDITION.pattern}|\bto (?:an?y?|its)\b"
            )
            limit = _ON_CONDITIONS if re.search(conditions, act.after) else ""
            how = (" without consent" if waived else "") + notice
            yield Right(
                (act.actor,), ("notice",) if notice else (), f"{who} may assign{f' to {to}' if to else ''}{how}{limit}"
            )
        elif not re.search(
            rf"(?i)\b(?:without|unless)\b|{words.CONSENT}|\bto (?:an?y? )?(?:direct )?competitor", act.phrase
        ):
            yield Right(
                (act.actor,),
                ("prohibition",),
                f"{'neither party may' if act.actor == EITHER else f'{who} may not'} assign{but}",
            )
    for match in words.ZH_ASSIGNS.finditer(sentence):
        actor, verb = _chinese_actor(match), "sublet" if match["verb"] == "转租" else "assign"
        if giver := match["giver"]:
            whose = names.whose(giver if giver[0] in "甲乙丙" else None)
            yield Right((actor,), ("consent",), f"{actor} needs {whose} consent to {verb}")
        elif not re.search("同意|除", sentence):
            yield Right(
                (actor,), ("prohibition",), f"{'neither party may' if actor == EITHER else f'{actor} may not'} {verb}"
            )


def _change_of_control(sentence: str, names: _Names) -> Iterator[Right]:
    if not words.CONTROL.search(sentence):
        return
    notifies = (
        rf"(?P<actor>{names.pattern}) (?:shall|will|must|agrees to){words.ASIDE} (?:promptly )?(?:notify|inform"
        r"|(?:give|provide)[^.;]{0,50} notice)"
    )
    assignments = list(_assignment(sentence, names))
    match = None if assignments else re.search(notifies, sentence, re.IGNORECASE)
    if match and (actor := names.label(match["actor"])):
        told = re.match(rf"(?i) (?:to )?({names.pattern})", sentence[match.end() :])
        holder = EITHER if actor == EITHER else (told and names.label(told[1])) or names.other(actor)
        yield Right(
            (holder,) if holder else (), ("notice",), f"{names.said(actor)} must give notice of a change of control"
        )
    is_narrow = re.search(r"(?i)competit", sentence) and not re.search(r"\(\w{1,3}\) |\bor if\b", sentence)
    yield from _termination(
        sentence, names, f" after a change of control{' that involves a competitor' if is_narrow else ''}"
    )
    yield from assignments
    requires = (
        rf"(?i)(?<!not )\brequires?\b[^.;]{{0,50}}{words.CONSENT}|{words.CONSENT}[^.;]{{0,30}} (?:is|be) required"
        rf"|\b(?:not|no)\b[^.;]*\bwithout\b[^.;]{{0,60}}{words.CONSENT}"
    )
    is_waived = re.search(rf"(?i)\bno (?:such )?{words.CONSENT}|not (?:be )?require", sentence)
    if not assignments and not is_waived and re.search(requires, sentence) and (giver := names.consenting(sentence)):
        yield Right((giver,), ("consent",), f"a change of control needs {names.whose(giver)} consent")


def _chinese_actor(match: re.Match[str]) -> str:
    return match["actor"] if match["actor"][0] in "甲乙丙" else EITHER
