"""What a memo is made of, whatever its format. Every string in a block is plain text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

# Ink and paper for each confidence, and for a result that has none. A word always goes with the colour.
TONES = {
    "high": ("1B5E20", "E6F4EA"),
    "medium": ("7A4F00", "FFF4D6"),
    "low": ("A31515", "FDE8E8"),
    "ruled": ("14477A", "E4EEF9"),  # a person's own answer
    "none": ("3C4650", "EEF0F2"),
}
HIGHLIGHT = "FFF0A0"  # the paper under deciding words, which are also bold


@dataclass(frozen=True)
class Heading:
    level: int  # 1 is the title
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str
    label: str = ""  # in bold, before the text


@dataclass(frozen=True)
class Banner:
    text: str
    tone: str


@dataclass(frozen=True)
class Quote:
    source: str
    before: str  # line breaks are kept
    deciding: str = ""  # highlighted
    after: str = ""


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Cell:
    text: str
    tone: str = ""
    code: bool = False
    bold: Sequence[tuple[int, int]] = ()  # stretches of the text

    def stretches(self) -> list[tuple[str, bool]]:
        """Each with whether it is bold."""
        cuts = [0, *(edge for span in self.bold for edge in span), len(self.text)]
        return [(self.text[start:end], bool(at % 2)) for at, (start, end) in enumerate(pairwise(cuts)) if start < end]


def cell_of(stretches: Iterable[tuple[str, bool]], tone: str = "") -> Cell:
    text, bold = "", []
    for words, is_bold in stretches:
        bold += [(len(text), len(text) + len(words))] * is_bold
        text += words
    return Cell(text, tone, bold=bold)


@dataclass(frozen=True)
class Table:
    columns: dict[str, int]  # each heading, with its share of the width in percent
    rows: Sequence[Sequence[Cell]]


@dataclass(frozen=True)
class Piece:
    text: str
    tone: str = ""  # a piece that was checked has one, and a mark
    mark: str = ""
    comment: Sequence[str] = ()  # its paragraphs


@dataclass(frozen=True)
class Marked:
    """A line of an audited text."""

    pieces: Sequence[Piece]
    is_heading: bool = False


Block = Marked | Heading | Paragraph | Banner | Quote | Bullets | Table


@dataclass(frozen=True)
class Memo:
    title: str
    blocks: Sequence[Block]
