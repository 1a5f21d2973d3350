"""A bent box of cells, as simulations send it and as tests expect it, and what datasets hold."""

import shutil
from pathlib import Path

import numpy as np


def bent(lo, hi):
    """The points of the cells from lo to hi, by k, j, i and axis."""
    k, j, i = np.mgrid[lo[2] : hi[2] + 1, lo[1] : hi[1] + 1, lo[0] : hi[0] + 1]
    return np.stack([i + 0.1 * j * j, j + 0.01 * i * k, k + 0.2 * i], axis=-1)


def hexahedra(lo, hi):
    """A row for each of those cells, with its points in VTK's order."""
    shape = np.subtract(hi, lo)[::-1]
    numbers = np.arange(np.prod(shape + 1)).reshape(shape + 1)
    corners = [(k, j, i) for k in (0, 1) for j, i in ((0, 0), (0, 1), (1, 1), (1, 0))]
    windows = [tuple(slice(c, c + n) for c, n in zip(at, shape, strict=True)) for at in corners]
    return np.column_stack([numbers[window].ravel() for window in windows])


def meshes(name):
    """By step, by the name of the block or the unstructured mesh, and by array."""
    from programs import run  # Simulations import this module too, and do not have that one.

    shutil.rmtree("dump", ignore_errors=True)
    run("dump_meshes", f"{name}.wvp", "dump")

    def array(path):
        key, kind, shape = path.name.rsplit(".", 2)
        values = np.fromfile(path, kind).reshape([int(n) for n in shape.split(",")])
        return key, values[..., 0] if values.shape[-1] == 1 else values

    return {
        int(step.name): {
            one.read_text(): dict(map(array, one.with_suffix("").iterdir()))
            for one in step.glob("*.name")
        }
        for step in Path("dump").iterdir()
    }


def only_mesh(name, step=0):
    (mesh,) = meshes(name)[step].values()
    return mesh


def stored_bytes(name):
    files = [path.stat() for path in Path(f"{name}.wvp").rglob("*") if path.is_file()]
    return sum({file.st_ino: file.st_size for file in files}.values())
