"""Renders a cut and an isosurface of a dataset's last step from coarse to fine, side by side.

pvpython render_levels.py DATASET PICTURE.png [FIELD VALUE]
"""

import json
import sys

from paraview import simple

LEVELS = (3, 2, 1, 0)
EDGE = 400


def add_view(dataset: str, level: int, field: str, value: float) -> object:
    view = simple.CreateRenderView(
        OrientationAxesVisibility=0, UseColorPaletteForBackground=0, Background=[1, 1, 1]
    )
    reader = simple.OpenDataFile(dataset)
    reader.PointArrays, reader.Level = [field], level
    view.ViewTime = reader.TimestepValues[-1] if hasattr(reader.TimestepValues, "__len__") else 0
    reader.UpdatePipeline(view.ViewTime)
    x, y, z = reader.GetDataInformation().GetExtent()[1::2]
    block = simple.ExtractSubset(reader, VOI=[0, x, 0, y // 2, 0, z])
    shown = simple.Show(block, view, Representation="Surface", Ambient=0.3, Diffuse=0.75)
    simple.ColorBy(shown, ("POINTS", field))
    simple.GetColorTransferFunction(field).ApplyPreset("Viridis (matplotlib)", True)
    back = simple.ExtractSubset(reader, VOI=[0, x, y // 2, y, 0, z // 2])
    surface = simple.Contour(back, ContourBy=["POINTS", field], Isosurfaces=[value])
    simple.Show(surface, view, ColorArrayName=["POINTS", ""], DiffuseColor=[1, 0.75, 0.35])

    reader.SMProxy.UpdatePropertyInformation()
    status = json.loads(reader.GetPropertyValue("Status"))
    share = min(status["step_bytes_read"] / status["stored_bytes"], 1)
    label = simple.Text(Text=f"level {level}: {share:.1%} of the bytes")
    simple.Show(label, view, Color=[0, 0, 0], FontSize=20, WindowLocation="Lower Center")

    size = max(status["bounds"])
    view.CameraFocalPoint = [size / 2, size * 0.36, size / 2]
    view.CameraPosition = [size * 1.8, size * 2.4, size * 3.2]
    return view


def main(dataset: str, picture: str, field: str = "V", value: str = "0.2") -> None:
    simple._DisableFirstRenderCameraReset()
    layout = simple.CreateLayout()
    cell = 0
    for done, level in enumerate(LEVELS):
        if level != LEVELS[-1]:
            cell = layout.SplitHorizontal(cell, 1 / (len(LEVELS) - done))
        layout.AssignView(cell, add_view(dataset, level, field, float(value)))
        cell += 1
    layout.SetSize(EDGE * len(LEVELS), EDGE)
    simple.SaveScreenshot(picture, layout)


if __name__ == "__main__":
    if len(sys.argv) not in (3, 5):
        sys.exit(__doc__)
    main(*sys.argv[1:])
