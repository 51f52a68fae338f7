"""Where things are kept."""

import os
import sys
from pathlib import Path

from platformdirs import user_data_path


def expanded(path: str | os.PathLike[str]) -> Path:
    """With ~ as the home folder. Unlike Path.expanduser, a name such as ~draft.pdf is left as it is."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def home() -> Path:
    return expanded(os.environ.get("VERIFY_TUI_HOME") or user_data_path("verify-tui", appauthor=False))


def models_folder() -> Path:
    bundled = Path(sys.prefix).parent / "verify-tui-models"  # where a bundle's installer puts them
    usual = bundled if bundled.is_dir() else home() / "models"
    return expanded(os.environ.get("VERIFY_TUI_MODELS") or usual)


def shipped(name: str) -> Path:
    """A file from models/shipped."""
    return _data_file(f"models/shipped/{name}")


def sample(name: str) -> Path:
    """A file from sample_contracts or sample_traces, named with its folder."""
    return _data_file(name)


def _data_file(name: str) -> Path:
    """A wheel carries these inside the package, and a checkout has them at its top."""
    package = Path(__file__).parent
    return (package / "data" if (package / "data").is_dir() else package.parents[1]) / name
