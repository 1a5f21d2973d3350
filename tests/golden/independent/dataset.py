"""The manifest, the log and the steps."""

import json

import numpy as np

from .amr import SparseArray
from .files import DataFile
from .grids import Grid
from .particles import ParticleSet
from .primitives import checksum, from_bits, met


def _sealed_json(data):
    assert data[:14] == b'{"checksum": "' and int(data[14:30], 16) == checksum(data[30:])
    return json.loads(data)


def attributes(record):
    def value(stored):
        met.add(f"attribute as {type(stored).__name__}")
        if isinstance(stored, dict):
            return float(from_bits(int(stored["float64"], 16), np.dtype("<f8")))
        return stored

    return {name: value(stored) for name, stored in record["attributes"].items()}


def _meshes(root, record):
    """The arrays and the tables of version 2, each with what its mesh says about it."""
    for mesh in record["meshes"]:
        about = dict(mesh["description"], name=mesh["name"], attributes=mesh["attributes"])
        for shared in mesh["shared"]:
            text = (root / "steps/shared" / shared["folder"] / "part.json").read_bytes()
            assert checksum(text) == int(shared["checksum"], 16)
            about.update(_sealed_json(text)["description"])
        for storage in "arrays", "tables":
            for place, number in enumerate(mesh[storage]):
                record[storage][number].update(about)
                if mesh["kind"] == "amr":
                    record[storage][number]["own_nodal"] = about["nodal"][place]
    return record["arrays"], record["tables"]


class Step:
    def __init__(self, root, line, index):
        assert int(line[80:96], 16) == checksum(line[:80], index) and line[96:] == b"\n"
        self.number, self.time = int(line[:20]), float(line[20:45])
        folder = root / "steps" / f"{self.number:06}-{line[46:62].decode()}"
        text = (folder / "step.json").read_bytes()
        assert checksum(text) == int(line[63:79], 16)
        self.record = record = _sealed_json(text)
        assert (record["step"], record["time"]) == (self.number, self.time)
        met.add(f"layout {record['layout']}")
        if "version" in record:
            grids, sets = _meshes(root, record)
            order, run_member, prefix = record["curve"], "array", "table"
        else:
            grids, sets = record["grids"], record["particles"]
            order, run_member, prefix = record["order"], "grid", "particles"

        grids = [SparseArray(grid) if "patches" in grid else Grid(grid, order) for grid in grids]
        for number, entry in enumerate(record["files"]):
            file = DataFile(folder / f"data-{number}.bin", entry)
            for run in entry["runs"]:
                grids[run[run_member]].read_run(file, run)
            if len(entry["runs"]) > 1:
                met.add("several grids in a file")
        for field in (field for grid in grids for field in grid.fields.values()):
            if "overview" in field.record:
                field.check_overview((folder / "overview.bin").read_bytes())
        self.grids = {grid.record["name"]: grid for grid in grids if isinstance(grid, Grid)}
        self.sparse_arrays = [grid for grid in grids if isinstance(grid, SparseArray)]
        self.particles = {
            one["name"]: ParticleSet(folder, f"{prefix}-{i}", one) for i, one in enumerate(sets)
        }


class Dataset:
    """Reads everything at once."""

    def __init__(self, root):
        self.record = _sealed_json((root / "manifest.json").read_bytes())
        assert self.record["format"] == "wavepatch" and self.record["version"] in (1, 2)
        log = (root / f"steps-{self.record['log']}.txt").read_bytes()
        self.steps = [Step(root, log[97 * i :][:97], i) for i in range(self.record["steps"])]
        if len(self.steps) > 1:
            met.add("several steps")
