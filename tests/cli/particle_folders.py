"""Particles as a dictionary of arrays, and as a folder of .npy files."""

import json
from pathlib import Path

import numpy as np
from programs import wavepatch


def save(folder, arrays):
    Path(folder).mkdir()
    for name, values in arrays.items():
        np.save(Path(folder, f"{name}.npy"), values)


def load(folder):
    return {path.stem: np.load(path) for path in Path(folder).glob("*.npy")}


def cloud(count=20000, dimensions=3):
    """Clustered, with ids that a float64 cannot hold."""
    random = np.random.default_rng(count)
    return {
        "position": random.random((count, dimensions), "f4") ** 3,
        "id": np.arange(count, dtype="u8") + np.uint64(2**63),
        "mass": random.integers(10, size=count).astype("f4") / np.float32(10),
        "velocity": random.normal(size=(count, 3)),
    }


def extract(dataset, *options, name="p", ranks=None):
    """The particles, and what --json says."""
    words = "--particles", name, "--overwrite", "--json", *options
    report = json.loads(wavepatch("extract", dataset, "out", *words, ranks=ranks).stdout)
    return load("out"), report


def records(arrays, keep=slice(None)):
    """The bytes of each particle, sorted: order does not count, but what goes together does."""
    count = len(arrays["position"])
    columns = [
        np.ascontiguousarray(values, values.dtype.newbyteorder("<")).reshape(-1).view("u1")
        for _, values in sorted(arrays.items())
    ]
    rows = np.hstack([c.reshape(count, len(c) // max(count, 1)) for c in columns])
    return sorted(row.tobytes() for row in rows[keep])


def assert_same(found, expected, keep=slice(None)):
    def forms(arrays):
        return {name: (values.dtype.name, values.shape[1:]) for name, values in arrays.items()}

    assert forms(found) == forms(expected)
    same = records(found) == records(expected, keep)
    assert same
