"""How a change between two drafts is worded."""

from verify_tui.schema import Change

from .words import swaps_between

_MARKS = {"worse": "▼", "better": "▲", None: "◆"}
Marked = list[tuple[str, bool]]  # stretches of a text, and whether each is among the changed words


def change_mark(change: Change) -> str:
    return _MARKS[change.effect] if change.material else "·"


def change_title(change: Change) -> str:
    """An effect that no second witness tested is only ever likely."""
    effect = f", {'perhaps' if change.confidence == 'low' else 'likely'} {change.effect} for us" * bool(change.effect)
    return f"{change.where.capitalize()}, {change.kind}: {'material' if change.material else 'not material'}{effect}"


def changed_words(change: Change) -> tuple[Marked, Marked]:
    before, after = change.before or "", change.after or ""
    swaps = swaps_between(before, after)
    return _marked(before, [swap.old for swap in swaps]), _marked(after, [swap.new for swap in swaps])


def _marked(text: str, spans: list[tuple[int, int]]) -> Marked:
    cuts = [0, *(edge for span in spans for edge in span), len(text)]
    return [(words, bool(at % 2)) for at in range(len(cuts) - 1) if (words := text[cuts[at] : cuts[at + 1]])]
