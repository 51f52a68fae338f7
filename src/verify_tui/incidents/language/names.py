"""The services and operations in the spans, and which of them a typed name stands for."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property, lru_cache
from itertools import chain
from typing import Literal

from ..data import Export
from ..rules import tree as t
from ..rules.fields import peers, service_key, squash
from ..wording import listed, printable
from .technologies import technology

_SYNONYMS = {"authentication": "auth", "database": "db", "postgre": "postgresql", "mail": "email"}
_SYNONYMS |= {
    "auth": "authenticate",
    "authn": "auth",
    "pg": "postgres",
    "recs": "recommendation",
    "rec": "recommendation",
}
_SEGMENT_BREAK = re.compile(r"[\s/.:#]+")
_MAX_COMPARED = 2000  # names, when looking for near spellings


@dataclass(frozen=True)
class Name:
    label: str
    # A remote service recorded no spans: only its callers' spans name it.
    kind: Literal["service", "operation", "remote", "unknown"]
    condition: t.Condition
    remote: t.Condition | None = None  # for a service, the spans of others that say they call it
    assumptions: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()
    spans: t.Spanset | None = None  # in place of the condition, for a kind of span
    is_value: bool = False  # of an attribute, which may describe a whole request
    recorded: t.Condition | None = None  # for an attribute that is true or false, the spans that say which
    is_loose: bool = False  # only a part of the words was found, or only in some text


def one_of(field: str, values: Iterable[str]) -> t.Condition:
    return t.any_of(*(t.Compare(field, "=", value) for value in sorted(values)))


class Vocabulary:
    def __init__(self, export: Export, taught: Mapping[str, str] | None = None) -> None:
        """`taught` holds the project's own names for things, in lower case."""
        self.export, self.index, self.logs, self.taught = export, export.index, export.logs, taught or {}

    @cached_property
    def services(self) -> list[str]:
        return sorted(self.index.distinct(t.SERVICE) | {log.service for log in self.logs})

    @cached_property
    def operations(self) -> list[str]:
        return sorted(self.index.distinct("name"))

    @cached_property
    def peers(self) -> dict[str, dict[t.Compare, set[str]]]:
        """For the key of each callee that spans name: the tests that find those spans, and their services."""
        found: dict[str, dict[t.Compare, set[str]]] = defaultdict(lambda: defaultdict(set))
        recorded = set(map(service_key, self.index.distinct(t.SERVICE)))
        for span in self.index.spans:
            for rank, (name, test) in enumerate(peers(span)):
                # A further name, such as the shop in pay.shop.com, is not taken for a service that has its own spans.
                if (key := service_key(name)) != service_key(span.service) and not (rank and key in recorded):
                    found[key][test].add(span.service)
        return dict(found)

    @cached_property
    def _by_last_segment(self) -> dict[str, list[str]]:
        operations = defaultdict(list)
        for name in self.operations:
            operations[(_segments(name) or [""])[-1]].append(name)
        return dict(operations)

    @cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        operations = defaultdict(list)
        for name in self.operations:
            for stem in set(stems(name)):
                operations[stem].append(name)
        return dict(operations)

    @cached_property
    def attribute_keys(self) -> list[str]:
        return sorted({key for span in self.index.spans for key in span.attributes})

    def mention_of(self, words: str) -> str | None:
        """A URL, query, event or log line that has these words, quoted."""
        key = squash(words)
        spans = self.index.spans
        texts = chain(
            (text for span in spans for text in (span.status_message, *span.attributes.values())),
            (text for span in spans for event in span.events for text in (event.name, *event.attributes.values())),
        )
        everything = chain(texts, (log.body for log in self.logs))
        return next((f"“{text}”" for text in everything if isinstance(text, str) and key in squash(text)), None)

    def has(self, spans: t.Spanset) -> bool:
        return bool(self.export.index_for(spans).select(spans))

    def simplest(self, plain: t.Spanset, thorough: t.Spanset) -> t.Spanset:
        """The plain one if both pick the same spans here, since people have to read the rule."""
        index = self.export.index_for(thorough)
        return plain if index.marked(plain) == index.marked(thorough) else thorough

    def hosts(self, condition: t.Condition) -> set[str]:
        return {self.index.spans[row].service for row in self.index.select(t.Selector(condition))}

    def outgoing(self, keys: Iterable[str]) -> t.Condition | None:
        """The spans that say they call one of these."""
        tests = [test for key in keys for test in self.peers.get(key, ())]
        if not tests:
            return None
        return t.all_of(t.any_of(*tests), t.Compare("kind", "!=", "server"), t.Compare("kind", "!=", "consumer"))

    def find(self, typed: str) -> list[Name]:
        """What a name may stand for, by the closest kind of match that has any. More than one is ambiguous."""
        if not squash(typed):
            return []
        if same := [name for name in self.services if name.casefold() == typed]:
            return [self._service(name) for name in same]
        if (meant := self.taught.get(typed, typed)) != typed and (found := Vocabulary(self.export).find(meant)):
            return [replace(name, assumptions=(), doubts=()) for name in found]
        if same := [name for name in self.operations if name.casefold() == typed]:
            return [_operation(same)]
        if not all(squash(word) for word in typed.split()):
            return []  # the looser matches below ignore punctuation, and a sign on its own means something
        if "/" in typed:  # a path, even if a service has the same word for a name
            return self._operations(typed) or self._at_path(typed) or self._parts_of_operations(typed)
        key = service_key(typed.rpartition(".")[2] if re.fullmatch(r"[\w.]+\.\w+service", typed) else typed)
        same = [name for name in self.services if service_key(name) == key]
        if same := same or [name for name in self.services if self._own_part(name) == key]:
            return [self._service(name) for name in same]
        operations = [] if typed.endswith(" service") else self._operations(typed)
        found = operations or self._other_services(typed, key)
        if all(name.kind == "remote" or typed.upper() in name.label.split() for name in found) and (
            marked := self._technology(typed)
        ):
            found = [self.marked(typed, t.any_of(marked, *(name.condition for name in found)))] * self.has(
                t.Selector(marked)
            ) or found
        if not found and not typed.endswith(" service"):
            found = self._parts_of_operations(typed)
        return found or (self.find(_SYNONYMS[key]) if key in _SYNONYMS else [])

    def entry_named(self, typed: str, service: Name) -> Name | None:
        """The one endpoint of another service that has this name: POST /checkout, for "checkout requests"."""
        named = self._operations(typed)
        entries = t.Selector(t.all_of(t.Compare("nestedSetParent", "<", 0), t.negate(service.condition)))
        return named[0] if len(named) == 1 and self.has(t.narrow(entries, named[0].condition)) else None

    def _own_part(self, service: str) -> str:
        """Its key without a first word that most services have, such as a product's initials."""
        first, *rest = words_of(service) or [""]
        return service_key("".join(rest)) if first == self._prefix else ""

    @cached_property
    def _prefix(self) -> str:
        firsts = Counter(word for service in self.services for word in words_of(service)[:1]).most_common(1)
        return next((word for word, count in firsts if count > max(len(self.services) / 2, 2)), "")

    def _technology(self, typed: str) -> t.Condition | None:
        return technology(typed, lambda: self.attribute_keys)

    def resembling(self, typed: str) -> list[Name]:
        """For a name that `find` does not know: the operations that have all of its words, in any order."""
        if marked := self._technology(typed):
            return [self.marked(typed, marked)]
        return self.doing(typed) if " " in typed and not re.search(r"\bservice\b", typed) else []

    def doing(self, typed: str) -> list[Name]:
        """The operations whose name has each of these words."""
        wanted = set(stems(re.sub(r"\bsent\b", "send", typed))) - {"the", "a", "an", "for"}
        if not wanted or not re.fullmatch(r"[a-z0-9 _-]+", typed):
            return []
        groups = defaultdict(list)
        for name in sorted({name for stem in wanted for name in self._by_stem.get(stem, ())})[:_MAX_COMPARED]:
            if wanted <= set(stems(name)):
                groups[_segments(name)[-1]].append(name)
        return [_operation(names, typed) for names in groups.values()]

    def marked(self, typed: str, marked: t.Condition) -> Name:
        meant = f"“{typed}” means the spans whose attributes or names mark them so."
        elsewhere = not self.has(t.Selector(marked)) and self.mention_of(typed)
        doubts = (f"No span is marked as {typed}, but the export has {elsewhere}.",) if elsewhere else ()
        return Name(typed, "remote", marked, assumptions=(meant,), doubts=doubts)

    def unknown(self, typed: str) -> Name:
        absent = f"No service or operation is called “{typed}”"
        near = self._near(typed)
        return Name(
            printable(typed),
            "unknown",
            t.any_of(t.Compare(t.SERVICE, "=", typed), t.Compare("name", "=", typed)),
            assumptions=(f"{absent}, and it goes by no other name here (services: {listed(self.services)}).",),
            doubts=(f"{absent}, but the spans have {listed(near)}.",) if near else (),
        )

    def _near(self, typed: str) -> list[str]:
        key = service_key(typed)
        names = [*self.services, *self.peers, *self.operations[:_MAX_COMPARED]]
        spellings = {part: name for name in reversed(names) for part in (service_key(name), *words_of(name))}
        near = [spellings[part] for part in get_close_matches(key, spellings, cutoff=0.75)]
        near += [name for part, name in spellings.items() if len(part) > 3 and (key in part or part in key)]
        if near:
            return sorted(set(near))
        return [text] if (text := self.mention_of(key)) else []

    def _service(self, name: str, *assumptions: str) -> Name:
        condition = t.Compare(t.SERVICE, "=", name)
        remote = self.outgoing([service_key(name)])
        return Name(
            printable(name), "service", condition, remote and t.all_of(remote, t.negate(condition)), assumptions
        )

    def _other_services(self, typed: str, key: str) -> list[Name]:
        """Services that have the name as part of theirs, and callees that recorded no spans."""
        partly = [name for name in self.services if key in _runs(name)]
        found = [self._service(name, f"“{typed}” means {printable(name)}.") for name in partly]
        callers = {service for services in self.peers.get(key, {}).values() for service in services}
        if callers - set(partly) and (remote := self.outgoing([key])):
            unseen = f"{typed} recorded no spans, so its callers' spans stand for it."
            found.append(Name(typed, "remote", remote, assumptions=(unseen,)))
        return found

    def _operations(self, typed: str) -> list[Name]:
        """Those whose name ends as typed: Charge for shop.PaymentService/Charge."""
        wanted, whole = _segments(typed), squash(typed)
        same = [name for name in self._by_last_segment.get(wanted[-1], ()) if _segments(name)[-len(wanted) :] == wanted]
        same = same or self._by_last_segment.get(whole) or self._by_last_segment.get(whole.removesuffix("s"), [])
        # The two halves of one call may spell its name differently, but Get of two services is two things.
        owners = defaultdict(list)
        for name in same:
            owners[next((part for part in _segments(name)[:-1] if part.endswith("service")), "")].append(name)
        return [_operation(names) for names in (owners.values() if len(owners.keys() - {""}) > 1 else [same]) if names]

    def _at_path(self, typed: str) -> list[Name]:
        """The spans that serve or call a path, whatever their names."""
        there = t.Compare("target", "=~", rf"(?i)(\w+://[^/]*)?{re.escape(typed)}/?(\?.*)?")
        return [Name(printable(typed), "operation", there)] if typed[0] == "/" and self.has(t.Selector(there)) else []

    def _parts_of_operations(self, typed: str) -> list[Name]:
        wanted = stems(typed)
        names = self._by_stem.get(wanted[0], ()) if wanted else ()
        names = [name for name in names if f" {' '.join(wanted)} " in f" {' '.join(stems(name))} "]
        # "Shipped" is ShipOrder, and not QuoteShipping.
        doing = [name for name in names if stems(name.rpartition("/")[2])[: len(wanted)] == wanted]
        groups = defaultdict(list)
        for name in doing if doing and typed.endswith("ed") else names:
            groups[_segments(name)[-1]].append(name)
        return [_operation(names, typed) for names in groups.values()]


def _operation(names: list[str], guessed_from: str = "") -> Name:
    label = printable(min(names, key=len))
    if not guessed_from:
        return Name(label, "operation", one_of("name", names))
    # One word of a long name may be the whole flow that it belongs to: "checkout" in user_checkout_multi.
    words = stems(label.rpartition("/")[2])
    slight = len(typed := stems(guessed_from)) == 1 and len(words) > 2 and typed[0] != words[0]
    doubts = (f"“{guessed_from}” is only a part of the name {label}.",) if slight else ()
    return Name(label, "operation", one_of("name", names), None, (f"“{guessed_from}” means {label}.",), doubts)


def _segments(name: str) -> list[str]:
    return [part for segment in _SEGMENT_BREAK.split(name) if (part := squash(segment))]


def words_of(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", name).casefold())


def _runs(name: str) -> set[str]:
    """The key of each run of words in a name."""
    words = [word for word in words_of(name)[:12] if word not in ("service", "svc")]
    return {service_key("".join(words[start:end])) for end in range(len(words) + 1) for start in range(end)}


def stems(name: str) -> list[str]:
    return [stem(word) for word in words_of(name)]


@lru_cache(maxsize=_MAX_COMPARED)
def stem(word: str) -> str:
    import Stemmer

    return str(Stemmer.Stemmer("english", 0).stemWord(word))
