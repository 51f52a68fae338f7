"""The ways in which people write amounts, percentages, periods and counts."""

import re
from typing import Literal

from .numbers import IN_CHINESE, IN_FIGURES, IN_WORDS, SCALE, SCALE_WORD

Kind = Literal["amount", "percentage", "period", "date", "count"]

CURRENCIES = {
    "USD": r"U\.? ?S\.? ?\$|USD ?\$?|(?:U\.?S\.?|United States) dollars?|美元|美金",
    "HKD": r"HK ?\$|HKD ?\$?|(?:Hong Kong|HK) dollars?|港元|港币|港幣",
    "CAD": r"C\$|(?:CA|CDN|CAN) ?\$|CAD ?\$?|Canadian dollars?",
    "AUD": r"AU?\$|AUD ?\$?|Australian dollars?",
    "SGD": r"SG?\$|SGD ?\$?|Singapore dollars?",
    "NZD": r"NZ ?\$|NZD ?\$?|(?:New Zealand|NZ) dollars?",
    "TWD": r"NT ?\$|(?:NTD|TWD) ?\$?|(?:New Taiwan|Taiwan|NT) dollars?|新?[台臺][币幣]",
    "MXN": r"ME?X ?\$|MXN ?\$?|Mexican pesos?",
    "BRL": r"R\$|BRL ?\$?|(?:Brazilian )?reais",
    "EUR": r"€|EUR|euros?|欧元",
    "GBP": r"£|GBP|pounds? sterling|英镑",
    "JPY": r"JPY|(?:Japanese )?yen|日元",
    "CNY": r"RMB ?[¥￥]?|CNY|[¥￥]|renminbi|yuan|人民[币幣](?:[（(]?大写[）)]?[:：]?)? ?[¥￥]?|元|圆",
    "CHF": r"CHF|Swiss francs?",
    "INR": r"₹|INR|Rs\.?|rupees?",
    "other dollars": r"(?-i:[A-Z]{1,3})\$",
    "$": r"\$|dollars?|bucks",
}
TIME_UNITS = {
    "business day": r"(?:business|working|work|banking|trading)[ -]?days?|[个個]?工作[日天]",
    "second": r"seconds|秒",
    "minute": r"minutes?|mins?|分钟",
    "hour": r"hours?|hrs?|个?小时",
    "day": r"days?|个?(?:自然|日历)?[日天]",
    "week": r"weeks?|周(?!年)|个?星期",
    "month": r"months?|[个個]月",
    "year": r"years?|yrs?|周?年(?![度份])",
}
# A run is tried once, from its first mark, so that a long rule takes linear time.
BLANK = (
    r"\[[ *•●_.#xX]{0,12}\]|\[(?:redacted|omitted|TBD|insert)[^\]]{0,30}\]|(?<!\*)\*{2,}+|(?<!_)_{2,}+"
    r"|\{\{?[^{}]{1,40}\}\}?"
)
_NUMBER = rf"(?:(?<![\w.,/])|(?<=[^\x00-\x7f])|(?<=[A-Z]{{3}})){IN_FIGURES}{SCALE}?|{IN_WORDS}|{IN_CHINESE}|{BLANK}"
_CURRENCY = rf"(?:(?<![a-z])|(?=[^a-z]))(?:{'|'.join(CURRENCIES.values())})(?:(?![a-z])|(?<=[^a-z]))"
_PERCENT = r" ?(?:%|％|per ?cent\b|pct\b)"
# The same number again in brackets: thirty (30).
_ECHO = rf"(?: ?[(（][\"“]?(?P<echo>{_NUMBER})[\"”]?(?:{_PERCENT})? ?[)）])"
_MONEY_ECHO = rf"(?: ?[(（](?P<echo_currency>{_CURRENCY})? ?(?P<echo>{_NUMBER})(?: ?{_CURRENCY})? ?[)）])"
_FILLER = (
    r"(?:(?:full|calendar|consecutive|successive|additional|further|contract|clear|more|complete|fiscal)[ -]){0,2}"
)
_UNIT = "|".join(TIME_UNITS.values())
_HALF = rf"(?P<half>半(?![年个個天])| and (?:a|one)[- ]half\b(?![- ](?:of|an?|times|per ?cent|{_UNIT})\b))"
_BRACKET = r"(?: ?\([^()]{1,20}\))?"
_DASH = "(?!(?<=[a-z])-[a-z]) ?[-–—~～至到] ?"  # not the hyphen of forty-five
_LOW = rf"(?P<between>between )?(?P<low>{_NUMBER})"
_TO = rf"(?:{_DASH}|-? (?:to|or|through) |-to-|(?(between) and |(?!)))"
_RANGE = rf"{_LOW}{_BRACKET}{_TO}(?P<number>{_NUMBER}){_BRACKET}"
MAY_HOLD_RANGE = re.compile(rf"(?:{_NUMBER})[%％]?{_BRACKET}(?:{_DASH}|[- ]+(?:to|or|through|and)\b)", re.IGNORECASE)
# What may touch a number and be more of it.
_PIECE = r"[\d十百千佰仟万萬亿億]"
MORE_BEFORE = re.compile(rf"(?:{_PIECE}[.,'’/点點多余零]?)+$|(?:[\d.]+ )?\b{SCALE_WORD} (?:and )?$", re.IGNORECASE)
GROUPS_BEFORE = re.compile(r"(?<![\w.,])\d{1,3}(?:\s\d{3})*\s$")
MORE_AFTER = re.compile(
    rf"(?:[.,'’]?\d+|(?<=\d)\s\d{{3}}(?![\d%]|,\d{{3}})|[多余]?[万萬亿億]|(?<=[万萬亿億\d])[一二三四五六七八九]?[十百千](?![克米瓦分])"
    rf"|[ -]?{SCALE_WORD})+",
    re.IGNORECASE,
)
REACH = 40  # how far back the rest of a number is looked for
SMALLER = {("year", "month"): 12, ("week", "day"): 7, ("hour", "minute"): 60, ("minute", "second"): 60}
OWN_PERIOD = re.compile(r"(?i)['’]?s?,? (?:of )?(?:(?:prior|advance|written) )*(?:notice|respectively)")

FORMS: list[tuple[Kind, re.Pattern[str]]] = [
    (kind, re.compile(form, re.IGNORECASE))
    for kind, form in list[tuple[Kind, str]](
        [
            (
                "percentage",
                rf"{_LOW}(?:[%％](?={_DASH}))?{_BRACKET}{_TO}(?P<number>{_NUMBER}){_BRACKET}{_PERCENT}{_BRACKET}",
            ),
            ("percentage", rf"(?P<per>[百千万])分之(?P<number>{IN_CHINESE}|{IN_FIGURES})"),
            ("percentage", rf"(?P<number>{_NUMBER}){_PERCENT}{_ECHO}?"),
            ("percentage", rf"(?P<number>{_NUMBER}){_ECHO}(?:{_PERCENT}|(?<=%\)))"),
            (  # "from $10 to $20" may be a change, and each end is whole, but "$10 to $20 million" shares its scale
                "amount",
                (
                    rf"(?P<between>between )?(?P<unit>{_CURRENCY}) ?(?P<low>{_NUMBER})"
                    rf"(?:{_DASH}{_CURRENCY} ?|{_TO}(?:{_CURRENCY} ?(?={IN_FIGURES}{SCALE}))?)(?P<number>{_NUMBER})"
                ),
            ),
            ("amount", rf"{_RANGE} ?(?P<unit>{_CURRENCY})(?! ?\d)"),
            ("amount", rf"(?P<number>{_NUMBER}) (?P<per>cents?)\b{_MONEY_ECHO}?"),
            ("amount", rf"(?P<number>{IN_WORDS})(?: and \w\w/100)? (?P<unit>{_CURRENCY}){_MONEY_ECHO}?"),
            (
                "amount",
                (
                    rf"(?P<unit>{_CURRENCY})(?<![元圆a-z]) ?(?P<number>{_NUMBER})"
                    rf"(?: ?(?P<after>{_CURRENCY})整?)?{_MONEY_ECHO}?"
                ),
            ),
            ("amount", rf"(?P<unit>{_CURRENCY}) ?(?P<number>{IN_FIGURES}{SCALE}?)(?<![元圆]\d)"),
            ("amount", rf"(?P<number>{_NUMBER}) ?(?P<unit>{_CURRENCY})整?{_MONEY_ECHO}?"),
            ("period", rf"(?<!第){_RANGE}[ -]?{_FILLER}(?P<unit>{_UNIT})(?![a-z])"),
            ("period", rf"(?P<number>{_NUMBER})[个個](?P<half>半)(?P<unit>月|小时)"),
            (
                "period",
                rf"(?<!第)\(?(?P<number>{_NUMBER}){_ECHO}?\)?[ -]{{0,2}}{_FILLER}(?P<unit>{_UNIT})(?![a-z]){_HALF}?",
            ),
            (
                "period",
                rf"\b(?<!once )(?<!twice )(?<!times )(?<!\d )(?P<number>an?) {_FILLER}(?P<unit>{_UNIT})\b{_HALF}?",
            ),
            ("period", r"\bnet[ -]?(?P<number>\d{1,3})\b"),
            ("count", rf"(?<![a-z\d]-){_LOW}{_BRACKET}(?!{_DASH}){_TO}(?P<number>{_NUMBER}){_BRACKET}(?= [a-z])"),
            (
                "count",
                (
                    rf"(?<![a-z\d]-)(?P<number>{_NUMBER}){_ECHO}?(?![\d)]|-\d|\.\d|st\b|nd\b|rd\b|th\b)"
                    r"(?=[ -]?(?P<thing>[a-z]+)?)"
                ),
            ),
        ]
    )
]
# Numbers that name a thing and do not measure it.
NAMES = re.compile(
    r"(?:\b(?:(?:sub-?)?(?:section|clause|article|paragraph)|schedule|exhibit|annex|appendix|page|step|no\.|number|item|"
    r"version|suite|phase|tier|rule|part|amendment|iso|soc)s?|§+|#) ?\d[\d.]*(?:\(\w{1,4}\))*"
    r"(?:(?:,| and| or| to|, and) \d+(?:\.\d+)*(?:\(\w{1,4}\))*(?![\d,%]| (?:day|month|year|business|unit)))*"
    r"|(?:^|(?<=[.;:] ))\d{1,2}(?:(?:\.\d{1,2})+\.?|\.)(?= (?-i:[A-Z(\"“]))|第[^，。\s]{1,8}?[条條款章项]"
    r"|\b(?:any|no|each|every|the|either|which|that|this|only) one\b(?![ -](?:\(|hundred|year|month|week|day))"
    r"|\bone(?:[- ](?:of|another|party|side|or more|time|off|sided|way)\b)|\b\d\d?:\d\d(?: ?[ap]\.?m\b)?|"
    r"24[/x]7|\b50[/-]50\b",
    re.IGNORECASE | re.MULTILINE,
)
# What stands between a sum and the same sum written the other way, and what closes the second.
_MONEY_WORDS = rf"(?: ?(?:{_CURRENCY}|pounds?|sterling|only|exactly|and (?:no|\w\w)(?:/100|(?= cents))|cents|整|/-))*"
_SAY = r"(?:in (?:words|figures|letters|numbers)|say|that is|i\.e\.|[大小]写)[:：,]?"
RESTATES = re.compile(rf"{_MONEY_WORDS}(?: ?[(（\[] ?(?:{_SAY})?|[,;，]? ?{_SAY}){_MONEY_WORDS} ?", re.IGNORECASE)
RESTATED = re.compile(rf"{_MONEY_WORDS}(?: ?[)）\]]|(?=[.,;。，]|$))", re.IGNORECASE)
