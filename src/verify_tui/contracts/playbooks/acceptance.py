"""Whether an answer is one that a playbook accepts."""

from collections.abc import Sequence

from ..text.words import keywords
from ..values.comparison import compare, parse_limit
from ..values.places import find_places
from ..values.quantities import find_quantities

_NO_MEANING = keywords("law laws court state")


def meets(answer: str, limit: str, accepted: Sequence[str]) -> bool | None:
    """None if code cannot tell, as when other words may say the same."""
    found = [_is(answer, one) for one in ([limit] if limit else accepted)]
    return True if any(found) else None if None in found else False


def _is(answer: str, wanted: str) -> bool | None:
    bound, figures = parse_limit(wanted), [one for one in find_quantities(answer) if one.kind != "count"]
    if bound:
        holds = {compare(one, bound).holds for one in figures}
        return holds.pop() if len(holds) == 1 else None
    ours, theirs = ([mention.place.jurisdiction for mention in find_places(text)] for text in (wanted, answer))
    if ours and theirs:
        inside = {any(place.lies_in(one) for one in ours) for place in theirs}
        return inside.pop() if len(inside) == 1 else None
    return True if keywords(answer) - _NO_MEANING == keywords(wanted) - _NO_MEANING != set() else None
