"""wavepatch for any ParaView that has Python. Load this file in Tools > Manage Plugins.

The folder wavepatch_paraview has to stay beside it.
"""

import importlib
import importlib.util
import sys
from pathlib import Path
from types import ModuleType

from paraview.modules.vtkRemotingCore import vtkPVPluginTracker


def _compiled_plugin_is_loaded() -> bool:
    plugins = vtkPVPluginTracker.GetInstance()
    return any(
        plugins.GetPluginName(index) == "WavePatch" and plugins.GetPluginLoaded(index)
        for index in range(plugins.GetNumberOfPlugins())
    )


def _import_beside(package: str, module: str) -> ModuleType:
    """Without putting this folder on the path, since it may be one with any downloads."""
    if package not in sys.modules:
        start = Path(__file__).absolute().parent / package / "__init__.py"
        spec = importlib.util.spec_from_file_location(package, start)
        if spec is None or not start.exists():
            raise ImportError(f"{start.parent} is missing; unpack the whole zip file")
        sys.modules[package] = importlib.util.module_from_spec(spec)
    return importlib.import_module(f"{package}.{module}")


_definitions = _import_beside("wavepatch_paraview", "definitions")
paraview_plugin_name = "WavePatchPortable"
paraview_plugin_version = _definitions.library().call("version").result

# It has the same proxies, and a panel for them.
if not _compiled_plugin_is_loaded():
    globals().update(_definitions.define_proxies(__name__))
    _definitions.watch_sessions()
