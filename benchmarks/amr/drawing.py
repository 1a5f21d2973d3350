"""Under pvpython: prints the seconds from Apply to the first picture of a plotfile or dataset."""

import sys
import time

from paraview import simple

view = simple.CreateRenderView(ViewSize=[800, 600])
warm_up = simple.Wavelet()  # The first render compiles shaders, whatever it shows.
simple.Show(warm_up, Representation="Surface", ColorArrayName=["POINTS", "RTData"])
simple.Render()
simple.Hide(warm_up)

if sys.argv[1].endswith(".wvp"):
    reader = simple.WavePatchReader(FileName=sys.argv[1], Progressive=1)
else:
    reader = simple.AMReXBoxLibGridReader(FileNames=[sys.argv[1]], Level=2, CellArrayStatus=["f"])
start = time.perf_counter()
simple.Show(reader, Representation="Surface", ColorArrayName=["CELLS", "f"])
view.ResetCamera(False)
simple.Render()
print(time.perf_counter() - start)
