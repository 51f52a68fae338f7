"""Which spans a commitment is about, and the rule that measures it on them."""

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from verify_tui.contracts.text.words import keywords
from verify_tui.contracts.values.numbers import plain
from verify_tui.incidents.data import Export
from verify_tui.incidents.rules import parse_spanset

from .commitments import Commitment
from .wording import Line

_LEAVES_OUT = re.compile(
    r"(?i)\b(?:other than|(?:do|does|shall|will) not apply|exclud\w+|except\w*|not (?:count|includ)\w*|apart from"
    r"|save for)\b"
)
_EXCLUSION = re.compile(rf"{_LEAVES_OUT.pattern}(?:[^,;)]|, (?=[A-Z]+ /))*")
_COVERS = re.compile(r"(?i)\b(?:covers?|covered|only|appl(?:y|ies) to|in scope)\b")
_NAMES_A_PART = re.compile(r"((?:[\w-]+ ){0,2}[\w-]+) (?:API|endpoint|service|requests?|calls?|latency|operation)\b")
_TENANT = re.compile(r"(?i)[a-z_.]*(?:tenant|customer|client|account|org|company)[a-z_.]*")
_NO_KIND = ("http.", "url.", "rpc.", "error", "exception", "server.", "net")
_FEW_KINDS = 12
_SEARCHED = 20_000  # spans
_PATH = re.compile(r"(?<![\w/])/[A-Za-z][\w/{}:-]*")
_GENERAL = keywords(
    "api service request call http https get post put patch delete v all each every any server error response time "
    "latency month monthly customer client provider platform system production hosted valid total average mean median"
)


@dataclass(frozen=True)
class Traffic:
    spans: str  # in the rule language
    words: str
    assumption: str = ""
    doubt: str = ""
    is_absent: bool = False  # the contract names something that the export does not have


def traffic_for(commitment: Commitment, lines: Sequence[Line], export: Export) -> Traffic:
    line, index = commitment.line, export.index
    incoming = [index.spans[row] for row in index.select(parse_spanset("incoming"))]
    entries = {index.spans[row].name for row in index.select(parse_spanset("requests"))}
    services, endpoints = {span.service for span in incoming}, {span.name for span in incoming}

    def of_endpoints(names: list[str], assumption: str = "") -> Traffic:
        kind = "requests" if entries.issuperset(names) else "incoming"
        return Traffic(f"({kind} & {_selector('name', names)})", f"{' and '.join(names)} requests", assumption)

    def of_services(names: list[str], assumption: str = "") -> Traffic:
        return Traffic(f"(incoming & {_selector('service', names)})", f"calls to {' and '.join(names)}", assumption)

    for words in (line.text, line.meanings, line.lead_in):
        kept = _EXCLUSION.sub("", words)
        if names := _endpoints_in(kept, endpoints):
            return of_endpoints(names)
        if paths := _PATH.findall(kept):
            return Traffic("requests", paths[0], is_absent=True)
        if names := [name for name in sorted(services) if _names_service(kept, name)]:
            return of_services(names)
    excluding = [
        one for one in lines if _LEAVES_OUT.search(f"{one.lead_in} {one.text}") and _endpoints_in(one.text, entries)
    ]
    if names := sorted({name for one in excluding for name in _endpoints_in(one.text, entries)}):
        others = f"requests other than {' and '.join(names)}"
        where = excluding[0].passage.clause.name
        return Traffic(f"(requests - {_selector('name', names)})", others, f"The exclusion in {where} applies to this.")
    for phrase in _NAMES_A_PART.findall(f"{line.text} {line.meanings}"):
        own = keywords(phrase) - _GENERAL
        by_name = [name for name in sorted(entries) if _is_called(name, own)]
        by_service = [name for name in sorted(services) if _is_called(name, own)]
        if len(by_name) == 1 or by_service or by_name:
            found = of_endpoints(by_name) if len(by_name) == 1 or not by_service else of_services(by_service)
            return Traffic(found.spans, found.words, f"What {line.passage.clause.name} covers is the {found.words}.")
    # Elsewhere, the contract may say what all of it covers.
    naming = {name: one for one in lines for name in _endpoints_in(one.text, endpoints) if not one.figures}
    covering = [name for name, one in naming.items() if _COVERS.search(one.text)]
    if covering and len(covering) == len(naming):
        return of_endpoints(covering, f"{naming[covering[0]].passage.clause.name.capitalize()} says what is covered.")
    if naming and not re.search(r"(?i)\ball (?:\w+ )?requests(?! to| for)", f"{line.text} {line.meanings}"):
        return Traffic("requests", "all requests", doubt=f"The commitment may be only about {next(iter(naming))}.")
    is_whole = (len(entries) == 1 and not re.search(r"[A-Z]\w+ (?:API|endpoint)", line.text)) or re.search(
        r"(?i)\ball (?:\w+ )?requests", f"{line.text} {line.meanings}"
    )
    assumption = f"{line.passage.clause.name.capitalize()} covers every request in the export."
    return Traffic("requests", "all requests", "" if is_whole else assumption)


def rivals_of(traffic: Traffic, commitment: Commitment, export: Export) -> list[Traffic]:
    """Other traffic that the commitment's words may mean: an endpoint that shares one, or spans with a value named."""
    line, index = commitment.line, export.index
    said = _EXCLUSION.sub("", f"{commitment.name}; {line.heading}; {line.text} {line.meanings}")
    words = keywords(said) - _GENERAL
    entries = sorted({index.spans[row].name for row in index.select(parse_spanset("requests"))})
    is_guessed = traffic.assumption and len(entries) > 1
    rivals = [
        Traffic(f"(requests & {_selector('name', [name])})", f"{name} requests")
        for name in (entries if is_guessed else ())
        if words & keywords(name) and not (name in traffic.words or _is_outdone(name, traffic, entries, words))
    ]
    values: defaultdict[str, set[str]] = defaultdict(set)
    for row in index.select(parse_spanset(traffic.spans))[:_SEARCHED]:
        for key, value in index.spans[row].attributes.items():
            values[key] |= {value} if isinstance(value, str) and not key.startswith(_NO_KIND) else set()
    return rivals + [
        Traffic(f"({traffic.spans} & {_selector(f'span.{json.dumps(key)}', named)})", f"those with {key} {named[0]}")
        for key, own in values.items()
        if len(own) <= _FEW_KINDS
        and 0 < len(named := sorted(v for v in own if set() < keywords(v) <= words)) < len(own)
    ]


def _is_outdone(name: str, traffic: Traffic, entries: Sequence[str], words: set[str]) -> bool:
    """Whether an endpoint that was chosen has all the words that this one has, and more."""
    return any(keywords(name) & words < keywords(other) & words for other in entries if other in traffic.words)


def of_the_customer(traffic: Traffic, names: Sequence[str], export: Export) -> Traffic:
    """Where spans say whose request each is, only the customer's count."""
    firsts = {name.split()[0].casefold() for name in names if name.strip()}
    for span in export.spans[:_SEARCHED]:
        for key, value in span.attributes.items():
            if _TENANT.fullmatch(key) and isinstance(value, str) and value.casefold() in firsts:
                spans = f"({traffic.spans} & beside({_selector(f'span.{key}', [value])}))"
                assumption = f"{traffic.assumption} Only the requests of {value} ({key}) count.".strip()
                return replace(traffic, spans=spans, words=f"{traffic.words} of {value}", assumption=assumption)
    return traffic


def _endpoints_in(text: str, endpoints: set[str]) -> list[str]:
    def is_there(words: str) -> bool:
        return bool(re.search(rf"(?<![\w/]){re.escape(words)}(?![\w/-])", text))

    whole = [
        name
        for name in sorted(endpoints)
        if is_there(name)
        and (re.search(r"[/._ -]|[a-z][A-Z]", name) or re.search(rf"[“\"]{re.escape(name)}[”\"]", text))
    ]
    if whole or re.search(r"\b(?:GET|POST|PUT|PATCH|DELETE) /", text):
        return whole
    return [name for name in sorted(endpoints) if (path := _PATH.search(name)) and is_there(path[0])]


def _names_service(text: str, name: str) -> bool:
    """A plain word, such as "search", names one only where the text calls it a service."""
    called = "" if re.search(r"[-_.]", name) else r"[”\"]? service\b"
    return bool(
        re.search(rf"(?i)(?<![\w-]){re.escape(name)}(?![\w-]){called}|service: {re.escape(name)}(?![\w-])", text)
    )


def _is_called(name: str, words: set[str]) -> bool:
    own = keywords(re.sub(r"\{\w*\}|:\w+|\d", " ", name)) - _GENERAL
    return bool(own) and own <= words


def _selector(field: str, names: list[str]) -> str:
    return "{ " + " || ".join(f"{field} = {json.dumps(name, ensure_ascii=False)}" for name in names) + " }"


def rule_for(commitment: Commitment, traffic: Traffic, counts_4xx: bool) -> str:
    spans, limit = traffic.spans, f"{commitment.limit.operator} {commitment.limit.value:f}"
    failed = "failed_requests" if spans.lstrip("(").startswith("requests") else "failed"
    failed = failed if counts_4xx else "(failed - rejected)"
    return {
        "percentile": f"p{plain(commitment.detail)} {spans} {limit}ms",
        "average": f"avg {spans} {limit}ms",
        "slowest": f"max {spans} {limit}ms",
        "within": f"share {spans} {{ duration <= {commitment.detail:f}ms }} {limit}",
        "success": f"share {spans} ({spans} - {failed}) {limit}",
        "errors": f"share {spans} {failed} {limit}",
    }[commitment.metric]
