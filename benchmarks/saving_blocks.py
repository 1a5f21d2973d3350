"""Times Save Data on one grid that comes in ever more blocks.

pvpython benchmarks/saving_blocks.py SCRATCH
"""

import statistics
import sys
import tempfile
import time
from itertools import product

import numpy as np
from paraview import simple
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonDataModel import vtkImageData, vtkMultiBlockDataSet

CELLS = 8
REPEATS = 3


def blocks(per_axis: int) -> vtkMultiBlockDataSet:
    """Neighbours share a layer of points."""
    whole = vtkMultiBlockDataSet()
    whole.SetNumberOfBlocks(per_axis**3)
    for number, corner in enumerate(product(range(0, per_axis * CELLS, CELLS), repeat=3)):
        image = vtkImageData()
        image.SetExtent(*(end for low in corner for end in (low, low + CELLS)))
        places = np.indices((CELLS + 1,) * 3).sum(0).ravel() + sum(corner)
        array = numpy_to_vtk(np.sin(places / 20), deep=True)
        array.SetName("T")
        image.GetPointData().AddArray(array)
        whole.SetBlock(number, image)
    return whole


def seconds_to_save(source: object, scratch: str) -> float:
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        start = time.perf_counter()
        simple.SaveData(f"{folder}/blocks.wvp", source, Tolerance=1e-3, Sync=0)
        return time.perf_counter() - start


def main(scratch: str) -> None:
    for per_axis in 10, 20, 32:
        source = simple.TrivialProducer()
        source.GetClientSideObject().SetOutput(blocks(per_axis))
        source.UpdatePipeline()
        seconds = statistics.median(seconds_to_save(source, scratch) for _ in range(REPEATS))
        count = per_axis**3
        print(f"{count:6} blocks: {seconds:.2f} s, {seconds / count * 1e6:.0f} us for each")
        simple.Delete(source)


if __name__ == "__main__":
    main(*sys.argv[1:])
