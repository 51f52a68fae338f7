"""Build the comparer's examples: a sentence, its query worded back, and the wordings of queries that are nearly it.

python models/training/build_comparisons.py SCRATCH     # reads translator.jsonl.xz, and writes comparer.jsonl.xz
"""

import json
import lzma
import random
import re
import sys
from collections import defaultdict
from pathlib import Path

from verify_tui.incidents.language.query import PLACEHOLDER, parse_query
from verify_tui.incidents.language.wording import worded

rng = random.Random(0)
NEGATIVES = 2
# Words that a translator could take for one another, to a different effect.
CONFUSED = [
    *(
        "some no",
        "some no",
        "over under least most",
        "over under",
        "failed ok timeout exception retried slow slowest delayed",
        "failed ok",
    ),
    *("before after", "first last extent", "top bottom", "earliest latest", "rose fell", "parallel serial repeated"),
    *("with without", "publish consume", "caller callee", "service operation trace message code minute", "4xx 5xx"),
    *("avg max min sum median count", "count rate", "requests db logs", "cause bottleneck common", "error warn"),
    *("took waited", "initially finally"),
]
_DROPPED = (
    r"\b(?:not|never|each|end|failed|ok|timeout|exception|retried|slow|slowest|delayed|finally"
    r"|db|publish|consume|logs|level \w+|code \dxx) ?"
    r"|\* .+? \* ?| and .*"
)


def changed(query):
    """The query with one slip in it."""
    words, chance = query.split(), rng.random()
    slots = list(dict.fromkeys(re.findall(r"name\d", query)))
    if chance < 0.18 and len(slots) > 1 and not re.search(r"parallel|serial| or |name\d name\d| and |with", query):
        first, second = rng.sample(slots, 2)
        return " ".join({first: second, second: first}.get(word, word) for word in words)
    if chance < 0.4 and (dropped := list(re.finditer(_DROPPED, query))):
        found = rng.choice(dropped)
        return (query[: found.start()] + query[found.end() :]).strip() or query
    if chance < 0.48:
        at = rng.randrange(len(words) + 1)
        return " ".join([*words[:at], rng.choice(("not", "failed", "each", "retried", "db")), *words[at:]])
    if chance < 0.55 and words[0] == "all":
        sides = re.fullmatch(r"all (.+?) are (.+)", query)
        return rng.choice((f"all {sides[2]} are {sides[1]}", f"some {sides[1]} {sides[2]}"))
    options = [(at, group.split()) for at, word in enumerate(words) for group in CONFUSED if word in group.split()]
    if options:
        at, group = rng.choice(options)
        words[at] = rng.choice([word for word in group if word != words[at]])
    return " ".join(words)


def slots_of(text):
    return frozenset(slot[0] for slot in PLACEHOLDER.finditer(text))


def guessed(held):
    """A translator's own guesses at sentences that it had not seen, each judged the same as the query or wrong."""
    for line in (
        lzma.decompress((Path(__file__).parent / "examples" / "guesses.tsv.xz").read_bytes()).decode().splitlines()
    ):
        sentence, query, guess, mark = line.split("\t")
        right, wrong = (query, guess) if mark == "wrong" else (guess, changed(guess))
        if wrong not in (right, query) and parse_query(wrong):
            positives, negatives = ([worded(parse_query(own))] * (own != "unsupported") for own in (right, wrong))
            yield {
                "claim": sentence,
                "positives": positives,
                "negatives": negatives,
                "group": mark,
                "valid": sentence in held,
            }


def main(scratch):
    with lzma.open(Path(scratch) / "translator.jsonl.xz", "rt", encoding="utf-8") as file:
        rows = list({row["prompt"]: row for row in map(json.loads, file)}.values())
    by_word = defaultdict(list)  # other sentences' queries on the same placeholders, by a word that they share
    for row in rows:
        for word in row["prompt"].split() if "*" not in row["target"] and row["target"] != "unsupported" else ():
            by_word[slots_of(row["prompt"]), word].append(row["target"])
    with lzma.open(Path(scratch) / "comparer.jsonl.xz", "wt", encoding="utf-8", preset=1) as file:
        for example in guessed({row["prompt"] for row in rows if row["valid"]}):
            print(json.dumps(example), file=file)
        for row in rows:
            sentence, query = row["prompt"], row["target"]
            near = sorted(filter(None, (by_word[slots_of(sentence), word] for word in sentence.split())), key=len)
            borrowed = [rng.choice(rng.choice(near[:3]))] if near else []
            if query == "unsupported":  # it has no right wording
                positives, slips = [], borrowed
            else:
                positives, slips = (
                    [worded(parse_query(query))],
                    [*borrowed * (rng.random() < 0.3), *(changed(query) for _ in range(6))],
                )
            wrong = dict.fromkeys(worded(tree) for slip in slips if slip != query and (tree := parse_query(slip)))
            if negatives := [text for text in wrong if text not in positives][:NEGATIVES]:
                example = {"claim": sentence, "positives": positives, "negatives": negatives, "valid": row["valid"]}
                example["group"] = "linked" if "linked" in row["group"] else "general"
                print(json.dumps(example), file=file)


if __name__ == "__main__":
    main(*sys.argv[1:])
