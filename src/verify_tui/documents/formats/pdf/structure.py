"""What a PDF holds besides its drawings: its password, annotations and attached files. And whether it is too large."""

import io
import logging
import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

from pypdf import PdfReader, apply_configuration
from pypdf.errors import LimitReachedError

from ...extract import Enclosure
from ...limits import MAX_PAGES, MAX_PDF_EXPANSION, MAX_PDF_STREAM_BYTES, Locked, Unreadable, require_at_most
from .annotations import Annotation, annotations_of, entry

END_OF_FILE = 4_096  # how near the end a whole file has its end mark
FORM_COST = 500  # bytes that drawing a form counts for at least

_BY_PRODUCTS = (".joboptions", ".accreport.html")  # Acrobat attaches its own settings and reports
_DRAWN = re.compile(rb"(/[^\s/<>\[\]()]{1,127})\s+Do\b")

# pypdf logs every flaw that it works around, which would land in the middle of the screen.
logging.getLogger("pypdf").addHandler(logging.NullHandler())


@dataclass
class Structure:
    password: str | None  # if it was needed
    annotations: list[list[Annotation]]  # of each page
    enclosures: list[Enclosure]
    has_layers: bool
    left_out: list[str]


def read_structure(data: bytes, password: str | None) -> Structure:
    # Both libraries would mend a cut-off file, and what it lost would pass for absent.
    if b"%%EOF" not in data.rstrip(b"\0 \r\n")[-END_OF_FILE:]:
        raise Unreadable("the PDF is cut off")
    try:
        reader = PdfReader(io.BytesIO(data))
        if not reader.is_encrypted or reader.decrypt(""):
            password = None
        elif not password or not reader.decrypt(password):
            raise Locked("the password is wrong" if password else "it needs a password")
        require_at_most(len(reader.pages), MAX_PAGES, "pages")
        _require_modest(reader, len(data))
        root = reader.root_object
        is_live_form = entry(entry(root, "/AcroForm"), "/XFA") and entry(root, "/NeedsRendering")
        return Structure(
            password,
            [list(annotations_of(page)) for page in reader.pages],
            _enclosures(reader),
            "/OCProperties" in root,
            ["It is an XFA form, which only Adobe's viewer shows. Print it to PDF there."] * bool(is_live_form),
        )
    except Unreadable:
        raise
    except (LimitReachedError, RecursionError, MemoryError) as error:
        raise Unreadable("the PDF expands or nests too far") from error
    except Exception as error:  # a damaged file can raise nearly anything in pypdf
        raise Unreadable(f"the PDF is damaged ({str(error)[:80]})") from error


def _enclosures(reader: PdfReader) -> list[Enclosure]:
    """The files that are attached to the whole, as in a portfolio, or pinned to a page."""
    found = [Enclosure(file.alternative_name or file.name, file.content) for file in reader.attachment_list]
    for annotation in (one.get_object() for page in reader.pages for one in page.annotations or ()):
        file = entry(annotation, "/FS")
        if (stream := entry(entry(file, "/EF"), "/F")) is not None:
            found.append(Enclosure(str(entry(file, "/UF") or entry(file, "/F") or ""), stream.get_data()))
    return [file for file in found if not file.name.endswith(_BY_PRODUCTS)]


def _require_modest(reader: PdfReader, file_size: int) -> None:
    """A small file may not unpack to a great many drawing instructions. PDFium has no such limit of its own."""
    costs: dict[int, int] = {}

    def cost(stream: Any, resources: Any) -> int:
        data = b"" if stream is None else stream.get_data()
        total = max(len(data), FORM_COST)
        for name, times in Counter(_DRAWN.findall(data) if b"Do" in data else ()).items():
            form = entry(entry(resources, "/XObject"), name.decode("latin-1"))
            if entry(form, "/Subtype") == "/Form":
                if id(form) not in costs:
                    costs[id(form)] = 0  # a form that draws itself is drawn once
                    costs[id(form)] = cost(form, entry(form, "/Resources") or resources)
                total += times * costs[id(form)]
        return total

    left = MAX_PDF_STREAM_BYTES // 2 + MAX_PDF_EXPANSION * file_size
    codecs = ("zlib", "lzw", "run_length", "brotli", "array_based_stream")
    with apply_configuration(None, **{f"{name}_maximum_output_length": MAX_PDF_STREAM_BYTES for name in codecs}):
        for page in reader.pages:
            if (left := left - cost(page.get_contents(), entry(page, "/Resources"))) < 0:
                raise Unreadable("the PDF expands too far")
