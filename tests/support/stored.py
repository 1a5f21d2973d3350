"""What datasets hold."""

import shutil
from pathlib import Path

import numpy as np
from programs import info, run, wavepatch


def read(name, field, *options):
    wavepatch("extract", f"{name}.wvp", "out.npy", "--overwrite", "--field", field, *options)
    return np.load("out.npy")


def particle_sets(name):
    """By step, set and field."""
    shutil.rmtree("dump", ignore_errors=True)
    run("dump_particles", f"{name}.wvp", "dump")

    def column(path):
        field, kind, components = path.name.rsplit(".", 2)
        values = np.fromfile(path, kind)
        return field, values if components == "1" else values.reshape(-1, int(components))

    return {
        int(step.name): {one.name: dict(map(column, one.iterdir())) for one in step.iterdir()}
        for step in Path("dump").iterdir()
    }


def particles(name, which, step=0, order="id"):
    columns = particle_sets(name)[step][which]
    return {key: values[np.argsort(columns[order])] for key, values in columns.items()}


def counts(name):
    return [
        {which: len(columns.get("position", ())) for which, columns in sets.items()}
        for _, sets in sorted(particle_sets(name).items())
    ]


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
