"""What the measuring processes share."""

import json
import mmap
import os
import shutil
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")
Record = dict[str, Any]


def serve(work: Callable[[Record], Record | None]) -> None:
    """Does the job on the command line. The answer is a file, since the peers print."""
    try:
        answer = work(json.loads(sys.argv[1]))
    except Exception as error:
        cause = str(error) if isinstance(error, ValueError) else traceback.format_exc()
        print(f"compare: {cause}", file=sys.stderr, flush=True)
        # A normal exit would wait in MPI_Finalize for ranks that wait for this one.
        os._exit(1)
    if answer is not None:
        Path("answer.json").write_text(json.dumps(answer))


def use_one_core() -> None:
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})


def repeated(action: Callable[[], T], most: int) -> Iterator[tuple[T, float]]:
    """Yields results and their seconds. Only what is short enough to be noisy runs again."""
    total = 0.0
    for _ in range(most):
        start = time.perf_counter()
        result = action()
        seconds = time.perf_counter() - start
        yield result, seconds
        total += seconds
        if total > 0.3:
            return


def together(comm: Any, action: Callable[[], T]) -> tuple[T, float]:
    """The result, and the seconds from a common start until the last rank is done."""
    comm.Barrier()
    start = time.perf_counter()
    result = action()
    comm.Barrier()
    return result, time.perf_counter() - start


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def sync_tree(comm: Any, folder: Path) -> None:
    for path in [*sorted(folder.rglob("*")), folder][comm.rank :: comm.size]:
        sync(path)


def make_empty(comm: Any, folder: Path) -> None:
    """Leaves the file system nothing to catch up on during the next measurement."""
    comm.Barrier()
    if comm.rank == 0:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        sync(folder.parent)
    comm.Barrier()


def warm_pages(comm: Any, folder: Path, size: int) -> None:
    """Touches and frees `size` bytes of memory on each rank, and as many of the file cache.

    A virtual machine is several times slower to hand out pages that it has not used lately, which
    would count most against whoever writes the most.
    """
    piece = bytes(1 << 20)
    path = folder / f"warm-pages-{comm.rank if comm else 0}"
    with mmap.mmap(-1, size, mmap.MAP_PRIVATE) as memory, path.open("wb", buffering=0) as file:
        memory.madvise(mmap.MADV_HUGEPAGE)
        memory[:: mmap.PAGESIZE] = bytes(-(-size // mmap.PAGESIZE))
        for _ in range(0, size, len(piece)):
            file.write(piece)
        if comm:
            comm.Barrier()
        path.unlink()


def stored_bytes(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def require_bound(error_over_bound: float, what: str) -> None:
    if not error_over_bound <= 1:
        raise ValueError(f"{what} missed its bound: an error is {error_over_bound:.9g} times it")
