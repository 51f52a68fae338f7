"""Runs that hold someone's text against the sources, or a contract's service levels against traces."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from verify_tui.chain import Job
from verify_tui.decoding import as_text
from verify_tui.inference import CUTTER, FOR_CONTRACTS, FOR_TRACES, SECOND_READER
from verify_tui.prose.audit import audit, unread
from verify_tui.prose.bench import Bench
from verify_tui.schema import Document, InputError, Source

from .gathering import Gathered

if TYPE_CHECKING:
    from verify_tui.incidents.reviews.code_refs import CodeScope

    from .workspace import Workspace

MAX_TEXT_CHARACTERS = 300_000
_MARKDOWN = re.compile(r"(?m)^#{1,6} |^\|.*\|\s*$|\*\*\w|`\w")


def pasted(text: str, name: str) -> Document:
    """A chatbot's answer is Markdown, wherever it was pasted or saved."""
    from verify_tui.documents import document_from_text, read_document

    if len(text) > MAX_TEXT_CHARACTERS:
        raise InputError(f"A text to audit may have {MAX_TEXT_CHARACTERS:,} characters. Audit one part at a time.")
    if not text.strip():
        raise InputError("The text is empty. Give one to audit.")
    if not _MARKDOWN.search(text):
        return document_from_text(text, name)
    return replace(read_document(Path("text.md"), text.encode(errors="replace")), path=name)


def as_written(document: Document) -> Document:
    path = Path(document.path)
    if path.suffix.lower() not in (".txt", "") or not _MARKDOWN.search(document.text):
        return document
    raw = as_text(path.read_bytes()) if path.is_absolute() and path.is_file() else None
    return replace(pasted(raw or document.text, document.path), sha256=document.sha256)


def bench_for(
    workspace: "Workspace", gathered: Gathered, trace_ids: Sequence[str] = (), party: Sequence[str] = ()
) -> Bench:
    bench, exports = Bench(workspace.models), gathered.exports
    if gathered.has_contracts:
        bench.open_case = lambda: workspace.case_of(gathered, party, uses_exports=True)
    if exports:
        bench.traces = workspace.traces.grounds(gathered.beside_documents if bench.open_case else exports, trace_ids)
    return bench


def on_both(workspace: "Workspace", job: Job, bench: Bench, texts: Sequence[Document] = ()) -> Job:
    """With all that it reads on record."""
    sources: list[Source] = [*texts, *(one.document for one in (bench.case.contracts if bench.case else ()))]
    sources += bench.traces.exports[0].sources if bench.traces else ()
    models = [
        *[CUTTER] * bool(texts),
        *[*FOR_CONTRACTS, SECOND_READER] * bool(bench.case),
        *FOR_TRACES * bool(bench.traces and texts),
    ]
    about = {"party": list(bench.case.our_names) if bench.case else [], "models": workspace.library.checksums(models)}
    return replace(job, sources=sources, about=about | dict(job.about))


def audit_job(
    workspace: "Workspace",
    texts: Gathered,
    sources: Gathered,
    mode: str = "audit",
    trace_ids: Sequence[str] = (),
    code: "CodeScope | None" = None,
) -> Job:
    documents = [as_written(document) for document in texts.documents]
    if not documents:
        raise InputError("No text was given. Name a Markdown, text, PDF or Word file.")
    own = {document.sha256 for document in documents}  # a folder may hold the text too, which is no evidence of itself
    sources = replace(sources, sources=[source for source in sources.sources if source.sha256 not in own])
    if not sources.sources:
        raise InputError("There is nothing to hold the text against. Name a contract or a trace export.")
    workspace.library.require(CUTTER)
    bench = bench_for(workspace, sources, trace_ids)
    if bench.traces:
        bench.traces.reader.offers_claims = False
    if code:
        from verify_tui.incidents.reviews.code_refs import with_code

        bench.adapt = lambda job: with_code(job, code)
    names = ", ".join(document.name for document in documents)
    job = audit(f"The traces agree with {names}" if mode == "docs" else f"What {names} says is so.", documents, bench)
    sentences = [*job.sentences, *map(unread, texts.unread_contracts)]
    about = {"mode": mode, "trace_ids": list(trace_ids), **job.about}
    return on_both(workspace, replace(job, sentences=sentences, about=about), bench, documents)
