"""The reader's algorithm. The methods in capitals are named by reader.xml."""

from __future__ import annotations

import json
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import Any

from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Pipeline

from .host import Host
from .port import Port
from .routes import Output, Routes


def _setter(name: str) -> Callable[..., None]:
    def set_property(self: Reader, *values: Any) -> None:
        value = values[0] if len(values) == 1 else list(values)
        if self.host.properties[name] != value:
            self.host.properties[name] = value
            self.properties_have_changed()

    return set_property


class Reader(Output):
    def __init__(self) -> None:
        super().__init__()
        self.host = Host(self)
        self.routes = Routes(self.host)
        self.take(self.host, self.host.call("own_output"))
        self._region_observer = 0
        for arrays in self.host.array_lists:
            self._observe(arrays, Reader._on_arrays_chosen)

    SetGridName = _setter("grid")
    SetParticleSetName = _setter("particles")
    SetProgressive = _setter("progressive")
    SetLevel = _setter("level")
    SetRefinement = _setter("refinement")
    SetResample = _setter("resample")
    SetPointValues = _setter("point_values")
    SetFraction = _setter("fraction")
    SetUseRegion = _setter("use_region")
    SetRegion = _setter("region")
    SetFillAsNaN = _setter("fill_as_nan")
    SetMemoryBudget = _setter("memory_budget")
    SetPixelsPerCell = _setter("pixels_per_cell")
    SetConfineToValues = _setter("confine_to_values")
    SetValueField = _setter("value_field")
    SetValueInterval = _setter("value_interval")
    set_urls_with_secrets = _setter("urls_with_secrets")

    def SetFileName(self, path: str | None) -> None:
        if self.host.properties["path"] != (path or ""):
            self.host.properties["path"] = path or ""
            if self.host.wants_new_arrays is not None:
                self.host.wants_new_arrays = [True] * 3
            self.properties_have_changed()

    def SetRefineRegion(self, function: Any) -> None:
        before, self.host.properties["refine_region"] = (
            self.host.properties["refine_region"],
            function,
        )
        if before is not None:
            before.RemoveObserver(self._region_observer)
        if function is not None:
            self._region_observer = self._observe(function, Reader.picture_has_changed)
        self.picture_has_changed()

    def Reload(self) -> None:
        self.host.call("reload")
        self.properties_have_changed()

    def CanReadFile(self, path: str) -> int:
        """Other programs have files named manifest.json too."""
        if Path(path).name != "manifest.json":
            return 1
        try:
            with Path(path).open("rb") as manifest:
                return int(b'{"checksum": ' in manifest.read(16))
        except OSError:
            return 0

    def GetPointDataArraySelection(self) -> Any:
        return self.host.array_lists[0]

    def GetCellDataArraySelection(self) -> Any:
        return self.host.array_lists[1]

    def GetParticleArraySelection(self) -> Any:
        return self.host.array_lists[2]

    def GetGridNames(self) -> Any:
        return self.host.names["grids"]

    def GetParticleSetNames(self) -> Any:
        return self.host.names["particle_sets"]

    def GetFieldNames(self) -> Any:
        return self.host.names["fields"]

    def GetHasParticles(self) -> int:
        return int(self.GetParticleSetNames().GetNumberOfValues() > 0)

    def GetLevelRange(self) -> list[int]:
        return [0, self.host.call("grid_size").result["max_level"]]

    def GetRefinementRange(self) -> list[int]:
        return [-1, self.host.call("grid_size").result["refinements"] - 1]

    def GetHasAmr(self) -> int:
        return int(self.GetRefinementRange()[1] >= 0)

    def GetGridExtent(self) -> list[int]:
        return list(self.host.call("grid_size").result["extent"])

    def GetStatus(self) -> str:
        return str(self.host.call("reader_status").result)

    def GetSummary(self) -> str:
        words = json.loads(self.GetStatus())["text"]
        lines = (words[topic] for topic in ("resolution", "activity", "levels", "tolerances"))
        return "\n".join(filter(None, lines))

    def ProcessRequest(self, request: Any, inputs: Any, outputs: Any) -> int:
        if self.host.properties["path"] or request.Has(Pipeline.REQUEST_DATA()):
            return super().ProcessRequest(request, inputs, outputs)
        # It comes from the Sources menu, and its URL is yet to be typed.
        Port(outputs.GetInformationObject(0), self.host.data_sets).set_type("vtkImageData")
        return 1

    def properties_have_changed(self) -> None:
        self.Modified()
        self.routes.modify(only_picture=False)

    def picture_has_changed(self) -> None:
        self.Modified()
        self.routes.modify(only_picture=True)

    def _on_arrays_chosen(self) -> None:
        if not self.host.is_listing_arrays:
            self.properties_have_changed()

    def _observe(self, subject: Any, method: Callable[[Reader], None]) -> int:
        """Without keeping the reader alive."""
        this = weakref.ref(self)

        def on_modified(*_: Any) -> None:
            if reader := this():
                method(reader)

        return int(subject.AddObserver("ModifiedEvent", on_modified))
