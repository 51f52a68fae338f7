"""Who may terminate or assign, and what a change of control sets off, put shortly from the provisions of a clause."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from verify_tui.inference import Models

from ..source.names import mentions
from ..source.parties import PRONOUNS, Party
from ..text.sentences import sentences
from ..values.quantities import find_quantities
from .provisions import Provision, provisions_in

Kind = Literal["termination", "assignment", "change-of-control"]

_EITHER = "either party"
_ON_CONDITIONS = ", on the conditions stated"
_CONTRACT = r"\b(?:agreement|contract|lease|licen[sc]e|addendum|engagement|employment|it|the term)\b"
_TERMINATES = re.compile(
    rf"(?i)\b(?:terminate|cancel)(?:$| (?:on|upon|by|at|for|with|without)\b|\b.{{0,50}}{_CONTRACT})"
    rf"|{_CONTRACT}.*\b(?:terminated|cancell?ed)\b"
)
_ASSIGNS = re.compile(r"(?i)\b(?:assign|transfer)(?:r?ed|able)?\b")
_CONSENT = r"(?:consent|approval|permission|authori[sz]ation|written agreement)"
_WITHOUT_CONSENT = re.compile(rf"(?i)\b(?:without|no)\b[^.;]{{0,70}}?{_CONSENT}")
_WITH_CONSENT = re.compile(
    rf"(?i)\b(?:with|subject to|upon|unless|after|provided|if|requires?)\b(?:(?!without)[^.;,]){{0,60}}?{_CONSENT}"
)
_NO_NOTICE = re.compile(r"(?i)\bwithout (?:(?:any|prior|further|advance|written|giving|the|consent|of|or|and) )*notice")
_EXCEPTION = re.compile(r"(?i)\b(?:except(?! with)|save|other than|provided,? that|however|not otherwise)\b")
_CONDITION = re.compile(
    r"(?i)\b(?:if|in the event|in (?:the )?case of|where|should|upon the occurrence|for cause|breach\w*|default|"
    r"following (?:events|reasons|circumstances)|provided|subject to|so long as|in connection with)\b|:$"
)
_NOT_YET = re.compile(
    r"(?i)\b(?:after|following|prior to|before|during(?! the term)|commencing|beginning|at the end of|fee|paying"
    r"|effective (?:on|as of))\b(?! (?:giving|providing|written|notice|receipt))"
)
_NO_CAUSE = re.compile(r"(?i)without cause|for (?:its )?convenience|for any (?:or no )?reason")
_CONTROL = re.compile(
    r"(?i)change[- ](?:of|in)[- ](?:\w+ ){0,3}(?:control|management)|\bmerge|\bacqui[rs]|consolidat|ownership"
    r"|substantially all|\b(?:voting|controlling) (?:stock|interest|securities|shares|power)"
)
_CONTROL_NEEDS_CONSENT = re.compile(
    rf"(?i)change[- ](?:of|in)[- ]control\b(?:(?!\bno|\bwithout)[^.;]){{0,80}}"
    rf"\b(?:requires?|subject to)\b[^.;]{{0,50}}{_CONSENT}"
)
_ASSIGNEES = {
    "an affiliate": r"(?i)affiliat|subsidiar|\bgroup\b|common control",
    "a successor": r"(?i)successor|merge|substantially all|acqui[rs]|change (?:of|in) control|purchaser of",
}


@dataclass(frozen=True)
class _Act:
    provision: Provision
    who: str  # as a sentence names them
    whose_consent: str  # "the Buyer's ", or empty if that is not known

    @property
    def words(self) -> str:
        return self.provision.scope

    @property
    def is_allowed(self) -> bool:
        return self.provision.kind == "right"

    @property
    def is_barred(self) -> bool:
        return self.provision.kind in ("prohibition", "no_right")


def read_right(models: Models, kind: Kind, text: str, parties: Sequence[Party]) -> str:
    """What a clause of this kind gives, in plain sentences. Empty if it gives nothing that can be told."""
    text = " ".join(text.split())
    read = {"termination": _termination, "assignment": _assignment, "change-of-control": _change_of_control}[kind]
    lines = [line for sentence in sentences(text) for line in read(_acts(models, sentence, text, parties))]
    if kind == "change-of-control" and not lines and _CONTROL_NEEDS_CONSENT.search(text):  # no party acts in it
        lines = ["A change of control needs consent"]
    # A name such as "eBay" keeps its spelling.
    return " ".join(
        re.sub(r"^(?:the|n?either|we|you) ", lambda word: word[0].title(), f"{line}.") for line in dict.fromkeys(lines)
    )


def _acts(models: Models, sentence: str, text: str, parties: Sequence[Party]) -> list[_Act]:
    def said(party: Party) -> str:
        return f"the {party.label}" if re.search(rf"\b[Tt]he {re.escape(party.label)}\b", text) else party.label

    acts: list[_Act] = []
    for one in provisions_in(models, sentence):
        actors, written = one.parties(parties), one.party.text if one.party else ""
        if one.is_mutual or len(actors) > 1:
            who = _EITHER if len(actors) == len(parties) else written
        else:
            who = said(*actors) if actors else written.lower() if written.lower() in PRONOUNS else written
        if who.lower() == "it":  # "the Buyer agrees that it will not", or the actor of the provision before
            named = [party for start, _, party in mentions(sentence, parties) if start < one.action.start]
            who = acts[-1].who if acts else said(named[0]) if named else ""
        givers = [
            party
            for start, end, party in mentions(one.scope, parties)
            if re.match(rf"['’]s? (?:[a-z]+,? ){{0,4}}{_CONSENT}", one.scope[end:])
            or re.search(rf"(?i){_CONSENT}(?: in writing)? (?:of|from|by) (?:the )?$", one.scope[:start])
        ]
        whose = f"{said(givers[0])}'s " if givers and givers[0] not in actors else ""
        if who:
            acts.append(_Act(one, who, "the other party's " if "the other" in one.scope.lower() else whose))
    return acts


def _on_notice(words: str) -> str:
    if not re.search(r"(?i)\bnoti(?:ce|f)", words) or _NO_NOTICE.search(words):
        return ""
    periods = {
        str(quantity) if quantity.known else ""
        for quantity in find_quantities(words)
        if quantity.kind == "period"
        and not re.search(r"(?i)\b(?:within|after|for) $", words[: quantity.start])
        and (
            re.match(r"(?i)['’]?s?['’]?,?(?: (?:prior|advance|advanced|written|of))* noti", words[quantity.end :])
            or re.search(
                r"(?i)notice(?: to (?:\w+ ){1,3}|\s)(?:of |at least |not? less than )+$", words[: quantity.start]
            )
        )
    }
    period = periods.pop() if len(periods) == 1 else ""
    return f" on {period}'{'' if period.endswith('s') else 's'} notice" if period else " on notice"


def _termination(acts: Sequence[_Act], when: str = "") -> Iterator[str]:
    for act in (act for act in acts if _TERMINATES.search(act.provision.action.text)):
        no_cause, not_yet = _NO_CAUSE.search(act.words) and not when, _NOT_YET.search(act.words)
        if act.is_allowed and "mutual" not in act.words.lower():
            limit = when or (_ON_CONDITIONS if not_yet or _CONDITION.search(act.words) else "")
            yield f"{act.who} may terminate{' without cause' if no_cause else ''}{_on_notice(act.words)}{limit}"
        elif act.is_barred and no_cause and act.who != _EITHER and not not_yet:
            yield f"{act.who} may not terminate without cause"


def _assignment(acts: Sequence[_Act]) -> Iterator[str]:
    acts = [act for act in acts if _ASSIGNS.search(act.provision.action.text) and (act.is_allowed or act.is_barred)]
    for act in acts:
        waived = _WITHOUT_CONSENT.search(act.words)
        has_exceptions = _EXCEPTION.search(act.provision.sentence) and not any(one.is_allowed for one in acts)
        but = ", with exceptions" if has_exceptions else ""
        if act.is_barred if waived else _WITH_CONSENT.search(act.words):
            yield f"{act.who} {'need' if act.who in PRONOUNS else 'needs'} {act.whose_consent}consent to assign{but}"
        elif act.is_allowed:
            to = " or ".join(whom for whom, words in _ASSIGNEES.items() if re.search(words, act.words))
            after = act.provision.sentence[act.provision.action.start :]
            conditions = r"(?i)\b(?:provided|so long as|if)\b" if to else rf"{_CONDITION.pattern}|\bto (?:an?y?|its)\b"
            how = (" without consent" if waived else "") + _on_notice(act.words)
            is_a_carve_out = not to and any(one.is_barred for one in acts)
            limit = _ON_CONDITIONS if is_a_carve_out or re.search(conditions, after) else ""
            yield f"{act.who} may assign{f' to {to}' if to else ''}{how}{limit}"
        elif not re.search(rf"(?i)\b(?:without|unless)\b|{_CONSENT}|competitor", act.words):
            yield f"{'neither party may' if act.who == _EITHER else f'{act.who} may not'} assign{but}"


def _change_of_control(acts: Sequence[_Act]) -> Iterator[str]:
    sentence = acts[0].provision.sentence if acts else ""
    if not _CONTROL.search(sentence):
        return
    assignments = list(_assignment(acts))
    for act in () if assignments else acts:
        if act.provision.kind == "duty" and re.search(r"(?i)\bnoti(?:ce|fy)|\binform\b", act.provision.action.text):
            yield f"{act.who} must give notice of a change of control"
        elif act.is_barred and _CONTROL.search(act.provision.action.text) and _WITHOUT_CONSENT.search(act.words):
            yield f"{act.who} needs {act.whose_consent}consent to a change of control"
    is_narrow = re.search(r"(?i)competit", sentence) and not re.search(r"\(\w{1,3}\) |\bor if\b", sentence)
    yield from _termination(acts, f" after a change of control{' that involves a competitor' if is_narrow else ''}")
    yield from assignments
