from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from installed import pulled

from verify_tui.inference import SECOND_READER, STARTERS
from verify_tui.workspace import Workspace

ROOT = Path(__file__).parents[1]

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def private_home(tmp_path, monkeypatch):
    """No test sees the user's database, settings or models unless it asks for the models."""
    monkeypatch.setenv("VERIFY_TUI_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("VERIFY_TUI_MODELS", str(tmp_path / "models"))


@pytest.fixture(scope="session")
def shared_data():
    """The labelled data that lies beside the checkout. It is not part of the project."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the labelled data is not beside this checkout")
    return folder


@pytest.fixture
def real_models(private_home, monkeypatch):
    library = pulled(*STARTERS, SECOND_READER)
    monkeypatch.setenv("VERIFY_TUI_MODELS", str(library.folder))
    return library


@pytest.fixture
def tiny_reasoner(real_models):
    return pulled("smollm2-135m").path("smollm2-135m")


@pytest.fixture
def workspace(private_home):
    with Workspace() as opened:
        yield opened


@pytest.fixture
def with_models(real_models, workspace):
    """A workspace on the real starter models."""
    return workspace
