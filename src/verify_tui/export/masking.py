"""Hiding secrets in results that leave the app."""

from collections.abc import Callable, Mapping
from pathlib import PurePath
from typing import Any

from verify_tui.schema import Outcome
from verify_tui.telemetry.secrets import MASK, mask_secrets

_IDENTIFIERS = frozenset({"ref", "path", "sha256"})  # they must go on pointing at something


def may_hold_secrets(outcome: Outcome) -> bool:
    """True unless it read only document files, in which "Signature: J. Lee" must be quoted as it stands."""
    return not all(source.text_id and PurePath(source.path).is_absolute() for source in outcome.sources)


def rewritten(value: Any, change: Callable[[str], str]) -> Any:
    """JSON data with every string changed, other than identifiers."""
    if isinstance(value, Mapping):
        return {key: item if key in _IDENTIFIERS else rewritten(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [rewritten(item, change) for item in value]
    return change(value) if isinstance(value, str) else value


def masked(value: Any) -> Any:
    return rewritten(value, mask_secrets)


def masked_attributes(value: Any) -> Any:
    """In a span's attributes, it is often only the key that gives a secret away."""
    if isinstance(value, Mapping):
        return {key: MASK if _names_a_secret(key) else masked_attributes(item) for key, item in value.items()}
    if isinstance(value, list):
        return [masked_attributes(item) for item in value]
    return masked(value)


def _names_a_secret(key: str) -> bool:
    return mask_secrets(f"{key}=x").endswith(MASK)
