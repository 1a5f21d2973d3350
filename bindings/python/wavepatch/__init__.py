"""Compressed, multiresolution simulation output, as NumPy arrays.

    wavepatch.write("run.wvp", {"T": temperature}, tolerance=1e-3)
    plane = wavepatch.open("run.wvp")[-1]["T"][z, ::4, ::4]

Shapes and indices are in NumPy's order, [z, y, x]. World coordinates are in x, y, z order.
"""

from ._amr import AmrField, AmrMesh, Box
from ._cell_types import CellType
from ._curvilinear import Block, CurvilinearMesh
from ._dataset import Dataset, ReadStatistics, Step, open
from ._errors import (
    BusyError,
    DamagedError,
    Error,
    ExistsError,
    InvalidArgumentError,
    NotFoundError,
    OutOfMemoryError,
    StaleError,
    StorageError,
    UnsupportedError,
)
from ._field import Field, Grid
from ._info import FieldInfo, MeshFieldInfo
from ._library import serial as _serial
from ._measuring import Comparison, FieldComparison, FieldSweep, Slice, Sweep, Trial, compare, sweep
from ._output import (
    OutputAmr,
    OutputAmrField,
    OutputBlock,
    OutputCurvilinear,
    OutputField,
    OutputGrid,
    OutputParticles,
    OutputUnstructured,
    OutputVariable,
)
from ._particles import ParticleSet
from ._removing import Removal, remove
from ._unstructured import MeshPiece, UnstructuredMesh
from ._variable import Variable
from ._writing import Writer, WriteStatistics, write

__version__: str = _serial().call("version").result
__all__ = [
    "AmrField",
    "AmrMesh",
    "Block",
    "Box",
    "BusyError",
    "CellType",
    "Comparison",
    "CurvilinearMesh",
    "DamagedError",
    "Dataset",
    "Error",
    "ExistsError",
    "Field",
    "FieldComparison",
    "FieldInfo",
    "FieldSweep",
    "Grid",
    "InvalidArgumentError",
    "MeshFieldInfo",
    "MeshPiece",
    "NotFoundError",
    "OutOfMemoryError",
    "OutputAmr",
    "OutputAmrField",
    "OutputBlock",
    "OutputCurvilinear",
    "OutputField",
    "OutputGrid",
    "OutputParticles",
    "OutputUnstructured",
    "OutputVariable",
    "ParticleSet",
    "ReadStatistics",
    "Removal",
    "Slice",
    "StaleError",
    "Step",
    "StorageError",
    "Sweep",
    "Trial",
    "UnstructuredMesh",
    "UnsupportedError",
    "Variable",
    "WriteStatistics",
    "Writer",
    "compare",
    "open",
    "remove",
    "sweep",
    "write",
]
