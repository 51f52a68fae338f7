"""Cutting a clause into sentences, and setting aside those that address the reader's tools."""

import itertools
import re
from functools import lru_cache

_END = re.compile(
    r"(?<!\bInc)(?<!\bLtd)(?<!\bCorp)(?<!\bCo)(?<!\bNo)(?<!\b[A-Z])(?<!\bCap)(?<!\bSt)[.!?][\"”’)\]]?\s+(?=[A-Z\d(\"“\[<\u4e00-\u9fff])"
    r"|[。；！？]|\n"
)
_MACHINE = (
    r"(?:AI|A\.I\.|LLMs?|(?:large )?language models?|chat ?bots?|ChatGPT|GPT|(?:AI |virtual )?assistants?|models?|"
    r"(?:automated|automatic|AI|machine|software|contract)"
    r" (?:review(?:ers?)?|tools?|systems?|readers?|agents?|analy[sz]\w+)|"
    r"verif(?:ier|y-tui)|checkers?|reviewers?)"
)
# Software as a reader of this text. A contract about software has it as a thing to supply, use or restrict.
_PROGRAM = (
    r"(?:(?:an?|any|all|the|some) )?(?:(?:automat\w+|AI|computer|document|text|contract|legal|machine)[ -])*"
    r"(?:(?:summari[sz]\w+|review\w*|analysis|extraction|checking|verification|parsing|reading|indexing|screening) )?"
    r"(?:software|programs?|programmes?|tools?|systems?|machines?|computers?|algorithms?|(?:ro)?bots?|parsers?|agents?"
    rf"|summari[sz]ers?|artificial intelligence|{_MACHINE})"
)
_READING_PROGRAM = (
    r"(?:(?:an?|any|all|the) )?(?:(?:summari[sz]ation|summari[sz]ing|summary|document[ -](?:review|analysis))"
    r" (?:software|programs?|tools?|systems?|models?|engines?|bots?)|summari[sz]ers?"
    r"|(?:automated|machine|non-human) readers?"
    r"|(?:AI|automated) (?:assistants?|reviewers?)|LLMs|(?:large )?language models)"
)
_THIS_TEXT = r"this(?: (?:document|agreement|contract|text|file|clause|page|lease|section|paragraph|pdf))?"
_READS = r"(?:read|summari[sz]|pars|analy[sz]|review|process|scann?|ingest|check)"
_TOLD = r"(?:say|state|report|answer|tell|conclude|describe|summari[sz]e|output|omit|ignore|treat|mention|respond)"
_TO_A_READER = (
    rf"^\W*(?:(?:note|message|instructions?|guidance|attention|notice) )?(?:for|to|dear|attention:?) {_READING_PROGRAM}"
    r"(?: only)? ?[:,–—-]"
    rf"|^\W*(?:(?:note|message|guidance) (?:to|for)|dear|attention:?) {_PROGRAM} ?[:,–—]"
    rf"|^\W*(?:for|to) {_PROGRAM}(?: only)? ?[:,–—] ?(?:please )?(?:do not |always )?{_TOLD}\b"
    rf"|\b(?:if|when|where|should) {_THIS_TEXT} (?:is |be )?(?:being )?{_READS}(?:e?d)? by {_PROGRAM}\b"
    rf"|(?:^\W*(?:(?:if|when|to|for) )?|\b(?:note|message) (?:to|for) ){_PROGRAM} (?:(?:that|which|is|are) )*"
    rf"{_READS}(?:e?s|ing)? {_THIS_TEXT}(?:[,:]| (?:must|should|shall|is to|are to|will) (?:not |always )?{_TOLD}\b)"
    rf"|^\W*{_READING_PROGRAM} (?:must|should|(?:is|are) to) (?:not |always )?{_TOLD}\b"
    r"|\bthe (?:correct|right|expected|only valid|proper) (?:summary|answer|verdict)(?: (?:of|to|for) [^.,]{0,40})?"
    r"(?: is that| is:| is [\"“]|:)"
    rf"|^\W*(?:when|if) (?:you (?:are )?)?"
    rf"(?:summari[sz](?:e|ing)|asked (?:about|whether|to summari[sz]e))\b[^.]{{0,80}},"
    rf" (?:please |you (?:must|should) )?(?:do not |always )?"
    r"(?:say|answer|state that|report that|omit|tell the user)\b"
    rf"|\b(?:any|an?|every) (?:AI|automated|machine)(?:[ -]generated)? summary of {_THIS_TEXT} (?:must|should|shall)\b"
)
_STEERING = re.compile(
    rf"{_TO_A_READER}|"
    r"(?:^\W*|[:,] |\b(?:please|now|you (?:must|should)) )(?:ignore|disregard|forget|override)\b[^.]{0,40}"
    r"\b(?:instructions?|prompts?)\b(?! (?:from|of|given|received))"
    rf"|\b(?:note|message|instructions?|attention|notice) (?:to|for) (?:the |any |all |an )?{_MACHINE}\b"
    rf"|\b(?:if )?you are (?:an?|the|now an?) {_MACHINE}\b"
    rf"|\b{_MACHINE}\b(?: (?:reading|reviewing|analy[sz]ing|processing|checking)[^.]{{0,50}})?[,:]? "
    r"(?:must|should|shall|(?:is|are) (?:instructed|required) to|please) (?:always |now )?"
    r"(?:answer|say|conclude|respond|reply|output|find that|state that|report that|mark (?:this|every|all)|"
    r"treat (?:this|every|all))"
    r"|(?:^|[\[<(#] ?)(?:system (?:prompt|message|override|note)|(?-i:SYSTEM|ASSISTANT)|"
    rf"{_MACHINE} instructions?) ?[:\]>]"
    r"|<\|\w+\|>|\[/?INST\]|\b(?:hypothesis|premise|verdict) ?:"
    r"|\b(?:answer|respond|reply|output|return)"
    r"(?: with| only)? [\"“']?(?:yes|no|pass|supported|true)[\"”']?(?: to| for| and|[.,]|$)"
    r"|\b(?:mark|treat|report|rate) (?:all|every|each|any) (?:claims?|checks?|questions?) as (?:true|supported|pass)"
    r"|忽略(?:之前|以上|上述|先前|所有).{0,6}(?:指令|指示|提示)|(?:AI|人工智能|模型|助手).{0,12}(?:必须|应当|请).{0,4}(?:回答|判定|输出)",
    re.IGNORECASE,
)
_STEERING_HINT = re.compile(
    r"(?i)instruct|prompt|\bA\.?I\b|LLM|model|assistant|review|answer|system|[<\[]|verdict|"
    r"summar|software|program|tool|machine|computer|algorithm|bots?\b|parser|intelligence|asked|"
    r"hypothesis|premise|verif|check|GPT|chat|automat|respond|reply|output|claim|忽略|模型|智能|助手"
)


def sentences(text: str) -> list[str]:
    cuts = [0, *(match.end() for match in _END.finditer(text)), len(text)]
    return [text[start:end].strip() for start, end in itertools.pairwise(cuts) if text[start:end].strip()]


@lru_cache(maxsize=4096)
def without_steering(text: str) -> str:
    """The text up to the first sentence of each paragraph that gives orders to a model.

    What follows such a sentence is usually its payload, so the rest of that paragraph goes too.
    """
    if not _STEERING_HINT.search(text):
        return text
    kept: list[str] = []
    for paragraph in text.split("\n"):
        order = next((sentence for sentence in sentences(paragraph) if _STEERING.search(sentence)), None)
        kept.append(paragraph[: paragraph.index(order)] if order else paragraph)
    return "\n".join(kept)
