"""Taking running headers, footers and page numbers out of the text. Any terms among them are kept, once."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import pairwise, takewhile

from .extract import Extract
from .lines import APART, Kind, Line
from .markers import read_attachment, read_marker
from .wording import DOCUMENT_KIND, has_verb, is_closed, is_prose, is_title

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
_RULE = re.compile(r"[-=*─━ \t]{5,}")
_NUMBER = re.compile(r"\d{1,9}")
_COUNTED = re.compile(r"(?:business|working|day|week|month|year|hour|unit|per ?cent|dollar)s?\b|calendar days")
_TERM = re.compile(
    r"[$£€¥] ?\d|\d ?%|\d\)? (?:\w+ )?(?:days|months|years)\b|\b[Nn]et \d|\b[Ll]aws?\b|[。；]"
    r"|(?: [a-z]+\b.*?){3}| \w{5,}\.$"
    r"|(?i:\b(?:not?(?= [a-z])|non-?(?:refund|cancel|transfer)|final\b|(?:ex|in)clu[ds]|subject to|valid|only))"
)
_QUOTED = 3  # headers and footers that a note shows

Key = tuple[str, int]


def without_furniture(sheets: list[list[Line]], extract: Extract) -> list[Line]:
    """The lines of these printed pages that belong to the text."""
    sheets = [[line for line in sheet if not _RULE.fullmatch(line.text)] for sheet in sheets]
    furniture = _Furniture(sheets)
    bodies, margins = [], []
    named = {line.text for line in sheets[0]} if sheets else set()
    for number, sheet in enumerate(sheets):
        top, bottom = furniture.body_of(sheet, number)
        header, body = sheet[:top], sheet[top:bottom]
        kept = []
        if number == 0 and not any(_names_document(line) for line in body[:EDGE_LINES]):
            kept = [line for line in header if _names_document(line)][-1:]
        # A schedule's name may head each of its pages, and counts on the first.
        kept += [line for line in header if read_attachment(line.text) and line.text not in named][:1]
        named.update(line.text for line in header)
        bodies.append(kept + body)
        margins += [[line for line in header if line not in kept], sheet[bottom:]]
    if not any(bodies):  # the pages are all alike
        bodies, margins = [[line for line in sheet if not _is_numbering(line.text)] for sheet in sheets], []
    _trim_page_numbers(bodies)
    for body, following in pairwise(bodies):
        if following:
            _set_small_print_apart(body)
            following[0].after_break = True
    lines = _without_stray_numbers([line for body in bodies for line in body])
    for aside in kept_once(margins, extract):
        at = next((index for index, line in enumerate(lines) if line.page > aside.page), len(lines))
        lines.insert(at, aside)
    return lines


def kept_once(margins: list[list[Line]], extract: Extract) -> list[Line]:
    """Those paragraphs of these headers and footers that could be terms. A note names the rest."""
    found: dict[str, Line] = {}
    for margin in margins:
        for line in _paragraphs([line for line in margin if not _is_numbering(line.text)]):
            found.setdefault(re.sub(rf"(?:{_PAGE_WORDS})$|^(?:{_PAGE_WORDS})", "", line.text).strip(" |-–"), line)
    terms = [text for text in found if has_verb(text) or _TERM.search(text[:400])]
    # One that counts the pages in its own way is shown once.
    others = {
        _NUMBER.sub("", text): text for text in reversed(found) if text not in terms and re.search(r"[^\W\d]{4}", text)
    }
    if others:
        shown = [f"“{text[:80]}”" for text in reversed(others.values())]
        more = f" and {len(shown) - _QUOTED} more" * (len(shown) > _QUOTED)
        extract.notes.append(f"Headers and footers were left out: {', '.join(shown[:_QUOTED])}{more}.")
    return [Line(text, found[text].page, Kind.ASIDE) for text in terms]


def _paragraphs(lines: list[Line]) -> list[Line]:
    joined: list[Line] = []
    for line in lines:
        above = joined[-1].text if joined else ""
        if line.kind is Kind.LOOSE and len(above) > 50 and not (line.spaced or is_closed(above) or is_title(above)):
            joined[-1] = replace(joined[-1], text=f"{above} {line.text}")
        else:
            joined.append(line)
    return joined


def _set_small_print_apart(body: list[Line]) -> None:
    """Small type at the foot of a page, under a sentence that goes on overleaf, is no part of that sentence."""
    count = len(list(takewhile(lambda line: line.is_small and line.kind is Kind.LOOSE, reversed(body))))
    above = next((line for line in reversed(body[: len(body) - count]) if line.kind not in APART), None)
    if count and above and body[-count].spaced and not is_closed(above.text) and not is_title(above.text):
        body[-count:] = [replace(line, kind=Kind.ASIDE) for line in _paragraphs(body[-count:])]


class _Furniture:
    """The lines that recur at the same distance from the top or the bottom of the pages."""

    def __init__(self, sheets: list[list[Line]]) -> None:
        self.is_one_sheet = len(sheets) == 1
        # Odd and even pages may differ, and so may the parts of a long file.
        self.often = 2 if len(sheets) <= 4 else min(max(3, len(sheets) // 3), 8)
        self.anywhere = Counter(line.text for sheet in sheets for line in sheet)
        places: Counter[tuple[Key, int]] = Counter()
        for number, sheet in enumerate(sheets):
            texts = [line.text for line in sheet if not _PAGE_NUMBER.fullmatch(line.text)]
            for depth in range(-min(len(texts), EDGE_LINES), min(len(texts), EDGE_LINES)):
                places.update((key, depth) for key in _keys(texts[depth], number))
        self.repeats: Counter[Key] = Counter()
        for (key, _), count in places.items():
            self.repeats[key] += count * (count >= self.often)

    def body_of(self, sheet: list[Line], number: int) -> tuple[int, int]:
        def depth(edge: list[Line]) -> int:
            found = list(takewhile(lambda line: self._recurs(line.text, number), edge[: EDGE_LINES + 1]))
            if len(found) > EDGE_LINES:  # too much for a header: the page is a copy of another
                found = list(takewhile(lambda line: _is_numbering(line.text), found))
            return len(found)

        top = depth(sheet)
        bottom = len(sheet) - depth(sheet[top:][::-1])
        # A line that ends the sentence above it is text, even if another page ends the same way.
        while top < bottom < len(sheet) and _ends_sentence(sheet[bottom - 1], sheet[bottom]):
            bottom += 1
        return top, bottom

    def _recurs(self, text: str, number: int) -> bool:
        if _is_page_label(text):
            return True
        if _PAGE_NUMBER.fullmatch(text):
            return not self.is_one_sheet or text == "1"
        repeats = max(self.repeats[key] for key in _keys(text, number))
        # Wording that also recurs inside the pages is a refrain of the contract itself.
        if not repeats or self.anywhere[text] > 2 * repeats + 1 or len(text) > 400:
            return False
        return not (read_marker(text) and (is_closed(text) or not self.repeats[text, 0]))


def _ends_sentence(above: Line, line: Line) -> bool:
    is_apart = line.spaced or line.kind is not Kind.LOOSE or _is_numbering(line.text)
    return (
        not is_apart
        and len(above.text) > 40
        and not is_closed(above.text)
        and len(line.text) < 40
        and is_closed(line.text)
    )


def _is_numbering(text: str) -> bool:
    return _is_page_label(text) or bool(_PAGE_NUMBER.fullmatch(text))


def _is_page_label(text: str) -> bool:
    return bool(
        _PAGE_LABEL.fullmatch(text) or _FILING_STAMP.fullmatch(text) or (len(text) < 90 and _PAGE_OF.search(text))
    )


def _without_stray_numbers(lines: list[Line]) -> list[Line]:
    """A file that was printed afresh keeps its old page numbers, set apart in the middle of sentences."""
    kept: list[Line] = []
    numbers: list[Line] = []
    for line in lines:
        if (line.spaced or line.after_break) and _PAGE_NUMBER.fullmatch(line.text):
            numbers.append(line)
            continue
        interrupts = numbers and kept and len(kept[-1].text) > 40 and not is_closed(kept[-1].text)
        if interrupts and line.text[0].islower() and not _COUNTED.match(line.text):
            numbers, line.after_break = [], True
        kept += [*numbers, line]
        numbers = []
    return kept + numbers


def _names_document(line: Line) -> bool:
    return is_title(line.text) and bool(DOCUMENT_KIND.search(line.text)) and not _PAGE_LABEL.search(line.text)


def _keys(text: str, sheet: int) -> list[Key]:
    """What stays the same from page to page: the words, and a number that counts along with the pages."""
    keys = [(text, 0)]
    if len(text) < 200 and not (read_attachment(text) or is_prose(text) or re.match("[a-z]+ ", text)):
        # A figure after a label is a value, which may rise by one from page to page by chance.
        for match in () if re.fullmatch(r"(?!Page|No)[A-Za-z ]+: ?\d+", text) else _NUMBER.finditer(text):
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

    def edges_among(text: str, indexes: list[int]) -> list[int]:
        if _is_page_label(text):
            return indexes
        if _PAGE_NUMBER.fullmatch(text) and (digits := _NUMBER.search(text)):
            before, after = (places.get(text.replace(digits[0], str(int(digits[0]) + step), 1), []) for step in (-1, 1))
            return [
                index
                for index in indexes[:20]
                if any(a_page_apart(other, index) for other in before[:20])
                or any(a_page_apart(index, other) for other in after[:20])
            ]
        runs_through = len(indexes) > 2 and offsets[indexes[0]] + offsets[-1] - offsets[indexes[-1]] < LONGEST_PAGE
        if runs_through and not marked and len(text) > 8 and not is_closed(text) and not text[0].islower():
            is_printed = lines[indexes[0]].kind is Kind.LOOSE
            return indexes if is_printed and all(a_page_apart(*pair) for pair in pairwise(indexes)) else []
        return []

    edges = {index for text, indexes in places.items() for index in edges_among(text, indexes)}
    sheets: list[list[Line]] = [[]]
    for index, line in enumerate(lines):
        # An edge close to another break is part of the same header or footer.
        near = index in edges or any(other.after_break for other in lines[index + 1 : index + 3])
        if line.after_break or (index - 1 in edges and not near and (len(sheets[-1]) > 2 or not marked)):
            sheets.append([])
        sheets[-1].append(line)
    return [sheet for sheet in sheets if sheet]
