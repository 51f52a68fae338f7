"""The ways in which contracts name their parties."""

import re

SUFFIX = (
    r"(?i:Inc|Incorporated|Corp|Corporation|P?L\.?L\.?C|L\.?L\.?P|L\.?P|Ltd|Limited|P\.?L\.?C|GmbH|AG|S\.?A\.?S?"
    r"|S\.?p\.?A|"
    r"B\.?V|N\.? ?[VA]|Pty|Pte|Pvt|Co|Company|A/S|AB|K\.?K|S\.?r\.?l|Ltda|Sdn|Bhd"
    r"|National Association|FSB|Berhad|Sp\. z o\.o|d\.o\.o|S\.à\.? ?r\.l|SARL|Oyj?|ApS|ULC)\b(?<!, CO)\.?"
)
DESCRIBES = (
    r"(?i:an? (?!&)|as\b|this\b|having\b|with\b|whose\b|located\b|here(?:in)?after\b|d/?b/?a\b|and\b|of the \w+ part)"
)
WORD = (
    rf"(?!{DESCRIBES}|(?<=[.CD] )OF )(?:[A-ZÀ-Þ\d][\w&'’!/+-]*(?:\.\w+)*\.?|[a-z]{{1,4}}-?[A-Z][\w.-]*|[a-z]+\.com"
    r"|\b(?!(?:with|of|to|by|for|from|in|on|at|the|or|about|between|\w+ing"
    r"|\w+ed) )[a-z][\w.]+(?=(?: [A-Z]\w+)?,? (?i:inc|llc)\b))"
)
LINK = (
    r"(?: (?:(?<!Ltd. )(?<!Inc. )(?<!Ltd )(?<!LLC )(?<!Limited )of(?! \d)|de|do|the|for|van|von|&|/"
    r"|\((?!Reg|No)[A-Z][A-Za-z. ]{1,20}\)(?= [A-Z])))*"
)
NAME = rf"{WORD}(?:{LINK} (?!\d{{3}}){WORD}| ?,? {SUFFIX}){{0,9}}"
BLANK = r"[_…]{2}|\.{4}|\[[^\]]*\]|<"
BRACKETS = r"\((?:[^()]|\([^()]{0,80}\)){0,400}\)"
CALLED = r"(?i:here(?:in)?after|referred to|known as|called)"
DEFINES = re.compile(
    rf"{BRACKETS}|{CALLED}[^\"“.;()]{{0,50}}(?:[\"“][^\"”]{{1,40}}[\"”](?:,? or (?:the )?|, )?)+"
    rf"|{CALLED} (?:[a-z]+ ){{0,5}}[A-Z][A-Za-z]+(?: [A-Z][A-Za-z]*)?"
)
QUOTED = re.compile(r"(?:[\"“]|(?<!\w)[‘']+) ?([^\W_][^\"“”()]{0,45}?) ?[,.]? ?(?:[\"”]|[’']+(?!\w))")
UNQUOTED = re.compile(rf"\(?(?:(?:{CALLED}|herein|as|the|to) )*([A-Z][A-Za-z&-]{{1,20}}(?: [A-Z][A-Za-z]*)?)\)?")
SHARED = re.compile(r"(?i)\b(?:together|collectively|jointly|each|individually|both|either)\b")
NOT_A_PARTY = re.compile(
    r"(?i)agreement|contract\b|amendment|addendum|\bdate\b|^(?:the |a )?party$|parties|\bterms?$|purpose|information$|"
    r"^products?$|^services$|\bact$|territory|schedule|exhibit|\bplan$|\bm?nda\b|project$|^software$|transaction|site$|"
    r"affiliates$| affiliate$|representatives$|subsidiaries|materials?$|period$|^(?:the|registration|year|seal|name"
    r"|address|print|signature|pty|private)$"
)
NOT_A_NAME = re.compile(
    r"(?i)(?:(?:this|the$|and|between|among|by|whereas|each|it|in|on|of|to|dated?|effective|now|recitals?|background"
    r"|dear|"
    r"parties|party|witnesseth|january|february|march|july|september|october|november|december)(?: |$)|[\d.]+$)+"
)
INTRODUCES = re.compile(
    r"(?im)\b(?:b ?e ?t ?w ?e ?e ?n|among(?:st)?)\b(?! the parties(?: (?:on|below|and)\b|[,.]))"
    r"(?: the (?:following |undersigned )?parties)?"
    r"|^(?:the )?parties(?=:|\n(?!\d+\.\d)| \(1\))|\b(?:made|into) by\b(?! and)"
    r"|\bparties (?:to this \w+|hereto) are\b|\bundersigned(?=:\n\(?1[.)])"
)
RECITALS = re.compile(
    r"(?i)\b(?:whereas|recitals?|w ?i ?t ?n ?e ?s ?s ?e ?t ?h|now,? therefore|table of contents|background)\b"
)
MARKER = r"[\s:,;●•-]*(?:(?:\(?(?:\d|[A-Ca-c]|i{1,3})\)|\d\.?(?= ))\s*)?(?:on the (?:one|other) hand, )?"
CAPTION = r"(?P<caption>Party [A-D1-4]|[A-Z][a-z]+(?: Name)?): ?"
BYSTANDER = re.compile(
    r"^(?:Chief |Director|President|Manager|Secretary|Section |Article |Conditions|YOU (?!ON ))|Exchange Commission"
    r"|Federal Deposit|Stock Exchange"
)
JOINT = re.compile(r"(?i:\band\b)|[;\n]|(?<=#),|(?<=#)(?= \(?\d[).])|,(?= [A-Z])")
FULL_STOP = re.compile(
    r"(?:(?<=#)\.?|\.)\s+(?=(?:The|This|Each|In|For|It|All|As|If|Both|Capitalized|Such|You|We|Collectively|Together)\b)"
    r"|\n[A-Z ]{6,}(?<!INC)(?<!LTD)(?<!CORP)(?<! CO)(?<!LLC)\.\n|\b(?:This|THIS|between|BETWEEN)\b|(?<=[a-z]{5})\.\s+"
    r"(?=[A-Z][a-z]+ [a-z])(?!Here|And|With)"
    r"|(?<=#)\.\s+(?!(?i:and)\b|\(?\d\)|#)|\b(?:agrees?|wish(?:es)?|desires?|in connection with|for the purpose)\b"
)
UNNAMED = re.compile(
    rf"{BLANK}|,|#|you\b|the (?:\w+ )?(?:undersigned|individual|person|entity|party|company|organi[sz]ation|customer)\b"
)
ROLE = (
    r"Party [A-D]|(?:Disclosing|Receiving) Party|Buyer|Seller|Purchaser|Supplier|Vendor|Customer|Client"
    r"|Licens(?:or|ee)|"
    r"Landlord|Tenant|Less(?:or|ee)|Employe[re]|Contractor|Consultant|Distributor|Discloser|Recipient|Lender|Borrower"
    r"|Provider|Guarantor|Investor|Franchis(?:or|ee)|Reseller|Manufacturer|Executive|Sublessee|Subtenant"
)
LIKE_A_ROLE = re.compile(
    r"(?i)(?:[eo]rs?|ees?|[ae]nts?|ist|ary|ive|al|ian|ate|co|company|corporation|bank|fund|trust|group|agency|firm"
    r"|club|university|"
    r"institut\w+|association|foundation|city|county|state|college|hospital|school|council|authority|athlete|celebrity|"
    r"party(?: \w)?|company \w|^we|^us|^our|^you)$"
)
DESCRIPTION = r"(?: ?,? (?:an?|with|having|located|whose)\b(?:(?! and [A-Z_\[]| and (?:the|you))[^()\n;]){0,200}?)?,? ?"
ANYWHERE = [
    rf"(?m)(?:^|(?<=\t))(?:\S{{1,4}} )?(?:The )?(?P<label>(?i:{ROLE}|Bank|Company|Owner))(?i:(?: full| legal)* name)?"
    rf"(?: ?\((?P<role>[\w ]{{3,20}})\))?(?:[:：]\s?|\t)(?P<name>{NAME}(?: (?:and|AND) {NAME}(?<=[a-zA-Z.]))?)"
    r"(?![\w.]|(?: No\.?| Name)?:)",
    rf"[\"“](?P<label>{ROLE}|Company|[Ww]e)[,.]?[\"”][^.;\n]{{0,40}}? (?:means?|refers? to) (?P<name>{NAME})(?<!\bthe)",
    rf"(?P<name>{NAME}(?:(?<!\.) and {NAME})??)(?P<description>{DESCRIPTION})(?P<bracket>{BRACKETS})",
]
AN_ENTITY = (
    r"an? (?:[\w-]+ ){0,4}?(?i:corporation|company|partnership|LLC|bank|association|individual(?= resid|,| \())\b"
)
INSTITUTION = re.compile(
    r"(?i)\w (?:Bank|University|Institute|Foundation|Association)\b|^(?:University|Bank|City|County) of \w"
)
ADDRESS_AFTER = re.compile(
    rf"( {SUFFIX}) (?:P\. ?O\.|(?i:unit|suite|room|floor|attn|attention|address)\b|\d|of [A-Z]\w+ \d).*"
)
GREETING = re.compile(r"\b(?:Dear|DEAR) [A-Z]|\bLadies\s(?:and|&)\s[Gg]entlemen|\bGentlemen[:,]")
PERSON_LINE = r"(?m)^(?:(?:Mr|Mrs|Ms|Dr)\.? )?((?:[A-Z][a-z]*\.? ){1,2}[A-Z][a-z]+)(?=,|$| c/o)"
# A name made only of these is a form's caption, such as "Authorised Representative" or "Company A".
_CAPTION_WORD = (
    rf"(?:{ROLE}|{SUFFIX}|bank|the|of|and|an?|[A-D]|x+|y+|abc|xyz|participa\w+|president|director|signature|legal|authori[sz]ed"
    r"|representative|postal|address|block|letters|entit(?:y|ies)|proprietary|rights|other|second|first|party|individual"
    r"|you|receiving|disclosing|name|hereto|all|persons?|your|our|full|organi[sz]ation|business|undersigned|counterparty|prospect|title|date)(?:['’]?s)?"
)
PLACEHOLDER = re.compile(rf"(?i)(?:{_CAPTION_WORD}(?:,? |$))+")
ALIAS = r"(?i)\b(?:d/?b/?a/?|[fa]/k/a|t/a|(?:trading|known|doing business) as|acting through|a division of),? [\"“]?$"
COMMON = frozenset(
    [
        "the",
        "american",
        "national",
        "international",
        "global",
        "first",
        "general",
        "united",
        "new",
        "group",
        "holdings",
        "bank",
        "company",
        "services",
        "systems",
        "technologies",
        "technology",
        "data",
        "software",
        "energy",
        "capital",
        "health",
        "medical",
        "you",
        "mount",
    ]
)
