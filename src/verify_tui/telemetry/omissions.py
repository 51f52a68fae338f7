"""What a reader leaves out of one file, gathered so that each cause is said once."""

from collections import defaultdict

from verify_tui.schema import Aspect, LeftOut

_MAX_PLACES = 5
_MAX_CAUSES = 20
# What it means when a span or a log record has one of these as unknown.
LACKS: dict[Aspect, str] = {
    "status": "a status that is not understood",
    "duration": "no valid duration",
    "time": "no time that can be placed",
    "level": "no level that is understood",
    "events": "events that were dropped before export",
    "attributes": "attributes that were dropped before export",
    "links": "links that were dropped before export",
}


class Omissions:
    def __init__(self, name: str) -> None:
        self.name = name
        self._places: dict[tuple[str, tuple[Aspect, ...]], list[str]] = defaultdict(list)

    def add(self, cause: str, hides: tuple[Aspect, ...] = (), place: str = "") -> None:
        """`place` is an instance of the cause, such as "line 7"."""
        if len(self._places) >= _MAX_CAUSES and (cause, hides) not in self._places:
            cause = "more was left out"
        self._places[cause, hides].append(place)

    def left_out(self) -> list[LeftOut]:
        found = []
        for (cause, hides), every in self._places.items():
            places = [place for place in dict.fromkeys(every) if place]
            rest = len(places) - _MAX_PLACES
            where = f" ({', '.join(places[:_MAX_PLACES])}{f' and {rest:,} more' * (rest > 0)})" if places else ""
            found.append(LeftOut(f"{self.name}: {cause}{where}.", hides))
        return found


def quoted(value: object, limit: int = 40) -> str:
    """A file's own words, made safe to stand in a sentence of ours."""
    text = str(value)
    return f"“{''.join(c if c.isprintable() else ' ' for c in text[:limit])}{'…' * (len(text) > limit)}”"
