"""Gathering wheels with pip, which also brings the user's index, proxy and certificate settings."""

import base64
import csv
import hashlib
import io
import os
import subprocess
import sys
import zipfile
from collections.abc import Sequence
from importlib.metadata import Distribution, distribution, distributions, version
from pathlib import Path
from tempfile import TemporaryDirectory

from verify_tui.inference.library import sha256_of
from verify_tui.schema import VerifyError

APP = "verify-tui"
LLAMA = "llama-cpp-python"
_RECIPE = Path(__file__).with_name("portable.cmake")
# Any of these could tune the build to this machine.
_BUILD_VARIABLES = ("CMAKE_ARGS", "SKBUILD_CMAKE_ARGS", "SKBUILD_CMAKE_DEFINE", "CFLAGS", "CXXFLAGS", "LDFLAGS")
_WRITTEN_BY_INSTALLERS = ("INSTALLER", "REQUESTED", "RECORD", "direct_url.json", "uv_cache.json", "uv_build.json")


def portable_llama(cache: Path) -> Path:
    """Where the portable build of the installed version is kept, whether or not it has been made."""
    return cache / f"llama-{version(LLAMA)}-{sha256_of(_RECIPE)[:8]}"


def build_llama(folder: Path) -> None:
    with TemporaryDirectory(dir=folder.parent) as scratch:
        built = Path(scratch, "built")
        # pip's cache knows nothing of build options, so it would hand back the wheel tuned to this machine.
        options = ["--no-deps", "--no-cache-dir", "--no-binary", LLAMA]
        recipe = f"--config-settings=cmake.define.CMAKE_PROJECT_INCLUDE={_RECIPE.as_posix()}"
        arguments = [*options, recipe, f"{LLAMA}=={version(LLAMA)}"]
        _pip_wheel(arguments, built, "compile llama.cpp, which needs a C++ compiler and a package index", folder.parent)
        built.replace(folder)


def gather(target: Path, llama: Path, ocr: bool, cache: Path) -> None:
    """Fill `target` with the app's wheel and all that it needs, at the versions that are installed here."""
    with TemporaryDirectory() as scratch:
        checkout = Path(__file__).parents[3]
        # An editable install records no source files, and its list of dependencies goes stale.
        editable = checkout / "src" == Path(__file__).parents[2] and (checkout / "pyproject.toml").is_file()
        app = checkout if editable else repack(distribution(APP), Path(scratch))
        pins = Path(scratch, "installed.txt")
        pins.write_text("\n".join(_installed_versions()), encoding="utf-8")
        # The installer runs pip from its wheel, since Debian's Python has no ensurepip.
        wanted = [f"{app}[ocr]" if ocr else str(app), str(llama), "pip"]
        _pip_wheel(["--prefer-binary", "--constraint", str(pins), *wanted], target, "gather the wheels", cache)


def repack(installed: Distribution, folder: Path) -> Path:
    """The wheel of a pure Python distribution, from its installed files: its first source may be long gone."""
    stem = f"{installed.name.replace('-', '_')}-{installed.version}"
    info = f"{stem}.dist-info"
    left_out = {f"{info}/{name}" for name in _WRITTEN_BY_INSTALLERS}
    wheel, record = folder / f"{stem}-py3-none-any.whl", io.StringIO()
    rows = csv.writer(record, lineterminator="\n")
    with zipfile.ZipFile(wheel, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in installed.files or []:
            if file.parts[0] == ".." or file.suffix == ".pyc" or file.as_posix() in left_out:
                continue
            data = file.read_binary()
            archive.writestr(file.as_posix(), data)
            rows.writerow([file.as_posix(), f"sha256={record_hash(data)}", len(data)])
        rows.writerow([f"{info}/RECORD", "", ""])
        archive.writestr(f"{info}/RECORD", record.getvalue())
    return wheel


def record_hash(data: bytes, algorithm: str = "sha256") -> str:
    """A checksum as a wheel's RECORD writes it."""
    return base64.urlsafe_b64encode(hashlib.new(algorithm, data).digest()).rstrip(b"=").decode()


def _installed_versions() -> list[str]:
    # Where two folders hold the same name, the earlier one is what Python imports.
    found = {one.name.lower().replace("_", "-"): one.version for one in reversed(list(distributions())) if one.name}
    # No index has a local version such as 1.0+cpu, and an old pip cannot read every new wheel.
    return [f"{name}=={number}" for name, number in found.items() if name not in (APP, "pip") and "+" not in number]


def _pip_wheel(arguments: Sequence[str], target: Path, purpose: str, cache: Path) -> None:
    environment = {name: value for name, value in os.environ.items() if name not in _BUILD_VARIABLES}
    command = [sys.executable, "-P", "-m", "pip", "wheel", "--no-input", "--wheel-dir", str(target), *arguments]
    log = cache / "pip.log"
    with log.open("wb") as output:
        failed = subprocess.run(command, env=environment, stdout=output, stderr=subprocess.STDOUT).returncode
    if failed:
        lines = log.read_text(encoding="utf-8", errors="replace").splitlines()
        cause = next((line.strip() for line in lines if line.startswith("ERROR")), f"pip's exit status was {failed}")
        if any("after connection broken" in line for line in lines):  # pip's own error then blames the versions
            cause = "The package index could not be reached"
        raise VerifyError(f"Cannot {purpose}. {cause.rstrip('.')}. The whole output is in {log}")
