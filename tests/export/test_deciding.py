"""Deciding words and answers in each format, and what masking does to them."""

import csv
import io
import json

import docx
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from scripted import piece

from verify_tui.export import markdown
from verify_tui.export.blocks import Memo, Quote
from verify_tui.export.files import render
from verify_tui.export.saved import SavedRun, sendable
from verify_tui.presentation import one_line


def test_word_and_excel_have_them_in_bold(awkward, awkward_review):
    words = awkward.outcome.evidence[0].deciding
    paragraphs = docx.Document(io.BytesIO(render(awkward, ".docx"))).paragraphs
    assert [run.text for one in paragraphs for run in one.runs if run.style.font.bold] == [words]
    sheet = openpyxl.load_workbook(io.BytesIO(render(awkward_review, ".xlsx")), rich_text=True)["Findings"]
    assert [part.text for part in sheet["I3"].value if hasattr(part, "font") and part.font.b] == [one_line(words)]


_PIECE = st.lists(st.sampled_from([*"\\`*_[<>#&;!-.1a租。“ ", "amp;"]), max_size=5).map("".join)


@settings(max_examples=400)
@given(_PIECE, _PIECE.filter(str.strip), _PIECE)
def test_markdown_reads_back_with_only_them_in_bold(before, words, after):
    page = markdown.render(Memo("", [Quote("source", before, words, after)])).decode()
    tokens = [token for token in MarkdownIt("commonmark").parse(page) if token.children][1].children
    shown = "".join(token.content if token.type == "text" else "|" for token in tokens)
    assert shown == one_line(before + words.replace(words.strip(), f"|{words.strip()}|") + after)


def test_a_question_is_answered_and_not_counted_as_a_failure(awkward, awkward_review):
    asked = SavedRun(
        awkward.outcome.but(asks="yes_no", conclusion="No. It is more.", review_state="pending", correction=None)
    )
    awkward_review.rows[0].cells["rent"] = asked
    page = render(awkward_review, ".md").decode()
    assert "→ Noted, medium confidence | No. It is more. |" in page and "1 to check, 1 noted," in page
    assert "Fail" not in page.replace("Failed on", "")
    rows = csv.DictReader(io.StringIO(render(awkward_review, ".csv").decode("utf-8-sig")))
    assert [row["Verdict"] for row in rows if row["Check"] == "rent"] == ["No"]
    assert json.loads(render(asked, ".json"))["verdict"] == "fail"


@pytest.mark.parametrize(
    ("words", "kept"),
    [
        ("must log in", "must log in"),
        ("with password=hunter2xyz daily", "with password=[masked] daily"),
        ("hunter2xyz daily", "[masked] daily"),
        ("ter2xyz daily", "[masked] daily"),
        ("with password=hunt", "with password=[masked]"),
    ],
)
def test_a_secret_does_not_leave_through_them_or_a_step_that_quotes_them(awkward, words, kept):
    quote = piece("doc:1:0-9", content="It must log in with password=hunter2xyz daily", deciding=words)
    step = awkward.outcome.reasoning_steps[0].but(claim=f"It says “{words}”.", evidence=[quote])
    report = sendable(awkward.outcome.but(evidence=[quote], reasoning_steps=[step], conclusion=step.claim), [], True)
    assert report.evidence[0].deciding == kept and report.conclusion == f"It says “{kept}”."
    assert not any(part in report.model_dump_json() for part in ("hunt", "2xyz"))


def test_words_that_masking_makes_too_long_are_dropped(awkward):
    words = "so " * 129 + "password=ab1"
    report = awkward.outcome.but(evidence=[piece("doc:1:0-9", content=words, deciding=words)])
    assert sendable(report, [], True).evidence[0].deciding == ""
