"""Each word of a claim with its class: a name in the export, a number, or a class of the lexicon."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from ..rules import tree as t
from . import subjects as s
from .conditions import WELL_KNOWN_ERROR
from .lexicon import LONGEST, NAMED_RESPONSES, class_of, stems
from .phrases import Phrases
from .subjects import Subject
from .text import NUMBER, SPACE, TIME
from .values import holding, key_of, with_attribute

COMPARISONS = {">": "over", "<": "under", "<=": "at most", ">=": "at least", "=": "exactly", "~": "about"}
_HTTP_CODE = re.compile(r"((?:non-?)?(?:[1-5]xx|20[0-46]|30[1-478]|40[0-9]|41[03]|42[29]|499|50[0-4]))(?:s|ed|'d)?")
_COUNTED = re.compile(r"spans?|times|calls?|requests|traces|services|tokens|queries|operations")
_DATABASE = re.compile(r"(?:db|database|sql)(?: quer(?:y|ies))?|cache")
_INSIDE_NAME = ("word", "filler", "of", "in", "to", "thing", "service", "span")
_LONGEST_NAME = 7  # words, with the little ones between


@dataclass(frozen=True)
class Tag:
    kind: str
    words: str  # for a name, a word that the grammar knows it by
    subject: Subject | None = None


def tagged(text: str, phrases: Phrases, names_first: bool) -> list[Tag] | None:
    """None if a word has no class. `names_first` settles a word, such as "send", that is also a name here."""
    text = re.sub(r"(?<=\w)'(?:re|m|ve|d|ll)\b", "", text)
    text = re.sub(r"(?<!\S)sub-?(?=[0-9])", "under ", re.sub(r"\bsub-?second\b", "under 1s", text))
    text = re.sub(r"(?<!\S)([0-9]+)x(?!\S)", r"\1 times", re.sub(r"(?<=[^\W\d]):(?= )|(?<=\w)(—)(?=\w)", " , ", text))
    text = re.sub(r"(?<=[0-9x])/(?=[1-5](?:\d\d|xx))", " or ", text)
    text = re.sub(r"\b1 times (?=(?:\S+ ){1,4}(?:done|finish|complete|return|end))", "after ", text)  # "once it ends"
    text = re.sub(r"\bkick(?:s|ed)? off(?= after| before| first| until|$)", "starts", text)
    if not re.search(r"\b(?:not|never|no|without)\b", text):
        text = re.sub(r"\b(?:only |just |exactly )?a single\b", "exactly 1", text)
    tags = _with_names(_with_numbers(list(_classed(text.split(), phrases, names_first))), phrases)
    return None if any(tag.kind == "word" for tag in tags) else tags


def _classed(words: list[str], phrases: Phrases, names_first: bool) -> Iterator[Tag]:
    at = 0
    while at < len(words):
        if attribute := _attribute(words[at:], phrases):
            yield attribute[0]
            at += attribute[1]
            continue
        for size in range(min(LONGEST + 1, len(words) - at), 0, -1):
            if tag := _tag(" ".join(words[at : at + size]), phrases, names_first):
                break
        yield tag or Tag("word", words[at])
        at += size


def _attribute(words: list[str], phrases: Phrases) -> tuple[Tag, int] | None:
    """A key as the export spells it, with its value, and the number of words that they take."""
    match = re.match(r"(\w+[._][\w.]+)(?: ?= ?| (?:is|was|of|equals|set to) )(?!not )(\S+)", " ".join(words))
    if not match or class_of(match[2]) in ("filler", *COMPARISONS) or not (key := key_of(match[1], phrases.vocabulary)):
        return None
    subject = s.named(with_attribute(key, match[2].strip('"').replace(SPACE, " ")), phrases.vocabulary)
    return Tag("name", phrases.alias(subject), subject), len(match[0].split())


def _tag(words: str, phrases: Phrases, names_first: bool) -> Tag | None:
    kind = class_of(words)
    if re.fullmatch(rf"(?:between|from) {NUMBER}\w* (?:and|to) {TIME}", words):
        return Tag("range", words)
    if re.fullmatch(rf"{NUMBER}%?|{TIME}", words) and not kind:
        return Tag("time" if words[-1].isalpha() else "number", words)
    if re.fullmatch(r"p[1-9][0-9]?(?:\.[0-9])?|[1-9][0-9]?th percentile", words):
        return Tag("percentile", words)
    if (code := _HTTP_CODE.fullmatch(words)) or kind == "code":
        named = (number for name, number in NAMED_RESPONSES.items() if stems(name) == stems(words))
        return Tag("code", code[1] if code else next(named))
    if names_first and " " in words and _is_whole_name(words, phrases):
        return Tag("word", words)
    if names_first and " " in words and _is_whole_name(words.split()[0], phrases):
        return None  # "route to" is no verb where route is a service
    if " " in words and not kind and _is_message(words, phrases):
        return Tag("text", f'"{words.replace(" ", SPACE)}"')
    if kind and names_first and kind not in ("filler", "to", "in", "of", "service") and _is_whole_name(words, phrases):
        return Tag("word", words)
    return Tag(kind, words) if kind else None


def _is_message(words: str, phrases: Phrases) -> bool:
    """A message keeps its own little words and negations: "order not found", "divide by 0"."""
    first, *_, last = words.split()
    if WELL_KNOWN_ERROR.fullmatch(words):
        return not class_of(first) or first in ("out", "not", "broken", "access")
    is_own = not class_of(first) and class_of(last) not in ("filler", "joint", "to", "in", "of", "by", "from", "not")
    is_own = is_own and not any(name.kind == "service" for name in phrases.vocabulary.find(first))
    return is_own and words.count(" ") > 1 and phrases.vocabulary.says(words)


def _is_whole_name(words: str, phrases: Phrases) -> bool:
    if " " in words:
        return any(words == name.casefold() for name in phrases.vocabulary.operations)
    return any(not name.assumptions or name.kind == "service" for name in phrases.vocabulary.find(words))


def _with_numbers(tags: list[Tag]) -> list[Tag]:
    """Tell "200" the response from 200 the count, and "500s" from 500 seconds."""
    about_status = any(tag.kind == "status" for tag in tags)
    found = []
    for at, tag in enumerate(tags):
        before = [other.kind for other in tags[:at] if other.kind != "filler"][-1:]
        compared = bool({*before} & {*COMPARISONS, "slower", "faster"})
        counted = at + 1 < len(tags) and _COUNTED.fullmatch(tags[at + 1].words)
        code = _HTTP_CODE.fullmatch(tag.words) if tag.kind in ("number", "time") else None
        found.append(Tag("code", code[1]) if code and not counted and (about_status or not compared) else tag)
    return found


def _with_names(tags: list[Tag], phrases: Phrases) -> list[Tag]:
    """Runs of unclassed words become names, longest first, or else a text that the export has."""
    found: list[Tag] = []
    at = 0
    while at < len(tags):
        size, tag = 1, tags[at]
        if _is_identifier(tags, at) and found and found[-1].subject:
            held = holding(tag.words, phrases.vocabulary)
            both = held and narrowed(found.pop(), Tag("name", "", s.named(held, phrases.vocabulary)), phrases)
            tag = both or Tag("word", tag.words)
        elif tag.kind in ("word", "thing"):
            run = next(list(group) for _, group in groupby(tags[at:], lambda tag: tag.kind in _INSIDE_NAME))
            sizes = [n for n in range(min(len(run), _LONGEST_NAME), 0, -1) if run[n - 1].kind in ("word", "thing")]
            options = ((n, _name(run[:n], phrases) or _message(run[:n], phrases)) for n in sizes)
            size, tag = next(((n, named) for n, named in options if named), (1, tag))
        found.append(tag)
        at += size
    return found


def _is_identifier(tags: list[Tag], at: int) -> bool:
    """In "customer 567", nothing is counted."""
    after = tags[at + 1 : at + 2]
    is_counted = after and (after[0].kind not in ("filler", "joint") or after[0].words == "times")
    return tags[at].kind == "number" and tags[at].words.isdigit() and not is_counted


def narrowed(place: Tag, work: Tag, phrases: Phrases) -> Tag | None:
    """An operation of a service, or two words for one thing: "redis GetDriver", "the postgres db"."""
    outer, inner = place.subject, work.subject
    if not outer or not inner or not outer.name or not inner.name or inner.kind in ("service", "unknown"):
        return None
    if "=" not in inner.name.label and not phrases.vocabulary.has(t.narrow(inner.whole, outer.name.condition)):
        return None
    label = f"{outer.name.label} {inner.name.label}"
    name = replace(inner.name, label=label, condition=t.all_of(outer.name.condition, inner.name.condition))
    both = s.named(name, phrases.vocabulary).noting(outer)
    return Tag("name", phrases.alias(both), both)


def _name(run: list[Tag], phrases: Phrases) -> Tag | None:
    words = [tag.words for tag in run if tag.kind in ("word", "thing")]
    if all(tag.kind != "word" for tag in run):
        return None
    subject = _one_name(" ".join(tag.words for tag in run), phrases) if len(run) == len(words) else None
    if not subject and (len(words) > 1 or re.fullmatch(r"[a-z]+ed", words[0])):
        # Two services are never one name, whatever operation has both of their words.
        services = [word for word in words if (one := _one_name(word, phrases)) and one.kind == "service"]
        doing = phrases.vocabulary.doing(" ".join(words)) if len(services) < 2 else []
        subject = s.named(doing[0], phrases.vocabulary) if len(doing) == 1 else None
    if not subject and len(run) == 2 and (a := _name(run[:1], phrases)) and (b := _name(run[1:], phrases)):
        return narrowed(a, b, phrases) or narrowed(b, a, phrases)
    return Tag("name", phrases.alias(subject), subject) if subject else None


def _one_name(words: str, phrases: Phrases) -> Subject | None:
    subject = phrases.subject(words) if " " not in words or _DATABASE.fullmatch(words) else phrases.named(words)
    if not subject or not subject.name or subject.quantifier:
        return None
    is_message = words[0] == '"' or WELL_KNOWN_ERROR.fullmatch(words) or phrases.vocabulary.says(words)
    return None if is_message and (subject.kind == "unknown" or subject.doubts) else subject


def _message(run: list[Tag], phrases: Phrases) -> Tag | None:
    words = " ".join(tag.words for tag in run)
    if len(run) == 1 and re.fullmatch(r'"[^"]+"', words):
        return Tag("text", words)
    names = [name.subject for tag in run if (name := _name([tag], phrases))]
    if all(tag.kind != "word" for tag in run) or any(name and name.kind != "unknown" for name in names):
        return None
    if words in phrases.ambiguous:
        return None
    said = [tag.words for tag in run if tag.kind in ("word", "thing")]
    options = (words, " ".join(said), " ".join(tag.words for tag in run if tag.kind == "word"))
    found = next((text for text in options if len(text) > 3 and phrases.vocabulary.says(text)), None)
    found = found or (words if WELL_KNOWN_ERROR.fullmatch(words) else None)
    return Tag("text", f'"{found.replace(" ", SPACE)}"') if found else None
