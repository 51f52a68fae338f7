"""Claims about how runs of something fall in time: retries, overlap, and what comes first or last."""

import re
from dataclasses import replace

from ..rules import tree as t
from ..translation import Reading, Translation
from . import subjects as s
from .conditions import ROOT
from .manner import Manner
from .names import Name, one_of
from .phrases import Phrases
from .quantify import occurs, translation
from .subjects import Subject

RUN = (
    r"r[ua]ns?|running|execute[sd]?|called|made|issued|sent|happen(?:s|ed)?|occur(?:s|red)?|invoked|done|performed"
    r"|start(?:s|ed)?|c[ao]mes?|go(?:es)?|went"
)
TOGETHER = (
    r"in parallel|parallel|concurrent(?:ly)?|simultaneous(?:ly)?|at the same time|overlap(?:s|ped|ping)?(?: in time)?"
)
APART = r"sequential(?:ly)?|serial(?:ly)?|in (?:sequence|series)|1 (?:at a time|by 1|after (?:another|the other))"
_CALLS = r"call(?:s|ed)?|quer(?:y|ies|ied)|invoke[sd]?|ma(?:kes?|de)"


def in_sequence(subject: Subject, manner: Manner, text: str, phrases: Phrases) -> Translation | None:
    if match := re.fullmatch(r"retr(?:y|ies|ied|ying)(?: (.+))?", text):
        return _retried(subject, manner, match[1], phrases)
    match = re.fullmatch(
        rf"(?:(?:{RUN}) |(?:{_CALLS}) (?P<callee>.+?) )??"
        rf"(?:(?P<together>{TOGETHER})(?: (?:(?:with|as|to) )?(?P<other>.+))?"
        rf"|{APART}|(?:the )?(?P<end>first|last)(?: (?:service|1|thing|call|step))?(?: (?:to be )?(?:{RUN}))?)",
        text,
    )
    if not match or manner != Manner(manner.adverb) or manner.adverb not in ("", "not", "never", "always"):
        return None
    caller, name = None, (subject.target or subject).name
    if match["callee"]:
        if not subject.name or subject.quantifier or not (callee := phrases.plain(match["callee"])):
            return None
        caller, name, subject = subject, callee.name, s.calls_to(callee, subject, phrases.vocabulary)
    if subject.kind in ("traces", "services") or subject.whole == t.EVERY_SPAN:
        return None
    if match["end"]:
        return _at_one_end(subject, name, caller, manner, match["end"] == "first", phrases)
    other = None
    if match["other"] not in (None, "each other", "1 another"):
        other = phrases.subject(match["other"])
        if not other or other.quantifier not in (None, "some") or other.whole == t.EVERY_SPAN:
            return None
    return _overlap(subject, other, manner, bool(match["together"]))


def _retried(subject: Subject, manner: Manner, words: str | None, phrases: Phrases) -> Translation | None:
    quantifier, vocabulary = subject.quantifier, phrases.vocabulary
    if subject.filtered or subject.kind == "traces" or quantifier not in (None, "some", "none"):
        return None
    if words:
        callee = phrases.plain(re.sub(r"^(?:its|the) (?=calls? |requests? )", "", words))
        if not callee or not (subject.name or subject.whole == t.EVERY_SPAN):
            return None
        work = s.calls_to(callee, subject if subject.name else None, vocabulary)
    elif subject.kind == "service":  # it may be the one that tries again, or the one that is tried
        calls = s.calls_to(subject, None, vocabulary)
        work = replace(subject, whole=t.union(subject.whole, calls.whole), other_units=calls.other_units)
    else:
        work = s.SPANS if subject.kind in ("services", "requests") else subject
    found = occurs(replace(s.retries(work, vocabulary), quantifier=quantifier), manner, vocabulary)
    if found and isinstance(found.rule, t.Exists | t.Never):
        again = replace(found.rule, spans=t.Join(t.EVERY_SPAN, "repeats", work.whole))
        return replace(found, rivals=(*found.rivals, Reading(again, "work done again after no failure too", ())))
    return found


def _overlap(subject: Subject, other: Subject | None, manner: Manner, together: bool) -> Translation | None:
    denials = (manner.adverb in ("not", "never")) + (subject.quantifier == "none")
    every = subject.quantifier == "all" or manner.adverb == "always"
    if denials > 1 or subject.quantifier not in (None, "all", "none", "some"):
        return None
    if not together and (subject.quantifier in ("none", "some") or manner.adverb == "never"):
        return None
    spans = subject.units
    if other:  # a span is always open while its own children run, and that is not what is meant
        spans = t.Join(other.whole, "!>>", t.Join(other.whole, "!<<", spans))
    overlapping = t.Join((other or subject).units, "overlaps", spans)
    rule: t.Rule = t.Exists(overlapping) if together != bool(denials) else t.Never(overlapping)
    rivals = [Reading(t.All(spans, overlapping), "every one of them")] if every and isinstance(rule, t.Exists) else []
    about = f"{subject.label} that overlap {other.label if other else 'each other'}"
    scope = t.Join(subject.whole, "&&", other.whole) if other else subject.whole
    return translation(rule, subject.noting(other or subject), about, scope, *rivals)


def _at_one_end(
    subject: Subject, name: Name | None, caller: Subject | None, manner: Manner, first: bool, phrases: Phrases
) -> Translation | None:
    """Among the calls of a caller that is named, or else among all the calls in a trace."""
    if subject.quantifier or subject.filtered or not name:
        return None
    own, vocabulary = subject.whole, phrases.vocabulary
    entry = vocabulary.hosts(ROOT)
    if caller and caller.name:
        others = s.calls_between(caller.name, None, vocabulary)
    elif subject.kind == "operation":
        others = t.Selector(t.Not(ROOT))
    else:
        others = t.Selector(t.negate(one_of(t.SERVICE, entry))) if entry else t.EVERY_SPAN
    others = t.narrow(t.Join(own, "!>" if first else "!>>", others), t.negate(name.condition))
    unrelated = t.Join(own, "!<<", others)
    never = manner.adverb in ("not", "never")

    def rule(rest: t.Spanset) -> t.Rule:
        if first:
            return t.Before(subject.units, rest, never=never)
        return t.Before(rest, subject.units, "latest", "latest", never)

    rivals = (
        [Reading(rule(others), "the services that lead to it too")] if first and subject.kind != "operation" else []
    )
    main = unrelated if vocabulary.has(unrelated) or not first else others
    return translation(rule(main), subject, f"{subject.label} and other calls", own, *rivals)
