"""Chatty wording in plain words. Only what cannot change a verdict is left out."""

# ruff: noqa: E501

import re

from .conditions import WELL_KNOWN_ERROR
from .manner import AUXILIARY
from .names import Vocabulary
from .text import BOUND, COUNT, SPACE, TIME

_IS = r"(?:is|are|was|were)"
_AUX = rf"(?:(?:{AUXILIARY}) )*"
_LIMIT = rf"(?:(?:{BOUND}) )?{TIME}(?: or \w+)?"
_WE = r"(?:we|i|you|it|this|the (?:code|app))"
_WHOLE = r"(?:the|this|that) (?:whole |entire )?"
_USE = (
    r"us(?:es?|ed|ing)|hit(?:s|ting)?|call(?:s|ed|ing)?|touch(?:es|ed)?|quer(?:y|ies|ied)|reach(?:es|ed)?"
    r"|talk(?:s|ed|ing)? to|r[ua]ns?|ma(?:kes?|de)|execute[sd]?|issue[sd]?|d(?:o|oes|id)|(?:go(?:es)?|went) (?:to|through)"
)
_OPENERS = (
    r"(?:so|ok|okay|hey|well|hmm+|btw|fyi|honestly|please|(?:a )?(?:quick|sanity)(?: check| question)?:?"
    r"|(?:(?:can|could) (?:you|we) |just |double[- ])*(?:check(?:ing)?|confirm(?:ing)?|verify|tell me|see) (?:that|if|whether)"
    r"|(?:can|could) you (?:check|confirm|verify)|(?:i|we) (?:think|believe|bet|guess|assume|suspect|reckon|hope)(?: that)?"
    r"|(?:i am )?(?:pretty|fairly|quite) sure(?: that)?|(?:it )?(?:looks|seems) (?:like|that)|apparently|my guess is)(?: [,;:-])?"
)
_FILLER = (
    r"actually|really|still|definitely|indeed|already|simply|basically|totally|completely|clearly|obviously|perfectly"
    r"|strictly|purely|entirely|fully|literally|absolutely|anyway|in fact|of course|as expected(?= ,)|of (?:its|their) own|itself(?= (?:did|does|is|was|has|had|never) (?:not )?(?:error|fail|no |fine|succe))|alone(?= t[oa])|a grand total of"
    r"|at all|whatsoever|along the way|at (?:some|any) point|somewhere|anywhere|(?:in )?here|in there|this time|though$"
)
# Each pattern matches whole words, so names and quotations are safe. They apply in this order.
_RULES = (
    (rf"^(?:{_OPENERS} )*{_OPENERS}", ""),
    (rf"[,;] (?:right|correct|yes|yeah|no|ok|please|thanks|i (?:think|hope|assume)|(?:{AUXILIARY})(?: not)? (?:it|they|we))$", ""),
    (r"[-—–]+(?! >)|:", ","),
    (rf"{_IS} (not )?(?:in|on|part of) {_WHOLE}(?:call |request )?(?:path|chain|flow|mix|picture|trace|request)", r"is \1present"),
    (_FILLER, ""),
    (r"(everything|nothing|something|anything|that|nobody) 's", r"\1 is"),
    (r"(?:r[ua]ns?|ma(?:kes?|de)|does|did|ha[sd]) (?:its|their) own", "has"),
    (r"sub-?([0-9.]+m?s)", r"under \1"),
    (r"(\d+)x(?= ?$| and| but| in| per)", r"\1 times"),
    (r"^(?:i'd |(?:i|we) (?:would |am |are )?)?expect(?:ing)?(?: to see)? (?=no |\d|(?:at|fewer|less|more|exactly|only) )(\S+)", r"there are \1"),
    (r"^(?:that|those)(?! (?:is|was)\b)", "the"),
    (rf"^(?:this|it) {_IS} ((?:just |only )?(?:a single|1)) (?:request|trace)$", r"there is \1 trace"),
    (rf"^(?:there are )?spans from ((?:{COUNT}) (?:\w+ )?services)$", r"there are \1"),
    (r"^((?:[1-5](?:\d\d|xx)|error|timeout|exception|failure)s|retries)$", r"there are \1"),
    (r"(\S+) (?:- >|→) (\S+) (?:- >|→) (\S+)", r"\1 calls \2 ; \2 calls \3"),
    (rf"^(\S+) (?:sits|{_IS}) between (\S+) and (\S+)(?<![0-9]s)(?<!ms)(?<![0-9])$", r"\2 calls \1 ; \1 calls \3"),
    (r"^(\S+) (?:reach(?:es|ed)|call(?:s|ed)|gets to|talks to|hits) (\S+) (?:through|via) (?!grpc|http)(\S+)$", r"\1 calls \3 ; \3 calls \2"),
    (rf"^(?:{_WE} {_AUX}(?:spen[dt]s?|wait(?:s|ed)?) )?({_LIMIT}) (?:{_IS} )?(?:spent |waiting )?(?:in|on|for) (.+)", r"\2 took \1 in total"),
    (r"(?:kept|keeps) (?:us|the \w+) waiting(?: for)?", "took"),
    (rf"^(?:should|must) (?:be done|finish|complete|take|be)(?: in)? ({_LIMIT})$", r"the trace took \1"),
    (r"^(no .+) until (.+)", r"\1 before \2"),
    (rf"^(?:lots of|a lot of|loads of|tons of|plenty of|many) (.+) , ({COUNT})(?: of them)?$", r"there are \2 \1"),
    (r"^(?:got|have we got|do we have|did we (?:get|see|have)) (?=any\b|an?\b)(\w+)", r"there is \1"),
    # Emphasis by word order.
    (rf"{_IS} (not )?(?:what|who|the (?:1|service|thing) (?:that|who|which))", r"\1"),
    (rf"^it {_IS} (\S+) (?:that|who|which)", r"\1"),
    (rf"{_IS} (not )?the (?:1|service) (?=\w+ing\b)(\w+)", r"is \1\2"),
    (rf"^(.+) {_IS} (not )?(?:part of|in|involved in) the (\S+ flow)$", r"the \3 \2triggers \1"),
    (rf"^(?:it|this|everything) {_IS} (?:all |just )*(?:in )?(?:1|a single) (service|trace)$", r"there is exactly 1 \1"),
    (r"^(?:the|an?) (?:error|failure|exception|status)(?: message| text)? (?:on|in|from|of|for) (.+?) (?:says|said|is|was|reads|mentions|contains)", r"\1 failed with"),
    (r"^(.+) 's (?:error|failure|exception)(?: message| text)? (?:says|said|is|was|reads|mentions|contains)", r"\1 failed with"),
    (r"(is|are|was|were|returned|returns?|got) either", r"\1"),
    (r"both (?=\w+ (?:calls|spans|queries|requests)\b)(\w+)", r"all 2 \1"),
    (rf"^(?:the )?(root(?: span)?|entry ?point|top(?:-level)? span) {_IS} (not )?(.+)", r"\3 is \2the root"),
    (rf"(?:{_IS}|sits?) at the top|kicks? (?:things|it|everything) off|starts (?:it all|the (?:trace|request))", "is the root"),
    (r"^(?:the request|the trace|it|everything|it all) (?:start|begin|originate|enter)(?:s|ed|d)? (?:in|at|with|from|through) (.+)", r"\1 is the root"),
    (rf"(?:sits?|r[ua]ns?|lives?|happens?|{_IS}(?: nested| called)?) (?:under|underneath|beneath|below|inside) (?=[a-z])(?<!is below )(\S+(?: [a-z]+)?)$", r"is downstream of \1"),
    (rf"^(\S+) {_IS} the (first|last) (?:thing|service|1) (?:that )?(\S+) (?:calls|called|hits)$", r"\3 calls \1 \2"),
    (rf"^(.+) {_IS} the only (?:thing|1|service|span) (?:that |which |to )?(.+)", r"\1 \2 ; only \1 \2"),
    (rf"^the only (errors?|failures?) (?:{_IS}|c[ao]mes?) (?:in |from |on )?(\S+)(?: errors?| failures?)?$", r"\2 failed ; only \2 failed"),
    (rf"^(.+ (errors|failures|spans)) , (?:and )?all (?:of them )?(?:{_IS} )?((?:in|from) .+)", r"\1 ; all \2 are \3"),
    (rf"{_IS} (not )?a leaf(?: service| node)?$", lambda m: "calls any service" if m[1] else "calls no service"),
    (r"(?:slowest|longest) (?:thing|part|step|bit|piece)", "slowest span"),
    (r"^(?:it all|all of it)", "everything"),
    (r"^everything ((?:except|but|other than|apart from) .+)", lambda m: "every span " + re.sub("^but", "except", m[1])),
    (rf"^({COUNT}) things?", r"\1 spans"),
    # Speed, with its limit.
    (rf"(?:the|its|our|a) ({TIME}) (?:slo|sla|budget|limit|target|threshold|mark|deadline)", r"\1"),
    (rf"(?:add(?:s|ed)? up to|sum(?:s|med)?(?: up)? to|totals?|totall?ed|together t(?:akes?|ook)) ({_LIMIT})", r"took \1 in total"),
    (rf"(?<=. )average[sd]? ({_LIMIT})", r"took \1 on average"),
    (rf"(?:{_IS} )?(?:(?:very|super|pretty|quite|too|nice and) )?(?:slow|fast|quick|snappy|sluggish)(?: ,)?(?: (?:it )?t(?:akes?|ook|aking)| at)? ({_LIMIT})", r"took \1"),
    (rf"({_LIMIT}) (?:per (?:message|call|query)|apiece|a piece)", r"\1 every time"),
    (rf"(?:c[ao]mes? in|returns?|returned|back|wrap(?:s|ped)? up|over)(?: at| in)? (?=(?:{BOUND}) )({_LIMIT})", r"took \1"),
    (r"(?:the )?whole thing|(?:the )?(?:end[- ]to[- ]end|e2e) (?:request|trace|flow)", "the trace"),
    (rf"^(?:end[- ]to[- ]end|e2e|overall|all in)(?: ,)?(?: (?:{_WE}|latency|time))? {_AUX}(?:t(?:akes?|ook) )?({_LIMIT})", r"the trace took \1"),
    (rf"^{_WE} ((?:\S+ ){{1,3}}{_LIMIT})", r"the trace \1"),
    # Failure and success.
    (rf"{_IS} (not )?(?:1 of|among) the (?:\w+ (?:that|which) (\w+)|failures|fail(?:ed|ing) \w+)$", lambda m: f"{m[1] or ''}{m[2] or 'failed'}"),
    (r"^everything is (?:green|clean)$", "no span failed"),
    (r"(?:came|comes?) back (?=(?:clean|fine|ok|green)\b)\w+|(?:ran|runs?|went through|goes through) (?:clean|fine|ok)", "succeeded"),
    (rf"(?:({_IS}(?: not)?)|looks?|looked|seems?|seemed)(?: all)? (?:clean|green|good|fine|ok|okay|healthy|alright)", lambda m: f"{m[1] or 'is'} fine"),
    (r"^(?:all (?:green|clean)|clean (?:run|trace))", "no span failed"),
    (rf"(errors?|failures?|spans?|calls?) {_IS} (all |only )?(\S+) (?:ones|errors|spans|calls)$", r"\1 are \2in \3"),
    (rf"(?:{_IS} )?(not )?work(?:s|ed|ing)(?: fine| ok| correctly| properly)?(?= and| but| ,|$)", r"\1succeeded"),
    (r"(?:without|with no) (?:a hitch|(?:any )?(?:problems?|issues?|trouble))", "without errors"),
    (r"(?:server|server-side) errors?", "5xx responses"),
    (r"(?:client|client-side) errors?", "4xx responses"),
    # HTTP.
    (rf"^{_AUX}(?:we|it|the app) {_AUX}(not |never )?(?:serve[sd]?|return(?:s|ed)?|sen[dt]s?|thr[eo]ws?|g[ia]ves?) (?:an? |any )?([1-5](?:\d\d|xx)s?|errors?|exceptions?)", lambda m: f"there is {'no' if m[1] else 'a'} {m[2]}"),
    (r"(?:got|gets?|was|were|is) (?:rate[- ]limited|throttled)", "got a 429"),
    (r"(?:got|gets?|was|were|is) redirected", "got a 3xx"),
    (r"(?:g[eo]ts?|gave|gives?|sent|sends?) back", "returned"),
    (r"(?:respond(?:s|ed)?|repl(?:y|ies|ied)|c[ao]mes? back(?: as)?) ((?:an? )?(?:http )?[1-5](?:\d\d|xx))", r"returned \1"),
    (r"([1-5]\d\d)'?e?d", r"returned \1"),
    (r"(3(?:\d\d|xx)) redirects?", r"\1 responses"),
    (r"(an?|any|no|\d+) redirects?", r"\1 3xx responses"),
    (r"^(all|every|each|no)(?: the)? (?:http |response )*(?:status(?:es| codes?)?|codes?)", r"\1 response"),
    (rf"^(?:it|this|the (?:http )?(?:status(?: code)?|error)) {_IS} ((?:an? )?[1-5](?:\d\d|xx))", r"there is \1"),
    (r"^(there is .+?)(?: ,| and| but)+ not (?:an? )?(.+)", r"\1 ; there is no \2"),
    # Calls.
    (rf"^((?:{COUNT}|no|any|some) (?:calls?|requests?|quer(?:y|ies))) (?:(?:go(?:es)?|went|{_IS} (?:made|sent)) to|hits?|reach(?:es|ed)?)", r"there are \1 to"),
    (r"^(.+ call(?:s|ed)) (\S+)(?: first)?(?: ,)?(?: and)? then (\S+)(?: ,)?(?: and)? (?:then|finally) (\S+)$", r"\1 \2 before \3 ; \1 \3 before \4"),
    (r"^(.+) wait(?:s|ed)? (?:for|on) (.+?)(?: to finish)? before (?:calling|it calls|hitting) (.+)", r"\3 starts after \2 finishes ; \1 calls \3"),
    (r"^(\S+) (?:(?:call(?:s|ed)|talks? to) (\S+) (?:over|via|using)|to (\S+) (?:is|uses)) grpc$", r"\1 calls grpc \2\3"),
    (r"(call(?:s|ed)?) back (?:in)?to|(call(?:s|ed)?) (?:down|over|through) to", r"\1\2"),
    (r"(?:in the loop|in play|in use|in the mix)$", "present"),
    (r"^no (?:sign|trace|evidence) of (?:an? |any )?(.+)", r"there is no \1"),
    (r"(?:g[eo]ts?|gotten|ma(?:kes?|de) it) (?:as far as|(?:all the way |through )?to)", "reaches"),
    (r"(?:publish(?:es|ed|ing)?|produc(?:es?|ed|ing))(?: messages?| a message)? (?:to|on|onto) (\S+)", r"calls producer \1"),
    (r"consum(?:es?|ed|ing)(?: messages?| a message)? (?:from|off) (\S+)", r"calls consumer \1"),
    (r"(?:go(?:es)?|went) (?:straight|directly) to", "directly calls"),
    (r"^(?:there \w+ )?no direct calls? from (.+) to (.+)", r"\1 never directly calls \2"),
    (r"^(?:there \w+ )?(?:an?|any) direct calls? from (.+) to (.+)", r"\1 directly calls \2"),
    (rf"^(?:{_AUX}{_WE} )?{_AUX}(?:not|never) (?:{_USE}) (?:an? |any |the )?(\S+(?: \S+)?)$", r"\1 is never used"),
    (rf"^{_AUX}{_WE} {_AUX}(only |not |never )?(?:{_USE}) (.+?) ((?:{COUNT}) times|before .+|after .+|in parallel)$", r"\2 is \1called \3"),
    (rf"^{_AUX}{_WE} {_AUX}(only )?(?:{_USE}) (.+)", r"there is \1\2"),
    (rf"^{_AUX}(?:it|this|we) (?=(?:not |never )?(?:fail|succe|return|time|error|(?:is|was) fine))(\w+)", r"the request \1"),
    # Order.
    (r"^(.+) (fail(?:s|ed)) first(?: ,)?(?: and)? then (\S+)(?: does| did| fails| failed)?$", r"\1 \2 before \3 \2"),
    (r"^(?:first (.+?)|(.+?)(?: (?:is|was|c[ao]mes?|r[ua]ns?|happen(?:s|ed)?|go(?:es)?|went))?(?: called)? first)(?: [,;])?(?: and)? (?:then|followed by) (?:call )?(.+?)(?: runs)?$", lambda m: f"{(m[1] or m[2]).removeprefix('call ')} runs before {m[3]}"),
    (r"(?:kicks?|kicked) (?:in|off)(?= before| after| first|$)", "starts"),
    (r"1 times (?=\S+ (?:is|was|has) (?:done|finished)\b)(\S+)", r"after \1"),
    (r"(?:fire[sd]?|go(?:es)? out|went out|fan(?:s|ned)? out|kicked off) (in parallel|concurrently|sequentially|before|after|1 at a time)", r"runs \1"),
    (rf"(?:and|,) so (?:{AUXILIARY}) (.+)", r"and \1 did too"),
    (rf"(?:and|,|, and) (?:neither|nor) (?:{AUXILIARY}) (.+)", r"and \1 did neither"),
)  # fmt: skip
# With one trace, these are the whole export. With several they may mean each, and stay.
_ONE_REQUEST = rf"(?:in|during|for|across|throughout|on) {_WHOLE}(?:request|flow|call chain|chain|thing|path)"
_UNQUOTED = (
    r"((?:fail|error)(?:s|ed)?(?: out)? (?:with|saying) |(?:error|status) (?:message |text )?(?:is|was|says|said|mentions) )(?:an? )?([^\",;]+?)((?: error)?)$",
    r"(\b(?:an?|any|no) )([^\",;]+?)( (?:message|line|entry|error)s? in the logs?)$",
    r"(\blogs? (?:\w+ ){0,2}?(?:mentions?|contains?|says?|shows?|about) (?:an? |any |anything about )?)([^\",;]+)()$",
    r"(\b(?:an?|any|no) )([^\",;]+?)( (?:error|exception)s?)$",
)  # fmt: skip


def plainly(text: str, vocabulary: Vocabulary) -> str:
    text = re.sub(r"(?<!\S)\(([^()]*)\)(?!\S)", r"\1", text)
    text = re.sub(r"(?<=\w)'(re|m|ve)\b(?=[^\"]*$)", lambda m: {"re": " are", "m": " am", "ve": " have"}[m[1]], text)
    rules = _RULES if vocabulary.many_traces else (*_RULES[:4], (_ONE_REQUEST, ""), *_RULES[4:])
    for pattern, replacement in rules:
        text = " ".join(re.sub(rf"(?<!\S)(?:{pattern})(?!\S)", replacement, text).split()).strip(" ,")
    for pattern in _UNQUOTED:
        # Without quotes, words are a message only if they are a well-known one or the export has them.
        match = re.search(pattern, text)
        if match and (WELL_KNOWN_ERROR.fullmatch(match[2]) or (len(match[2]) > 6 and vocabulary.has_message(match[2]))):
            return f'{text[: match.start()]}{match[1]}"{match[2].replace(" ", SPACE)}"{match[3]}'
    return text
