import pytest


@pytest.fixture(scope="session")
def shared_workspace(tmp_path_factory):
    """One model process for all these tests."""
    opened = []

    def get():
        from verify_tui.workspace import Workspace

        opened.extend([] if opened else [Workspace(tmp_path_factory.mktemp("runs") / "runs.db")])
        return opened[0]

    yield get
    for workspace in opened:
        workspace.close()


@pytest.fixture
def ws(real_models, shared_workspace):
    workspace = shared_workspace()
    workspace.party, workspace.reasoner, workspace.as_of = [], "", None
    return workspace
