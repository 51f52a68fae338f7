"""Build the provision reader's examples: python models/training/build_provisions.py DATA SCRATCH"""

import json
import lzma
import re
import sys
import zlib
from functools import cache
from itertools import groupby
from pathlib import Path

from build_examples import EXAMPLES, rng, rows_of, text_of, write
from labelled import FOLDERS

from verify_tui.inference.prompts import HEADS, WORD

FRAMES = {"if": "condition", "except": "exception", "time": "time"}
MODALS = {
    "duty": ("shall", "must", "will", "agrees to", "is required to", "undertakes to"),
    "right": ("may", "is entitled to", "shall have the right to", "can", "shall be entitled to"),
    "prohibition": ("shall not", "may not", "must not", "will not", "agrees not to"),
    "no_duty": ("need not", "is not required to", "shall not be obligated to", "has no obligation to"),
    "no_right": ("is not entitled to", "has no right to", "shall not be entitled to"),
}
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
            spans += [(name, *one[name]) for one in row["provisions"] if one.get(name)]
        words = [word for stretch in stretches for word in WORD.finditer(text, *stretch)]
        yield tagged(words, spans, "sentences", ("role",) if row.get("roles_only") else ("role", "frame"))


def with_other_modals(example):
    """The same sentence with each plain modal drawn anew, so that the kind is learnt from it and not from the act."""
    labels = example["labels"]
    rows = zip(example["words"], labels["role"], labels.get("frame", labels["role"]), strict=True)
    runs = [list(run) for _, run in groupby(rows, lambda row: row[1])]
    if sum(run[0][1] in MODALS for run in runs) != sum(run[0][1] == "party" for run in runs) or example["valid"]:
        return
    is_changed = False
    for at in range(1, len(runs) - 1):
        party, modal, action = runs[at - 1 : at + 2]
        is_plain = " ".join(row[0] for row in modal) in MODALS.get(action[0][1], ())
        if is_plain and party[0][1] == "party" and not {"Neither", "neither", "No", "no"} & {row[0] for row in party}:
            kind, is_changed = rng.choice(list(MODALS)), True
            runs[at] = [(word, "", modal[0][2]) for word in rng.choice(MODALS[kind]).split()]
            runs[at + 1] = [(word, kind, frame) for word, _, frame in action]
    if is_changed and len(example["words"]) < 70:
        words, roles, frames = zip(*(row for run in runs for row in run), strict=True)
        yield example | {"words": words, "labels": {"role": roles} | ({"frame": frames} if "frame" in labels else {})}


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
    real = list(sentence_examples(data))
    varied = [one for example in real for one in with_other_modals(example)]
    write(scratch, "provisions", [*real, *varied, *request_examples()])


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
