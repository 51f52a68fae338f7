"""The ways in which contracts word their dates, term and renewal.

The patterns match a sentence's skeleton, which has <D0> for a date and <P1> for a period.
"""

import re

ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"]
MONTH = r"(?:January|February|March|April|May|June|July|August|September|October|November|December)"
BLANK = r"(?:\[[^\]]{0,25}\]|_{2,}|\*{2,})"
BLANK_DATE = re.compile(
    rf"(?:{BLANK}|(?<=this)|(?<=the)) ?(?:th )?day of (?:{MONTH}|{BLANK})?(?: ?,? ?(?:\d{{4}}|\d*{BLANK}))?"
    rf"|(?:(?:{MONTH} )?{BLANK}(?: ?{BLANK})?|(?<!of )(?<!\d ){MONTH} ) ?,? ?(?:19|20)(?:\d\d|\d? ?{BLANK})"
    r"(?<![a-z] \d{4})"
    rf"|{MONTH} \d\d?, (?:19|20)\d? ?{BLANK}|_+ ?年 ?_+ ?月 ?_+ ?日",
    re.IGNORECASE,
)
ANNIVERSARY = re.compile(
    rf"(?i)(?:\b(?P<word>{'|'.join(ORDINALS)})|\b(?P<figure>\d\d?) ?(?:st|nd|rd|th)|{BLANK})"
    r"(?: ?\(\d\d? ?\w\w\))? (?:year |annual )?anniversary"
)
DATE, PERIOD = r"(?:this the |the |this )?<D(?P<value>\d+)>", r"<P(?P<value>\d+)>"
ANY_PERIOD = r"<P\d+>"
ON = r"(?:(?:as of|as at|as from|on|from|upon|at|with effect from|on and from|as|of)[ :]+)"
CONTRACT = r"(?:agreement|contract|lease|amendment|addendum|licen[sc]e|nda|deed)"
SUBJECT = (
    rf"(?:\bthis (?:[\w-]+ ){{0,4}}?{CONTRACT}|\bthe (?:agreement|contract|lease)|"
    r"(?:\bthe|\bits|\ban?|^[\d.]*) ?[\"“]?(?:(?:initial|original|primary|contract|agreement|lease) )?[\"“]?"
    r"(?:term|duration)|"
    r"\b(?:initial|contract) period|^(?:\S+ )?terms?(?=:))\b[\"”]?"
)
RUNS = (
    r"\b(?:continu|remain|be\b|is\b|run|last|expir|end|terminat|commenc|begin|start|extend|ha(?:ve|s)\b|mean|becom"
    r"|take|come)|(?=: (?:from )?<)"
)


def forms(*forms: str) -> list[re.Pattern[str]]:
    return [re.compile(form, re.IGNORECASE) for form in forms]


MADE = forms(
    r"\b(?:made|entered|dated|executed|signed|concluded)\b(?:,? (?:and|into|in|to|effective|is|entered|made"
    r"|delivered))*"
    rf"[ ,:]+{ON}*{DATE}",
    rf"\b(?:made|entered into)\b[^<]{{0,400}}(?<!effective)(?<!commencing) (?:as of|on|(?=this))\b ?{DATE}",
)
HEADED = forms(
    rf"(?:^|(?:agreement|contract)\W{{1,3}})(?:(?:dated?|made)\b[ :]*{ON}*|as of )?{DATE}(?=\W*$| (?-i:[A-Z])"
    r"|,? (?:by|between))"
)
SIGNED = forms(
    rf"^in witness[^<]{{0,250}}\b(?:as of|on|(?=this))\b ?{DATE}",
    rf"(?:签订|签署|签约|订立)(?:日期|时间)[：:] ?{DATE}",
    rf"本(?:补充)?(?:合同|协议)[^<。《]{{0,20}}于{DATE}[^。《]{{0,12}}(?:签订|签署|订立)(?!的|了)",
)
EFFECTIVE = forms(rf"\b(?:effective|takes? effect|into (?:force|effect))(?: date)?[ ,:]+{ON}*{DATE}")
EFFECTIVE_ZH = forms(rf"本(?:补充)?(?:合同|协议)自{DATE}起?生效")
ITSELF = re.compile(
    rf"(?i)\bthis (?:\S+ ){{0,9}}?[\"“]?{CONTRACT}\b|[\"“]{CONTRACT}[\"”]|^(?:\S+ ){{0,8}}(?-i:AGREEMENT)"
    r"|^(?:made|dated|effective)"
)
ANOTHER_CONTRACT = re.compile(
    rf"(?i)\b(?:that certain|(?:to|of|under|amends|into|supersedes|in) (?:the|an?) (?:\S+ ){{0,8}}?{CONTRACT}"
    r"|by letter|schedule 13)"
)
RECITAL = re.compile(r"(?i)\bwhereas\b|\bmeans?\b|\breference is\b|\bsupersedes\b|\b(?:previous|prior) agreement")
TERM = re.compile(
    rf"{SUBJECT}(?P<between>(?:[^.;]|\.\d){{0,170}}?)(?:{RUNS})|(?:租赁|合同|协议|服务|合作)(?:的)?(?:有效)?期限?"
    r"|有效期|租期",
    re.IGNORECASE,
)
NOT_THE_TERM = re.compile(
    r"(?i)\b(?:during|under|of|after|following|upon|within|throughout|in|to|for|by|with|if|event|that|from|terminate"
    r"|beyond|until|while|long as)\s*$"
)
BREAKS_OFF = re.compile(
    r"(?i)\b(?:renew|thereafter\b(?! for (?:a period of )?<P\d+> ?(?:\(|[.,]|$)| until)"
    r"|(?<!as )(?<!otherwise )provided\b|surviv|(?:be|automatically) extend|(?<!mutually )(?<!or )(?<!unless )extended"
    r"|option|"
    r"(?:later|longer|last) (?:to occur )?of|may\b|if\b|in the event|successive|additional|after which"
    r"|following which)|续"
)
LENGTH = forms(
    rf"\b(?:for|of|be|is|until|through|on|upon|expires?|terminates?|ends?|ending|expiring|continue|means?|(?=: ))[ :]+"
    r"(?:the earlier of:? (?:\(\w\) )?)?(?:(?:an?|the) (?:(?:initial|original|fixed|minimum|full) )?"
    rf"(?:(?:period|term) (?:of )?)?|the (?:date|day) (?:(?:that|which) is )?)?{PERIOD}"
    r"(?!['’]?s?['’]? (?:\w+ ){0,3}(?:notice|prior|before|in advance)| thereafter| (?:after|following) (?:\w+ ){0,3}"
    r"(?:termin|expir|notice|receipt))",
    rf"(?:期限?|有效期|租期)[为是：:共]+{PERIOD}",
)
END = forms(
    r"\b(?:until|through|thru|till|(?:expir|end|terminat|conclud)(?:e|es|s|ing)?(?: automatically)?(?: on| at"
    r"| as of)?|(?<=> )to)"
    r"(?: and including)?(?: the earlier (?:to occur )?of:? (?:\(\w\))?)?(?: ?(?:midnight|the close of business"
    rf"|[\d:]+ ?[ap]\.?m\.?)[^<]{{0,30}})?,? ?{DATE}",
    rf"[至到] ?{DATE}",
)
NAMED_DAY = r"(?:the )?[\"“]?(?P<name>(?-i:(?:[A-Z][\w-]+ ){1,4}Date)|effective date|commencement date)"
OWN_DATE = (
    r"(?P<own>its (?:date|execution|sign\w+)|(?:the )?(?:date|day)(?: and year)? (?:hereof|of this|first"
    r"|(?:set forth|written) above|above)"
    r"|(?:the )?(?:date of )?(?:its )?(?:execution|signing|signature))"
)
FROM = forms(
    rf"(?:{ANY_PERIOD}(?: period| term| anniversary(?: date)?)?(?: \([^()]*\))?,? (?:from(?: and after)?|after"
    r"|following|of))(?! (?:that|such) date)"
    rf" (?:{DATE}|{NAMED_DAY}|{OWN_DATE}|(?P<event>[^,.;(]{{3,60}}))",
    r"\b(?:(?:commenc|begin|start)\w*|effective(?! date)|takes? effect|(?:force|effect|run|be|is|period|time|valid)"
    rf"(?= from| on| as of)) {ON}*"
    rf"(?:{DATE}|{NAMED_DAY}|{OWN_DATE}|(?:(?<=on )|(?<=as of )|(?<=from )|(?=when ))(?P<event>[^,.;(]{{3,60}}))",
    rf"(?:from|:) {DATE}(?=,? (?:to|through|until))",
    rf"[自从](?:{DATE}|(?P<event>[^，。]{{2,20}}?)起)",
)
EARLIER_OR_LATER = re.compile(
    r"(?i)(?P<leads>the (?:earlier|earliest|sooner|first|later|latest|last)(?: to (?:occur|happen))? of\b)"
    r"|whichever (?:\w+ ){1,3}?(?:earlier|earliest|sooner|first|later|latest|last|longer|shorter)\b"
    r"|\bif (?:earlier|sooner|later),(?=.*<[DP])"
)
COUNTED_FROM = (
    r"(?: anniversary)?,? (?:from|after|following|of) (?P<origin>(?:(?! (?:and|or|whichever)\b)[^,.;(]){3,60})"
)
ITS_START = re.compile(
    r"(?i)(?:its|the|that|such) (?:start|commencement|beginning|date|(?:start|effective|commencement) date)"
    r"(?: of (?:this|the) (?:agreement|contract|lease|term))?|it (?:starts|begins|commences)"
)
STARTS_ON = forms(rf"\b(?:(?:commenc|begin|start)\w*|effective|takes? effect|(?<!> )(?=from)) ?{ON}*{DATE}")
PERPETUAL = re.compile(
    r"(?i)\b(?:in perpetuity|perpetual(?:ly)?\b(?!,| licen)|indefinite|(?<!unless and )(?<!or )until "
    r"(?:it is |otherwise )?terminated)|长期有效|无固定期限"
)
RENEWS = re.compile(
    r"(?i)\brenew|\bexten(?:d|sion)|\bthereafter\b|\bsuccessive|year[- ]to[- ]year|month[- ]to[- ]month|续[租约签期展]"
    r"|[顺自]动?延"
)
AUTOMATIC = re.compile(
    r"(?i)automatic\w* (?:\w+ ){0,2}(?:renew|exten|continu)|(?:renew|extend|continu)\w* (?:\w+ ){0,3}automatic"
    r"|auto-?renew|"
    r"\b(?:shall|will) (?:thereafter |then )?(?:be (?:deemed )?)?(?:renew|extended)|\brenews\b|自动(?:续|顺延|延)|"
    r"continu\w+ [^.;]{0,60}(?:successive|year[- ]to[- ]year|month[- ]to[- ]month)"
)
NOT_AUTOMATIC = re.compile(
    r"(?i)\b(?:not|no|never) (?:be )?(?:automatic|renew\w* automatic)|(?:shall|will|does) not (?:be )?renew\w*\.|不自动"
)
MORE = r"(?:additional|successive|further|consecutive|subsequent|renewal|another|extension|like|new|separate)"
COUNTS = {"one": 1, "a single": 1, "two": 2, "three": 3, "four": 4, "five": 5}
COUNT = rf"(?:{'|'.join(COUNTS)}|\d)"
RENEWAL = forms(
    rf"\b(?:renew|exten[ds]|automatic|thereafter,? (?:\w+ ){{0,4}}continu)[^;<]{{0,140}}?\b(?:for|by|in|on) "
    rf"(?:(?:an?|{COUNT}|up to|or more|\(\d\)|the|{MORE}),? ){{0,6}}(?:(?:terms?|periods?)(?:\(s\))?(?: of| equal to"
    r"|,) (?:up to )?)?"
    rf"{PERIOD}(?!['’]?s?['’]? (?:\w+ ){{0,2}}(?:notice|prior|before))",
    rf"\b(?:{MORE}|automatic) (?:(?:terms?|periods?) of )?{PERIOD}",
    rf"\brenewal (?:term|period)s?[\"”]? (?:shall be|will be|is|of) (?:for )?{PERIOD}",
    rf"(?:续[租约签期展]|顺延|延长|延续)(?:期限?)?为?{PERIOD}",
)
RECURS = re.compile(
    r"(?i)(?:year[- ]to[- ]year|month[- ]to[- ]month)|(?:(?<=successive )|(?<=additional ))annual(?= (?:period|term))"
    r"|(?:(?<=renew )|(?<=renews )|(?<=renewed )|(?<=renewing )|(?<=automatically ))(?:annually|(?:each|every) year)"
)
RENEWS_TIMES = re.compile(rf"(?i)\b(?P<count>{COUNT})(?: \(\d\))? (?:{MORE}\b|<P|(?:times|terms|periods)\b)")
RENEWS_AGAIN = re.compile(
    r"(?i)successive|consecutive|\b(?:terms|periods|each|every|annual\w*)\b(?! and cond)|then[- ](?:current|existing"
    r"|appl)|-to-| to (?:year|month)"
    r"|\(s\)|any (?:renewal|exten|subsequent)|or more|每|以此类推|依此类推"
)
RANGE = r"(?:['’]?,? (?:nor|and|but)(?: not?)? more than <P\d+>)?"
NOTICE_BEFORE_END = forms(
    rf"(?<!more than ){PERIOD}{RANGE}['’]?s?['’]?(?: (?:prior|advance|written|notice|in writing|or more|of))*,? "
    r"(?:prior to|before|in advance of|preceding) [^.;<]{0,45}?\b(?:end|expir|terminat|renewal|anniversary|then|term"
    r"|conclusion|commencement)",
    rf"(?:[届期]满|到期)(?:日|之日)?前(?:至少)?{PERIOD}",
    rf"提前{PERIOD}",
)
NOTICE = forms(
    rf"{PERIOD}['’]?s?['’]?(?: (?:prior|advance|written))* (?:notice|notification)",
    rf"\bnotice (?:period )?(?:of|is|to) (?:at least |not less than )?{PERIOD}",
)
NOTICE_PERIOD = forms(
    rf"\b(?:notice period|period of notice|notice)\b[^<;]{{0,80}}\b(?:is|be|to|requires?) (?:at least )?{PERIOD}"
)
OTHER_RENEWAL = re.compile(
    r"(?i)insur|refusal|\bpolic(?:y|ies)\b|\bprices?\b[^.]{0,40}(?:increas|adjust)|\b(?:increase|adjust)"
)
NO_RENEWAL = re.compile(r"(?i)non-? ?renewal|not (?:to |be |wish to |intend to )?(?:renew|extend)|不再?续")
BY_AGREEMENT = (
    r"(?i)\bmay (?:\w+ ){0,2}(?:renew|extend)|(?:upon|by|subject to|with) (?:the )?(?:mutual|written) (?:\w+ )?"
    r"(?:agreement|consent)(?! of termin)"
)
OPTION = r"(?i)\brenew(?:s|ed|able)?\b|renewal (?:term|period)|(?:may|option to|right to) (?:be )?extend|续[租约签]"
OF_THE_CONTRACT = rf"(?i)\b(?:{CONTRACT}|terms?|it)\b|合同|协议|期"
EXTENDS = re.compile(r"(?i)\b(?:is|be|hereby) (?:further )?extend|to extend|延[长期至]")
EXTENDED = forms(rf"\bextended (?:for|by) (?:(?:an?|{MORE}|period|term|of) )*{PERIOD}", rf"延长{PERIOD}")
EXTENDED_TO = forms(
    rf"\bextend[^.;]{{0,120}}?\b(?:to|until|through|(?:end|expir)\w+(?: on)?)(?: and including)? {DATE}",
    rf"延[长期]?至{DATE}",
)
HINT = re.compile(
    r"(?i)\b(?:term\b|renew|expire|continue|remain|duration|extend|(?:force|effect|effective|valid) (?:for|until|from"
    r"|through)"
    r"|commence|lasts? for|runs? (?:for|from)|ends? on|terminates? on|contract period)|期|续"
)
HAS_VALUE = re.compile(
    r"(?i)\b(?:year|month|week|day|annual|anniversary|perpetu|indefinite|until|automatic)|\d{4}|/\d\d|[年月日天]|长期"
)
