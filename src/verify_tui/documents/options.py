"""Tick boxes. Every format gives them as ☐ and ☒, and here an option that is not ticked stops being a term."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, pairwise

from .extract import Extract
from .lines import CELL_BREAK, Kind
from .markers import ARTICLE, DECIMAL, EMPTY_BOX, NUMBER, TICKED_BOX, read_marker
from .marks import Mark
from .paragraphs import Flow, Paragraph
from .wording import sentence_ends

NEARBY = 1_500  # characters within which a typed "[X]" shows that "[ ]" is a box and not a blank
MAX_UNDER_OPTION = 12  # paragraphs

Span = tuple[int, int]

_EMPTY, _TICKED = "☐□❑❏❒◻⬜▢🔲", "☒☑⊠✅🗹🗷◉⦿🔘"
_DRAWN = re.compile(f"[{_EMPTY}{_TICKED}]")
# These are boxes only beside one of the other kind: "[ ]" is also a blank, "[X]" a placeholder and "○" a bullet.
_TYPED_EMPTY, _TYPED_TICKED = (
    r"\[ ?_{0,3} ?\]|\( \)|[○◯]",
    r"\[ ?[xX✓✔√] ?\]|\( ?[X✓✔√] ?\)|\( x \)|(?<!_)_+ ?[xX✓✔√] ?_+",
)
_TYPED = re.compile(
    rf"{_TYPED_EMPTY}|(?P<ticked>{_TYPED_TICKED})|(?P<blank>(?<!_)_{{2,6}}(?= [^\W_]))|(?P<solid>[■●√✓✔])"
)
_OPENS_OPTION = re.compile(r"(?:\A|\n)(?:\S{1,6} )?\Z")
_HEADS_OPTION = re.compile(r"(?i)(?:option|alternative) \w{1,3}\b[^.]{0,60}\.?$|.*[:：]$")
_NAME = re.compile(r" ?(?:the )?[A-Z][\w'’-]*(?:(?: and| of| the)* [A-Z][\w'’-]*)*")


def without_unticked(flow: Flow, extract: Extract) -> Flow:
    boxes = _boxes(flow.text)
    if not boxes:
        return flow
    starts = [start for start, _, _ in boxes]
    edits: list[tuple[int, int, str]] = []
    done = 0
    for index, paragraph in enumerate(flow.paragraphs):
        own = boxes[bisect_right(starts, paragraph.start - 1) : bisect_right(starts, paragraph.end - 1)]
        spans = list(_unticked(flow.text, paragraph, own)) if own and paragraph.start >= done else []
        if spans and spans[-1][1] == paragraph.end:
            spans[-1] = spans[-1][0], _end_of_option(flow, index, flow.text[own[-1][1] : paragraph.end], starts)
        for start, end in spans:
            extract.marks.drop(_DRAWN.sub("", flow.text[start:end]), Mark.UNTICKED)
            edits.append((start, end, ""))
            done = end
        edits += [(start, end, TICKED_BOX) for start, end, is_ticked in own if is_ticked]
    if not any(is_ticked for _, _, is_ticked in boxes):
        extract.left_out.append("No box in it is ticked, so its options may not have been chosen yet.")
    return _edited(flow, sorted(edits))


def _boxes(text: str) -> list[tuple[int, int, bool]]:
    """Each box, and whether it is ticked."""
    boxes = [(match.start(), match.end(), match[0] in _TICKED) for match in _DRAWN.finditer(text)]
    typed = list(_TYPED.finditer(text))
    drawn_empty = [start for start, _, is_ticked in boxes if not is_ticked]
    ticks = sorted([m.start() for m in typed if m["ticked"]] + [start for start, _, is_ticked in boxes if is_ticked])
    ruled_ticks = [match.start() for match in typed if match[0][0] == "_" and match["ticked"]]
    empty = list(drawn_empty)
    for match in typed:
        start, before = match.start(), text[max(match.start() - 8, 0) : match.start()]
        if match["ticked"] or match["solid"] or before.endswith(("$", "£", "€")):
            continue
        opens = match[0][0] == "[" and _OPENS_OPTION.search(before) and re.match(" [A-Z]", text[match.end() :][:2])
        if opens or _is_near(start, ruled_ticks if match["blank"] else ticks):
            boxes.append((start, match.end(), False))
            empty.append(start)
    empty.sort()
    boxes += [
        (match.start(), match.end(), True)
        for match in typed
        if (match["ticked"] and _is_near(match.start(), empty))
        or (match["solid"] and _is_near(match.start(), drawn_empty))
    ]
    return sorted(boxes)


def _is_near(offset: int, others: list[int]) -> bool:
    at = bisect_right(others, offset)
    return any(abs(other - offset) < NEARBY for other in others[max(at - 1, 0) : at + 1])


def _unticked(text: str, paragraph: Paragraph, boxes: list[tuple[int, int, bool]]) -> Iterator[Span]:
    """The stretches of a paragraph or a row that belong to its empty boxes."""
    cuts = [paragraph.start + at for at, mark in enumerate(text[paragraph.start : paragraph.end]) if mark == CELL_BREAK]
    stands_alone = len(boxes) == 1 or all(text[end : end + 1] in ("", "\n", CELL_BREAK) for _, end, _ in boxes)
    is_beside_label = cuts and text[boxes[0][1] : boxes[0][1] + 1] in ("", "\n", CELL_BREAK)
    opens = _OPENS_OPTION.match(text[paragraph.start : boxes[0][0]])
    if stands_alone and (opens or is_beside_label) and not any(is_ticked for _, _, is_ticked in boxes):
        yield paragraph.start, paragraph.end
        return
    for before, end in pairwise([paragraph.start - 1, *cuts, paragraph.end]):
        start = before + 1
        own = [box for box in boxes if start <= box[0] < end]
        if len(own) == 1 and own[0][1] == end and cuts:  # a column of boxes, under its heading
            yield from [(max(before, paragraph.start), end)] * (not own[0][2])
        elif own and own[0][0] > start and not text[own[-1][1] : end].strip(" .;。"):
            yield from _before_boxes(text, start, own)
        elif own:
            yield from _after_boxes(text, start, end, own)


def _before_boxes(text: str, start: int, boxes: list[tuple[int, int, bool]]) -> Iterator[Span]:
    """As in "Renews? Yes ☐ No ☒"."""
    first = boxes[0][0]
    lead = text[start:first].rstrip(" :：")
    asked = start + max(lead.rfind(mark) for mark in ":：?？") + 1
    if asked == start and len(boxes) > 1:  # the first label is as long as the second
        count = len(text[boxes[0][1] : boxes[1][0]].split())
        asked = start + len(lead.rsplit(" ", count)[0]) * (lead.count(" ") >= count)
    asked = max([asked, *sentence_ends(text, start, first)])
    for label_start, (_, end, is_ticked) in zip([asked, *(end for _, end, _ in boxes)], boxes, strict=False):
        if not is_ticked:
            yield label_start, end


def _after_boxes(text: str, start: int, end: int, boxes: list[tuple[int, int, bool]]) -> Iterator[Span]:
    """As in "governed by ☐ English law ☒ Irish law"."""
    for (box, _, is_ticked), (following, _, _) in pairwise(boxes):
        if not is_ticked:
            yield box, following
    box, label, is_ticked = boxes[-1]
    if is_ticked:
        return
    lead = text[start : boxes[0][0]].rstrip()
    if len(lead) < 7 or lead.endswith((".", "。")):
        yield box, end
        return
    stop = min([*sentence_ends(text, label, end), end])
    stop -= text[stop - 1] in ".。"
    other = text[boxes[-2][1] : box].removesuffix("or ").strip(" /,;") if len(boxes) > 1 else ""
    joint = re.search(r"[ /,;]*(?:\bor )?$", text[max(start, box - 8) : box])
    yield box - len(joint[0] if joint else ""), label + _label_length(text[label:stop], other)


def _label_length(rest: str, other: str) -> int:
    """The sentence may go on after its last option, which is then like the one before: "☒ 30 ☐ 60 days from…"."""
    count = len(other.split())
    if not 0 < count <= 4 or rest.count(" ") <= count:
        return len(rest)
    if other[-1].isalpha() and other.split()[-1][0].isupper() and (name := _NAME.match(rest)):
        return name.end()
    words = re.match(rf"(?: ?\S+){{{count - other.endswith(' not')}}}(?: not\b)?", rest)
    return len(words[0].rstrip(",;")) if words else len(rest)


def _end_of_option(flow: Flow, index: int, label: str, boxes: list[int]) -> int:
    """An option that is only a name or a lead-in takes the paragraphs under it along."""
    end = flow.paragraphs[index].end
    if not _HEADS_OPTION.match(label.strip()) or re.match(r"(?i) ?other\b", label):
        return end
    for paragraph in flow.paragraphs[index + 1 : index + 1 + MAX_UNDER_OPTION]:
        markers = read_marker(flow.text[paragraph.start : paragraph.end])
        has_box = bisect_right(boxes, paragraph.end - 1) > bisect_right(boxes, paragraph.start - 1)
        is_clause = paragraph.kind is Kind.HEADING or (markers and markers[0].style in (NUMBER, DECIMAL, ARTICLE))
        if has_box or is_clause or (not markers and end > flow.paragraphs[index].end):
            break
        end = paragraph.end
    return end


def _edited(flow: Flow, edits: list[tuple[int, int, str]]) -> Flow:
    pieces = list(flow.text)
    for start, end, replacement in edits:
        if pieces[start]:
            pieces[start:end] = [replacement] + [""] * (end - start - 1)
        else:
            pieces[start:end] = [""] * (end - start)
    texts = [re.sub(" +", " ", "".join(pieces[one.start : one.end])).strip() for one in flow.paragraphs]
    kept = [(one, text) for one, text in zip(flow.paragraphs, texts, strict=True) if text.strip(" .;" + EMPTY_BOX)]
    starts = [0, *accumulate(len(text) + 1 for _, text in kept)]
    paragraphs = [
        Paragraph(start, start + len(text), one.kind) for start, (one, text) in zip(starts, kept, strict=False)
    ]
    old_starts = [one.start for one, _ in kept]
    whole = "\n".join(text for _, text in kept)

    def moved(offset: int) -> int:
        at = bisect_right(old_starts, offset) - 1
        if at < 0:
            return 0
        inside = offset - old_starts[at]
        return min(paragraphs[at].start + inside, paragraphs[at].end + 1, len(whole))

    return Flow(whole, paragraphs, [moved(offset) for offset in flow.page_starts])
