"""One page of a PDF as lines: the words that show and are not struck out, with its fields filled in."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

from ...aligned import Table
from ...extract import PICTURE_HEIGHT, PICTURE_WIDTH, Extract
from ...layout import Row, fill_in
from ...lines import Kind, Line, clean
from ...marks import NOT_TERMS, Mark, Marks
from ...page_lines import page_lines
from ...paragraphs import join_lines
from ...symbols import UNREADABLE
from .annotations import Annotation
from .drawing import Drawing, drawing_of
from .forms import MOST_BOXES, entries
from .geometry import Box
from .marking import mark_balloons, mark_within, sorted_rules, strikes_among, with_strikes
from .rows import rows_in
from .ruled import Ruling, ruled_tables
from .sight import Sight
from .words import PageText, Word

STAMP_LENGTH = 300  # a scanned page may carry this much real text: a stamp, a caption, a signing service's id
SCAN_COVER = 0.25  # the share of a page that pictures must fill to be taken for a scan
LETTERHEAD = 200  # points that a picture may take up above a full first page
OUTLINE_CURVES = 500  # so many curves on a page without text are letters drawn as shapes

_OUT_OF_THE_WAY = Mark.HIDDEN | Mark.WATERMARK | Mark.COMMENT


@dataclass
class Page:
    lines: list[Line]
    cover: float  # the share of it that pictures fill
    curves: int
    has_text: bool  # that could be decoded, whether or not it counts
    is_empty: bool
    has_ocr_layer: bool

    @property
    def may_be_unread(self) -> bool:
        return self.is_unread(0)

    def is_unread(self, text_length: int) -> bool:
        """Whether the page may say more than was read. `text_length` leaves out its headers and footers."""
        if text_length >= STAMP_LENGTH:
            return False
        is_drawn = self.cover > (SCAN_COVER if text_length else 0.02) or self.curves > OUTLINE_CURVES
        return is_drawn or not self.has_text


def read_page(page: Any, number: int, annotations: list[Annotation], has_layers: bool, extract: Extract) -> Page:
    text, drawing, sight = PageText(page), drawing_of(page, has_layers), Sight(page)
    drawn = text.words()
    words = [] if _is_garbled(drawn) else drawn
    has_ocr_layer = sight.mark_hidden(words, drawing)
    turns = Counter(word.type.turn for word in words if not (word.mark or word.type.is_slanted))
    turn = max(turns, key=turns.__getitem__, default=0)
    annotations = [replace(one, box=one.box.turned(turn)) for one in annotations]
    for word in (word for word in words if word.type.is_slanted):
        word.mark |= Mark.WATERMARK
    main = [word for word in words if word.type.turn == turn]
    rules = [box.turned(turn) for box in drawing.rules]
    ruling = Ruling(rules)
    strikes, is_doubtful = sorted_rules(main, rules)
    strikes = [rule for rule in strikes if sight.shows(rule.turned(turn))]
    extract.left_out += [f"A line runs through text on page {number}, which may be struck out."] * is_doubtful
    main = with_strikes(main, strikes + strikes_among(annotations), text)
    mark_balloons(main, sight.edges.turned(turn).middle[0])
    mark_within(main, [one.box for one in annotations if one.kind == "cover"], Mark.HIDDEN)
    _account_for_drawings(main, drawing, annotations, turn, number, extract)
    fields = entries(main, drawing, annotations, sight, turn, number, extract)
    rows = _rows(main, extract.marks, rules[:MOST_BOXES])
    for name, value in fields:
        fill_in(rows, name, value)
    tables: list[Table] = []
    if ruling:
        rows, tables = ruled_tables(rows, ruling, lambda cell: _paragraphs(cell, number, extract.marks))
    lines = page_lines(rows, number, extract.marks, tables)
    for other in set(range(4)) - {turn}:  # such as a note along the margin
        aside = _rows([word for word in words if word.type.turn == other], extract.marks, [])
        lines += [replace(line, kind=Kind.ASIDE) for line in _paragraphs(aside, number, extract.marks)]
    cover = sum(box.area for box in drawing.pictures) / (sight.edges.area or 1)
    page.close()
    return Page(
        lines, cover, drawing.curves, bool(words or fields), not (drawn or cover or drawing.curves), has_ocr_layer
    )


def _is_garbled(words: list[Word]) -> bool:
    text = "".join(word.text for word in words)
    codes = 0 if text.isascii() else sum(letter == UNREADABLE or "\ue000" <= letter < "\uf900" for letter in text)
    return codes > len(text) * 0.3


def _rows(words: list[Word], marks: Marks, rules: list[Box]) -> list[Row]:
    """Struck words keep their place in a line. Others that do not count would only disturb the layout."""
    kept = []
    for word in words:
        if word.mark and word.mark & _OUT_OF_THE_WAY:  # few have any mark, and testing a flag is slow
            marks.drop(word.text, word.mark)
        else:
            kept.append(word)
    return rows_in(kept, rules)


def _paragraphs(rows: list[Row], number: int, marks: Marks) -> list[Line]:
    """Of a table's cell, or of another small block of text."""
    texts = (clean(marks.words((piece.text, piece.mark) for piece in row)) for row in rows)
    lines = [Line(text) for text in texts if text]
    return [Line(text, number, Kind.PARAGRAPH) for text in join_lines(lines, 1).text.split("\n") if text]


def _account_for_drawings(
    words: list[Word], drawing: Drawing, annotations: list[Annotation], turn: int, number: int, extract: Extract
) -> None:
    if mark_within(words, [box.turned(turn) for box in drawing.slashes[:20]], Mark.STRUCK, least=10):
        extract.left_out.append(f"Text on page {number} has a line drawn across it, and was taken as struck out.")
    shown = [word for word in words if not (word.mark and word.mark & NOT_TERMS)]
    for box in [one.box for one in annotations if one.kind == "pen"][:MOST_BOXES]:
        if sum(box.holds(*word.middle) for word in shown) > 2:
            extract.left_out.append(f"Pen marks over the text of page {number} were not read.")
    pictures = (box.turned(turn) for box in drawing.pictures)
    for box in [box for box in pictures if box.width >= PICTURE_WIDTH and box.height >= PICTURE_HEIGHT][:MOST_BOXES]:
        is_background = sum(box.holds(*word.middle) for word in words) > 2
        above, below = (sum(word.y < box.top for word in shown), sum(word.y > box.bottom for word in shown))
        is_letterhead = number == 1 and not above and box.height < LETTERHEAD and below > 100
        if not (is_background or is_letterhead or (box.height < 4 * PICTURE_HEIGHT and not (above and below))):
            extract.picture_pages.append(number)
