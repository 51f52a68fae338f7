"""An option that is not ticked stops being a term. Here it is settled how far each option reaches."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, groupby, pairwise

from .boxes import Box, boxes_by_paragraph
from .extract import Extract
from .lines import CELL_BREAK, Kind
from .markers import ARTICLE, DECIMAL, EMPTY_BOX, NUMBER, TICKED_BOX, read_marker
from .marks import Mark
from .paragraphs import Flow, Paragraph
from .wording import has_verb, sentence_ends

MAX_UNDER_OPTION = 12  # paragraphs

Span = tuple[int, int]

_HEADS_OPTION = re.compile(r"(?i)(?:option|alternative) \w{1,3}\b[^.]{0,60}\.?$|.*[:：]$")
_NAME = re.compile(r" ?(?:the )?[A-Z][\w'’-]*(?:(?: and| of| the)* [A-Z][\w'’-]*)*")
# The heading of a column whose box chooses the whole row. Under any other, as under "Taxable", an empty box is a no.
_CHOOSES = re.compile(r"(?i)select|tick|check|cho[os]|includ|appl[iy]|order|option|agree|accept|require|elect|选")


def without_unticked(flow: Flow, extract: Extract) -> Flow:
    boxes = boxes_by_paragraph(flow)
    edits: list[tuple[int, int, str]] = []
    for index, own in boxes.items():
        paragraph = flow.paragraphs[index]
        if _is_answered_no(flow.text, paragraph, own):
            edits.append((own[0].start, own[0].end, "no"))
            continue
        spans = list(_unticked(flow.text, paragraph, own))
        if spans == [(paragraph.start, paragraph.end)] and (count := _paragraphs_under(flow, index, boxes)):
            spans = [(paragraph.start, flow.paragraphs[index + count].end)]
        for start, end in spans:
            extract.marks.drop(re.sub(r"(?<!\S)\W+(?!\S)", " ", flow.text[start:end]), Mark.UNTICKED)
            edits.append((start, end, ""))
        edits += [(box.start, box.end, TICKED_BOX) for box in own if box.is_ticked]
    if _has_open_choice(flow, boxes):
        extract.left_out.append("It has boxes of which none is ticked, so its options may not have been chosen yet.")
    return _edited(flow, sorted(edits)) if edits else flow


def _has_open_choice(flow: Flow, boxes: dict[int, list[Box]]) -> bool:
    """Whether the whole file, or any list in it, has several boxes and no tick. One empty box is simply not chosen."""
    runs = groupby(enumerate(boxes), key=lambda pair: pair[1] - pair[0])
    lists = [[box.is_ticked for _, index in run for box in boxes[index]] for _, run in runs]
    return any(len(ticks) > 1 and not any(ticks) for ticks in (*lists, [tick for ticks in lists for tick in ticks]))


def _is_answered_no(text: str, paragraph: Paragraph, boxes: list[Box]) -> bool:
    box = boxes[0]
    before, is_cell, cell = text[paragraph.start : box.start].rpartition(CELL_BREAK)
    is_alone = len(boxes) == 1 and not box.is_ticked and text[box.end : box.end + 1] in ("", "\n", CELL_BREAK)
    return is_alone and bool(before and is_cell) and cell.endswith(": ") and not _CHOOSES.search(cell)


def _unticked(text: str, paragraph: Paragraph, boxes: list[Box]) -> Iterator[Span]:
    """The stretches of a paragraph or a row that belong to its empty boxes."""
    cuts = [paragraph.start + at for at, mark in enumerate(text[paragraph.start : paragraph.end]) if mark == CELL_BREAK]
    ends_cells = bool(cuts) and all(text[box.end : box.end + 1] in ("", "\n", CELL_BREAK) for box in boxes)
    if (ends_cells or (len(boxes) == 1 and boxes[0].opens)) and not any(box.is_ticked for box in boxes):
        yield paragraph.start, paragraph.end
        return
    for before, end in pairwise([paragraph.start - 1, *cuts, paragraph.end]):
        start = before + 1
        own = [box for box in boxes if start <= box.start < end]
        if len(own) == 1 and own[0].end == end and cuts:  # a column of boxes, under its heading
            yield from [(max(before, paragraph.start), end)] * (not own[0].is_ticked)
        elif own and own[0].start > start and not text[own[-1].end : end].strip(" .;。"):
            yield from _before_boxes(text, start, own)
        elif own:
            yield from _after_boxes(text, start, end, own)


def _before_boxes(text: str, start: int, boxes: list[Box]) -> Iterator[Span]:
    """As in "Renews? Yes ☐ No ☒"."""
    first = boxes[0].start
    lead = text[start:first].rstrip(" :：")
    asked = start + max(lead.rfind(mark) for mark in ":：?？") + 1
    if asked == start and len(boxes) > 1:  # the first label is as long as the second
        count = len(text[boxes[0].end : boxes[1].start].split())
        asked = start + len(lead.rsplit(" ", count)[0]) * (lead.count(" ") >= count)
    asked = max([asked, *sentence_ends(text, start, first)])
    for label, box in zip([asked, *(box.end for box in boxes)], boxes, strict=False):
        if not box.is_ticked:
            yield label, box.end


def _after_boxes(text: str, start: int, end: int, boxes: list[Box]) -> Iterator[Span]:
    """As in "governed by ☐ English law ☒ Irish law"."""
    yield from ((box.start, following.start) for box, following in pairwise(boxes) if not box.is_ticked)
    if (last := boxes[-1]).is_ticked:
        return
    other = text[boxes[-2].end : last.start].removesuffix("or ").strip(" /,") if len(boxes) > 1 else ""
    stops = [*sentence_ends(text, last.end, end), end]
    if other.endswith((".", "。")) or (not other and last.start == start):  # its options are whole sentences
        count = len(sentence_ends(other, 0, len(other))) if other else len(stops)
        yield last.start, stops[min(count, len(stops) - 1)]
        return
    rest = text[last.end : stops[0]].rstrip(".。")
    length = len(rest.partition(";")[0]) if other.endswith(";") else _label_length(rest, other)
    joint = re.search(r"[ /,;]*(?:\bor )?$", text[max(start, last.start - 8) : last.start])
    yield last.start - len(joint[0] if joint else ""), last.end + length


def _label_length(rest: str, other: str) -> int:
    """The sentence may go on after its last option, which is then like the one before: "☒ 30 ☐ 60 days from…"."""
    count = len(other.split())
    if answer := other.lower() in ("yes", "no") and re.match(r"(?i) ?(?:yes|no)\b", rest):
        return answer.end()
    if not 0 < count <= 4 or rest.count(" ") <= count:
        return len(rest)
    if other[-1].isalpha() and other.split()[-1][0].isupper() and (name := _NAME.match(rest)):
        return name.end()
    words = re.match(rf"(?: ?\S+){{{count - other.endswith(' not')}}}(?: not\b)?", rest)
    return len(words[0].rstrip(",;")) if words else len(rest)


def _paragraphs_under(flow: Flow, index: int, boxes: dict[int, list[Box]]) -> int:
    """How many belong to an option that is only a name or a lead-in. Its siblings show how far that is."""

    def words(at: int) -> str:
        return flow.text[flow.paragraphs[at].start : flow.paragraphs[at].end]

    def body(step: int) -> tuple[int, bool]:
        """The paragraphs from here to the next option this way, and whether there is one before the clause ends."""
        for count in range(MAX_UNDER_OPTION):
            at = index + step * (count + 1)
            if not 0 <= at < len(flow.paragraphs) or at in boxes:
                return count, at in boxes and boxes[at][0].opens
            markers = read_marker(words(at))
            if flow.paragraphs[at].kind is Kind.HEADING or (markers and markers[0].style in (NUMBER, DECIMAL, ARTICLE)):
                return count, False
        return MAX_UNDER_OPTION, False

    label = flow.text[boxes[index][0].end : flow.paragraphs[index].end].strip()
    is_lead_in, is_name = _HEADS_OPTION.match(label), len(label.split()) < 7 and not has_verb(label)
    (below, has_next), (above, has_last) = body(1), body(-1)
    if not (is_lead_in or is_name) or flow.paragraphs[index].kind is Kind.ROW:
        return 0
    if has_next and (is_lead_in or label.endswith(".")):
        return below
    items = next((count for count in range(below) if not read_marker(words(index + count + 1))), below)
    return max(items * bool(is_lead_in), min(above, below) * (has_last and bool(is_lead_in or label.endswith("."))))


def _edited(flow: Flow, edits: list[tuple[int, int, str]]) -> Flow:
    pieces = list(flow.text)
    for start, end, replacement in edits:
        if pieces[start]:
            pieces[start:end] = [replacement] + [""] * (end - start - 1)
        else:
            pieces[start:end] = [""] * (end - start)
    texts = [re.sub(r"( )+|(\t)+", r"\1\2", "".join(pieces[one.start : one.end])).strip() for one in flow.paragraphs]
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
