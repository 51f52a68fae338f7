"""Questions that ask only whether all was well. They have no rule, and call for a diagnosis."""

import re

from ..rules import tree as t
from .chinese import is_chinese, names_in_english
from .conditions import ERROR_SIGNS
from .names import Vocabulary
from .phrases import Phrases
from .sentences import MAX_CHARACTERS, PREAMBLE
from .text import normalise

_AUX = r"(?:do|does|did|is|are|was|were|has|have|had|should|must)"
_EXPECTED = r"as (?:expected|intended|designed|planned|usual|it should|they should)|(?:the way|like) it should"
_WELL = rf"{_EXPECTED}|correctly|properly|normally|well|fine|ok|okay|right|smoothly|alright"
_GOOD = (
    r"healthy|normal|ok|okay|fine|alright|all right|good|stable|well|correct|in good shape|unhealthy|broken|abnormal"
)
_ACT = r"(?:behav|operat)(?:es?|ed|ing)|(?:work|function|perform|act)(?:s|ed|ing)?|go(?:es|ing)?|went|r[ua]ns?"
_ACT += "|running|doing"
_TROUBLE = (
    r"problems?|issues?|anomal(?:y|ies)|faults?|trouble|wrong|unusual|odd|strange|suspicious|abnormal|broken|amiss"
)
_ABOUT = r"(?: (?:with|in|on|for|of|during|about) (?P<of>.+))?"
_FORMS = (
    rf"(?:{_AUX} )?(?P<of>.+?)(?: {_AUX})?(?: still| all)?(?: not)? (?:{_ACT}) (?:{_WELL})",
    rf"(?:{_AUX} )?(?P<of>.+?)(?: {_AUX}| looks?| looked| seems?| seemed)?(?: still)?(?: not)? (?:{_GOOD}|{_EXPECTED})",
    rf"(?:{_AUX} )?(?P<of>.+?)(?: {_AUX})? (?:work|works|working|behave|misbehav\w+)",
    rf"(?:{_AUX} )?(?:everything|all|things)(?: {_AUX}| looks?)?(?: (?:{_ACT}))? (?:{_GOOD}|{_WELL}){_ABOUT}",
    rf"(?:what|where)(?: {_AUX})?(?: it| things)? (?:(?:went|go|going|gone) wrong|wrong"
    rf"|broke|happened|going on){_ABOUT}",
    r"where did (?P<of>.+) (?:go wrong|break)|(?:did )?(?:anything|something) (?:go wrong|break)",
    rf"(?:{_AUX} )?(?:there )?(?:{_AUX} )?(?:any|no|an?|anything|something"
    rf"|nothing)(?: {_AUX}| looks?)? (?:{_TROUBLE}){_ABOUT}",
    rf"(?:{_AUX} )?(?P<of>.+?) (?:has|have|had|having) (?:any |no |an? )?(?:{_TROUBLE})",
    rf"why {_AUX} (?P<of>.+?)(?: so| too)? (?:fail|failing|slow|break|broken|down|time out|timing out|erroring|error)",
    rf"(?:(?:what|where) {_AUX}|find) the (?:root cause|cause|problem|issue|bottleneck|culprit){_ABOUT}",
    r"what (?:caused|is causing) (?P<of>.+?)(?: to fail| (?:failures?|errors?|timeouts?|slowness|slowdown))?",
    rf"(?:diagnose|investigate|troubleshoot|health ?check|root cause|how {_AUX})(?: (?P<of>.+?))?(?: doing| go)?",
)
_EVERYTHING = re.compile(
    r"(?:(?:the|this|these|that|our|my|all|all the|every|each) )?(?:whole )?(?:it|this"
    r"|that|all|everything|things|system"
    r"|app|application|traces?|requests?|services?|export|run|session|flow|incident|outage|failures?|errors?|here)"
)
_ALLEGES = re.compile(rf"(?i)\b(?:{_TROUBLE}|not|unhealthy|misbehav\w+|broke)\b|n['’]t|不|问题|故障")
_ASKS_OR_DENIES = re.compile(
    rf"(?i)^\s*(?:{_AUX}|wh\w+|any\w*|find)\b|\b(?:no|nothing)\b|[?？]|吗|是否|是不是|没有|哪|什么"
)
_FLOW = re.compile(r"(?:the |this |our )?(.+?)(?: (?:flow|process|path|requests?|calls?|traces?|endpoint))?")
_CHINESE_FORMS = (
    r"(?P<of>.*?)的?(?:行为|表现|运行|工作)?(?:是否|是不是|都|还)*(?:不?符合预期"
    r"|如预期|按预期(?:运行|工作|执行)?|运行正常|正常(?:运行|工作)?|健康|还好)",
    r"(?P<of>.*?)(?:有没有|是否有|是否存在|有|没有|出了|出现了?)(?:什么|任何)?(?:问题|故障|毛病)",
    r"(?P<of>.*?)(?:哪里|哪儿)(?:出了?错|出了?问题|有问题)|(?:发生了什么|怎么回事|根本?原?因是什么)",
    r"(?:为什么|为何)(?P<of>.*?)(?:会|这么|很)?(?:失败|出错|报错|超时|变?慢)",
    r"(?P<of>.*?)(?:为什么|为何)(?:会|这么|很)?(?:失败|出错|报错|超时|变?慢)",
)
_CHINESE_EVERYTHING = re.compile(r"(?:这个|这条|这次|整个|所有)?(?:一切|系统|整体|服务|请求|链路|trace)?")


def flow_of(claim: str, vocabulary: Vocabulary) -> str | None:
    if len(claim) > MAX_CHARACTERS:
        return None
    if _ALLEGES.search(claim) and not _ASKS_OR_DENIES.search(claim):
        return None  # a health check passes when all is well, which is the opposite of what such a claim says
    phrases = Phrases(vocabulary, guess=False)
    if is_chinese(claim):
        text = re.sub(r"[\s吗呢了？?。！!]+$|(?<![a-z]) | (?![a-z])", "", claim.casefold())
        found = [match["of"] or "" for form in _CHINESE_FORMS if (match := re.fullmatch(form, text))]
        topics = [
            ""
            if _CHINESE_EVERYTHING.fullmatch(words)
            else names_in_english(re.sub("(流程|服务|请求)+$", "", words), vocabulary)
            for words in found
        ]
        if re.search("正常|健康|没有?问题", text) and any(
            _is_about_own_errors(topic, claim, phrases) for topic in topics
        ):
            return None
    else:
        text = re.sub(PREAMBLE, "", normalise(claim))
        text = re.sub(r" (?:here|in (?:this|these|the) (?:traces?|export|file|run))$", "", text)
        topics = [match["of"] or "" for form in _FORMS if (match := re.fullmatch(form, text))]
        state = re.fullmatch(_FORMS[1], text) or re.fullmatch(_FORMS[2], text)
        if state and _is_about_own_errors(state["of"], claim, phrases):
            return None
    return next((flow for topic in topics if (flow := _flow(topic.strip(), phrases)) is not None), None)


def _is_about_own_errors(topic: str, claim: str, phrases: Phrases) -> bool:
    """A diagnosis would fail "cart is fine" for an error elsewhere, and pass it if cart's errors were recovered."""
    subject, has = phrases.plain(topic), phrases.vocabulary.has
    if not subject or not has(signs := t.Selector(ERROR_SIGNS)):
        return False
    if has(t.narrow(subject.whole, ERROR_SIGNS)):
        return not _ASKS_OR_DENIES.search(claim)  # a question is better answered with the cause
    return not has(t.Join(signs, ">", subject.whole))


def _flow(topic: str, phrases: Phrases) -> str | None:
    """A name that is in no span gives None, so that it is not diagnosed as if it had been found."""
    if not topic or _EVERYTHING.fullmatch(topic):
        return ""
    bare = _FLOW.fullmatch(topic)
    subject = phrases.plain(topic) or (bare and phrases.plain(bare[1]))
    if not subject or not subject.name or subject.filtered:
        return None
    hosts = sorted(phrases.vocabulary.hosts(subject.name.condition))
    known = subject.name.label in (*phrases.vocabulary.services, *phrases.vocabulary.operations)
    return subject.name.label if known else hosts[0] if len(hosts) == 1 else None
