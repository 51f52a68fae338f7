"""Render each Markdown file in source/ as a PDF beside this script: `python sample_contracts/render.py`."""

import re
from datetime import UTC, datetime
from pathlib import Path

from fpdf import FPDF

HERE = Path(__file__).parent
# Paper, font size and line height.
STYLES = {"saas_agreement": ("letter", 12, 19), "saas_amendment_1": ("letter", 11, 14)}
DEFAULT_STYLE = ("a4", 12, 16)


class Contract(FPDF):
    def __init__(self, title: str, paper: str, size: float, leading: float) -> None:
        super().__init__(unit="pt", format=paper)
        self.core_fonts_encoding = "windows-1252"
        self.running_title, self.size, self.leading = title, size, leading
        self.set_creation_date(datetime(2025, 1, 1, tzinfo=UTC))  # so that the same source gives the same bytes
        self.set_margins(72, 72)
        self.set_auto_page_break(True, 72)
        self.add_page()

    def header(self) -> None:
        if self.page_no() > 1:
            self.set_font("Helvetica", size=8)
            self.text(72, 44, f"{self.running_title} | Confidential")

    def footer(self) -> None:
        self.set_font("Helvetica", size=8)
        self.set_y(-48)
        self.cell(0, 10, f"Page {self.page_no()} of {{nb}}", align="C")

    def paragraph(self, text: str, style: str = "", align: str = "L", indent: float = 0) -> None:
        self.set_font("Times", style, self.size)
        self.set_x(self.l_margin + indent)
        self.multi_cell(0, self.leading, text, align=align, markdown=True, new_x="LMARGIN", new_y="NEXT")
        self.ln(self.leading * 0.6)

    def heading(self, text: str, is_main: bool) -> None:
        if text.startswith("EXHIBIT") or self.will_page_break(self.leading * 5):
            self.add_page()
        if is_main:
            self.start_section(text)
        self.paragraph(text, "B")

    def grid(self, block: str) -> None:
        self.set_font("Times", size=self.size - 1)
        rows = [[cell.strip() for cell in line.strip("|").split("|")] for line in block.splitlines()]
        with self.table(rows[:1] + rows[2:], text_align="LEFT", padding=3, line_height=self.leading):
            pass
        self.ln(self.leading)


def contents(pdf: Contract, sections: list) -> None:
    pdf.paragraph("TABLE OF CONTENTS", "B")
    pdf.set_font("Times", size=pdf.size)
    for section in sections:
        dots = "." * int((pdf.epw - 30 - pdf.get_string_width(section.name)) / pdf.get_string_width("."))
        pdf.cell(0, pdf.leading * 1.3, f"{section.name} {dots} {section.page_number}", new_x="LMARGIN", new_y="NEXT")


def render(source: Path) -> None:
    title, *blocks = source.read_text(encoding="utf-8").strip().split("\n\n")
    title = title.removeprefix("# ")
    pdf = Contract(title.title(), *STYLES.get(source.stem, DEFAULT_STYLE))
    pdf.paragraph(title, "B", align="C")
    for block in blocks:
        if block == "<!-- contents -->":
            pdf.insert_toc_placeholder(contents)
        elif block.startswith("#"):
            pdf.heading(block.lstrip("# "), is_main=block.startswith("## "))
        elif block.startswith("|"):
            pdf.grid(block)
        else:
            pdf.paragraph(block, indent=28 if re.match(r"\([a-z]\)|“", block) else 0)
    pdf.output(HERE / f"{source.stem}.pdf")
    print(f"{source.stem}.pdf: {pdf.pages_count} pages")


if __name__ == "__main__":
    for path in sorted((HERE / "source").glob("*.md")):
        render(path)
