"""Cutting a compound claim into claims."""

import re

MAX_PARTS = 6
_AUXILIARY = (
    r"(?:is|are|was|were|has|have|must|may|can(?:not|['’]t)?|shall|will|does|do|won['’]t|(?:is|are|does|do)n['’]t)"
)
_VERB = (
    rf"\b(?:{_AUXILIARY}|applies|governs|pays?|owns|lasts|runs|renews|expires|ends|starts|gets|needs|keeps|bears|covers|"
    r"requires|allows|includes|go(?:es)?|splits?|takes|costs(?! (?:of|and))|receives|holds|carries|survives|provides)\b"
)
# A part after one of these may only finish the thought, as in "if it is late and the buyer objects".
_DEPENDENT = re.compile(
    r"(?i)\b(?:if|unless|when|where|until|between|both|that|which|who|whether|provided|because|after|once|even)\b"
)
_WHICH_OF_THEM = re.compile(
    r"(?i)(?:which|(?:do|does) any) (?:of )?(?:(?:these|our|the) (?:\w+ )?(?:contracts|agreements|leases|ndas)|them"
    r"|these|ones"
    r"|contracts|agreements|leases|ndas) (?P<verb>[\w-]+)(?P<rest>.*)"
)
_AUXILIARIES = {"are": "Is", "is": "Is", "can": "Can", "will": "Will", "do": "Does", "does": "Does"}


def split_claim(claim: str) -> list[str]:
    """The parts of a compound claim, each a claim in itself. A claim is left whole wherever there is doubt."""
    parts: list[str] = []
    for piece in re.split(r"(?<=[a-z\d)%]{3}[.?]) (?=[A-Z])|; (?:and )?|[；。]|，并?且", claim):
        start = 0
        for joint in re.finditer(r",? (?:and|but) (?:also )?", piece):
            left, right = piece[start : joint.start()], piece[joint.end() :]
            verb = re.search(_VERB, left, re.IGNORECASE)
            if not verb or _DEPENDENT.search(left) or piece.rstrip().endswith("?"):
                continue
            if re.match(rf"{_AUXILIARY} ", right):  # "The licence is free and can be sublicensed"
                piece = piece[: joint.end()] + left[: verb.start()] + right
            elif not re.match(rf"(?!(?:it|its|they|their|this|that)\b)(?:[\w'’$%-]+ ){{1,6}}?{_VERB}", right):
                continue
            parts.append(left)
            start = joint.end()
            break
        parts += split_claim(piece[start:]) if start else [piece]
    parts = [part.strip() for part in parts if part.strip()]
    is_sentence = r"(?:\S+ ){2,}\S+[.?]$"
    stands_alone = all(re.search(f"(?i){_VERB}|^{is_sentence}", part) or not part.isascii() for part in parts)
    scenario = claim.rstrip().endswith("?") and not all(part.endswith("?") for part in parts)
    refers_back = any(
        re.match(r"(?i)(?:it|they|this|that|these)\b(?! (?:contract|agreement))", part) for part in parts[1:]
    )
    return parts if 1 < len(parts) <= MAX_PARTS and stands_alone and not scenario and not refers_back else [claim]


def of_each(question: str) -> str:
    """ "Which of these renew?" is asked of each contract as "Does this contract renew?"."""
    found = _WHICH_OF_THEM.fullmatch(question)
    if not found:
        return question
    verb, rest = found["verb"].lower(), found["rest"].rstrip("?")
    if opening := _AUXILIARIES.get(verb):
        return f"{opening} this contract{rest}?"
    return f"Does this contract {'have' if verb == 'has' else re.sub(r'(?<=[^s])s$', '', verb)}{rest}?"
