"""Which attribute some words name, and which spans hold some words."""

import re
from collections import defaultdict
from functools import cached_property

from ..rules import fields
from ..rules import tree as t
from ..rules.meanings import HTTP_STATUS_KEYS, QUERY_KEYS
from .names import Name, Vocabulary, stems

_INTRINSIC = {"status": "status", "kind": "kind", "span kind": "kind", "duration": "duration", "latency": "duration"}
_INTRINSIC |= {"status code": "code", "http status": "code", "service name": t.SERVICE, "span name": "name"}
_ALSO_CALLED = {"sql": QUERY_KEYS, "queri": QUERY_KEYS, "statement": QUERY_KEYS, "endpoint": ("http.route", "url.path")}
_ALSO_CALLED |= {"url": ("url.full", "http.url", "http.target"), "topic": ("messaging.destination.name",)}
_ALSO_CALLED |= {"queue": _ALSO_CALLED["topic"], "tabl": ("db.sql.table", "db.collection.name")}
_ALSO_CALLED |= {"host": ("server.address", "net.peer.name", "http.host", "peer.service", "host.name")}
_ALSO_CALLED |= {"db": ("db.system.name", "db.system", "db.namespace", "db.name"), "status": HTTP_STATUS_KEYS}
_SAME = {"input": "prompt", "output": "complet", "databas": "db"}
_ANYONE = {"user", "custom", "client", "account", "traffic"}  # whom a value describes
_FEW = 12  # an attribute with more values than this holds ids or prose, and no kinds
_SAMPLED = 5000
_STANDARD = (
    "http.",
    "db.",
    "rpc.",
    "messaging.",
    "net",
    "url.",
    "otel.",
    "span.",
    "error",
    "server.",
    "peer.",
    "code.",
)


def containing(words: str, anywhere: bool = False) -> str:
    """A pattern for a text with these words in it, whatever stands between them. The last may have an ending."""
    joined = r"[\W_]*".join(map(re.escape, re.findall(r"[^\W_]+", words))) or re.escape(words)
    if anywhere or not (joined[0].isascii() and joined[0].isalnum()):
        return f"(?i).*{joined}.*"
    start = rf"(.*[\W_])?(?i:{joined})" + rf"|.*[a-z]{joined[0].upper()}(?i:{joined[1:]})" * joined[0].isalpha()
    return f"({start})" + (r"(\D.*)?" if joined[-1].isdigit() else ".*")


class Attributes:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary

    @cached_property
    def fields(self) -> dict[str, str]:
        """The field of each key in the export."""
        spans, logs = self._vocabulary.index.spans, self._vocabulary.logs
        resources = {id(resource := span.resource): resource for span in spans}.values()
        found = {key: f".{key}" for log in logs for key in log.attributes}
        found |= {key: f"event.{key}" for span in spans for event in span.events for key in event.attributes}
        found |= {key: f"resource.{key}" for resource in resources for key in resource}
        return found | {key: f"span.{key}" for key in self._vocabulary.attribute_keys}

    def named(self, words: str) -> list[str]:
        """The fields that the words may mean, likeliest first."""
        if words in _INTRINSIC:
            return [_INTRINSIC[words]]
        plain = re.sub(r"^(?:span|resource)\.", "", words)
        if same := [field for key, field in self.fields.items() if key.casefold() in (words, plain)]:
            return same
        if self._vocabulary.has(t.Selector(t.Compare(f"span.{plain}", "!=", None))):  # under another of its names
            return [f"span.{plain}"]
        wanted = {_SAME.get(stem, stem) for stem in stems(plain)} - {"the", "of"}
        own = {key: [_SAME.get(stem, stem) for stem in stems(key)] for key in self.fields}
        keys = [key for key, parts in own.items() if wanted and wanted <= set(parts)]
        keys.sort(
            key=lambda key: (own[key][-1] not in {*wanted, "name", "id"}, "total" not in own[key], len(own[key]), key)
        )
        usual = [key for key in _ALSO_CALLED.get(min(wanted), ()) if key in own] if len(wanted) == 1 else []
        shorter = re.sub(r" (?:version|type|name|id|number|value|count)s?$", "", words)  # "firmware version"
        found = [self.fields[key] for key in dict.fromkeys([*usual, *keys])]
        return found or (self.named(shorter) if shorter != words else [])

    def is_numeric(self, field: str) -> bool:
        present = t.Selector(t.Compare(field, "!=", None))
        rows = self._vocabulary.index.select(present)[:50] if t.is_attribute(field) else ()
        return not rows or any(
            fields.amount([fields.values(self._vocabulary.index.spans[row], field)]) is not None for row in rows
        )

    @cached_property
    def _kinds(self) -> dict[str, list[t.Compare]]:
        """The tests for each word that is one of an attribute's few values."""
        spans, values = self._vocabulary.index.spans, defaultdict[str, set[str]](set)
        for span in spans[:: len(spans) // _SAMPLED + 1]:
            for key, value in span.attributes.items():
                if isinstance(value, str) and not key.startswith(_STANDARD):
                    values[key].add(value)
        tests = defaultdict(list)
        for key, own in sorted(values.items()):
            for value in sorted(own) if 1 < len(own) <= _FEW else ():
                tests[value.casefold()].append(t.Compare(f"span.{key}", "=", value))
        return {word: own for word, own in tests.items() if word.isalpha() and word not in ("true", "false")}

    def valued(self, word: str) -> Name | None:
        """The spans of a kind that the application itself records, such as a plan or a carrier."""
        if not (tests := self._kinds.get(word)):
            return None
        where = ", ".join(test.field.partition(".")[2] for test in tests[:3])
        return Name(
            word,
            "remote",
            t.any_of(*tests),
            assumptions=(f"“{word}” means the spans that have it in {where}.",),
            is_value=True,
        )

    def describing(self, words: str) -> Name | None:
        """For a value beside words of its key: "tv devices", where device.type is tv."""
        for word in words.split():
            others = set(stems(words)) - {*stems(word), *_ANYONE}
            if any(others <= set(stems(test.field)) for test in self._kinds.get(word, ())):
                return self.valued(word)
        return None

    def holding(self, words: str) -> Name | None:
        """The spans with these as a whole value, or else as whole words within one."""
        escaped = r"[\W_]?".join(map(re.escape, re.findall(r"[^\W_]+", words)))
        exact, within = f"(?i)\\W?{escaped}", rf"(?i)(.*[\W_])?{escaped}([\W_].*)?"
        key, holders = fields.squash(words), set[str]()
        for span in self._vocabulary.index.spans if len(key) > 2 else ():
            for scope, own in (("span", span.attributes), ("resource", span.resource)):
                holders.update(
                    f"{scope}.{name}" for name, value in own.items() if key in fields.squash(str(value)[:2000])
                )
        for pattern in (exact, within):
            tests = (
                t.Compare(field, "=~", pattern) for field in sorted(holders) if pattern == exact or field[0] == "s"
            )
            if found := [test for test in tests if self._vocabulary.has(t.Selector(test))]:
                where = ", ".join(test.field.partition(".")[2] for test in found[:3])
                return Name(
                    words,
                    "remote",
                    t.any_of(*found),
                    assumptions=(f"“{words}” means the spans that have it in {where}.",),
                    is_value=True,
                    is_loose=pattern == within,
                )
        return None
