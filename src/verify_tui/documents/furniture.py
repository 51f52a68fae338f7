"""Dropping running headers, footers and page numbers."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

from .lines import Kind, Line
from .markers import read_attachment, read_marker
from .wording import DOCUMENT_KIND, is_closed, is_title

EDGE_LINES = 6  # how deep a header or a footer can be
SHORTEST_PAGE, LONGEST_PAGE = 600, 8_000  # in characters, where the file does not mark its pages

_PAGE_WORDS = (
    r"(?i:page)[ |:]{0,3}\d{1,4}(?: ?(?:of|/) ?\d{1,4})?|[-–—] ?(?:\d{1,4}|[ivx]{1,5}) ?[-–—]"
    r"|第 ?\d{1,4} ?[页頁](?:[ ,，/]{0,3}共 ?\d{1,4} ?[页頁])?|\d{1,4} ?\| ?P ?a ?g ?e"
)
_PAGE_LABEL = re.compile(rf"{_PAGE_WORDS}|\d{{1,3}} of \d{{1,3}}")
_PAGE_NUMBER = re.compile(rf"{_PAGE_LABEL.pattern}|\d{{1,3}}(?: ?/ ?\d{{1,3}})?|[ivx]{{1,4}}|[A-Z] ?- ?\d{{1,2}}")
_PAGE_OF = re.compile(r"(?i)\bpage \d{1,4} of \d{1,4}$")
_TRAILING_NUMBER = re.compile(r" (?:- ?|Page )?(\d{1,3})(?: ?-| of \d{1,3})?$")
_FILING_STAMP = re.compile(r"Source: .{3,100}, \d{1,2}/\d{1,2}/\d{4}")  # under each page of a filing with the SEC
_RULE = re.compile(r"[-=*─━ ]{5,}")
_NUMBER = re.compile(r"\d{1,9}")


def without_furniture(sheets: list[list[Line]]) -> list[Line]:
    """The lines of these printed pages that belong to the text."""
    sheets = [[line for line in sheet if not _RULE.fullmatch(line.text)] for sheet in sheets]
    seen = Counter(
        key
        for number, sheet in enumerate(sheets)
        for key in {key for line in sheet[:EDGE_LINES] + sheet[-EDGE_LINES:] for key in _keys(line.text, number)}
    )
    # Odd and even pages may differ, and so may the parts of a long file.
    often = 2 if len(sheets) <= 4 else min(max(3, len(sheets) // 3), 8)
    everywhere = Counter(line.text for sheet in sheets for line in sheet)

    def is_furniture(line: Line, number: int) -> bool:
        text = line.text
        if _PAGE_LABEL.fullmatch(text) or _FILING_STAMP.fullmatch(text) or (len(text) < 90 and _PAGE_OF.search(text)):
            return True
        if _PAGE_NUMBER.fullmatch(text):
            return len(sheets) > 1 or text == "1"
        repeats = max(seen[key] for key in _keys(text, number))
        # Wording that also recurs inside the pages is a refrain of the contract itself.
        if repeats < often or everywhere[text] > 2 * repeats or len(text) > 400:
            return False
        return not (read_marker(text) and (is_closed(text) or seen[text, 0] < often))

    bodies = []
    for number, sheet in enumerate(sheets):
        top, bottom = 0, len(sheet)
        while top < min(bottom, EDGE_LINES) and is_furniture(sheet[top], number):
            top += 1
        while bottom > max(top, len(sheet) - EDGE_LINES) and is_furniture(sheet[bottom - 1], number):
            bottom -= 1
        bodies.append(sheet[top:bottom])
        if number == 0 and not any(_names_document(line) for line in bodies[0][:EDGE_LINES]):
            bodies[0][:0] = [line for line in sheet[:top] if _names_document(line)][-1:]
        elif heading := next((line for line in sheet[:top] if read_attachment(line.text)), None):
            # A schedule's name may head each of its pages, and counts on the first.
            if number and everywhere.pop(heading.text, 0) and all(heading.text != line.text for line in sheets[0]):
                bodies[-1].insert(0, heading)
    _trim_page_numbers(bodies)
    for body in bodies[1:]:
        if body:
            body[0].after_break = True
    return [line for body in bodies for line in body]


def _names_document(line: Line) -> bool:
    return is_title(line.text) and bool(DOCUMENT_KIND.search(line.text)) and not _PAGE_LABEL.search(line.text)


def _keys(text: str, sheet: int) -> list[tuple[str, int]]:
    """What stays the same from page to page: the words, and a number that counts along with the pages."""
    keys = [(text, 0)]
    if len(text) < 200 and not read_attachment(text):
        for match in _NUMBER.finditer(text):
            keys.append((f"{text[: match.start()]}\0{text[match.end() :]}", int(match[0]) - sheet))
    return keys


def _trim_page_numbers(bodies: list[list[Line]]) -> None:
    """Remove page numbers that have run into a page's last line, as in text taken from a PDF."""
    found = [
        (body[-1], match, int(match[1]) - number)
        for number, body in enumerate(bodies)
        if body and len(body[-1].text) > 120 and (match := _TRAILING_NUMBER.search(body[-1].text))
    ]
    offsets = Counter(offset for _, _, offset in found)
    for line, match, offset in found:
        if offsets[offset] > 1 or match[0].endswith("-"):
            line.text = line.text[: match.start()]


def find_sheets(lines: list[Line]) -> list[list[Line]]:
    """Cut text into its printed pages, at marked breaks and at lines that only a page's edge explains."""
    offsets = [0]
    for line in lines:
        offsets.append(offsets[-1] + len(line.text))
    places: dict[str, list[int]] = defaultdict(list)
    for index, line in enumerate(lines):
        if line.kind is not Kind.ROW:
            places[line.text].append(index)
    marked = sum(line.after_break for line in lines) * LONGEST_PAGE > offsets[-1]

    def a_page_apart(first: int, second: int) -> bool:
        return SHORTEST_PAGE < offsets[second] - offsets[first] < LONGEST_PAGE

    def is_edge(text: str, indexes: list[int]) -> list[int]:
        if _PAGE_LABEL.fullmatch(text) or _FILING_STAMP.fullmatch(text) or (len(text) < 90 and _PAGE_OF.search(text)):
            return indexes
        if marked:
            return []
        if _PAGE_NUMBER.fullmatch(text) and (digits := _NUMBER.search(text)):
            before, after = (places.get(text.replace(digits[0], str(int(digits[0]) + step), 1), []) for step in (-1, 1))
            return [
                index
                for index in indexes[:20]
                if any(a_page_apart(other, index) for other in before[:20])
                or any(a_page_apart(index, other) for other in after[:20])
            ]
        runs_through = len(indexes) > 2 and offsets[indexes[0]] + offsets[-1] - offsets[indexes[-1]] < LONGEST_PAGE
        if runs_through and len(text) > 8 and not is_closed(text) and not text[0].islower():
            is_printed = lines[indexes[0]].kind is Kind.LOOSE
            return indexes if is_printed and all(a_page_apart(*pair) for pair in pairwise(indexes)) else []
        return []

    edges = {index for text, indexes in places.items() for index in is_edge(text, indexes)}
    sheets: list[list[Line]] = [[]]
    for index, line in enumerate(lines):
        # An edge close to another break is part of the same header or footer.
        near = index in edges or any(other.after_break for other in lines[index + 1 : index + 3])
        if line.after_break or (index - 1 in edges and not near and (len(sheets[-1]) > 2 or not marked)):
            sheets.append([])
        sheets[-1].append(line)
    return [sheet for sheet in sheets if sheet]
