"""A table's row as sentences. A threshold becomes the demand that the metric stays on its good side."""

import re

from verify_tui.contracts.values.dates import find_dates

from .conditions import is_about_undoing
from .layout import Written

_ASIDE = re.compile(r"(?i)^(?:#|no\.?|ref|actions?|owners?|who|team|contact|response|severity|priority|runbook)$")
_SOURCE = re.compile(r"(?i)^(?:clause|section|source|ref(?:erence)?|§)s?$")
_SAYS_NOTHING = re.compile(
    r"(?i)^(?:values?|details?|summary|description|terms?|what .*|notes?|answer|result|figure)?$"
)
_LIMIT = (
    r"max(?:imum)?|min(?:imum)?|limits?|thresholds?|targets?|SLOs?|budgets?|expected|healthy|normal|objective|allowed"
    r"|alerts?|page|warn(?:ing)?|critical|triggers?|roll ?back|abort|condition|criteri(?:a|on)"
)
_LIMIT_WORDS = re.compile(rf"(?i)\b(?:{_LIMIT})\b(?: (?:at|if|when|on|above|below|over|under))?")
_IS_MEASURED = re.compile(r"(?i)^(?:max|min)")  # in a postmortem, the most that was seen
_FIGURE = re.compile(r"(?i)\d[\d,.]*(?: ?(?:%|[µm]?s\b|sec\w*|milli\w+|min\w*))?")
_BELOW = re.compile(r"(?i)[<≤]|\b(?:under|below|less|fewer|at most|up to|within|no more|max\w*)\b")
_ABOVE = re.compile(r"(?i)[>≥]|\b(?:over|above|more|greater|higher|exceeds?|at least|min(?:imum)?)\b")
_TO_ACT_ON = re.compile(r"(?i)alert|page|warn|critical|trigger|roll ?back|abort")
_LESS_IS_BETTER = re.compile(r"(?i)latenc|\bp\d\d|time|duration|lag|error|fail|5xx|retr|\d ?m?s\b")
_MORE_IS_BETTER = re.compile(r"(?i)availab|success|uptime|throughput|hit rat")


def sentences_in(row: Written, has_limits: bool) -> list[str]:
    """`has_limits` is for a text about traces, where a table may set thresholds."""
    cells = [(head, cell) for head, cell in row.cells if not _SOURCE.match(head) and head != "#"]
    if len(cells) < 2:
        return [cell for _, cell in cells]
    if has_limits and (demands := _demands(row, [one for one in cells if not _ASIDE.match(one[0])])):
        return demands
    (_, subject), *values = cells
    values = [(head, cell if has_limits else _uncapitalised(cell)) for head, cell in values]
    return [
        f"{subject}: {cell}"
        if _SAYS_NOTHING.match(head) or (len(values) == 1 and not _is_figure(cell))
        else f"{subject}, {head}: {cell}"
        for head, cell in values
    ]


def _uncapitalised(cell: str) -> str:
    """Within a sentence, a capital would pass for a name's."""
    return cell[0].lower() + cell[1:] if re.match(r"[A-Z][a-z]+ [\d$€£]", cell) and not any(find_dates(cell)) else cell


def cited_in(row: Written) -> list[str]:
    return [
        cell if cell[0].isalpha() else f"clause {cell.lstrip('§ ')}" for head, cell in row.cells if _SOURCE.match(head)
    ]


def _is_figure(cell: str) -> bool:
    return len(cell.split()) <= 4 and bool(re.match(r"(?i)\W*(?:[a-z ]{0,12} )?\d", cell))


def _demands(row: Written, cells: list[tuple[str, str]]) -> list[str]:
    around = f"{row.heading} {row.lead_in}"
    sets_limits = _LIMIT_WORDS.search(around) or is_about_undoing(row.text)
    figures = [(head, cell) for head, cell in cells[1:] if _is_figure(cell)]
    subject = " ".join(cell for head, cell in cells if (head, cell) not in figures and not _is_a_note(head))
    demands = []
    for head, cell in figures:
        is_marked = _BELOW.search(cell) or _ABOVE.search(cell)
        is_limit = _LIMIT_WORDS.search(head) and (sets_limits or not _IS_MEASURED.match(head))
        if not (is_limit or (sets_limits and is_marked)) or len(_FIGURE.findall(cell)) > 1:
            return []
        metric = " ".join(f"{subject} {'' if _SAYS_NOTHING.match(head) else _LIMIT_WORDS.sub('', head)}".split())
        demands.append(f"{metric} must be {_side(metric, head, cell, row)} {_figure(cell, head)}")
    return demands


def _is_a_note(head: str) -> bool:
    return bool(re.match(r"(?i)notes?|comments?|why|meaning|window", head))


def _side(metric: str, head: str, cell: str, row: Written) -> str:
    """ "Under 800 ms" is the healthy side and "over 800 ms" the one to act on, so both set the same limit."""
    is_floor = bool(_MORE_IS_BETTER.search(metric) or re.match(r"(?i)min", head))
    if not is_floor and not _LESS_IS_BETTER.search(f"{metric} {cell}") and (_ABOVE.search(cell) or _BELOW.search(cell)):
        is_to_act_on = _TO_ACT_ON.search(f"{head} {row.heading} {row.lead_in}") or is_about_undoing(row.text)
        is_floor = bool(_BELOW.search(cell)) == bool(is_to_act_on)
    is_strict = re.search(
        r"(?i)>(?!=)|\b(?:over|above)\b|≤|<=" if is_floor else r"(?i)<(?!=)|\b(?:under|below)\b|≥|>=", cell
    )
    return ("over" if is_strict else "at least") if is_floor else ("under" if is_strict else "at most")


def _figure(cell: str, head: str) -> str:
    figure = next(_FIGURE.finditer(cell))[0]
    unit = re.search(r"\((ms|s|%)\)", head)
    return f"{figure} {unit[1]}" if unit and figure[-1].isdigit() else figure
