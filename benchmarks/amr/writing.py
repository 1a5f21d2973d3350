"""Writes one AMR mesh with AMReX and with wavepatch. compare.py runs it in AMReX's Python."""

import json
import os
import shutil
import sys
import time
from pathlib import Path
from typing import Any

import amrex.space3d as amrex
import numpy as np
import wavepatch
import zfpy
from numpy.typing import NDArray

BOX = 32
RELATIVE_TOLERANCE = 1e-3
# Around a sphere, as at a blast wave: the boxes whose centres lie between these radii.
SHELLS = [(0, 1), (0.2, 0.43), (0.29, 0.35)]


def starts_of(cells: int, refinement: int) -> NDArray[np.int64]:
    """As [box, axis]. Each box lies in one of the refinement before."""
    starts = np.indices((cells // BOX,) * 3).reshape(3, -1).T * BOX
    for finer in range(1, refinement + 1):
        starts = (2 * starts[:, None] + np.indices((2, 2, 2)).reshape(3, -1).T * BOX).reshape(-1, 3)
        radius = np.linalg.norm((starts + BOX / 2) / (cells << finer) - 0.5, axis=1)
        starts = starts[(SHELLS[finer][0] <= radius) & (radius < SHELLS[finer][1])]
    return np.asarray(starts, np.int64)


def multifab_of(values: NDArray[Any], cells: int, refinement: int) -> Any:
    """Filled with the values, mirrored across the domain. It has a layer of ghost cells."""
    boxes = [
        amrex.Box(amrex.IntVect(*start), amrex.IntVect(*(start + BOX - 1)))
        for start in starts_of(cells, refinement)
    ]
    array = amrex.BoxArray(amrex.Vector_Box(boxes))
    multifab = amrex.MultiFab(array, amrex.DistributionMapping(array), 1, 1)
    mirrored = [np.pad(np.arange(n), (0, cells << refinement), "symmetric") for n in values.shape]
    for start, inner in boxes_of(multifab):
        indices = (along[first : first + BOX] for along, first in zip(mirrored, start, strict=True))
        inner[...] = values[np.ix_(*indices)]
    return multifab


def boxes_of(multifab: Any) -> list[tuple[list[int], NDArray[Any]]]:
    """Their first cells and their values, as [z, y, x]."""
    return [
        (
            [tile.validbox().small_end[axis] for axis in (2, 1, 0)],
            multifab.array(tile).to_numpy()[1:-1, 1:-1, 1:-1, 0].T,
        )
        for tile in multifab
    ]


def write_plotfile(path: Path, levels: list[Any], cells: int) -> None:
    unit_cube = amrex.RealBox([0, 0, 0], [1, 1, 1])
    domains = [amrex.Box(amrex.IntVect(0), amrex.IntVect((cells << r) - 1)) for r in range(3)]
    geometries = [amrex.Geometry(domain, unit_cube, 0, [0, 0, 0]) for domain in domains]
    ratios = [amrex.IntVect(2)] * 2
    amrex.write_multi_level_plotfile(str(path), levels, ["f"], geometries, 0, [0] * 3, ratios)
    for entry in [*path.rglob("*"), path, path.parent]:
        descriptor = os.open(entry, os.O_RDONLY)
        os.fsync(descriptor)
        os.close(descriptor)


def write_dataset(path: Path, levels: list[Any], cells: int) -> None:
    field = wavepatch.OutputAmrField(relative_tolerance=RELATIVE_TOLERANCE)
    for refinement, multifab in enumerate(levels):
        for start, values in boxes_of(multifab):
            field.add_box(refinement, values, start)
    mesh = wavepatch.OutputAmr({"f": field}, shape=(cells,) * 3, ratios=[2, 2], spacing=1 / cells)
    wavepatch.write(path, mesh, threads=1)


def size_of(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def compare_sizes(folder: Path, levels: list[Any]) -> dict[str, int]:
    """It also checks the bound."""
    field = wavepatch.open(folder / "f.wvp")[0].amr[""]["f"]
    zfp_bytes = 0
    for refinement, multifab in enumerate(levels):
        boxes = boxes_of(multifab)
        read = field.read_boxes(
            refinement, [(start, [i + BOX for i in start]) for start, _ in boxes]
        )
        for (_, values), stored in zip(boxes, read, strict=True):
            if np.abs(stored - values).max() > field.tolerance[0]:
                sys.exit("the error bound does not hold")
            packed = np.ascontiguousarray(values)
            zfp_bytes += len(zfpy.compress_numpy(packed, field.tolerance[0], write_header=False))
    return {
        "plotfile": size_of(folder / "plt0"),
        "zfp": zfp_bytes,
        "wavepatch": size_of(folder / "f.wvp"),
    }


def main(source: Path, folder: Path, cells: int, repeats: int) -> None:
    dims, dtype = source.stem.split("_")[-2:]
    values = np.fromfile(source, dtype).reshape([int(n) for n in dims.split("x")][::-1])
    levels: list[Any] = []
    for refinement in (2, 1, 0):
        levels.insert(0, multifab_of(values, cells, refinement))
        z, y, x = (n // 2 for n in values.shape)
        values = values[: 2 * z, : 2 * y, : 2 * x].reshape(z, 2, y, 2, x, 2).mean((1, 3, 5), "f8")

    writers = {"plotfile": (write_plotfile, "plt0"), "wavepatch": (write_dataset, "f.wvp")}
    seconds: dict[str, list[float]] = {name: [] for name in writers}
    # The first round only touches the memory of the file cache.
    for turn in range(repeats + 1):
        for name in sorted(writers, reverse=turn % 2 == 1):
            write, output = writers[name]
            shutil.rmtree(folder / output, ignore_errors=True)
            os.sync()
            start = time.perf_counter()
            write(folder / output, levels, cells)
            seconds[name] += [time.perf_counter() - start] if turn else []
    boxes = [multifab.size for multifab in levels]
    results = {"boxes": boxes, "seconds": seconds, "bytes": compare_sizes(folder, levels)}
    (folder / "writing.json").write_text(json.dumps(results))


if __name__ == "__main__":
    amrex.initialize(["amrex.verbose=0", "tiny_profiler.enabled=0"])
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]), int(sys.argv[4]))
    amrex.finalize()
