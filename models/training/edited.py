"""The written edits to real sentences."""

from build_examples import rows_of
from build_provisions import texts_of

READER_UNSEEN = 11  # the second reader is not trained on one contract in so many, which its weight is fitted on


def edits(data):
    """A row with no old words is a sentence that was added whole."""
    for row in rows_of("edits"):
        start, end = map(int, row["span"].split("-"))
        text = " ".join(texts_of(data, row["source"])[int(row["contract"])][start:end].split())
        start, end = map(int, (row["old"] or "0-0").split("-"))
        after = " ".join((text[:start] + row["new"] + text[end:]).split())
        yield row | {"before": text if row["old"] else "", "after": after}
