import io
import textwrap

import pytest
from documents.making import SAMPLES, assert_sound, labels, new_pdf, passage_with, pdf_bytes, read, sample, texts
from PIL import Image, ImageDraw, ImageFont
from pypdf import PdfWriter
from pypdf.generic import DictionaryObject, NameObject, RectangleObject, TextStringObject

from verify_tui.documents import ocr
from verify_tui.schema.errors import PasswordNeeded

LAW = "1. This Agreement is governed by the laws of Hong Kong."
LEFT = "The supplier shall deliver the goods to the warehouse of the buyer on the dates that the buyer gives, " * 3
RIGHT = "and the buyer shall pay for them within thirty days after it has received a correct invoice for them, " * 3


def column(text, x, width=45):
    return [(x, 100 + 12 * index, line) for index, line in enumerate(textwrap.wrap(text, width))]


def written(writer):
    buffer = io.BytesIO()
    writer.write(buffer)
    return buffer.getvalue()


@pytest.mark.parametrize("name", ["hk_supply_agreement", "mutual_nda", "saas_agreement", "saas_amendment_1"])
def test_a_sample_reads_as_its_markdown_source(name):
    printed, source = sample(f"{name}.pdf"), sample(f"source/{name}.md")
    assert_sound(printed)

    def clauses(document):
        found = zip(labels(document), texts(document), strict=True)
        return list(dict.fromkeys((label, " ".join(text.split())) for label, text in found if label))

    assert clauses(printed) == clauses(source)
    assert "| Confidential" not in printed.text
    assert "Page 2" not in printed.text


def test_pages():
    document = sample("saas_agreement.pdf")
    assert len(document.page_starts) == 20
    assert passage_with(document, "SOC 2").page == 20
    assert any(document.page_at(one.end - 1) > one.page for one in document.passages)


@pytest.mark.parametrize("order", ["by column", "by line", "right first"])
def test_columns_are_read_in_order(order):
    left, right = column(LEFT, 60), column(RIGHT, 320)
    drawn = {
        "by column": left + right,
        "by line": sorted(left + right, key=lambda at: at[1]),
        "right first": right + left,
    }
    assert read("a.pdf", pdf_bytes(drawn[order])).text == (LEFT + RIGHT).strip()


def test_words_drawn_one_by_one_are_not_columns():
    measure, drawn = new_pdf().get_string_width, []
    for _, y, line in column(LEFT * 8, 60, width=104):
        parts = line.split()
        drawn += [(60 + measure(" ".join([*parts[:at], ""])), y, f"{word} ") for at, word in enumerate(parts)]
    assert read("a.pdf", pdf_bytes(drawn)).text == (LEFT * 8).strip()


def test_numbers_drawn_apart_find_their_clauses():
    drawn = [(60, 100, "1."), (60, 130, "2."), (90, 100, "The fee is $5."), (90, 130, "The term is one year.")]
    assert texts(read("a.pdf", pdf_bytes(drawn))) == ["1. The fee is $5.", "2. The term is one year."]


def test_a_table_row_keeps_label_and_value_together():
    drawn = [
        (60, 100, "Limit of"),
        (60, 112, "liability"),
        (250, 100, "Twice the fees paid in"),
        (250, 112, "the last year"),
    ]
    drawn += [(60, 140, "Governing law"), (250, 140, "Delaware")]
    rows = ["Limit of liability\tTwice the fees paid in the last year", "Governing law\tDelaware"]
    assert texts(read("a.pdf", pdf_bytes(drawn))) == rows


def test_lines_that_differ_only_in_a_figure_are_not_headers():
    pages = [[(60, 100, f"The fee is ${fee}.")] for fee in (500, 750, 900)]
    assert read("a.pdf", pdf_bytes(*pages)).text.count("The fee is") == 3


def test_form_fields_are_read_where_they_stand():
    writer = PdfWriter(io.BytesIO(pdf_bytes([(60, 100, "The fee is __________ a month.")])))
    for name, value, box in (("fee", "$4,200", (105, 689, 160, 703)), ("Governing law", "Ohio", (60, 500, 160, 514))):
        field = {"/Subtype": NameObject("/Widget"), "/FT": NameObject("/Tx"), "/Rect": RectangleObject(box)}
        field |= {"/T": TextStringObject(name), "/V": TextStringObject(value)}
        writer.add_annotation(0, DictionaryObject({NameObject(key): entry for key, entry in field.items()}))
    assert read("a.pdf", written(writer)).text == "The fee is $4,200 a month.\nGoverning law: Ohio"


@pytest.mark.parametrize("algorithm", ["RC4-128", "AES-256"])
def test_passwords(algorithm):
    def locked(password):
        writer = PdfWriter(io.BytesIO(pdf_bytes([(60, 100, LAW)])))
        writer.encrypt(password, "owner", algorithm=algorithm)
        return written(writer)

    with pytest.raises(PasswordNeeded, match=r"a\.pdf: it needs a password"):
        read("a.pdf", locked("secret"))
    with pytest.raises(PasswordNeeded, match="wrong"):
        read("a.pdf", locked("secret"), "guess")
    assert read("a.pdf", locked("secret"), "secret").text == read("a.pdf", locked("")).text == LAW


def with_scan(stamp):
    picture = Image.new("L", (1275, 1650), "white")
    for index, line in enumerate(["2. The Buyer shall pay US$12,500 within 45 days.", "3. The term is two years."]):
        ImageDraw.Draw(picture).text((130, 200 + 70 * index), line, font=ImageFont.load_default(28))
    pdf = new_pdf([(60, 100, LAW)], [(60, 760, stamp)] if stamp else [])
    pdf.image(picture, 0, 0, 612, 792)
    return bytes(pdf.output())


@pytest.mark.parametrize("stamp", ["", "2", "Envelope ID: 4F2A-77C1. Received by the legal department on 3 May 2025."])
def test_a_scan_is_unread_without_ocr(stamp, monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    document = read("a.pdf", with_scan(stamp))
    assert (document.unread_pages, document.ocr_pages) == ([2], [])
    assert "verify-tui[ocr]" in document.notes[0]


@pytest.mark.skipif(not ocr.is_installed(), reason="needs the ocr extra")
def test_a_scan_is_read_with_ocr():
    document = read("a.pdf", with_scan("2"))
    assert (document.unread_pages, document.ocr_pages, document.notes) == ([], [2], [])
    passage = passage_with(document, "US$12,500 within 45 days")
    assert (passage.page, passage.label) == (2, "2")


def test_a_file_without_text_is_all_unread():
    document = read("a.pdf", pdf_bytes([], []))
    assert (document.passages, document.unread_pages, document.page_starts) == ([], [1, 2], [0, 0])


def test_content_decides_the_format():
    assert read("nda.txt", (SAMPLES / "mutual_nda.pdf").read_bytes()).text == sample("mutual_nda.pdf").text


def annotated(page, **entries):
    writer = PdfWriter(io.BytesIO(pdf_bytes(page)))
    writer.add_annotation(0, DictionaryObject({NameObject(f"/{key}"): entry for key, entry in entries.items()}))
    return read("a.pdf", written(writer))


@pytest.mark.parametrize(
    ("height", "shown"), [(3, "Pay in 60 days."), (-1.5, "Pay in 3060 days."), (9, "Pay in 3060 days.")]
)
def test_a_line_strikes_only_the_letters_that_it_runs_through(height, shown):
    pdf = new_pdf([(60, 100, "Pay in 3060 days.")])
    left, right = (60 + pdf.get_string_width(text) for text in ("Pay in ", "Pay in 30"))
    pdf.line(left, 100 - height, right, 100 - height)
    assert read("a.pdf", bytes(pdf.output())).text == shown


def test_a_strike_out_annotation_over_two_lines():
    page = [(60, 100, "The fee is $5."), (60, 112, "It may"), (60, 124, "be raised."), (60, 136, "It is net.")]
    assert annotated(page, Subtype=NameObject("/StrikeOut"), Rect=RectangleObject((58, 665, 200, 690))).text == (
        "The fee is $5.\nIt is net."
    )


def test_text_that_is_painted_over_is_hidden_and_pale_text_on_dark_is_not():
    pdf = new_pdf([(60, 100, "The fee is $500.")])
    pdf.set_fill_color(255)
    pdf.rect(55, 88, 200, 16, "F")
    pdf.text(60, 100, "The fee is $900.")
    pdf.set_fill_color(20)
    pdf.rect(55, 128, 200, 16, "F")
    pdf.set_text_color(255)
    pdf.text(60, 140, "It is net.")
    document = read("a.pdf", bytes(pdf.output()))
    assert (document.text, document.notes) == ("The fee is $900.\nIt is net.", ["Hidden text (4 words) was left out."])


def test_a_scanners_unpainted_text_is_read():
    pdf = new_pdf([])
    pdf.image(Image.new("L", (80, 100), 240), 0, 0, 612, 792)
    pdf.text_mode = "INVISIBLE"
    for line, text in enumerate(textwrap.wrap(LEFT * 2, 80)):
        pdf.set_xy(60, 100 + 12 * line)
        pdf.cell(text=text)
    document = read("a.pdf", bytes(pdf.output()))
    assert (document.text, document.ocr_pages) == ((LEFT * 2).strip(), [1])


def test_a_text_box_with_a_sentence_is_left_out_with_doubt():
    box = {"Subtype": NameObject("/FreeText"), "Rect": RectangleObject((60, 500, 300, 520))}
    document = annotated([(60, 100, LAW)], **box, Contents=TextStringObject("The Buyer may cancel."))
    assert (document.text, len(document.left_out)) == (LAW, 1)


def test_a_picture_among_the_text_raises_doubt():
    pdf = new_pdf([*column(LEFT, 60, width=90), (60, 400, LAW)])
    pdf.image(Image.new("L", (80, 20), 90), 60, 200, 400, 100)
    assert read("a.pdf", bytes(pdf.output())).left_out == ["A picture on page 1 was not read."]


def test_a_wrapped_line_that_begins_like_a_heading():
    lines = [
        "1. The Supplier shall deliver the goods on the dates that the parties have agreed and listed under",
        "Appendix 1",
        "2. The Buyer shall pay each invoice within thirty days after the day on which it receives them using",
        "Appendix 2 (Payment Details).",
        "3. The Buyer shall keep the goods insured for their full value until it has paid for them all in full.",
        "3.1 It shall show the policy on request.",
    ]
    document = read("a.pdf", pdf_bytes([(60, 100 + 12 * index, line) for index, line in enumerate(lines)]))
    assert labels(document) == ["1", "2", "3", "3.1"]


def test_spaced_type_gives_whole_words():
    pdf, x = new_pdf([]), 60
    for letter in "THE FEE IS NOT REFUNDABLE.":
        pdf.text(x, 100, letter.strip())
        x += pdf.get_string_width(letter) + 2.5
    assert read("a.pdf", bytes(pdf.output())).text == "THE FEE IS NOT REFUNDABLE."


@pytest.mark.parametrize("footer", ["Prices exclude scaffolding.", "ALL SALES FINAL", "Terms: Net 30"])
def test_terms_in_a_footer_are_kept_once(footer):
    pages = [[(60, 100, f"{number}. The fee is ${number}00."), (60, 760, footer)] for number in (1, 2, 3)]
    assert read("a.pdf", pdf_bytes(*pages)).text.count(footer) == 1


def test_a_small_shaded_cell_is_no_tick_box():
    pdf = new_pdf([(60, 100, "The first agent takes"), (220, 100, "40%")])
    pdf.set_fill_color(230)
    pdf.rect(190, 92, 10, 10, "F")
    assert read("a.pdf", bytes(pdf.output())).text == "The first agent takes\t40%"


def test_a_highlight_and_a_clipped_line_strike_nothing():
    pdf = new_pdf([(60, 100, LAW)])
    right = 60 + pdf.get_string_width(LAW)
    with pdf.rect_clip(0, 600, 612, 100):
        pdf.line(60, 97, right, 97)
    with pdf.local_context(draw_color=(255, 255, 0), line_width=12, stroke_opacity=0.5):
        pdf.line(60, 97, right, 97)
    assert read("a.pdf", bytes(pdf.output())).text == LAW


def test_a_tick_typed_over_a_drawn_box_chooses_it():
    pdf = new_pdf([(92, 114, "Monthly billing"), (92, 134, "Annual billing")])
    pdf.rect(76, 105, 10, 10)
    pdf.rect(76, 125, 10, 10)
    pdf.free_text_annotation("X", 76, 104, 11, 12)
    assert read("a.pdf", bytes(pdf.output())).text == "☒ Monthly billing"
