"""Which models are needed, which are optional, and what a pull fetches."""

import json

import pytest
from click.testing import CliRunner

from verify_tui.cli import cli
from verify_tui.inference import SECOND_READER, STARTERS, Library, catalogue
from verify_tui.inference.library import sha256_of
from verify_tui.paths import models_folder, shipped
from verify_tui.schema import ModelsMissing


def install(library, *names):
    library.folder.mkdir(exist_ok=True)
    for name in names:
        (built := library.folder / "new").write_text(name)
        library.install(name, built, {"sha256": sha256_of(built), "bytes": len(name)})


@pytest.fixture
def library(private_home):
    return Library(models_folder())


@pytest.fixture
def pull(monkeypatch):
    """Runs `models pull`, and gives the names that it fetched."""

    def run(*arguments):
        fetched = []
        monkeypatch.setattr(Library, "pull", lambda self, name, *rest, **options: fetched.append(name))
        assert CliRunner().invoke(cli, ["models", "pull", *arguments]).exit_code == 0
        return fetched

    return run


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ([], [*STARTERS, SECOND_READER]),
        (["--starters"], [*STARTERS]),
        ([SECOND_READER], [SECOND_READER]),
        (["--starters", "ranker", "smollm2-1.7b"], [*STARTERS, "smollm2-1.7b"]),
    ],
)
def test_what_a_pull_fetches_and_in_which_order(pull, arguments, expected):
    assert pull(*arguments) == expected


def test_an_upgrade_that_adds_a_starter_names_it_and_fetches_only_that(library, pull):
    new = "provisions"
    install(library, *(name for name in STARTERS if name != new))
    with pytest.raises(ModelsMissing, match=rf"{new} model is missing.*{catalogue()[new].megabytes} MB.*--starters$"):
        library.require(new)
    assert pull("--starters") == [new]


def test_the_second_reader_counts_only_while_it_is_usable(library):
    every = [*STARTERS, SECOND_READER]
    install(library, *STARTERS)
    assert (library.lacking(), library.has(SECOND_READER), list(library.checksums(every))) == ([], False, [*STARTERS])
    install(library, SECOND_READER)
    assert library.checksums(every)[SECOND_READER] == sha256_of(library.path(SECOND_READER))
    library.path(SECOND_READER).write_text("cut")
    assert (library.lacking(), library.has(SECOND_READER), list(library.checksums(every))) == ([], False, [*STARTERS])


def test_the_list_tells_optional_models_from_missing_ones():
    rows = {line.split()[0]: line for line in CliRunner().invoke(cli, ["models", "list"]).stdout.splitlines()}
    assert "missing" in rows["checker"] and "missing" not in rows[SECOND_READER]
    listed = map(json.loads, CliRunner().invoke(cli, ["models", "list", "--json"]).stdout.splitlines())
    assert {model["name"] for model in listed if model["required"]} == set(STARTERS)


def test_a_name_with_a_dot_keeps_its_own_record(library):
    install(library, "smollm2-1.7b")
    assert library.has("smollm2-1.7b") and (library.folder / "smollm2-1.7b.json").is_file()


def test_every_adapter_is_shipped():
    assert all(shipped(entry.adapter).is_file() for entry in catalogue().values() if entry.adapter)
