"""What `./run package` has built. `./run test` builds for this machine, and with --all for all."""

import os

import pytest
from pages import BUILD

DIST = BUILD / "dist"


def require_path(path, what):
    if path is None or not path.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is missing")
    return path


def newest_package(pattern):
    found = max(DIST.glob(pattern), key=lambda path: path.stat().st_mtime, default=None)
    return require_path(found, f"{DIST / pattern}, which `./run package` builds,")
