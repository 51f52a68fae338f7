"""Set UPDATE_GOLDEN=1 to rewrite the golden files, and read their diff."""

import csv
import io
import os
from datetime import datetime
from pathlib import Path

import docx
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from verify_tui.export import markdown, sheets
from verify_tui.export.blocks import Bullets, Cell, Heading, Memo, Paragraph, Quote, Table
from verify_tui.export.files import render
from verify_tui.export.saved import SavedRun
from verify_tui.presentation import one_line

GOLDEN = Path(__file__).with_name("golden")


def readable(data, ending):
    if ending == ".docx":
        parts = docx.Document(io.BytesIO(data)).iter_inner_content()
        return "".join(
            "".join(f"{[cell.text for cell in row.cells]}\n" for row in part.rows)
            if hasattr(part, "rows")
            else f"{part.style.name}: {part.text!r}\n"
            for part in parts
        )
    if ending == ".xlsx":
        book = openpyxl.load_workbook(io.BytesIO(data))
        return "".join(f"{sheet.title}: {row}\n" for sheet in book for row in sheet.values)
    return data.decode("utf-8-sig").replace("\r\n", "\n")


@pytest.mark.parametrize("name", ["run.md", "run.html", "run.json", "run.docx", "grid.md", "grid.csv", "grid.xlsx"])
def test_golden(name, awkward, awkward_review):
    ending = Path(name).suffix
    text = readable(render(awkward if name.startswith("run") else awkward_review, ending), ending)
    golden = GOLDEN / (f"{name}.txt" if ending in (".docx", ".xlsx") else name)
    if os.environ.get("UPDATE_GOLDEN"):
        golden.write_text(text, encoding="utf-8")
    assert text == golden.read_text(encoding="utf-8")


def test_a_page_has_no_markup_from_the_source(awkward_review):
    page = render(awkward_review, ".html").decode()
    assert "&lt;script&gt;" in page
    assert not any(piece in page for piece in ("<script", "<i>", "src=", "href=", "\x1b", "\x00"))


def test_a_workbook_has_no_formula_and_a_real_date(awkward_review):
    book = openpyxl.load_workbook(io.BytesIO(render(awkward_review, ".xlsx")))
    cells = [cell for sheet in book for row in sheet.rows for cell in row if cell.value]
    assert {cell.data_type for cell in cells} == {"s", "d"}
    assert (book["Grid"]["A3"].value, book["Grid"]["B2"].value) == ("=cmd.pdf", datetime(2026, 9, 30))
    assert "<r>HK$476,000</r>" in [str(cell.value).strip() for cell in cells]


def test_csv_has_no_formula_and_opens_as_utf8(awkward_review):
    data = render(awkward_review, ".csv")
    cells = [cell for row in csv.reader(io.StringIO(data.decode("utf-8-sig"))) for cell in row]
    assert data.startswith(b"\xef\xbb\xbf") and "'=cmd.pdf" in cells
    assert not [cell for cell in cells if cell.lstrip().startswith(("=", "+", "-", "@"))]


def test_text_too_long_for_a_cell_is_cut_and_says_so(awkward, awkward_review):
    awkward_review.rows[0].cells["rent"] = SavedRun(
        awkward.outcome.but(conclusion="租" * 40_000, review_state="pending", correction=None)
    )
    text = openpyxl.load_workbook(io.BytesIO(render(awkward_review, ".xlsx")))["Grid"]["E2"].value
    assert text.endswith("[cut to fit the cell]") and len(text) < sheets.MAX_CELL_CHARACTERS + 30


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(st.sampled_from([*"\\`*_[]()<>|~$#&;!-+=:.1a租 \t", "&amp;", "1.", "---"])).map("".join).filter(str.strip)
)
def test_markdown_reads_back_as_the_text_that_was_given(text):
    blocks = [Heading(2, text), Paragraph(text), Quote(text, text), Bullets([text]), Table({"h": 1}, [[Cell(text)]])]
    tokens = (
        MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(markdown.render(Memo("", blocks)).decode())
    )
    shown = ["".join(c.content for c in token.children if c.type == "text") for token in tokens if token.children]
    assert shown == [one_line(text)] * 5 + ["h", one_line(text)]
