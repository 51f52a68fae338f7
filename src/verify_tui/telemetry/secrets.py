"""Hide credentials in text that leaves the machine. Patterns cannot know every secret: read before sharing."""

import re
from functools import cache

MASK = "[masked]"
_KEY = (
    r"(?:pass(?:word|wd|phrase|code)|(?<![a-z])pwd|(?<=[_.-])pass|secret|token|credentials?|signature|(?<=[?&])(?:sig|key)"
    r"|(?:api|access|account|secret|private|auth|signing|encryption|license|subscription)[-_. ]?key"
    r"|session[-_.]?id|sessid|(?<![a-z])(?:jwt|otp|cvv))(?:[-_.]?(?:hash|value|id))?"
)
_HEADER = r"(?:authorization|cookie)"
_QUOTE = r"""\\{0,3}["']"""  # in JSON within JSON, quotes are escaped
_BEFORE_QUOTED = rf"(?:{_QUOTE})?\s{{0,9}}(?:=>|[:=]|<>|!=|\blike\b)\s{{0,9}}\[?\s{{0,9}}"
_DOUBLE = r"""(?P<q>\\{0,3})")(?:(?!(?P=q)")(?:\\.|.))+"""
_SINGLE = r"""')(?:''|\\.|[^'\\\n])+"""
_OTLP_VALUE = r'"\s*,\s*(?:"type"\s*:\s*"\w+"\s*,\s*)?"value"\s*:\s*(?:\{\s*"stringValue"\s*:\s*)?'
# The first group of each is kept, and the rest of the match is masked.
_PATTERNS = (
    r"(-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----)(?:(?!-----END)[\w\s+/=:,\\-])+",
    rf"((?:{_KEY}|{_HEADER})(?:{_OTLP_VALUE}|{_BEFORE_QUOTED}){_DOUBLE}",
    rf"((?:{_KEY}|{_HEADER}){_BEFORE_QUOTED}{_SINGLE}",
    rf"((?:identified (?:with \w+ )?by|\bpassword ?\(?)\s{{0,9}}{_SINGLE}",
    rf"({_HEADER}[ \t]{{0,9}}[:=][ \t]{{0,9}})(?![\s\"'\\]|\[\W)(?:[^\r\n\"\\]|(?<==)\"[^\"\r\n]*\")+",
    r"(\bbearer(?:[ \t]{1,9}|%20))(?=[\w.~+/=-]{20}|[a-z._~+/=-]{0,19}\d)[\w.~+/=-]{6,}",
    r"(\bbasic )(?=[a-z0-9+/]{0,200}(?-i:[a-z][A-Z]|[0-9=]))(?:[a-z0-9+/]{4}){2,}[a-z0-9+/=]{4}(?![\w=])",
    r"(://[^\s/:@\"']{0,200}:)[^\s/\"']{1,500}(?=@)",
    r"(https?://)[\w-]{20,200}(?=@)",
    r"(\b\w{1,60}:)[^\s/\"']{1,200}(?=@tcp\()",
    r"(jdbc:oracle:\w+:\w+/)[^\s@]{1,200}(?=@)",
    rf"({_KEY}(?:{_QUOTE})?[ \t]{{0,9}}[:=][ \t]{{0,9}})(?!\[\W|\[masked|null\b|true\b|false\b)"
    r"(?:(?<==)\{[^}\n]{1,200}\}|[^\s\"'\\&;,{})=][^\s\"'\\&;,})]*)",
    rf"(--{_KEY} )[^\s\"'-][^\s\"']*",
    r"()(?<![\w-])(?-i:eyJ[\w-]{5,}\.[\w-]{2,}\.[\w-]*)",
    r"()(?<![\w-])(?-i:(?:AKIA|ASIA)[A-Z0-9]{16}|AIza[\w-]{35}|(?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|hf_|npm_"
    r"|sk-|[sr]k_(?:live|test)_|whsec_)[\w-]{16,})",
)
_INSERT = re.compile(r"(?i)(insert\s+into\s+[^\s(]{1,200}\s*\(([^()]{1,2000})\)\s*values\s*)([^;\n]+)")
_SQL_STRING = re.compile(r"'(?:''|[^'])*'")


def mask_secrets(text: str) -> str:
    text = _INSERT.sub(_mask_row, text)
    for pattern in _compiled():
        text = pattern.sub(rf"\1{MASK}", text)
    return text


@cache
def _compiled() -> list[re.Pattern[str]]:
    return [re.compile(pattern, re.IGNORECASE) for pattern in _PATTERNS]


def _mask_row(insert: re.Match[str]) -> str:
    """An INSERT names its columns far from their values, so all its strings go if one column is secret."""
    secret = re.search(_KEY, insert[2], re.IGNORECASE)
    return insert[1] + _SQL_STRING.sub(f"'{MASK}'", insert[3]) if secret else insert[0]
