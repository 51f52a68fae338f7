"""The one settings file. Options on the command line override it."""

import getpass
import tomllib
from dataclasses import dataclass, fields
from pathlib import Path

from .paths import home
from .schema.errors import InputError


@dataclass(frozen=True)
class Settings:
    analyst: str = ""  # who rulings are recorded under; the login name if empty
    project: str = "default"
    database: str = ""
    reasoner: str = ""
    threads: int = 0  # 0 lets the app choose
    theme: str = "dark"
    mask_secrets: bool = True

    @property
    def who(self) -> str:
        try:
            return self.analyst or getpass.getuser()
        except (KeyError, OSError):  # a container may run under a user id that has no name
            return "analyst"


def settings_path() -> Path:
    return home() / "settings.toml"


def load_settings() -> Settings:
    path = settings_path()
    try:
        given = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (FileNotFoundError, NotADirectoryError):
        return Settings()
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: {error}") from None
    types = {field.name: type(field.default) for field in fields(Settings)}
    for name, value in given.items():
        if name not in types:
            raise InputError(f"{path}: there is no setting {name!r}. There are: {', '.join(types)}.")
        if type(value) is not types[name]:
            kind = {str: "text in quotes", int: "a whole number", bool: "true or false"}[types[name]]
            raise InputError(f"{path}: {name} must be {kind}.")
    return Settings(**given)
