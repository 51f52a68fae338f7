"""What the words of one clause stand for in an export, and what that takes on trust."""

import re
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal

from lark import Token

from verify_tui.chain import CannotDraft

from ..rules import tree as t
from ..wording import listed, printable
from .attributes import Attributes, containing
from .descriptions import described
from .linking import Slot
from .names import Name, Vocabulary, stems
from .query import Query, tokens_of
from .translation import Reading

_OPERATORS = {"over": ">", "under": "<", "least": ">=", "most": "<="}
_GENERIC = re.compile(
    r"^(?:the|an?|our|outbound|outgoing|inbound|incoming) "
    r"| (?:call|step|span|endpoint|operation|request|api|table|topic|queue|lookup)s?$"
)
_MOST_TRIED = 8
_UNIT_IN_KEY = {"s": "seconds?|secs?|s", "us": "us|micros", "ns": "ns|nanos"}


class Terms:
    """`other` is the one alternative meaning to take; all the others are only noted."""

    def __init__(
        self, vocabulary: Vocabulary, attributes: Attributes, slots: Mapping[str, Slot], sentence: str, other: str = ""
    ) -> None:
        self.vocabulary, self.attributes, self.slots = vocabulary, attributes, slots
        self._sentence, self._other = sentence, other
        self.alternatives: dict[str, tuple[tuple[bool, ...], bool]] = {}
        self.assumptions: list[str] = []
        self.doubts: list[str] = []
        self.misnamed: list[str] = []
        self.unknown: list[str] = []  # names that nothing has
        self.is_loose = False
        self.labels: dict[str, str] = {}

    def instead(self, meaning: str, unsettles: tuple[bool, ...] = (), stricter: bool = False) -> bool:
        """Note that the claim could be about this, and say whether it is to be read so now."""
        self.alternatives.setdefault(meaning, (unsettles, stricter))
        return meaning == self._other

    def reading(self, meaning: str, rule: t.Rule) -> Reading:
        return Reading(rule, meaning, *self.alternatives[meaning])

    def mentions(self, words: str) -> bool:
        """For a unit that the query language does not tell from its neighbour: spans and calls, seconds and minutes."""
        return bool(re.search(rf"\b(?:{words})\b", self._sentence))

    def has(self, spans: t.Spanset) -> bool:
        return self.vocabulary.has(spans)

    def text(self, term: Query | Token) -> str:
        token = term if isinstance(term, Token) else tokens_of(term)[0]
        return str(token) if token.type == "COPIED" else self.slots[token].text

    def saying(self, term: Query | Token, fields: Sequence[str], logs: bool = False) -> t.Condition:
        """That one of these fields has the words. Where none has, they may stand apart, or in any attribute."""

        def having(pattern: str) -> t.Condition:
            return t.any_of(*(t.Compare(field, "=~", pattern) for field in fields))

        words = self.text(term)
        exact = having(containing(words, anywhere=self.instead(f"“{printable(words)}” inside longer words too")))
        if self.has(t.Selector(exact, logs)):
            return exact
        if words.endswith("s") and self.has(t.Selector(singular := having(containing(words[:-1])), logs)):
            return singular
        apart = having("(?i).*" + "".join(rf"\b{re.escape(stem)}.*" for stem in stems(words) if len(stem) > 3))
        if sum(len(stem) > 3 for stem in stems(words)) > 1 and self.has(t.Selector(apart, logs)):
            self.assumptions.append(f"A text with the words of “{printable(words)}” in that order counts.")
            return apart
        if not logs and (held := self.attributes.holding(words.casefold())):
            self.assumptions += held.assumptions
            return held.condition
        return exact

    def name(self, term: Query) -> Name:
        typed, vocabulary = " ".join(self.text(term).casefold().split()), self.vocabulary
        is_key = tokens_of(term)[0].type == "KEY"
        found: list[Name] = []
        for words in () if is_key else dict.fromkeys([typed, _GENERIC.sub("", typed)]):
            found = found or vocabulary.find(words) or vocabulary.resembling(words)
        if len(found) > 1 and all(name.kind == "operation" for name in found):
            labels = listed([name.label for name in found])
            meant = f"“{printable(typed)}” means {labels}."
            found = [Name(typed, "operation", t.any_of(*(name.condition for name in found)), assumptions=(meant,))]
        if len(found) > 1:
            raise CannotDraft(
                f"“{printable(typed)}” could be {listed([name.label for name in found])}. Supply one of them."
            )
        token = re.escape(tokens_of(term)[0])
        if found and found[0].kind == "service" and self.mentions(f"{token} (?:requests?|that|came)"):
            entry = vocabulary.entry_named(typed, found[0])
            found = [entry] if entry and not self.instead(f"the service {found[0].label}") else found
        is_guess = found and found[0].kind == "operation" and found[0].assumptions
        if is_guess and (held := self.attributes.valued(_GENERIC.sub("", typed))):
            is_held = self.mentions(f"{re.escape(typed)} (?:requests?|traces?)")
            other = found[0].label if is_held else f"the spans with the value “{printable(typed)}”"
            found = [held] if is_held != self.instead(other) else found
        name = found[0] if found else self._by_content(typed, is_key) or vocabulary.unknown(typed)
        self.is_loose |= (
            name.is_loose or name.kind == "unknown" or (name.is_value and tokens_of(term)[0].type == "COPIED")
        )
        self.unknown += [typed] * (name.kind == "unknown")
        self.assumptions += name.assumptions
        (self.misnamed if name.kind == "unknown" else self.doubts).extend(name.doubts)
        self.labels[tokens_of(term)[0]] = name.label
        return name

    def _by_content(self, typed: str, is_key: bool) -> Name | None:
        plain = _GENERIC.sub("", typed)
        held, endpoint = (None, None) if is_key else (self.attributes.holding(plain), described(typed, self.vocabulary))
        if endpoint and not endpoint.is_loose and (not held or held.is_loose or "route" in held.assumptions[0]):
            return endpoint
        if held:
            return held
        said = t.Compare("message", "=~", containing(plain))
        if not is_key and self.has(t.Selector(said)):
            meant = f"“{printable(plain)}” means the spans that mention it."
            return Name(plain, "remote", said, assumptions=(meant,), is_loose=True)
        if fields := [field for field in self.attributes.named(typed) if t.is_attribute(field)]:
            meant = f"“{printable(typed)}” means the spans that have {listed(fields[:3])}."
            having = t.any_of(*(t.Compare(field, "!=", None) for field in fields[:3]))
            if self.has(t.Selector(is_so := t.Compare(fields[0], "=", True))):
                meant = f"“{printable(typed)}” means that {printable(fields[0])} is true."
                return Name(typed, "remote", is_so, assumptions=(meant,), recorded=having)
            return Name(typed, "remote", having, assumptions=() if is_key else (meant,))
        return None if is_key else self.attributes.describing(plain) or endpoint

    def fields(self, term: Query, numeric: bool = False, fits: Callable[[str], bool] = bool) -> list[str]:
        """The attribute that a term names, and then any others that it could. One that `fits` comes first."""
        typed = self.text(term).casefold()
        found = [field for field in self.attributes.named(typed) if not numeric or self.attributes.is_numeric(field)]
        if not found:
            what = "number" if numeric else "attribute"
            raise CannotDraft(
                f"“{printable(typed)}” was not understood: no span has such {'an' if what[0] == 'a' else 'a'} {what}."
            )
        found = list(filter(fits, found[:_MOST_TRIED])) or found
        if found[1:] and self.instead(printable(found[1])):
            found = found[1:]
        key = found[0].partition(".")[2]
        self.labels[tokens_of(term)[0]] = key or typed
        if key and key.casefold() != typed and not key.casefold().endswith(f".{typed}"):
            self.assumptions.append(f"“{printable(typed)}” means {printable(key)}.")
        return found

    def limits(self, tokens: list[Token], unit: type, field: str = "") -> t.Limits:
        """A figure that is simply stated is taken as rounded, unless it is a count."""
        word = tokens[0] if tokens[0].type in ("COMPARISON", "BETWEEN") else "equal"
        figures = [self._figure(token, unit, field) for token in tokens[tokens[0] == word :]]
        (number, step), low, high = figures[0], figures[0][0], figures[-1][0]

        def limit(op: str, value: Decimal) -> tuple[str, int | float | t.Duration | t.Instant]:
            if unit is not float:
                return op, unit(round(value))
            return op, int(value) if value == int(value) else float(value)

        if word in _OPERATORS:
            return (limit(_OPERATORS[word], number),)
        if unit is t.Instant and word != "between":
            slack = step * (word == "about" and not self.instead("that very minute or second"))
            return limit(">=", number - slack), limit("<", number + step + slack)
        if word == "about":
            slack = number / (4 if self.instead("a rougher figure", (True,)) else 10)
            low, high = number - slack, number + slack
        elif word == "equal":
            if unit is float and step == 1 and tokens[-1].type not in ("PERCENT", "HALF"):
                return (limit("=", number),)
            is_rough = self.instead("a figure that was rounded more roughly", (True,))
            slack = max(min(step, number / 2), number / 20) if is_rough else min(step / 2, number / 20)
            slack *= tokens[-1].type != "PERCENT" or number != 100
            low, high = number - slack, number + slack
        return limit(">=", low), limit("<=", high)

    def _figure(self, token: Token, unit: type, field: str) -> tuple[Decimal, Decimal]:
        slot = self.slots.get(token) or Slot("num", token, Decimal(50 if token == "half" else token))
        if slot.kind == "dur" and unit is float and t.is_attribute(field):  # a time in an attribute is a bare number
            own = next((own for own, ends in _UNIT_IN_KEY.items() if re.search(rf"[._](?:{ends})$", field)), "ms")
            self.assumptions.append(f"{printable(field)} is in {own}.")
            return slot.number / t.NS_PER[own], slot.step / t.NS_PER[own]
        if t.is_attribute(field) and slot.kind == "percent" and not self.has(t.Selector(t.Compare(field, ">", 1))):
            self.assumptions.append(f"{printable(field)} is a fraction of 1.")
            return slot.number / 100, slot.step / 100
        sized = re.search(rf"\b{re.escape(token)} ([kmg])(i?)b\b", self._sentence)
        if sized and t.is_attribute(field) and not field.casefold().endswith(f"{sized[1]}{sized[2]}b"):
            self.assumptions.append(f"{printable(field)} is in bytes.")
            scale = (1024 if sized[2] else 1000) ** ("kmg".index(sized[1]) + 1)
            return slot.number * scale, slot.step * scale
        wanted = "dur" if unit is t.Duration else "clock" if unit is t.Instant else ""
        if slot.kind != wanted and (wanted or slot.kind in ("dur", "clock")) and slot.number:
            needs = {"dur": "a duration, such as 250 ms", "clock": "a time, such as 14:05"}.get(
                wanted or "", "a number"
            )
            raise CannotDraft(f"“{printable(slot.text)}” was not understood here. Supply {needs}.")
        return slot.number, slot.step
