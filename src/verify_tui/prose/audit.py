"""From a text to a job: how each sentence is read, and which chains test it."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from verify_tui.chain import Chains, Job, Sentence
from verify_tui.schema import Document, InputError, Part, SentenceKind, Step

from . import conditions, references, tables
from .bench import Bench, all_supported
from .cutting import Cut, cut
from .layout import Written, written_in

MAX_SENTENCES = 1_000
MAX_CHARACTERS = 1_000  # of one
_HAS_A_FIGURE = re.compile(r"(?i)\d|\b(?:one|two|three|four|five|six|ten|twelve) (?:year|month|week|day)")
_OUTSIDE = "Spans and logs do not record this."
_UNCLEAR = "It is unclear whether or when this must hold."


def audit(claim: str, texts: Sequence[Document], bench: Bench) -> Job:
    sentences: list[Sentence] = []
    for text in texts:
        written = list(itertools.islice(written_in(text), MAX_SENTENCES + 1))
        if len(sentences) + len(written) > MAX_SENTENCES:
            raise InputError(f"{text.name} has over {MAX_SENTENCES:,} sentences. Audit one part of it at a time.")
        sentences += _Text(text, bench, len(sentences)).sentences(written)
        bench.notes += [f"{text.name}: {gap}" for gap in text.left_out]
        # What could not be read may be false, so it is a sentence that could not be checked.
        gaps = [*text.left_out, *(f"No text could be read on page {page}." for page in text.unread_pages)]
        sentences += map(unread, (f"{text.name}: {gap}" for gap in gaps))
    return Job(claim, [], bench.grounds(), about={"texts": [text.text_id for text in texts]}, sentences=sentences)


def unread(why: str) -> Sentence:
    part = Part(claim="(not read)", unchecked=[why])
    return Sentence(part, lambda steps: (part, ()))


@dataclass
class _Text:
    document: Document
    bench: Bench
    first: int  # how many sentences of other texts come before it

    def __post_init__(self) -> None:
        self._before: list[str] = []  # each sentence so far, as it was read
        self._contexts: list[str] = []  # and as the cutter saw it

    def sentences(self, written: Sequence[Written]) -> Iterator[Sentence]:
        roles = [(one, *self._role(one)) for one in written]
        joint = {one.lead_in for one, role, _ in roles if role == "all" and one.is_item}

        def list_of(entry: tuple[Written, str, str]) -> str | int:
            """The items of a list of which all must hold are one condition. Any other sentence stands alone."""
            one, role, _ = entry
            return one.lead_in if role == "all" or (role == "condition" and one.lead_in in joint) else id(one)

        for key, group in itertools.groupby(roles, list_of):
            items = list(group)
            first, role, condition = items[0]
            part = self._part(first.start, items[-1][0].end)
            if isinstance(key, str):
                yield self._fixed(part, "condition", [own for _, _, own in items])
            elif role == "condition":
                yield from (self._fixed(part, "condition", [one]) for one in conditions.alternatives(condition))
            elif role == "unclear":
                yield self._fixed(part.but(unchecked=[_UNCLEAR]), "claim")
            elif role:
                yield self._fixed(part, "opinion" if role == "advice" else "no_claim")
            else:
                yield self._free(first, part)

    def _role(self, written: Written) -> tuple[str, str]:
        found = conditions.role_of(written) if self.bench.traces and not written.columns else None
        return found or ("", "")

    def _part(self, start: int, end: int) -> Part:
        return Part(claim=self.document.text[start:end], ref=self.document.ref(start, end))

    def _fixed(self, part: Part, kind: SentenceKind, claims: Sequence[str] = ()) -> Sentence:
        def read(steps: Sequence[Step]) -> tuple[Part, Chains]:
            self._before.append(" ".join(claims))
            chains = (chain for claim in claims for chain in self.bench.on_traces(claim, is_reported=False))
            return part.but(kind=kind, read_as=list(claims)), chains

        return Sentence(part, read)

    def _free(self, written: Written, part: Part) -> Sentence:
        return Sentence(part, lambda steps: self._read(written, part, steps))

    def _read(self, written: Written, part: Part, steps: Sequence[Step]) -> tuple[Part, Chains]:
        if len(written.text) > MAX_CHARACTERS:
            self._before.append("")
            return part.but(unchecked=[f"It has over {MAX_CHARACTERS:,} characters."]), ()
        pieces, cited = self._pieces(written)
        cuts = [self._cut(piece, written) for piece in pieces]
        self._contexts.append(" ".join(pieces))
        kinds = [one.kind for one in cuts]
        kind = next((kind for kind in ("claim", "outside", "opinion") if kind in kinds), "no_claim")
        claims = [claim for one in cuts if one.kind == kind for claim in one.claims]
        if kind == "outside" and self.bench.case:
            kind, claims = "claim", pieces
        earlier = references.follows_from(written.text, written.heading, self._before, kind == "opinion")
        self._before.append(written.text)
        part = part.but(
            kind="claim" if kind == "outside" else kind,
            read_as=claims,
            unchecked=[_OUTSIDE] * (kind == "outside" and not claims),
            follows_from=[self.first + number for number in earlier],
        )
        wholes = [piece for piece, one in zip(pieces, cuts, strict=True) if one.left_out]
        return part, self._chains(written, claims, wholes, cited, steps) if claims else ()

    def _pieces(self, written: Written) -> tuple[list[str], list[str]]:
        """The sentence with what it needs of its lead-in, or a row's sentences; and the clauses that it cites."""
        text = " ".join(written.text.split())
        if written.columns:
            pieces = tables.sentences_in(written, bool(self.bench.traces))
            pieces += [f"({cited})" for cited in tables.cited_in(written)]
        elif written.label:
            pieces = [f"{written.label}: {text}"]
        else:
            pieces = [references.joined(written.lead_in, text) if written.lead_in else text]
        bare = [references.without_citations(piece) if self.bench.case else (piece, []) for piece in pieces]
        return [piece for piece, _ in bare if piece.strip()], [number for _, own in bare for number in own]

    def _cut(self, piece: str, written: Written) -> Cut:
        if piece.endswith(("?", "？")) or (piece.endswith((":", "：")) and not _HAS_A_FIGURE.search(piece)):
            return Cut("no_claim", ())  # the items that follow carry what a lead-in says
        if self.bench.is_a_rule(piece):
            return Cut("claim", (piece.strip("`"),))
        found = cut(self.bench.models, piece.rstrip(":："), written.heading, self._contexts)
        return replace(found, kind="no_claim", claims=found.claims[:1]) if written.is_heading else found

    def _chains(
        self, written: Written, claims: list[str], wholes: list[str], cited: list[str], steps: Sequence[Step]
    ) -> Chains:
        doubt = "The sentence could not be cut into claims without losing words." * bool(wholes)
        for claim in claims:
            yield from self.bench.chains(claim, self.document.text, doubt, len(claims) > 1)
        for whole in wholes:
            yield from self.bench.chains(whole, self.document.text, doubt) if all_supported(steps) else ()
        if self.bench.case:
            yield from self.bench.on_references(written.text, claims, cited, references.quotations(written.text), steps)
