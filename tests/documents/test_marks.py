"""One marked-up contract must read alike in every format.

files/maintenance.* were saved by LibreOffice from one document, and files/hire.pdf was printed by Chromium.
"""

from pathlib import Path

import pytest
from documents.making import assert_sound, docx_bytes, from_text, paragraph, passage_with, read, run, texts
from hypothesis import given
from hypothesis import strategies as st

from verify_tui.documents.marks import Mark, Marks

FILES = Path(__file__).parent / "files"


def saved(name):
    return read(name, (FILES / name).read_bytes())


@pytest.mark.parametrize("suffix", ["odt", "docx", "rtf", "pdf"])
def test_every_format_gives_the_accepted_terms(suffix):
    document = saved(f"maintenance.{suffix}")
    assert_sound(document)
    for kept in (
        "The Café shall pay a flat fee of €750 for each 100 m² of office space within sixty days of the notification.",
        "\nFootnote 1: The first month is free.\n",
        "subcontract the work; or",
        "raise its prices.\n",
        "is governed by ☒ Irish law.",
        "Lifts\tCall-out charge: €90\tMonthly fee: €650",
        "Alarms\tCall-out charge: €20\tMonthly fee: €20",
        "Prices exclude tax and may rise by 3% each year.",
    ):
        assert kept in document.text
    assert "ninety" not in document.text
    assert document.notes[0] == (
        "It is a redline, and was read with its changes accepted: struck-out text (3 words) was left out."
    )
    assert document.left_out == []


@pytest.mark.parametrize("suffix", ["odt", "docx", "rtf"])
def test_a_footnote_belongs_to_its_clause_and_breaks_no_list(suffix):
    document = saved(f"maintenance.{suffix}")
    assert passage_with(document, "first month").label == "1.1"
    item = passage_with(document, "raise its prices")
    assert (item.label, document.text[slice(*item.lead_in)]) == ("1.2(b)", "1.2 The Contractor shall not:")


def test_a_printed_page_reads_as_its_html():
    """In the PDF the boxes and the strike are shapes, and the table has no lines and a cell that wraps."""
    printed, source = saved("hire.pdf"), saved("hire.html")
    assert sorted(printed.text.split("\n")) == sorted(source.text.split("\n"))
    assert "Tower crane with jib and operator\tDeposit: £15,000\tWeekly rate: £4,100" in printed.text
    assert "may sublet" not in printed.text


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        ("<p>Pay $750<sup>1</sup> now.", "Pay $750 now."),
        ("<p>Pay $750<sup>1, 2</sup>.", "Pay $750."),
        ("<p>Pay $750¹ now.", "Pay $750 now."),
        ("<p>Pay $19<sup>99</sup> now.", "Pay $19.99 now."),
        ("<p>It is 1<sup>1</sup>/<sub>2</sub>% a month.", "It is 1 1/2% a month."),
        ("<p>It is 1<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>% a month.", "It is 1 1/2% a month."),
        ("<p>Notice is <sup>30</sup> days.", "Notice is 30 days."),
        ("<p style='background:rgb(15 23 42);color:white'>Kept.", "Kept."),
        ("<table><tr><td bgcolor=003366><font color=white>Kept.</table>", "Kept."),
        ("<div style='font-size:0'><p style='font-size:small'>Kept.</div>", "Kept."),
        ("<style>p{display:none}@media (min-width:768px){p{display:block}}</style><p>Kept.", "Kept."),
        ("<p>Kept.<a href=#cmnt1>[a]</a><div><p><a href=#cmnt_ref1>[a]</a>Gone.</div>", "Kept."),
        ("<div style='display:flex'><b>Seats</b><b>10</b><b>20</b></div>", "Seats 10 20"),
        ("<table><tr><td>☒<td>Monthly<td>☐<td>Annual</table>", "☒ Monthly"),
        ("<p>On the 3<sup>rd</sup> day.", "On the 3rd day."),
        ("<p>Within 3\u03360\u0336 60 days.", "Within 60 days."),
        ("<style>div .old{text-decoration:line-through}</style><div><p>In <b class=old>30</b>60 days.", "In 60 days."),
        ("<style>p.a{display:none}p.a.b{display:block}</style><p class=a>Gone.<p class='a b'>Kept.", "Kept."),
        ("<style>.a{display:none!important}</style><p class=a style='display:block'>Gone.<p>Kept.", "Kept."),
        ("<style>@media print{p{display:none}}</style><p>Kept.", "Kept."),
        ("<p>Kept.<font color=white> Gone.</font><span style='font-size:1px'> Gone.</span>", "Kept."),
        ("<div style='background:navy'><p style='color:#fff'>Kept.</div>", "Kept."),
        ("<p>Kept.<p style='position:absolute;left:-9999px'>Gone.", "Kept."),
        ("<p>In <select><option>30<option selected>60</select> days.", "In 60 days."),
        ("<p><font face=Wingdings>o</font> Gone.<p><font face=Wingdings>x</font> Kept.", "☒ Kept."),
    ],
)
def test_marks_in_html(markup, shown):
    assert read("a.html", f"<html>{markup}").text == shown


def test_a_strike_set_in_two_styles_cancels_out():
    styles = "".join(f'<w:style w:styleId="{name}"><w:rPr><w:strike/></w:rPr></w:style>' for name in "AB")
    twice = '<w:r><w:rPr><w:rStyle w:val="B"/></w:rPr><w:t>Kept.</w:t></w:r>'
    body = f'<w:p><w:pPr><w:pStyle w:val="A"/></w:pPr>{run("Gone. ")}{twice}</w:p>'
    assert read("a.docx", docx_bytes(body, styles=styles)).text == "Kept."


def test_the_footnote_of_a_deleted_sentence_goes_with_it():
    body = f'<w:p>{run("Kept.")}<w:del><w:r><w:footnoteReference w:id="2"/></w:r></w:del></w:p>'
    data = docx_bytes(body, footnotes=f'<w:footnote w:id="2">{paragraph("Gone.")}</w:footnote>')
    assert read("a.docx", data).text == "Kept."


def test_a_page_that_is_mostly_hidden_raises_doubt():
    document = read("a.html", f"<html><p>Terms<div hidden>{'You must pay the fee. ' * 40}</div>")
    assert "Much of its text is hidden" in document.left_out[0]


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("The law is ☐ English law ☒ Irish law.", "The law is ☒ Irish law."),
        (
            "The law is that of ☑ Ireland ☐ England and Wales. It is final.",
            "The law is that of ☒ Ireland. It is final.",
        ),
        ("Payment is due within ☒ 30 ☐ 60 days of receipt.", "Payment is due within ☒ 30 days of receipt."),
        ("The Tenant ☒ may ☐ may not keep a pet.", "The Tenant ☒ may keep a pet."),
        ("Renews automatically? Yes ☐ No ☒", "Renews automatically? No ☒"),
        ("[ ] The Agent is exclusive.\n[X] The Agent is not exclusive.", "☒ The Agent is not exclusive."),
        ("___ The Agent is exclusive.\n_X_ The Agent is not exclusive.", "☒ The Agent is not exclusive."),
        ("付款方式：□现金 ■转账", "付款方式：☒转账"),
        ("☐ Option A:\n\n(a) The fee is $5.\n\n☒ Option B:\n\n(a) The fee is $9.", "☒ Option B:\n(a) The fee is $9."),
        ("It is dated [ ] and the fee is $[ ].", "It is dated [ ] and the fee is $[ ]."),
        ("Tenant ☒ is ☐ is not allowed pets.", "Tenant ☒ is allowed pets."),
        ("5. Term. ☒ Fixed ☐ Monthly. It ends on notice.", "5. Term. ☒ Fixed. It ends on notice."),
        ("☒ Yes ☐ No The Buyer may assign.", "☒ Yes The Buyer may assign."),
        ("☐X Monthly\n\n☐ Annual", "☒ Monthly"),
        ("☐ Arbitration.\n\nIt is binding.\n\n☒ Courts.\n\nThey decide.", "☒ Courts.\nThey decide."),
        (
            "☒ Courts.\n\nThey decide.\n\n☐ Arbitration.\n\nIt is binding.\n\nIt is late.",
            "☒ Courts.\nThey decide.\nIt is late.",
        ),
        ("☒ By card\n\n☐ By wire to:\n\nInterest is due.", "☒ By card\nInterest is due."),
        ("_X_ Monthly\n\n___ Weekly\n\nPay on the ___ day.", "☒ Monthly\nPay on the ___ day."),
        ("☒ Gold, with:\n\n○ support", "☒ Gold, with:\n○ support"),
        ("It shall:\n\n❑ insure;\n\n❑ deliver.", "It shall:\n❑ insure;\n❑ deliver."),
        ("Notice is [X] days.", "Notice is [X] days."),
    ],
)
def test_only_ticked_options_are_terms(typed, shown):
    assert from_text(typed).text == shown


def test_boxes_in_a_table():
    rows = "<tr><th>Service<th>Yes<th>No<tr><td>Backup<td>☐<td>☒<tr><td>Training<td>☐<td>☐"
    assert texts(read("a.html", f"<table>{rows}</table>")) == ["Service\tYes\tNo", "Backup\tNo: ☒"]


def test_an_empty_box_under_a_quality_keeps_its_row():
    rows = "<tr><th>Item<th>Fee<th>Taxable<tr><td>Hosting<td>$50<td>☐<tr><td>Support<td>$4<td>☒"
    assert texts(read("a.html", f"<table>{rows}</table>"))[1] == "Hosting\tFee: $50\tTaxable: no"


def test_a_field_inside_an_instruction_does_not_show():
    begin, middle, end = (f'<w:r><w:fldChar w:fldCharType="{step}"/></w:r>' for step in ("begin", "separate", "end"))
    body = f"<w:p>{begin}{begin}{middle}{run('1')}{end}{middle}{run('30')}{end}{run(' days')}</w:p>"
    assert read("a.docx", docx_bytes(body)).text == "30 days"


def test_a_form_with_no_tick_raises_doubt():
    document = from_text("The fee is $5.\n\n☐ The Agent is exclusive.\n\n☐ The Agent is one of several.")
    assert (document.text, len(document.left_out)) == ("The fee is $5.", 1)
    assert from_text("The fee is $5.\n\n☐ I have read this.").left_out == []


@given(
    st.lists(
        st.sampled_from(["☐", "☒", "[ ]", "[X]", " ", "\n", "\n\n", "\f", "Yes", "no", "30", ":", ".", "(a)"]),
        max_size=25,
    )
)
def test_any_boxes_give_sound_passages(parts):
    document = from_text("Terms.\n\n" + "".join(parts))
    assert_sound(document)
    assert "☐" not in document.text


@given(st.lists(st.tuples(st.sampled_from(["fee ", "term ", "law "]), st.sampled_from(list(Mark))), max_size=12))
def test_every_word_is_kept_or_counted(runs):
    marks = Marks()
    kept = len(marks.words(runs).split())
    counted = sum(int(word[1:]) for note in marks.notes for word in note.split() if word[0] == "(")
    assert kept + counted == len(runs)
