"""Recognising the exports of version 0.1, which have no seal. What they looked like is fixed, so it is spelt out here.

A file counts only if all of it has the form that was written. A word changed in place in a text format cannot be seen.
"""

import csv
import io
import json
import re
import zipfile
from collections.abc import Callable

_CLOSING = (
    "Made by verify-tui, which checks each step against the source before building on it. The finding is what the "
    "source says. The verdict is whether that bears out the claim or, in a playbook review, meets the playbook. "
    "Colour shows confidence. Only a result marked adopted has been accepted by a person."
)
_CSV_HEADING = (
    "\ufeffContract,Check,Verdict,Confidence,Review,Finding,Answer,Conclusion,Evidence,Statement,Severity,Guidance,"
    "Steps,Assumptions,Warnings,Limitations,Rulings,Notice deadline,Flags,Source SHA-256,Model SHA-256,Run\r\n"
)


def is_unsealed_export(data: bytes, ending: str) -> bool:
    try:
        return ending in _TESTS and _TESTS[ending](data)
    except Exception:  # whatever a parser makes of it, the file is not ours
        return False


def _markdown(data: bytes) -> bool:
    *lines, closing, end = data.decode().split("\n")
    return (
        lines[0].startswith(("# Verification memo", "# Contract review"))
        and all(re.fullmatch(r"|(?:#{1,4}|-|>|\|) .*|\*\*.+:\*\* .*|\*.+\*", line) for line in lines)
        and (closing, end) == (_CLOSING, "")
    )


def _html(data: bytes) -> bool:
    page = data.decode()
    head, _, body = page.partition("\n<body>\n<h1>")
    return (
        head.startswith('<!DOCTYPE html>\n<html lang="en">\n')
        and body.startswith(("Verification memo", "Contract review"))
        and body.endswith(f"<p>{_CLOSING}</p>\n</body>\n</html>\n")
        and len(re.findall(r"<p>(?!<b>)|<!--", body)) == 1
    )


def _json(data: bytes) -> bool:
    found = json.loads(data)
    keys = list(found)
    if keys == ["format", "precedents", "texts"]:
        return found["format"] == 1 and json.dumps(found, ensure_ascii=False).encode() == data
    is_run = keys[:3] == ["id", "claim", "mode"] and keys[-3:] == ["usage", "rulings", "notices"]
    is_review = keys == ["playbook", "as_of", "party", "checks", "contracts"]
    written = (json.dumps(found, ensure_ascii=False, indent=2) + "\n").encode(errors="backslashreplace")
    return (is_run or is_review) and written == data


def _csv(data: bytes) -> bool:
    text = data.decode()
    if not (text.startswith(_CSV_HEADING) and text.endswith("\r\n")):
        return False
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    heading, *rows = csv.reader(io.StringIO(text, newline=""))
    return all(
        len(row) == len(heading) and (re.fullmatch("run [0-9a-f]{12}", row[-1]) or row[2] in ("not run", "unreadable"))
        for row in rows
    )


def _junit(data: bytes) -> bool:
    text = data.decode().replace("\r\n", "\n")
    return (
        text.startswith('<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="verify-tui" tests="')
        and text.endswith("</testsuites>\n")
        and (text.count("<testsuite "), text.count("<!--")) == (1, 0)
    )


def _part(data: bytes, name: str) -> str:
    with zipfile.ZipFile(io.BytesIO(data)) as archive, archive.open(name) as part:
        return part.read(200_000_000).decode()


def _never_saved_again(data: bytes, author: str, program_version: str) -> bool:
    """Word, Excel and LibreOffice all record when they saved a file, or at least their own version."""
    about = dict(re.findall(r"<\w+:(\w+)[^<>/]*>([^<]+)</", _part(data, "docProps/core.xml")))
    return (
        about["created"] == about["modified"]
        and about.get("creator", "") == author
        and not {"lastModifiedBy", "description"} & about.keys()
        and f"<AppVersion>{program_version}</AppVersion>" in _part(data, "docProps/app.xml")
    )


def _docx(data: bytes) -> bool:
    closing = f"<w:t>{_CLOSING}</w:t></w:r></w:p><w:sectPr"
    return _never_saved_again(data, "verify-tui", "14.0000") and closing in _part(data, "word/document.xml")


def _xlsx(data: bytes) -> bool:
    return (
        _never_saved_again(data, "", "12.0000")
        and re.findall('<sheet name="([^"]*)"', _part(data, "xl/workbook.xml")) == ["Grid", "Findings", "About"]
        and _CLOSING in _part(data, "xl/sharedStrings.xml")
    )


_TESTS: dict[str, Callable[[bytes], bool]] = {
    ".md": _markdown,
    ".html": _html,
    ".json": _json,
    ".csv": _csv,
    ".xml": _junit,
    ".docx": _docx,
    ".xlsx": _xlsx,
}
