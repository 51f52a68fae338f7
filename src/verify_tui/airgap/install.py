"""Installs verify-tui from the bundle that this file is in. It needs no network, compiler or admin rights.

It runs before anything is installed, so it uses only the standard library. Its syntax suits Python 3.6,
so that an old Python is told which version is needed.
"""

import argparse
import ctypes
import hashlib
import json
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

CHECKSUMS = "SHA256SUMS"
MANIFEST = "bundle.json"
X86_BASELINE = ["avx2", "fma", "f16c"]  # what portable.cmake compiles for
_ARCHITECTURES = {"x86_64": "x86-64", "amd64": "x86-64", "aarch64": "arm64"}
_PF_AVX2_INSTRUCTIONS_AVAILABLE = 40
_PIP_FROM_WHEEL = """
import runpy, socket, sys
socket.has_ipv6 = False  # or importing urllib3 would open a socket to find out
sys.path.insert(0, sys.argv.pop(1))
runpy.run_module("pip", run_name="__main__")
"""


class InstallError(Exception):
    pass


def this_machine() -> "dict[str, str]":
    processor = platform.machine().lower()
    return {
        "system": platform.system().replace("Darwin", "macOS"),
        "architecture": _ARCHITECTURES.get(processor, processor) + ("" if sys.maxsize > 2**32 else " (32-bit)"),
        "implementation": platform.python_implementation(),
        "python": f"{sys.version_info.major}.{sys.version_info.minor}",
        "libc": " ".join(platform.libc_ver()).strip(),
    }


def cpu_features() -> "list[str] | None":
    """None where the system will not say. The model call that ends the installation then decides."""
    try:
        if sys.platform == "win32":  # Windows answers for AVX2 alone; every CPU that has it has the rest
            has_avx2 = ctypes.windll.kernel32.IsProcessorFeaturePresent(_PF_AVX2_INSTRUCTIONS_AVAILABLE)
            return X86_BASELINE if has_avx2 else []
        if sys.platform == "darwin":
            names = ["machdep.cpu.features", "machdep.cpu.leaf7_features"]
            return subprocess.check_output(["/usr/sbin/sysctl", "-n", *names]).decode().lower().split()
        return Path("/proc/cpuinfo").read_text(encoding="utf-8").split()
    except (OSError, subprocess.CalledProcessError):
        return None


def verified_files(bundle: Path) -> "list[str]":
    """The names in the list of checksums. Nothing else in the folder is installed."""
    names = []
    for line in (bundle / CHECKSUMS).read_text(encoding="utf-8", errors="replace").splitlines():
        expected, _, name = line.partition("  ")
        if not name:
            break
        if not (bundle / name).is_file():
            raise InstallError(f"{bundle / name} is missing. Copy the bundle again.")
        digest = hashlib.sha256()
        with (bundle / name).open("rb") as file:
            for block in iter(lambda: file.read(1 << 20), b""):
                digest.update(block)
        if digest.hexdigest() != expected:
            raise InstallError(f"{bundle / name} does not match its checksum. Copy the bundle again.")
        names.append(name)
    if MANIFEST not in names:
        raise InstallError(f"{bundle / CHECKSUMS} is cut off or damaged. Copy the bundle again.")
    return names


def check_machine(bundle: Path) -> None:
    wanted, here = json.loads((bundle / MANIFEST).read_bytes()), this_machine()
    made_for, found = ("{system} on {architecture}".format(**one) for one in (wanted, here))
    if made_for != found:
        raise InstallError(f"This bundle is for {made_for}, and this is {found}. Make one on a machine like this.")
    made_for, found = ("{implementation} {python}".format(**one).replace("CPython", "Python") for one in (wanted, here))
    if made_for != found:
        raise InstallError(
            f"This bundle needs {made_for}, and {sys.executable} is {found}. "
            f"Set PYTHON to the path of {made_for}, or make the bundle with {found}."
        )
    features = cpu_features()
    lacking = [name.upper() for name in wanted["cpu"] if features is not None and name not in features]
    if lacking:
        raise InstallError(f"This CPU lacks {', '.join(lacking)}, which the llama.cpp in this bundle needs.")


def install_app(wheels: "list[Path]", environment: Path) -> Path:
    """Make a private Python environment, and return its command. An earlier one survives a failure."""
    import venv

    scripts, suffix = (environment / "Scripts", ".exe") if os.name == "nt" else (environment / "bin", "")
    previous = environment.with_name(environment.name + ".previous")
    if environment.exists():
        if any(environment.iterdir()) and not (environment / "pyvenv.cfg").is_file():
            raise InstallError(f"{environment} is not an earlier installation. Move it away, or give another PREFIX.")
        shutil.rmtree(previous, ignore_errors=True)
        environment.rename(previous)
    try:
        venv.create(environment, symlinks=os.name != "nt")  # without pip: Debian's Python has no ensurepip
        pip = next(wheel for wheel in wheels if wheel.name.startswith("pip-"))
        options = ["--no-index", "--no-deps", "--no-cache-dir", "--ignore-installed", "--disable-pip-version-check"]
        python = str(scripts / f"python{suffix}")
        command = [python, "-I", "-c", _PIP_FROM_WHEEL, str(pip), "install", "-q", *options, *map(str, wheels)]
        if subprocess.call(command, env=_environment(PIP_CONFIG_FILE=os.devnull)):
            raise InstallError("pip could not install the wheels, for the reason above.")
    except BaseException:
        shutil.rmtree(environment, ignore_errors=True)
        if previous.exists():
            previous.rename(environment)
        raise
    shutil.rmtree(previous, ignore_errors=True)
    return scripts / f"verify-tui{suffix}"


def _environment(**changes: str) -> "dict[str, str]":
    """Without the settings that would send pip, Python or the app to look somewhere else."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("PIP_", "PYTHON", "VERIFY_TUI_"))}
    return {**kept, **changes}


def _copy(source: Path, folder: Path, mode: int) -> Path:
    """By renaming, which leaves whole a model that a running app has open, and does not write through a link."""
    folder.mkdir(parents=True, exist_ok=True)
    partial = folder / f"{source.name}.copying"
    shutil.copyfile(source, partial)
    partial.chmod(mode)
    return partial.replace(folder / source.name)


def install(bundle: Path, prefix: Path) -> None:
    print("Verifying the checksums.", flush=True)
    names = verified_files(bundle)
    check_machine(bundle)
    print(f"Installing in {prefix}", flush=True)
    script = install_app([bundle / name for name in names if name.endswith(".whl")], prefix / "lib" / "verify-tui")
    for name in names:
        if name.startswith("models/"):  # paths.py looks here; it is outside the environment, to outlive an upgrade
            _copy(bundle / name, prefix / "lib" / "verify-tui-models", 0o644)
    command = _copy(script, prefix / "bin", 0o755)
    with tempfile.TemporaryDirectory() as home:  # so that this tests the installation and not the user's own files
        doctor = subprocess.run([command, "doctor"], env=_environment(VERIFY_TUI_HOME=home), stdout=subprocess.PIPE)
    if doctor.returncode:
        print(doctor.stdout.decode(errors="replace"), file=sys.stderr)
        made_with, found = json.loads((bundle / MANIFEST).read_bytes())["libc"], this_machine()["libc"]
        hint = f" The bundle was made with {made_with}, and here is {found or 'another C library'}."
        raise InstallError(f"{command} is installed but does not work." + (hint if made_with != found else ""))
    print(f"Installed {command}, and its models answer.")
    if str(command.parent) not in os.environ.get("PATH", "").split(os.pathsep):
        print(f"To run it as verify-tui, add {command.parent} to your PATH.")


def main() -> int:
    parser = argparse.ArgumentParser(description="Install verify-tui from this bundle.")
    parser.add_argument("prefix", type=Path, metavar="PREFIX", help="a folder of yours; the command goes in PREFIX/bin")
    prefix = parser.parse_args().prefix.expanduser().resolve()
    try:
        install(Path(__file__).resolve().parent, prefix)
    except InstallError as error:
        print(f"install: {error}", file=sys.stderr)
    except OSError as error:
        print(f"install: {error.filename or prefix}: {error.strerror}.", file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    else:
        return 0
    return 1


if __name__ == "__main__":
    sys.exit(main())
