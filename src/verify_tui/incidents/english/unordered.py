"""A claim that the grammar does not match, read by the classes of its words and put as sentences that it does."""

import re

from ..rules import tree as t
from . import frames, ordering
from .phrases import Phrases
from .slots import CALLS, HOW_MANY, LITTLE, NEGATIONS, NOUNS, PROPERTIES, QUANTIFIERS, STATISTICS, Clause
from .tags import Tag, narrowed, tagged

_ECHO = {"do", "does", "did", "is", "was", "are", "were", "has", "have", "had"}
_ABSENCE = (*CALLS, *NEGATIONS, *NOUNS, "make", "present", "skip", "direct", "some", "something")
_ONE_THING = (
    *PROPERTIES,
    *QUANTIFIERS,
    *NOUNS,
    *HOW_MANY,
    *STATISTICS,
    "took",
    "time",
    "verb",
    "present",
    "call",
    "receive",
)
_LINKS = ("before", "after", "until")


def sentences(text: str, phrases: Phrases, names_first: bool) -> list[str] | None:
    """None unless every word has a class and exactly one frame fits each clause."""
    tags = tagged(text, phrases, names_first)
    if not tags or (
        re.match(r"(?:do|does|did|is|are|was|were) not ", text) and Clause(tags[2:4]).names[:1] == tags[2:3]
    ):
        return None  # to "didn't it fail?", yes and no mean the same
    if re.match(r"wh(?:at|ich|o|ere)\b", text):
        return None  # it asks for more than yes or no
    tags = _tidied(_with_only(tags), phrases)
    if any(tag.words.startswith(("writ", "wrote")) for tag in tags) and any(
        name.subject and phrases.is_database(name.subject) for name in Clause(tags).names
    ):
        return None  # not every call to a database is a write
    found: list[str] = []
    clauses = _completed(_pieces(tags))
    for clause in (_merged(_waiting(clause, phrases), phrases) for clause in clauses or ()):
        fitting = {said for frame in (*frames.FRAMES, *ordering.FRAMES) if (said := frame(clause))}
        # A word in no span may be an absent callee. Anywhere else it is more likely a word that has no class.
        guessed = any(name.subject and name.subject.kind == "unknown" for name in clause.names)
        unclear = clause.denials > 1 or 0 <= clause.at("never") < clause.at("all") > clause.at("name") + 2
        if unclear or len(fitting) != 1 or (guessed and not clause.fits(*_ABSENCE)):
            return None
        if not names_first and not clause.names:
            return None  # the word that was not taken as a name may have been the subject
        found += fitting.pop().split(" ; ")
    return list(dict.fromkeys(found)) or None


def _with_only(tags: list[Tag]) -> list[Tag]:
    """ "Just redis" and "redis and nothing else" are "only redis"."""
    only = Tag("only", "only")
    kinds = [tag.kind for tag in tags]
    if kinds[-3:] == ["joint", "nothing", "else"] and "name" in kinds:
        last = len(kinds) - 1 - kinds[::-1].index("name")
        return [*tags[:last], only, *tags[last:-3]]
    return [only if tag.words == "just" and kinds[at + 1 : at + 2] == ["name"] else tag for at, tag in enumerate(tags)]


def _waiting(c: Clause, phrases: Phrases) -> Clause:
    """One waits for what it calls, or else to start after it."""
    if not c.has("wait") or len(c.names) != 2 or not (a := c.names[0].subject) or not (b := c.names[1].subject):
        return Clause([Tag("took", tag.words) if tag.kind == "wait" else tag for tag in c.tags])
    at = c.at("wait")
    if phrases.vocabulary.has(t.Join(a.whole, ">>", b.whole)):
        return Clause([*c.tags[:at], Tag("call" if c.has("time") else "reach", "calls"), *c.tags[at + 1 :]])
    return Clause([*c.tags[:at], Tag("start", "starts"), Tag("after", "after"), *c.tags[at + 1 :], Tag("end", "ends")])


def _merged(c: Clause, phrases: Phrases) -> Clause:
    """With no relation between them, two names are an operation and its place: "GetCart failed in checkout"."""
    if len(c.names) != 2 or not c.fits(*_ONE_THING) or (c.has(*STATISTICS) and not c.has("time")):
        return c
    first, second = c.names
    between = Clause(c.tags[c.tags.index(first) : c.tags.index(second)])
    if between.has("call") and c.marker(second) not in ("in", "of"):
        return c
    both = narrowed(first, second, phrases) or narrowed(second, first, phrases)
    return Clause([both if tag == first else tag for tag in c.tags if tag != second]) if both else c


def _tidied(tags: list[Tag], phrases: Phrases) -> list[Tag]:
    """Join what is one thing: "a or b", any list after "only", and a query with no other name."""
    names = Clause(tags).names
    one_set = Clause(tags).has("only", "except") or (
        0 <= Clause(tags).at("all") < Clause(tags).at("fail") < Clause(tags).at("name")
    )
    found: list[Tag] = []
    for at, tag in enumerate(tags):
        is_noun = not Clause(tags[at:]).names or at == 0 or tags[at - 1].kind in ("number", "never", "all", "some")
        about_database = any(name.subject and phrases.is_database(name.subject) for name in names)
        if tag.words in ("query", "queries") and is_noun and not about_database and (query := phrases.subject("query")):
            tag = Tag("name", phrases.alias(query), query)
        recent = [other for other in found if other.kind not in ("filler", "service")][-2:]
        rest = [other.words if other.kind != "name" else "name" for other in tags[at:] if other.kind != "filler"]
        in_list = re.match(r"(?:name , )*name (?:, )?n?or name", " ".join(rest))
        joints = ("or", "nor", *["and", ","] * one_set, *[","] * bool(in_list))
        listed = len(recent) == 2 and recent[1].words in joints
        ends = all(other.kind in (*LITTLE, *NOUNS, "joint", "name") for other in tags[at + 1 :]) or not one_set
        ends = ends or not Clause(found).has(*PROPERTIES, *CALLS)
        if (
            listed
            and ends
            and tag.subject
            and recent[0].subject
            and (both := phrases.either(recent[0].subject, tag.subject))
        ):
            del found[len(found) - 1 - found[::-1].index(recent[0]) :]
            tag = Tag("name", phrases.alias(both), both)
        found.append(tag)
    return found


def _pieces(tags: list[Tag]) -> list[tuple[str, Clause]]:
    """Each clause with the joint before it. A relation that reaches across a joint keeps its two sides together."""
    cut: list[tuple[str, list[Tag]]] = [("", [])]
    for tag in tags:
        if tag.kind != "joint":
            cut[-1][1].append(tag)
        elif cut[-1][1]:
            cut.append((tag.words, []))
        else:
            cut[-1] = tag.words, []
    found: list[tuple[str, Clause]] = []
    for joint, part in cut:
        clause = Clause(part)
        if clause.fits("trace", "total") and not clause.names and not clause.has("thing"):
            continue  # "hey", "in this trace"
        if clause.words("ok", "never") in (["ok"], ["okay"], ["no"]) and len(part) == 1 and len(cut) > 1:
            continue  # "ok, ...", "..., no?"
        if found:
            last = found[-1][1]
            if last.has(*_LINKS) and len(last.names) == 1 and last.at(*_LINKS) < last.at("name") and clause.names:
                found[-1] = found[-1][0], Clause(part + last.tags)  # "before a, b runs"
                continue
            pair = (
                clause.has("parallel", "serial", "mutual") and len(clause.names) == 1 and last.fits("service", "call")
            )
            left_out = last.has("except") and last.fits("except", "service")  # "apart from redis, ..."
            if (
                pair
                or left_out
                or clause.at("then") in range(max(clause.at("name"), 0))
                or (last.fits("whole") and not last.names)
            ):
                found[-1] = found[-1][0], Clause([tag for tag in last.tags if not pair or tag.kind != "call"] + part)
                continue
        found.append((joint, clause))
    return [(joint, _simplified(clause)) for joint, clause in found]


def _simplified(c: Clause) -> Clause:
    """Leave out what is said twice: "worked without errors", "retried after an error"."""
    # To be unable to do something in time is not to, and otherwise it is to fail.
    tags = [Tag("not" if c.has("time") else "fail", "failed") if tag.kind == "unable" else tag for tag in c.tags]
    if c.has("ok") and 0 <= c.at("never") < c.at("fail") and c.at("ok") < c.at("never"):
        tags = [tag for tag in tags if tag.kind not in ("never", "fail", "some")]
    if 0 <= c.at("retry") < c.at("after") < c.at("fail") and not Clause(tags[c.at("after") :]).names:
        tags = tags[: c.at("after")]
    if c.at("not", "never") in range(c.at("skip")) and c.denials == 2:  # "does not bypass"
        tags = [Tag("reach", "reaches") if tag.kind == "skip" else tag for tag in tags if tag.kind not in NEGATIONS]
    if c.has("after") and c.at("then") > c.at("after") and len(c.names) == 2:  # "after a ends, then b starts"
        tags = [tag for tag in tags if tag.kind != "then"]
    if c.has("except") and c.has("else"):
        tags = [tag for tag in tags if tag.kind != "else"]
    return Clause(list(dict.fromkeys(tags)) if len(set(c.names)) < len(c.names) else tags)


def _completed(pieces: list[tuple[str, Clause]]) -> list[Clause] | None:
    """Each clause with what it leaves to its neighbours."""
    found: list[Clause] = []
    waiting: list[Clause] = []  # subjects whose verb is still to come
    topic: Clause | None = None  # "it was slow", whose limit is still to come
    for joint, c in pieces:
        last = found[-1] if found else None
        if topic:
            if not c.has("time", "range"):
                return None
            c, topic = (
                Clause(c.tags if c.names else [tag for tag in topic.tags if tag.kind not in NEGATIONS] + c.tags),
                None,
            )
        elif c.has("vague") and c.fits("vague", "took", "verb", "present", *NOUNS, *CALLS, *QUANTIFIERS, "whole"):
            if not (last and last.has("time") and not c.names):
                topic = c
            continue
        elif len(c.names) == 1 and c.fits("service", *NEGATIONS, *(["call"] * (not last))) and len(pieces) > 1:
            if not last and not c.denials:
                waiting.append(c)
                continue
            echo = last and _echo(last, c)
            if not echo:
                return None
            c = echo
        elif last and not (c := _continued(last, c, joint)).tags:
            return None
        if waiting and (not c.names or c.has("number", "only", "total") or c.at(*QUANTIFIERS) in range(c.at("name"))):
            if c.names or len(waiting) > 1:
                return None
            c, waiting = Clause(waiting[0].tags + c.tags), []  # "redis: no errors"
        found += [_swapped(c, c.names[0], other.names[0]) for other in waiting]
        found.append(c)
        waiting = []
    return None if waiting or topic else found


def _swapped(c: Clause, old: Tag, new: Tag) -> Clause:
    return Clause([new if tag == old else tag for tag in c.tags])


def _echo(last: Clause, c: Clause) -> Clause | None:
    """ "And so did payment", "but not cart", or one more in a list."""
    has_verb = bool(_ECHO & set(c.words("filler")))
    if not last.names or last.has("only", "number") or (has_verb and len(last.names) > 1):
        return None
    if last.denials and not c.denials and not has_verb:
        return None  # "never calls a and b" may mean either or both
    plain = [tag for tag in _swapped(last, last.names[-1], c.names[0]).tags if tag.kind not in NEGATIONS]
    if c.denials and Clause(plain).has("all", "some"):
        return None
    return Clause([Tag("not", "not")] * c.denials + plain)


def _continued(last: Clause, c: Clause, joint: str) -> Clause:
    """A clause with no subject has that of the one before. No tags at all means that it is unclear which."""
    if c.has("else") and c.denials and c.fits("else", "service", *NEGATIONS) and not c.names:  # "nothing else did"
        return Clause([Tag("only", "only"), *last.tags] if last.at("name") == 0 and not last.denials else [])
    if c.has("else") and c.has(*CALLS) and not c.names:
        return Clause([])
    if c.has("else"):
        if len(last.names) != 1 or c.names:
            return Clause([])
        return Clause([tag for tag in c.tags if tag.kind != "else"] + [Tag("except", "except"), last.names[0]])
    if not last.names:
        return c
    if c.names:
        leads = c.at(*CALLS, "make", "skip", "retry", *_LINKS) in range(c.at("name")) and len(c.names) == 1
        own = c.marker(c.names[0]) in ("by", "from") or {"we", "there"} & set(c.words("filler"))
        subjectless = leads and not own and not c.has("nothing", "something", "number", *PROPERTIES, "time")
        return Clause([last.names[0], *c.tags]) if subjectless else c
    everything = c.has("nothing", "everything", "something", "trace", "whole", "total", "service") and not c.has("it")
    if everything or ("the" in c.words("filler") and c.has("request")):
        return c if joint != "," or c.has("trace", "whole") else Clause([])
    if joint in ("and", "but", ";") and not c.has("it"):
        if c.has(*NOUNS) or {"we", "there"} & set(c.words("filler")):
            return c
        if c.tags[0].kind in ("never", "some", "number") and c.tags[0].words != "never":
            return Clause([])  # "cart is fine and no errors"
    if len(last.names) == 1:
        return Clause([last.names[0], *c.tags])
    ends = last.ends() if len(last.names) == 2 and not last.denials and not last.has(*_LINKS) else None
    if not ends or "it" in c.words("it"):
        return Clause([])
    return Clause([ends[0], Tag("call", "calls"), ends[1], *c.tags])
