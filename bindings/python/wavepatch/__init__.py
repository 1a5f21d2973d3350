"""Compressed, multiresolution simulation output, as NumPy arrays.

    wavepatch.write("run.wvp", {"T": temperature}, tolerance=1e-3)
    plane = wavepatch.open("run.wvp")[-1]["T"][z, ::4, ::4]

Shapes and indices are in NumPy's order, [z, y, x]. World coordinates are in x, y, z order.
"""

from ._amr import AmrField, AmrMesh, Box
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
from ._info import FieldInfo
from ._library import serial as _serial
from ._output import OutputAmr, OutputAmrField, OutputField, OutputGrid, OutputParticles
from ._particles import ParticleSet
from ._writing import Writer, WriteStatistics, write

__version__: str = _serial().call("version").result
__all__ = [
    "AmrField",
    "AmrMesh",
    "Box",
    "BusyError",
    "DamagedError",
    "Dataset",
    "Error",
    "ExistsError",
    "Field",
    "FieldInfo",
    "Grid",
    "InvalidArgumentError",
    "NotFoundError",
    "OutOfMemoryError",
    "OutputAmr",
    "OutputAmrField",
    "OutputField",
    "OutputGrid",
    "OutputParticles",
    "ParticleSet",
    "ReadStatistics",
    "StaleError",
    "Step",
    "StorageError",
    "UnsupportedError",
    "WriteStatistics",
    "Writer",
    "open",
    "write",
]
