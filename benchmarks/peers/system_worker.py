"""One turn of one system: its writes under mpiexec, or the reads of them in one process."""

import hashlib
import math
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import slow_disk
from grids import EDGE, Index, Mirrored, cuts
from io_systems import Slab, System, Wavepatch, make_system
from working import (
    Record,
    make_empty,
    repeated,
    require_bound,
    serve,
    stored_bytes,
    sync_tree,
    together,
    use_one_core,
    warm_pages,
)


def queries(size: int) -> dict[str, Index]:
    """Planes and the box start at an odd index, which only the finest level has."""
    whole = slice(0, size)
    at = min(size * 2 // 5, size - EDGE - 1) | 1
    plane, box, coarse = slice(at, at + 1), slice(at, at + EDGE), slice(0, size, 8)
    return {
        "level 3": (coarse, coarse, coarse),
        "x plane": (whole, whole, plane),
        "y plane": (whole, plane, whole),
        "z plane": (plane, whole, whole),
        "box": (box, box, box),
        "whole": (whole, whole, whole),
    }


def warm_up(system: System, comm: Any, dtype: str) -> None:
    """Libraries load plugins and make tables at their first use, which is start-up."""
    shape = (EDGE * comm.size, EDGE, EDGE)
    depth, start = (EDGE, EDGE * comm.rank) if system.takes_slabs else (shape[0], 0)
    samples = np.random.default_rng(0).random((depth, EDGE, EDGE)).astype(dtype)
    make_empty(comm, Path("warm-up"))
    system.write(Path("warm-up"), Slab(samples, start, shape, 0.01), comm)
    comm.Barrier()
    sync_tree(comm, Path("warm-up"))


def prepare(system: System, slab: Slab, comm: Any, folder: Path) -> Callable[[], None]:
    """Returns the write that is to be timed."""
    make_empty(comm, folder)
    warm_pages(comm, folder, slab.samples.nbytes)
    return partial(system.write, folder, slab, comm)


def write(system: System, field: Mirrored, dtype: str, bandwidth: float) -> Record | None:
    from mpi4py import MPI

    comm = MPI.COMM_WORLD
    warm_up(system, comm, dtype)
    seconds = {}
    for boxes in ("aligned", "unaligned") if system.takes_slabs else ("aligned",):
        ends = cuts(field.shape[0], comm.size, boxes == "aligned")
        start, stop = ends[comm.rank : comm.rank + 2] if system.takes_slabs else (0, ends[-1])
        slab = Slab(field.slab(start, stop), start, field.shape, field.bound)
        folder = Path("outputs", boxes)
        seconds[boxes] = together(comm, prepare(system, slab, comm, folder))[1]
        syncing = together(comm, partial(sync_tree, comm, folder))[1]
        if isinstance(system, Wavepatch):
            # Its own syncing is what users get, and does more: it orders data before the commit.
            folder = Path("outputs", f"{boxes}-synced")
            synced = together(comm, prepare(Wavepatch(sync=True), slab, comm, folder))[1]
        else:
            synced = seconds[boxes] + syncing
        seconds[f"{boxes}, synced"] = synced
        if boxes == "aligned":
            folder = Path("outputs", "slow")
            timed = prepare(system, slab, comm, folder)
            seconds["slow disk"] = slow_disk.seconds_at(bandwidth * 1e6, comm, timed, folder)
            sync_tree(comm, folder)
            del timed
        del slab
    if comm.rank != 0:
        return None
    mpi = MPI.Get_library_version().split(",")[0].strip("\0\n ")
    whose = "the peers' MPI" if system.versions else "MPI"
    return {
        "write": seconds,
        "bytes": stored_bytes(Path("outputs/aligned")),
        "versions": {**system.versions, whose: mpi},
    }


def checked(system: System, field: Mirrored, folder: Path) -> float:
    """The worst error of an output. The very same bytes as in an earlier round are not decoded."""
    digest = hashlib.sha256()
    for path in sorted(path for path in folder.rglob("*") if path.is_file()):
        with path.open("rb") as file:
            digest.update(bytes(path) + hashlib.file_digest(file, "sha256").digest())
    known = Path(f"error-of-{digest.hexdigest()}")
    if not known.exists():
        whole = queries(field.shape[0])["whole"]
        known.write_text(repr(field.error_over_bound(system.read(folder, whole), whole)))
    return float(known.read_text())


def read(system: System, field: Mirrored, dtype: str, most: int) -> Record:
    indices = queries(field.shape[0])
    timed = Path("outputs/aligned")
    system.read(timed, indices["box"])  # Warms up.
    seconds, errors = {}, []
    for name, index in indices.items():
        times = []
        if name == "whole":
            warm_pages(None, Path(), math.prod(field.shape) * np.dtype(dtype).itemsize)
        for samples, time in repeated(partial(system.read, timed, index), most):
            errors.append(field.error_over_bound(samples, index))
            times.append(time)
        seconds[name] = median(times)
        del samples
    outputs = sorted(Path("outputs").iterdir())
    errors += [checked(system, field, folder) for folder in outputs if folder != timed]
    if isinstance(system, Wavepatch):
        require_bound(max(errors), "wavepatch")
    return {"read": seconds, "error_over_bound": max(errors), "outputs_checked": len(outputs)}


def work(job: Record) -> Record | None:
    if job["action"] == "read":
        use_one_core()
    shape = [job["size"]] * 3
    system = make_system(job["system"], shape, job["type"])
    field = Mirrored(job["path"], shape, job["type"], job["tolerance"])
    if job["action"] == "read":
        return read(system, field, job["type"], job["short_repeats"])
    return write(system, field, job["type"], job["bandwidth"])


if __name__ == "__main__":
    serve(work)
