"""Builds the library and the command for one platform, with all that they need linked in."""

import shlex
import shutil
import subprocess
from pathlib import Path

import ziglang
from platforms import Platform

ROOT = Path(__file__).resolve().parent.parent
ZIG = Path(ziglang.__file__).with_name("zig")


def compiler_licences() -> dict[str, Path]:
    """Of the run-time libraries that the compiler links in."""
    names = {name: f"lib/{name}/LICENSE.TXT" for name in ("libcxx", "libcxxabi", "libunwind")}
    names |= {"mingw-w64": "lib/libc/mingw/COPYING", "zig": "LICENSE"}
    return {f"{name}/{Path(path).name}": ZIG.parent / path for name, path in names.items()}


def _write_if_changed(path: Path, text: str) -> None:
    if not path.exists() or path.read_text() != text:
        path.write_text(text)


def _toolchain(platform: Platform, folder: Path, cache: Path) -> list[str]:
    """CMake's options. It wants a program for each tool, and zig is one program for all."""
    target = ["-target", platform.zig_target]
    tools = {
        "C_COMPILER": ["cc", *target],
        "CXX_COMPILER": ["c++", *target],
        "AR": ["ar"],
        "RANLIB": ["ranlib"],
        "RC_COMPILER": ["rc"],
    }
    folder.mkdir(parents=True, exist_ok=True)
    options = []
    for variable, words in tools.items():
        script = folder / words[0]
        caches = [f"ZIG_{kind}_CACHE_DIR={cache}" for kind in ("GLOBAL", "LOCAL")]
        command = shlex.join(["exec", "env", *caches, str(ZIG), *words])
        _write_if_changed(script, f'#!/bin/sh\n{command} "$@"\n')
        script.chmod(0o755)
        options.append(f"-DCMAKE_{variable}={script}")
    return options


def _cmake(source: Path, build: Path, options: list[str]) -> None:
    stamp, log = build / "options.txt", build / "configure.log"
    build.mkdir(parents=True, exist_ok=True)
    if not stamp.exists() or stamp.read_text() != repr(options):
        with log.open("w") as output:
            configure = ["cmake", "-G", "Ninja", "-S", str(source), "-B", str(build), *options]
            if subprocess.run(configure, stdout=output, stderr=output, check=False).returncode:
                raise SystemExit(log.read_text())
        stamp.write_text(repr(options))
    if subprocess.run(["cmake", "--build", build], check=False).returncode:
        raise SystemExit(f"the build in {build} has failed")


def _install(build: Path, prefix: Path, *options: str) -> None:
    install = ["cmake", "--install", str(build), "--prefix", str(prefix), *options]
    subprocess.run(install, stdout=subprocess.DEVNULL, check=True)


def cross_build(platform: Platform, work: Path, sources: Path, werror: bool) -> Path:
    """Returns a folder with the Python package in `wavepatch`, and the command in `bin`."""
    folder = work / platform.name
    prefix, result = folder / "prefix", folder / "installed"
    options = [
        f"-DCMAKE_TOOLCHAIN_FILE={ROOT / 'package/toolchain.cmake'}",
        f"-DCMAKE_SYSTEM_NAME={platform.cmake_system}",
        f"-DCMAKE_SYSTEM_PROCESSOR={platform.processor}",
        f"-DCMAKE_FIND_ROOT_PATH={prefix}",
        *_toolchain(platform, folder / "tools", work / "zig-cache"),
    ]
    dependencies, own = folder / "dependencies", folder / "wavepatch"
    _cmake(ROOT / "package/dependencies", dependencies, [*options, f"-DSOURCES={sources}"])
    _install(dependencies, prefix)
    _cmake(
        ROOT,
        own,
        [*options, "-C", str(ROOT / "package/options.cmake"), f"-DWAVEPATCH_WERROR={werror}"],
    )
    shutil.rmtree(result, ignore_errors=True)
    for component in ("python", "command"):
        _install(own, result, "--component", component)
    return result
