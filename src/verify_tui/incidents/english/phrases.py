"""Noun phrases: "every call from checkout to payment", "the failed db queries", "no 5xx errors in cart"."""

import re
from dataclasses import replace

from ..rules import tree as t
from . import conditions
from . import subjects as s
from .flows import may_be_flow
from .lexicon import class_of
from .names import Name, Vocabulary
from .subjects import Quantifier, Subject
from .technologies import resource, technology
from .text import BOUND, COUNT, NUMBER, SPACE, Amount, amount, splits
from .values import holding

_PRONOUNS: dict[str, Quantifier] = {
    **dict.fromkeys(["nothing", "nobody", "nothing else"], "none"),
    **dict.fromkeys(["something", "anything", "someone", "somebody", "anyone", "anybody", "anything else"], "some"),
    "everything": "all",
    "not everything": "not all",
}
_DETERMINERS: tuple[tuple[str, Quantifier], ...] = (
    (r"not (?:all|every|each)", "not all"),
    (r"no|none|0|not (?:a single|1|any)|no (?:single|individual)", "none"),
    (r"all|every(?: single)?|each", "all"),
    (r"an?|any(?: single)?|some|at least 1|1 or more", "some"),
    (r"most|the majority", Amount(((">", 50),), percent=True)),
    (r"(?:more than|over) half", Amount(((">", 50),), percent=True)),
    (r"(?:less than|fewer than|under) half", Amount((("<", 50),), percent=True)),
    (r"at least half", Amount(((">=", 50),), percent=True)),
    (r"only|just", "only"),
    (r"the|this|these", None),
)
_OF = r"(?: of(?: all)?)?(?: the| these)?"
_SPANS = r"spans?|operations?|steps?"
_CALLS = r"calls?|requests?|rpcs?|invocations?|lookups?|attempts?|quer(?:y|ies)"
# Nouns that add nothing to a name: "the driver search".
_WORK = (
    r"search(?:es)?|checks?|fetch(?:es)?|process(?:ing)?|handling|part|stage|phase|work|job|task|hops?|side|stuff"
    r"|commands?|ops?|hits?|api|function|server|calculations?|computations?|ones?"
)
_HEADS = (
    (_SPANS, s.SPANS),
    (r"(?:(?:downstream|outgoing|other) )?(?:calls?|rpcs?)", s.CALLS),
    (r"(?:(?:whole|entire|overall|full|incoming|user) )?(?:requests?|responses?)", s.REQUESTS),
    (r"(?:(?:whole|entire|overall|full|distinct|different) )?traces?", s.TRACES),
    (r"(?:(?:other|different|distinct|downstream) )*(?:micro)?services?", s.SERVICES),
    (r"export|file|system", s.SPANS),
)
_DATABASE = r"(?:db|database|sql)(?: (?:quer(?:y|ies)|statements?))?|quer(?:y|ies)|databases"
_KINDS = {kind: t.Compare("kind", "=", kind) for kind in t.KEYWORDS["kind"]}
_ADJECTIVES = _KINDS | {"root": conditions.ROOT, "http": conditions.HAS_HTTP_STATUS}
_USUAL_SERVICES = re.compile(
    r"(?:refund|payment|billing|shipping|inventory|cart|checkout|email|notification|currency|recommendation|fraud)s?"
)
# Words that say something, so they must never be taken for the name of a thing that is absent.
_NOT_NAMES = re.compile(
    r"\w+(?:ly|ed|ous|ful|est|able)|un\w+|non-.+|bad|broken|wrong|incomplete|invalid|missing|critical|fatal|https?|grpc"
    r"|[0-9].*|.|an|the|it|its|they|them|that|this|those|these|there|here|and|or|but|not?|never|always|ever"
    r"|all|any|some|every|each|both|only|of|in|on|at|to|by|for|from|with|without|as|than|then|if|when|is|are|was|were"
    r"|be|been|has|have|had|do|does|did|out|up|down|back|again|first|last|late|early|too|more|less|most|fast|slow"
    r"|well|ok|fine|long|often|before|after|itself|others?|else|downstream|upstream|external|internal|backends?"
    r"|dependenc(?:y|ies)|apis?|endpoints?|retr(?:y|ies)|duplicates?|problems?|issues?|bugs?|faults?|crash(?:es)?"
    r"|anomal(?:y|ies)|delays?|latency|slowness|bottlenecks?|warnings?|logs?|events?|orphans?|child(?:ren)?|parents?"
    r"|loops?|cycles?|gaps?|outages?|incidents?|storage|network|traffic|data|users?|times?|fail\w*|error\w*|success"
    r"|we|you|single|whole|entire|overall|full|total|same|new|main|such|individual|outbound|inbound|incoming|outgoing"
    r"|calls?|requests?|spans?|services?|traces?|operations?|timeouts?|exceptions?|root|status|parallel|named|run|runs"
)


class Phrases:
    """With `loose`, a description may stand for a name. With `guess`, a word in no span names something absent."""

    def __init__(self, vocabulary: Vocabulary, guess: bool, loose: bool = False) -> None:
        self.vocabulary = vocabulary
        self.ambiguous: dict[str, list[Name]] = {}
        self.flows: list[Name] = []  # operations picked by a word that may mean a whole flow
        self._guess = guess
        self.loose = loose
        self._read: dict[str, Subject | None] = {}

    def subject(self, text: str) -> Subject | None:
        if text not in self._read:
            self._read[text] = self._subject(text)
        return self._read[text]

    def plain(self, text: str) -> Subject | None:
        """One service or operation, with no quantity: "payment", "the payment service", "a refund"."""
        subject = self.subject(text)
        if subject and subject.target:
            subject = replace(subject.target, quantifier=subject.quantifier)
        return subject if subject and subject.name and subject.quantifier in (None, "some") else None

    def named(self, text: str) -> Subject | None:
        """Words that are one name as they stand, and no description of one."""
        return self._name(text) or (self._loosely(text) if re.search(r" (?:topic|queue|table)$", text) else None)

    def alias(self, subject: Subject) -> str:
        """One word by which the grammar will know this subject."""
        word = f"‹{subject.label.replace(' spans', '').casefold().replace(' ', SPACE)}›"
        self._read[word] = self._read[f"core:{word}"] = subject
        return word

    def is_database(self, subject: Subject) -> bool:
        return not self.vocabulary.has(t.narrow(subject.whole, t.Not(s.DATABASE)))

    def either(self, first: Subject, second: Subject) -> Subject | None:
        if not first.name or not second.name:
            return None
        remotes = [name.remote for name in (first.name, second.name) if name.remote]
        services = {first.name.kind, second.name.kind} <= {"service", "unknown"}
        name = Name(
            f"{first.name.label} or {second.name.label}",
            "service" if services else "operation",
            t.any_of(first.name.condition, second.name.condition),
            t.any_of(*remotes) if remotes and services else None,
        )
        return (
            replace(s.named(name, self.vocabulary), units=t.union(first.units, second.units), other_units=())
            .noting(first)
            .noting(second)
        )

    def _subject(self, text: str) -> Subject | None:
        if text in _PRONOUNS:
            return replace(s.SPANS, quantifier=_PRONOUNS[text])
        if subject := self._core(text):
            return subject
        for determiner, rest in splits(text):
            for pattern, quantifier in _DETERMINERS:
                if re.fullmatch(rf"(?:{pattern}){_OF}", determiner) and (subject := self._core(rest)):
                    return replace(subject, quantifier=quantifier)
            number = re.fullmatch(rf"({COUNT}|(?:(?:{BOUND}) )?{NUMBER}%){_OF}", determiner)
            if number and (how_many := amount(number[1])) and (subject := self._core(rest)):
                return replace(subject, quantifier=how_many)
        if match := re.fullmatch(r"(neither |either )?(.+?) (?:, or|,|or|nor) (.+)", text):
            first, second = self.plain(match[2]), self.plain(match[3])
            listing = re.search(r"\bn?or\b", text)
            if listing and first and second and (subject := self.either(first, second)):
                return replace(subject, quantifier="none" if match[1] == "neither " else None)
        return None

    def _core(self, text: str) -> Subject | None:
        """A phrase without its determiner."""
        key = f"core:{text}"
        if key not in self._read:
            self._read[key] = self._simple(text) or self._compound(text) or self._loosely(text) or self._absent(text)
        return self._read[key]

    def _simple(self, text: str) -> Subject | None:
        exact = text in (name.casefold() for name in self.vocabulary.services)
        for pattern, subject in _HEADS:
            if re.fullmatch(pattern, text) and not exact:
                return subject
        if not re.match(r'"|an? |any |some |at |1 |the ', text) and not exact and (said := conditions.thing(text)):
            return s.SPANS.having(said)
        if re.fullmatch(r"retr(?:y|ies)(?: attempts?)?|retried (?:calls?|requests?)", text) and not exact:
            return s.retries(s.SPANS, self.vocabulary)
        if re.fullmatch(rf"{_DATABASE}|cache", text) and not exact:
            word = text.split()[0]
            if word in self.vocabulary.services:
                return self._name(word)
            stores = s.database(self.vocabulary, cache=text == "cache")
            return stores.where(t.Not(s.CACHE), "other than caches") if word == "sql" else stores
        return self._name(text)

    def _name(self, text: str) -> Subject | None:
        found = self.vocabulary.find(text)
        # A word such as "the" or "failed" may be part of an operation's name, but does not stand for it.
        if all(_NOT_NAMES.fullmatch(word) for word in text.split()):
            found = [name for name in found if not name.assumptions or (name.kind == "service" and len(text) > 2)]
        if len(found) > 1:
            self.ambiguous[text] = found
        elif found and may_be_flow(text, found[0]):
            self.flows.append(found[0])
        return s.named(found[0], self.vocabulary) if len(found) == 1 else None

    def _loosely(self, text: str) -> Subject | None:
        if not self.loose or text in self.ambiguous:
            return None
        if len(found := self.vocabulary.resembling(text)) == 1:
            return s.named(found[0], self.vocabulary)
        if not class_of(text) and not _NOT_NAMES.fullmatch(text) and (held := holding(text, self.vocabulary)):
            return s.named(held, self.vocabulary)
        if (over := re.fullmatch(r"grpc (\S+)", text)) and (callee := self._core(over[1])) and callee.name:
            return callee.where(technology("grpc") or t.TRUE, "over gRPC")
        if place := re.fullmatch(
            r"(?:(.+) (?:to|on|from|against) (?:the |an? )?)?([\w -]+?) (topic|queue|table)", text
        ):
            return self._using(place[1], place[2], place[3])
        match = re.fullmatch(rf"(.+) (?:{_WORK})", text)
        if not match or not (subject := self._core(match[1])) or not subject.name or subject.kind == "unknown":
            return None
        return replace(subject, assumptions=(*subject.assumptions, f"“{text}” means {subject.name.label}."))

    def _using(self, work: str | None, name: str, kind: str) -> Subject | None:
        """ "The orders topic", "a query on the users table"."""
        if any(_NOT_NAMES.fullmatch(word) for word in name.split()) and name not in ("users", "events", "logs"):
            return None
        place = self.vocabulary.marked(f"{name} {kind}", resource(name, kind))
        if not work or re.fullmatch(rf"{_CALLS}|messages?", work):
            return s.named(place, self.vocabulary)
        subject = self._core(work)
        return subject and subject.where(place.condition, f"on the {place.label}").noting(
            s.named(place, self.vocabulary)
        )

    def _absent(self, text: str) -> Subject | None:
        match = re.fullmatch(r'("[^"]+")|([\w/.:-]+)|([\w-]+(?: [\w-]+){0,2}) service', text)
        if not self._guess or not match or text in self.ambiguous or text in _PRONOUNS:
            return None
        typed = match[1] or match[2] or match[3]
        if any(_NOT_NAMES.fullmatch(word) or (match[2] and class_of(word)) for word in typed.split()) or not (
            match[1] or typed.isascii()
        ):
            return None
        vague = bool(match[2]) and not _USUAL_SERVICES.fullmatch(typed)
        return replace(s.named(self.vocabulary.unknown(typed), self.vocabulary), vague=vague)

    def _compound(self, text: str) -> Subject | None:
        if subject := self._calls(text):
            return subject
        match = re.fullmatch(rf"(?:service|{_SPANS})( named| called)? (.+)", text)
        if match and (subject := self.plain(match[2])) and (match[1] or not subject.vague):
            return replace(subject, vague=False) if text.startswith("service") else subject.as_spans()
        if match := re.fullmatch(r"(.+) (?:except(?: for)?|other than|apart from|besides) (.+)", text):
            rest, left_out = self._core(match[1]), self.plain(match[2])
            if rest and left_out and left_out.name and rest.kind not in ("traces", "services"):
                return rest.where(t.negate(left_out.name.condition), f"other than {left_out.label}").noting(left_out)
        for left, right in splits(text):
            if subject := self._described(left, right) or self._placed(left, right):
                return subject
        return None

    def _calls(self, text: str) -> Subject | None:
        patterns = (
            rf"(?:{_CALLS}) (?:(?:made )?(?:from|by) (?P<a>.+) )?(?:made )?(?:to|into|against) (?P<b>.+)",
            rf"(?:{_CALLS}) to (?P<b>.+) (?:from|by) (?P<a>.+)",
            rf"(?P<a>.+) 's (?:{_CALLS}) to (?P<b>.+)",
            rf"(?:(?:{_CALLS}) (?:made )?(?:from|by) (?P<a>.+))",
            r"(?P<a>.+) 's (?:outgoing |downstream )?calls",
            rf"(?P<b>.+) (?:{_CALLS}) (?:from|(?:made )?by) (?P<a>.+)",
            rf"(?P<b>.+) (?:{_CALLS})",
        )
        for pattern in patterns:
            if match := re.fullmatch(pattern, text):
                caller, callee = (match.groupdict().get(side) for side in "ab")
                source, target = (self.plain(words) if words else None for words in (caller, callee))
                if target and target.quantifier and pattern.startswith("(?P<b>"):
                    continue  # in "a payment call" the article belongs to the call
                if target and (source or not caller):
                    return s.calls_to(target, source, self.vocabulary)
                if source and not callee:
                    return s.calls_from(source, self.vocabulary)
        return None

    def _described(self, left: str, right: str) -> Subject | None:
        """An adjective and its noun, or a noun and its relative clause."""
        if left in _ADJECTIVES and (noun := self._core(right)) and noun.kind not in ("traces", "services"):
            return (noun if left != "http" or noun.name else s.SPANS).where(_ADJECTIVES[left], f"({left})")
        said = None
        if left in ("failed", "failing", "errored", "error", "successful"):
            said, noun = conditions.predicate(left), self._core(right)
        elif match := re.fullmatch(
            rf"(?:that|which) (?:(?:is|are|was|were) )?(.+)|((?:with|taking|lasting|{BOUND}) .+)", right
        ):
            said, noun = conditions.predicate(match[1] or match[2]), self._core(left)
            if noun and noun.name and match[2] and not right.startswith("with ") and noun.kind != "spans":
                return None  # "calls payment within 50 ms" does not pick out some of the calls
        if not said or not noun or said.denied or said.loose:
            return None
        if noun.kind in ("traces", "services") and (not said.event or said.limits):
            return None  # a trace is not a success just because one of its spans is
        return noun.having(said)

    def _placed(self, left: str, right: str) -> Subject | None:
        """Something within a service or operation: "errors in payment", "payment's spans", "payment Charge"."""
        if match := re.fullmatch(r"(?:in|of|from|on|at|for|inside|within) (.+)", right):
            inner, place = self._core(left), self.plain(match[1])
        else:
            inner, place = self._core(right.removeprefix("'s ")), self._core(left)
            if place and place.name and re.fullmatch(r"operations?|endpoints?|handlers?|methods?|steps?", right):
                return place
            if place and place.name and re.fullmatch(r"flows?|traces?", right):
                return s.flow(place)
        if not inner or not place or not place.name or inner.kind in ("traces", "services", "calls", "unknown"):
            return None
        if inner.kind == "spans" and not inner.name:
            found = inner.where(place.name.condition, f"of {place.name.label}")
            if inner == s.SPANS:
                found = place.as_spans()
            return replace(found.noting(place), scope=place.whole if inner != s.SPANS else t.EVERY_SPAN)
        if inner.kind == "requests":
            return s.calls_to(place, None, self.vocabulary) if inner == s.REQUESTS else None
        if inner.name and inner.name.kind in ("operation", "remote") and place.kind in ("service", "remote"):
            name = replace(inner.name, condition=t.all_of(place.name.condition, inner.name.condition))
            found = s.named(replace(name, label=f"{place.name.label} {name.label}"), self.vocabulary)
            return replace(found.as_spans() if inner.kind == "spans" else found, scope=place.whole).noting(place)
        return None
