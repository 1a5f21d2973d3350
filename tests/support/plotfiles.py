"""Reads the boxes of AMReX's files from their own first lines, without any header."""

import re

import numpy as np

FAB = re.compile(rb"FAB \(\(8, .*?\)\)\)\(\((.*?)\) \((.*?)\) \((.*?)\)\) (\d+)\n")


def fabs(folder, prefix, ghosts=0):
    """By the [z, y, x] of its first sample, an array [component, z, y, x] for each box."""
    found = {}
    for path in folder.glob(f"{prefix}_D_*"):
        content, offset = path.read_bytes(), 0
        while offset < len(content):
            line = FAB.match(content, offset)
            lo, hi = (np.array(line[i].split(b",")[::-1], int) for i in (1, 2))
            shape = (int(line[4]), *(hi - lo + 1))
            array = np.frombuffer(content, "<f8", np.prod(shape), line.end()).reshape(shape)
            inner = (slice(ghosts, -ghosts or None),) * len(lo)
            found[tuple((lo + ghosts).tolist())] = array[(..., *inner)]
            offset = line.end() + array.nbytes
    return found
