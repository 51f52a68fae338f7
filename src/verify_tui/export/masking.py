"""Hiding secrets in results that leave the app."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any

from verify_tui.schema.steps import MAX_DECIDING
from verify_tui.store import Texts
from verify_tui.telemetry.secrets import MASK, blank_secrets, mask_secrets, names_a_secret

_SHORTEST_SECRET = 3  # anything shorter would be found in every sentence
_POINTERS = ("doc:", "trace:", "log:", "code:")  # other refs spell out a rule, which may hold a secret


def rewritten(value: Any, change: Callable[[str], str]) -> Any:
    """JSON data with every string changed, other than those that must go on pointing at something."""
    if isinstance(value, Mapping):
        fields = {key: item if _points(key, item) else rewritten(item, change) for key, item in value.items()}
        # Deciding words may say nothing that the quote no longer says.
        if _has_deciding(fields) and (fields["deciding"] not in fields["content"] or fields["deciding"][MAX_DECIDING:]):
            fields["deciding"] = ""
        return fields
    if isinstance(value, list):
        return [rewritten(item, change) for item in value]
    return change(value) if isinstance(value, str) else value


def _points(key: str, item: Any) -> bool:
    return key in ("path", "sha256") or (key == "ref" and str(item).startswith(_POINTERS))


def _has_deciding(fields: Mapping[str, Any]) -> bool:
    return all(isinstance(fields.get(name), str) and fields[name] for name in ("content", "deciding"))


def masked(value: Any, hidden: Collection[str] = ()) -> Any:
    """Deciding words can hold a secret without the name that gives it away, and steps and conclusions quote them.

    `hidden` are secrets that were found elsewhere.
    """
    secrets = sorted({*_secrets_in_deciding(value), *hidden}, key=len, reverse=True)
    if not secrets:
        return rewritten(value, mask_secrets)
    known = re.compile("|".join([re.escape(MASK), *(r"\s+".join(map(re.escape, one.split())) for one in secrets)]))
    return rewritten(value, lambda text: known.sub(MASK, mask_secrets(text)))


def secrets_in(text: str) -> set[str]:
    """Each word of them, since a secret may be cut into several sentences."""
    blanked = blank_secrets(text)
    words = (word for stars in re.finditer(r"\*+", blanked) for word in text[slice(*stars.span())].split())
    return {word.rstrip(".") for word in words if len(word.strip("*.")) >= _SHORTEST_SECRET}


def _secrets_in_deciding(value: Any) -> Iterator[str]:
    if isinstance(value, Mapping) and _has_deciding(value):
        words, start = value["deciding"], value["content"].find(value["deciding"])
        blanked = blank_secrets(value["content"])[start : start + len(words)] if start >= 0 else ""
        hidden = (words[slice(*stars.span())] for stars in re.finditer(r"\*+", blanked))
        yield from (secret for secret in hidden if len(secret.strip("* \n\t")) >= _SHORTEST_SECRET)
    elif isinstance(value, Mapping | list):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _secrets_in_deciding(item)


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
