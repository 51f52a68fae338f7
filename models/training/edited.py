"""The written edits to real sentences."""

from build_examples import rows_of
from build_provisions import texts_of

from verify_tui.contracts.witnesses.edits import figures_changed, rise_of
from verify_tui.presentation import swaps_between

READER_UNSEEN = 11  # the second reader is not trained on one contract in so many
_AROUND = 25  # words


def edits(data):
    """A row with no old words is a sentence that was added whole."""
    for row in rows_of("edits"):
        start, end = map(int, row["span"].split("-"))
        text = " ".join(texts_of(data, row["source"])[int(row["contract"])][start:end].split())
        start, end = map(int, (row["old"] or "0-0").split("-"))
        after = " ".join((text[:start] + row["new"] + text[end:]).split())
        yield row | {"before": text if row["old"] else "", "after": after}


def as_redline(before: str, after: str) -> str:
    """How the second reader is shown an edit in training."""
    parts, at = [], 0
    for swap in swaps_between(before, after):
        old, new = before[slice(*swap.old)], after[slice(*swap.new)]
        parts += [
            _shortened(before[at : swap.old[0]]),
            old and f"[deleted: {_shortened(old)}]",
            new and f"[inserted: {_shortened(new)}]",
        ]
        at = swap.old[1]
    rises = [(old, new, rise_of(old, new)) for old, new in figures_changed(before, after)]
    parts += [
        " ".join(before[at:].split()[:_AROUND]),
        *(f"{new} is {'more' if rise > 0 else 'less'} than {old}." for old, new, rise in rises[:2] if rise),
    ]
    return " ".join(filter(None, parts))


def good_for(party: str) -> str:
    return f"The change is good for {party}."


def _shortened(text: str) -> str:
    words = text.split()
    return " ".join(words if len(words) < 3 * _AROUND else [*words[:_AROUND], "...", *words[-_AROUND:]])
