"""Wordings that say the same as one that the grammar reads. Tried only on a claim that it cannot read as it stands."""

import re
from collections.abc import Callable

from .manner import AUXILIARY

_IS = r"(?:is|are|was|were)"
_NOUN = r"(?:service|span|operation|call|1)s?"
_VERB = r"(?:call|fail|return|take|trigger|hit|talk|time|exceed|throw|have|run|retry|query|reach|error)"
_SPAN_WORDS = {"nothing": "no", "something": "some", "anything": "any", "everything": "every"}
_THERE = rf"(?:there )?(?:(?:{AUXILIARY}) )*"
_SEE = r"(?:see|saw|seen|gets?|got|finds?|found|have|had|observed?)"
_PARAPHRASES: tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...] = (
    (r"^(?:(?:i|we) )?(?:expect|want|need) (.+?) (not |never )?to (not |never )?", r"\1 \2\3"),
    (r"^(?:(?:i|we) )?(?:expect|want) (?=no |\d|at )", "there are "),
    (rf"^(?:i|we|you) {_THERE}(?:not|never) (?:ever )?(?:{_SEE}|expect) (?:an? |any )?", "there are no "),
    (rf"^(?:i|we|you) {_THERE}{_SEE} ", "there are "),
    (rf"^there {_THERE}(?:not|never) (?:be |been )?(?:an? |any )?", "there are no "),
    (
        rf"^(?:at no (?:point|time)|under no circumstances|in no case|never) (?:{AUXILIARY}) (.+?) (?={_VERB}\b)",
        r"\1 never ",
    ),
    (r" at any (?:point|time)$| whatsoever$", ""),
    (rf"\b(?:(?:has|have|had|needs?|ought)|{_IS} (?:supposed|expected|meant|required)) to\b", "should"),
    (rf"\b(?:{_IS} not (?:supposed|allowed|meant) to|may not)\b", "should not"),
    (r"^(nothing|something|anything|everything) (in|from|inside|within) ", lambda m: f"{_SPAN_WORDS[m[1]]} span in "),
    (r"\b(?:outbound|outgoing|downstream) (calls?|requests?) to\b", r"\1 to"),
    (r"\b(?:ha(?:s|ve|d) an? |with an? )?100% success rate\b|(?: 's)? success rate (?:is|was) 100%", " never fails"),
    (r"\b(error|failure) rate( .+)? (is|was|of) 0$", r"\1 rate\2 \3 0%"),
    (rf"^(.+?) (?:calls?|requests?) {_IS} (?:ever )?(?:made|sent) (to|from|by) ", r"there are \1 calls \2 "),
    (r"^(.+?) (?:not|never) (.+) until (.+)$", r"\1 never \2 before \3"),
    (rf"\b(before|after) (.+) {_IS} (?:loaded|fetched|read|queried|accessed|processed|contacted|touched)$", r"\1 \2"),
    (rf"\b{_IS} (not |never )?involved in (?=(?:any )?(?:errors|failures))", r"\1has "),
    (rf" {_IS} (?:fast|quick|slow) (?:, |- |: )", " took "),
    (r"^(.+ (?:not|never) .+ times) in any (?:1 |single |given )?(?:trace|request)$", r"\1 per trace"),
    (r"\b(?:crash(?:es|ed)|blows? up|blew up|breaks|broke)\b", "fails"),
    (r"\b(?:ends?|ended) up (?=\w+ing\b)", ""),
    (r"\b(?:kicks?|kicked|fires?|fired) off\b|\binitiate[sd]?\b", "triggers"),
    (r"\b(?:fans?|fanned) out to\b|\b(?:forwards?|forwarded|delegate[sd]?)(?: requests?)? to\b", "calls"),
    (r"\b(?:reads?|fetch(?:es|ed)?|pulls?|pulled)(?: data)? from\b", "calls"),
    (r"\b(?:interacts?|interacted) with\b", "talks with"),
    (r"\bbypass(?:es|ed)?\b", "never calls"),
    (r"\b(?:wraps?|wrapped) up\b", "finishes"),
    (r"\b(?:well|comfortably|safely) (?=under|below|within|over|above)", ""),
    (r"\b(?:consistently|reliably)\b", "always"),
    (r"\b(?:occasionally|intermittently|at times)\b", "sometimes"),
    (
        r"\b(?:remain(?:s|ed)?|keeps?|kept|c[ao]mes? in|clock(?:s|ed)? in at) (?=under|below|within|at most|less)",
        "stays ",
    ),
    (r"\bsub-?second\b", "under 1s"),
    (r" end[- ]to[- ]end$| from start to finish$", ""),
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
    (
        rf'^(?:the|an?) (?:error|status)(?: message| text)? (?:contains|mentions|says|said|includes|{_IS}) (".+")'
        r"(?: on (?:at least 1|a|some) span)?$",
        r"a span has \1",
    ),
    (rf'^(.+?)(?: \'s)? (?:error|status) message (?:contains|mentions|says|includes|{_IS}) (".+")$', r"\1 has \2"),
    (rf"^how long (?:{AUXILIARY}) the (?:slowest|longest) (.+?)(?: take| last)?$", r"what is the max \1 duration"),
)


def paraphrase(text: str) -> str:
    for pattern, replacement in _PARAPHRASES:
        text = re.sub(pattern, replacement, text)
    return " ".join(text.split())
