"""A passage as the models read it and as a report cites it."""

from dataclasses import dataclass
from functools import cached_property

from verify_tui.schema import Document, Evidence, Passage, Side

from .sentences import without_steering
from .words import stems

OCR_CREDIBILITY = 0.8
_LEAD_IN_CHARACTERS = 300


@dataclass(frozen=True, eq=False)
class Clause:
    document: Document
    passage: Passage

    @cached_property
    def quote(self) -> str:
        return self.document.text[self.passage.start : self.passage.end]

    @cached_property
    def body(self) -> str:
        """The quote on one line, without any orders to a model that were planted in it."""
        return " ".join(without_steering(self.quote).split())

    @cached_property
    def context(self) -> str:
        """The heading and the lead-in, without which "(f) reverse engineer it" says nothing."""
        passage = self.passage
        lead_in = self.document.text[slice(*passage.lead_in)][-_LEAD_IN_CHARACTERS:] if passage.lead_in else ""
        shown = passage.heading.lower() in f"{lead_in} {self.quote[:200]}".lower()
        heading = "" if shown else f"{passage.heading[:80]}."
        return " ".join(without_steering(f"{heading}\n{lead_in}").split())

    @cached_property
    def text(self) -> str:
        return f"{self.context} {self.body}".strip()

    @cached_property
    def words(self) -> list[str]:
        return stems(self.text)

    @property
    def ref(self) -> str:
        return self.document.ref(self.passage.start, self.passage.end)

    @property
    def name(self) -> str:
        """How a sentence refers to it: "clause 14.1"."""
        label = self.passage.label
        if not label:
            return f"the passage on page {self.passage.page}"
        return (
            f"clause {label}"
            if label[0].isdecimal() or label[0] == "(" or (len(label) < 8 and label.isascii() and " " not in label)
            else label
        )

    def evidence(self, supports: Side = "neutral", note: str = "") -> Evidence:
        return cite(self.document, self.passage.start, self.passage.end, supports, note)


def cite(document: Document, start: int, end: int, supports: Side = "neutral", note: str = "") -> Evidence:
    """Evidence cut from the text by code, so that it cannot be misquoted."""
    page, label = document.page_at(start), document.passage_at(start).label
    scanned = any(page <= number <= document.page_at(end - 1) for number in document.ocr_pages)
    return Evidence(
        type="doc",
        ref=document.ref(start, end),
        content=document.text[start:end],
        supports=supports,
        credibility=OCR_CREDIBILITY if scanned else 1.0,
        location=f"{document.name}, page {page}" + (f", clause {label}" if label else ""),
        note=note,
    )


def joined(clauses: list[Clause]) -> str:
    """Several clauses as one text, in the order of the source, with a shared lead-in given once."""
    parts: list[str] = []
    for clause in sorted(clauses, key=lambda clause: (clause.document.path, clause.passage.start)):
        given = clause.context and any(clause.context[-60:] in part for part in parts)
        parts.append(clause.body if given else clause.text)
    return " ".join(parts)
