"""A folder that installs the app on a machine with no network."""

import json
import os
import shutil
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

from verify_tui.inference import SECOND_READER, STARTERS, Library, catalogue
from verify_tui.inference.library import sha256_of
from verify_tui.schema import InputError

from . import install, wheels

_SCRIPTS = ("install.py", "install.sh", "install.cmd")
_CONTENTS = ("models", "wheels", *_SCRIPTS, install.MANIFEST, install.CHECKSUMS)
_SCRATCH = ".verify-tui-partial"

# Fetches these models into this library, in a portable weight format.
Pull = Callable[[Library, list[str]], None]


def make_bundle(
    target: Path, library: Library, ocr: bool, pull: Pull, say: Callable[[str], None], second_reader: bool = True
) -> None:
    """An earlier bundle in `target` is replaced, but only once the new one is whole."""
    _check_replaceable(target)
    scratch, cache = target / _SCRATCH, library.folder / "portable"
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir(parents=True)
    try:
        cache.mkdir(parents=True, exist_ok=True)
        copy_models(models_to_carry(library, second_reader), library, Library(cache), scratch / "models", pull, say)
        llama = wheels.portable_llama(cache)
        if not llama.is_dir():
            say("Compiling llama.cpp for other machines. This takes some minutes, and is kept for the next bundle.")
            wheels.build_llama(llama)
        say(f"Gathering the wheels, {'with' if ocr else 'without'} OCR.")
        wheels.gather(scratch / "wheels", next(llama.glob("*.whl")), ocr, cache)
        seal(scratch)
        _check_replaceable(target)  # again, since compiling takes minutes
        for name in _CONTENTS:
            if (target / name).is_dir():
                shutil.rmtree(target / name)
            (scratch / name).replace(target / name)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _check_replaceable(target: Path) -> None:
    """All that would be replaced must be an earlier bundle's, as its list of checksums has it."""
    taken = [target / name for name in _CONTENTS if os.path.lexists(target / name)]
    listing = target / install.CHECKSUMS
    lines = listing.read_text(encoding="utf-8", errors="replace").splitlines() if listing.is_file() else []
    listed = {target / name: checksum for checksum, _, name in (line.partition("  ") for line in lines)}
    if taken and not all(target / name in listed for name in (*_SCRIPTS, install.MANIFEST)):
        raise InputError(f"{target} already has {taken[0].name!r} and is not a bundle. Give a new or empty folder.")
    for path in (inner for outer in taken for inner in (outer, *outer.rglob("*"))):
        if path.is_symlink() or (path.is_file() and path != listing and sha256_of(path) != listed.get(path)):
            raise InputError(f"{path} was added to that bundle or changed. Move it away, or give another folder.")


def models_to_carry(library: Library, second_reader: bool) -> list[str]:
    """The second reader goes even if it was never pulled here, since the other machine cannot fetch it later."""
    reasoners = [name for name, entry in catalogue().items() if entry.role == "reasoner"]
    pulled = [name for name in reasoners if library.state(name) != "missing"]
    return [*STARTERS, *([SECOND_READER] if second_reader else []), *pulled]


def copy_models(
    names: list[str], library: Library, cache: Library, target: Path, pull: Pull, say: Callable[[str], None]
) -> None:
    """Each comes from the library if it is portable there, and else from the cache."""
    target.mkdir()
    for name in names:
        source = next((one for one in (library, cache) if _portable(one, name)), None)
        if source is None:
            say(f"Fetching {name} ({library.download_size([name])}), to convert it for other machines.")
            pull(source := cache, [name])
        say(f"Copying {name}.")
        for file in (source.path(name), source.path(name).with_suffix(".json")):
            shutil.copyfile(file, target / file.name)


def _portable(library: Library, name: str) -> bool:
    """bfloat16 weights are fast only with instructions that the portable llama.cpp leaves out."""
    import gguf

    if library.state(name, thorough=True) != "installed":
        return False
    if catalogue()[name].role == "reasoner":  # these are always quantised, and their vocabularies are slow to read
        return True
    tensors = gguf.GGUFReader(library.path(name)).tensors
    return all(tensor.tensor_type != gguf.GGMLQuantizationType.BF16 for tensor in tensors)


def seal(folder: Path) -> None:
    """Add the installer, a note of the machines that the wheels suit, and the checksums of it all."""
    machine = install.this_machine()
    for name in _SCRIPTS:
        text = Path(__file__).with_name(name).read_text(encoding="utf-8").replace("@PYTHON@", machine["python"])
        (folder / name).write_text(text, encoding="utf-8", newline="\r\n" if name.endswith(".cmd") else "\n")
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    manifest = folder / install.MANIFEST
    needs = install.X86_BASELINE if machine["architecture"] == "x86-64" else []
    manifest.write_text(json.dumps({"version": version(wheels.APP), **machine, "cpu": needs}, indent=1), "utf-8")
    # The manifest comes last, so the installer can tell when the list was cut off.
    lines = [f"{sha256_of(path)}  {path.relative_to(folder).as_posix()}\n" for path in (*files, manifest)]
    (folder / install.CHECKSUMS).write_text("".join(lines), encoding="utf-8", newline="\n")
