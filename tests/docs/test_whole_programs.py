"""Follows the tutorial, and the programs in C and Fortran, with only what the pages say."""

import re
import sys
from pathlib import Path

import matplotlib.image
import numpy as np
import pytest
import wavepatch
from pages import BUILD, blocks
from programs import require, run


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """A home folder after the tutorial's first step. ./run test has done the rest of that step."""
    folder = tmp_path_factory.mktemp("home")
    _build, install, _shell = blocks("tutorial", "sh")[0].splitlines()
    (folder / "build").symlink_to(BUILD)
    run("env", f"HOME={folder}", "bash", "-euc", install, cwd=folder)
    return folder


@pytest.fixture
def shell(home):
    return lambda commands: run("env", f"HOME={home}", "bash", "-euc", commands).stdout


def check_the_waves():
    dataset = wavepatch.open("waves.wvp")
    assert list(dataset.numbers) == list(range(10))
    z, y, x = np.indices((129, 129, 129)) / 128
    distances = [np.sqrt((x - at) ** 2 + (y - 0.5) ** 2 + (z - 0.5) ** 2) for at in (0.3, 0.7)]
    exact = sum(np.cos(60 * r - 6 * 0.9) / (1 + 5 * r) for r in distances)
    np.testing.assert_allclose(dataset[-1]["pressure"][...], exact, rtol=0, atol=1e-3 + 1e-12)


def make_the_picture(shell):
    require("pvpython")
    require("xvfb-run")
    _look, script = blocks("tutorial", "python")
    Path("picture.py").write_text(script + "assert view.ViewTime > 0.89\n")
    shell(blocks("tutorial", "sh")[-1])
    pixels = matplotlib.image.imread("waves.png")
    height, width = pixels.shape[:2]
    middle = pixels[height // 3 : -height // 3, 2 * width // 5 : -2 * width // 5]
    redness = middle[..., 0] - middle[..., 2]
    assert (redness > 0.2).mean() > 0.05 and (redness < -0.2).mean() > 0.05, "it has no waves"


def test_the_tutorial(shell):
    _set_up, compile_and_run, describe, _render = blocks("tutorial", "sh")
    (program,) = blocks("tutorial", "cpp")
    (description,) = blocks("tutorial", "text")
    look, _picture = blocks("tutorial", "python")
    Path("waves.cpp").write_text(program)
    shell(compile_and_run)
    check_the_waves()
    sizes = re.compile(r"[\d.]+ kB|\([\d.]+x\)")
    assert sizes.sub("", shell(describe)) == sizes.sub("", description)

    coarse, plane = run(sys.executable, "-c", look).stdout.splitlines()
    assert coarse.startswith("(33, 33, 33)") and plane.startswith("(129, 129)")
    assert int(coarse.split()[-2]) < 100_000
    make_the_picture(shell)


def test_fortran(shell):
    Path("waves.f90").write_text(blocks("c-and-fortran", "fortran")[0])
    commands, _c, _samples = blocks("c-and-fortran", "sh")
    assert "10 steps" in shell(commands.replace("mpifort", "mpifort -std=f2018 -Wall -Werror"))
    check_the_waves()
    make_the_picture(shell)


def test_c(shell):
    (program,) = blocks("c-and-fortran", "c")
    Path("slabs.c").write_text(program)
    _fortran, commands, _samples = blocks("c-and-fortran", "sh")
    shell(commands.replace("mpicc", "mpicc -std=c99 -Wall -Wextra -Werror"))
    step = wavepatch.open("slabs.wvp").step(0)
    expected = np.zeros((32, 16, 16))
    expected[::16, 0, 0] = 300
    assert np.array_equal(step["T"], expected)
    assert sorted(step.particles["dust"].read()["position"][:, 2]) == [0, 16]
