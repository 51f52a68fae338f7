"""The tags of one clause, and what can be read off them whatever their order."""

from ..rules import tree as t
from .tags import COMPARISONS, Tag

LITTLE = {"filler", "it", "by", "from", "to", "in", "of", "thing"}
COPULAS = {"is", "are", "was", "were"}
NEGATIONS = {"not", "never", "nothing"}
NOUNS = {"span", "request", "service", "trace"}
CALLS = {"call", "fetch", "reach"}
PROPERTIES = {"fail", "threw", "ok", "timeout", "exception", "code", "text"}
ALL, SOME = {"all", "everything"}, {"some", "something"}
HOW_MANY = {"number", "several", "most", "half", "total", *COMPARISONS}
DOING = {"verb", "present", "make", "receive", "end", *CALLS, *NOUNS}
QUANTIFIERS = NEGATIONS | ALL | SOME
STATISTICS = {"percentile", "average", "median", "slowest", "fastest"}


class Clause:
    def __init__(self, tags: list[Tag]) -> None:
        self.tags = tags
        self.kinds = {tag.kind for tag in tags}
        self.names = [tag for tag in tags if tag.kind == "name"]
        self.denials = sum(tag.kind in NEGATIONS or tag.kind == "skip" for tag in tags)

    def has(self, *kinds: str) -> bool:
        return not self.kinds.isdisjoint(kinds)

    def fits(self, *kinds: str) -> bool:
        return self.kinds <= {*LITTLE, "name", *kinds}

    def words(self, *kinds: str) -> list[str]:
        return [tag.words for tag in self.tags if tag.kind in kinds]

    def at(self, *kinds: str) -> int:
        return next((at for at, tag in enumerate(self.tags) if tag.kind in kinds), -1)

    def marker(self, name: Tag) -> str:
        """The class of the word that leads to a name."""
        passed = {"filler", "only", "direct", *ALL, *SOME}
        return next((tag.kind for tag in reversed(self.tags[: self.tags.index(name)]) if tag.kind not in passed), "")

    def comparison(self) -> str | None:
        """ "" if there is none, and None if there are two."""
        ops = {{"slower": ">", "faster": "<"}.get(kind, kind) for kind in self.kinds} & COMPARISONS.keys()
        ops = ops - {"~"} or ops  # "about" is also a preposition, and adds nothing to "under"
        return None if len(ops) > 1 else next(iter(ops), "")

    def how_many(self) -> str | None:
        """The count or share, with any negation taken into it. "" if there is none."""
        numbers, op = self.words("number", "several", "most", "half"), self.comparison()
        if not numbers:
            return ""
        if len(numbers) > 1 or op is None or self.has(*ALL):
            return None
        number = "50%" if self.has("most", "half") else "1" if self.has("several") else numbers[0]
        op = op or (">" if self.has("most", "several") else "=")
        if self.denials and (op in "=~" or self.has("nothing", "service", "trace")):
            return None  # "never twice" forbids three as well, and "no service has 3" is not a total
        op = t.OPPOSITE[op] if self.denials else op
        return number if op == "=" and "%" in number else f"{COMPARISONS[op]} {number}"

    def saying(self, subject: str, predicate: str, usually: str) -> str:
        """With the quantifier and negation. `usually` is the quantifier where there is no name, and none is said."""
        denial, every = self.at(*NEGATIONS), self.at(*ALL)
        if denial >= 0 and 0 <= denial < every:
            return f"not every {subject} {predicate}"
        if self.has("never", "nothing") and self.at("some") not in range(denial):
            return f"no {subject} {predicate}"
        if denial >= 0 and self.has(*SOME):
            return f"some {subject} did not {predicate}" if self.at(*SOME) < denial else f"no {subject} {predicate}"
        quantifier = "every" if every >= 0 else "some" if self.has(*SOME) else ""
        quantifier = quantifier or ("" if self.names or subject == "the trace" else "every" if denial >= 0 else usually)
        return f"{quantifier} {subject} {'did not ' * (denial >= 0)}{predicate}".strip()

    def ends(self) -> tuple[Tag, Tag] | None:
        """The caller and the callee."""
        first, second = self.names
        marks = self.marker(first), self.marker(second)
        between = Clause(self.tags[self.tags.index(first) + 1 : self.tags.index(second)])
        answered = any(word.startswith(("respon", "repl")) for word in self.words("request"))
        if answered and marks[1] == "to":
            return second, first
        if marks[1] == "from" and (answered or self.has("fetch") or not between.has("call", "request", "reach")):
            return (first, second) if marks[0] not in ("to", "by") and not self.has("receive") else None
        if marks[0] in ("by", "from"):
            return (first, second) if marks[1] not in ("by", "from") else None
        if marks[1] in ("by", "from") or (marks[1] == "in" and between.has("call") and not self.has("make")):
            return second, first
        if self.is_cleft():
            return second, first
        if marks[0] == "to":
            return None
        if marks[1] == "to" and self.has("code") and not self.has("request", *CALLS):
            return second, first  # a response goes to the caller
        if marks[1] == "to" and self.has("make", "request", *CALLS):
            return first, second
        if "for" in between.words("of") or between.has("receive"):
            return None
        return (first, second) if between.has("make", "skip", *CALLS) else None

    def is_cleft(self) -> bool:
        """The callee comes first in "the caller of b is a" and in "b is what a calls"."""
        first, second = (self.tags.index(name) for name in self.names)
        words = [tag.words for tag in self.tags]
        between = Clause(self.tags[first + 1 : second])
        if not COPULAS & set(words[first:second]) or not between.fits("only", "service") or between.has("to", "in"):
            return False
        return self.at(*CALLS) in range(first) or (self.at(*CALLS) > second and self.at(*CALLS) == len(words) - 1)

    def subject(self) -> str | None:
        """What a property or a duration is said of."""
        if len(self.names) == 2:
            # In "a's errors hit b" it is the errors that act.
            acting = self.at("name") < self.at("fail") < self.at(*CALLS) and self.words("fail")[0].endswith("s")
            ends = self.ends() if not self.has("reach", "except") and not acting else None
            return f"calls from {ends[0].words} to {ends[1].words}" if ends else None
        if not self.names:
            if self.has("root"):
                return "root span"
            nouns = [noun for noun in ("service", "span", "request", "trace") if noun in self.kinds]
            if nouns == ["trace"] and self.has("nothing", "everything", "something", "call"):
                return "span"
            if self.has("except") or (self.has("thing") and not self.has("code")):
                return None
            return "call" if self.has("call") else next(iter(nouns), "span")
        name = self.names[0]
        if len(self.names) > 2:
            return None
        if self.has("except"):
            return f"span except {name.words}" if self.marker(name) == "except" else None
        if self.is_outgoing():
            return f"calls from {name.words}"
        return f"{name.words} span" if self.has("span") else name.words

    def is_outgoing(self) -> bool:
        """Whether the calls of the one name are those that it makes."""
        name = self.names[0]
        rest = Clause(self.tags[self.tags.index(name) + 1 :])
        if not name.subject or name.subject.kind != "service" or not self.has("call", "request", "outgoing"):
            return False
        if self.has("outgoing") or (self.marker(name) in ("by", "from") and not self.has("request")):
            return True
        return 0 <= rest.at("make") < rest.at("call", "request")
