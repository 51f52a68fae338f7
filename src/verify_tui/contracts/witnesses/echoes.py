"""Near-quotations. Models pass a sentence with one word changed, so code lays the two side by side."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from ..source.names import mentions
from ..source.parties import Party
from ..text.sentences import sentences
from ..text.words import stems

_NEGATORS = frozenset(("not", "no", "never", "neither", "nor", "nothing", "without", "unless", "except"))
_ALIKE = {"shall": "must", "will": "must", "can": "may"}
_SHORTEST = 5  # words
_ECHOED = 0.8  # the share of a claim's words that stand in one sentence, in order


def misquoted(claim: str, text: str, parties: Sequence[Party]) -> str:
    """What differs, if the claim repeats a sentence but for a party or a negation, and no sentence exactly."""
    said, faults = _words(claim, parties), []
    for sentence in sentences(text) if len(said) >= _SHORTEST else ():
        written = _words(sentence, parties)
        edits = SequenceMatcher(None, said, written, autojunk=False).get_opcodes()
        if sum(end - start for how, start, end, _, _ in edits if how == "equal") >= _ECHOED * len(said):
            changes = [
                (said[a:b], written[c:d])
                for how, a, b, c, d in edits
                if how != "equal" and (a < b or 0 < a < len(said))
            ]
            faults.append(_fault(changes, said, written, parties))
    return faults[0] if faults and all(faults) else ""


def _words(text: str, parties: Sequence[Party]) -> list[str]:
    """Stems, with each party as its number, and without the articles."""
    words: list[str] = []
    at = 0
    for start, end, party in [*mentions(text, parties), (len(text), len(text), None)]:
        plain = re.sub(
            r"(?i)n['’]t\b|(?<=can)not\b",
            " not",
            text[at:start].replace("can't", "cannot").replace("won't", "will not"),
        )
        words += [_ALIKE.get(word, word) for word in stems(plain) if word not in ("the", "a", "an", "s")]
        words += [f"#{parties.index(party)}"] if party else []
        at = end
    return words


def _fault(
    changes: Sequence[tuple[list[str], list[str]]], said: list[str], written: list[str], parties: Sequence[Party]
) -> str:
    for ours, theirs in changes:
        if len(ours) == len(theirs) == 1 and ours[0][0] == theirs[0][0] == "#":
            wrong, right = (parties[int(one[0][1:])].label for one in (ours, theirs))
            # Where the claim's party is named in the part left out, the sentence may say this of both.
            if not any(ours[0] in other and len(other) > 1 for _, other in changes):
                return f"The source has “{right}” where this has “{wrong}”."
    # Only a lone "not" is sure: "may, with consent" and "shall not, without consent" say the same.
    if abs(sum(word in _NEGATORS for word in said) - sum(word in _NEGATORS for word in written)) == 1:
        lone = [
            ours
            for ours, theirs in changes
            if "not" in ours + theirs and set(ours + theirs) <= {"not", "must", "may", "need", "do", "doe"}
        ]
        is_else_alike = sum(max(len(ours), len(theirs)) for ours, theirs in changes) <= 4
        if len(lone) == 1 and is_else_alike and not _NEGATORS.intersection(said, written) - {"not"}:
            return "The source has no “not” there." if "not" in lone[0] else "It drops the source's “not”."
    return ""
