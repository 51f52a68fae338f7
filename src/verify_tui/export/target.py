"""Where an export may be written: never over anything that could not be made again."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from verify_tui.paths import expanded
from verify_tui.schema import InputError
from verify_tui.writing import write_whole

from .seal import has_seal, is_intact, sealed
from .unsealed import is_unsealed_export

_LARGEST_EXPORT = 500_000_000


def check_replaceable(path: Path, in_use: Iterable[str | Path] = ()) -> None:
    """Raise InputError unless there is no file there, an empty one, or an export of ours as it was written."""
    path = expanded(path)
    for other in in_use:
        with suppress(OSError):  # one of them does not exist
            if path.samefile(other):
                raise InputError(f"{path} is a source or the database, and is never overwritten. Name another file.")
    try:
        if not path.parent.is_dir():
            raise InputError(f"{path}: there is no folder {path.parent}.")
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is a folder or a device. Name a file.")
        if path.exists() and not _is_ours(path):
            raise InputError(
                f"{path} is not an export of verify-tui, or has been edited since, so it is not replaced. "
                "Name another file."
            )
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None


def write_export(path: Path, data: bytes, ending: str, private: bool = False) -> None:
    """The only way that an export reaches the disk."""
    data = sealed(data, ending)
    check_replaceable(path)  # again, since the work may have taken an hour
    write_whole(path, data, private)


def _is_ours(path: Path) -> bool:
    if path.stat().st_size > _LARGEST_EXPORT:
        return False
    data = path.read_bytes()
    return not data or (is_intact(data) if has_seal(data) else is_unsealed_export(data, path.suffix.lower()))
