"""Build the provision reader's examples: python models/training/build_provisions.py DATA SCRATCH"""

import json
import lzma
import re
import sys
import zlib
from functools import cache
from pathlib import Path

from build_examples import EXAMPLES, exception_blocks, rng, rows_of, text_of, write
from labelled import FOLDERS

from verify_tui.contracts.text.sentences import sentences
from verify_tui.contracts.text.words import SearchIndex, keywords, stems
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


def pair(rule, other, is_exception):
    return {"pair": [rule, other], "is_exception": is_exception, "group": "pairs", "valid": is_held_out(rule)}


def opened(sentence, chance):
    """The writer kept these openings for sentences that are no exception, so they would teach the reverse."""
    opening = rng.choice(["Notwithstanding the foregoing, ", "Notwithstanding anything to the contrary, ", "However, "])
    return opening + sentence if rng.random() < chance and sentence[0].isalpha() else sentence


def pair_examples(data):
    blocks = list(exception_blocks())
    for lines in blocks:
        [rule] = lines["R"]
        yield from (pair(rule, opened(other, 0.25), True) for other in lines["E"])
        yield from (pair(rule, opened(other, 0.08), False) for other in (*lines["T"], rng.choice(blocks)["E"][0]))
        yield from (pair(rule, other, False) for other in lines["X"])
    indexes = {}
    for row, text, stretches in provision_rows(data):
        rule = " ".join(" ".join(text[start:end] for start, end in stretches).split())
        if row["set"] == "written" or not row["provisions"] or len(rule) > 420:
            continue
        # A real sentence's own proviso, made a sentence of its own, shows that real wording can be an exception too.
        if cut := re.search(r"(?i)(?<=.{40})[,;]? (?:provided,? however,? that|except that|(unless)) (.{25,})", rule):
            opening = rng.choice(["This does not apply if ", "It is otherwise where "]) if cut[1] else ""
            yield pair(rule[: cut.start()] + ".", (opening + cut[2]).capitalize(), True)
        elif len(rule) < 260 and rng.random() < 0.45:
            if text not in indexes:
                found = [one for one in sentences(" ".join(text.split())) if 40 < len(one) < 300]
                indexes[text] = found, SearchIndex([stems(one) for one in found])
            found, index = indexes[text]
            scores = index.scores(dict.fromkeys(keywords(rule), 1.0))
            near = [found[at] for at in sorted(range(len(found)), key=lambda at: -scores[at])[2:14]]
            if near and not re.search(r"(?i)notwithstanding|not apply|however", other := rng.choice(near)):
                yield pair(rule, other, False)


def main(data, scratch):
    write(scratch, "provisions", [*sentence_examples(data), *request_examples(), *pair_examples(data)])


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
