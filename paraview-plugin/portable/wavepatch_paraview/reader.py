"""The reader: one level, region or fraction of a mesh. Its methods are named by reader.xml."""

from __future__ import annotations

import json
import math
import os
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import Any

from vtkmodules import vtkCommonDataModel
from vtkmodules.util.vtkAlgorithm import VTKPythonAlgorithmBase
from vtkmodules.vtkCommonCore import vtkOutputWindow, vtkStringArray
from vtkmodules.vtkCommonDataModel import vtkDataObject
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Pipeline

from ._errors import Error, InvalidArgumentError
from ._library import Reply
from .arrays import ArrayLists
from .meshes import fill_grid, fill_particles
from .ranks import failing_together, ranks_on_this_node
from .system import free_memory, library

NO_EXTENT = [0, -1, 0, -1, 0, -1]


def _setter(name: str) -> Callable[..., None]:
    def set_property(self: Reader, *values: Any) -> None:
        value = values[0] if len(values) == 1 else list(values)
        if self._settings[name] != value:
            self._settings[name] = value
            self.Modified()

    return set_property


def _strings(texts: list[str]) -> Any:
    array = vtkStringArray()
    for text in texts:
        array.InsertNextValue(text)
    return array


def _requested_time(output: Any) -> float:
    key = Pipeline.UPDATE_TIME_STEP()
    return float(output.Get(key)) if output.Has(key) else -math.inf


class Reader(VTKPythonAlgorithmBase):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(nInputPorts=0, nOutputPorts=1, outputType="vtkDataObject")
        self._path = ""
        self._settings: dict[str, Any] = {
            "grid": "",
            "particles": "",
            "progressive": False,
            "level": 0,
            "fraction": 1.0,
            "use_region": False,
            "region": NO_EXTENT,
            "fill_as_nan": True,
        }
        this = weakref.ref(self)
        self._arrays = ArrayLists(lambda: reader.Modified() if (reader := this()) else None)
        self._timeline: Reply | None = None
        self._names = {"grids": _strings([]), "particle_sets": _strings([])}
        self._grid: dict[str, Any] = {}
        self._announced_extents: list[list[int]] = []
        self._status: dict[str, Any] = {}
        self._last_error = ""
        self._warnings: set[str] = set()

    SetGridName = _setter("grid")
    SetParticleSetName = _setter("particles")
    SetProgressive = _setter("progressive")
    SetLevel = _setter("level")
    SetFraction = _setter("fraction")
    SetUseRegion = _setter("use_region")
    SetRegion = _setter("region")
    SetFillAsNaN = _setter("fill_as_nan")

    def SetFileName(self, path: str | None) -> None:
        if self._path != (path or ""):
            self._path = path or ""
            self._arrays.want_new_arrays()
            self.Reload()

    def Reload(self) -> None:
        self._timeline = None
        self.Modified()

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
        return self._arrays.lists[0]

    def GetCellDataArraySelection(self) -> Any:
        return self._arrays.lists[1]

    def GetParticleArraySelection(self) -> Any:
        return self._arrays.lists[2]

    def GetGridNames(self) -> Any:
        return self._names["grids"]

    def GetParticleSetNames(self) -> Any:
        return self._names["particle_sets"]

    def GetHasParticles(self) -> int:
        return int(self._names["particle_sets"].GetNumberOfValues() > 0)

    def GetLevelRange(self) -> list[int]:
        return [0, self._grid.get("max_level", 0)]

    def GetGridExtent(self) -> list[int]:
        return list(self._grid.get("grid_extent", NO_EXTENT))

    def GetStatus(self) -> str:
        read = self._timeline.call("timeline_bytes_read").result if self._timeline else 0
        return json.dumps({**self._status, "bytes_read": read, "done": True})

    def ProcessRequest(self, request: Any, _inputs: Any, outputs: Any) -> int:
        output = outputs.GetInformationObject(0)
        if request.Has(Pipeline.REQUEST_DATA_OBJECT()):
            # There is an output even if the dataset cannot be opened, since ParaView relies on one.
            self._last_error = ""
            self._set_output_type(output, "vtkImageData", only_if_missing=True)
            self._attempt(self._open, output)
            return 1
        stages = [
            (Pipeline.REQUEST_INFORMATION(), self._describe_dataset),
            (Pipeline.REQUEST_TIME_DEPENDENT_INFORMATION(), self._describe_requested_step),
            (Pipeline.REQUEST_UPDATE_EXTENT(), self._follow_whole_extent),
            (Pipeline.REQUEST_DATA(), self._read),
        ]
        return int(all(self._attempt(stage, output) for key, stage in stages if request.Has(key)))

    def _attempt(self, stage: Callable[[Any], None], output: Any) -> bool:
        """ParaView would print a traceback on every rank, and again for every stage."""
        try:
            stage(output)
        except (Error, MemoryError) as error:
            message = str(error) or "out of memory; choose a higher Level or fewer arrays"
            if message != self._last_error:
                vtkOutputWindow.GetInstance().DisplayErrorText(f"WavePatchReader: {message}\n")
            self._last_error = message
            return False
        return True

    @staticmethod
    def _set_output_type(output: Any, name: str, only_if_missing: bool = False) -> None:
        current = vtkDataObject.GetData(output)
        if current is None or not (only_if_missing or current.IsA(name)):
            # In ParaView 5.11, what vtkDataObjectTypes makes is never freed.
            output.Set(vtkDataObject.DATA_OBJECT(), getattr(vtkCommonDataModel, name)())

    def _mesh_names(self) -> dict[str, str]:
        return {name: self._settings[name] or "" for name in ("grid", "particles")}

    def _open(self, output: Any) -> None:
        if not self._path:
            raise InvalidArgumentError("FileName is not set")
        if self._timeline is None:
            self._timeline = library().call("open_timeline", path=os.fsencode(self._path))
            self._names = {name: _strings(self._timeline.result[name]) for name in self._names}
        self._arrays.add(self._timeline.result["arrays"])
        kind = self._timeline.call("output_type", **self._mesh_names()).result
        self._set_output_type(output, kind)

    def _opened(self) -> Reply:
        if self._timeline is None:
            raise InvalidArgumentError(self._last_error)
        return self._timeline

    def _open_mesh(self, time: float | None) -> Reply:
        settings = self._settings
        # As in a state file of the compiled plugin. What is measured then has full resolution.
        if settings["progressive"]:
            settings = settings | {"level": 0, "fraction": 1.0, "use_region": False}
        mesh = self._opened().call(
            "open_mesh",
            time=time,
            level=settings["level"],
            fraction=settings["fraction"],
            region=settings["region"] if settings["use_region"] else None,
            fill_as_nan=bool(settings["fill_as_nan"]),
            **self._mesh_names(),
            **self._arrays.choice(),
        )
        self._arrays.add(mesh.result["arrays"])
        for warning in set(mesh.result["warnings"]) - self._warnings:
            self._warnings.add(warning)
            vtkOutputWindow.GetInstance().DisplayWarningText(f"WavePatchReader: {warning}\n")
        return mesh

    def _describe_dataset(self, output: Any) -> None:
        """The step is not known yet. Some filters crop to the extent that they hear of now, so it
        is the larger one of the first and the last step."""
        times = self._opened().call("timeline_times").result
        output.Set(Pipeline.TIME_STEPS(), times, len(times))
        output.Set(Pipeline.TIME_RANGE(), [times[0], times[-1]], 2)
        output.Set(Pipeline.TIME_DEPENDENT_INFORMATION(), 1)
        self._announced_extents = []
        self._describe(self._open_mesh(None).result, output)

    def _describe_requested_step(self, output: Any) -> None:
        self._describe(self._open_mesh(_requested_time(output)).result, output)

    def _describe(self, mesh: dict[str, Any], output: Any) -> None:
        if vtkDataObject.GetData(output).IsA("vtkPolyData"):
            output.Remove(Pipeline.WHOLE_EXTENT())
            output.Remove(Pipeline.UPDATE_EXTENT())
            output.Remove(self.CAN_PRODUCE_SUB_EXTENT())
            output.Set(self.CAN_HANDLE_PIECE_REQUEST(), 1)
            return
        if "extent" in mesh:
            self._grid = mesh
            output.Set(vtkDataObject.ORIGIN(), mesh["origin"], 3)
            output.Set(vtkDataObject.SPACING(), mesh["spacing"], 3)
        extent = mesh.get("extent", NO_EXTENT)
        if extent not in self._announced_extents:
            self._announced_extents.append(extent)
        output.Set(Pipeline.WHOLE_EXTENT(), extent, 6)
        output.Set(Pipeline.UNRESTRICTED_UPDATE_EXTENT(), 1)
        output.Remove(self.CAN_HANDLE_PIECE_REQUEST())
        output.Set(self.CAN_PRODUCE_SUB_EXTENT(), 1)

    def _follow_whole_extent(self, output: Any) -> None:
        """A consumer that asks for all of another step's extent means all of this step's."""
        requested, whole = output.Get(Pipeline.UPDATE_EXTENT()), output.Get(Pipeline.WHOLE_EXTENT())
        if requested and whole and list(requested) in self._announced_extents:
            output.Set(Pipeline.UPDATE_EXTENT(), whole, 6)

    def _read(self, output: Any) -> None:
        pieces = max(Pipeline.GetUpdateNumberOfPieces(output), 1)
        # Each array is copied.
        most_bytes = free_memory() / ranks_on_this_node(pieces) / 2
        try:
            with failing_together(pieces):
                self._read_piece(pieces, most_bytes, output)
        except BaseException:
            vtkDataObject.GetData(output).Initialize()
            raise

    def _read_piece(self, pieces: int, most_bytes: float, output: Any) -> None:
        data = vtkDataObject.GetData(output)
        data.Initialize()
        mesh = self._open_mesh(_requested_time(output))
        data.GetInformation().Set(vtkDataObject.DATA_TIME_STEP(), mesh.result["time"])
        block = mesh.call(
            "read_mesh",
            extent=output.Get(Pipeline.UPDATE_EXTENT()) or NO_EXTENT,
            piece=(Pipeline.GetUpdatePiece(output), pieces),
            with_coordinates=bool(data.IsA("vtkRectilinearGrid")),
            most_bytes=most_bytes,
            is_progressive=bool(self._settings["progressive"]),
        )
        self._status = {"step": mesh.result["step"]}
        if block.result is None:
            return
        self._status["stored_bytes"] = sum(one["stored_bytes"] for one in block.result["arrays"])
        (fill_particles if data.IsA("vtkPolyData") else fill_grid)(data, block)
