import io
from email.message import EmailMessage

import pytest
from documents.making import assert_sound, docx_bytes, paragraph, passage_with, pdf_bytes, read
from pypdf import PdfWriter

from verify_tui.schema.errors import InputError

TERMS = docx_bytes(paragraph("1. The fee is $5.") + paragraph("2. The term is one year."))


def mail(text, **attached):
    message = EmailMessage()
    message["From"], message["Subject"] = "ida@alder.example", "Terms – final"
    message.set_content(text, charset="iso-8859-15", cte="quoted-printable")
    for name, data in attached.items():
        message.add_attachment(data, "application", "octet-stream", filename=name.replace("_", "."))
    return message


def test_an_email_is_read_with_its_attachments():
    document = read("a.eml", bytes(mail("We agree to €900.", terms_docx=TERMS, old_doc=b"\xd0\xcf\x11\xe0....")))
    assert_sound(document)
    assert "Subject: Terms – final" in document.text
    assert "We agree to €900." in document.text
    clause = passage_with(document, "one year")
    assert (clause.label, clause.page) == ("2", 2)
    assert document.notes == ["Its attachment terms.docx was read, from page 2."]
    assert document.left_out[0].startswith("Its attachment old.doc was not read: it is an old .doc")


def test_a_forwarded_email_is_read_to_the_bottom():
    outer = mail("See below.")
    outer.add_attachment(mail("Signed.", terms_docx=TERMS))
    assert all(words in read("a.eml", bytes(outer)).text for words in ("See below.", "Signed.", "The fee is $5."))


def test_the_html_of_an_email_shows_what_is_struck_out():
    message = mail("Pay in 30 60 days.")
    message.add_alternative("<p>Pay in <s>30</s> 60 days.</p>", subtype="html")
    assert read("a.eml", bytes(message)).text.endswith("\nPay in 60 days.")


def test_an_email_that_is_cut_off_is_refused():
    with pytest.raises(InputError, match="cut off"):
        read("a.eml", bytes(mail("Signed.", terms_docx=TERMS))[:-80])


def test_a_memo_is_no_email():
    assert read("a.txt", "From: Alder\nTo: Birch\n\nThe fee is =20 $5.").text.endswith("=20 $5.")


def test_what_an_attachment_leaves_out_is_passed_on():
    writer, buffer = PdfWriter(io.BytesIO(pdf_bytes([(60, 100, "See the attached terms.")]))), io.BytesIO()
    writer.add_attachment(
        "terms.docx", docx_bytes(paragraph("The fee is $5.") + "<w:p><w:r><w:OLEObject/></w:r></w:p>")
    )
    writer.write(buffer)
    document = read("a.pdf", buffer.getvalue())
    assert "The fee is $5." in document.text
    assert document.left_out == ["In terms.docx: An embedded object on page 1 was not read."]
