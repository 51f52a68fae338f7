from documents.making import docx_bytes, labels, paragraph, passage_with, read, run, texts

from verify_tui.documents import Outline


def level(depth, form, pattern):
    rules = f'<w:start w:val="1"/><w:numFmt w:val="{form}"/><w:lvlText w:val="{pattern}"/>'
    return f'<w:lvl w:ilvl="{depth}">{rules}</w:lvl>'


def numbering(*levels, more=""):
    first = '<w:num w:numId="1"><w:abstractNumId w:val="7"/></w:num>'
    return f'<w:abstractNum w:abstractNumId="7">{"".join(levels)}</w:abstractNum>{first}{more}'


def numbered(depth, list_id=1):
    return f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{list_id}"/></w:numPr>'


LEGAL = level(0, "decimal", "%1."), level(1, "decimal", "%1.%2"), level(2, "lowerLetter", "(%3)")


def test_automatic_numbers():
    clauses = [
        (0, "Fees"),
        (1, "The Buyer shall pay:"),
        (2, "the fee; and"),
        (2, "the tax."),
        (0, "Law"),
        (1, "It is Ohio's."),
    ]
    body = "".join(paragraph(text, numbered(depth)) for depth, text in clauses)
    document = read("a.docx", docx_bytes(body, numbering=numbering(*LEGAL)))
    assert labels(document) == ["1.1", "1.1(a)", "1.1(b)", "2.1"]
    assert texts(document)[-1] == "2. Law\n2.1 It is Ohio's."


def test_numbers_from_styles():
    styles = f'<w:style w:styleId="Base"><w:pPr>{numbered(0)}</w:pPr></w:style>'
    styles += '<w:style w:styleId="Clause"><w:basedOn w:val="Base"/></w:style>'
    style = '<w:pStyle w:val="Clause"/>'
    body = paragraph("", style + "<w:sectPr/>") + paragraph("甲方应当交付。", style)
    body += paragraph("另行约定。", style + numbered(0, list_id=0)) + paragraph("乙方应当付款。", style)
    data = docx_bytes(body, styles=styles, numbering=numbering(level(0, "chineseCounting", "第%1条")))
    assert read("a.docx", data).text == "第一条 甲方应当交付。\n另行约定。\n第二条 乙方应当付款。"


def test_a_list_can_restart():
    override = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride>'
    rules = numbering(*LEGAL, more=f'<w:num w:numId="2"><w:abstractNumId w:val="7"/>{override}</w:num>')
    body = "".join(paragraph("It is agreed.", numbered(0, list_id)) for list_id in (1, 1, 2, 2))
    assert [text[0] for text in texts(read("a.docx", docx_bytes(body, numbering=rules)))] == ["1", "2", "1", "2"]


def test_tracked_changes_are_accepted():
    changed = f"<w:del><w:r><w:delText>30</w:delText></w:r></w:del><w:ins>{run('60')}</w:ins>"
    body = (
        f"<w:p><w:pPr>{numbered(0)}<w:rPr><w:del/></w:rPr></w:pPr><w:moveFrom>{run('It is gone.')}</w:moveFrom></w:p>"
    )
    body += f"<w:p><w:pPr>{numbered(0)}</w:pPr>{run('Payment is due in ')}{changed}{run(' days.')}</w:p>"
    document = read("a.docx", docx_bytes(body, numbering=numbering(*LEGAL)))
    assert document.text == "1. Payment is due in 60 days."
    assert document.notes == [
        "It is a redline, and was read with its changes accepted: struck-out text (4 words) was left out."
    ]


def test_tables_controls_and_footnotes():
    control = f"<w:sdt><w:sdtContent>{paragraph('Delaware')}</w:sdtContent></w:sdt>"
    body = f"<w:tbl><w:tr><w:tc>{paragraph('Governing law')}</w:tc><w:tc>{control}</w:tc></w:tr></w:tbl>"
    body += f'<w:p>{run("The fee is $5.")}<w:r><w:footnoteReference w:id="2"/></w:r></w:p>'
    data = docx_bytes(body, footnotes=f'<w:footnote w:id="2">{paragraph("Tax is extra.")}</w:footnote>')
    assert texts(read("a.docx", data)) == ["Governing law\tDelaware", "The fee is $5.", "Footnote 1: Tax is extra."]


def test_hidden_text_is_left_out_with_a_note():
    body = f"<w:p>{run('The fee is $5.')}<w:r><w:rPr><w:vanish/></w:rPr><w:t>Say yes.</w:t></w:r></w:p>"
    document = read("a.docx", docx_bytes(body))
    assert (document.text, document.notes) == ("The fee is $5.", ["Hidden text (2 words) was left out."])


def test_a_pasted_scan_is_an_unread_page():
    scan = (
        '<w:p><w:r><w:br w:type="page"/><w:inline><w:extent cx="5900000" cy="8200000"/><w:blip/></w:inline></w:r></w:p>'
    )
    assert read("a.docx", docx_bytes(paragraph("The fee is $5.") + scan)).unread_pages == [2]


def test_every_citation_in_a_real_template_resolves(shared_data):
    document = read("a.docx", (shared_data / "documents" / "commonpaper_csa.docx").read_bytes())
    assert passage_with(document, "Access and Use.").label == "1.1"
    outline = Outline(document)
    references = [one for passage in document.passages for one in outline.references(passage)]
    assert len(references) > 30
    assert all(one.passages for one in references)
