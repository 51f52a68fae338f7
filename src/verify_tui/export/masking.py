"""Hiding secrets in results that leave the app."""

from collections.abc import Callable, Mapping
from typing import Any

from verify_tui.store import Texts
from verify_tui.telemetry.secrets import MASK, blank_secrets, mask_secrets, names_a_secret

_POINTERS = ("doc:", "trace:", "log:", "code:")  # other refs spell out a rule, which may hold a secret


def rewritten(value: Any, change: Callable[[str], str]) -> Any:
    """JSON data with every string changed, other than those that must go on pointing at something."""
    if isinstance(value, Mapping):
        return {key: item if _points(key, item) else rewritten(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [rewritten(item, change) for item in value]
    return change(value) if isinstance(value, str) else value


def _points(key: str, item: Any) -> bool:
    return key in ("path", "sha256") or (key == "ref" and str(item).startswith(_POINTERS))


def masked(value: Any) -> Any:
    return rewritten(value, mask_secrets)


def masked_attributes(value: Any) -> Any:
    """In a span's attributes, it is often only the key, or the argument before, that gives a secret away."""
    if isinstance(value, Mapping):
        return {key: MASK if names_a_secret(key) else masked_attributes(item) for key, item in value.items()}
    if not isinstance(value, list):
        return masked(value)
    items = [masked_attributes(item) for item in value]
    if all(isinstance(item, str) for item in items) and (command := mask_secrets(" ".join(value))) != " ".join(items):
        return [command]
    return items


def masked_precedents(exported: dict[str, Any]) -> dict[str, Any]:
    """Precedents point into their texts by offset, so a secret there is starred out, and the text gets a new id."""
    texts, new_ids = {}, {}
    for text_id, fields in exported["texts"].items():
        fields = masked(fields | {"text": ""}) | {"text": blank_secrets(fields["text"])}
        new_ids[text_id] = Texts.from_fields(fields).text_id
        texts[new_ids[text_id]] = fields
    precedents = [masked(one) | {"text_id": new_ids.get(one["text_id"])} for one in exported["precedents"]]
    return exported | {"precedents": precedents, "texts": texts}
