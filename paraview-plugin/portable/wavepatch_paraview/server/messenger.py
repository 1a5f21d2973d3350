"""Takes what the client tells a reader on the server.

Python cannot call the server directly, and a property of the reader itself would make all that
follows it run again. So the messages are a property of this algorithm, which has no output.
"""

from __future__ import annotations

import json
import math
from typing import Any

from paraview.modules.vtkRemotingCore import vtkProcessModule
from vtkmodules.util.vtkAlgorithm import VTKPythonAlgorithmBase
from vtkmodules.vtkCommonCore import vtkIdList
from vtkmodules.vtkCommonDataModel import vtkDataObject

from . import ranks
from .routes import active_part_of


def _object_of(proxy_id: int) -> Any:
    """Its vtkSIProxy, unless it has none on this server."""
    return vtkProcessModule.GetProcessModule().GetSession().GetSIObject(proxy_id)


def _find(mesh: Any, index: int, is_cell: bool) -> list[float] | None:
    """Where a point or the centre of a cell is, and how far the exact data may have its own."""
    if mesh is None or index >= (mesh.GetNumberOfCells() if is_cell else mesh.GetNumberOfPoints()):
        return None
    ids = vtkIdList()
    (mesh.GetCellPoints if is_cell else mesh.GetPointCells)(index, ids)
    around = [ids.GetId(place) for place in range(ids.GetNumberOfIds())]
    corners = [mesh.GetPoint(point) for point in (around if is_cell else [index])]
    position = [sum(along) / len(corners) for along in zip(*corners)]
    distance = 1e-6 * math.hypot(*position)
    # A coarse slice or contour has points that the exact one lacks.
    for cell in [] if is_cell else around:
        distance = max(distance, math.sqrt(mesh.GetCell(cell).GetLength2()) / 2)
    return [*position, distance]


class Messenger(VTKPythonAlgorithmBase):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(nInputPorts=0, nOutputPorts=0)
        self._answer: Any = None

    def Receive(self, message: str | None) -> None:
        self._answer = None
        if message:
            method, proxy_id, *arguments = json.loads(message)
            proxy = _object_of(proxy_id)
            if proxy is not None and proxy.GetVTKObject() is not None:
                self._answer = getattr(self, f"_{method}")(proxy, *arguments)

    def GetAnswer(self) -> str:
        return json.dumps(self._answer)

    def _set_secrets(self, reader: Any, url: dict[str, str]) -> None:
        reader.GetVTKObject().set_urls_with_secrets({url["bare"]: url["with_secrets"]})

    def _set_routes(
        self, reader: Any, routes: list[tuple[int, int, str]], time: float | None
    ) -> None:
        found = [(_object_of(consumer), port, need) for consumer, port, need in routes]
        reader.GetVTKObject().routes.connect(found, reader.GetOutputPort(0))
        reader.GetVTKObject().routes.share_time(reader.GetOutputPort(0), time)

    def _drop_outputs(self, proxy: Any) -> None:
        algorithm = proxy.GetVTKObject()
        for port in range(algorithm.GetNumberOfOutputPorts()):
            algorithm.GetOutputInformation(port).Remove(vtkDataObject.DATA_OBJECT())
        algorithm.Modified()

    def _set_scene(self, reader: Any, scene: str) -> None:
        reader.GetVTKObject().host.call("set_scene", scene=scene)

    def _refine_for(self, reader: Any, seconds: float) -> None:
        host = reader.GetVTKObject().host
        host.data_sets.keep_only(host.call("refine_for", seconds=seconds).result)

    def _mark_modified(self, representation: Any) -> None:
        representation.GetVTKObject().MarkModified()

    def _locate(
        self, representation: Any, block: int, process: int, index: int, is_cell: bool
    ) -> list[float] | None:
        mesh = active_part_of(representation.GetVTKObject()).GetInputDataObject(0, 0)
        if mesh is not None and mesh.IsA("vtkCompositeDataSet"):
            mesh = mesh.GetDataSet(block)
        found = _find(mesh, index, is_cell) if process == ranks.piece_of_this_process()[0] else None
        *theirs, is_found = ranks.gather([*found, 1] if found else [0] * 5)[5 * process :][:5]
        return theirs if is_found else None
