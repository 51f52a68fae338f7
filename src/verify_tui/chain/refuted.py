"""Running a chain again once the analyst has refuted one of its assumptions."""

from collections.abc import Collection, Sequence
from typing import Any, cast

from verify_tui.schema import Check, Draft, Step

from .verifier import Grounds, failed


class _WithoutAssuming:
    def __init__(self, grounds: Grounds, refuted: Collection[str]) -> None:
        self._grounds = grounds
        self._refuted = refuted

    def __getattr__(self, name: str) -> Any:
        return getattr(self._grounds, name)

    def check_sufficiency(self, draft: Draft, earlier: Sequence[Step]) -> Check:
        if wrong := next((text for text in draft.assumptions if text in self._refuted), None):
            return failed("sufficiency", "the analyst's ruling", f"It assumes what was refuted: {wrong}")
        return self._grounds.check_sufficiency(draft, earlier)


def without_assuming(grounds: Grounds, refuted: Collection[str]) -> Grounds:
    """The same grounds, on which a draft that makes one of these assumptions fails and is drafted again."""
    return cast(Grounds, _WithoutAssuming(grounds, refuted)) if refuted else grounds
