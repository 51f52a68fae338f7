"""A query's set of log records as a rule's."""

from collections.abc import Callable
from functools import reduce

from ..rules import meanings as m
from ..rules import tree as t
from .attributes import containing
from .calls import spans_of
from .query import Query, flags_of, parts_of
from .states import state_of, value_of
from .terms import Terms

_TIMED_OUT = t.Compare("body", "=~", "(?i).*time[d _-]*out.*")
_THROWN = t.Compare("body", "=~", r".*(Exception|\w[a-z]Error\b|Traceback|panic:).*")


def _level(word: str, and_above: bool = True) -> t.Condition:
    levels = t.KEYWORDS["level"]
    return t.any_of(*(t.Compare("level", "=", own) for own in levels[levels.index(word) :][: None if and_above else 1]))


class Logs:
    def __init__(self, terms: Terms, spans: Callable[[Query], t.Spanset]) -> None:
        """`spans` gives the spans of an atom that only they can have, whose records are then meant."""
        self.terms, self._spans = terms, spans

    def are_meant(self, node: Query) -> bool:
        flags, export = flags_of(node), self.terms.vocabulary.export
        if "logs" in flags or parts_of(node, "level"):
            if export.logs or not (
                parts_of(node, "says") or self.terms.has(t.Selector(t.Compare("event.level", "!=", None)))
            ):
                return True
            self.terms.assumptions.append("The export has no log records, so the spans' events stand for them.")
            return False
        if not export.logs or parts_of(node, "call", "took", "code") or flags - {"spans", "failed", "exception"}:
            return False
        if not export.spans:
            return True
        if says := parts_of(node, "says"):
            return not self.terms.has(state_of(self.terms, says[0])) and self.terms.has(self.having(says[0]))
        if "exception" in flags:
            return not self.terms.has(m.WORDS["exceptions"]) and self.terms.has(t.Selector(_THROWN, logs=True))
        if (
            "failed" in flags
            and not any(source.has_status for source in export.sources if source.records)
            and not self.terms.mentions("spans?")
        ):
            self.terms.assumptions.append("No span has a status, so an error is a log record of level error.")
            self.terms.doubts += [gap.text for gap in export.gaps.no_status]
            return True
        return False

    def select(self, atoms: list[Query]) -> tuple[t.Spanset, t.Spanset]:
        """The records, and all that their writers wrote."""
        places = [atom for atom in atoms if atom.data == "term" and self._is_writer(atom)]
        scope = reduce(t.both, [t.EVERY_LOG, *map(self.having, places)])
        logs = reduce(t.both, [scope, *(self.having(atom) for atom in atoms if atom not in places)])
        return logs, scope

    def _is_writer(self, term: Query) -> bool:
        """A name that the export lacks is a missing writer, unless the logs have it as words."""
        typed = self.terms.text(term).casefold()
        said = t.Selector(t.Compare("body", "=~", containing(typed)), logs=True)
        return bool(self.terms.vocabulary.find(typed)) or not self.terms.has(said)

    def having(self, atom: Query) -> t.Spanset:
        word = str(atom.children[0])
        condition: t.Condition = t.TRUE
        match atom.data:
            case "either":
                return reduce(t.union, map(self.having, parts_of(atom)))
            case "negated":
                return t.Join(t.EVERY_LOG, "-", self.having(parts_of(atom)[0]))
            case "term" if self._is_writer(atom):
                name = self.terms.name(atom)
                if name.kind != "service":
                    return t.Join(spans_of(name), ">>", t.EVERY_LOG)
                condition = name.condition
            case "says" | "term":
                condition = self.terms.saying(atom.children[0], ("body",), logs=True)
            case "level":
                condition = _level(word, word == "error" or self.terms.instead(f"levels above {word} too"))
            case "value":
                condition = value_of(self.terms, atom, logs=True)
            case "flag" if word in ("failed", "ok"):
                condition = _level("error") if word == "failed" else t.Not(_level("error"))
            case "flag" if word in ("exception", "timeout"):
                condition = _TIMED_OUT if word == "timeout" else _THROWN
            case "flag" if word in ("logs", "spans", "events"):
                pass
            case _:
                return t.Join(self._spans(atom), ">>", t.EVERY_LOG)
        return t.Selector(condition, logs=True)
