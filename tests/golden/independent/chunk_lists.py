"""Chunk lists, and the lists of integers in their streams."""

import numpy as np

from .files import DataFile
from .primitives import unzigzag


class ChunkList:
    """`streams` has the bytes and `ranges` the ranges, both by stream and then by chunk."""

    def __init__(self, folder, part, number):
        record = part["chunk_lists"][number]
        self.streams = [[] for _ in record["streams"]]
        self.ranges = [[] for _ in record["streams"]]
        for place, entry in enumerate(record["files"]):
            file = DataFile(folder / f"chunks-{number}-{place}.bin", entry)
            for stream, each in enumerate(record["streams"]):
                self.streams[stream] += file.chunks(entry["count"])
                self.ranges[stream] += file.ranges_of_chunks(entry["count"], each)


def signed(number):
    """The number that zigzags to this one."""
    return number >> 1 ^ -(number & 1)


def planes(cursor, count):
    columns = np.zeros((count, 8), np.uint8)
    for plane in range(cursor.byte()):
        columns[:, plane] = np.frombuffer(cursor.packed(count), np.uint8)
    return columns.view("<u8")[:, 0]


def differences(cursor, count, dtype):
    """The integers' bits, as values of `dtype`."""
    if count == 0:
        return np.empty(0, dtype)
    first = np.array([cursor.varint()], np.uint64)
    sums = np.cumsum(unzigzag(np.concatenate([first, planes(cursor, count - 1)])))
    return sums.astype(f"<u{np.dtype(dtype).itemsize}").view(dtype)
