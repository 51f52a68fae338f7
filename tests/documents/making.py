"""Small files in each format, made in memory."""

import io
import zipfile
from pathlib import Path

from fpdf import FPDF

from verify_tui.documents import document_from_text, read_document

SAMPLES = Path(__file__).parents[2] / "sample_contracts"
WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def read(name, data, password=None):
    return read_document(Path(name), data.encode() if isinstance(data, str) else data, password)


def sample(name):
    return read_document(SAMPLES / name, (SAMPLES / name).read_bytes())


def from_text(text):
    return document_from_text(text, "contract.txt")


def words(document, passage):
    return document.text[passage.start : passage.end]


def texts(document):
    return [words(document, passage) for passage in document.passages]


def labels(document):
    return [passage.label for passage in document.passages]


def passage_with(document, phrase):
    return document.passage_at(document.text.index(phrase))


def assert_sound(document):
    """What holds for every document."""
    done = 0
    for passage in document.passages:
        assert done <= passage.start < passage.end <= passage.start + 1_400
        assert not document.text[done : passage.start].strip()
        assert passage.page == document.page_at(passage.start)
        assert not passage.lead_in or passage.lead_in[0] < passage.lead_in[1] <= passage.start
        done = passage.end
    assert done == len(document.text)
    assert document.page_starts == sorted(document.page_starts)
    document.text.encode()


def new_pdf(*pages):
    """Each page is a list of (x, y, text), drawn in that order."""
    pdf = FPDF(unit="pt", format="letter")
    pdf.set_font("Helvetica", size=10)
    for page in pages:
        pdf.add_page()
        for x, y, text in page:
            pdf.text(x, y, text)
    return pdf


def pdf_bytes(*pages):
    return bytes(new_pdf(*pages).output())


def docx_bytes(body, **parts):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", f"<w:document {WORD}><w:body>{body}</w:body></w:document>")
        for name, xml in parts.items():
            archive.writestr(f"word/{name}.xml", f"<w:{name} {WORD}>{xml}</w:{name}>")
    return buffer.getvalue()


def run(text):
    return f"<w:r><w:t>{text}</w:t></w:r>"


def paragraph(text, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{run(text)}</w:p>"
