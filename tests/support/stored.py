"""What datasets hold, by way of the command line."""

import shutil
from pathlib import Path

import numpy as np
from programs import info, wavepatch


def read(name, field, *options):
    wavepatch("extract", f"{name}.wvp", "out.npy", "--overwrite", "--field", field, *options)
    return np.load("out.npy")


def particles(name, which, *options, order="id"):
    shutil.rmtree("out", ignore_errors=True)
    wavepatch("extract", f"{name}.wvp", "out", "--particles", which, *options)
    columns = {path.stem: np.load(path) for path in Path("out").glob("*.npy")}
    return {key: values[np.argsort(columns[order])] for key, values in columns.items()}


def code(lo, hi):
    k, j, i = np.mgrid[lo[2] : hi[2], lo[1] : hi[1], lo[0] : hi[0]]
    return i + 100.0 * j + 10000 * k


def steps(name):
    return info(f"{name}.wvp")["steps"]


def numbers(name):
    return [step["step"] for step in steps(name)]


def grids(name):
    return steps(name)[-1]["grids"]


def fields(name):
    return {field["name"]: field for field in grids(name)[0]["fields"]}


def counts(name):
    return [{one["name"]: one["count"] for one in step["particles"]} for step in steps(name)]
