"""Packs the portable ParaView plugin."""

import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

from cross_build import ROOT
from platforms import PLATFORMS
from sources import copy_licences


def pack_plugin(
    builds: Mapping[str, Path], version: str, licences: Mapping[str, Path], out: Path
) -> None:
    """`builds` are by platform. Unless they are all, the file's name says which it has."""
    platforms = [] if set(builds) == set(PLATFORMS) else sorted(builds)
    name = "-".join(["wavepatch-paraview", version, *platforms])
    with tempfile.TemporaryDirectory() as stage:
        caches = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / "paraview-plugin/portable", stage, ignore=caches, dirs_exist_ok=True)
        package = Path(stage, "wavepatch_paraview")
        for platform, built in builds.items():
            (package / "libraries" / platform).mkdir(parents=True)
            (library,) = built.glob("wavepatch/libwavepatch.*")
            shutil.copy(library, package / "libraries" / platform)
        copy_licences(licences, package / "licenses")
        print("Packed", shutil.make_archive(str(out / name), "zip", stage))
