"""The part of the Host of pipeline/host.hpp that is about this process and the other ranks."""

from __future__ import annotations

from paraview.modules.vtkRemotingCore import vtkPVMemoryUseInformation, vtkPVSystemConfigInformation
from vtkmodules.vtkCommonCore import vtkDoubleArray
from vtkmodules.vtkParallelCore import vtkMultiProcessController


def piece_of_this_process() -> tuple[int, int]:
    ranks = vtkMultiProcessController.GetGlobalController()
    return (0, 1) if ranks is None else (ranks.GetLocalProcessId(), ranks.GetNumberOfProcesses())


def gather(values: list[float]) -> list[float]:
    if piece_of_this_process()[1] == 1:
        return values
    mine, everyones = vtkDoubleArray(), vtkDoubleArray()
    for value in values:
        mine.InsertNextValue(value)
    vtkMultiProcessController.GetGlobalController().AllGather(mine, everyones)
    return [everyones.GetValue(index) for index in range(everyones.GetNumberOfValues())]


def memory_within_limits() -> float:
    system, use = vtkPVSystemConfigInformation(), vtkPVMemoryUseInformation()
    system.CopyFromObject(None)
    use.CopyFromObject(None)
    return 1024.0 * float(system.GetProcMemoryAvailable(0) - use.GetProcMemoryUse(0))
