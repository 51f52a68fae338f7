"""Secrets that are known by their own shape, or by the command or statement that they stand in."""

import re
from collections.abc import Iterator
from functools import cache

from .names import names_a_secret

_APART = r"""(?:[ =]|\\?["'], ?\\?["'])"""  # between a flag and its value, also in a list of arguments
_ARGUMENT = r"""(?:'(?!,)([^'\n]++)|\\?"(?!,)([^"\\\n]++)|([^\s"'\\-][^\s"']*+))"""
_TOKEN_PREFIXES = (
    "gh[pousr]_|github_pat_|gl(?:pat|dt|rt|ptt)-|gl(?:sa|c)_|xox[abeprs]-|xapp-|hf_|npm_|pypi-|sk-|[sr]k_(?:live|test)_|"
    r"whsec_|shp(?:at|ss|ca)_|do[por]_v1_|dckr_pat_|hv[sb]\.|ya29\.|GOCSPX-|SG\.|NR(?:AK|II)-|sntry[su]_|ATATT|dapi|"
    r"lin_api_|dt0c01\.|AGE-SECRET-KEY-"
)
# The last group that took part in a match is the secret.
_PATTERNS = (
    r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,9}-----((?:(?!-----END)[\w\s+/=:,.\\-])++)",
    # In a URL or a connection string. Evidence that is cut short ends in an ellipsis before the @ is reached.
    r"""://[^\s/:@"']{0,200}+:(?!\d{1,5}[/?,…])([^\s/"']{1,500}(?=@)|[^\s"'@]{1,200}+(?=@)|[^\s/"'@…]{1,500}+(?=…))""",
    r"(?i)%3A%2F%2F[\w.-]{0,200}+%3A([\w.%-]{1,200})%40",
    r"://([\w-]{20,200}+)(?::|:x-oauth-basic)?@",
    r"""\w:([^\s/"']{1,200})@(?:tcp|unix)\(""",
    r"jdbc:oracle:\w{1,20}:\w{1,60}/([^\s@]{1,200})@",
    r"(?:hooks\.slack\.com/(?:services|workflows)|discord(?:app)?\.com/api/webhooks|webhook\.office\.com)/([\w/@-]++)",
    # In a header whose name is not there.
    r"(?i)\bbearer(?:[ \t]{1,9}|%20)(?=[\w.~+/=-]{20}|[a-z._~+/=-]{0,19}\d)([\w.~+/=-]{6,}+)",
    r"\b[Bb]asic (?=[A-Za-z0-9+/]{0,200}(?:[a-z][A-Z]|[0-9=]))((?:[A-Za-z0-9+/]{4}){2,999}[A-Za-z0-9+/=]{4})(?![\w=])",
    # In a command.
    rf"""(?<![\w-])(?:-[a-zA-Z]{{0,4}}[uU]{_APART}?|--(?:proxy-)?user{_APART}|(?:--auth|-a){_APART})"""
    r"""(?:\\?["'][\w.@\\-]{0,99}+:([^"'\n]++)|[\w.@\\-]{0,99}+:(?!\d{1,5}\s|//)([^\s"']++))""",
    rf"""\bcurl\b[^\n|]{{0,300}}?[ "']"""
    rf"""(?:-u{_APART}(?:([^\s:]{{9,200}}+):\s|[^\s:]{{1,99}}+:(\d++))|-b{_APART}{_ARGUMENT})""",
    rf"""\b(?:mysql|mariadb)[a-z-]{{0,9}}\b[^\n|]{{0,300}}?[ "']-p{_ARGUMENT}""",
    rf"""\b(?:sshpass|(?:docker|podman|az|oc|cf) login|mongo[a-z]{{0,7}})\b[^\n|]{{0,300}}?"""
    rf"""[ "']-p{_APART}?{_ARGUMENT}""",
    rf"""\bredis-cli\b[^\n|]{{0,300}}?[ "']-a{_APART}{_ARGUMENT}|\bsqlcmd\b[^\n|]{{0,300}}? -P ?{_ARGUMENT}""",
    r"""(?:^|["'=]|: )AUTH ((?:[^\s"']{1,60} )?[^\s"']{1,200}+)(?=["']|$)""",
    r"(?i)\bidentified (?:with \w{1,60} )?by (?:password )?'((?:''|\\.|[^'\\\n])++)",
    # Tokens that their issuers have made recognisable.
    r"(?<![\w-])(eyJ[\w-]{5,}+(?:\.[\w-]*+){1,4}|eyJ[\w-]{16,}+)",
    rf"(?<![\w-])((?:AKIA|ASIA)[A-Z0-9]{{16}}|AIza[\w-]{{35}}|(?:{_TOKEN_PREFIXES})(?=[\w.-]{{0,99}}[A-Z0-9]|[a-z]{{16}})"
    r"[\w-]{16,}+(?:\.[\w-]{8,}+)*+)",
    r"(?<!\d)\d{8,10}:(AA[\w-]{30,}+)",
    r"(\$(?:2[aby]|argon2id?|scrypt)\$[\w$./=,+]{20,}+)",
)
_INSERT = r"(?i)insert\s{1,9}into\s{1,9}[^\s(]{1,200}\s{0,9}\(([^()]{1,2000})\)\s{0,9}values"
_ROWS = r"(?:'(?:''|[^'])*+'?|[^;\n'])*+"
_SQL_STRING = r"'((?:''|[^'])*+)'?"


@cache
def _compiled() -> list[re.Pattern[str]]:
    return [re.compile(pattern, re.ASCII) for pattern in _PATTERNS]


def shaped_values(text: str) -> Iterator[tuple[int, int]]:
    for pattern in _compiled():
        yield from (match.span(match.lastindex or 0) for match in pattern.finditer(text))
    yield from _inserted(text)


def _inserted(text: str) -> Iterator[tuple[int, int]]:
    """An INSERT names its columns far from their values, so all its strings go if one column is secret."""
    done = 0
    for insert in re.finditer(_INSERT, text):
        if insert.start() >= done and any(map(names_a_secret, insert[1].split(","))):
            rows = re.compile(_ROWS).match(text, insert.end())
            assert rows
            done = rows.end()
            yield from (string.span(1) for string in re.compile(_SQL_STRING).finditer(text, rows.start(), done))
