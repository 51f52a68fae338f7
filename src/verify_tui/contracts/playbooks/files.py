"""Reading a playbook from YAML, with the line of each mistake."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from verify_tui.decoding import as_text
from verify_tui.paths import expanded
from verify_tui.schema import InputError

from .model import Playbook

MAX_BYTES = 1_000_000
_BUILTIN = Path(__file__).parent / "builtin"


def builtin_names() -> list[str]:
    return sorted(path.stem for path in _BUILTIN.glob("*.yaml"))


def playbook_text(name_or_path: str) -> str:
    path = _BUILTIN / f"{name_or_path}.yaml" if name_or_path in builtin_names() else expanded(name_or_path)
    if not path.is_file():
        raise InputError(
            f"{name_or_path}: no such playbook. Give a YAML file, or one of: {', '.join(builtin_names())}."
        )
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{name_or_path}: a playbook may have at most {MAX_BYTES:,} bytes.")
    return as_text(path.read_bytes(), encodings=None) or ""


def load_playbook(name_or_path: str) -> Playbook:
    def mistake(line: int, message: str) -> InputError:
        return InputError(f"{name_or_path}, line {line + 1}: {message}")

    try:
        # Nodes keep their lines, and every value stays text: in full YAML, "no" would be a boolean.
        root = yaml.compose(playbook_text(name_or_path), yaml.BaseLoader)
        if not isinstance(root, yaml.MappingNode):
            raise mistake(0, "a playbook needs a `checks:` list.")
        playbook = Playbook.model_validate(_plain(root, set()))
    except yaml.MarkedYAMLError as error:
        hint = " Put quotes around text that has a colon in it." if "mapping values" in str(error.problem) else ""
        raise mistake(error.problem_mark.line if error.problem_mark else 0, f"{error.problem}.{hint}") from None
    except (yaml.YAMLError, RecursionError):
        raise mistake(0, "this is not YAML that can be read.") from None
    except ValidationError as error:
        first = error.errors()[0]
        field = next((f"`{part}`: " for part in first["loc"][:3][-1:] if isinstance(part, str)), "")
        message = "there is no such field" if first["type"] == "extra_forbidden" else first["msg"]
        raise mistake(_line(root, first["loc"]), f"{field}{message.removeprefix('Value error, ')}.") from None
    ids = [check.id for check in playbook.checks]
    for index, name in enumerate(ids):
        if name in ids[:index]:
            raise mistake(_line(root, ("checks", index)), f"the id {name} is used twice.")
    return playbook.but(name=playbook.name or Path(name_or_path).stem)


def _plain(node: yaml.Node, seen: set[int]) -> Any:
    if isinstance(node, yaml.ScalarNode):
        return node.value
    if id(node) in seen:  # aliases can make a small file enormous
        raise yaml.MarkedYAMLError(problem="aliases (*name) are not supported", problem_mark=node.start_mark)
    seen.add(id(node))
    if isinstance(node, yaml.SequenceNode):
        return [_plain(item, seen) for item in node.value]
    fields: dict[str, Any] = {}
    for key, value in node.value:
        name = str(key.value).lower()
        if name in fields:
            raise yaml.MarkedYAMLError(problem=f"`{name}` is given twice", problem_mark=key.start_mark)
        fields[name] = _plain(value, seen)
    return fields


def _line(node: Any, place: Sequence[str | int]) -> int:
    for part in place:
        if isinstance(node, yaml.SequenceNode) and isinstance(part, int):
            node = node.value[part]
        elif isinstance(node, yaml.MappingNode):
            node = next((value for key, value in node.value if str(key.value).lower() == part), node)
    return int(node.start_mark.line)
