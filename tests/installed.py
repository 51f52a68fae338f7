"""The real models, for the tests that need them."""

import os

import pytest

from verify_tui.inference import Library
from verify_tui.paths import models_folder
from verify_tui.schema import ModelError

INSTALLED = Library(models_folder())  # read before any test moves the home folder


def pulled(*names):
    """Fetch these models on first use. Without a network the tests that need them are skipped, except in CI."""
    try:
        lacking = INSTALLED.lacking(names)
        for done, name in enumerate(lacking, 1):
            INSTALLED.pull(name, lambda *progress: None, then=lacking[done:])
    except ModelError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))
    return INSTALLED
