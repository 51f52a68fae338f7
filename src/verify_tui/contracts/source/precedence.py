"""Which of two clauses prevails, by what the contract says about conflicts between its parts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..text.clauses import Clause
from ..text.sentences import sentences
from ..text.words import stems
from .contract import Contract
from .part_names import Naming, PartNames
from .parts import Part

_CONFLICT = re.compile(
    r"(?i)conflict(?!s? of (?:laws?|interests?))|inconsisten|discrepanc|contradict|differ|ambiguit|at odds|at variance"
    r"|contrary|disagree|clash"
)
_CLASHES = re.compile(
    r"(?i)\b(?:conflicts?(?!s? of\b)|inconsistent|contradicts?"
    r"|disagrees?(?! with (?:an?|our|my)\b)|clash(?:es)?)\b"
)
_PREVAILS = re.compile(
    r"(?i)\b(?:prevails?|(?:takes?|ha(?:s|ve)|given|a[cf]{2}orded) (?:precedence|priority)"
    r"|overrides?|ranks? (?:above|ahead of)"
    r"|(?P<weak>controls?|governs?|supersedes?|appl(?:y|ies)|wins?|controlling|paramount)"
    r"|(?P<passive>(?:overridden|superseded) by|(?:gives? way|yields?|subordinate) to"
    r"|(?:precedence|priority) (?:is|shall be|will be) given to))\b"
)
_BEFORE_VERB = re.compile(
    r"(?i)(?:[ ,]|\([^()]*\)|(?:shall|will|must|always|then|which|is|are|be|to|hereto|alone|terms|provisions|attached"
    r"|below|above|in all cases|not|never|do|does|may|can)"
    r"\b|['’]s|(?<=, )(?:in|to|if|where|unless|except|save)\b[^,]{0,120},)*"
)
_OVER = re.compile(r"(?i)(?: and \w+(?: precedence)?)?(?:,? [^,;]{0,50}?)?? (?:over|against) ")
_ANY_OTHER = re.compile(
    r"(?i)\b(?:any|all|every) (?:other|related|conflicting|inconsistent) (?:\w+ )?"
    r"(?:document|agreement|term|provision|part)"
    r"|\b(?:rest|remainder) of\b|\banything\b"
)
_EXCEPT = re.compile(r"(?i)\b(?:except|save|unless|other than|apart from|excluding)\b(?! that)[^,;]*")
_GIVES_WAY = re.compile(r"(?i)express|specific|otherwise|states?\b|says\b")
_TOPIC = re.compile(
    r"(?i)\b(?:as to|as regards|regarding|concerning|(?:with|in) (?:respect|regard|relation) (?:to|of)|on|for)"
    r" (?!(?:this|that|such|the) (?:\w+ )?(?:agreement|order|sow|statement|conflict|inconsisten|subject|extent|purpose"
    r"|services|parties)|its |any )([^,;.]+)"
)
_NUMBERS = re.compile(r"(?i)\b(?:clause|section|article)s? (\d[\d.]*(?:(?:,| and| or) \d[\d.]*)*)")
_RANKS = re.compile(
    r"(?i)\border of (?:precedence|priority)|\b(?:following|descending|ascending|this(?= order:)) order\b"
    r"|\border (?:in which they are )?"
    r"(?:listed|set out|shown|given)|\b(?:listed (?:earlier|first|higher|later)|highest first)"
    r"|\b(?:earlier|higher) in (?:the|this) list"
)
_RISING = re.compile(r"(?i)ascending|lowest to highest|(?:later|last)\b[^.]{0,30}\b(?:prevail|control|precedence)")
_ITEM = re.compile(r"\(\w{1,4}\)|[;\n]|(?<=[:;,] )\d\.")
_HINT = re.compile(rf"{_CONFLICT.pattern}|prevail|precedence|priority|overrid|ranks?\b")
_LONGEST_LIST = 15


@dataclass(frozen=True)
class Precedence:
    winner: Clause
    loser: Clause
    rule: Clause  # the clause that settles it
    words: str  # its deciding words


@dataclass(frozen=True)
class _Rule:
    clause: Clause
    words: str
    ranks: tuple[Naming, ...]  # highest first
    over_all: bool = False  # the first also prevails over whatever it does not name
    only: str = ""  # the clauses or the subject that it is limited to
    but: str = ""  # its exception


class Ranking:
    """The rules of precedence in an agreement and in all that was made under it."""

    def __init__(self, group: Sequence[Contract], clauses: Sequence[Clause]) -> None:
        self._names = PartNames(group)
        self._part_of = {clause: part for contract in group for clause, part in contract.part_of.items()}
        likely = [c for c in clauses if _HINT.search(c.body) and self._part_of[c].kind != "form"]
        self._rules = [rule for clause in likely for rule in self._read(clause)]

    def between(self, first: Clause, second: Clause) -> Precedence | None:
        """None also where two rules disagree."""
        found = [
            (_strength(rule), Precedence(winner, loser, rule.clause, rule.words))
            for rule in self._rules
            for winner, loser in ((first, second), (second, first))
            if _outranks(rule, self._part_of[winner], self._part_of[loser]) and _covers(rule, winner, loser)
        ]
        strongest = [one for strength, one in found if strength == max(strength for strength, _ in found)]
        return strongest[0] if len({one.winner for one in strongest}) == 1 else None

    def _read(self, clause: Clause) -> Iterator[_Rule]:
        for sentence in sentences(clause.body):
            if ranked := self._listed(sentence, clause):
                yield ranked
                continue
            conflict = ""
            for limb in re.split(r";|,? (?:but|except that|save that|provided that|however)\b(?! only)", sentence):
                if rule := self._stated(limb.strip(" ,"), conflict, clause):
                    yield rule
                conflict = conflict or (limb if _CONFLICT.search(limb) else "")

    def _stated(self, limb: str, conflict: str, clause: Clause) -> _Rule | None:
        """ "X prevails over Y", or "if X and Y conflict, X prevails"."""
        mentions = self._names.find(limb, clause)
        for verb in _PREVAILS.finditer(limb):
            if verb["weak"] and not (conflict or _CONFLICT.search(f"{limb} {clause.passage.heading}")):
                continue
            before = [one for one in mentions if one.end <= verb.start()]
            after = [one for one in mentions if one.start >= verb.end()]
            pointer = re.search(r"(?i)\bthe (former|latter)\b(?: shall| will)? $", limb[: verb.start()])
            if verb["passive"]:
                winner = after[0] if after and not re.search(r"\bnot\b", limb[: verb.start()]) else None
            elif pointer:
                winner = before[-1 if pointer[1] == "latter" else -2] if len(before) > 1 else None
            else:
                winner = before[-1] if before and _BEFORE_VERB.fullmatch(limb, before[-1].end, verb.start()) else None
            if not winner:
                continue
            exception = _EXCEPT.search(limb)
            if re.search(r"(?i)\b(?:no|nothing|neither)\b[^,]*$|\b(?:not|never) $", limb[: verb.start()]) and (
                not re.search(r"(?i)\b(?:if|where|when)\b[^,]*\bno\b[^,]*$", limb[: verb.start()])
            ):  # "No Order overrides this Agreement"
                ranks = (after[0].naming, winner.naming) if after and not verb["weak"] else ()
                return _Rule(clause, limb, ranks, but=exception[0] if exception else "") if ranks else None
            rest = limb.replace(exception[0], "") if exception else limb
            over = _OVER.match(limb, verb.end()) and after
            losers = [one.naming for one in (after if over else mentions) if one is not winner]
            losers += [one.naming for one in self._names.find(conflict, clause)]
            is_open = not re.search(r"(?i)\b(?:between|with|among|over)\b", f"{conflict} {rest}")
            numbers = re.search(rf"{_NUMBERS.pattern}(?: \([^()]*\))? of $", limb[: winner.start])
            topic = _TOPIC.search(rest.partition(verb[0])[2])
            named = [p for p, fit in winner.naming.items() if fit == max(winner.naming.values())]
            others = {p: fit for naming in losers for p, fit in naming.items() if p not in named}
            return _Rule(
                clause,
                limb,
                (winner.naming, others),
                over_all=is_open or bool(_ANY_OTHER.search(limb)),
                only=numbers[0] if numbers else topic[1] if topic else "",
                but=exception[0] if exception else "",
            )
        return None

    def _listed(self, sentence: str, clause: Clause) -> _Rule | None:
        """A list in the sentence, in the passages below it, or else before it."""
        trigger = _RANKS.search(sentence)
        if not trigger or sentence.strip(" .").lower().endswith(clause.passage.heading.lower() or "\n"):
            return None
        own = self._part_of[clause].clauses
        at = own.index(clause)
        rest = clause.body.partition(sentence)[2] if re.search(r": ?\d\.$", sentence) else ""
        below = _items(own[at + 1 : at + _LONGEST_LIST]) if clause.body.endswith((":", "-", "—")) else []
        above = _items(own[max(at - _LONGEST_LIST, 0) : at][::-1])[::-1]
        inline = sentence.partition(":")[2] or sentence[trigger.end() :]
        earlier = clause.body[: clause.body.index(sentence) + trigger.start()]
        for text in ("\n".join([inline + rest, *below]), earlier.partition(":")[2], "\n".join(above), earlier):
            items = [self._names.find(item, clause) for item in _ITEM.split(text)]
            ranks = [{p: fit for one in item for p, fit in one.naming.items()} for item in items if item]
            if len(ranks) == 1:
                ranks = [one.naming for one in self._names.find(text, clause, joined=False)]
            if len(ranks) > 1:
                is_rising = _RISING.search(sentence) and not re.search(r"(?i)(?:earlier|first)\b.*\blater", sentence)
                exception = _EXCEPT.search(sentence)
                ordered = tuple(ranks[::-1] if is_rising else ranks)
                return _Rule(clause, sentence, ordered, but=exception[0] if exception else "")
        return None


def _items(clauses: Sequence[Clause]) -> list[str]:
    """The short passages that these open with."""
    items = []
    for clause in clauses:
        if len(clause.body) > 200 or re.search(r"\b(?:shall|must|will|may)\b", clause.body) or clause.body[-1:] == ":":
            break
        items.append(clause.body)
    return items


def _outranks(rule: _Rule, winner: Part, loser: Part) -> bool:
    def rank(part: Part) -> int | None:
        fits = [naming.get(part, 0) for naming in rule.ranks]
        return fits.index(max(fits)) if any(fits) else None

    high, low = rank(winner), rank(loser)
    return high is not None and (rule.over_all if low is None else high < low)


def _covers(rule: _Rule, winner: Clause, loser: Clause) -> bool:
    if rule.only and not _is_about(rule.only, [winner] if _NUMBERS.search(rule.only) else [winner, loser]):
        return False
    return not rule.but or bool(_GIVES_WAY.search(rule.but)) or not _is_about(rule.but, [winner, loser])


def _is_about(words: str, clauses: Sequence[Clause]) -> bool:
    if numbers := _NUMBERS.search(words):
        labels = [re.escape(number.rstrip(".")) for number in re.findall(r"\d[\d.]*", numbers[1])]
        return any(re.match(rf"(?:{'|'.join(labels)})(?!\d)", clause.passage.label) for clause in clauses)
    subject = set(stems(" ".join(re.findall(r"\w{4,}", words)))) - set(
        stems("with respect regard relation terms matters")
    )
    return any(subject & set(clause.words) for clause in clauses)


def _strength(rule: _Rule) -> int:
    """A rule for one subject beats a general one, which beats one that allows for being overridden."""
    return 2 if rule.only else 0 if _GIVES_WAY.search(rule.but) else 1


def rules_asked_about(claim: str, clauses: Sequence[Clause]) -> list[Clause]:
    """The clauses that rank documents, if that is what the claim is about. They seldom share a word with it."""
    verb = _PREVAILS.search(claim)
    if not (_CLASHES.search(claim) or (verb and (not verb["weak"] or _CONFLICT.search(claim)))):
        return []
    ranking = [(clause, one) for clause in clauses for one in sentences(clause.body) if _ranks_documents(one)]
    ranking.sort(key=lambda entry: -len(set(stems(entry[1])) & set(stems(claim))))
    return list(dict.fromkeys(clause for clause, _ in ranking))


def _ranks_documents(sentence: str) -> bool:
    return bool(_CONFLICT.search(sentence) and (_RANKS.search(sentence) or _PREVAILS.search(sentence)))
