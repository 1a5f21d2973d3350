"""Compares the speed of a wheel's library with that of this build's, on one core."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from statistics import median

import numpy as np
import wavepatch

CODECS: dict[str, dict[str, object]] = {
    "interp": {"relative_tolerance": 1e-3},
    "zfp": {"relative_tolerance": 1e-3, "codec": "zfp"},
    "lossless": {},
}
MEASURE = """if True:
    import json, sys, time, numpy, wavepatch
    samples, path, options = numpy.load(sys.argv[1]), sys.argv[2], json.loads(sys.argv[3])
    def fastest(work):
        seconds = []
        for _ in range(3):
            start = time.perf_counter()
            work()
            seconds.append(time.perf_counter() - start)
        return min(seconds)
    fixed = dict(mode="overwrite", sync=False, threads=1)
    write = fastest(lambda: wavepatch.write(path, {"f": samples}, **fixed, **options))
    print(json.dumps([write, fastest(lambda: wavepatch.open(path, threads=1)[0]["f"][...])]))
"""


def measure(site: Path, folder: Path, options: dict[str, object]) -> list[float]:
    """Seconds to write and to read, in a process that finds the package in `site`."""
    command = [sys.executable, "-c", MEASURE, "samples.npy", "run.wvp", json.dumps(options)]
    environment = os.environ | {"PYTHONPATH": str(site)}
    return list(json.loads(subprocess.check_output(command, cwd=folder, env=environment)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wheel", type=Path)
    parser.add_argument("grid", type=Path, help="NAME_XxYxZ_TYPE.raw; it is mirrored to twice that")
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()
    *_, size, dtype = arguments.grid.stem.split("_")
    grid = np.fromfile(arguments.grid, dtype).reshape([int(n) for n in size.split("x")][::-1])
    samples = np.pad(grid, [(0, n) for n in grid.shape], "symmetric")
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        np.save(folder / "samples.npy", samples)
        zipfile.ZipFile(arguments.wheel).extractall(folder / "wheel")
        sites = Path(wavepatch.__file__).parents[1], folder / "wheel"
        print("codec      write MB/s: build, wheel    read MB/s: build, wheel")
        for name, options in CODECS.items():
            runs = [
                [measure(site, folder, options) for site in sites] for _ in range(arguments.repeats)
            ]
            speeds = [
                samples.nbytes / 1e6 / median(run[site][stage] for run in runs)
                for stage in range(2)
                for site in range(2)
            ]
            print(
                f"{name:10} {speeds[0]:17.0f} {speeds[1]:6.0f} {speeds[2]:19.0f} {speeds[3]:6.0f}"
            )


if __name__ == "__main__":
    main()
