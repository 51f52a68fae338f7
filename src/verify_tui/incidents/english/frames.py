"""A clause about a property, a duration, a call or a count, as a sentence of the grammar.

A frame fits only if it has a use for every tag. Several sentences are joined by " ; ".
"""

import re

from ..rules import tree as t
from .slots import (
    ALL,
    CALLS,
    COPULAS,
    DOING,
    HOW_MANY,
    NEGATIONS,
    NOUNS,
    PROPERTIES,
    QUANTIFIERS,
    SOME,
    STATISTICS,
    Clause,
)
from .tags import COMPARISONS, Tag

# With no verb, only these leave "redis is ..." a claim that it is there.
_BARE = re.compile(
    r"an?|the|th(?:is|at|ere|ese)|here|is|are|was|were|be|been|d(?:o|oes|id)|ha(?:s|ve|d)|g[eo]ts?|should|we|i|you|too"
    r"|see|saw|seen|found|shows?|includes?|\w+where|at all|in t?here|path|flow|chain|export|file|whole|also|still|\w+ly"
)
_STATES = re.compile(r"clean|green|healthy|fine|happy|unaffected|free|^no |^without ")  # stronger than one success


def _predicate(c: Clause) -> str | None:
    things = [*c.words("code"), *(f"a {kind}" for kind in ("timeout", "exception") if c.has(kind))]
    if c.has("code") and (op := c.comparison()) and not c.has("number") and op not in "=~":
        return f"has status {COMPARISONS[op]} {things[0]}" if len(things) == 1 else None
    if c.has("ok"):
        if c.has("fail", "threw", "text") or not all(thing.startswith("2") for thing in things):
            return None
        return f"returned {things[0]}" if things else "succeeded"
    if c.has("or"):
        things += ["errors"] * (c.has("fail") and not c.has("code"))
        return f"has {' or '.join(things)}" if len(things) > 1 and not c.has("text") else None
    things = list(dict.fromkeys([*things, *c.words("text")]))
    if c.has("exception") and len(things) == 2:
        things.remove("a exception")  # "a timeout exception"
    if len(things) > 1:
        return None
    got = not c.has("verb") or c.has("fetch") or any(word.startswith("got") for word in c.words("filler"))
    return f"{'has' if got else 'returned'} {things[0]}" if things else "failed"


def _property(c: Clause) -> str | None:
    allowed: tuple[str, ...] = (
        *PROPERTIES,
        *QUANTIFIERS,
        *HOW_MANY,
        *DOING,
        "status",
        "or",
        "only",
        "except",
        "rate",
        "outgoing",
    )
    allowed += ("mention",) * c.has("code")
    allowed += ("whole", *["root"] * (not c.names), *["took"] * (c.words("took") == ["time"]))  # "half the time"
    if not c.has(*PROPERTIES) or not c.fits(*allowed) or (c.has("text") and not c.has("fail", "threw")):
        return None
    subject, predicate, count = c.subject(), _predicate(c), c.how_many()
    if not subject or not predicate or count is None or (c.has("reach") and not c.has("code")):
        return None
    if c.comparison() not in ("", "~") and not count and not c.has("code"):
        return None
    if c.has("rate") and "%" not in count:
        return None
    between = Clause(c.tags[max(c.at("fail"), 0) : c.at("timeout", "exception", "code", "text") + 1])
    if between.has("fail") and COPULAS & set(between.words("filler")):  # "the failures are all timeouts"
        if c.has("only") or (c.at("fail") < c.at("name") and not c.marker(c.names[0])):
            return None
        subject = f"failed {subject}"
        return f"{count} of {subject} {predicate}" if count else c.saying(subject, predicate, "every")
    if count:
        if c.names and "%" not in count and not c.has("span"):
            return f"{subject} {predicate} {count} times"
        return f"{count} {'of ' * ('%' in count)}{subject} {predicate}"
    property_first = c.names and c.at(*PROPERTIES) < c.at("name")
    said = c.tags[c.at(*PROPERTIES)].words
    if c.has("only") or (property_first and c.has(*ALL) and c.at(*ALL) < c.at("name") and c.has("fail", "code")):
        if not c.names and c.has("code") and not c.denials:
            return f"every response {predicate}"
        if len(c.names) != 1 or c.denials or (c.at("name") < c.at("only") < c.at("code") and not c.has("service")):
            return None
        return f"{subject} {predicate} ; only {subject} {predicate}"
    if not c.names and said.startswith("no "):
        return None  # "no problems" is about more than errors, and calls for a diagnosis
    if not c.names and c.has("code") and subject in ("span", "call", "trace"):
        subject = "response"
    if subject == "trace" and not c.has(*ALL):
        subject = "request" if c.has("ok") and said.startswith("succe") else "span"
    if subject == "request" and not c.has(*QUANTIFIERS, "code"):
        return f"the request {predicate}"
    if c.names and not c.has(*QUANTIFIERS - {"not"}) and predicate == "succeeded" and _STATES.search(said):
        return f"{subject} has {'no ' * (not c.denials)}errors"
    return c.saying(subject, predicate, "every" if predicate == "succeeded" else "some")


def _duration(c: Clause) -> str | None:
    allowed = (*QUANTIFIERS, *HOW_MANY, *DOING, *STATISTICS, "took", "vague", "limit", "slower", "faster", "whole")
    times, op, subject = c.words("time", "range"), c.comparison(), c.subject()
    if len(times) != 1 or not c.fits(*allowed, "time", "range", "except", "only", "root", "alone") or not subject:
        return None
    if c.has("root") and c.names:
        return None
    count = ""
    if c.has("number", "several", "most", "half"):  # each quantity has its own comparison, so cut between them
        cut = c.at("number", "several", "most", "half") + 1
        if cut > c.at("time", "range") or c.denials:
            return None
        count, op = Clause(c.tags[:cut]).how_many() or "", Clause(c.tags[cut:]).comparison()
        if not count:
            return None
    op = op or ("<=" if c.has("limit") and op == "" else op)
    if op is None or (c.has("only") and op not in ("", "~")) or (not op and c.has("vague") and not c.has("range")):
        return None
    limit = f"{COMPARISONS.get(op, '')} {times[0]}".strip()
    if not c.names and not count and not c.has("span", "call", "service", "root", *QUANTIFIERS - {"not"}):
        subject = "the trace"
    statistics = c.words("percentile") + [kind for kind in STATISTICS - {"percentile"} if kind in c.kinds]
    statistics += ["total"] * (c.has("total") and bool(c.names) and not statistics)
    if statistics:
        if len(statistics) > 1 or count or (c.denials and op in "=~"):
            return None
        limit = f"{COMPARISONS[t.OPPOSITE[op]]} {times[0]}" if c.denials else limit
        return f"the {statistics[0]} duration of {subject} is {limit}"
    return f"{count} {subject} took {limit}" if count else c.saying(subject, f"took {limit}", "some")


def _share(c: Clause) -> str | None:
    """ "Most of the time goes to mysql"."""
    share = c.how_many()
    if len(c.names) != 1 or not share or "%" not in share or not c.fits(*DOING, *HOW_MANY, "took", "not", "whole"):
        return None
    return f"{c.names[0].words} takes {share} of the time" if c.has("took") else None


def _calls(c: Clause) -> str | None:
    allowed = (*CALLS, *QUANTIFIERS, *HOW_MANY, "make", "request", "service", "skip", "direct", "only", "receive")
    if len(c.names) != 2 or not c.fits(*allowed, "mutual", "outgoing", "verb", "present", "trace"):
        return None
    verb = "reaches" if c.has("reach", "skip") and not c.has("direct") else f"{'directly ' * c.has('direct')}calls"
    if c.has("mutual"):
        a, b = (name.words for name in c.names)
        return f"{a} never {verb} {b} ; {b} never {verb} {a}" if c.denials else f"{a} talks with {b}"
    ends, count = c.ends(), c.how_many()
    if not ends or count is None or (c.comparison() and not count):
        return None
    if not c.has(*CALLS, "make", "skip", "request") and not c.has("thing"):
        return None
    caller, callee = (end.words for end in ends)
    if count:
        return f"{caller} {verb} {callee} {count} times"
    if c.has("only") or (c.has(*ALL) and c.marker(ends[0]) in ("by", "from")):
        return None if c.denials else _only(c, *ends)
    if c.has(*ALL):
        return None if c.denials else f"{caller} always {verb} {callee}"
    return f"{caller} {'never ' * c.denials}{verb} {callee}"


def _only(c: Clause, caller: Tag, callee: Tag) -> str | None:
    """Whether it is the only caller, or calls nothing else."""
    at = c.at("only")
    after = Clause(c.tags[at + 1 :])
    if c.marker(caller) in ("by", "from") or after.tags[:1] == [caller]:
        alone = True
    elif at and c.tags[at - 1].words == "the":  # "the only one" is the name that does not come next
        if not after.names:
            return None
        alone = after.names[0] == callee
    elif at > c.tags.index(caller):
        alone = False
    else:
        return None
    a, b = caller.words, callee.words
    return f"{a} calls {b} ; " + (f"only {a} calls {b}" if alone else f"{a} only calls {b}")


def _presence(c: Clause) -> str | None:
    """That something ran, or how often."""
    allowed = (*DOING, *NEGATIONS, *SOME, *HOW_MANY, "skip", "only", "outgoing", "whole", "else")
    count = c.how_many()
    if len(c.names) > 1 or not c.fits(*allowed) or count is None or "%" in count:
        return None
    if not count and (c.comparison() not in ("", "~") or c.has("only")):
        return None
    if not c.names and not c.has("else"):
        nouns = [noun for noun in ("span", "service", "request", "trace") if noun in c.kinds]
        counted = next((tag.kind for tag in c.tags[c.at("number", "several") :] if tag.kind in nouns), None)
        clear = count and counted and not c.has("thing") and set(nouns) <= {counted, "trace", "request"}
        return f"there are {count} {counted}s" if clear and (counted != "request" or len(nouns) == 1) else None
    if not c.names:
        return None
    name, rest = c.names[0], Clause(c.tags[c.at("name") + 1 :])
    is_service = bool(name.subject and name.subject.kind == "service")
    acts_on = 0 <= rest.at(*CALLS) < rest.at("service", "something", "nothing")
    if c.is_outgoing() or acts_on:
        if count:
            return f"{name.words} calls {count} services" if acts_on else f"there are {count} calls from {name.words}"
        return f"{name.words} calls {'no' if c.denials else 'any'} service"
    if c.has("outgoing", "else") or (
        count and ((c.has("thing") and is_service) or rest.at("number") + 1 == rest.at("service") > 0)
    ):
        return None
    if c.has("nothing", "something") and c.at(*CALLS) in range(c.at("name")):
        return f"{'nothing' if c.denials else 'something'} calls {name.words}"
    if count:
        if c.has("trace") and c.at("number") < c.at("trace") <= c.at("number") + 2:
            return f"{count} traces have {name.words}"
        return f"there are {count} {name.words} spans" if c.has("span") else f"{name.words} is called {count} times"
    if c.has("verb", "end") or (is_service and (rest.has("something", "nothing", "thing") and not c.has("receive"))):
        return None  # "never answered" and "sent nothing" are not about whether it ran
    if is_service and rest.has("make", *CALLS) and {"do", "does", "did"} & set(rest.words("filler")):
        return None  # "does not call" lacks its callee
    if not c.has("present", "skip", "make", "receive", *CALLS) and not all(map(_BARE.fullmatch, c.words("filler"))):
        return None
    done = "sent" if c.has("make") or (not is_service and not c.has("present", *CALLS, *NOUNS)) else "present"
    done = "called" if done == "present" and c.has(*CALLS, "span", "service") else done
    return f"{name.words} is {'never ' * c.denials}{done}"


FRAMES = (_property, _duration, _share, _calls, _presence)
