"""Sizing clauses into passages: headings join what follows, and long paragraphs are cut at sentence ends."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace

from verify_tui.schema.sources import Passage

from .clauses import CONTENTS_HEADING, PASSAGE_LENGTH, Clause, find_clauses
from .contents import mark_contents
from .paragraphs import Flow
from .wording import sentence_ends

MAX_PASSAGE = 1_400
SHORTEST_PIECE = 200
MAX_SCRAPS = 400  # characters of short lines that are gathered into one passage

_WEAKER_BREAKS = [re.compile(pattern) for pattern in (r"[;:](?= )|[；：]", r",(?= \()", r",(?= )|[，、]", r"\S(?=\s)")]


def segment(flow: Flow) -> tuple[str, list[Passage]]:
    """The final text, in which every clause starts a line, and its passages."""
    mark_contents(flow)
    clauses = find_clauses(flow)
    parts, done = [], 0
    for clause in clauses[1:]:
        if flow.text[clause.start - 1] == " ":
            parts.append(flow.text[done : clause.start - 1])
            done = clause.start
    text = "\n".join([*parts, flow.text[done:]])
    return text, [
        Passage(start, end, bisect_right(flow.page_starts, start), clause.label, clause.heading, clause.lead_in)
        for clause in _gathered(clauses)
        for start, end in _pieces(text, clause.start, clause.end)
    ]


def _gathered(clauses: list[Clause]) -> list[Clause]:
    gathered: list[Clause] = []
    for clause in clauses:
        if gathered and _joins(gathered[-1], clause):
            above = gathered.pop()
            lead_in = clause.lead_in or (above.lead_in if above.is_heading else None)
            if lead_in and lead_in[1] > above.start:
                lead_in = None
            clause = replace(clause, start=above.start, lead_in=lead_in)
        gathered.append(clause)
    return gathered


def _joins(above: Clause, clause: Clause) -> bool:
    if clause.opens_file:
        return False
    if CONTENTS_HEADING in (above.heading, clause.heading):
        return above.heading == clause.heading and clause.end - above.start <= PASSAGE_LENGTH
    if above.end - above.start > MAX_SCRAPS:
        return False
    if above.is_heading:
        # "7. Reserved" is all there is of clause 7, and does not head clause 8.
        return not above.label or not clause.label or not clause.label[0].isdecimal() or _is_under(clause, above)
    return above.is_scrap and above.label == clause.label and (clause.is_scrap or above.end - above.start < 25)


def _is_under(clause: Clause, above: Clause) -> bool:
    stem = above.label.removesuffix(".0")
    return not stem[0].isdecimal() or bool(re.match(rf"{re.escape(stem)}(?!\d)", clause.label))


def _pieces(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    while end - start > PASSAGE_LENGTH + SHORTEST_PIECE:
        # Pieces of even length, so that the last is no stub.
        goal = start + (end - start) // -((start - end) // PASSAGE_LENGTH)
        low, high = start + SHORTEST_PIECE, min(start + MAX_PASSAGE, end - SHORTEST_PIECE // 4)
        cuts = sentence_ends(text, low, high)
        if not cuts and end - start <= MAX_PASSAGE:
            break
        for pattern in _WEAKER_BREAKS:
            cuts = cuts or [match.end() for match in pattern.finditer(text, low, high)]
        cut = min(cuts or [goal], key=lambda offset: abs(offset - goal))
        yield start, cut - text[cut - 1].isspace()
        start = cut + text[cut].isspace()
    yield start, end
