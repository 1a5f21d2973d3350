"""The Host of pipeline/host.hpp, which has the reader's properties."""

from __future__ import annotations

import itertools
import os
import weakref
from typing import Any

from paraview.modules.vtkRemotingCore import vtkProcessModule
from vtkmodules.vtkCommonCore import vtkDataArraySelection, vtkStringArray

from .. import partner
from .._library import Reply
from ..data_sets import DataSets
from . import ranks
from .port import STAGES, Port


def _corners_of(function: Any) -> list[Any]:
    """Of a box, which its widget may have turned."""
    if function is None or not function.IsA("vtkBox"):
        return []
    bounds = [0.0] * 6
    function.GetBounds(bounds)
    corners = list(itertools.product(bounds[0:2], bounds[2:4], bounds[4:6]))
    turn = function.GetTransform()
    return corners if turn is None else [turn.GetInverse().TransformPoint(c) for c in corners]


class Host:
    def __init__(self, algorithm: Any) -> None:
        self._algorithm = weakref.proxy(algorithm)
        self._reader = partner.library().call("new_reader")
        self.data_sets = DataSets()
        self.properties: dict[str, Any] = {
            "path": "",
            "urls_with_secrets": {},
            "grid": "",
            "particles": "",
            "progressive": False,
            "level": 0,
            "fraction": 1.0,
            "refinement": -1,
            "resample": False,
            "point_values": False,
            "use_region": False,
            "region": [0, -1] * 3,
            "fill_as_nan": True,
            "memory_budget": 1024.0,
            "pixels_per_cell": 1.0,
            "refine_region": None,
            "confine_to_values": False,
            "value_field": "",
            "value_interval": [0.0, 0.0],
        }
        self.names = {name: vtkStringArray() for name in ("grids", "particle_sets", "fields")}
        # For point, cell and particle arrays, which is how the library numbers their kinds.
        self.array_lists = [vtkDataArraySelection() for _ in range(3)]
        self.is_listing_arrays = False
        self.wants_new_arrays: list[bool] | None = None

    def call(self, name: str, **arguments: Any) -> Reply:
        return partner.call(name, self._reader, self, ranks, **arguments)

    def answer(self, output: Reply, request: Any, ports: Any) -> dict[str, Any]:
        """Has one of the library's outputs answer a request of the pipeline."""
        stage = next((index for index, key in enumerate(STAGES) if request.Has(key)), None)
        if stage is None:
            return {"answered": True}
        port = Port(ports.GetInformationObject(0), self.data_sets)
        result: dict[str, Any] = partner.call(
            "answer", output, port, self, ranks, stage=stage
        ).result
        self.data_sets.keep_only(result["keys"])
        return result

    def settings(self) -> dict[str, Any]:
        own = self.properties
        values = [own["value_field"] or "", *own["value_interval"]]
        as_they_are = "level", "refinement", "fraction", "memory_budget", "pixels_per_cell"
        return {name: own[name] for name in as_they_are} | {
            "location": os.fsencode(own["urls_with_secrets"].get(own["path"]) or own["path"]),
            "grid": own["grid"] or "",
            "particles": own["particles"] or "",
            "progressive": bool(own["progressive"]),
            "resample": bool(own["resample"]),
            "point_values": bool(own["point_values"]),
            "fill_as_nan": bool(own["fill_as_nan"]),
            "region": own["region"] if own["use_region"] else None,
            "refine_corners": _corners_of(own["refine_region"]),
            "refine_values": values if own["confine_to_values"] else None,
            # There is no progress in this mode, so the proxy cannot keep the picture from filters.
            "always_whole": bool(vtkProcessModule.GetSymmetricMPIMode()),
        }

    def list_meshes(self, grids: list[str], particle_sets: list[str]) -> None:
        for key, names in ("grids", grids), ("particle_sets", particle_sets), ("fields", []):
            self.names[key].Initialize()
            for name in names:
                self.names[key].InsertNextValue(name)

    def list_array(self, kind: int, name: str) -> bool:
        if self.wants_new_arrays is None:
            # If a script has named some arrays before any was listed, it wants only those.
            self.wants_new_arrays = [not one.GetNumberOfArraysEnabled() for one in self.array_lists]
        self.is_listing_arrays = True
        self.array_lists[kind].AddArray(name, self.wants_new_arrays[kind])
        self.is_listing_arrays = False
        if self.names["fields"].LookupValue(name) < 0:
            self.names["fields"].InsertNextValue(name)
            self.names["fields"].DataChanged()
        return bool(self.array_lists[kind].ArrayIsEnabled(name))

    def update_data_object(self) -> None:
        self._algorithm.UpdateDataObject()

    def picture_has_changed(self) -> None:
        self._algorithm.picture_has_changed()

    def report_error(self, message: str) -> None:
        partner.report_error("WavePatchReader", message)

    def warn(self, message: str) -> None:
        partner.warn("WavePatchReader", message)
