"""What a playbook holds."""

import re
from collections.abc import Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, ConfigDict, Field, model_validator

from verify_tui.schema import Finding, InputError, Position
from verify_tui.schema.base import Record
from verify_tui.schema.rulings import statement_key

MAX_CHECKS = 500


def _word(value: Any) -> Any:
    """Accept "Not addressed" for not_addressed."""
    return re.sub(r"[\s-]+", "_", value.strip().lower()) if isinstance(value, str) else value


def _listed(value: Any) -> Any:
    return [part.strip() for part in value.split(",")] if isinstance(value, str) else value


def _alternatives(value: Any) -> Any:
    """ "England or New York". A comma may stand inside a sum or a name."""
    return re.split(r",? or |, (?=[A-Za-z].* or )", value) if isinstance(value, str) else value


_Passing = Annotated[
    list[Annotated[Literal["supported", "contradicted", "not_addressed"], BeforeValidator(_word)]],
    BeforeValidator(_listed),
]
ValueKind = Literal["period", "amount", "percentage", "date", "law", "parties", "title", "text"]


class PlaybookCheck(Record):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    id: str = Field(pattern=r"^[\w-]{1,60}$")
    statement: str = Field(default="", max_length=500)  # or a question
    clause: str = Field(default="", max_length=500)  # in place of a statement: a kind of clause to look for
    value: Annotated[ValueKind, BeforeValidator(_word)] | None = None
    limit: str | None = None  # on the value, such as "at most 45 days"
    right: Literal["termination", "assignment", "change-of-control"] | None = None
    passes: _Passing | None = None
    passes_for: dict[str, _Passing] = Field(default_factory=dict)
    severity: Annotated[Literal["low", "medium", "high"], BeforeValidator(_word)] = "medium"
    guidance: str = ""
    title: str = Field(default="", max_length=120)
    accept: Annotated[list[str], BeforeValidator(_alternatives)] = Field(default_factory=list, max_length=50)
    position: str = ""
    fallback: str = ""
    applies_to: Annotated[list[str], BeforeValidator(_listed)] = Field(default_factory=list)

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        from ..values.comparison import parse_limit

        if bool(self.statement) == bool(self.clause):
            raise ValueError("give either `statement` or `clause`")
        if self.accept and (self.limit or self.clause or not all(map(str.strip, self.accept))):
            raise ValueError("`accept` lists the answers to a `statement` that is a question, and takes no `limit`")
        if self.limit is not None:
            limit = parse_limit(self.limit)
            if limit is None:
                raise ValueError(f'the limit "{self.limit}" is not understood; write one such as "at most 45 days"')
            if self.value not in (None, limit.quantity.kind):
                raise ValueError(f"the limit is a {limit.quantity.kind}, but the value is a {self.value}")
        return self

    @property
    def text(self) -> str:
        return self.statement or self.clause

    @property
    def key(self) -> str:
        return statement_key(self.text)

    def stance(self) -> Position:
        wanted = self.position or self.limit or " or ".join(self.accept)
        title = self.title or self.id.replace("-", " ").replace("_", " ").capitalize()
        return Position(
            title=title,
            wanted=wanted[:1].upper() + wanted[1:],
            fallback=self.fallback,
            limit=self.limit or "",
            accept=self.accept,
        )

    def passing(self, side: str | None) -> list[Finding]:
        """The findings that pass for this side. A limit must be kept; otherwise no preference passes them all."""
        default: list[Finding] = (
            ["supported"] if self.limit or self.accept else ["supported", "contradicted", "not_addressed"]
        )
        chosen = self.passes_for.get(side or "", self.passes)
        return default if chosen is None else list(chosen)


class Playbook(Record):
    model_config = ConfigDict(extra="forbid")

    name: str = ""
    sides: dict[str, Annotated[list[str], BeforeValidator(_listed)]] = Field(default_factory=dict)
    checks: list[PlaybookCheck] = Field(min_length=1, max_length=MAX_CHECKS)

    def only(self, ids: Sequence[str]) -> Self:
        """The playbook cut down to these checks, or whole if none is named."""
        known = [check.id for check in self.checks]
        if unknown := [name for name in ids if name not in known]:
            raise InputError(f"The playbook {self.name} has no check {unknown[0]!r}. It has: {', '.join(known)}.")
        return self.but(checks=[check for check in self.checks if check.id in ids]) if ids else self

    def side_of(self, names: Sequence[str]) -> str | None:
        """Our side, given all that a contract calls us. None if we are on several, or on none."""
        ours = {name.casefold() for name in names}
        sides: dict[str, list[str]] = {side: [] for check in self.checks for side in check.passes_for} | self.sides
        found = [side for side, words in sides.items() if ours & {word.casefold() for word in (side, *words)}]
        return found[0] if len(found) == 1 else None
