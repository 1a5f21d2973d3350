"""Extracts a region of a wavepatch dataset, or particles, on the ranks of pvbatch.

    mpiexec -n 4 pvbatch extract_region.py run.wvp part.pvti --box 0:256,0:256,64:128 --level 1
    mpiexec -n 4 pvbatch extract_region.py run.wvp dust.vtp --particles dust --fraction 0.1

The options and exit statuses are those of `wavepatch extract`; -h lists them.
"""

import getopt
import json
import os
import sys
from typing import Any, NoReturn

from paraview.modules.vtkRemotingCore import vtkProcessModule
from paraview.simple import servermanager


def is_first_rank() -> bool:
    return bool(vtkProcessModule.GetProcessModule().GetPartitionId() == 0)


def print_help(usage: dict[str, Any]) -> None:
    print("Usage: pvbatch extract_region.py [OPTIONS] IN OUT\n")
    print(f"  {'IN':34}{usage['input']}\n  {'OUT':34}{usage['output']}")
    for group in dict.fromkeys(option["group"] for option in usage["options"]):
        print(f"\n{group}:")
        for option in usage["options"]:
            if option["group"] == group:
                print(f"  {option['name'] + ' ' + option['value']:33} {option['help']}")


def parse(arguments: list[str], usage: dict[str, Any]) -> list[str] | None:
    """IN, OUT, and a name and a value for each option. None if help is asked for."""
    names = [one["name"][2:] + ("=" if one["value"] else "") for one in usage["options"]]
    options, paths = getopt.gnu_getopt(arguments, "h", ["help", *names])
    if any(name in ("-h", "--help") for name, _ in options):
        return None
    typed = {word.partition("=")[0] for word in arguments}
    if shortened := [name for name, _ in options if name not in typed]:
        raise getopt.GetoptError(f"write {shortened[0]} in full")
    if len(paths) != 2:
        raise getopt.GetoptError("give one IN and one OUT")
    return paths + [word for option in options for word in option]


def extract(arguments: list[str]) -> int:
    """Returns the exit status. pvbatch runs a script on one rank; a proxy reaches them all."""
    proxies = servermanager.ProxyManager()
    if not proxies.HasDefinition("misc", "WavePatchExtraction"):
        print(
            "wavepatch: the WavePatch plugin is not loaded, or was built without WAVEPATCH_MPI; "
            "set PV_PLUGIN_PATH to the folder lib/paraview-plugins",
            file=sys.stderr,
        )
        return 1
    extraction = servermanager.CreateProxy("misc", "WavePatchExtraction")
    extraction.UpdatePropertyInformation()
    usage = json.loads(extraction.GetProperty("Usage").GetElement(0))
    try:
        words = parse(arguments, usage)
    except getopt.GetoptError as error:
        if is_first_rank():
            print(f"wavepatch: {error} (see --help)", file=sys.stderr)
        return 2
    if words is None:
        if is_first_rank():
            print_help(usage)
        return 0
    for index, word in enumerate(words):
        extraction.GetProperty("Arguments").SetElement(index, word)
    extraction.UpdateVTKObjects()
    extraction.InvokeCommand("Run")
    extraction.UpdatePropertyInformation()
    return int(extraction.GetProperty("ExitStatus").GetElement(0))


def exit_all_ranks(status: int) -> NoReturn:
    """sys.exit() alone would leave the other ranks waiting for the launcher to kill them."""
    sys.stderr.flush()
    process = vtkProcessModule.GetProcessModule()
    controller = process.GetGlobalController()
    if controller.GetNumberOfProcesses() > 1 and not process.GetSymmetricMPIMode():
        controller.TriggerBreakRMIs()
    controller.Barrier()  # The other ranks pass one as ParaView ends.
    controller.Finalize()
    os._exit(status)


if __name__ == "__main__":
    if failure := extract(sys.argv[1:]):
        exit_all_ranks(failure)
