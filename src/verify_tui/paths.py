"""Where things are kept."""

import os
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    return Path(os.environ.get("VERIFY_TUI_HOME") or user_data_path("verify-tui", appauthor=False)).expanduser()


def models_folder() -> Path:
    return Path(os.environ.get("VERIFY_TUI_MODELS") or home() / "models").expanduser()


def shipped(name: str) -> Path:
    """A file from models/shipped, which a wheel carries inside the package."""
    package = Path(__file__).parent
    folder = package / "shipped"
    return (folder if folder.is_dir() else package.parents[1] / "models" / "shipped") / name
