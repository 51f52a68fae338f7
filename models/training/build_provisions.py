"""Build the provision reader's examples: python models/training/build_provisions.py DATA SCRATCH"""

import json
import lzma
import re
import sys
import zlib
from functools import cache
from pathlib import Path

from build_examples import EXAMPLES, rng, rows_of, text_of, write
from labelled import FOLDERS

from verify_tui.inference.prompts import HEADS, WORD

FRAMES = {"if": "condition", "except": "exception", "time": "time"}
MARK = re.compile(r"\[(\w+) |\]|\{|\}")


@cache
def texts_of(data, name):
    path = data / "other" / "contracts.jsonl.xz" if name == "other" else data / FOLDERS[name] / "train.jsonl.xz"
    with lzma.open(path, "rt", encoding="utf-8") as file:
        return [json.loads(line)["text"] for line in file]


def is_held_out(text):
    return zlib.crc32(text.encode()) % 10 == 0


def tagged(words, spans, group, heads, **more):
    """`words` are matches, and `spans` holds (label, start, end). A later span wins over an earlier one."""
    labels = {head: [""] * len(words) for head in heads}
    for label, start, end in spans:
        for head in (head for head in heads if label in HEADS[head]):
            for index, word in enumerate(words):
                if start <= word.start() < end:
                    labels[head][index] = label
    plain = [word[0] for word in words]
    return {"words": plain, "labels": labels, "group": group, "valid": is_held_out(" ".join(plain)), **more}


def provision_rows(data):
    """Each labelled sentence with the text that its offsets point into, and the stretches that make it up."""
    with lzma.open(EXAMPLES / "provisions.jsonl.xz", "rt", encoding="utf-8") as file:
        for row in map(json.loads, file):
            text = row.get("text") or texts_of(data, row["set"])[row["contract"]]
            yield row, text, row.get("spans") or [(0, len(text))]


def sentence_examples(data):
    for row, text, stretches in provision_rows(data):
        spans = [(one["kind"], *one["action"]) for one in row["provisions"] if one["action"]]
        for name in ("party", "condition", "exception", "time"):
            spans += [(name, *one[name]) for one in row["provisions"] if one[name]]
        words = [word for stretch in stretches for word in WORD.finditer(text, *stretch)]
        yield tagged(words, spans, "sentences", ("role", "frame"))


def request_examples():
    for intent, marked in (line.split("|", 1) for line in text_of("requests").splitlines() if line.strip()):
        text, opened, spans, at = "", [], [], 0
        for mark in MARK.finditer(marked):
            text, at = text + marked[at : mark.start()], mark.end()
            if mark[0] in "]}":
                spans.append((*opened.pop(), len(text)))
            else:
                opened.append((FRAMES.get(mark[1], mark[1] or "case"), len(text)))
        words = list(WORD.finditer(text + marked[at:]))
        yield tagged(words, spans, "requests", ("role", "frame", "figure"), intent=intent)
    # Ordinary claims must never be taken for anything else, so many more of them are shown.
    for row in rng.sample([*rows_of("other_a"), *rows_of("other_b"), *rows_of("whole_contracts")], 1200):
        is_absence = re.search(r"(?i)there(?: is| are|'s) no|(?:has|contains) no|silent|says nothing", row["claim"])
        if row["label"] != "A" and not is_absence:
            yield tagged(list(WORD.finditer(row["claim"])), [], "requests", (), intent="claim")


def main(data, scratch):
    write(scratch, "provisions", [*sentence_examples(data), *request_examples()])


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
