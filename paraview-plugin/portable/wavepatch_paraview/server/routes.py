"""Connects each consumer of a reader to an output that meets its need.

ParaView connects them all to the reader's one output. The proxies, and so the pipeline browser and
state files, know nothing of the others.
"""

from __future__ import annotations

import weakref
from typing import Any

from paraview.modules.vtkPVVTKExtensionsCore import vtkPVPostFilter
from vtkmodules.util.vtkAlgorithm import VTKPythonAlgorithmBase
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline

from .._library import Reply
from .host import Host


class Output(VTKPythonAlgorithmBase):  # type: ignore[misc]
    """The reader's own, or a side output."""

    def __init__(self) -> None:
        super().__init__(nInputPorts=0, nOutputPorts=1, outputType="vtkDataObject")
        self.has_failed = False

    def take(self, host: Host, output: Reply) -> None:
        # VTK keeps the attributes of a deleted object for a while, and the host has the picture.
        self.host_of = weakref.ref(host)
        self._output = output
        self.Modified()

    def ProcessRequest(self, request: Any, _inputs: Any, outputs: Any) -> int:
        host = self.host_of()
        if host is None:
            return 0
        result = host.answer(self._output, request, outputs)
        self.has_failed = result.get("failed", self.has_failed)
        return int(result["answered"])


class _Side:
    def __init__(self) -> None:
        self.data = Output()
        # ParaView has one after every output, to convert arrays as filters ask.
        self.converter = vtkPVPostFilter()
        self.converter.SetInputConnection(self.data.GetOutputPort())
        self.is_decided = False
        # None if the reader's own output meets the need.
        self.follows_picture: bool | None = None


def active_part_of(representation: Any) -> Any:
    """A composite representation hands its input on to its parts, and has none itself."""
    if not representation.IsA("vtkCompositeRepresentation"):
        return representation
    return representation.GetActiveRepresentation() or representation


class Routes:
    def __init__(self, host: Host) -> None:
        self._host = host
        # Consumers with the same need share the data.
        self._by_need: dict[str, _Side] = {}

    def modify(self, only_picture: bool) -> None:
        for side in self._by_need.values():
            side.is_decided = side.is_decided and only_picture
            if side.follows_picture or not only_picture:
                side.data.Modified()

    def connect(self, routes: list[tuple[Any, int, str]], own_port: Any) -> None:
        """Each route has the consumer's vtkSIProxy. Other side outputs are let go of."""
        self._by_need = {need: self._by_need.get(need) or _Side() for _, _, need in routes}
        for consumer, port, need in routes:
            output = self._output_for(need) or own_port
            algorithm = consumer and consumer.GetVTKObject()
            if algorithm is None or not algorithm.IsA("vtkAlgorithm"):
                continue
            if not algorithm.IsA("vtkPVDataRepresentation"):
                self._connect_filter(algorithm, output, consumer.IsA("vtkSIWriterProxy"))
                continue
            # Setting even the same connection again would drop the data that it draws.
            active = active_part_of(algorithm)
            count = active.GetNumberOfInputConnections(port)
            if count != 1 or active.GetInputConnection(port, 0) is not output:
                algorithm.SetInputConnection(port, output)

    def share_time(self, own_port: Any, new_view_time: float | None) -> None:
        """All outputs take the time that the reader's own was last asked for."""
        key = vtkStreamingDemandDrivenPipeline.UPDATE_TIME_STEP()
        requests = own_port.GetProducer().GetOutputInformation(own_port.GetIndex())
        if new_view_time is not None:
            requests.Set(key, new_view_time)
        for side in self._by_need.values():
            side.converter.GetOutputInformation(0).CopyEntry(requests, key)

    def _output_for(self, need: str) -> Any:
        side = self._by_need[need]
        if not side.is_decided:
            output = self._host.call("side_output", need=need)
            side.is_decided, side.follows_picture = True, output.result
            side.data.take(self._host, output)
        # VTK takes an output that has failed as up to date, and would hand it on.
        if side.data.has_failed:
            side.data.Modified()
        return None if side.follows_picture is None else side.converter.GetOutputPort()

    def _is_ours(self, connection: Any) -> bool:
        source = connection and connection.GetProducer()
        if source is not None and source.IsA("vtkPVPostFilter"):
            source = source.GetInputAlgorithm()
        return isinstance(source, Output) and source.host_of() is self._host

    def _connect_filter(self, algorithm: Any, output: Any, is_writer: bool) -> None:
        """Its property does not tell which port it sets."""
        found = False
        for port in range(algorithm.GetNumberOfInputPorts()):
            count = algorithm.GetNumberOfInputConnections(port)
            before = [algorithm.GetInputConnection(port, index) for index in range(count)]
            # A connection does not keep its producer alive.
            producers = [one and one.GetProducer() for one in before]
            found = found or any(map(self._is_ours, before))
            after = [output if self._is_ours(one) else one for one in before]
            if any(new is not old for new, old in zip(after, before)):
                algorithm.SetInputConnection(port, after[0])
                for connection in after[1:]:
                    algorithm.AddInputConnection(port, connection)
            del producers
        # A writer has ParaView's filters before it.
        if is_writer and not found and algorithm.GetTotalNumberOfInputConnections():
            before_it = algorithm.GetInputAlgorithm()
            if not before_it.IsA("vtkPVPostFilter"):
                self._connect_filter(before_it, output, is_writer)
