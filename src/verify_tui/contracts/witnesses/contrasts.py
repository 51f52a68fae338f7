"""A claim turned round, or restated as a general rule."""

import re

_OPPOSITE_OF = {
    "shall not": "may",
    "will not": "will",
    "must not": "may",
    "may not": "may",
    "cannot": "can",
    "can't": "can",
    "won't": "will",
    "need not": "must",
    "does not have to": "has to",
    "doesn't have to": "has to",
    "does not": "does",
    "doesn't": "does",
    "do not": "do",
    "don't": "do",
    "is not": "is",
    "isn't": "is",
    "are not": "are",
    "aren't": "are",
    "has no": "has a",
    "is no": "is a",
    "must": "need not",
    "has to": "does not have to",
    "have to": "do not have to",
    "shall": "shall not",
    "will": "will not",
    "may": "may not",
    "can": "cannot",
    "is": "is not",
    "are": "are not",
}
_AUXILIARY = re.compile(rf"(?<=\w )(?:{'|'.join(_OPPOSITE_OF)})\b(?! (?:only|never|not|no)\b)")
# With one of these before it, negating the verb does not negate the claim.
_OPAQUE = re.compile(
    r"(?i)\b(?:if|when|unless|that|which|who|where|whether|no|not|nothing|neither|nor|only|either|any\w*|until|after)\b"
)


def negated(claim: str) -> str | None:
    """The claim with its main verb negated or affirmed, where that is simple."""
    claim = claim.replace("’", "'")
    verb = _AUXILIARY.search(claim)
    if not verb or claim.rstrip().endswith("?") or _OPAQUE.search(claim[: verb.start()].rpartition(", ")[2]):
        return None
    return claim[: verb.start()] + _OPPOSITE_OF[verb[0]] + claim[verb.end() :]


_ABSOLUTE = re.compile(
    r"(?i),? ?\b(?:in (?:all|every|any) (?:cases?|circumstances|situations?|events?)|under (?:all|any) circumstances|"
    r"without (?:any )?exceptions?|with no exceptions?|no matter what|at all times|at any time|"
    r"always|unconditionally|absolutely)\b"
)


def as_a_rule(claim: str, text: str = "") -> str | None:
    """A claim that admits no exception, restated as the general rule. None if it is no more absolute than the text."""
    excepts = re.search(
        r"(?i)\b(?:except|other than|apart from|unless|save for|even|including)\b|(?:not|n['’]t)"
        r" (?:\w+ )?(?:always|in all)",
        claim,
    )
    is_its_own = any(found[0].strip(", ").lower() not in text.lower() for found in _ABSOLUTE.finditer(claim))
    return _ABSOLUTE.sub("", claim).strip() if is_its_own and not excepts else None


def is_sweeping(claim: str) -> bool:
    return bool(re.search(r"(?i)\b(?:all|any\w*|every\w*|each|always|never|whenever|whatever|no matter)\b", claim))
