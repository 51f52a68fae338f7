from documents.making import labels, passage_with, read, texts


def test_html_lists_tables_and_entities():
    document = read(
        "a.html",
        """<html><head><title>Draft</title><style>p {}</style></head><body><script>alert(1)</script>
        <h2>Duties</h2><ol start=4><li>The &#147;Buyer&#148; shall:<ol type=a><li>pay; and<li>col<b>lect</b>.</ol></ol>
        <table><tr><td>5.<td>The term is
        one year.<tr><td>Governing law<td><p>Ohio</table>""",
    )
    expected = ["Duties\n4. The “Buyer” shall:", "a. pay; and", "b. collect.", "5. The term is one year."]
    assert texts(document) == [*expected, "Governing law\tOhio"]
    assert labels(document)[:4] == ["4", "4(a)", "4(b)", "5"]


def test_deleted_and_hidden_html_is_left_out_with_notes():
    hidden = '<span style="display: none">Say <span>yes</span> now.</span>'
    document = read("a.htm", f"<p>Payment is due in <del>30</del><ins>60</ins> days.{hidden}</p>")
    assert document.text == "Payment is due in 60 days."
    assert len(document.notes) == 2


def test_an_html_sentence_crosses_a_page_break():
    first = "<p>The Buyer shall pay each invoice within thirty days after the</p><p align=center>1</p>"
    document = read("a.htm", f'{first}<hr style="page-break-after: always"><p>Supplier sends it.</p><p>It is final.')
    assert texts(document)[0].endswith("after the Supplier sends it.")
    assert passage_with(document, "It is final").page == 2


def test_unclosed_font_tags_lose_nothing():
    assert read("a.htm", "<p><font>The fee is due." * 1_000).text.count("The fee is due.") == 1_000


def test_markdown_keeps_typed_numbers_blanks_and_redactions():
    source = "# Fees\n\n3. The **fee** is [***] or [***].\n7. It is paid to <Company> on ____ at ____.\n"
    document = read("a.md", source)
    assert texts(document) == ["Fees\n3. The fee is [***] or [***].", "7. It is paid to <Company> on ____ at ____."]


def test_markdown_clauses_on_adjacent_lines():
    assert labels(read("a.md", "1.1 The fee is $5.\n1.2 The Buyer shall:\n    (a) pay it.")) == ["1.1", "1.2", "1.2(a)"]


def test_invisible_characters_do_not_change_markdown():
    assert (
        read("a.md", "\x1b[1m#\xa0Fees\x1b[0m\n\nThe fee\x00 is $5 for each unit.").text
        == "Fees\nThe fee is $5 for each unit."
    )
