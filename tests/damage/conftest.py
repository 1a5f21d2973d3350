from contextlib import ExitStack

import pytest
from programs import ROOT


@pytest.fixture
def serve(monkeypatch):
    """`serve(directives)` starts nginx on the current directory, and returns its URL."""
    monkeypatch.syspath_prepend(ROOT / "tests/remote")
    monkeypatch.setenv("no_proxy", "*")
    from web_servers import nginx

    with ExitStack() as servers:
        yield lambda directives="": servers.enter_context(nginx(directives)).url
