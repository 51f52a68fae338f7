"""The real installer, on a bundle whose app is a few lines long."""

import json
import os
import subprocess
import sys
import zipfile
from importlib.metadata import PathDistribution, distribution

import pytest

from verify_tui import paths
from verify_tui.airgap import install
from verify_tui.airgap.bundle import seal
from verify_tui.airgap.wheels import repack

pytestmark = pytest.mark.skipif(os.name == "nt", reason="runs install.sh")

APP = """
from .paths import models_folder

def main():
    print((models_folder() / "checker.gguf").read_text())
"""


def app_wheel(path):
    files = {
        "verify_tui/__init__.py": APP,
        "verify_tui/shipped/catalogue.toml": "# data",
        "platformdirs.py": "def user_data_path(*names, **options): return '/nowhere'",
        "verify_tui-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: verify-tui\nVersion: 1\n",
        "verify_tui-1.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "verify_tui-1.dist-info/entry_points.txt": "[console_scripts]\nverify-tui = verify_tui:main\n",
    }
    with zipfile.ZipFile(path, "w") as wheel:
        wheel.write(paths.__file__, "verify_tui/paths.py")
        for name, text in files.items():
            wheel.writestr(name, text)
        wheel.writestr("verify_tui-1.dist-info/RECORD", "".join(f"{name},,\n" for name in wheel.namelist()))


@pytest.fixture
def bundle(tmp_path):
    folder = tmp_path / "USB stick"
    (folder / "wheels").mkdir(parents=True)
    (folder / "models").mkdir()
    (folder / "models" / "checker.gguf").write_text("weights")
    app_wheel(folder / "wheels" / "verify_tui-1-py3-none-any.whl")
    seal(folder)
    return folder


def reseal(bundle):
    (bundle / install.MANIFEST).unlink()
    (bundle / install.CHECKSUMS).unlink()
    seal(bundle)


def run_installer(bundle, prefix, **variables):
    environment = {"PYTHON": sys.executable, "PATH": "", **variables}
    return subprocess.run(["/bin/sh", bundle / "install.sh", prefix], env=environment, capture_output=True, text=True)


def refusal(bundle, **variables):
    prefix = bundle.parent / "prefix"
    done = run_installer(bundle, prefix, **variables)
    assert done.returncode == 1 and not prefix.exists()
    [line] = done.stderr.splitlines()
    return line


def test_installs_finds_its_models_repacks_and_survives_a_bad_upgrade(bundle, tmp_path):
    repack(distribution("pip"), bundle / "wheels")
    reseal(bundle)
    (bundle / "wheels" / "unlisted-1-py3-none-any.whl").write_text("would fail if it were installed")
    prefix = tmp_path / "my tools"
    done = run_installer(bundle, prefix, PIP_USER="1", PYTHONPATH="/nowhere")
    assert done.returncode == 0, done.stderr
    assert subprocess.check_output([prefix / "bin" / "verify-tui"], env={}) == b"weights\n"

    [info] = prefix.glob("lib/verify-tui/lib/*/site-packages/verify_tui-1.dist-info")
    with (
        zipfile.ZipFile(repack(PathDistribution(info), tmp_path)) as again,
        zipfile.ZipFile(bundle / "wheels" / "verify_tui-1-py3-none-any.whl") as first,
    ):
        assert sorted(again.namelist()) == sorted(first.namelist())

    reseal(bundle)  # which lists the broken wheel
    assert "pip could not install" in run_installer(bundle, prefix).stderr
    assert subprocess.check_output([prefix / "bin" / "verify-tui"], env={}) == b"weights\n"


def test_a_corrupt_file_is_named(bundle):
    (bundle / "models" / "checker.gguf").write_text("weighty")
    assert "checker.gguf does not match its checksum" in refusal(bundle)


def test_a_missing_file_is_named(bundle):
    (bundle / "models" / "checker.gguf").unlink()
    assert "checker.gguf is missing" in refusal(bundle)


@pytest.mark.parametrize("lines_kept", [0, 3, -1])
def test_a_cut_off_list_of_checksums_is_refused(bundle, lines_kept):
    listed = bundle / install.CHECKSUMS
    listed.write_text("".join(listed.read_text().splitlines(keepends=True)[:lines_kept]))
    assert "cut off" in refusal(bundle)


@pytest.mark.parametrize(
    ("made_with", "message"),
    [
        ({"python": "3.99"}, f"needs Python 3.99, and {sys.executable} is Python 3.{sys.version_info.minor}."),
        ({"architecture": "riscv64"}, "on riscv64, and this is"),
        ({"system": "Windows"}, "is for Windows on"),
    ],
)
def test_a_wrong_machine_is_named(bundle, monkeypatch, made_with, message):
    machine = install.this_machine() | made_with
    monkeypatch.setattr(install, "this_machine", lambda: machine)
    reseal(bundle)
    assert message in refusal(bundle)


def test_no_python_at_all(bundle):
    assert f"needs Python 3.{sys.version_info.minor}, and none is on the PATH" in refusal(bundle, PYTHON="")


def test_an_old_cpu_is_refused(bundle, monkeypatch):
    manifest = bundle / install.MANIFEST
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"cpu": install.X86_BASELINE}))
    monkeypatch.setattr(install, "cpu_features", lambda: ["sse4_2", "avx", "f16c"])
    with pytest.raises(install.InstallError, match="lacks AVX2, FMA,"):
        install.check_machine(bundle)
