"""The systems for which self-contained builds are made."""

from typing import NamedTuple


class Platform(NamedTuple):
    name: str
    zig_target: str
    cmake_system: str
    processor: str
    wheel_tag: str


PLATFORMS = {
    platform.name: platform
    for platform in [
        Platform(
            "linux-x86_64",
            "x86_64-linux-gnu.2.17",
            "Linux",
            "x86_64",
            "manylinux_2_17_x86_64.manylinux2014_x86_64",
        ),
        Platform(
            "linux-aarch64",
            "aarch64-linux-gnu.2.17",
            "Linux",
            "aarch64",
            "manylinux_2_17_aarch64.manylinux2014_aarch64",
        ),
        Platform("windows-x86_64", "x86_64-windows-gnu", "Windows", "x86_64", "win_amd64"),
        Platform("macos-arm64", "aarch64-macos.11.0", "Darwin", "arm64", "macosx_11_0_arm64"),
    ]
}
