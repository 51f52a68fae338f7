"""The ways in which contracts give, limit and deny a right."""

import re

ANY_PARTY = (
    r"(?:either|each|any|neither|no|a|one|both)(?: one)?(?: of)?(?: the)? part(?:y|ies)(?: hereto| to this \w+)?"
    r"|the parties"
)
NOT_A_NAME = (
    "This|That|Such|Agreement|Contract|It|If|In|Any|No|All|Section|Part(?:y|ies)\\b(?! "
    "[A-D]\\b)|Neither|Either|Each|The|Term|Affiliate"
)
UNLISTED = rf"(?-i:(?!(?:{NOT_A_NAME})\b)[A-Z][\w&-]+(?: [A-Z][\w&-]*){{0,2}})|you|we"
ASIDE = (
    r"(?:,? ?\([^()]{0,120}\)|,[^.;]{0,140}?,| (?:also|then|thereafter|further|freely|only|immediately|at any time"
    r"|(?:and )?(?:in|at) its (?:\w+ ){0,3}?(?:discretion|option)|directly or indirectly))*"
)
MODAL = (
    r"(?:(?:agrees|covenants) (?:that (?:it|he|she) )?)?(?P<modal>may|can|shall|will|must|is|are|has|have|reserves"
    r"|retains|(?=not to))"
    rf"(?P<no> ?not| have no| no)?{ASIDE}"
    r"(?P<right> ?(?:be |have )?(?:entitled|permitted|free|allowed|elect|(?:the |any )?(?:\w+ )?(?:right|option|power))"
    rf"(?: or \w+)?{ASIDE} to| to)?{ASIDE}"
)
OTHER_VERBS = r"(?:(?!not\b|to\b|be\b)[\w-]+(?:,| or| and|, or|, and) (?:otherwise )?){0,5}"
VERBS = {
    "terminate": (r"(?:terminate|cancel)", r"(?:terminated|cancell?ed)"),
    "assign": (r"(?:assign|transfer)", r"(?:assigned|transferred|assignable|transferable)"),
}
THE_CONTRACT = r"\b(?:agreement|contract|lease|licen[sc]e|addendum)\b"
OBJECTS = {
    "terminate": (
        rf"{ASIDE}(?: or \w+)?(?: (?:(?:this|the)(?: [\w-]+){{0,3}}? {THE_CONTRACT}|it\b|the term\b|its participation)"
        r"|[.:]| (?:on|upon|by|if|at|for convenience,|with|without)\b)"
    ),
    "assign": rf"[^.;]{{0,200}}?(?:{THE_CONTRACT}|\b(?:rights|obligations|hereunder)\b)| it\b",
}
CONSENT = r"(?:consent|approval|permission|authori[sz]ation|written agreement)"
WITHOUT_CONSENT = re.compile(rf"(?i)\b(?:without|no)\b[^.;]{{0,70}}?{CONSENT}")
WITH_CONSENT = re.compile(
    rf"(?i)\b(?:with|subject to|upon|unless|after|provided|if|requires?)\b(?:(?!without)[^.;,]){{0,60}}?{CONSENT}"
    r"|\bconsents\b"
)
NOTICE = re.compile(r"(?i)\bnoti(?:ce|f)")
NO_NOTICE = re.compile(r"(?i)\bwithout (?:(?:any|prior|further|advance|written|giving|the|consent|of|or|and) )*notice")
EXCEPTION = re.compile(
    r"(?i)\b(?:except(?! with)|save|other than|provided,? (?:however|that)|however|notwithstanding the foregoing"
    r"|not otherwise)\b"
)
CONDITION = re.compile(
    r"(?i)\b(?:if|in the event|in (?:the )?case of|where|should|upon the occurrence|for cause|breach\w*|default|"
    r"following (?:events|reasons|circumstances)|provided|subject to|so long as|in connection with)\b|:$"
)
NOT_YET = re.compile(
    r"(?i)\b(?:after|following|prior to|before|during(?! the term)|commencing|beginning|at the end of"
    r"|effective (?:on|as of))\b(?! (?:giving|providing|written|notice|receipt))"
)
NO_CAUSE = r"without cause|for (?:its )?convenience|for any (?:or no )?reason"
CONTROL = re.compile(
    r"(?i)change[- ](?:of|in)[- ](?:\w+ ){0,3}(?:control|ownership|management)|\bmerge|\bacqui[rs]|consolidat"
    r"|substantially all|"
    r"\b(?:voting|controlling) (?:stock|interest|securities|shares|power)|ownership|控制权"
)
ASSIGNEES = {
    "an affiliate": r"affiliat|subsidiar|\bgroup\b|common control",
    "a successor": r"successor|merge|substantially all|acqui[rs]|change (?:of|in) control|purchaser of",
}
ZH_ACTOR = r"(?P<actor>[甲乙丙]方|(?:任何?一|双|各)方)"
ZH_TERMINATES = re.compile(rf"{ZH_ACTOR}均?(?:有权|可以?)[^，。；]{{0,20}}(?:解除|终止)本?(?:合同|协议)")
ZH_ASSIGNS = re.compile(
    rf"(?:未经(?P<giver>[甲乙丙对]方|另一方)[^，。]{{0,8}}同意，?)?{ZH_ACTOR}均?不得[^。；]{{0,30}}?(?P<verb>转让|转租)"
)
