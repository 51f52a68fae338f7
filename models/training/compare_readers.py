"""Compare two readers on the held-out examples, from the scores that train_checker.py writes.

python models/training/compare_readers.py SCRATCH/checker.held-out.json SCRATCH/second_reader.held-out.json
"""

import json
import sys
from collections import defaultdict
from pathlib import Path

from verify_tui.inference.prompts import LABELS

SURE = 0.9


def label_of(scored):
    return LABELS[scored["reading"].index(max(scored["reading"]))]


def right(scored):
    return label_of(scored) in scored["target"].split("|")


def main(*paths):
    first, second = ({scored["key"]: scored for scored in json.loads(path.read_bytes())} for path in paths)
    rows = defaultdict(list)
    for key, scored in first.items():
        rows[scored["group"], ""].append((scored, second[key]))
        if scored["tests"]:
            rows[scored["group"], scored["tests"]].append((scored, second[key]))
    print(f"| Examples | Count | First | Second | Right where they agree | And both give {SURE} or more |")
    print("|---" * 6 + "|")
    for (group, kind), pairs in sorted(rows.items()):
        agreed = [pair for pair in pairs if label_of(pair[0]) == label_of(pair[1])]
        sure = [pair for pair in agreed if all(max(scored["reading"]) >= SURE for scored in pair)]
        alone = [sum(map(right, side)) for side in zip(*pairs, strict=True)]
        together = [f"{sum(right(scored) for scored, _ in chosen)} of {len(chosen)}" for chosen in (agreed, sure)]
        print("|", " | ".join(map(str, [kind or f"**{group}**", len(pairs), *alone, *together])), "|")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
