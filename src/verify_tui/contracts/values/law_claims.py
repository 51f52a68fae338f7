"""Claims that are about law and forum and nothing else, which code decides alone."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from verify_tui.schema import Finding

from .law import Role
from .places import GEORGIA, Place, find_places

_ROLE_WORDS: dict[Role, str] = {
    "incorporation": (
        r"incorporat\w+|organi[sz]ed|formed|registered in|"
        r"\ban? @ (?:corporation|company|entity|LLC)|注册|成立"
    ),
    "seat": r"arbitrat\w+|\bseat\b|仲裁",
    "courts": r"\bcourts?\b|lawsuits?|litigat\w+|\bsue[ds]?\b|\bvenue\b|\bforum\b|法院|诉讼",
    "law": r"\blaws?\b|govern\w*|法律|准据法|@法",
}
# All that such a claim may say besides its places. Any other word makes it a claim for the checker.
_PLAIN = re.compile(
    r"\b(?:the|this|that|it|its|our|an?|is|are|was|be|will|shall|must|would|does|do|has|have|to|by|of|in|at|under|for|with|"
    r"as|and|here|any|all|s|agreement|contract|amendment|nda|lease|licen[sc]e|sponsorship|deal|terms|document|parties|"
    r"govern\w*|laws?|appl\w+|subject|choice|chosen|chose|constru\w+|interpret\w*|accordance|according|controls?|falls?|"
    r"runs?|operates?|comes?|uses?|follows?|"
    r"state|commonwealth|province|country|jurisdiction|republic|special|administrative|region|sar|legal|system|"
    r"arbitrat(?:ion|ions|ed)|seat|seated|place|takes?|held|happens?|located|location|conducted|disputes?|go|goes|heard|"
    r"courts?|lawsuits?|suits?|litigat\w+|brought|filed|resolved|settled|decided|venue|forum|over|"
    r"incorporat\w+|organi[sz]ed|formed|registered|corporation|company|entity|which|what|whose|where|"
    r"not|no|isn|doesn|t|rather|than|instead|true)\b"
    r"|本|该|这份?|此|合同|协议|适用|法律|准据法|法|受|管辖|的|是否?|为|由|依据|特别行政区|州|仲裁地?点?|在|进行|法院|争议|吗|不|哪[里个国]?|什么|[\W_]",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class LawClaim:
    role: Role
    affirmed: tuple[Place, ...]
    denied: tuple[Place, ...]
    names_a_state: bool = False

    @property
    def is_question(self) -> bool:
        return not self.affirmed and not self.denied

    def against(self, places: Sequence[Place]) -> tuple[Finding, str]:
        """The finding, given the places that the source states, and anything it has to assume."""
        assumption = ""
        findings: set[Finding] = set()
        for claimed in self.affirmed + self.denied:
            is_affirmed = claimed in self.affirmed
            if claimed.name == "Georgia" and not self.names_a_state and any(p.lies_in(GEORGIA) for p in places):
                claimed = GEORGIA
            inside = [place for place in places if place.lies_in(claimed)]
            if not inside and any(claimed.lies_in(place) for place in places):
                findings.add("not_addressed")  # the source says "United States", the claim "Texas"
                continue
            findings.add("supported" if bool(inside) == is_affirmed else "contradicted")
            if self.role == "law" and inside and claimed not in inside:
                assumption = f"The law of {claimed} is taken to include that of {inside[0]}."
        order: tuple[Finding, ...] = ("contradicted", "not_addressed", "supported")
        return next((finding for finding in order if finding in findings), "supported"), assumption


def parse_law_claim(claim: str) -> LawClaim | None:
    """Give it a claim with any party's name taken out."""
    mentions = find_places(claim)
    skeleton = claim
    for mention in reversed(mentions):
        skeleton = f"{skeleton[: mention.start]}@{skeleton[mention.end :]}"
    roles = [role for role, words in _ROLE_WORDS.items() if re.search(words, skeleton, re.IGNORECASE)]
    if roles == ["incorporation", "law"]:  # "incorporated under Nevada law"
        roles.pop()
    if roles == ["courts", "law"] and re.match(r"(?i)(?:which|what|whose) (?:\S+ )?laws?\b", skeleton):
        roles.pop(0)
    asks = re.search(r"(?i)\b(?:which|what|whose|where)\b|哪|什么|^governing law[^\w@]*$", skeleton)
    if len(roles) != 1 or _PLAIN.sub("", skeleton) or bool(mentions) == bool(asks):
        return None
    negation = r"(?i)\bnot?\b|n[’']t\b|rather than|instead of|不"
    # "Isn't it under Delaware law?" expects a yes.
    pieces = re.sub(r"(?i)^(?:is|does)n[’']t\b|是不是", "", skeleton).split("@")
    if any(len(re.findall(negation, piece)) > 1 for piece in pieces):
        return None
    denials = [bool(re.search(negation, piece)) for piece in pieces[:-1]]
    if len(mentions) == 1 and re.search(negation, pieces[-1]):
        denials[0] = not denials[0]
    elif re.search(negation, pieces[-1]):
        return None
    places = [mention.place.jurisdiction if roles[0] == "law" else mention.place for mention in mentions]
    for index in range(1, len(places)):  # "not in Newark, New Jersey" and "not Ohio and Texas" deny both names
        denials[index] |= denials[index - 1] and bool(re.fullmatch(r",? (?:and )?", pieces[index]))
    return LawClaim(
        roles[0],
        tuple(place for place, denied in zip(places, denials, strict=True) if not denied),
        tuple(place for place, denied in zip(places, denials, strict=True) if denied),
        bool(re.search(r"(?i)\bstate\b", skeleton)),
    )
