"""Struck, hidden, raised and commented text. Every reader sets these marks, and only this module acts on them."""

import re
from collections import Counter
from collections.abc import Iterable
from enum import IntFlag, auto
from itertools import groupby

SMALLEST_TYPE = 2.0  # in points; anything smaller is there to be missed
FAINTEST = 0.06  # the least difference in lightness, from 0 to 1, at which text shows on its background
MOST_FOOTNOTES = 1_000  # that may be cited before the first of them is given
MOSTLY_HIDDEN = 0.3  # so much hidden text may be terms behind tabs or folds, and not a draft's leftovers


class Mark(IntFlag):
    NONE = 0
    STRUCK = auto()
    HIDDEN = auto()
    COMMENT = auto()
    WATERMARK = auto()
    UNTICKED = auto()
    INSERTED = auto()
    RAISED = auto()


Run = tuple[str, Mark]

NOT_TERMS = Mark.STRUCK | Mark.HIDDEN | Mark.COMMENT | Mark.WATERMARK | Mark.UNTICKED
FOOTNOTE_MARK = r"\d{1,3}|[*†‡§]{1,3}|[a-z]|[ivx]{2,4}"
_NOTES = {
    Mark.STRUCK: "It is a redline, and was read with its changes accepted: struck-out text ({}) was left out.",
    Mark.HIDDEN: "Hidden text ({}) was left out.",
    Mark.COMMENT: "Comments ({}) were left out.",
    Mark.WATERMARK: "A watermark or stamp ({}) was left out.",
    Mark.UNTICKED: "Options that are not ticked ({}) were left out.",
}
_INSERTED_NOTE = "It is a redline, and was read with its changes accepted."

_DIGITS, _RAISED_DIGITS = "0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"
_RAISE, _LOWER = str.maketrans(_DIGITS, _RAISED_DIGITS), str.maketrans(_RAISED_DIGITS, _DIGITS)
_TYPED_MARKS = re.compile(f"([{_RAISED_DIGITS}]+|(?:[^\u0335\u0336][\u0335\u0336] ?)+)")
_CITATION = re.compile(rf"[\[(]?((?:{FOOTNOTE_MARK})(?:, ?\d{{1,3}})*)[\]).]?")
_HAS_POWER = re.compile(r"(?:(?<![A-Za-z])(?:[ckm]?m|ft|yd)|[×x*] ?10)$")
_WHOLE_AMOUNT = re.compile(r"[$£€¥] ?[\d,]+\.?$")
_FOOTNOTE = re.compile(rf"Footnote (?:{FOOTNOTE_MARK}): ")


def lightness(red: float, green: float, blue: float) -> float:
    """From 0 to 1, for channels from 0 to 255."""
    return (0.299 * red + 0.587 * green + 0.114 * blue) / 255


def footnote(mark: str | int, text: str) -> str:
    return f"Footnote {mark}: {text}"


def is_footnote(text: str) -> bool:
    return bool(_FOOTNOTE.match(text))


class Marks:
    """Turns one file's marked runs into the words that count, and keeps the tally of those that do not."""

    def __init__(self) -> None:
        self.cited: list[str] = []  # the footnote marks met so far
        self._dropped: Counter[Mark] = Counter()  # in words
        self._kept = 0
        self._has_insertions = False

    def words(self, runs: Iterable[Run]) -> str:
        kept: list[Run] = []
        for mark, group in groupby(_with_typed_marks(runs), key=lambda run: run[1]):
            text = "".join(text for text, _ in group)
            if not mark:
                kept.append((text, mark))
            elif mark & NOT_TERMS:
                self.drop(text, mark)
            else:
                self._has_insertions |= Mark.INSERTED in mark
                kept.append((text, mark & Mark.RAISED))
        words = ""
        for index, (text, mark) in enumerate(kept):
            after = kept[index + 1][0] if index + 1 < len(kept) else ""
            words += self._raised(words[-20:], text, after) if mark else text
        self._kept += words.count(" ") + 1
        return words

    def drop(self, text: str, mark: Mark) -> None:
        if count := len(text.split()):
            self._dropped[next(reason for reason in _NOTES if reason in mark)] += count

    @property
    def notes(self) -> list[str]:
        counts = {mark: f"{count:,} word{'s' * (count > 1)}" for mark, count in sorted(self._dropped.items())}
        only_inserted = self._has_insertions and Mark.STRUCK not in counts
        return [_INSERTED_NOTE] * only_inserted + [_NOTES[mark].format(count) for mark, count in counts.items()]

    @property
    def is_mostly_hidden(self) -> bool:
        return self._dropped[Mark.HIDDEN] > max(100, MOSTLY_HIDDEN * self._kept)

    def _raised(self, before: str, text: str, after: str) -> str:
        """Raised text never runs into a figure: "$750" with a footnote's "1" is not $7501."""
        core = text.strip()
        tail = text[len(text.rstrip()) :]
        if core.isdecimal() and after.startswith(("/", "⁄")):
            return " " * before[-1:].isdecimal() + core
        if core.isdecimal() and _HAS_POWER.search(before):
            return core.translate(_RAISE) + tail
        if re.fullmatch(r"\d\d", core) and _WHOLE_AMOUNT.search(before) and not self._is_next_footnote(core):
            return "." * (before[-1] != ".") + core + tail  # cents
        if (
            core in ("3", "6", "9")
            and re.search(r"(?<![\d$£€¥,.])10$", before)
            and str(int(core) - 1) not in self.cited[-3:]
        ):
            return f"^{core}{tail}"
        if before.strip() and before.endswith((" ", "_")) and before.rstrip()[-1] not in ".,;" and core.isdecimal():
            return f" {text}"  # a mark touches its word, so this was typed in a little above the line
        if not (citation := _CITATION.fullmatch(core)):
            return " " * (before[-1:].isdecimal() and core[:1].isdecimal()) + text
        if not before.strip():  # the footnote itself, unless it is a clause's number
            return footnote(citation[1], "") if citation[1] in self.cited[-MOST_FOOTNOTES:] else f"{core} "
        self.cited += re.split(", ?", citation[1])
        return tail or " " * after[:1].isalnum()

    def _is_next_footnote(self, number: str) -> bool:
        last = next((int(mark) for mark in reversed(self.cited[-20:]) if mark.isdecimal()), 0)
        return number[0] != "0" and int(number) <= last + 12


def _with_typed_marks(runs: Iterable[Run]) -> Iterable[Run]:
    """Unicode can raise a digit and strike a letter by itself, in any format."""
    for text, mark in runs:
        if text.isascii():
            yield text, mark
            continue
        for index, part in enumerate(_TYPED_MARKS.split(text)):
            if index % 2:
                yield part.translate(_LOWER), mark | (Mark.RAISED if part[0] in _RAISED_DIGITS else Mark.STRUCK)
            elif part:
                yield part, mark
