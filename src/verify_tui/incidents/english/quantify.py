"""Any against every, and negation: a subject, its adverbs and a predicate become one rule."""

from dataclasses import replace

from ..rules import tree as t
from ..translation import Reading, Translation
from .conditions import Predicate
from .manner import Manner
from .names import Vocabulary
from .subjects import CLIENT, REQUESTS, Quantifier, Subject
from .text import Amount

_SOME, _NONE = Amount(((">=", 1),)), Amount((("=", 0),))


def translation(rule: t.Rule, subject: Subject, about: str, scope: t.Spanset, *rivals: Reading) -> Translation:
    distinct = tuple(dict.fromkeys(reading for reading in rivals if reading.rule != rule))
    return Translation(rule, about, scope, distinct, subject.assumptions, subject.doubts)


def per_trace(rule: t.Rule, scope: t.Spanset, manner: Manner, vocabulary: Vocabulary) -> list[Reading]:
    """In an export of many requests, "calls it twice" may well mean twice in each."""
    if manner.total or t.is_question(rule) or not vocabulary.many_traces:
        return []
    return [Reading(t.Each(scope, rule), "the count in each trace, not the total", (True,))]


def opposite(limits: Amount) -> Amount | None:
    if len(limits.limits) != 1:
        return None
    op, number = limits.limits[0]
    return replace(limits, limits=((t.OPPOSITE[op], number),))


def quantify(subject: Subject, manner: Manner, said: Predicate, vocabulary: Vocabulary) -> Translation | None:
    if manner.direct:
        return None
    if manner.times:
        return _times(subject, manner, said, vocabulary)
    if manner.total and said.limits:
        plain = not manner.adverb and subject.quantifier in (None, "all") and subject.kind != "services"
        return timing(manner.total, subject, said) if plain else None
    if manner.total == "avg":
        return None
    reading = _resolve(subject.quantifier, manner.adverb, said)
    if reading is None:
        return None
    quantifier, affirmed, other = reading
    exact = None
    if isinstance(quantifier, Amount) and quantifier.rounded and affirmed and not said.event:
        # "95% of calls succeed" is a target, which 100% meets. That exactly so many did is the less usual reading.
        quantifier, exact = Amount(quantifier.limits[:1], percent=True), quantifier
    if subject.kind in ("traces", "services"):
        return _grouped(subject, quantifier, affirmed, said)
    if quantifier == "only":
        return _only(subject, said) if affirmed else None

    def rule(spans: t.Spanset, how: Quantifier = quantifier, test: t.Condition = said.test) -> t.Rule:
        return _rule(t.narrow(spans, said.domain), how, test if affirmed else t.negate(test))

    # Looking for an error anywhere takes in every span. Anything else is said of each time that the subject ran.
    searching = (quantifier in ("some", "none")) == (said.event == affirmed) and not isinstance(quantifier, Amount)
    spans = subject.whole if searching and said.anywhere else subject.units
    rivals = [Reading(rule(units), meaning) for units, meaning in subject.other_units if spans == subject.units]
    if said.domain != t.TRUE and (searching or subject.kind == "requests"):
        if subject.kind == "requests":
            spans, rivals = subject.whole, []
        rivals.append(Reading(rule(subject.whole), f"any of the {subject.label}"))
    if other:
        rivals.append(Reading(rule(subject.units, other), f"{'each' if other != 'some' else 'any one'} of them"))
    if exact:
        rivals.append(Reading(rule(spans, exact), "exactly that share", ()))
    if said.loose:
        rivals.append(Reading(rule(spans, test=said.loose), "the words taken more loosely"))
    if searching and said.anywhere and subject.name and subject.kind == "service":
        if said.outcome:
            rivals.append(Reading(rule(subject.units), f"only the requests that {subject.name.label} served", ()))
        callers = t.Join(subject.whole, "<", t.Selector(CLIENT))
        callers = t.Join(callers, "||", t.Selector(subject.name.remote)) if subject.name.remote else callers
        rivals.append(Reading(rule(t.union(spans, callers)), f"calls to {subject.name.label} as well", ()))

    main = rule(spans)
    label = said.label if affirmed else f"other than those {said.label}"
    about = subject.label if isinstance(main, t.All) else f"{subject.label} {label}"
    result = translation(main, subject, about, spans, *rivals)
    if said.text and not vocabulary.has(t.narrow(spans, said.test)) and not vocabulary.has(t.Selector(said.test)):
        elsewhere = vocabulary.mention_of(said.text)
        doubts = (f"The export has those words elsewhere: {elsewhere}.",) if elsewhere else ()
        result = replace(result, doubts=result.doubts + doubts)
    if said.domain != t.TRUE and not vocabulary.has(t.narrow(subject.whole, said.domain)):
        return replace(
            result, assumptions=(*result.assumptions, "No span in scope records an HTTP status, so none was returned.")
        )
    return result


def _resolve(quantifier: Quantifier, adverb: str, said: Predicate) -> tuple[Quantifier, bool, Quantifier] | None:
    """The quantifier, whether the predicate is affirmed, and another quantifier that may have been meant."""
    if said.denied:
        if adverb not in ("", "always"):
            return None
        adverb = "never" if quantifier in (None, "all") else "not"
    # "Failed" and "took under 1 s" are clear. "Succeeded" and "took over 1 s" may mean once or every time.
    unclear = bool(said.limits) == said.event
    match quantifier, adverb:
        case None, "":
            usual: tuple[Quantifier, Quantifier] = ("some", "all") if said.event else ("all", "some")
            return usual[0], True, usual[1] if unclear else None
        case None, "not":
            return ("none", True, None) if said.event else ("not all", True, "none")
        case ((None | "all"), "never") | ("none", "sometimes"):
            return "none", True, None
        case "all", "not":
            return "none", True, "not all"
        case ((None | "all"), "always"):
            return "all", True, None
        case None, "not always":
            return "not all", True, None
        case ((None | "some"), "sometimes"):
            return "some", True, None
        case "none", "not":
            return "all", True, None
        case _, "":
            return quantifier, True, None
        case (("some" | Amount()), "not"):
            return quantifier, False, None
    return None


def _rule(spans: t.Spanset, quantifier: Quantifier, test: t.Condition) -> t.Rule:
    if isinstance(quantifier, Amount):
        return quantifier.rule(
            t.Share(spans, t.Selector(test)) if quantifier.percent else t.Count(t.narrow(spans, test))
        )
    if quantifier == "all":
        return t.All(spans, t.Selector(test))
    if quantifier == "none":
        return t.Never(t.narrow(spans, test))
    return t.Exists(t.narrow(spans, t.negate(test) if quantifier == "not all" else test))


def _only(subject: Subject, said: Predicate) -> Translation | None:
    """If nothing at all is so, the rule has no scope, and the claim is not addressed."""
    if not said.event:
        return None
    having = t.Selector(said.test)
    return translation(t.All(having, subject.whole), subject, f"spans {said.label}", subject.whole)


def _grouped(subject: Subject, quantifier: Quantifier, affirmed: bool, said: Predicate) -> Translation | None:
    """A trace or service has an event if any span of it does, and is in a state if all of them are."""
    searching = quantifier in ("some", "none") and said.event and affirmed
    if subject.filtered or quantifier == "only" or (said.domain != t.TRUE and not searching):
        return None
    test, label = said.test, said.label
    if said.limits and subject.kind == "traces":
        test, label = t.all_of(*(t.Compare("traceDuration", op, to) for op, to in said.limits)), f"of traces {label}"
    if not said.event:
        test, label, affirmed = t.negate(test), f"other than those {label}", not affirmed
    if quantifier in ("all", "not all"):
        quantifier, affirmed = "none" if quantifier == "all" else "some", not affirmed
    if isinstance(quantifier, Amount) and quantifier.percent:
        return None

    def rule(spans: t.Spanset) -> t.Rule:
        if affirmed and not isinstance(quantifier, Amount):
            return t.Exists(spans) if quantifier == "some" else t.Never(spans)
        how_many = quantifier if isinstance(quantifier, Amount) else _SOME if quantifier == "some" else _NONE
        return how_many.rule(t.Count(spans, subject.kind, without=not affirmed))

    rivals = []
    if said.outcome and subject.kind == "traces":
        rivals.append(Reading(rule(t.narrow(REQUESTS.whole, test)), "failed requests, not errors that were recovered"))
    if said.loose and said.limits:
        loose = {c: replace(c, field="traceDuration") for c in t.nodes(said.loose) if isinstance(c, t.Compare)}
        spans = t.Selector(t.substitute(said.loose, loose) if subject.kind == "traces" else said.loose)
        rivals.append(Reading(rule(spans), "the words taken more loosely"))
    return translation(rule(t.Selector(test)), subject, f"spans {label}", t.EVERY_SPAN, *rivals)


def _times(subject: Subject, manner: Manner, said: Predicate, vocabulary: Vocabulary) -> Translation | None:
    times = manner.times and (opposite(manner.times) if manner.adverb in ("not", "never") else manner.times)
    if not times or said.denied or subject.quantifier or manner.adverb not in ("", "not", "never", "only"):
        return None
    rule, other = (times.rule(t.Count(t.narrow(spans, said.test))) for spans in (subject.units, subject.whole))
    rivals = [Reading(other, f"every one of the {subject.label}"), *per_trace(rule, subject.whole, manner, vocabulary)]
    return translation(rule, subject, f"{subject.label} {said.label}", subject.whole, *rivals)


def timing(function: str, subject: Subject, said: Predicate | None) -> Translation:
    """A statistic of the subject's durations: a claim about it, or with nothing said, the question."""

    def rule(spans: t.Spanset, limits: Amount) -> t.Rule:
        return limits.rule(t.Timing(function, spans))

    limits = Amount(said.limits if said else ())
    rivals = [Reading(rule(units, limits), meaning) for units, meaning in subject.other_units if said]
    if said and said.loose:
        loose = tuple(
            (c.op, c.value) for c in t.nodes(said.loose) if isinstance(c, t.Compare) and isinstance(c.value, t.Duration)
        )
        rivals.append(Reading(rule(subject.units, Amount(loose)), "the words taken more loosely"))
    return translation(rule(subject.units, limits), subject, subject.label, subject.units, *rivals)


def occurs(subject: Subject, manner: Manner, vocabulary: Vocabulary) -> Translation | None:
    """That the subject is there at all, or so many times."""
    quantifier, adverb = subject.quantifier, manner.adverb
    if subject.vague and subject.name:
        doubt = f"“{subject.name.label}” may describe something, and not name a service or operation."
        subject = replace(subject, doubts=(*subject.doubts, doubt))
    if manner.direct or manner.total == "avg":
        return None
    if manner.times:
        if quantifier not in (None, "some") or adverb not in ("", "not", "never", "only"):
            return None
        quantifier, adverb = opposite(manner.times) if adverb in ("not", "never") else manner.times, ""
        if quantifier is None:
            return None
    if isinstance(quantifier, Amount):
        if adverb or quantifier.percent:
            return None
        if subject.kind in ("traces", "services"):
            return translation(
                quantifier.rule(t.Count(subject.whole, subject.kind)), subject, subject.label, t.EVERY_SPAN
            )
        rule = quantifier.rule(t.Count(subject.units))
        others = [*subject.other_units, *([(subject.whole, "every such span")] if subject.filtered else [])]
        rivals = [
            Reading(quantifier.rule(t.Count(units)), meaning) for units, meaning in others if vocabulary.has(units)
        ]
        rivals += per_trace(rule, subject.whole, manner, vocabulary) if manner.times else []
        return translation(rule, subject, subject.label, subject.scope, *rivals)
    spans = subject.whole
    match quantifier, adverb:
        case ((None | "some"), ("" | "sometimes")):
            return translation(t.Exists(spans), subject, subject.label, subject.scope)
        case (None, "not") | ((None | "some"), "never") | ("none", ("" | "sometimes")):
            return translation(t.Never(spans), subject, subject.label, subject.scope)
        case None, "always":
            return translation(t.Each(t.EVERY_SPAN, t.Exists(spans)), subject, subject.label, t.EVERY_SPAN)
    return None
