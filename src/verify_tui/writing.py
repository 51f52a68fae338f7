"""Writing a file whole or not at all."""

import os
import secrets
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .paths import expanded
from .schema.errors import InputError


@contextmanager
def replacing(path: Path, private: bool = False) -> Iterator[Path]:
    """Yields an empty file to fill, which takes the place of `path` only if nothing goes wrong."""
    target = Path(os.path.realpath(expanded(path)))  # a link goes on pointing at the file
    partial = target.with_name(f".verify-tui-{secrets.token_hex(4)}.part")
    try:
        mode = stat.S_IMODE(target.stat().st_mode) if target.exists() else 0o666  # a private file stays private
        if not mode & 0o222:  # renaming would get round it
            raise InputError(f"{path} is read-only.")
        partial.touch(0o600 if private else mode | 0o600, exist_ok=False)
        yield partial
        with partial.open("rb+") as file:
            os.fsync(file.fileno())
        if target.exists() and not private:
            partial.chmod(mode)
        partial.replace(target)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None
    finally:
        with suppress(OSError):
            partial.unlink()


def write_whole(path: Path, data: bytes, private: bool = False) -> None:
    with replacing(path, private) as partial:
        partial.write_bytes(data)
