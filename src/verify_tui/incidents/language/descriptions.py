"""Traffic that is described and not named: "booking attempts" for POST /bookings, "downloads" for what is got."""

import re

from ..rules import meanings as m
from ..rules import tree as t
from ..wording import listed, printable
from .names import Name, Vocabulary, one_of, stems

_READS = frozenset(
    stems("download lookup read fetch view listing list load loading page search query check poll detail")
)
_WRITES = frozenset(stems("upload submission submit creation create write placement attempt new send"))
_GENERAL = frozenset(
    stems(
        "the a an our all of to request call traffic transaction operation endpoint flow api user customer client "
        "incoming inbound external http path route"
    )
)
_METHOD = re.compile(r"(?:HTTP )?(GET|HEAD|POST|PUT|PATCH|DELETE)\b")
_MOST_MEANT = 3


def described(typed: str, vocabulary: Vocabulary) -> Name | None:
    """The endpoints that have all of its nouns, in their own names or their service's, or else its last one."""
    words = [word for word in stems(typed) if word not in _GENERAL]
    if not words or not re.fullmatch(r"[a-z -]+", typed) or re.search(r"\bservice\b", typed):
        return None
    index = vocabulary.index
    entries = {index.spans[row].name for row in index.select(m.REQUESTS)}
    served = {(index.spans[row].name, index.spans[row].service) for row in index.select(m.INCOMING)}
    nouns = [word for word in words if word not in _READS | _WRITES]
    reads = None if len(nouns) == len(words) else any(word in _READS for word in words)

    def fit(name: str, service: str) -> tuple[int, ...]:
        own, method = stems(re.sub(r"\{\w*\}", "", _METHOD.sub("", name))), _METHOD.match(name)
        in_name = [word for word in words if _is_among(word, own)]
        known = [word for word in nouns if word in in_name or _is_among(word, stems(service))]
        is_so_done = bool(method) and method is not None and reads == (method[1] in ("GET", "HEAD"))
        is_other = reads is not None and bool(method) and not is_so_done and not set(in_name) - set(nouns)
        if is_other or len(known) < len(nouns) - 1 or not (in_name or (is_so_done and len(known) == len(nouns))):
            return ()
        return len(known), len(in_name), name in entries, -sum(word not in _GENERAL for word in own) * bool(in_name)

    fits = {name: own for name, service in sorted(served) if (own := fit(name, service))}
    names = [name for name, own in fits.items() if own == max(fits.values())]
    if not names or (nouns and len(names) > _MOST_MEANT):
        return None
    label, is_whole = listed([printable(name) for name in names]), fits[names[0]][0] == len(nouns)
    meant = f"“{printable(typed)}” means {label}."
    spans = t.both(m.INCOMING, t.Selector(one_of("name", names)))
    return Name(label, "operation", one_of("name", names), None, (meant,), spans=spans, is_loose=not is_whole)


def _is_among(word: str, others: list[str]) -> bool:
    """ "Playback" is among "play"."""
    return any(
        word == one or (min(len(word), len(one)) > 3 and (word.startswith(one) or one.startswith(word)))
        for one in others
    )
