"""PDFs, through pypdf."""

import io
import logging
from collections import Counter

from pypdf import PdfReader, apply_configuration
from pypdf.errors import LimitReachedError

from . import ocr
from .furniture import without_furniture
from .limits import MAX_OCR_PAGES, MAX_PAGES, MAX_PDF_STREAM_BYTES, Locked, Unreadable, require_at_most
from .lines import Extract, Line
from .pdf_lines import page_lines
from .pdf_page import Budget, DrawnPage

NO_OCR_NOTE = "Scanned pages can be read once the OCR extra is installed: verify-tui[ocr]."
END_OF_FILE = 4_096  # how near the end a whole file has its end mark

# pypdf logs every flaw that it works around, which would land in the middle of the screen.
logging.getLogger("pypdf").addHandler(logging.NullHandler())


def read_pdf(data: bytes, password: str | None) -> Extract:
    pages, password = _drawn_pages(data, password)
    sheets = [page_lines(page.rows, page.fields, number) for number, page in enumerate(pages, 1)]
    lines = without_furniture(sheets)
    lengths = _lengths(lines)
    unread = [number for number, page in enumerate(pages, 1) if page.is_unread(lengths[number])]
    recognised = {number for number, page in enumerate(pages, 1) if page.has_ocr_layer}
    notes = []
    scans = [number for number in unread if not pages[number - 1].is_empty][:MAX_OCR_PAGES]
    if scans and not ocr.is_installed():
        notes.append(NO_OCR_NOTE)
    elif scans:
        try:
            found = ocr.recognise(data, password, scans)
        except Exception as error:  # the pages that have text are still worth reading
            found = {}
            notes.append(f"OCR failed ({type(error).__name__}), so scanned pages were not read.")
        for number, rows in found.items():
            sheet = page_lines(rows, [], number)
            # Recognising no more than the stamp again is not reading the page.
            if _lengths(sheet)[number] > _lengths(sheets[number - 1])[number] * 1.1:
                sheets[number - 1] = sheet
                recognised.add(number)
                unread.remove(number)
        lines = without_furniture(sheets)
    return Extract(lines, len(pages), unread, sorted(recognised.difference(unread)), notes)


def _lengths(lines: list[Line]) -> Counter[int]:
    lengths: Counter[int] = Counter()
    for line in lines:
        lengths[line.page] += len(line.text)
    return lengths


def _drawn_pages(data: bytes, password: str | None) -> tuple[list[DrawnPage], str | None]:
    """The pages, and the password if it was needed."""
    # pypdf would mend a cut-off file, and what it lost would pass for absent.
    if b"%%EOF" not in data.rstrip(b"\0 \r\n")[-END_OF_FILE:]:
        raise Unreadable("the PDF is cut off")
    try:
        reader = PdfReader(io.BytesIO(data))
        if not reader.is_encrypted or reader.decrypt(""):
            password = None
        elif not password or not reader.decrypt(password):
            raise Locked("the password is wrong" if password else "it needs a password")
        require_at_most(len(reader.pages), MAX_PAGES, "pages")
        codecs = ("zlib", "lzw", "run_length", "brotli", "array_based_stream")
        with apply_configuration(None, **{f"{name}_maximum_output_length": MAX_PDF_STREAM_BYTES for name in codecs}):
            budget = Budget(len(data))
            for page in reader.pages:  # before any is parsed, which is the slow part
                budget.spend(page.get_contents())
            return [DrawnPage(page, budget) for page in reader.pages], password
    except Unreadable:
        raise
    except (LimitReachedError, RecursionError, MemoryError) as error:
        raise Unreadable("the PDF expands or nests too far") from error
    except Exception as error:  # a damaged file can raise nearly anything in pypdf
        raise Unreadable(f"the PDF is damaged ({str(error)[:80]})") from error
