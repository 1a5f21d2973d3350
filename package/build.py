"""Builds the self-contained packages into BUILD/dist. `./run package` installs its tools."""

import argparse
import os
import re
from pathlib import Path

from cross_build import ROOT, compiler_licences, cross_build
from platforms import PLATFORMS
from plugin import pack_plugin
from sources import licence_files, unpack_sources
from wheels import pack_wheel


def project_version() -> str:
    header = (ROOT / "core/include/wavepatch/version.h").read_text()
    return str(re.findall(r'WAVEPATCH_VERSION "(.+)"', header)[0])


def main() -> None:
    parser = argparse.ArgumentParser("./run package", description=__doc__)
    parser.add_argument("build", type=Path, help=argparse.SUPPRESS)
    parser.add_argument(
        "platform", nargs="*", help=f"any of {', '.join(PLATFORMS)}; by default all"
    )
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.platform if name not in PLATFORMS]:
        parser.error(f"{unknown[0]!r} is not one of {', '.join(PLATFORMS)}")
    work, out = arguments.build.resolve() / "portable", arguments.build / "dist"
    sources = work / "sources"
    unpack_sources(sources)
    out.mkdir(exist_ok=True)
    licences = {"LICENSE": ROOT / "LICENSE"} | licence_files(sources) | compiler_licences()
    builds = {}
    for name in arguments.platform or PLATFORMS:
        builds[name] = cross_build(PLATFORMS[name], work, sources, bool(os.environ.get("CI")))
        pack_wheel(PLATFORMS[name], builds[name], project_version(), licences, out)
    pack_plugin(builds, project_version(), licences, out)


if __name__ == "__main__":
    main()
