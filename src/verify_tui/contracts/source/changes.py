"""What amendments, side letters and schedules change in an agreement."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..text.clauses import Clause
from .contract import Contract
from .edits import Edit, EditKind, find_edits, find_overrides
from .parties import is_named
from .parts import Part, headings_of

_LONGEST_WORDING = 40  # passages
_MOST_REWORDED = 5  # clauses that one change "throughout" may stand in for
_CLOSING = re.compile(r"(?i)in witness|except as|all other|signed|[甲乙]方.{0,6}[：:]|本补充协议")
_HINT = re.compile(r"(?i)clause|section|article|paragraph|schedule|exhibit|annex|appendix|attachment|[\"“'‘条條]")
_OWNER = re.compile(r"(?:\d|\))\)? of (?P<article>the|this) (?P<name>[A-Z][\w-]*(?: (?:of )?[A-Z][\w-]*){0,5})")
_THE_AGREEMENT = re.compile(r"(?i)\b(?:agreement|contract|lease|terms|conditions)$")
_STANDARD_TEXT = re.compile(r"(?i:contractual clauses|model clauses)|\bSCCs?\b|\bIDTA\b")
_CONDITIONAL = re.compile(
    r"(?i)(?:^|[.:] )(?:if|where|when|unless|upon|should|in the event|for (?:customers|users|so long)|during)\b"
    r"[^.:]{0,200}[,:]|\b(?:deleted|replaced|amended)\b[^.:\"“]{0,30}\b(?:if|unless|until|when)\b"
)


@dataclass(frozen=True)
class Change:
    old: Clause
    new: Clause
    kind: EditKind
    text: str  # how the old clause reads now if code can tell, and otherwise the amending clause
    applied: bool = True  # whether code could tell
    words: str = ""  # the order, as it stands in the amending clause
    is_conditional: bool = False  # it applies only in some event, or to some customers


def changes_in(group: Sequence[Contract]) -> list[Change]:
    """All that an agreement's own parts and then its later documents change, in that order."""
    agreement = group[0]
    bound_in = [part for part in agreement.parts if part.kind != "form"]
    bound_in.sort(key=lambda part: [int(n) for n in re.findall(r"\d{1,4}", part.title)] * (part.kind == "amendment"))
    sources = [(agreement, part) for part in bound_in]
    sources += [(later, part) for later in group[1:] for part in later.parts if part.kind != "form"]
    found: list[Change] = []
    current: dict[Clause, str] = {}  # a later order edits what an earlier one left
    for source, part in sources:
        for order, edit in _orders(part, is_own_body=part is agreement.body):
            home = _home(edit, order, source, group)
            is_conditional = bool(
                _CONDITIONAL.search(_instruction(edit))
                or (order.passage.lead_in and _CONDITIONAL.search(order.context))
            )
            for old, kind, text in _applied(edit, order, *home, current) if home else ():
                if text is None or is_conditional:
                    found.append(Change(old, order, kind, order.body, False, edit.words, is_conditional))
                else:
                    found.append(Change(old, order, kind, text, words=edit.words))
                    current[old] = text
    return found


def words_of(clause: Clause) -> str:
    """Without its headings, or "SCHEDULE 1" would be taken for what the order below it changes."""
    return clause.body.removeprefix(" ".join(" ".join(headings_of(clause)).split())).strip()


def _instruction(edit: Edit) -> str:
    """An order without the new wording that it sets out."""
    return edit.words.replace(edit.wording, "")


def _orders(part: Part, is_own_body: bool) -> Iterator[tuple[Clause, Edit]]:
    for index, clause in enumerate(part.clauses):
        is_special = re.search(r"(?i)special (?:conditions|terms|provisions|stipulations)", clause.passage.heading)
        if (is_own_body and not is_special) or not _HINT.search(clause.body):
            continue
        words = words_of(clause)
        edits = find_edits(words)
        if edits and words.endswith((":", "：")):
            edits = find_edits(" ".join([words, *_set_out(part.clauses[index + 1 :], clause)]))
        yield from ((clause, edit) for edit in edits or find_overrides(words))


def _home(edit: Edit, order: Clause, source: Contract, group: Sequence[Contract]) -> tuple[Contract, Part] | None:
    """The part whose numbering an order uses. None if it is that of a text which was not supplied."""
    agreement, own = group[0], source.part_of[order]
    owner = _OWNER.search(_instruction(edit))
    others = [(contract, part) for contract in group for part in contract.parts if part is not own]
    if owner:
        for contract, part in others:
            is_other = part is not agreement.body and part.kind != "amendment"
            if is_other and not _THE_AGREEMENT.fullmatch(owner["name"]) and is_named(owner["name"], part.title):
                return contract, part
        if _THE_AGREEMENT.search(owner["name"]) or is_named(owner["name"], agreement.title):
            is_itself = owner["article"] == "this" and (source is not agreement or own.kind == "instrument")
            return None if is_itself else (agreement, agreement.body)
        if source is agreement or owner["article"] == "this" or _STANDARD_TEXT.search(owner["name"]):
            return None
    above = own.clauses[: own.clauses.index(order) + 1]
    if not owner and (own.kind == "instrument" or any(_STANDARD_TEXT.search(clause.text) for clause in above)):
        return None
    amended = re.search(r"(?i)amendment.{0,12} to (?:the )?(.+)", source.title if source is not agreement else "")
    named = (one for one in group[1:] if amended and one is not source and is_named(one.title, amended[1]))
    contract = next(named, agreement)
    return contract, contract.body


def _set_out(following: list[Clause], order: Clause) -> Iterator[str]:
    """The new wording, where it stands in passages of its own after the order."""
    depth = 0
    for clause in following[:_LONGEST_WORDING]:
        label = clause.passage.label
        is_inside = label.startswith(order.passage.label) if order.passage.label else not label
        is_new_text = is_inside or clause.body.startswith(("“", '"')) or (label and is_named(label, order.body[5:]))
        if not depth and (not is_new_text or find_edits(clause.body) or _CLOSING.match(clause.body)):
            return
        yield clause.body
        depth = max(depth + clause.body.count("“") - clause.body.count("”"), 0)


def _applied(
    edit: Edit, order: Clause, contract: Contract, part: Part, current: dict[Clause, str]
) -> Iterator[tuple[Clause, EditKind, str | None]]:
    for clauses in _targets(edit, order, contract, part):
        texts = {old: edit.applied_to(current.get(old, old.body)) for old in clauses}
        if edit.swaps and (any(texts.values()) or edit.everywhere):
            reworded = {old: text for old, text in texts.items() if text}
            is_sweeping = edit.everywhere and len(reworded) > _MOST_REWORDED
            yield from ((old, edit.kind, None if is_sweeping else text) for old, text in reworded.items())
        elif edit.term and len(re.findall(r"\bmeans?\b", clauses[0].body if clauses else "")) != 1:
            yield from ((old, "edited", None) for old in clauses)  # the passage holds more than this definition
        else:
            yield from ((old, edit.kind, text) for old, text in texts.items())


def _targets(edit: Edit, order: Clause, contract: Contract, part: Part) -> Iterator[list[Clause]]:
    if edit.everywhere:  # but for the preamble, whose names and addresses are facts
        yield [
            clause for clause in part.clauses if clause is not order and (clause.passage.label or clause.passage.start)
        ]
    elif edit.term:
        definition = contract.outline.definitions.get(edit.term)
        yield [clause for clause in contract.clauses if clause.passage == definition and clause is not order]
    else:
        for label in edit.labels:
            named = [contract.clause_of(passage) for passage in contract.outline.clause(label)]
            if not named and part.label:
                named = [contract.clause_of(passage) for passage in contract.outline.clause(f"{part.label}, {label}")]
            own = contract.part_of.get(order)
            # Each part may have a clause of this number.
            inside = [clause for clause in named if contract.part_of[clause] is part]
            outside = [clause for clause in named if contract.part_of[clause] is not own]
            is_one_part = len({contract.part_of[clause] for clause in outside}) == 1
            chosen = inside or (outside if is_one_part or label[0].isalpha() else [])
            yield [] if order in chosen else chosen
