"""What a sentence points to: clauses by their numbers, the source's own words, the reader, and earlier sentences."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from verify_tui.contracts.text.words import keywords

if TYPE_CHECKING:
    from verify_tui.contracts.source.parties import Party

_NUMBER = r"(?:\d+(?:\.\d+)*|(?-i:[IVX]+)\b)(?: ?\([a-z\d]{1,4}\))*"
_CITED = (
    rf"(?:\b(?:clause|section|article|paragraph|para|cl|sec|art)s?\.? ?|(?<![\w'’])ss?\. ?|§§? ?){_NUMBER}"
    rf"(?:(?:(?:,| and| &|, and| to) |[-–]){_NUMBER}(?![\d%]| (?:days?|months?|years?|weeks?)))*"
)
_OF_ANOTHER = r"(?! of (?!(?:the|this|your|our) (?:agreement|contract|lease|terms)))(?![\w.]\w)"
_OF_THIS = r"(?: of (?:the|this|your|our) (?:agreement|contract|lease|terms))?"
_AS_ASIDE = (
    rf" ?[(\[](?:see |per |under |in |cf\. )?{_CITED}[)\]]",
    rf"^(?:under|per|in|according to|pursuant to|as (?:set out|stated) in) {_CITED}{_OF_ANOTHER}{_OF_THIS},? ",
    rf"^{_CITED}{_OF_THIS} (?:says|states|provides|specifies|confirms|makes clear)(?: that|,|:)? (?!for )",
    rf"^{_CITED}(?::| [-–—]) ",
    rf"(?:,|;| [-–—])? (?:under|per|see|in|according to|pursuant to|as (?:set out|stated"
    rf"|provided) in) {_CITED}{_OF_ANOTHER}{_OF_THIS}(?=[.,;]|$)",
)
_AS_SUBJECT = re.compile(rf"(?i)(?:^|(?<=: )|(?<=, )){_CITED}{_OF_ANOTHER}{_OF_THIS}(?= (?:also )?[a-z]+s\b)")
QUOTED = re.compile(r"[“\"]([^“”\"]{4,400})[”\"]")
_YOU = re.compile(r"(?i)\b(?:(?P<both>either|neither|both|each) of you|you(?P<rest>rself|rs|r|[’']\w\w)?)\b")
_CUSTOMERS = re.compile(
    r"(?i)customer|client|tenant|lessee|employee|executive|borrower|licensee|buyer|purchaser|subscriber|user|franchisee"
)
_FOLLOWS = re.compile(
    r"(?i)^(?:[\w ]{1,30}: )?(?:so|hence|thus|as a result|because of th(?:is|at)|given th(?:is|at),|for th(?:is"
    r"|at) reason"
    r"|in other words|in effect|effectively|that[’']?s why|th(?:is|at) (?:means|makes|leaves|gives|shows|rules out"
    r"|is why)"
    r"|which means|it follows)\b|\b(?:therefore|consequently|accordingly)\b|^(?:因此|所以)"
)
_REASON = re.compile(r"(?i)\b(?:because|since|given(?: that)?|^as) ([^,.;]+)")
_SUMS_UP = re.compile(
    r"(?i)^(?:overall|in short|in summary|in conclusion|all in all|on balance|bottom line|conclusion)"
)


def without_citations(sentence: str) -> tuple[str, list[str]]:
    """The sentence as it would be with no clause numbers, and those numbers."""
    cited: list[str] = []

    def taken(match: re.Match[str], instead: str = "") -> str:
        cited.extend(re.sub(r"\s", "", one) for one in re.findall(rf"(?<![A-Za-z]){_NUMBER}", match[0], re.IGNORECASE))
        return instead

    for form in _AS_ASIDE:
        sentence = re.sub(form, taken, sentence, flags=re.IGNORECASE)
    sentence = _AS_SUBJECT.sub(lambda match: taken(match, "the agreement"), sentence)
    return (sentence[:1].upper() + sentence[1:] if cited else sentence), list(dict.fromkeys(cited))


def quotations(sentence: str) -> list[str]:
    """One word in quotation marks is a name, or irony."""
    quotes = (match[1].strip(" .,;") for match in QUOTED.finditer(sentence))
    return [quote for quote in quotes if " " in quote]


def times_addressed(text: str) -> int:
    """How often it says "you" of the reader alone."""
    return sum(not match["both"] for match in _YOU.finditer(text))


def as_ours(claim: str) -> str:
    """With "we" for "you", which the chain then takes for our party."""

    def turned(match: re.Match[str]) -> str:
        if word := match["both"]:
            return f"{word} parties" if word.lower() == "both" else f"{word} party"
        before, rest = claim[: match.start()], (match["rest"] or "").lower()
        is_subject = re.search(
            r"(?i)(?:^|[,;:(] ?|\b(?:if|when|unless|and|but|that|once|until|while|so|whether|or) )$", before
        )
        is_subject = is_subject or re.match(r" (?:are|can|must|may|will|have|do|need|get|pay)", claim[match.end() :])
        plain = f"we{rest}" if is_subject or rest else "us"
        word = {"r": "our", "rs": "ours", "rself": "ourselves"}.get(rest, plain)
        return word if before else word.capitalize()

    return _YOU.sub(turned, claim)


def reader_of(text: str, parties: Sequence["Party"]) -> "Party | None":
    """Who "you" most likely is: the party that the text says so of, or else the one that buys, rents or is hired."""
    for party in parties:
        names = "|".join(map(re.escape, (*party.labels, *party.names)))
        if re.search(rf"(?i)\byou(?:,| are| as| \()\s?(?:as )?(?:the )?(?:{names})\b|\bas the (?:{names}), you", text):
            return party
    likely = [party for party in parties if any(map(_CUSTOMERS.fullmatch, party.labels))]
    return likely[0] if len(likely) == 1 else None


def follows_from(sentence: str, heading: str, earlier: Sequence[str], is_opinion: bool) -> list[int]:
    """The earlier sentences that it is concluded from, by their numbers."""
    if is_opinion and (_SUMS_UP.match(sentence) or _SUMS_UP.match(heading)):
        return list(range(1, len(earlier) + 1))
    found = {len(earlier)} if earlier and _FOLLOWS.search(sentence) else set()
    if is_opinion and earlier and re.match(r"(?i)th(?:is|at)\b(?! (?:agreement|contract|lease|deal))", sentence):
        found.add(len(earlier))
    for reason in (keywords(match[1]) for match in _REASON.finditer(sentence)):
        found |= {n for n, text in enumerate(earlier, 1) if len(reason & keywords(text)) > max(len(reason) * 0.6, 1)}
    return sorted(found)


def joined(lead_in: str, item: str) -> str:
    """A list's item with the words that it finishes, as under "You may terminate if:". Else the item alone."""
    lead_in, ending = lead_in.rstrip(":： "), re.sub(r"(?:[;,]|[;,] (?:or|and))$", ".", item)
    ending = ending[0].lower() + ending[1:] if re.match(r"[A-Z][a-z]+(?: [a-z]|\W*$)", ending) else ending
    stem = re.sub(r"(?i) (?:(?:any|all|each) of )?(?:the following|these|as follows)(?: \w+)?$", "", lead_in)
    last = (
        r"if|when|to|for|not|never|must|may|can|cannot|can[’']t|shall|will|includes?|including|covers?|are|is|of|by"
        r"|on|unless"
    )
    is_open = re.search(rf"(?i)\b(?:{last})$", stem) and not re.match(r"(?i)here|what|things|below|key", stem)
    binds = re.search(r"(?i)\b(?:must|may|can|shall|will|not|never|no)\b|n[’']t", stem)
    is_a_fragment = item[0].islower() or not re.search(r"(?i)\b(?:is|are|must|may|can|shall|will|has|have)\b|:", item)
    return f"{stem} {ending}" if is_open or (binds and is_a_fragment) else item
