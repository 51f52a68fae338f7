"""The models that can be pulled by name."""

import tomllib
from dataclasses import dataclass
from functools import cache

from verify_tui.paths import shipped

FOR_CONTRACTS = ("checker", "ranker", "provisions")  # no contract is checked without them
FOR_TRACES = ("translator", "comparer")  # nor a sentence about traces without these
CUTTER = "cutter"  # nor someone's text without this
STARTERS = (*FOR_CONTRACTS, *FOR_TRACES, CUTTER)
SECOND_READER = "second-reader"  # pulled by default, but runs go on without it


@dataclass(frozen=True)
class Entry:
    name: str
    role: str
    about: str
    repo: str
    revision: str
    licence: str
    megabytes: int
    files: dict[str, str]  # name to SHA-256
    adapter: str = ""  # our tuning, merged while converting
    pretokenizer: str = ""  # llama.cpp's name for how a BPE vocabulary splits words

    @property
    def published_sha256(self) -> str | None:
        """Of a model that is installed just as it is published, with no conversion."""
        return next((checksum for name, checksum in self.files.items() if name.endswith(".gguf")), None)


@cache
def catalogue() -> dict[str, Entry]:
    entries = tomllib.loads(shipped("catalogue.toml").read_text(encoding="utf-8"))
    return {name: Entry(name=name, **fields) for name, fields in entries.items()}
