"""Packs a platform's build as a wheel."""

import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Mapping
from pathlib import Path

from cross_build import ROOT
from packaging.version import Version
from platforms import Platform
from pyproject_metadata import StandardMetadata
from sources import copy_licences


def pack_wheel(
    platform: Platform, built: Path, version: str, licences: Mapping[str, Path], out: Path
) -> None:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    metadata = StandardMetadata.from_pyproject(project, ROOT)
    metadata.version = Version(version)
    with tempfile.TemporaryDirectory() as temporary:
        stage = Path(temporary)
        shutil.copytree(built / "wavepatch", stage / "wavepatch")
        shutil.copytree(built / "bin", stage / f"wavepatch-{version}.data/scripts")
        info = stage / f"wavepatch-{version}.dist-info"
        copy_licences(licences, info / "licenses")
        (info / "METADATA").write_bytes(bytes(metadata.as_rfc822()))
        (info / "entry_points.txt").write_text(
            "".join(
                f"[{group}]\n" + "".join(f"{name} = {target}\n" for name, target in entries.items())
                for group, entries in metadata.entrypoints.items()
            )
        )
        (info / "WHEEL").write_text(
            "Wheel-Version: 1.0\nGenerator: wavepatch\nRoot-Is-Purelib: false\n"
            + "".join(f"Tag: py3-none-{tag}\n" for tag in platform.wheel_tag.split("."))
        )
        subprocess.run([sys.executable, "-m", "wheel", "pack", stage, "-d", out], check=True)
