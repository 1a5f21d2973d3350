"""Writes the golden datasets and their hashes:

    ./run exec /usr/bin/python3 tests/golden/generate.py FOLDER

They stand for the data that users have, so once a format is released they are never written again.
"""

import argparse
import itertools
import json
import math
import shutil
import sys
from pathlib import Path

import digests
import numpy as np
import wavepatch
from wavepatch import OutputField, OutputGrid, OutputParticles

FOLDER = Path(__file__).resolve().parent / "format-1"
INTEGERS = [f"{sign}int{bits}" for bits in (8, 16, 32, 64) for sign in ("", "u")]
FILL = 9.969e36
ATTRIBUTES = {"text": 'µ "quoted"\n', "whole": -(2**62), "real": 0.1, "far": -math.inf, "one": 1.0}


def waves(random, shape, noise=0.0, dtype="float32"):
    axes = np.indices(shape)
    rates = random.uniform(0, 0.7, (2, len(shape))) ** 2
    values = sum(np.sin(np.tensordot(rate, axes, 1) + random.uniform(0, 6)) for rate in rates)
    return (values + noise * random.standard_normal(shape)).astype(dtype)


def with_holes(values):
    values = values.copy()
    values[: len(values) // 3, 2:5] = FILL
    values.flat[[0, 17, 40, 41, -1]] = [np.nan, np.inf, -np.inf, -0.0, np.nan]
    return values


def methods(random):
    shape = (7, 10, 19)
    fields = {"constant": np.full(shape, 2.5)}
    for name in INTEGERS:
        fields[name] = (waves(random, shape) * 40).astype("int64").astype(name)
    for name in ("float32", "float64"):
        values = with_holes(waves(random, shape, 0.01, name))
        fields[f"exact {name}"] = np.round(values * 16) / 16
        for codec in ("interp", "zfp"):
            fields[f"{codec} {name}"] = OutputField(values, codec=codec, tolerance=0.01, fill=FILL)
    fields["plain"] = OutputField(waves(random, shape), codec="none")
    fields["flat"] = OutputField(np.indices(shape).sum(0) * 1.0, tolerance=0.5)
    fields["cells"] = OutputField(waves(random, (6, 9, 18)), centering="cell", tolerance=0.01)
    vectors = np.stack([waves(random, shape), np.ones(shape, "f4"), waves(random, shape)], -1)
    for codec in ("interp", "zfp"):
        fields[f"{codec} vectors"] = OutputField(vectors, codec=codec, relative_tolerance=0.01)
    yield {"patch": 16}, [OutputGrid(fields, origin=(-1, 0.1, 1e9), spacing=(0.5, 1, 3))], None


def residuals(random):
    """Streams of every length and of every size of residual."""
    rising = np.geomspace(0.05, 3e3, 16)[:, None, None] * random.standard_cauchy((16, 16, 16))
    grids = [
        OutputGrid({"T": OutputField(waves(random, shape, noise), tolerance=0.01)}, name=name)
        for name, shape, noise in [("large", (64, 64, 64), 0.008), ("middle", (32, 32, 32), 0.01)]
    ]
    fields = {"rising": OutputField(rising, tolerance=0.5)}
    grids.append(OutputGrid(fields, name="rising"))
    noise = random.standard_normal((6, 8, 12))
    fields = {f"to {bound}": OutputField(noise, tolerance=bound) for bound in (2e-6, 1e-11)}
    grids.append(OutputGrid(fields, name="noise"))
    yield {}, grids, None


def pass_orders(random):
    """Each field is smoothest along another axis, and roughest along another."""
    fields = {}
    for rates in itertools.permutations([0.1, 0.5, 1.5]):
        values = np.prod(np.sin(np.indices((9, 9, 9)).T * rates + random.random(3)), -1)
        fields[f"interp {rates}"] = OutputField(values.astype("float32"), tolerance=1e-3)
        fields[f"exact {rates}"] = (values * 1000).astype("int16")
    line = {"T": OutputField(waves(random, (1, 1, 45)), codec="zfp", tolerance=0.01)}
    yield {"patch": 16}, [OutputGrid(fields), OutputGrid(line, name="line")], None


def arrangements(random):
    for order, layout, files in [
        ("hilbert", "level", 3),
        ("morton", "patch", 2),
        ("row", "level", 1),
    ]:
        solid = {
            "T": OutputField(waves(random, (9, 17, 20)), tolerance=0.02, attributes=ATTRIBUTES),
            "p": OutputField(waves(random, (8, 16, 19)), centering="cell", tolerance=0.3),
        }
        flat = {
            "T": OutputField(waves(random, (21, 35)), tolerance=0.02, codec="zfp"),
            "mask": (waves(random, (21, 35)) > 0).astype("uint8"),
        }
        grids = [
            OutputGrid(solid, name="solid", coordinates={"z": np.geomspace(100, 1, 9)}),
            OutputGrid(flat, name="flat é/..", spacing=0.25),
        ]
        yield {"order": order, "layout": layout, "files": files, "patch": (4, 8, 8)}, grids, None


def gaps_and_overview(random):
    part = waves(random, (8, 13, 20))
    fields = {
        "nan": OutputField(part, allow_gaps=True, tolerance=0.05),
        "fill": OutputField(part, allow_gaps=True, tolerance=0.05, fill=-999, codec="zfp"),
        "zero": OutputField(np.stack([part, -part], -1).astype("int16"), allow_gaps=True),
    }
    yield {"files": 17, "patch": 8}, [OutputGrid(fields, shape=(16, 24, 24))], None


def particles(random):
    def cloud(n, dimensions, dtype, **options):
        position = OutputField(random.standard_normal((n, dimensions)).astype(dtype), **options)
        return {"position": position, "id": np.arange(n, dtype="uint16")}

    n = 150
    kinds = cloud(n, 3, "float64")
    kinds |= {name: random.integers(-50, 50, n).astype(name) for name in INTEGERS}
    kinds["large"] = 2**60 + 8 * random.integers(0, 999, n, "uint64")
    kinds["signed"] = (random.uniform(1, 2, (n, 2)) * random.choice([-1, 1], (n, 2))).astype("f4")
    kinds["plain"] = OutputField(random.random(n, "f4"), codec="none")
    for name in ("float32", "float64"):
        values = with_holes(random.standard_normal((n, 3)).astype(name))
        kinds[name] = OutputField(values, tolerance=0.01, fill=FILL)
    sets = {"kinds": OutputParticles(kinds, attributes=ATTRIBUTES), "none": cloud(0, 3, "float32")}
    yield {"files": 3}, None, sets
    grids = [OutputGrid({"T": waves(random, (3, 1, 5))})]
    yield {"files": 1}, grids, {"many": cloud(13001, 2, "float32", tolerance=0.25)}


def write(path, make):
    for index, (options, grids, sets) in enumerate(make(np.random.default_rng(1))):
        with wavepatch.Writer(path, mode="append", attributes=ATTRIBUTES, **options) as writer:
            step = {"step": 1500000 * index, "time": index / 3 - 0.25, "attributes": ATTRIBUTES}
            writer.write(grids, particles=sets, **step)
    (path / "writer.lock").unlink(missing_ok=True)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--overwrite", action="store_true")
    arguments = parser.parse_args()
    makers = [methods, residuals, pass_orders, arrangements, gaps_and_overview, particles]
    paths = {arguments.folder / f"{make.__name__}.wvp": make for make in makers}
    if any(path.exists() for path in paths) and not arguments.overwrite:
        sys.exit(f"{arguments.folder} has golden datasets; --overwrite replaces them")
    arguments.folder.mkdir(exist_ok=True)
    for path, make in paths.items():
        shutil.rmtree(path, ignore_errors=True)
        write(path, make)
    hashes = {path.name: digests.of_product(wavepatch.open(path)) for path in paths}
    (arguments.folder / "hashes.json").write_text(json.dumps(hashes, indent=1) + "\n")


if __name__ == "__main__":
    main()
