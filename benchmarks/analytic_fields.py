"""Sizes of fields that come from formulas, as initial conditions do.

python3 benchmarks/analytic_fields.py SCRATCH
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean

import numpy as np
import wavepatch
from numpy.typing import NDArray

Fields = Iterator[tuple[str, NDArray[np.float64]]]
Shape = tuple[int, ...]


def repeating_fields(edge: int) -> Fields:
    z, y, x = (np.indices((edge,) * 3) + 0.5) * (2 * np.pi / edge) - np.pi
    yield "gaussian", np.exp(-(x * x + y * y + z * z) / 2)
    yield "plane-wave", np.sin(x + 2 * y + 3 * z)
    yield "shear-layer", np.tanh(4 * y)
    yield "taylor-green", np.sin(x) * np.cos(y) * np.cos(z)
    yield "periodic", np.sin(8 * x) * np.sin(8 * y) * np.sin(8 * z)
    yield "extruded", np.sin(x + 0.3 * y * y)


def compare_with_zstd(folder: Path, edge: int) -> None:
    print("Lossless: ratio, that of shuffle + zstd, and the first over the second")
    gains = []
    for name, values in repeating_fields(edge):
        for dtype in "float32", "float64":
            path = folder / f"{name}_{edge}x{edge}x{edge}_{dtype}.raw"
            values.astype(dtype).tofile(path)
            options = ["--json", "--repeats", "1", "--tolerance", "0"]
            report = json.loads(subprocess.check_output(["codec_benchmark", *options, path]))
            peer, ours = (run["ratio"] for run in report["runs"])
            gains.append(ours / peer)
            print(f"  {name:13}{dtype} {ours:9.1f} {peer:9.1f} {gains[-1]:7.2f}")
            path.unlink()
    print(f"  geometric mean {geometric_mean(gains):32.2f}")


def smooth_field(shape: Shape, wavelength: int) -> NDArray[np.float32]:
    """Random waves, of which hardly any are shorter than `wavelength` samples."""
    frequencies = np.meshgrid(*map(np.fft.fftfreq, shape), indexing="ij", sparse=True)
    weights = np.exp(-sum((2 * wavelength * along) ** 2 for along in frequencies))
    noise = np.fft.fftn(np.random.default_rng(0).normal(size=shape))
    return np.fft.ifftn(noise * weights).real.astype(np.float32)


def compare_patches(folder: Path, shape: Shape) -> None:
    path = folder / "smooth.wvp"

    def size(values: NDArray[np.float32], edge: int | None) -> int:
        patch = (edge, edge) if edge else None
        fields = {"f": values}
        wavepatch.write(path, fields, relative_tolerance=1e-3, mode="overwrite", patch=patch)
        return sum(file.stat().st_size for file in path.rglob("*") if file.is_file())

    for wavelength in 16, 64, 256:
        values = smooth_field(shape, wavelength)
        sizes = [size(values, 1 << power) for power in range(6, 13)]
        best = min(sizes)
        print(
            f"  {shape}, waves of {wavelength}: the best patch takes {best} bytes, the default"
            f" {size(values, None) / best:.2f} times that, and 64 x 64 {sizes[0] / best:.1f} times"
        )


def main(scratch: str) -> None:
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        compare_with_zstd(Path(folder), 192)
        print("Smooth fields at 1e-3")
        compare_patches(Path(folder), (4096, 4096))
        compare_patches(Path(folder), (1, 1 << 22))


if __name__ == "__main__":
    main(*sys.argv[1:])
