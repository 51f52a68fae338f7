"""Build the translator's examples: each written sentence, and variations on it made by code.

python models/training/build_translations.py SCRATCH [ROUNDS]     # writes SCRATCH/translator.jsonl.xz
"""

import json
import lzma
import random
import re
import sys
import zlib
from collections import Counter, defaultdict
from pathlib import Path

from plain_claims import plain_claim

from verify_tui.incidents.language.chinese import glossed
from verify_tui.incidents.language.lexicon import words_in
from verify_tui.incidents.language.names import stem
from verify_tui.incidents.language.query import PLACEHOLDER, parse_query
from verify_tui.incidents.language.sentence import spelt
from verify_tui.incidents.language.wording import worded
from verify_tui.paths import shipped

EXAMPLES = Path(__file__).parent / "examples"
rng = random.Random(0)

# The first authors wrote most, and furthest from how people type about a real export.
SHARES = dict.fromkeys(("trace_on_call", "trace_developers", "trace_postmortems", "trace_trial"), 0.25)
LINKED = "trace_linked"  # written with real names and masked by the app itself, so these are shown twice as often
REPORTS = "trace_linked_reports"  # the only claims as the cutter writes them, so these are shown four times as often
COPIED = {"name": 0.09, "key": 0.3, "text": 0.25}  # how often a placeholder turns into words that code did not link
MISTAKEN = {"name": "text", "text": "name", "key": "name"}  # what code may take it for
DRESSED = ("the {}", "the {}", "the {} service", "the {} service", "{} service", "the {} endpoint", "the {} operation")
DRESSED += ("the {} span", "the {} call", "our {} service", "the {} step", "the {} api")
BEFORE_A_CLAIM = ("i think", "check that", "is it true that", "confirm that", "looks like", "verify :", "i expect")
BEFORE_A_CLAIM += ("pretty sure", "make sure", "can you check if", "it seems", "please check whether", "so", "i bet")
AFTER_ANYTHING = ("here", "in this trace", "in these traces", "in this export", "in the traces", "in this data")
AFTER_ANYTHING += ("in this run", "in this session", "in this capture", "in this file", "in this window", "overall")
SCOPES = (
    *((f"{word} clock8", "after clock8") for word in ("after", "since", "from", "after about")),
    *((f"{word} clock8", "before clock8") for word in ("before", "prior to", "up to")),
    *((words, "during clock8 clock9") for words in ("between clock8 and clock9", "from clock8 to clock9")),
    *((f"{words} ref9", "in ref9") for words in ("in trace", "in", "for trace", "in request")),
    *((f"in the {word} dur9", "recent dur9") for word in ("last", "final")),
)
COMPARISONS = {
    "over": ("over", "above", "more than", "greater than", "in excess of"),
    "under": ("under", "below", "less than"),
    "least": ("at least", "no less than"),
    "most": ("at most", "no more than"),
    "about": ("about", "around", "roughly", "approximately"),
}
STATES = {"failed": "failed", "timed out": "timeout", "threw an exception": "exception", "succeeded": "ok"}
_COPY = re.compile(r"\* (.+?) \*")
_ASKING = re.compile(r"(?:wh\w+|how|is|are|was|were|do|does|did|any|can|could|has|have|list|show|give)\b")
_CLAIMING = re.compile(r"(?:not|no|some|all|only|order|never|serial|parallel|repeated)\b|.* is ")


def written():
    """Each sentence with its query, its author's file, and whether it is held out."""
    for path in sorted(EXAMPLES.glob("trace_*.tsv.xz")):
        for line in lzma.decompress(path.read_bytes()).decode().splitlines():
            sentence, query = line.split("\t")
            sentence = spelt(glossed(sentence) if "chinese" in path.name else sentence)
            query = re.sub(r"\* (.+?) \*", lambda copy: f"* {spelt(copy[1])} *", query)
            yield sentence, query, path.name.split(".")[0], zlib.crc32(sentence.encode()) % 25 == 0


def fillers():
    sections = lzma.decompress((EXAMPLES / "fillers.txt.xz").read_bytes()).decode().split("# ")[1:]
    return {lines[0]: [spelt(line) for line in lines[1:] if line] for lines in map(str.splitlines, sections)}


def swapped(text, swaps):
    return PLACEHOLDER.sub(lambda slot: swaps.get(slot[0], slot[0]), text)


def in_order(sentence, query):
    """With each kind of placeholder numbered by first appearance."""
    names = {}
    for slot in PLACEHOLDER.finditer(sentence):
        names.setdefault(slot[0], f"{slot[1]}{1 + sum(name[:-1] == slot[1] for name in names.values())}")
    return swapped(sentence, names), swapped(query, names)


def is_claim(sentence, query):
    return _CLAIMING.match(query) and not _ASKING.match(sentence) and " and " not in query and len(sentence) < 60


def joined(first, second):
    """Two claims as one, about other things."""
    moved = {slot[0]: f"{slot[1]}{int(slot[2]) + 4}" for slot in PLACEHOLDER.finditer(second[0])}
    joint = rng.choice(("and", "and", ", and", "but", ",", ";"))
    return in_order(f"{first[0]} {joint} {swapped(second[0], moved)}", f"{first[1]} and {swapped(second[1], moved)}")


def contrasted(sentence, query):
    """With another comparison or another state, where the sentence has just one."""
    for label, wordings in COMPARISONS.items():
        said = re.findall(rf"(?<!no )(?<!not )\b(?:{'|'.join(wordings)})(?= (?:dur|num|percent)\d)", sentence)
        if (
            len(said) == 1
            and len(re.findall(rf"\b(?:{'|'.join(COMPARISONS)})\b", query)) == query.count(f" {label} ") == 1
        ):
            other = rng.choice(list(COMPARISONS))
            if not re.search(r"\b(?:no|not|never|none|nothing)\b|n't", sentence):
                wording = rng.choice(COMPARISONS[other])
                return re.sub(rf"\b{said[0]}(?= \w+\d)", wording, sentence), query.replace(f" {label} ", f" {other} ")
    if (
        re.search(r"\w\d failed$", sentence)
        and query.count("failed") == 1
        and query.startswith(("some", "no", "count"))
    ):
        words, state = rng.choice(list(STATES.items()))
        return sentence.removesuffix("failed") + words, query.replace("failed", state)
    return sentence, query


def copies_by_place(rows):
    """Copied words, by the query word that they follow."""
    places = defaultdict(list)
    for _, query, _, held in rows:
        for found in () if held else _COPY.finditer(query):
            places[_before(found)].append(found[1])
    return places


def _before(copy):
    return re.sub(r"\d", "", "".join(copy.string[: copy.start()].split()[-1:]))


def recopied(sentence, query, places):
    """With other words to copy, so that the model learns to copy by place and not from memory."""
    for found in list(_COPY.finditer(query))[:1]:
        if f" {sentence} ".count(f" {found[1]} ") == 1 and not re.search(r"(?:ed|ing)$", found[1]):
            other = rng.choice(places[_before(found)] or [found[1]])
            return f" {sentence} ".replace(f" {found[1]} ", f" {other} ").strip(), query.replace(
                found[0], f"* {other} *"
            )
    return sentence, query


def varied(sentence, query, claims, words, places):
    chance = rng.random
    if chance() < 0.008:  # words that make no sense together
        salad = [rng.choice(rng.choice(claims)[0].split()) for _ in range(rng.randint(2, 5))]
        salad.insert(rng.randrange(len(salad)), rng.choice(words["text"]).split()[0])
        return in_order(" ".join(salad), "unsupported")
    if chance() < 0.2:
        sentence, query = recopied(sentence, query, places)
    if chance() < 0.07:
        sentence, query = in_order(*plain_claim())
    elif chance() < 0.02 and query != "unsupported" and "*" not in query:  # what the app shows must work when typed
        return in_order(spelt(worded(parse_query(query))), query)
    elif chance() < 0.3:
        sentence, query = contrasted(sentence, query)
    if is_claim(sentence, query) and chance() < 0.08:
        sentence, query = joined((sentence, query), rng.choice(claims))
    elif is_claim(sentence, query) and chance() < 0.08:
        sentence = f"{rng.choice(BEFORE_A_CLAIM)} {sentence}"
    elif not re.search(r"clock|ref\d|recent|ally| and |rose|fell|first|last|unsupported", query) and chance() < 0.06:
        said, scope = rng.choice(SCOPES)
        sentence, query = in_order(
            f"{said} , {sentence}" if chance() < 0.3 else f"{sentence} {said}", f"{query} {scope}"
        )
    elif chance() < 0.05:
        sentence = f"{sentence} {rng.choice(AFTER_ANYTHING)}"
    for slot, kind in dict.fromkeys(found.group(0, 1) for found in PLACEHOLDER.finditer(sentence)):
        bare = re.search(
            rf"(?:^|(?<=\w )(?<!the )(?<!ery )(?<!ach )(?<! a )(?<!no )(?<!any )(?<!all )(?<!ny )){slot}\b", sentence
        )
        if (
            kind == "name"
            and bare
            and chance() < 0.1
            and not re.search(rf"{slot} (?:\w+s|call|span|error|\w+\d)\b", sentence)
        ):
            sentence = sentence[: bare.start()] + rng.choice(DRESSED).format(slot) + sentence[bare.end() :]
        if chance() < COPIED.get(kind, 0):
            filler = rng.choice(words[kind])
            sentence, query = swapped(sentence, {slot: filler}), swapped(query, {slot: f"* {filler} *"})
        elif kind in MISTAKEN and chance() < 0.03 and (other := f"{MISTAKEN[kind]}7") not in sentence:
            sentence, query = swapped(sentence, {slot: other}), swapped(query, {slot: other})
    long = [word for word in re.findall(r"\b[a-z]{6,}\b", sentence) if "*" not in query]
    if long and chance() < 0.03:
        word, at = rng.choice(long), rng.randrange(1, 4)
        typed = word[:at] + rng.choice((word[at + 1] + word[at], word[at + 1])) + word[at + 2 :]
        sentence = re.sub(rf"\b{word}\b", typed, sentence)
    return in_order(sentence, query)


def lexicon(rows):
    """For each stem: in how many sentences it stands, and the few query words of which it nearly always brings one."""
    queries, common = defaultdict(list), Counter()
    for sentence, query, _, held in rows:
        written, copied = (
            set(re.sub(r"\* .+? \*|\w+\d\b(?<!xx)", "", query).split()),
            " ".join(re.findall(r"\* .+? \*", query)),
        )
        common.update(written)
        for word in () if held else {stem(word) for word in words_in(sentence) if word not in copied.split()}:
            queries[word].append(written)
    return {word: (len(own), marks_of(own, common, len(rows))) for word, own in sorted(queries.items())}


def marks_of(queries, common, total):
    left = [query for query in queries if "unsupported" not in query]
    if len(left) <= 0.1 * len(queries):
        return ["unsupported"] * (len(queries) > 1)
    marks, size = [], len(left)
    while size >= 5 and len(marks) < 4 and len(left) > 0.04 * size:
        tally = Counter(word for query in left for word in query)
        # A mark is a query word that is far likelier beside this word than elsewhere.
        telling = [
            word for word, count in tally.items() if count / len(left) > 2.5 * common[word] / total and count > 1
        ]
        if not telling:
            break
        marks.append(max(sorted(telling), key=tally.get))
        left = [query for query in left if marks[-1] not in query]
    is_telling = marks and len(left) <= 0.04 * size and sum(common[word] for word in marks) < 0.4 * total
    return marks if is_telling else []


def main(scratch, rounds=8):
    rows, words = list(written()), fillers()
    places, twice = copies_by_place(rows), [row for row in rows if row[2].startswith(LINKED) and not row[3]]
    twice += 2 * [row for row in twice if row[2] == REPORTS]
    claims = [row[:2] for row in rows if is_claim(*row[:2]) and not row[3] and "chinese" not in row[2]]
    shipped("lexicon.json").write_text(json.dumps(lexicon(rows), separators=(",", ":")).replace("]],", "]],\n") + "\n")
    with lzma.open(Path(scratch) / "translator.jsonl.xz", "wt", encoding="utf-8", preset=1) as file:
        for turn in range(int(rounds)):
            for sentence, query, author, held in rows + twice:
                if turn and held:
                    continue
                if turn and "chinese" not in author:
                    sentence, query = varied(sentence, query, claims, words, places)
                assert parse_query(query), query
                example = {"prompt": sentence, "target": query, "group": author, "valid": held}
                if held or rng.random() < SHARES.get(author, 1):
                    print(json.dumps(example), file=file)


if __name__ == "__main__":
    main(*sys.argv[1:])
