"""Frames, as in `frames`, for order, overlap, rank, family, retries, messaging and texts."""

from itertools import pairwise

from .slots import ALL, CALLS, DOING, HOW_MANY, NEGATIONS, NOUNS, QUANTIFIERS, SOME, Clause
from .tags import Tag

_SIDE = (*DOING, *ALL, *SOME, "start", "fail", "first", "only")


def _side(tags: list[Tag]) -> str | None:
    """One of two things in order, with its verb."""
    c = Clause(tags)
    if len(c.names) != 1 or (c.has("start") and c.has("end")):
        return None
    returns = c.has("end") or any(word.startswith(("return", "respond", "answer")) for word in c.words("verb"))
    verb = "failed" if c.has("fail") else "finishes" if returns else "starts" if c.has("start") else "runs"
    return f"{'every ' * (0 <= c.at(*ALL) < c.at('name'))}{c.names[0].words} {verb}"


def _without_caller(c: Clause) -> tuple[Clause, list[str]]:
    """In "checkout calls cart before payment", the first name is only the caller."""
    first, verb = c.at("name"), c.at("make", *CALLS)
    rest = Clause(c.tags[first + 1 :])
    limit = min((at for kind in ("before", "after", "until", "then") if (at := rest.at(kind)) >= 0), default=None)
    if first < 0 or verb < first or not Clause(rest.tags[:limit]).names or rest.at("name") < verb - first:
        return c, []
    if c.denials or "by" in rest.kinds:
        return c, []
    return rest, [f"{c.names[0].words} reaches {rest.names[0].words}"]


def _order(c: Clause) -> str | None:
    links = [at for at, tag in enumerate(c.tags) if tag.kind in ("before", "after", "until", "then")]
    if not links or not c.fits(*_SIDE, "not", "never", "before", "after", "until", "then"):
        return None
    c, calls = _without_caller(c) if len(c.names) > len(links) + 1 else (c, [])
    links = [at for at, tag in enumerate(c.tags) if tag.kind in ("before", "after", "until", "then")]
    kinds = {c.tags[at].kind for at in links}
    sides = [c.tags[start + 1 : end] for start, end in pairwise([-1, *links, len(c.tags)])]
    if len(links) == 1 and len(c.names) == 2 and not Clause(sides[0]).names and kinds != {"then"}:
        joint = Clause(sides[1])  # "after login we load the cart": the first name is the one referred to
        cut = joint.tags.index(joint.names[1])
        if joint.at("start", "end", "fail") > joint.at("name") or joint.denials:
            return None
        sides = [joint.tags[cut:], joint.tags[:cut]]
    said = [_side(side) for side in sides]
    if None in said or (len(links) > 1 and (kinds != {"then"} or c.denials)):
        return None
    link = kinds.pop()
    if link == "until":
        return f"{said[0]} after {said[1]}" if c.denials else None
    if c.denials and (link == "then" or not Clause(sides[0]).denials):
        return None
    link = "after" if link == "after" else "before"
    pairs = [f"{a} {link} {b}" for a, b in pairwise(said)]
    if c.denials:
        name, verb = (said[0] or "").rsplit(" ", 1)
        return f"{name} never {verb} {link} {said[1]}"
    return " ; ".join(calls + pairs)


def _overlap(c: Clause) -> str | None:
    if c.has("parallel") == c.has("serial") or not c.fits(*DOING, *QUANTIFIERS, "parallel", "serial", "mutual"):
        return None
    together = c.has("parallel") != bool(c.denials)
    names = [name.words for name in c.names]
    ends = c.ends() if len(names) == 2 and c.at(*CALLS, "make") < c.tags.index(c.names[1]) else None
    if ends and c.at("parallel", "serial") not in range(c.at("name"), c.tags.index(c.names[1])):
        names = [f"calls from {ends[0].words} to {ends[1].words}"]
    if len(names) == 1 and not c.has(*ALL) and not c.is_outgoing():
        return f"{names[0]} run {'in parallel' if together else 'sequentially'}"
    if len(names) == 1 and not together and not c.denials:
        return f"{names[0]} run sequentially"
    return f"{names[0]} {'never ' * (not together)}overlaps {names[1]}" if len(names) == 2 else None


def _compared(c: Clause) -> str | None:
    op = c.comparison()
    if len(c.names) != 2 or op not in ("<", ">") or c.has("never", "nothing"):
        return None
    if not c.fits(*DOING, *ALL, *SOME, "not", "took", "slower", "faster", ">", "<", "average", "total", "fail"):
        return None
    a, b = (name.words for name in c.names)
    if c.has("slower", "faster", "took"):
        if c.has("fail") or c.at(*ALL, *SOME) in range(c.at("name") + 2):
            return None
        b = f"any {b}" if c.has(*ALL, *SOME) else b
        how = " on average" if c.has("average") else " in total" if c.has("total") else ""
        return f"{a} is {'not ' * c.denials}{'slower' if op == '>' else 'faster'} than {b}{how}"
    if c.denials or c.has(*ALL, *SOME, "make") or not {"more", "fewer", "less"} & set(c.words("<", ">")):
        return None
    noun = "errors" if c.has("fail") else "spans" if c.has("span") else "calls"
    return f"there are {'more' if op == '>' else 'fewer'} {a} {noun} than {b} {noun}"


def _ranked(c: Clause) -> str | None:
    if len(c.names) not in (1, 2) or c.has("never", "nothing"):
        return None
    name, no = c.names[0].words, "not " * c.denials
    if len(c.names) == 2 and c.has("slowest") != c.has("fastest") and c.fits(*DOING, "not", "slowest", "fastest"):
        ranked = Clause(c.tags[c.at("slowest", "fastest") :]).words("name")[:1]
        one = c.names[c.words("name")[:1] == ranked].words
        return f"the {'slowest' if c.has('slowest') else 'fastest'} {ranked[0]} is {no}{one}" if ranked else None
    if len(c.names) == 2:
        ends = c.ends() if c.has("first") != c.has("last") and c.fits(*DOING, "first", "last") else None
        return f"{ends[0].words} calls {ends[1].words} {c.words('first', 'last')[0]}" if ends else None
    if c.has("slowest") != c.has("fastest") and c.fits(*DOING, "not", "took", "slowest", "fastest", "all"):
        among = "service" if c.has("service") else "span"
        return f"{name} is {no}the {'slowest' if c.has('slowest') else 'fastest'} {among}"
    if c.has("root") and c.fits(*DOING, "not", "root", "start"):
        return f"{name} is {no}the root"
    if c.has("first") and c.has("fail") and c.fits(*DOING, "first", "fail"):
        return f"{name} failed first"
    if c.has("first") != c.has("last") and c.fits(*DOING, "not", "first", "last") and not c.has("end"):
        return f"{name} is {no}called {'first' if c.has('first') else 'last'}"
    if "most" in c.words("most") and c.has("fail", "span") and c.fits(*DOING, "most", "fail", *SOME, "all"):
        return f"{name} has the most {'errors' if c.has('fail') else 'spans'}" if c.at("name") < c.at("most") else None
    return None


def _family(c: Clause) -> str | None:
    kinds = [kind for kind in ("child", "parent", "below", "above") if c.has(kind)]
    kinds = kinds or ["below"] * bool({"under", "inside", "within", "below"} & set(c.words("<", "<=")))
    if len(c.names) != 2 or len(kinds) != 1:
        return None
    if not c.fits(*DOING, "not", "never", "all", "direct", kinds[0], "<", "<=") or (c.has("all") and c.denials):
        return None
    one, other = c.names
    link = c.at(kinds[0], "<", "<=")
    owned = (
        c.tags[link - 1].words in ("'s", "a")
        and c.has("child", "parent")
        and c.tags[link + 1 :][:1] != [Tag("of", "of")]
    )
    if link < c.tags.index(one) or (owned and link < c.tags.index(other)):
        one, other = other, one  # "the parent of a is b", "a's parent is b"
    elif link > c.tags.index(other) and not owned:
        return None
    words = {"child": "a child of", "parent": "the parent of", "below": "downstream of", "above": "upstream of"}
    return f"{'every ' * c.has('all')}{one.words} is {'not ' * c.denials}{words[kinds[0]]} {other.words}"


def _retried(c: Clause) -> str | None:
    count = c.how_many()
    if not c.has("retry") or count is None or not c.fits(*DOING, *NEGATIONS, *SOME, *HOW_MANY, "retry", "only"):
        return None
    if len(c.names) > 2 or (c.has("only") and not count):
        return None
    if not c.names:
        return f"there are {count or ('no' if c.denials else 'some')} retries"
    names = [name.words for name in (c.names[::-1] if c.has("by") else c.names)]
    how = f" {count} times" if count else ""
    return f"{names[0]} {'never ' * (c.denials and not count)}retried {' '.join(names[1:])}".strip() + how


def _messaging(c: Clause) -> str | None:
    count = c.how_many()
    sends = c.has("publish") or (c.has("make") and {"message", "messages"} & set(c.words("thing")))
    if not sends or count is None or len(c.names) != 1:
        return None
    if c.marker(c.names[0]) == "to" and c.fits(*NEGATIONS, *SOME, "publish", "make"):
        return f"there is {'no' if c.denials else 'a'} producer {c.names[0].words}"
    if not c.fits(*NEGATIONS, *SOME, *HOW_MANY, "publish", "make", "service") or c.marker(c.names[0]) in ("to", "from"):
        return None
    return f"there are {count or ('no' if c.denials else 'some')} producer spans in {c.names[0].words}"


def _mentioned(c: Clause) -> str | None:
    texts = c.words("text")
    if c.has("mention", "log") and not texts:
        texts = [f'"{kind}"' for kind in ("timeout", "retry") if c.has(kind)]
    allowed = (*DOING, *NEGATIONS, *SOME, "text", "mention", "log", "took", "exception", "~", "status")
    if (
        not texts
        or (len(texts) > 1 and c.denials)
        or len(c.names) > 1
        or not c.fits(*allowed, *(["timeout", "retry"] * (not c.has("text"))))
    ):
        return None
    who = c.names[0].words if c.names else ""
    verb = f"{who} logs {'never ' * c.denials}mention" if c.has("log") else ""
    verb = verb or (f"no {who or 'span'} mentions" if c.denials else f"{who or 'some span'} mentions")
    return " ; ".join(f"{verb.strip()} {text}" for text in texts)


def _logged(c: Clause) -> str | None:
    count = c.how_many()
    if not c.has("log") or count is None or len(c.names) > 1:
        return None
    if not c.fits(*DOING - NOUNS, *NEGATIONS, *SOME, *HOW_MANY, "log", "fail", "service", "warning"):
        return None
    level = " or ".join(word for kind, word in (("fail", "error"), ("warning", "warning")) if c.has(kind))
    by = f" by {c.names[0].words}" if c.names else ""
    return f"{count or ('no' if c.denials else 'some')} {level} logs{by}".replace("  ", " ")


def _spread(c: Clause) -> str | None:
    if len(c.names) != 2 or not c.has("fail") or not c.fits(*NOUNS, "spread", "fail", "not", "never"):
        return None
    if c.at("spread") not in range(c.at("name"), c.tags.index(c.names[1])) or c.marker(c.names[1]) != "to":
        return None
    return f"failed {c.names[0].words} is {'not ' * c.denials}downstream of failed {c.names[1].words}"


FRAMES = (_spread, _order, _overlap, _compared, _ranked, _family, _retried, _messaging, _mentioned, _logged)
