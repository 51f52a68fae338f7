"""What is filled in on a page: fields, typed text, and tick boxes with the ticks that were added to them."""

from ...extract import Extract
from ...layout import Piece
from ...markers import EMPTY_BOX, TICKED_BOX
from ...marks import Mark
from ...wording import has_verb
from .annotations import Annotation
from .drawing import Drawing
from .geometry import Box
from .sight import Sight
from .words import Word

FIELD_SIZE = 10
MOST_BOXES = 400
LARGEST_TICK = 30  # points
LONGEST_ENTRY = 8  # words; a text box with more, or with a verb, is someone's remark and not a blank filled in

Entry = tuple[str, Piece]  # with the name of its field

_TICKS = ("x", "X", "✓", "✔", "✗", "✘", "√", "•", "●", "■", "4", "8")  # the last two in a font of dingbats


def entries(
    words: list[Word],
    drawing: Drawing,
    annotations: list[Annotation],
    sight: Sight,
    turn: int,
    number: int,
    extract: Extract,
) -> list[Entry]:
    added = [one for one in annotations if _could_be_tick(one)][:MOST_BOXES]
    used: set[Annotation] = set()

    def is_ticked_over(box: Box) -> bool:
        over = {one for one in added if one.box.meets(box)}
        used.update(over)
        return bool(over)

    for word in words if added else ():
        if word.text[0] in "☐□❑" and is_ticked_over(word.box._replace(right=word.left + word.type.size)):
            word.text = TICKED_BOX + word.text[1:]
    boxes = {
        box: is_ticked_over(box) or is_inked for box, is_inked in _drawn_boxes(words, drawing, sight, turn).items()
    }
    found = [
        ("", Piece(TICKED_BOX if is_ticked else EMPTY_BOX, box.left, box.bottom - 1, box.height, box.right))
        for box, is_ticked in boxes.items()
    ]
    return found + _written_in([one for one in annotations if one not in used], words, number, extract)


def _could_be_tick(one: Annotation) -> bool:
    is_typed = one.kind in ("typed", "text box") and one.text in _TICKS
    return is_typed or (one.kind in ("pen", "stamp") and max(one.box.width, one.box.height) < LARGEST_TICK)


def _drawn_boxes(words: list[Word], drawing: Drawing, sight: Sight, turn: int) -> dict[Box, bool]:
    """Tick boxes that are drawn as shapes. A letter that stands in one is its tick, and is taken out."""
    found: dict[Box, bool] = {}
    has_square = False
    for square, is_round in sorted(drawing.squares[:MOST_BOXES], key=lambda pair: -pair[0].area):
        box = square.turned(turn)
        level = [word for word in words if box.top < word.middle[1] < box.bottom]
        inside = [word for word in level if box.holds(*word.middle)]
        is_tick = all(word.text in _TICKS for word in inside)
        if len(level) > len(inside) and is_tick and not any(other.holds(*box.middle) for other in found):
            found[box] = bool(inside) or sight.has_ink(square)
            has_square |= not is_round
            words[:] = [word for word in words if not any(word is one for one in inside)]
    # Shapes that are all solid, or circles that are all hollow, are bullets.
    return found if not all(found.values()) and (has_square or any(found.values())) else {}


def _written_in(annotations: list[Annotation], words: list[Word], number: int, extract: Extract) -> list[Entry]:
    """Each filled field and each text typed onto the page. The rest are comments."""
    found = []
    for one in (one for one in annotations if one.text):
        box, is_short = one.box, len(one.text.split()) <= LONGEST_ENTRY and not has_verb(one.text)
        is_entry = one.kind == "text box" and is_short and "?" not in one.text and _has_a_place(box, words)
        if one.kind in ("field", "typed", "inserted") or is_entry:
            baseline = min(box.bottom - 2, box.top + 1.4 * FIELD_SIZE)
            mark = Mark.INSERTED if one.kind == "inserted" else Mark.NONE
            right = min(box.right, Piece.estimated(one.text, box.left, 0, FIELD_SIZE).right)
            found.append((one.name, Piece(one.text, box.left, baseline, FIELD_SIZE, right, mark)))
            continue
        extract.marks.drop(one.text, Mark.WATERMARK if one.kind == "stamp" else Mark.COMMENT)
        if one.kind == "text box":
            extract.left_out.append(f"A text box added to page {number} was taken for a comment, and may be a term.")
    return found


def _has_a_place(box: Box, words: list[Word]) -> bool:
    """Whether it stands on a blank, in a gap, after a label or on a line of its own, and not in the margin."""
    level = [word for word in words if box.top < word.middle[1] < box.bottom]
    before = [word for word in level if word.left < box.left + FIELD_SIZE]
    if not before or any("__" in word.text and word.box.meets(box) for word in level):
        return not level or bool(before)
    is_short_line = before[-1].right < 0.8 * max(word.right for word in words)
    return before[-1].right < box.left + FIELD_SIZE and (len(level) > len(before) or is_short_line)
