"""The doctor's trials of compiled libraries. Each runs in its own process, since a wrong build crashes it."""

import io
import re
import socket
import sys

_SCANNED = "This Agreement is governed by the laws of England."


def llama() -> str:
    import llama_cpp

    llama_cpp.llama_backend_init()
    features = re.findall(r"(\w+) = 1\b", llama_cpp.llama_print_system_info().decode())
    gpu = "a GPU is used" if llama_cpp.llama_supports_gpu_offload() else "no GPU"
    return f"llama-cpp-python {llama_cpp.__version__}, built with {' '.join(features) or 'no CPU extensions'}; {gpu}"


def scan() -> bytes:
    """A PDF whose one page is a picture of a sentence."""
    from PIL import Image, ImageDraw

    page, pdf = Image.new("L", (1200, 300), "white"), io.BytesIO()
    ImageDraw.Draw(page).text((60, 120), _SCANNED, font_size=40)
    page.save(pdf, "PDF", resolution=150)
    return pdf.getvalue()


def ocr() -> str:
    from verify_tui.documents.ocr import recognise

    socket.has_ipv6 = False  # or RapidOCR's import of urllib3 would open a socket to find out
    if "governed" not in str(recognise(scan(), None, [1])):
        sys.exit("it could not read a test page")
    return "installed, and it read a test page"


if __name__ == "__main__":
    print({"llama": llama, "ocr": ocr}[sys.argv[1]]())
