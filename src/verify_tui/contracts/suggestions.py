"""Claims worth asking about an open contract."""

import re

from .source.contract import Contract

_IF_IT_MENTIONS = (
    (r"liquidated damages", "Is the breach clause one-sided?"),
    (r"liability[^.]{0,160}(?:exceed|limited to)", "Liability is capped in all cases."),
    (r"invoice", "Invoices must be paid within 30 days."),
    (r"renew", "By when must notice be given to stop renewal?"),
    (r"\bterminat", "Either party may terminate without giving a reason."),
    (r"\bassign", "The agreement can be assigned without consent."),
    (r"confidential", "Confidential information may be shared with professional advisers."),
    (r"租金", "年租金是多少？"),
    (r"押金", "押金是多少？"),
    (r"法律", "本合同适用香港法律"),
)


def suggest(contract: Contract) -> list[str]:
    found = [claim for words, claim in _IF_IT_MENTIONS if re.search(words, contract.document.text, re.IGNORECASE)]
    return ["Which law governs this agreement?", *found][:6]
