"""PDFs. pypdf reads a file's structure, and PDFium says what each page draws, and where."""

from collections import Counter

import pypdfium2

from ... import ocr
from ...extract import Extract
from ...furniture import without_furniture
from ...limits import MAX_OCR_PAGES, Unreadable
from ...lines import Line
from ...page_lines import page_lines
from .page import Page, read_page
from .structure import read_structure

NO_OCR_NOTE = "Scanned pages can be read once the OCR extra is installed: verify-tui[ocr]."


def read_pdf(data: bytes, password: str | None) -> Extract:
    structure = read_structure(data, password)
    extract = Extract(pages=len(structure.annotations), enclosures=structure.enclosures, left_out=structure.left_out)
    try:
        with ocr.PDFIUM_LOCK, pypdfium2.PdfDocument(data, password=structure.password) as pdf:
            if len(pdf) != extract.pages:
                raise Unreadable("the PDF is damaged (its pages cannot be counted)")
            pages = [
                read_page(pdf[index], index + 1, annotations, structure.has_layers, extract)
                for index, annotations in enumerate(structure.annotations)
            ]
    except pypdfium2.PdfiumError as error:
        raise Unreadable(f"the PDF is damaged ({str(error)[:80]})") from error
    sheets = [page.lines for page in pages]
    if any(page.may_be_unread for page in pages):
        _read_scans(data, structure.password, pages, sheets, extract)
    extract.ocr_pages += [number for number, page in enumerate(pages, 1) if page.has_ocr_layer]
    extract.ocr_pages = sorted(set(extract.ocr_pages) - set(extract.unread_pages))
    extract.picture_pages = [number for number in extract.picture_pages if number not in extract.ocr_pages]
    extract.lines = without_furniture(sheets, extract)
    return extract


def _read_scans(
    data: bytes, password: str | None, pages: list[Page], sheets: list[list[Line]], extract: Extract
) -> None:
    """Find the pages that say more than their text does, and recognise those that can be."""
    lengths = _lengths(without_furniture(sheets, Extract()))
    extract.unread_pages = [number for number, page in enumerate(pages, 1) if page.is_unread(lengths[number])]
    scans = [number for number in extract.unread_pages if not pages[number - 1].is_empty][:MAX_OCR_PAGES]
    if not scans or not ocr.is_installed():
        extract.notes += [NO_OCR_NOTE] * bool(scans)
        return
    try:
        found = ocr.recognise(data, password, scans)
    except Exception as error:  # the pages that have text are still worth reading
        extract.notes.append(f"OCR failed ({type(error).__name__}), so scanned pages were not read.")
        return
    for number, rows in found.items():
        sheet = page_lines(rows, number, extract.marks)
        # Recognising no more than the stamp again is not reading the page.
        if _lengths(sheet)[number] > _lengths(sheets[number - 1])[number] * 1.1:
            sheets[number - 1] = sheet
            extract.ocr_pages.append(number)
            extract.unread_pages.remove(number)


def _lengths(lines: list[Line]) -> Counter[int]:
    lengths: Counter[int] = Counter()
    for line in lines:
        lengths[line.page] += len(line.text)
    return lengths
