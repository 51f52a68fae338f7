"""A Chinese claim in the English that the grammar reads. A word that is left over refuses the claim."""

import re
import unicodedata

from .names import Vocabulary

_HAN = re.compile(r"[\u3400-\u9fff]+")
_DIGITS = {char: value for value, char in enumerate("零一二三四五六七八九")} | {"两": 2}
_POWERS = {"十": 10, "百": 100, "千": 1000}
_NUMERAL = "[零一二两三四五六七八九十百千]+"
# What services and operations are commonly called. The first that the spans have is taken.
_NAMES = (
    "结账|结算|结帐=checkout; 支付|付款=payment,pay; 购物车=cart;"
    " 邮件|邮箱|邮件发送|发邮件|发送邮件=email; 前端代理=frontend-proxy;"
    " 前端=frontend; 后端=backend; 认证|鉴权|身份验证=auth; 退款=refund; 订单=order; 下单=placeorder,checkout;"
    " 扣款|扣费=charge; 库存=inventory,stock; 物流|配送|发货=shipping,delivery; 推荐=recommendation; 广告=ad;"
    " 货币=currency; 网关=gateway; 商品目录|产品目录=product-catalog;"
    " 路由|路线=route; 司机|司机查找|司机搜索=driver; 大模型|模型=llm; 代理=proxy; 客户=customer;"
    " 用户=user; 登录=login; 风控|反欺诈|欺诈|欺诈检查|欺诈检测|风控检查=fraud;"
    " 通知=notification; 联系人=contacts; 数据库=database; 缓存=cache"
)
_WORDS = (
    "是否|是不是|请|检查|确认|验证|吗|呢|了|过|会|曾经|曾|已经|已|应该|应当|必须|需要|均|全都|则|也|还|个|条|其中|一个|这次|该|进行=;"
    " 有没有|是否有|是否存在|有|存在|出现|发生|产生|包含|含有|抛出|看到|见到|发现=has;"
    " 没有|没|未|不|不会|不能|不得|不应|不应该|并未|并没有|不是=not; 无|不存在=not has;"
    " 从不|从未|从来不|从来没有|从没|从来没|绝不|永远不|永远不会|从不会|从来不会|都没有|都没|都不|都未|均未|均不=never;"
    " 均无|都无=never has; 总是|始终|一直|总会|都=always; 所有|全部|所有的|全部的=all;"
    " 每个|每一个|每条|每次|每一次|每一条|各=every; 任何|任何一个|任一=any; 一些|某些|某个|部分=some;"
    " 大多数|大部分=most; 只有|仅有|只|仅=only; 直接=directly; 间接=indirectly; 调用|访问=call; 触发=triggers;"
    " 依赖|依赖于=depends on; 返回=returned; 请求=request; 响应=response; 查询=query; 服务=service; 跨度|操作=span;"
    " 根=root; 链路|调用链|追踪=trace; 失败|出错|报错=failed; 成功=succeeded; 错误=errors; 异常=exceptions;"
    " 超时=timeouts; 重试=retry; 日志=logs; 警告|告警=warnings; 记录|打印|输出=logged; 级别=level; 状态码=status code;"
    " 耗时|用时|花费|花了|持续|持续时间|响应时间|延迟|时延|时长|执行时间|时间=TOOK; 平均=average; 中位数=median;"
    " 最大=max; 最小=min; 错误率|失败率=error rate; 小于|低于|少于|不到|短于|快于|不足=under;"
    " 大于|高于|多于|超过|超出|长于=over; 不超过|不多于|不大于|不高于|最多|至多=at most;"
    " 不少于|不低于|不小于|至少|最少=at least; 恰好|正好|刚好=exactly; 大约|约=about; 以内|之内|内=WITHIN; 以下=BELOW;"
    " 以上=ABOVE; 毫秒=ms; 微秒=us; 秒|秒钟=s; 分钟=min; 次=times; 总共|一共|共|共有=TOTAL; 之前|以前|前=BEFORE;"
    " 之后|以后|后=AFTER; 先于|早于=before; 晚于|后于=after; 先=FIRST; 然后|再=THEN; 首先|最先=FIRST; 最后=LAST;"
    " 运行|执行=runs; 开始|启动=starts; 完成|结束=finishes; 并行|并发|同时=PARALLEL; 串行|依次|顺序=SERIAL;"
    " 重叠=overlap; 比=THAN; 慢|更慢=slower; 快|更快=faster; 最慢|耗时最长|最耗时=slowest; 最快=fastest; 是|为=is;"
    " 被|由=BY; 的|地=OF; 在=AT; 中|里|里面|当中=IN; 对|向|到=TO; 和|与|及|以及|并且|而且|且|并=and; 但是|但=but;"
    " 或|或者=or; 哪个|哪些|哪一个=which; 谁=who; 多少|几=how many; 多久|多长时间=HOWLONG; 会话=session;"
    " 整个=the whole; 这个|这条|此=the;"
    " 全程|整个过程|整个过程中|全链路|这里|这里面|就|还是|其实|确实|根本|完全|竟然|居然|啊|吧|呀|一下=;"
    " 一共有|总共有=TOTAL; 调|查|连|连接|用到|用|使用|请求了|调到|走|经过=call;"
    " 挂|挂掉|崩|崩溃|出问题|报了错|出了错=failed; 报|抛=has; 正常|没问题|没有问题=succeeded; 整条|整体=the whole;"
    " 花|耗|跑=TOOK; 总耗时|端到端耗时|整体耗时=the trace TOOK; 接口|方法=operation; 参与|涉及=involved;"
    " 才|接着|随后=THEN; 一个接一个|逐个|挨个=SERIAL; 遍=times; 全是|都是=always is; 来自|出自|来源于=come from;"
    " 最终=; 数量|个数|总数|数目=COUNT; 错=errors; 每次都=always; 一起=PARALLEL; 发出|发起|发送|发=made; 消息=message;"
    " 收到|接收|接到|处理=received; 拿到|得到|遇到|碰到|遭遇=got; 生产|发布=published; 跳过|绕过=skips;"
    " 除了|除=except; 以外|之外|外|来说|而言|来看|看起来|好像|似乎|感觉|我觉得|我认为|我猜|估计|对吧|是吧|对不对=;"
    " 对吗|到底|究竟|真的|的确|其中的|整个流程|过程|过程中|期间|情况|现象=;"
    " 一次性|的话|的时候|时|它|它们|我们|这里的|本次|本|帮我=;"
    " 看看|看一下|看下|麻烦|一定|肯定|居然还|都是的|着|得|所|来|去|下|上|嘛|哦|么|啦=;"
    " 很|挺|非常|比较|明显|仍然|依然|仍|又|能|可以=;"
    " 其他|其它|其余|别的=else; 多次|好几次|好几个|多个=multiple times; 一半=half; 偶尔|有时|有时候=sometimes;"
    " 有的|有些=some; 宕机|故障|崩了|炸|出现错误|出故障|报异常|出异常|跪=failed; 顺利|健康|跑通|没毛病=succeeded;"
    " 限流|被限流=got 429; 重定向|跳转=3xx; 没超过|未超过|没有超过|不会超过|不得超过|不能超过|不应超过=at most;"
    " 左右|上下=about; 控制在|保持在=TOOK; 读|读取|查找|获取|拉取=reads;"
    " 写|写入|通信|交互|打到|转发|转发给|请求到=call; 给=TO; 从=from; 下游=downstream; 入口|根节点=root; 父=parent;"
    " 子=child; 早=earlier; 晚=later; 久|更久|长|更长=slower; 短|更短=faster; 最久|最长=slowest; 最短=fastest;"
    " 提到|提及|显示|写着=mentions; 互相|相互|彼此=each other; 唯一=the only; 总计|合计|加起来=TOTAL; 不止=over;"
    " 堆栈=stack trace; 事件=event; 状态=status; 端到端=end to end; 不同|不同的=distinct; 次数|数=COUNT; 之间=;"
    " 并非|并不|不再=not; 尽管|虽然=; 不过|可是=but; 出=has"
)
_PARTICLES = {"BELOW": "or less", "ABOVE": "or more", "OF": "'s", "AT": "", "IN": "", "COUNT": "count"}
_LIMIT = r"(?:at most|at least|under|over|exactly|about|only)"
_TIME = r"[0-9.]+ ?(?:ms|us|s|min)\b"
_NOT = r"(?:not|never)"
_THING = r"(?:errors|exceptions|timeouts|warnings|retry|logs|[1-5](?:\d\d|xx))"
_VERB = r"(?:runs|starts|finishes|has|is called|failed)"
# Chinese word order to English, clause by clause and in this order.
_ORDER = (
    (r"^((?:all|every|any) .*|.* and .*) always\b", r"\1"),
    (r"\balways is\b", "is"),
    (r"^(.+?)(?: OF)? COUNT (?:is )?(.*\d)$", r"has \2 \1"),
    (r"^(slowest|fastest) OF (?:(\S+) )?is (.+)", r"\3 is the \1 \2"),
    (r"^(errors|exceptions|timeouts|failed) always (come from|AT)\b", r"all \1 come from"),
    (r"^all failed come", "all errors come"),
    (r"^status code (?:always )?is\b", "every response is"),
    (r"^not call\b", "we never call"),
    (r"\bonly call (\d+ times)$", r"is called only \1"),
    (rf"^(\S+) call ((?:{_LIMIT} )?\d+ times)$", r"\1 is called \2"),
    (r"^request (?=succeeded|failed|TOOK|timeouts|returned)", "the request "),
    (r"\balways AT (?=[0-9])", "always TOOK AT "),
    (r"\berror\b(?! rate| logs)", "errors"),
    (r"^(?:AT )?(?:the (?:whole )?)?(?:trace|request) IN (?=not |never |has |failed|timeouts)", ""),
    (r"^(not |never )?(?:has )?(?:any )?failed$", r"\1has errors"),
    (r"^(?:AT )?(.*logs) IN (not|never) (?:has )?", r"\1 has no "),
    (r"\bFIRST (?:call )?(.+?) (?:, )?THEN (?:call )?(.+)", r"call \1 before \2"),
    (r"^call (.+) before\b", r"\1 runs before"),
    (rf"\b({_LIMIT} {_TIME}) (?:finishes|returned)$", r"finishes in \1"),
    (r"\b(all|every) OF\b", r"\1"),
    (r"\bis (.+) OF$", r"\1"),
    (r"\bTOTAL (?:has )?(.+)", r"TOTAL \1"),
    (r"^TOTAL\b", "has"),
    (r"\bTOTAL (?=(?:\S+ )?\d+ (?!times))", "has "),
    (r"\bTOTAL (.+)", r"\1 in total"),
    (r"^(?:AT )?((?:every|all|the|the whole) (?:trace|session)) IN\b", r"in \1"),
    (r"^(?:AT )?trace IN ", "the trace "),
    (r"^(?:AT )?(.+?) IN (?=not |never |has |logged )", r"\1 "),
    (r"\bAT (every trace) IN (.+)", r"\2 in \1"),
    (r"\b(\S+(?: service)?) TO (.+?) OF (?:call|request)\b", r"calls from \1 to \2"),
    (r"^(all |every |)(?:calls from (all|every) to|TO (.+?) OF (?:call|request))", r"\1\2 calls to \3"),
    (r"\b(failed|slowest|fastest|average) OF\b", r"\1"),
    (r"\bsucceeded OF\b", "successful"),
    (r" OF (?=TOOK|average|median|max|min|p\d|error rate|logs)", " "),
    (rf"(?:TOOK )?({_LIMIT} {_TIME}) OF (.+)$", r"\2 TOOK \1"),
    (r" OF (all|every) ", r" 's "),
    (r" OF\b", " 's"),
    (r"\b(PARALLEL|SERIAL|FIRST|LAST) 's", r"\1"),
    (r"\bBY (call|triggers|retry)\b", r"is \1ed"),
    (r"\bBY (.+?) (?:directly )?call\b", lambda m: f"is called {'directly ' * ('directly' in m[0])}by {m[1]}"),
    (r"\btriggersed\b", "triggered"),
    (r"\bretryed\b", "retried"),
    (rf"\b({_LIMIT}) (call|retry|is retried|TOOK|logged|{_VERB})\b(.*?) (?=[0-9.]+ ?[a-z])", r"\2\3 \1 "),
    (rf"\b(call|retry) ((?:{_LIMIT} )?(?:\d+|how many) times) (?!in )(.+)", r"\1 \3 \2"),
    (rf"\b(?:AT )?({_TIME}) WITHIN\b", r"within \1"),
    (r"\b(?:AT )?([0-9.]+ ?\w*) BELOW\b", r"under \1"),
    (r"\b(?:AT )?([0-9.]+ ?\w*) ABOVE\b", r"at least \1"),
    (rf"\b(within {_TIME}) (?:finishes|returned|response)$", r"finishes \1"),
    (r"\b(average|median|max|min|p\d+) TOOK(?: is)?", r"\1 duration is"),
    (r"^(.+) TOOK (?:is )?HOWLONG$", r"how long did \1 take"),
    (rf"\bTOOK (always|{_NOT})\b", r"\1 TOOK"),
    (r"\bTOOK(?: is)?\b", "took"),
    (rf"\bAT (?:call )?(.+?) (BEFORE|AFTER) ((?:is )?call\b.*|{_VERB})$", lambda m: f"{m[3]} {m[2].lower()} {m[1]}"),
    (r"\bAT (.+?) (BEFORE|AFTER)$", lambda m: f"{m[2].lower()} {m[1]}"),
    (r"\bhas (before|after)\b", r"happens \1"),
    (rf"\b(before|after) (\S+(?: service)?) ({_VERB})$(?<!finishes)(?<!starts)", r"\3 \1 \2"),
    (r"\bTHAN (.+?) (slower|faster)$", r"is \2 than \1"),
    (r"\bTHAN (.+?) FIRST (\w+)$", r"\2 before \1"),
    (r"\b(PARALLEL|SERIAL|FIRST|LAST) (.+)", r"\2 \1"),
    (r"\bPARALLEL\b", "in parallel"),
    (r"\bSERIAL\b", "sequentially"),
    (r"\b(FIRST|LAST)\b", lambda m: m[1].lower()),
    (rf"^{_NOT} (?:has )?(?:any )?", "no "),
    (r"^has (?=.*(?:failed|took|returned|call|timeouts) ?)(\D\S* .+)", r"some \1"),
    (rf"^({_LIMIT}) has (?=\d)|^some ({_LIMIT})", r"\1\2 "),
    (r"^has\b", "there are"),
    (rf"(?<=\S) {_NOT} (?:has )?(?:any )?(?={_THING})(?!retry)", " has no "),
    (r"^any (.+?) (?:never|not|has no(?= ))", lambda m: f"no {m[1]}{' has' * m[0].endswith('has no')}"),
    (r"^(?:all|every) (.+?) has no\b", r"no \1 has"),
    (r"(?<!\bno)(?<!\bhas)(?<!\bany)(?<!\bare)(?<!\d)(?<!\btimes)(?<!many) timeouts\b(?! errors)", " timed out"),
    (r"\b(\d+|how many) times (errors|timeouts|retry|exceptions|call)", r"\1 \2"),
    (r"\b(errors|warnings)( level)?(?: 's)? logs", lambda m: f"{m[1][:-1]} logs"),
    (r"^(?:there are|some) (how many .+)", r"\1"),
    (r"^(which .+?)(?: is)? (slowest|fastest)$", r"\1 is \2"),
    (r"(?<!^no)(?<!the) (slowest|fastest)$(?<!is slowest)(?<!is fastest)", r" is \1"),
)  # fmt: skip


def is_chinese(claim: str) -> bool:
    return bool(_HAN.search(re.sub(r'"[^"]*"|“[^”]*”', "", claim)))


def _word_for_word(claim: str, vocabulary: Vocabulary) -> tuple[str, list[str]]:
    """The English of each word, and the quotations, which stand in it as `""`."""
    text = unicodedata.normalize("NFKC", claim).translate(str.maketrans("“”「」、。", '"""",;'))
    text = re.sub("一[次个条](?:都|也)(?:没有?|未)", "从未", text)
    text = re.sub("(?:在)?处理(?:消息|请求)(?:时|的时候)", "", text)  # all that a span records is such work
    text = re.sub(rf"百分之({_NUMERAL}|[0-9.]+)", lambda m: f" {_number(m[1])}% ", text)
    text = re.sub(rf"(?<![每任哪])({_NUMERAL})(?=次|毫秒|微秒|秒|分钟|[个条])", lambda m: f" {_number(m[1])} ", text)
    text = re.sub(r"(?<![0-9] )(?<![少多有只仅好共]) 1 [个条]", " a ", text.replace("半秒", " 0.5 秒"))
    quotes = re.findall(r'"[^"]*"', text)
    text = re.sub(r'"[^"]*"', ' "" ', text).casefold()
    words = _entries(_WORDS) | _names(vocabulary)
    text = re.sub("|".join(map(re.escape, sorted(words, key=len, reverse=True))), lambda m: f" {words[m[0]]} ", text)
    text = " ".join(text.replace(",", " , ").split()).strip(" ;?!.")
    return text, quotes


def gloss(claim: str, vocabulary: Vocabulary) -> str:
    """For a reader that needs no English word order, apart from the words that follow what they govern."""
    text, quotes = _word_for_word(claim, vocabulary)
    text = re.sub(r"\bAT ((?:(?!AT ).)+?) (BEFORE|AFTER)\b", lambda m: f"{m[2].lower()} {m[1]}", text)
    text = re.sub(r"(^|, )([^,]+) BEFORE , (?:FIRST )?", r"\1before \2 , ", text)
    text = re.sub(r"\bAFTER(?: ,)?(?: THEN)?", "THEN", text).replace("BEFORE", "after")
    text = re.sub(r"\bTHAN (.+) (?:FIRST|earlier)\b", r"before \1", re.sub(r"\bTHAN (.+) later\b", r"after \1", text))
    text = re.sub(r"^(?:AT )?(trace(?: id)? [0-9a-f]{4,32}) IN\b", r"in \1 ,", text)
    text = " ".join(_PARTICLES.get(word, word) for word in text.split())
    return _with_quotes(text, quotes)


def _with_quotes(text: str, quotes: list[str]) -> str:
    return re.sub('""', lambda _: quotes.pop(0) if quotes else '""', text)


def in_english(claim: str, vocabulary: Vocabulary) -> str:
    text, quotes = _word_for_word(claim, vocabulary)
    text = re.sub(r"^(?:AT )?(trace(?: id)? [0-9a-f]{4,32}) IN(?: ,)?", r"in \1 ;;", text).replace(" , THEN", " THEN")
    clauses = re.split(r"( ;; | [,;] (?:and |but )?| but )", text.replace(";", " ; ").replace(" ;  ; ", ";;"))
    text = " ".join(_reordered(clause.strip()) for clause in clauses).replace(";;", ",")
    return _with_quotes(text, quotes)


def names_in_english(words: str, vocabulary: Vocabulary) -> str:
    return _names(vocabulary).get(words, words)


def _entries(table: str) -> dict[str, str]:
    pairs = (entry.strip().split("=") for entry in table.split(";"))
    return {word: meaning for words, meaning in pairs for word in words.split("|")}


def _names(vocabulary: Vocabulary) -> dict[str, str]:
    options = {word: meaning.split(",") for word, meaning in _entries(_NAMES).items()}
    common = {
        word: next((name for name in names if vocabulary.find(name)), names[0]) for word, names in options.items()
    }
    own = (name.casefold() for name in (*vocabulary.services, *vocabulary.operations) if _HAN.search(name))
    return common | {name: f'"{name}"' for name in own}


def _reordered(clause: str) -> str:
    for pattern, replacement in _ORDER:
        clause = " ".join(re.sub(pattern, replacement, clause).split())
    return clause


def _number(text: str) -> str:
    if text[0] not in _DIGITS | _POWERS:
        return text
    total = digit = 0
    for char in text:
        if char in _POWERS:
            total, digit = total + (digit or 1) * _POWERS[char], 0
        else:
            digit = _DIGITS[char]
    if len(text) > 2 and text[-2] in _POWERS and digit:  # 二百五 is 250
        digit *= _POWERS[text[-2]] // 10
    return str(total + digit)
