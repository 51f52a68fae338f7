"""The models that can be pulled by name."""

import tomllib
from dataclasses import dataclass
from functools import cache

from verify_tui.paths import shipped

STARTERS = ("checker", "ranker")


@dataclass(frozen=True)
class Entry:
    name: str
    role: str
    about: str
    repo: str
    revision: str
    licence: str
    megabytes: int
    files: dict[str, str]  # name to SHA-256, which is empty where none is pinned
    adapter: str = ""  # our tuning, merged while converting
    pretokenizer: str = ""  # llama.cpp's name for how a BPE vocabulary splits words


@cache
def catalogue() -> dict[str, Entry]:
    entries = tomllib.loads(shipped("catalogue.toml").read_text(encoding="utf-8"))
    return {name: Entry(name=name, **fields) for name, fields in entries.items()}
