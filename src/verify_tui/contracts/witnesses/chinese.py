"""Judging by code alone where the contract or the claim is in Chinese, which the starter models cannot read.

It settles a value that the claim's words single out, and a claim that repeats the text. Anything else is left open.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from verify_tui.inference import Reading
from verify_tui.inference.calibration import likelihood

from ..text.words import keywords, stems
from ..values.comparison import Bound, bound_at, compare, find_bounds
from ..values.derivation import Derivation
from ..values.quantities import Quantity, find_quantities
from .judgement import Judgement

_GLOSSARY = (
    "rent rental:租金|月租|年租;annual yearly year annum:年租|每年|年度;monthly month:每月|月租;quarterly quarter:季度;"
    "daily day:每日|一日|每天;deposit security:押金|保证金|定金;term duration last run period long length:期限|"
    "有效期|租期|期间;"
    "lease tenancy:租赁|租期|出租;notice notify:通知;renew renewal extend:续租|续签|续期|续约;"
    "penalty liquidated damages:违约金|赔偿;late overdue delay:逾期|迟延|延迟;interest:利息|利率|违约金;"
    "pay payment paid payable due:支付|付清|付款|缴纳;price:价款|价格|单价|总价;fee charge cost:费用|服务费|报酬;"
    "total:总价|合计|总额;"
    "terminate termination cancel:解除|终止;early:提前;refund return repay:退还|返还;deliver delivery:交付|交货;"
    "warranty guarantee:质保|保修|保证期;confidentiality confidential secret:保密;liability liable:责任|赔偿;"
    "cap limit maximum:上限|不超过|为限;start begin commence effective:起|生效;end expire expiry "
    "expiration:止|届满|到期;"
    "sign signed signature dated:签订|签署;inspect inspection acceptance:验收|检验;salary wage:工资|薪酬;"
    "probation:试用期;"
    "area size square metre meter:面积;breach default:违约;tenant lessee:乙方|承租;landlord lessor:甲方|出租"
)
_CHINESE_FOR = {
    stems(word)[0]: chinese.split("|")
    for english, _, chinese in (entry.partition(":") for entry in _GLOSSARY.split(";"))
    for word in english.split()
}
_ENGLISH_FILLER = keywords(
    "amount date per within days much many equal equals total it take place given give requires required written"
)
_FILLER = re.compile(
    r"本合同|合同|该房屋|人民币|金额|数额|多少|多久|多长|时间|什么时候|何时|哪天|几|[的为是了吗呢于在]|[\W_\d]"
)
_SYNONYMS = {
    "租期": "租赁期限",
    "保证金": "押金",
    "月租金": "每月租金",
    "到期": "止",
    "结束": "止",
    "开始": "起",
    "必须": "应当",
    "须": "应当",
    "有权": "可以",
}
_OPPOSITES = (("不得", "可以"), ("不可以", "可以"), ("不能", "可以"), ("无需", "应当"), ("无权", "可以"))
_NEGATED = re.compile("不[应得能可须必予]|无[需须权]|免[于除收]")
_SIDE = re.compile("[甲乙丙买卖]方|[出承]租[方人]")
_SEGMENT = re.compile(r"[^，。；：\n]+")


def translations(claim: str) -> set[str]:
    """Search words in the other language."""
    found = {pair for word in keywords(claim) for term in _CHINESE_FOR.get(word, ()) for pair in stems(term)}
    return found | {word for word, terms in _CHINESE_FOR.items() if any(len(t) > 1 and t in claim for t in terms)}


def judge_by_code(claim: str, text: str, derivations: Sequence[Derivation] = ()) -> Judgement | None:
    bounds = find_bounds(claim)
    if len(bounds) != 1 or re.search(
        r"(?i)\b(?:not|no|never)\b|n't|不是|并非", claim[: bounds[0].start] + claim[bounds[0].end :]
    ):
        return _repeats(claim, text)
    bound = bounds[0]
    found = value_for(claim[: bound.start] + " " + claim[bound.end :], text, (bound.quantity.kind,), derivations)
    if not found:
        return _repeats(claim, text)
    value, is_exact, used = found
    certainty = likelihood("Chinese", {"exact": is_exact})
    if not used and not _says_it_the_same_way(claim, bound, text, value):
        return None
    comparison = compare(value, bound)
    if comparison.holds is None:
        return Judgement(
            Reading(0, 0, 1), gap=f'The value "{value.text}" is blank or cannot be compared.', by_code=True
        )
    reading = Reading(certainty * comparison.holds, certainty * (not comparison.holds), 1 - certainty)
    assumptions = (comparison.assumption,) if comparison.assumption else ()
    return Judgement(reading, (comparison,), derivations=used, assumptions=assumptions, by_code=True)


def _says_it_the_same_way(claim: str, bound: Bound, text: str, value: Quantity) -> bool:
    """Matching words is not enough where the parties, a negation or a bound differ."""
    own = bound_at(text, value)
    start = max(text.rfind(mark, 0, own.start) for mark in "。；\n") + 1
    segment = re.split("[，：]", text[start : own.start])[-1]
    if own.operator not in ("=", bound.operator) or _NEGATED.findall(segment) != _NEGATED.findall(claim[: bound.start]):
        return False
    if claim.isascii():
        sides = {"tenant": "乙方", "lessee": "乙方", "landlord": "甲方", "lessor": "甲方"}
        claim = "".join(sides.get(word, "") for word in stems(claim))
    claimed, stated = _SIDE.findall(claim), _SIDE.findall(segment) or _SIDE.findall(text[start : own.start])
    return claimed == stated[: len(claimed)]


def value_for(
    topic: str, text: str, kinds: Sequence[str], derivations: Sequence[Derivation] = ()
) -> tuple[Quantity, bool, tuple[Derivation, ...]] | None:
    """The one value among the topic's words, whether all of them are beside it, and how it was worked out."""
    scored: list[tuple[float, float, Quantity, tuple[Derivation, ...]]] = []
    for quantity, used in _values(text, derivations):
        if quantity.kind in kinds:
            start = max(text.rfind(mark, 0, quantity.start) for mark in "。；\n") + 1
            sentence = re.split("[。；\n]", text[start:])[0]
            segment = next(m[0] for m in _SEGMENT.finditer(text) if m.end() > quantity.start)
            beside = text[max(quantity.start - 6, 0) : quantity.start] + " " + text[quantity.end : quantity.end + 1]
            nearness = _covered(topic, segment) + _covered(topic, beside) / 2
            scored.append((_covered(topic, sentence), nearness, quantity, used))
    scored.sort(key=lambda entry: -entry[0] - entry[1])
    if not scored or scored[0][0] < 0.85 or not scored[0][1]:
        return None
    whole, near, value, used = scored[0]
    rivals = [entry for entry in scored[1:] if str(entry[2]) != str(value)]
    if rivals and whole + near - rivals[0][0] - rivals[0][1] < 0.08:
        return None
    return value, whole == 1 and near >= 1, used


def _values(text: str, derivations: Sequence[Derivation]) -> Iterator[tuple[Quantity, tuple[Derivation, ...]]]:
    yield from ((quantity, ()) for quantity in find_quantities(text))
    for derivation in derivations:
        if derivation.stands_for and (start := text.find(derivation.stands_for)) >= 0:
            end = start + len(derivation.stands_for)
            yield replace(derivation.result, text=str(derivation.result), start=start, end=end), (derivation,)


def _plain(text: str) -> str:
    for word, usual in _SYNONYMS.items():
        text = text.replace(word, usual).replace("每每", "每")
    return text


def _covered(topic: str, text: str) -> float:
    """How much of the topic's wording the text has. A word that cannot be translated counts as missing."""
    if topic.isascii():
        words = keywords(topic) - _ENGLISH_FILLER
        return sum(any(term in text for term in _CHINESE_FOR.get(word, ())) for word in words) / max(len(words), 1)
    if text.isascii():
        present = set(stems(text))
        text = " ".join(term for word, terms in _CHINESE_FOR.items() if word in present for term in terms)
    text, runs = _plain(text), _FILLER.sub(" ", _plain(topic)).split()
    hits = sum(
        any(run[start : start + 2] in text for start in (index - 1, index) if 0 <= start < max(len(run) - 1, 1))
        or (character in "起止" and character in text)
        for run in runs
        for index, character in enumerate(run)
    )
    return hits / max(sum(map(len, runs)), 1)


def _repeats(claim: str, text: str) -> Judgement | None:
    """A claim that is one of the text's sentences, or one with its "may" and "must not" exchanged."""

    def bare(words: str) -> str:
        return re.sub(r"[\W_]|吗$", "", _plain(words))

    wanted = bare(claim)
    flips = [wanted.replace(a, b, 1) for pair in _OPPOSITES for a, b in (pair, pair[::-1]) if a in wanted]
    for sentence in re.split("[。；\n]", text) if len(wanted) > 5 else []:
        segments = [bare(re.sub(r"^\S*\s|^[（(].[）)]", "", segment)) for segment in sentence.split("，")]
        for start in range(len(segments)):
            for end in range(start + 1, len(segments) + 1):
                said = "".join(segments[start:end])
                if (said == wanted or said in flips) and not re.search("但|除", "".join(segments[end:])):
                    certainty = likelihood("Chinese", {"exact": not start})  # what comes before is often a condition
                    reading = Reading(certainty * (said == wanted), certainty * (said != wanted), 1 - certainty)
                    return Judgement(reading, by_code=True)
    return None
