"""The pages' commands, a block at a time, beside the files that they take for granted."""

import re
from pathlib import Path

import numpy as np
import pytest
import wavepatch
import xarray
from pages import BUILD, blocks
from programs import ROOT, require, run

PAGES = ["README", "c-and-fortran", "catalyst", "command-line", "converting", "extracting"]
PAGES += ["idx", "particles"]
# These blocks compile a page's program, which test_whole_programs.py does.
COMPILES = "prefix="
# They build or install, which tests/install does; wait for a user, whom tests/paraview plays; or
# measure, which tests/bench does at a tiny size.
LEFT_OUT = re.compile(
    r"^(\./run (demo|test|package|exec paraview)|cmake |.*wavepatch bench ).*$", re.M
)
# The input and the output of a command.
TRANSFER = re.compile(r"(?:convert|extract|extract_region\.py) (\S+) (\S+)")


def zeros(size):
    def make(name):
        with Path(name).open("wb") as file:
            file.truncate(size)

    return make


def dataset(name):
    layers = np.broadcast_to(np.arange(128, dtype="f4")[:, None, None], (128, 256, 256))
    wavepatch.write(name, {"T": layers}, step=100, spacing=1 / 127)


def converted(name):
    wavepatch.write("source.wvp", {"pressure": np.arange(512.0).reshape(8, 8, 8)})
    run("wavepatch", "extract", "source.wvp", name)


def halo(name):
    Path(name).mkdir()
    random = np.random.default_rng(0)
    np.save(f"{name}/position.npy", random.random((1000, 3)))
    np.save(f"{name}/velocity.npy", 500 * random.random((1000, 3)))


def write_months():
    for month in 1, 2:
        field = ("time", "lat", "lon"), np.random.default_rng(month).random((1, 20, 30))
        time = [np.datetime64(f"1999-{month:02}-01", "ns")]
        xarray.Dataset({"T": field}, {"time": time}).to_netcdf(f"1999-{month:02}.nc")


INPUTS = {
    "T_512x512x512_float32.raw": zeros(4 * 512**3),
    "T_128x128x64_float32.raw": zeros(4 * 128 * 128 * 64),
    "dump.raw": zeros(4 * 128 * 128 * 64),
    "velocity.npy": lambda name: np.save(name, np.arange(360.0).reshape(4, 5, 6, 3)),
    "run.wvp": dataset,
    "flow.pvti": converted,
    "theirs.idx": converted,
    "halo/": halo,
}


@pytest.mark.parametrize(
    "commands",
    [
        pytest.param(LEFT_OUT.sub("", block), id=f"{page}-{number}")
        for page in PAGES
        for number, block in enumerate(blocks(page, "sh"))
        if LEFT_OUT.sub("", block).strip() and not block.startswith(COMPILES)
    ],
)
def test_commands(commands):
    links = {"paraview-plugin": ROOT / "paraview-plugin"}
    if "CATALYST" in commands:
        require("gray_scott_catalyst2")
        links["build-cluster"] = BUILD
        commands = commands.replace("./simulation", "gray_scott_catalyst2 16 2 2")
    commands = commands.replace("./run ", f'"{ROOT}/run" ')
    for name, target in links.items():
        Path(name).symlink_to(target)
    if "1999-*.nc" in commands:
        write_months()
    outputs = []
    for source, output in TRANSFER.findall(commands):
        if source not in outputs and not Path(source).exists() and "*" not in source:
            INPUTS[source](source)
        outputs.append(output)

    before = set(Path().iterdir())
    run("bash", "-euc", commands)
    assert all(Path(output).exists() for output in outputs)
    assert set(Path().iterdir()) > before
