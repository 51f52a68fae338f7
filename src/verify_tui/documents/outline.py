"""A contract's structure: its title, clauses, defined terms and cross-references."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from verify_tui.schema.sources import Document, Passage

from .attachments import attachments_in, is_placeholder, name_in
from .markers import ATTACHMENT_ID, ATTACHMENT_KINDS, CHINESE_NUMBER, numeral_value, read_attachment, read_marker
from .numbering import ATTACHMENT_JOINT
from .wording import CHINESE, DOCUMENT_KIND, SMALL_WORDS, is_title

MAX_RANGE = 50  # clauses that "3 to 9" may stand for

# The patterns are strings, compiled on first use, which keeps importing this module cheap.
_TERM = r"[\"“‘']([A-Z0-9\u4e00-\u9fff][^\"“”\n]{0,60}?)[,.]?[\"”’'](?![a-z])"
_MEANS = r"(?:(?:shall|will) )?(?:means?|ha(?:s|ve) the (?:same )?meanings?|refers? to|includes?|(?:is|be) defined)\b"
_DEFINITIONS = (  # the strongest form first
    rf"{_TERM}(?:,? (?:or|and) [\"“][^\"”]{{1,60}}[\"”])?(?:[^.;\"“\n]{{0,60}}? {_MEANS}|[:\t]| ?(?:是指|系指|指))",
    r"(?m)^(?:\S{1,8} )?((?:[A-Z][\w&/-]* ){0,5}[A-Z][\w&/-]*)[:\t ]+(?:shall mean|means)\b",
    rf"(?m)^(?:\S{{1,8}} )?{_TERM} (?:is|are)\b",
    rf"{_TERM}(?=[^()\n]{{0,120}}[)）])",
    rf"(?:referred to (?:herein )?(?:\w+ )?as|called|collectively,?|hereinafter|the terms?) (?:the |an? )?{_TERM}",
    r"(?:以下简称|以下称|下称|简称)为?[:：]?[“「]?([\u4e00-\u9fff]{1,12})[”」]?[）)]",
)
_NUMBER = r"(?:\d{1,3}(?:\.\d{1,3}){0,5}|[IVXL]{1,7}\b)(?: ?\(\w{1,4}\)){0,4}(?![\w%]|\.\d|-\d{3})"
_ITEM = r"(?:\([a-zA-Z]{1,4}\)){1,3}"
_CAPTION = r"(?: \([A-Z][^()]{3,60}\))?"
_AND = r"(?:,? (?:and/or|and|or|to|through) |, | ?[-–] ?)"
_UNIT = r"(?! (?:business |Business |calendar )?(?:days?|Days?|months?|years?)\b)"
_NEXT = rf"{_CAPTION}{_AND}(?:{_NUMBER}{_UNIT}|{_ITEM}(?= ?[.,;)]| above| below| of))"
_CLAUSES = (
    r"(?:\b(?i:(?:sub-?)?(?:sections?|clauses?|articles?|paragraphs?)) |§§? ?)"
    rf"(?P<numbers>(?:{_NUMBER}|{_ITEM})(?:{_NEXT}){{0,20}})"
)
_ATTACHMENTS = (
    rf"\b(?P<kind>(?i:{ATTACHMENT_KINDS}|Appendices))(?P<plural>(?i:e?s))? [\"“]?"
    rf"(?P<ids>{ATTACHMENT_ID}(?(plural)(?:{_AND}{ATTACHMENT_ID}){{0,20}}))"
)
_ZH = rf"(?:{CHINESE_NUMBER}|\d{{1,3}}(?:\.\d{{1,3}}){{0,3}})"
_CHINESE = rf"(?P<article>第 ?{_ZH} ?[条條](?:第[（(]?{_ZH}[）)]?[款项項]){{0,2}})|(?P<annex>附[件录表錄] ?{_ZH})"
_REFERENCE = rf"{_CLAUSES}|{_ATTACHMENTS}|{_CHINESE}"
_NAME = r"(?:[A-Z0-9][\w.&'’-]* ?){1,8}"
_OWNER = rf"{_CAPTION},? (?i:of|to|under|in) (?!(?i:this|these)\b)(?:(?i:the|that certain) )?({_NAME})"
_LAW_BEFORE = (
    r"(?:U\.?S\.?C\.?A?|C\.?F\.?R\.?|Code|Act|Regulations?|Reg\.|Ordinance|Statutes?|GDPR|FAR|UCC|Law),? $|[》法典例]$"
)
_LAW = "act|code|ordinance|regulations?|rules?|law|statutes?|directive|convention|title|plan"
_INSTRUMENT = rf"{DOCUMENT_KIND.pattern}|\b(?:{_LAW})\b"
_FILING_LABEL = r"(?i)^(?:\d )?exhibits? \d\S* ?"
_NAMED = r"\b(?:(?!THIS |This )[A-Z][A-Za-z&-]+ ){1,7}?(?:AGREEMENT|Agreement|CONTRACT|Contract)\b"
_SEC_FORMS = ("Schedule 13D", "Schedule 13G", "Schedule 14A", "Schedule 14D-9", "Schedule 13E-3")

Key = tuple[str, ...]  # the attachment, or "" for the body, then each part of the number


@dataclass(frozen=True, slots=True)
class Reference:
    wording: str  # as written, such as "clauses 9.2 and 9.3"
    label: str  # the one clause or attachment that this reference names, such as "9.3" or "Schedule 2"
    passages: tuple[Passage, ...]  # empty if the file does not have it
    is_attachment: bool = False


class Outline:
    def __init__(self, document: Document) -> None:
        self.document = document

    @cached_property
    def title(self) -> str:
        """The name that the document gives itself, or else the file's."""
        lines = [re.sub(_FILING_LABEL, "", line) for line in self.document.text[:3_000].split("\n")[:40]]
        for above, line in zip(["", *lines], lines, strict=False):
            line = re.split(r"(?:^| )(?:THIS|This) ", line)[0]  # the first sentence may have run into the title
            if DOCUMENT_KIND.search(line) and is_title(line) and line[0].isalpha() and not read_marker(line):
                is_second_half = above.rpartition(" ")[2].lower() in SMALL_WORDS or " " not in line
                is_second_half = is_second_half and is_title(above) and above.isupper() and line.isupper()
                return f"{above} {line}" if is_second_half else line
        opening = "\n".join(lines)[:1_000]
        named = re.search(_NAMED, opening)
        is_cited = named and opening[: named.start()].endswith((" of the ", " to the ", " under the "))
        return named[0] if named and not is_cited else self.document.name

    @cached_property
    def definitions(self) -> dict[str, Passage]:
        """Each defined term, with the passage that defines it."""
        found: dict[str, Passage] = {}
        pointers: dict[str, Passage] = {}  # "has the meaning given in clause 4" is second best
        for pattern in _DEFINITIONS:
            for match in re.finditer(pattern, self.document.text):
                term = match[1].strip()
                if term.count(" ") < 7 and (len(term) > 1 or CHINESE.match(term)):
                    target = pointers if "meaning" in match[0] else found
                    target.setdefault(term, self.document.passage_at(match.start(1)))
        return dict(sorted((pointers | found).items(), key=lambda item: item[1].start))

    def terms(self, passage: Passage) -> list[str]:
        """The defined terms that a passage uses and does not itself define, in order."""
        if not self.definitions:
            return []
        used = (self._spellings[match[1]] for match in self._term_pattern.finditer(self._words(passage)))
        return [term for term in dict.fromkeys(used) if self.definitions[term] != passage]

    def clause(self, label: str) -> list[Passage]:
        """A clause or an attachment with all that is under it. "IV", "4" and "第四条" are the same clause."""
        return list(self._index.get(_key(label), ()))

    def references(self, passage: Passage) -> list[Reference]:
        """What a passage cites in this document: one reference for each clause or attachment named."""
        words = self._words(passage)
        found: dict[str, Reference] = {}
        for match in re.finditer(_REFERENCE, words):
            if not self._is_own_number(words, match, passage) and not self._is_foreign(words, match):
                for reference in self._resolve(words, match, passage):
                    found.setdefault(reference.label, reference)
        return list(found.values())

    @cached_property
    def missing_attachments(self) -> list[str]:
        """Schedules, exhibits and annexes that are referred to and are not in the file."""
        cited = re.finditer(rf"(?i:{ATTACHMENT_KINDS}|Appendices)|附[件录表錄]", self.document.text)
        passages = dict.fromkeys(self.document.passage_at(match.start()) for match in cited)
        references = (reference for passage in passages for reference in self.references(passage))
        return list(dict.fromkeys(one.label for one in references if one.is_attachment and not one.passages))

    def is_attachment(self, name: str) -> bool:
        """Whether this whole file is the attachment of that name, by its first words or the file's own name."""
        own = name_in(self.document.text[:200]) or name_in(self.document.name.title())
        return own is not None and _key(own) == _key(name)

    def _words(self, passage: Passage) -> str:
        return self.document.text[passage.start : passage.end]

    @cached_property
    def _spellings(self) -> dict[str, str]:
        singular = {term[:-1]: term for term in self.definitions if term.endswith("s") and len(term) > 4}
        plural = {f"{term[:-1]}ies": term for term in self.definitions if term.endswith("y")}
        cased = {spell(term): term for term in self.definitions for spell in (str.upper, str.title)}
        return singular | plural | cased | {term: term for term in self.definitions}

    @cached_property
    def _term_pattern(self) -> re.Pattern[str]:
        terms = "|".join(map(re.escape, sorted(self._spellings, key=len, reverse=True)))
        return re.compile(rf"(?<![A-Za-z])({terms})s?(?![A-Za-z])")

    @cached_property
    def _index(self) -> dict[Key, list[Passage]]:
        index: dict[Key, list[Passage]] = defaultdict(list)
        for passage in self.document.passages:
            key = _key(passage.label)
            for length in range(1 if key[0] else 2, len(key) + 1):
                index[key[:length]].append(passage)
        text, passages = self.document.text, self.document.passages
        for key, found in list(index.items()):
            if len(key) == 1 and is_placeholder(text[found[0].start : found[-1].end]):
                del index[key]
        for name, start, end in attachments_in(text):
            first, last = (bisect_right(passages, at, key=lambda passage: passage.start) for at in (start, end - 1))
            if passages[first - 1].heading != "Contents":
                index.setdefault(_key(name)[:1], passages[first - 1 : last])
        return index

    def _is_own_number(self, words: str, match: re.Match[str], passage: Passage) -> bool:
        """Whether this is the passage's own number or heading, or the label of a filing."""
        is_filing_label = re.fullmatch(r"(?i)exhibits? (?:10|99|\d+\.\d+\w?)(?:\.\w+)*", match[0])
        if is_filing_label and match[0].lower() in self.document.text[:300].lower():
            return True
        if match.start() and words[match.start() - 1] != "\n":
            return False
        own, named = _key(passage.label), _key(match[0])
        return own[: len(named)] == named or passage.heading == "Contents" or (passage.start == 0 and bool(named[0]))

    def _is_foreign(self, words: str, match: re.Match[str]) -> bool:
        """Whether it cites a statute or another agreement."""
        if re.search(_LAW_BEFORE, words[max(match.start() - 16, 0) : match.start()]):
            return True
        if re.match(r"\w*-\d| (?:et seq|thereof|thereto)|,? (?:GDPR|UCC)", words[match.end() :]):
            return True
        if match[0] in _SEC_FORMS:
            return True
        owner = re.match(_OWNER, words[match.end() :])
        name = owner[1].strip(" .").lower() if owner else ""
        if not owner or read_attachment(owner[1]) or re.match(r"(?:section|clause|article|part) ", name):
            return False
        if name in ("agreement", "contract") or name in self.title.lower():
            # In an amendment, "the Agreement" is the one that it amends.
            return bool(re.search(r"(?i)amendment|addendum|variation", self.title)) and "amendment" not in name
        is_owned = re.match(rf"{_CAPTION} (?i:of) ", owner[0]) and not match["ids"]
        return bool(is_owned or re.search(_INSTRUMENT, name))

    def _resolve(self, words: str, match: re.Match[str], passage: Passage) -> Iterator[Reference]:
        if match["ids"] or match["annex"]:
            kind = (match["kind"] or "").title().replace("Appendices", "Appendix")
            names = [f"{kind} {name}" for name in re.findall(ATTACHMENT_ID, match["ids"] or "")]
            for name in names or [match["annex"].replace(" ", "")]:
                yield Reference(match[0], name, tuple(self._attachment(name)), is_attachment=True)
            return
        here = _key(passage.label)
        owner = re.match(rf"{_CAPTION} (?:of|in|to) (.{{1,20}})", words[match.end() :])
        attachment = read_attachment(owner[1]) if owner else None
        scopes = [_key(attachment[0])[0]] if attachment else [here[0], ""]
        if owner and owner[1].lower().startswith(("this agreement", "the agreement")):
            scopes = [""]
        for label in _listed(match["numbers"]) if match["numbers"] else [match["article"]]:
            parts = _key(label)[1:]
            if label.startswith("("):  # "paragraph (b)" is the nearest (b)
                items = tuple(part.strip("()") for part in parts)
                keys = [*(here[:length] + items for length in range(len(here), 1, -1)), (here[0], *parts)]
            else:  # an item that stands inside a sentence is found in its clause
                least = max(len(parts) - label.count("(") - len(re.findall("[款项項]", label)), 1)
                keys = [(scope, *parts[:length]) for scope in scopes for length in range(len(parts), least - 1, -1)]
                keys.append((here[0], f"({parts[0]})", *parts[1:]))  # clauses may be numbered (1), (2)
            passages = next((self._index[key] for key in keys if key in self._index), [])
            if passages or not (label.startswith("(") or re.match(r"\d{3}", label)):
                yield Reference(match[0], label, tuple(passages))

    def _attachment(self, name: str) -> list[Passage]:
        """The attachment, or its parts: Exhibit A may come as A-1 and A-2."""
        parts = [passage for number in range(1, 10) for passage in self.clause(f"{name}-{number}")]
        return self.clause(name) or parts


def _listed(numbers: str) -> list[str]:
    """Each label in "3.1, 4(a) and (b), and 7 to 9"."""
    labels: list[str] = []
    for match in re.finditer(
        rf"(to |through |[-–] ?)?({_NUMBER}|{_ITEM})", re.sub(r" \([A-Z][^()]{4,}\)", "", numbers)
    ):
        label = match[2].replace(" ", "")
        if labels and label.startswith("("):
            label = labels[-1].rpartition("(")[0] + label
        if labels and match[1]:
            (stem, dot, first), (other_stem, _, last) = labels[-1].rpartition("."), label.rpartition(".")
            if stem == other_stem and first.isdecimal() and last.isdecimal():
                labels += [f"{stem}{dot}{number}" for number in range(int(first) + 1, int(last))][:MAX_RANGE]
        labels.append(label)
    return labels


def _key(label: str) -> Key:
    attachment = ""
    if found := read_attachment(label):
        kind, _, name = found[0].rpartition(" ")
        kind, name = (kind, name) if kind else (name[:2], name[2:])
        attachment = f"{kind} {numeral_value(name) or name}".lower()
        label = label.partition(ATTACHMENT_JOINT)[2]
    label = re.sub(r"(?i)^(?:section|clause|article|paragraph|§) ?", "", label.strip())
    if label.endswith("章"):
        return attachment, label
    parts = re.findall(rf"\d+|{CHINESE_NUMBER}|[A-Za-z]+", label.removesuffix(".0"))
    if label.startswith("(") and parts:  # party (1) is not clause 1
        return attachment, f"({parts[0]})", *parts[1:]
    is_roman = label[:1] in ("I", "V", "X")  # further down, "(i)" stays a letter
    return attachment, *(
        part if part.isascii() and part.isalpha() and (index or not is_roman) else str(numeral_value(part) or part)
        for index, part in enumerate(parts)
    )
