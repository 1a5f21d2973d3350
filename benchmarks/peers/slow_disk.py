"""A disk of a stated bandwidth, for the programs into which slow_disk.cpp is preloaded."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from working import stored_bytes, together

# The state has three int64: the bytes per second, or 0 for no limit, the bytes that were written
# under a limit, and the time until which the disk is busy.
RATE, WRITTEN = 0, 1


def variables(build: Path, scratch: Path) -> dict[str, str]:
    """Makes the disk, and returns what a program needs in its environment."""
    np.zeros(3, np.int64).tofile(scratch / "slow-disk")
    # LD_PRELOAD cannot hold a path with a space, but the path to search can.
    searched = [str(build / "benchmarks"), *filter(None, [os.environ.get("LD_LIBRARY_PATH")])]
    return {
        "SLOW_DISK": str(scratch / "slow-disk"),
        "LD_PRELOAD": "libslow_disk.so",
        "LD_LIBRARY_PATH": os.pathsep.join(searched),
    }


def seconds_at(rate: float, comm: Any, write: Callable[[], None], folder: Path) -> float:
    """Of a write into `folder`, at that many bytes per second for all ranks together."""
    state = np.memmap(os.environ["SLOW_DISK"], np.int64)
    if comm.rank == 0:
        state[[RATE, WRITTEN]] = rate, 0
    seconds = together(comm, write)[1]
    state[RATE] = 0
    # Some formats leave holes, and write their small headers in ways that are not seen.
    if state[WRITTEN] < 0.98 * stored_bytes(folder):
        raise ValueError(
            f"only {state[WRITTEN]} of {stored_bytes(folder)} bytes went through the slow disk"
        )
    return seconds
