"""The ranks that read the pieces of one request together."""

from __future__ import annotations

import platform
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from paraview.modules.vtkRemotingCore import vtkProcessModule
from vtkmodules.vtkCommonCore import vtkDoubleArray
from vtkmodules.vtkParallelCore import vtkMultiProcessController

from ._errors import StorageError


def _of_all_ranks(pieces: int, value: float) -> list[float]:
    ranks = vtkMultiProcessController.GetGlobalController()
    # In symmetric mode, a script may update the reader on some ranks alone.
    alone = vtkProcessModule.GetSymmetricMPIMode() or ranks is None or pieces == 1
    if alone or ranks.GetNumberOfProcesses() != pieces:
        return [value]
    mine, everyones = vtkDoubleArray(), vtkDoubleArray()
    mine.InsertNextValue(value)
    ranks.AllGather(mine, everyones)
    return [everyones.GetValue(rank) for rank in range(pieces)]


def ranks_on_this_node(pieces: int) -> int:
    node = zlib.crc32(platform.node().encode())
    return _of_all_ranks(pieces, node).count(node)


@contextmanager
def failing_together(pieces: int) -> Iterator[None]:
    """A rank that failed alone would skip the filters that follow, and the others would wait."""
    failed = True
    try:
        yield
        failed = False
    finally:
        any_failed = any(_of_all_ranks(pieces, failed))
    if any_failed:
        raise StorageError("another rank could not read its piece")
