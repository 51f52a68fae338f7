"""The promises of a contract that traces can measure: a latency, an error rate or a success rate."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal

from verify_tui.contracts.values.numbers import plain

from .wording import Figure, Line, figures_in, name_given_in

Metric = Literal["percentile", "average", "slowest", "within", "success", "errors"]
CREDIT = re.compile(
    r"(?i)(?<!/)\b(?:credit(?:s|ed)?|rebates?|refund(?:s|ed)?|compensat\w+|penalt\w+|discount\w*|reduc\w+|abate\w*|deduct\w*"
    r"|liquidated)\b(?! card)"
)
NOT_TRAFFIC = re.compile(
    r"(?i)\b(?:tickets?|telephone|phone|help ?(?:desk|line)|support (?:team|desk|requests?|calls?|staff|response)"
    r"|pages\b"
    r"|e-?mails? |interest|backups?|recovery|escalat\w+)"
)
SPEED = re.compile(r"(?i)latenc|\bspeed|\bfast|\bslow|quick|respon(?:se|d)|\bp\d\d\b|percentile|median|timely|duration")
RELIABILITY = re.compile(r"(?i)availab|uptime|downtime|success|error|fail(?!(?:ure|ed|s)? to)|reliab")
_SUCCESS = re.compile(
    r"(?i)(?<!make )(?<!made )availab|uptime|up-time|succe|without (?:an? |any )?(?:\w+ )?(?:error|fail)|error-free"
    r"|not fail"
)
_ERRORS = re.compile(r"(?i)error|fail(?!(?:ure|ed|s)? to)|5xx")
_PERCENTILE = re.compile(
    r"(?i)\bp([1-9]\d(?:\.\d+)?)\b|([1-9]\d(?:\.\d+)?)(?:st|nd|rd|th)\)?[ -]percentile|\b(median)\b"
)
_IN_WORDS = {"ninetieth": "90th", "ninety-fifth": "95th", "ninety-ninth": "99th", "fiftieth": "50th"}
_AVERAGE = re.compile(r"(?i)\baverage|\bmean\b")
_PROMISES = re.compile(
    r"(?i)\b(?:shall|will|must|commit\w*|guarantee\w*|warrant\w*|undertak\w+|target\w*|promis\w+|agrees?|objective"
    r"|level|is to|are to)\b|\t"
)
_DISCLAIMS = re.compile(
    r"(?i)\b(?:not?|n[’']t) (?:\w+ )?(?:guarant|warrant|promis|commit|represent)|\bmay terminate (?:\w+ )*if\b"
)
_OF_THE_FEE = re.compile(
    r"(?i)\)? (?:of (?:[\w’'-]+ ){0,5}?(?:fees?|charges?|price|instal+ments?|invoice|bill|amounts?|payments?)\b"
    r"|(?:service )?credit|rebate|back\b|off\b)"
)
_GIVES = re.compile(rf"{CREDIT.pattern}|\bof (?:\w+ ){{0,3}}(?:fee|charge)|remed")
_IF = re.compile(r"(?i)\bif\b")
_SUPPOSES = re.compile(r"(?i)^\W*(?:if|where|should|for example|in any month|example|e\.g)\b|, (?:if|where) ")


@dataclass(frozen=True)
class Commitment:
    line: Line
    metric: Metric
    limit: Figure
    detail: Decimal = Decimal(0)  # which percentile, or the milliseconds that a share must be within
    name: str = ""

    @property
    def marks(self) -> set[str]:
        """The numbers that it goes by: its clause's, and its row's."""
        own = {self.line.passage.clause.passage.label, self.line.text.partition("\t")[0]}
        own |= set(re.findall(r"\b[A-Z]{2,3}-?\d\d?\b", self.line.passage.clause.quote[:20]))
        return own | {mark[mark.index("(") :] for mark in own if re.fullmatch(r"[\d.]+\(\w\)", mark)}

    @property
    def is_of_speed(self) -> bool:
        return self.metric not in ("success", "errors")

    @property
    def is_a_floor(self) -> bool:
        return self.metric in ("success", "within")

    @property
    def measure(self) -> str:
        return {
            "percentile": "median latency" if self.detail == 50 else f"p{plain(self.detail)} latency",
            "average": "average latency",
            "slowest": "longest latency",
            "within": f"share answered within {plain(self.detail)} ms",
            "success": "success rate",
            "errors": "error rate",
        }[self.metric]

    @property
    def bound(self) -> str:
        words = {"<": "under", "<=": "at most", ">": "over", ">=": "at least"}
        return f"{words[self.limit.operator or '<=']} {self.limit}"

    @property
    def statement(self) -> str:
        """In words that a reader can hold against the clause, and so in the clause's own unit."""
        if re.search(r"(?i)\bms\b|\dms|msec|millisec", f"{self.line.text} {self.line.meanings}"):
            return self._in_milliseconds
        return re.sub(r"([\d,.]+) ms", lambda found: _in_seconds(found[1]), self._in_milliseconds)

    @property
    def _in_milliseconds(self) -> str:
        if self.metric == "within" and any(
            one.kind == "time" and one.operator in (">", ">=") for one in self.line.figures
        ):
            return f"At most {plain(100 - self.limit.value)}% of requests may take longer than {plain(self.detail)} ms."
        if self.metric == "within":
            return f"{self.bound.capitalize()} of requests must be completed within {plain(self.detail)} ms."
        said = f"{self.line.text} {self.line.lead_in}"
        is_uptime = self.metric == "success" and re.search(r"(?i)availab|uptime", said)
        return f"The {'availability' if is_uptime else self.measure.replace('longest ', '')} must be {self.bound}."


def _in_seconds(milliseconds: str) -> str:
    seconds = Decimal(milliseconds.replace(",", "")) / 1000
    return f"{plain(seconds)} second{'s' * (seconds != 1)}"


def commitments_in(lines: Sequence[Line]) -> list[Commitment]:
    found: list[Commitment] = []
    for line in filter(_may_promise, lines):
        cuts = (re.split(rf"{joint} (?!a half)(?=[^;\d]*\d)", line.text) for joint in ("(?:[;,]? and|;)", ";"))
        pieces = next((own for own in cuts if all(map(figures_in, own))), [line.text])
        own = [_commitment(replace(line, text=piece)) for piece in pieces]
        found += [one for one in own if one and all(own)]
    return found


def unplaced(lines: Sequence[Line], commitments: Sequence[Commitment]) -> list[Line]:
    """What looks like a promise on speed or reliability, and could not be read as one."""
    read = {one for commitment in commitments for one in (commitment.line.passage, *commitment.line.definitions)}
    return [
        line
        for line in filter(_may_promise, lines)
        if line.passage not in read and any(one.kind != "amount" for one in line.figures)
        if SPEED.search(line.text) or RELIABILITY.search(line.text) or any(one.kind == "time" for one in line.figures)
    ]


def _may_promise(line: Line) -> bool:
    said = f"{line.lead_in[-300:]} {line.text}"
    is_other = CREDIT.search(said) or NOT_TRAFFIC.search(said) or _SUPPOSES.search(line.text)
    is_a_tier = "\t" in line.text and gives_something(line)
    # With no word of promise a limit is one, unless it is the condition of something else.
    is_a_limit = any(one.operator for one in line.figures) and not (gives_something(line) or _IF.search(line.text))
    is_promised = _PROMISES.search(said) or is_a_limit
    return bool(is_promised and not (is_other or is_a_tier or _DISCLAIMS.search(line.text)))


def gives_something(line: Line) -> bool:
    """Whether it has a share of the fee, or sets a sum or a share beside a limit, whatever it calls that."""
    figures = line.figures
    if any(is_of_the_fee(line.text, one) for one in figures if one.kind == "percentage"):
        return True
    limits = [one for one in figures if one.operator and one.kind != "amount"]
    bare = [one for one in figures if not one.operator and one.kind != "time"]
    is_a_sum = any(one.kind == "amount" for one in bare)
    return (
        bool(limits and bare) and "\t" in line.text and (is_a_sum or bool(_GIVES.search(f"{line.heading} {line.text}")))
    )


def is_of_the_fee(text: str, figure: Figure) -> bool:
    return bool(_OF_THE_FEE.match(text[figure.end :]))


def _commitment(line: Line) -> Commitment | None:
    """The sentence's own words say what is measured, and failing that its definitions, lead-in and heading."""
    times = [one for one in line.figures if one.kind == "time"]
    shares = [one for one in line.figures if one.kind == "percentage"]
    times = times or [one for one in figures_in(line.meanings) if one.kind == "time" and shares and one.operator]
    if len({one.value for one in times}) > 1 or len({one.value for one in shares}) > 1:
        return None
    name = _name_of(line)
    if times and shares:
        if _PERCENTILE.search(line.text) or re.search(r"(?i)intervals?|\b(?:minutes|hours|days|the time)\b", line.text):
            return None  # a share of periods, and not of requests
        floor = _as(shares[0], ">=")
        if times[0].operator in (">", ">="):  # "no more than 1% may take over 2 s"
            floor = replace(floor, value=100 - floor.value)
        return Commitment(line, "within", floor, times[0].value, name)
    if times and times[0].operator == ">=":  # a wait that someone must keep
        return None
    for words in (line.text, line.meanings, line.lead_in, line.heading):
        words = re.sub("|".join(_IN_WORDS), lambda word: _IN_WORDS[word[0]], words)
        if times and (found := _PERCENTILE.search(words)):
            return Commitment(line, "percentile", _as(times[0], "<="), Decimal(found[1] or found[2] or 50), name)
        if times and _AVERAGE.search(words):
            return Commitment(line, "average", _as(times[0], "<="), name=name)
        if shares and shares[0].value >= 50 and _SUCCESS.search(words):
            return Commitment(line, "success", _as(shares[0], ">="), name=name)
        if shares and shares[0].value < 50 and _ERRORS.search(words):
            return Commitment(line, "errors", _as(shares[0], "<="), name=name)
    is_of_each = re.search(r"(?i)\b(?:every|each|no|all|any) (?:[\w/-]+ ){0,3}?(?:request|call)", line.text)
    return Commitment(line, "slowest", _as(times[0], "<="), name=name) if times and is_of_each else None


def _as(figure: Figure, usual: Literal["<=", ">="]) -> Figure:
    """Only "under 800 ms" and "over 99%" are strict."""
    return figure if figure.operator == usual[0] else replace(figure, operator=usual)


def _name_of(line: Line) -> str:
    cells = [
        cell.rpartition(": ")[2] for cell in line.passage.clause.quote.split("\n")[-1].split("\t") if "\t" in line.text
    ]
    named = next((re.sub(r" \(.*", "", cell) for cell in cells if re.match(r"[A-Za-z]{3}", cell)), "")
    run_in = re.search(
        r"(?m)^(?:Section |Clause |Article )?(?:\S{1,6} )?([A-Z][a-z]+(?: [A-Za-z]+){0,3})\. [A-Z]",
        line.passage.clause.quote,
    )
    return name_given_in(line.text) or named or (run_in[1] if run_in else "")
