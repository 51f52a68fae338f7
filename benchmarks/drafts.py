"""Comparing two drafts: whether each edit is listed, and rightly called material or not, and better or worse.

    python benchmarks/drafts.py DATA SET [--errors]

A SET is drafts_held_out or drafts_blind, in texts/. The edits are model-written and model-labelled.
"""

import sys
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

from common import ROOT, lines_of, print_table, scratch_workspace, share
from typed_claims import other_texts

from verify_tui.presentation import swaps_between, words_in


def is_of(change, edit):
    """Whether the change shows the words that the edit took out and put in."""
    swap = swaps_between(edit["old"], edit["new"])[0]
    sides = (edit["old"], swap.old, change.before), (edit["new"], swap.new, change.after)
    shown = [
        "".join(words_in(text[max(start - 12, 0) : end]))[1:60] in "".join(words_in(whole or ""))
        or "".join(words_in(text[start : end + 12]))[:60] in "".join(words_in(whole or ""))
        or (end - start > 30 and "".join(words_in(text[start:end]))[10:50] in "".join(words_in(whole or "")))
        for text, (start, end), whole in sides
        if end > start
    ]
    is_short = max(len(edit["old"]), len(edit["new"])) < 15  # so few letters stand in many sentences
    return all(shown) and (not is_short or "".join(words_in(edit["next"])) in "".join(words_in(change.before or "")))


def main(data, name, errors=False):
    marks = defaultdict(list)
    with scratch_workspace() as workspace, TemporaryDirectory() as folder:
        for row in lines_of(ROOT / "benchmarks" / "texts" / f"{name}.jsonl"):
            before = after = other_texts(data)[row["contract"]]
            edits = [
                edit | {"old": before[slice(*edit["at"])], "next": before[edit["at"][1] :][:25].split(".")[0]}
                for edit in row["edits"]
            ]
            for edit in sorted(edits, key=lambda edit: -edit["at"][0]):
                after = after[: edit["at"][0]] + edit["new"] + after[edit["at"][1] :]
            paths = [Path(folder) / f"{name} {row['contract']}.txt" for name in ("before", "after")]
            for path, text in zip(paths, (before, after), strict=True):
                path.write_text(text, encoding="utf-8")
            workspace.party = [row["party"]]
            changes = workspace.compare(*paths).result().changes
            marks["Changes that no edit made"] += [not any(is_of(one, edit) for edit in edits) for one in changes]
            for edit in edits:
                change = next((one for one in changes if is_of(one, edit)), None)
                right = {
                    "Edits listed": bool(change),
                    "Material or not": bool(change) and change.material == edit["material"],
                }
                right |= {"Better or worse": bool(change) and change.effect == edit["effect"]} if edit["effect"] else {}
                for measure, is_right in right.items():
                    marks[measure].append(is_right)
                if edit["effect"]:
                    marks["Called the opposite"].append(bool(change) and change.effect not in (None, edit["effect"]))
                if errors and not all(right.values()):
                    print(edit, change and (change.summary, change.material, change.effect), sep="\n    ")
    print_table(("Measure", "Result"), [(name, share(own)) for name, own in marks.items()])


if __name__ == "__main__":
    main(*sys.argv[1:])
