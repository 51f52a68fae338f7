"""Where things are kept."""

import os
import sys
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    return Path(os.environ.get("VERIFY_TUI_HOME") or user_data_path("verify-tui", appauthor=False)).expanduser()


def models_folder() -> Path:
    bundled = Path(sys.prefix).parent / "verify-tui-models"  # where a bundle's installer puts them
    usual = bundled if bundled.is_dir() else home() / "models"
    return Path(os.environ.get("VERIFY_TUI_MODELS") or usual).expanduser()


def shipped(name: str) -> Path:
    """A file from models/shipped, which a wheel carries inside the package."""
    package = Path(__file__).parent
    folder = package / "shipped"
    return (folder if folder.is_dir() else package.parents[1] / "models" / "shipped") / name
