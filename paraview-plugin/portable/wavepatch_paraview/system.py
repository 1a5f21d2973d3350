"""What depends on the machine that ParaView runs on."""

import functools
import platform
from pathlib import Path

from paraview.modules.vtkRemotingCore import vtkPVMemoryUseInformation, vtkPVSystemConfigInformation

from ._errors import UnsupportedError
from ._library import Library


@functools.cache
def library() -> Library:
    name = f"{platform.system()}-{platform.machine()}".lower()
    name = name.replace("darwin", "macos").replace("amd64", "x86_64")
    folder = Path(__file__).parent / "libraries"
    if not (folder / name).is_dir():
        others = ", ".join(sorted(path.name for path in folder.iterdir()))
        raise UnsupportedError(f"the plugin has no library for {name}, only for {others}")
    return Library(f"libraries/{name}/libwavepatch")


def free_memory() -> float:
    """In bytes, within the limits that this process has."""
    system, use = vtkPVSystemConfigInformation(), vtkPVMemoryUseInformation()
    system.CopyFromObject(None)
    use.CopyFromObject(None)
    # ParaView does not know what other processes use.
    within_limits = 1024 * (system.GetProcMemoryAvailable(0) - use.GetProcMemoryUse(0))
    return float(min(within_limits, library().call("available_memory").result))
