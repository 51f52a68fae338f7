"""How the cutter is asked. Training and inference must agree on this to the letter."""

import re
from collections import Counter
from collections.abc import Sequence

SAME, SEPARATOR = "same", " | "
_CONTEXT_WORDS = 36
_PLAIN = str.maketrans({"‘": "'", "’": "'", "“": '"', "”": '"', "–": "-", "—": " - ", "`": "", "\t": ", "})
_TOKEN = re.compile(r'"[^"]{3,200}"|[^\s,;:()"!?.](?:[^\s()";]*[^\s,;:()"!?.])?')
_SPELLABLE = re.compile(r"[A-Za-z]+(?:[-'/&.][A-Za-z]+)?(?:-[A-Za-z]+)*'?|\d{1,3}|p\d\d|[45]xx|[-+&=/]")
_KINDS = {"text": '".*', "time": r"\d\d?:\d\d.*", "share": r"\W?[\d.]+%", "sum": r"[A-Z]*[$€£¥].*", "num": r"\W?\d.*"}
_PLACEHOLDER = re.compile(r"\b(?:text|time|share|sum|num|name)\d+\b")


class Masks:
    """Figures, paths and quotations go in as placeholders, so that the model cannot miscopy one."""

    def __init__(self) -> None:
        self.placeholders: dict[str, str] = {}
        self._used: Counter[str] = Counter()

    def hide(self, text: str) -> str:
        return _TOKEN.sub(lambda token: self._for(token[0]), " ".join(text.translate(_PLAIN).split()))

    def _for(self, token: str) -> str:
        if _SPELLABLE.fullmatch(token):
            return token
        if token.endswith("'s"):
            return f"{self._for(token[:-2])}'s"
        key = re.sub(r'[.,]"$', '"', token)
        if key not in self.placeholders:
            kind = next((kind for kind, form in _KINDS.items() if re.fullmatch(form, token)), "name")
            self._used[kind] += 1
            self.placeholders[key] = f"{kind}{self._used[kind]}"
        return self.placeholders[key]

    def restore(self, text: str) -> str | None:
        """None if it has a placeholder that stands for nothing."""
        meant = {placeholder: token for token, placeholder in self.placeholders.items()}
        is_known = all(found in meant for found in _PLACEHOLDER.findall(text))
        return _PLACEHOLDER.sub(lambda found: meant[found[0]], text) if is_known else None


def cutting_prompt(sentence: str, heading: str, before: Sequence[str], masks: Masks) -> str:
    own = masks.hide(sentence)
    *earlier, last = [masks.hide(one).split() for one in before[::-1][:2]][::-1] or [[]]
    # A pronoun mostly stands for something near the start of its sentence.
    room = max(_CONTEXT_WORDS - len(last), 0)
    context = " ".join([*(earlier[0][:room] if earlier else ()), *last[:_CONTEXT_WORDS]])
    return f"{masks.hide(heading[:60])} # {context} # {own}".strip()
