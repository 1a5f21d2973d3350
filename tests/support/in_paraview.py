"""For scripts that run inside ParaView."""

import json

import numpy as np
from paraview import simple
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOImage import vtkPNGReader


def output(source, time=0.0):
    source.UpdatePipeline(time)
    return source.GetClientSideObject().GetOutputDataObject(0)


def blocks(source, time=0.0):
    data = output(source, time)
    return [data.GetPartition(i) for i in range(data.GetNumberOfPartitions())]


def status(reader):
    reader.SMProxy.UpdatePropertyInformation()
    return json.loads(reader.GetPropertyValue("Status"))


def settle(reader):
    """Refines until nothing changes, and returns the status."""
    for _ in range(50):
        reader.Refine()
        if status(reader)["done"]:
            simple.Render()
            return status(reader)
    raise AssertionError("refinement does not end")


def pixels(path):
    reader = vtkPNGReader()
    reader.SetFileName(str(path))
    reader.Update()
    return vtk_to_numpy(reader.GetOutput().GetPointData().GetScalars())[:, :3].astype(int)


def picture(name):
    simple.SaveScreenshot(f"{name}.png")
    return pixels(f"{name}.png")


def differing(a, b):
    """The share of pixels that are visibly different."""
    return (np.abs(a - b).max(axis=1) > 12).mean()
