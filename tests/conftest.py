import os
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def _in_empty_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def public_data():
    """The folder of public datasets that docs/development.md lists."""
    if "WAVEPATCH_TEST_DATA" not in os.environ:
        pytest.skip("WAVEPATCH_TEST_DATA is not set")
    return Path(os.environ["WAVEPATCH_TEST_DATA"]).resolve()
