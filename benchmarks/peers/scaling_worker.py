"""Writes one field with wavepatch and reads it back, for the time and the peak memory of each."""

import ctypes
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from grids import EDGE, Mirrored, cuts
from io_systems import Slab, Wavepatch
from mpi4py import MPI
from system_worker import warm_up
from working import Record, make_empty, require_bound, serve, stored_bytes, together, warm_pages

T = TypeVar("T")
COMM = MPI.COMM_WORLD
# What docs/writing.md allows a thread, beside the buffer and the compressed patches.
SCRATCH_PATCHES = 6


def peak_bytes() -> int:
    return 1024 * int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def measured(action: Callable[[], T]) -> tuple[T, float, int]:
    """The result, the seconds, and how far resident memory rose, summed over the ranks."""
    ctypes.CDLL(None).malloc_trim(0)  # Or memory that was freed earlier is used unseen.
    Path("/proc/self/clear_refs").write_text("5")  # Lowers the peak to what is resident now.
    before = peak_bytes()
    result, seconds = together(COMM, action)
    return result, seconds, COMM.allreduce(peak_bytes() - before)


def work(job: Record) -> Record | None:
    system = Wavepatch(job["threads"], buffer_bytes=job["buffer_bytes"])
    field = Mirrored(job["path"], job["shape"], job["type"], job["tolerance"])
    start, stop = cuts(field.shape[0], COMM.size)[COMM.rank : COMM.rank + 2]
    index = slice(start, stop), slice(0, field.shape[1]), slice(0, field.shape[2])
    folder = Path("scaled")
    warm_up(system, COMM, job["type"])
    system.read(Path("warm-up"), (slice(0, EDGE),) * 3)

    slab = Slab(field.slab(start, stop), start, field.shape, field.bound)
    make_empty(COMM, folder)
    size = slab.samples.nbytes
    warm_pages(COMM, folder, size)
    _, write, write_memory = measured(partial(system.write, folder, slab, COMM))
    del slab
    warm_pages(COMM, folder, size)
    samples, read, read_memory = measured(partial(system.read, folder, index))
    error = max(COMM.allgather(field.error_over_bound(samples, index)))
    require_bound(error, "wavepatch")

    raw, stored = COMM.allreduce(samples.nbytes), stored_bytes(folder)
    scratch = job["threads"] * SCRATCH_PATCHES * EDGE**3 * samples.itemsize
    make_empty(COMM, folder)
    answer = {
        "raw_bytes": raw,
        "bytes": stored,
        "write": write,
        "read": read,
        "write_memory": write_memory,
        "write_memory_limit": stored + COMM.size * (job["buffer_bytes"] + scratch),
        "read_memory": read_memory,
        "error_over_bound": error,
    }
    return answer if COMM.rank == 0 else None


if __name__ == "__main__":
    serve(work)
