"""Sheets of terms as a summary of one page for each contract, as a workbook and as a calendar."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

from verify_tui import presentation as say

from .blocks import Block, Cell, Heading, Memo, Paragraph, Table, cell_of
from .masking import masked, rewritten
from .sheets import Sheet

if TYPE_CHECKING:
    from verify_tui.workspace import Workspace
    from verify_tui.workspace.terms import Terms

Json = dict[str, Any]
_DATES_SHOWN = 8
_REMINDER = timedelta(days=14)
_HOW_TO_READ = "Made with verify-tui. Only a line marked adopted or corrected has been looked at by a person."


@dataclass(frozen=True)
class SavedTerms:
    contracts: list[Json]  # as `terms --json` prints them, with a name and without folders or secrets
    as_of: date
    party: list[str]

    def as_json(self) -> Json:
        return {"as_of": self.as_of.isoformat(), "party": self.party, "contracts": self.contracts}


def saved_terms(workspace: "Workspace", terms: "Terms") -> SavedTerms:
    contracts, uses = [], Counter(row.name for row in terms.rows)
    for sheet in terms.sheets_so_far():
        for line in (line for line in sheet.lines if not line.work):
            terms.open(line)  # with any ruling made since
        own = sheet.as_json()
        for path in (source["path"] for source in own["sources"]):
            own = rewritten(own, lambda text, path=path: text.replace(path, PurePath(path).name))  # type: ignore[misc]
        own["sources"] = [source | {"path": PurePath(source["path"]).name} for source in own["sources"]]
        name = sheet.row.name + f" ({own['sources'][0]['sha256'][:8]})" * (uses[sheet.row.name] > 1)
        own["flags"] = [*own.get("flags", ()), *["not finished"] * (own["ok"] and not sheet.is_whole)]
        contracts.append({"name": name} | (masked(own) if workspace.settings.mask_secrets else own))
    return SavedTerms(contracts, workspace.as_of or date.today(), workspace.our_names)


def _standing(line: Json) -> Cell:
    if not line["confidence"]:
        is_corrected = (
            line["review_state"] == "rejected" and (line.get("correction") or line.get("value")) != "Rejected"
        )
        return Cell("corrected", "ruled") if is_corrected else Cell(line["review_state"] or "", "none")
    return Cell("adopted" if line["review_state"] == "adopted" else line["confidence"], line["confidence"])


def _notes(contract: Json) -> list[str]:
    return [f"{flag.capitalize()}." for flag in contract["flags"]] + (
        [] if contract["ok"] else [f"Not read. {contract['reason']}"]
    )


def summary(saved: SavedTerms) -> Memo:
    blocks = [
        Heading(1, "Key terms"),
        *([Paragraph(", ".join(saved.party), "Acting for")] if saved.party else []),
        *(block for contract in saved.contracts for block in _page(contract, saved.as_of)),
        Paragraph(_HOW_TO_READ),
    ]
    return Memo("Key terms", blocks)


def _page(contract: Json, as_of: date) -> Iterator[Block]:
    def row(first: str, second: str, line: Json) -> list[Cell]:
        return [cell_of([(first, True)]), Cell(say.one_line(second, 260)), Cell(line["place"]), _standing(line)]

    yield Heading(2, contract["name"])
    yield from (Paragraph(note, "Note") for note in _notes(contract))
    if not contract["ok"]:
        return
    key_terms = [row(line["title"], line["value"], line) for line in contract["key_terms"]]
    yield Table({"Term": 20, "What it says": 50, "Where": 14, "Confidence": 16}, key_terms)
    coming = [line for line in contract["dates"] if (line["date"] or "") >= as_of.isoformat()]
    if coming:
        rows = [row(line["value"], line["title"], line) for line in coming[:_DATES_SHOWN]]
        yield Table({f"From {as_of}": 20, "What falls then": 50, "Where": 14, "Confidence": 16}, rows)
    counts = Counter((party, line["kind"]) for line in contract["provisions"] for party in line["parties"])
    by_party = "; ".join(
        f"{party}, "
        + ", ".join(
            f"{kind.replace('duty', 'dutie')}s {counts[party, kind]}" for kind in ("duty", "right", "prohibition")
        )
        for party in dict.fromkeys(party for party, _ in counts)
    )
    others = len(contract["dates"]) - len(coming[:_DATES_SHOWN])
    yield Paragraph(f"{others} other dates and deadlines. {by_party}", "In the spreadsheet")
    yield from (Paragraph(note, "Limitation") for note in contract["limitations"])


def tables(saved: SavedTerms) -> list[Sheet]:
    """The last has every line, and is the one that a CSV file holds."""
    read = [contract for contract in saved.contracts if contract["ok"]]
    titles = list(dict.fromkeys(line["title"] for contract in read for line in contract["key_terms"]))

    def across(contract: Json) -> list[Cell | date]:
        own = {line["title"]: Cell(line["value"], _standing(line).tone) for line in contract.get("key_terms", ())}
        return [
            Cell(contract["name"]),
            *(own.get(title, Cell("")) for title in titles),
            Cell(" ".join(_notes(contract))),
        ]

    def down(contract: Json, section: str, line: Json) -> list[Cell | date]:
        what = (line["kind"], "; ".join(line["parties"])) if "kind" in line else (section, line["title"])
        day = date.fromisoformat(line["date"]) if line.get("date") else Cell("")
        said = line.get("value") or " ".join(
            filter(None, [line["correction"] and f"{line['correction']}. Was:", line["content"]])
        )
        return [Cell(contract["name"]), *map(Cell, what), day, Cell(said), Cell(line["place"]), _standing(line)]

    columns = [
        ("Contract", 28),
        ("Kind", 12),
        ("What or who", 34),
        ("Date", 12),
        ("Terms", 90),
        ("Where", 16),
        ("Confidence", 12),
    ]
    sections = {"key_terms": "key term", "dates": "date", "provisions": "provision"}
    lines = {key: [down(one, name, line) for one in read for line in one[key]] for key, name in sections.items()}
    unread: list[list[Cell | date]] = [
        [Cell(one["name"]), Cell("note"), Cell(""), Cell(""), Cell(note), Cell(""), Cell("")]
        for one in saved.contracts
        for note in (*_notes(one), *one.get("limitations", ()))
    ]
    return [
        Sheet(
            "Key terms",
            [("Contract", 28), *((title, 30) for title in titles), ("Notes", 30)],
            list(map(across, saved.contracts)),
        ),
        Sheet(
            "Dates", columns, sorted(lines["dates"], key=lambda row: row[3] if isinstance(row[3], date) else date.max)
        ),
        Sheet("Every line", columns, [*(row for own in lines.values() for row in own), *unread]),
    ]


def calendar(saved: SavedTerms) -> bytes:
    """What is still to come, as whole days. An event keeps its id, so that importing it again adds no twin."""
    from icalendar import Alarm, Calendar, Event

    own = Calendar(version="2.0", prodid="-//verify-tui//terms//EN")
    for contract in (contract for contract in saved.contracts if contract["ok"]):
        for line in (line for line in contract["dates"] if (line["date"] or "") >= saved.as_of.isoformat()):
            event, title = Event(), say.one_line(f"{line['title']}: {contract['name']}")
            event.add(
                "uid", hashlib.sha256(f"{contract['sources'][0]['sha256']} {line['id']}".encode()).hexdigest()[:32]
            )
            event.add("dtstamp", datetime.now(UTC))
            event.add("dtstart", date.fromisoformat(line["date"]))
            event.add("summary", title)
            told = [
                f"{line['place'].capitalize()}: {line['words']}",
                *line["assumptions"],
                f"Confidence: {_standing(line).text}.",
            ]
            event.add("description", "\n".join(map(say.one_line, told)))
            event.add("transp", "TRANSPARENT")
            if "last day" in title.lower():
                alarm = Alarm(action="DISPLAY")
                alarm.add("description", title)
                alarm.add("trigger", -_REMINDER)
                event.add_component(alarm)
            own.add_component(event)
    return bytes(own.to_ical())
