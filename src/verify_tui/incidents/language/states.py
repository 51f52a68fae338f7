"""What a query can say of one span: how long it took, what it returned, what it holds."""

import re
from http import HTTPStatus

from verify_tui.chain import CannotDraft
from verify_tui.telemetry.conventions import GRPC_STATUS

from ..rules import meanings as m
from ..rules import tree as t
from ..wording import printable
from .attributes import containing
from .query import Query, parts_of, tokens_of
from .terms import Terms

_W = m.WORDS
_CODES = {status.phrase.casefold(): status.value for status in HTTPStatus if status >= 400}
_STATES = {"timeout": _W["timeouts"], "exception": _W["exceptions"], "slow": _W["slow"], "orphan": _W["orphans"]}
_STATES |= {"looped": _W["looped"], "delayed": _W["delayed"]}


def state_of(terms: Terms, atom: Query) -> t.Spanset:
    match atom.data, atom.children[0]:
        case "flag", word:
            unsettles = () if terms.mentions("^when|what time|how long") else (True, False)  # any limit moves a time
            if word == "slow" and terms.instead("a lower limit for slow, of 250 ms", unsettles):
                return t.union(_W["slow"], t.Selector(t.Compare("duration", ">", t.Duration(250 * t.NS_PER["ms"]))))
            if word == "delayed" and terms.instead("a wait of over 10 s"):
                return t.Selector(t.Compare("queueTime", ">", t.Duration(10 * t.NS_PER["s"])))
            return m.RETRIES if word == "retried" else _STATES.get(str(word), t.EVERY_SPAN)
        case "took", _:
            return _within("duration", terms.limits(tokens_of(parts_of(atom)[0]), t.Duration))
        case "waited", _:
            return _within("queueTime", terms.limits(tokens_of(parts_of(atom)[0]), t.Duration))
        case "code", word if not parts_of(atom):
            return _within("code", ((">=", int(str(word)[0]) * 100), ("<", int(str(word)[0]) * 100 + 100)))
        case "code", _:
            limits = terms.limits(tokens_of(parts_of(atom)[0]), float)
            return _within("code" if limits[0][1] not in range(17) else f"span.{GRPC_STATUS}", limits)
        case "says", _:
            said = terms.saying(atom.children[0], ("message", "target", "name"))
            code = _CODES.get(terms.text(atom.children[0]).casefold())
            return t.Selector(t.any_of(said, t.Compare("code", "=", code)) if code else said)
        case "level", word:
            return t.Selector(t.Compare("event.level", "=~", f"(?i){word}.*"))
    return t.Selector(value_of(terms, atom))


def _within(field: str, limits: t.Limits) -> t.Selector:
    return t.Selector(t.all_of(*(t.Compare(field, op, to) for op, to in limits if not isinstance(to, t.Scaled))))


def value_of(terms: Terms, atom: Query, logs: bool = False) -> t.Condition:
    key, *named = parts_of(atom)
    tokens = tokens_of(atom)
    said = containing(terms.text(named[0])) if named else ".*"
    numeric = not named and tokens[0] != "equal"
    field = terms.fields(key, numeric, lambda own: terms.has(t.Selector(t.Compare(own, "=~", said))))[0]
    field = f".{field.partition('.')[2]}" if logs else field
    if not named:
        unit = t.Duration if field == "duration" else float
        return _within(field, terms.limits(tokens, unit, field)).condition
    text = terms.text(named[0]).casefold()
    if tokens[0] not in ("equal", "about"):
        raise CannotDraft(f"“{printable(text)}” is no number, so nothing is above or below it.")
    if text in t.KEYWORDS.get(field, ()):
        return t.Compare(field, "=", text)
    exact = t.Compare(field, "=~", "(?i)" + re.escape(text).replace(r"\ ", r"[\W_]?"))
    loose = t.Compare(field, "=~", containing(text))
    if not terms.has(t.Selector(exact, logs)) and terms.has(t.Selector(loose, logs)):
        terms.assumptions.append(f"A value with “{printable(text)}” in it counts.")
        return loose
    return exact
