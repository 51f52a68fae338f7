"""Which names are those of secrets: DB_PASSWORD and x-auth are, and token_count and secret_name are not."""

import re
from enum import Enum, auto
from functools import lru_cache


class Hint(Enum):
    NONE = auto()
    SURE = auto()  # nothing else is called that
    WORD = auto()  # prose uses the word too, as in "Signature: J. Lee"
    FAINT = auto()  # only a value that looks random is a secret


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_KEY_KINDS = (
    "api|access|account|secret|private|priv|auth|signing|encryption|licen[cs]e|subscription|master|client|app|"
    "application|consumer|shared|session|ssh|hmac|aes|admin|integration|ingest|deploy|security|functions|write"
)
# At the end of a word, so that PGPASSWORD and accesstoken count.
_PASSWORD = re.compile(r"(?:pass(?:word|wd|phrase|code|wort)|requirepass|masterauth|密码|口令|密钥|令牌)$")
_SECRET = re.compile(rf"(?:secret|token|credentials?|(?:{_KEY_KINDS})key|sessid|sessionid)$")
_SHORT_PASSWORDS = _words("pwd pw pswd passw pword psk otp totp cvv cvc jwt")
_ONLY_AS_LAST = _words("auth authorization authentication cookie cookies session sid signature sig pass pin creds")
_SAME_THING = _words("id hash value header code b64 base64 hex raw plain string str data pem")
# After a secret's name, these make it a fact about the secret.
_ABOUT = _words(
    "count counts length len size type kind name names url uri endpoint host port path file dir ref arn ttl expiry "
    "expires expired expiration lifetime age at time timeout ms seconds duration latency enabled required valid "
    "present usage used limit budget total rate cost price policy version status state error exception service "
    "provider manager store source method mode scope issuer audience algorithm format index bucket cache attempts "
    "failed failure strength py js ts go java rb rs cs kt php md txt json yaml yml pdf docx html xml"
)
_COUNTING = _words("max min num total per first input output prompt completion usage has is use")
_PLAIN_KEYS = _words("primary foreign partition sort cache idempotency routing message object row group public pub s3")


def names_a_secret(name: str) -> bool:
    """For the key of an attribute, which is never prose."""
    return hint_of(name[-200:]) in (Hint.SURE, Hint.WORD)


@lru_cache(maxsize=4096)
def hint_of(name: str) -> Hint:
    words = [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[\u4e00-\u9fff]+", name)]
    if not words or words[0] in ("has", "is", "use"):
        return Hint.NONE
    for place in reversed(range(len(words))):
        if hint := _hint_at(words, place, shouted=name.isupper()):
            return hint
        if words[place] in _ABOUT:
            break
    return Hint.NONE


def _hint_at(words: list[str], place: int, shouted: bool) -> Hint | None:
    word, before, alone = words[place], words[place - 1] if place else "", len(words) == 1
    if _PASSWORD.search(word) or word in _SHORT_PASSWORDS:
        return Hint.SURE
    if word == "token" and before in _COUNTING:
        return Hint.FAINT
    if _SECRET.search(word) or (word in ("key", "keys") and _SECRET.search(f"{before}key")):
        return Hint.WORD if alone and re.fullmatch("secret|token|credentials?", word) else Hint.SURE
    if not _SAME_THING.issuperset(words[place + 1 :]):
        return None
    if word in _ONLY_AS_LAST:
        return Hint.WORD if alone else Hint.SURE
    if word in ("salt", "bearer", "assertion", "passwords", "secrets"):
        return Hint.WORD if word == "passwords" or shouted else Hint.FAINT
    if word == "key" and before not in _PLAIN_KEYS:
        return Hint.SURE if shouted and not alone else Hint.FAINT
    return None


def looks_random(value: str, shortest: int = 6) -> bool:
    """Unlike a word, a number, a date or a blank to be filled in."""
    has_letter, has_digit = re.search("[A-Za-z]", value), re.search("[0-9]", value)
    jumbled = re.search("[a-z][A-Z].{0,99}[a-z][A-Z]|[A-Za-z][!@#$%^&*+=][A-Za-z]", value)
    return len(value) >= shortest and value.isascii() and bool(has_letter and (has_digit or jumbled))
