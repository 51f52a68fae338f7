"""A query in plain English, for the analyst to read and for the comparer to set against the claim."""

from lark import Token, Tree

from .query import Query, parts_of

_NOUNS = {
    "spans": "spans", "requests": "requests", "logs": "log records", "events": "span events", "http": "HTTP calls",
    "db": "database queries", "messaging": "messaging spans", "publish": "publish spans", "consume": "consume spans",
    "client": "client spans", "server": "server spans",
}  # fmt: skip
_ADJECTIVES = {"failed": "failed", "ok": "successful", "timeout": "timed-out", "retried": "retried", "slow": "slow"}
_ADJECTIVES |= {"looped": "N+1", "orphan": "orphaned", "exception": "exception-throwing"}
_ADJECTIVES |= {"delayed": "delayed", "slowest": "slowest"}
_COMPARISONS = {"least": "at least", "most": "at most", "equal": "equal to"}
_FUNCTIONS = {"time": "", "avg": "average ", "min": "lowest ", "max": "highest ", "sum": "total "}
_MOMENTS = {"first": "the time of the first of the", "last": "the time of the last of the"}
_MOMENTS |= {"extent": "the time from first to last of the"}
_RANKS = {"top": "highest", "bottom": "lowest"}
_GROUPS = {"code": "status code", "message": "error message"}


def worded(node: Query | Token) -> str:
    """Placeholders stay as they are."""
    if isinstance(node, Token):
        return f"“{node}”" if node.type == "COPIED" else _COMPARISONS.get(node, str(node))
    own = [worded(child) for child in node.children]
    said, kind = set(node.children), str(node.data)
    match kind:
        case "start":
            return ", and ".join(own)
        case "clause":
            [statement] = [child for child in node.children if isinstance(child, Tree) and child.data != "scope"]
            opening = "it is not true that " * ("not" in said) + "in each request, " * (
                "each" in said and statement.data != "order"
            )
            return " ".join([opening + worded(statement), *map(worded, parts_of(node, "scope"))])
        case "some" | "no":
            return f"there are {'no ' * (kind == 'no')}{own[0]}"
        case "all":
            return f"all {own[0]} {_said(parts_of(node)[1])}"
        case "only":
            return f"only {own[0]} calls {_callee(node.children[1])}"
        case "ask":
            return f"what is {own[0]}"
        case "compare":
            return f"{own[0]} is {own[1]}"
        case "order":
            return f"{own[-2]} {'never ' * ('never' in said)}{'end' if 'end' in said else 'come'} before {own[-1]}"
        case "overlap":
            return f"{' and '.join(own[1:])} {'overlap in time' if own[0] == 'parallel' else 'never overlap in time'}"
        case "repeated":
            return f"there is an N+1 of {own[0]}"
        case "change":
            return " ".join([own[-1], own[0], *own[1:-1]])
        case "by":
            table = f"what is {own[1]}, by {_group(own[0])}"
            return f"for which {_group(own[0])} is {own[1]} {own[2]}" if own[2:] else table
        case "list":
            if own[0] in ("service", "operation", "trace", "span", "minute"):
                return f"which {own[0]}s have {own[1]}"
            return f"which {_plural(own[0])} do the {own[1]} have"
        case "top":
            at = next(at for at, child in enumerate(node.children) if getattr(child, "data", "") == "measure")
            groups = f"{own[1]} {_plural(own[2])}" if at == 3 else _group(own[1])
            most = f"the {_RANKS[own[0]]} {own[at].removeprefix('the ')}"
            if own[at + 1 :]:
                return f"the {groups} with {most} is that of {own[-1]}"
            return f"which {groups} {'have' if at == 3 else 'has'} {most}"
        case "earliest":
            ranked = f"the {_group(own[1])} with the {own[0]} of the {own[2]}"
            return f"{ranked} is that of {own[3]}" if own[3:] else f"which is {ranked}"
        case "blame":
            return f"the {own[0]} of the {own[1]} is {own[2]}" if own[2:] else f"what is the {own[0]} of the {own[1]}"
        case "healthy":
            return f"all is well with the {own[0]}"
        case "common":
            return f"what do the {own[0]} have in common"
        case "measure":
            return _measure(node, own)
        case "spans" | "company":
            return _spans(node)
    return _atom(node, own)


def _group(name: str) -> str:
    return _GROUPS.get(name, name)


def _plural(name: str) -> str:
    return f"{_group(name)}s" if name.isalpha() else f"{name} values"


def _said(node: Query) -> str:
    """A set as what is said of other spans: "took under dur1" for "spans that took under dur1"."""
    text = worded(node)
    if node.data != "spans" or any(
        atom.data in ("term", "call") or atom.children[0] in _NOUNS for atom in parts_of(node)
    ):
        return f"are {text}"
    for opening, verb in (
        ("spans that ", ""),
        ("spans with ", "have "),
        ("spans without ", "lack "),
        ("spans whose ", "are ones whose "),
    ):
        if text.startswith(opening):
            return verb + text.removeprefix(opening)
    return f"are {text.removesuffix(' spans').removeprefix('spans ')}"


def _callee(node: Query | Token) -> str:
    return {"any": "any service", "database queries": "the database"}.get(worded(node), worded(node))


def _measure(node: Query, own: list[str]) -> str:
    word = own[0]
    if "gap" in node.children:
        return f"the {_FUNCTIONS.get(word, f'{word} ') * (word != 'gap')}wait from {own[-2]} to {own[-1]}"
    match word:
        case "count" | "rate":
            return f"the {'number' if word == 'count' else 'rate'} of {own[1]}"
        case "distinct":
            return f"the number of different {_plural(own[1])} among {own[2]}"
        case "share":
            return f"the share of {own[1]} that {_said(parts_of(node)[-1])}"
        case "portion":
            return f"the part of the time of {own[2] if own[2:] else 'the requests'} spent in {own[1]}"
        case "first" | "last" | "extent":
            return f"{_MOMENTS[word]} {own[1]}"
    field = "duration" if len(own) == 2 else "own time" if own[1] == "self" else own[1]
    return f"the {_FUNCTIONS.get(word, f'{word} ')}{field} of {own[-1]}"


def _spans(node: Query) -> str:
    """States and names stand before the noun, and everything else after it."""
    atoms = parts_of(node)

    def place(atom: Query) -> int:
        inner = atom
        while inner.data in ("either", "negated") and isinstance(first := inner.children[0], Tree):
            inner = first
        if inner.data == "call" or (inner.data == "flag" and inner.children[0] in _NOUNS):
            return 2 if atom.data != "negated" else 3
        if inner.data == "term":
            return 1 if atom.data != "negated" and not str(inner.children[0]).startswith("key") else 3
        return 0 if inner.data == "flag" else 3

    words = [[worded(atom) for atom in atoms if place(atom) == at] for at in range(4)]
    words[3] = [f"with {own}" if own.startswith("key") else own for own in words[3]]
    nouns = " that are ".join(words[2]) or "spans"
    opening = [str(node.children[0])] if node.data == "company" else []
    return " ".join(
        [*opening, *words[0], *words[1], nouns, *words[3], *["in their trace"] * ("with" in "".join(opening))]
    )


def _atom(node: Query, own: list[str]) -> str:
    match str(node.data):
        case "flag":
            return _NOUNS.get(own[0]) or _ADJECTIVES[own[0]]
        case "call":
            return f"{'direct or indirect ' * (own[1] == 'reaches')}calls from {own[0]} to {_callee(node.children[2])}"
        case "either":
            return " or ".join(own)
        case "negated":
            return f"not {own[0]}"
        case "code":
            return f"with status code {own[0]}"
        case "level":
            return f"of level {own[0]}"
        case "says":
            return f"that mention {own[0]}"
        case "took":
            return f"that took {own[0]}"
        case "waited":
            return f"that waited in the queue {own[0]}"
        case "value":
            return f"whose {own[0]} is {' '.join(own[1:3])}" + f" and {own[-1]}" * (own[1] == "between")
        case "limit":
            return f"between {own[1]} and {own[2]}" if own[0] == "between" else " ".join(own)
        case "factor":
            return f"{own[0]} times" if not own[0].startswith("percent") else f"by {own[0]}"
        case "against":
            return " ".join([*(own[:-1] or ["equal to"]), *["that of"] * bool(parts_of(node, "spans")), own[-1]])
        case "scope":
            forms = {"during": "between {} and {}", "in": "in trace {}", "recent": "in the last {}"}
            forms |= {"initially": "at the start of the export", "finally": "at the end of the export"}
            return forms.get(own[0], own[0] + " {}").format(*own[1:])
    return own[0]
