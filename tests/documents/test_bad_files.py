import io
import random
import subprocess
import sys
import zipfile

import pytest
from documents.making import SAMPLES, assert_sound, docx_bytes, paragraph, pdf_bytes, read
from hypothesis import given, settings
from hypothesis import strategies as st
from pypdf import PdfWriter
from pypdf.generic import ContentStream

from verify_tui.schema.errors import InputError

PDF = (SAMPLES / "saas_amendment_1.pdf").read_bytes()
DOCX = docx_bytes(paragraph("The fee is $5."))


def zipped(name, content):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return buffer.getvalue()


def expanding_pdf(size, pages):
    writer = PdfWriter(io.BytesIO(pdf_bytes(*[[(60, 100, "Fee")]] * pages)))
    for page in writer.pages:
        stream = ContentStream(None, writer)
        stream.set_data(b"q Q " * (size // 4))
        page.replace_contents(stream)
        page.compress_content_streams()
    buffer = io.BytesIO()
    writer.write(buffer)
    return buffer.getvalue()


ENTITIES = '<!DOCTYPE d [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]><document><body>&b;</body></document>'
CASES = {
    "empty.pdf": (lambda: b"", "empty"),
    "blank.txt": (lambda: b"\xef\xbb\xbf \r\n", "no text"),
    "cut.pdf": (lambda: PDF[: len(PDF) // 2], "cut off"),
    "hollow.pdf": (lambda: b"%PDF-1.7\n%%EOF", "damaged"),
    "login.pdf": (lambda: b"<html><p>Please sign in</p></html>", "not a PDF"),
    "bomb.pdf": (lambda: expanding_pdf(20_000_000, 1), "expands"),
    "bombs.pdf": (lambda: expanding_pdf(2_000_000, 5), "expands"),
    "cut.docx": (lambda: DOCX[:-30], "cut off"),
    "sheet.docx": (lambda: zipped("xl/workbook.xml", "<workbook/>"), "not a Word document"),
    "old.docx": (lambda: b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", r"old \.doc"),
    "bomb.docx": (lambda: docx_bytes(" " * 51_000_000), "once unpacked"),
    "deep.docx": (lambda: docx_bytes("<w:sdt>" * 9_000 + "</w:sdt>" * 9_000), "nesting"),
    "entities.docx": (lambda: zipped("word/document.xml", ENTITIES), "entities"),
    "deep.html": (lambda: "<div>" * 9_000 + "Fee</div>", "nesting"),
    "open.html": (lambda: "<html>" + "".join(f"<p><font size={n}>Fee" for n in range(2_000)), "left open"),
    "cut.rtf": (lambda: r"{\rtf1 The fee is", "cut off"),
    "cut.html": (lambda: "<p>The fee is due.</p><p cla", "cut off"),
    "deep.md": (lambda: ">" * 9_000 + " Fee", "nesting"),
    "noise.txt": (lambda: random.Random(1).randbytes(5_000), "not text"),
    "items.txt": (lambda: "fee, (a) " * 101_000, "numbers inside paragraphs"),
    "long.txt": (lambda: "Fee\n" * 300_000, "lines"),
}


@pytest.mark.parametrize("name", CASES)
def test_a_bad_file_gets_one_line_with_its_name_and_the_cause(name):
    make, cause = CASES[name]
    with pytest.raises(InputError, match=rf"\ACannot read {name}: .*{cause}.*\Z"):
        read(name, make())


@given(st.sampled_from([("a.pdf", PDF), ("a.docx", DOCX)]), st.integers(0, 5_000), st.binary(min_size=1, max_size=6))
@settings(derandomize=True, max_examples=200, deadline=None)
def test_a_damaged_file_is_read_soundly_or_refused(file, place, noise):
    name, data = file
    place %= len(data)
    try:
        assert_sound(read(name, data[:place] + noise + data[place + len(noise) :]))
    except InputError as error:
        assert name in str(error)


def test_importing_loads_no_reader():
    code = (
        "import sys, verify_tui.documents; print({'pypdf', 'markdown_it', 'chardet', 'pypdfium2'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
