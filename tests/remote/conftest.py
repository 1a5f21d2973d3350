import os
import shutil
from contextlib import chdir

import pytest
from reader_session import everything, write_step


@pytest.fixture(autouse=True)
def _plain_environment(monkeypatch):
    proxies = [name for name in os.environ if name.lower().endswith("_proxy")]
    for name in [
        *proxies,
        "WAVEPATCH_BEARER_TOKEN",
        "WAVEPATCH_BEARER_TOKEN_ORIGIN",
        "CURL_CA_BUNDLE",
        "SSL_CERT_FILE",
        "SSL_CERT_DIR",
    ]:
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="session")
def _two_steps(tmp_path_factory):
    directory = tmp_path_factory.mktemp("remote")
    with chdir(directory):
        for step in (0, 10):
            write_step("run.wvp", step, "--append", "--files", 2, "--patch", 32)
    return directory / "run.wvp", everything(directory / "run.wvp")


@pytest.fixture
def expected(_two_steps, _in_empty_directory):
    """Copies run.wvp here, and gives what everything() reads of it on disk."""
    shutil.copytree(_two_steps[0], "run.wvp")
    return _two_steps[1]
