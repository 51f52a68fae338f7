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
_STEERING = re.compile(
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
