"""The Port of pipeline/host.hpp."""

from __future__ import annotations

import math
from typing import Any

from vtkmodules.vtkCommonDataModel import vtkDataObject
from vtkmodules.vtkCommonExecutionModel import vtkAlgorithm
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Pipeline

from ..data_sets import DataSets, new_data_object
from .amr import set_amr_blocks

# In the order of the library's Stage.
STAGES = [
    Pipeline.REQUEST_DATA_OBJECT(),
    Pipeline.REQUEST_INFORMATION(),
    Pipeline.REQUEST_TIME_DEPENDENT_INFORMATION(),
    Pipeline.REQUEST_UPDATE_EXTENT(),
    Pipeline.REQUEST_DATA(),
]


class Port:
    def __init__(self, information: Any, data_sets: DataSets) -> None:
        self._port = information
        self._data_sets = data_sets

    def request(self) -> tuple[float, int, int, int, Any]:
        port, time = self._port, Pipeline.UPDATE_TIME_STEP()
        return (
            port.Get(time) if port.Has(time) else -math.inf,
            Pipeline.GetUpdatePiece(port),
            max(Pipeline.GetUpdateNumberOfPieces(port), 1),
            Pipeline.GetUpdateGhostLevel(port),
            port.Get(Pipeline.UPDATE_EXTENT()) or [0, -1] * 3,
        )

    def set_type(self, class_name: str) -> None:
        current = vtkDataObject.GetData(self._port)
        if current is None or not current.IsA(class_name):
            self._port.Set(vtkDataObject.DATA_OBJECT(), new_data_object(class_name))

    def set_times(self, times: list[float]) -> None:
        self._port.Set(Pipeline.TIME_STEPS(), times, len(times))
        self._port.Set(Pipeline.TIME_RANGE(), [times[0], times[-1]], 2)
        self._port.Set(Pipeline.TIME_DEPENDENT_INFORMATION(), 1)

    def set_layout(
        self,
        extent: list[int] | None,
        origin: Any,
        spacing: Any,
        direction: Any,
        takes_pieces: bool,
    ) -> None:
        pieces = vtkAlgorithm.CAN_HANDLE_PIECE_REQUEST()
        extents = vtkAlgorithm.CAN_PRODUCE_SUB_EXTENT()
        self._port.Remove(extents if takes_pieces else pieces)
        self._port.Set(pieces if takes_pieces else extents, 1)
        if extent is None:
            self._port.Remove(Pipeline.WHOLE_EXTENT())
            self._port.Remove(Pipeline.UPDATE_EXTENT())
            return
        self._port.Set(Pipeline.WHOLE_EXTENT(), extent, 6)
        self._port.Set(Pipeline.UNRESTRICTED_UPDATE_EXTENT(), 1)
        self._port.Set(vtkDataObject.ORIGIN(), origin, 3)
        self._port.Set(vtkDataObject.SPACING(), spacing, 3)
        self._port.Set(vtkDataObject.DIRECTION(), direction, 9)

    def request_whole_extent(self) -> None:
        whole = self._port.Get(Pipeline.WHOLE_EXTENT())
        if whole and self._port.Has(Pipeline.UPDATE_EXTENT()):
            self._port.Set(Pipeline.UPDATE_EXTENT(), whole, 6)

    def set_data(self, parts: list[dict[str, Any]], time: float) -> None:
        data = vtkDataObject.GetData(self._port)
        data.Initialize()
        if parts and data.IsA("vtkOverlappingAMR"):
            set_amr_blocks(data, parts, self._data_sets)
        elif data.IsA("vtkPartitionedDataSet"):
            for index, part in enumerate(parts):
                data.SetPartition(index, self._data_sets.make(part))
        elif parts:
            data.ShallowCopy(self._data_sets.make(parts[0]))
        data.GetInformation().Set(vtkDataObject.DATA_TIME_STEP(), time)

    def set_partition_count(self, count: int) -> None:
        vtkDataObject.GetData(self._port).SetNumberOfPartitions(count)
