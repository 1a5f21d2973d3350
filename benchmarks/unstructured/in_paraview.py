"""Under pvpython, prints the seconds that one of these takes.

pvpython in_paraview.py save DATASET OUT.pvtu   writing the mesh with zlib, and syncing it
pvpython in_paraview.py show FILE               from Apply to the first picture
"""

import os
import sys
import time
from pathlib import Path

from paraview import simple
from vtkmodules.vtkIOParallelXML import vtkXMLPUnstructuredGridWriter


def save(dataset: str, output: str) -> float:
    reader = simple.WavePatchReader(FileName=dataset)
    reader.UpdatePipeline()
    writer = vtkXMLPUnstructuredGridWriter()
    writer.SetInputData(reader.GetClientSideObject().GetOutputDataObject(0))
    writer.SetFileName(output)
    writer.SetCompressorTypeToZLib()
    writer.EncodeAppendedDataOff()
    start = time.perf_counter()
    writer.Write()
    for piece in Path(output).parent.glob("*.vtu"):
        with piece.open("rb") as file:
            os.fsync(file.fileno())
    return time.perf_counter() - start


def show(path: str) -> float:
    view = simple.CreateRenderView(ViewSize=[800, 600])
    warm_up = simple.Wavelet()  # The first render compiles shaders, whatever it shows.
    simple.Show(warm_up, Representation="Surface", ColorArrayName=["POINTS", "RTData"])
    simple.Render()
    simple.Hide(warm_up)
    if path.endswith(".wvp"):
        reader = simple.WavePatchReader(FileName=path, Progressive=1)
    else:
        reader = simple.XMLPartitionedUnstructuredGridReader(FileName=[path])
    start = time.perf_counter()
    simple.Show(reader, Representation="Surface", ColorArrayName=["POINTS", "temperature"])
    view.ResetCamera(False)
    simple.Render()
    return time.perf_counter() - start


print(save(*sys.argv[2:]) if sys.argv[1] == "save" else show(sys.argv[2]))
