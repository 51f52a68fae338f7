import textwrap

import pytest
from documents.making import SAMPLES, assert_sound, from_text, labels, passage_with, read, sample, texts, words
from hypothesis import given, settings
from hypothesis import strategies as st

from verify_tui.documents import Outline
from verify_tui.documents.markers import numeral_value, spell_number

CLAUSES = [
    "1. Term. This Agreement lasts for two years from the date on which the second of the parties signs it.",
    "2. Duties. The Recipient agrees that, for as long as this Agreement is in force, it shall not:",
    "(a) Disclose the information to anyone other than the advisers who are named in clause 3 below; or",
    "(b) Copy the information, except as far as the purpose of this Agreement strictly requires.",
    "3. Law. This Agreement is governed by the laws of Hong Kong, whose courts have exclusive jurisdiction.",
]
FILLER = "The Supplier shall keep complete records of the goods and let the Buyer inspect them on request. "


@pytest.mark.parametrize("width", [45, 60, 72, 90, 1000])
@pytest.mark.parametrize("between", ["\n", "\n\n", "\r\n", " "])
def test_wrapping_does_not_change_the_passages(width, between):
    paragraphs = [" ".join(CLAUSES)] if between == " " else CLAUSES
    document = from_text(between.join(textwrap.fill(paragraph, width) for paragraph in paragraphs))
    assert texts(document) == CLAUSES
    assert labels(document) == ["1", "2", "2(a)", "2(b)", "3"]


def test_list_items_know_their_lead_in_and_heading():
    document = from_text("\n".join(CLAUSES))
    item = passage_with(document, "Copy the")
    assert document.text[slice(*item.lead_in)] == CLAUSES[1].removeprefix("2. Duties. ")
    assert item.heading == "Duties"
    assert passage_with(document, "Hong Kong").lead_in is None


def test_a_bare_heading_joins_the_next_passage():
    document = from_text("ARTICLE IV\nGOVERNING LAW\n4.1 This Agreement is governed by Ohio law.\n4.2 It is final.")
    assert texts(document)[0] == "ARTICLE IV GOVERNING LAW\n4.1 This Agreement is governed by Ohio law."
    assert [(one.label, one.heading) for one in document.passages] == [
        ("4.1", "GOVERNING LAW"),
        ("4.2", "GOVERNING LAW"),
    ]


@pytest.mark.parametrize(("last", "expected"), [("(j)", ["1(i)", "1(j)"]), ("(ii)", ["1(h)(i)", "1(h)(ii)"])])
def test_what_follows_tells_the_letter_i_from_the_roman_one(last, expected):
    items = [f"({letter}) pay the fee;" for letter in "abcdefghi"]
    document = from_text("\n\n".join(["1. The Buyer shall:", *items, f"{last} pay the tax."]))
    assert labels(document)[-2:] == expected


def test_a_cited_number_at_the_start_of_a_line_is_no_clause():
    text = "1.1 The Buyer shall pay the price in the manner that is set out in Section\n1.2. The price is fixed."
    assert labels(from_text(text)) == ["1.1"]


def test_a_figure_after_its_word_is_no_item():
    assert labels(from_text("(a) One (1) Rotary Vibrator is supplied within thirty\n(30) Business Days.")) == ["(a)"]


def test_a_short_list_inside_a_sentence_stays_whole():
    text = "1. The media include: (i) television; (ii) radio; and (iii) print."
    assert texts(from_text(text)) == [text]


@pytest.mark.parametrize("entry", ["{} ........ {}", "{} {}"])
def test_a_table_of_contents_has_no_clauses(entry):
    entries = [entry.format(title, page) for page, title in enumerate(["1. Term", "2. Duties", "3. Law"], 1)]
    document = from_text("\n".join(["TABLE OF CONTENTS", *entries, *CLAUSES]))
    assert labels(document) == ["", "1", "2", "2(a)", "2(b)", "3"]


def test_long_paragraphs_are_cut_at_sentence_ends():
    document = from_text(FILLER * 40)
    assert all(700 < len(text) < 1_100 and text.endswith("request.") for text in texts(document))


@pytest.mark.parametrize(
    "furniture", ["\n{}\n", "\n\n- {} -\n\n", "\nPage {} of 3\nAcme Confidential\n", "\nAcme | {}\f"]
)
def test_page_furniture_leaves_a_sentence_whole(furniture):
    parts = enumerate(["The deposit", "The rest of the price", "Any tax"], 1)
    pages = [f"within {n}0 days. {FILLER * 8}{part} is to be paid" for n, part in parts]
    document = from_text(
        "".join(textwrap.fill(page, 60 + 9 * n) + furniture.format(n) for n, page in enumerate(pages, 1))
    )
    assert "is to be paid within 20 days" in document.text
    assert "is to be paid within 30 days" in document.text


def test_text_that_recurs_at_the_edge_of_pages_is_kept():
    pages = [f"The Supplier shall {duty} the goods as required by this\nAgreement." for duty in ("deliver", "insure")]
    assert from_text("\f".join(pages)).text.count("by this Agreement.") == 2
    assert from_text("The fee is $5.\fThe fee is $5.").text.count("The fee is $5.") == 2


def test_a_figure_on_its_own_line_is_kept():
    assert "within 30 days" in from_text("The Buyer shall pay each of the invoices within\n30\ndays of its date.").text


def test_hyphens_and_ligatures_are_mended():
    text = (
        "The Recipient shall keep all of the conﬁden-\ntial information under this limited and non-\nexclusive licence."
    )
    assert "the confidential information under this limited and non-exclusive licence" in from_text(text).text


def test_control_characters_are_removed_and_quotes_are_kept():
    hostile = "The “Fee”\x1b[31m is\x00 \u202edue\ud800 \x1b]0;title\x07now."
    assert from_text(hostile).text == "The “Fee” is due now."
    assert read("a.txt", (FILLER + hostile.replace("\ud800", "")).encode()).text.endswith("The “Fee” is due now.")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "1. The “Fee” is £5,000 or €6,000 – payable to Société Générale’s office in Zürich.",
        "1. The Buyer’s fee is £500.",
        (SAMPLES / "source" / "mutual_nda.md").read_text(encoding="utf-8"),
    ],
    ids=["accents", "short", "nda"],
)
def test_western_encodings(encoding, text):
    assert read("a.txt", text.encode(encoding)).text == from_text(text).text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_chinese_encodings(encoding):
    text = (SAMPLES / "lease_zh.txt").read_text(encoding="utf-8")
    assert read("a.txt", text.encode(encoding)).text == sample("lease_zh.txt").text


def test_chinese_numbering():
    document = sample("lease_zh.txt")
    rent = passage_with(document, "肆拾捌万元")
    assert (rent.label, rent.heading) == ("第三条(一)", "租金及支付")
    item = passage_with(document, "擅自转租")
    assert document.text[slice(*item.lead_in)].endswith("甲方有权解除本合同：")
    [reference] = Outline(document).references(item)
    assert "不得将该房屋转租" in words(document, reference.passages[-1])


def test_wrapped_chinese_is_joined_without_spaces():
    clause = "第一条 乙方逾期支付租金的，每逾期一日，应当按欠付金额的万分之五支付违约金，并赔偿甲方因此受到的全部损失。"
    assert from_text("\n".join(clause[at : at + 22] for at in range(0, len(clause), 22))).text == clause


@given(st.integers(1, 89), st.sampled_from(["1", "i", "I", "一"]))
@settings(derandomize=True)
def test_numerals_round_trip(number, series):
    assert numeral_value(spell_number(number, series)) == number


TOKENS = [
    "1.",
    "2.",
    "1.1",
    "(a)",
    "(b)",
    "(i)",
    "ARTICLE I",
    "Schedule 1",
    "第一条",
    "（一）",
    "。",
    "•",
    "-",
    "3",
    ":",
]
TOKENS += [
    " ",
    " ",
    "\n",
    "\n\n",
    "\f",
    "TERM",
    "Contents",
    "see clause ",
    "“Fee” means",
    "con-\n",
    FILLER * 6,
    "x" * 800,
]


@given(st.lists(st.sampled_from(TOKENS) | st.text(max_size=4), max_size=40))
@settings(derandomize=True, max_examples=300, deadline=None)
def test_any_text_gives_sound_passages(tokens):
    document = from_text("".join(tokens) + "\nThe end is here.")
    assert_sound(document)
    outline = Outline(document)
    for passage in document.passages:
        assert all(set(one.passages) <= set(document.passages) for one in outline.references(passage))
        assert set(outline.terms(passage)) <= set(outline.definitions)
