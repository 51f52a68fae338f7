import pytest
from documents.making import from_text, new_pdf, pdf_bytes, read, texts
from hypothesis import given
from hypothesis import strategies as st

ROWS = [("Item", "Deposit", "Monthly rent"), ("Scanner", "$3,000", "$640"), ("Chair", "$500", "$38")]
READ = [
    "Item\tDeposit\tMonthly rent",
    "Scanner\tDeposit: $3,000\tMonthly rent: $640",
    "Chair\tDeposit: $500\tMonthly rent: $38",
]
PLACED = [(60 + 130 * x, 100 + 18 * y, text) for y, row in enumerate(ROWS) for x, text in enumerate(row)]


def table(rows):
    return "<table>" + "".join("<tr>" + "".join(f"<td>{cell}" for cell in row) for row in rows) + "</table>"


def ruled():
    pdf = new_pdf(PLACED)
    for x, y, _ in PLACED:
        pdf.rect(x - 4, y - 12, 130, 18)
    return bytes(pdf.output())


SAVED = {
    "plain.html": lambda: table(ROWS),
    "placed.html": lambda: (
        "<html>"
        + "".join(f'<div style="position:absolute;left:{x}pt;top:{y}pt">{text}</div>' for x, y, text in sorted(PLACED))
    ),
    "css.html": lambda: (
        "<style>.r{display:table-row}.r b{display:table-cell}</style><div>"
        + "".join("<div class=r>" + "".join(f"<b>{cell}</b>" for cell in row) + "</div>" for row in ROWS)
    ),
    "bars.md": lambda: "\n".join("|".join(["", *row, ""]) for row in [ROWS[0], ("---",) * 3, *ROWS[1:]]),
    "spaces.txt": lambda: "\n".join("".join(cell.ljust(14) for cell in row) for row in ROWS),
    "tabs.txt": lambda: "\n".join(map("\t".join, ROWS)),
    "open.pdf": lambda: pdf_bytes(PLACED),
    "by_column.pdf": lambda: pdf_bytes(sorted(PLACED)),
    "two_pages.pdf": lambda: pdf_bytes(PLACED[:6], PLACED[6:]),
    "ruled.pdf": ruled,
}


@pytest.mark.parametrize("name", SAVED)
def test_cells_keep_their_headings(name):
    assert texts(read(name, SAVED[name]())) == READ


def test_headings_on_two_rows():
    head = "<tr><th rowspan=2>Item<th colspan=2>Gold<th colspan=2>Silver<tr><th>Monthly<th>Yearly<th>Monthly<th>Yearly"
    document = read("a.html", f"<table>{head}<tr><td>Fee<td>$4<td>$40<td>$2<td>$20</table>")
    assert texts(document)[-1] == "Fee\tGold Monthly: $4\tGold Yearly: $40\tSilver Monthly: $2\tSilver Yearly: $20"


def test_a_row_across_the_table_heads_those_below():
    rows = "<tr><th>Item<th>Fee<tr><td colspan=2>London<tr><td>Desk<td>£9<tr><td colspan=2>Leeds<tr><td>Desk<td>£5"
    assert "Leeds: Desk\tFee: £5" in read("a.html", f"<table>{rows}</table>").text


@pytest.mark.parametrize(
    "rows",
    [
        [("Customer", "Alder Ltd"), ("Set-up fee", "$500"), ("Monthly fee", "$100")],
        [("Buyer", "Alder", "Seller", "Birch"), ("Term", "12 months", "Notice", "30 days"), ("Fee", "$1", "Cap", "$5")],
        [("Customer", "Alder Ltd"), ("Fee", "$5,000"), ("Term", "12 months")],
        [("ALDER LTD", "BIRCH INC.", "WITNESS"), ("By: ____", "By: ____", "By: ____"), ("CEO", "CFO", "Clerk")],
    ],
)
def test_a_form_and_a_signature_block_have_no_headings(rows):
    assert read("a.html", table(rows)).text == "\n".join(map("\t".join, rows))


def test_justified_text_is_no_table():
    text = "The Buyer  shall pay  the fee of  $500\nwithin  thirty days  of the  end of  2026\nto the Seller."
    assert from_text(text).text == " ".join(text.split())


@given(st.lists(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), max_size=4), min_size=1, max_size=5))
def test_no_cell_is_lost_however_they_span(rows):
    cells = [[f"<td colspan={a} rowspan={b}>Cell{y}x{x}" for x, (a, b) in enumerate(row)] for y, row in enumerate(rows)]
    text = read("a.html", "<p>Fees<table>" + "".join("<tr>" + "".join(row) for row in cells) + "</table>").text
    assert all(cell.rpartition(">")[2] in text for row in cells for cell in row)
