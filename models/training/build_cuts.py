"""Write the cutter's examples, and the words that a cut may drop or add. See models/README.md."""

import json
import lzma
import random
import re
import sys
import zlib
from collections import Counter
from pathlib import Path

from verify_tui.contracts.text.words import keywords
from verify_tui.prose.prompts import SAME, SEPARATOR, Masks, cutting_prompt

HERE = Path(__file__).parent
LABELS = {"=": SAME, "opinion": "opinion", "action": "opinion", "none": "none", "frame": "none", "outside": "outside"}
COMPOUND = re.compile(r"(?i)\b(?:and|but|which|while|it|its|they|this|that|so)\b|[:;,]")
random.seed(0)


def lines_of(path):
    with lzma.open(path, "rt", encoding="utf-8") as file:
        return file.read().splitlines()


def documents():
    """Each line with its heading and the lines before it."""
    for path in sorted((HERE / "examples").glob("cuts_*.txt.xz")):
        heading, before = "", []
        for line in lines_of(path):
            if not line.strip() or line.startswith("# "):
                heading, before = line[2:], before if line else []
            elif " => " in line:
                sentence, result = line.rsplit(" => ", 1)
                yield path.name.split(".")[0], heading, before, sentence, result.strip()
                before = [*before, sentence]


def example(group, prompt, target, key):
    return {"group": group, "prompt": prompt, "target": target, "valid": zlib.crc32(key.encode()) % 40 == 0}


def cut(group, heading, before, sentence, result):
    masks = Masks()
    prompt = cutting_prompt(sentence, heading, before, masks)
    target = LABELS.get(result) or SEPARATOR.join(map(masks.hide, result.split(SEPARATOR)))
    shown = set(re.findall(r"[a-z]+\d+", prompt))
    is_copyable = set(re.findall(r"\b(?:text|time|share|sum|num|name)\d+", target)) <= shown
    return [example(group, prompt, target, sentence)] if is_copyable else []


def free_words(rows):
    """Words that the examples often drop from a sentence, or bring in from nowhere."""
    seen, dropped, added = Counter(), Counter(), Counter()
    for _, heading, before, sentence, result in rows:
        if result not in LABELS:
            own, written = keywords(sentence), keywords(result)
            seen.update(own)
            dropped.update(own - written)
            added.update(written - own - keywords(" ".join([heading, *before[-2:]])))
    droppable = [word for word, count in dropped.items() if count >= 2 and count >= 0.4 * seen[word]]
    return {
        "dropped": sorted(filter(str.isalpha, droppable)),
        "added": sorted(word for word, count in added.items() if count >= 3 and word.isalpha()),
    }


def main(work):
    rows = list(documents())
    examples = [one for row in rows for one in cut(*row)]
    for label, sentence in (line.split("\t") for line in lines_of(HERE / "examples" / "sentence_kinds.tsv.xz")):
        if label in LABELS or (label in ("term", "trace") and not COMPOUND.search(sentence) and "?" not in sentence):
            examples += cut("kinds", "", random.choice(rows)[2], sentence, label if label in LABELS else "=")
    with lzma.open(Path(work) / "cutter.jsonl.xz", "wt", preset=1) as file:
        file.writelines(json.dumps(one) + "\n" for one in examples)
    (HERE.parent / "shipped" / "cutter.json").write_text(json.dumps(free_words(rows), indent=0) + "\n")
    print(Counter(one["group"] for one in examples))


if __name__ == "__main__":
    main(*sys.argv[1:])
