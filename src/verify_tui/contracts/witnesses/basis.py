"""What a proposed finding rests on, as plain data."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from verify_tui.inference import Reading
from verify_tui.inference.calibration import Signals
from verify_tui.schema import Finding

from ..values.comparison import Comparison
from ..values.derivation import Derivation
from .excerpts import Focus


@dataclass(frozen=True)
class Basis:
    passages: tuple[Focus, ...]  # the deciding one first
    proposer: str
    reading: Reading  # the proposer's own
    kind: str  # names the fitted weights
    signals: Signals  # they count towards the confidence, and are no test
    worked: tuple[Derivation, ...] = ()  # what earlier steps worked out
    given: tuple[str, ...] = ()  # and what else they established
    barred: Mapping[Finding, Finding] = field(default_factory=dict)  # findings that code rules out, each with its heir
    compared: tuple[Comparison, ...] = ()  # the claim's figures, by code
    tested: Comparison | None = None  # the asker's own figure, against the text's limit
