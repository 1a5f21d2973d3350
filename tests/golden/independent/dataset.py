"""The manifest, the log and the steps."""

import json

import numpy as np

from .amr import SparseArray
from .curvilinear import blocks_of
from .files import DataFile
from .grids import Grid, PatchArray
from .particles import ParticleSet
from .primitives import checksum, from_bits, met
from .unstructured import UnstructuredMesh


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


def _shared_parts(root, mesh):
    """The folder and the record of each."""
    for shared in mesh["shared"]:
        folder = root / "steps/shared" / shared["folder"]
        text = (folder / "part.json").read_bytes()
        assert checksum(text) == int(shared["checksum"], 16)
        yield folder, _sealed_json(text)


def _read_arrays(folder, part, records, order, run_member="array"):
    def array_of(record):
        if "patches" in record:
            return SparseArray(record)
        return (Grid if "coordinates" in record else PatchArray)(record, order)

    arrays = [array_of(record) for record in records]
    for number, entry in enumerate(part["files"]):
        file = DataFile(folder / f"data-{number}.bin", entry)
        for run in entry["runs"]:
            arrays[run[run_member]].read_run(file, run)
        if len(entry["runs"]) > 1:
            met.add("several grids in a file")
    for field in (field for array in arrays for field in array.fields.values()):
        if "overview" in field.record:
            field.check_overview((folder / "overview.bin").read_bytes())
    return arrays


def _meshes(root, record):
    """The arrays and the tables of version 2, each with what its mesh says about it."""
    for mesh in record["meshes"]:
        about = dict(mesh["description"], name=mesh["name"], attributes=mesh["attributes"])
        for _, part in _shared_parts(root, mesh):
            about.update(part["description"])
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

        grids = _read_arrays(folder, record, grids, order, run_member)
        self.grids = {grid.record["name"]: grid for grid in grids if isinstance(grid, Grid)}
        self.sparse_arrays = [grid for grid in grids if isinstance(grid, SparseArray)]
        self.particles = {
            one["name"]: ParticleSet(folder, f"{prefix}-{i}", one) for i, one in enumerate(sets)
        }
        self.curvilinear, self.unstructured = {}, {}
        for mesh in record.get("meshes", ()):
            shared = list(_shared_parts(root, mesh))
            if mesh["kind"] == "unstructured":
                self.unstructured[mesh["name"]] = UnstructuredMesh(mesh, (folder, record), *shared)
            if mesh["kind"] == "curvilinear":
                [(its_folder, part)] = shared
                positions = _read_arrays(its_folder, part, part["arrays"], part["curve"])
                own = [grids[number] for number in mesh["arrays"]]
                self.curvilinear[mesh["name"]] = blocks_of(part["description"], own, positions)


class Dataset:
    """Reads everything at once, but decodes unstructured meshes only on demand."""

    def __init__(self, root):
        self.record = _sealed_json((root / "manifest.json").read_bytes())
        assert self.record["format"] == "wavepatch" and self.record["version"] in (1, 2)
        log = (root / f"steps-{self.record['log']}.txt").read_bytes()
        self.steps = [Step(root, log[97 * i :][:97], i) for i in range(self.record["steps"])]
        if len(self.steps) > 1:
            met.add("several steps")
