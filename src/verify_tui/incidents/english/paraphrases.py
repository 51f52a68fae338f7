"""Wordings that say the same as one that the grammar reads. Tried only on a claim that it cannot read as it stands."""

import re

from .manner import AUXILIARY

_IS = r"(?:is|are|was|were)"
_NOUN = r"(?:service|span|operation|call|1)s?"
_PARAPHRASES = (
    (r" (?:, )?(?:even though|although|though|and yet|yet) ", " and "),
    (rf"^(.+?) {_IS} the only {_NOUN} (?:that |which |to )?(.+)$", r"\1 \2 ; only \1 \2"),
    (rf"^(.+?) {_IS} the only caller of (.+)$", r"\1 calls \2 ; only \1 calls \2"),
    (rf"^(.+?) {_IS} (not )?(?:the|a) caller of ", r"\1 \2calls "),
    (rf"^(.+?) {_IS} (not )?a dependency of (.+)$", r"\3 \2depends on \1"),
    (
        r"^([0-9]+) (?:out )?of (?:the )?([0-9]+) ((?:\S+ )?(?:spans|calls|traces|services)) ",
        r"there are \2 \3 ; \1 \3 ",
    ),
    (r"^all (?:of )?(?:the )?([0-9]+) ((?:\S+ )?(?:spans|calls|traces|services)) ", r"there are \1 \2 ; all \2 "),
    (r"^(.+) and (.+) (?:never|do not|did not) call(?:ed)? each other$", r"\1 never calls \2 ; \2 never calls \1"),
    (r"^(.+) and (.+) call(?:ed)? each other$", r"\1 calls \2 ; \2 calls \1"),
    (r" (?:- >|→) ", " calls "),
    (r"\breach(?:es|ed)? out to\b", "calls"),
    (r"\bskip(?:s|ped)?\b", "never calls"),
    (r"\b(?:receive[sd]?|gets?|got) (?:an? |any )?(?:calls?|requests?) from\b", "is called by"),
    (r"\b(?:receive[sd]?|gets?|got) no (?:calls?|requests?) from\b", "is never called by"),
    (r"^(.+ call(?:s|ed)) (\S+) (?:, )?(?:and )?then (?:call(?:s|ed) )?(\S+)$", r"\1 \2 before \3"),
    (r"^(?:the|every) trace (?:start|begin|originate)(?:s|ed|d)? (?:in|at|with|from) ", "all root spans are "),
    (r"\b(?:end-to-end|end to end|overall) (?:latency|duration|time)\b", "trace duration"),
    (r"\ba few\b", "multiple"),
    (r"\bwork(?:s|ed|ing)?(?: correctly| properly)?$", "succeeded"),
    (r"\b(\S+) call to (.+?) (?=fail|succe|t[oa]|ha[sd] )", r"\2 's \1 "),
    (rf'^(?:the|an?) (?:error|status) message (?:contains|mentions|says|includes|{_IS}) (".+")$', r"a span has \1"),
    (rf'^(.+?)(?: \'s)? (?:error|status) message (?:contains|mentions|says|includes|{_IS}) (".+")$', r"\1 has \2"),
    (rf"^how long (?:{AUXILIARY}) the (?:slowest|longest) (.+?)(?: take| last)?$", r"what is the max \1 duration"),
)


def paraphrase(text: str) -> str:
    for pattern, replacement in _PARAPHRASES:
        text = re.sub(pattern, replacement, text)
    return text
