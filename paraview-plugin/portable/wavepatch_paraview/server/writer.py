"""Save Data, from one process. The methods in capitals are named by writer.xml.in."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from vtkmodules.util.vtkAlgorithm import VTKPythonAlgorithmBase
from vtkmodules.vtkCommonDataModel import VTK_3D_EXTENT, vtkDataObject
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Pipeline

from .. import partner
from .._errors import Error, InvalidArgumentError, StorageError, UnsupportedError
from . import ranks
from .describing import describe
from .routes import Output


def _setter(name: str) -> Callable[..., None]:
    def set_property(self: Writer, value: Any) -> None:
        self.properties[name] = value

    return set_property


def _upstream_of(algorithm: Any) -> Iterator[Any]:
    for port in range(algorithm.GetNumberOfInputPorts()):
        for index in range(algorithm.GetNumberOfInputConnections(port)):
            producer = algorithm.GetInputAlgorithm(port, index)
            if producer is not None:
                yield producer
                yield from _upstream_of(producer)


def _reads_from(algorithm: Any, path: Path) -> bool:
    host = algorithm.host_of() if isinstance(algorithm, Output) else None
    source = Path(os.fsdecode(host.properties["path"])) if host else None
    return bool(source and source.exists()) and any(
        one.exists() and one.samefile(str(source)) for one in (path, path / "manifest.json")
    )


class Writer(VTKPythonAlgorithmBase):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(nInputPorts=1, nOutputPorts=0, inputType="vtkDataObject")
        self.properties: dict[str, Any] = {}
        self._options: dict[str, Any] = {}
        self._fields: list[str] = []
        self._field_options: list[tuple[str, str, Any]] = []
        self._error = ""
        self._asked_times: list[float | None] = []
        self._times: list[float | None] = []
        self._time: float | None = None
        self._input: dict[str, Any] | None = None

    SetFileName = _setter("path")
    SetPositionTolerance = _setter("position_tolerance")
    SetWriteTimeSteps = _setter("all_steps")
    SetAppend = _setter("append")
    SetOverwrite = _setter("overwrite")
    SetAllowGaps = _setter("allow_gaps")
    SetStep = _setter("first_step")

    def SetOption(self, name: str, text: str | None) -> None:
        self._options[name] = text

    def SetNumberOption(self, name: str, number: float) -> None:
        self._options[name] = [number]

    def AddToOption(self, name: str, number: float) -> None:
        self._options.setdefault(name, []).append(number)

    def ClearOption(self, name: str) -> None:
        self._options.pop(name, None)

    def AddField(self, name: str | None) -> None:
        self._fields += [name] if name else []

    def ClearFields(self) -> None:
        self._fields.clear()

    def SetFieldOption(self, field: str | None, name: str | None, text: str | None) -> None:
        self._field_options.append((field or "", name or "", text or ""))

    def ClearFieldOptions(self) -> None:
        self._field_options.clear()

    def AddTime(self, time: float) -> None:
        self._asked_times.append(time)

    def ClearTimes(self) -> None:
        self._asked_times = []

    def GetErrorMessage(self) -> str:
        return self._error

    def ProcessRequest(self, request: Any, inputs: Any, _outputs: Any) -> int:
        """Write() only updates through the pipeline, and writes outside it."""
        port = inputs[0].GetInformationObject(0)
        asks_for_extent = request.Has(Pipeline.REQUEST_UPDATE_EXTENT())
        if self._time is not None and (
            asks_for_extent or request.Has(Pipeline.REQUEST_UPDATE_TIME())
        ):
            port.Set(Pipeline.UPDATE_TIME_STEP(), self._time)
        if asks_for_extent and port.Has(Pipeline.WHOLE_EXTENT()):
            port.Set(Pipeline.UPDATE_EXTENT(), port.Get(Pipeline.WHOLE_EXTENT()), 6)
        return 1

    def Write(self) -> None:
        self._error = ""
        try:
            self._write()
        except (Error, MemoryError) as error:
            self._error = str(error)
            if ranks.piece_of_this_process()[0] == 0:
                path = self.properties["path"]
                partner.report_error("WavePatchWriter", f"Cannot write {path!r}: {error}")
        finally:
            self._time = self._input = None

    def _write(self) -> None:
        own = self.properties
        if ranks.piece_of_this_process()[1] > 1:
            raise UnsupportedError(
                "this plugin saves from one process; use one rank, or the compiled plugin"
            )
        if not self.GetNumberOfInputConnections(0):
            raise InvalidArgumentError("the writer has no input")
        path = os.fsencode(own["path"] or "")
        if any(_reads_from(one, Path(os.fsdecode(path))) for one in _upstream_of(self)):
            raise InvalidArgumentError("it is the input; write to another dataset")
        self._times = self._asked_times or [None]
        if own["all_steps"]:
            self.UpdateInformation()
            self._times = list(self.GetInputInformation().Get(Pipeline.TIME_STEPS()) or [None])
        of_positions = [("position", "tolerance", [own["position_tolerance"]])]
        warnings = partner.call(
            "save",
            None,
            self,
            path=path,
            count=len(self._times),
            first_step=own["first_step"],
            fields=self._fields,
            options={name: value for name, value in self._options.items() if value},
            field_options=self._field_options + (of_positions if own["position_tolerance"] else []),
            **{name: bool(own[name]) for name in ("append", "overwrite", "allow_gaps")},
        ).result
        for warning in warnings:
            partner.warn("WavePatchWriter", warning)

    def input_of_step(self, index: int) -> tuple[float | None, dict[str, Any]]:
        self._time, self._input = self._times[index], None
        self.Modified()
        if not self.GetExecutive().Update():
            raise StorageError("the input could not be updated; an earlier message has the cause")
        data = self.GetInputDataObject(0, 0)
        self._require_whole(data)
        self._input = describe(data)
        self.UpdateProgress(index / len(self._times))
        information, key = data.GetInformation(), vtkDataObject.DATA_TIME_STEP()
        own_time = information.Get(key) if information.Has(key) else None
        return own_time if self._time is None else self._time, self._input

    def _require_whole(self, data: Any) -> None:
        """An algorithm that has failed leaves too little, and later updates succeed with that."""
        if not data.GetNumberOfElements(vtkDataObject.POINT):
            for one in _upstream_of(self):
                is_ours = isinstance(one, Output)
                if one.has_failed if is_ours else one.GetErrorCode():
                    name = "WavePatchReader" if is_ours else one.GetClassName()
                    raise StorageError(f"{name} failed; an earlier message has the cause")
            return
        whole = self.GetInputInformation().Get(Pipeline.WHOLE_EXTENT())
        held = data.GetExtent() if data.GetExtentType() == VTK_3D_EXTENT else None
        if self.properties["allow_gaps"] or not (whole and held):
            return
        if any(held[at] > whole[at] or held[at + 1] < whole[at + 1] for at in (0, 2, 4)):
            raise InvalidArgumentError(
                "the input's pieces do not reach its whole extent, as when a reader has failed; "
                "turn on AllowGaps to write what there is"
            )
