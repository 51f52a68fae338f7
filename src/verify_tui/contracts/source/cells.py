"""Which row and which cell of a table a claim is about. A figure elsewhere in the table is no evidence for it."""

import re
from datetime import date
from itertools import takewhile
from weakref import WeakKeyDictionary

from ..text.clauses import Clause
from ..text.words import keywords, stems
from ..values.quantities import find_quantities
from ..values.ranges import NUMBERED
from .contract import Contract
from .rows import Cell, Hit, Row, Table, find_tables, is_about, look_up, rows_of
from .term import day_of, find_term

# Such a claim is about more than the row or the column that it names.
_RANGES_OVER = re.compile(
    r"(?i)\b(?:every|all|any|no|none|other|except|besides|only|both|same"
    r"|(?:high|low|larg|small|cheap|dear|long|short)est|most(?! \W?\d)|total|together|combined"
    r"|than(?! \W{0,3}\d))\b"
)
_MOST_ROWS = 300  # each way
# These words pick a row, and say nothing of whether the yearly or the monthly column is meant.
_WHEN = re.compile(
    r"(?i)\b(?:the|that|this) (?:\w+ )?(?:year|month)\b|\b(?:lease|contract|calendar) year\b"
    r"|\b(?:year|month) (?:start|begin|commenc|end|from|of)\w*"
)
_tables: WeakKeyDictionary[Contract, list[tuple[Table, date | None]]] = WeakKeyDictionary()


def _terms(text: str) -> set[str]:
    """With the single letters and numbers that tell "Tier A" and "Year 2" from their neighbours."""
    text = re.sub(r"(?i)\b(?:annual(?:ly)?|annum|yearly)\b", "year", text)
    return {
        *keywords(text),
        *(word.lower() for word in re.findall(r"(?<=[a-z] )(?:[A-Z]|\d{1,4})(?![\w,.%]\w|[\w%])", text)),
    }


def _named(claim: str, labels: list[str]) -> list[bool]:
    """For each label, whether the claim names it as well as it does any. All true if it names none."""
    terms = [_terms(label) for label in labels]
    if _RANGES_OVER.search(claim):
        return [True] * len(labels)
    shared = set.intersection(*terms)
    said = _terms(claim) | set(stems(claim))
    found = [(own - shared) & said for own in terms]
    # "Standard support" does not name "Premium support", though they share a word that "Hosting" lacks.
    return [not any(own < other for other in found) for own in found]


def _cells(clause: Clause) -> list[str]:
    return clause.quote.rpartition("\n")[2].split("\t")


def _is_row(clause: Clause) -> bool:
    """Of a table with column headings."""
    cells = _cells(clause)
    return len(cells) > 1 and all(": " in cell for cell in cells[1:])


def _looked_up(claim: str, contract: Contract) -> list[tuple[Table, list[Hit]]]:
    if contract not in _tables:
        _tables[contract] = [(table, _counted_from(table, contract)) for table in find_tables(contract.clauses)]
    found = ((table, look_up(claim, table, start)) for table, start in _tables[contract] if is_about(claim, table))
    return [(table, hits) for table, hits in found if hits]


def _counted_from(table: Table, contract: Contract) -> date | None:
    """The first day of "Year 1", unless the contract may count its years from another day than its term."""
    own_count = r"(?i)rent commencement|(?:lease|contract) year[\"”]? (?:shall )?mean"
    if table.rows[0].covers.kind != "months" or re.search(own_count, contract.document.text):
        return None
    start = find_term(contract.clauses).start
    return day_of(start.quantity) if start else None


def row_for(claim: str, contract: Contract) -> list[tuple[Clause, str]]:
    """The rows whose range holds a date or a figure of the claim, each with a sentence that says so."""
    return list(
        dict.fromkeys((hit.row.clause, hit.sentence) for _, hits in _looked_up(claim, contract) for hit in hits)
    )


def is_another_row(claim: str, clause: Clause, contract: Contract) -> bool:
    """Whether the claim names a different row of the table that this clause is a row of."""
    found = [hits for table, hits in _looked_up(claim, contract) if any(row.clause is clause for row in table.rows)]
    if found:
        return not _RANGES_OVER.search(claim) and all(hit.row.clause is not clause for hits in found for hit in hits)
    if not _is_row(clause):
        return False
    at = contract.position(clause.passage)
    sides = contract.clauses[at : at + _MOST_ROWS], contract.clauses[max(at - _MOST_ROWS, 0) : at][::-1]
    labels = [_cells(row)[0] for side in sides for row in takewhile(_is_row, side)]
    is_tier = any(quantity.kind != "count" for quantity in find_quantities(labels[0]))  # a range is not named in words
    return not (is_tier or _named(claim, labels)[0])


def narrowed(claim: str, clause: Clause) -> str:
    """The clause's body, without the cells that could be mistaken for the one that the claim names."""
    for table in find_tables([clause]) if not _RANGES_OVER.search(claim) else ():
        if hits := look_up(claim, table):  # the whole table is in this clause
            body, kept = clause.body, {hit.row: _in_words(claim, hit.row, hit.asked) for hit in hits}
            for row in table.rows:
                body = body.replace(" ".join(row.line.split()), kept.get(row, ""), 1)
            return " ".join(body.split())
    if not _is_row(clause):
        return clause.body
    line = " ".join(_cells(clause))
    if rows := rows_of(clause):
        held = (hit for row in rows for hit in look_up(claim, Table((row,))) if not hit.sentence.startswith("Part"))
        hit = next(held, None)
        return clause.body.replace(line, _in_words(claim, hit.row, hit.asked) if hit else _in_words(claim, rows[0]))
    kept_cells = _asked_for(claim, [Cell(*cell.partition(": ")[::2]) for cell in _cells(clause)[1:]])
    return clause.body.replace(line, f"{_cells(clause)[0]}, {'; '.join(map(str, kept_cells))}.")


def _asked_for(claim: str, cells: list[Cell]) -> list[Cell]:
    named = _named(claim, [cell.heading for cell in cells])
    kinds: list[set[str]] = [{quantity.kind for quantity in find_quantities(cell.text)} or {"words"} for cell in cells]
    asked = set().union(*(own for own, is_named in zip(kinds, named, strict=True) if is_named))
    return [cell for cell, own, is_named in zip(cells, kinds, named, strict=True) if is_named or not own & asked]


def _in_words(claim: str, row: Row, asked: str = "") -> str:
    """A row as a sentence, with the claim's own date or figure, since a small model cannot place one in a range."""
    cells = [cell for cell in row.values if re.search(r"\w", cell.text)] or list(row.values)
    cells = _asked_for(_WHEN.sub("", NUMBERED.sub("", claim)), cells)
    values = " and ".join(f"the {cell.heading.lower() or 'amount'} is {cell.text}" for cell in cells)
    when = f"{asked} ({row.label})" if asked and asked.lower() != row.label.lower() else row.label
    is_tier = row.covers.kind not in ("date", "months") and len(row.keys) == 1 and row.keys[0].heading
    return f"Where the {row.keys[0].heading.lower()} is {when}, {values}." if is_tier else f"For {when}, {values}."
