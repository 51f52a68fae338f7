"""One clause: a subject, then a verb phrase. Tense plays no part, since the spans are all in the past."""

import re
from dataclasses import replace

from ..rules import tree as t
from ..translation import EITHER_WAY, Reading, Translation
from . import conditions, relations
from . import subjects as s
from .manner import AUXILIARY, Manner, manners, tails
from .phrases import Phrases
from .quantify import occurs, quantify, translation
from .sequence import in_sequence
from .subjects import Subject
from .technologies import technology
from .text import COUNT, Amount, amount, splits

_CALL = (
    r"call(?:s|ed|ing)?(?: out to| into)?|invok(?:es?|ed|ing)|quer(?:y|ies|ied|ying)|hit(?:s|ting)?"
    r"|contact(?:s|ed|ing)?|access(?:es|ed)?"
    r"|(?:talk(?:s|ed|ing)?|connect(?:s|ed)?|communicate[sd]?|sp(?:eaks?|oke)) (?:directly )?(?:to|with)"
)
_REACH = (
    r"trigger(?:s|ed|ing)?|reach(?:es|ed|ing)?|(?:depend(?:s|ed)?|rel(?:y|ies|ied)) on|us(?:es?|ed|ing)"
    r"|(?:leads?|led) to|touch(?:es|ed)?|involve[sd]?|(?:go(?:es)?|went|pass(?:es|ed)?) through"
)
_MAKE = r"ma(?:kes?|de|king)|sen(?:ds?|t|ding)|issu(?:es?|ed)|perform(?:s|ed)?|r[ua]ns?|execute[sd]?|d(?:o|oes|id)"
_HAPPEN = (
    r"r[ua]ns?|running|happen(?:s|ed)?|occur(?:s|red)?|execute[sd]?|called|invoked|triggered|queried|hit|made|sent"
    r"|issued|performed|contacted|reached|used|fetched|touched|accessed|c[ao]mes?|(?:takes?|took) place"
)
_PRESENT = (
    rf"{_HAPPEN}|exists?|appear(?:s|ed)?|present|involved|found|seen|recorded|reported|there|shows? up|showed up"
    r"|returned|thrown|raised|participate[sd]?|t(?:akes?|ook) part|observed"
)
_STARTS, _FAILS = r"start(?:s|ed)?|beg[iau]ns?", r"fail(?:s|ed)?"
_ENDS = rf"finish(?:es|ed)?|end(?:s|ed)?|complete[sd]?|return(?:s|ed)?|done|{_FAILS}"
_FAMILY = (
    (r"(?:an? |the )?(?:direct )?child(?:ren| spans?)? of", ">"),
    (r"(?:an? |the )?(?:direct )?parent(?: span)? of", "<"),
    (r"(?:a )?descendants? of|downstream (?:of|from)|nested (?:under|in|inside)", ">>"),
    (r"an ancestor of|upstream (?:of|from)", "<<"),
)


class Clauses:
    def __init__(self, phrases: Phrases) -> None:
        self.phrases = phrases
        self.vocabulary = phrases.vocabulary

    def read(self, text: str) -> tuple[str, Translation] | None:
        """The words of the subject, and the translation."""
        if there := re.fullmatch(r"there (?:(?:is|are|was|were|(?:ha[sv]e? )?been|exists?|should be) )?(.+)", text):
            found = self.existence(re.sub(r"^(?:not|never)(?: any| an?)? ", "no ", there[1]))
            return ("", found) if found else None
        for words, rest in splits(text):
            if re.search(r"\b[1-5](?:\d\d|xx)$", words) and re.match(r"errors?\b", rest):
                continue  # in "no 500 errors", "errors" is no verb
            if subject := self.phrases.subject(words):
                for manner, verb in manners(rest):
                    if found := self._verb_phrase(subject, manner, verb):
                        return words, found
        return None

    def as_work(self, text: str) -> tuple[str, Translation] | None:
        """A verb that is an operation's name: "we check for fraud once", "the user was authenticated"."""
        match = re.fullmatch(
            rf"(?:we|it|(?:the )?(?:user|request)) (.+)|(.+?) ((?:{AUXILIARY}|g[eo]ts?|never) .+)", text
        )
        for manner, words in manners(re.sub(r"^g[eo]ts? ", "", match[1] or match[3])) if match else ():
            work, *order = re.split(r" (?=(?:before|after) )", words, maxsplit=1)
            found = self.vocabulary.doing(f"{work} {match[2] or ''}".strip()) if match else []
            if len(found) == 1 and ((match and match[1]) or re.fullmatch(r"\w+ed|sent", work)):
                read = self._verb_phrase(s.named(found[0], self.vocabulary), manner, " ".join(["runs", *order]))
                return ("", relations.achieved(read)) if read else None
        return None

    def existence(self, text: str) -> Translation | None:
        for manner, words in tails(Manner(), text):
            if subject := self.phrases.subject(words):
                return occurs(subject, manner, self.vocabulary)
        return None

    def _verb_phrase(self, subject: Subject, manner: Manner, text: str) -> Translation | None:
        if said := conditions.predicate(text):
            # Two things said of "some span" are said of the same one. Otherwise each is a part of its own.
            if " and " in text and not said.limits and subject.quantifier in (None, "all"):
                return None
            return quantify(subject, manner, said, self.vocabulary)
        if re.fullmatch(_PRESENT, text):
            called = s.calls_to(subject, None, self.vocabulary) if subject.kind == "service" else subject
            vague = subject.vague and not re.fullmatch(rf"{_CALL}|{_REACH}|{_MAKE}|involved|part\w+", text)
            found = occurs(replace(called, quantifier=subject.quantifier, vague=vague), manner, self.vocabulary)
            return relations.achieved(found) if found and text == "sent" else found
        if text in ("absent", "missing", "skipped") and manner == Manner():
            return occurs(subject, Manner("never"), self.vocabulary)
        readers = (self._order, self._calls, self._called_by, self._has, self._located, self._compared, self._is_a)
        read = (found for reader in readers if (found := reader(subject, manner, text)))
        return in_sequence(subject, manner, text, self.phrases) or next(read, None)

    def _calls(self, subject: Subject, manner: Manner, text: str) -> Translation | None:
        match = re.fullmatch(rf"(?:({_CALL})|({_REACH})|(?:{_MAKE})) (?:(directly) )?(.+)", text)
        if not match:
            return None
        callee = self.phrases.subject(match[4]) or self._all_of(match[4], manner)
        if not callee:
            return None
        if "directly" in text:
            manner = replace(manner, direct="directly")
        if subject.kind in ("traces", "requests") and not subject.filtered:
            return self._contains(subject, manner, callee) if match[2] or not match[1] else None
        if subject.is_flow:
            return self._in_flow(subject, manner, callee)
        # "Runs Charge" and "issues a refund" may be the service's own work, but "makes a call to" is direct.
        direct = bool(match[1]) or (not match[2] and (callee.kind == "calls" or not callee.name))
        found = relations.calls(subject, callee, manner, direct, self.vocabulary)
        if found and re.match("r[ua]n|execute|perform", text):  # work done further down may not count as its own
            found = replace(found, rivals=tuple(replace(rival, unsettles=EITHER_WAY) for rival in found.rivals))
        if found and subject.target and callee.name and isinstance(found.rule, t.All | t.Exists | t.Never):
            # "A checkout request" may be the whole request, and not only what checkout does in it.
            whole = self._in_flow(replace(s.flow(subject.target), quantifier=subject.quantifier), manner, callee)
            rivals = [Reading(whole.rule, "everything in the same request")] if whole else []
            found = replace(found, rivals=(*found.rivals, *rivals))
        if re.match(r"\w+ (?:directly )?with ", text) and subject.name and callee.name:
            return relations.either_way(found, relations.calls(callee, subject, manner, direct, self.vocabulary))
        return found

    def _in_flow(self, flow: Subject, manner: Manner, part: Subject) -> Translation | None:
        if not part.name or part.quantifier not in (None, "some") or manner != Manner(manner.adverb):
            return None
        inside = t.Join(flow.units, ">>", part.whole)
        rule: t.Rule
        match flow.quantifier, manner.adverb:
            case ((None | "some"), ("" | "sometimes")):
                rule = t.Exists(inside)
            case (None, "not") | ((None | "all"), "never") | ("none", ""):
                rule = t.Never(inside)
            case ("all", "") | ((None | "all"), "always"):
                rule = t.All(flow.units, t.Join(part.whole, "<<", flow.units))
            case _:
                return None
        return translation(rule, flow.noting(part), f"{part.label} in those requests", flow.units)

    def _all_of(self, text: str, manner: Manner) -> Subject | None:
        """After "only", a list is one set: "only calls cart and payment"."""
        if manner.adverb != "only" and not text.startswith("only "):
            return None
        found = self.phrases.subject(re.sub(r"(?:, )?\band\b", "or", text.removeprefix("only ")))
        return found and replace(found, quantifier="only" if text.startswith("only ") else None)

    def _called_by(self, subject: Subject, manner: Manner, text: str) -> Translation | None:
        passive = rf"(?:({_CALL})|{_REACH}|{_MAKE}|c[ao]mes?|originate[sd]?)"
        match = re.fullmatch(rf"{passive}(?: ({COUNT}) times?)?(?: (only|directly))? (?:by|from) (.+)", text)
        if not match or not (subject.name or subject.target) or not (caller := self.phrases.subject(match[4])):
            return None
        if match[2]:
            manner = replace(manner, times=amount(match[2]))
            if not manner.times:
                return None
        manner = replace(manner, direct="directly") if match[3] == "directly" else manner
        every = subject.quantifier == "all" or manner.adverb == "always"
        if match[3] == "only" or every or (manner.adverb == "only" and not manner.times):
            if (
                caller.quantifier
                or manner.adverb not in ("", "only", "always")
                or subject.quantifier not in (None, "all")
            ):
                return None
            caller, manner = replace(caller, quantifier="only"), replace(manner, adverb="")
            subject = replace(subject, quantifier=None)
        direct = bool(match[1]) or bool(subject.target) or caller.quantifier == "only"
        return relations.calls(caller, subject, manner, direct, self.vocabulary)

    def _has(self, subject: Subject, manner: Manner, text: str) -> Translation | None:
        match = re.fullmatch(rf"(?:{conditions.HAVE}|spans?|covers?|consists? of|made up of|holds?) (.+)", text)
        if not match or not (had := self.phrases.subject(match[1])):
            return None
        if subject.kind == "traces" or (subject.whole == t.EVERY_SPAN and not subject.quantifier):
            return self._contains(subject, manner, had)
        if had.whole == t.EVERY_SPAN and re.search(r"thing$", text):
            return None  # "produces nothing" is not about having spans
        if had.filtered and not self.vocabulary.has(had.scope):
            return None  # in "has a weird error", "weird" is no service
        if subject.quantifier or not subject.name or had.kind in ("traces", "services", "calls", "service"):
            return None
        if had.kind == "requests":
            if had != replace(s.REQUESTS, quantifier=had.quantifier) or not re.match(r"rec|g[eo]t|ha|s[ae]", text):
                return None
            inside = s.calls_to(subject, None, self.vocabulary)
        else:
            inside = had.where(subject.name.condition, f"of {subject.name.label}").noting(subject)
        if had.name and subject.kind == "operation":
            return None  # an operation has others below it, not in it
        return occurs(replace(inside, quantifier=had.quantifier, scope=subject.whole), manner, self.vocabulary)

    def _contains(self, traces: Subject, manner: Manner, had: Subject) -> Translation | None:
        quantifier = traces.quantifier
        if traces.filtered or manner.adverb == "always":
            return None
        if manner.adverb in ("not", "never") and had.quantifier == "some":
            had = replace(had, quantifier=None)
        found = occurs(had, manner, self.vocabulary)
        if not found or quantifier is None:
            return found
        if quantifier == "all":
            return in_each_trace(found)
        if not isinstance(found.rule, t.Exists):
            return None
        if isinstance(quantifier, Amount) and not quantifier.percent:
            return translation(quantifier.rule(t.Count(had.whole, "traces")), had, had.label, t.EVERY_SPAN)
        if quantifier == "none":
            return replace(found, rule=t.Never(found.rule.spans))
        return found if quantifier == "some" else None

    def _located(self, subject: Subject, manner: Manner, text: str) -> Translation | None:
        for pattern, op in _FAMILY:
            if (match := re.fullmatch(rf"(?:{pattern}) (.+)", text)) and (other := self.phrases.subject(match[1])):
                return relations.family(subject, op, other, manner)
        verbs = (
            rf"(?:(?:{_PRESENT}|originate[sd]?) )?(only )?(?:in|from|within|by)|(?:belong(?:s|ed)?|confined|limited) to"
        )
        match = re.fullmatch(rf"(?:{verbs}) (.+)", text)
        if subject.whole == t.Selector(conditions.ROOT):  # "the root span is PlaceOrder"
            match = match or re.fullmatch(r"(only )?(?:named |called )?(.+)", text)
        place = match and self.phrases.plain(match[2])
        if not match or not place or not place.name or subject.kind in ("calls", "requests", "traces", "services"):
            return None
        if subject.kind == "service" or (subject.name and place.kind != "service"):
            return None
        if match[1] or manner.adverb == "only" or re.match("confined|limited", text):
            if subject.quantifier or manner.adverb not in ("", "only"):
                return None
            subject, manner = replace(subject, quantifier="all"), replace(manner, adverb="")
        if subject.quantifier == "all" or manner.adverb == "always" or not subject.filtered:
            said = conditions.Predicate(place.name.condition, f"of {place.name.label}", anywhere=True)
            found = quantify(subject.as_spans().noting(place), manner, said, self.vocabulary)
            return found if place.kind != "unknown" else None
        inside = subject.where(place.name.condition, f"of {place.name.label}").noting(place)
        return occurs(replace(inside, scope=place.whole), manner, self.vocabulary)

    def _order(self, subject: Subject, manner: Manner, text: str) -> Translation | None:
        text = re.sub(r"^(?:precede[sd]?|followed by)\b(?! by)", "before", text)
        text = re.sub(r"^(?:follow(?:s|ed)?|preceded by)\b", "after", text)
        match = re.fullmatch(r"(?:(.+) )?(?:(before|prior to|ahead of|earlier than)|after|later than) (.+)", text)
        if not match:
            return None
        verb, rest, edges = (match[1] or "").removesuffix(" only"), match[3], ["", ""]
        caller = None
        if calling := re.fullmatch(rf"(?:{_CALL}) (.+)", verb):
            caller, callee = subject, self.phrases.plain(calling[1])
            if not callee or not subject.name or subject.quantifier:
                return None
            subject = s.calls_to(callee, subject, self.vocabulary)
            rest = re.sub(rf"^(?:it )?(?:{_CALL}) ", "", rest)
        elif re.fullmatch(_FAILS, verb):
            subject = subject.having(conditions.FAILED)
        elif verb and not re.fullmatch(rf"{_HAPPEN}|{_STARTS}|{_ENDS}", verb):
            return None
        if ending := re.fullmatch(rf"(.+?)(?: (?:{AUXILIARY}))*(?: ({_HAPPEN}|{_STARTS}|{_ENDS}))?", rest):
            rest, verbs = ending[1], (verb, ending[2] or "")
            edges = [
                "end" if re.fullmatch(_ENDS, word) else "start" if re.fullmatch(_STARTS, word) else "" for word in verbs
            ]
        other = self.phrases.subject(rest)
        if not other:
            return None
        if ending and re.fullmatch(_FAILS, ending[2] or ""):
            other = other.having(conditions.FAILED)
        if caller and other.name and not other.quantifier:
            other = s.calls_to(other, caller, self.vocabulary)
        return relations.order(subject, other, not match[2], (edges[0], edges[1]), manner)

    def _is_a(self, subject: Subject, manner: Manner, text: str) -> Translation | None:
        """ "All queries are SELECTs", "get-inventory is a POST"."""
        kind = re.sub(r"^an? | (?:requests?|calls?|quer(?:y|ies))$", "", text)
        if not self.phrases.loose or subject.kind in ("service", "unknown", "traces", "services"):
            return None
        other = self.phrases.plain(kind) if subject.filtered else None  # "every error is a GetDriver"
        marked = technology(kind)
        if other and other.name and other.kind != "unknown":
            subject, marked = subject.noting(other), other.name.condition
        if not marked:
            return None
        said = conditions.Predicate(marked, f"marked as {kind}", event=False)
        return quantify(subject, manner, said, self.vocabulary)

    def _compared(self, subject: Subject, manner: Manner, text: str) -> Translation | None:
        verb = r"(?:(?:t(?:akes?|ook)|last(?:s|ed)?|r[ua]ns?|respond(?:s|ed)?|spen(?:ds?|t)) )?"
        match = re.fullmatch(
            rf"{verb}(?:(slower|longer|more time)|faster|quicker|shorter|less time) than (.+?)(?: (?:{AUXILIARY}))?",
            text,
        )
        if match and (other := self.phrases.subject(match[2])):
            return relations.slower(subject, ">" if match[1] else "<", other, manner)
        return None


def in_each_trace(found: Translation) -> Translation | None:
    if t.is_question(found.rule):
        return None
    if isinstance(found.rule, t.Each):
        return found
    rivals = [replace(r, rule=t.Each(t.EVERY_SPAN, r.rule)) for r in found.rivals if not isinstance(r.rule, t.Each)]
    rivals += [reading for reading in found.rivals if reading.stricter]
    if found.scope != t.EVERY_SPAN:
        rivals.append(Reading(t.Each(found.scope, found.rule), "only the traces that have its subject"))
    return replace(found, rule=t.Each(t.EVERY_SPAN, found.rule), rivals=tuple(rivals))
