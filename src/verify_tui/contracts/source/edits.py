"""Reading an amendment's orders: "Section 6.1 is deleted and replaced with the following"."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Literal

from ..values.numbers import IN_CHINESE
from .parties import name_pattern
from .swaps import find_swaps

EditKind = Literal["replaced", "deleted", "edited", "added to", "overridden"]

_NUMBER = r"(?:\d{1,3}(?:\.\d{1,3}){0,4}|(?-i:[IVX]{1,6})\b)(?: ?\((?!(?-i:[A-Z][a-z]))\w{1,4}\)){0,3}"
_ATTACHMENT = r"(?:schedule|exhibit|annex|appendix|attachment) (?:\d{1,2}(?:\.\d+)*|(?-i:[A-Z]{1,4})(?:-\d)?)\b"
_ZH_ARTICLE = rf"第(?:{IN_CHINESE}|[\d.]+)[条條](?:第[（(]?(?:{IN_CHINESE}|\d+)[）)]?[款项項])?"
_TARGET = re.compile(
    rf"\b(?:sub-?)?(?:section|clause|article|paragraph)s? (?P<numbers>{_NUMBER}(?:(?:,|,? and) {_NUMBER})*)"
    rf"(?: (?:of|in|to) (?P<inside>{_ATTACHMENT}))?|\b(?P<whole>{_ATTACHMENT})|(?P<chinese>{_ZH_ARTICLE})"
    r"|\bdefinition of (?:the term )?[\"“](?P<term>[^\"“”]{1,50}?)[,.]?[\"”]",
    re.IGNORECASE,
)
_DONE = (
    "amended|deleted|replaced|restated|modified|revised|changed|superseded|struck|stricken|removed|varied|added"
    "|substituted|omitted|disapplied|revoked|rescinded"
)
# With any more words after it, this is an exception to the clause and not the end of it.
_LAPSES = (
    r"\b(?:(?:(?:shall|will|does|do) not|(?:shall |will )?no longer|(?:shall |will )?ceases? to) (?:appl(?:y|ies)"
    r"|have effect)|(?:is|are|(?:shall|will) be) of no (?:further )?(?:force (?:or|and) )?effect)"
    r"(?: to this (?:agreement|contract|lease|order(?: form)?))?(?=[.;]|$)"
)
_ORDER = re.compile(
    rf"\b(?:is|are|be)(?: and (?:hereby )?is)?,? (?:hereby |further |each )*(?:{_DONE}|supplemented|inserted)\b"
    r"|\b(?:shall|will) (?:now |henceforth )?read\b|(?:^|(?<=[.,:] )|(?<=agree to )|(?<=hereby ))(?:delete|replace"
    rf"|amend|substitute)\b|{_LAPSES}|(?<=_ )(?:substitute|read|becomes)\b"
    r"|\b(?:is|are|be) (?:read|construed|treated) as\b"
    r"|\b(?:is|are|be) (?:increased|reduced|extended|shortened) (?:to|from)"
    r"|修改|变更|调整|改为|删除|删去|增加|补充如下|不再(?:执行|适用)",
    re.IGNORECASE,
)
_NOT_AN_ORDER = re.compile(
    r"(?i)\b(?:may|not|cannot|can|only|except as|unless|if|no \w+|nothing)\b[^.,]{0,40}$|不得|不作|不予|未|不$"
)
_ELSEWHERE = re.compile(r"(?i) (?:of|to) this (?:\w+ )?(?:amendment|addendum)| (?:hereto|hereof|below|above)\b")
_SINGLE_QUOTES = re.compile(r"(?<![\w\"“])['‘]([^\"“”]{1,400}?)['’](?!\w)")
_PART = re.compile(
    r"(?i)\b(?:sentences?|words?|phrase|line|reference|proviso|table|bullet|row|in part|to the extent)\b"
    r"|\b(?:first|second|third|fourth|last|final) paragraph|中的|中关于"
)
_ADDS = re.compile(
    r"(?i)\b(?:add(?:ed|ing|ition)?|insert(?:ed|ing)?|supplemented|append\w*|to include)\b|增加|补充如下"
)
_DELETES = re.compile(
    rf"(?i)\b(?:delet\w+|struck|stricken|removed|omitted|disapplied|revoked|rescinded)\b|{_LAPSES}"
    r"|删除|删去|不再(?:执行|适用)"
)
_REPLACES = re.compile(
    r"(?i)replac|restated|substitut|supersede|in (?:its|their) place|in lieu|\bread\b|amended in its entirety"
    r"|(?:修改|变更|调整|改)(?:为|如下)[：:“]"
)
_LONGEST_SUBJECT = 1000  # characters before a verb that are searched for what it acts on
_SENTENCE = re.compile(r"[.;] |[。；]|_ (?=[A-Z])")
_NEXT_ORDER = re.compile(r"(?i)(?:,? and|,) (?=(?:section|clause|article|schedule|exhibit)s? )|，(?=(?:原合同)?第)")
# A clause that an order only mentions.
_MENTIONED = re.compile(
    r"(?i)(?:\b(?:new|pursuant to|accordance with|subject to|under|notwithstanding|despite|prejudice to|limiting"
    r"|except(?: for)?|save for|other than)(?: (?:the \w+ of|anything [\w ]{0,30}in))?"
    r"|本补充协议|本协议|根据|依据|除(?<!删除)) ?$"
)
_OF_AGREEMENT = (
    r"(?:,? (?:of|to|in) (?:the|this|said) (?:(?!and |or )[\w&'’-]+ ){0,6}?(?:(?-i:[A-Z])\w*|agreement|contract))"
)
_TITLE = (
    r"(?:,? ?\((?!\w{1,3}\))[^()]{1,80}\)|,? (?:(?:en)?titled |headed |captioned )?_++|,? (?:en)?titled [^,]{1,60},)"
)
_TAIL = (
    rf"\.?(?:{_OF_AGREEMENT}|{_TITLE}|,? as (?:\w+ )?amended| thereof| hereof|,? in (?:its|their) entirety){{0,4}},?"
)
_STAYS = re.compile(rf"(?i){_TAIL} (?:shall |will )?(?:remain|continue|stay|(?:is|are) (?:not|un))|继续|保持|不变")
# What stands round a clause that is all of a verb's subject or object.
_OPENS = re.compile(
    r"(?i)(?:^|[,.;:)\d—–，、-]|\b(?:and|but|that)) ?(?:the )?(?:(?:existing|current|original|entire|text of) )?$"
    r"|\b(?!(?:of|in|to|from|within|for) )(?-i:[A-Z])[\w-]+ $"  # a heading that runs into the order
    r"|(?:合同|协议|将)》?的?$"
)
_BEFORE_VERB = re.compile(rf"(?i){_TAIL} (?:(?:shall|will|hereby|is to) )*|(?:的?(?:约定|内容)|现|予以|全部|整体)*")
_ACTS_ON = re.compile(r"(?i)(?:\b(?:delet|replac|amend|remov|strik|restat)(?:e|ing) (?:the )?|删[除去](?:原?合同)?)$")
_AFTER_OBJECT = re.compile(rf"(?i){_TAIL}(?: (?:and|with|to read|as follows)\b.*|[.;:。；：]? ?)")
_THROUGHOUT = re.compile(
    r"(?i)\b(?:throughout|wherever|everywhere|(?:all|each|every|any) (?:references?|occurrences?|instances?|place)"
    r"|references)\b"
)
_OVERRIDES = re.compile(
    r"(?i)\b(?:notwithstanding|despite|regardless of|instead of|in place of|in lieu of|(?:by way of )?derogation from)"
    r"(?: [\w ]{0,50}? (?:in|of|under))? $"
)
_WITHIN = re.compile(r"(?i)(?: ?\([^()]*\))? (?:of|in|to) ")
_ACTS_ON_PART = re.compile(
    r"(?i)\b(?:by|to) (?:delet|replac|remov|strik|restat)(?:e|ing) (?!it\b|them\b|in (?:its|their) entirety"
    r"|(?:the )?same\b|(?:the|such|said|that|this) (?:entire |existing )?(?:section|clause|article|text|definition)s?"
    r"(?: thereof)?(?: in (?:its|their) entirety| and\b| with\b|\.))"
    r"|\b(?:amended|modified|revised|varied)\b.{0,60}\b(?:sub-?\w+|paragraph|clause|item) \(\w{1,4}\)"
    r"|\b(?:deleted|replaced|removed)\b.{0,40}\b(?:except|save|other than|insofar|only|with respect to)\b"
)


@dataclass(frozen=True)
class Edit:
    labels: tuple[str, ...]  # the clauses or attachments that it names
    kind: EditKind
    wording: str = ""  # the new text, if it is set out
    swaps: tuple[tuple[str, str], ...] = ()  # old words and new words
    term: str = ""  # the defined term, if it is a definition that changes
    everywhere: bool = False  # the words change wherever they stand
    words: str = field(default="", compare=False)  # the order, as written

    def names(self, label: str) -> bool:
        """Whether the clause with this label is one that it names, or stands under one."""
        return any(re.match(rf"(?:\w+ )?{re.escape(own)}(?!\w)", label, re.IGNORECASE) for own in self.labels)

    def applied_to(self, old: str) -> str | None:
        """How the old text reads now, if code can tell."""
        if self.kind == "deleted":
            return ""
        if self.kind == "replaced":
            return self.wording or None
        for before, after in self.swaps:
            exact = rf"(?<![A-Za-z\d]){re.escape(before)}(?![A-Za-z\d]|[,.]\d)"
            loose = name_pattern(before) if " " in before else exact
            old, count = re.subn(exact if re.search(exact, old) else loose, after.replace("\\", r"\\"), old)
            if not count:
                return None
        return old if self.swaps else None


def find_edits(text: str) -> list[Edit]:
    """The orders in one clause. Each runs from the start of its sentence to the start of the next order's."""
    written, text = text, _SINGLE_QUOTES.sub(r"“\1”", text)
    unquoted = _unquoted(text)
    sentences = [0, *(stop.end() for stop in _SENTENCE.finditer(unquoted))]
    starts: list[int] = []
    previous = 0
    for order in _ORDER.finditer(unquoted):
        start = sentences[bisect_right(sentences, order.start()) - 1]
        before, previous = previous, order.end()
        if starts and start <= starts[-1]:  # a second verb starts an order only if it has a clause of its own
            joint = _NEXT_ORDER.search(unquoted, before, order.start())
            if not joint:
                continue
            start = joint.end()
        start = max(start, order.start() - _LONGEST_SUBJECT)
        if not _NOT_AN_ORDER.search(unquoted[start : order.start()]):
            starts.append(start)
    edits = []
    for start, end in zip(starts, [*starts[1:], len(text)], strict=False):
        if edit := _edit(text[start:end].strip(), unquoted[start:end].strip()):
            stop = None if edit.kind == "replaced" else _SENTENCE.search(unquoted, start, end)
            edits.append(replace(edit, words=written[start : stop.end() if stop else end].strip()))
    return edits


def find_overrides(text: str) -> list[Edit]:
    """Clauses that a text sets aside without rewording them: "Notwithstanding clause 2, the fee is $5"."""
    found = []
    for target in _TARGET.finditer(text):
        lead = _OVERRIDES.search(text, max(target.start() - 80, 0), target.start())
        if lead and not target["term"] and not _ELSEWHERE.match(text, target.end()):
            owner = re.match(r" of (?:the|this)(?: [A-Z]\w+)+", text[target.end() :])
            end = target.end() + (owner.end() if owner else 0)
            found.append(Edit(_labels(target), "overridden", words=text[lead.start() : end]))
    return found


def _unquoted(text: str) -> str:
    return re.sub(r"“[^“”]*(?:“[^“”]*”[^“”]*)*”|\"[^\"]*\"", lambda quote: "_" * len(quote[0]), text)


def _acted_on(order: str, targets: list[re.Match[str]]) -> tuple[list[re.Match[str]], bool]:
    """The clauses that the verb acts on, and whether it acts on the whole of them."""
    verb = _ORDER.search(order)
    at = verb.start() if verb else 0
    subjects = [target for target in targets if target.end() <= at]
    if subjects:
        first = len(subjects) - 1
        gaps = [order[one.end() : other.start()] for one, other in pairwise(subjects)]
        if gaps and re.fullmatch(rf"(?i){_TAIL} and |[、和及]", gaps[-1]):
            while first and re.fullmatch(rf"(?i){_TAIL} (?:and )?|[、和及]", gaps[first - 1]):
                first -= 1
        lead = order[: subjects[first].start()]
        # "In Section 7, paragraph 2" names a part, but "Section 1 governs and Section 2" starts afresh.
        is_own = not first or (re.search(r"\b(?:and|but) $", lead) and not re.search(r"(?i)\b(?:with)?in ", lead))
        if is_own and _OPENS.search(lead):
            return subjects[first:], bool(_BEFORE_VERB.fullmatch(order, subjects[-1].end(), at))
    outer = 0
    while outer + 1 < len(targets) and _WITHIN.fullmatch(order, targets[outer].end(), targets[outer + 1].start()):
        outer += 1
    target = targets[outer]
    is_object = _ACTS_ON.search(order[: target.start()]) and _AFTER_OBJECT.fullmatch(order, target.end())
    return [target], bool(is_object) and not subjects


def _edit(text: str, unquoted: str) -> Edit | None:
    stop = re.search(r"[:：。]|\. |_{60}|$", unquoted)
    assert stop is not None
    order = unquoted[: min(stop.end(), 2 * _LONGEST_SUBJECT)]
    targets = [
        target
        for target in _TARGET.finditer(text[: len(order)])
        if order[target.start()] != "_"
        and not _ELSEWHERE.match(text, target.end())
        and not _STAYS.match(order, target.end())
        and not _MENTIONED.search(order[: target.start()])
    ]
    # New wording that is set out in full may itself speak of a rise "from $5 to $6".
    swaps = () if order.endswith(":") and re.search("(?i)to read|entirety", order) else find_swaps(text)
    if swaps and not targets:
        overridden = tuple(label for one in find_overrides(text[: len(order)]) for label in one.labels)
        everywhere = bool(_THROUGHOUT.search(order))
        return Edit(overridden, "edited", swaps=swaps, everywhere=everywhere) if overridden or everywhere else None
    if not targets or re.search(r"(?i)\bnew (?:sub-?)?(?:section|clause|article)", order[: targets[0].start()]):
        return None
    if defined := next((target for target in targets if target["term"]), None):
        term, acted_on, lead = defined["term"], targets[:1], order[: defined.start()]
        is_whole = bool(_OPENS.search(lead) or _ACTS_ON.search(lead))
    else:
        term, (acted_on, is_whole) = "", _acted_on(order, targets)
    is_object = _ACTS_ON.search(order[: (defined or acted_on[0]).start()])
    is_whole = is_whole and bool(is_object or not _ACTS_ON_PART.search(order))
    labels = tuple(label for target in acted_on for label in _labels(target))
    if swaps:
        return Edit(labels, "edited", swaps=swaps, term=term)
    deletes, replaces = _DELETES.search(order), _REPLACES.search(order)
    if _ADDS.search(order) and not deletes and not re.search("(?i)replac", order):
        return Edit(labels, "added to", term=term)
    quotes_words = re.search(r"(?i)(?:delet|strik|remov)ing (?:_|the following)", order)
    if not is_whole or _PART.search(order) or quotes_words or not (deletes or replaces):
        return Edit(labels, "edited", term=term)
    if replaces or _ADDS.search(order) or order.endswith(":"):
        return Edit(labels, "replaced", _wording(text, order), term=term)
    return Edit(labels, "deleted", term=term)


def _labels(target: re.Match[str]) -> tuple[str, ...]:
    if target["numbers"]:
        numbers = [number.replace(" ", "") for number in re.findall(_NUMBER, target["numbers"])]
        return tuple(f"{target['inside']}, {number}" if target["inside"] else number for number in numbers)
    return () if target["term"] else (target["whole"] or target["chinese"],)


def _wording(text: str, order: str) -> str:
    opening = re.search(r"(?:[:：]|_{20,}.?)$", order)
    if not opening:
        return ""
    wording = text[opening.start() :].lstrip(":： ")
    quoted = re.fullmatch(r"“((?:[^“”]|“[^“”]*”)*)”(?! ?(?:means|shall)).*|\"(.*)\"[.;]?", wording)
    return (quoted[1] or quoted[2] or "") if quoted else wording
