"""How well the original files of the labelled contracts are read. Run with -s to see the figures."""

import json
import lzma
import re
import unicodedata

import pytest
from documents.making import assert_sound, from_text, read, texts

from verify_tui.documents import ocr


def letters(text):
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text).lower())


@pytest.mark.parametrize(("folder", "floors"), [("ndas", (0.98, 0.97, 0.85)), ("commercial", (0.99, 0.91, 0.85))])
def test_labelled_quotes_survive(shared_data, monkeypatch, folder, floors):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    quotes = unbroken = in_one = length = alike = 0
    with lzma.open(shared_data / folder / "dev.jsonl.xz") as rows:
        contracts = [contract for contract in map(json.loads, rows) if contract["file"]]
    for contract in contracts:
        document = read(contract["file"], (shared_data / folder / contract["file"]).read_bytes())
        assert_sound(document)
        passages = [letters(text) for text in texts(document)]
        whole, apart = "".join(passages), "|".join(passages)
        evidence = (quote for label in contract["labels"].values() for quote in label["evidence"])
        for quote in {letters(part) for entry in evidence for part in entry.split("<omitted>")}:
            if len(quote) >= 20:
                quotes, unbroken, in_one = quotes + 1, unbroken + (quote in whole), in_one + (quote in apart)
        from_labelled_text = {letters(text) for text in texts(from_text(contract["text"]))}
        length += len(whole)
        alike += sum(len(passage) for passage in passages if passage in from_labelled_text)
    shares = unbroken / quotes, in_one / quotes, alike / length
    print(
        f"\n{folder}: {len(contracts)} files, {quotes} quotes;",
        "{:.1%} unbroken, {:.1%} in one, {:.1%} alike".format(*shares),
    )
    assert all(share >= floor for share, floor in zip(shares, floors, strict=True))
